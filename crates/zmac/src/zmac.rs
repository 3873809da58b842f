//! ZMAC over any tweakable cipher: the masks, the padding and the finish.

use core::marker::PhantomData;

use mrae_primitives::TweakableCipher;
use mrae_primitives::internal::{
    Blank, Cpu, Deoxys, Foreign, Secret, Soft, TweakCounter, TweakJob, Tweakable, TweakableOn,
    Vector, times_x,
};

use crate::Block;
use crate::tweaks::{Family, domain};
use crate::zhash::{Chain, HashBlocks, Variant};

/// A cipher, and the masks that every message starts with.
#[derive(Clone)]
pub(crate) struct ZmacKey<T, K> {
    pub(crate) cipher: T,
    pub(crate) family: Family,
    /// Ll and Lr for the first four blocks, as little-endian integers.
    pub(crate) masks: Secret<[[Block; 4]; 2]>,
    variant: PhantomData<K>,
}

impl<T: Tweakable, K: Variant> ZmacKey<T, K> {
    pub(crate) fn new(cipher: T, family: Family) -> Self {
        let mut masks = Secret::<[[Block; 4]; 2]>::BLANK;
        if K::INDEXED {
            masks[1] = [1, 2, 3, 4].map(u128::to_le_bytes);
        } else {
            // Ll and Lr are the first two blocks of a counter in the tweak.
            let tweak = family.tweak::<T>(domain::MASKS, [0; 16], 0);
            let mut first = Secret::<[Block; 2]>::BLANK;
            let counter = TweakCounter::<15> { tweak, block: [0; 16], first: 0 };
            cipher.apply_keystream(&counter, first.as_flattened_mut().into());
            for (side, first) in masks.iter_mut().zip(&*first) {
                let mut mask = Soft::SCALAR.load(first).reverse();
                for slot in side {
                    (*slot, mask) = (mask.to_bytes(), times_x(mask, 1));
                }
            }
        }
        Self { cipher, family, masks, variant: PhantomData }
    }
}

/// A cipher, with room for the input that waits for one of its bursts.
pub(crate) trait Buffered: Tweakable {
    /// One or more bursts of blocks, which have up to 48 bytes.
    type Buffer: Blank + AsRef<[u8]> + AsMut<[u8]>;
}

impl<const KEYS: usize, const TWEAK: usize> Buffered for Deoxys<KEYS, TWEAK> {
    /// Two bursts of the shorter blocks, so that the end of a message takes one call.
    type Buffer = [u8; 8 * 32];
}

impl Buffered for crate::Skinny256 {
    type Buffer = [u8; Self::PARALLEL_BLOCKS * 32];
}

impl Buffered for crate::Skinny384 {
    type Buffer = [u8; Self::PARALLEL_BLOCKS * 48];
}

impl<T: TweakableCipher> Buffered for Foreign<T> {
    type Buffer = [u8; 4 * 48];
}

#[derive(Clone, Copy, PartialEq)]
#[repr(usize)]
enum SincePad {
    Nothing,
    Data,
}

/// A message under way.
#[derive(Clone)]
pub(crate) struct ZmacState<T: Buffered> {
    chain: Chain,
    /// Input that waits for more, then zeros.
    buffer: Secret<T::Buffer>,
    buffered: usize,
    since_pad: SincePad,
}

impl<T: Buffered> ZmacState<T> {
    #[inline(always)]
    pub(crate) fn new<K>(key: &ZmacKey<T, K>) -> Self {
        let mut state = Self {
            chain: Chain::BLANK,
            buffer: Secret::BLANK,
            buffered: 0,
            since_pad: SincePad::Nothing,
        };
        *state.chain.masks = *key.masks;
        state
    }

    /// As [`Self::new`], but in place.
    #[inline(always)]
    pub(crate) fn reset<K>(&mut self, key: &ZmacKey<T, K>) {
        (*self.chain.masks, *self.chain.u, *self.chain.v) = (*key.masks, [0; 16], [[0; 16]; 2]);
        self.buffer.0.as_mut().fill(0);
        (self.buffered, self.since_pad) = (0, SincePad::Nothing);
    }

    /// Bytes in a burst, and in the bursts that the buffer holds.
    #[inline(always)]
    fn sizes<K: Variant>() -> (usize, usize) {
        let burst = T::PARALLEL_BLOCKS * K::block_len(T::TWEAK_BLOCKS);
        (burst, size_of::<T::Buffer>() / burst * burst)
    }

    #[inline]
    pub(crate) fn update<K: Variant>(&mut self, key: &ZmacKey<T, K>, mut data: &[u8]) {
        let (burst, capacity) = Self::sizes::<K>();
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
            Self::absorb(key, &mut self.chain, whole, whole.len());
        }
        self.hold(data);
    }

    #[inline(always)]
    fn hold(&mut self, data: &[u8]) {
        self.buffer.0.as_mut()[self.buffered..][..data.len()].copy_from_slice(data);
        self.buffered += data.len();
    }

    /// Empties a buffer of whole bursts.
    #[inline(always)]
    fn flush<K: Variant>(&mut self, key: &ZmacKey<T, K>) {
        if self.buffered > 0 {
            Self::absorb(key, &mut self.chain, self.buffer.0.as_ref(), self.buffered);
            self.buffer.0.as_mut().fill(0);
            self.buffered = 0;
        }
    }

    #[inline(always)]
    fn absorb<K: Variant>(key: &ZmacKey<T, K>, chain: &mut Chain, data: &[u8], len: usize) {
        if len > 0 {
            key.cipher.run(HashBlocks::<T, K>::new(
                key.family,
                chain,
                data,
                len / K::block_len(T::TWEAK_BLOCKS),
            ));
        }
    }

    /// Pads what came since the last call, unless it is one or more whole blocks. Tells whether
    /// it padded.
    #[inline]
    pub(crate) fn pad<K: Variant>(&mut self, key: &ZmacKey<T, K>) -> bool {
        let block = K::block_len(T::TWEAK_BLOCKS);
        let padded = self.since_pad == SincePad::Nothing || !self.buffered.is_multiple_of(block);
        if padded {
            if self.buffered == Self::sizes::<K>().1 {
                self.flush(key);
            }
            self.buffer.0.as_mut()[self.buffered] = 0x80;
            self.buffered = (self.buffered + 1).next_multiple_of(block);
        }
        self.since_pad = SincePad::Nothing;
        padded
    }

    /// Writes a tag of 16 or 32 bytes. The state is spent afterwards.
    #[inline]
    pub(crate) fn finish<K: Variant>(&mut self, key: &ZmacKey<T, K>, tag: &mut [u8]) {
        let first = if self.pad(key) { domain::FINISH_PADDED } else { domain::FINISH_WHOLE };
        let blocks = self.buffered / K::block_len(T::TWEAK_BLOCKS);
        let last = HashBlocks::new(key.family, &mut self.chain, self.buffer.0.as_ref(), blocks);
        key.cipher.run(Finish::<T, K> { last, domain: key.family as u8 + first, tag });
    }
}

/// The last blocks, then ZFIN: the sums of two encryptions of U under the tweak V.
struct Finish<'a, T, K> {
    last: HashBlocks<'a, T, K>,
    domain: u8,
    tag: &'a mut [u8],
}

impl<T: Tweakable, K: Variant> TweakJob for Finish<'_, T, K> {
    #[inline(always)]
    fn run<C: Cpu, V: Vector<C>>(mut self, cpu: C, cipher: impl TweakableOn<C, V>) {
        let Chain { u, v, .. } = self.last.absorb::<C, V, true>(cpu, cipher);
        let (u, v) = match K::BIRTHDAY {
            true => (cpu.load(&**u), [cpu.block(0); 2]),
            false => (times_x(cpu.load(&**u), 1), [cpu.load(&v[0]), cpu.load(&v[1])]),
        };
        let last = V::splat(v[T::TWEAK_BLOCKS - 1] & cpu.block(u128::MAX >> 8));
        let calls = if K::BIRTHDAY { 1 } else { self.tag.len() / 8 };
        let mut y = [cpu.block(0); 4];
        cipher.encrypt_few(
            cpu,
            calls.div_ceil(V::BLOCKS),
            #[inline(always)]
            |i| {
                let first = u128::from(self.domain) + (i * V::BLOCKS) as u128;
                let last = last | (V::constant(cpu, first) | V::indices(cpu)).reverse();
                (
                    [if T::TWEAK_BLOCKS == 1 { last } else { V::splat(v[0]) }, last],
                    V::splat(u.reverse()),
                )
            },
            #[inline(always)]
            |i, output| {
                for lane in 0..V::BLOCKS {
                    y[(i * V::BLOCKS + lane) % 4] = output.lane(lane);
                }
            },
        );
        let first = if K::BIRTHDAY { y[0] } else { y[0] ^ y[1] };
        first.store(self.tag);
        if calls == 4 {
            (y[2] ^ y[3]).store(&mut self.tag[16..]);
        }
    }
}
