//! The Arrow array that a call returns.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayIterator, ArrayRef, LargeBinaryArray, LargeStringArray, StructArray};
use arrow_buffer::{NullBufferBuilder, OffsetBuffer};
use arrow_schema::{DataType, Field};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyIterator, PyList, PyTuple};
use pyo3_arrow::PyField;
use pyo3_arrow::ffi::{to_array_pycapsules, to_stream_pycapsule};

use super::input::Slice;

/// Its offsets have 64 bits, so that the type does not depend on the size.
pub struct Builder {
    bytes: Vec<u8>,
    offsets: Vec<i64>,
    nulls: NullBufferBuilder,
}

impl Builder {
    pub fn new(rows: usize) -> Self {
        let mut offsets = Vec::with_capacity(rows + 1);
        offsets.push(0);
        Self { bytes: Vec::new(), offsets, nulls: NullBufferBuilder::new(rows) }
    }

    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn push(&mut self, cell: Option<&[u8]>) {
        self.bytes.extend_from_slice(cell.unwrap_or_default());
        self.offsets.push(self.bytes.len() as i64);
        self.nulls.append(cell.is_some());
    }

    /// Adds a whole batch, which has nulls where its `input` had.
    pub fn extend(&mut self, bytes: &[u8], offsets: &[i64], input: &Slice) {
        let start = self.bytes.len() as i64;
        self.bytes.extend_from_slice(bytes);
        self.offsets.extend(offsets[1..].iter().map(|end| start + end));
        match &input.nulls {
            Some(nulls) => self.nulls.append_buffer(nulls),
            None => self.nulls.append_n_non_nulls(input.len()),
        }
    }

    pub fn finish(mut self, is_text: bool) -> PyResult<ArrowColumn> {
        self.bytes.shrink_to_fit();
        let binary = LargeBinaryArray::new(
            OffsetBuffer::new(self.offsets.into()),
            self.bytes.into(),
            self.nulls.finish(),
        );
        if !is_text {
            return Ok(ArrowColumn(Arc::new(binary)));
        }
        let text = LargeStringArray::try_from_binary(binary)
            .map_err(|error| PyValueError::new_err(error.to_string()))?;
        Ok(ArrowColumn(Arc::new(text)))
    }
}

/// An Arrow column of large binary or large text.
///
/// Give it to `pyarrow.chunked_array`, `polars.Series` or a keyring, or assign it to a column in pandas.
#[pyclass(frozen, module = "mrae", name = "Column")]
pub struct ArrowColumn(ArrayRef);

impl ArrowColumn {
    fn field(&self, name: &str) -> Arc<Field> {
        Arc::new(Field::new(name, self.0.data_type().clone(), true))
    }

    /// A consumer's request for another layout. Arrow's cast to any other type would turn the cells that
    /// do not fit into nulls, so that is left to the consumer.
    fn if_lossless<'py>(
        &self,
        request: Option<Bound<'py, PyCapsule>>,
    ) -> Option<Bound<'py, PyCapsule>> {
        let is_lossless = |wanted: &DataType| match wanted {
            DataType::Binary | DataType::LargeBinary | DataType::BinaryView => true,
            _ => wanted.is_string() && self.0.data_type().is_string(),
        };
        request.filter(|schema| {
            PyField::from_arrow_pycapsule(schema)
                .is_ok_and(|field| is_lossless(field.as_ref().data_type()))
        })
    }
}

#[pymethods]
impl ArrowColumn {
    /// A table of this one column, for a reader such as DuckDB that takes only tables.
    fn as_table(&self, name: &str) -> Self {
        Self(Arc::new(StructArray::from(vec![(self.field(name), self.0.clone())])))
    }

    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyCapsule>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        let chunks = ArrayIterator::new([Ok(self.0.clone())], self.field(""));
        Ok(to_stream_pycapsule(py, Box::new(chunks), self.if_lossless(requested_schema))?)
    }

    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_array__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyCapsule>>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        Ok(to_array_pycapsules(py, self.field(""), &self.0, self.if_lossless(requested_schema))?)
    }

    /// The cells as bytes or str, and None. So a pandas DataFrame takes a column by position.
    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        let cells = match (self.0.as_binary_opt::<i64>(), self.0.as_string_opt::<i64>()) {
            (Some(binary), _) => PyList::new(py, binary)?,
            (_, Some(text)) => PyList::new(py, text)?,
            _ => return Err(PyTypeError::new_err("a table is read through Arrow's interface")),
        };
        cells.try_iter()
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn __repr__(&self) -> String {
        format!("<mrae.Column: {} rows of {}>", self.0.len(), self.0.data_type())
    }
}
