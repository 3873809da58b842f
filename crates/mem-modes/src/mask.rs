//! The masks: the state of an LFSR, one step of which is called alpha.

use mrae_primitives::internal::{Buf, Secret, load_word, read_le};

use crate::lfsr::Lfsr;

/// Maps on masks, as polynomials in alpha: bit `k` is the coefficient of alpha^k.
pub(crate) const ALPHA: u32 = 0b10;
pub(crate) const BETA: u32 = 0b11;
pub(crate) const BETA_TWICE: u32 = 0b101;
pub(crate) const GAMMA: u32 = 0b111;

/// What the modes do with masks.
pub(crate) trait Maps: Lfsr {
    /// Applies a map.
    #[inline]
    fn step<const MAP: u32>(mask: &mut Self::Block) {
        apply::<Self, MAP>(mask.as_mut().into());
    }

    /// The image under a map.
    #[inline(always)]
    fn stepped<const MAP: u32>(mask: &Self::Block) -> Secret<Self::Block> {
        let mut image = Secret::<Self::Block>::BLANK;
        apply::<Self, MAP>(Buf::new(mask.as_ref(), image.0.as_mut()).expect("two blocks"));
        image
    }

    /// Continues the mask at the start of `stream` by `count` words. The mask that is `i` steps on
    /// then starts at word `i`.
    #[inline(always)]
    fn extend(stream: &mut [u8], count: usize) {
        for i in 0..count {
            let mask = &mut stream[i * Self::WORD..];
            let new = Self::new_word(|k| word::<Self>(mask, k));
            set_word::<Self>(&mut mask[size_of::<Self::Block>()..], 0, new);
        }
    }
}

impl<L: Lfsr> Maps for L {}

#[inline(always)]
fn word<L: Lfsr + ?Sized>(bytes: &[u8], k: usize) -> u64 {
    let bytes = &bytes[k * L::WORD..][..L::WORD];
    if L::WORD == 8 { load_word(bytes) } else { read_le(bytes) as u64 }
}

#[inline(always)]
fn set_word<L: Lfsr + ?Sized>(bytes: &mut [u8], k: usize, value: u64) {
    bytes[k * L::WORD..][..L::WORD].copy_from_slice(&value.to_le_bytes()[..L::WORD]);
}

/// Applies a map of degree at most two. Word `j` of the image is made of words `j` to `j + 2` of the
/// stream, of which the last two lie beyond the mask.
#[inline(always)]
fn apply<L: Lfsr + ?Sized, const MAP: u32>(mut mask: Buf<'_>) {
    let (count, input) = (size_of::<L::Block>() / L::WORD, mask.get_in());
    let first = L::new_word(|k| word::<L>(input, k));
    let second = L::new_word(|k| if k + 1 < count { word::<L>(input, k + 1) } else { first });

    let mut window = [word::<L>(input, 0), word::<L>(input, 1)];
    let mut image_word = |newest: u64| {
        let term = |k: u32, word: u64| if MAP >> k & 1 == 1 { word } else { 0 };
        let sum = term(0, window[0]) ^ term(1, window[1]) ^ term(2, newest);
        window = [window[1], newest];
        sum
    };
    for j in 0..count - 2 {
        let sum = image_word(word::<L>(mask.get_in(), j + 2));
        set_word::<L>(mask.get_out(), j, sum);
    }
    set_word::<L>(mask.get_out(), count - 2, image_word(first));
    set_word::<L>(mask.get_out(), count - 1, image_word(second));
}
