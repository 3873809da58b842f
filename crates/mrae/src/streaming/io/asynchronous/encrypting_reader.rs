//! Encryption that is pulled from an async source.

use std::io;

use mrae_primitives::impl_opaque_debug;

use crate::streaming::io::transport::Guarded;
use crate::streaming::{ChunkSealer, Encoder, Options};

/// An [`EncryptingReader`](crate::stream::EncryptingReader) for tokio and `futures-io`: it reads
/// plaintext from its source and gives the encrypted stream, as for an HTTP body.
///
/// A call may be cancelled at any point without losing data. After an error of the source, the last
/// chunk never comes. The source must be `Unpin`; put any other in `Box::pin`.
///
/// ```
/// # #[cfg(feature = "tokio")]
/// # futures_lite::future::block_on(async {
/// # let (key, file) = (mrae::Key::generate()?, &b"any amount of data"[..]);
/// let mut body = mrae::stream::AsyncEncryptingReader::new(file, &key, b"notes.txt")?;
/// let mut uploaded = Vec::new();
/// tokio::io::copy_buf(&mut body, &mut uploaded).await?;
/// assert_eq!(mrae::stream::decrypt(&key, b"notes.txt", &uploaded)?, b"any amount of data");
/// # Ok::<(), mrae::Error>(()) }).unwrap();
/// ```
pub struct AsyncEncryptingReader<R> {
    pub(super) source: R,
    pub(super) encoder: Guarded<Encoder>,
}

impl_opaque_debug!(AsyncEncryptingReader<R>);

impl<R> AsyncEncryptingReader<R> {
    /// Starts a stream with the default [`Options`], and reads nothing yet.
    ///
    /// # Errors
    ///
    /// If the system has no randomness to give.
    pub fn new(source: R, key: &[u8; 32], context: &[u8]) -> io::Result<Self> {
        Ok(Self::from_sealer(source, ChunkSealer::new(key, context, Options::default())?))
    }

    /// The same for the file of a new `sealer`, which may have other options, or parties.
    pub fn from_sealer(source: R, sealer: ChunkSealer) -> Self {
        Self { source, encoder: Guarded::new(Encoder::new(sealer)) }
    }

    /// Gives the source back.
    pub fn into_inner(self) -> R {
        self.source
    }
}
