//! Encrypting chunks in any order.

use alloc::vec::Vec;

use aead::rand_core::TryCryptoRng;
use mrae_primitives::impl_opaque_debug;

use super::chunks::{Chunks, start_of};
use super::header::{self, Header};
use super::{Error, HEADER_LEN, Options};
use crate::buffers::{apart, zeros};

/// Encrypts a slice as a whole stream, with the default [`Options`].
///
/// The key must be random, not a password. The `context` is associated data: it may be empty, is
/// not stored, and must be given again to decrypt. For other options, use
/// [`ChunkSealer::seal_part`].
///
/// ```
/// let key = mrae::generate_key()?;
/// let object = mrae::stream::encrypt(&key, b"avatars/7.png", b"a small object")?;
/// assert_eq!(mrae::stream::decrypt(&key, b"avatars/7.png", &object)?, b"a small object");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the system has no randomness to give.
#[cfg(feature = "getrandom")]
pub fn encrypt(key: &[u8; 32], context: &[u8], plaintext: &[u8]) -> Result<Vec<u8>, Error> {
    ChunkSealer::new(key, context, Options::default())?.seal_part(0, plaintext, true)
}

/// Encrypts the chunks of one stream by number, through `&self`: for threads and multipart uploads.
///
/// The stream is the header, then every chunk in order. All chunks but the last are full, and the
/// last is short, so it is empty if the plaintext ends on a border.
///
/// **Give each chunk one content only.** Sealing it again with the same bytes is harmless, as for a
/// retry. But two different contents for one number are both authentic, so whoever holds both can
/// exchange them. If the data has changed, start a new stream.
///
/// ```
/// use mrae::stream::{ChunkSealer, Options};
/// # let (key, data) = (mrae::generate_key()?, vec![7; 3_000_000]);
///
/// let sealer = &ChunkSealer::new(&key, b"video.mp4", Options::default())?;
/// let half = sealer.options().part_len(data.len() / 2);
/// let (first, second) = std::thread::scope(|scope| {
///     let first = scope.spawn(|| sealer.seal_part(0, &data[..half], false));
///     let second = sealer.seal_part(half as u64, &data[half..], true);
///     (first.join().unwrap(), second)
/// });
/// let stream = [first?, second?].concat();
/// assert_eq!(mrae::stream::decrypt(&key, b"video.mp4", &stream)?, data);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct ChunkSealer {
    header: Header,
    pub(super) chunks: Chunks,
}

impl_opaque_debug!(ChunkSealer);

impl ChunkSealer {
    /// Starts a new stream, with a fresh salt from the operating system.
    ///
    /// # Errors
    ///
    /// If the system has no randomness to give.
    #[cfg(feature = "getrandom")]
    pub fn new(key: &[u8; 32], context: &[u8], options: Options) -> Result<Self, Error> {
        Self::with_rng(&mut getrandom::SysRng, key, context, options)
    }

    /// Starts a new stream, with a fresh salt from `rng`. Streams that share a salt can be spliced.
    ///
    /// # Errors
    ///
    /// If `rng` fails.
    pub fn with_rng<R: TryCryptoRng + ?Sized>(
        rng: &mut R,
        key: &[u8; 32],
        context: &[u8],
        options: Options,
    ) -> Result<Self, Error> {
        let mut salt = [0; 32];
        rng.try_fill_bytes(&mut salt).map_err(|_| Error::Random)?;
        Ok(Self::with_salt(key, context, options, &salt))
    }

    pub(super) fn with_salt(
        key: &[u8; 32],
        context: &[u8],
        options: Options,
        salt: &[u8; 32],
    ) -> Self {
        let (header, chunks) = header::create(options, salt, key, context);
        Self { header, chunks }
    }

    /// Joins a stream that another process started, given its [`header`](Self::header).
    ///
    /// **Take the header from the upload's creator, never from storage.** Whoever controls the
    /// storage could put the header of an older stream there, and have you seal new chunks for it.
    /// **Start a new stream if the data has changed**, since two contents for one chunk can be
    /// exchanged.
    ///
    /// # Errors
    ///
    /// If the header is malformed, or the key or context is wrong.
    pub fn resume(
        header: &[u8; HEADER_LEN],
        key: &[u8; 32],
        context: &[u8],
    ) -> Result<Self, Error> {
        let (_, chunks) = header::open(header, [key], context)?;
        Ok(Self { header: *header, chunks })
    }

    /// The bytes that start the stream. They are not secret.
    #[must_use]
    pub fn header(&self) -> &[u8; HEADER_LEN] {
        &self.header
    }

    /// The options, which know the lengths of chunks and parts.
    #[must_use]
    pub fn options(&self) -> Options {
        self.chunks.options
    }

    /// Encrypts chunk `index`, counted from 0.
    ///
    /// # Errors
    ///
    /// If the chunk is short but not `last`, or `last` but not short; or beyond a stream's limits.
    pub fn seal_chunk(&self, index: u64, plaintext: &[u8], last: bool) -> Result<Vec<u8>, Error> {
        self.chunks.check_declared(plaintext.len(), last)?;
        let mut sealed = zeros(plaintext.len() + self.options().tag_len());
        self.seal_chunk_into(index, plaintext, last, &mut sealed)?;
        Ok(sealed)
    }

    /// As [`Self::seal_chunk`], into the start of `output`. Gives the part that it wrote.
    ///
    /// # Errors
    ///
    /// As `seal_chunk`, or if `output` is too short.
    pub fn seal_chunk_into<'a>(
        &self,
        index: u64,
        plaintext: &[u8],
        last: bool,
        output: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        self.chunks.check_declared(plaintext.len(), last)?;
        let sealed = start_of(output, plaintext.len() + self.options().tag_len())?;
        let (body, tag) = sealed.split_at_mut(plaintext.len());
        self.chunks.seal(index, apart(plaintext, body), tag)?;
        Ok(sealed)
    }

    /// Encrypts the plaintext from `offset` on, as one part of an upload. Joined in order, the parts
    /// are the stream: that at offset 0 has the header in front, and the `last` ends the stream.
    ///
    /// The last part may have any length. For the others, [`Options::part_len`] gives one.
    ///
    /// # Errors
    ///
    /// If the part does not start on a chunk's border; if it is not `last`, and is empty or does
    /// not end on one; or if it is beyond a stream's limits.
    pub fn seal_part(&self, offset: u64, plaintext: &[u8], last: bool) -> Result<Vec<u8>, Error> {
        let options = self.options();
        let (full, len) = (options.chunk_len(), plaintext.len());
        if !offset.is_multiple_of(full as u64) || !last && options.part_len(len) != len {
            return Err(Error::PartBorder { offset, len });
        }
        options.ciphertext_len(offset.saturating_add(len as u64))?;

        let header = if offset == 0 { &self.header[..] } else { &[] };
        let (whole, short) = plaintext.split_at(len / full * full);
        let count = len / full + usize::from(last);
        let mut part = zeros(header.len() + len + count * options.tag_len());
        let (front, body) = part.split_at_mut(header.len());
        front.copy_from_slice(header);
        let chunks = whole.chunks(full).chain(last.then_some(short));
        let outputs = body.chunks_mut(options.sealed_chunk_len());
        for (index, (chunk, output)) in (options.chunk_of(offset)..).zip(chunks.zip(outputs)) {
            self.seal_chunk_into(index, chunk, chunk.len() < full, output)?;
        }
        Ok(part)
    }
}
