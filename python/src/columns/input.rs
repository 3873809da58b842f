//! Arrow arrays of any layout, copied a slice at a time.
//!
//! Nothing has checked what comes through Arrow's C interface, so no offset in it is trusted.

use std::collections::VecDeque;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_buffer::{ArrowNativeType, NullBuffer, NullBufferBuilder, ToByteSlice};
use arrow_data::{ArrayData, ByteView, MAX_INLINE_VIEW_LEN};
use arrow_schema::DataType;
use mrae::Column;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyMemoryView;
use pyo3_arrow::input::AnyArray;

use crate::bytes::Bytes;
use crate::errors::invalid;

/// The cells of a column that are still to be taken.
pub struct Cells {
    chunks: VecDeque<ArrayData>,
    /// How many rows of the first chunk have been taken.
    taken: usize,
}

pub enum AssociatedData {
    Shared(Bytes),
    Each(Cells),
}

impl Default for AssociatedData {
    fn default() -> Self {
        Self::Shared(Bytes::default())
    }
}

fn is_arrow(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(object.hasattr("__arrow_c_stream__")? || object.hasattr("__arrow_c_array__")?)
}

impl FromPyObject<'_, '_> for AssociatedData {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if is_arrow(&object)? {
            return object.extract().map(Self::Each);
        }
        // NumPy's array of ids is meant for each row, and would be taken as one value for all.
        if PyMemoryView::from(&object)?.getattr("itemsize")?.ne(1)? {
            return Err(PyTypeError::new_err(
                "associated data must be bytes, or an Arrow column of binary or text",
            ));
        }
        object.extract().map(Self::Shared)
    }
}

impl FromPyObject<'_, '_> for Cells {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if !is_arrow(&object)? {
            return Err(PyTypeError::new_err(format!(
                "an Arrow column is needed, not {}",
                object.get_type().name()?
            )));
        }
        let arrays = object.extract::<AnyArray>()?;
        // The producer may run a query for them, and need the GIL on threads of its own.
        let is_untyped = arrays.field()?.data_type().is_null();
        let (chunks, field) = match object.py().detach(|| arrays.into_chunked_array()) {
            // Polars lays out a column of no type in a way that Arrow's crates refuse. All of it is null.
            Err(_) if is_untyped => return Ok(Self::nulls(object.len()?)),
            imported => imported?.into_inner(),
        };
        check_type(field.data_type())?;
        let chunks = chunks.iter().filter(|chunk| !chunk.is_empty()).map(only_column);
        Ok(Self { chunks: chunks.collect::<PyResult<_>>()?, taken: 0 })
    }
}

fn check_type(data_type: &DataType) -> PyResult<()> {
    use DataType::{Binary, BinaryView, LargeBinary, LargeUtf8, Null, Struct, Utf8, Utf8View};
    match data_type {
        Binary | LargeBinary | BinaryView | Utf8 | LargeUtf8 | Utf8View | Null => Ok(()),
        Struct(fields) if fields.len() == 1 => check_type(fields[0].data_type()),
        _ => Err(PyTypeError::new_err(format!(
            "one column of binary or text is needed, not {data_type}"
        ))),
    }
}

/// A table of one column, which is all that DuckDB can give, stands for that column.
fn only_column(chunk: &ArrayRef) -> PyResult<ArrayData> {
    match chunk.as_struct_opt() {
        Some(table) if table.null_count() > 0 => {
            Err(PyTypeError::new_err("a struct with null rows is no table"))
        }
        Some(table) => only_column(table.column(0)),
        None => Ok(chunk.to_data()),
    }
}

fn malformed() -> PyErr {
    PyValueError::new_err("the Arrow array points outside its buffers")
}

impl Cells {
    fn nulls(len: usize) -> Self {
        Self { chunks: [ArrayData::new_null(&DataType::Null, len)].into(), taken: 0 }
    }

    pub fn len(&self) -> usize {
        self.chunks.iter().map(ArrayData::len).sum::<usize>() - self.taken
    }

    /// Fills `slice` with the next cells, until it has so many rows or at least so many bytes.
    pub fn take(&mut self, rows: usize, bytes: usize, slice: &mut Slice) -> PyResult<()> {
        slice.bytes.clear();
        slice.offsets.splice(.., [0]);
        let mut nulls = NullBufferBuilder::new(rows);
        while let Some(chunk) =
            self.chunks.front().filter(|_| slice.len() < rows && slice.bytes.len() < bytes)
        {
            let before = slice.len();
            let rest = chunk.slice(self.taken, (rows - before).min(chunk.len() - self.taken));
            let copied = match rest.data_type() {
                DataType::Binary | DataType::Utf8 => slice.copy_packed::<i32>(&rest, bytes),
                DataType::LargeBinary | DataType::LargeUtf8 => {
                    slice.copy_packed::<i64>(&rest, bytes)
                }
                DataType::Null => {
                    slice.offsets.resize(before + 1 + rest.len(), 0);
                    Some(())
                }
                _ => slice.copy_views(&rest, bytes),
            };
            let count = copied.map(|()| slice.len() - before).ok_or_else(malformed)?;
            match rest.nulls() {
                _ if rest.data_type().is_null() => nulls.append_n_nulls(count),
                Some(theirs) => nulls.append_buffer(&theirs.slice(0, count)),
                None => nulls.append_n_non_nulls(count),
            }
            self.taken += count;
            if self.taken == chunk.len() {
                self.chunks.pop_front();
                self.taken = 0;
            }
        }
        slice.nulls = nulls.finish();
        Ok(())
    }
}

/// Our own copy of neighbouring cells.
#[derive(Default)]
pub struct Slice {
    bytes: Vec<u8>,
    offsets: Vec<i64>,
    pub nulls: Option<NullBuffer>,
}

impl Slice {
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn column(&self) -> PyResult<Column<'_>> {
        let column = Column::large(&self.bytes, &self.offsets).map_err(|_| malformed())?;
        match &self.nulls {
            Some(nulls) => column.with_validity(nulls.validity(), nulls.offset()).map_err(invalid),
            None => Ok(column),
        }
    }

    /// Once [`Self::column`] has checked the offsets.
    pub fn get(&self, index: usize) -> Option<&[u8]> {
        let is_valid = self.nulls.as_ref().is_none_or(|nulls| nulls.is_valid(index));
        is_valid
            .then(|| &self.bytes[self.offsets[index] as usize..self.offsets[index + 1] as usize])
    }

    /// These two copy at least one cell, and stop once the slice has `enough` bytes.
    fn copy_packed<O: ArrowNativeType + Into<i64>>(
        &mut self,
        cells: &ArrayData,
        enough: usize,
    ) -> Option<()> {
        let offsets = cells.buffer::<O>(0).get(..=cells.len())?;
        let (start, room) = (offsets[0].into(), enough - self.bytes.len());
        let fitting =
            offsets.partition_point(|&end| (end.into().wrapping_sub(start) as usize) < room);
        let (ends, shift) = (
            &offsets[1..=fitting.clamp(1, cells.len())],
            (self.bytes.len() as i64).wrapping_sub(start),
        );
        self.offsets.extend(ends.iter().map(|&end| end.into().wrapping_add(shift)));
        let end = self.offsets.last()?.wrapping_sub(shift);
        self.bytes.extend_from_slice(cells.buffers()[1].get(start as usize..end as usize)?);
        Some(())
    }

    fn copy_views(&mut self, cells: &ArrayData, enough: usize) -> Option<()> {
        for (index, &raw) in cells.buffer::<u128>(0).get(..cells.len())?.iter().enumerate() {
            let ByteView { length, buffer_index, offset, .. } = raw.into();
            let value = match length {
                _ if cells.is_null(index) => &[],
                ..=MAX_INLINE_VIEW_LEN => &raw.to_byte_slice()[4..][..length as usize],
                _ => cells.buffers()[1..]
                    .get(buffer_index as usize)?
                    .get(offset as usize..)?
                    .get(..length as usize)?,
            };
            self.bytes.extend_from_slice(value);
            self.offsets.push(self.bytes.len() as i64);
            if self.bytes.len() >= enough {
                break;
            }
        }
        Some(())
    }
}
