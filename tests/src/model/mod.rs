//! Slow, obvious models that follow `docs/formats/` line by line. They share no code with the
//! product, and are not constant time.

#![allow(missing_docs)]

pub mod dct;
pub mod gcm_siv;
pub mod mem;
pub mod riv;
pub mod siv;
pub mod tweakable;
pub mod zmac;

use aes::cipher::{BlockCipherEncrypt, KeyInit};

pub type Block = [u8; 16];

/// AES under a key of 16, 24 or 32 bytes.
pub fn aes(key: &[u8]) -> Box<dyn Fn(Block) -> Block> {
    fn keyed<C>(key: &[u8]) -> Box<dyn Fn(Block) -> Block>
    where
        C: KeyInit + BlockCipherEncrypt<BlockSize = aes::cipher::consts::U16> + 'static,
    {
        let cipher = C::new_from_slice(key).unwrap();
        Box::new(move |mut block| {
            cipher.encrypt_block((&mut block).into());
            block
        })
    }
    match key.len() {
        16 => keyed::<aes::Aes128>(key),
        24 => keyed::<aes::Aes192>(key),
        _ => keyed::<aes::Aes256>(key),
    }
}

pub fn block(bytes: &[u8]) -> Block {
    bytes.try_into().unwrap()
}

/// `data`, then the fewest zeros that make whole blocks.
pub fn pad(data: &[u8]) -> Vec<u8> {
    fit(data, data.len().next_multiple_of(16))
}

/// `data`, cut or filled with zeros to `len` bytes.
pub fn fit(data: &[u8], len: usize) -> Vec<u8> {
    let mut data = data.to_vec();
    data.resize(len, 0);
    data
}

/// As long as the shorter input.
pub fn xor(a: &[u8], b: &[u8]) -> Vec<u8> {
    a.iter().zip(b).map(|(a, b)| a ^ b).collect()
}

/// `data` XOR `keystream(0) || keystream(1) || ...`.
pub fn xor_stream(data: &[u8], keystream: impl Fn(u128) -> Block) -> Vec<u8> {
    data.chunks(16).zip(0..).flat_map(|(piece, i)| xor(piece, &keystream(i))).collect()
}
