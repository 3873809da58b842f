//! Files that start with key slots.

use alloc::vec::Vec;
use core::task::{Poll, ready};
use std::io::{self, Read, Write};

use super::transport::{Blocking, Source, Step, completed, fill};
use super::{Reader, Writer};
use crate::stream::header::Header;
use crate::stream::{self, HEADER_LEN, Party, Slots};
use crate::{Error, Key};

/// The slots and the header of a file, as far as they have arrived.
#[derive(Default)]
pub(super) struct Head {
    bytes: Vec<u8>,
    filled: usize,
}

impl Head {
    /// It takes no byte past the header from the source.
    pub(super) fn read(&mut self, source: &mut dyn Source) -> Step<(Slots, Header)> {
        ready!(self.read_up_to(source, Slots::START_LEN))?;
        let slots_len = Slots::len_from(&self.bytes[..self.filled])?;
        ready!(self.read_up_to(source, slots_len + HEADER_LEN))?;
        let (slots, header) = Slots::split(&self.bytes[..self.filled])?;
        Poll::Ready(Ok((slots, header.try_into().or(Err(stream::Error::ShortHeader))?)))
    }

    fn read_up_to(&mut self, source: &mut dyn Source, len: usize) -> Step<()> {
        self.bytes.resize(len.max(self.bytes.len()), 0);
        fill(source, &mut self.bytes[..len], &mut self.filled)
    }
}

impl Slots {
    /// Reads the slots of a file and the header of its stream, and leaves `source` at the first chunk.
    ///
    /// ```
    /// use mrae::stream::{Party, Reader, Slots, Writer};
    /// # let (old, new) = (mrae::keyring::Keyring::generate()?, mrae::keyring::Keyring::generate()?);
    /// # let file = Writer::with_slots(Vec::new(), &[Party::Keyring(&old)], b"")?.finish()?;
    /// # let mut source = &file[..];
    ///
    /// // A copy of the file for other parties. Never overwrite a file's only slots in place.
    /// let (slots, header) = Slots::read(&mut source)?;
    /// let key = slots.open(&header, &[Party::Keyring(&old)], b"")?;
    /// let mut copy = [Slots::new(&key, &[Party::Keyring(&new)], b"")?.as_bytes(), &header].concat();
    /// std::io::copy(&mut source, &mut copy)?;
    /// # Reader::with_slots(&copy[..], &[Party::Keyring(&new)], b"")?;
    /// # Ok::<(), mrae::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the source fails or ends too soon, or the slots are malformed.
    pub fn read(source: &mut impl Read) -> io::Result<(Self, [u8; HEADER_LEN])> {
        completed(Head::default().read(&mut Blocking(source)))
    }
}

impl<W: Write> Writer<W> {
    /// Starts a file under a fresh key, with a slot for each of `parties` in front.
    ///
    /// # Errors
    ///
    /// As [`Slots::new`], or if the sink fails.
    pub fn with_slots(mut sink: W, parties: &[Party<'_>], context: &[u8]) -> Result<Self, Error> {
        let key = Key::generate()?;
        sink.write_all(Slots::new(&key, parties, context)?.as_bytes())?;
        Ok(Self::new(sink, &key, context)?)
    }
}

impl<R: Read> Reader<R> {
    /// Opens a file whose slots are in front, as any of `parties`.
    ///
    /// # Errors
    ///
    /// As [`Slots::read`] and [`Slots::open`].
    pub fn with_slots(mut source: R, parties: &[Party<'_>], context: &[u8]) -> Result<Self, Error> {
        let (slots, header) = Slots::read(&mut source)?;
        let key = slots.open(&header, parties, context)?;
        Ok(Self::after_header(source, &header, &key, context)?)
    }
}
