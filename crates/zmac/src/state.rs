//! A message under way: collecting its blocks, and padding the last.

use core::ops::DerefMut;

use mrae_primitives::internal::FieldSize;

use crate::tweaks::domain;

/// A key of ZMAC, which works on whole blocks. `zmac` does that in registers, and `any_size` in bytes.
pub(crate) trait Blockwise {
    /// The bytes in a block of the cipher.
    type Size: FieldSize;
    /// What ZHASH carries from block to block.
    type Chain: Clone + Default;
    /// Room for one or more bursts.
    type Buffer: Clone + Default + DerefMut<Target: AsRef<[u8]> + AsMut<[u8]>>;

    /// Message bytes in a block.
    fn block_len() -> usize;
    /// The blocks that go through the cipher together.
    fn burst() -> usize;

    /// Makes `chain` that of an empty message.
    fn start(&self, chain: &mut Self::Chain);
    /// Absorbs whole bursts: the first `blocks` blocks of `data`.
    fn absorb(&self, chain: &mut Self::Chain, data: &[u8], blocks: usize);
    /// Absorbs the first `blocks` blocks of the buffer, and writes the start of the tag. The finish
    /// has the domains from `domain` on.
    fn finish(
        &self,
        chain: &mut Self::Chain,
        buffer: &[u8],
        blocks: usize,
        domain: u8,
        tag: &mut [u8],
    );
}

#[derive(Clone, Copy, PartialEq)]
#[repr(usize)]
enum SincePad {
    Nothing,
    Data,
}

#[derive(Clone)]
pub(crate) struct ZmacState<K: Blockwise> {
    chain: K::Chain,
    /// Input that waits for more, then zeros.
    buffer: K::Buffer,
    buffered: usize,
    since_pad: SincePad,
}

impl<K: Blockwise> ZmacState<K> {
    /// A state that needs [`Self::start`].
    ///
    /// That is a step of its own so that the masks are written where they stay. A move would leave
    /// an unwiped copy of them, and delay the first block.
    #[inline(always)]
    pub(crate) fn blank() -> Self {
        Self {
            chain: K::Chain::default(),
            buffer: K::Buffer::default(),
            buffered: 0,
            since_pad: SincePad::Nothing,
        }
    }

    /// Begins a new message.
    #[inline(always)]
    pub(crate) fn start(&mut self, key: &K) {
        key.start(&mut self.chain);
        self.buffer.as_mut().fill(0);
        (self.buffered, self.since_pad) = (0, SincePad::Nothing);
    }

    /// Bytes in a burst, and in the bursts that the buffer holds.
    #[inline(always)]
    fn sizes(&self) -> (usize, usize) {
        let burst = K::burst() * K::block_len();
        (burst, self.buffer.as_ref().len() / burst * burst)
    }

    #[inline]
    pub(crate) fn update(&mut self, key: &K, mut data: &[u8]) {
        let (burst, capacity) = self.sizes();
        if data.is_empty() {
            return;
        }
        self.since_pad = SincePad::Data;
        if data.len() > capacity - self.buffered {
            let (fill, rest) = data.split_at(self.buffered.next_multiple_of(burst) - self.buffered);
            self.hold(fill);
            self.flush(key);
            let whole;
            (whole, data) = rest.split_at(rest.len() / burst * burst);
            if !whole.is_empty() {
                key.absorb(&mut self.chain, whole, whole.len() / K::block_len());
            }
        }
        self.hold(data);
    }

    #[inline(always)]
    fn hold(&mut self, data: &[u8]) {
        self.buffer.as_mut()[self.buffered..][..data.len()].copy_from_slice(data);
        self.buffered += data.len();
    }

    /// Empties a buffer of whole bursts.
    #[inline(always)]
    fn flush(&mut self, key: &K) {
        if self.buffered > 0 {
            key.absorb(&mut self.chain, self.buffer.as_ref(), self.buffered / K::block_len());
            self.buffer.as_mut().fill(0);
            self.buffered = 0;
        }
    }

    /// Pads what came since the last call, unless it is one or more whole blocks. Tells whether
    /// it padded.
    #[inline]
    pub(crate) fn pad(&mut self, key: &K) -> bool {
        let block = K::block_len();
        let padded = self.since_pad == SincePad::Nothing || !self.buffered.is_multiple_of(block);
        if padded {
            if self.buffered == self.sizes().1 {
                self.flush(key);
            }
            self.buffer.as_mut()[self.buffered] = 0x80;
            self.buffered = (self.buffered + 1).next_multiple_of(block);
        }
        self.since_pad = SincePad::Nothing;
        padded
    }

    /// Writes the start of the tag. The state is spent afterwards.
    #[inline]
    pub(crate) fn finish(&mut self, key: &K, tag: &mut [u8]) {
        let domain = if self.pad(key) { domain::FINISH_PADDED } else { domain::FINISH_WHOLE };
        key.finish(
            &mut self.chain,
            self.buffer.as_ref(),
            self.buffered / K::block_len(),
            domain,
            tag,
        );
    }
}
