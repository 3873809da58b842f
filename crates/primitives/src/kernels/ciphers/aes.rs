//! AES encryption (FIPS 197) and its counter mode.

use core::marker::PhantomData;

use crate::base::{Block, Buf, Secret};
use crate::cpu::{AesCpu, AesVector, Backend, Cpu, Vector};
use crate::engine::block_cipher::BlockCipher;
use crate::engine::counter::Counter;
use crate::engine::hash::BurstHash;
use crate::engine::keystream::{BURST, Keystream, apply, apply_and_absorb};
use crate::unroll;

/// The `KEYS` round keys: 11 for AES-128, 15 for AES-256.
#[derive(Clone, Debug)]
pub struct RoundKeys<const KEYS: usize>(Secret<[Block; KEYS]>);

impl<const KEYS: usize> RoundKeys<KEYS> {
    /// For [`Self::expand`] to fill in place: a move would cost a copy, and leave it unwiped.
    pub const BLANK: Self = Self(Secret::BLANK);

    /// Blocks in the key.
    const KEY_BLOCKS: usize = match KEYS {
        11 => 1,
        15 => 2,
        _ => panic!("AES has 11 or 15 round keys"),
    };

    /// The schedule of a key of 16 or 32 bytes.
    pub fn new(key: &[u8], backend: Backend) -> Self {
        let second = &key[key.len() - 16..];
        let mut keys = Self::BLANK;
        with_aes!(backend, |cpu| keys.expand(cpu, [cpu.load(key), cpu.load(second)]));
        keys
    }

    /// Fills in the schedule of a key in registers. AES-128 ignores the second.
    #[inline(always)]
    pub fn expand<C: AesCpu>(&mut self, cpu: C, key: [C::One; 2]) {
        const ROTATED_LAST_WORD: Block =
            [13, 14, 15, 12, 13, 14, 15, 12, 13, 14, 15, 12, 13, 14, 15, 12];
        const RCON: [u8; 10] = [1, 2, 4, 8, 16, 32, 64, 128, 0x1b, 0x36];
        let lag = Self::KEY_BLOCKS;
        key[0].store(&mut self.0[0]);
        key[1].store(&mut self.0[1]);
        let [mut older, mut newest] = [key[0], key[lag - 1]];
        unroll!(i in [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14] {
            if (lag..KEYS).contains(&i) {

                let (word, rcon) = match i % lag {
                    0 => (newest.shuffle(&ROTATED_LAST_WORD), RCON[i / lag - 1]),
                    _ => (newest.shuffle32([3; 4]), 0),
                };
                let rcon = cpu.block(u128::from(rcon) * (u128::MAX / 0xffff_ffff));
                let word = C::sub_word(word, rcon);
                let pairs = older ^ older.shl64(32);
                let next = (pairs ^ pairs.shuffle32([4, 4, 1, 1])).pin() ^ word;
                next.store(&mut self.0[i]);
                (older, newest) = (if lag == 1 { next } else { newest }, next);
            }
        });
    }

    /// The keys in the form that the rounds take. Entry 0 is idle: that key is added before.
    #[inline(always)]
    fn load<C: AesCpu, V: AesVector<C>>(&self, cpu: C) -> [V::State; KEYS] {
        let mut keys = [V::round_key(cpu.load(&self.0[1]), 1); KEYS];
        for round in 2..KEYS {
            keys[round] = V::round_key(cpu.load(&self.0[round]), round);
        }
        keys
    }

    /// Encrypts `N` registers side by side, and calls `between(0..8)` after the first rounds.
    #[inline(always)]
    fn rounds<C: AesCpu, V: AesVector<C>, const N: usize>(
        &self,
        keys: &[V::State; KEYS],
        mut blocks: [V; N],
        mut between: impl FnMut(usize),
    ) -> [V; N] {
        let first = V::splat(blocks[0].cpu().load(&self.0[0]));
        let mut states = [keys[0]; N];
        for i in 0..N {
            states[i] = (blocks[i] ^ first).to_state();
        }
        unroll!(round in [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13] {
            if round < KEYS - 1 {
                for state in &mut states {
                    V::round_in_place(state, &keys[round]);
                    if N > 1 {
                        *state = V::pin_state(*state);
                    }
                }
            }
            if round <= BURST {
                between(round - 1);
            }
        });
        for i in 0..N {
            blocks[i] = V::from_state(V::last_round(states[i], keys[KEYS - 1]));
        }
        blocks
    }

    /// Counter mode from the counter block `first`.
    #[inline(always)]
    pub fn keystream<C: AesCpu, K: Counter>(&self, _: C, first: C::One) -> impl Keystream<C> {
        Ctr::<C, K, KEYS> { keys: self, first, counter: PhantomData }
    }

    /// Encrypts a whole number of blocks in place.
    #[inline(always)]
    pub fn encrypt_blocks<C: AesCpu>(&self, cpu: C, blocks: &mut [u8]) {
        cpu.with_features(
            #[inline(always)]
            || {
                let keys = self.load::<C, C::AesWide>(cpu);
                for piece in blocks.chunks_mut(C::AesWide::BYTES) {
                    let [output] =
                        self.rounds(&keys, [C::AesWide::load_partial(cpu, piece)], |_| ());
                    output.store_partial(piece);
                }
            },
        );
    }
}

#[derive(Clone, Copy)]
struct Ctr<'a, C: AesCpu, K, const KEYS: usize> {
    keys: &'a RoundKeys<KEYS>,
    first: C::One,
    counter: PhantomData<K>,
}

impl<C: AesCpu, K: Counter, const KEYS: usize> Keystream<C> for Ctr<'_, C, K, KEYS> {
    type Keys<V: AesVector<C>> = [V::State; KEYS];

    #[inline(always)]
    fn keys<V: AesVector<C>>(self) -> Self::Keys<V> {
        self.keys.load::<C, V>(self.first.cpu())
    }

    #[inline(always)]
    fn start(self) -> u64 {
        0
    }

    #[inline(always)]
    fn blocks<V: AesVector<C>, const N: usize>(
        self,
        keys: &Self::Keys<V>,
        index: u64,
        between: impl FnMut(usize),
    ) -> [V; N] {
        let cpu = self.first.cpu();
        let mut counters = [K::advance(V::splat(self.first), V::constant(cpu, index.into())); N];
        for i in 0..N {
            let offsets = V::indices(cpu) | V::constant(cpu, (i * V::BLOCKS) as u128);
            counters[i] = K::advance(counters[i], offsets);
        }
        self.keys.rounds(keys, counters, between)
    }

    /// The data joins the last round key while the other rounds run.
    #[inline(always)]
    fn xor<V: AesVector<C>>(self, keys: &Self::Keys<V>, index: u64, data: V) -> V {
        if !C::PIPELINED {
            return self.blocks::<V, 1>(keys, index, |_| ())[0] ^ data;
        }
        let mut keys = *keys;
        keys[KEYS - 1] = (V::from_state(keys[KEYS - 1]) ^ data).to_state();
        self.blocks::<V, 1>(&keys, index, |_| ())[0]
    }
}

impl<C: AesCpu, const KEYS: usize> BlockCipher<C> for RoundKeys<KEYS> {
    #[inline(always)]
    fn encrypt_all<const N: usize>(&self, blocks: [C::One; N]) -> [C::One; N] {
        let cpu = blocks[0].cpu();
        if !C::PIPELINED {
            // One copy of the code, and one of the sliced round keys on the stack at a time.
            let mut bytes = Secret(blocks.map(Vector::to_bytes));
            self.encrypt_blocks(cpu, bytes.as_flattened_mut());
            return bytes.map(|block| cpu.load(&block));
        }
        // Narrow registers: gathering so few blocks into a wide one takes longer than it saves.
        self.rounds(&self.load::<C, C::One>(cpu), blocks, |_| ())
    }

    #[inline(always)]
    fn ctr<K: Counter>(&self, cpu: C, first: C::One, buf: Buf<'_>) {
        apply(cpu, self.keystream::<C, K>(cpu, first), buf, None);
    }

    #[inline(always)]
    fn ctr_and_absorb<K: Counter>(
        &self,
        cpu: C,
        first: C::One,
        buf: Buf<'_>,
        hash: &mut impl BurstHash<C>,
    ) {
        apply_and_absorb(cpu, self.keystream::<C, K>(cpu, first), buf, hash);
    }
}
