//! Glue between our functions on bytes and the back-end traits of RustCrypto.

use core::marker::PhantomData;

use cipher::array::{Array, ArraySize};
use cipher::consts::U16;
use cipher::tweak::{TweakBlockCipherDecBackend, TweakBlockCipherEncBackend, TweakSizeUser};
use cipher::{
    BlockCipherDecBackend, BlockCipherEncBackend, BlockSizeUser, InOut, InOutBuf, ParBlocks,
    ParBlocksSizeUser,
};
use universal_hash::UhfBackend;

use crate::Block;

/// A function on `PAR` or fewer blocks of `SIZE` bytes.
pub(crate) struct Blocks<F, Size, Par>(F, PhantomData<(Size, Par)>);

impl<F, Size, Par> Blocks<F, Size, Par> {
    pub(crate) fn new(function: F) -> Self {
        Self(function, PhantomData)
    }
}

impl<F, Size: ArraySize, Par> BlockSizeUser for Blocks<F, Size, Par> {
    type BlockSize = Size;
}

impl<F, Size: ArraySize, Par: ArraySize> ParBlocksSizeUser for Blocks<F, Size, Par> {
    type ParBlocksSize = Par;
}

impl<F: Fn(&mut [u8]), Size: ArraySize<ArrayType<u8>: Copy>, Par: ArraySize> BlockCipherEncBackend
    for Blocks<F, Size, Par>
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
    for Blocks<F, Size, Par>
{
    fn decrypt_block(&self, block: InOut<'_, '_, Array<u8, Size>>) {
        self.0(block.into_out_with_copied_in());
    }
}

impl<F: FnMut(&[u8]), Par: ArraySize> UhfBackend for Blocks<F, U16, Par> {
    fn proc_block(&mut self, block: &Array<u8, U16>) {
        self.0(block);
    }

    fn proc_par_blocks(&mut self, blocks: &ParBlocks<Self>) {
        self.0(Array::slice_as_flattened(blocks));
    }
}

/// A function on a tweak of `Size` bytes and one block.
pub(crate) struct Tweaked<F, Size>(F, PhantomData<Size>);

impl<F: Fn(&[u8], &mut Block), Size> Tweaked<F, Size> {
    pub(crate) fn new(function: F) -> Self {
        Self(function, PhantomData)
    }
}

impl<F, Size> BlockSizeUser for Tweaked<F, Size> {
    type BlockSize = U16;
}

impl<F, Size: ArraySize> TweakSizeUser for Tweaked<F, Size> {
    type TweakSize = Size;
}

impl<F: Fn(&[u8], &mut Block), Size: ArraySize> TweakBlockCipherEncBackend for Tweaked<F, Size> {
    fn encrypt_block_inout(&self, tweak: &Array<u8, Size>, block: InOut<'_, '_, Array<u8, U16>>) {
        self.0(tweak, &mut block.into_out_with_copied_in().0);
    }
}

impl<F: Fn(&[u8], &mut Block), Size: ArraySize> TweakBlockCipherDecBackend for Tweaked<F, Size> {
    fn decrypt_block_inout(&self, tweak: &Array<u8, Size>, block: InOut<'_, '_, Array<u8, U16>>) {
        self.0(tweak, &mut block.into_out_with_copied_in().0);
    }
}

/// Implements the block cipher traits for a type with `encrypt` and `decrypt` on one block.
macro_rules! block_cipher {
    ([$($generics:tt)*] $type:ty, $size:ty) => {
        const _: () = {
            use cipher::consts::U1;
            use cipher::{BlockCipherDecClosure, BlockCipherEncClosure};

            use crate::adapters::Blocks;

            impl<$($generics)*> cipher::BlockSizeUser for $type {
                type BlockSize = $size;
            }

            impl<$($generics)*> cipher::BlockCipherEncrypt for $type {
                fn encrypt_with_backend(&self, f: impl BlockCipherEncClosure<BlockSize = $size>) {
                    f.call(&Blocks::<_, _, U1>::new(|block: &mut [u8]| self.encrypt(block)));
                }
            }

            impl<$($generics)*> cipher::BlockCipherDecrypt for $type {
                fn decrypt_with_backend(&self, f: impl BlockCipherDecClosure<BlockSize = $size>) {
                    f.call(&Blocks::<_, _, U1>::new(|block: &mut [u8]| self.decrypt(block)));
                }
            }
        };
    };
}
pub(crate) use block_cipher;

/// Implements `UniversalHash` for a type with `absorb` and `output`.
macro_rules! hash {
    ($name:ident) => {
        const _: () = {
            use cipher::array::Array;
            use cipher::consts::{U16, U32};

            impl cipher::BlockSizeUser for $name {
                type BlockSize = U16;
            }

            impl universal_hash::UniversalHash for $name {
                fn update_with_backend(
                    &mut self,
                    f: impl universal_hash::UhfClosure<BlockSize = U16>,
                ) {
                    f.call(&mut crate::adapters::Blocks::<_, _, U32>::new(|data: &[u8]| {
                        self.absorb(data)
                    }));
                }

                fn update(&mut self, blocks: &[Array<u8, U16>]) {
                    self.absorb(Array::slice_as_flattened(blocks));
                }

                fn update_padded(&mut self, data: &[u8]) {
                    self.absorb(data);
                }

                fn finalize(self) -> Array<u8, U16> {
                    self.output().into()
                }
            }
        };
    };
}
pub(crate) use hash as universal_hash;

/// Declares a public tweakable cipher around a type with `new`, `encrypt` and `decrypt`.
macro_rules! tweakable_cipher {
    ($(#[$doc:meta])* $name:ident($inner:ty), key: $key_size:ty, tweak: $tweak_size:ty) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $name($inner);

        crate::impl_keyed!($name, $key_size, |key, backend| Self(<$inner>::new(key, backend)));

        const _: () = {
            use cipher::tweak::*;

            use crate::adapters::Tweaked;

            // Not generic, so that the cipher is compiled here and not in each caller.
            impl $name {
                fn encrypt(&self, tweak: &[u8], block: &mut Block) {
                    self.0.encrypt(tweak, block);
                }

                fn decrypt(&self, tweak: &[u8], block: &mut Block) {
                    self.0.decrypt(tweak, block);
                }
            }

            impl cipher::BlockSizeUser for $name {
                type BlockSize = U16;
            }

            impl TweakSizeUser for $name {
                type TweakSize = $tweak_size;
            }

            impl TweakBlockCipherEncrypt for $name {
                fn encrypt_with_backend(
                    &self,
                    f: impl TweakBlockCipherEncClosure<BlockSize = U16, TweakSize = $tweak_size>,
                ) {
                    f.call(&Tweaked::new(|tweak, block| self.encrypt(tweak, block)));
                }
            }

            impl TweakBlockCipherDecrypt for $name {
                fn decrypt_with_backend(
                    &self,
                    f: impl TweakBlockCipherDecClosure<BlockSize = U16, TweakSize = $tweak_size>,
                ) {
                    f.call(&Tweaked::new(|tweak, block| self.decrypt(tweak, block)));
                }
            }
        };
    };
}
pub(crate) use tweakable_cipher;
