//! The permutation of `MroChaCha20`, which the generic types can take too.

use mrae_primitives::internal::ChaCha20;
use mrae_primitives::{Backend, on_demand};

use crate::Permutation;

/// The 20 rounds of ChaCha20, without its constants and its final addition. It goes with the mask
/// function [`B512W64`](crate::lfsr::B512W64).
///
/// **It is safe only inside the modes of this crate.** It maps zero to zero, and commutes with
/// rotating the columns. These modes' initial blocks avoid those symmetries; a sponge, a hash or a
/// cipher of your own would not.
#[derive(Clone, Copy, Debug)]
pub struct ChaCha20Permutation(ChaCha20);

impl ChaCha20Permutation {
    pub(crate) fn on(backend: Backend) -> Self {
        Self(ChaCha20(backend))
    }
}

impl Default for ChaCha20Permutation {
    fn default() -> Self {
        Self::on(Backend::detect())
    }
}

impl Permutation<[u32; 16]> for ChaCha20Permutation {
    /// A round of BLAKE2b is two of ChaCha, and the modes count as BLAKE2b does.
    const ROUNDS: u8 = 10;

    fn permute(&self, state: &mut [u32; 16]) {
        self.permute_each(core::slice::from_mut(state));
    }

    fn permute_each(&self, states: &mut [[u32; 16]]) {
        self.0.permute_each(states);
    }

    on_demand! {
        fn invert(&self, state: &mut [u32; 16]) {
            ChaCha20::invert(state);
        }
    }
}
