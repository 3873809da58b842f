//! What the modes need from a tweakable block cipher.

use core::cell::Cell;
use core::marker::PhantomData;

use crate::base::{Block, Buf};
use crate::cpu::{Cpu, Vector};

/// A tweak of one or two blocks. A cipher with the shorter kind ignores the second.
pub type Tweak<T> = [T; 2];

/// A keyed tweakable cipher with 16-byte blocks.
pub trait Tweakable: Sized {
    /// Blocks in a tweak: 1 or 2.
    const TWEAK_BLOCKS: usize;

    /// Blocks that it takes at once on the widest back end: a multiple of four.
    const PARALLEL_BLOCKS: usize = 4;

    /// Runs `routine` on the cipher's back end.
    fn run(&self, routine: impl TweakRoutine);

    /// Encrypts each block under the tweak at the same position. Both lie one after another.
    fn encrypt_slices(&self, tweaks: &[u8], blocks: &mut [u8]) {
        assert_eq!(tweaks.len(), Self::TWEAK_BLOCKS * blocks.len(), "one tweak for each block");
        self.run(SlicesRoutine::<Self> { tweaks, blocks, cipher: PhantomData });
    }

    /// XORs a keystream into `buf`.
    fn apply_keystream<const END: usize>(&self, counter: &TweakCounter<END>, buf: Buf<'_>) {
        self.run(KeystreamRoutine { counter, buf, last: Self::TWEAK_BLOCKS - 1 });
    }
}

/// Work that is written once for all ciphers and register widths.
pub trait TweakRoutine {
    /// Does the work. It must be `#[inline(always)]`.
    fn run<C: Cpu, V: Vector<C>>(self, cpu: C, cipher: impl TweakableOn<C, V>);
}

/// A cipher that takes registers of tweaks and blocks, in bursts of its own choosing.
pub trait TweakableOn<C: Cpu, V: Vector<C>>: Copy {
    /// Encrypts `input(0..registers)` and hands each result to `output`. Both are called in order.
    fn encrypt_each(
        self,
        cpu: C,
        registers: usize,
        input: impl FnMut(usize) -> (Tweak<V>, V),
        output: impl FnMut(usize, V),
    );

    /// The same where there are only a few registers, and less code counts for more than throughput.
    #[cfg_attr(optimised, inline(always))]
    fn encrypt_few(
        self,
        cpu: C,
        registers: usize,
        input: impl FnMut(usize) -> (Tweak<V>, V),
        output: impl FnMut(usize, V),
    ) {
        self.encrypt_each(cpu, registers, input, output);
    }
}

/// Counter in tweak: keystream block `i` is `block` encrypted under `tweak` XOR `first + i`. That
/// count is 64 bits, big-endian, and ends before byte `END` of the tweak's last block.
#[derive(Clone, Copy, Debug)]
pub struct TweakCounter<const END: usize> {
    /// The part of the tweak that stays.
    pub tweak: Tweak<Block>,
    /// The block that is encrypted.
    pub block: Block,
    /// The first count.
    pub first: u64,
}

impl<const END: usize> TweakCounter<END> {
    /// The shuffle that moves a little-endian count into place.
    pub(crate) const PLACE: Block = {
        let (mut order, mut i) = ([0x80; 16], 0);
        while i < 8 {
            order[END - 1 - i] = i as u8;
            i += 1;
        }
        order
    };
}

/// A keystream by way of [`TweakableOn::encrypt_each`], for any cipher.
pub(crate) struct KeystreamRoutine<'a, const END: usize> {
    pub(crate) counter: &'a TweakCounter<END>,
    pub(crate) buf: Buf<'a>,
    /// The index of the tweak's last block.
    pub(crate) last: usize,
}

impl<const END: usize> TweakRoutine for KeystreamRoutine<'_, END> {
    #[cfg_attr(optimised, inline(always))]
    fn run<C: Cpu, V: Vector<C>>(mut self, cpu: C, cipher: impl TweakableOn<C, V>) {
        let TweakCounter { tweak, block, first } = self.counter;
        let base = [V::splat(cpu.load(&tweak[0])), V::splat(cpu.load(&tweak[1]))];
        let mut counts = V::constant(cpu, (*first).into()).add64(V::indices(cpu));
        cipher.encrypt_each(
            cpu,
            self.buf.len().div_ceil(V::BYTES),
            #[cfg_attr(optimised, inline(always))]
            |_| {
                let count = counts.shuffle(&TweakCounter::<END>::PLACE);
                counts = counts.add64(V::constant(cpu, V::BLOCKS as u128));
                let tweak = if self.last == 0 {
                    [base[0] ^ count, base[1]]
                } else {
                    [base[0], base[1] ^ count]
                };
                (tweak, V::splat(cpu.load(block)))
            },
            #[cfg_attr(optimised, inline(always))]
            |i, stream| {
                let mut rest = self.buf.reborrow().split_at(i * V::BYTES).1;
                (stream ^ V::load_padded(cpu, rest.get_in())).store_cut(rest.get_out());
            },
        );
    }
}

/// Writes the tweaks of all lanes one after another, each of `tweak_blocks` blocks.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn store_tweaks<C: Cpu, V: Vector<C>>(
    tweak: Tweak<V>,
    tweak_blocks: usize,
    bytes: &mut [u8],
) {
    if tweak_blocks == 1 {
        return tweak[0].store(bytes);
    }
    for i in 0..2 * V::BLOCKS {
        tweak[i % 2].lane(i / 2).store(&mut bytes[16 * i..]);
    }
}

struct SlicesRoutine<'a, T> {
    tweaks: &'a [u8],
    blocks: &'a mut [u8],
    cipher: PhantomData<T>,
}

impl<T: Tweakable> TweakRoutine for SlicesRoutine<'_, T> {
    #[cfg_attr(optimised, inline(always))]
    fn run<C: Cpu, V: Vector<C>>(self, cpu: C, cipher: impl TweakableOn<C, V>) {
        // The two closures never run at once, but each needs the blocks.
        let (registers, blocks) = (self.blocks.len().div_ceil(V::BYTES), Cell::new(self.blocks));
        cipher.encrypt_each(
            cpu,
            registers,
            #[cfg_attr(optimised, inline(always))]
            |i| {
                let (tweaks, all) = (&self.tweaks[i * V::BYTES * T::TWEAK_BLOCKS..], blocks.take());
                let (first, block) =
                    (V::load_padded(cpu, tweaks), V::load_padded(cpu, &all[i * V::BYTES..]));
                blocks.set(all);
                if T::TWEAK_BLOCKS == 1 {
                    return ([first; 2], block);
                }
                let second = V::load_padded(cpu, tweaks.get(V::BYTES..).unwrap_or_default());
                (first.unzip_lanes(second).into(), block)
            },
            #[cfg_attr(optimised, inline(always))]
            |i, block| {
                let all = blocks.take();
                block.store_cut(&mut all[i * V::BYTES..]);
                blocks.set(all);
            },
        );
    }
}
