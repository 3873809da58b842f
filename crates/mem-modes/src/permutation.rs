//! Anyone's permutation under the modes.

use mrae_primitives::internal::{Permutes, Secret, SerialJob, SlicedJob, Soft, Word, WordCpu};
use mrae_primitives::{Backend, with_words};

use crate::sliced::{from_states, to_states};

/// A permutation of sixteen 64-bit words, for the generic modes.
///
/// The modes' proofs treat it as random. Blocks become words in little-endian order.
pub trait Permutation {
    /// The round count `l`, which the modes put into their initial blocks.
    const ROUNDS: u8;

    /// Applies the permutation.
    fn permute(&self, state: &mut [u64; 16]);

    /// Applies its inverse. Only OPP and MEM need that, to decrypt.
    fn invert(&self, state: &mut [u64; 16]);

    /// Applies it to each of several states. Override this if they are quicker side by side: the
    /// parallel modes give up to eight at once.
    fn permute_each(&self, states: &mut [[u64; 16]]) {
        states.iter_mut().for_each(|state| self.permute(state));
    }

    /// The same for the inverse.
    fn invert_each(&self, states: &mut [[u64; 16]]) {
        states.iter_mut().for_each(|state| self.invert(state));
    }
}

/// Runs the modes' jobs on a [`Permutation`].
#[derive(Clone)]
pub(crate) struct Adapted<P>(pub(crate) P);

impl<P: Permutation> Adapted<P> {
    #[inline(always)]
    fn sliced_on<C: WordCpu, J: SlicedJob>(&self, cpu: C, job: J) {
        job.run(
            cpu,
            &mut [[C::Word::splat(cpu, 0); 16]],
            #[inline(always)]
            |sweep, blocks| {
                let mut all = Secret::<[[u64; 16]; 8]>::BLANK;
                let lanes = &mut all[..C::Word::LANES];
                to_states(sweep[0], lanes);
                let states = &mut lanes[..blocks.min(C::Word::LANES)];
                if J::INVERSE {
                    self.0.invert_each(states)
                } else {
                    self.0.permute_each(states)
                }
                sweep[0] = from_states(cpu, lanes);
            },
        );
    }
}

impl<P: Permutation> Permutes for Adapted<P> {
    fn rounds(&self) -> u8 {
        P::ROUNDS
    }

    fn sliced<J: SlicedJob>(&self, job: J) {
        with_words!(Backend::detect(), |cpu| self.sliced_on(cpu, job));
    }

    fn serial<J: SerialJob>(&self, job: J) {
        job.run(Soft::SCALAR, |state| {
            if J::INVERSE { self.0.invert(state) } else { self.0.permute(state) }
        });
    }
}

/// The constructors and traits of a generic type, whose field `$wrap` makes from a `Keyed`.
macro_rules! impl_over_permutation {
    ($name:ident, $wrap:path) => {
        mrae_primitives::impl_opaque_debug!($name<P>);

        impl<P: Permutation> $name<P> {
            /// From a public permutation and a secret key.
            pub fn new(permutation: P, key: &[u8; 32]) -> Self {
                Self($wrap(Keyed::new(Adapted(permutation), key)))
            }
        }

        impl<P> aead::KeySizeUser for $name<P> {
            type KeySize = aead::consts::U32;
        }

        /// Over the permutation's default value. A permutation has no key of its own.
        impl<P: Permutation + Default> aead::KeyInit for $name<P> {
            fn new(key: &aead::Key<Self>) -> Self {
                Self::new(P::default(), &key.0)
            }
        }

        #[cfg(feature = "zeroize")]
        impl<P> mrae_primitives::internal::zeroize::ZeroizeOnDrop for $name<P> {}
    };
}
pub(crate) use impl_over_permutation;
