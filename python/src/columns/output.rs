//! The Arrow array that a call returns.

use std::sync::Arc;

use arrow_array::builder::GenericByteViewBuilder;
use arrow_array::types::{BinaryViewType, ByteViewType, StringViewType};
use arrow_array::{
    Array, ArrayIterator, ArrayRef, LargeBinaryArray, LargeStringArray, StructArray,
};
use arrow_schema::{ArrowError, DataType, Field, FieldRef};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyIndexError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyIterator, PyList, PySlice, PyString, PyTuple};
use pyo3_arrow::PyField;
use pyo3_arrow::ffi::{to_array_pycapsules, to_stream_pycapsule};

use super::buffer::Buffer;
use crate::associated_data::field;
use crate::bytes::copied;

/// An Arrow column of large binary or large text.
///
/// pyarrow, Polars, pandas and NumPy take it as a column. It is also a sequence of `bytes` or `str`, and None.
#[pyclass(frozen, module = "mrae", name = "Column")]
pub struct ArrowColumn {
    cells: LargeBinaryArray,
    /// The same cells, if they are text.
    text: Option<LargeStringArray>,
    /// The column's name, if this stands for a table.
    table_column: Option<String>,
}

fn value_error(error: ArrowError) -> PyErr {
    PyValueError::new_err(error.to_string())
}

type Request<'py> = Option<Bound<'py, PyCapsule>>;

impl ArrowColumn {
    pub fn new(cells: LargeBinaryArray, is_text: bool) -> PyResult<Self> {
        let text = is_text.then(|| LargeStringArray::try_from_binary(cells.clone()));
        Ok(Self { cells, text: text.transpose().map_err(value_error)?, table_column: None })
    }

    fn array(&self) -> ArrayRef {
        self.text
            .clone()
            .map_or_else(|| Arc::new(self.cells.clone()) as _, |text| Arc::new(text) as _)
    }

    /// The array to give out, and what is left of a consumer's request for another layout.
    fn export<'py>(&self, request: Request<'py>) -> PyResult<(FieldRef, ArrayRef, Request<'py>)> {
        let field_of = |name: &str, array: &ArrayRef| {
            Arc::new(Field::new(name, array.data_type().clone(), true))
        };
        let wanted = request.as_ref().and_then(|schema| PyField::from_arrow_pycapsule(schema).ok());
        let wanted = wanted.as_ref().map(|field| field.as_ref().data_type());
        let (array, request) = match (&self.table_column, wanted, self.text.is_some()) {
            (Some(name), ..) => {
                let column = self.array();
                (Arc::new(StructArray::from(vec![(field_of(name, &column), column)])) as _, None)
            }
            (_, Some(DataType::BinaryView), _) => (self.views::<BinaryViewType>()?, None),
            (_, Some(DataType::Utf8View), true) => (self.views::<StringViewType>()?, None),
            (_, Some(DataType::Binary | DataType::LargeBinary), _)
            | (_, Some(DataType::Utf8), true) => (self.array(), request),
            // Arrow's cast to any other type would turn the cells that do not fit into nulls, so that
            // is left to the consumer.
            _ => (self.array(), None),
        };
        Ok((field_of("", &array), array, request))
    }

    /// Arrow's own cast points all views into one buffer, but their offsets have only 31 bits.
    fn views<T: ByteViewType>(&self) -> PyResult<ArrayRef> {
        const MOST: usize = i32::MAX as usize;
        let (values, mut views) = (self.cells.values(), GenericByteViewBuilder::<T>::new());
        let mut block: Option<(u32, usize)> = None;
        for (index, ends) in self.cells.value_offsets().windows(2).enumerate() {
            let (start, end) = (ends[0] as usize, ends[1] as usize);
            if self.cells.is_null(index) {
                views.append_null();
                continue;
            }
            if end - start > MOST {
                return Err(PyValueError::new_err("a view cannot hold a cell of 2 GiB"));
            }
            let (number, block_start) = match block {
                Some((number, first)) if end - first <= MOST => (number, first),
                _ => {
                    let bytes = values.slice_with_length(start, MOST.min(values.len() - start));
                    *block.insert((views.append_block(bytes), start))
                }
            };
            let (offset, len) = ((start - block_start) as u32, (end - start) as u32);
            views.try_append_view(number, offset, len).map_err(value_error)?;
        }
        Ok(Arc::new(views.finish()))
    }

    fn cell<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Bound<'py, PyAny>> {
        match (&self.table_column, &self.text) {
            (Some(_), _) => Err(PyTypeError::new_err("a table is read through Arrow's interface")),
            _ if self.cells.is_null(index) => Ok(py.None().into_bound(py)),
            (_, Some(_)) => PyString::from_bytes(py, self.cells.value(index)).map(Bound::into_any),
            (_, None) => copied(py, self.cells.value(index)).map(Bound::into_any),
        }
    }

    fn list<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let list = PyList::empty(py);
        (0..self.cells.len()).try_for_each(|index| list.append(self.cell(py, index)?))?;
        Ok(list)
    }

    fn from_cells<'a>(
        cells: impl ExactSizeIterator<Item = Option<&'a [u8]>>,
        is_text: bool,
    ) -> PyResult<Self> {
        let mut buffer = Buffer::with_rows(cells.len())?;
        { cells }.try_for_each(|cell| buffer.push(cell))?;
        Self::new(buffer.finish(), is_text)
    }
}

#[pymethods]
impl ArrowColumn {
    /// A table of this one column, for a reader such as DuckDB that takes only tables.
    fn as_table(&self, name: String) -> Self {
        Self { cells: self.cells.clone(), text: self.text.clone(), table_column: Some(name) }
    }

    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Request<'py>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        let (field, array, request) = self.export(requested_schema)?;
        Ok(to_stream_pycapsule(py, Box::new(ArrayIterator::new([Ok(array)], field)), request)?)
    }

    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_array__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Request<'py>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let (field, array, request) = self.export(requested_schema)?;
        Ok(to_array_pycapsules(py, field, &array, request)?)
    }

    /// An array of objects. NumPy's own type of bytes would drop the zeros that a cell may end in.
    #[pyo3(signature = (dtype = None, copy = None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<Bound<'py, PyAny>>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        if copy == Some(false) {
            return Err(PyValueError::new_err("a column cannot become an array without a copy"));
        }
        let dtype = dtype.unwrap_or_else(|| PyString::new(py, "O").into_any());
        py.import("numpy")?.call_method1("array", (self.list(py)?, dtype))
    }

    fn __getitem__<'py>(&self, key: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, len) = (key.py(), self.cells.len() as isize);
        if let Ok(slice) = key.cast::<PySlice>() {
            let part = slice.indices(len)?;
            let indexes =
                (0..part.slicelength).map(|i| (part.start + i as isize * part.step) as usize);
            let cells =
                indexes.map(|index| self.cells.is_valid(index).then(|| self.cells.value(index)));
            let part = Self::from_cells(cells, self.text.is_some())?;
            return Self { table_column: self.table_column.clone(), ..part }.into_bound_py_any(py);
        }
        match key.extract::<isize>()? {
            index if (-len..len).contains(&index) => self.cell(py, index.rem_euclid(len) as usize),
            _ => Err(PyIndexError::new_err("the column has no such row")),
        }
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.list(py)?.try_iter()
    }

    fn __len__(&self) -> usize {
        self.cells.len()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let column =
            Self { cells: self.cells.clone(), text: self.text.clone(), table_column: None };
        let state = (column.list(py)?, self.text.is_some(), &self.table_column);
        (py.get_type::<Self>().getattr("_unpickle")?, state).into_bound_py_any(py)
    }

    #[staticmethod]
    fn _unpickle(
        cells: Vec<Option<Bound<'_, PyAny>>>,
        is_text: bool,
        table_column: Option<String>,
    ) -> PyResult<Self> {
        let cells = cells.iter().map(|cell| cell.as_ref().map(field).transpose());
        let cells = cells.collect::<PyResult<Vec<_>>>()?;
        Ok(Self { table_column, ..Self::from_cells(cells.iter().map(Option::as_deref), is_text)? })
    }

    fn __repr__(&self) -> String {
        format!("<mrae.Column: {} rows of {}>", self.cells.len(), self.array().data_type())
    }
}
