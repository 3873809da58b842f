//! The parallel MAC of OPP and MRO.

use mrae_primitives::internal::{Blake2b, Cpu, Secret, SlicedRoutine, Word};

use super::masks::{Masks, each_window};
use super::rows::{each_lane, lanes_below, unslice};
use super::sweep::{load_masked, sweep_for};
use crate::blake2b::{BLOCK, Block, serial};
use crate::lfsr::B1024W64;
use crate::mask::{ALPHA, Maps};
use crate::passes::Forward;
use crate::words::xor;

#[inline]
pub(crate) fn sum(
    permutation: &Blake2b,
    mask: &mut Block,
    pieces: &[Block],
    last: Option<&Block>,
    sum: &mut Block,
) {
    if pieces.len() + usize::from(last.is_some()) > 1 {
        return permutation.sliced(Sum { mask, pieces, last, sum });
    }
    if let Some(piece) = pieces.first().or(last) {
        let mut block = Secret([0; BLOCK]);
        xor(&mut *block, piece);
        serial::masked::<Forward>(permutation, mask, &mut block);
        xor(sum, &*block);
        B1024W64::step::<ALPHA>(mask);
    }
}

struct Sum<'a> {
    mask: &'a mut Block,
    pieces: &'a [Block],
    last: Option<&'a Block>,
    sum: &'a mut Block,
}

impl SlicedRoutine for Sum<'_> {
    #[inline(always)]
    fn blocks(&self) -> usize {
        self.pieces.len() + usize::from(self.last.is_some())
    }

    #[inline(always)]
    fn run<C: Cpu, W: Word<C>>(
        self,
        cpu: C,
        room: &mut [[W; 16]],
        permute: impl Fn(&mut [[W; 16]], usize),
    ) {
        let (count, filler) = (self.blocks(), self.last.unwrap_or(&[0; BLOCK]));
        let mut sums = [W::splat(cpu, 0); 16];
        each_window::<C, W>(
            cpu,
            self.mask,
            count,
            #[inline(always)]
            |blocks, masks| {
                let mut done = 0;
                while done < blocks.len() {
                    let sweep = sweep_for(room, blocks.len() - done);
                    load_masked(
                        cpu,
                        sweep,
                        &self.pieces[blocks.start + done..],
                        filler,
                        masks.skip(done),
                    );
                    permute(sweep, blocks.len() - done);
                    for burst in &*sweep {
                        add_burst(cpu, &mut sums, burst, masks.skip(done), blocks.len() - done);
                        done += W::LANES;
                    }
                }
            },
        );
        unslice(
            cpu,
            #[inline(always)]
            |j| sums[j],
            #[inline(always)]
            |at, rows| {
                let mut sum = W::load(cpu, &self.sum[at..]);
                each_lane!(lane { sum = sum ^ rows[lane] });
                sum.store(&mut self.sum[at..]);
            },
        );
    }
}

/// XORs the first `blocks` lanes of a burst, and their masks, into `sums`.
#[inline(always)]
fn add_burst<C: Cpu, W: Word<C>>(
    cpu: C,
    sums: &mut [W; 16],
    burst: &[W; 16],
    masks: Masks<'_>,
    blocks: usize,
) {
    let mask = masks.burst(cpu);
    if blocks >= W::LANES {
        for j in 0..16 {
            sums[j] = sums[j] ^ burst[j] ^ mask(j);
        }
    } else {
        let used: W = lanes_below(cpu, blocks);
        for j in 0..16 {
            sums[j] = sums[j] ^ used.and(burst[j] ^ mask(j));
        }
    }
}
