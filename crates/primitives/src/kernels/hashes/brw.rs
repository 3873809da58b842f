//! The hash of DCT: Bernstein's BRW polynomials under two keys, with the lengths outside the tree.
//!
//! BRW takes one multiplication for every two blocks. Three blocks hash to `(a + k)(b + k²) + c`.
//! Each fourth block `d` closes a subtree of `2^j` blocks: it multiplies the hash of the others by
//! `d + k^(2^j)`. The hash is the sum of the closed subtrees and the last blocks. We go through the
//! input once, in *quads* of four blocks, and keep the closed subtrees on a stack that merges them
//! as a binary counter carries.
//!
//! A block is a little-endian integer whose bit `i` is the coefficient of x^i. Even lanes of a
//! register work under the first key and odd ones under the second, on the same block. A register
//! of four lanes does two neighbouring subtrees.

use crate::base::{Block, Secret};
use crate::cpu::{AesCpu, AesVector, Backend, Vector};
use crate::engine::hash::{BurstHash, HashInput};
use crate::engine::keystream::BURST;
use crate::kernels::hashes::product::Product;

/// One field element for each key.
type Pair = [u8; 32];

/// Powers `k^(2^j)` that are kept. Higher ones are needed once in 64 KiB, and made on demand.
const STORED: usize = 12;

/// Levels of the tree above a quad of four blocks: enough for 2^44 bytes.
const LEVELS: usize = 39;

/// Modulo x^128 + x^7 + x^2 + x + 1.
#[cfg_attr(optimised, inline(always))]
fn reduce<C: AesCpu, V: AesVector<C>>(Product { low, middle, high }: Product<V>) -> V {
    let middle = middle ^ high.clmul_high_by(0x87);
    (low ^ middle.word_up()) ^ (high ^ middle.word_down()).clmul_low_by(0x87)
}

/// Both lengths, big-endian, read as a field element.
#[cfg_attr(optimised, inline(always))]
fn length_block(first: usize, second: usize) -> u128 {
    ((first as u128) << 64 | second as u128).swap_bytes()
}

/// The powers of both keys.
#[derive(Clone, Debug)]
pub struct BrwKey {
    powers: Secret<[Pair; STORED]>,
    backend: Backend,
}

impl BrwKey {
    /// From the two keys.
    #[inline]
    pub fn new(keys: &[u8; 32], backend: Backend) -> Self {
        let mut hash = Self { powers: Secret::BLANK, backend };
        hash.powers[0] = *keys;
        with_aes!(backend, |cpu| hash.fill(cpu));
        hash
    }

    /// Hashes two strings.
    ///
    /// # Panics
    ///
    /// If together they have more than 2^44 bytes.
    #[must_use]
    #[inline]
    pub fn hash(&self, first: &[u8], second: &[u8]) -> [u8; 32] {
        with_aes!(self.backend, |cpu| {
            let mut state = self.start(cpu);
            state.update(first);
            state.update(second);
            state.finish(first.len(), second.len())
        })
    }

    #[cfg_attr(optimised, inline(always))]
    fn fill<C: AesCpu>(&mut self, cpu: C) {
        for j in 1..STORED {
            let power = C::Two::load(cpu, &self.powers[j - 1]);
            reduce(Product::of(power, power)).store(&mut self.powers[j]);
        }
    }

    /// `k^(2^j)` for both keys, repeated across the register.
    #[cfg_attr(optimised, inline(always))]
    fn power<C: AesCpu, V: AesVector<C>>(&self, cpu: C, j: usize) -> V {
        let stored = C::Two::load(cpu, &self.powers[j.min(STORED - 1)]);
        let mut power = V::from_lanes(
            #[cfg_attr(optimised, inline(always))]
            |i| stored.lane(i % 2),
        );
        for _ in STORED..=j {
            power = reduce(Product::of(power, power));
        }
        power
    }

    /// An empty hash.
    #[cfg_attr(optimised, inline(always))]
    pub fn start<C: AesCpu>(&self, cpu: C) -> BrwState<'_, C> {
        BrwState { cpu, key: self, stack: None, pending: Secret::BLANK, blocks: 0 }
    }
}

/// A hash under way.
#[derive(Debug)]
pub struct BrwState<'a, C> {
    cpu: C,
    key: &'a BrwKey,
    /// Entry `z` is a finished subtree of `4 << z` blocks, if that bit of `blocks` is set.
    /// It is made on first use, since zeroing it would slow inputs too short to have a subtree.
    stack: Option<Secret<[Pair; LEVELS]>>,
    /// The blocks of a quad that is not yet whole.
    pending: Secret<[Block; 4]>,
    blocks: u64,
}

/// The lowest levels of the stack, unreduced and in registers.
type Low<V> = [Product<V>; 2];

/// Those levels for one subtree at a time, or for two.
type Run<C> = (Low<<C as AesCpu>::Two>, Low<<C as AesCpu>::AesWide>);

impl<C: AesCpu> BrwState<'_, C> {
    /// Quads in each subtree of a burst. The widest registers take two subtrees side by side.
    const QUADS: usize = if C::AesWide::BLOCKS == 1 { 2 } else { 4 };
    const BURST_BYTES: usize = BURST * C::AesWide::BYTES;
    /// Whether two smaller subtrees at once beat single quads.
    const PAIRS: bool = C::AesWide::BLOCKS == 4;

    /// Quad `j`, counted from 1, of the subtrees of `quads` quads that fill `data`.
    #[cfg_attr(optimised, inline(always))]
    fn load<V: AesVector<C>>(&self, data: &[u8], quads: usize, j: usize) -> [V; 4] {
        let mut blocks = [V::constant(self.cpu, 0); 4];
        for i in 0..4 {
            let at = 64 * (j - 1) + 16 * i;
            blocks[i] = V::from_lanes(
                #[cfg_attr(optimised, inline(always))]
                |lane| self.cpu.load(&data[lane / 2 * 64 * quads + at..]),
            );
        }
        blocks
    }

    /// Absorbs such a quad.
    #[cfg_attr(optimised, inline(always))]
    fn quad<V: AesVector<C>>(
        &mut self,
        low: &mut Low<V>,
        [a, b, c, d]: [V; 4],
        quads: usize,
        j: usize,
    ) {
        let (cpu, key, z) = (self.cpu, self.key, j.trailing_zeros() as usize);
        let mut sum = Product::of(a ^ key.power(cpu, 0), b ^ key.power(cpu, 1));
        for level in 0..z {
            sum = sum ^ low[level];
        }
        let v = reduce(sum) ^ c;
        if j < quads {
            low[z] = Product::of(v, d ^ key.power(cpu, z + 2));
            low[z] = low[z].pin();
            return;
        }
        for subtree in 0..V::BLOCKS / 2 {
            let v = C::Two::from_lanes(
                #[cfg_attr(optimised, inline(always))]
                |i| v.lane(2 * subtree + i),
            );
            self.push(z, v, C::Two::splat(d.lane(2 * subtree)));
        }
    }

    /// Ends a subtree of `4 << level` blocks, whose last is `d` and whose others gave `v`.
    #[cfg_attr(optimised, inline(always))]
    fn push(&mut self, level: usize, mut v: C::Two, d: C::Two) {
        self.blocks = (self.blocks & !3) + (4 << level);
        let z = self.blocks.trailing_zeros() as usize - 2;
        #[allow(clippy::unnecessary_lazy_evaluations, reason = "an unused secret is wiped too")]
        let stack = self.stack.get_or_insert_with(|| Secret::BLANK);
        for entry in &stack[level..z] {
            v = v ^ C::Two::load(self.cpu, entry);
        }
        reduce(Product::of(v, d ^ self.key.power(self.cpu, z + 2))).store(&mut stack[z]);
    }

    /// Does quad `j` of the subtrees that the widest registers take at once.
    #[cfg_attr(optimised, inline(always))]
    fn wide_quad(&mut self, run: &mut Run<C>, data: &[u8], quads: usize, j: usize) {
        if const { C::AesWide::BLOCKS == 4 } {
            self.quad(&mut run.1, self.load(data, quads, j), quads, j);
        } else {
            self.quad(&mut run.0, self.load(data, quads, j), quads, j);
        }
    }

    /// Adds the first block of `data` to the pending ones, and gives the rest.
    #[cfg_attr(optimised, inline(always))]
    fn hold<'a>(&mut self, data: &'a [u8]) -> &'a [u8] {
        C::One::load_padded(self.cpu, data).store(&mut self.pending[self.blocks as usize % 4]);
        &data[data.len().min(16)..]
    }

    /// Absorbs the largest subtrees that can start here, and gives the rest.
    #[cfg_attr(optimised, inline(always))]
    fn absorb_subtrees<'a>(&mut self, data: &'a [u8]) -> &'a [u8] {
        if !C::HAS_AES_UNIT {
            // Larger subtrees spare reductions, which cost software little.
            return self.absorb_quad(data);
        }
        // The conditions are constants, so that sizes which this CPU never uses are not compiled.
        if self.lead() == 0
            && let Some((burst, rest)) = data.split_at_checked(Self::BURST_BYTES)
        {
            if const { Self::QUADS == 4 } {
                self.subtrees::<4>(burst);
            } else {
                self.subtrees::<2>(burst);
            }
            return rest;
        }
        if Self::PAIRS {
            if self.blocks.is_multiple_of(16)
                && let Some((pair, rest)) = data.split_at_checked(256)
            {
                self.subtrees::<2>(pair);
                return rest;
            }
            if self.blocks.is_multiple_of(8)
                && let Some((pair, rest)) = data.split_at_checked(128)
            {
                self.subtrees::<1>(pair);
                return rest;
            }
        }
        self.absorb_quad(data)
    }

    /// Absorbs as many subtrees of `QUADS` quads as the widest registers take at once.
    #[cfg_attr(optimised, inline(always))]
    fn subtrees<const QUADS: usize>(&mut self, data: &[u8]) {
        let mut run = self.begin();
        self.wide_quad(&mut run, data, QUADS, 1);
        if const { QUADS > 1 } {
            self.wide_quad(&mut run, data, QUADS, 2);
        }
        if const { QUADS > 2 } {
            self.wide_quad(&mut run, data, QUADS, 3);
            self.wide_quad(&mut run, data, QUADS, 4);
        }
    }

    /// Absorbs one quad, or else one block, and gives the rest.
    #[cfg_attr(optimised, inline(always))]
    fn absorb_quad<'a>(&mut self, data: &'a [u8]) -> &'a [u8] {
        let (quad, rest) = if self.blocks.is_multiple_of(4) && data.len() >= 64 {
            data.split_at(64)
        } else {
            let rest = self.hold(data);
            if self.blocks % 4 < 3 {
                self.blocks += 1;
                return rest;
            }
            (self.pending.as_flattened(), rest)
        };
        self.quad(&mut self.begin().0, self.load(quad, 1, 1), 1, 1);
        rest
    }

    /// The hash, given the lengths of the two strings.
    #[cfg_attr(optimised, inline(always))]
    pub fn finish(&self, first_len: usize, second_len: usize) -> [u8; 32] {
        let cpu = self.cpu;
        let (k, k2): (C::Two, C::Two) = (self.key.power(cpu, 0), self.key.power(cpu, 1));
        let [a, b, c, _] = &*self.pending;
        let [a, b, c] =
            [C::Two::splat(cpu.load(a)), C::Two::splat(cpu.load(b)), C::Two::splat(cpu.load(c))];
        let mut brw = match self.blocks % 4 {
            0 => C::Two::constant(cpu, 0),
            1 => a,
            2 => reduce(Product::of(a, k)) ^ b,
            _ => reduce(Product::of(a ^ k, b ^ k2)) ^ c,
        };
        let mut quads = self.blocks / 4;
        while let (Some(stack), 1..) = (&self.stack, quads) {
            brw = brw ^ C::Two::load(cpu, &stack[quads.trailing_zeros() as usize]);
            quads &= quads - 1;
        }
        let lengths = C::Two::constant(cpu, length_block(first_len, second_len));
        let mut hash = [0; 32];
        reduce(Product::of(lengths, k) ^ Product::of(brw, k2)).store(&mut hash);
        hash
    }
}

impl<C: AesCpu> BurstHash<C> for BrwState<'_, C> {
    type Run = Run<C>;

    #[cfg_attr(optimised, inline(always))]
    fn absorb_long(&mut self, mut input: HashInput<'_>) {
        self.cpu.with_features(
            #[cfg_attr(optimised, inline(always))]
            move || {
                while !input.body.is_empty() {
                    input.body = self.absorb_subtrees(input.body);
                }
                while !input.end.is_empty() {
                    input.end = self.absorb_quad(input.end);
                }
            },
        );
    }

    /// Blocks that do not complete a quad are only stored.
    #[cfg_attr(optimised, inline(always))]
    fn try_absorb_short(&mut self, mut data: &[u8]) -> bool {
        let fits = data.len() <= 16 * (3 - self.blocks as usize % 4);
        while fits && !data.is_empty() {
            data = self.hold(data);
            self.blocks += 1;
        }
        fits
    }

    #[cfg_attr(optimised, inline(always))]
    fn lead(&self) -> usize {
        (16 * self.blocks).wrapping_neg() as usize % (64 * Self::QUADS)
    }

    #[cfg_attr(optimised, inline(always))]
    fn lend(&mut self, borrower: impl FnOnce(&mut Self)) {
        borrower(self);
    }

    #[cfg_attr(optimised, inline(always))]
    fn begin(&self) -> Self::Run {
        ([Product::zero(self.cpu); 2], [Product::zero(self.cpu); 2])
    }

    #[cfg_attr(optimised, inline(always))]
    fn step(&mut self, run: &mut Self::Run, burst: &[u8], i: usize) {
        let steps = BURST / Self::QUADS;
        if (i + 1).is_multiple_of(steps) {
            self.wide_quad(run, burst, Self::QUADS, (i + 1) / steps);
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn end(&mut self, _: Self::Run) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_do_not_overflow() {
        for len in crate::base::edge_lengths() {
            let wide = len as u64;
            assert_eq!(
                length_block(len, len - 1).to_le_bytes(),
                [wide, wide - 1].map(u64::to_be_bytes).as_flattened()
            );
        }
    }
}
