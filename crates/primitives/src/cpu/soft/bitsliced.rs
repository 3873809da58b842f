//! AES on bit planes that are the CPU's own integers: four blocks in 64 bits, or two in 32.
//!
//! In a plane, each row takes a quarter of the bits. Within a row come the columns, and within a
//! column the blocks.

use core::slice;

use super::blocks::Words;
use super::planes::{Plane, Planes, planes};
use crate::cpu::nibbles::NibbleMap;
use crate::{repeat, unroll};

#[cfg(not(words_of_32_bits))]
type Native = u64;
#[cfg(words_of_32_bits)]
type Native = u32;

/// The blocks in a state, which is also the bits in a column.
pub(super) const BLOCKS: usize = Native::BITS as usize / 16;
const COLUMN: u32 = BLOCKS as u32;
const ROW: u32 = 4 * COLUMN;
/// The integers in one block.
const PARTS: usize = 8 / BLOCKS;
/// The bits of the first block.
const FIRST_BLOCK: Native = Native::MAX / ((1 << COLUMN) - 1);

/// The first so many columns of some rows. Bit `r` of `rows` stands for row `r`.
#[cfg_attr(optimised, inline(always))]
fn cells(rows: Native, columns: u32) -> Native {
    let mut starts = 0;
    unroll!(row in [0, 1, 2, 3] { starts |= (rows >> row & 1) << (row as u32 * ROW) });
    starts * ((1 << (columns * COLUMN)) - 1)
}

impl Plane for Native {
    #[cfg_attr(optimised, inline(always))]
    fn complement(self) -> Self {
        !self
    }

    #[cfg_attr(optimised, inline(always))]
    fn rotate(self, rows: u32, columns: u32) -> Self {
        let (bits, near) = (ROW * rows + COLUMN * columns, cells(0b1111, 4 - columns));
        self.rotate_right(bits) & near | self.rotate_right(bits - ROW) & !near
    }

    #[cfg_attr(optimised, inline(always))]
    fn shift_rows(mut self, times: u32) -> Self {
        // First the rows that move by two columns or three, and then the odd steps.
        let by_two = cells([0, 0b1100, 0b1010, 0b0110][times as usize], 2);
        let moved = (self ^ self >> (ROW / 2)) & by_two;
        self ^= moved ^ moved << (ROW / 2);
        if times.is_multiple_of(2) {
            return self;
        }
        self & cells(0b0101, 4)
            | self >> COLUMN & cells(0b1010, 3)
            | (self & cells(0b1010, 1)) << (3 * COLUMN)
    }
}

/// Exchanges bit `log` of the position in an integer with the bit `stride` of the integer's index.
#[cfg_attr(optimised, inline(always))]
fn exchange(parts: &mut [Native], stride: usize, log: u32) {
    for i in 0..parts.len() {
        if i & stride == 0 {
            let mask = Native::MAX / ((1 << (1 << log)) + 1);
            let moved = (parts[i] >> (1 << log) ^ parts[i + stride]) & mask;
            parts[i] ^= moved << (1 << log);
            parts[i + stride] ^= moved;
        }
    }
}

/// These put the bytes of a block in the order of a plane. Each column of part `p` then has the
/// `BLOCKS` bits of its byte from bit `p * BLOCKS` on.
const ARRANGEMENT: &[(usize, u32)] =
    if BLOCKS == 4 { &[(1, 3), (1, 4), (1, 5), (1, 2)] } else { &[(1, 1), (2, 2)] };

#[cfg_attr(optimised, inline(always))]
fn arrange(parts: &mut [Native], backwards: bool) {
    unroll!(step in [0, 1, 2, 3] {
        if step < ARRANGEMENT.len() {
            let (stride, log) = ARRANGEMENT[if backwards { ARRANGEMENT.len() - 1 - step } else { step }];
            exchange(parts, stride, log);
        }
    });
}

/// Trades the block's number for the rest of the bit's. Doing it again undoes it.
#[cfg_attr(optimised, inline(always))]
fn interleave(parts: &mut [Native; 8]) {
    exchange(parts, PARTS, 0);
    if BLOCKS == 4 {
        exchange(parts, 2 * PARTS, 1);
    }
}

/// Where plane `b` is after that.
const fn part_of_plane(b: usize) -> usize {
    b % BLOCKS * PARTS + b / BLOCKS
}

#[cfg_attr(optimised, inline(always))]
fn to_parts(block: Words) -> [Native; PARTS] {
    let mut parts = [0; PARTS];
    unroll!(p in [0, 1, 2, 3] {
        if let Some(part) = parts.get_mut(p) {
            *part = (block[2 * p / PARTS] >> (p as u32 * Native::BITS % 64)) as Native;
        }
    });
    parts
}

#[cfg_attr(optimised, inline(always))]
#[allow(clippy::useless_conversion, reason = "a part may have 32 bits")]
fn from_parts(parts: &[Native]) -> Words {
    let mut block = [0; 2];
    unroll!(p in [0, 1, 2, 3] {
        if p < PARTS {
            block[2 * p / PARTS] |= u64::from(parts[p]) << (p as u32 * Native::BITS % 64);
        }
    });
    block
}

/// Planes between rounds.
#[derive(Clone, Copy, Debug)]
pub struct State {
    planes: Planes<Native>,
    skew: u32,
}

impl State {
    pub(super) fn slice(blocks: &[Words]) -> Self {
        let mut parts = [[0; PARTS]; BLOCKS];
        for (parts, &block) in parts.iter_mut().zip(blocks) {
            *parts = to_parts(block);
        }
        let parts: &mut [Native; 8] = parts.as_flattened_mut().try_into().expect("eight parts");
        arrange(parts, false);
        interleave(parts);
        Self { planes: planes!(|b| parts[part_of_plane(b)]), skew: 0 }
    }

    pub(super) fn unslice(self) -> [Words; BLOCKS] {
        let (planes, mut parts) = (self.unskewed(), [0; 8]);
        repeat!(b in [0, 1, 2, 3, 4, 5, 6, 7] { parts[part_of_plane(b)] = planes.0[b] });
        interleave(&mut parts);
        arrange(&mut parts, true);
        core::array::from_fn(|i| from_parts(&parts[i * PARTS..]))
    }

    /// One block in every position, with the skew that a state has after `round` rounds. It costs a
    /// third of [`Self::slice`].
    #[inline(never)]
    pub(super) fn splat(block: Words, round: usize) -> Self {
        let (mut parts, skew) = (to_parts(block), round as u32 % 4);
        arrange(&mut parts, false);
        for part in &mut parts {
            *part = match skew {
                0 => *part,
                1 => part.shift_rows(3),
                2 => part.shift_rows(2),
                _ => part.shift_rows(1),
            };
        }
        let planes = planes!(|b| {
            let bits = parts[b / BLOCKS] >> (b % BLOCKS) & FIRST_BLOCK;
            (bits << COLUMN).wrapping_sub(bits)
        });
        Self { planes, skew }
    }

    /// The first block of [`Self::unslice`].
    #[inline(never)]
    pub(super) fn first(self) -> Words {
        let (planes, mut parts) = (self.unskewed(), [0; PARTS]);
        for b in 0..8 {
            parts[b / BLOCKS] |= (planes.0[b] & FIRST_BLOCK) << (b % BLOCKS);
        }
        arrange(&mut parts, true);
        from_parts(&parts)
    }

    #[cfg_attr(optimised, inline(always))]
    fn unskewed(self) -> Planes<Native> {
        if self.skew == 0 { self.planes } else { shift_rows(self.planes, self.skew) }
    }

    /// Both must have the same skew.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn add_key(self, key: Self) -> Self {
        Self { planes: self.planes.xor(key.planes), ..self }
    }

    /// The ShiftRows is put off like that of a round, so the two stay in step.
    #[inline]
    pub(super) fn rotate_and_shift_rows(self) -> Self {
        Self { planes: self.planes.rotate(1, self.skew), skew: (self.skew + 1) % 4 }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn map_linearly(self, map: &NibbleMap) -> Self {
        let mut planes = Planes([0; 8]);
        unroll!(from in [0, 1, 2, 3, 4, 5, 6, 7] {
            let image = map.coefficients[from / 4][1 << (from % 4)];
            unroll!(to in [0, 1, 2, 3, 4, 5, 6, 7] {
                if image >> to & 1 == 1 {
                    planes.0[to] ^= self.planes.0[from];
                }
            });
        });
        Self { planes, ..self }
    }

    /// A round for each key, which must have the skew of that round. Only the first `mixed` of them
    /// have MixColumns.
    #[inline(never)]
    pub(super) fn rounds(&mut self, keys: &[Self], mixed: usize) {
        let mut planes = self.planes;
        for (round, key) in keys.iter().enumerate() {
            planes = planes.sub_bytes();
            if round < mixed {
                planes = planes.mix_columns(key.skew);
            }
            planes = planes.xor(key.planes);
        }
        *self = Self { planes, skew: (self.skew + keys.len() as u32) % 4 };
    }

    /// One round under a key of any skew. Without `mix`, it is a last round.
    #[inline]
    pub(super) fn round(&mut self, key: &Self, mix: bool) {
        let skew = (self.skew + 1) % 4;
        if key.skew == skew {
            self.rounds(slice::from_ref(key), mix.into());
        } else {
            self.rounds(
                &[Self { planes: shift_rows(key.planes, 4 + key.skew - skew), skew }],
                mix.into(),
            );
        }
    }

    /// SubBytes alone, through the one copy of the circuit that a round has.
    #[inline]
    pub(super) fn sub_bytes(mut self) -> Self {
        let skew = self.skew;
        self.rounds(&[Self { planes: Planes([0; 8]), skew }], 0);
        Self { skew, ..self }
    }

    /// The inverse matrix is the forward one times the circulant (5, 0, 4, 0).
    pub(super) fn inv_mix_columns(self) -> Self {
        let planes = self.unskewed();
        Self {
            planes: planes.xor(planes.xor(planes.rotate(2, 0)).double().double()).mix_columns(0),
            skew: 0,
        }
    }

    /// InvShiftRows and InvSubBytes. The S-box is an inversion and then an affine map, and an
    /// inversion undoes itself.
    pub(super) fn inv_last_round(self) -> Self {
        let undo_affine = |Self { planes: Planes(x), skew }| {
            let constant = |b: usize| if 0x05 >> b & 1 == 1 { Native::MAX } else { 0 };
            Self {
                planes: planes!(|b| x[(b + 2) % 8] ^ x[(b + 5) % 8] ^ x[(b + 7) % 8] ^ constant(b)),
                skew,
            }
        };
        undo_affine(undo_affine(Self { skew: (self.skew + 3) % 4, ..self }).sub_bytes())
    }
}

#[inline(never)]
fn shift_rows(planes: Planes<Native>, times: u32) -> Planes<Native> {
    planes.shift_rows(times)
}
