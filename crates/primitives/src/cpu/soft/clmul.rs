//! Carry-less multiplication from integer multiplication, with no tables.
//!
//! Each operand is split into four combs of every fourth bit. When two combs are multiplied as
//! integers, the carries of up to 15 terms stay in the gaps, where a mask removes them.

macro_rules! comb_product {
    ($a:expr, $b:expr, $narrow:ty => $wide:ty) => {{
        const COMB: $narrow = <$narrow>::MAX / 15;
        let mut product = 0;
        crate::unroll!(offset in [0, 1, 2, 3] {
            let mut sum = 0;
            crate::unroll!(i in [0, 1, 2, 3] {
                let j = (4 + offset - i) % 4;
                sum ^= <$wide>::from($a & COMB << i).wrapping_mul(<$wide>::from($b & COMB << j));
            });
            product |= sum & (<$wide>::MAX / 15) << offset;
        });
        product
    }};
}

#[cfg(target_pointer_width = "64")]
#[inline(never)]
pub(super) fn product(a: u64, b: u64) -> u128 {
    // A full comb has 16 bits, one too many, so the low four bits of `a` go apart. Spread over
    // four combs they make no carry at all.
    let mut low = 0;
    crate::unroll!(i in [0, 1, 2, 3] {
        low ^= u128::from(a & 15).wrapping_mul(u128::from(b & (u64::MAX / 15) << i));
    });
    low ^ comb_product!(a & !15, b, u64 => u128)
}

/// Karatsuba over 32-bit halves, so that no multiplication becomes a library call.
#[cfg(not(target_pointer_width = "64"))]
#[inline(never)]
pub(super) fn product(a: u64, b: u64) -> u128 {
    fn half(a: u64, b: u64) -> u128 {
        u128::from(comb_product!(a as u32, b as u32, u32 => u64))
    }
    let (low, high) = (half(a, b), half(a >> 32, b >> 32));
    let middle = half(a ^ a >> 32, b ^ b >> 32) ^ low ^ high;
    low ^ middle << 32 ^ high << 64
}

/// One shift for each bit of a public constant.
#[cfg_attr(optimised, inline(always))]
pub(super) fn by_constant(a: u64, mut constant: u64) -> u128 {
    let mut product = 0;
    while constant != 0 {
        product ^= u128::from(a) << constant.trailing_zeros();
        constant &= constant - 1;
    }
    product
}
