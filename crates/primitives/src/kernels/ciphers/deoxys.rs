//! Deoxys-BC (v1.43): 14 or 16 AES rounds, under round keys that are linear in key and tweak.
//!
//! Key and tweak fill the *tweakey* words TK1 to TK3, of 16 bytes in AES's order. After each round
//! the permutation h moves the bytes of every word, and an LFSR steps each byte of TK2 and TK3. A
//! round key is the XOR of the words and a constant.
//!
//! Since that is linear, the key's share is computed once. The tweak's share differs for each block,
//! and is made in registers beside the rounds: one shuffle a round for TK1. Each lane of a register
//! holds one block, and the same lane of another register holds its tweak.

use crate::base::{Block, Buf, Secret};
use crate::cpu::{AesCpu, AesVector, Backend, Cpu, Vector, optimise_once};
use crate::engine::keystream::{BURST, Keystream, apply};
use crate::engine::tweakable::{Tweak, TweakCounter, TweakRoutine, Tweakable, TweakableOn};
use crate::kernels::ciphers::tweakey::{LFSR2, LFSR3, load_tweak, powers};
use crate::unroll;

/// The powers of the byte permutation h, which has order 8.
const H: [Block; 8] = powers([1, 6, 11, 12, 5, 10, 15, 0, 9, 14, 3, 4, 13, 2, 7, 8]);

const RCON: [u8; 17] = [
    0x2f, 0x5e, 0xbc, 0x63, 0xc6, 0x97, 0x35, 0x6a, 0xd4, 0xb3, 0x7d, 0xfa, 0xef, 0xc5, 0x91, 0x39,
    0x72,
];

/// Runs a block for each round key from 1 on, unrolled where a round is little code.
macro_rules! each_round {
    ($round:ident in 1..$keys:ident $body:block) => {
        if C::HAS_AES_UNIT {
            unroll!($round in [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16] {
                if $round < $keys $body
            });
        } else {
            for $round in 1..$keys $body
        }
    };
}

/// Deoxys-BC with `KEYS` round keys (15 or 17) and a tweak of `TWEAK` blocks.
#[derive(Clone, Debug)]
pub struct Deoxys<const KEYS: usize, const TWEAK: usize> {
    /// The key's share of each round key, constants included.
    keys: Secret<[Block; KEYS]>,
    backend: Backend,
}

/// The tweak's share of the round keys, made one round after another.
#[derive(Clone, Copy)]
struct TweakSchedule<V, const TWEAK: usize> {
    tk1: V,
    /// TK2 before the permutation, for the last eight rounds.
    tk2: [V; 8],
}

impl<V: Copy, const TWEAK: usize> TweakSchedule<V, TWEAK> {
    #[cfg_attr(optimised, inline(always))]
    fn new(tweak: Tweak<V>) -> Self {
        Self { tk1: tweak[TWEAK - 1], tk2: [tweak[0]; 8] }
    }

    /// The round key, given the key's share of it.
    #[cfg_attr(optimised, inline(always))]
    fn next<C: AesCpu>(&mut self, round: usize, key: V) -> V
    where
        V: Vector<C>,
    {
        let (mut sum, slot) = (self.tk1, round % 8);
        if TWEAK == 2 {
            self.tk2[slot] = match round {
                0 => self.tk2[0],
                1..8 => self.tk2[0].map_bytes(&LFSR2[slot]),
                // The LFSR's characteristic polynomial is x^8 + x^2 + 1.
                _ => self.tk2[slot] ^ self.tk2[(slot + 2) % 8],
            };
            sum = sum ^ self.tk2[slot];
        }
        if slot == 0 { sum ^ key } else { sum.shuffle(&H[slot]) ^ key }
    }
}

impl<const KEYS: usize, const TWEAK: usize> Deoxys<KEYS, TWEAK> {
    /// Under a key that fills the tweakey words which the tweak leaves.
    pub fn new(key: &[u8], backend: Backend) -> Self {
        let mut cipher = Self { keys: Secret::BLANK, backend };
        with_narrow_aes!(backend, |cpu| {
            let mut tk2 = if TWEAK == 1 { cpu.load(&key[key.len() - 16..]) } else { cpu.block(0) };
            let mut tk3 = if KEYS == 17 { cpu.load(key) } else { cpu.block(0) };
            for round in 0..KEYS {
                let constant = (u128::from(RCON[round]) * 0x0101_0101_0000_0000) | 0x0804_0201;
                (tk2 ^ tk3 ^ cpu.block(constant)).store(&mut cipher.keys[round]);
                tk2 = tk2.shuffle(&H[1]).map_bytes(&LFSR2[1]);
                tk3 = tk3.shuffle(&H[1]).map_bytes(&LFSR3);
            }
        });
        cipher
    }

    /// The back end that the key was made for.
    #[cfg_attr(optimised, inline(always))]
    pub fn backend(&self) -> Backend {
        self.backend
    }

    #[cfg_attr(optimised, inline(always))]
    fn key<C: Cpu, V: Vector<C>>(&self, cpu: C, round: usize) -> V {
        V::splat(cpu.load(&self.keys[round]))
    }

    #[cfg_attr(optimised, inline(always))]
    fn round_keys<C: AesCpu, V: Vector<C>>(&self, tweak: Tweak<V>) -> [V; KEYS] {
        let (cpu, mut schedule) = (tweak[0].cpu(), TweakSchedule::<V, TWEAK>::new(tweak));
        let mut keys = [schedule.next(0, self.key(cpu, 0)); KEYS];
        each_round!(round in 1..KEYS { keys[round] = schedule.next(round, self.key(cpu, round)) });
        keys
    }

    /// Encrypts `N` registers side by side, each block under its own tweak.
    #[cfg_attr(optimised, inline(always))]
    fn encrypt_registers<C: AesCpu, const N: usize>(
        &self,
        cpu: C,
        input: [(Tweak<C::LogicWide>, C::LogicWide); N],
    ) -> [C::LogicWide; N] {
        let mut schedules = [TweakSchedule::<_, TWEAK>::new(input[0].0); N];
        let mut states = [C::LogicForAes::constant(cpu, 0).to_state(); N];
        for i in 0..N {
            schedules[i] = TweakSchedule::new(input[i].0);
            states[i] =
                C::to_aes_unit(input[i].1 ^ schedules[i].next(0, self.key(cpu, 0))).to_state();
        }
        each_round!(round in 1..KEYS {
            let key = self.key(cpu, round);
            for i in 0..N {
                C::LogicForAes::round_in_place(&mut states[i], &C::to_aes_unit(schedules[i].next(round, key)).to_state());
            }
        });
        let mut output = [input[0].1; N];
        for i in 0..N {
            output[i] = C::from_aes_unit(C::LogicForAes::from_state(states[i]));
        }
        output
    }

    /// Encrypts one register, in a loop that all callers share. This is for software, where rounds
    /// are long and converting a round key costs as much as a round. So the tweak is converted once,
    /// and stepped as a state.
    #[cfg_attr(optimised, inline(always))]
    fn encrypt_in_loop<C: AesCpu, V: AesVector<C>>(&self, tweak: Tweak<V>, block: V) -> V {
        let cpu = block.cpu();
        cpu.with_features(
            #[cfg_attr(optimised, inline(always))]
            || {
                let first_key = TweakSchedule::<V, TWEAK>::new(tweak).next(0, self.key(cpu, 0));
                let mut state = (block ^ first_key).to_state();
                let mut tk1 = tweak[TWEAK - 1].to_state();
                let mut tk2 = if TWEAK == 2 { tweak[0].to_state() } else { tk1 };
                for round in 1..KEYS {
                    tk1 = V::rotate_and_shift_rows(tk1);
                    let mut key = V::add_key(tk1, V::round_key(cpu.load(&self.keys[round]), round));
                    if TWEAK == 2 {
                        tk2 = V::map_state(V::rotate_and_shift_rows(tk2), &LFSR2[1]);
                        key = V::add_key(key, tk2);
                    }
                    V::round_in_place(&mut state, &key);
                }
                V::from_state(state)
            },
        )
    }

    #[cfg_attr(optimised, inline(always))]
    fn encrypt_register<C: AesCpu>(
        &self,
        cpu: C,
        input: (Tweak<C::LogicWide>, C::LogicWide),
    ) -> C::LogicWide {
        if C::HAS_AES_UNIT {
            return self.encrypt_registers(cpu, [input])[0];
        }
        let ([first, second], block) = input;
        let tweak = [C::to_aes_unit(first), C::to_aes_unit(second)];
        C::from_aes_unit(self.encrypt_in_loop(tweak, C::to_aes_unit(block)))
    }

    /// Encrypts one block under a tweak of 16 or 32 bytes.
    pub fn encrypt(&self, tweak: &[u8], block: &mut Block) {
        with_narrow_aes!(self.backend, |cpu| self.encrypt_on(cpu, tweak, block));
    }

    #[cfg_attr(optimised, inline(always))]
    fn encrypt_on<C: AesCpu>(&self, cpu: C, tweak: &[u8], block: &mut Block) {
        if !C::HAS_AES_UNIT {
            return self.encrypt_in_loop(load_tweak(cpu, tweak), cpu.load(block)).store(block);
        }
        let keys = self.round_keys(load_tweak(cpu, tweak));
        let mut state = (cpu.load(block) ^ keys[0]).to_state();
        for round in 1..KEYS {
            state = C::One::round(state, keys[round].to_state());
        }
        C::One::from_state(state).store(block);
    }

    /// The inverse of [`Self::encrypt`].
    pub fn decrypt(&self, tweak: &[u8], block: &mut Block) {
        with_narrow_aes!(self.backend, |cpu| self.decrypt_on(cpu, tweak, block));
    }

    #[cfg_attr(optimised, inline(always))]
    fn decrypt_on<C: AesCpu>(&self, cpu: C, tweak: &[u8], block: &mut Block) {
        let keys = self.round_keys(load_tweak(cpu, tweak));
        let mut state = C::inv_mix(cpu.load(block) ^ keys[KEYS - 1]);
        for round in (1..KEYS - 1).rev() {
            state = C::inv_round(state, C::inv_mix(keys[round]));
        }
        C::inv_last_round(state, keys[0]).store(block);
    }

    /// The counter-in-tweak keystream. Its block index is the count.
    #[cfg_attr(optimised, inline(always))]
    pub fn keystream<'a, C: AesCpu, const END: usize>(
        &'a self,
        cpu: C,
        counter: &'a TweakCounter<END>,
    ) -> impl Keystream<C> {
        DeoxysKeystream { cpu, cipher: self, counter }
    }
}

impl<const KEYS: usize, const TWEAK: usize> Tweakable for Deoxys<KEYS, TWEAK> {
    const TWEAK_BLOCKS: usize = TWEAK;

    #[cfg_attr(optimised, inline(always))]
    fn run(&self, routine: impl TweakRoutine) {
        with_aes!(self.backend, |cpu| routine.run(cpu, self));
    }

    fn apply_keystream<const END: usize>(&self, counter: &TweakCounter<END>, mut buf: Buf<'_>) {
        with_aes!(self.backend, |cpu| apply(
            cpu,
            self.keystream(cpu, counter),
            buf.reborrow(),
            None
        ));
    }
}

impl<C: AesCpu, const KEYS: usize, const TWEAK: usize> TweakableOn<C, C::LogicWide>
    for &Deoxys<KEYS, TWEAK>
{
    #[cfg_attr(optimised, inline(always))]
    fn encrypt_each(
        self,
        cpu: C,
        registers: usize,
        mut input: impl FnMut(usize) -> (Tweak<C::LogicWide>, C::LogicWide),
        mut output: impl FnMut(usize, C::LogicWide),
    ) {
        // Each register keeps up to eight more alive, so two at a time is all that fits. The CPU
        // overlaps successive pairs.
        let mut i = 0;
        while C::HAS_AES_UNIT && registers - i >= 2 {
            let [first, second] = self.encrypt_registers(cpu, [input(i), input(i + 1)]);
            output(i, first);
            output(i + 1, second);
            i += 2;
        }
        for i in i..registers {
            output(i, self.encrypt_register(cpu, input(i)));
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn encrypt_few(
        self,
        cpu: C,
        registers: usize,
        mut input: impl FnMut(usize) -> (Tweak<C::LogicWide>, C::LogicWide),
        mut output: impl FnMut(usize, C::LogicWide),
    ) {
        for i in 0..registers {
            output(i, self.encrypt_register(cpu, input(i)));
        }
    }
}

#[derive(Clone, Copy)]
struct DeoxysKeystream<'a, C, const KEYS: usize, const TWEAK: usize, const END: usize> {
    cpu: C,
    cipher: &'a Deoxys<KEYS, TWEAK>,
    counter: &'a TweakCounter<END>,
}

impl<C: AesCpu, const KEYS: usize, const TWEAK: usize, const END: usize>
    DeoxysKeystream<'_, C, KEYS, TWEAK, END>
{
    /// The tweak for a count of zero, in every lane.
    #[cfg_attr(optimised, inline(always))]
    fn tweak<V: Vector<C>>(self) -> Tweak<V> {
        let [first, second] = &self.counter.tweak;
        [V::splat(self.cpu.load_words(first)), V::splat(self.cpu.load_words(second))]
    }
}

impl<C: AesCpu, const KEYS: usize, const TWEAK: usize, const END: usize> Keystream<C>
    for DeoxysKeystream<'_, C, KEYS, TWEAK, END>
{
    /// The round keys for a count of zero, with the block already in the first. Software makes
    /// its round keys as it goes, and has only the block here.
    type Keys<V: AesVector<C>> = [V; KEYS];

    #[cfg_attr(optimised, inline(always))]
    fn keys<V: AesVector<C>>(self) -> [V; KEYS] {
        let block = V::splat(self.cpu.load(&self.counter.block));
        if !C::HAS_AES_UNIT {
            return [block; KEYS];
        }
        let mut keys = self.cipher.round_keys(self.tweak());
        keys[0] = keys[0] ^ block;
        keys
    }

    #[cfg_attr(optimised, inline(always))]
    fn start(self) -> u64 {
        self.counter.first
    }

    #[cfg_attr(optimised, inline(always))]
    fn blocks<V: AesVector<C>, const N: usize>(
        self,
        keys: &[V; KEYS],
        index: u64,
        mut between: impl FnMut(usize),
    ) -> [V; N] {
        let cpu = self.cpu;
        let counts = V::constant(cpu, index.into()).add64(V::indices(cpu));
        if const { !C::HAS_AES_UNIT && N == 1 } {
            let mut tweak = self.tweak::<V>();
            tweak[TWEAK - 1] = tweak[TWEAK - 1] ^ counts.shuffle(&Count::<END>::PLACES[0]);
            return [self.cipher.encrypt_in_loop(tweak, keys[0]); N];
        }
        assert!(C::HAS_AES_UNIT, "software takes one register at a time");

        // The count is in TK1, which is only permuted. Within an aligned burst adding is XORing,
        // so a round key is one value for the burst XOR a constant for the register.
        let mut states = [keys[0].to_state(); N];
        let shared = keys[0] ^ counts.shuffle(&Count::<END>::PLACES[0]);
        for i in 0..N {
            states[i] = Count::<END>::offset(shared, 0, i).to_state();
        }
        each_round!(round in 1..KEYS {
            let shared = keys[round] ^ counts.shuffle(&Count::<END>::PLACES[round % 8]);
            if const { N == 1 } {
                V::round_in_place(&mut states[0], &shared.to_state());
            } else {
                let shared = shared.pin();
                for i in 0..N {
                    V::round_in_place(&mut states[i], &Count::<END>::offset(shared, round, i).to_state());
                    states[i] = V::pin_state(states[i]);
                }
            }
            // Eight steps, spread over the first 14 rounds.
            if round <= 14 && round * BURST / 14 > (round - 1) * BURST / 14 {
                between(round * BURST / 14 - 1);
            }
        });
        let mut output = [keys[0]; N];
        for i in 0..N {
            output[i] = V::from_state(states[i]);
        }
        output
    }
}

/// The count of a [`TweakCounter`], as the rounds move it about.
struct Count<const END: usize>;

impl<const END: usize> Count<END> {
    /// Where the count's bytes are after each power of h.
    const PLACES: [Block; 8] = {
        let (mut places, mut i) = (H, 0);
        while i < 8 * 16 {
            places[i / 16][i % 16] = TweakCounter::<END>::PLACE[H[i / 16][i % 16] as usize];
            i += 1;
        }
        places
    };

    /// Where its lowest byte is, in bits.
    const LOWEST: [u32; 8] = {
        let (mut lowest, mut i) = ([0; 8], 0);
        while i < 8 * 16 {
            if Self::PLACES[i / 16][i % 16] == 0 {
                lowest[i / 16] = 8 * (i % 16) as u32;
            }
            i += 1;
        }
        lowest
    };

    /// The round key of register `i` of a burst, from that of the first.
    #[cfg_attr(optimised, inline(always))]
    fn offset<C: Cpu, V: Vector<C>>(key: V, round: usize, i: usize) -> V {
        optimise_once!(key.cpu(), {
            key ^ V::constant(key.cpu(), ((i * V::BLOCKS) as u128) << Self::LOWEST[round % 8])
        })
    }
}
