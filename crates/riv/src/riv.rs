//! RIV and its two-pass form, over any PRF and any encryption.

use aead::inout::InOutBuf;
use mrae_primitives::internal::{
    AesCpu, Buf, Limits, Vector, declassify_verdict, is_zero, read_le, release_or_restore,
};

use crate::{Nonce, Tag, Verdict};

/// The header's length shares a word with the domain, so it has 60 bits.
pub(crate) const LIMITS: Limits =
    Limits { max_aad: (1 << 60) - 17, min_message: 0, max_message: 1 << 60 };

/// The domains of the PRF.
const PLAINTEXT: u64 = 1;
const CIPHERTEXT: u64 = 2;

/// The last block of the encoding, as a little-endian integer.
#[inline(always)]
fn length_block(domain: u64, aad: usize, len: usize) -> u128 {
    (u128::from((domain << 60) + aad as u64 + 16) << 64 | len as u128).swap_bytes()
}

/// A PRF and an encryption, keyed, on the CPU `C`.
pub(crate) trait Parts<C: AesCpu>: Copy {
    /// The PRF with some of its input absorbed.
    type State: Clone;

    fn start(self, cpu: C) -> Self::State;
    /// Absorbs `data`, padded with zeros to whole blocks.
    fn update(state: &mut Self::State, data: &[u8]);
    fn absorb_block(state: &mut Self::State, block: C::One);
    fn finish(self, state: Self::State) -> C::One;

    /// Which form this is.
    fn form(self) -> Form;

    fn encrypt(self, cpu: C, iv: C::One, buf: Buf<'_>);
    /// The same after a failed decryption, where speed does not matter.
    #[inline(always)]
    fn restore(self, cpu: C, iv: C::One, buf: Buf<'_>) {
        self.encrypt(cpu, iv, buf);
    }
    /// Encrypts for [`Operation::Seal`] and otherwise decrypts, and absorbs the output.
    fn crypt_into(
        self,
        cpu: C,
        operation: Operation,
        iv: C::One,
        buf: Buf<'_>,
        state: &mut Self::State,
    );
}

/// The two modes. It is a value, and a whole word, so that both share one copy of the code.
#[derive(Clone, Copy, PartialEq)]
#[repr(usize)]
pub(crate) enum Form {
    /// The tag is the IV, masked with the PRF of the ciphertext.
    Riv,
    /// The tag is the IV.
    TwoPass,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Operation {
    Seal,
    Open,
    /// Decrypts, and leaves the plaintext even if the tag is wrong.
    OpenUnverified,
}

/// One message, with its header `A || N` hashed once for both calls of the PRF.
pub(crate) struct Message<C: AesCpu, P: Parts<C>> {
    cpu: C,
    parts: P,
    header: P::State,
    aad_len: usize,
}

impl<C: AesCpu, P: Parts<C>> Message<C, P> {
    #[inline(always)]
    pub(crate) fn new(cpu: C, parts: P, nonce: &Nonce, aad: &[u8]) -> Self {
        let (whole, tail) = aad.split_at(aad.len() / 16 * 16);
        let mut header = parts.start(cpu);
        P::update(&mut header, whole);
        let mut last = cpu.load(nonce);
        if !tail.is_empty() {
            let (nonce, bits) = (read_le(nonce), 8 * tail.len());
            P::absorb_block(&mut header, cpu.block(read_le(tail) | nonce << bits));
            last = cpu.block(nonce >> (128 - bits));
        }
        P::absorb_block(&mut header, last);
        Self { cpu, parts, header, aad_len: aad.len() }
    }

    /// `F(domain, N, A, X)`, where `absorb` supplies the `len` bytes of `X`.
    #[inline(always)]
    fn prf(&self, domain: u64, len: usize, absorb: impl FnOnce(&mut P::State)) -> C::One {
        let mut state = self.header.clone();
        absorb(&mut state);
        P::absorb_block(&mut state, self.cpu.block(length_block(domain, self.aad_len, len)));
        self.parts.finish(state)
    }

    /// Writes `tag` when sealing, and reads it when opening.
    ///
    /// RIV is a Feistel network on the tag and the message, so both directions take the same steps
    /// with the domains exchanged. Sealing goes from zero to the tag, and opening an authentic
    /// message from the tag back to zero. The two-pass form leaves out the PRF of the ciphertext.
    #[inline(always)]
    pub(crate) fn run(
        &self,
        operation: Operation,
        mut buf: Buf<'_>,
        tag: &mut Tag,
    ) -> aead::Result<()> {
        let (cpu, parts, len) = (self.cpu, self.parts, buf.len());
        let (sealing, is_riv) = (operation == Operation::Seal, parts.form() == Form::Riv);
        let (mut iv, input_domain, output_domain) = match sealing {
            true => (cpu.block(0), PLAINTEXT, CIPHERTEXT),
            false => (cpu.load(tag), CIPHERTEXT, PLAINTEXT),
        };
        if sealing || is_riv {
            iv = iv
                ^ self.prf(
                    input_domain,
                    len,
                    #[inline(always)]
                    |state| P::update(state, buf.get_in()),
                );
        }
        if sealing && !is_riv {
            parts.encrypt(cpu, iv, buf);
            iv.store(tag);
            return Ok(());
        }
        let result = iv
            ^ self.prf(
                output_domain,
                len,
                #[inline(always)]
                |state| parts.crypt_into(cpu, operation, iv, buf.reborrow(), state),
            );
        if sealing {
            result.store(tag);
            return Ok(());
        }
        let valid = is_zero::<C>(result);
        if operation == Operation::OpenUnverified {
            return declassify_verdict(valid).then_some(()).ok_or(aead::Error);
        }
        release_or_restore(
            valid,
            buf,
            #[inline(always)]
            |buf| parts.restore(cpu, iv, buf),
        )
    }
}

/// The calls of `impl_aead!`, for a type with a method `run` like that of [`Message`].
macro_rules! both_directions {
    () => {
        #[inline]
        fn encrypt_body(&self, nonce: &Nonce, aad: &[u8], buf: Buf<'_>) -> Tag {
            let mut tag = Tag::default();
            // Only opening can fail.
            _ = self.run(Operation::Seal, nonce, aad, buf, &mut tag);
            tag
        }

        #[inline]
        fn decrypt_body(
            &self,
            nonce: &Nonce,
            aad: &[u8],
            buf: Buf<'_>,
            tag: &Tag,
        ) -> aead::Result<()> {
            self.run(Operation::Open, nonce, aad, buf, &mut { *tag })
        }
    };
}
pub(crate) use both_directions;

/// The leakage function, given a decryption that releases its plaintext.
pub(crate) fn unverified(
    aad: &[u8],
    buf: InOutBuf<'_, '_, u8>,
    decrypt_body: impl FnOnce(Buf<'_>) -> aead::Result<()>,
) -> aead::Result<Verdict> {
    LIMITS.check(aad.len(), buf.len())?;
    Ok(decrypt_body(buf).map_or(Verdict::Forged, |()| Verdict::Authentic))
}

/// Adds `decrypt_unverified` to a newtype whose field has `run`.
macro_rules! decrypt_unverified {
    () => {
        /// Decrypts `buffer` and leaves the result there **even if it is forged**.
        ///
        /// A forged plaintext looks random, and helps an attacker neither to read other messages
        /// nor to forge. That holds only if the input does not change during the call.
        ///
        /// # Errors
        ///
        /// If an input is too long. The buffer is then untouched.
        pub fn decrypt_unverified(
            &self,
            nonce: &Nonce,
            associated_data: &[u8],
            buffer: aead::inout::InOutBuf<'_, '_, u8>,
            tag: &Tag,
        ) -> aead::Result<crate::Verdict> {
            crate::riv::unverified(associated_data, buffer, |buf| {
                self.0.run(Operation::OpenUnverified, nonce, associated_data, buf, &mut { *tag })
            })
        }
    };
}
pub(crate) use decrypt_unverified;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_do_not_overflow() {
        for len in mrae_primitives::internal::edge_lengths() {
            let wide = len as u64;
            let expected = [0x2000_0000_0000_0010 + wide, wide - 1].map(u64::to_be_bytes);
            assert_eq!(
                length_block(CIPHERTEXT, len, len - 1).to_le_bytes(),
                expected.as_flattened()
            );
        }
    }
}
