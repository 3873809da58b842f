//! MEM, the masked Even-Mansour tweakable block cipher.

use core::fmt;

use aead::consts::U32;
use mrae_primitives::impl_keyed;
use mrae_primitives::internal::{Blake2b, Secret};

use crate::gathered::Gathered;
use crate::jump::jump;
use crate::key::Keyed;
use crate::lfsr::{B1024W64, Lfsr};
use crate::mask::{BETA, GAMMA, Maps};
use crate::passes::{Direction, Forward, Inverse, Passes};
use crate::permutation::{Permutation, over_permutation};

/// A tweak of MEM. It is public: the time taken depends on the three indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tweak<X = [u8; 16]> {
    /// Selects the base mask. It is empty for blocks of 16 bytes.
    pub x: X,
    /// Any value with [`B1024W64`], as in the named types. Otherwise it is below 2^64.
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
    /// An index is so large that masks may repeat.
    OutOfRange,
    /// Decryption with all three indices zero, which would reveal most of the base mask.
    ZeroIndices,
}

impl fmt::Display for TweakError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OutOfRange => {
                "a MEM tweak needs i1 <= 3, i2 <= 1 and, but for B1024W64, i0 < 2^64"
            }
            Self::ZeroIndices => "MEM cannot decrypt with i0, i1 and i2 all zero",
        })
    }
}

impl core::error::Error for TweakError {}

impl<P: Passes<Lfsr = L>, L: Lfsr<Block = [u8; B]>, const B: usize> Keyed<P> {
    fn mem<D: Direction>(
        &self,
        tweak: &Tweak<L::X>,
        block: &mut [u8; B],
    ) -> Result<(), TweakError> {
        let &Tweak { ref x, i0, i1, i2 } = tweak;
        if i0 > L::MAX_I0 || i1 > 3 || i2 > 1 {
            return Err(TweakError::OutOfRange);
        }
        if D::IS_INVERSE && (i0, i1, i2) == (0, 0, 0) {
            return Err(TweakError::ZeroIndices);
        }
        let mut base = Secret([0; B]);
        self.offset_mask(x.as_ref(), &mut base);
        let mut mask = jump::<L>(&base, i0);
        (0..i1).for_each(|_| L::step::<BETA>(&mut mask));
        (0..i2).for_each(|_| L::step::<GAMMA>(&mut mask));
        self.passes.masked::<D>(&mask, block);
        Ok(())
    }
}

macro_rules! crypt_methods {
    ($tweak:ty, $block:ty) => {
        /// Encrypts one block in place.
        ///
        /// # Errors
        ///
        /// If an index is out of range.
        pub fn encrypt_block(&self, tweak: &$tweak, block: &mut $block) -> Result<(), TweakError> {
            self.0.mem::<Forward>(tweak, block)
        }

        /// Decrypts one block in place.
        ///
        /// # Errors
        ///
        /// If an index is out of range, or all three are zero.
        pub fn decrypt_block(&self, tweak: &$tweak, block: &mut $block) -> Result<(), TweakError> {
            self.0.mem::<Inverse>(tweak, block)
        }
    };
}

over_permutation! {
    /// MEM over any [`Permutation`] and any [mask function](crate::lfsr), whose width is that of a block.
    ///
    /// The key has 32 bytes, or 16 for blocks of 16 and 32 bytes. OPP and MRO use the same masks, so
    /// never share a key with them.
    ///
    /// ```
    /// use mrae_mem_modes::{ChaCha20Permutation, KeyInit, Mem, Tweak, lfsr::B512W64};
    ///
    /// let mem = Mem::<ChaCha20Permutation, B512W64>::new(&[42; 32].into());
    /// let (tweak, mut block) = (Tweak { x: [0; 16], i0: 12, i1: 0, i2: 0 }, [7; 64]);
    /// mem.encrypt_block(&tweak, &mut block)?;
    /// mem.decrypt_block(&tweak, &mut block)?;
    /// assert_eq!(block, [7; 64]);
    /// # Ok::<(), mrae_mem_modes::TweakError>(())
    /// ```
    Mem(Keyed<Gathered<P, L>>), core::convert::identity, at least 16
}

impl<P: Permutation<L::State>, L: Lfsr<Block = [u8; B]>, const B: usize> Mem<P, L> {
    crypt_methods!(Tweak<L::X>, [u8; B]);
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
            crypt_methods!(Tweak, [u8; 128]);
        }
    };
}

mem!(Mem4, 4);
mem!(Mem6, 6);
