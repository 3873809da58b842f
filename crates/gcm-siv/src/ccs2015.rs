//! GCM-SIV as Gueron and Lindell published it at CCS 2015: GHASH and fixed keys.
//!
//! These are research designs. They cannot read AES-GCM-SIV, and their limits are far lower:
//! 2^30 messages and 2^50 bytes for one key, even with unique nonces. The whole key must be
//! uniformly random; never build a long one by repeating a short one.

use aead::array::{Array, ArraySize};
use aead::consts::{U15, U16, U32, U48};
use mrae_primitives::cipher::BlockCipherEncrypt;
use mrae_primitives::internal::{Be32, Foreign, LazyBuf, Powers, RoundKeys, Secret, Soft, read_le};
use mrae_primitives::universal_hash::UniversalHash;
use mrae_primitives::{Backend, impl_aead, impl_generic, impl_joined_key, impl_keyed, with_aes};

use crate::Tag;
use crate::siv::{Format, LIMITS, Siv};

/// A hash and `N` ciphers: one for the tag and one for the stream, or one for both.
#[derive(Clone)]
struct Keys<H, E, const N: usize> {
    hash: H,
    ciphers: [E; N],
}

impl<H, E, const N: usize> Format for Keys<H, E, N> {
    type Counter = Be32;
    const SEPARATOR: u128 = if N == 1 { 0x80 } else { 0 };
    const COUNTER_BITS: u128 = u128::MAX >> 32;

    #[inline(always)]
    fn lengths(aad_bits: u64, message_bits: u64) -> u128 {
        (u128::from(aad_bits) << 64 | u128::from(message_bits)).swap_bytes()
    }
}

impl<H, E, const N: usize> Keys<H, E, N> {
    /// A 15-byte nonce gets a zero byte in front.
    #[inline(always)]
    fn siv(&self, nonce: &[u8]) -> Siv<'_, Self, H, E> {
        let nonce = read_le(nonce) << (8 * (16 - nonce.len()));
        Siv::new(&self.hash, [&self.ciphers[0], &self.ciphers[N - 1]], nonce)
    }
}

/// GHASH and AES-128 on our own back ends.
#[derive(Clone)]
struct Tuned<const N: usize> {
    keys: Keys<Powers<true>, RoundKeys<11>, N>,
    backend: Backend,
}

impl<const N: usize> Tuned<N> {
    fn new(key: &[u8], backend: Backend) -> Self {
        let hash = Powers::for_key(&key[..16], backend);
        let ciphers = core::array::from_fn(|i| RoundKeys::new(&key[16 * (i + 1)..][..16], backend));
        Self { keys: Keys { hash, ciphers }, backend }
    }

    fn encrypt_body(
        &self,
        nonce: &Array<u8, impl ArraySize>,
        aad: &[u8],
        buf: &mut LazyBuf<'_>,
    ) -> Tag {
        with_aes!(self.backend, |cpu| self.keys.siv(nonce).encrypt_body(cpu, aad, buf))
    }

    fn decrypt_body(
        &self,
        nonce: &Array<u8, impl ArraySize>,
        aad: &[u8],
        buf: &mut LazyBuf<'_>,
        tag: &Tag,
    ) -> aead::Result<()> {
        with_aes!(self.backend, |cpu| self.keys.siv(nonce).decrypt_body(cpu, aad, buf, tag))
    }
}

impl<
    H: UniversalHash<BlockSize = U16> + Clone,
    E: BlockCipherEncrypt<BlockSize = U16>,
    const N: usize,
> Keys<Foreign<H>, Foreign<E>, N>
{
    fn encrypt_body(&self, nonce: &[u8], aad: &[u8], buf: &mut LazyBuf<'_>) -> Tag {
        self.siv(nonce).encrypt_body(Soft::SCALAR, aad, buf)
    }

    fn decrypt_body(
        &self,
        nonce: &[u8],
        aad: &[u8],
        buf: &mut LazyBuf<'_>,
        tag: &Tag,
    ) -> aead::Result<()> {
        self.siv(nonce).decrypt_body(Soft::SCALAR, aad, buf, tag)
    }
}

/// The three-key scheme: a 48-byte key (hash, tag, stream), a 16-byte nonce and a 16-byte tag.
#[doc = mrae_primitives::example!(cipher "mrae_gcm_siv::ccs2015", ThreeKey)]
#[derive(Clone)]
pub struct ThreeKey(Tuned<2>);

impl_keyed!(on_demand ThreeKey, U48, |key, backend| Self(Tuned::new(key, backend)));
impl_aead!(on_demand [] ThreeKey, nonce: U16, tag: U16, Postfix, LIMITS);

/// The two-key scheme: a 32-byte key (hash, cipher), a 15-byte nonce and a 16-byte tag.
#[doc = mrae_primitives::example!(cipher "mrae_gcm_siv::ccs2015", TwoKey)]
#[derive(Clone)]
pub struct TwoKey(Tuned<1>);

impl_keyed!(on_demand TwoKey, U32, |key, backend| Self(Tuned::new(key, backend)));
impl_aead!(on_demand [] TwoKey, nonce: U15, tag: U16, Postfix, LIMITS);

/// The one-key scheme: a 16-byte key, a 15-byte nonce and a 16-byte tag.
///
/// It is [`TwoKey`] under derived keys. Its hash key is the one that AES-GCM would derive, so never
/// use one key for both.
#[doc = mrae_primitives::example!(cipher "mrae_gcm_siv::ccs2015", OneKey)]
#[derive(Clone)]
pub struct OneKey(Tuned<1>);

impl_keyed!(on_demand OneKey, U16, |key, backend| {
    let master = RoundKeys::<11>::new(key, backend);
    let mut keys = Secret([0; 32]);
    keys[31] = 1;
    with_aes!(backend, |cpu| master.encrypt_blocks(cpu, &mut *keys));
    Self(Tuned::new(&*keys, backend))
});
impl_aead!(on_demand [] OneKey, nonce: U15, tag: U16, Postfix, LIMITS);

/// Universal-SIV: the three-key scheme over any XOR-universal hash and 128-bit block cipher.
///
/// ```
/// use mrae_gcm_siv::aead::{Aead, KeyInit};
/// use mrae_gcm_siv::ccs2015::UniversalSiv;
/// # let [k1, k2, k3] = [[1; 16].into(), [2; 16].into(), [3; 16].into()];
///
/// let siv = UniversalSiv::new(ghash::GHash::new(&k1), aes::Aes128::new(&k2), aes::Aes128::new(&k3));
/// let sealed = siv.encrypt(&[0; 16].into(), &b"message"[..])?;
/// assert_eq!(siv.decrypt(&[0; 16].into(), &*sealed)?, b"message");
/// # Ok::<(), mrae_gcm_siv::Error>(())
/// ```
#[derive(Clone)]
pub struct UniversalSiv<H, E>(Keys<Foreign<H>, Foreign<E>, 2>);

impl<H, E> UniversalSiv<H, E> {
    /// From parts with independent random keys. The hash must not have absorbed anything.
    pub fn new(hash: H, tag_cipher: E, stream_cipher: E) -> Self {
        Self(Keys { hash: Foreign(hash), ciphers: [Foreign(tag_cipher), Foreign(stream_cipher)] })
    }
}

impl_generic!(UniversalSiv<H, E>);
impl_joined_key!(
    /// The key is those of the hash, the tag's cipher and the stream's cipher, in that order.
    [H, E] UniversalSiv<H, E>, |hash: H, tag: E, stream: E| Self::new(hash, tag, stream)
);
impl_aead!(
    [H: UniversalHash<BlockSize = U16> + Clone, E: BlockCipherEncrypt<BlockSize = U16>]
    UniversalSiv<H, E>, nonce: U16, tag: U16, Postfix, LIMITS
);

/// The two-key scheme over any 128-bit block cipher, and any hash that stays XOR-universal
/// without the top bit of its first byte.
#[derive(Clone)]
pub struct TwoKeyUniversalSiv<H, E>(Keys<Foreign<H>, Foreign<E>, 1>);

impl<H, E> TwoKeyUniversalSiv<H, E> {
    /// From parts with independent random keys. The hash must not have absorbed anything.
    pub fn new(hash: H, cipher: E) -> Self {
        Self(Keys { hash: Foreign(hash), ciphers: [Foreign(cipher)] })
    }
}

impl_generic!(TwoKeyUniversalSiv<H, E>);
impl_joined_key!(
    /// The key is that of the hash, then that of the cipher.
    [H, E] TwoKeyUniversalSiv<H, E>, |hash: H, cipher: E| Self::new(hash, cipher)
);
impl_aead!(
    [H: UniversalHash<BlockSize = U16> + Clone, E: BlockCipherEncrypt<BlockSize = U16>]
    TwoKeyUniversalSiv<H, E>, nonce: U15, tag: U16, Postfix, LIMITS
);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_do_not_overflow() {
        for len in mrae_primitives::internal::edge_lengths() {
            let wide = len as u64;
            let expected = [8 * wide, 8 * (wide - 1)].map(u64::to_be_bytes);
            assert_eq!(
                Keys::<(), (), 1>::length_block(len, len - 1).to_le_bytes(),
                expected.as_flattened()
            );
        }
    }
}
