//! The buffer that a message is read from and written to.

use aead::inout::InOutBuf;

/// Input and output, which are the same bytes or do not overlap.
///
/// Inside `with_aes!` and its like, reborrow it and do not move it. The caller stored it word by
/// word, and a move would load two words at once: a store-forwarding stall.
pub type Buf<'a> = InOutBuf<'a, 'a, u8>;

/// Cuts `buf` into pieces that stay in the cache between two passes, and gives their offsets.
/// All but the last are whole blocks of `block_len` bytes.
#[cfg_attr(optimised, inline(always))]
pub fn cached_pieces(buf: Buf<'_>, block_len: usize) -> impl Iterator<Item = (usize, Buf<'_>)> {
    let (most, mut rest) = ((1 << 14) / block_len * block_len, Some(buf));
    (0..).step_by(most).map_while(move |offset| {
        let buf = rest.take()?;
        let len = buf.len().min(most);
        let (piece, after) = buf.split_at(len);
        rest = (!after.is_empty()).then_some(after);
        Some((offset, piece))
    })
}

/// For tests: the lengths around 2^29 and 2^32, where counts of bits and bytes outgrow 32 bits.
pub fn edge_lengths() -> impl Iterator<Item = usize> {
    let edges = [1u64 << 29, 1 << 32].into_iter().flat_map(|edge| edge - 1..=edge + 1);
    edges.filter_map(|len| len.try_into().ok())
}
