//! Encryption that is pulled from a blocking source.

use std::io::{self, BufRead, Read};

use mrae_primitives::impl_opaque_debug;

use super::transport::{Blocking, Guarded, completed};
use super::writing;
use crate::streaming::{ChunkSealer, Encoder, Options};

/// Reads plaintext from its source and gives the encrypted stream, as an HTTP client wants a body.
///
/// After any error but `Interrupted`, which is retried, every later call fails. The last chunk then
/// never comes, so what was read so far does not open.
///
/// ```
/// # let (key, file) = (mrae::Key::generate()?, &b"any amount of data"[..]);
/// let mut body = mrae::stream::EncryptingReader::new(file, &key, b"notes.txt")?;
/// let mut uploaded = Vec::new();
/// std::io::copy(&mut body, &mut uploaded)?;
/// assert_eq!(mrae::stream::decrypt(&key, b"notes.txt", &uploaded)?, b"any amount of data");
/// # Ok::<(), mrae::Error>(())
/// ```
pub struct EncryptingReader<R> {
    source: R,
    encoder: Guarded<Encoder>,
}

impl_opaque_debug!(EncryptingReader<R>);

impl<R: Read> EncryptingReader<R> {
    /// Starts a stream with the default [`Options`]. Key and context are as for a
    /// [`Writer`](super::Writer::new).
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

impl<R: Read> BufRead for EncryptingReader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let source = &mut Blocking(&mut self.source);
        completed(self.encoder.run(|encoder| writing::pull(encoder, source)))?;
        Ok(self.encoder.state.ciphertext())
    }

    fn consume(&mut self, amount: usize) {
        self.encoder.state.consume(amount);
    }
}

impl<R: Read> Read for EncryptingReader<R> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        let source = &mut Blocking(&mut self.source);
        completed(self.encoder.run(|encoder| writing::pull_into(encoder, source, output)))
    }
}
