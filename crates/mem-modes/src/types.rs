//! The public ciphers: each mode over BLAKE2b at 4 and 6 rounds, and over any permutation; and MRO
//! over ChaCha20.

use aead::consts::{U16, U32};
use mrae_primitives::internal::{Blake2b, Limits};
use mrae_primitives::{impl_aead, impl_keyed};

use crate::gathered::Gathered;
use crate::key::Keyed;
use crate::lfsr::{B512W64, B1024W64, Lfsr};
use crate::permutation::{Permutation, over_permutation};
use crate::{ChaCha20Permutation, mro, mros, mrs, opp};

/// No slice is too long.
const LIMITS: Limits = Limits::up_to(u64::MAX);

macro_rules! mode {
    ($(#[$doc:meta])* $generic:ident, $four:ident, $six:ident: $module:ident $(<$flag:literal>)?, at least $least:literal) => {
        mode!(@named $(#[$doc])* $four, 4, $module $(<$flag>)?);
        mode!(@named $(#[$doc])* $six, 6, $module $(<$flag>)?);

        over_permutation! {
            $(#[$doc])*
            ///
            #[doc = concat!("This form takes any [`Permutation`] of ", $least, " bytes or more, and a")]
            /// [mask function](crate::lfsr) of that width. Key and tag have 32 bytes, the nonce 16.
            $generic($module::Mode<Gathered<P, L> $(, $flag)?>), $module::Mode, at least $least
        }
        impl_aead!(
            [P: Permutation<L::State>, L: Lfsr<Block = [u8; B]>, const B: usize] $generic<P, L>,
            nonce: U16, tag: U32, Postfix, LIMITS
        );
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
    Opp, Opp4, Opp6: opp, at least 64
}

mode! {
    /// MRO: two parallel passes. A repeated nonce shows only that all inputs repeated.
    Mro, Mro4, Mro6: mro, at least 64
}

mode! {
    /// MRS: two sponge passes. A repeated nonce shows only that all inputs repeated.
    Mrs, Mrs4, Mrs6: mrs<false>, at least 100
}

mode! {
    /// MRSO: a sponge pass and a parallel one. A repeated nonce shows only that all inputs repeated.
    Mrso, Mrso4, Mrso6: mrs<true>, at least 100
}

mode! {
    /// MROS: a parallel pass and a sponge. **It is for study:** the paper only names it, and nobody has
    /// proved it secure. We expect a repeated nonce to show only that all inputs repeated.
    Mros, Mros4, Mros6: mros, at least 100
}

/// MRO over the ChaCha20 permutation, for 32-bit cores without AES instructions. A repeated nonce shows
/// only that all inputs repeated.
///
/// This is our instantiation of a research design. Key and tag have 32 bytes, the nonce 16.
#[doc = mrae_primitives::example!(cipher "mrae_mem_modes", MroChaCha20)]
#[derive(Clone)]
pub struct MroChaCha20(mro::Mode<Gathered<ChaCha20Permutation, B512W64>>);

impl_keyed!(MroChaCha20, U32, |key, backend| {
    Self(mro::Mode(Keyed::new(Gathered::new(ChaCha20Permutation::on(backend)), key)))
});
impl_aead!([] MroChaCha20, nonce: U16, tag: U32, Postfix, LIMITS);
