//! ZMAC in registers, for blocks of 16 bytes and tweaks of 16 or 32: the masks and the finish.

use core::marker::PhantomData;

use aead::consts::U16;
use mrae_primitives::internal::{
    Blank, Cpu, Deoxys, Secret, TweakCounter, TweakRoutine, Tweakable, TweakableOn, Vector, times_x,
};

use crate::Block;
use crate::state::Blockwise;
use crate::tweaks::{Family, domain};
use crate::zhash::{Chain, HashBlocks, Variant, first_four};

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
                first_four(first, side);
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

impl<T: Buffered, K: Variant> Blockwise for ZmacKey<T, K> {
    type Size = U16;
    type Chain = Chain;
    type Buffer = Secret<T::Buffer>;

    #[inline(always)]
    fn block_len() -> usize {
        K::block_len(T::TWEAK_BLOCKS)
    }

    #[inline(always)]
    fn burst() -> usize {
        T::PARALLEL_BLOCKS
    }

    #[inline(always)]
    fn start(&self, chain: &mut Chain) {
        (*chain.masks, *chain.u, *chain.v) = (*self.masks, [0; 16], [[0; 16]; 2]);
    }

    #[inline(always)]
    fn absorb(&self, chain: &mut Chain, data: &[u8], blocks: usize) {
        self.cipher.run(HashBlocks::<T, K>::new(self.family, chain, data, blocks));
    }

    #[inline(always)]
    fn finish(&self, chain: &mut Chain, buffer: &[u8], blocks: usize, domain: u8, tag: &mut [u8]) {
        let last = HashBlocks::new(self.family, chain, buffer, blocks);
        self.cipher.run(Finish::<T, K> { last, domain: self.family as u8 + domain, tag });
    }
}

/// The last blocks, then ZFIN: the sums of two encryptions of U under the tweak V.
struct Finish<'a, T, K> {
    last: HashBlocks<'a, T, K>,
    domain: u8,
    tag: &'a mut [u8],
}

impl<T: Tweakable, K: Variant> TweakRoutine for Finish<'_, T, K> {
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
