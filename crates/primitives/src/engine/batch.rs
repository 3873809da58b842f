//! The messages of a batch, and which of them share registers.
//!
//! Only lengths and positions decide that, and both are public.

use arrayvec::ArrayVec;

use crate::base::Block;
use crate::cpu::LazyBuf;

/// The most messages in a group.
pub const LANES: usize = 16;

/// One message of a batch, whose lengths are within the mode's limits.
#[allow(missing_docs, missing_debug_implementations)]
pub struct Job<'a> {
    pub nonce: &'a [u8],
    pub aad: &'a [u8],
    pub buf: LazyBuf<'a>,
    pub tag: TagSlot<'a>,
}

/// What to do with a message's tag. Either all jobs of a batch open, or none does.
#[allow(missing_docs, missing_debug_implementations)]
pub enum TagSlot<'a> {
    /// The job seals.
    Write(&'a mut [u8]),
    /// The job opens.
    Check { claimed: &'a [u8], is_authentic: &'a mut bool },
    /// The job has an empty buffer, and announces a message that a later call will seal. A mode that
    /// can compute its tag while it encrypts another job does so. The others leave `None`.
    Preview { message: &'a [u8], tag: &'a mut Option<Block> },
    /// The job seals, and the slot already holds the tag from a preview of these very bytes.
    Previewed(&'a mut [u8]),
}

impl Job<'_> {
    /// The tag to check, if the job opens.
    #[inline]
    pub fn claimed_tag(&self) -> Option<&[u8]> {
        match self.tag {
            TagSlot::Check { claimed, .. } => Some(claimed),
            _ => None,
        }
    }

    /// Does the job by itself, with whichever of these calls it needs. Each gets the buffer and the tag.
    #[inline]
    pub fn run(
        &mut self,
        encrypt_body: impl FnOnce(&mut LazyBuf<'_>, &mut [u8]),
        decrypt_body: impl FnOnce(&mut LazyBuf<'_>, &[u8]) -> bool,
    ) {
        match &mut self.tag {
            TagSlot::Write(tag) | TagSlot::Previewed(tag) => encrypt_body(&mut self.buf, tag),
            TagSlot::Check { claimed, is_authentic } => {
                **is_authentic = decrypt_body(&mut self.buf, claimed)
            }
            TagSlot::Preview { .. } => {}
        }
    }

    /// Records whether a job that opens is authentic.
    #[inline]
    pub(crate) fn set_verdict(&mut self, verdict: bool) {
        if let TagSlot::Check { is_authentic, .. } = &mut self.tag {
            **is_authentic = verdict;
        }
    }

    /// The plaintext: before the keystream when sealing, and after it when opening.
    #[inline]
    pub fn plaintext(&mut self) -> &[u8] {
        match self.tag {
            TagSlot::Write(_) | TagSlot::Previewed(_) => self.buf.get_in(),
            TagSlot::Preview { message, .. } => message,
            TagSlot::Check { .. } => self.buf.get_out(),
        }
    }

    /// The bytes of its message and associated data.
    #[inline]
    pub fn size(&self) -> usize {
        self.aad.len() + self.buf.len()
    }
}

/// Makes a job of each item that has one, and hands them to `run` a few dozen at a time, from the stack.
#[cfg_attr(optimised, inline(always))]
pub fn in_rounds<'a, T>(
    items: impl Iterator<Item = T>,
    mut job_of: impl FnMut(T) -> Option<Job<'a>>,
    run: &dyn Fn(&mut [Job<'a>]),
) {
    let mut round = ArrayVec::<_, { 4 * LANES }>::new();
    for item in items {
        if round.is_full() {
            run(&mut round);
            round.clear();
        }
        if let Some(job) = job_of(item) {
            round.push(job);
        }
    }
    run(&mut round);
}

/// The groups on which a mode's lanes beat its single-message code.
#[derive(Clone, Copy, Debug)]
pub struct Gain {
    /// The fewest messages if they are short, and the fewest if they are not.
    pub fewest: [usize; 2],
    /// The most bytes in a message and its associated data.
    pub longest: usize,
}

impl Gain {
    /// Whether these jobs could make a group at all. If not, a mode need not prepare its lanes.
    #[inline]
    pub fn is_possible(self, jobs: &[Job<'_>]) -> bool {
        jobs.len() >= self.fewest_like(jobs) && jobs.iter().any(|job| job.size() <= self.longest)
    }

    /// For a group that starts with the first of these jobs.
    #[inline]
    fn fewest_like(self, jobs: &[Job<'_>]) -> usize {
        const LONGEST_SHORT_JOB: usize = 112;
        self.fewest[usize::from(jobs.first().is_some_and(|job| job.size() > LONGEST_SHORT_JOB))]
    }

    /// How many jobs from the start make a group, and the length of their longest message.
    #[inline]
    fn measure(self, jobs: &[Job<'_>]) -> (usize, usize) {
        // A group takes as long as its longest job, so the lengths must not differ much.
        let first = jobs.first().map_or(0, Job::size).min(self.longest);
        let alike = first.saturating_sub(first / 3 + 64)..=self.longest.min(first + first / 2 + 96);
        let mut longest = 0;
        for (count, job) in (0..LANES).zip(jobs) {
            if !alike.contains(&job.size()) {
                return (count, longest);
            }
            longest = longest.max(job.buf.len());
        }
        (jobs.len().min(LANES), longest)
    }
}

/// At most [`LANES`] jobs of like length.
#[allow(missing_docs, missing_debug_implementations)]
pub struct Group<'j, 'a> {
    pub jobs: &'j mut [Job<'a>],
    /// No message has more bytes.
    pub longest: usize,
}

/// Cuts jobs into groups. Those that belong in no group go to the single-message code on the way.
pub(crate) struct Groups<'j, 'a> {
    jobs: &'j mut [Job<'a>],
    is_sorted: bool,
    gain: Gain,
    single: Single<'j>,
}

impl<'j, 'a> Groups<'j, 'a> {
    #[inline]
    pub(crate) fn new(jobs: &'j mut [Job<'a>], gain: Gain, single: Single<'j>) -> Self {
        Self { jobs, is_sorted: false, gain, single }
    }
}

impl<'j, 'a> Iterator for Groups<'j, 'a> {
    type Item = Group<'j, 'a>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (count, longest) = self.gain.measure(self.jobs);
            if !self.is_sorted && count < self.jobs.len().min(LANES) {
                // Most batches have items of one kind, and never get here.
                self.jobs.sort_unstable_by_key(Job::size);
                self.is_sorted = true;
            } else if count >= self.gain.fewest_like(self.jobs) {
                return Some(Group { jobs: self.jobs.split_off_mut(..count)?, longest });
            } else {
                (self.single)(self.jobs.split_off_first_mut()?);
            }
        }
    }
}

/// A mode's single-message code.
pub type Single<'a> = &'a dyn Fn(&mut Job<'_>);
