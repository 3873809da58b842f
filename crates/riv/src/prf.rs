//! The pseudorandom functions that the generic modes take.

use aead::consts::U16;
use digest::Mac;
use mrae_primitives::cipher::BlockCipherEncrypt;
use mrae_primitives::universal_hash::UniversalHash;
use mrae_primitives::{impl_generic, impl_joined_key};

/// A keyed pseudorandom function on whole blocks. Any [`Mac`] with a 16-byte tag is accepted; it
/// must be pseudorandom, as CMAC is and Poly1305 is not.
pub trait Prf: Clone {
    /// Absorbs `data`, then the fewest zeros that make a multiple of 16 bytes.
    fn absorb_padded(&mut self, data: &[u8]);

    /// The function's value on all that was absorbed.
    fn output(self) -> [u8; 16];
}

impl<M: Mac<OutputSize = U16> + Clone> Prf for M {
    fn absorb_padded(&mut self, data: &[u8]) {
        self.update(data);
        self.update(&[0; 16][..data.len().wrapping_neg() % 16]);
    }

    fn output(self) -> [u8; 16] {
        self.finalize().into_bytes().into()
    }
}

/// The PRF that encrypts a universal hash, as the named types do with CLHASH and AES.
#[derive(Clone)]
pub struct HashThenEncrypt<H, E> {
    hash: H,
    cipher: E,
}

impl_generic!(HashThenEncrypt<H, E>);
impl_joined_key!(
    /// The key is that of the hash, then that of the cipher.
    [H, E] HashThenEncrypt<H, E>, |hash: H, cipher: E| Self { hash, cipher }
);

impl<H, E> HashThenEncrypt<H, E> {
    /// From parts with independent random keys. The hash must not have absorbed anything.
    pub fn new(hash: H, cipher: E) -> Self {
        Self { hash, cipher }
    }
}

impl<H, E> Prf for HashThenEncrypt<H, E>
where
    H: UniversalHash<BlockSize = U16> + Clone,
    E: BlockCipherEncrypt<BlockSize = U16> + Clone,
{
    fn absorb_padded(&mut self, data: &[u8]) {
        self.hash.update_padded(data);
    }

    fn output(self) -> [u8; 16] {
        let mut block = self.hash.finalize();
        self.cipher.encrypt_block(&mut block);
        block.into()
    }
}
