//! The mask that is any number of steps ahead, which MEM needs and its modes do not.

use mrae_primitives::internal::Secret;

use crate::WIDEST;
use crate::lfsr::Lfsr;
use crate::mask::{ALPHA, Maps};
use crate::words::xor;

/// A polynomial over GF(2), with room for a square. Every width is a whole number of these words.
type Polynomial = [u32; 2 * WIDEST / 4];

/// `x^steps` modulo the minimal polynomial of alpha, whose degree is that of `len` words. It is
/// public, so branches are fine.
fn power_of_x(steps: u128, len: usize, terms: &[usize]) -> Polynomial {
    let mut power: Polynomial = [0; _];
    power[0] = 1;
    for bit in (0..u128::BITS - steps.leading_zeros()).rev() {
        // Squaring spreads the bits apart, and multiplying by x takes the odd places.
        let odd = (steps >> bit & 1) as u32;
        for i in (0..2 * len).rev() {
            let half = power[i / 2] >> (i % 2 * 16);
            power[i] = (0..16).fold(0, |spread, j| spread | (half >> j & 1) << (2 * j + odd));
        }
        for i in (len..2 * len).rev() {
            // A term that is close to the highest brings some bits back into this word.
            while let high @ 1.. = u64::from(core::mem::take(&mut power[i])) {
                for term in terms {
                    let (at, shifted) = (i - len + term / 32, high << (term % 32));
                    power[at] ^= shifted as u32;
                    power[at + 1] ^= (shifted >> 32) as u32;
                }
            }
        }
    }
    power
}

/// `steps` applications of alpha, in time logarithmic in `steps`.
pub(crate) fn jump<L: Lfsr>(mask: &L::Block, steps: u128) -> Secret<L::Block> {
    let bits = 8 * size_of::<L::Block>();
    let power = power_of_x(steps, bits / 32, L::TERMS);
    let mut sum = Secret::<L::Block>::BLANK;
    let coefficients = (0..bits).rev().map(|k| power[k / 32] >> (k % 32) & 1 == 1);
    for coefficient in coefficients.skip_while(|set| !set) {
        L::step::<ALPHA>(&mut sum);
        if coefficient {
            xor(sum.0.as_mut(), mask.as_ref());
        }
    }
    sum
}
