//! The one counter loop: XORs a keystream into a buffer, alone or interleaved with a hash.

use aead::inout::InOutBuf;

use crate::backend::{AesCpu, Cpu, Lanes, Vector};

/// Input and output, which are the same bytes or do not overlap.
///
/// Dispatched code should reborrow it. A move copies it with loads wider than the stores that made
/// it, and those wait for everything before them.
pub type Buf<'a> = InOutBuf<'a, 'a, u8>;

/// Registers in flight: enough to hide the latency of two AES units.
pub(crate) const BATCH: usize = 8;

/// Up to this many bytes go block by block, inline.
const SHORT: usize = 64;

/// A cipher run on a counter.
pub trait Keystream<C: AesCpu>: Copy {
    /// What stays the same from batch to batch, in registers of type `V`.
    type Keys<V: Lanes<C>>;

    fn keys<V: Lanes<C>>(self) -> Self::Keys<V>;

    /// `N` registers of keystream from block `index` on. If `N` is [`BATCH`], `index` is a multiple
    /// of the number of blocks made. Calls `between(0..BATCH)`, spread over the rounds.
    fn blocks<V: Lanes<C>, const N: usize>(
        self,
        keys: &Self::Keys<V>,
        index: u64,
        between: impl FnMut(usize),
    ) -> [V; N];
}

/// A hash whose work on a batch comes in steps that fit between the rounds of a cipher.
pub trait Absorb<C: AesCpu> {
    /// The state while whole batches go by, which stays in registers.
    type Run;

    /// Absorbs `data`, padded with zeros to whole blocks.
    fn update(&mut self, data: &[u8]);

    /// How many bytes [`Self::update`] must take before a run can begin; less than two batches.
    #[inline(always)]
    fn lead(&self) -> usize {
        0
    }

    /// Starts a run.
    fn begin(&self) -> Self::Run;
    /// Does step `i` of eight on a batch of eight wide registers.
    fn step(&mut self, run: &mut Self::Run, batch: &[u8], i: usize);
    /// Ends a run.
    fn end(&mut self, run: Self::Run);
}

/// XORs the keystream from block `index` on into `buf`.
#[inline(always)]
pub fn apply<C: AesCpu, K: Keystream<C>>(cpu: C, stream: K, index: u64, buf: Buf<'_>) {
    if C::PIPELINED && buf.len() <= SHORT {
        apply_singly::<C, K, C::One>(stream, &stream.keys(), index, buf);
    } else {
        apply_long(cpu, stream, index, buf);
    }
}

#[inline(always)]
fn apply_long<C: AesCpu, K: Keystream<C>>(cpu: C, stream: K, mut index: u64, mut buf: Buf<'_>) {
    cpu.enter(
        #[inline(always)]
        move || {
            let keys = stream.keys::<C::Wide>();
            let blocks = BATCH * C::Wide::BLOCKS;
            while !buf.is_empty() {
                // Batches must start at a multiple of their size.
                let unaligned = 16 * (index.wrapping_neg() as usize % blocks);
                let mut singly = buf.len();
                if C::PIPELINED && buf.len() >= unaligned + 16 * blocks {
                    while unaligned == 0 && buf.len() >= 16 * blocks {
                        let (batch, rest) = buf.split_at(16 * blocks);
                        xor_batch::<C>(stream.blocks(&keys, index, |_| ()), batch);
                        (buf, index) = (rest, index.wrapping_add(blocks as u64));
                    }
                    singly = if unaligned == 0 { buf.len() } else { unaligned };
                }
                let (head, rest) = buf.split_at(singly);
                apply_singly::<C, K, C::Wide>(stream, &keys, index, head);
                (buf, index) = (rest, index.wrapping_add(singly as u64 / 16));
            }
        },
    );
}

/// One register at a time. The iterations are independent, so the CPU overlaps them.
#[inline(always)]
fn apply_singly<C: AesCpu, K: Keystream<C>, V: Lanes<C>>(
    stream: K,
    keys: &K::Keys<V>,
    mut index: u64,
    mut buf: Buf<'_>,
) {
    while !buf.is_empty() {
        let [blocks] = stream.blocks::<V, 1>(keys, index, |_| ());
        xor_register(blocks, buf.reborrow());
        if buf.len() <= V::BYTES {
            return;
        }
        (buf, index) = (buf.split_at(V::BYTES).1, index.wrapping_add(V::BLOCKS as u64));
    }
}

/// XORs a register into the start of `buf`, or into all of it if it is shorter.
#[inline(always)]
pub(crate) fn xor_register<C: Cpu, V: Vector<C>>(stream: V, mut buf: Buf<'_>) {
    if buf.len() >= V::BYTES {
        (stream ^ V::load(stream.cpu(), buf.get_in())).store(buf.get_out());
    } else {
        (stream ^ V::load_partial(stream.cpu(), buf.get_in())).store_partial(buf.get_out());
    }
}

#[inline(always)]
fn xor_batch<C: AesCpu>(stream: [C::Wide; BATCH], mut batch: Buf<'_>) {
    for i in 0..BATCH {
        let at = i * C::Wide::BYTES;
        let input = C::Wide::load(stream[i].cpu(), &batch.get_in()[at..]);
        (stream[i] ^ input).store(&mut batch.get_out()[at..]);
    }
}

/// Whether `len` bytes are enough for [`apply_and_absorb`] to interleave.
#[inline(always)]
pub(crate) fn can_interleave<C: AesCpu>(len: usize, lead: usize) -> bool {
    let batch = BATCH * C::Wide::BYTES;
    C::PIPELINED && len >= lead.next_multiple_of(batch) + 3 * batch
}

/// XORs the keystream into `buf` and hashes the output, in one pass.
///
/// The hash trails by a batch or more. It runs on the multiplier while the AES unit is busy.
#[inline(always)]
pub fn apply_and_absorb<C: AesCpu, K: Keystream<C>, H: Absorb<C>>(
    cpu: C,
    stream: K,
    mut buf: Buf<'_>,
    hash: &mut H,
) {
    let (len, lead, batch) = (buf.len(), hash.lead(), BATCH * C::Wide::BYTES);
    if !can_interleave::<C>(len, lead) {
        apply(cpu, stream, 0, buf.reborrow());
        return hash.update(buf.get_out());
    }
    let head = lead.next_multiple_of(batch) + batch;
    let tail = len - len % batch;
    apply_long(cpu, stream, 0, buf.reborrow().split_at(head).0);
    if lead > 0 {
        hash.update(&buf.get_out()[..lead]);
    }
    let (mut middle, hasher) = (buf.reborrow().split_at(tail).0, &mut *hash);
    cpu.enter(
        #[inline(always)]
        move || {
            let keys = stream.keys::<C::Wide>();
            let mut run = hasher.begin();
            let mut index = head as u64 / 16;
            middle = middle.split_at(lead).1;
            let ahead = head - lead;
            while middle.len().saturating_sub(ahead) >= batch {
                let (mut written, rest) = middle.reborrow().split_at(ahead);
                let (written, next) = (&written.get_out()[..batch], rest.split_at(batch).0);
                let blocks = stream.blocks(
                    &keys,
                    index,
                    #[inline(always)]
                    |i| hasher.step(&mut run, written, i),
                );
                xor_batch::<C>(blocks, next);
                (middle, index) = (middle.split_at(batch).1, index + batch as u64 / 16);
            }
            hasher.end(run);
        },
    );
    apply_long(cpu, stream, tail as u64 / 16, buf.reborrow().split_at(tail).1);
    hash.update(&buf.get_out()[lead + tail - head..]);
}
