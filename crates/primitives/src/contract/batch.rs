//! The contract for each message of a batch: it fails alone, and leaves no plaintext.

use crate::base::{Blank, Secret};
use crate::contract::mode::Mode;
use crate::contract::verify::{declassify_verdict, is_zero, release_or_restore};
use crate::cpu::{Cpu, Vector};
use crate::engine::batch::{Gain, Group, Groups, Job, LANES, Single, TagSlot};
use crate::engine::grid::Row;

/// A mode with kernels for many messages at once.
pub trait BatchMode: Mode {
    /// Does the jobs, in any order, with the results of [`crypt_single`]. They are spent afterwards.
    fn crypt_batch(&self, jobs: &mut [Job<'_>]);
}

/// Does one job with a mode's single-message code.
#[inline]
pub fn crypt_single<M: Mode>(mode: &M, job: &mut Job<'_>) {
    let (nonce, aad) = (job.nonce.try_into().expect("the nonce's size"), job.aad);
    job.run(
        |buf, tag| tag.copy_from_slice(&mode.encrypt_body(nonce, aad, buf)),
        |buf, tag| {
            mode.decrypt_body(nonce, aad, buf, tag.try_into().expect("the tag's size")).is_ok()
        },
    );
}

/// Nonzero if the tags in this lane differ.
#[cfg_attr(optimised, inline(always))]
fn difference<C: Cpu, const N: usize>(cpu: C, [a, b]: [&[Row; N]; 2], lane: usize) -> C::One {
    let mut difference = cpu.block(0);
    for i in 0..N {
        difference = difference | cpu.load(&a[i].0[lane]) ^ cpu.load(&b[i].0[lane]);
    }
    difference
}

/// Gives each job its verdict, from the claimed and the computed tags.
///
/// It tells whether some failed in place, and must get their keystream again to restore their
/// ciphertext. The others are then left with empty buffers, so the whole group can take that pass.
#[cfg_attr(optimised, inline(always))]
fn judge<C: Cpu, const N: usize>(cpu: C, jobs: &mut [Job<'_>], tags: [&[Row; N]; 2]) -> bool {
    let mut any_difference = cpu.block(0);
    for lane in 0..jobs.len().min(LANES) {
        any_difference = any_difference | difference(cpu, tags, lane);
    }
    // The usual case takes one comparison. It reveals nothing that the verdicts do not.
    if declassify_verdict(is_zero::<C>(any_difference)) {
        jobs.iter_mut().for_each(|job| job.set_verdict(true));
        return false;
    }
    let mut any_to_restore = false;
    for (lane, job) in (0..LANES).zip(jobs) {
        let (is_valid, mut must_restore) = (is_zero::<C>(difference(cpu, tags, lane)), false);
        let verdict = release_or_restore(is_valid, job.buf.as_buf(), |_| must_restore = true);
        job.set_verdict(verdict.is_ok());
        if !must_restore {
            job.buf = <&mut [u8]>::default().into();
        }
        any_to_restore |= must_restore;
    }
    any_to_restore
}

/// A SIV mode on a group of messages: the tag is a PRF of the inputs, and starts the keystream.
pub trait SivLanes<C: Cpu, const TAG_BLOCKS: usize> {
    /// Derives what depends on the nonces alone.
    #[cfg_attr(optimised, inline(always))]
    fn begin(&mut self, _cpu: C, _jobs: &[Job<'_>]) {}

    /// Computes the tags of the plaintexts. Row `i` gets block `i` of each.
    fn compute_tags(&mut self, cpu: C, jobs: &mut [Job<'_>], tags: &mut [Row; TAG_BLOCKS]);

    /// XORs in the keystreams for these tags. It is called from several places, so it should be a
    /// function of its own.
    fn apply_keystreams(&mut self, cpu: C, group: &mut Group<'_, '_>, tags: &[Row; TAG_BLOCKS]);
}

/// Does a batch's jobs, in groups where that gains and with `single` elsewhere.
#[cfg_attr(optimised, inline(always))]
pub fn crypt_in_groups<C: Cpu, const TAG_BLOCKS: usize>(
    cpu: C,
    mode: &mut impl SivLanes<C, TAG_BLOCKS>,
    gain: Gain,
    jobs: &mut [Job<'_>],
    single: Single<'_>,
) {
    // The computed tag of a forgery is a secret: it would make that forgery valid.
    let (mut claimed, mut computed) = ([Row::BLANK; TAG_BLOCKS], Secret([Row::BLANK; TAG_BLOCKS]));
    for mut group in Groups::new(jobs, gain, single) {
        mode.begin(cpu, group.jobs);
        let is_opening = group.jobs[0].claimed_tag().is_some();
        if is_opening {
            for (lane, job) in (0..LANES).zip(&*group.jobs) {
                for i in 0..TAG_BLOCKS {
                    let tag = job.claimed_tag().unwrap_or_default();
                    cpu.load(&tag[16 * i..]).store(&mut claimed[i].0[lane]);
                }
            }
            mode.apply_keystreams(cpu, &mut group, &claimed);
        }
        mode.compute_tags(cpu, group.jobs, &mut computed);
        if !is_opening {
            for (lane, job) in (0..LANES).zip(&mut *group.jobs) {
                let TagSlot::Write(tag) = &mut job.tag else {
                    unreachable!("all jobs are of one kind")
                };
                for i in 0..TAG_BLOCKS {
                    cpu.load(&computed[i].0[lane]).store(&mut tag[16 * i..]);
                }
            }
            mode.apply_keystreams(cpu, &mut group, &computed);
        } else if judge(cpu, group.jobs, [&claimed, &computed]) {
            mode.apply_keystreams(cpu, &mut group, &claimed);
        }
    }
}
