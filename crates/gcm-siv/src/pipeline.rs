//! AES-GCM-SIV on a series of long messages.
//!
//! A message must be hashed before it can be encrypted, and in each of those passes either the AES
//! unit or the multiplier is idle. So while one message goes through counter mode, a later one is
//! hashed between the AES rounds. Their keys are derived several at a time, one in each lane.

use mrae_primitives::internal::{
    AesCpu, Blank, Job, KeyPowers, LANES, LazyBuf, Le32, RoundKeys, Row, TagSlot, Unit, Vector,
    apply_beside,
};

use crate::lanes;
use crate::per_nonce::{Rfc8452, derive_in_lanes};
use crate::siv::Format;

/// Seals the jobs that gain from this, and gives the others. Key derivation takes `BLOCKS` encryptions.
#[inline(always)]
pub(crate) fn encrypt_long<'j, 'a, C: AesCpu, const KEYS: usize, const BLOCKS: usize>(
    cpu: C,
    master: &RoundKeys<KEYS>,
    jobs: &'j mut [Job<'a>],
) -> &'j mut [Job<'a>] {
    if const { !C::HAS_AES_UNIT } {
        return jobs;
    }
    let mut count = 0;
    for index in 0..jobs.len() {
        let belongs = match jobs[index].tag {
            TagSlot::Write(_) => jobs[index].size() > lanes::gain::<C>().longest,
            TagSlot::Preview { .. } | TagSlot::Previewed(_) => true,
            TagSlot::Check { .. } => return jobs,
        };
        if belongs {
            jobs.swap(count, index);
            count += 1;
        }
    }
    // A message alone has nothing to overlap with.
    if let [] | [Job { tag: TagSlot::Write(_), .. }] = jobs[..count] {
        return jobs;
    }
    let (long, others) = jobs.split_at_mut(count);
    cpu.with_features(
        #[inline(always)]
        || encrypt_body::<C, KEYS, BLOCKS>(cpu, master, long),
    );
    others
}

/// The keys of the messages under way. Job `i` has lane `i % LANES`.
struct Keys<const KEYS: usize> {
    nonces: Row,
    powers: KeyPowers,
    ciphers: [RoundKeys<KEYS>; LANES],
}

impl<const KEYS: usize> Keys<KEYS> {
    /// Derives the keys for a unit's worth of jobs from `first` on, if there are any.
    #[inline(always)]
    fn derive<C: AesCpu, const BLOCKS: usize>(
        &mut self,
        cpu: C,
        master: &RoundKeys<KEYS>,
        jobs: &[Job<'_>],
        first: usize,
    ) {
        let Some(jobs @ [_, ..]) = jobs.get(first..) else { return };
        let (lane, width) = (first % LANES, Unit::<C>::BLOCKS);
        cpu.with_features(
            #[inline(always)]
            || {
                for (nonce, job) in self.nonces.0[lane..][..width].iter_mut().zip(jobs) {
                    C::One::load_partial(cpu, &job.nonce[..12]).pin().store(nonce);
                }
                let (hash_keys, cipher_keys) =
                    derive_in_lanes::<C, KEYS, BLOCKS>(cpu, master, &self.nonces, lane / width);
                RoundKeys::expand_each(&mut self.ciphers[lane..], cipher_keys);
                self.powers.fill::<C>(lane / width, hash_keys);
            },
        );
    }
}

#[inline(always)]
fn encrypt_body<C: AesCpu, const KEYS: usize, const BLOCKS: usize>(
    cpu: C,
    master: &RoundKeys<KEYS>,
    jobs: &mut [Job<'_>],
) {
    let mut keys = Keys {
        nonces: Row::BLANK,
        powers: KeyPowers::BLANK,
        ciphers: [RoundKeys::<KEYS>::BLANK; LANES],
    };
    // From the end of a hash to the start of its keystream is one chain of some 150 cycles. If the
    // hash is two messages ahead, the CPU has other work meanwhile. But the first hashes and the last
    // keystreams have no partner, so that pays only if the messages are many and not too long.
    let lead = if jobs.len() > 4 && jobs[0].size() < 1 << 13 { 2 } else { 1 };
    let width = Unit::<C>::BLOCKS;
    keys.derive::<C, BLOCKS>(cpu, master, jobs, 0);

    for turn in 0..jobs.len() + lead {
        let encrypted = turn.checked_sub(lead);
        if let Some(index) = encrypted
            && index % width == 0
        {
            // Ahead of time, and into lanes whose jobs are done.
            keys.derive::<C, BLOCKS>(cpu, master, jobs, index + width);
        }
        let (earlier, later) = jobs.split_at_mut(turn.min(jobs.len()));
        let mut hashed = later.first_mut().filter(|job| !matches!(job.tag, TagSlot::Previewed(_)));
        let (aad, message) = match &mut hashed {
            Some(job) => (job.aad, job.plaintext()),
            None => Default::default(),
        };

        let (mut hash, mut rest) = (keys.powers.start(cpu, turn), message);
        hash.begin(aad);
        if let Some(index) = encrypted
            && let Some((buf, tag)) = with_tag(&mut earlier[index])
        {
            let stream = keys.ciphers[index % LANES]
                .keystream::<C, Le32>(cpu, Rfc8452::counter::<C>(cpu.load(tag)));
            rest = apply_beside(
                cpu,
                stream,
                buf,
                message,
                #[inline(always)]
                |burst, i| hash.step(burst, i),
            );
        }
        hash.update(rest);

        let lengths = cpu.block(Rfc8452::length_block(aad.len(), message.len()));
        if let Some(job) = hashed {
            let (cipher, nonce) =
                (&keys.ciphers[turn % LANES], cpu.load(&keys.nonces.0[turn % LANES]));
            let computed = Rfc8452::tag::<C>(cipher, hash.finish(lengths), nonce);
            match &mut job.tag {
                TagSlot::Write(tag) => computed.store(tag),
                TagSlot::Preview { tag, .. } => **tag = Some(computed.to_bytes()),
                _ => unreachable!("no other job is hashed"),
            }
        }
    }
}

/// The buffer and the tag of a job that has been hashed, unless it was only a preview.
#[inline(always)]
fn with_tag<'j, 'a>(job: &'j mut Job<'a>) -> Option<(&'j mut LazyBuf<'a>, &'j [u8])> {
    match &job.tag {
        TagSlot::Write(tag) | TagSlot::Previewed(tag) => Some((&mut job.buf, tag)),
        _ => None,
    }
}
