//! CLHASH (Lemire and Kaser) in two Toeplitz lanes: the hash of RIV.
//!
//! The input is cut into *chunks*. Within one, each block is XORed with its own 16 bytes of key, its
//! two little-endian words are multiplied without carries, and the products are summed. That is one
//! multiplication for a block, with no reduction and no chain, at the price of a long key. Horner's
//! rule under the key part KP joins the chunks, and KA and KL fold the sum and the length into 64
//! bits. The second lane does the same with the key one block further on, for 128 bits in all.

use crate::base::{Secret, long_path};
use crate::cpu::{AesCpu, AesVector, Vector, optimise_once};
use crate::engine::hash::{BurstHash, HashInput, INLINE_LEN};
use crate::engine::keystream::BURST;
use crate::kernels::hashes::product::Product;

/// A key of `LEN` bytes: 96 more than a chunk.
#[derive(Clone, Debug)]
pub struct ClhashKey<const LEN: usize>(Secret<[u8; LEN]>);

impl<const LEN: usize> ClhashKey<LEN> {
    /// Bytes in a chunk.
    pub const CHUNK: usize = LEN - 96;
    const KP: usize = Self::CHUNK + 16;
    const KA: usize = Self::CHUNK + 48;
    const KL: usize = Self::CHUNK + 80;

    /// From the first `LEN` of `bytes`.
    pub fn new(bytes: &[u8]) -> Self {
        let mut key = Self(Secret::BLANK);
        key.0.copy_from_slice(&bytes[..LEN]);
        key.0[Self::KP + 15] &= 0x3f;
        key.0[Self::KP + 31] &= 0x3f;
        key
    }

    /// Multiplies by KP modulo x^128 + x^2 + x.
    #[cfg_attr(optimised, inline(always))]
    fn close_chunk<C: AesCpu>(&self, sum: C::Two) -> C::Two {
        optimise_once!(sum.cpu(), {
            let kp = C::Two::load(sum.cpu(), &self.0[Self::KP..]);
            let Product { low, middle, high } = Product::of(sum, kp);
            let (low, high) = (low ^ middle.word_up(), high ^ middle.word_down());
            low ^ high.shl64(1) ^ high.shl64(2) ^ (high.shr64(63) ^ high.shr64(62)).word_up()
        })
    }

    /// An empty hash.
    #[cfg_attr(optimised, inline(always))]
    pub fn start<C: AesCpu>(&self, cpu: C) -> ClhashState<'_, C, LEN> {
        ClhashState { key: self, sum: C::Two::constant(cpu, 0), len: 0 }
    }
}

/// The product of the two words of `data ^ key`.
#[cfg_attr(optimised, inline(always))]
fn product<C: AesCpu, V: AesVector<C>>(data: V, key: &[u8]) -> V {
    let masked = data ^ V::load(data.cpu(), key);
    masked.clmul_cross(masked)
}

/// A hash under way.
#[derive(Clone, Copy)]
#[allow(missing_debug_implementations)]
pub struct ClhashState<'a, C: AesCpu, const LEN: usize> {
    pub(crate) key: &'a ClhashKey<LEN>,
    /// For each lane: the earlier chunks by Horner's rule, plus this chunk so far.
    pub(crate) sum: C::Two,
    pub(crate) len: u64,
}

impl<C: AesCpu, const LEN: usize> ClhashState<'_, C, LEN> {
    const CHUNK: usize = ClhashKey::<LEN>::CHUNK;
    /// A run starts and stays at multiples of this, so chunks end only between its steps.
    const STRIDE: usize = if Self::CHUNK < BURST * C::AesWide::BYTES {
        Self::CHUNK
    } else {
        BURST * C::AesWide::BYTES
    };

    #[cfg_attr(optimised, inline(always))]
    fn position(&self) -> usize {
        self.len as usize % Self::CHUNK
    }

    /// The last chunk must not be closed, so a full one stays so until more input arrives.
    #[cfg_attr(optimised, inline(always))]
    fn chunk_is_full(&self) -> bool {
        self.position() == 0 && self.len != 0
    }

    /// Absorbs one block.
    #[cfg_attr(optimised, inline(always))]
    pub fn absorb_block(&mut self, block: C::One) {
        if self.chunk_is_full() {
            long_path();
            let (sum, key) = (self.sum, self.key);
            self.sum = sum.cpu().with_features(
                #[cfg_attr(optimised, inline(always))]
                || key.close_chunk::<C>(sum),
            );
        }
        self.sum = self.sum ^ product(C::Two::splat(block), &self.key.0[self.position()..]);
        self.len += 16;
    }

    #[cfg_attr(optimised, inline(always))]
    fn add(&mut self, lanes: [C::AesWide; 2]) {
        self.sum = self.sum
            ^ C::Two::from_lanes(
                #[cfg_attr(optimised, inline(always))]
                |lane| lanes[lane].fold(),
            );
    }

    #[cfg_attr(optimised, inline(always))]
    fn absorb_body(&mut self, mut body: &[u8]) {
        let (mut lanes, burst) = (self.begin(), BURST * C::AesWide::BYTES);
        while !body.is_empty() {
            // Software multiplies so slowly that unrolling gains nothing, so it takes no bursts.
            if const { !C::HAS_AES_UNIT } || self.lead() > 0 || body.len() < burst {
                body = self.piece(&mut lanes, body);
                continue;
            }
            while let Some(burst) = body.split_off(..burst) {
                crate::unroll!(i in [0, 1, 2, 3, 4, 5, 6, 7] { self.step(&mut lanes, burst, i) });
            }
        }
        self.add(lanes);
    }

    /// Absorbs whole blocks up to where a run can begin, and gives the rest.
    #[cfg_attr(optimised, inline(always))]
    fn piece<'a>(&mut self, lanes: &mut [C::AesWide; 2], data: &'a [u8]) -> &'a [u8] {
        self.fold_at_chunk_end(lanes);
        let (cpu, bytes, position) = (self.sum.cpu(), C::AesWide::BYTES, self.position());
        let (data, rest) = data.split_at(data.len().min(Self::STRIDE - position % Self::STRIDE));
        let key = &self.key.0[position..][..data.len() + 16];
        let keys = key.chunks_exact(bytes).zip(key[16..].chunks_exact(bytes));
        for (data, (first, second)) in data.chunks_exact(bytes).zip(keys) {
            let data = C::AesWide::load(cpu, data);
            *lanes = [lanes[0] ^ product(data, first), lanes[1] ^ product(data, second)];
        }
        let whole = data.len() / bytes * bytes;
        self.len += whole as u64;
        self.within_chunk(&data[whole..]);
        rest
    }

    /// Absorbs block by block. The chunk must be open, and have room.
    #[cfg_attr(optimised, inline(always))]
    fn within_chunk(&mut self, data: &[u8]) {
        let (cpu, key) = (self.sum.cpu(), &self.key.0[self.position()..][..INLINE_LEN + 16]);
        crate::unroll!(at in [0, 16, 32, 48] {
            if at >= data.len() {
                return;
            }
            let block = C::Two::splat(C::One::load_padded(cpu, &data[at..]));
            (self.sum, self.len) = (self.sum ^ product(block, &key[at..]), self.len + 16);
        });
    }

    #[cfg_attr(optimised, inline(always))]
    fn fold_at_chunk_end(&mut self, lanes: &mut [C::AesWide; 2]) {
        if self.position() == 0 {
            self.add(core::mem::replace(lanes, self.begin()));
            if self.chunk_is_full() {
                self.sum = self.key.close_chunk::<C>(self.sum);
            }
        }
    }

    /// The hash of what was absorbed.
    #[cfg_attr(optimised, inline(always))]
    pub fn finish(self) -> C::One {
        let (cpu, key) = (self.sum.cpu(), &self.key.0);
        let mut sum = self.sum;
        if self.len > Self::CHUNK as u64 {
            sum = product(sum, &key[ClhashKey::<LEN>::KA..]);
        }
        let kl = cpu.load(&key[ClhashKey::<LEN>::KL..]);
        let kl = C::Two::from_lanes(
            #[cfg_attr(optimised, inline(always))]
            |lane| [kl, kl.swap64()][lane],
        );
        sum = sum ^ kl.clmul_low(C::Two::constant(cpu, self.len.into()));
        // Both lanes modulo x^64 + x^4 + x^3 + x + 1. Shifts have less latency than two products.
        // The bits that they push out of the high word need reducing too, so they join it first.
        let (low, high) = (sum.lane(0).zip_low(sum.lane(1)), sum.lane(0).zip_high(sum.lane(1)));
        let high = (high ^ high.shr64(63)) ^ (high.shr64(61) ^ high.shr64(60));
        (low ^ high ^ high.shl64(1)) ^ (high.shl64(3) ^ high.shl64(4))
    }
}

impl<C: AesCpu, const LEN: usize> BurstHash<C> for ClhashState<'_, C, LEN> {
    /// The products of each lane that are not yet in the sum.
    type Run = [C::AesWide; 2];

    #[cfg_attr(optimised, inline(always))]
    fn absorb_long(&mut self, HashInput { body, end }: HashInput<'_>) {
        let (cpu, mut state) = (self.sum.cpu(), *self);
        (self.sum, self.len) = cpu.with_features(
            #[cfg_attr(optimised, inline(always))]
            move || {
                state.absorb_body(body);
                for block in end.chunks(16) {
                    state.absorb_block(C::One::load_padded(cpu, block));
                }
                (state.sum, state.len)
            },
        );
    }

    #[cfg_attr(optimised, inline(always))]
    fn try_absorb_short(&mut self, data: &[u8]) -> bool {
        let has_room = !self.chunk_is_full() && self.position() + data.len() <= Self::CHUNK;
        let fits = C::HAS_AES_UNIT && has_room;
        if fits {
            self.within_chunk(data);
        }
        fits || data.is_empty()
    }

    #[cfg_attr(optimised, inline(always))]
    fn lead(&self) -> usize {
        self.position().wrapping_neg() % Self::STRIDE
    }

    #[cfg_attr(optimised, inline(always))]
    fn lend(&mut self, borrower: impl FnOnce(&mut Self)) {
        let mut copy = *self;
        borrower(&mut copy);
        *self = copy;
    }

    #[cfg_attr(optimised, inline(always))]
    fn begin(&self) -> Self::Run {
        [C::AesWide::constant(self.sum.cpu(), 0); 2]
    }

    #[cfg_attr(optimised, inline(always))]
    fn step(&mut self, lanes: &mut Self::Run, burst: &[u8], i: usize) {
        let (at, within) = (i * C::AesWide::BYTES, i * C::AesWide::BYTES % Self::STRIDE);
        if within == 0 {
            self.fold_at_chunk_end(lanes);
        }
        let key = &self.key.0[self.position() / Self::STRIDE * Self::STRIDE + within..];
        let data = C::AesWide::load(self.sum.cpu(), &burst[at..]);
        for lane in 0..2 {
            lanes[lane] = (lanes[lane] ^ product(data, &key[16 * lane..])).pin();
        }
        if within + C::AesWide::BYTES == Self::STRIDE {
            self.len += Self::STRIDE as u64;
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn end(&mut self, lanes: Self::Run) {
        self.add(lanes);
    }
}
