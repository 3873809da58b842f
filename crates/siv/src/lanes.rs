//! AES-SIV on a group of messages, one in each lane.
//!
//! CMAC is a serial chain at any length, so lanes gain on long messages too. All lanes share the
//! keys. Only the last blocks of each CMAC are made one lane at a time, as `s2v` makes them.

use mrae_primitives::internal::{
    AesCpu, Be32Sum, Blank, BlockCipher, Counter, Gain, Grid, Group, Job, LANES, RoundKeys, Row,
    Secret, Single, SivLanes, Unit, Vector, aes, crypt_in_groups, units,
};

use crate::s2v::{body_len, double, split_field};
use crate::siv::{Keys, counter};

/// Above this many bytes, a message's own counter blocks fill the registers.
const LONGEST_SHARING: usize = 128;

/// Does a batch's jobs.
#[inline(always)]
pub(crate) fn crypt<C: AesCpu, const KEYS: usize>(
    cpu: C,
    keys: &Keys<RoundKeys<KEYS>>,
    jobs: &mut [Job<'_>],
    single: Single<'_>,
) {
    // Beyond this, a group no longer stays in the cache between its two passes.
    let gain = Gain { fewest: [if C::AesWide::BLOCKS == 1 { 7 } else { 6 }, 3], longest: 1 << 16 };
    if const { !C::HAS_AES_UNIT } || !gain.is_possible(jobs) {
        return jobs.iter_mut().for_each(single);
    }
    let mut lanes = Lanes { keys, grid: Grid::BLANK, ends: Secret::BLANK };
    crypt_in_groups(cpu, &mut lanes, gain, jobs, single);
}

struct Lanes<'k, const KEYS: usize> {
    keys: &'k Keys<RoundKeys<KEYS>>,
    grid: Grid,
    /// The last two blocks of each lane's CMAC, or in the second half its last one.
    ends: Secret<[[u8; 32]; LANES]>,
}

impl<C: AesCpu, const KEYS: usize> SivLanes<C, 1> for Lanes<'_, KEYS> {
    #[inline(always)]
    fn compute_tags(&mut self, cpu: C, jobs: &mut [Job<'_>], [macs]: &mut [Row; 1]) {
        let (subkeys, count) = (&self.keys.subkeys, jobs.len().min(LANES));
        let mut sums = Secret(Row([*subkeys.start; LANES]));
        let (mut bodies, mut end_lens) = ([&[][..]; LANES], [16; LANES]);
        for field in 0..1 + usize::from(!jobs[0].nonce.is_empty()) {
            for (lane, job) in (0..LANES).zip(&*jobs) {
                let last;
                (bodies[lane], last) = split_field([job.aad, job.nonce][field]);
                subkeys.last_block(cpu, last).store(&mut self.ends[lane][16..]);
            }
            self.cmac(cpu, &bodies, count, &end_lens, macs);
            for unit in units::<C>(count) {
                let d = double(sums.get(cpu, unit)) ^ macs.get(cpu, unit);
                sums.set::<C>(unit, d);
            }
        }
        for (lane, job) in (0..LANES).zip(jobs) {
            let message = job.plaintext();
            let (body, end) = message.split_at(body_len(message.len()));
            bodies[lane] = body;
            let (before, last) = subkeys.end_blocks(cpu, end, cpu.load(&sums.0.0[lane]));
            if let Some(before) = before {
                before.store(&mut self.ends[lane]);
                end_lens[lane] = 32;
            }
            last.store(&mut self.ends[lane][16..]);
        }
        self.cmac(cpu, &bodies, count, &end_lens, macs);
    }

    #[inline(always)]
    fn apply_keystreams(&mut self, cpu: C, group: &mut Group<'_, '_>, [tags]: &[Row; 1]) {
        let cipher = &self.keys.stream;
        cpu.with_features(
            #[inline(always)]
            || {
                if group.longest > LONGEST_SHARING {
                    for (job, iv) in group.jobs.iter_mut().zip(&tags.0) {
                        cipher.ctr_out_of_line::<Be32Sum>(cpu, counter(cpu.load(iv)), &mut job.buf);
                    }
                    return;
                }
                let keys = cipher.load::<C, Unit<C>>(cpu);
                self.grid.apply_keystream(
                    cpu,
                    group,
                    #[inline(always)]
                    |unit, number| {
                        let count = Unit::<C>::constant(cpu, number as u128);
                        aes(&keys, [Be32Sum::advance(counter(tags.get(cpu, unit)), count)], |_| ())
                            [0]
                    },
                );
            },
        );
    }
}

impl<const KEYS: usize> Lanes<'_, KEYS> {
    /// The CBC-MAC of each of `count` bodies, followed by so many of the last bytes in `ends`.
    #[inline(always)]
    fn cmac<C: AesCpu>(
        &mut self,
        cpu: C,
        bodies: &[&[u8]; LANES],
        count: usize,
        end_lens: &[usize; LANES],
        macs: &mut Row,
    ) {
        cpu.with_features(
            #[inline(always)]
            || {
                let (mut bodies, mut ends) = (*bodies, [&[][..]; LANES]);
                for lane in 0..count.min(LANES) {
                    ends[lane] = &self.ends[lane][32 - end_lens[lane]..];
                }
                *macs = Row::BLANK;
                let keys = self.keys.mac.load::<C, Unit<C>>(cpu);
                for inputs in [&mut bodies, &mut ends] {
                    self.grid.fold(
                        cpu,
                        &mut inputs[..count],
                        macs,
                        #[inline(always)]
                        |_, blocks| aes(&keys, [blocks], |_| ())[0],
                    );
                }
            },
        );
    }
}
