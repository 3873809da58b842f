//! Sharing much work among the cores, if the feature `rayon` is on.

use mrae_primitives::internal::LazyBytes;

/// Neighbouring items, with their place in the output and a value of the caller's for each.
pub(crate) struct Share<'a, T> {
    /// The number of the first item.
    pub(crate) first: usize,
    pub(crate) output: LazyBytes<'a>,
    pub(crate) states: &'a mut [T],
}

/// Gives `run` every item once. `offset` tells where an item starts in `output`.
#[inline]
#[cfg_attr(not(feature = "rayon"), expect(unused_variables, reason = "there is one share"))]
pub(crate) fn share_out<T: Send>(
    output: LazyBytes<'_>,
    states: &mut [T],
    offset: impl Fn(usize) -> usize + Sync,
    run: impl Fn(Share<'_, T>) + Sync,
) {
    let whole = Share { first: 0, output, states };
    #[cfg(feature = "rayon")]
    if whole.weight() >= LEAST_WEIGHT
        && let threads @ 2.. = rayon_core::current_num_threads()
    {
        // Several shares for each thread, in case one of them is held up.
        let most = (whole.weight() / (4 * threads)).max(LEAST_WEIGHT / 2);
        return whole.halve(most, &offset, &run);
    }
    run(whole);
}

/// Less work than this is done before other threads have woken up.
#[cfg(feature = "rayon")]
const LEAST_WEIGHT: usize = 1 << 20;

#[cfg(feature = "rayon")]
impl<T: Send> Share<'_, T> {
    /// The work, in bytes of a long message. An empty item costs as much as a few hundred.
    fn weight(&self) -> usize {
        self.output.len().saturating_add(self.states.len().saturating_mul(400))
    }

    fn halve(
        self,
        most: usize,
        offset: &(dyn Fn(usize) -> usize + Sync),
        run: &(dyn Fn(Share<'_, T>) + Sync),
    ) {
        if self.weight() <= most || self.states.len() < 2 {
            return run(self);
        }
        let middle = self.first + self.states.len() / 2;
        let (front_states, back_states) = self.states.split_at_mut(middle - self.first);
        let halve = |first, output: mrae_primitives::internal::Sendable<'_>, states: &mut [T]| {
            output.lend(|output| Share { first, output, states }.halve(most, offset, run));
        };
        self.output.split_for_threads(offset(middle) - offset(self.first), |front, back| {
            rayon_core::join(
                || halve(self.first, front, front_states),
                || halve(middle, back, back_states),
            );
        });
    }
}
