//! The AES round as logic on bit planes, for integers and for vectors alike.
//!
//! Plane `b` holds bit `b` of every byte of several blocks. The S-box is then a circuit between the
//! eight planes, and MixColumns moves bits within each. ShiftRows would cost about as much again, so
//! it is put off, and MixColumns looks for its bytes where they still are. That is the fixslicing of
//! Adomnicai and Peyrin (2020). The *skew* is the number of ShiftRows that are owed, modulo 4.

use core::ops::{BitAnd, BitXor};

use crate::unroll;

/// One bit of every byte of some blocks. Where in it each byte is, is up to the type.
pub trait Plane: Copy + BitXor<Output = Self> + BitAnd<Output = Self> {
    fn complement(self) -> Self;
    /// Brings the byte that is `rows` down and `columns` to the right. `rows` is 1 or 2.
    fn rotate(self, rows: u32, columns: u32) -> Self;
    /// ShiftRows, a constant number of times from 1 to 3.
    fn shift_rows(self, times: u32) -> Self;
}

#[derive(Clone, Copy, Debug)]
pub struct Planes<P>(pub(super) [P; 8]);

/// The planes for which `$b` is 0 to 7. A loop would keep them in memory when optimising for size.
macro_rules! planes {
    (|$b:ident| $plane:expr) => {
        planes!(@ $b, $plane, 0 1 2 3 4 5 6 7)
    };
    (@ $b:ident, $plane:expr, $($number:literal)+) => {
        Planes([$({
            let $b: usize = $number;
            $plane
        }),+])
    };
}
pub(super) use planes;

#[cfg_attr(optimised, inline(always))]
fn products<P: Plane>(mut a: [P; 9], b: [P; 9]) -> [P; 9] {
    unroll!(i in [0, 1, 2, 3, 4, 5, 6, 7, 8] { a[i] = a[i] & b[i] });
    a
}

impl<P: Plane> Planes<P> {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn xor(self, other: Self) -> Self {
        planes!(|b| self.0[b] ^ other.0[b])
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn rotate(self, rows: u32, columns: u32) -> Self {
        planes!(|b| self.0[b].rotate(rows, columns))
    }

    /// Multiplies every byte by two in the AES field.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn double(self) -> Self {
        let [b0, b1, b2, b3, b4, b5, b6, b7] = self.0;
        Self([b7, b0 ^ b7, b1, b2 ^ b7, b3 ^ b7, b4, b5, b6])
    }

    /// ShiftRows, `times` times over.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn shift_rows(mut self, times: u32) -> Self {
        for plane in &mut self.0 {
            *plane = match times % 4 {
                0 => *plane,
                1 => plane.shift_rows(1),
                2 => plane.shift_rows(2),
                _ => plane.shift_rows(3),
            };
        }
        self
    }

    /// MixColumns for planes of that skew. A copy of the code for each skew has constant masks.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn mix_columns(self, skew: u32) -> Self {
        match skew % 4 {
            skew if cfg!(compact) => self.mix_at(skew),
            0 => self.mix_at(0),
            1 => self.mix_at(1),
            2 => self.mix_at(2),
            _ => self.mix_at(3),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn mix_at(self, skew: u32) -> Self {
        let next = self.rotate(1, skew);
        let pairs = self.xor(next);
        pairs.double().xor(next).xor(pairs.rotate(2, 2 * skew % 4))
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
        let m = products(p, q);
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
        let u = products(inverse, p);
        let v = products(inverse, q);
        let (v67, u5v4, u03) = (v[6] ^ v[7], u[5] ^ v[4], u[0] ^ u[3]);
        let (a, b, c) = (u[2] ^ v[3] ^ u03, u[4] ^ v67, u[3] ^ u[6] ^ u[7]);
        let (d, e) = (u[7] ^ u[8] ^ b, v[0] ^ v[1] ^ b);
        let (f, g, h) = (u[4] ^ c, v[5] ^ a ^ d, u[1] ^ e);
        Self([
            (u5v4 ^ v67 ^ a).complement(),
            (v[3] ^ u5v4 ^ d).complement(),
            v[1] ^ v[2] ^ g,
            u[2] ^ u[5] ^ h,
            u03 ^ h,
            (v[7] ^ v[8] ^ f ^ g).complement(),
            (f ^ u03 ^ h).complement(),
            c ^ e,
        ])
    }
}
