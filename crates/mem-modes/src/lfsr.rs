//! The 19 mask functions of the MEM paper, which are linear feedback shift registers.
//!
//! `B1600W64a` is the first of those that read a block of 1600 bits as words of 64. Choose any that
//! has the width of your [`Permutation`](crate::Permutation), and use a key with only one.
//!
//! | Bits | The permutation's state | Modes |
//! |---|---|---|
//! | 128 | `[u8; 16]` | MEM with a 16-byte key, for study only: data times work of 2^128 breaks it |
//! | 256 | `[u8; 32]` | MEM with a 16-byte key |
//! | 512 | `[u32; 16]` | MEM, OPP and MRO |
//! | 800, 1024, 1280, 1600 | `[u32; 25]`, `[u64; 16]`, `[u64; 20]`, `[u64; 25]` | All |
//!
//! A mode does not compile for a width that is too small for it:
//!
//! ```compile_fail,E0080
//! use mrae_mem_modes::{ChaCha20Permutation, KeyInit, Mrs, lfsr::B512W64};
//! Mrs::<ChaCha20Permutation, B512W64>::new(&[7; 32].into());
//! ```
//!
//! Nor does [`B512W32`] with a permutation that is [symmetric](crate::Permutation::MAY_BE_SYMMETRIC):
//!
//! ```compile_fail,E0080
//! use mrae_mem_modes::{ChaCha20Permutation, KeyInit, Mro, lfsr::B512W32};
//! Mro::<ChaCha20Permutation, B512W32>::new(&[7; 32].into());
//! ```

use aead::array::ArraySize;
use aead::consts::{U16, U32};
use mrae_primitives::internal::Blank;

use crate::recurrence::Recurrence;
use crate::state::State;

/// A mask function, and the sizes that follow from its width.
///
/// Only those of this module exist, since only for them is it known that the modes' masks differ.
pub trait Lfsr: Recurrence {
    /// What a [`Permutation`](crate::Permutation) of this width works on.
    type State: State;
    /// The bytes of a block.
    type Block: Blank + AsRef<[u8]> + AsMut<[u8]>;
    /// The bytes of a key.
    type KeySize: ArraySize;
    /// The field `x` of a [`Tweak`](crate::Tweak): 16 bytes, or none if the key fills a block.
    type X: AsRef<[u8]>;
}

/// A row has its word, the word that it appends, and the lower exponents of its polynomial.
macro_rules! lfsrs {
    ($(state $state:ty, key $key:ty, x $x_len:literal {$(
        $name:ident: $word:ty, |$x:ident| $new_word:expr,
        $terms:expr $(, $special:ident: $type:ty = $value:expr)?;
    )+})+) => {$($(
        #[doc = concat!("Appends the `", stringify!($word), "` `", stringify!($new_word), "`.")]
        #[derive(Clone, Copy, Debug)]
        pub enum $name {}

        impl Lfsr for $name {
            type State = $state;
            type Block = [u8; size_of::<$state>()];
            type KeySize = $key;
            type X = [u8; $x_len];
        }

        impl Recurrence for $name {
            const WORD: usize = size_of::<$word>();
            const TERMS: &[usize] = &$terms;
            $(const $special: $type = $value;)?

            #[inline(always)]
            fn new_word(words: impl Fn(usize) -> u64) -> u64 {
                let $x = |i| words(i) as $word;
                $new_word as u64
            }
        }
    )+)+};
}

lfsrs! {
    state [u8; 16], key U16, x 0 {
        B128W8: u8, |x| x(0).rotate_left(2) ^ x(3) >> 3 ^ x(4) << 5,
            [47, 45, 27, 0];
        B128W32a: u32, |x| x(0).rotate_left(15) ^ x(0) >> 11 ^ x(1) << 21,
            [105, 104, 82, 81, 77, 76, 68, 67, 58, 56, 40, 39, 33, 32, 31, 30, 29, 28, 26, 25, 22,
             19, 17, 16, 11, 10, 9, 6, 5, 0];
        B128W32b: u32, |x| x(0).rotate_left(5) ^ x(1) ^ x(1) << 13,
            [99, 75, 74, 70, 66, 51, 37, 33, 32, 27, 26, 22, 18, 13, 9, 0];
        B128W64a: u64, |x| x(0).rotate_left(11) ^ x(1) ^ x(1) << 13,
            [104, 93, 91, 89, 88, 87, 80, 78, 74, 72, 65, 64, 63, 60, 58, 56, 54, 53, 52, 51, 50,
             49, 48, 47, 42, 39, 35, 23, 21, 13, 11, 9, 7, 0];
        B128W64b: u64, |x| x(0).rotate_left(4) ^ x(0) >> 25 ^ x(1) << 39,
            [79, 77, 64, 60, 32, 31, 27, 26, 25, 15, 13, 0];
    }
    state [u8; 32], key U16, x 16 {
        B256W32a: u32, |x| x(0).rotate_left(17) ^ x(5) ^ x(5) >> 13,
            [168, 160, 120, 105, 99, 84, 81, 75, 63, 60, 57, 51, 45, 21, 15, 0];
        B256W32b: u32, |x| x(0).rotate_left(15) ^ x(0) >> 13 ^ x(1) << 19,
            [225, 224, 194, 193, 165, 164, 161, 160, 133, 131, 105, 101, 73, 72, 71, 70, 69, 65, 44,
             42, 38, 36, 13, 10, 9, 7, 6, 4, 3, 0];
        B256W64: u64, |x| x(0).rotate_left(3) ^ x(3) >> 5,
            [233, 210, 163, 141, 95, 94, 72, 70, 48, 47, 24, 0];
    }
    state [u32; 16], key U32, x 16 {
        B512W32: u32, |x| x(0).rotate_left(5) ^ x(3) >> 7,
            [335, 201, 67, 0], ROTATES_COLUMNS: bool = true;
        B512W64: u64, |x| x(0).rotate_left(29) ^ x(1) << 9,
            [450, 388, 365, 264, 241, 225, 202, 156, 140, 117, 78, 55, 39, 0];
    }
    state [u32; 25], key U32, x 16 {
        B800W32a: u32, |x| x(0).rotate_left(25) ^ x(21) ^ x(21) >> 13,
            [672, 568, 555, 547, 542, 526, 504, 491, 483, 478, 462, 297, 289, 284, 281, 273, 271,
             263, 252, 239, 231, 0];
        B800W32b: u32, |x| x(0).rotate_left(11) ^ x(5) >> 5 ^ x(6) << 27,
            [478, 477, 468, 467, 456, 455, 446, 445, 438, 437, 428, 427, 416, 415, 406, 405, 165,
             155, 154, 145, 144, 135, 134, 124, 121, 111, 110, 101, 100, 91, 90, 85, 80, 75, 74, 65,
             64, 55, 54, 44, 41, 31, 30, 21, 20, 11, 10, 0];
    }
    state [u64; 16], key U32, x 16 {
        B1024W8a: u8, |x| x(0).rotate_left(1) ^ x(125) ^ x(125) >> 5,
            [1000, 381, 375, 0];
        B1024W8b: u8, |x| x(0).rotate_left(5) ^ x(10) >> 1 ^ x(11) << 7,
            [533, 532, 307, 306, 267, 266, 81, 41, 40, 0];
        B1024W64: u64, |x| x(0).rotate_left(53) ^ x(5) << 13,
            [901, 695, 572, 409, 366, 203, 163, 0], MAX_I0: u128 = u128::MAX;
    }
    state [u64; 20], key U32, x 16 {
        B1280W64: u64, |x| x(0).rotate_left(25) ^ x(7) << 49,
            [849, 487, 181, 0];
    }
    state [u64; 25], key U32, x 16 {
        B1600W32: u32, |x| x(0).rotate_left(3) ^ x(23) >> 3,
            [1523, 1369, 1292, 1215, 984, 907, 753, 676, 599, 0];
        B1600W64a: u64, |x| x(0).rotate_left(55) ^ x(21) ^ x(21) << 21,
            [1344, 1226, 1210, 1194, 1178, 1098, 1082, 1066, 1050, 942, 926, 852, 820, 814, 798,
             788, 756, 478, 471, 463, 462, 407, 399, 381, 373, 365, 357, 0];
        B1600W64b: u64, |x| x(0).rotate_left(14) ^ x(0) >> 13 ^ x(1) << 51,
            [1254, 1252, 1107, 1105, 761, 759, 757, 755, 608, 606, 604, 602, 562, 560, 558, 556,
             459, 457, 455, 451, 411, 409, 407, 405, 306, 300, 258, 256, 252, 250, 212, 208, 153,
             151, 105, 103, 13, 0];
    }
}
