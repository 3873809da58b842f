//! Associated data from Python's values, by the rule in `docs/formats/envelopes.md`.

use std::ops::Deref;

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyInt, PyMemoryView, PyString, PyTuple};

use crate::bytes::{Bytes, copied};
use crate::errors::invalid;

/// The associated data of one value: one field as it is, or a tuple of fields joined.
#[derive(Default)]
pub struct AssociatedData(Bytes);

impl Deref for AssociatedData {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl FromPyObject<'_, '_> for AssociatedData {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let Ok(tuple) = object.cast::<PyTuple>() else { return field(&object).map(Self) };
        let fields = tuple.iter().map(|item| field(&item)).collect::<PyResult<Vec<_>>>()?;
        let joined = join(&Vec::from_iter(fields.iter().map(|field| &field[..])))?;
        Ok(Self(copied(object.py(), &joined)?.into()))
    }
}

/// As `encode_fields`, which would abort if memory is short.
pub fn join(fields: &[&[u8]]) -> PyResult<Vec<u8>> {
    let len = fields.iter().map(|field| 8 + field.len()).sum();
    if len > 1 << 12 {
        Vec::<u8>::new().try_reserve_exact(len).map_err(invalid)?;
    }
    Ok(mrae::encode_fields(fields))
}

pub fn wrong_type(object: &Bound<'_, PyAny>) -> PyErr {
    let name = object.get_type().name().map(|name| name.to_string()).unwrap_or_default();
    PyTypeError::new_err(format!(
        "associated data must be bytes, a str, an integer, a UUID, an Arrow column of those for a call \
         on a column, or a tuple of all these; not {name}"
    ))
}

/// The bytes that stand for one value.
pub fn field(object: &Bound<'_, PyAny>) -> PyResult<Bytes> {
    let py = object.py();
    let utf8 = |text: Bound<'_, PyString>| Ok(text.encode_utf8()?.into());
    if object.is_instance_of::<PyBytes>() {
        return object.extract();
    }
    if let Ok(text) = object.cast::<PyString>() {
        return utf8(text.clone());
    }
    // NumPy's integers are buffers too, but must agree with the column that they came from.
    if let Ok(number) = object.call_method0(intern!(py, "__index__")) {
        if object.is_instance_of::<PyBool>() {
            return Err(wrong_type(object));
        }
        return utf8(py.get_type::<PyInt>().call1((number,))?.str()?);
    }
    match PyMemoryView::from(object) {
        // Such as the `7.0` that pandas makes of an id, in a row that also has floats.
        Ok(view) if view.getattr(intern!(py, "ndim"))?.eq(0)? && object.hasattr("dtype")? => {
            Err(wrong_type(object))
        }
        Ok(_) => object.extract(),
        Err(_) if object.is_instance(&py.import("uuid")?.getattr("UUID")?)? => {
            object.getattr("bytes")?.extract()
        }
        Err(_) => Err(wrong_type(object)),
    }
}
