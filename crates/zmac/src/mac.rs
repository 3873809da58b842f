//! ZMAC behind the `digest` traits.

use aead::consts::{U16, U32};
use mrae_primitives::internal::{FieldSize, WipedWhole};
use mrae_primitives::{TweakableCipher, impl_generic, impl_joined_key};

use crate::any_size::AnySize;
use crate::state::{Blockwise, ZmacState};
use crate::tweaks::Family;
use crate::zhash::Plain;
use crate::{Deoxys256, Deoxys384, Skinny256, Skinny384};

#[derive(Clone)]
pub(crate) struct Incremental<K: Blockwise> {
    key: K,
    state: ZmacState<K>,
}

impl<K: Blockwise> Incremental<K> {
    #[inline(always)]
    pub(crate) fn new(key: K) -> Self {
        let mut mac = Self { key, state: ZmacState::blank() };
        mac.reset();
        mac
    }

    pub(crate) fn update(&mut self, data: &[u8]) {
        self.state.update(&self.key, data);
    }

    #[inline]
    pub(crate) fn finish(&mut self, tag: &mut [u8]) {
        self.state.finish(&self.key, tag);
    }

    #[inline]
    pub(crate) fn reset(&mut self) {
        self.state.start(&self.key);
    }
}

/// Implements `Mac`, with reset, for a newtype around [`Incremental`].
macro_rules! impl_mac {
    ($when:ident [$($generics:tt)*] $type:ty, $tag_size:ty) => {
        impl<$($generics)*> digest::MacMarker for $type {}

        impl<$($generics)*> digest::OutputSizeUser for $type {
            type OutputSize = $tag_size;
        }

        impl<$($generics)*> digest::Update for $type {
            mrae_primitives::$when! {
                fn update(&mut self, data: &[u8]) {
                    self.0.update(data);
                }
            }
        }

        impl<$($generics)*> digest::FixedOutput for $type {
            mrae_primitives::$when! {
                fn finalize_into(mut self, out: &mut digest::Output<Self>) {
                    self.0.finish(out);
                }
            }
        }

        impl<$($generics)*> digest::Reset for $type {
            fn reset(&mut self) {
                self.0.reset();
            }
        }

        impl<$($generics)*> digest::FixedOutputReset for $type {
            mrae_primitives::$when! {
                fn finalize_into_reset(&mut self, out: &mut digest::Output<Self>) {
                    self.0.finish(out);
                    self.0.reset();
                }
            }
        }
    };
}
pub(crate) use impl_mac;

macro_rules! named {
    ($when:ident $module:literal $($(#[$doc:meta])* $name:ident: $cipher:ty, $variant:ty, $family:ident, $tag_size:ty;)+) => {$(
        $(#[$doc])*
        #[doc = mrae_primitives::example!(mac $module, $name)]
        #[derive(Clone)]
        pub struct $name(Incremental<crate::zmac::ZmacKey<$cipher, $variant>>);

        mrae_primitives::impl_keyed!($when $name, U16, |key, backend| {
            Self(Incremental::new(crate::zmac::ZmacKey::new(<$cipher>::new(key, backend), Family::$family)))
        });
        crate::mac::impl_mac!($when [] $name, $tag_size);
    )+};
}
pub(crate) use named;

named! {
    ahead "mrae_zmac"
    /// ZMAC over Deoxys-BC-256: a 16-byte key and a 32-byte tag.
    ZmacDeoxys256: Deoxys256, Plain, Zmac, U32;
    /// ZMAC over Deoxys-BC-384: a 16-byte key and a 32-byte tag.
    ZmacDeoxys384: Deoxys384, Plain, Zmac, U32;
    /// ZMAC over SKINNY-128-256: a 16-byte key and a 32-byte tag.
    ZmacSkinny256: Skinny256, Plain, Zmac, U32;
    /// ZMAC over SKINNY-128-384: a 16-byte key and a 32-byte tag.
    ZmacSkinny384: Skinny384, Plain, Zmac, U32;
    /// The first 16 bytes of [`ZmacDeoxys256`].
    ZmacDeoxys256Tag16: Deoxys256, Plain, Zmac, U16;
    /// The first 16 bytes of [`ZmacDeoxys384`].
    ZmacDeoxys384Tag16: Deoxys384, Plain, Zmac, U16;
    /// The first 16 bytes of [`ZmacSkinny256`].
    ZmacSkinny256Tag16: Skinny256, Plain, Zmac, U16;
    /// The first 16 bytes of [`ZmacSkinny384`].
    ZmacSkinny384Tag16: Skinny384, Plain, Zmac, U16;
}

macro_rules! generic {
    ($($(#[$doc:meta])* $name:ident: $tag_size:ty;)+) => {$(
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $name<T: TweakableCipher>(WipedWhole<Incremental<AnySize<T>>>);

        impl<T: TweakableCipher> $name<T> {
            /// From a keyed cipher. It does not compile for a tweak of less than two bytes.
            pub fn new(cipher: T) -> Self {
                Self(WipedWhole::new(Incremental::new(AnySize::new(cipher, Family::Zmac))))
            }
        }

        impl_generic!($name<T: TweakableCipher>);
        impl_joined_key!([T: TweakableCipher] $name<T>, |cipher: T| Self::new(cipher));
        impl_mac!(ahead [T: TweakableCipher] $name<T>, $tag_size);
    )+};
}

generic! {
    /// ZMAC over any tweakable cipher with blocks of 16, 32 or 64 bytes. Its tag has two blocks.
    ///
    /// It takes one block at a time, unless the cipher is wrapped in [`Parallel`](mrae_primitives::Parallel).
    ///
    /// ```
    /// use mrae_primitives::Skinny256;
    /// use mrae_zmac::{KeyInit, Mac, Zmac, ZmacSkinny256};
    /// # let key = [7; 16].into();
    ///
    /// let tag = Zmac::new(Skinny256::new(&key)).chain_update(b"message").finalize();
    /// ZmacSkinny256::new(&key).chain_update(b"message").verify(&tag.into_bytes())?;
    /// # Ok::<(), mrae_zmac::digest::MacError>(())
    /// ```
    ///
    /// The last byte of the tweak is taken, so it needs at least two:
    ///
    /// ```compile_fail,E0080
    /// # use mrae_primitives::{TweakableFn, cipher::consts::{U1, U16}};
    /// mrae_zmac::Zmac::new(TweakableFn::<_, U1, U16>::new(|_, _| ()));
    /// ```
    ///
    /// Blocks of 8 bytes would give 64 bits of security at best:
    ///
    /// ```compile_fail,E0277
    /// # use mrae_primitives::{TweakableFn, cipher::consts::{U8, U16}};
    /// mrae_zmac::Zmac::new(TweakableFn::<_, U16, U8>::new(|_, _| ()));
    /// ```
    Zmac: <T::BlockSize as FieldSize>::Twice;
    /// The first 16 bytes of [`Zmac`].
    ZmacTag16: U16;
}
