//! DCT with the repaired hash.

use super::tweakable::{aes_round, deoxys};
use super::{Block, block, pad, xor, xor_stream};

pub fn multiply(a: u128, b: u128) -> u128 {
    (0..128).rev().fold(0, |sum, i| (sum << 1) ^ ((sum >> 127) * 0x87) ^ ((b >> i & 1) * a))
}

pub fn elements(bytes: &[u8]) -> Vec<u128> {
    bytes.chunks(16).map(|bytes| u128::from_le_bytes(block(bytes))).collect()
}

/// The recursive definition.
pub fn brw(k: u128, w: &[u128]) -> u128 {
    match *w {
        [] => 0,
        [a] => a,
        [a, b] => multiply(a, k) ^ b,
        [a, b, c] => multiply(a ^ k, b ^ multiply(k, k)) ^ c,
        _ => {
            let log = w.len().ilog2();
            let (s, k_to_s) = (1 << log, (0..log).fold(k, |power, _| multiply(power, power)));
            multiply(brw(k, &w[..s - 1]), w[s - 1] ^ k_to_s) ^ brw(k, &w[s..])
        }
    }
}

pub fn lengths(aad: &[u8], msg: &[u8]) -> Vec<u8> {
    [aad, msg].map(|data| (data.len() as u64).to_be_bytes()).concat()
}

/// Sixteen bytes of hash for each sixteen of key.
pub fn hash(keys: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
    let (w, l) = (elements(&[pad(aad), pad(msg)].concat()), elements(&lengths(aad, msg))[0]);
    elements(keys)
        .into_iter()
        .flat_map(|k| multiply(k, multiply(k, brw(k, &w)) ^ l).to_le_bytes())
        .collect()
}

pub fn simpira(key: &[u8], y: &[u8]) -> Vec<u8> {
    let mut halves = [block(&xor(&y[..16], key)), block(&y[16..])];
    for c in 1..=15 {
        let constant: Block =
            std::array::from_fn(
                |i| if i % 4 == 0 { c ^ [0x02, 0x12, 0x22, 0x32][i / 4] } else { 0 },
            );
        let (from, to) = if c % 2 == 1 { (0, 1) } else { (1, 0) };
        let f = aes_round(block(&xor(&aes_round(halves[from]), &constant)));
        halves[to] = block(&xor(&halves[to], &f));
    }
    [&xor(&halves[0], key)[..], &halves[1]].concat()
}

pub fn psi3(keys: &[u8], y: &[u8]) -> Vec<u8> {
    let y0 = deoxys(&keys[..16], &y[16..], block(&y[..16]));
    let y1 = deoxys(&keys[16..32], &y0, block(&y[16..]));
    [deoxys(&keys[32..], &y1, y0), y1].concat()
}

/// K0 to K5.
pub fn subkeys(key: &[u8], t: usize, psi3: bool) -> Vec<u8> {
    let d = [&[0; 14][..], &[psi3.into(), t as u8 - 16]].concat();
    (0..6u128).flat_map(|i| deoxys(key, &d, i.to_be_bytes())).collect()
}

pub fn dct<const T: usize, const PSI3: bool>(
    key: &[u8],
    _: &[u8],
    aad: &[u8],
    msg: &[u8],
) -> Vec<u8> {
    let keys = subkeys(key, T, PSI3);
    let (head, right) = msg.split_at(32 - T);
    let y = xor(&[&[0; T], head].concat(), &hash(&keys[..32], aad, right));
    let left = if PSI3 { psi3(&keys[48..], &y) } else { simpira(&keys[48..64], &y) };
    let tweak = u128::from_be_bytes(block(&left[16..])) | 1 << 127;
    let right = xor_stream(right, |i| {
        deoxys(&keys[32..48], &(tweak ^ i).to_be_bytes(), block(&left[..16]))
    });
    [left, right].concat()
}
