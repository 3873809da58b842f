//! Filling the bursts that go through the permutation together.

use mrae_primitives::internal::{Cpu, Word};

use super::masks::Masks;
use super::rows::slice;
use crate::blake2b::Block;

/// As many bursts of `room` as so many blocks need.
#[inline(always)]
pub(super) fn sweep_for<C: Cpu, W: Word<C>>(room: &mut [[W; 16]], blocks: usize) -> &mut [[W; 16]] {
    // The lower bound lets the compiler see that a room for one burst is always full.
    let bursts = blocks.div_ceil(W::LANES).max(1).min(room.len());
    &mut room[..bursts]
}

/// Fills a sweep with the first of `pieces`, each XOR its mask. `filler` stands in for missing ones.
#[inline(always)]
pub(super) fn load_masked<C: Cpu, W: Word<C>>(
    cpu: C,
    sweep: &mut [[W; 16]],
    pieces: &[Block],
    filler: &Block,
    masks: Masks<'_>,
) {
    for (i, burst) in sweep.iter_mut().enumerate() {
        let mask = masks.skip(i * W::LANES).burst(cpu);
        slice(
            cpu,
            &pieces[i * W::LANES..],
            filler,
            #[inline(always)]
            |j, words: W| burst[j] = words ^ mask(j),
        );
    }
}
