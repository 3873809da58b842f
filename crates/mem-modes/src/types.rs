//! The public ciphers: each mode over BLAKE2b at 4 and 6 rounds, and over any permutation.

use aead::consts::{U16, U32};
use mrae_primitives::internal::{Blake2b, Limits};
use mrae_primitives::{impl_aead, impl_keyed};

use crate::key::Keyed;
use crate::permutation::{Adapted, Permutation, impl_over_permutation};
use crate::{mro, mrs, opp};

/// No slice is too long.
const LIMITS: Limits = Limits::up_to(u64::MAX);

macro_rules! mode {
    ($(#[$doc:meta])* $generic:ident, $four:ident, $six:ident: $module:ident $(<$flag:literal>)?) => {
        mode!(@named $(#[$doc])* $four, 4, $module $(<$flag>)?);
        mode!(@named $(#[$doc])* $six, 6, $module $(<$flag>)?);

        $(#[$doc])*
        ///
        /// This form takes any [`Permutation`]. Key and tag have 32 bytes, the nonce 16.
        #[derive(Clone)]
        pub struct $generic<P>($module::Mode<Adapted<P> $(, $flag)?>);

        impl_over_permutation!($generic, $module::Mode);
        impl_aead!([P: Permutation] $generic<P>, nonce: U16, tag: U32, Postfix, LIMITS);
    };
    (@named $(#[$doc:meta])* $name:ident, $rounds:literal, $module:ident $(<$flag:literal>)?) => {
        $(#[$doc])*
        ///
        #[doc = concat!("This form has ", $rounds, " rounds of BLAKE2b; prefer 6 to 4.")]
        /// Key and tag have 32 bytes, the nonce 16.
        #[doc = mrae_primitives::example!(cipher "mrae_mem_modes", $name)]
        #[derive(Clone)]
        pub struct $name($module::Mode<Blake2b $(, $flag)?>);

        impl_keyed!($name, U32, |key, backend| Self($module::Mode(Keyed::new(Blake2b::new($rounds, backend), &key.0))));
        impl_aead!([] $name, nonce: U16, tag: U32, Postfix, LIMITS);
    };
}

mode! {
    /// OPP, which **does not survive a repeated nonce**: it then promises nothing. In return it
    /// takes one pass.
    Opp, Opp4, Opp6: opp
}

mode! {
    /// MRO: two parallel passes. A repeated nonce shows only that all inputs repeated.
    Mro, Mro4, Mro6: mro
}

mode! {
    /// MRS: two sponge passes. A repeated nonce shows only that all inputs repeated.
    Mrs, Mrs4, Mrs6: mrs<false>
}

mode! {
    /// MRSO: a sponge pass and a parallel one. A repeated nonce shows only that all inputs repeated.
    Mrso, Mrso4, Mrso6: mrs<true>
}
