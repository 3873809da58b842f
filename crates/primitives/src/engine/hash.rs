//! What the counter loop needs from a universal hash.

use crate::cpu::AesCpu;

/// Up to this many bytes go block by block, inline. It is the size of the widest register.
pub(crate) const SHORT: usize = 64;

/// Bytes to hash, whose end may lie elsewhere.
///
/// A load from a partly stored register waits until all earlier work is done. So a cipher keeps a
/// copy of the end of its output, stored whole, and the hash reads that.
#[derive(Clone, Copy, Debug, Default)]
pub struct HashInput<'a> {
    /// A multiple of [`SHORT`] bytes.
    pub(crate) body: &'a [u8],
    /// Fewer than that, or all of a short input.
    pub(crate) end: &'a [u8],
}

impl<'a> HashInput<'a> {
    #[inline(always)]
    pub(crate) fn new(data: &'a [u8]) -> Self {
        let (body, end) =
            data.split_at(if data.len() > SHORT { data.len() / SHORT * SHORT } else { 0 });
        Self { body, end }
    }

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        self.body.len() + self.end.len()
    }
}

/// A hash whose work on a burst comes in steps that fit between the rounds of a cipher.
pub trait BurstHash<C: AesCpu> {
    /// The state while whole bursts go by, which stays in registers.
    type Run;

    /// Absorbs `input`, padded with zeros to whole blocks.
    fn absorb(&mut self, input: HashInput<'_>);

    /// The same for a slice.
    #[inline(always)]
    fn update(&mut self, data: &[u8]) {
        self.absorb(HashInput::new(data));
    }

    /// How many bytes [`Self::update`] must take before a run can begin; less than two bursts.
    #[inline(always)]
    fn lead(&self) -> usize {
        0
    }

    /// Lends the hash to code that is not inlined. A small one lends a copy, so that on the short
    /// paths it stays in registers.
    fn lend(&mut self, borrower: impl FnOnce(&mut Self));

    /// Starts a run.
    fn begin(&self) -> Self::Run;
    /// Does step `i` of eight on a burst of eight wide registers.
    fn step(&mut self, run: &mut Self::Run, burst: &[u8], i: usize);
    /// Ends a run.
    fn end(&mut self, run: Self::Run);
}
