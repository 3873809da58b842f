//! The BLAKE2b permutation, the masks, and the four MEM modes.

use std::array::from_fn;

use super::{fit, xor};

pub type State = [u64; 16];

const GROUPS: [[usize; 4]; 8] = [
    [0, 4, 8, 12],
    [1, 5, 9, 13],
    [2, 6, 10, 14],
    [3, 7, 11, 15],
    [0, 5, 10, 15],
    [1, 6, 11, 12],
    [2, 7, 8, 13],
    [3, 4, 9, 14],
];

pub fn p(rounds: u64, mut s: State) -> State {
    for [a, b, c, d] in (0..rounds).flat_map(|_| GROUPS) {
        for (first, second) in [(32, 24), (16, 63)] {
            s[a] = s[a].wrapping_add(s[b]);
            s[d] = (s[d] ^ s[a]).rotate_right(first);
            s[c] = s[c].wrapping_add(s[d]);
            s[b] = (s[b] ^ s[c]).rotate_right(second);
        }
    }
    s
}

pub fn p_inverse(rounds: u64, mut s: State) -> State {
    for [a, b, c, d] in (0..rounds).flat_map(|_| GROUPS).rev() {
        for (first, second) in [(63, 16), (24, 32)] {
            s[b] = s[b].rotate_left(first) ^ s[c];
            s[c] = s[c].wrapping_sub(s[d]);
            s[d] = s[d].rotate_left(second) ^ s[a];
            s[a] = s[a].wrapping_sub(s[b]);
        }
    }
    s
}

/// `pad0`, as words.
pub fn words(bytes: &[u8]) -> State {
    let bytes = fit(bytes, 128);
    from_fn(|j| u64::from_le_bytes(bytes[8 * j..][..8].try_into().unwrap()))
}

pub fn bytes(s: State) -> Vec<u8> {
    s.map(u64::to_le_bytes).concat()
}

fn pad1(piece: &[u8]) -> State {
    words(&[piece, &[1]].concat())
}

fn add(a: State, b: State) -> State {
    from_fn(|j| a[j] ^ b[j])
}

fn initial(prefix: &[u8], parameters: [u64; 3], key: &[u8]) -> State {
    words(&[&fit(prefix, 72), &parameters.map(u64::to_le_bytes).concat(), key].concat())
}

pub fn offset_mask(l: u64, key: &[u8], nonce: &[u8]) -> State {
    p(l, initial(nonce, [0, l, 256], key))
}

fn alpha(s: State) -> State {
    from_fn(|j| if j < 15 { s[j + 1] } else { s[0].rotate_left(53) ^ s[5] << 13 })
}

pub fn mask(base: State, i0: usize, i1: usize, i2: usize) -> State {
    let s = (0..i0).fold(base, |s, _| alpha(s));
    let s = (0..i1).fold(s, |s, _| add(alpha(s), s));
    (0..i2).fold(s, |s, _| add(add(alpha(alpha(s)), alpha(s)), s))
}

pub fn e(l: u64, mask: State, block: State) -> State {
    add(p(l, add(block, mask)), mask)
}

pub fn opp<const L: u64>(key: &[u8], nonce: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
    let base = offset_mask(L, key, nonce);
    let (mut auth, mut checksum, mut output) = ([0; 16], [0; 16], Vec::new());
    for (i, piece) in aad.chunks(128).enumerate() {
        auth = add(auth, e(L, mask(base, i, (piece.len() < 128).into(), 0), pad1(piece)));
    }
    for (i, piece) in msg.chunks(128).enumerate() {
        output.extend(match piece.len() {
            128 => bytes(e(L, mask(base, i, 0, 1), words(piece))),
            _ => xor(piece, &bytes(e(L, mask(base, i, 1, 1), [0; 16]))),
        });
        checksum = add(checksum, pad1(piece));
    }
    let tag_mask =
        mask(base, msg.len() / 128, if msg.len().is_multiple_of(128) { 2 } else { 3 }, 1);
    [&output, &bytes(add(auth, e(L, tag_mask, checksum)))[..32]].concat()
}

/// The ciphertext, then the tag.
fn offset_stream(l: u64, mask: State, tag: &[u8], msg: &[u8]) -> Vec<u8> {
    let piece = |(piece, i): (&[u8], u64)| {
        let mut block = words(tag);
        block[15] = i;
        xor(piece, &bytes(e(l, mask, block)))
    };
    msg.chunks(128).zip(0..).flat_map(piece).chain(tag.iter().copied()).collect()
}

pub fn mro<const L: u64>(key: &[u8], nonce: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
    let (base, mut sum) = (offset_mask(L, key, nonce), [0; 16]);
    for (i1, data) in [aad, msg].into_iter().enumerate() {
        for (i, piece) in data.chunks(128).enumerate() {
            sum = add(sum, e(L, mask(base, i, i1, 0), pad1(piece)));
        }
        sum[14 + i1] ^= data.len() as u64;
    }
    offset_stream(L, mask(base, 0, 0, 1), &bytes(e(L, mask(base, 0, 2, 0), sum))[..32], msg)
}

/// The base mask and the tag.
fn sponge_mac(l: u64, key: &[u8], nonce: &[u8], aad: &[u8], msg: &[u8]) -> (State, Vec<u8>) {
    let base = p(l, initial(nonce, [l, 256, 0], key));
    let mut s =
        aad.chunks(128).chain(msg.chunks(128)).fold(base, |s, piece| p(l, add(s, words(piece))));
    s[0] ^= aad.len() as u64;
    s[1] ^= msg.len() as u64;
    (base, bytes(p(l, s))[..32].to_vec())
}

pub fn mrs<const L: u64>(key: &[u8], nonce: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
    let (_, tag) = sponge_mac(L, key, nonce, aad, msg);
    let (mut s, mut output) = (initial(&tag, [L, 256, 1], key), Vec::new());
    for part in msg.chunks(96) {
        s = add(p(L, s), words(part));
        output.extend(&bytes(s)[..part.len()]);
    }
    [output, tag].concat()
}

pub fn mrso<const L: u64>(key: &[u8], nonce: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
    let (base, tag) = sponge_mac(L, key, nonce, aad, msg);
    offset_stream(L, alpha(base), &tag, msg)
}
