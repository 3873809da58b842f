//! Psi3 (Coron, Dodis, Mandal and Seurin): a cipher of twice the width from a tweakable one.

use cipher::array::Array;
use cipher::consts::{U16, U32};
use cipher::tweak::{TweakBlockCipherDecrypt, TweakBlockCipherEncrypt};

use crate::api::adapters::block_cipher;
use crate::{impl_generic, impl_joined_key};

/// A cipher with 32-byte blocks, in which each half is encrypted in turn with the other as tweak.
#[derive(Clone)]
pub struct Psi3<T>([T; 3]);

impl_generic!(Psi3<T>);
impl_joined_key!(
    /// The key is those of the three steps, in order.
    [T] Psi3<T>, |first: T, second: T, third: T| Self([first, second, third])
);
block_cipher!([T: TweakBlockCipherEncrypt<BlockSize = U16, TweakSize = U16> + TweakBlockCipherDecrypt] Psi3<T>, U32);

/// The tweak and the block of a step.
fn halves(block: &mut [u8], step: usize) -> (&Array<u8, U16>, &mut Array<u8, U16>) {
    let [first, second] = Array::slice_as_chunks_mut(block).0 else {
        unreachable!("the block has 32 bytes")
    };
    if step == 1 { (first, second) } else { (second, first) }
}

impl<T: TweakBlockCipherEncrypt<BlockSize = U16, TweakSize = U16> + TweakBlockCipherDecrypt>
    Psi3<T>
{
    /// From the ciphers of the three steps, which need independent random keys.
    pub fn new(ciphers: [T; 3]) -> Self {
        Self(ciphers)
    }

    fn encrypt(&self, block: &mut [u8]) {
        for (step, cipher) in self.0.iter().enumerate() {
            let (tweak, half) = halves(block, step);
            cipher.encrypt_block(tweak, half);
        }
    }

    fn decrypt(&self, block: &mut [u8]) {
        for (step, cipher) in self.0.iter().enumerate().rev() {
            let (tweak, half) = halves(block, step);
            cipher.decrypt_block(tweak, half);
        }
    }
}
