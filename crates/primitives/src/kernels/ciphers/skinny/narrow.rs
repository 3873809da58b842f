//! SKINNY on whole bytes, for a few blocks.

use crate::base::{Block, Secret};
use crate::cpu::{Cpu, NibbleMap, Vector};
use crate::engine::tweakable::Tweak;
use crate::kernels::ciphers::tweakey::{LFSR2, byte_map};

const SHIFT_ROWS: Block = [0, 1, 2, 3, 7, 4, 5, 6, 10, 11, 8, 9, 13, 14, 15, 12];
const UNSHIFT_ROWS: Block = [0, 1, 2, 3, 5, 6, 7, 4, 10, 11, 8, 9, 15, 12, 13, 14];
pub(super) const PT: Block = [9, 15, 8, 13, 10, 14, 12, 11, 0, 1, 2, 3, 4, 5, 6, 7];
/// Selects no row in [`Vector::shuffle32`].
const NONE: u8 = 4;

/// The two NOR gates of one S-box step. Each stays within its nibble, and undoes itself.
const fn gates(x: u8) -> u8 {
    x ^ !(x >> 3 | x >> 2) & 0x11
}

/// The byte whose bits 7 down to 0 are these bits of `x`.
const fn pick(x: u8, bits: [u8; 8]) -> u8 {
    let (mut picked, mut i) = (0, 0);
    while i < 8 {
        picked = picked << 1 | x >> bits[i] & 1;
        i += 1;
    }
    picked
}

/// Bit `i` of `x`.
const fn bit(x: u8, i: u8) -> u8 {
    x >> i & 1
}

const fn nor(a: u8, b: u8) -> u8 {
    (a | b) ^ 1
}

// The S-box has eight gates in four steps, but two look-ups in a row can do them all. Here `xi` is
// the wire that starts as bit `i` of the input.

/// The gates whose inputs lie in one nibble: those that change x0, x1, x4 and x6. The result is
/// `x5 x4 x0 x6` and `x7 x3 x2 !x1`, which puts the inputs of three more gates in one nibble.
const FIRST_GATES: NibbleMap = byte_map!(|x| {
    let x = gates(x);
    let (x6, x1) = (nor(bit(x, 2), bit(x, 1)), nor(bit(x, 0), bit(x, 3)));
    pick(x ^ x6 << 6 ^ x1 << 1, [5, 4, 0, 6, 7, 3, 2, 1]) ^ 1
});

/// After those, what is still to be added to x5, x7 and x3.
const fn later_gates(y: u8) -> [u8; 3] {
    let to_x5 = nor(bit(y, 6), bit(y, 5));
    let x5 = bit(y, 7) ^ to_x5;
    [to_x5, nor(bit(y, 4), x5), nor(x5, bit(y, 6))]
}

/// The S-box's output, but for one term of the last gate, which takes a bit from each nibble.
const LATER_GATES: NibbleMap = byte_map!(|y| {
    let [to_x5, to_x7, to_x3] = later_gates(y);
    let to_x2 = bit(y, 0) & !bit(y, 3);
    pick(y ^ to_x5 << 7 ^ to_x7 << 3 ^ to_x3 << 2 ^ to_x2 << 1 ^ 1, [7, 6, 5, 2, 0, 4, 3, 1])
});

/// That term is this, AND `!x1`.
const LAST_TERM: NibbleMap = byte_map!(|y| later_gates(y)[1]);

const UNDO_SWAP: NibbleMap = byte_map!(|x| pick(x, [7, 6, 5, 4, 3, 1, 2, 0]));
const UNDO_STEP: NibbleMap = byte_map!(|x| pick(gates(x), [5, 4, 0, 3, 1, 7, 6, 2]));
const UNDO_GATES: NibbleMap = byte_map!(|x| gates(x));

/// A tweakey word one round later.
#[cfg_attr(optimised, inline(always))]
pub(super) fn next_word<C: Cpu, V: Vector<C>>(word: V, lfsr: &NibbleMap) -> V {
    let word = word.shuffle(&PT);
    word.map_bytes(lfsr).zip_low(word.swap64())
}

/// Gives this round's key, and moves the tweak on.
#[cfg_attr(optimised, inline(always))]
pub(super) fn round_key<C: Cpu, V: Vector<C>, const TWEAK: usize>(
    key: [u8; 8],
    tweak: &mut Tweak<V>,
) -> V {
    let cpu = tweak[0].cpu();
    let words = if TWEAK == 2 { tweak[0] ^ tweak[1] } else { tweak[0] };
    *tweak = [tweak[0].shuffle(&PT), next_word(tweak[1], &LFSR2[1])];
    (words ^ V::constant(cpu, u64::from_le_bytes(key).into())).zip_low(V::constant(cpu, 2))
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn encrypt<C: Cpu, V: Vector<C>, const TWEAK: usize>(
    keys: &[[u8; 8]],
    mut tweak: Tweak<V>,
    mut state: V,
) -> V {
    for &key in keys {
        let wires = state.map_bytes(&FIRST_GATES);
        state = wires.map_bytes(&LATER_GATES) ^ wires & wires.map_bytes(&LAST_TERM);
        let rows = (state ^ round_key::<C, V, TWEAK>(key, &mut tweak)).shuffle(&SHIFT_ROWS);
        state = rows.shuffle32([0, 0, 1, 0])
            ^ rows.shuffle32([2, NONE, 2, 2])
            ^ rows.shuffle32([3, NONE, NONE, NONE]);
    }
    state
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn decrypt<C: Cpu, V: Vector<C>, const ROUNDS: usize, const TWEAK: usize>(
    keys: &[[u8; 8]; ROUNDS],
    mut tweak: Tweak<V>,
    mut state: V,
) -> V {
    let mut round_keys = Secret([[0; 16]; ROUNDS]);
    for round in 0..ROUNDS {
        round_keys[round] = round_key::<C, V, TWEAK>(keys[round], &mut tweak).to_bytes();
    }
    for round in (0..ROUNDS).rev() {
        let rows = state.shuffle32([1, 1, 1, 0])
            ^ state.shuffle32([NONE, 3, 3, 3])
            ^ state.shuffle32([NONE, 2, NONE, NONE]);
        state = rows.shuffle(&UNSHIFT_ROWS) ^ V::splat(state.cpu().load(&round_keys[round]));
        state = state.map_bytes(&UNDO_SWAP);
        for _ in 0..3 {
            state = state.map_bytes(&UNDO_STEP);
        }
        state = state.map_bytes(&UNDO_GATES);
    }
    state
}
