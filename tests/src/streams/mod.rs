//! Every layer of `mrae::stream` behind the blocking traits, so that one test drives them all; and a
//! source and sink that behave as badly as they may.

#![allow(missing_docs, missing_debug_implementations)]

mod awkward;
mod polling;

use std::io::{self, BufRead, Read, Seek, Write};

pub use awkward::Awkward;
use mrae::stream::{
    AsyncEncryptingReader, AsyncReader, AsyncWriter, ChunkSealer, Damage, EncryptingReader,
    Options, Reader, Writer,
};
pub use polling::{Futures, Polled, Tokio};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Blocking,
    Tokio,
    Futures,
}

pub trait Decrypts: BufRead + Seek {
    fn damage(&self) -> Option<Damage>;
    fn key_index(&self) -> Option<usize>;
    fn options(&self) -> Option<Options>;
}

pub trait Encrypts: Write {
    fn finish(self: Box<Self>) -> io::Result<()>;
}

impl<R: Read + Seek> Decrypts for Reader<R> {
    fn damage(&self) -> Option<Damage> {
        self.damage()
    }

    fn key_index(&self) -> Option<usize> {
        Some(self.key_index())
    }

    fn options(&self) -> Option<Options> {
        Some(self.options())
    }
}

impl<W: Write> Encrypts for Writer<W> {
    fn finish(self: Box<Self>) -> io::Result<()> {
        Writer::finish(*self).map(drop)
    }
}

/// The context of all these streams.
pub const CONTEXT: &[u8] = b"context";

/// The async layers turn each `WouldBlock` of the source or sink into `Pending`.
impl Layer {
    pub const ALL: [Self; 3] = [Self::Blocking, Self::Tokio, Self::Futures];

    pub fn reader<'a>(
        self,
        source: impl Read + Seek + 'a,
        keys: &[[u8; 32]],
    ) -> io::Result<Box<dyn Decrypts + 'a>> {
        trait File: Read + Seek {}
        impl<T: Read + Seek> File for T {}
        let source: Box<dyn File> = Box::new(source);
        let polled = |source| AsyncReader::with_keys(Polled::new(source), keys, CONTEXT);
        Ok(match self {
            Self::Blocking => Box::new(Reader::with_keys(source, keys, CONTEXT)?),
            Self::Tokio => Box::new(Tokio(polled(source))),
            Self::Futures => Box::new(Futures(polled(source))),
        })
    }

    pub fn writer<'a>(
        self,
        sink: &'a mut dyn Write,
        key: &[u8; 32],
        options: Options,
    ) -> io::Result<Box<dyn Encrypts + 'a>> {
        let sealer = ChunkSealer::new(key, CONTEXT, options)?;
        Ok(match self {
            Self::Blocking => Box::new(Writer::from_sealer(sink, sealer)?),
            Self::Tokio => Box::new(Tokio(AsyncWriter::from_sealer(Polled::new(sink), sealer))),
            Self::Futures => Box::new(Futures(AsyncWriter::from_sealer(Polled::new(sink), sealer))),
        })
    }

    pub fn encrypting_reader<'a>(
        self,
        source: &'a mut dyn Read,
        key: &[u8; 32],
        options: Options,
    ) -> io::Result<Box<dyn BufRead + 'a>> {
        let sealer = ChunkSealer::new(key, CONTEXT, options)?;
        let polled =
            |source, sealer| AsyncEncryptingReader::from_sealer(Polled::new(source), sealer);
        Ok(match self {
            Self::Blocking => Box::new(EncryptingReader::from_sealer(source, sealer)),
            Self::Tokio => Box::new(Tokio(polled(source, sealer))),
            Self::Futures => Box::new(Futures(polled(source, sealer))),
        })
    }
}
