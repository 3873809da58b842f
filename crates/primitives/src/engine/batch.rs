//! The messages of a batch, and which of them share registers.
//!
//! Only lengths and positions decide that, and both are public.

use arrayvec::ArrayVec;

use crate::base::Buf;
use crate::engine::grid::LANES;

/// One message of a batch, whose lengths are within the mode's limits.
#[allow(missing_docs, missing_debug_implementations)]
pub struct Job<'a> {
    pub nonce: &'a [u8],
    pub aad: &'a [u8],
    pub buf: Buf<'a>,
    pub tag: TagSlot<'a>,
}

/// What to do with a message's tag. It is the same kind for all jobs of a batch.
#[allow(missing_docs, missing_debug_implementations)]
pub enum TagSlot<'a> {
    /// The job seals.
    Write(&'a mut [u8]),
    /// The job opens.
    Check { claimed: &'a [u8], is_authentic: &'a mut bool },
}

impl Job<'_> {
    /// The tag to check, if the job opens.
    #[inline]
    pub fn claimed_tag(&self) -> Option<&[u8]> {
        match self.tag {
            TagSlot::Write(_) => None,
            TagSlot::Check { claimed, .. } => Some(claimed),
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
            TagSlot::Write(_) => self.buf.get_in(),
            TagSlot::Check { .. } => self.buf.get_out(),
        }
    }

    #[inline]
    fn len(&self) -> usize {
        self.aad.len() + self.buf.len()
    }
}

/// Hands all of `jobs` to `run`, a few dozen at a time, from the stack.
#[inline]
pub fn in_rounds<'a>(mut jobs: impl Iterator<Item = Job<'a>>, run: &dyn Fn(&mut [Job<'a>])) {
    let mut round = ArrayVec::<_, { 4 * LANES }>::new();
    loop {
        for _ in 0..round.capacity() {
            let Some(job) = jobs.next() else { return run(&mut round) };
            round.push(job);
        }
        run(&mut round);
        round.clear();
    }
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
        jobs.len() >= self.fewest_like(jobs) && jobs.iter().any(|job| job.len() <= self.longest)
    }

    /// For a group that starts with the first of these jobs.
    #[inline]
    fn fewest_like(self, jobs: &[Job<'_>]) -> usize {
        const SHORT: usize = 112;
        self.fewest[usize::from(jobs.first().is_some_and(|job| job.len() > SHORT))]
    }

    /// How many jobs from the start make a group, and the length of their longest message.
    #[inline]
    fn measure(self, jobs: &[Job<'_>]) -> (usize, usize) {
        // A group takes as long as its longest job, so the lengths must not differ much.
        let first = jobs.first().map_or(0, Job::len).min(self.longest);
        let alike = first.saturating_sub(first / 3 + 64)..=self.longest.min(first + first / 2 + 96);
        let mut longest = 0;
        for (count, job) in (0..LANES).zip(jobs) {
            if !alike.contains(&job.len()) {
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
                self.jobs.sort_unstable_by_key(Job::len);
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
