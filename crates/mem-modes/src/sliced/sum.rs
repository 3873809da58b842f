//! The parallel MAC of OPP and MRO.

use mrae_primitives::internal::{Cpu, Permutes, SlicedJob, Word};

use super::masks::SlicedMasks;
use super::rows::{add, add_row, each_lane, lanes_from, load_row, transpose};
use crate::mask::{ALPHA, step};
use crate::words::xor;
use crate::{BLOCK, Block, State, serial};

/// XORs `E(mask, piece)` into `sum` for each of `pieces` and then `last`, stepping the mask by alpha.
#[inline]
pub(crate) fn sum(
    permutation: &impl Permutes,
    mask: &mut State,
    pieces: &[Block],
    last: Option<&Block>,
    sum: &mut Block,
) {
    if pieces.len() + usize::from(last.is_some()) > 1 {
        return permutation.sliced(Sum { mask, pieces, last, sum });
    }
    if let Some(piece) = pieces.first().or(last) {
        let mut block = State::BLANK;
        xor(&mut *block, piece);
        serial::masked::<false>(permutation, mask, &mut block);
        xor(sum, &*block);
        step::<ALPHA>(mask);
    }
}

struct Sum<'a> {
    mask: &'a mut Block,
    pieces: &'a [Block],
    last: Option<&'a Block>,
    sum: &'a mut Block,
}

impl SlicedJob for Sum<'_> {
    #[inline(always)]
    fn run<C: Cpu, W: Word<C>>(self, cpu: C, permute: impl Fn(&mut [W; 16], usize)) {
        let count = self.pieces.len() + usize::from(self.last.is_some());
        let mut masks = SlicedMasks::<W>::new(cpu, self.mask);
        let mut sums = [W::splat(cpu, 0); 16];
        let mut first = 0;
        while first < count {
            let mut burst = sums;
            each_lane!(lane {
                load_row(cpu, &mut burst, lane, self.pieces.get(first + lane).or(self.last).unwrap_or(&[0; BLOCK]));
            });
            transpose(&mut burst);
            add(&mut burst, &masks.0);
            permute(&mut burst, count - first);
            add(&mut burst, &masks.0);
            if count - first >= W::LANES {
                masks.advance();
            } else {
                let idle = lanes_from(cpu, count - first);
                for j in 0..16 {
                    burst[j] = burst[j] ^ burst[j].and(idle);
                }
            }
            add(&mut sums, &burst);
            first += W::LANES;
        }
        masks.write(count, self.mask);
        masks.wipe(cpu);
        transpose(&mut sums);
        each_lane!(lane { add_row(cpu, &sums, lane, self.sum) });
    }
}
