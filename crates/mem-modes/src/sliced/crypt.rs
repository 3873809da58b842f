//! The pass of OPP over the message.

use mrae_primitives::internal::{Buf, Cpu, Permutes, Secret, SlicedJob, Word};

use super::masks::SlicedMasks;
use super::rows::{add, add_row, each_lane, lanes_from, load_row, store_row, transpose};
use crate::mask::{ALPHA, BETA, step};
use crate::words::xor;
use crate::{BLOCK, Block, State, serial};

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
    fn run<C: Cpu, W: Word<C>>(self, cpu: C, permute: impl Fn(&mut [W; 16], usize)) {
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
        permute: &impl Fn(&mut [W; 16], usize),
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
        permute(&mut burst, buf.len().div_ceil(BLOCK));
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
