//! AES-SIV, with blocks as big-endian integers.

use super::{aes, block, fit, xor_stream};

fn number(bytes: &[u8]) -> u128 {
    u128::from_be_bytes(block(bytes))
}

fn dbl(x: u128) -> u128 {
    (x << 1) ^ ((x >> 127) * 0x87)
}

fn padded(short: &[u8]) -> u128 {
    number(&fit(&[short, &[0x80]].concat(), 16))
}

fn cmac(key: &[u8], data: &[u8]) -> u128 {
    let aes = aes(key);
    let e = |x: u128| number(&aes(x.to_be_bytes()));
    let mut blocks = Vec::from_iter(data.chunks(16));
    let last = match blocks.pop().unwrap_or(&[]) {
        whole if whole.len() == 16 => number(whole) ^ dbl(e(0)),
        short => padded(short) ^ dbl(dbl(e(0))),
    };
    blocks.into_iter().map(number).chain([last]).fold(0, |state, block| e(state ^ block))
}

pub fn with_fields(key: &[u8], fields: &[&[u8]], msg: &[u8]) -> Vec<u8> {
    let (k1, k2) = key.split_at(key.len() / 2);
    let d = fields.iter().fold(cmac(k1, &[0; 16]), |d, field| dbl(d) ^ cmac(k1, field));
    let t = match msg.split_last_chunk::<16>() {
        Some((start, end)) => [start, &(number(end) ^ d).to_be_bytes()].concat(),
        None => (dbl(d) ^ padded(msg)).to_be_bytes().into(),
    };
    let (v, aes) = (cmac(k1, &t), aes(k2));
    let q = v & !(1 << 63) & !(1 << 31);
    [&v.to_be_bytes()[..], &xor_stream(msg, |i| aes(q.wrapping_add(i).to_be_bytes()))].concat()
}

pub fn deterministic(key: &[u8], _: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
    with_fields(key, &[aad], msg)
}

pub fn with_nonce(key: &[u8], nonce: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
    with_fields(key, &[aad, nonce], msg)
}
