//! Cells of our own, one after another. Growing raises `MemoryError` where a `Vec` would abort.

use arrow_array::LargeBinaryArray;
use arrow_buffer::{NullBuffer, NullBufferBuilder, OffsetBuffer};
use mrae::Column;
use pyo3::prelude::*;

use crate::errors::invalid;

/// Its offsets have 64 bits, so that the type of a result does not depend on its size.
pub struct Buffer {
    bytes: Vec<u8>,
    offsets: Vec<i64>,
    nulls: NullBufferBuilder,
}

impl Buffer {
    pub fn with_rows(rows: usize) -> PyResult<Self> {
        let mut offsets = Vec::new();
        offsets.try_reserve_exact(rows.saturating_add(1)).map_err(invalid)?;
        offsets.push(0);
        Ok(Self { bytes: Vec::new(), offsets, nulls: NullBufferBuilder::new(rows) })
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.offsets.truncate(1);
        self.nulls.truncate(0);
    }

    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn get(&self, index: usize) -> Option<&[u8]> {
        let range = self.offsets[index] as usize..self.offsets[index + 1] as usize;
        self.nulls.is_valid(index).then(|| &self.bytes[range])
    }

    pub fn nulls(&self) -> Option<NullBuffer> {
        self.nulls.finish_cloned()
    }

    pub fn column(&self) -> PyResult<Column<'_>> {
        let column = Column::large(&self.bytes, &self.offsets).map_err(invalid)?;
        match self.nulls.as_slice() {
            Some(bitmap) => column.with_validity(bitmap, 0).map_err(invalid),
            None => Ok(column),
        }
    }

    /// Makes room for `more` bytes if it can. Each later growth would copy and wipe.
    pub fn expect(&mut self, more: usize) {
        _ = self.bytes.try_reserve_exact(more);
    }

    pub fn push(&mut self, cell: Option<&[u8]>) -> PyResult<()> {
        let bytes = cell.unwrap_or_default();
        self.bytes.try_reserve(bytes.len()).map_err(invalid)?;
        self.bytes.extend_from_slice(bytes);
        self.offsets.push(self.bytes.len() as i64);
        self.nulls.append(cell.is_some());
        Ok(())
    }

    /// Adds a cell that `write` puts into `room` bytes, and of which it gives the length; or adds nothing.
    pub fn push_written<E>(
        &mut self,
        room: usize,
        write: impl FnOnce(&mut [u8]) -> Result<usize, E>,
    ) -> PyResult<Result<(), E>> {
        let start = self.bytes.len();
        self.bytes.try_reserve(room).map_err(invalid)?;
        self.bytes.resize(start + room, 0);
        let len = write(&mut self.bytes[start..]);
        self.bytes.truncate(start + *len.as_ref().unwrap_or(&0));
        Ok(len.map(|_| {
            self.offsets.push(self.bytes.len() as i64);
            self.nulls.append_non_null();
        }))
    }

    /// Adds cells that fill `bytes`, and start at `offsets` less the first of those.
    pub fn extend(
        &mut self,
        bytes: &[u8],
        offsets: &[i64],
        nulls: Option<&NullBuffer>,
    ) -> PyResult<()> {
        let shift = self.bytes.len() as i64 - offsets[0];
        self.bytes.try_reserve(bytes.len()).map_err(invalid)?;
        self.bytes.extend_from_slice(bytes);
        self.offsets.extend(offsets[1..].iter().map(|end| end + shift));
        match nulls {
            Some(nulls) => self.nulls.append_buffer(nulls),
            None => self.nulls.append_n_non_nulls(offsets.len() - 1),
        }
        Ok(())
    }

    pub fn finish(mut self) -> LargeBinaryArray {
        // Shrinking copies, so it must be worth that, and possible.
        let mut exact = Vec::new();
        if self.bytes.capacity() / 2 > self.bytes.len()
            && exact.try_reserve_exact(self.bytes.len()).is_ok()
        {
            exact.extend_from_slice(&self.bytes);
            self.bytes = exact;
        }
        LargeBinaryArray::new(
            OffsetBuffer::new(self.offsets.into()),
            self.bytes.into(),
            self.nulls.finish(),
        )
    }
}
