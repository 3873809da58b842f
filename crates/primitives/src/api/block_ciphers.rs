//! The public block ciphers.

use cipher::consts::{U16, U32};
use cipher::{BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser};

use crate::api::adapters::{BlockFn, block_cipher};
use crate::base::{Block, Secret};
use crate::cpu::Backend;
use crate::impl_keyed;
use crate::kernels::ciphers::aes::RoundKeys;
use crate::kernels::ciphers::simpira::simpira;

macro_rules! aes {
    ($(#[$doc:meta])* $name:ident, $key_size:ty, $keys:literal) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $name {
            keys: RoundKeys<$keys>,
            backend: Backend,
        }

        impl_keyed!(on_demand $name, $key_size, |key, backend| Self { keys: RoundKeys::new(key, backend), backend });

        impl $name {
            crate::on_demand! {
                fn encrypt_bytes(&self, blocks: &mut [u8]) {
                    with_aes!(self.backend, |cpu| self.keys.encrypt_blocks(cpu, blocks))
                }
            }
        }

        impl BlockSizeUser for $name {
            type BlockSize = U16;
        }

        impl BlockCipherEncrypt for $name {
            fn encrypt_with_backend(&self, f: impl BlockCipherEncClosure<BlockSize = U16>) {
                f.call(&BlockFn::<_, _, U32>::new(|blocks: &mut [u8]| self.encrypt_bytes(blocks)));
            }
        }
    };
}

aes! {
    /// AES-128, encryption only.
    Aes128, U16, 11
}

aes! {
    /// AES-256, encryption only.
    Aes256, U32, 15
}

/// Simpira with 32-byte blocks, and a 16-byte key XORed into the first half before and after.
///
/// With a key on one half only, this is **not a general-purpose block cipher**: `d` chosen blocks
/// and `2^128 / d` work find the key. DCT gives an attacker no such choice.
#[derive(Clone)]
pub struct Simpira {
    key: Secret<Block>,
    backend: Backend,
}

impl_keyed!(on_demand Simpira,
    U16,
    |key, backend| Self { key: Secret(key.0), backend }
);
block_cipher!([] Simpira, U32);

impl Simpira {
    crate::on_demand! {
        fn encrypt(&self, block: &mut [u8]) {
            with_narrow_aes!(self.backend, |cpu| simpira(cpu, &self.key, false, block));
        }

        fn decrypt(&self, block: &mut [u8]) {
            with_narrow_aes!(self.backend, |cpu| simpira(cpu, &self.key, true, block));
        }
    }
}
