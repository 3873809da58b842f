//! The blocks of ZMAC and the keystream of ZAE, for a cipher with any sizes of block and tweak.
//!
//! Everything here is bytes, in the order of the format. Where the sizes allow it, long inputs go to
//! the registers of the named types.

use aead::array::typenum::Unsigned;
use aead::array::{Array, ArraySize};
use aead::consts::{U2, U8};
use mrae_primitives::TweakableCipher;
use mrae_primitives::internal::{Buf, FieldSize, Foreign, Tweakable};

use crate::keystream::apply_keystream;
use crate::rows::Rows;
use crate::state::Blockwise;
use crate::tweaks::{Family, domain};
use crate::zhash::{self, HashBlocks, Plain, first_four};

/// The most blocks in one call of the cipher.
type Most = U8;

/// A cipher, and the masks that every message starts with.
#[derive(Clone)]
pub(crate) struct AnySize<T: TweakableCipher> {
    cipher: Foreign<T>,
    family: Family,
    masks: Rows<T::BlockSize, U2>,
}

#[derive(Clone)]
pub(crate) struct Chain<BlockSize: ArraySize, TweakSize: ArraySize> {
    /// Ll and Lr of the next block.
    masks: Rows<BlockSize, U2>,
    /// U before its last doubling.
    u: Rows<BlockSize>,
    /// V, with junk where the domain byte will go.
    v: Rows<TweakSize>,
}

impl<BlockSize: ArraySize, TweakSize: ArraySize> Default for Chain<BlockSize, TweakSize> {
    fn default() -> Self {
        Self { masks: Rows::default(), u: Rows::default(), v: Rows::default() }
    }
}

/// As many bytes as the shorter has, which is the format's `fit`.
fn xor(target: &mut [u8], other: &[u8]) {
    target.iter_mut().zip(other).for_each(|(a, b)| *a ^= b);
}

/// Multiplies a big-endian field element by x.
fn double<N: FieldSize>(element: &mut Array<u8, N>) {
    let mut carry = u64::from(element[0] >> 7).wrapping_neg() & N::LOW_TERMS;
    for bytes in element.as_chunks_mut().0.iter_mut().rev() {
        let word = u64::from_be_bytes(*bytes);
        (*bytes, carry) = ((word << 1 ^ carry).to_be_bytes(), word >> 63);
    }
}

/// Adds to a big-endian counter, which wraps.
fn count_on(counter: &mut [u8], mut amount: u64) {
    for byte in counter.iter_mut().rev() {
        amount += u64::from(*byte);
        (*byte, amount) = (amount as u8, amount >> 8);
    }
}

impl<T: TweakableCipher> AnySize<T> {
    /// Bytes in a block of the cipher.
    pub(crate) const N: usize = T::BlockSize::USIZE;
    /// Bytes in the tweak before its domain.
    pub(crate) const W: usize = T::TweakSize::USIZE - 1;

    pub(crate) fn new(cipher: T, family: Family) -> Self {
        const { assert!(T::TweakSize::USIZE >= 2, "the tweak must have two bytes or more") };
        let mut tweaks = Rows::<T::TweakSize, U2>::default();
        tweaks.0.iter_mut().for_each(|tweak| tweak[Self::W] = family as u8 + domain::MASKS);
        tweaks.0[1][Self::W - 1] = 1;
        let mut masks = Rows::<T::BlockSize, U2>::default();
        T::encrypt_all(&cipher, &tweaks.0, &mut masks.0);
        Self { cipher: Foreign(cipher), family, masks }
    }

    /// Absorbs a multiple of four blocks.
    fn absorb_in_registers(&self, chain: &mut Chain<T::BlockSize, T::TweakSize>, data: &[u8]) {
        let reversed = |target: &mut [u8], source: &[u8]| {
            target.copy_from_slice(source);
            target.reverse();
        };
        let mut theirs = zhash::Chain::default();
        for (mask, masks) in chain.masks.0.iter().zip(&mut *theirs.masks) {
            first_four(mask, masks);
        }
        reversed(&mut *theirs.u, &chain.u);
        xor(theirs.v.as_flattened_mut(), &chain.v);

        let blocks = data.len() / Self::block_len();
        self.cipher.run(HashBlocks::<Foreign<T>, Plain>::new(
            self.family,
            &mut theirs,
            data,
            blocks,
        ));

        for (mask, masks) in chain.masks.0.iter_mut().zip(&*theirs.masks) {
            reversed(mask, &masks[0]);
        }
        reversed(&mut chain.u, &*theirs.u);
        chain.v.copy_from_slice(&theirs.v.as_flattened()[..=Self::W]);
    }

    /// XORs in ZAE's keystream, from byte `offset` of it on.
    pub(crate) fn apply_keystream(&self, iv: &[u8], offset: usize, mut buf: Buf<'_>) {
        if const { Foreign::<T>::FITS_REGISTERS } {
            let iv = iv.try_into().expect("two blocks");
            return apply_keystream(&self.cipher, self.family, iv, offset, buf);
        }
        let (start, input) = iv.split_at(Self::N);
        let mut tweak = Array::<u8, T::TweakSize>::default();
        xor(&mut tweak, start);
        tweak[Self::W] = self.family as u8 + domain::KEYSTREAM;
        count_on(&mut tweak[..Self::W], (offset / Self::N) as u64);

        let mut block = Rows::<T::BlockSize>::default();
        while !buf.is_empty() {
            count_on(&mut tweak[..Self::W], 1);
            block.copy_from_slice(input);
            T::encrypt_all(&self.cipher.0, core::slice::from_ref(&tweak), &mut block.0);
            let len = buf.len().min(Self::N);
            let (mut piece, rest) = buf.split_at(len);
            piece.xor_in2out(&block[..len]);
            buf = rest;
        }
    }
}

impl<T: TweakableCipher> Blockwise for AnySize<T> {
    type Size = T::BlockSize;
    type Chain = Chain<T::BlockSize, T::TweakSize>;
    /// The product of the two sizes is at least their sum.
    type Buffer = Rows<T::BlockSize, T::TweakSize>;

    fn block_len() -> usize {
        Self::N + Self::W
    }

    fn burst() -> usize {
        1
    }

    fn start(&self, chain: &mut Self::Chain) {
        chain.masks.copy_from_slice(&self.masks);
        chain.u.fill(0);
        chain.v.fill(0);
    }

    fn absorb(&self, chain: &mut Self::Chain, data: &[u8], blocks: usize) {
        let (len, mut data) = (Self::block_len(), &data[..blocks * Self::block_len()]);
        if const { Foreign::<T>::FITS_REGISTERS } && blocks > Most::USIZE {
            let bulk;
            (bulk, data) = data.split_at(blocks / 4 * 4 * len);
            self.absorb_in_registers(chain, bulk);
        }
        let (mut tweaks, mut inputs) = (Rows::<_, Most>::default(), Rows::<_, Most>::default());
        for some in data.chunks(Most::USIZE * len) {
            let count = some.len() / len;
            for ((block, tweak), input) in some.chunks(len).zip(&mut tweaks.0).zip(&mut inputs.0) {
                let (left, right) = block.split_at(Self::N);
                input.copy_from_slice(left);
                xor(input, &chain.masks.0[0]);
                tweak[..Self::W].copy_from_slice(right);
                xor(tweak, &chain.masks.0[1]);
                tweak[Self::W] = self.family as u8 + domain::HASH;
                xor(&mut chain.v, right);
                chain.masks.0.iter_mut().for_each(double);
            }
            T::encrypt_all(&self.cipher.0, &tweaks.0[..count], &mut inputs.0[..count]);
            for output in &inputs.0[..count] {
                double(&mut chain.u.0[0]);
                xor(&mut chain.u, output);
                xor(&mut chain.v, output);
            }
        }
    }

    fn finish(
        &self,
        chain: &mut Self::Chain,
        buffer: &[u8],
        blocks: usize,
        domain: u8,
        tag: &mut [u8],
    ) {
        self.absorb(chain, buffer, blocks);
        double(&mut chain.u.0[0]);
        let (mut tweaks, mut y) = (Rows::<_, Most>::default(), Rows::<_, Most>::default());
        let calls = 2 * tag.len().div_ceil(Self::N);
        for j in 0..calls {
            tweaks.0[j].copy_from_slice(&chain.v);
            tweaks.0[j][Self::W] = self.family as u8 + domain + j as u8;
            y.0[j].copy_from_slice(&chain.u);
        }
        T::encrypt_all(&self.cipher.0, &tweaks.0[..calls], &mut y.0[..calls]);
        tag.fill(0);
        for (half, pair) in tag.chunks_mut(Self::N).zip(y.0.chunks(2)) {
            pair.iter().for_each(|output| xor(half, output));
        }
    }
}
