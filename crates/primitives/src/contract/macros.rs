//! The trait implementations that every keyed type has.

/// Implements a `Debug` that shows only the type's name.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_opaque_debug {
    ($name:ident $(<$($param:ident $(: $bound:path)?),+>)?) => {
        impl $(<$($param $(: $bound)?),+>)? core::fmt::Debug for $name $(<$($param),+>)? {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
}

/// Implements `KeyInit`, `Debug` and `ZeroizeOnDrop` for a type whose secrets are all in
/// `Secret`s, given how to make it from a key and a back end.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_keyed {
    ($name:ident, $($rest:tt)+) => {
        $crate::impl_keyed!(ahead $name, $($rest)+);
    };
    ($when:ident $name:ident, $size:ty, |$key:ident, $backend:ident| $new:expr) => {
        $crate::impl_opaque_debug!($name);

        impl $crate::internal::aead::KeySizeUser for $name {
            type KeySize = $size;
        }

        impl $crate::internal::aead::KeyInit for $name {
            #[inline]
            fn new(key: &$crate::internal::aead::Key<Self>) -> Self {
                $crate::internal::WithBackend::with_backend(key, $crate::Backend::detect())
            }
        }

        #[doc(hidden)]
        impl $crate::internal::WithBackend for $name {
            $crate::$when! {
                fn with_backend(
                    $key: &$crate::internal::aead::Key<Self>,
                    $backend: $crate::Backend,
                ) -> Self {
                    $new
                }
            }
        }

        #[cfg(feature = "zeroize")]
        impl $crate::internal::zeroize::ZeroizeOnDrop for $name {}
    };
}

/// Implements `Debug` and `ZeroizeOnDrop` for a type whose secrets are all in its type parameters
/// or in `Secret`s.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_generic {
    ($name:ident<$($part:ident $(: $bound:path)?),+>) => {
        $crate::impl_opaque_debug!($name<$($part $(: $bound)?),+>);

        #[cfg(feature = "zeroize")]
        impl<$($part: $($bound +)? $crate::internal::zeroize::ZeroizeOnDrop),+>
            $crate::internal::zeroize::ZeroizeOnDrop for $name<$($part),+> {}
    };
}

/// Implements `AeadInOut` for a newtype whose field has the methods of [`Mode`]. They take the
/// buffer as it comes, or as a `Buf`, whose output is then zeroed first.
///
/// For a type without parameters those are compiled in the mode's crate, under its profile, unless
/// the first word is `on_demand`.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_aead {
    ([$($generics:tt)*] $($rest:tt)+) => {
        $crate::impl_aead!(ahead [$($generics)*] $($rest)+);
    };
    ($when:ident [$($generics:tt)*] $type:ty, nonce: $nonce:ty, tag: $tag:ty, $position:ident, $limits:expr) => {
        const _: () = {
            use $crate::internal::aead::inout::InOutBuf;
            use $crate::internal::aead::{self, Nonce, Tag};
            use $crate::internal::{LazyBuf, Mode};

            #[doc(hidden)]
            impl<$($generics)*> Mode for $type {
                const LIMITS: $crate::internal::Limits = $limits;

                $crate::$when! {
                    fn encrypt_body(&self, nonce: &Nonce<Self>, aad: &[u8], buf: &mut LazyBuf<'_>) -> Tag<Self> {
                        self.0.encrypt_body(nonce, aad, buf.into())
                    }

                    fn decrypt_body(&self, nonce: &Nonce<Self>, aad: &[u8], buf: &mut LazyBuf<'_>, tag: &Tag<Self>) -> aead::Result<()> {
                        self.0.decrypt_body(nonce, aad, buf.into(), tag)
                    }
                }
            }

            impl<$($generics)*> aead::AeadCore for $type {
                type NonceSize = $nonce;
                type TagSize = $tag;
                const TAG_POSITION: aead::TagPosition = aead::TagPosition::$position;
            }

            impl<$($generics)*> aead::AeadInOut for $type {
                #[inline]
                fn encrypt_inout_detached(
                    &self,
                    nonce: &Nonce<Self>,
                    associated_data: &[u8],
                    mut buffer: InOutBuf<'_, '_, u8>,
                ) -> aead::Result<Tag<Self>> {
                    Self::LIMITS.check(associated_data.len(), buffer.len())?;
                    Ok(Mode::encrypt_body(self, nonce, associated_data, &mut buffer.reborrow().into()))
                }

                #[inline]
                fn decrypt_inout_detached(
                    &self,
                    nonce: &Nonce<Self>,
                    associated_data: &[u8],
                    mut buffer: InOutBuf<'_, '_, u8>,
                    tag: &Tag<Self>,
                ) -> aead::Result<()> {
                    Self::LIMITS.check(associated_data.len(), buffer.len())?;
                    Mode::decrypt_body(self, nonce, associated_data, &mut buffer.reborrow().into(), tag)
                }

                #[inline]
                fn encrypt_in_place(
                    &self,
                    nonce: &Nonce<Self>,
                    associated_data: &[u8],
                    buffer: &mut dyn aead::Buffer,
                ) -> aead::Result<()> {
                    $crate::internal::encrypt_in_place(self, nonce, associated_data, buffer)
                }

                #[inline]
                fn decrypt_in_place(
                    &self,
                    nonce: &Nonce<Self>,
                    associated_data: &[u8],
                    buffer: &mut dyn aead::Buffer,
                ) -> aead::Result<()> {
                    $crate::internal::decrypt_in_place(self, nonce, associated_data, buffer)
                }
            }
        };
    };
}
