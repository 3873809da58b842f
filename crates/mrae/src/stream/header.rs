//! The header, and the keys that follow from it.

use hkdf::Hkdf;
use mrae_primitives::internal::{declassify_verdict, equal};
use sha2::Sha256;
use zeroize::Zeroizing;

use super::chunks::Chunks;
use super::options::ALGORITHMS;
use super::{Error, Options};

/// Bytes in the header, which starts every stream.
pub const HEADER_LEN: usize = 72;

const MAGIC: [u8; 4] = *b"MRAE";
const VERSION: u8 = 1;

pub(super) type Header = [u8; HEADER_LEN];

/// The commitment, then room for the longest chunk key and nonce prefix.
type Derived = Zeroizing<[u8; 32 + 32 + 11]>;

impl Options {
    /// The options of the stream that starts with these bytes. It takes no key, so the result is
    /// **not authentic** until that header has opened.
    ///
    /// # Errors
    ///
    /// If there are fewer than [`HEADER_LEN`] bytes, or they are not a header that we know.
    pub fn from_header(start: &[u8]) -> Result<Self, Error> {
        let header: &Header = start.first_chunk().ok_or(Error::ShortHeader)?;
        let [_, _, _, _, version, id, log, reserved, ..] = *header;
        if !header.starts_with(&MAGIC) {
            return Err(Error::NotAStream);
        }
        if version != VERSION {
            return Err(Error::UnknownVersion(version));
        }
        if !(1..=ALGORITHMS.len()).contains(&id.into()) {
            return Err(Error::UnknownAlgorithm(id));
        }
        let options = Self { id, log }.chunk_size_log2(log)?;
        if reserved == 0 { Ok(options) } else { Err(Error::ReservedByte(reserved)) }
    }
}

fn derive(options: Options, header: &Header, key: &[u8; 32], context: &[u8]) -> Derived {
    let algorithm = options.chosen_algorithm();
    let len = 32 + algorithm.key_len() + algorithm.nonce_len() - 5;
    let mut derived = Zeroizing::new([0; _]);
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
    header[..4].copy_from_slice(&MAGIC);
    header[4..8].copy_from_slice(&[VERSION, options.id, options.log, 0]);
    header[8..40].copy_from_slice(salt);
    let derived = derive(options, &header, key, context);
    header[40..].copy_from_slice(&derived[..32]);
    (header, Chunks::new(options, &derived[32..]))
}

/// Checks the start of an input. Gives the position of the first key that it commits to, and the
/// cipher for its chunks.
pub(super) fn open<'k>(
    start: &[u8],
    keys: impl IntoIterator<Item = &'k [u8; 32]>,
    context: &[u8],
) -> Result<(usize, Chunks), Error> {
    let options = Options::from_header(start)?;
    let header: &Header = start.first_chunk().ok_or(Error::ShortHeader)?;
    for (position, key) in keys.into_iter().enumerate() {
        let derived = derive(options, header, key, context);
        let [ours, theirs] =
            [&derived[..32], &header[40..]].map(|bytes| bytes.try_into().expect("32 bytes"));
        if declassify_verdict(equal(ours, theirs)) {
            return Ok((position, Chunks::new(options, &derived[32..])));
        }
    }
    Err(Error::WrongKey)
}
