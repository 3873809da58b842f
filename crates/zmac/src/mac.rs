//! ZMAC behind the `digest` traits.

use aead::consts::{U16, U32};
use mrae_primitives::internal::Foreign;
use mrae_primitives::{TweakableCipher, impl_generic, impl_joined_key};

use crate::tweaks::Family;
use crate::zhash::{Plain, Variant};
use crate::zmac::{Buffered, ZmacKey, ZmacState};
use crate::{Deoxys256, Deoxys384, Skinny256, Skinny384};

#[derive(Clone)]
pub(crate) struct Incremental<T: Buffered, K> {
    key: ZmacKey<T, K>,
    state: ZmacState<T>,
}

impl<T: Buffered, K: Variant> Incremental<T, K> {
    pub(crate) fn new(cipher: T, family: Family) -> Self {
        let key = ZmacKey::new(cipher, family);
        Self { state: ZmacState::new(&key), key }
    }

    pub(crate) fn update(&mut self, data: &[u8]) {
        self.state.update(&self.key, data);
    }

    #[inline]
    pub(crate) fn finish(&mut self, tag: &mut [u8]) {
        self.state.finish(&self.key, tag);
    }

    pub(crate) fn reset(&mut self) {
        self.state.reset(&self.key);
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
        pub struct $name(Incremental<$cipher, $variant>);

        mrae_primitives::impl_keyed!($when $name, U16, |key, backend| {
            Self(Incremental::new(<$cipher>::new(key, backend), Family::$family))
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
        pub struct $name<T: TweakableCipher>(Incremental<Foreign<T>, Plain>);

        impl<T: TweakableCipher> $name<T> {
            /// From a keyed cipher. It does not compile unless the tweak has 16 or 32 bytes.
            pub fn new(cipher: T) -> Self {
                Self(Incremental::new(Foreign(cipher), Family::Zmac))
            }
        }

        impl_generic!($name<T: TweakableCipher>);
        impl_joined_key!([T: TweakableCipher] $name<T>, |cipher: T| Self::new(cipher));
        impl_mac!(ahead [T: TweakableCipher] $name<T>, $tag_size);
    )+};
}

generic! {
    /// ZMAC with a 32-byte tag, over any tweakable cipher with 16-byte blocks.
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
    Zmac: U32;
    /// The first 16 bytes of [`Zmac`].
    ZmacTag16: U16;
}
