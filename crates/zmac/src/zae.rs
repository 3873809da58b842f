//! ZAE: the ZMAC of both inputs is the IV of a counter in the tweak.

use aead::array::Array;
use aead::consts::{U0, U16, U32};
use mrae_primitives::internal::{
    Buf, Deoxys, FieldSize, Job, Limits, Secret, Single, Tweakable, WipedWhole, cached_pieces,
    declassify, equal, release_or_restore,
};
use mrae_primitives::{
    Backend, TweakableCipher, impl_aead, impl_batch, impl_generic, impl_joined_key, impl_keyed,
    with_narrow_aes,
};

use crate::any_size::AnySize;
use crate::keystream::apply_keystream;
use crate::lengths::length_block;
use crate::state::{Blockwise, ZmacState};
use crate::tweaks::{Family, domain};
use crate::zhash::Plain;
use crate::zmac::{Buffered, ZmacKey};
use crate::{Deoxys256, Deoxys384, Deoxys384Key256, Skinny256, Skinny384, lanes};

/// Lengths are encoded as 64-bit counts of bits.
const LIMITS: Limits = Limits::up_to((1 << 61) - 1);

type Nonce = Array<u8, U0>;
type Iv<N = U16> = Array<u8, <N as FieldSize>::Twice>;

/// The ZMAC of the encoded inputs, where `message` supplies the `len` bytes of the plaintext.
#[inline(always)]
fn iv<K: Blockwise>(
    key: &K,
    aad: &[u8],
    len: usize,
    message: impl FnOnce(&mut ZmacState<K>),
) -> Iv<K::Size> {
    let mut state = ZmacState::blank();
    state.start(key);
    state.update(key, aad);
    state.pad(key);
    message(&mut state);
    state.pad(key);
    state.update(key, &length_block::<K::Size>(aad.len(), len));
    let mut iv = Iv::<K::Size>::default();
    state.finish(key, &mut iv);
    iv
}

/// `keystream` takes the IV, and the offset of its buffer in the message.
#[inline(never)]
fn encrypt_body<K: Blockwise>(
    key: &K,
    aad: &[u8],
    buf: Buf<'_>,
    keystream: impl Fn(&Iv<K::Size>, usize, Buf<'_>),
) -> Iv<K::Size> {
    let mut iv = iv(key, aad, buf.len(), |state| state.update(key, buf.get_in()));
    declassify(&mut iv);
    keystream(&iv, 0, buf);
    iv
}

#[inline(never)]
fn decrypt_body<K: Blockwise>(
    key: &K,
    aad: &[u8],
    mut buf: Buf<'_>,
    tag: &Iv<K::Size>,
    keystream: impl Fn(&Iv<K::Size>, usize, Buf<'_>),
) -> aead::Result<()> {
    let len = buf.len();
    let expected = iv(key, aad, len, |state| {
        for (offset, mut piece) in cached_pieces(buf.reborrow(), tag.len() / 2) {
            keystream(tag, offset, piece.reborrow());
            state.update(key, piece.get_out());
        }
    });
    release_or_restore(equal(&expected, tag), buf, |buf| keystream(tag, 0, buf))
}

/// The keystream of a cipher in registers.
#[inline(always)]
fn keystream(cipher: &impl Tweakable, family: Family) -> impl Fn(&Iv, usize, Buf<'_>) {
    #[inline(always)]
    move |iv, offset, buf| apply_keystream(cipher, family, iv, offset, buf)
}

/// One cipher for both passes.
#[derive(Clone)]
struct OneCipher<T>(ZmacKey<T, Plain>);

impl<T: Buffered> OneCipher<T> {
    fn new(cipher: T) -> Self {
        Self(ZmacKey::new(cipher, Family::Zae))
    }

    fn encrypt_body(&self, _: &Nonce, aad: &[u8], buf: Buf<'_>) -> Iv {
        encrypt_body(&self.0, aad, buf, keystream(&self.0.cipher, Family::Zae))
    }

    fn decrypt_body(&self, _: &Nonce, aad: &[u8], buf: Buf<'_>, tag: &Iv) -> aead::Result<()> {
        decrypt_body(&self.0, aad, buf, tag, keystream(&self.0.cipher, Family::Zae))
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

    fn encrypt_body(&self, _: &Nonce, aad: &[u8], buf: Buf<'_>) -> Iv {
        encrypt_body(&self.mac, aad, buf, keystream(&self.stream, Family::Mixed))
    }

    fn decrypt_body(&self, _: &Nonce, aad: &[u8], buf: Buf<'_>, tag: &Iv) -> aead::Result<()> {
        decrypt_body(&self.mac, aad, buf, tag, keystream(&self.stream, Family::Mixed))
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

impl<T: TweakableCipher> AnySize<T> {
    /// Under a short tweak, a longer message would bring the counter round and repeat the keystream.
    const LIMITS: Limits = match Self::W {
        ..=7 if (Self::N as u128) << (8 * Self::W) < 1 << 61 => {
            Limits { max_message: (Self::N as u64) << (8 * Self::W), ..LIMITS }
        }
        _ => LIMITS,
    };

    fn encrypt_body(&self, _: &Nonce, aad: &[u8], buf: Buf<'_>) -> Iv<T::BlockSize> {
        encrypt_body(self, aad, buf, |iv, offset, buf| self.apply_keystream(iv, offset, buf))
    }

    fn decrypt_body(
        &self,
        _: &Nonce,
        aad: &[u8],
        buf: Buf<'_>,
        tag: &Iv<T::BlockSize>,
    ) -> aead::Result<()> {
        decrypt_body(self, aad, buf, tag, |iv, offset, buf| self.apply_keystream(iv, offset, buf))
    }
}

/// ZAE over any tweakable cipher with blocks of `n` = 16, 32 or 64 bytes. Its tag has two blocks.
///
/// With a tweak of `w + 1` bytes, a message of more than `n * 256^w` bytes is an error. [`TweakableFn`](mrae_primitives::TweakableFn)
/// plugs in a cipher that lacks the traits.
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
pub struct Zae<T: TweakableCipher>(WipedWhole<AnySize<T>>);

impl<T: TweakableCipher> Zae<T> {
    /// From a keyed cipher. It does not compile for a tweak of less than two bytes.
    pub fn new(cipher: T) -> Self {
        Self(WipedWhole::new(AnySize::new(cipher, Family::Zae)))
    }
}

impl_generic!(Zae<T: TweakableCipher>);
impl_joined_key!([T: TweakableCipher] Zae<T>, |cipher: T| Self::new(cipher));
impl_aead!([T: TweakableCipher] Zae<T>, nonce: U0, tag: <T::BlockSize as FieldSize>::Twice, Prefix, AnySize::<T>::LIMITS);
