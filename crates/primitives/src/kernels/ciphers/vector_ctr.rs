//! AES in counter mode on plain vectors, for CPUs without AES instructions.
//!
//! It is not generic, so a program has one copy for all modes and key sizes.

#![cfg_attr(
    mrae_arch = "portable",
    allow(dead_code, unused_variables, reason = "there are no vectors")
)]

use crate::base::{Block, Buf, wipe_if_enabled};
use crate::cpu::{ByteTables, Vector, VectorToken, WordCpu, aes_on_vectors};

/// Writes the counter blocks from the given index on.
type Counters<'a> = &'a dyn Fn(u64, &mut [Block]);

/// XORs the keystream under these round keys into `buf`.
#[cfg_attr(mrae_arch = "portable", inline)]
pub(super) fn apply(vectors: VectorToken, keys: &[Block], counters: Counters<'_>, buf: Buf<'_>) {
    with_vectors!(vectors, |cpu| apply_on(cpu, keys, counters, buf));
}

#[cfg_attr(optimised, inline(always))]
fn apply_on<C: WordCpu<Bits: ByteTables<C>>>(
    cpu: C,
    keys: &[Block],
    counters: Counters<'_>,
    mut buf: Buf<'_>,
) {
    let (bytes, zero) = (C::Bits::BYTES, C::Bits::constant(cpu, 0));
    let (mut blocks, mut registers) = ([[0; 16]; 16], [zero; 8]);
    let blocks = &mut blocks[..8 * C::Bits::BLOCKS];
    let mut index = 0;
    while !buf.is_empty() {
        counters(index, blocks);
        index += blocks.len() as u64;
        for i in 0..8 {
            registers[i] = C::Bits::load(cpu, &blocks.as_flattened()[i * bytes..]);
        }
        aes_on_vectors(cpu, keys, &mut registers);
        for &stream in registers.iter().take(buf.len().div_ceil(bytes)) {
            (stream ^ C::Bits::load_padded(cpu, buf.get_in())).store_cut(buf.get_out());
            let done = buf.len().min(bytes);
            buf = buf.split_at(done).1;
        }
    }
    wipe_if_enabled(blocks, [0; 16]);
    wipe_if_enabled(&mut registers, zero);
}
