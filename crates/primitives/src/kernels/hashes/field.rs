//! The field of POLYVAL: GF(2^128), where each product also has a factor x^-128.

use crate::cpu::{AesCpu, AesVector, Vector, optimise_once};
use crate::kernels::hashes::product::Product;

/// Bits 64 to 127 of the field polynomial.
pub(super) const MODULUS: u64 = 0xc200_0000_0000_0000;

/// `product * x^-128` in the field: two Montgomery steps.
#[cfg_attr(optimised, inline(always))]
pub(super) fn reduce<C: AesCpu, V: AesVector<C>>(Product { low, middle, high }: Product<V>) -> V {
    optimise_once!(low.cpu(), {
        let middle = (middle ^ low.swap64()) ^ low.clmul_low_by(MODULUS);
        (high ^ middle.swap64()) ^ middle.clmul_low_by(MODULUS)
    })
}

/// The product of POLYVAL, in each lane.
#[cfg_attr(optimised, inline(always))]
pub fn multiply<C: AesCpu, V: AesVector<C>>(a: V, b: V) -> V {
    a.cpu().shared_in_software(
        #[cfg_attr(optimised, inline(always))]
        || reduce(Product::of(a, b)),
    )
}

/// Squaring has no middle term.
#[cfg_attr(optimised, inline(always))]
pub(super) fn square<C: AesCpu>(a: C::One) -> C::One {
    reduce(Product { low: a.clmul_low(a), middle: a.cpu().block(0), high: a.clmul_high(a) })
}
