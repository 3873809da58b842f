//! The keystream of MRO and MRSO.

use mrae_primitives::internal::{Buf, Cpu, Permutes, SlicedJob, Word};

use super::rows::{add, each_lane, store_row, transpose};
use crate::words::{xor, xor_keystream};
use crate::{BLOCK, Block, State, Tag, serial};

/// The number of each lane.
const LANE_NUMBERS: [[u8; 8]; 8] = {
    let (mut numbers, mut i) = ([[0; 8]; 8], 0);
    while i < 8 {
        numbers[i][0] = i as u8;
        i += 1;
    }
    numbers
};

/// `OffsetStream(mask, tag, buf)`, where `buf` starts at piece `index` of the message.
pub(crate) fn offset_stream(
    permutation: &impl Permutes,
    mask: &Block,
    tag: &Tag,
    index: u64,
    mut buf: Buf<'_>,
) {
    let mut block = State::BLANK;
    let mut whole = 0;
    if buf.len() > BLOCK {
        whole = buf.len() / BLOCK * BLOCK;
        permutation.sliced(OffsetStream {
            mask,
            tag,
            index,
            buf: buf.reborrow(),
            short: &mut block,
        });
    } else if !buf.is_empty() {
        xor(&mut *block, tag);
        block[120..].copy_from_slice(&index.to_le_bytes());
        serial::masked::<false>(permutation, mask, &mut block);
    }
    xor_keystream(buf.split_at(whole).1, &block);
}

struct OffsetStream<'a> {
    mask: &'a Block,
    tag: &'a Tag,
    index: u64,
    buf: Buf<'a>,
    /// Gets the keystream for a short last piece.
    short: &'a mut Block,
}

impl SlicedJob for OffsetStream<'_> {
    #[inline(always)]
    fn run<C: Cpu, W: Word<C>>(self, cpu: C, permute: impl Fn(&mut [W; 16], usize)) {
        let (mut masks, mut buf) = ([W::splat(cpu, 0); 16], self.buf);
        for j in 0..16 {
            masks[j] = W::splat(cpu, u64::load(cpu, &self.mask[8 * j..]));
        }
        let mut indices = W::splat(cpu, self.index).add(W::load(cpu, LANE_NUMBERS.as_flattened()));
        loop {
            let mut burst = masks;
            for j in 0..4 {
                burst[j] = burst[j] ^ W::splat(cpu, u64::load(cpu, &self.tag[8 * j..]));
            }
            burst[15] = burst[15] ^ indices;
            permute(&mut burst, buf.len().div_ceil(BLOCK));
            add(&mut burst, &masks);
            transpose(&mut burst);
            each_lane!(lane {
                if buf.len() < BLOCK {
                    return store_row(&burst, lane, self.short);
                }
                for part in 0..16 / W::LANES {
                    let input = W::load(cpu, &buf.get_in()[part * W::BYTES..]);
                    (input ^ burst[part * W::LANES + lane]).store(&mut buf.get_out()[part * W::BYTES..]);
                }
                buf = buf.split_at(BLOCK).1;
            });
            if buf.is_empty() {
                return;
            }
            indices = indices.add(W::splat(cpu, W::LANES as u64));
        }
    }
}
