//! What the modes need from a 128-bit block cipher, and an adapter for anyone's.

use cipher::consts::U16;
use cipher::{Array, BlockCipherEncrypt};

use crate::absorb::Absorb;
use crate::backend::{AesCpu, Cpu, Soft, SoftBlock, Vector};
use crate::keystream::Buf;
use crate::secret::Secret;

/// How a counter block is made from the first one.
pub trait Counter: Copy {
    /// The block `count` places on, where `count` is a little-endian integer. Two calls add up
    /// if their counts have no bit in common.
    fn advance<C: Cpu, V: Vector<C>>(block: V, count: V) -> V;
}

/// The first four bytes count, little-endian, and wrap.
#[derive(Clone, Copy, Debug)]
pub struct Le32;

impl Counter for Le32 {
    #[inline(always)]
    fn advance<C: Cpu, V: Vector<C>>(block: V, count: V) -> V {
        block.add32(count)
    }
}

/// The last four bytes count from zero, big-endian.
#[derive(Clone, Copy, Debug)]
pub struct Be32;

impl Counter for Be32 {
    #[inline(always)]
    fn advance<C: Cpu, V: Vector<C>>(block: V, count: V) -> V {
        block ^ count.reverse()
    }
}

/// The count is XORed in, little-endian.
#[derive(Clone, Copy, Debug)]
pub struct Xor;

impl Counter for Xor {
    #[inline(always)]
    fn advance<C: Cpu, V: Vector<C>>(block: V, count: V) -> V {
        block ^ count
    }
}

/// A keyed block cipher, on the CPU `C`.
pub trait Cipher<C: AesCpu> {
    /// Encrypts independent blocks.
    fn encrypt_all<const N: usize>(&self, blocks: [C::One; N]) -> [C::One; N];

    /// Encrypts one block.
    #[inline(always)]
    fn encrypt(&self, block: C::One) -> C::One {
        self.encrypt_all([block])[0]
    }

    /// Counter mode, starting with the counter block `first`.
    fn ctr<K: Counter>(&self, cpu: C, first: C::One, buf: Buf<'_>);

    /// Counter mode, with the output going into `hash`.
    #[inline(always)]
    fn ctr_and_absorb<K: Counter>(
        &self,
        cpu: C,
        first: C::One,
        mut buf: Buf<'_>,
        hash: &mut impl Absorb<C>,
    ) {
        self.ctr::<K>(cpu, first, buf.reborrow());
        hash.update(buf.get_out());
    }
}

/// Adapts a primitive from another crate, which does its own dispatch.
#[derive(Clone, Debug)]
pub struct Foreign<T>(pub T);

impl<T: BlockCipherEncrypt<BlockSize = U16>> Cipher<Soft> for Foreign<T> {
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
