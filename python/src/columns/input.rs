//! A caller's column, taken a slice at a time.

use std::collections::VecDeque;

use arrow_schema::{DataType, Field};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3_arrow::input::AnyArray;

use super::buffer::Buffer;
use super::chunk::{Chunk, Purpose};

/// The cells of a column that are still to be taken.
pub struct Cells {
    chunks: VecDeque<Chunk>,
    /// How many rows of the first chunk have been taken.
    taken: usize,
}

/// The column of a call, and the object that it came from, whose kind the result will have.
pub struct Input<'py> {
    pub cells: Cells,
    pub origin: Bound<'py, PyAny>,
}

impl<'py> FromPyObject<'_, 'py> for Input<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        match Cells::of(&object, Purpose::Values)? {
            Some(cells) => Ok(Self { cells, origin: object.to_owned() }),
            None => {
                let name = object.get_type().name()?;
                Err(PyTypeError::new_err(format!("an Arrow column is needed, not {name}")))
            }
        }
    }
}

/// Calls a function of `source/mrae/_frames.py`, which knows pandas, Polars and DuckDB.
pub fn frames<'py>(py: Python<'py>, function: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("mrae._frames")?.getattr(function)
}

/// Such as DuckDB's lossless `HUGEINT`, whose bytes are not the number's text.
fn check_not_opaque(field: &Field) -> PyResult<()> {
    match field.data_type() {
        DataType::Struct(fields) => fields.iter().try_for_each(|field| check_not_opaque(field)),
        _ if field.extension_type_name() == Some("arrow.opaque") => Err(PyTypeError::new_err(
            "the column's type is opaque, so only its maker knows its bytes; cast it to text",
        )),
        _ => Ok(()),
    }
}

impl Cells {
    /// `None` if the object is no column.
    pub fn of(object: &Bound<'_, PyAny>, purpose: Purpose) -> PyResult<Option<Self>> {
        let py = object.py();
        let object = frames(py, "as_arrow")?.call1((object, purpose == Purpose::AssociatedData))?;
        if !object.hasattr("__arrow_c_stream__")? && !object.hasattr("__arrow_c_array__")? {
            return Ok(None);
        }
        let arrays = object.extract::<AnyArray>()?;
        let field = arrays.field()?;
        check_not_opaque(&field)?;
        let is_untyped = field.data_type().is_null();
        // The producer may run a query for them, and need the GIL on threads of its own.
        let chunks = match py.detach(|| arrays.into_chunked_array()) {
            // Polars lays out a column of no type in a way that Arrow's crates refuse. All of it is null.
            Err(_) if is_untyped => [Chunk::nulls(object.len()?)].into(),
            imported => {
                let (arrays, _) = imported?.into_inner();
                arrays
                    .iter()
                    .map(|array| Chunk::new(array, purpose))
                    .collect::<PyResult<VecDeque<_>>>()?
            }
        };
        Ok(Some(Self {
            chunks: chunks.into_iter().filter(|chunk| chunk.len() > 0).collect(),
            taken: 0,
        }))
    }

    pub fn len(&self) -> usize {
        self.chunks.iter().map(Chunk::len).sum::<usize>() - self.taken
    }

    /// The bytes of all cells, if that is quick to tell. Call it before any is taken.
    pub fn packed_len(&self) -> Option<usize> {
        self.chunks.iter().map(Chunk::packed_len).sum()
    }

    pub fn is_text(&self) -> bool {
        self.chunks.iter().any(Chunk::is_text)
    }

    /// Fills `slice` with the next cells, until it has so many rows or at least so many bytes.
    pub fn take(&mut self, rows: usize, bytes: usize, slice: &mut Buffer) -> PyResult<()> {
        slice.clear();
        while let Some(chunk) =
            self.chunks.front().filter(|_| slice.len() < rows && slice.bytes().len() < bytes)
        {
            let before = slice.len();
            chunk.copy(self.taken, rows, bytes, slice)?;
            self.taken += slice.len() - before;
            if self.taken == chunk.len() {
                self.chunks.pop_front();
                self.taken = 0;
            }
        }
        Ok(())
    }
}
