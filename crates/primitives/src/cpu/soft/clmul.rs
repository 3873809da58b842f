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

/// Karatsuba: the product of two integers from three products of their halves.
#[cfg(not(target_pointer_width = "64"))]
macro_rules! by_halves {
    ($a:ident, $b:ident, $product:ident: $half:ty => $wide:ty) => {{
        const HALF: u32 = <$half>::BITS;
        let [a0, a1, b0, b1] =
            [$a as $half, ($a >> HALF) as $half, $b as $half, ($b >> HALF) as $half];
        let (low, high) = ($product(a0, b0), $product(a1, b1));
        let middle = $product(a0 ^ a1, b0 ^ b1) ^ low ^ high;
        <$wide>::from(low) ^ <$wide>::from(middle) << HALF ^ <$wide>::from(high) << (2 * HALF)
    }};
}

/// By halves, so that no multiplication becomes a library call.
#[cfg(not(target_pointer_width = "64"))]
#[inline(never)]
pub(super) fn product(a: u64, b: u64) -> u128 {
    #[cfg(not(short_products))]
    #[cfg_attr(words_of_32_bits, inline(never))]
    fn of_32_bits(a: u32, b: u32) -> u64 {
        comb_product!(a, b, u32 => u64)
    }

    #[cfg(short_products)]
    fn of_32_bits(a: u32, b: u32) -> u64 {
        #[inline(never)]
        fn of_16_bits(a: u16, b: u16) -> u32 {
            comb_product!(a, b, u16 => u32)
        }
        by_halves!(a, b, of_16_bits: u16 => u64)
    }

    by_halves!(a, b, of_32_bits: u32 => u128)
}

/// One shift for each bit of a public constant, which has at most four.
#[cfg_attr(optimised, inline(always))]
pub(super) fn by_constant(a: u64, mut constant: u64) -> u128 {
    let mut product = 0;
    crate::unroll!(_bit in [0, 1, 2, 3] {
        if constant != 0 {
            product ^= u128::from(a) << constant.trailing_zeros();
            constant &= constant - 1;
        }
    });
    assert!(constant == 0, "the constant has too many bits");
    product
}
