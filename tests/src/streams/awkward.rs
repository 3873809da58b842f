//! A source or sink that behaves as badly as it may.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};

use super::Layer;

/// Moves a few bytes at a time, and is often interrupted or, under an async layer, pending.
pub struct Awkward<T> {
    pub inner: T,
    /// It fails once, with `StorageFull`, at the first call after so many bytes.
    budget: Option<usize>,
    may_pend: bool,
    random: u64,
}

impl<T> Awkward<T> {
    pub fn new(inner: T, layer: Layer, seed: u64, budget: Option<usize>) -> Self {
        Self { inner, budget, may_pend: layer != Layer::Blocking, random: seed }
    }

    /// Fails, or tells how many of `len` bytes to move.
    fn allow(&mut self, len: usize) -> io::Result<usize> {
        self.random = self.random.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        let most = match self.random >> 61 {
            0 => return Err(ErrorKind::Interrupted.into()),
            1 | 2 if self.may_pend => return Err(ErrorKind::WouldBlock.into()),
            3 => 3,
            4 => 5000,
            _ => 300,
        };
        if self.budget.take_if(|budget| *budget == 0).is_some() {
            return Err(ErrorKind::StorageFull.into());
        }
        Ok(len.min(1 + (self.random >> 32) as usize % most).min(self.budget.unwrap_or(len)))
    }

    fn spend(&mut self, len: usize) -> usize {
        self.budget = self.budget.map(|budget| budget - len);
        len
    }
}

impl<T: Read> Read for Awkward<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        assert!(!buffer.is_empty(), "a socket might wait for data even so");
        let len = self.allow(buffer.len())?;
        self.inner.read(&mut buffer[..len]).map(|len| self.spend(len))
    }
}

impl<T: Seek> Seek for Awkward<T> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.allow(0).and_then(|_| self.inner.seek(target))
    }
}

impl<T: Write> Write for Awkward<T> {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        let len = self.allow(data.len())?;
        self.inner.write(&data[..len]).map(|len| self.spend(len))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.allow(0).and_then(|_| self.inner.flush())
    }
}
