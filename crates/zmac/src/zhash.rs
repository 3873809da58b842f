//! ZHASH, the loop of ZMAC: one cipher call for each block, on as many blocks as a register holds.
//!
//! A block has 16 bytes Xl for the cipher's input, and 15 or 31 bytes Xr for its tweak. Each is
//! XORed with a mask, Ll or Lr, that doubles from block to block. With C as the cipher's output,
//! the hash is `U = 2 (U + C)` and `V = V + C + Xr`. The format writes field elements big-endian,
//! so they are reversed where they meet a block.
//!
//! Lane `i` of a register takes every `n`th block from block `i` on. So the masks, and each lane's
//! share of U, are multiplied by x^n in a step, and the shares are joined at the end.

use core::marker::PhantomData;

use mrae_primitives::internal::{
    Cpu, Secret, Soft, Tweak, TweakRoutine, Tweakable, TweakableOn, Vector, times_x,
};
use mrae_primitives::unroll;

use crate::Block;
use crate::tweaks::{Family, domain};

/// Where the paper's variants differ from ZMAC.
pub(crate) trait Variant: Clone {
    /// The block's number takes seven bytes of the tweak, and there are no masks.
    const INDEXED: bool = false;
    /// U is a plain sum, and there is no V.
    const BIRTHDAY: bool = false;

    /// Message bytes in a block, under a tweak of `tweak_blocks`.
    #[inline(always)]
    fn block_len(tweak_blocks: usize) -> usize {
        16 + 16 * tweak_blocks - if Self::INDEXED { 8 } else { 1 }
    }
}

/// ZMAC itself.
#[derive(Clone)]
pub(crate) struct Plain;

impl Variant for Plain {}

/// What ZHASH carries from block to block. Field elements are little-endian integers here.
#[derive(Clone, Default)]
pub(crate) struct Chain {
    /// Ll and Lr for each of the next four blocks; or, if indexed, their numbers in place of Lr.
    pub(crate) masks: Secret<[[Block; 4]; 2]>,
    /// U before its last doubling.
    pub(crate) u: Secret<Block>,
    /// V, with junk where the domain byte will go.
    pub(crate) v: Secret<Tweak<Block>>,
}

/// The masks of four blocks as a [`Chain`] has them, from that of the first as the format has it.
#[inline]
pub(crate) fn first_four(first: &[u8], masks: &mut [Block; 4]) {
    let mut mask = Soft::SCALAR.load(first).reverse();
    for slot in masks {
        (*slot, mask) = (mask.to_bytes(), times_x(mask, 1));
    }
}

/// Absorbs `blocks` blocks. `data` is filled with zeros to a multiple of four blocks; if there are
/// any such zeros, nothing more may be absorbed.
pub(crate) struct HashBlocks<'a, T, K> {
    domain: u8,
    chain: &'a mut Chain,
    data: &'a [u8],
    blocks: usize,
    types: PhantomData<(T, K)>,
}

impl<T: Tweakable, K: Variant> TweakRoutine for HashBlocks<'_, T, K> {
    #[inline(always)]
    fn run<C: Cpu, V: Vector<C>>(mut self, cpu: C, cipher: impl TweakableOn<C, V>) {
        self.absorb::<C, V, false>(cpu, cipher);
    }
}

impl<'a, T: Tweakable, K: Variant> HashBlocks<'a, T, K> {
    #[inline(always)]
    pub(crate) fn new(family: Family, chain: &'a mut Chain, data: &'a [u8], blocks: usize) -> Self {
        if K::INDEXED {
            let next = u128::from_le_bytes(chain.masks[1][0]);
            assert!(next + blocks as u128 <= 1 << 56, "the message has too many blocks to number");
        }
        Self { domain: family as u8 + domain::HASH, chain, data, blocks, types: PhantomData }
    }

    /// The same 16 bytes of each of the first blocks of `data`.
    #[inline(always)]
    fn gather<C: Cpu, V: Vector<C>>(cpu: C, data: &[u8], offset: usize) -> V {
        V::from_lanes(
            #[inline(always)]
            |i| cpu.load(&data[i * K::block_len(T::TWEAK_BLOCKS) + offset..]),
        )
    }

    /// Xr, followed by zeros. Its end is loaded early and shifted, to stay inside the block.
    #[inline(always)]
    fn right<C: Cpu, V: Vector<C>>(cpu: C, data: &[u8]) -> Tweak<V> {
        let end = Self::gather::<C, V>(cpu, data, K::block_len(T::TWEAK_BLOCKS) - 16);
        let end = match K::INDEXED {
            true => end.word_down(),
            false => end.shuffle(&[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0x80]),
        };
        if T::TWEAK_BLOCKS == 1 {
            [end, V::constant(cpu, 0)]
        } else {
            [Self::gather(cpu, data, 16), end]
        }
    }

    /// One step of Horner's rule, over `blocks` blocks at once.
    #[inline(always)]
    fn chain<C: Cpu, V: Vector<C>>(u: V, blocks: usize, c: V) -> V {
        c.reverse() ^ if K::BIRTHDAY { u } else { times_x(u, blocks) }
    }

    /// `FEW` says that these are the last blocks of a message, which fit its buffer.
    #[inline(always)]
    pub(crate) fn absorb<C: Cpu, V: Vector<C>, const FEW: bool>(
        &mut self,
        cpu: C,
        cipher: impl TweakableOn<C, V>,
    ) -> &Chain {
        /// A block number, big-endian, in bytes 8 to 14.
        const NUMBER: Block =
            [0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 6, 5, 4, 3, 2, 1, 0, 0x80];
        /// The first 15 bytes of a reversed block.
        const REVERSE_15: Block = [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0x80];

        let (chain, data, blocks) = (&mut *self.chain, self.data, self.blocks);
        if blocks == 0 {
            return chain;
        }
        let (stride, last) = (V::BLOCKS * K::block_len(T::TWEAK_BLOCKS), T::TWEAK_BLOCKS - 1);
        let (zero, domain) =
            (V::constant(cpu, 0), V::constant(cpu, u128::from(self.domain) << 120));
        let mut left_mask = V::load(cpu, chain.masks[0].as_flattened());
        let mut right_mask = V::load(cpu, chain.masks[1].as_flattened());
        let mut rights = [zero; 2];

        // The last register may be only partly used, so its lanes need care after the loop. The
        // loop therefore adds each output one step late, and `newest` holds the one that waits.
        // It starts as the old U, placed like the output of the block before the first.
        let old = cpu.load(&*chain.u).reverse();
        let mut newest = V::from_lanes(
            #[inline(always)]
            |i| if i == V::BLOCKS - 1 { old } else { cpu.block(0) },
        );
        let (mut shares, mut outputs) = (zero, newest);

        encrypt::<C, V, FEW>(
            cpu,
            cipher,
            blocks.div_ceil(V::BLOCKS),
            #[inline(always)]
            |i| {
                let data = &data[i * stride..][..stride];
                let (mut block, mut tweak) =
                    (Self::gather::<C, V>(cpu, data, 0), Self::right::<C, V>(cpu, data));
                rights = [rights[0] ^ tweak[0], rights[1] ^ tweak[1]];
                tweak[last] = tweak[last] ^ domain;
                if K::INDEXED {
                    tweak[last] = tweak[last] ^ right_mask.shuffle(&NUMBER);
                    right_mask = right_mask.add64(V::constant(cpu, V::BLOCKS as u128));
                } else {
                    block = block ^ left_mask.reverse();
                    tweak[0] = tweak[0]
                        ^ if last == 0 {
                            right_mask.shuffle(&REVERSE_15)
                        } else {
                            right_mask.reverse()
                        };
                    (left_mask, right_mask) =
                        (times_x(left_mask, V::BLOCKS), times_x(right_mask, V::BLOCKS));
                }
                (tweak, block)
            },
            #[inline(always)]
            |_, output| {
                (shares, outputs) = (Self::chain(shares, V::BLOCKS, newest), outputs ^ newest);
                newest = output;
            },
        );

        let mut u = shares.lane(0);
        for i in 1..V::BLOCKS {
            u = Self::chain(u, 1, shares.lane(i).reverse());
        }
        let mut v = cpu.load(&chain.v[0]) ^ (rights[0] ^ outputs).fold();
        unroll!(used in [1, 2, 3, 4] {
            if used <= V::BLOCKS && used == (blocks - 1) % V::BLOCKS + 1 {
                // Not by Horner's rule, which would make each block wait for the one before.
                u = Self::chain(u, used, newest.lane(used - 1));
                v = v ^ newest.lane(used - 1);
                for i in 1..used {
                    u = u ^ Self::chain(newest.lane(i - 1).reverse(), used - i, cpu.block(0));
                    v = v ^ newest.lane(i - 1);
                }
            }
        });
        u.store(&mut *chain.u);
        v.store(&mut chain.v[0]);
        (cpu.load(&chain.v[1]) ^ rights[1].fold()).store(&mut chain.v[1]);
        left_mask.store(chain.masks[0].as_flattened_mut());
        right_mask.store(chain.masks[1].as_flattened_mut());
        chain
    }
}

#[inline(always)]
fn encrypt<C: Cpu, V: Vector<C>, const FEW: bool>(
    cpu: C,
    cipher: impl TweakableOn<C, V>,
    registers: usize,
    input: impl FnMut(usize) -> (Tweak<V>, V),
    output: impl FnMut(usize, V),
) {
    if FEW {
        cipher.encrypt_few(cpu, registers, input, output);
    } else {
        cipher.encrypt_each(cpu, registers, input, output);
    }
}
