//! MEM, the masked Even-Mansour tweakable block cipher.

use core::fmt;

use aead::consts::U32;
use mrae_primitives::impl_keyed;
use mrae_primitives::internal::{Blake2b, Permutes};

use crate::jump::jump;
use crate::key::Keyed;
use crate::mask::{BETA, GAMMA, step};
use crate::permutation::{Adapted, Permutation, impl_over_permutation};
use crate::{Block, State, serial};

/// A tweak of MEM. It is public: the time taken depends on the three indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tweak {
    /// Selects the base mask.
    pub x: [u8; 16],
    /// Any value.
    pub i0: u128,
    /// At most 3.
    pub i1: u8,
    /// At most 1.
    pub i2: u8,
}

/// A tweak that MEM's proof excludes. The block is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TweakError {
    /// `i1` is above 3 or `i2` above 1, where masks may repeat.
    OutOfRange,
    /// Decryption with all three indices zero, which would reveal most of the base mask.
    ZeroIndices,
}

impl fmt::Display for TweakError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OutOfRange => "a MEM tweak needs i1 <= 3 and i2 <= 1",
            Self::ZeroIndices => "MEM cannot decrypt with i0, i1 and i2 all zero",
        })
    }
}

impl core::error::Error for TweakError {}

fn crypt<const DECRYPT: bool>(
    key: &Keyed<impl Permutes>,
    tweak: &Tweak,
    block: &mut Block,
) -> Result<(), TweakError> {
    let Tweak { x, i0, i1, i2 } = *tweak;
    if i1 > 3 || i2 > 1 {
        return Err(TweakError::OutOfRange);
    }
    if DECRYPT && (i0, i1, i2) == (0, 0, 0) {
        return Err(TweakError::ZeroIndices);
    }
    let mut base = State::BLANK;
    key.offset_mask(&x.into(), &mut base);
    let mut mask = jump(&base, i0);
    (0..i1).for_each(|_| step::<BETA>(&mut mask));
    (0..i2).for_each(|_| step::<GAMMA>(&mut mask));
    serial::masked::<DECRYPT>(&key.permutation, &mask, block);
    Ok(())
}

macro_rules! crypt_methods {
    () => {
        /// Encrypts one block in place.
        ///
        /// # Errors
        ///
        /// If an index is out of range.
        pub fn encrypt_block(
            &self,
            tweak: &Tweak,
            block: &mut [u8; 128],
        ) -> Result<(), TweakError> {
            crypt::<false>(&self.0, tweak, block)
        }

        /// Decrypts one block in place.
        ///
        /// # Errors
        ///
        /// If an index is out of range, or all three are zero.
        pub fn decrypt_block(
            &self,
            tweak: &Tweak,
            block: &mut [u8; 128],
        ) -> Result<(), TweakError> {
            crypt::<true>(&self.0, tweak, block)
        }
    };
}

/// MEM over any [`Permutation`]: a 32-byte key and 128-byte blocks.
///
/// OPP and MRO use the same masks, so never share a key with them.
///
/// ```
/// use mrae_mem_modes::{Blake2bPermutation, Mem, Tweak};
///
/// let mem = Mem::new(Blake2bPermutation::<12>::default(), &[42; 32]);
/// let (tweak, mut block) = (Tweak { x: [0; 16], i0: 12, i1: 0, i2: 0 }, [7; 128]);
/// mem.encrypt_block(&tweak, &mut block)?;
/// mem.decrypt_block(&tweak, &mut block)?;
/// assert_eq!(block, [7; 128]);
/// # Ok::<(), mrae_mem_modes::TweakError>(())
/// ```
#[derive(Clone)]
pub struct Mem<P>(Keyed<Adapted<P>>);

impl_over_permutation!(Mem, core::convert::identity);

impl<P: Permutation> Mem<P> {
    crypt_methods!();
}

macro_rules! mem {
    ($name:ident, $rounds:literal) => {
        #[doc = concat!("MEM with ", $rounds, " rounds: a 32-byte key and 128-byte blocks.")]
        ///
        /// OPP and MRO use the same masks, so never share a key with them.
        ///
        /// ```
        /// use mrae_mem_modes::{KeyInit, Tweak};
        ///
        #[doc = concat!("let mem = mrae_mem_modes::", stringify!($name), "::new(&[42; 32].into());")]
        /// let (tweak, mut block) = (Tweak { x: [0; 16], i0: 12, i1: 0, i2: 0 }, [7; 128]);
        /// mem.encrypt_block(&tweak, &mut block)?;
        /// mem.decrypt_block(&tweak, &mut block)?;
        /// assert_eq!(block, [7; 128]);
        /// # Ok::<(), mrae_mem_modes::TweakError>(())
        /// ```
        #[derive(Clone)]
        pub struct $name(Keyed<Blake2b>);

        impl_keyed!($name, U32, |key, backend| Self(Keyed::new(
            Blake2b::new($rounds, backend),
            &key.0
        )));

        impl $name {
            crypt_methods!();
        }
    };
}

mem!(Mem4, 4);
mem!(Mem6, 6);
