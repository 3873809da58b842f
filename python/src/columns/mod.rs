//! The library's calls on columns, over Arrow arrays.
//!
//! A column goes through in slices. Each is first copied, since an array may lie in a buffer that
//! another thread can change. The copy is small enough for the cache, so it costs little.

mod bindings;
mod buffer;
mod chunk;
mod input;
mod output;
mod text_form;

use mrae::keyring::{KeyFault, ReencryptedBatch, unverified_key_id};
use mrae::{AssociatedData, Column, DecryptedBatch, EncryptedBatch, Error};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

pub use self::bindings::Bindings;
use self::buffer::Buffer;
pub use self::input::Input;
pub use self::output::ArrowColumn;
use crate::errors::{InvalidTag, invalid, unopened};

/// A slice ends at whichever of these it reaches first.
const SLICE_ROWS: usize = 2048;
const SLICE_BYTES: usize = 256 << 10;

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
pub trait Call<T>: Fn(AssociatedData<'_>, Column<'_>) -> Result<T, Error> + Sync {}
impl<T, F: Fn(AssociatedData<'_>, Column<'_>) -> Result<T, Error> + Sync> Call<T> for F {}

/// Neighbouring cells, as the caller gave them and as the call got them.
struct Slice<'a> {
    given: &'a Buffer,
    decoded: Option<&'a Buffer>,
}

impl Slice<'_> {
    fn cells(&self) -> &Buffer {
        self.decoded.unwrap_or(self.given)
    }

    /// The exception for a cell that did not open.
    fn exception(&self, index: usize, error: Error) -> PyErr {
        match self.decoded.and_then(|decoded| decoded.get(index)) {
            Some([]) => InvalidTag::new_err("the cell is not base64"),
            _ => unopened(error),
        }
    }
}

/// Whether cells come in base64, and whether the result is text.
struct Forms {
    decodes: bool,
    gives_text: bool,
}

/// Runs `call` on each slice without the GIL, and has `append` add its result to the output.
fn transform<'py, T>(
    Input { mut cells, origin }: Input<'py>,
    mut bindings: Bindings,
    Forms { decodes, gives_text }: Forms,
    call: impl Call<T>,
    append: impl Fn(&mut Buffer, Slice<'_>, T) -> Result<(), Failure> + Sync,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, rows, packed_len) = (origin.py(), cells.len(), cells.packed_len());
    bindings.check_len(rows)?;
    let work = || {
        let mut output = Buffer::with_rows(rows)?;
        let (mut given, mut decoded) = (Buffer::with_rows(0)?, Buffer::with_rows(0)?);
        while let first_row = output.len()
            && first_row < rows
        {
            cells.take(SLICE_ROWS, SLICE_BYTES, &mut given)?;
            if decodes {
                text_form::decode(&given, &mut decoded)?;
            }
            let slice = Slice { given: &given, decoded: decodes.then_some(&decoded) };
            let result = call(bindings.take(given.len())?, slice.cells().column()?);
            append(
                &mut output,
                slice,
                result.map_err(|error| Failure::of_slice(error, first_row))?,
            )?;
            if first_row == 0 {
                output.expect(rest_of_output(&given, &output, rows, packed_len));
            }
        }
        Ok(ArrowColumn::new(output.finish(), gives_text)?)
    };
    let column = py.detach(work).or_else(|failure: Failure| failure.raise(py))?;
    input::frames(py, "like")?.call1((origin, column))
}

/// Guesses how many more bytes there will be, from what the first slice was given and gave.
fn rest_of_output(
    given: &Buffer,
    output: &Buffer,
    rows: usize,
    packed_len: Option<usize>,
) -> usize {
    let [given_len, output_len] = [given, output].map(|buffer| buffer.bytes().len() as f64);
    let slices_left = (rows - given.len()) as f64 / given.len() as f64;
    let rest = match packed_len {
        // Each cell grows or shrinks by the same.
        Some(len) => len as f64 - given_len + (output_len - given_len) * slices_left,
        // A first slice of very long cells must not make us take all memory.
        None => (output_len * slices_left).min(f64::from(1 << 28)),
    };
    (rest * 1.02) as usize
}

/// Refuses text where ciphertexts are expected, since all of its cells would count as bad.
fn check_holds_ciphertexts(input: &Input<'_>, is_base64: bool) -> PyResult<()> {
    if input.cells.is_text() && !is_base64 {
        return Err(PyTypeError::new_err(
            "the column is text, and ciphertexts are binary; if it is base64, give base64=True. \
             Cells such as b'...' are bytes that were written to CSV or JSON without that option",
        ));
    }
    Ok(())
}

pub fn encrypt<'py>(
    input: Input<'py>,
    bindings: Bindings,
    is_base64: bool,
    call: impl Call<EncryptedBatch>,
) -> PyResult<Bound<'py, PyAny>> {
    let forms = Forms { decodes: false, gives_text: is_base64 };
    transform(input, bindings, forms, call, |output, slice, batch| {
        Ok(match is_base64 {
            true => batch.values().try_for_each(|value| text_form::push(output, value, true)),
            false => output.extend(batch.as_bytes(), batch.offsets(), slice.given.nulls().as_ref()),
        }?)
    })
}

pub struct Decryption<'a> {
    pub is_text: bool,
    pub errors: &'a str,
    pub is_base64: bool,
    /// Those of all the keyring's keys.
    pub key_ids: &'a [u32],
}

pub fn decrypt<'py>(
    input: Input<'py>,
    bindings: Bindings,
    Decryption { is_text, errors, is_base64, key_ids }: Decryption<'_>,
    call: impl Call<DecryptedBatch>,
) -> PyResult<Bound<'py, PyAny>> {
    let gives_nulls = match errors {
        "raise" => false,
        "null" => true,
        _ => return Err(PyValueError::new_err(r#"errors must be "raise" or "null""#)),
    };
    check_holds_ciphertexts(&input, is_base64)?;
    let forms = Forms { decodes: is_base64, gives_text: is_text };
    transform(input, bindings, forms, call, |output, slice, batch| {
        if let Ok(bytes) = batch.as_bytes()
            && (!is_text || are_all_text(bytes, batch.offsets()))
        {
            return Ok(output.extend(bytes, batch.offsets(), slice.cells().nulls().as_ref())?);
        }
        for (index, value) in batch.values().enumerate() {
            let (exception, is_bad) = match value {
                Ok(Some(bytes)) if is_text && str::from_utf8(bytes).is_err() => {
                    (PyValueError::new_err("the plaintext is not text in UTF-8"), true)
                }
                Ok(cell) => {
                    output.push(cell)?;
                    continue;
                }
                Err(error) => {
                    let cell = slice.cells().get(index).unwrap_or_default();
                    let error =
                        if gives_nulls { or_missing_key(error, cell, key_ids) } else { error };
                    let is_bad = !matches!(error, Error::Key { .. });
                    (slice.exception(index, error), is_bad)
                }
            };
            if !(gives_nulls && is_bad) {
                return Err(Failure(exception, Some(output.len())));
            }
            output.push(None)?;
        }
        Ok(())
    })
}

/// Beside an imported key, the library cannot tell a missing key from damage. A cell that may be
/// good must not become null, so here the doubt goes the other way.
fn or_missing_key(error: Error, cell: &[u8], key_ids: &[u32]) -> Error {
    match unverified_key_id(cell) {
        Some(id) if error == Error::Authentication && !key_ids.contains(&id) => {
            Error::Key { id, fault: KeyFault::NotFound }
        }
        _ => error,
    }
}

fn are_all_text(bytes: &[u8], offsets: &[i64]) -> bool {
    str::from_utf8(bytes)
        .is_ok_and(|text| offsets.iter().all(|&at| text.is_char_boundary(at as usize)))
}

pub fn reencrypt<'py>(
    input: Input<'py>,
    bindings: Bindings,
    errors: &str,
    is_base64: bool,
    call: impl Call<ReencryptedBatch>,
) -> PyResult<Bound<'py, PyAny>> {
    let keeps = match errors {
        "raise" => false,
        "keep" => true,
        _ => {
            let text =
                r#"errors must be "raise" or "keep"; re-encryption never turns a cell into null"#;
            return Err(PyValueError::new_err(text));
        }
    };
    check_holds_ciphertexts(&input, is_base64)?;
    let forms = Forms { decodes: is_base64, gives_text: is_base64 };
    transform(input, bindings, forms, call, |output, slice, batch| {
        batch.iter().enumerate().try_for_each(|(index, verdict)| match verdict {
            Ok(new @ Some(_)) => Ok(text_form::push(output, new, is_base64)?),
            Err(error) if !keeps => Err(Failure(slice.exception(index, error), Some(output.len()))),
            _ => Ok(output.push(slice.given.get(index))?),
        })
    })
}
