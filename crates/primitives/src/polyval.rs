//! POLYVAL (RFC 8452), and GHASH as POLYVAL on reversed blocks.

use universal_hash::Reset;
use universal_hash::consts::U16;

use crate::backend::{AesCpu, Backend, Cpu, Lanes, Vector};
use crate::keystream::{Absorb, BATCH};
use crate::product::{Product, word_sum};
use crate::secret::Secret;
use crate::{Block, impl_keyed, unroll};

/// Bits 64 to 127 of the field polynomial.
const MODULUS: u64 = 0xc200_0000_0000_0000;

/// The powers for a batch of the widest registers.
const MOST: usize = 4 * BATCH;

/// Up to this many blocks are hashed inline, with one reduction.
const FEW: usize = 4;

/// `product * x^-128` in the field: two Montgomery steps.
#[inline(always)]
fn reduce<C: AesCpu, V: Lanes<C>>(Product { low, middle, high }: Product<V>) -> V {
    let middle = (middle ^ low.swap64()) ^ low.clmul_low_by(MODULUS);
    (high ^ middle.swap64()) ^ middle.clmul_low_by(MODULUS)
}

#[inline(always)]
fn multiply<C: AesCpu, V: Lanes<C>>(a: V, b: V) -> V {
    reduce(Product::of(a, b))
}

/// Squaring has no middle term.
#[inline(always)]
fn square<C: AesCpu>(a: C::One) -> C::One {
    reduce(Product { low: a.clmul_low(a), middle: a.cpu().block(0), high: a.clmul_high(a) })
}

/// The powers of a POLYVAL key, or of a GHASH key if `GHASH`.
#[derive(Clone, Debug)]
pub struct Powers<const GHASH: bool> {
    /// Descending to `H` at `MOST - 1`; then zeros, which a partial register multiplies by.
    table: Secret<[Block; MOST + 4]>,
    /// How many blocks share a reduction.
    count: usize,
}

impl<const GHASH: bool> Powers<GHASH> {
    /// For [`Self::fill`] to fill in place.
    pub const BLANK: Self = Self { table: Secret::BLANK, count: 0 };

    /// For a key that will hash any number of messages.
    pub fn for_key(key: &[u8], backend: Backend) -> Self {
        let mut powers = Self::BLANK;
        with_aes!(backend, |cpu| powers.fill(cpu, cpu.load(key), usize::MAX));
        powers
    }

    /// Computes only the powers that pay for themselves on one message of `blocks` blocks.
    #[inline(always)]
    pub fn fill<C: AesCpu>(&mut self, cpu: C, mut key: C::One, blocks: usize) {
        if GHASH {
            // Reversed and multiplied by x, the key makes POLYVAL compute GHASH.
            key = key.reverse();
            let carries = key.sign32().shuffle32([3, 4, 1, 3]);
            key = key.add64(key) ^ carries & cpu.block(u128::from(MODULUS | 1) << 64 | 1);
        }

        if !C::PIPELINED {
            // In software a reduction is cheap beside a product.
            self.count = 1;
            return key.store(&mut self.table[MOST - 1]);
        }
        let second = square::<C>(key);
        let third = if blocks > 2 { multiply(second, key) } else { key };
        let fourth = if blocks > 3 { square::<C>(second) } else { key };
        let lowest = [fourth, third, second, key];
        for register in 0..FEW / C::Wide::BLOCKS {
            let at = register * C::Wide::BLOCKS;
            let joined = C::Wide::from_blocks(
                #[inline(always)]
                |i| lowest[at + i],
            );
            joined.store(self.table[MOST - FEW + at..].as_flattened_mut());
        }
        self.count = FEW;
        let mut highest = fourth;
        unroll!(count in [4, 8, 16] {
            if count == BATCH * C::Wide::BLOCKS || blocks <= 3 * count {
                return;
            }
            highest = self.double(cpu, count, highest);
        });
    }

    /// From `count` powers to twice as many. Takes and gives the highest.
    #[inline(always)]
    fn double<C: AesCpu>(&mut self, cpu: C, count: usize, highest: C::One) -> C::One {
        let table = self.table[MOST - 2 * count..MOST].as_flattened_mut();
        let (new, old) = table.split_at_mut(16 * count);
        for i in 0..count / C::Wide::BLOCKS {
            let at = i * C::Wide::BYTES;
            multiply(C::Wide::load(cpu, &old[at..]), C::Wide::splat(highest)).store(&mut new[at..]);
        }
        self.count = 2 * count;
        cpu.load(new)
    }

    /// The powers from `H^exponent` down.
    #[inline(always)]
    fn from(&self, exponent: usize) -> &[u8] {
        self.table[MOST - exponent..].as_flattened()
    }

    /// Between the byte order of the hash and that of POLYVAL.
    #[inline(always)]
    fn convert<C: AesCpu, V: Lanes<C>>(blocks: V) -> V {
        if GHASH { blocks.reverse() } else { blocks }
    }

    /// The hash of `pad(first) || pad(second) || last`.
    #[inline(always)]
    pub fn hash<C: AesCpu>(&self, first: &[u8], second: &[u8], last: C::One) -> C::One {
        let cpu = last.cpu();
        let mut exponent = Self::blocks(first.len(), second.len());
        if !C::PIPELINED || exponent > FEW {
            let mut hasher = self.start(cpu);
            hasher.update(first);
            hasher.update(second);
            return hasher.finish(last);
        }
        let mut sum = Product::of(Self::convert(last), cpu.load(self.from(1)));
        for mut data in [first, second] {
            while !data.is_empty() {
                let block = C::One::load_padded(cpu, data);
                sum = sum ^ Product::of(Self::convert(block), cpu.load(self.from(exponent)));
                (data, exponent) = (&data[data.len().min(16)..], exponent - 1);
            }
        }
        Self::convert(reduce(sum))
    }

    /// The blocks that [`Self::hash`] takes for inputs of these lengths.
    #[inline(always)]
    pub fn blocks(first: usize, second: usize) -> usize {
        first.div_ceil(16) + second.div_ceil(16) + 1
    }

    /// Whether a cipher can interleave `len` bytes with this hash.
    #[inline(always)]
    pub fn can_interleave<C: AesCpu>(&self, len: usize) -> bool {
        self.count == BATCH * C::Wide::BLOCKS && crate::keystream::can_interleave::<C>(len, 0)
    }

    /// An empty hash.
    #[inline(always)]
    pub fn start<C: AesCpu>(&self, cpu: C) -> Hasher<'_, C, GHASH> {
        Hasher { powers: self, sum: cpu.block(0) }
    }
}

/// A hash under way.
#[allow(missing_debug_implementations)]
pub struct Hasher<'a, C: AesCpu, const GHASH: bool> {
    powers: &'a Powers<GHASH>,
    sum: C::One,
}

impl<C: AesCpu, const GHASH: bool> Hasher<'_, C, GHASH> {
    /// Absorbs one more block, and gives the hash.
    #[inline(always)]
    pub fn finish(self, last: C::One) -> C::One {
        let key = last.cpu().load(self.powers.from(1));
        Powers::<GHASH>::convert(multiply(self.sum ^ Powers::<GHASH>::convert(last), key))
    }

    /// Absorbs `data` in groups that share a reduction.
    #[inline(always)]
    fn groups<V: Lanes<C>>(&mut self, data: &[u8]) {
        let cpu = self.sum.cpu();
        let mut rest = data;
        while !rest.is_empty() {
            let group;
            (group, rest) = rest.split_at(rest.len().min(16 * self.powers.count));
            let powers = self.powers.from(group.len().div_ceil(16));
            let mut sum = Product::zero(cpu);
            let mut at = V::BYTES;
            while at < group.len() {
                let blocks = Powers::<GHASH>::convert(V::load_padded(cpu, &group[at..]));
                let power = V::load(cpu, &powers[at..]);
                sum = sum ^ Product::karatsuba(blocks, power, word_sum(power));
                at += V::BYTES;
            }
            // The first register comes last, since only it waits for the previous group.
            let blocks = Powers::<GHASH>::convert(V::load_padded(cpu, group));
            let first = Product::of(blocks ^ V::widen(self.sum), V::load(cpu, powers));
            self.sum = reduce(sum.finish_karatsuba() ^ first).fold();
        }
    }
}

/// The state of a [`Hasher`] over whole batches.
#[allow(missing_debug_implementations)]
pub struct Run<C: AesCpu> {
    powers: [C::Wide; BATCH],
    word_sums: [C::Wide; BATCH],
    products: Product<C::Wide>,
    sum: C::One,
}

impl<C: AesCpu, const GHASH: bool> Absorb<C> for Hasher<'_, C, GHASH> {
    type Run = Run<C>;

    #[inline(always)]
    fn update(&mut self, mut data: &[u8]) {
        if data.is_empty() {
            return;
        }
        let (powers, sum) = (self.powers, self.sum);
        self.sum = sum.cpu().enter(
            #[inline(always)]
            move || {
                if !C::PIPELINED {
                    let (cpu, mut sum) = (sum.cpu(), sum);
                    let key = cpu.load(powers.from(1));
                    for block in data.chunks(16) {
                        sum = multiply(
                            sum ^ Powers::<GHASH>::convert(C::One::load_padded(cpu, block)),
                            key,
                        );
                    }
                    return sum;
                }
                let mut hasher = Self { powers, sum };
                let len = BATCH * C::Wide::BYTES;
                if data.len() >= len && 16 * powers.count == len {
                    let mut run = hasher.begin();
                    while let Some((batch, rest)) = data.split_at_checked(len) {
                        unroll!(i in [0, 1, 2, 3, 4, 5, 6, 7] { hasher.step(&mut run, batch, i) });
                        data = rest;
                    }
                    hasher.end(run);
                }
                hasher.groups::<C::Wide>(data);
                hasher.sum
            },
        );
    }

    #[inline(always)]
    fn begin(&self) -> Run<C> {
        let cpu = self.sum.cpu();
        let products = Product::zero(cpu);
        let blank = [products.low; BATCH];
        let mut run = Run { powers: blank, word_sums: blank, products, sum: self.sum };
        for i in 0..BATCH {
            run.powers[i] = C::Wide::load(cpu, self.powers.from((BATCH - i) * C::Wide::BLOCKS));
            run.word_sums[i] = word_sum(run.powers[i]);
        }
        run
    }

    #[inline(always)]
    fn step(&mut self, run: &mut Run<C>, batch: &[u8], step: usize) {
        // Backwards, since only the first register waits for the previous batch.
        let i = BATCH - 1 - step;
        let mut blocks = C::Wide::load(run.sum.cpu(), &batch[i * C::Wide::BYTES..]);
        blocks = Powers::<GHASH>::convert(blocks);
        if i == 0 {
            blocks = blocks ^ C::Wide::widen(run.sum);
        }
        let product = Product::karatsuba(blocks, run.powers[i], run.word_sums[i]);
        run.products = if step == 0 { product } else { (run.products ^ product).pin() };
        if i == 0 {
            run.sum = reduce(run.products.finish_karatsuba()).fold();
        }
    }

    #[inline(always)]
    fn end(&mut self, run: Run<C>) {
        self.sum = run.sum;
    }
}

macro_rules! hash {
    ($(#[$doc:meta])* $name:ident, $ghash:literal) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $name {
            powers: Powers<$ghash>,
            /// In POLYVAL's byte order.
            sum: Secret<Block>,
            backend: Backend,
        }

        impl_keyed!($name, U16, |key, backend| {
            Self { powers: Powers::for_key(key, backend), sum: Secret::BLANK, backend }
        });

        crate::adapters::universal_hash!($name);

        impl $name {
            fn absorb(&mut self, data: &[u8]) {
                *self.sum = with_aes!(self.backend, |cpu| {
                    let mut hasher = self.powers.start(cpu);
                    hasher.sum = cpu.load(&*self.sum);
                    hasher.update(data);
                    hasher.sum.to_bytes()
                });
            }

            fn output(&self) -> Block {
                let mut hash = *self.sum;
                if $ghash {
                    hash.reverse();
                }
                hash
            }
        }

        impl Reset for $name {
            fn reset(&mut self) {
                self.sum = Secret::BLANK;
            }
        }
    };
}

hash! {
    /// POLYVAL, the universal hash of AES-GCM-SIV. Its output must stay secret: it is not a MAC.
    Polyval, false
}

hash! {
    /// GHASH, the universal hash of GCM. Its output must stay secret: it is not a MAC.
    Ghash, true
}
