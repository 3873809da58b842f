//! Moving blocks into and out of a burst.

use mrae_primitives::internal::{Cpu, Word};

use crate::Block;

/// All ones from lane `first` on, and zeros before.
#[inline(always)]
pub(super) fn lanes_from<C: Cpu, W: Word<C>>(cpu: C, first: usize) -> W {
    const EDGE: [[u8; 64]; 2] = [[0; 64], [0xff; 64]];
    W::load(cpu, &EDGE.as_flattened()[64 - 8 * first..])
}

/// Between slices, and rows in which register `i` holds part `i / LANES` of block `i % LANES`.
#[inline(always)]
pub(super) fn transpose<C: Cpu, W: Word<C>>(burst: &mut [W; 16]) {
    for square in 0..16 / W::LANES {
        W::transpose(&mut burst[square * W::LANES..][..W::LANES]);
    }
}

#[inline(always)]
pub(super) fn load_row<C: Cpu, W: Word<C>>(cpu: C, rows: &mut [W; 16], lane: usize, block: &Block) {
    for part in 0..16 / W::LANES {
        rows[part * W::LANES + lane] = W::load(cpu, &block[part * W::BYTES..]);
    }
}

#[inline(always)]
pub(super) fn store_row<C: Cpu, W: Word<C>>(rows: &[W; 16], lane: usize, block: &mut [u8]) {
    for part in 0..16 / W::LANES {
        rows[part * W::LANES + lane].store(&mut block[part * W::BYTES..]);
    }
}

/// XORs one row into a block.
#[inline(always)]
pub(super) fn add_row<C: Cpu, W: Word<C>>(cpu: C, rows: &[W; 16], lane: usize, sum: &mut Block) {
    for part in 0..16 / W::LANES {
        let sum = &mut sum[part * W::BYTES..];
        (W::load(cpu, sum) ^ rows[part * W::LANES + lane]).store(sum);
    }
}

#[inline(always)]
pub(super) fn add<C: Cpu, W: Word<C>>(burst: &mut [W; 16], other: &[W; 16]) {
    for j in 0..16 {
        burst[j] = burst[j] ^ other[j];
    }
}

/// Runs a block for each lane, unrolled so that the rows stay in registers.
macro_rules! each_lane {
    ($lane:ident $body:block) => {
        mrae_primitives::unroll!($lane in [0, 1, 2, 3, 4, 5, 6, 7] {
            if $lane < W::LANES $body
        })
    };
}
pub(super) use each_lane;
