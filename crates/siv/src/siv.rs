//! SIV over any block cipher: S2V gives the tag, and counter mode runs from there.

use mrae_primitives::internal::{
    AesCpu, Be32Sum, BlockCipher, Buf, Counter, Cpu, Limits, Vector, is_zero, release_or_restore,
};

use crate::Tag;
use crate::s2v::{Subkeys, body_len};

/// That is 2^31 blocks. The counter starts below 2^31, so it never carries out of its last 32 bits.
pub(crate) const LIMITS: Limits = Limits::up_to(1 << 35);

/// The first counter block: the tag without the top bits of bytes 8 and 12.
#[inline(always)]
pub(crate) fn counter<C: Cpu, V: Vector<C>>(tag: V) -> V {
    tag & V::constant(tag.cpu(), !(0x80 << 64 | 0x80 << 96))
}

#[derive(Clone)]
pub(crate) struct Keys<E> {
    pub(crate) mac: E,
    pub(crate) stream: E,
    pub(crate) subkeys: Subkeys,
}

impl<E> Keys<E> {
    #[inline(always)]
    pub(crate) fn encrypt_body<C: AesCpu>(&self, cpu: C, fields: &[&[u8]], buf: Buf<'_>) -> Tag
    where
        E: BlockCipher<C>,
    {
        let d = self.subkeys.sum_fields(cpu, &self.mac, fields);
        let (body, end) = buf.get_in().split_at(body_len(buf.len()));
        let tag = self.subkeys.finish(&self.mac, self.mac.cbc_mac(cpu.block(0), body), end, d);
        self.stream.ctr::<Be32Sum>(cpu, counter(tag), buf);
        tag.to_bytes().into()
    }

    #[inline(always)]
    pub(crate) fn decrypt_body<C: AesCpu>(
        &self,
        cpu: C,
        fields: &[&[u8]],
        mut buf: Buf<'_>,
        tag: &Tag,
    ) -> aead::Result<()>
    where
        E: BlockCipher<C>,
    {
        /// The chain leaves the AES unit mostly idle. With pieces this short, the CPU looks far
        /// enough ahead to make the next one's keystream meanwhile.
        const PIECE: usize = 256;

        let (tag, d) = (cpu.load(tag), self.subkeys.sum_fields(cpu, &self.mac, fields));
        let (mut rest, mut next, mut state) = (buf.reborrow(), counter(tag), cpu.block(0));
        let expected = loop {
            // In software, each piece would cost a conversion of the round keys.
            let is_last = !C::HAS_AES_UNIT || rest.len() < 2 * PIECE;
            let len = if is_last { rest.len() } else { PIECE };
            let mut piece;
            (piece, rest) = rest.split_at(len);
            self.stream.ctr::<Be32Sum>(cpu, next, piece.reborrow());
            let (body, end) = piece.get_out().split_at(if is_last { body_len(len) } else { len });
            state = self.mac.cbc_mac(state, body);
            if is_last {
                break self.subkeys.finish(&self.mac, state, end, d);
            }
            next = Be32Sum::advance(next, cpu.block(PIECE as u128 / 16));
        };
        release_or_restore(
            is_zero::<C>(expected ^ tag),
            buf,
            #[inline(always)]
            |buf| self.stream.ctr_out_of_line::<Be32Sum>(cpu, counter(tag), &mut buf.into()),
        )
    }
}

/// The calls of `impl_aead!`, for a type with `encrypt_body_with_fields` and `decrypt_body_with_fields`. A nonce is a field
/// after the associated data.
macro_rules! both_directions {
    () => {
        #[inline]
        fn encrypt_body(&self, nonce: &[u8], aad: &[u8], buf: Buf<'_>) -> Tag {
            self.encrypt_body_with_fields(&[aad, nonce][..1 + usize::from(!nonce.is_empty())], buf)
        }

        #[inline]
        fn decrypt_body(
            &self,
            nonce: &[u8],
            aad: &[u8],
            buf: Buf<'_>,
            tag: &Tag,
        ) -> aead::Result<()> {
            self.decrypt_body_with_fields(
                &[aad, nonce][..1 + usize::from(!nonce.is_empty())],
                buf,
                tag,
            )
        }
    };
}
pub(crate) use both_directions;
