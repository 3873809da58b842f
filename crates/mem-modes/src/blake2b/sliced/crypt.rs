//! The pass of OPP over the message.

use core::marker::PhantomData;

use mrae_primitives::internal::{Blake2b, Buf, Cpu, Secret, SlicedRoutine, Word};

use super::masks::{Masks, each_window};
use super::rows::{each_lane, unslice};
use super::sweep::{load_masked, sweep_for};
use crate::blake2b::{BLOCK, Block, serial};
use crate::lfsr::B1024W64;
use crate::mask::{ALPHA, Maps};
use crate::passes::Direction;
use crate::words::xor;

#[inline]
pub(crate) fn crypt<D: Direction>(
    permutation: &Blake2b,
    mask: &mut Block,
    mut buf: Buf<'_>,
    checksum: &mut Block,
    keystream: &mut Block,
) -> bool {
    let mut has_spare_lane = false;
    if buf.len() >= 2 * BLOCK {
        let spare_lane = &mut has_spare_lane;
        permutation.sliced(Crypt::<D> {
            mask,
            buf,
            checksum,
            keystream,
            spare_lane,
            direction: PhantomData,
        });
    } else if let Some(&input) = buf.get_in().first_chunk::<BLOCK>() {
        let mut output = Secret(input);
        serial::masked::<D>(permutation, mask, &mut output);
        xor(checksum, if D::IS_INVERSE { &*output } else { &input });
        buf.get_out()[..BLOCK].copy_from_slice(&*output);
        B1024W64::step::<ALPHA>(mask);
    }
    has_spare_lane
}

struct Crypt<'a, D> {
    mask: &'a mut Block,
    buf: Buf<'a>,
    checksum: &'a mut Block,
    keystream: &'a mut Block,
    /// Set if the last burst had room to make the keystream. One of inverses never has.
    spare_lane: &'a mut bool,
    direction: PhantomData<D>,
}

impl<D: Direction> SlicedRoutine for Crypt<'_, D> {
    const INVERSE: bool = D::IS_INVERSE;

    #[inline(always)]
    fn blocks(&self) -> usize {
        self.buf.len() / BLOCK
    }

    #[inline(always)]
    fn run<C: Cpu, W: Word<C>>(
        self,
        cpu: C,
        room: &mut [[W; 16]],
        permute: impl Fn(&mut [[W; 16]], usize),
    ) {
        let mut buf = self.buf;
        each_window::<C, W>(
            cpu,
            self.mask,
            buf.len() / BLOCK,
            #[inline(always)]
            |blocks, masks| {
                // Beta is one plus alpha. So if the lane after the last piece takes the mask after
                // its own as input, it is masked as the short piece's zero block should be.
                let spare = !D::IS_INVERSE && !blocks.len().is_multiple_of(W::LANES);
                let filler = masks.skip(blocks.len() + usize::from(spare)).first();

                if !D::IS_INVERSE {
                    add_pieces::<C, W>(
                        cpu,
                        self.checksum,
                        &buf.get_in().as_chunks().0[blocks.clone()],
                    );
                }
                let mut done = 0;
                while done < blocks.len() {
                    let sweep = sweep_for(room, blocks.len() - done);
                    let inputs = &buf.get_in().as_chunks().0[blocks.clone()];
                    load_masked(cpu, sweep, &inputs[done..], filler, masks.skip(done));
                    permute(sweep, blocks.len() - done + usize::from(spare));
                    let outputs = &mut buf.get_out().as_chunks_mut().0[blocks.clone()];
                    for burst in &*sweep {
                        let (masks, rest) =
                            (masks.skip(done), [&mut *self.checksum, &mut *self.keystream]);
                        match outputs.get_mut(done..done + W::LANES) {
                            // This copy knows that every lane has a piece.
                            Some(pieces) => Self::store(cpu, burst, masks, pieces, rest),
                            None => Self::store(cpu, burst, masks, &mut outputs[done..], rest),
                        }
                        done += W::LANES;
                    }
                }
                if spare {
                    add_pieces::<C, W>(cpu, self.keystream, core::slice::from_ref(filler));
                    *self.spare_lane = true;
                }
            },
        );
    }
}

impl<D: Direction> Crypt<'_, D> {
    /// Writes the blocks of a burst, each XOR its mask. Decryption adds them to `checksum`. If `pieces`
    /// are too few, encryption writes the next block to `keystream`.
    #[inline(always)]
    fn store<C: Cpu, W: Word<C>>(
        cpu: C,
        burst: &[W; 16],
        masks: Masks<'_>,
        pieces: &mut [Block],
        [checksum, keystream]: [&mut Block; 2],
    ) {
        let mask = masks.burst(cpu);
        unslice(
            cpu,
            #[inline(always)]
            |j| burst[j] ^ mask(j),
            #[inline(always)]
            |at, rows| {
                let mut sum = W::load(cpu, &checksum[at..]);
                each_lane!(lane {
                    if let Some(piece) = pieces.get_mut(lane) {
                        rows[lane].store(&mut piece[at..]);
                        sum = sum ^ rows[lane];
                    } else if !D::IS_INVERSE && lane == pieces.len() {
                        rows[lane].store(&mut keystream[at..]);
                    }
                });
                if D::IS_INVERSE {
                    sum.store(&mut checksum[at..]);
                }
            },
        );
    }
}

/// XORs all of `pieces` into `sum`.
#[inline(always)]
fn add_pieces<C: Cpu, W: Word<C>>(cpu: C, sum: &mut Block, pieces: &[Block]) {
    let mut parts = [W::splat(cpu, 0); 16];
    for piece in pieces {
        for part in 0..16 / W::LANES {
            parts[part] = parts[part] ^ W::load(cpu, &piece[part * W::BYTES..]);
        }
    }
    for part in 0..16 / W::LANES {
        let sum = &mut sum[part * W::BYTES..];
        (W::load(cpu, sum) ^ parts[part]).store(sum);
    }
}
