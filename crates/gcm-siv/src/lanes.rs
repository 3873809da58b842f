//! AES-GCM-SIV on a group of messages, one in each lane.
//!
//! Every nonce gives its own keys, so key derivation and the key schedule run lane by lane too.
//! POLYVAL goes by Horner's rule. The other lanes hide its latency, so it needs no powers of the key.

use mrae_primitives::internal::{
    AesCpu, AesVector, Blank, Counter, Gain, Grid, Group, Job, LANES, Le32, LoadedKeys, RoundKeys,
    Row, Secret, Single, SivLanes, Unit, Vector, aes, crypt_in_groups, expand_key, polyval_product,
    units,
};

use crate::per_nonce::{Rfc8452, derive_in_lanes};
use crate::siv::Format;

/// On a longer message, powers of the key save more products than lanes save time.
pub(crate) const fn gain<C: AesCpu>() -> Gain {
    match C::AesWide::BLOCKS {
        1 => Gain { fewest: [7, 12], longest: 160 },
        _ => Gain { fewest: [4, 5], longest: 544 },
    }
}

/// Does a batch's jobs. Key derivation takes `BLOCKS` encryptions.
#[inline(always)]
pub(crate) fn crypt<C: AesCpu, const KEYS: usize, const BLOCKS: usize>(
    cpu: C,
    master: &RoundKeys<KEYS>,
    jobs: &mut [Job<'_>],
    single: Single<'_>,
) {
    let gain = gain::<C>();
    if const { !C::HAS_AES_UNIT } || !gain.is_possible(jobs) {
        return jobs.iter_mut().for_each(single);
    }
    let mut lanes = Lanes::<KEYS, BLOCKS> {
        master,
        grid: Grid::BLANK,
        nonces: Row::BLANK,
        hash_keys: Secret::BLANK,
        round_keys: Secret::BLANK,
    };
    crypt_in_groups(cpu, &mut lanes, gain, jobs, single);
}

struct Lanes<'k, const KEYS: usize, const BLOCKS: usize> {
    master: &'k RoundKeys<KEYS>,
    grid: Grid,
    nonces: Row,
    hash_keys: Secret<Row>,
    round_keys: Secret<[Row; KEYS]>,
}

impl<C: AesCpu, const KEYS: usize, const BLOCKS: usize> SivLanes<C, 1> for Lanes<'_, KEYS, BLOCKS> {
    #[inline(always)]
    fn begin(&mut self, cpu: C, jobs: &[Job<'_>]) {
        for (nonce, job) in self.nonces.0.iter_mut().zip(jobs) {
            C::One::load_partial(cpu, &job.nonce[..12]).pin().store(nonce);
        }
        for unit in units::<C>(jobs.len()) {
            let (hash_key, cipher_key) =
                derive_in_lanes::<C, KEYS, BLOCKS>(cpu, self.master, &self.nonces, unit);
            self.hash_keys.set::<C>(unit, hash_key);
            expand_key::<C, _, KEYS>(
                cipher_key,
                #[inline(always)]
                |round, key| self.round_keys[round].set::<C>(unit, key),
            );
        }
    }

    #[inline(always)]
    fn compute_tags(&mut self, cpu: C, jobs: &mut [Job<'_>], [tags]: &mut [Row; 1]) {
        let (count, mut lengths) = (jobs.len().min(LANES), Row::BLANK);
        let mut inputs = [[&[][..]; LANES]; 2];
        for (lane, job) in (0..LANES).zip(jobs) {
            cpu.block(Rfc8452::length_block(job.aad.len(), job.buf.len()))
                .pin()
                .store(&mut lengths.0[lane]);
            (inputs[0][lane], inputs[1][lane]) = (job.aad, job.plaintext());
        }
        *tags = Row::BLANK;
        for inputs in &mut inputs {
            self.grid.fold(
                cpu,
                &mut inputs[..count],
                tags,
                #[inline(always)]
                |unit, sum| polyval_product(sum, self.hash_keys.get(cpu, unit)),
            );
        }
        for unit in units::<C>(count) {
            let sum = tags.get(cpu, unit) ^ lengths.get(cpu, unit);
            let hash = polyval_product(sum, self.hash_keys.get(cpu, unit));
            let input =
                (hash ^ self.nonces.get(cpu, unit)) & Unit::<C>::constant(cpu, !Rfc8452::SEPARATOR);
            tags.set::<C>(unit, encrypt::<C, KEYS>(&self.round_keys, unit, input));
        }
    }

    #[inline(always)]
    fn apply_keystreams(&mut self, cpu: C, group: &mut Group<'_, '_>, [tags]: &[Row; 1]) {
        cpu.with_features(
            #[inline(always)]
            || {
                self.grid.apply_keystream(
                    cpu,
                    group,
                    #[inline(always)]
                    |unit, number| {
                        let first =
                            tags.get(cpu, unit) | Unit::<C>::constant(cpu, Rfc8452::SEPARATOR);
                        let counter =
                            Le32::advance(first, Unit::<C>::constant(cpu, number as u128));
                        encrypt::<C, KEYS>(&self.round_keys, unit, counter)
                    },
                );
            },
        );
    }
}

/// Encrypts each lane under its own key.
#[inline(always)]
fn encrypt<C: AesCpu, const KEYS: usize>(
    round_keys: &[Row; KEYS],
    unit: usize,
    blocks: Unit<C>,
) -> Unit<C> {
    let mut keys: LoadedKeys<C, Unit<C>, KEYS> = [blocks.to_state(); KEYS];
    for round in 0..KEYS {
        keys[round] = round_keys[round].get(blocks.cpu(), unit).to_state();
    }
    aes(&keys, [blocks], |_| ())[0]
}
