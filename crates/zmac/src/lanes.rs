//! ZAE on a group of messages, for a cipher with 16-byte tweaks.
//!
//! Within each of ZAE's three phases, all cipher calls are independent: ZHASH, ZFIN and the
//! keystream. A short message has too few of them to fill the registers. So each phase lists the calls
//! of all the messages, with no gaps whatever their lengths, and makes them at once. What comes
//! before and after a call is a few operations on one block.

use aead::consts::U16;
use mrae_primitives::internal::{
    Cpu, Gain, Group, Job, LANES, Row, Secret, Single, SivLanes, Tweakable, Vector,
    crypt_in_groups, load_marked, times_x, xor_blocks,
};

use crate::Block;
use crate::lengths::length_block;
use crate::tweaks::domain;
use crate::zhash::Plain;
use crate::zmac::ZmacKey;

/// Bytes in a block of ZHASH: 16 for the cipher's input and 15 for its tweak.
const HASH_BLOCK: usize = 31;
/// The most bytes in a message and its associated data. A longer one fills the registers alone.
const LONGEST: usize = 304;
/// Both inputs may end in a padded block, and the lengths take one.
const MOST_HASH_BLOCKS: usize = LONGEST / HASH_BLOCK + 3;
/// The keystream takes the most.
const MOST_CALLS: usize = LANES * LONGEST.div_ceil(16);
/// All of a tweak but its last byte, which is the domain.
const FIRST_15: u128 = u128::MAX >> 8;

/// Does a batch's jobs.
#[inline(always)]
pub(crate) fn crypt<C: Cpu, T: Tweakable>(
    cpu: C,
    key: &ZmacKey<T, Plain>,
    jobs: &mut [Job<'_>],
    single: Single<'_>,
) {
    const { assert!(T::TWEAK_BLOCKS == 1) };
    let gain = Gain { fewest: [4, 7], longest: LONGEST };
    if !gain.is_possible(jobs) {
        return jobs.iter_mut().for_each(single);
    }
    let mut lanes =
        Lanes { key, masks: Secret::BLANK, tweaks: Secret::BLANK, blocks: Secret::BLANK };
    let (mut left, mut right) = (cpu.load(&key.masks[0][0]), cpu.load(&key.masks[1][0]));
    for masks in &mut *lanes.masks {
        left.reverse().store(&mut masks[0]);
        tweak(cpu, right.reverse(), key.family as u8 + domain::HASH).store(&mut masks[1]);
        (left, right) = (times_x(left, 1), times_x(right, 1));
    }
    crypt_in_groups(cpu, &mut lanes, gain, jobs, single);
}

#[inline(always)]
fn tweak<C: Cpu>(cpu: C, first_15: C::One, domain: u8) -> C::One {
    first_15 & cpu.block(FIRST_15) | cpu.block(u128::from(domain) << 120)
}

/// Xl and Xr of the first block of `data`, which is padded if it is short.
#[inline(always)]
fn hash_block<C: Cpu>(cpu: C, data: &[u8]) -> [C::One; 2] {
    match data.len() {
        ..16 => [load_marked(cpu, data), cpu.block(0)],
        16..HASH_BLOCK => [cpu.load(data), load_marked(cpu, &data[16..])],
        // Loaded a byte early and shifted, to stay inside the block.
        _ => [
            cpu.load(data),
            cpu.load(&data[15..])
                .shuffle(&[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0x80]),
        ],
    }
}

struct Lanes<'k, T> {
    key: &'k ZmacKey<T, Plain>,
    /// For each block of ZHASH, what is XORed into Xl; and into Xr, with the domain.
    masks: Secret<[[Block; 2]; MOST_HASH_BLOCKS]>,
    tweaks: Secret<[Block; MOST_CALLS]>,
    /// The inputs of the calls, and then their outputs.
    blocks: Secret<[Block; MOST_CALLS]>,
}

impl<T: Tweakable> Lanes<'_, T> {
    /// Lists call `call`, for block `number` of a message. Gives its Xr.
    #[inline(always)]
    fn list_hash_call<C: Cpu>(
        &mut self,
        cpu: C,
        call: usize,
        number: usize,
        [left, right]: [C::One; 2],
    ) -> C::One {
        (left ^ cpu.load(&self.masks[number][0])).store(&mut self.blocks[call]);
        (right ^ cpu.load(&self.masks[number][1])).store(&mut self.tweaks[call]);
        right
    }

    #[inline(always)]
    fn make_calls(&mut self, count: usize) {
        self.key.cipher.encrypt_slices(
            self.tweaks[..count].as_flattened(),
            self.blocks[..count].as_flattened_mut(),
        );
    }
}

impl<C: Cpu, T: Tweakable> SivLanes<C, 2> for Lanes<'_, T> {
    #[inline(always)]
    fn compute_tags(&mut self, cpu: C, jobs: &mut [Job<'_>], tags: &mut [Row; 2]) {
        // Until ZFIN, these rows hold U and V.
        let [us, vs] = tags;
        let (count, mut ends, mut call) = (jobs.len().min(LANES), [0; LANES], 0);
        for (lane, job) in (0..LANES).zip(jobs) {
            let (first, lengths) = (call, length_block::<U16>(job.aad.len(), job.buf.len()).0);
            let mut v = cpu.block(0);
            for mut data in [job.aad, job.plaintext()] {
                loop {
                    v = v ^ self.list_hash_call(cpu, call, call - first, hash_block(cpu, data));
                    call += 1;
                    let Some(rest @ [_, ..]) = data.get(HASH_BLOCK..) else { break };
                    data = rest;
                }
            }
            let last = [cpu.block(u128::from_le_bytes(lengths)), cpu.block(0x80)];
            (v ^ self.list_hash_call(cpu, call, call - first, last)).store(&mut vs.0[lane]);
            call += 1;
            ends[lane] = call;
        }
        self.make_calls(call);

        let mut first = 0;
        for lane in 0..count {
            let (mut u, mut v) = (cpu.block(0), cpu.load(&vs.0[lane]));
            for output in &self.blocks[first..ends[lane]] {
                (u, v) = (times_x(u ^ cpu.load(output).reverse(), 1), v ^ cpu.load(output));
            }
            (us.0[lane], vs.0[lane], first) = (u.reverse().to_bytes(), v.to_bytes(), ends[lane]);
        }

        // The block of lengths is always padded.
        let domain = self.key.family as u8 + domain::FINISH_PADDED;
        for lane in 0..count {
            for i in 0..4 {
                tweak(cpu, cpu.load(&vs.0[lane]), domain + i as u8)
                    .store(&mut self.tweaks[4 * lane + i]);
                self.blocks[4 * lane + i] = us.0[lane];
            }
        }
        self.make_calls(4 * count);
        for lane in 0..count {
            for (half, y) in tags.iter_mut().zip(self.blocks[4 * lane..].as_chunks::<2>().0) {
                (cpu.load(&y[0]) ^ cpu.load(&y[1])).store(&mut half.0[lane]);
            }
        }
    }

    #[inline(always)]
    fn apply_keystreams(&mut self, cpu: C, group: &mut Group<'_, '_>, [starts, blocks]: &[Row; 2]) {
        cpu.with_features(
            #[inline(always)]
            || {
                let (domain, mut call) = (self.key.family as u8 + domain::KEYSTREAM, 0);
                for (lane, job) in (0..LANES).zip(&*group.jobs) {
                    // The first 15 bytes of the tag count, big-endian, from one past their value.
                    let mut tweak =
                        u128::from_be_bytes(starts.0[lane]) & !0xff | u128::from(domain);
                    for _ in 0..job.buf.len().div_ceil(16) {
                        tweak = tweak.wrapping_add(1 << 8);
                        (self.tweaks[call], self.blocks[call]) =
                            (tweak.to_be_bytes(), blocks.0[lane]);
                        call += 1;
                    }
                }
                self.make_calls(call);
                let mut keystream = &self.blocks[..call];
                for job in &mut *group.jobs {
                    let own;
                    (own, keystream) = keystream.split_at(job.buf.len().div_ceil(16));
                    xor_blocks(cpu, own, &mut job.buf);
                }
            },
        );
    }
}
