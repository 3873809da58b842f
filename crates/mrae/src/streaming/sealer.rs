//! Encrypting chunks in any order.

use alloc::vec::Vec;

use aead::rand_core::TryCryptoRng;
use mrae_primitives::impl_opaque_debug;

use super::chunks::Chunks;
use super::header::{self, Header};
use super::ledger::Ledger;
use super::{Error, Options};
use crate::memory::buffers::try_filled;

/// Encrypts a slice as a whole stream, with the default [`Options`].
///
/// The key must be random, not a password. The `context` is associated data: it may be empty, is
/// not stored, and must be given again to decrypt. For other options, use
/// [`ChunkSealer::seal_part`].
///
/// ```
/// let key = mrae::Key::generate()?;
/// let object = mrae::stream::encrypt(&key, b"avatars/7.png", b"a small object")?;
/// assert_eq!(mrae::stream::decrypt(&key, b"avatars/7.png", &object)?, b"a small object");
/// # Ok::<(), mrae::Error>(())
/// ```
///
/// # Errors
///
/// If the system has no randomness to give.
#[cfg(feature = "getrandom")]
#[inline]
pub fn encrypt(key: &[u8; 32], context: &[u8], plaintext: &[u8]) -> Result<Vec<u8>, Error> {
    // Nothing else is sealed in this stream, so there is no need for the ledger.
    let sealer = ChunkSealer::new(key, context, Options::default())?;
    sealer.seal_unentered(sealer.header(), 0, plaintext, true)
}

/// Encrypts the chunks of one stream by number, through `&self`, so that threads can share it.
/// Every other way of encrypting starts from one.
///
/// The stream is the header, then every chunk in order. All chunks but the last are full, and the
/// last is short, so it is empty if the plaintext ends on a border.
///
/// A chunk can be sealed again with the same bytes, as for a retry, and other bytes are refused. For
/// that the sealer remembers 8 bytes of each chunk. It is `Sync` with the feature `std`.
///
/// ```
/// use mrae::stream::{ChunkSealer, Options};
/// # let (key, data) = (mrae::Key::generate()?, vec![7; 3_000_000]);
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
/// # Ok::<(), mrae::Error>(())
/// ```
pub struct ChunkSealer {
    /// With the key slots in front, if there are any.
    pub(super) header: Vec<u8>,
    pub(super) chunks: Chunks,
    ledger: Ledger,
    /// Whether the file is only for public keys, so that its writer cannot open it.
    pub(crate) is_write_only: bool,
}

impl_opaque_debug!(ChunkSealer);

impl ChunkSealer {
    /// Starts a new stream, with a fresh salt from the operating system.
    ///
    /// # Errors
    ///
    /// If the system has no randomness to give.
    #[cfg(feature = "getrandom")]
    #[inline]
    pub fn new(key: &[u8; 32], context: &[u8], options: Options) -> Result<Self, Error> {
        Self::with_rng(&mut getrandom::SysRng, key, context, options)
    }

    /// Starts a new stream, with a fresh salt from `rng`.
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
        let (header, chunks) = header::create(options, &salt, key, context);
        Ok(Self::from_parts(&header, chunks))
    }

    /// Joins a file that another process started. The caller makes sure that both have one source.
    #[inline]
    pub(super) fn join(
        slots: &[u8],
        header: &Header,
        key: &[u8; 32],
        context: &[u8],
    ) -> Result<Self, Error> {
        let mut sealer = Self::from_parts(header, header::open(header, [key], context)?.1);
        sealer.replace_slots(slots).map(|_| sealer)
    }

    #[inline]
    fn from_parts(header: &Header, mut chunks: Chunks) -> Self {
        chunks.options.slots_len = 0;
        Self {
            header: header.into(),
            chunks: chunks.for_sealing(),
            ledger: Ledger::default(),
            is_write_only: false,
        }
    }

    /// Puts these bytes in front of the stream, and gives those that were there.
    pub(crate) fn replace_slots(&mut self, slots: &[u8]) -> Result<Vec<u8>, Error> {
        if self.is_used() {
            return Err(Error::UsedSealer);
        }
        let old_len = core::mem::replace(&mut self.chunks.options.slots_len, slots.len() as u32);
        Ok(self.header.splice(..old_len as usize, slots.iter().copied()).collect())
    }

    pub(super) fn is_used(&self) -> bool {
        !self.ledger.is_empty()
    }

    /// All bytes before the first chunk, with any key slots. They are not secret.
    #[must_use]
    pub fn header(&self) -> &[u8] {
        &self.header
    }

    /// The options, which know the lengths of chunks and parts.
    #[must_use]
    pub fn options(&self) -> Options {
        self.chunks.options
    }

    /// Encrypts the plaintext from `offset` on. Joined in order, such parts are the stream: that at
    /// offset 0 has the header in front, and the `last` ends the stream.
    ///
    /// The last part may have any length. For the others, [`Options::part_len`] gives one.
    ///
    /// # Errors
    ///
    /// If the part does not start on a chunk's border; if it is not `last`, and is empty or does
    /// not end on one; if it is beyond a stream's limits; or if it was sealed before with other bytes.
    pub fn seal_part(&self, offset: u64, plaintext: &[u8], last: bool) -> Result<Vec<u8>, Error> {
        let (options, len) = (self.options(), plaintext.len());
        if !offset.is_multiple_of(options.chunk_len() as u64)
            || !last && options.part_len(len) != len
        {
            return Err(Error::PartBorder { offset, len });
        }
        options.ciphertext_len(offset.saturating_add(len as u64))?;
        self.seal_after(
            if offset == 0 { &self.header } else { &[] },
            options.chunk_of(offset),
            plaintext,
            last,
        )
    }

    /// `front`, and then the chunks from number `first` on. Unless they are `last`, all are full.
    pub(super) fn seal_after(
        &self,
        front: &[u8],
        first: u64,
        plaintext: &[u8],
        last: bool,
    ) -> Result<Vec<u8>, Error> {
        let sealed = self.seal_unentered(front, first, plaintext, last)?;
        self.ledger
            .enter(first, sealed[front.len()..].chunks(self.options().sealed_chunk_len()))?;
        Ok(sealed)
    }

    fn seal_unentered(
        &self,
        front: &[u8],
        first: u64,
        plaintext: &[u8],
        last: bool,
    ) -> Result<Vec<u8>, Error> {
        let count = plaintext.len() / self.options().chunk_len() + usize::from(last);
        let len = front.len() + plaintext.len() + count * self.options().tag_len();
        try_filled(len, |mut output| {
            output.put(front);
            if count == 0 { Ok(()) } else { self.chunks.seal_all(first, plaintext, output) }
        })
    }
}
