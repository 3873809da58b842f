//! CLHASH (Lemire and Kaser) in two Toeplitz lanes: the hash of RIV.

use hybrid_array::sizes::{U352, U1120};
use universal_hash::Reset;

use crate::backend::{AesCpu, Backend, Lanes, Vector};
use crate::impl_keyed;
use crate::keystream::{Absorb, BATCH};

use crate::product::Product;
use crate::secret::Secret;

/// Up to this many bytes are hashed inline.
const SHORT: usize = 64;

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

    /// An empty hash.
    #[inline(always)]
    pub fn start<C: AesCpu>(&self, cpu: C) -> ClhashState<'_, C, LEN> {
        ClhashState { key: self, sum: C::Two::constant(cpu, 0), len: 0 }
    }
}

/// The product of the two words of `data ^ key`.
#[inline(always)]
fn product<C: AesCpu, V: Lanes<C>>(data: V, key: &[u8]) -> V {
    let masked = data ^ V::load(data.cpu(), key);
    masked.clmul_cross(masked)
}

/// A hash under way.
#[derive(Clone, Copy)]
#[allow(missing_debug_implementations)]
pub struct ClhashState<'a, C: AesCpu, const LEN: usize> {
    key: &'a ClhashKey<LEN>,
    /// For each lane: the earlier chunks by Horner's rule, plus this chunk so far.
    sum: C::Two,
    len: u64,
}

impl<C: AesCpu, const LEN: usize> ClhashState<'_, C, LEN> {
    const CHUNK: usize = ClhashKey::<LEN>::CHUNK;
    /// A run starts and stays at multiples of this, so chunks end only between its steps.
    const STRIDE: usize =
        if Self::CHUNK < BATCH * C::Wide::BYTES { Self::CHUNK } else { BATCH * C::Wide::BYTES };

    #[inline(always)]
    fn position(&self) -> usize {
        self.len as usize % Self::CHUNK
    }

    /// Multiplies by KP modulo x^128 + x^2 + x. That waits for more input, as the last chunk
    /// must not be multiplied.
    #[inline(always)]
    fn close_chunk_if_full(&mut self) {
        if self.position() != 0 || self.len == 0 {
            return;
        }
        let kp = C::Two::load(self.sum.cpu(), &self.key.0[ClhashKey::<LEN>::KP..]);
        let Product { low, middle, high } = Product::of(self.sum, kp);
        let (low, high) = (low ^ middle.word_up(), high ^ middle.word_down());
        self.sum =
            low ^ high.shl64(1) ^ high.shl64(2) ^ (high.shr64(63) ^ high.shr64(62)).word_up();
    }

    /// Absorbs one block.
    #[inline(always)]
    pub fn block(&mut self, block: C::One) {
        self.close_chunk_if_full();
        self.sum = self.sum ^ product(C::Two::splat(block), &self.key.0[self.position()..]);
        self.len += 16;
    }

    /// Absorbs the first block of `data`, and gives the rest.
    #[inline(always)]
    fn first_block<'a>(&mut self, data: &'a [u8]) -> &'a [u8] {
        self.block(C::One::load_padded(self.sum.cpu(), data));
        &data[data.len().min(16)..]
    }

    #[inline(always)]
    fn add(&mut self, lanes: [C::Wide; 2]) {
        self.sum = self.sum
            ^ C::Two::from_blocks(
                #[inline(always)]
                |lane| lanes[lane].fold(),
            );
    }

    #[inline(always)]
    fn update_long(&mut self, mut data: &[u8]) {
        let (cpu, bytes) = (self.sum.cpu(), C::Wide::BYTES);
        while !data.is_empty() {
            if self.lead() == 0 && data.len() >= BATCH * bytes {
                let mut run = self.begin();
                while let Some((batch, rest)) = data.split_at_checked(BATCH * bytes) {
                    crate::unroll!(i in [0, 1, 2, 3, 4, 5, 6, 7] { self.step(&mut run, batch, i) });
                    data = rest;
                }
                self.end(run);
                continue;
            }
            let len = data.len().min(Self::STRIDE - self.position() % Self::STRIDE) / bytes * bytes;
            if len == 0 {
                data = self.first_block(data);
                continue;
            }
            self.close_chunk_if_full();
            let key = &self.key.0[self.position()..][..len + 16];
            let keys = key.chunks_exact(bytes).zip(key[16..].chunks_exact(bytes));
            let mut lanes = self.begin();
            for (data, (first, second)) in data.chunks_exact(bytes).zip(keys) {
                let data = C::Wide::load(cpu, data);
                lanes = [lanes[0] ^ product(data, first), lanes[1] ^ product(data, second)];
            }
            self.add(lanes);
            (data, self.len) = (&data[len..], self.len + len as u64);
        }
    }

    /// The hash of what was absorbed.
    #[inline(always)]
    pub fn finish(self) -> C::One {
        let (cpu, key) = (self.sum.cpu(), &self.key.0);
        let mut sum = self.sum;
        if self.len > Self::CHUNK as u64 {
            sum = product(sum, &key[ClhashKey::<LEN>::KA..]);
        }
        let kl = cpu.load(&key[ClhashKey::<LEN>::KL..]);
        let kl = C::Two::from_blocks(
            #[inline(always)]
            |lane| [kl, kl.swap64()][lane],
        );
        sum = sum ^ kl.clmul_low(C::Two::constant(cpu, self.len.into()));
        // Modulo x^64 + x^4 + x^3 + x + 1.
        let folded = sum.clmul_high_by(27);
        let hashes = sum ^ folded ^ folded.clmul_high_by(27);
        hashes.block(0).zip_low(hashes.block(1))
    }
}

impl<C: AesCpu, const LEN: usize> Absorb<C> for ClhashState<'_, C, LEN> {
    /// The products of each lane that are not yet in the sum.
    type Run = [C::Wide; 2];

    #[inline(always)]
    fn update(&mut self, mut data: &[u8]) {
        if data.len() > SHORT {
            let mut state = *self;
            (self.sum, self.len) = self.sum.cpu().enter(
                #[inline(always)]
                move || {
                    state.update_long(data);
                    (state.sum, state.len)
                },
            );
            return;
        }
        while !data.is_empty() {
            data = self.first_block(data);
        }
    }

    #[inline(always)]
    fn lead(&self) -> usize {
        self.position().wrapping_neg() % Self::STRIDE
    }

    #[inline(always)]
    fn begin(&self) -> Self::Run {
        [C::Wide::constant(self.sum.cpu(), 0); 2]
    }

    #[inline(always)]
    fn step(&mut self, lanes: &mut Self::Run, batch: &[u8], i: usize) {
        let (at, within) = (i * C::Wide::BYTES, i * C::Wide::BYTES % Self::STRIDE);
        if within == 0 && self.position() == 0 {
            self.add(core::mem::replace(lanes, self.begin()));
            self.close_chunk_if_full();
        }
        let key = &self.key.0[self.position() / Self::STRIDE * Self::STRIDE + within..];
        let data = C::Wide::load(self.sum.cpu(), &batch[at..]);
        for lane in 0..2 {
            lanes[lane] = (lanes[lane] ^ product(data, &key[16 * lane..])).pin();
        }
        if within + C::Wide::BYTES == Self::STRIDE {
            self.len += Self::STRIDE as u64;
        }
    }

    #[inline(always)]
    fn end(&mut self, lanes: Self::Run) {
        self.add(lanes);
    }
}

macro_rules! hash {
    ($(#[$doc:meta])* $name:ident, $key_size:ty, $key_len:literal) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $name {
            key: ClhashKey<$key_len>,
            sum: Secret<[u8; 32]>,
            len: u64,
            backend: Backend,
        }

        impl_keyed!($name, $key_size, |key, backend| {
            Self { key: ClhashKey::new(key), sum: Secret::BLANK, len: 0, backend }
        });

        crate::adapters::universal_hash!($name);

        impl $name {
            #[inline(always)]
            fn resume<'a, C: AesCpu>(&'a self, cpu: C) -> ClhashState<'a, C, $key_len> {
                ClhashState { key: &self.key, sum: C::Two::load(cpu, &*self.sum), len: self.len }
            }

            fn absorb(&mut self, data: &[u8]) {
                with_aes!(self.backend, |cpu| {
                    let mut state = self.resume(cpu);
                    state.update(data);
                    let (sum, len) = (state.sum, state.len);
                    sum.store(&mut *self.sum);
                    self.len = len;
                });
            }

            fn output(&self) -> [u8; 16] {
                with_aes!(self.backend, |cpu| self.resume(cpu).finish().to_bytes())
            }
        }

        impl Reset for $name {
            fn reset(&mut self) {
                (self.sum, self.len) = (Secret::BLANK, 0);
            }
        }
    };
}

hash! {
    /// Toeplitz CLHASH with chunks of 1024 bytes and a key of 1120 random bytes.
    ///
    /// Its output must stay secret: it is not a MAC. The hash of no blocks at all is zero.
    Clhash, U1120, 1120
}

hash! {
    /// [`Clhash`] with chunks of 256 bytes and a key of 352 random bytes.
    ClhashCompact, U352, 352
}
