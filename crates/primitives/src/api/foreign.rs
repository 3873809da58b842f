//! Other crates' primitives, behind the traits of the engine.

use cipher::array::typenum::Unsigned;
use cipher::consts::U16;
use cipher::{Array, BlockCipherEncrypt};

use crate::api::parallel::TweakableCipher;
use crate::base::{Block, Buf, Secret};
use crate::cpu::{Backend, Cpu, Soft, SoftBlock, Vector, WordCpu};
use crate::engine::block_cipher::BlockCipher;
use crate::engine::counter::Counter;
use crate::engine::tweakable::{Tweak, TweakRoutine, Tweakable, TweakableOn, store_tweaks};

/// Adapts a primitive from another crate, which does its own dispatch.
#[derive(Clone, Debug)]
pub struct Foreign<T>(pub T);

impl<T: BlockCipherEncrypt<BlockSize = U16>> BlockCipher<Soft> for Foreign<T> {
    fn encrypt_all<const N: usize>(&self, blocks: [SoftBlock; N]) -> [SoftBlock; N] {
        let mut blocks = Secret(blocks.map(SoftBlock::to_bytes));
        self.0.encrypt_blocks(Array::cast_slice_from_core_mut(&mut *blocks));
        blocks.map(|block| Soft::SCALAR.load(&block))
    }

    fn ctr<K: Counter>(&self, _: Soft, first: SoftBlock, mut buf: Buf<'_>) {
        // As many blocks as the widest implementations take at once.
        let mut stream = Secret::<[[u8; 16]; 64]>::BLANK;
        let mut index = 0;
        while !buf.is_empty() {
            let len = buf.len().min(size_of_val(&*stream));
            let blocks = &mut stream[..len.div_ceil(16)];
            for block in &mut *blocks {
                K::advance(first, Soft::SCALAR.block(index)).store(block);
                index += 1;
            }
            self.0.encrypt_blocks(Array::cast_slice_from_core_mut(blocks));
            let (mut piece, rest) = buf.split_at(len);
            piece.xor_in2out(&blocks.as_flattened()[..len]);
            buf = rest;
        }
    }
}

impl<T: TweakableCipher> Foreign<T> {
    /// Whether the cipher has the sizes of a [`Tweakable`]. If not, it must not be used as one.
    pub const FITS_REGISTERS: bool =
        T::BlockSize::USIZE == 16 && matches!(T::TweakSize::USIZE, 16 | 32);
}

impl<T: TweakableCipher> Tweakable for Foreign<T> {
    const TWEAK_BLOCKS: usize = if T::TweakSize::USIZE == 16 { 1 } else { 2 };

    fn run(&self, routine: impl TweakRoutine) {
        assert!(Self::FITS_REGISTERS);
        if const { T::IS_PARALLEL } {
            // Beside such a cipher the mode's own work counts, so it gets vector registers too.
            with_words!(Backend::detect(), |cpu| routine.run(cpu, Gathered::<T, 128>(self)));
        } else {
            routine.run(Soft::SCALAR, Gathered::<T, 1>(self));
        }
    }
}

/// Gathers up to `BLOCKS` tweaks and blocks in memory for each call of the cipher.
struct Gathered<'a, T, const BLOCKS: usize>(&'a Foreign<T>);

impl<T, const BLOCKS: usize> Copy for Gathered<'_, T, BLOCKS> {}

impl<T, const BLOCKS: usize> Clone for Gathered<'_, T, BLOCKS> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C: WordCpu, T: TweakableCipher, const BLOCKS: usize> TweakableOn<C, C::Bits>
    for Gathered<'_, T, BLOCKS>
{
    #[cfg_attr(optimised, inline(always))]
    fn encrypt_each(
        self,
        cpu: C,
        registers: usize,
        mut input: impl FnMut(usize) -> (Tweak<C::Bits>, C::Bits),
        mut output: impl FnMut(usize, C::Bits),
    ) {
        let (mut tweaks, mut blocks) =
            (Secret::<[Tweak<Block>; BLOCKS]>::BLANK, Secret::<[Block; BLOCKS]>::BLANK);
        let (tweaks, blocks) =
            (tweaks.as_flattened_mut().as_flattened_mut(), blocks.as_flattened_mut());
        let (bytes, tweak_blocks) = (C::Bits::BYTES, Foreign::<T>::TWEAK_BLOCKS);
        let most = BLOCKS / C::Bits::BLOCKS;
        for start in (0..registers).step_by(most) {
            let count = most.min(registers - start);
            for i in 0..count {
                let (tweak, block) = input(start + i);
                store_tweaks(tweak, tweak_blocks, &mut tweaks[i * bytes * tweak_blocks..]);
                block.store(&mut blocks[i * bytes..]);
            }
            T::encrypt_all(
                &self.0.0,
                Array::slice_as_chunks(&tweaks[..count * bytes * tweak_blocks]).0,
                Array::slice_as_chunks_mut(&mut blocks[..count * bytes]).0,
            );
            for i in 0..count {
                output(start + i, C::Bits::load(cpu, &blocks[i * bytes..]));
            }
        }
    }
}
