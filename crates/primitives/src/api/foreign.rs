//! Other crates' primitives, behind the traits of the engine.

use cipher::array::typenum::Unsigned;
use cipher::consts::U16;
use cipher::tweak::TweakBlockCipherEncrypt;
use cipher::{Array, BlockCipherEncrypt};

use crate::base::{Buf, Secret};
use crate::cpu::{Cpu, Soft, SoftBlock, Vector};
use crate::engine::block_cipher::BlockCipher;
use crate::engine::counter::Counter;
use crate::engine::tweakable::{Tweak, TweakJob, Tweakable, TweakableOn};

/// Adapts a primitive from another crate, which does its own dispatch.
#[derive(Clone, Debug)]
pub struct Foreign<T>(pub T);

impl<T: BlockCipherEncrypt<BlockSize = U16>> BlockCipher<Soft> for Foreign<T> {
    fn encrypt_all<const N: usize>(&self, blocks: [SoftBlock; N]) -> [SoftBlock; N] {
        let mut blocks = Secret(blocks.map(SoftBlock::to_bytes));
        self.0.encrypt_blocks(Array::cast_slice_from_core_mut(&mut *blocks));
        blocks.map(|block| Soft.load(&block))
    }

    fn ctr<K: Counter>(&self, _: Soft, first: SoftBlock, mut buf: Buf<'_>) {
        // As many blocks as the widest implementations take at once.
        let mut stream = Secret::<[[u8; 16]; 64]>::BLANK;
        let mut index = 0;
        while !buf.is_empty() {
            let len = buf.len().min(size_of_val(&*stream));
            let blocks = &mut stream[..len.div_ceil(16)];
            for block in &mut *blocks {
                K::advance(first, Soft.block(index)).store(block);
                index += 1;
            }
            self.0.encrypt_blocks(Array::cast_slice_from_core_mut(blocks));
            let (mut piece, rest) = buf.split_at(len);
            piece.xor_in2out(&blocks.as_flattened()[..len]);
            buf = rest;
        }
    }
}

impl<T: TweakBlockCipherEncrypt<BlockSize = U16>> Tweakable for Foreign<T> {
    const TWEAK_BLOCKS: usize = match T::TweakSize::USIZE {
        16 => 1,
        32 => 2,
        _ => panic!("the tweak must have 16 or 32 bytes"),
    };

    fn run(&self, job: impl TweakJob) {
        job.run(Soft, self);
    }
}

impl<T: TweakBlockCipherEncrypt<BlockSize = U16>> TweakableOn<Soft, SoftBlock> for &Foreign<T> {
    fn encrypt_each(
        self,
        _: Soft,
        registers: usize,
        mut input: impl FnMut(usize) -> (Tweak<SoftBlock>, SoftBlock),
        mut output: impl FnMut(usize, SoftBlock),
    ) {
        for i in 0..registers {
            let (tweak, block) = input(i);
            let (tweak, mut block) =
                (Secret(tweak.map(Vector::to_bytes)), Secret(block.to_bytes()));
            let tweak = &tweak.as_flattened()[..16 * Foreign::<T>::TWEAK_BLOCKS];
            self.0.encrypt_block(tweak.try_into().expect("the tweak's size"), (&mut *block).into());
            output(i, Soft.load(&*block));
        }
    }
}
