//! The associated data of a column: one field for all rows or for each, or a tuple of such fields.

use mrae::{AssociatedData, Error};
use pyo3::prelude::*;
use pyo3::types::{PyMemoryView, PyTuple};

use super::buffer::Buffer;
use super::chunk::Purpose;
use super::input::Cells;
use crate::associated_data;
use crate::bytes::Bytes;
use crate::errors::invalid;

enum Field {
    Shared(Bytes),
    /// With the slice that was taken last.
    Each(Cells, Buffer),
}

pub struct Bindings {
    fields: Vec<Field>,
    /// For a tuple, room for the joined fields of a slice.
    joined: Option<Buffer>,
}

impl Default for Bindings {
    fn default() -> Self {
        Self { fields: vec![Field::Shared(Bytes::default())], joined: None }
    }
}

impl Field {
    fn new(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Some(cells) = Cells::of(object, Purpose::AssociatedData)? {
            return Ok(Self::Each(cells, Buffer::with_rows(0)?));
        }
        // NumPy's array of ids is meant for each row, and would be taken as one value for all.
        if let Ok(view) = PyMemoryView::from(object)
            && view.getattr("ndim")?.ne(0)?
            && (view.getattr("itemsize")?.ne(1)? || object.hasattr("dtype")?)
        {
            return Err(associated_data::wrong_type(object));
        }
        associated_data::field(object).map(Self::Shared)
    }

    fn get(&self, index: usize) -> Option<&[u8]> {
        match self {
            Self::Shared(bytes) => Some(bytes),
            Self::Each(_, slice) => slice.get(index),
        }
    }
}

impl FromPyObject<'_, '_> for Bindings {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let Ok(tuple) = object.cast::<PyTuple>() else {
            return Ok(Self { fields: vec![Field::new(&object)?], joined: None });
        };
        let fields = tuple.iter().map(|item| Field::new(&item)).collect::<PyResult<_>>()?;
        Ok(Self { fields, joined: Some(Buffer::with_rows(0)?) })
    }
}

impl Bindings {
    pub fn check_len(&self, values: usize) -> PyResult<()> {
        self.fields.iter().try_for_each(|field| match field {
            Field::Each(cells, _) if cells.len() != values => {
                Err(invalid(Error::ColumnLength { values, associated_data: cells.len() }))
            }
            _ => Ok(()),
        })
    }

    /// That of the next `rows`. It is absent where any of its fields is null.
    pub fn take(&mut self, rows: usize) -> PyResult<AssociatedData<'_>> {
        for field in &mut self.fields {
            if let Field::Each(cells, slice) = field {
                cells.take(rows, usize::MAX, slice)?;
            }
        }
        let Some(joined) = &mut self.joined else {
            return match &self.fields[0] {
                Field::Shared(bytes) => Ok(AssociatedData::Shared(bytes)),
                Field::Each(_, slice) => slice.column().map(Into::into),
            };
        };
        joined.clear();
        let mut row = Vec::new();
        for index in 0..rows {
            row.clear();
            row.extend(self.fields.iter().map_while(|field| field.get(index)));
            joined.push(
                (row.len() == self.fields.len())
                    .then(|| associated_data::join(&row))
                    .transpose()?
                    .as_deref(),
            )?;
        }
        joined.column().map(Into::into)
    }
}
