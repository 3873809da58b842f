//! Between a burst and the separate states that a [`Permutation`](crate::Permutation) takes.

use mrae_primitives::internal::{Cpu, Word};

use super::rows::{each_lane, transpose};

/// One state in each lane. If there are too few, the last fills the other lanes.
#[inline(always)]
pub(crate) fn from_states<C: Cpu, W: Word<C>>(cpu: C, states: &[[u64; 16]]) -> [W; 16] {
    let mut burst = [W::splat(cpu, 0); 16];
    each_lane!(lane {
        let state = &states[lane.min(states.len() - 1)];
        for part in 0..16 / W::LANES {
            burst[part * W::LANES + lane] = W::from_words(cpu, &state[part * W::LANES..]);
        }
    });
    transpose(&mut burst);
    burst
}

/// The inverse, for as many lanes as there are states.
#[inline(always)]
pub(crate) fn to_states<C: Cpu, W: Word<C>>(mut burst: [W; 16], states: &mut [[u64; 16]]) {
    transpose(&mut burst);
    each_lane!(lane {
        if let Some(state) = states.get_mut(lane) {
            for part in 0..16 / W::LANES {
                burst[part * W::LANES + lane].to_words(&mut state[part * W::LANES..]);
            }
        }
    });
}
