//! GCM-SIV of 2015, and RFC 8452.

use super::{Block, aes, block, fit, pad, xor, xor_stream};

/// Bit by bit, with the coefficient of x^0 in the top bit.
pub fn ghash(key: &[u8], data: &[u8]) -> Block {
    let step = |y: u128, x: &[u8]| {
        let (y, mut h, mut product) =
            (y ^ u128::from_be_bytes(block(x)), u128::from_be_bytes(block(key)), 0);
        for bit in (0..128).rev() {
            product ^= (y >> bit & 1) * h;
            h = (h >> 1) ^ ((h & 1) * (0xe1 << 120));
        }
        product
    };
    data.chunks(16).fold(0, step).to_be_bytes()
}

/// Bit by bit, dividing by x after each.
pub fn polyval(key: &[u8], data: &[u8]) -> Block {
    let h = u128::from_le_bytes(block(key));
    let step = |y: u128, x: &[u8]| {
        let (y, mut product) = (y ^ u128::from_le_bytes(block(x)), 0);
        for bit in 0..128 {
            product ^= (y >> bit & 1) * h;
            product = (product >> 1) ^ ((product & 1) * (0xe1 << 120));
        }
        product
    };
    data.chunks(16).fold(0, step).to_le_bytes()
}

fn hash_2015(key: &[u8], aad: &[u8], msg: &[u8]) -> Block {
    let bits = |data: &[u8]| (8 * data.len() as u64).to_be_bytes().to_vec();
    ghash(key, &[pad(aad), pad(msg), bits(aad), bits(msg)].concat())
}

fn ctr_2015(key: &[u8], prefix: &[u8], msg: &[u8]) -> Vec<u8> {
    let aes = aes(key);
    xor_stream(msg, |j| aes(block(&[&prefix[..12], &(j as u32).to_be_bytes()].concat())))
}

pub fn three_keys(key: &[u8], nonce: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
    let tag = aes(&key[16..32])(block(&xor(&hash_2015(&key[..16], aad, msg), nonce)));
    [ctr_2015(&key[32..], &tag, msg), tag.to_vec()].concat()
}

pub fn two_keys(key: &[u8], nonce: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
    let mut v = block(&xor(&hash_2015(&key[..16], aad, msg), &[&[0], nonce].concat()));
    v[0] &= 0x7f;
    let tag = aes(&key[16..])(v);
    let mut prefix = tag;
    prefix[0] |= 0x80;
    [ctr_2015(&key[16..], &prefix, msg), tag.to_vec()].concat()
}

pub fn one_key(key: &[u8], nonce: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
    two_keys(&[0, 1].map(|i: u128| aes(key)(i.to_be_bytes())).concat(), nonce, aad, msg)
}

pub fn rfc8452_ctr(key: &[u8], tag: Block, msg: &[u8]) -> Vec<u8> {
    let (aes, t) = (aes(key), u32::from_le_bytes(tag[..4].try_into().unwrap()));
    xor_stream(msg, |j| {
        aes(block(
            &[&t.wrapping_add(j as u32).to_le_bytes(), &tag[4..15], &[tag[15] | 0x80]].concat(),
        ))
    })
}

pub fn rfc8452(key: &[u8], nonce: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
    let d = |i: u32| aes(key)(block(&[&i.to_le_bytes(), nonce].concat()))[..8].to_vec();
    let hash_key = [d(0), d(1)].concat();
    let cipher_key: Vec<u8> = (2..6).flat_map(d).take(key.len()).collect();

    let bits = |data: &[u8]| (8 * data.len() as u64).to_le_bytes().to_vec();
    let hash = polyval(&hash_key, &[pad(aad), pad(msg), bits(aad), bits(msg)].concat());
    let mut v = block(&xor(&hash, &fit(nonce, 16)));
    v[15] &= 0x7f;
    let tag = aes(&cipher_key)(v);
    [rfc8452_ctr(&cipher_key, tag, msg), tag.to_vec()].concat()
}
