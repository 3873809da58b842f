//! POLYVAL's long loop on plain vectors, for CPUs without carry-less multiplication.
//!
//! It is Horner's rule, a register at a time. With two lanes, the first multiplies by the square of
//! the key.

#![cfg_attr(
    mrae_arch = "portable",
    allow(dead_code, unused_variables, reason = "there are no vectors")
)]

use crate::base::{Block, wipe_if_enabled};
use crate::cpu::{ByteTables, Cpu, Multiplier, Soft, Vector, VectorToken, WordCpu};
use crate::kernels::doubling::double_modulo;
use crate::kernels::hashes::field::{MODULUS, square};

/// The fewest bytes that repay making the tables.
pub(super) const SHORTEST: usize = 64;

/// Adds `data`, which is a multiple of 32 bytes, to `sum`. GHASH takes its blocks `reversed`.
#[cfg_attr(mrae_arch = "portable", inline)]
pub(super) fn absorb(
    vectors: VectorToken,
    key: Block,
    reversed: bool,
    sum: Block,
    data: &[u8],
) -> Block {
    with_vectors!(vectors, |cpu| absorb_on(cpu, key, reversed, sum, data))
}

#[cfg_attr(optimised, inline(always))]
fn absorb_on<C: WordCpu<Bits: ByteTables<C>>>(
    cpu: C,
    key: Block,
    reversed: bool,
    sum: Block,
    data: &[u8],
) -> Block {
    const { assert!(C::Bits::BLOCKS <= 2) };
    let first =
        if C::Bits::BLOCKS == 2 { square::<Soft>(Soft::SCALAR.load(&key)).to_bytes() } else { key };
    let (zero, mut sum) = (C::Bits::constant(cpu, 0), cpu.load(&sum));
    let mut multiples = [C::Bits::load(cpu, [first, key].as_flattened()); 8];
    for i in 1..8 {
        multiples[i] = double_modulo(multiples[i - 1], u128::from(MODULUS) << 64 | 1);
    }
    let mut multiplier = Multiplier::blank(zero);
    multiplier.fill(cpu, &multiples);
    wipe_if_enabled(&mut multiples, zero);

    for blocks in data.chunks_exact(C::Bits::BYTES) {
        let blocks = C::Bits::load(cpu, blocks);
        let blocks = if reversed { blocks.reverse() } else { blocks };
        // Without `black_box`, the compiler makes a second copy of the tables on the stack.
        sum = reduce(core::hint::black_box(&multiplier).times(blocks ^ C::Bits::widen(sum))).fold();
    }
    sum.to_bytes()
}

/// The two Montgomery steps of `polyval::reduce` at once, with shifts for the three bits of the modulus.
#[cfg_attr(optimised, inline(always))]
fn reduce<C: Cpu, V: Vector<C>>([low, high]: [V; 2]) -> V {
    let carries = low.shl64(63) ^ low.shl64(62) ^ low.shl64(57);
    let low = low ^ carries.word_up();
    (high ^ carries.word_down()) ^ (low ^ low.shr64(1)) ^ (low.shr64(2) ^ low.shr64(7))
}
