//! AES rounds and carry-less products in software.

use super::bitsliced::{BLOCKS, State};
use super::clmul;
use crate::cpu::aes_unit::{AesCpu, AesVector};
use crate::cpu::arch::VectorToken;
use crate::cpu::nibbles::NibbleMap;
use crate::cpu::soft::blocks::{Blocks, Soft, split};
use crate::cpu::vector::Vector;

impl AesCpu for Soft {
    type Two = Blocks<2>;
    type AesWide = Blocks<BLOCKS>;
    type LogicWide = Blocks<BLOCKS>;
    type LogicForAes = Blocks<BLOCKS>;
    const HAS_AES_UNIT: bool = false;

    #[inline]
    fn plain_vectors(self) -> Option<VectorToken> {
        self.vectors
    }

    #[inline]
    fn to_aes_unit(blocks: Blocks<BLOCKS>) -> Blocks<BLOCKS> {
        blocks
    }

    #[inline]
    fn from_aes_unit(blocks: Blocks<BLOCKS>) -> Blocks<BLOCKS> {
        blocks
    }

    fn inv_mix(block: Blocks<1>) -> Blocks<1> {
        Blocks::from_state(block.to_state().inv_mix_columns())
    }

    fn inv_last_round(block: Blocks<1>, key: Blocks<1>) -> Blocks<1> {
        Blocks::from_state(block.to_state().inv_last_round()) ^ key
    }
}

impl<const N: usize> AesVector<Soft> for Blocks<N> {
    type State = State;

    #[inline]
    fn to_state(self) -> State {
        const { assert!(N <= BLOCKS) };
        if N == 1 { State::splat(self.0[0], 0) } else { State::slice(&self.0) }
    }

    #[inline]
    fn from_state(state: State) -> Self {
        if N == 1 {
            return Self([state.first(); N]);
        }
        let blocks = state.unslice();
        Self::from_lanes(|i| Blocks([blocks[i]]))
    }

    #[inline]
    fn round_key(key: Blocks<1>, round: usize) -> State {
        State::splat(key.0[0], round)
    }

    #[inline]
    fn round(mut state: State, key: State) -> State {
        state.round(&key, true);
        state
    }

    #[inline]
    fn round_in_place(state: &mut State, key: &State) {
        state.round(key, true);
    }

    #[inline]
    fn all_rounds(state: &mut State, keys: &[State]) {
        state.rounds(keys, keys.len() - 1);
    }

    #[inline]
    fn last_round(mut state: State, key: State) -> State {
        state.round(&key, false);
        state
    }

    #[inline]
    fn add_key(state: State, key: State) -> State {
        state.add_key(key)
    }

    #[inline]
    fn rotate_and_shift_rows(state: State) -> State {
        state.rotate_and_shift_rows()
    }

    #[cfg_attr(optimised, inline(always))]
    fn map_state(state: State, map: &NibbleMap) -> State {
        state.map_linearly(map)
    }

    #[inline(never)]
    fn sub_word(self, key: Self) -> Self {
        Self::from_state(self.to_state().sub_bytes()) ^ key
    }

    #[inline]
    fn clmul_low(self, other: Self) -> Self {
        self.zip(other, |a, b| split(clmul::product(a[0], b[0])))
    }

    #[inline]
    fn clmul_high(self, other: Self) -> Self {
        self.swap64().clmul_low(other.swap64())
    }

    #[inline]
    fn clmul_cross(self, other: Self) -> Self {
        self.swap64().clmul_low(other)
    }

    #[cfg_attr(optimised, inline(always))]
    fn clmul_low_by(mut self, constant: u64) -> Self {
        for block in &mut self.0 {
            *block = split(clmul::by_constant(block[0], constant));
        }
        self
    }

    #[cfg_attr(optimised, inline(always))]
    fn clmul_high_by(self, constant: u64) -> Self {
        self.swap64().clmul_low_by(constant)
    }
}
