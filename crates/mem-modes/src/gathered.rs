//! The passes over any [`Permutation`], which gets several blocks at once in memory.

use core::marker::PhantomData;

use mrae_primitives::internal::{Buf, Secret};

use crate::lfsr::Lfsr;
use crate::mask::Maps;
use crate::passes::{CAPACITY, Direction, Forward, Passes};
use crate::state::State;
use crate::words::{xor, xor_keystream};
use crate::{Permutation, Tag, WIDEST};

/// The most states that the permutation gets in one call.
const MOST: usize = 8;

/// A stretch of the LFSR's stream, with the masks of so many blocks and of the one after them.
type Window = Secret<[u8; WIDEST + 8 * MOST]>;

pub(crate) struct Gathered<P, L>(P, PhantomData<fn() -> L>);

impl<P: Clone, L> Clone for Gathered<P, L> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<P: Permutation<L::State>, L: Lfsr<Block = [u8; B]>, const B: usize> Gathered<P, L> {
    pub(crate) fn new(permutation: P) -> Self {
        const {
            let is_unsafe = L::ROTATES_COLUMNS && P::MAY_BE_SYMMETRIC;
            assert!(!is_unsafe, "B512W32 can give away the key of such a permutation; use B512W64");
        }
        Self(permutation, PhantomData)
    }

    /// Gives `output` `E(mask, input(i))` or the inverse for each `i` below `count`, stepping the mask by
    /// alpha. Both get `data`.
    #[inline(always)]
    fn each_masked<D: Direction, T>(
        &self,
        mask: &mut [u8; B],
        count: usize,
        mut data: T,
        input: impl Fn(&mut T, usize) -> L::State,
        output: impl Fn(&mut T, usize, L::State),
    ) {
        if count == 0 {
            return;
        }
        let (mut states, mut windows) = (Secret::<[L::State; MOST]>::BLANK, [Window::BLANK; 2]);
        let [mut current, mut next] = windows.each_mut();
        current[..B].copy_from_slice(mask);
        L::extend(&mut **current, MOST);
        for start in (0..count).step_by(MOST) {
            let states = &mut states[..MOST.min(count - start)];
            let masks = |i: usize| &current[i * L::WORD..];
            for (i, state) in states.iter_mut().enumerate() {
                *state = input(&mut data, start + i).xor(masks(i));
            }
            // Well ahead of their use, since loads that span recent stores would stall.
            next[..B].copy_from_slice(&masks(states.len())[..B]);
            L::extend(&mut **next, MOST);
            D::apply(&self.0, states);
            for (i, state) in states.iter().enumerate() {
                output(&mut data, start + i, state.xor(masks(i)));
            }
            (current, next) = (next, current);
        }
        mask.copy_from_slice(&current[..B]);
    }
}

impl<P: Permutation<L::State>, L: Lfsr<Block = [u8; B]>, const B: usize> Passes for Gathered<P, L> {
    type Lfsr = L;

    fn rounds(&self) -> u8 {
        P::ROUNDS
    }

    fn permute(&self, block: &mut [u8; B]) {
        let mut state = Secret(L::State::load(block));
        self.0.permute(&mut state);
        state.store(block);
    }

    fn masked<D: Direction>(&self, mask: &[u8; B], block: &mut [u8; B]) {
        let mut state = Secret([L::State::load(block).xor(mask)]);
        D::apply(&self.0, &mut *state);
        state[0].xor(mask).store(block);
    }

    fn sum(
        &self,
        mask: &mut [u8; B],
        pieces: &[[u8; B]],
        last: Option<&[u8; B]>,
        sum: &mut [u8; B],
    ) {
        self.each_masked::<Forward, _>(
            mask,
            pieces.len() + usize::from(last.is_some()),
            sum,
            |_, i| L::State::load(pieces.get(i).or(last).expect("so many pieces")),
            |sum, _, output| output.xor(*sum).store(*sum),
        );
    }

    fn offset_stream(&self, mask: &[u8; B], tag: &Tag, mut index: u64, mut buf: Buf<'_>) {
        let (mut states, mut short) = (Secret::<[L::State; MOST]>::BLANK, Secret([0; B]));
        while !buf.is_empty() {
            let states = &mut states[..MOST.min(buf.len().div_ceil(B))];
            for state in &mut *states {
                let mut input = [0; B];
                input[..tag.len()].copy_from_slice(tag);
                input[B - 8..].copy_from_slice(&index.to_le_bytes());
                (*state, index) = (L::State::load(&input).xor(mask), index + 1);
            }
            self.0.permute_each(states);
            for state in states {
                if buf.len() < B {
                    state.xor(mask).store(&mut *short);
                    return xor_keystream(buf, &*short);
                }
                state.xor(mask).xor(buf.get_in()).store(buf.get_out());
                buf = buf.split_at(B).1;
            }
        }
    }

    fn crypt<D: Direction>(
        &self,
        mask: &mut [u8; B],
        buf: Buf<'_>,
        checksum: &mut [u8; B],
        _: &mut [u8; B],
    ) -> bool {
        self.each_masked::<D, _>(
            mask,
            buf.len() / B,
            (buf, checksum),
            |(buf, checksum), i| {
                let input = L::State::load(&buf.get_in()[i * B..]);
                if !D::IS_INVERSE {
                    input.xor(*checksum).store(*checksum);
                }
                input
            },
            |(buf, checksum), i, output| {
                output.store(&mut buf.get_out()[i * B..]);
                if D::IS_INVERSE {
                    output.xor(*checksum).store(*checksum);
                }
            },
        );
        false
    }

    fn absorb(&self, state: &mut [u8; B], pieces: &[[u8; B]]) {
        for piece in pieces {
            xor(state, piece);
            self.permute(state);
        }
    }

    fn duplex<const DECRYPT: bool>(&self, state: &mut [u8; B], mut parts: Buf<'_>) {
        let rate = B - CAPACITY;
        while !parts.is_empty() {
            let mut part;
            (part, parts) = parts.split_at(rate);
            self.permute(state);
            let mut output = Secret(*state);
            xor(&mut *output, part.get_in());
            state[..rate].copy_from_slice(if DECRYPT { part.get_in() } else { &output[..rate] });
            part.get_out().copy_from_slice(&output[..rate]);
        }
    }
}
