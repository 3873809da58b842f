//! The construction behind all five algorithms: hash, encrypt the hash to get the tag, and run
//! counter mode from the tag.

use core::marker::PhantomData;

use aead::consts::U16;
use mrae_primitives::internal::{
    AesCpu, BlockCipher, BurstHash, Counter, Cpu, Foreign, LazyBuf, Limits, Powers, Soft,
    SoftBlock, Vector, is_zero, release_or_restore,
};
use mrae_primitives::universal_hash::UniversalHash;

use crate::{A_MAX, P_MAX, Tag};

pub(crate) const LIMITS: Limits = Limits { max_aad: A_MAX, min_message: 0, max_message: P_MAX };

/// Where the schemes differ. Blocks are written as little-endian integers.
pub(crate) trait Format {
    type Counter: Counter;
    /// The bit that is clear in the input of the tag and set in every counter block, if any.
    const SEPARATOR: u128;
    /// The bits of the tag that go into the first counter block.
    const COUNTER_BITS: u128;

    /// The last block that is hashed.
    fn lengths(aad_bits: u64, message_bits: u64) -> u128;

    /// The same from counts of bytes.
    #[inline(always)]
    fn length_block(aad: usize, message: usize) -> u128 {
        Self::lengths(8 * aad as u64, 8 * message as u64)
    }

    /// The hash of both inputs and their lengths.
    #[inline(always)]
    fn hash<C: AesCpu>(cpu: C, key: &impl Hash<C>, aad: &[u8], message: &[u8]) -> C::One {
        key.hash(cpu, aad, message, cpu.block(Self::length_block(aad.len(), message.len())))
    }

    #[inline(always)]
    fn tag<C: AesCpu>(cipher: &impl BlockCipher<C>, hash: C::One, nonce: C::One) -> C::One {
        cipher.encrypt((hash ^ nonce) & hash.cpu().block(!Self::SEPARATOR))
    }

    /// The first counter block.
    #[inline(always)]
    fn counter<C: AesCpu>(tag: C::One) -> C::One {
        // Setting the separator with OR would add a step between the tag and the keystream. As an
        // XOR it can be merged into the first round key ahead of time. The pins hide the constants,
        // or the optimiser would turn it back into an OR.
        tag & tag.cpu().block(Self::COUNTER_BITS & !Self::SEPARATOR).pin()
            ^ tag.cpu().block(Self::SEPARATOR).pin()
    }
}

/// A keyed universal hash, on the CPU `C`.
pub(crate) trait Hash<C: AesCpu> {
    /// The hash of `pad(aad) || pad(message) || lengths`.
    fn hash(&self, cpu: C, aad: &[u8], message: &[u8], lengths: C::One) -> C::One;

    /// Runs counter mode over `buf`, and hashes its output as the message.
    fn decrypt_and_hash<K: Counter>(
        &self,
        cpu: C,
        cipher: &impl BlockCipher<C>,
        counter: C::One,
        aad: &[u8],
        buf: &mut LazyBuf<'_>,
        lengths: C::One,
    ) -> C::One {
        cipher.ctr_lazy::<K>(cpu, counter, buf);
        self.hash(cpu, aad, buf.get_out(), lengths)
    }
}

impl<C: AesCpu, const GHASH: bool> Hash<C> for Powers<GHASH> {
    #[inline(always)]
    fn hash(&self, cpu: C, aad: &[u8], message: &[u8], lengths: C::One) -> C::One {
        let mut hasher = self.start(cpu, Self::blocks(aad.len(), message.len()));
        hasher.update(aad);
        hasher.update(message);
        hasher.finish(lengths)
    }

    #[inline(always)]
    fn decrypt_and_hash<K: Counter>(
        &self,
        cpu: C,
        cipher: &impl BlockCipher<C>,
        counter: C::One,
        aad: &[u8],
        buf: &mut LazyBuf<'_>,
        lengths: C::One,
    ) -> C::One {
        let mut hasher = self.start(cpu, Self::blocks(aad.len(), buf.len()));
        hasher.update(aad);
        cipher.ctr_and_absorb::<K>(cpu, counter, buf, &mut hasher);
        hasher.finish(lengths)
    }
}

impl<H: UniversalHash<BlockSize = U16> + Clone> Hash<Soft> for Foreign<H> {
    fn hash(&self, cpu: Soft, aad: &[u8], message: &[u8], lengths: SoftBlock) -> SoftBlock {
        let mut hash = self.0.clone();
        for data in [aad, message, &lengths.to_bytes()] {
            hash.update_padded(data);
        }
        cpu.load(&hash.finalize())
    }
}

/// The keyed parts for one message. The two ciphers may be the same.
pub(crate) struct Siv<'a, F, H, E> {
    hash: &'a H,
    tag_cipher: &'a E,
    stream_cipher: &'a E,
    /// The nonce, widened to a block.
    nonce: u128,
    format: PhantomData<F>,
}

impl<'a, F: Format, H, E> Siv<'a, F, H, E> {
    #[inline(always)]
    pub(crate) fn new(hash: &'a H, [tag_cipher, stream_cipher]: [&'a E; 2], nonce: u128) -> Self {
        Self { hash, tag_cipher, stream_cipher, nonce, format: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn encrypt_body<C: AesCpu>(self, cpu: C, aad: &[u8], buf: &mut LazyBuf<'_>) -> Tag
    where
        H: Hash<C>,
        E: BlockCipher<C>,
    {
        let hash = F::hash(cpu, self.hash, aad, buf.get_in());
        self.encrypt_hashed(cpu, hash, buf)
    }

    /// The rest of [`Self::encrypt_body`], for a caller that already has the [`Format::hash`].
    #[inline(always)]
    pub(crate) fn encrypt_hashed<C: AesCpu>(
        self,
        cpu: C,
        hash: C::One,
        buf: &mut LazyBuf<'_>,
    ) -> Tag
    where
        E: BlockCipher<C>,
    {
        let tag = self.tag::<C>(hash);
        self.stream_cipher.ctr_lazy::<F::Counter>(cpu, F::counter::<C>(tag), buf);
        tag.to_bytes().into()
    }

    #[inline(always)]
    pub(crate) fn decrypt_body<C: AesCpu>(
        self,
        cpu: C,
        aad: &[u8],
        buf: &mut LazyBuf<'_>,
        tag: &Tag,
    ) -> aead::Result<()>
    where
        H: Hash<C>,
        E: BlockCipher<C>,
    {
        let (tag, cipher) = (cpu.load(tag), self.stream_cipher);
        let counter = F::counter::<C>(tag);
        let lengths = cpu.block(F::length_block(aad.len(), buf.len()));
        let hash =
            self.hash.decrypt_and_hash::<F::Counter>(cpu, cipher, counter, aad, buf, lengths);
        release_or_restore(
            is_zero::<C>(self.tag::<C>(hash) ^ tag),
            buf.as_buf(),
            #[inline(always)]
            |buf| cipher.ctr_out_of_line::<F::Counter>(cpu, counter, &mut buf.into()),
        )
    }

    #[inline(always)]
    fn tag<C: AesCpu>(&self, hash: C::One) -> C::One
    where
        E: BlockCipher<C>,
    {
        F::tag(self.tag_cipher, hash, hash.cpu().block(self.nonce))
    }
}
