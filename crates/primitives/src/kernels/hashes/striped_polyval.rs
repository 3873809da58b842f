//! POLYVAL of long messages whose keys come several at a time.
//!
//! For one message, `polyval` raises the key to a power for each block of a burst: 32 with the widest
//! registers, which takes as many products as hashing 1 KiB. Here each lane of a register keeps a sum
//! of its own, over a *stripe* of the message: with `B` lanes, every `B`-th block. All lanes then take
//! the same power, so a burst needs only eight, and the keys of several messages get them side by side.
//!
//! At any point, the hash so far is `sums[0] H^B + sums[1] H^(B-1) + … + sums[B-1] H`.

use crate::base::Secret;
use crate::cpu::{AesCpu, Vector};
use crate::engine::batch::LANES;
use crate::engine::grid::{Row, Unit};
use crate::engine::keystream::BURST;
use crate::kernels::hashes::field::{multiply, reduce};
use crate::kernels::hashes::product::{Product, word_sum};
use crate::unroll;

/// Powers of one key in each lane of a [`Row`].
#[derive(Debug)]
pub struct KeyPowers {
    /// `H`, `H^2` and so on up to `H^B`, which move the sums on by that many blocks.
    by_blocks: Secret<[Row; 4]>,
    /// `H^B`, `H^2B` and so on, which move them on by whole registers.
    by_registers: Secret<[Row; BURST]>,
    /// Karatsuba's third operand for each of those.
    word_sums: Secret<[Row; BURST]>,
}

impl KeyPowers {
    /// For [`Self::fill`] to fill in place.
    pub const BLANK: Self =
        Self { by_blocks: Secret::BLANK, by_registers: Secret::BLANK, word_sums: Secret::BLANK };

    /// Computes the powers for the lanes of one unit.
    #[cfg_attr(optimised, inline(always))]
    pub fn fill<C: AesCpu>(&mut self, unit: usize, keys: Unit<C>) {
        let by_blocks = &mut self.by_blocks[..C::AesWide::BLOCKS];
        let highest = fill_powers::<C>(by_blocks, unit, keys);
        fill_powers::<C>(&mut *self.by_registers, unit, highest);
        for (sums, powers) in self.word_sums.iter_mut().zip(&*self.by_registers) {
            sums.set::<C>(unit, word_sum(powers.get(keys.cpu(), unit)));
        }
    }

    /// An empty hash under the key in `lane`.
    #[cfg_attr(optimised, inline(always))]
    pub fn start<C: AesCpu>(&self, cpu: C, lane: usize) -> StripedHash<'_, C> {
        let products = Product::zero(cpu);
        StripedHash { powers: self, lane: lane % LANES, sums: products.low, products }
    }
}

/// Row `i` gets `base^(i + 1)`, from two powers of about half that, so that the chain is short. Gives
/// the highest.
#[cfg_attr(optimised, inline(always))]
fn fill_powers<C: AesCpu>(rows: &mut [Row], unit: usize, base: Unit<C>) -> Unit<C> {
    let (cpu, mut power) = (base.cpu(), base);
    rows[0].set::<C>(unit, power);
    for i in 1..rows.len() {
        power = multiply(rows[i / 2].get(cpu, unit), rows[(i - 1) / 2].get(cpu, unit));
        rows[i].set::<C>(unit, power);
    }
    power
}

/// The hash of one message.
#[allow(missing_debug_implementations)]
pub struct StripedHash<'a, C: AesCpu> {
    powers: &'a KeyPowers,
    lane: usize,
    sums: C::AesWide,
    /// Those that wait for their reduction.
    products: Product<C::AesWide>,
}

impl<C: AesCpu> StripedHash<'_, C> {
    const BYTES: usize = C::AesWide::BYTES;
    const BLOCKS: usize = C::AesWide::BLOCKS;

    /// Absorbs the first input, padded with zeros to whole blocks.
    #[cfg_attr(optimised, inline(always))]
    pub fn begin(&mut self, data: &[u8]) {
        if data.len() < Self::BYTES {
            // The sums are zero, and need not be moved on.
            self.sums = self.ending_with(data);
        } else {
            self.update(data);
        }
    }

    /// Absorbs `data`, padded with zeros to whole blocks.
    #[cfg_attr(optimised, inline(always))]
    pub fn update(&mut self, mut data: &[u8]) {
        while let Some(burst) = data.split_off(..BURST * Self::BYTES) {
            unroll!(i in [0, 1, 2, 3, 4, 5, 6, 7] { self.step(burst, i) });
        }
        let (registers, rest) = data.split_at(data.len() / Self::BYTES * Self::BYTES);
        for i in 0..registers.len() / Self::BYTES {
            self.step(registers, i);
        }
        if !rest.is_empty() {
            self.shift_in(rest.len().div_ceil(16), self.ending_with(rest));
        }
    }

    /// Does step `i` on up to eight whole registers, which take one step each and share a reduction.
    #[cfg_attr(optimised, inline(always))]
    pub fn step(&mut self, registers: &[u8], i: usize) {
        let (cpu, count) = (self.sums.cpu(), registers.len() / Self::BYTES);
        // The old sums come first, and the last register needs no product at all.
        let factor = match i {
            0 => self.sums,
            _ => C::AesWide::load(cpu, &registers[(i - 1) * Self::BYTES..]),
        };
        let row = (count - 1 - i) % BURST;
        let power = C::AesWide::splat(self.get(&self.powers.by_registers[row]));
        let word_sum = C::AesWide::splat(self.get(&self.powers.word_sums[row]));
        let product = Product::karatsuba(factor, power, word_sum);
        self.products = self.products.add_in_step(product, i);
        if i == count - 1 {
            let last = C::AesWide::load(cpu, &registers[i * Self::BYTES..]);
            self.sums = reduce(self.products.finish_karatsuba()) ^ last;
        }
    }

    /// The hash, with `last` as its last block.
    #[cfg_attr(optimised, inline(always))]
    pub fn finish(mut self, last: C::One) -> C::One {
        let zero = last.cpu().block(0);
        self.shift_in(
            1,
            C::AesWide::from_lanes(
                #[cfg_attr(optimised, inline(always))]
                |i| if i == Self::BLOCKS - 1 { last } else { zero },
            ),
        );
        let weights = C::AesWide::from_lanes(
            #[cfg_attr(optimised, inline(always))]
            |i| self.get(&self.powers.by_blocks[Self::BLOCKS - 1 - i]),
        );
        multiply(self.sums, weights).fold()
    }

    /// Absorbs the last `count` blocks of `register`, whose others are zero.
    #[cfg_attr(optimised, inline(always))]
    fn shift_in(&mut self, count: usize, register: C::AesWide) {
        let power = C::AesWide::splat(self.get(&self.powers.by_blocks[count - 1]));
        self.sums = multiply(self.sums, power) ^ register;
    }

    /// Zero blocks, and then `data`, which is less than a register.
    #[cfg_attr(optimised, inline(always))]
    fn ending_with(&self, data: &[u8]) -> C::AesWide {
        let (cpu, zero_blocks) = (self.sums.cpu(), Self::BLOCKS - data.len().div_ceil(16));
        C::AesWide::from_lanes(
            #[cfg_attr(optimised, inline(always))]
            |i| match i.checked_sub(zero_blocks) {
                Some(block) => C::One::load_padded(cpu, &data[16 * block..]),
                None => cpu.block(0),
            },
        )
    }

    #[cfg_attr(optimised, inline(always))]
    fn get(&self, row: &Row) -> C::One {
        self.sums.cpu().load(&row.0[self.lane])
    }
}
