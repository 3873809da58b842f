//! What sets RFC 8452 apart from the schemes of 2015: its byte order, and keys for each nonce.

use mrae_primitives::internal::{AesCpu, Cpu, Le32, RoundKeys, Row, Unit, Vector, aes};

use crate::siv::Format;

pub(crate) struct Rfc8452;

impl Format for Rfc8452 {
    type Counter = Le32;
    const SEPARATOR: u128 = 1 << 127;
    const COUNTER_BITS: u128 = u128::MAX;

    #[inline(always)]
    fn lengths(aad_bits: u64, message_bits: u64) -> u128 {
        u128::from(aad_bits) | u128::from(message_bits) << 64
    }
}

/// The hash key, and the cipher key in one or two blocks: the first halves of `N` encryptions. Each
/// lane of `nonces` has a zero word and then a nonce.
#[inline(always)]
pub(crate) fn derive_keys<C: Cpu, V: Vector<C>, const N: usize>(
    nonces: V,
    encrypt: impl FnOnce([V; N]) -> [V; N],
) -> (V, [V; 2]) {
    let mut blocks = [nonces; N];
    for i in 0..N {
        blocks[i] = blocks[i] | V::constant(nonces.cpu(), i as u128);
    }
    let d = encrypt(blocks);
    (d[0].zip_low(d[1]), [d[2].zip_low(d[3]), d[N - 2].zip_low(d[N - 1])])
}

/// The same for one unit of a row of nonces.
#[inline(always)]
pub(crate) fn derive_in_lanes<C: AesCpu, const KEYS: usize, const N: usize>(
    cpu: C,
    master: &RoundKeys<KEYS>,
    nonces: &Row,
    unit: usize,
) -> (Unit<C>, [Unit<C>; 2]) {
    derive_keys::<C, Unit<C>, N>(
        nonces.get(cpu, unit).shuffle32([4, 0, 1, 2]),
        #[inline(always)]
        |blocks| aes(&master.load::<C, Unit<C>>(cpu), blocks, |_| ()),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_do_not_overflow() {
        for len in mrae_primitives::internal::edge_lengths() {
            let wide = len as u64;
            let expected = [8 * wide, 8 * (wide - 1)].map(u64::to_le_bytes);
            assert_eq!(Rfc8452::length_block(len, len - 1).to_le_bytes(), expected.as_flattened());
        }
    }
}
