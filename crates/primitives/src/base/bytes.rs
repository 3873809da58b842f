//! Loads and stores of less than a block that touch no byte outside the slice.
//!
//! Two overlapping accesses cover any length, so nothing is copied through the stack.

/// At most 16 bytes as a little-endian integer.
#[inline]
pub fn read_le(bytes: &[u8]) -> u128 {
    let len = bytes.len();
    if let (Some(low), Some(high)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let rest = u64::from_le_bytes(*high).unbounded_shr(8 * (16 - len as u32));
        u128::from(u64::from_le_bytes(*low)) | u128::from(rest) << 64
    } else if let (Some(low), Some(high)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let [low, high] = [u32::from_le_bytes(*low), u32::from_le_bytes(*high)];
        (u64::from(low) | u64::from(high) << (8 * (len - 4))).into()
    } else if len > 0 {
        let at = |i: usize| u32::from(bytes[i]) << (8 * i);
        (at(0) | at(len / 2) | at(len - 1)).into()
    } else {
        0
    }
}

/// Fills fewer than 16 bytes from a little-endian integer.
#[inline]
pub fn write_le(value: u128, mut bytes: &mut [u8]) {
    let mut word = value as u64;
    if bytes.len() >= 8 {
        bytes[..8].copy_from_slice(&word.to_le_bytes());
        (bytes, word) = (&mut bytes[8..], (value >> 64) as u64);
    }
    let len = bytes.len();
    if len >= 4 {
        bytes[..4].copy_from_slice(&(word as u32).to_le_bytes());
        bytes[len - 4..].copy_from_slice(&((word >> (8 * (len - 4))) as u32).to_le_bytes());
    } else if len > 0 {
        for i in [0, len / 2, len - 1] {
            bytes[i] = (word >> (8 * i)) as u8;
        }
    }
}
