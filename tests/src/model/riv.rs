//! RIV, its two-pass form, and Toeplitz CLHASH.

use super::{Block, aes, block, pad, xor, xor_stream};

fn word(bytes: &[u8], i: usize) -> u64 {
    u64::from_le_bytes(bytes[8 * i..][..8].try_into().unwrap())
}

fn clmul(a: u64, b: u64) -> u128 {
    (0..64).filter(|i| a >> i & 1 == 1).fold(0, |sum, i| sum ^ u128::from(b) << i)
}

/// Modulo x^128 + x^2 + x.
fn mul_mod_q(a: u128, b: u128) -> u128 {
    (0..128).rev().fold(0, |sum, i| (sum << 1) ^ ((sum >> 127) * 0b110) ^ ((b >> i & 1) * a))
}

/// Modulo x^64 + x^4 + x^3 + x + 1.
fn mod_p(z: u128) -> u64 {
    (64..128).rev().fold(z, |z, i| z ^ ((z >> i & 1) * ((1 << 64 | 27) << (i - 64)))) as u64
}

pub fn clhash(key: &[u8], y: &[u8]) -> Block {
    let b = key.len() - 96;
    let lane = |t: usize| {
        let kp = u128::from_le_bytes(block(&key[b + 16 + 16 * t..][..16])) & u128::MAX >> 2;
        let (ka, kl) = (&key[b + 48 + 16 * t..], word(&key[b + 80..], t));
        let sums = y.chunks(b).map(|chunk| {
            let masked = |i| word(chunk, i) ^ word(key, i + 2 * t);
            (0..chunk.len() / 16).fold(0, |sum, i| sum ^ clmul(masked(2 * i), masked(2 * i + 1)))
        });
        let o = sums.reduce(|o, a| mul_mod_q(o, kp) ^ a).unwrap();
        let g = if y.len() <= b {
            o
        } else {
            clmul(o as u64 ^ word(ka, 0), (o >> 64) as u64 ^ word(ka, 1))
        };
        mod_p(g ^ clmul(kl, y.len() as u64)).to_le_bytes()
    };
    block(&[lane(0), lane(1)].concat())
}

/// The cipher key and the hash key, for chunks of `b` bytes.
pub fn derive_keys(key: &[u8], b: usize, two_pass: bool) -> (Vec<u8>, Vec<u8>) {
    let (aes, v) = (aes(key), u128::from(two_pass) + if b == 256 { 2 } else { 0 });
    let mut z = (0..).flat_map(|i: u128| aes((i | v << 120).to_le_bytes()));
    (z.by_ref().take(key.len()).collect(), z.take(b + 96).collect())
}

pub fn encode(domain: u64, nonce: &[u8], aad: &[u8], x: &[u8]) -> Vec<u8> {
    let header = [aad, nonce].concat();
    let lengths = [(domain << 60) + header.len() as u64, x.len() as u64].map(u64::to_be_bytes);
    [pad(&header), pad(x), lengths.concat()].concat()
}

pub fn ctr(key: &[u8], v: Block, x: &[u8]) -> Vec<u8> {
    let aes = aes(key);
    xor_stream(x, |i| aes(block(&xor(&v, &i.to_le_bytes()))))
}

pub fn riv<const B: usize>(key: &[u8], nonce: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
    let (k2, k1) = derive_keys(key, B, false);
    let f = |domain, x| aes(&k2)(clhash(&k1, &encode(domain, nonce, aad, x)));
    let iv = f(1, msg);
    let ciphertext = ctr(&k2, aes(&k2)(iv), msg);
    [&ciphertext[..], &xor(&f(2, &ciphertext), &iv)].concat()
}

pub fn two_pass<const B: usize>(key: &[u8], nonce: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
    let (k2, k1) = derive_keys(key, B, true);
    let iv = aes(&k2)(clhash(&k1, &encode(1, nonce, aad, msg)));
    [ctr(&k2, iv, msg), iv.to_vec()].concat()
}
