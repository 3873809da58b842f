//! ZAE: the ZMAC of both inputs is the IV of a counter in the tweak.

use aead::array::Array;
use aead::consts::{U0, U16, U32};
use mrae_primitives::internal::{
    Buf, Deoxys, Foreign, Job, Limits, Secret, Single, TweakCounter, Tweakable, cached_pieces,
    declassify, equal, release_or_restore,
};
use mrae_primitives::{
    Backend, TweakableCipher, impl_aead, impl_batch, impl_generic, impl_joined_key, impl_keyed,
    with_narrow_aes,
};

use crate::lengths::length_block;
use crate::tweaks::{Family, domain};
use crate::zhash::Plain;
use crate::zmac::{Buffered, ZmacKey, ZmacState};
use crate::{Deoxys256, Deoxys384, Deoxys384Key256, Skinny256, Skinny384, lanes};

/// Lengths are encoded as 64-bit counts of bits.
const LIMITS: Limits = Limits::up_to((1 << 61) - 1);

type Nonce = Array<u8, U0>;
type Iv = Array<u8, U32>;

/// The ZMAC of the encoded inputs, where `message` supplies the `len` bytes of the plaintext.
#[inline(always)]
fn iv<T: Buffered>(
    key: &ZmacKey<T, Plain>,
    aad: &[u8],
    len: usize,
    message: impl FnOnce(&mut ZmacState<T>),
) -> Iv {
    let mut state = ZmacState::new(key);
    state.update(key, aad);
    state.pad(key);
    message(&mut state);
    state.pad(key);
    state.update(key, &length_block(aad.len(), len));
    let mut iv = Iv::default();
    state.finish(key, &mut iv);
    iv
}

/// XORs in the keystream, from byte `offset` of it on.
#[inline(always)]
fn apply_keystream<S: Tweakable>(
    cipher: &S,
    family: Family,
    iv: &Iv,
    offset: usize,
    mut buf: Buf<'_>,
) {
    let (head, block) = iv.split_ref::<U16>();
    // The last 15 bytes before the domain. Under a long tweak they start at zero and never carry.
    let start = if S::TWEAK_BLOCKS == 1 { u128::from_be_bytes(head.0) >> 8 } else { 0 };
    let mut count = start + 1 + offset as u128 / 16;
    while !buf.is_empty() {
        let tweak = family.tweak::<S>(domain::KEYSTREAM, head.0, count >> 64 << 64);
        // The cipher counts in 64 bits, so stop where they carry.
        let blocks = (1 << 64) - u128::from(count as u64);
        let len = (buf.len() as u128).min(16 * blocks) as usize;
        let piece;
        (piece, buf) = buf.split_at(len);
        cipher.apply_keystream(
            &TweakCounter::<15> { tweak, block: block.0, first: count as u64 },
            piece,
        );
        count += blocks;
    }
}

#[inline(never)]
fn seal<T: Buffered>(
    key: &ZmacKey<T, Plain>,
    stream: &impl Tweakable,
    aad: &[u8],
    buf: Buf<'_>,
) -> Iv {
    let mut iv = iv(key, aad, buf.len(), |state| state.update(key, buf.get_in()));
    declassify(&mut iv);
    apply_keystream(stream, key.family, &iv, 0, buf);
    iv
}

#[inline(never)]
fn open<T: Buffered>(
    key: &ZmacKey<T, Plain>,
    stream: &impl Tweakable,
    aad: &[u8],
    mut buf: Buf<'_>,
    tag: &Iv,
) -> aead::Result<()> {
    let len = buf.len();
    let expected = iv(key, aad, len, |state| {
        for (offset, mut piece) in cached_pieces(buf.reborrow()) {
            apply_keystream(stream, key.family, tag, offset, piece.reborrow());
            state.update(key, piece.get_out());
        }
    });
    release_or_restore(equal(&expected, tag), buf, |buf| {
        apply_keystream(stream, key.family, tag, 0, buf)
    })
}

/// One cipher for both passes.
#[derive(Clone)]
struct OneCipher<T>(ZmacKey<T, Plain>);

impl<T: Buffered> OneCipher<T> {
    fn new(cipher: T) -> Self {
        Self(ZmacKey::new(cipher, Family::Zae))
    }

    fn seal(&self, _: &Nonce, aad: &[u8], buf: Buf<'_>) -> Iv {
        seal(&self.0, &self.0.cipher, aad, buf)
    }

    fn open(&self, _: &Nonce, aad: &[u8], buf: Buf<'_>, tag: &Iv) -> aead::Result<()> {
        open(&self.0, &self.0.cipher, aad, buf, tag)
    }
}

impl<const KEYS: usize> OneCipher<Deoxys<KEYS, 1>> {
    fn crypt_batch(&self, jobs: &mut [Job<'_>], single: Single<'_>) {
        with_narrow_aes!(self.0.cipher.backend(), |cpu| lanes::crypt(cpu, &self.0, jobs, single));
    }
}

/// The cipher with the longer blocks for the MAC, and that with fewer rounds for the keystream.
#[derive(Clone)]
struct Mixed {
    mac: ZmacKey<Deoxys384, Plain>,
    stream: Deoxys256,
}

impl Mixed {
    fn new(key: &[u8], backend: Backend) -> Self {
        let cipher = Deoxys384::new(key, backend);
        let mut derived = Secret([0; 16]);
        cipher.encrypt(
            Family::Mixed.tweak::<Deoxys384>(domain::DERIVE, [0; 16], 0).as_flattened(),
            &mut derived,
        );
        Self {
            mac: ZmacKey::new(cipher, Family::Mixed),
            stream: Deoxys256::new(&*derived, backend),
        }
    }

    fn seal(&self, _: &Nonce, aad: &[u8], buf: Buf<'_>) -> Iv {
        seal(&self.mac, &self.stream, aad, buf)
    }

    fn open(&self, _: &Nonce, aad: &[u8], buf: Buf<'_>, tag: &Iv) -> aead::Result<()> {
        open(&self.mac, &self.stream, aad, buf, tag)
    }
}

macro_rules! named {
    ($($(#[$doc:meta])* $name:ident: $cipher:ty, $key_size:ty;)+) => {$(
        $(#[$doc])*
        #[doc = mrae_primitives::example!(cipher "mrae_zmac", $name)]
        #[derive(Clone)]
        pub struct $name(OneCipher<$cipher>);

        impl_keyed!($name, $key_size, |key, backend| Self(OneCipher::new(<$cipher>::new(key, backend))));
        impl_aead!([] $name, nonce: U0, tag: U32, Prefix, LIMITS);
    )+};
}

named! {
    /// ZAE over Deoxys-BC-256: a 16-byte key, no nonce, and a 32-byte tag in front.
    ZaeDeoxys256: Deoxys256, U16;
    /// ZAE over Deoxys-BC-384: a 16-byte key, no nonce, and a 32-byte tag in front.
    ZaeDeoxys384: Deoxys384, U16;
    /// ZAE over SKINNY-128-256: a 16-byte key, no nonce, and a 32-byte tag in front.
    ZaeSkinny256: Skinny256, U16;
    /// ZAE over SKINNY-128-384: a 16-byte key, no nonce, and a 32-byte tag in front.
    ZaeSkinny384: Skinny384, U16;
    /// ZAE over Deoxys-BC-384 with a **32-byte** key, no nonce, and a 32-byte tag in front.
    ZaeDeoxysKey256: Deoxys384Key256, U32;
}

impl_batch!(ZaeDeoxysKey256);

/// ZAE with Deoxys-BC-384 for the tag and Deoxys-BC-256 for the keystream: a 16-byte key, no
/// nonce, and a 32-byte tag in front.
#[doc = mrae_primitives::example!(cipher "mrae_zmac", ZaeDeoxysMixed)]
#[derive(Clone)]
pub struct ZaeDeoxysMixed(Mixed);

impl_keyed!(ZaeDeoxysMixed, U16, |key, backend| Self(Mixed::new(key, backend)));
impl_aead!([] ZaeDeoxysMixed, nonce: U0, tag: U32, Prefix, LIMITS);

/// ZAE over any tweakable cipher with 16-byte blocks.
///
/// It takes one block at a time, unless the cipher is wrapped in [`Parallel`](mrae_primitives::Parallel).
///
/// ```
/// use mrae_primitives::{Parallel, Skinny256};
/// use mrae_zmac::{KeyInit, Zae, ZaeSkinny256, aead::Aead};
/// # let key = [7; 16].into();
///
/// let sealed = Zae::new(Parallel(Skinny256::new(&key))).encrypt(&[].into(), &b"message"[..])?;
/// assert_eq!(ZaeSkinny256::new(&key).decrypt(&[].into(), &*sealed)?, b"message");
/// # Ok::<(), mrae_zmac::Error>(())
/// ```
#[derive(Clone)]
pub struct Zae<T>(OneCipher<Foreign<T>>);

impl<T: TweakableCipher> Zae<T> {
    /// From a keyed cipher. It does not compile unless the tweak has 16 or 32 bytes.
    pub fn new(cipher: T) -> Self {
        Self(OneCipher::new(Foreign(cipher)))
    }
}

impl_generic!(Zae<T>);
impl_joined_key!([T: TweakableCipher] Zae<T>, |cipher: T| Self::new(cipher));
impl_aead!([T: TweakableCipher] Zae<T>, nonce: U0, tag: U32, Prefix, LIMITS);

/// The keystream for a chosen IV, which no search would find: tests use it to reach long carries.
#[doc(hidden)]
pub fn keystream_for_tests(cipher: &impl Tweakable, mixed: bool, iv: &[u8; 32], buffer: &mut [u8]) {
    apply_keystream(
        cipher,
        if mixed { Family::Mixed } else { Family::Zae },
        iv.into(),
        0,
        buffer.into(),
    );
}
