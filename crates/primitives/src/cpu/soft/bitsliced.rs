//! The AES round on four blocks at once, as logic on bit planes.

use super::blocks::Words;
use crate::cpu::nibbles::NibbleMap;

/// Word `b` holds bit `b` of all 64 bytes, at position `16 * row + 4 * column + block`.
#[derive(Clone, Copy, Debug)]
pub struct Planes([u64; 8]);

/// The positions in a word whose bit `log` is clear.
const fn positions(log: u32) -> u64 {
    u64::MAX / ((1 << (1 << log)) + 1)
}

/// Exchanges bit `log` of the position in a word with the bit `stride` of the word's index.
#[cfg_attr(optimised, inline(always))]
fn exchange(words: &mut [u64], stride: usize, log: u32) {
    for i in 0..words.len() {
        if i & stride == 0 {
            let moved = (words[i] >> (1 << log) ^ words[i + stride]) & positions(log);
            words[i] ^= moved << (1 << log);
            words[i + stride] ^= moved;
        }
    }
}

/// Trades the column for the row, and leaves bit 2 of the bit number in the word's index.
macro_rules! exchange_within_blocks {
    ($words:expr, $($log:literal)+) => {$(exchange(&mut $words, 1, $log);)+};
}

/// Row `r` moves by `times * r` columns.
#[cfg_attr(optimised, inline(always))]
fn shift_rows(mut plane: u64, times: u32) -> u64 {
    let by_two =
        [0, 0x00ff_00ff_0000_0000, 0x00ff_0000_00ff_0000, 0x0000_00ff_00ff_0000][times as usize];
    let moved = (plane ^ plane >> 8) & by_two;
    plane ^= moved ^ moved << 8;
    if times.is_multiple_of(2) {
        return plane;
    }
    plane & 0x0000_ffff_0000_ffff
        | plane >> 4 & 0x0fff_0000_0fff_0000
        | plane << 12 & 0xf000_0000_f000_0000
}

/// Planes between rounds. ShiftRows costs as much as the S-box, so it is put off, and MixColumns
/// looks for its bytes where they still are: the fixslicing of Adomnicai and Peyrin (2020).
#[derive(Clone, Copy, Debug)]
pub struct State {
    planes: Planes,
    /// How many ShiftRows are owed, modulo 4.
    skew: u32,
}

impl State {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn new(planes: Planes) -> Self {
        Self { planes, skew: 0 }
    }

    /// A block in all four positions, lagging as the state does after `round` rounds.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn repeat(block: Words, round: usize) -> Self {
        let skew = round as u32 % 4;
        Self { planes: Planes::repeat(block, (4 - skew) % 4), skew }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn planes(self) -> Planes {
        if self.skew == 0 { self.planes } else { self.planes.shift_rows(self.skew) }
    }

    /// Both must owe equally many ShiftRows.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn add_key(self, key: Self) -> Self {
        Self { planes: self.planes.xor(key.planes), ..self }
    }

    /// The ShiftRows is put off like that of a round, so the two stay in step.
    #[inline]
    pub(super) fn rotate_and_shift_rows(self) -> Self {
        Self { planes: self.planes.rotate(1, self.skew), skew: (self.skew + 1) % 4 }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn map_linearly(self, map: &NibbleMap) -> Self {
        let mut planes = Planes([0; 8]);
        crate::unroll!(from in [0, 1, 2, 3, 4, 5, 6, 7] {
            let image = map.coefficients[from / 4][1 << (from % 4)];
            crate::unroll!(to in [0, 1, 2, 3, 4, 5, 6, 7] {
                if image >> to & 1 == 1 {
                    planes.0[to] ^= self.planes.0[from];
                }
            });
        });
        Self { planes, ..self }
    }

    pub(super) fn round(&mut self, key: &Self, mix: bool) {
        let planes = self.planes.sub_bytes();
        self.skew = (self.skew + 1) % 4;
        self.planes = match self.skew {
            _ if !mix => planes,
            0 => planes.mix_columns(0),
            1 => planes.mix_columns(1),
            2 => planes.mix_columns(2),
            _ => planes.mix_columns(3),
        }
        .xor(key.planes);
        if key.skew != self.skew {
            self.planes =
                self.planes.xor(key.planes).xor(key.planes.shift_rows(4 + key.skew - self.skew));
        }
    }
}

/// After the exchanges, plane `b` is in word `WORD_OF_PLANE[b]`.
const WORD_OF_PLANE: [usize; 8] = [0, 2, 4, 6, 1, 3, 5, 7];
const FIRST_BLOCK: u64 = u64::MAX / 15;

impl Planes {
    pub(super) fn slice([[a, b], [c, d], [e, f], [g, h]]: [Words; 4]) -> Self {
        let mut words = [a, b, c, d, e, f, g, h];
        exchange_within_blocks!(words, 3 4 5 2);
        exchange(&mut words, 2, 0);
        exchange(&mut words, 4, 1);
        Self(core::array::from_fn(|b| words[WORD_OF_PLANE[b]]))
    }

    pub(super) fn unslice(self) -> [Words; 4] {
        let mut words = [0; 8];
        for b in 0..8 {
            words[WORD_OF_PLANE[b]] = self.0[b];
        }
        exchange(&mut words, 4, 1);
        exchange(&mut words, 2, 0);
        exchange_within_blocks!(words, 2 5 4 3);
        let [a, b, c, d, e, f, g, h] = words;
        [[a, b], [c, d], [e, f], [g, h]]
    }

    /// [`Self::slice`] of four equal blocks and `shifts` ShiftRows, at a third of the cost.
    #[inline(never)]
    fn repeat(mut words: Words, shifts: u32) -> Self {
        exchange_within_blocks!(words, 3 4 5 2);
        words = [shift_rows(words[0], shifts), shift_rows(words[1], shifts)];
        Self(core::array::from_fn(|b| {
            let bits = words[b / 4] >> (b % 4) & FIRST_BLOCK;
            (bits << 4).wrapping_sub(bits)
        }))
    }

    /// The first block of [`Self::unslice`].
    #[inline(never)]
    pub(super) fn first(self) -> Words {
        let mut words = [0; 2];
        for b in 0..8 {
            words[b / 4] |= (self.0[b] & FIRST_BLOCK) << (b % 4);
        }
        exchange_within_blocks!(words, 2 5 4 3);
        words
    }

    /// MixColumns for planes that lag `skew` ShiftRows behind.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn mix_columns(self, skew: u32) -> Self {
        let next = self.rotate(1, skew);
        let pairs = self.xor(next);
        pairs.double().xor(next).xor(pairs.rotate(2, 2 * skew % 4))
    }

    #[cfg_attr(optimised, inline(always))]
    fn map(mut self, f: impl Fn(u64) -> u64) -> Self {
        for b in 0..8 {
            self.0[b] = f(self.0[b]);
        }
        self
    }

    #[cfg_attr(optimised, inline(always))]
    fn xor(mut self, other: Self) -> Self {
        for b in 0..8 {
            self.0[b] ^= other.0[b];
        }
        self
    }

    /// Multiplies every byte by two in the AES field.
    #[cfg_attr(optimised, inline(always))]
    fn double(self) -> Self {
        let [b0, b1, b2, b3, b4, b5, b6, b7] = self.0;
        Self([b7, b0 ^ b7, b1, b2 ^ b7, b3 ^ b7, b4, b5, b6])
    }

    /// Brings the byte that is `rows` down and `columns` to the right.
    #[cfg_attr(optimised, inline(always))]
    fn rotate(self, rows: u32, columns: u32) -> Self {
        let (bits, near) = (16 * rows + 4 * columns, u64::MAX / 0xffff * (0xffff >> (4 * columns)));
        self.map(|plane| plane.rotate_right(bits) & near | plane.rotate_right(bits - 16) & !near)
    }

    /// ShiftRows, `times` times over.
    pub(super) fn shift_rows(self, times: u32) -> Self {
        match times % 4 {
            0 => self,
            1 => self.map(|plane| shift_rows(plane, 1)),
            2 => self.map(|plane| shift_rows(plane, 2)),
            _ => self.map(|plane| shift_rows(plane, 3)),
        }
    }

    /// The inverse matrix is the forward one times the circulant (5, 0, 4, 0).
    pub(super) fn inv_mix_columns(self) -> Self {
        self.xor(self.xor(self.rotate(2, 0)).double().double()).mix_columns(0)
    }

    /// The S-box is an inversion and then an affine map, and an inversion undoes itself.
    pub(super) fn inv_sub_bytes(self) -> Self {
        let undo_affine = |Self(x): Self| {
            let constant = |b: usize| if 0x05 >> b & 1 == 1 { u64::MAX } else { 0 };
            Self(core::array::from_fn(|b| {
                x[(b + 2) % 8] ^ x[(b + 5) % 8] ^ x[(b + 7) % 8] ^ constant(b)
            }))
        };
        undo_affine(undo_affine(self).sub_bytes())
    }

    /// The circuit of Boyar and Peralta, "A new combinational logic minimization technique with
    /// applications to cryptology" (SEA 2010): inversion in a tower of fields, in 32 ANDs.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn sub_bytes(self) -> Self {
        let [b0, b1, b2, b3, b4, b5, b6, b7] = self.0;

        // The two halves of the byte over GF(16), as the nine sums that Karatsuba multiplies.
        let (b65, b42, b71, b74, b72) = (b6 ^ b5, b4 ^ b2, b7 ^ b1, b7 ^ b4, b7 ^ b2);
        let b650 = b65 ^ b0;
        let common = b71 ^ b42 ^ b3;
        let (p0, linear0) = (common ^ b2, common ^ b6);
        let (p6, p8) = (linear0 ^ b74, p0 ^ b65);
        let p = [p0, p0 ^ b0, b0, b65 ^ p6, b650, b0 ^ p6, p6, p8 ^ p6, p8];
        let q4 = b650 ^ b1;
        let q = [b71 ^ b42, q4 ^ b72, b650 ^ b4, b71, q4, b650 ^ b7, b74, b42, b72];

        // The norm, in GF(16).
        let m: [u64; 9] = core::array::from_fn(|i| p[i] & q[i]);
        let (odd, even) = (m[7] ^ m[6], m[8] ^ m[6]);
        let n0 = m[1] ^ m[0] ^ odd ^ linear0;
        let n1 = m[2] ^ m[0] ^ even ^ p8 ^ b72;
        let n2 = m[4] ^ m[3] ^ odd ^ b71 ^ p[3];
        let n3 = m[5] ^ m[3] ^ even ^ b7 ^ p[3];

        // Its inverse.
        let (n01, n0n2) = (n0 ^ n1, n0 & n2);
        let shared = n3 ^ n0n2;
        let i5 = (n01 & shared) ^ n1;
        let i2 = ((n1 ^ n0n2) & (n2 ^ n3)) ^ n3;
        let correction = n3 & (shared ^ i2);
        let i1 = correction ^ n2 ^ i2;
        let i4 = n01 ^ (i5 & (shared ^ correction));
        let (i6, i8) = (i5 ^ i2, i4 ^ i1);
        let inverse = [i2 ^ i1, i1, i2, i5 ^ i4, i4, i5, i6, i6 ^ i8, i8];

        // Both halves times that inverse, then back to the AES basis through the affine map.
        let u: [u64; 9] = core::array::from_fn(|i| inverse[i] & p[i]);
        let v: [u64; 9] = core::array::from_fn(|i| inverse[i] & q[i]);
        let (v67, u5v4, u03) = (v[6] ^ v[7], u[5] ^ v[4], u[0] ^ u[3]);
        let (a, b, c) = (u[2] ^ v[3] ^ u03, u[4] ^ v67, u[3] ^ u[6] ^ u[7]);
        let (d, e) = (u[7] ^ u[8] ^ b, v[0] ^ v[1] ^ b);
        let (f, g, h) = (u[4] ^ c, v[5] ^ a ^ d, u[1] ^ e);
        Self([
            !(u5v4 ^ v67 ^ a),
            !(v[3] ^ u5v4 ^ d),
            v[1] ^ v[2] ^ g,
            u[2] ^ u[5] ^ h,
            u03 ^ h,
            !(v[7] ^ v[8] ^ f ^ g),
            !(f ^ u03 ^ h),
            c ^ e,
        ])
    }
}
