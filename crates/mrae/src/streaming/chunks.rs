//! The STREAM construction: a stream's chunks as jobs for a kernel.

use alloc::boxed::Box;

use arrayvec::ArrayVec;
use mrae_primitives::Backend;
use mrae_primitives::internal::{Block, Job, LazyBuf, LazyBytes, TagSlot};

use super::{Error, Options};
use crate::base::algorithm::{PaddedNonce, STREAM_ALGORITHMS};
use crate::batch::sharing::{Share, share_out};
use crate::cipher::erased::{Erased, Kernel, constructor, kernel, one_by_one};

/// `$function(algorithm)` for the algorithm of `$options`. The table is made at compile time, so that
/// streams link only the algorithms that they can name.
macro_rules! look_up {
    ($function:ident, $options:expr) => {{
        let table = const {
            let (mut table, mut i) = ([None; STREAM_ALGORITHMS.len()], 0);
            while i < STREAM_ALGORITHMS.len() {
                if let Ok(algorithm) = STREAM_ALGORITHMS[i] {
                    table[i] = Some($function(algorithm));
                }
                i += 1;
            }
            table
        };
        table[usize::from($options.id) - 1].expect("the build has the algorithm")
    }};
}

/// The most chunks that a kernel gets at once.
const ROUND: usize = 64;

/// The keyed cipher of one stream. To it, a chunk is the last if it is short.
pub(super) struct Chunks {
    pub(super) options: Options,
    cipher: Box<dyn Erased>,
    kernel: Kernel,
    /// The prefix, then zeros where a chunk's number and its flag go.
    nonce: PaddedNonce,
    nonce_len: usize,
}

impl Chunks {
    /// From the chunk key followed by the nonce prefix.
    pub(super) fn new(options: Options, derived: &[u8]) -> Self {
        let algorithm = options.chosen_algorithm();
        let (key, prefix) = derived.split_at(algorithm.key_len());
        let (mut nonce, nonce_len) = (PaddedNonce::default(), algorithm.nonce_len());
        nonce[..nonce_len - 5].copy_from_slice(&prefix[..nonce_len - 5]);
        let cipher = look_up!(constructor, options)(key, Backend::detect());
        Self { options, cipher, kernel: one_by_one, nonce, nonce_len }
    }

    /// Chunks open in one pass each, so only sealing gains from a mode's own kernel. This and its
    /// callers are inline, so that only a crate which seals streams compiles that kernel.
    #[inline]
    pub(super) fn for_sealing(self) -> Self {
        Self { kernel: look_up!(kernel, self.options), ..self }
    }

    /// Refuses chunk `index` if with `len` bytes it would pass the limits.
    fn check_limits(&self, index: u64, len: usize) -> Result<(), Error> {
        let fits = index >> 32 == 0 && self.options.plaintext_offset(index) + len as u64 <= 1 << 46;
        if fits { Ok(()) } else { Err(Error::TooLong) }
    }

    /// Turns a copy of `self.nonce` into that of a chunk.
    fn number<'n>(&self, nonce: &'n mut PaddedNonce, index: u64, is_last: bool) -> &'n [u8] {
        nonce[self.nonce_len - 5..][..4].copy_from_slice(&(index as u32).to_be_bytes());
        nonce[self.nonce_len - 1] = is_last.into();
        &nonce[..self.nonce_len]
    }

    /// Does the next `N` of these chunks, or all if they are fewer. The first has number `first`.
    fn run<'a, const N: usize>(
        &self,
        first: u64,
        chunks: impl IntoIterator<Item = (LazyBuf<'a>, TagSlot<'a>)>,
    ) {
        let mut nonces = [self.nonce; N];
        let numbered = nonces.iter_mut().zip(first..).zip(chunks);
        let jobs = numbered.map(|((nonce, index), (buf, tag))| {
            let is_last =
                buf.len() < self.options.chunk_len() && !matches!(tag, TagSlot::Preview { .. });
            Job { nonce: self.number(nonce, index, is_last), aad: &[], buf, tag }
        });
        (self.kernel)(&*self.cipher, &mut ArrayVec::<_, N>::from_iter(jobs));
    }

    /// Does `count` chunks from number `first` on.
    fn run_all<'a>(
        &self,
        first: u64,
        count: usize,
        mut chunks: impl Iterator<Item = (LazyBuf<'a>, TagSlot<'a>)>,
    ) {
        for done in (0..count).step_by(ROUND) {
            self.run::<ROUND>(first + done as u64, &mut chunks);
        }
    }

    /// Fills `output` with the chunks from number `first` on. Its length tells whether they include a
    /// last one that is empty.
    pub(super) fn seal_all(
        &self,
        first: u64,
        plaintext: &[u8],
        output: LazyBytes<'_>,
    ) -> Result<(), Error> {
        let (full, stride, tag_len) =
            (self.options.chunk_len(), self.options.sealed_chunk_len(), self.options.tag_len());
        let count = output.len().div_ceil(stride);
        self.check_limits(
            first.saturating_add(count as u64 - 1),
            plaintext.len() - (count - 1) * full,
        )?;
        share_out(
            output,
            &mut alloc::vec![(); count],
            |index| index * stride,
            |Share { first: skipped, mut output, states }| {
                let mut rest = &plaintext[skipped * full..];
                let chunks = states.iter().map(|()| {
                    let chunk = rest.split_off(..full.min(rest.len())).expect("its plaintext");
                    let body = output.take(chunk.len()).for_input(chunk);
                    (body, TagSlot::Write(output.take(tag_len).into_slice()))
                });
                self.run_all(first + skipped as u64, states.len(), chunks);
            },
        );
        Ok(())
    }

    /// The inverse. After a failure, `output` may hold the plaintext of chunks that were authentic.
    pub(super) fn open_all(
        &self,
        first: u64,
        sealed: &[u8],
        output: LazyBytes<'_>,
    ) -> Result<(), Error> {
        let (full, stride, tag_len) =
            (self.options.chunk_len(), self.options.sealed_chunk_len(), self.options.tag_len());
        let mut verdicts = alloc::vec![false; sealed.len().div_ceil(stride)];
        let before_last = verdicts.len() - 1;
        self.check_limits(
            first.saturating_add(before_last as u64),
            output.len() - before_last * full,
        )?;
        share_out(
            output,
            &mut verdicts,
            |index| index * full,
            |Share { first: skipped, mut output, states }| {
                let count = states.len();
                let chunks = sealed[skipped * stride..].chunks(stride).zip(states).map(
                    |(sealed, is_authentic)| {
                        let (body, claimed) = sealed.split_at(sealed.len() - tag_len);
                        let buf = output.take(body.len()).for_input(body);
                        (buf, TagSlot::Check { claimed, is_authentic })
                    },
                );
                self.run_all(first + skipped as u64, count, chunks);
            },
        );
        if verdicts.contains(&false) { Err(Error::Authentication) } else { Ok(()) }
    }

    /// Seals one chunk, whose tag may be known from a preview. If the full chunk after it is at hand,
    /// this may give the tag of that in turn.
    pub(super) fn seal(
        &self,
        index: u64,
        buf: LazyBuf<'_>,
        tag: &mut [u8],
        previewed: Option<Block>,
        next: Option<&[u8]>,
    ) -> Result<Option<Block>, Error> {
        self.check_limits(index, buf.len())?;
        let slot = match previewed {
            // With nothing to overlap, a small stream would notice the way through the kernel.
            None if next.is_none() => {
                let (nonce, is_last) = (&mut { self.nonce }, buf.len() < self.options.chunk_len());
                self.cipher.encrypt_body(
                    self.number(nonce, index, is_last),
                    &[],
                    &mut { buf },
                    tag,
                );
                return Ok(None);
            }
            Some(known) => {
                tag.copy_from_slice(&known);
                TagSlot::Previewed(tag)
            }
            None => TagSlot::Write(tag),
        };
        let mut next_tag = None;
        let preview = next.map(|message| {
            (<&mut [u8]>::default().into(), TagSlot::Preview { message, tag: &mut next_tag })
        });
        self.run::<2>(index, [(buf, slot)].into_iter().chain(preview));
        Ok(next_tag)
    }

    pub(super) fn open(&self, index: u64, buf: LazyBuf<'_>, claimed: &[u8]) -> Result<(), Error> {
        self.check_limits(index, buf.len())?;
        let mut verdict = false;
        self.run::<1>(index, [(buf, TagSlot::Check { claimed, is_authentic: &mut verdict })]);
        if verdict { Ok(()) } else { Err(Error::Authentication) }
    }

    /// A nonce that no chunk has, since a chunk's flag is 0 or 1.
    fn ticket_nonce(&self) -> PaddedNonce {
        let mut nonce = self.nonce;
        nonce[self.nonce_len - 1] = 2;
        nonce
    }

    /// Authenticates what an upload's ticket says.
    pub(super) fn tag_ticket(&self, claims: &[u8], tag: &mut [u8]) {
        self.cipher.encrypt_body(
            &self.ticket_nonce()[..self.nonce_len],
            claims,
            &mut (&mut [][..]).into(),
            tag,
        );
    }

    pub(super) fn accepts_ticket(&self, claims: &[u8], tag: &[u8]) -> bool {
        let nonce = &self.ticket_nonce()[..self.nonce_len];
        self.cipher.decrypt_body(nonce, claims, &mut (&mut [][..]).into(), tag).is_ok()
    }
}

/// The first `needed` bytes of the caller's buffer.
pub(super) fn start_of(output: &mut [u8], needed: usize) -> Result<&mut [u8], Error> {
    let available = output.len();
    output.get_mut(..needed).ok_or(Error::OutputLength { needed, available })
}
