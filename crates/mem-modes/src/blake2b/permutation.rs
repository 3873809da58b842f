//! The permutation of the named types, for the generic ones.

use mrae_primitives::internal::{Blake2b, Cpu, SerialRoutine, SlicedRoutine, Word};
use mrae_primitives::{Backend, on_demand};

use super::sliced::{from_states, to_states};
use crate::Permutation;

/// `ROUNDS` rounds of BLAKE2b without message or constants, as the named types use with 4 and 6.
///
/// **It is safe only inside the modes of this crate.** It maps zero to zero, and commutes with
/// rotating the columns. These modes' initial blocks avoid those symmetries; a sponge, a hash or a
/// cipher of your own would not.
///
/// ```
/// use mrae_mem_modes::{Blake2bPermutation, KeyInit, Mro, Mro6, aead::Aead};
/// # let (key, nonce) = ([7; 32], [9; 16].into());
///
/// let sealed = Mro::new(Blake2bPermutation::<6>::default(), &key).encrypt(&nonce, &b"message"[..])?;
/// assert_eq!(Mro6::new(&key.into()).decrypt(&nonce, &*sealed)?, b"message");
/// # Ok::<(), mrae_mem_modes::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Blake2bPermutation<const ROUNDS: u8>(Blake2b);

impl<const ROUNDS: u8> Default for Blake2bPermutation<ROUNDS> {
    /// It does not compile for zero rounds.
    fn default() -> Self {
        const { assert!(ROUNDS > 0, "a permutation needs at least one round") };
        Self(Blake2b::new(ROUNDS, Backend::detect()))
    }
}

impl<const ROUNDS: u8> Permutation for Blake2bPermutation<ROUNDS> {
    const ROUNDS: u8 = ROUNDS;

    fn permute(&self, state: &mut [u64; 16]) {
        apply(self.0, false, core::slice::from_mut(state));
    }

    fn invert(&self, state: &mut [u64; 16]) {
        apply(self.0, true, core::slice::from_mut(state));
    }

    fn permute_each(&self, states: &mut [[u64; 16]]) {
        apply(self.0, false, states);
    }

    fn invert_each(&self, states: &mut [[u64; 16]]) {
        apply(self.0, true, states);
    }
}

on_demand! {
    fn apply(permutation: Blake2b, inverse: bool, states: &mut [[u64; 16]]) {
        match (states, inverse) {
            ([state], false) => permutation.serial(One::<false>(state)),
            ([state], true) => permutation.serial(One::<true>(state)),
            (states, false) => permutation.sliced(Many::<false>(states)),
            (states, true) => permutation.sliced(Many::<true>(states)),
        }
    }
}

struct One<'a, const INVERSE: bool>(&'a mut [u64; 16]);

impl<const INVERSE: bool> SerialRoutine for One<'_, INVERSE> {
    const INVERSE: bool = INVERSE;

    #[inline(always)]
    fn run<C: Cpu, W: Word<C>, const N: usize>(self, cpu: C, permute: impl Fn(&mut [W; N])) {
        let mut words = [W::splat(cpu, 0); N];
        for i in 0..N {
            words[i] = W::from_words(cpu, &self.0[i * W::LANES..]);
        }
        permute(&mut words);
        for i in 0..N {
            words[i].to_words(&mut self.0[i * W::LANES..]);
        }
    }
}

struct Many<'a, const INVERSE: bool>(&'a mut [[u64; 16]]);

impl<const INVERSE: bool> SlicedRoutine for Many<'_, INVERSE> {
    const INVERSE: bool = INVERSE;

    /// It takes one burst at a time.
    fn blocks(&self) -> usize {
        1
    }

    #[inline(always)]
    fn run<C: Cpu, W: Word<C>>(
        self,
        cpu: C,
        room: &mut [[W; 16]],
        permute: impl Fn(&mut [[W; 16]], usize),
    ) {
        for states in self.0.chunks_mut(W::LANES) {
            room[0] = from_states(cpu, states);
            permute(&mut room[..1], states.len());
            to_states(room[0], states);
        }
    }
}
