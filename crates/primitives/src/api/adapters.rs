//! Glue between our functions on bytes and the back-end traits of RustCrypto.

use core::marker::PhantomData;

use cipher::array::{Array, ArraySize};
use cipher::consts::U16;
use cipher::{
    BlockCipherDecBackend, BlockCipherEncBackend, BlockSizeUser, InOut, InOutBuf, ParBlocks,
    ParBlocksSizeUser,
};
use universal_hash::UhfBackend;

/// A function on `PAR` or fewer blocks of `SIZE` bytes.
pub(crate) struct BlockFn<F, Size, Par>(F, PhantomData<(Size, Par)>);

impl<F, Size, Par> BlockFn<F, Size, Par> {
    pub(crate) fn new(function: F) -> Self {
        Self(function, PhantomData)
    }
}

impl<F, Size: ArraySize, Par> BlockSizeUser for BlockFn<F, Size, Par> {
    type BlockSize = Size;
}

impl<F, Size: ArraySize, Par: ArraySize> ParBlocksSizeUser for BlockFn<F, Size, Par> {
    type ParBlocksSize = Par;
}

impl<F: Fn(&mut [u8]), Size: ArraySize<ArrayType<u8>: Copy>, Par: ArraySize> BlockCipherEncBackend
    for BlockFn<F, Size, Par>
{
    fn encrypt_block(&self, block: InOut<'_, '_, Array<u8, Size>>) {
        self.0(block.into_out_with_copied_in());
    }

    fn encrypt_par_blocks(&self, blocks: InOut<'_, '_, ParBlocks<Self>>) {
        self.encrypt_tail_blocks(blocks.into_buf());
    }

    fn encrypt_tail_blocks(&self, blocks: InOutBuf<'_, '_, Array<u8, Size>>) {
        if !blocks.is_empty() {
            self.0(Array::slice_as_flattened_mut(blocks.into_out_with_copied_in()));
        }
    }
}

impl<F: Fn(&mut [u8]), Size: ArraySize<ArrayType<u8>: Copy>, Par: ArraySize> BlockCipherDecBackend
    for BlockFn<F, Size, Par>
{
    fn decrypt_block(&self, block: InOut<'_, '_, Array<u8, Size>>) {
        self.0(block.into_out_with_copied_in());
    }
}

impl<F: FnMut(&[u8]), Par: ArraySize> UhfBackend for BlockFn<F, U16, Par> {
    fn proc_block(&mut self, block: &Array<u8, U16>) {
        self.0(block);
    }

    fn proc_par_blocks(&mut self, blocks: &ParBlocks<Self>) {
        self.0(Array::slice_as_flattened(blocks));
    }
}

/// Implements the block cipher traits for a type with `encrypt` and `decrypt` on one block.
macro_rules! block_cipher {
    ([$($generics:tt)*] $type:ty, $size:ty) => {
        const _: () = {
            use cipher::consts::U1;
            use cipher::{BlockCipherDecClosure, BlockCipherEncClosure};

            use crate::api::adapters::BlockFn;

            impl<$($generics)*> cipher::BlockSizeUser for $type {
                type BlockSize = $size;
            }

            impl<$($generics)*> cipher::BlockCipherEncrypt for $type {
                fn encrypt_with_backend(&self, f: impl BlockCipherEncClosure<BlockSize = $size>) {
                    f.call(&BlockFn::<_, _, U1>::new(|block: &mut [u8]| self.encrypt(block)));
                }
            }

            impl<$($generics)*> cipher::BlockCipherDecrypt for $type {
                fn decrypt_with_backend(&self, f: impl BlockCipherDecClosure<BlockSize = $size>) {
                    f.call(&BlockFn::<_, _, U1>::new(|block: &mut [u8]| self.decrypt(block)));
                }
            }
        };
    };
}
pub(crate) use block_cipher;
