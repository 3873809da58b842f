//! Independent calls of the masked permutation, as many at once as a register has lanes.
//! A lone block is quicker by itself than as a burst.

use mrae_primitives::internal::{Buf, Cpu, Permutes, Secret, SlicedJob, Word};

use crate::mask::{ALPHA, BETA, SlicedMasks, step};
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

/// All ones from lane `first` on, and zeros before.
#[inline(always)]
fn lanes_from<C: Cpu, W: Word<C>>(cpu: C, first: usize) -> W {
    const EDGE: [[u8; 64]; 2] = [[0; 64], [0xff; 64]];
    W::load(cpu, &EDGE.as_flattened()[64 - 8 * first..])
}

/// Between slices, and rows in which register `i` holds part `i / LANES` of block `i % LANES`.
#[inline(always)]
fn transpose<C: Cpu, W: Word<C>>(burst: &mut [W; 16]) {
    for square in 0..16 / W::LANES {
        W::transpose(&mut burst[square * W::LANES..][..W::LANES]);
    }
}

#[inline(always)]
fn load_row<C: Cpu, W: Word<C>>(cpu: C, rows: &mut [W; 16], lane: usize, block: &Block) {
    for part in 0..16 / W::LANES {
        rows[part * W::LANES + lane] = W::load(cpu, &block[part * W::BYTES..]);
    }
}

#[inline(always)]
fn store_row<C: Cpu, W: Word<C>>(rows: &[W; 16], lane: usize, block: &mut [u8]) {
    for part in 0..16 / W::LANES {
        rows[part * W::LANES + lane].store(&mut block[part * W::BYTES..]);
    }
}

/// XORs one row into a block.
#[inline(always)]
fn add_row<C: Cpu, W: Word<C>>(cpu: C, rows: &[W; 16], lane: usize, sum: &mut Block) {
    for part in 0..16 / W::LANES {
        let sum = &mut sum[part * W::BYTES..];
        (W::load(cpu, sum) ^ rows[part * W::LANES + lane]).store(sum);
    }
}

#[inline(always)]
fn add<C: Cpu, W: Word<C>>(burst: &mut [W; 16], other: &[W; 16]) {
    for j in 0..16 {
        burst[j] = burst[j] ^ other[j];
    }
}

/// Runs a block for each lane, unrolled so that the rows stay in registers.
macro_rules! each_lane {
    ($lane:ident $body:block) => {
        mrae_primitives::unroll!($lane in [0, 1, 2, 3, 4, 5, 6, 7] {
            if $lane < W::LANES $body
        })
    };
}

/// XORs `E(mask, piece)` into `sum` for each of `pieces` and then `last`, stepping the mask by alpha.
#[inline]
pub(crate) fn sum(
    permutation: &impl Permutes,
    mask: &mut State,
    pieces: &[Block],
    last: Option<&Block>,
    sum: &mut Block,
) {
    if pieces.len() + usize::from(last.is_some()) > 1 {
        return permutation.sliced(Sum { mask, pieces, last, sum });
    }
    if let Some(piece) = pieces.first().or(last) {
        let mut block = State::BLANK;
        xor(&mut *block, piece);
        serial::masked::<false>(permutation, mask, &mut block);
        xor(sum, &*block);
        step::<ALPHA>(mask);
    }
}

struct Sum<'a> {
    mask: &'a mut Block,
    pieces: &'a [Block],
    last: Option<&'a Block>,
    sum: &'a mut Block,
}

impl SlicedJob for Sum<'_> {
    #[inline(always)]
    fn run<C: Cpu, W: Word<C>>(self, cpu: C, permute: impl Fn(&mut [W; 16])) {
        let count = self.pieces.len() + usize::from(self.last.is_some());
        let mut masks = SlicedMasks::<W>::new(cpu, self.mask);
        let mut sums = [W::splat(cpu, 0); 16];
        let mut first = 0;
        while first < count {
            let mut burst = sums;
            each_lane!(lane {
                load_row(cpu, &mut burst, lane, self.pieces.get(first + lane).or(self.last).unwrap_or(&[0; BLOCK]));
            });
            transpose(&mut burst);
            add(&mut burst, &masks.0);
            permute(&mut burst);
            add(&mut burst, &masks.0);
            if count - first >= W::LANES {
                masks.advance();
            } else {
                let idle = lanes_from(cpu, count - first);
                for j in 0..16 {
                    burst[j] = burst[j] ^ burst[j].and(idle);
                }
            }
            add(&mut sums, &burst);
            first += W::LANES;
        }
        masks.write(count, self.mask);
        masks.wipe(cpu);
        transpose(&mut sums);
        each_lane!(lane { add_row(cpu, &sums, lane, self.sum) });
    }
}

/// Replaces each whole piece by `E(mask, piece)` or by the inverse, stepping the mask by alpha, and
/// XORs the plaintext into `checksum`. If a short piece follows, it steps the mask by beta and
/// makes the blank `keystream` `E(mask, 0)`.
#[inline]
pub(crate) fn crypt<const DECRYPT: bool>(
    permutation: &impl Permutes,
    mask: &mut State,
    mut buf: Buf<'_>,
    checksum: &mut Block,
    keystream: &mut Block,
) {
    let (short, mut spare_lane) = (!buf.len().is_multiple_of(BLOCK), false);
    if buf.len() >= 2 * BLOCK {
        permutation.sliced(Crypt::<DECRYPT> {
            mask,
            buf,
            checksum,
            keystream,
            spare_lane: &mut spare_lane,
        });
    } else if let Some(&input) = buf.get_in().first_chunk::<BLOCK>() {
        let mut output = Secret(input);
        serial::masked::<DECRYPT>(permutation, mask, &mut output);
        xor(checksum, if DECRYPT { &*output } else { &input });
        buf.get_out()[..BLOCK].copy_from_slice(&*output);
        step::<ALPHA>(mask);
    }
    if short {
        step::<BETA>(mask);
        if !spare_lane {
            serial::masked::<false>(permutation, mask, keystream);
        }
    }
}

struct Crypt<'a, const DECRYPT: bool> {
    mask: &'a mut Block,
    buf: Buf<'a>,
    checksum: &'a mut Block,
    keystream: &'a mut Block,
    /// Set if the last burst had room to make the keystream. One of inverses never has.
    spare_lane: &'a mut bool,
}

impl<const DECRYPT: bool> SlicedJob for Crypt<'_, DECRYPT> {
    const INVERSE: bool = DECRYPT;

    #[inline(always)]
    fn run<C: Cpu, W: Word<C>>(self, cpu: C, permute: impl Fn(&mut [W; 16])) {
        let (mut buf, mut checksum) = (self.buf, Secret(*self.checksum));
        let mut masks = SlicedMasks::<W>::new(cpu, self.mask);
        while buf.len() >= W::LANES * BLOCK {
            let burst;
            (burst, buf) = buf.split_at(W::LANES * BLOCK);
            Self::burst(cpu, &permute, &masks, burst, &mut checksum, None);
            masks.advance();
        }
        let used = buf.len() / BLOCK;
        masks.write(used, self.mask);
        if used > 0 {
            if !DECRYPT {
                masks.apply_beta(lanes_from(cpu, used));
                *self.spare_lane = true;
            }
            Self::burst(
                cpu,
                &permute,
                &masks,
                buf,
                &mut checksum,
                (!DECRYPT).then_some(self.keystream),
            );
        }
        masks.wipe(cpu);
        *self.checksum = *checksum;
    }
}

impl<const DECRYPT: bool> Crypt<'_, DECRYPT> {
    /// The whole pieces of `buf`. Further lanes take zeros, and the first of them fills `spare`.
    #[inline(always)]
    fn burst<C: Cpu, W: Word<C>>(
        cpu: C,
        permute: &impl Fn(&mut [W; 16]),
        masks: &SlicedMasks<W>,
        mut buf: Buf<'_>,
        checksum: &mut Block,
        mut spare: Option<&mut Block>,
    ) {
        let mut burst = masks.0;
        each_lane!(lane {
            load_row(cpu, &mut burst, lane, buf.get_in().as_chunks().0.get(lane).unwrap_or(&[0; BLOCK]));
            if !DECRYPT {
                add_row(cpu, &burst, lane, checksum);
            }
        });
        transpose(&mut burst);
        add(&mut burst, &masks.0);
        permute(&mut burst);
        add(&mut burst, &masks.0);
        transpose(&mut burst);
        each_lane!(lane {
            let Some(output) = buf.get_out().as_chunks_mut::<BLOCK>().0.get_mut(lane) else {
                if let Some(spare) = &mut spare {
                    store_row(&burst, lane, *spare);
                }
                return;
            };
            store_row(&burst, lane, output);
            if DECRYPT {
                add_row(cpu, &burst, lane, checksum);
            }
        });
    }
}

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
    fn run<C: Cpu, W: Word<C>>(self, cpu: C, permute: impl Fn(&mut [W; 16])) {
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
            permute(&mut burst);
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
