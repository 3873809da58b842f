//! The two standards, with the signatures of pyca/cryptography.

use mrae::aead::KeyInit;
use mrae::aead::inout::InOutBuf;
use mrae::siv::{Aes128Siv, Aes256Siv, FieldsError};
use mrae::{Algorithm, Cipher, Error};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};

use crate::bytes::{Bytes, copy_into, filled};
use crate::errors::{invalid, refuse_pickle};

const TAG_LEN: usize = 16;
const GCM_SIV: [Algorithm; 2] = [Algorithm::Aes128GcmSiv, Algorithm::Aes256GcmSiv];
const SIV: [Algorithm; 2] = [Algorithm::Aes128Siv, Algorithm::Aes256Siv];

/// The one of two algorithms whose key has so many bits.
fn with_key_bits(sizes: [Algorithm; 2], bits: usize) -> PyResult<Algorithm> {
    let [small, large] = sizes.map(|algorithm| 8 * algorithm.key_len());
    let found = sizes.into_iter().find(|algorithm| 8 * algorithm.key_len() == bits);
    found.ok_or_else(|| {
        PyValueError::new_err(format!("the key must have {small} or {large} bits, not {bits}"))
    })
}

fn generate_key(
    py: Python<'_>,
    sizes: [Algorithm; 2],
    bits: usize,
) -> PyResult<Bound<'_, PyBytes>> {
    Ok(PyBytes::new(py, &with_key_bits(sizes, bits)?.generate_key().map_err(invalid)?))
}

/// AES-GCM-SIV (RFC 8452), with a random key of 16 or 32 bytes.
#[pyclass(frozen, module = "mrae", name = "AESGCMSIV")]
pub struct AesGcmSiv(Cipher);

#[pymethods]
impl AesGcmSiv {
    #[new]
    fn new(key: Bytes) -> PyResult<Self> {
        Cipher::new(with_key_bits(GCM_SIV, 8 * key.len())?, &key[..]).map(Self).map_err(invalid)
    }

    /// A random key of 128 or 256 bits.
    #[staticmethod]
    fn generate_key(py: Python<'_>, bit_length: usize) -> PyResult<Bound<'_, PyBytes>> {
        generate_key(py, GCM_SIV, bit_length)
    }

    /// The ciphertext and then its tag, under a nonce of 12 bytes.
    #[pyo3(signature = (nonce, data, associated_data))]
    fn encrypt<'py>(
        &self,
        py: Python<'py>,
        nonce: Bytes,
        data: Bytes,
        associated_data: Option<Bytes>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let aad = associated_data.unwrap_or_default();
        filled(py, data.len() + TAG_LEN, aad.len(), |output| {
            self.0.encrypt_into(&nonce, &aad, &data, output).map(drop).map_err(invalid)
        })
    }

    /// The inverse of `encrypt`. It raises `InvalidTag` unless all inputs are right.
    #[pyo3(signature = (nonce, data, associated_data))]
    fn decrypt<'py>(
        &self,
        py: Python<'py>,
        nonce: Bytes,
        data: Bytes,
        associated_data: Option<Bytes>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let (aad, len) = (associated_data.unwrap_or_default(), data.len().saturating_sub(TAG_LEN));
        filled(py, len, aad.len(), |output| {
            self.0.decrypt_into(&nonce, &aad, &data, output).map(drop).map_err(invalid)
        })
    }

    /// As `encrypt`, copied into a buffer of just that length, which it returns.
    #[pyo3(signature = (nonce, data, associated_data, buf))]
    fn encrypt_into(
        &self,
        nonce: Bytes,
        data: Bytes,
        associated_data: Option<Bytes>,
        buf: &Bound<'_, PyAny>,
    ) -> PyResult<usize> {
        copy_into(buf, &self.encrypt(buf.py(), nonce, data, associated_data)?)
    }

    /// As `decrypt`, copied into a buffer of just that length, which it returns.
    #[pyo3(signature = (nonce, data, associated_data, buf))]
    fn decrypt_into(
        &self,
        nonce: Bytes,
        data: Bytes,
        associated_data: Option<Bytes>,
        buf: &Bound<'_, PyAny>,
    ) -> PyResult<usize> {
        copy_into(buf, &self.decrypt(buf.py(), nonce, data, associated_data)?)
    }

    fn __reduce__(&self) -> PyResult<()> {
        refuse_pickle()
    }
}

/// AES-SIV (RFC 5297), with a random key of 32 or 64 bytes. Equal inputs give equal outputs.
#[pyclass(frozen, module = "mrae", name = "AESSIV")]
pub struct AesSiv(SivOfSize);

/// On the heap, since Python does not align an object for vector registers.
enum SivOfSize {
    Small(Box<Aes128Siv>),
    Large(Box<Aes256Siv>),
}

type Fields<'py> = Option<Bound<'py, PyList>>;

/// As [`filled`], for work that also takes a list of fields.
fn filled_with_fields<'py>(
    py: Python<'py>,
    len: usize,
    list: Fields<'_>,
    fill: impl FnOnce(&[&[u8]], &mut [u8]) -> PyResult<()> + Send,
) -> PyResult<Bound<'py, PyBytes>> {
    let owned: Vec<Bytes> =
        list.iter().flatten().map(|field| field.extract()).collect::<PyResult<_>>()?;
    let fields = Vec::from_iter(owned.iter().map(|field| &field[..]));
    filled(py, len, fields.iter().map(|field| field.len()).sum(), |output| fill(&fields, output))
}

fn siv_error(error: FieldsError) -> PyErr {
    match error {
        FieldsError::Authentication => invalid(Error::Authentication),
        _ => PyValueError::new_err(error.to_string()),
    }
}

fn apart<'a>(input: &'a [u8], output: &'a mut [u8]) -> InOutBuf<'a, 'a, u8> {
    InOutBuf::new(input, output).expect("equal lengths")
}

#[pymethods]
impl AesSiv {
    #[new]
    fn new(key: Bytes) -> PyResult<Self> {
        let cipher = match with_key_bits(SIV, 8 * key.len())? {
            Algorithm::Aes128Siv => {
                Aes128Siv::new_from_slice(&key).map(Box::new).map(SivOfSize::Small)
            }
            _ => Aes256Siv::new_from_slice(&key).map(Box::new).map(SivOfSize::Large),
        };
        Ok(Self(cipher.expect("its length was checked")))
    }

    /// A random key of 256 or 512 bits.
    #[staticmethod]
    fn generate_key(py: Python<'_>, bit_length: usize) -> PyResult<Bound<'_, PyBytes>> {
        generate_key(py, SIV, bit_length)
    }

    /// The tag and then the ciphertext, bound to a list of up to 126 fields.
    #[pyo3(signature = (data, associated_data))]
    fn encrypt<'py>(
        &self,
        py: Python<'py>,
        data: Bytes,
        associated_data: Fields<'_>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        filled_with_fields(py, TAG_LEN + data.len(), associated_data, |fields, output| {
            let (tag, body) = output.split_at_mut(TAG_LEN);
            let computed = match &self.0 {
                SivOfSize::Small(cipher) => {
                    cipher.encrypt_fields_detached(fields, apart(&data, body))
                }
                SivOfSize::Large(cipher) => {
                    cipher.encrypt_fields_detached(fields, apart(&data, body))
                }
            };
            tag.copy_from_slice(&computed.map_err(siv_error)?);
            Ok(())
        })
    }

    /// The inverse of `encrypt`. It raises `InvalidTag` unless all inputs are right.
    #[pyo3(signature = (data, associated_data))]
    fn decrypt<'py>(
        &self,
        py: Python<'py>,
        data: Bytes,
        associated_data: Fields<'_>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        filled_with_fields(
            py,
            data.len().saturating_sub(TAG_LEN),
            associated_data,
            |fields, output| {
                let (tag, body) = data
                    .split_first_chunk::<TAG_LEN>()
                    .ok_or_else(|| invalid(Error::Authentication))?;
                match &self.0 {
                    SivOfSize::Small(cipher) => {
                        cipher.decrypt_fields_detached(fields, apart(body, output), tag.into())
                    }
                    SivOfSize::Large(cipher) => {
                        cipher.decrypt_fields_detached(fields, apart(body, output), tag.into())
                    }
                }
                .map_err(siv_error)
            },
        )
    }

    /// As `encrypt`, copied into a buffer of just that length, which it returns.
    #[pyo3(signature = (data, associated_data, buf))]
    fn encrypt_into(
        &self,
        data: Bytes,
        associated_data: Fields<'_>,
        buf: &Bound<'_, PyAny>,
    ) -> PyResult<usize> {
        copy_into(buf, &self.encrypt(buf.py(), data, associated_data)?)
    }

    /// As `decrypt`, copied into a buffer of just that length, which it returns.
    #[pyo3(signature = (data, associated_data, buf))]
    fn decrypt_into(
        &self,
        data: Bytes,
        associated_data: Fields<'_>,
        buf: &Bound<'_, PyAny>,
    ) -> PyResult<usize> {
        copy_into(buf, &self.decrypt(buf.py(), data, associated_data)?)
    }

    fn __reduce__(&self) -> PyResult<()> {
        refuse_pickle()
    }
}
