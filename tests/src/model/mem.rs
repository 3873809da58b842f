//! The permutations, the masks, and the five MEM modes at any width.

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

pub fn words(bytes: &[u8]) -> State {
    let bytes = fit(bytes, 128);
    from_fn(|j| u64::from_le_bytes(bytes[8 * j..][..8].try_into().unwrap()))
}

pub fn bytes(s: State) -> Vec<u8> {
    s.map(u64::to_le_bytes).concat()
}

pub fn blake2b<const L: u64>(block: &[u8]) -> Vec<u8> {
    bytes(p(L, words(block)))
}

pub fn chacha20(block: &[u8]) -> Vec<u8> {
    let mut s: [u32; 16] = from_fn(|j| u32::from_le_bytes(block[4 * j..][..4].try_into().unwrap()));
    for [a, b, c, d] in (0..10).flat_map(|_| GROUPS) {
        for (first, second) in [(16, 12), (8, 7)] {
            s[a] = s[a].wrapping_add(s[b]);
            s[d] = (s[d] ^ s[a]).rotate_left(first);
            s[c] = s[c].wrapping_add(s[d]);
            s[b] = (s[b] ^ s[c]).rotate_left(second);
        }
    }
    s.map(u32::to_le_bytes).concat()
}

/// One step of the mask function with that name, such as `1600-64a`.
pub fn alpha(row: &str, mask: &[u8]) -> Vec<u8> {
    let w: usize = row.split_once('-').unwrap().1.trim_end_matches(['a', 'b']).parse().unwrap();
    let x = |i: usize| u64::from_le_bytes(fit(&mask[i * w / 8..][..w / 8], 8).try_into().unwrap());
    let rotl = |r: usize| x(0) << r | x(0) >> (w - r);
    let pair = |i: usize, s: usize| (x(i - 1) >> s) ^ (x(i) << (w - s));
    let new = match row {
        "128-8" => rotl(2) ^ pair(4, 3),
        "128-32a" => rotl(15) ^ pair(1, 11),
        "128-32b" => rotl(5) ^ x(1) ^ (x(1) << 13),
        "128-64a" => rotl(11) ^ x(1) ^ (x(1) << 13),
        "128-64b" => rotl(4) ^ pair(1, 25),
        "256-32a" => rotl(17) ^ x(5) ^ (x(5) >> 13),
        "256-32b" => rotl(15) ^ pair(1, 13),
        "256-64" => rotl(3) ^ (x(3) >> 5),
        "512-32" => rotl(5) ^ (x(3) >> 7),
        "512-64" => rotl(29) ^ (x(1) << 9),
        "800-32a" => rotl(25) ^ x(21) ^ (x(21) >> 13),
        "800-32b" => rotl(11) ^ pair(6, 5),
        "1024-8a" => rotl(1) ^ x(125) ^ (x(125) >> 5),
        "1024-8b" => rotl(5) ^ pair(11, 1),
        "1024-64" => rotl(53) ^ (x(5) << 13),
        "1280-64" => rotl(25) ^ (x(7) << 49),
        "1600-32" => rotl(3) ^ (x(23) >> 3),
        "1600-64a" => rotl(55) ^ x(21) ^ (x(21) << 21),
        "1600-64b" => rotl(14) ^ pair(1, 13),
        _ => panic!("no row {row}"),
    };
    [&mask[w / 8..], &new.to_le_bytes()[..w / 8]].concat()
}

fn le(x: usize) -> [u8; 8] {
    (x as u64).to_le_bytes()
}

/// A permutation with its round count and its mask function.
#[derive(Clone, Copy, Debug)]
pub struct Instance {
    pub p: fn(&[u8]) -> Vec<u8>,
    pub l: usize,
    pub row: &'static str,
}

pub const BLAKE2B_4: Instance = Instance { p: blake2b::<4>, l: 4, row: "1024-64" };
pub const BLAKE2B_6: Instance = Instance { p: blake2b::<6>, l: 6, row: "1024-64" };
pub const CHACHA20: Instance = Instance { p: chacha20, l: 10, row: "512-64" };

impl Instance {
    /// Bytes in a block.
    pub fn b(self) -> usize {
        self.row.split_once('-').unwrap().0.parse::<usize>().unwrap() / 8
    }

    /// `front`, zeros and `back`.
    fn block(self, front: &[u8], back: &[u8]) -> Vec<u8> {
        assert!(front.len() + back.len() <= self.b());
        [&fit(front, self.b() - back.len()), back].concat()
    }

    fn pad1(self, piece: &[u8]) -> Vec<u8> {
        fit(&[piece, &[1]].concat(), self.b())
    }

    pub fn offset_mask(self, key: &[u8], nonce: &[u8]) -> Vec<u8> {
        match self.b() {
            16 | 32 => (self.p)(&[nonce, key].concat()),
            _ => (self.p)(&self.block(nonce, &[&le(self.l), &le(256), key].concat())),
        }
    }

    pub fn mask(self, base: &[u8], i0: usize, i1: usize, i2: usize) -> Vec<u8> {
        let alpha = |s: &[u8]| alpha(self.row, s);
        let s = (0..i0).fold(base.to_vec(), |s, _| alpha(&s));
        let s = (0..i1).fold(s, |s, _| xor(&alpha(&s), &s));
        (0..i2).fold(s, |s, _| xor(&xor(&alpha(&alpha(&s)), &alpha(&s)), &s))
    }

    pub fn e(self, mask: &[u8], block: &[u8]) -> Vec<u8> {
        xor(&(self.p)(&xor(block, mask)), mask)
    }

    /// The pieces of `data`, each with `mask(i, 0, 0)`.
    fn pieces<'a>(self, base: &[u8], data: &'a [u8]) -> impl Iterator<Item = (&'a [u8], Vec<u8>)> {
        let masks = std::iter::successors(Some(base.to_vec()), move |s| Some(alpha(self.row, s)));
        data.chunks(self.b()).zip(masks)
    }

    pub fn opp(self, key: &[u8], nonce: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
        let (b, base) = (self.b(), self.offset_mask(key, nonce));
        let (mut auth, mut checksum, mut output) = (vec![0; b], vec![0; b], Vec::new());
        for (piece, s) in self.pieces(&base, aad) {
            auth = xor(
                &auth,
                &self.e(&self.mask(&s, 0, (piece.len() < b).into(), 0), &self.pad1(piece)),
            );
        }
        for (piece, s) in self.pieces(&base, msg) {
            output.extend(match piece.len() == b {
                true => self.e(&self.mask(&s, 0, 0, 1), piece),
                false => xor(piece, &self.e(&self.mask(&s, 0, 1, 1), &vec![0; b])),
            });
            checksum = xor(&checksum, &self.pad1(piece));
        }
        let tag_mask =
            self.mask(&base, msg.len() / b, if msg.len().is_multiple_of(b) { 2 } else { 3 }, 1);
        [&output, &xor(&auth, &self.e(&tag_mask, &checksum))[..32]].concat()
    }

    /// The base mask and the tag.
    fn offset_mac(self, key: &[u8], nonce: &[u8], aad: &[u8], msg: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let base = self.offset_mask(key, nonce);
        let mut sum = self.block(&[], &[le(aad.len()), le(msg.len())].concat());
        for (i1, data) in [aad, msg].into_iter().enumerate() {
            for (piece, s) in self.pieces(&base, data) {
                sum = xor(&sum, &self.e(&self.mask(&s, 0, i1, 0), &self.pad1(piece)));
            }
        }
        let tag = fit(&self.e(&self.mask(&base, 0, 2, 0), &sum), 32);
        (base, tag)
    }

    /// The same.
    fn sponge_mac(self, key: &[u8], nonce: &[u8], aad: &[u8], msg: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let base = (self.p)(&self.block(nonce, &[&le(self.l), &le(256), &le(0), key].concat()));
        let (b, lengths) = (self.b(), [le(aad.len()), le(msg.len())].concat());
        let pieces = aad.chunks(b).chain(msg.chunks(b)).chain([&lengths[..]]);
        let s = pieces.fold(base.clone(), |s, piece| (self.p)(&xor(&s, &fit(piece, b))));
        (base, fit(&s, 32))
    }

    /// The ciphertext, then the tag.
    fn offset_stream(self, mask: &[u8], tag: &[u8], msg: &[u8]) -> Vec<u8> {
        let piece = |(i, piece)| xor(piece, &self.e(mask, &self.block(tag, &le(i))));
        msg.chunks(self.b()).enumerate().flat_map(piece).chain(tag.iter().copied()).collect()
    }

    /// The same.
    fn sponge_cipher(self, key: &[u8], tag: &[u8], msg: &[u8]) -> Vec<u8> {
        let mut s = self.block(tag, &[&le(self.l), &le(256), &le(1), key].concat());
        let mut output = Vec::new();
        for part in msg.chunks(self.b() - 32) {
            s = xor(&(self.p)(&s), &fit(part, self.b()));
            output.extend(&s[..part.len()]);
        }
        [&output, tag].concat()
    }

    pub fn mro(self, key: &[u8], nonce: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
        let (base, tag) = self.offset_mac(key, nonce, aad, msg);
        self.offset_stream(&self.mask(&base, 0, 0, 1), &tag, msg)
    }

    pub fn mrs(self, key: &[u8], nonce: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
        self.sponge_cipher(key, &self.sponge_mac(key, nonce, aad, msg).1, msg)
    }

    pub fn mrso(self, key: &[u8], nonce: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
        let (base, tag) = self.sponge_mac(key, nonce, aad, msg);
        self.offset_stream(&alpha(self.row, &base), &tag, msg)
    }

    pub fn mros(self, key: &[u8], nonce: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
        self.sponge_cipher(key, &self.offset_mac(key, nonce, aad, msg).1, msg)
    }
}

/// One mode of an [`Instance`], as a model.
#[macro_export]
macro_rules! mode {
    ($mode:ident over $instance:expr) => {
        |key, nonce, aad, msg| $instance.$mode(key, nonce, aad, msg)
    };
}
