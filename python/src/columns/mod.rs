//! The library's calls on columns, over Arrow arrays.
//!
//! A column goes through in slices. Each is first copied, since an array may lie in a buffer that
//! another thread can change. The copy is small enough for the cache, so it costs little.

mod input;
mod output;

use mrae::keyring::ReencryptedBatch;
use mrae::{Column, DecryptedBatch, EncryptedBatch, Error};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use self::input::Slice;
pub use self::input::{AssociatedData, Cells};
pub use self::output::ArrowColumn;
use self::output::Builder;
use crate::errors::{invalid, unopened};

/// A slice ends at whichever of these it reaches first.
const SLICE_ROWS: usize = 2048;
const SLICE_BYTES: usize = 256 << 10;

/// What becomes of a cell that does not open.
#[derive(Clone, Copy, PartialEq)]
pub enum OnError {
    Raise,
    Null,
}

impl FromPyObject<'_, '_> for OnError {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match object.extract()? {
            "raise" => Ok(Self::Raise),
            "null" => Ok(Self::Null),
            _ => Err(PyValueError::new_err(r#"errors must be "raise" or "null""#)),
        }
    }
}

/// An exception, and the row that it is about if there is one.
struct Failure(PyErr, Option<usize>);

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error, None)
    }
}

impl Failure {
    fn of_slice(error: Error, first_row: usize) -> Self {
        match error {
            Error::Item { index, cause } => Self(invalid(*cause), Some(first_row + index)),
            _ => invalid(error).into(),
        }
    }

    fn raise<T>(self, py: Python<'_>) -> PyResult<T> {
        let Self(error, Some(row)) = self else { return Err(self.0) };
        let with_row = error.get_type(py).call1((format!("row {row}: {}", error.value(py)),))?;
        with_row.setattr("row", row)?;
        Err(PyErr::from_value(with_row))
    }
}

/// One of a keyring's calls on columns.
pub trait Call<T>: Fn(mrae::AssociatedData<'_>, Column<'_>) -> Result<T, Error> + Sync {}
impl<T, F: Fn(mrae::AssociatedData<'_>, Column<'_>) -> Result<T, Error> + Sync> Call<T> for F {}

/// Runs `call` on each slice without the GIL, and has `append` add its result to the output.
fn transform<T>(
    py: Python<'_>,
    (mut cells, mut associated_data): (Cells, AssociatedData),
    is_text: bool,
    call: impl Call<T>,
    append: impl Fn(&mut Builder, &Slice, T) -> Result<(), Failure> + Sync,
) -> PyResult<ArrowColumn> {
    if let AssociatedData::Each(each) = &associated_data
        && each.len() != cells.len()
    {
        return Err(invalid(Error::ColumnLength {
            values: cells.len(),
            associated_data: each.len(),
        }));
    }
    let work = || {
        let (mut output, rows) = (Builder::new(cells.len()), cells.len());
        let (mut slice, mut aad_slice) = (Slice::default(), Slice::default());
        while output.len() < rows {
            cells.take(SLICE_ROWS, SLICE_BYTES, &mut slice)?;
            let aad = match &mut associated_data {
                AssociatedData::Shared(bytes) => mrae::AssociatedData::Shared(bytes),
                AssociatedData::Each(each) => {
                    each.take(slice.len(), usize::MAX, &mut aad_slice)?;
                    aad_slice.column()?.into()
                }
            };
            let result = call(aad, slice.column()?)
                .map_err(|error| Failure::of_slice(error, output.len()))?;
            append(&mut output, &slice, result)?;
        }
        Ok(output.finish(is_text)?)
    };
    py.detach(work).or_else(|failure: Failure| failure.raise(py))
}

/// Adds a cell that may have failed.
fn push(
    output: &mut Builder,
    cell: PyResult<Option<&[u8]>>,
    on_error: OnError,
) -> Result<(), Failure> {
    match cell {
        Err(error) if on_error == OnError::Raise => return Err(Failure(error, Some(output.len()))),
        cell => output.push(cell.unwrap_or(None)),
    }
    Ok(())
}

pub fn encrypt(
    py: Python<'_>,
    cells: Cells,
    aad: AssociatedData,
    call: impl Call<EncryptedBatch>,
) -> PyResult<ArrowColumn> {
    transform(py, (cells, aad), false, call, |output, slice, batch| {
        output.extend(batch.as_bytes(), batch.offsets(), slice);
        Ok(())
    })
}

pub fn decrypt(
    py: Python<'_>,
    cells: Cells,
    aad: AssociatedData,
    is_text: bool,
    on_error: OnError,
    call: impl Call<DecryptedBatch>,
) -> PyResult<ArrowColumn> {
    transform(py, (cells, aad), is_text, call, |output, slice, batch| {
        if let Ok(bytes) = batch.as_bytes()
            && (!is_text || are_all_text(bytes, batch.offsets()))
        {
            output.extend(bytes, batch.offsets(), slice);
            return Ok(());
        }
        batch.values().try_for_each(|value| {
            let cell = match value {
                Ok(Some(bytes)) if is_text && str::from_utf8(bytes).is_err() => {
                    Err(PyValueError::new_err("the plaintext is not text in UTF-8"))
                }
                value => value.map_err(unopened),
            };
            push(output, cell, on_error)
        })
    })
}

fn are_all_text(bytes: &[u8], offsets: &[i64]) -> bool {
    str::from_utf8(bytes)
        .is_ok_and(|text| offsets.iter().all(|&at| text.is_char_boundary(at as usize)))
}

pub fn reencrypt(
    py: Python<'_>,
    cells: Cells,
    aad: AssociatedData,
    on_error: OnError,
    call: impl Call<ReencryptedBatch>,
) -> PyResult<ArrowColumn> {
    transform(py, (cells, aad), false, call, |output, slice, batch| {
        batch.iter().enumerate().try_for_each(|(index, verdict)| {
            push(
                output,
                verdict.map(|new| new.or_else(|| slice.get(index))).map_err(unopened),
                on_error,
            )
        })
    })
}
