//! SKINNY-128 with all its rounds, and no tables in memory.
//!
//! The state is 16 bytes, row by row. A round applies an S-box of NOR gates to each byte, adds a
//! tweakey to the top two rows, rotates the rows and XORs them together. No CPU has instructions
//! for it, so there are two forms. `sliced` spreads the bits of many blocks over 32 registers, for
//! throughput. `narrow` keeps one block in each lane, and is quicker for one or two registers.
//! `counter` is the sliced form for a keystream, whose tweaks are nearly all the same.

mod counter;
mod narrow;
mod sliced;

use crate::base::{Block, Buf, Secret, wipe_if_enabled};
use crate::cpu::{Backend, Cpu, Double, Vector, WIDEST, WordCpu};
use crate::engine::tweakable::{
    KeystreamRoutine, Tweak, TweakCounter, TweakRoutine, Tweakable, TweakableOn,
};
use crate::kernels::ciphers::tweakey::{LFSR2, LFSR3, load_tweak};

/// The most registers for which the narrow form is the quicker.
const NARROW: usize = 2;

/// SKINNY with a 16-byte key and a tweak of `TWEAK` blocks.
#[derive(Clone, Debug)]
pub struct Skinny<const ROUNDS: usize, const TWEAK: usize> {
    /// The key's share of the top two rows of each round key, constants included.
    keys: Secret<[[u8; 8]; ROUNDS]>,
    /// The same, bitsliced. A small core has no room for these, and slices each key as it needs it.
    #[cfg(not(words_of_32_bits))]
    sliced: Secret<[sliced::Uniform; ROUNDS]>,
    backend: Backend,
}

impl<const ROUNDS: usize, const TWEAK: usize> Skinny<ROUNDS, TWEAK> {
    /// Under a 16-byte key.
    pub fn new(key: &[u8], backend: Backend) -> Self {
        let mut cipher = Self {
            keys: Secret::BLANK,
            #[cfg(not(words_of_32_bits))]
            sliced: Secret::BLANK,
            backend,
        };
        with_words!(backend, |cpu| {
            let (mut word, mut constant) = (cpu.load(key), 0u8);
            for key in &mut *cipher.keys {
                constant = constant << 1 & 0x3f | (constant >> 5 ^ constant >> 4 ^ 1) & 1;
                key.copy_from_slice(&word.to_bytes()[..8]);
                key[0] ^= constant & 15;
                key[4] ^= constant >> 4;
                word = narrow::next_word(word, if TWEAK == 1 { &LFSR2[1] } else { &LFSR3 });
            }
            #[cfg(not(words_of_32_bits))]
            for (sliced, key) in cipher.sliced.iter_mut().zip(&*cipher.keys) {
                *sliced = slice_key(cpu, *key);
            }
        });
        cipher
    }

    /// Encrypts one block under a tweak of 16 or 32 bytes.
    pub fn encrypt(&self, tweak: &[u8], block: &mut Block) {
        with_words!(self.backend, |cpu| {
            narrow::encrypt::<_, _, TWEAK>(&*self.keys, load_tweak(cpu, tweak), cpu.load(block))
                .store(block)
        });
    }

    /// The inverse of [`Self::encrypt`].
    pub fn decrypt(&self, tweak: &[u8], block: &mut Block) {
        with_words!(self.backend, |cpu| {
            narrow::decrypt::<_, _, ROUNDS, TWEAK>(
                &self.keys,
                load_tweak(cpu, tweak),
                cpu.load(block),
            )
            .store(block)
        });
    }
}

impl<const ROUNDS: usize, const TWEAK: usize> Tweakable for Skinny<ROUNDS, TWEAK> {
    const TWEAK_BLOCKS: usize = TWEAK;

    const PARALLEL_BLOCKS: usize = sliced::SLICES * WIDEST;

    #[cfg_attr(optimised, inline(always))]
    fn run(&self, routine: impl TweakRoutine) {
        with_words!(self.backend, |cpu| routine.run(cpu, self));
    }

    fn apply_keystream<const END: usize>(&self, counter: &TweakCounter<END>, mut buf: Buf<'_>) {
        with_words!(self.backend, |cpu| self.apply_keystream_on(cpu, counter, buf.reborrow()));
    }
}

#[cfg_attr(optimised, inline(always))]
fn slice_key<C: Cpu>(cpu: C, key: [u8; 8]) -> sliced::Uniform {
    sliced::slice_key::<C>(cpu.block(u64::from_le_bytes(key).into()))
}

impl<C: WordCpu, const ROUNDS: usize, const TWEAK: usize> TweakableOn<C, C::Bits>
    for &Skinny<ROUNDS, TWEAK>
{
    #[cfg_attr(optimised, inline(always))]
    fn encrypt_each(
        self,
        cpu: C,
        registers: usize,
        mut input: impl FnMut(usize) -> (Tweak<C::Bits>, C::Bits),
        mut output: impl FnMut(usize, C::Bits),
    ) {
        let zero = C::Bits::constant(cpu, 0);
        let (mut blocks, mut tweaks) = ([zero; sliced::SLICES], [[zero; sliced::SLICES]; TWEAK]);
        for start in (0..registers).step_by(sliced::SLICES) {
            let count = sliced::SLICES.min(registers - start);
            for i in 0..count {
                let tweak;
                (tweak, blocks[i]) = input(start + i);
                for word in 0..TWEAK {
                    tweaks[word][i] = tweak[word];
                }
            }
            self.encrypt_burst(cpu, count, &mut tweaks, &mut blocks);
            for i in 0..count {
                output(start + i, blocks[i]);
            }
        }
        wipe_if_enabled(&mut blocks, zero);
        wipe_if_enabled(tweaks.as_flattened_mut(), zero);
    }
}

impl<const ROUNDS: usize, const TWEAK: usize> Skinny<ROUNDS, TWEAK> {
    #[cfg_attr(optimised, inline(always))]
    fn apply_keystream_on<C: WordCpu, const END: usize>(
        &self,
        cpu: C,
        counter: &TweakCounter<END>,
        buf: Buf<'_>,
    ) {
        if const { C::SHUFFLES } && buf.len() > NARROW * C::Bits::BYTES {
            return counter::apply::<C, ROUNDS, TWEAK, END>(cpu, &self.keys, counter, buf);
        }
        KeystreamRoutine { counter, buf, last: TWEAK - 1 }.run::<C, C::Bits>(cpu, self);
    }

    /// Encrypts at least the first `count` registers, and spoils the tweaks.
    #[cfg_attr(optimised, inline(always))]
    fn encrypt_burst<C: WordCpu>(
        &self,
        cpu: C,
        count: usize,
        tweaks: &mut [[C::Bits; sliced::SLICES]; TWEAK],
        blocks: &mut [C::Bits; sliced::SLICES],
    ) {
        cpu.with_features(
            #[cfg_attr(optimised, inline(always))]
            || {
                if count > NARROW || !C::SHUFFLES {
                    #[cfg(not(words_of_32_bits))]
                    let keys = self.sliced.iter();
                    #[cfg(words_of_32_bits)]
                    let keys = self.keys.iter().map(|&key| slice_key(cpu, key));
                    return sliced::encrypt(keys, tweaks, blocks);
                }
                let [first, last] = [&tweaks[0], &tweaks[TWEAK - 1]];
                if count == 1 {
                    let tweak = [first[0], last[0]];
                    blocks[0] = narrow::encrypt::<C, _, TWEAK>(&*self.keys, tweak, blocks[0]);
                    return;
                }
                let tweak = [Double(first[0], first[1]), Double(last[0], last[1])];
                Double(blocks[0], blocks[1]) = narrow::encrypt::<C, _, TWEAK>(
                    &*self.keys,
                    tweak,
                    Double(blocks[0], blocks[1]),
                );
            },
        );
    }
}
