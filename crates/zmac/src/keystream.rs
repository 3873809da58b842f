//! The keystream of ZAE in registers: a counter in the tweak.

use aead::array::Array;
use aead::consts::{U16, U32};
use mrae_primitives::internal::{Buf, TweakCounter, Tweakable};

use crate::tweaks::{Family, domain};

/// XORs in the keystream, from byte `offset` of it on.
#[inline(always)]
pub(crate) fn apply_keystream<S: Tweakable>(
    cipher: &S,
    family: Family,
    iv: &Array<u8, U32>,
    offset: usize,
    mut buf: Buf<'_>,
) {
    let (head, block) = iv.split_ref::<U16>();
    // The last 15 bytes before the domain. Under a long tweak they start at zero and never carry.
    let start = if S::TWEAK_BLOCKS == 1 { u128::from_be_bytes(head.0) >> 8 } else { 0 };
    let mut count = start + 1 + offset as u128 / 16;
    while !buf.is_empty() {
        let tweak = family.tweak::<S>(domain::KEYSTREAM, head.0, count >> 64 << 64);
        // The cipher counts in 64 bits, so stop where they carry.
        let blocks = (1 << 64) - u128::from(count as u64);
        let len = (buf.len() as u128).min(16 * blocks) as usize;
        let piece;
        (piece, buf) = buf.split_at(len);
        cipher.apply_keystream(
            &TweakCounter::<15> { tweak, block: block.0, first: count as u64 },
            piece,
        );
        count += blocks;
    }
}

/// The keystream for a chosen IV, which no search would find: tests use it to reach long carries.
#[doc(hidden)]
pub fn keystream_for_tests(cipher: &impl Tweakable, mixed: bool, iv: &[u8; 32], buffer: &mut [u8]) {
    apply_keystream(
        cipher,
        if mixed { Family::Mixed } else { Family::Zae },
        iv.into(),
        0,
        buffer.into(),
    );
}
