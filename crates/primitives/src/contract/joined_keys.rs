//! `KeyInit` for a generic construction, whose key is those of its parts, one after another.

use aead::KeyInit;

/// Makes a part from the start of `keys`, and drops those bytes.
pub fn next_part<T: KeyInit>(keys: &mut &[u8]) -> T {
    let key = keys.split_off(..T::key_size()).expect("the sum of the parts' key sizes");
    T::new_from_slice(key).expect("the part's key size")
}

/// Implements `KeyInit` for a type that is made from one, two or three keyed parts.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_joined_key {
    ($(#[$doc:meta])* [$($generics:tt)*] $type:ty, |$a:ident: $A:ty| $new:expr) => {
        $crate::impl_joined_key!(@ $(#[$doc])* [$($generics)*] $type, [], <$A as KeySizeUser>::KeySize, |$a: $A| $new);
    };
    ($(#[$doc:meta])* [$($generics:tt)*] $type:ty, |$a:ident: $A:ty, $b:ident: $B:ty| $new:expr) => {
        $crate::impl_joined_key!(
            @ $(#[$doc])* [$($generics)*] $type,
            [<$A as KeySizeUser>::KeySize: Add<<$B as KeySizeUser>::KeySize, Output: ArraySize>],
            Sum<<$A as KeySizeUser>::KeySize, <$B as KeySizeUser>::KeySize>,
            |$a: $A, $b: $B| $new
        );
    };
    ($(#[$doc:meta])* [$($generics:tt)*] $type:ty, |$a:ident: $A:ty, $b:ident: $B:ty, $c:ident: $C:ty| $new:expr) => {
        $crate::impl_joined_key!(
            @ $(#[$doc])* [$($generics)*] $type,
            [<$A as KeySizeUser>::KeySize: Add<<$B as KeySizeUser>::KeySize, Output: Add<<$C as KeySizeUser>::KeySize, Output: ArraySize>>],
            Sum<Sum<<$A as KeySizeUser>::KeySize, <$B as KeySizeUser>::KeySize>, <$C as KeySizeUser>::KeySize>,
            |$a: $A, $b: $B, $c: $C| $new
        );
    };
    (@ $(#[$doc:meta])* [$($generics:tt)*] $type:ty, [$($bounds:tt)*], $size:ty, |$($part:ident: $Part:ty),+| $new:expr) => {
        #[allow(unused_imports, reason = "a lone part needs no sum")]
        const _: () = {
            use core::ops::Add;

            use $crate::internal::aead::array::ArraySize;
            use $crate::internal::aead::array::typenum::Sum;
            use $crate::internal::aead::{Key, KeyInit, KeySizeUser};

            impl<$($generics)*> KeySizeUser for $type where $($Part: KeySizeUser,)+ $($bounds)* {
                type KeySize = $size;
            }

            $(#[$doc])*
            impl<$($generics)*> KeyInit for $type where $($Part: KeyInit,)+ $($bounds)* {
                fn new(key: &Key<Self>) -> Self {
                    let keys = &mut &key[..];
                    $(let $part: $Part = $crate::internal::next_part(keys);)+
                    $new
                }
            }
        };
    };
}
