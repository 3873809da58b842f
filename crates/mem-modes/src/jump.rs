//! The mask that is any number of steps ahead, which MEM needs and its modes do not.

use crate::mask::{ALPHA, step};
use crate::words::xor;
use crate::{Block, State};

/// The exponents below 1024 in the minimal polynomial of alpha.
const TERMS: [usize; 8] = [901, 695, 572, 409, 366, 203, 163, 0];

/// `x^steps` modulo that polynomial. It is public, so branches are fine.
fn power_of_x(steps: u128) -> [u64; 16] {
    let mut power = [0; 32];
    power[0] = 1;
    for bit in (0..u128::BITS - steps.leading_zeros()).rev() {
        // Squaring spreads the bits apart, and multiplying by x takes the odd places.
        let odd = (steps >> bit & 1) as u32;
        for i in (0..32).rev() {
            let half = power[i / 2] >> (i % 2 * 32);
            power[i] = (0..32).fold(0, |spread, j| spread | (half >> j & 1) << (2 * j + odd));
        }
        for i in (16..32).rev() {
            let high = u128::from(core::mem::take(&mut power[i]));
            for term in TERMS {
                let (at, shifted) = (i - 16 + term / 64, high << (term % 64));
                power[at] ^= shifted as u64;
                power[at + 1] ^= (shifted >> 64) as u64;
            }
        }
    }
    core::array::from_fn(|i| power[i])
}

/// `steps` applications of alpha, in time logarithmic in `steps`.
pub(crate) fn jump(mask: &Block, steps: u128) -> State {
    let power = power_of_x(steps);
    let mut sum = State::BLANK;
    let coefficients = (0..1024).rev().map(|k| power[k / 64] >> (k % 64) & 1 == 1);
    for coefficient in coefficients.skip_while(|set| !set) {
        step::<ALPHA>(&mut sum);
        if coefficient {
            xor(&mut *sum, mask);
        }
    }
    sum
}
