//! AES-GCM-SIV: POLYVAL, and fresh keys for every nonce.

use aead::array::typenum::Unsigned;
use aead::consts::{U12, U16, U32};
use aead::{Key, KeyInit, KeySizeUser};
use mrae_primitives::cipher::BlockCipherEncrypt;
use mrae_primitives::internal::{
    AesCpu, BlockCipher, Cpu, Foreign, Job, LazyBuf, Powers, RoundKeys, Secret, Single, Soft,
    Vector, read_le,
};
use mrae_primitives::{
    Backend, Polyval, impl_aead, impl_batch, impl_generic, impl_keyed, with_aes,
};

use crate::per_nonce::{Rfc8452, derive_keys};
use crate::siv::{Format, LIMITS, Siv};
use crate::{Nonce, Tag, lanes, pipeline};

/// AES with `KEYS` round keys on our own back ends. Key derivation takes `BLOCKS` encryptions.
#[derive(Clone)]
struct Tuned<const KEYS: usize, const BLOCKS: usize> {
    master: RoundKeys<KEYS>,
    backend: Backend,
}

impl<const KEYS: usize, const BLOCKS: usize> Tuned<KEYS, BLOCKS> {
    fn new(key: &[u8], backend: Backend) -> Self {
        Self { master: RoundKeys::new(key, backend), backend }
    }

    /// The hash key and the cipher key for this nonce.
    #[inline(always)]
    fn derive<C: AesCpu>(&self, cpu: C, nonce: u128) -> (C::One, [C::One; 2]) {
        cpu.shared_in_software(
            #[inline(always)]
            || {
                derive_keys::<C, _, BLOCKS>(
                    cpu.block(nonce << 32),
                    #[inline(always)]
                    |blocks| BlockCipher::<C>::encrypt_all(&self.master, blocks),
                )
            },
        )
    }

    fn encrypt_body(&self, nonce: &Nonce, aad: &[u8], buf: &mut LazyBuf<'_>) -> Tag {
        with_aes!(self.backend, |cpu| {
            let (mut cipher, mut powers) = (RoundKeys::<KEYS>::BLANK, Powers::<false>::BLANK);
            let nonce = read_le(nonce);
            let (hash_key, cipher_key) = self.derive(cpu, nonce);
            powers.fill(cpu, hash_key, Powers::<false>::blocks(aad.len(), buf.len()));
            let hash = Rfc8452::hash(cpu, &powers, aad, buf.get_in());
            // The key schedule is one long chain. Any earlier, its waiting instructions would fill
            // the CPU's scheduler and hold up the hash; here it runs beside the hash's last steps.
            cipher.expand(cpu, cipher_key);
            Siv::<Rfc8452, _, _>::new(&powers, [&cipher; 2], nonce).encrypt_hashed(cpu, hash, buf)
        })
    }

    fn decrypt_body(
        &self,
        nonce: &Nonce,
        aad: &[u8],
        buf: &mut LazyBuf<'_>,
        tag: &Tag,
    ) -> aead::Result<()> {
        with_aes!(self.backend, |cpu| self.decrypt_on(cpu, nonce, aad, buf, tag))
    }

    #[inline(always)]
    fn decrypt_on<C: AesCpu>(
        &self,
        cpu: C,
        nonce: &Nonce,
        aad: &[u8],
        buf: &mut LazyBuf<'_>,
        tag: &Tag,
    ) -> aead::Result<()> {
        let (mut cipher, mut powers) = (RoundKeys::<KEYS>::BLANK, Powers::<false>::BLANK);
        let nonce = read_le(nonce);
        let (hash_key, cipher_key) = self.derive(cpu, nonce);
        let blocks = Powers::<false>::blocks(aad.len(), buf.len());
        // Both are long chains, and the first holds up the second. Timings show that the powers
        // should go first only with the widest registers, where that gains up to a tenth.
        if const { C::AesWide::BLOCKS == 4 } {
            powers.fill(cpu, hash_key, blocks);
            cipher.expand(cpu, cipher_key);
        } else {
            cipher.expand(cpu, cipher_key);
            powers.fill(cpu, hash_key, blocks);
        }
        Siv::<Rfc8452, _, _>::new(&powers, [&cipher; 2], nonce).decrypt_body(cpu, aad, buf, tag)
    }

    fn crypt_batch(&self, jobs: &mut [Job<'_>], single: Single<'_>) {
        with_aes!(self.backend, |cpu| {
            let others = pipeline::encrypt_long::<_, KEYS, BLOCKS>(cpu, &self.master, jobs);
            lanes::crypt::<_, KEYS, BLOCKS>(cpu, &self.master, others, single);
        });
    }
}

/// AES-128-GCM-SIV (RFC 8452): a 16-byte key, a 12-byte nonce and a 16-byte tag.
#[doc = mrae_primitives::example!(cipher "mrae_gcm_siv", Aes128GcmSiv)]
#[derive(Clone)]
pub struct Aes128GcmSiv(Tuned<11, 4>);

impl_keyed!(Aes128GcmSiv, U16, |key, backend| Self(Tuned::new(key, backend)));
impl_batch!(Aes128GcmSiv);
impl_aead!([] Aes128GcmSiv, nonce: U12, tag: U16, Postfix, LIMITS);

/// AES-256-GCM-SIV (RFC 8452): a 32-byte key, a 12-byte nonce and a 16-byte tag.
#[doc = mrae_primitives::example!(cipher "mrae_gcm_siv", Aes256GcmSiv)]
#[derive(Clone)]
pub struct Aes256GcmSiv(Tuned<15, 6>);

impl_keyed!(Aes256GcmSiv, U32, |key, backend| Self(Tuned::new(key, backend)));
impl_batch!(Aes256GcmSiv);
impl_aead!([] Aes256GcmSiv, nonce: U12, tag: U16, Postfix, LIMITS);

/// The mode of RFC 8452 over any block cipher with 16-byte blocks and a key of at most 32 bytes.
///
/// Over AES it gives the bytes of [`Aes128GcmSiv`] and [`Aes256GcmSiv`], more slowly.
///
/// ```
/// use mrae_gcm_siv::aead::Aead;
/// use mrae_gcm_siv::{Aes128GcmSiv, AesGcmSiv, KeyInit};
///
/// let (key, nonce) = ([7; 16].into(), [9; 12].into());
/// let generic = AesGcmSiv::from(aes::Aes128::new(&key));
/// let sealed = generic.encrypt(&nonce, &b"message"[..])?;
/// assert_eq!(Aes128GcmSiv::new(&key).decrypt(&nonce, &*sealed)?, b"message");
/// # Ok::<(), mrae_gcm_siv::Error>(())
/// ```
#[derive(Clone)]
pub struct AesGcmSiv<Aes>(Generic<Aes>);

impl_generic!(AesGcmSiv<Aes>);
impl_aead!([Aes: BlockCipherEncrypt<BlockSize = U16> + KeyInit] AesGcmSiv<Aes>, nonce: U12, tag: U16, Postfix, LIMITS);

impl<Aes: KeySizeUser> KeySizeUser for AesGcmSiv<Aes> {
    type KeySize = Aes::KeySize;
}

impl<Aes: BlockCipherEncrypt<BlockSize = U16> + KeyInit> KeyInit for AesGcmSiv<Aes> {
    fn new(key: &Key<Self>) -> Self {
        Aes::new(key).into()
    }
}

impl<Aes: BlockCipherEncrypt<BlockSize = U16>> From<Aes> for AesGcmSiv<Aes> {
    fn from(master: Aes) -> Self {
        Self(Generic { master: Foreign(master) })
    }
}

#[derive(Clone)]
struct Generic<Aes> {
    master: Foreign<Aes>,
}

impl<Aes: BlockCipherEncrypt<BlockSize = U16> + KeyInit> Generic<Aes> {
    fn with_siv<R>(
        &self,
        nonce: &Nonce,
        run: impl FnOnce(Siv<'_, Rfc8452, Foreign<Polyval>, Foreign<Aes>>) -> R,
    ) -> R {
        const { assert!(Aes::KeySize::USIZE <= 32, "the cipher's key has more than 32 bytes") };
        let nonce = read_le(nonce);
        let block = Soft::SCALAR.block(nonce << 32);
        let (hash_key, cipher_key) = match Aes::KeySize::USIZE {
            ..=16 => derive_keys::<Soft, _, 4>(block, |blocks| self.master.encrypt_all(blocks)),
            _ => derive_keys::<Soft, _, 6>(block, |blocks| self.master.encrypt_all(blocks)),
        };
        let keys = Secret([hash_key, cipher_key[0], cipher_key[1]].map(Vector::to_bytes));
        let cipher_key = &keys[1..].as_flattened()[..Aes::KeySize::USIZE];
        let cipher =
            Foreign(Aes::new_from_slice(cipher_key).expect("the slice has the key's size"));
        run(Siv::new(&Foreign(Polyval::new((&keys[0]).into())), [&cipher; 2], nonce))
    }

    fn encrypt_body(&self, nonce: &Nonce, aad: &[u8], buf: &mut LazyBuf<'_>) -> Tag {
        self.with_siv(nonce, |siv| siv.encrypt_body(Soft::SCALAR, aad, buf))
    }

    fn decrypt_body(
        &self,
        nonce: &Nonce,
        aad: &[u8],
        buf: &mut LazyBuf<'_>,
        tag: &Tag,
    ) -> aead::Result<()> {
        self.with_siv(nonce, |siv| siv.decrypt_body(Soft::SCALAR, aad, buf, tag))
    }
}
