//! The header, and the keys that follow from it.

use core::borrow::Borrow;

use aead::array::Array;
use aead::consts::U32;
use hkdf::Hkdf;
use mrae_primitives::internal::{declassify_verdict, equal};
use sha2::Sha256;

use super::chunks::Chunks;
use super::{Error, Options};
use crate::base::algorithm::STREAM_ALGORITHMS;
use crate::memory::stack::wiping_the_stack;

/// Bytes in the header, which starts every stream.
pub const HEADER_LEN: usize = 72;

pub(crate) const STREAM_MAGIC: [u8; 4] = *b"MRAE";
pub(crate) const SLOTS_MAGIC: [u8; 4] = *b"MRAK";
const VERSION: u8 = 1;

pub(crate) type Header = [u8; HEADER_LEN];

/// The commitment, then room for the longest chunk key and nonce prefix.
type Derived = [u8; 32 + 32 + 11];

/// The length of the key slots that start with these bytes, as they state it.
pub(crate) fn stated_slots_len(start: &[u8]) -> Option<usize> {
    let &[.., high, low] =
        start.first_chunk::<8>().filter(|start| start.starts_with(&SLOTS_MAGIC))?;
    Some(8 + usize::from(u16::from_be_bytes([high, low])))
}

impl Options {
    /// The options of the stream that starts with these bytes. It takes no key, so the result is
    /// **not authentic** until that header has opened.
    ///
    /// # Errors
    ///
    /// If there are fewer than [`HEADER_LEN`] bytes, or they are not a header that we know, or
    /// this build lacks its algorithm.
    pub fn from_header(start: &[u8]) -> Result<Self, Error> {
        let header: &Header = start.first_chunk().ok_or(Error::ShortHeader)?;
        let [_, _, _, _, version, id, log, reserved, ..] = *header;
        if header.starts_with(&SLOTS_MAGIC) {
            return Err(Error::HasSlots);
        }
        if !header.starts_with(&STREAM_MAGIC) {
            return Err(Error::NotAStream);
        }
        if version != VERSION {
            return Err(Error::UnknownVersion(version));
        }
        let entry = STREAM_ALGORITHMS.get(usize::from(id).wrapping_sub(1));
        entry.ok_or(Error::UnknownAlgorithm(id))?.map_err(Error::MissingFeature)?;
        let options = Self { id, log, slots_len: 0 }.chunk_size_log2(log)?;
        if reserved == 0 { Ok(options) } else { Err(Error::ReservedByte(reserved)) }
    }
}

fn derive(options: Options, header: &Header, key: &[u8; 32], context: &[u8]) -> Derived {
    let algorithm = options.chosen_algorithm();
    let len = 32 + algorithm.key_len() + algorithm.nonce_len() - 5;
    let mut derived = [0; _];
    Hkdf::<Sha256>::new(Some(&header[8..40]), key)
        .expand_multi_info(&[&header[..8], context], &mut derived[..len])
        .expect("far below the limit of HKDF");
    derived
}

/// The header for a fresh `salt`, and the cipher for its chunks.
pub(super) fn create(
    options: Options,
    salt: &[u8; 32],
    key: &[u8; 32],
    context: &[u8],
) -> (Header, Chunks) {
    let mut header = [0; HEADER_LEN];
    header[..4].copy_from_slice(&STREAM_MAGIC);
    header[4..8].copy_from_slice(&[VERSION, options.id, options.log, 0]);
    header[8..40].copy_from_slice(salt);
    let chunks = wiping_the_stack(|| {
        let derived = derive(options, &header, key, context);
        header[40..].copy_from_slice(&derived[..32]);
        Chunks::new(options, &derived[32..])
    });
    (header, chunks)
}

/// Checks the start of an input. Gives the position of the first key that it commits to, and the
/// cipher for its chunks.
pub(super) fn open<'k>(
    start: &[u8],
    keys: impl IntoIterator<Item = &'k (impl Borrow<[u8; 32]> + 'k)>,
    context: &[u8],
) -> Result<(usize, Chunks), Error> {
    let options = Options::from_header(start)?;
    let header: &Header = start.first_chunk().ok_or(Error::ShortHeader)?;
    let try_key = |(position, key)| {
        let derived = derive(options, header, key, context);
        let [ours, theirs]: [&Array<u8, U32>; 2] =
            [&derived[..32], &header[40..]].map(|bytes| bytes.try_into().expect("32 bytes"));
        declassify_verdict(equal(ours, theirs))
            .then(|| (position, Chunks::new(options, &derived[32..])))
    };
    wiping_the_stack(|| keys.into_iter().map(Borrow::borrow).enumerate().find_map(try_key))
        .ok_or(Error::WrongKey)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `scripts/check/features` runs this with the standards alone.
    #[test]
    fn a_header_is_known_or_names_the_feature_that_it_needs() {
        let riv = ("riv", cfg!(feature = "riv"));
        for (id, (feature, is_on)) in
            [(3, riv), (4, riv), (5, ("mem-modes", cfg!(feature = "mem-modes")))]
        {
            let (mut header, _) = create(Options::default(), &[1; 32], &[2; 32], b"");
            header[5] = id;
            let expected = if is_on { Error::WrongKey } else { Error::MissingFeature(feature) };
            assert_eq!(open(&header, [&[2; 32]], b"").err(), Some(expected));
        }
    }
}
