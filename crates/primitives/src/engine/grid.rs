//! One message in each lane.
//!
//! A short message is a chain of dependent steps, which leaves the AES and multiply units mostly
//! idle. A *group* of messages takes those steps together. A [`Row`] has one block of each message,
//! and a [`Unit`] is as much of a row as goes through a step at once.
//!
//! The messages lie anywhere and have any lengths, so their blocks are first copied into the columns
//! of a [`Grid`]. The steps are then plain vector code. Lanes beyond a message's end, or beyond the
//! group, compute on leftovers, and their results are dropped.
//!
//! Loops over the messages pin the blocks that they make. The compiler would otherwise turn them into
//! gather instructions, which take several times as long.

use crate::base::{Blank, Block, Buf, Secret, long_path};
use crate::cpu::{AesCpu, Cpu, Double, LazyBuf, Vector};
use crate::engine::batch::{Group, LANES};

/// Longer messages pass through the grid in several turns.
const ROWS: usize = 16;

/// Two of the widest registers, so that two chains are always in flight. The CPU overlaps the rest.
pub type Unit<C> = Double<<C as AesCpu>::AesWide>;

/// The numbers of the units that a group of `count` messages reaches into.
#[cfg_attr(optimised, inline(always))]
pub fn units<C: AesCpu>(count: usize) -> core::ops::Range<usize> {
    0..count.min(LANES).div_ceil(Unit::<C>::BLOCKS)
}

/// One block for each message.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Row(pub [Block; LANES]);

impl Blank for Row {
    const BLANK: Self = Self(Blank::BLANK);
}

impl Row {
    /// Loads a unit.
    #[cfg_attr(optimised, inline(always))]
    pub fn get<C: AesCpu>(&self, cpu: C, unit: usize) -> Unit<C> {
        Unit::<C>::load(cpu, self.0[unit * Unit::<C>::BLOCKS % LANES..].as_flattened())
    }

    /// Stores a unit.
    #[cfg_attr(optimised, inline(always))]
    pub fn set<C: AesCpu>(&mut self, unit: usize, value: Unit<C>) {
        value.store(self.0[unit * Unit::<C>::BLOCKS % LANES..].as_flattened_mut());
    }
}

/// Room for the next blocks of every message.
#[derive(Debug)]
pub struct Grid(Secret<[Row; ROWS]>);

impl Grid {
    /// An empty grid.
    pub const BLANK: Self = Self(Secret::BLANK);

    /// For each block of each lane's input, padded with zeros: `state = step(unit, state ^ block)`.
    /// The inputs are spent afterwards.
    #[cfg_attr(optimised, inline(always))]
    pub fn fold<C: AesCpu>(
        &mut self,
        cpu: C,
        inputs: &mut [&[u8]],
        states: &mut Row,
        step: impl Fn(usize, Unit<C>) -> Unit<C>,
    ) {
        loop {
            let (mut least, mut most) = (usize::MAX, 0);
            for (lane, input) in (0..LANES).zip(&*inputs) {
                (least, most) = (least.min(input.len()), most.max(input.len()));
                self.fill_column(cpu, lane, input);
            }
            let (least, most) = (least.div_ceil(16), most.div_ceil(16));
            // Each word has minus the lane's number of blocks. With a row's number added, it stays
            // negative for as long as the lane has input.
            let mut ends = Row::BLANK;
            if least < most.min(ROWS) {
                for (end, input) in ends.0.iter_mut().zip(&*inputs) {
                    let blocks = input.len().div_ceil(16) as u32;
                    C::One::splat32(cpu, blocks.wrapping_neg()).pin().store(end);
                }
            }
            for (number, row) in (0..most).zip(&*self.0) {
                for unit in units::<C>(inputs.len()) {
                    let old = states.get(cpu, unit);
                    let mut new = step(unit, old ^ row.get(cpu, unit));
                    if number >= least {
                        let has_input = ends
                            .get(cpu, unit)
                            .add32(Unit::<C>::splat32(cpu, number as u32))
                            .sign32();
                        new = old ^ (old ^ new) & has_input;
                    }
                    states.set::<C>(unit, new);
                }
            }
            if most <= ROWS {
                return;
            }
            for input in &mut *inputs {
                *input = input.get(16 * ROWS..).unwrap_or_default();
            }
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn fill_column<C: Cpu>(&mut self, cpu: C, lane: usize, mut input: &[u8]) {
        for row in &mut *self.0 {
            let Some((block, rest)) = input.split_first_chunk() else {
                if !input.is_empty() {
                    C::One::load_partial(cpu, input).store(&mut row.0[lane]);
                }
                return;
            };
            (row.0[lane], input) = (*block, rest);
        }
    }

    /// XORs `keystream(unit, number)` into block `number` of each job's buffer.
    #[cfg_attr(optimised, inline(always))]
    pub fn apply_keystream<C: AesCpu>(
        &mut self,
        cpu: C,
        Group { jobs, longest }: &mut Group<'_, '_>,
        keystream: impl Fn(usize, usize) -> Unit<C>,
    ) {
        let most = longest.div_ceil(16);
        for first in (0..most).step_by(ROWS) {
            for (number, row) in (first..most).zip(&mut *self.0) {
                for unit in units::<C>(jobs.len()) {
                    row.set::<C>(unit, keystream(unit, number));
                }
            }
            for (lane, job) in (0..LANES).zip(&mut **jobs) {
                job.buf.overwrite_in_turns(
                    #[cfg_attr(optimised, inline(always))]
                    |mut buf| {
                        if first > 0 {
                            long_path();
                            let done = buf.len().min(16 * first);
                            buf = buf.split_at(done).1;
                        }
                        xor_to_end(cpu, self.0.iter().map(|row| &row.0[lane]), buf)
                    },
                );
            }
        }
    }
}

/// XORs `keystream` into `buf`, for which it is long enough.
#[cfg_attr(optimised, inline(always))]
pub fn xor_blocks<C: Cpu>(cpu: C, keystream: &[Block], buf: &mut LazyBuf<'_>) {
    buf.overwrite_in_turns(
        #[cfg_attr(optimised, inline(always))]
        |buf| xor_to_end(cpu, keystream.iter(), buf),
    );
}

/// XORs `keystream` into the start of `buf` until either ends, and tells whether `buf` did.
#[cfg_attr(optimised, inline(always))]
fn xor_to_end<'k, C: Cpu>(
    cpu: C,
    keystream: impl Iterator<Item = &'k Block>,
    mut buf: Buf<'_>,
) -> bool {
    for block in keystream {
        if buf.len() < 16 {
            if !buf.is_empty() {
                (C::One::load_partial(cpu, buf.get_in()) ^ cpu.load(block))
                    .store_partial(buf.get_out());
            }
            return true;
        }
        (cpu.load(buf.get_in()) ^ cpu.load(block)).store(buf.get_out());
        buf = buf.split_at(16).1;
    }
    buf.is_empty()
}
