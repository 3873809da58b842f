//! The public tweakable ciphers.

use cipher::array::Array;
use cipher::consts::{U16, U32};

use crate::api::parallel::ParallelTweakEncrypt;
use crate::base::Block;
use crate::engine::tweakable::Tweakable;
use crate::kernels::ciphers::deoxys::Deoxys;
use crate::kernels::ciphers::skinny::Skinny;

/// Declares a public tweakable cipher around a type with `new`, `encrypt` and `decrypt`.
macro_rules! tweakable_cipher {
    ($(#[$doc:meta])* $name:ident($inner:ty), key: $key_size:ty, tweak: $tweak_size:ty) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $name($inner);

        crate::impl_keyed!(on_demand $name, $key_size, |key, backend| Self(<$inner>::new(key, backend)));

        const _: () = {
            use cipher::tweak::*;

            use crate::api::tweakable_fn::{Inverse, TweakableFn};

            impl $name {
                crate::on_demand! {
                    fn encrypt(&self, tweak: &[u8], block: &mut Block) {
                        self.0.encrypt(tweak, block);
                    }

                    fn decrypt(&self, tweak: &[u8], block: &mut Block) {
                        self.0.decrypt(tweak, block);
                    }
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
                    f.call(&TweakableFn::new(|tweak: &Tweak<Self>, block: &mut Array<u8, U16>| self.encrypt(tweak, &mut block.0)));
                }
            }

            impl ParallelTweakEncrypt for $name {
                crate::on_demand! {
                    fn encrypt_each_block(&self, tweaks: &[Tweak<Self>], blocks: &mut [Array<u8, U16>]) {
                        self.0.encrypt_slices(Array::slice_as_flattened(tweaks), Array::slice_as_flattened_mut(blocks));
                    }
                }
            }

            impl TweakBlockCipherDecrypt for $name {
                fn decrypt_with_backend(
                    &self,
                    f: impl TweakBlockCipherDecClosure<BlockSize = U16, TweakSize = $tweak_size>,
                ) {
                    let decrypt = |tweak: &Tweak<Self>, block: &mut Array<u8, U16>| self.decrypt(tweak, &mut block.0);
                    f.call(&Inverse(TweakableFn::new(decrypt)));
                }
            }
        };
    };
}

tweakable_cipher! {
    /// Deoxys-BC-256: a 16-byte key and a 16-byte tweak.
    DeoxysBc256(Deoxys<15, 1>), key: U16, tweak: U16
}

tweakable_cipher! {
    /// Deoxys-BC-384 with a 16-byte key and a 32-byte tweak.
    DeoxysBc384(Deoxys<17, 2>), key: U16, tweak: U32
}

tweakable_cipher! {
    /// Deoxys-BC-384 with a 32-byte key and a 16-byte tweak.
    DeoxysBc384Key256(Deoxys<17, 1>), key: U32, tweak: U16
}

tweakable_cipher! {
    /// SKINNY-128-256: a 16-byte key and a 16-byte tweak.
    Skinny256(Skinny<48, 1>), key: U16, tweak: U16
}

tweakable_cipher! {
    /// SKINNY-128-384: a 16-byte key and a 32-byte tweak.
    Skinny384(Skinny<56, 2>), key: U16, tweak: U32
}
