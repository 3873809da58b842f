//! The keyrings that encrypt values and columns.

use mrae::Error;
use mrae::keyring::Prefix;

use super::*;
use crate::bytes::{detach_if_long, filled};
use crate::columns::{self, Bindings, Input};

/// New `bytes` that `write` fills directly. It gives the length that it wrote, or says how much room it needs.
fn written<'py>(
    py: Python<'py>,
    aad_len: usize,
    raise: fn(Error) -> PyErr,
    write: impl Fn(&mut [u8]) -> Result<usize, Error> + Sync,
) -> PyResult<Bound<'py, PyBytes>> {
    let mut len = match detach_if_long(py, aad_len, || write(&mut [])) {
        Err(Error::OutputLength { needed, .. }) => needed,
        empty => return empty.map_err(raise).and_then(|_| copied(py, &[])),
    };
    let bytes =
        filled(py, len, aad_len, |output| write(output).map(|found| len = found).map_err(raise))?;
    // With a raw key in the keyring, the room may have been for another key's plaintext.
    if len < bytes.as_bytes().len() { copied(py, &bytes.as_bytes()[..len]) } else { Ok(bytes) }
}

/// The class for one kind, from the library's names for its calls, and any methods of its own.
macro_rules! symmetric_keyring {
    (
        $(#[$doc:meta])* $name:ident;
        $encrypt:ident, $decrypt:ident, $encrypt_into:ident, $decrypt_into:ident, $encrypt_column:ident, $decrypt_column:ident;
        $($own:tt)*
    ) => {
        secret_keyring! {
            $(#[$doc])* $name;

            /// Adds a key that you already have, to open values that carry no key id, and returns its id.
            fn import_key(&self, key: Bytes) -> PyResult<u32> {
                self.0.change(|keyring| keyring.import(keyring.new_key_type(), Prefix::Raw, &key[..]))
            }

            /// Encrypts one value under the primary key.
            #[pyo3(signature = (data, *, associated_data = AssociatedData::default()))]
            fn $encrypt<'py>(&self, py: Python<'py>, data: Bytes, associated_data: AssociatedData) -> PyResult<Bound<'py, PyBytes>> {
                let keyring = self.0.get();
                written(py, associated_data.len(), invalid, |output| Ok(keyring.$encrypt_into(&associated_data, &data, output)?.len()))
            }

            /// Decrypts one value with whichever enabled key is right, or raises `InvalidTag`.
            #[pyo3(signature = (data, *, associated_data = AssociatedData::default()))]
            fn $decrypt<'py>(&self, py: Python<'py>, data: Bytes, associated_data: AssociatedData) -> PyResult<Bound<'py, PyBytes>> {
                let keyring = self.0.get();
                written(py, associated_data.len(), unopened, |output| Ok(keyring.$decrypt_into(&associated_data, &data, output)?.len()))
            }

            /// The same value under the primary key, or None if it is under that already.
            #[pyo3(signature = (data, *, associated_data = AssociatedData::default()))]
            fn reencrypt<'py>(&self, py: Python<'py>, data: Bytes, associated_data: AssociatedData) -> PyResult<Option<Bound<'py, PyBytes>>> {
                let len = data.len() + associated_data.len();
                let new = detach_if_long(py, len, || self.0.get().reencrypt(&associated_data, &data));
                new.map_err(unopened)?.map(|new| copied(py, &new)).transpose()
            }

            /// Encrypts each cell of an Arrow column of binary or text. Nulls stay null.
            ///
            /// The associated data is one value for all cells, a column with a cell for each, or a tuple of
            /// those. With `base64`, the result is text, as CSV and JSON need.
            #[pyo3(signature = (column, *, associated_data = Bindings::default(), base64 = false))]
            fn $encrypt_column<'py>(&self, column: Input<'py>, associated_data: Bindings, base64: bool) -> PyResult<Bound<'py, PyAny>> {
                let keyring = self.0.get();
                columns::encrypt(column, associated_data, base64, |aad, cells| keyring.$encrypt_column(aad, cells))
            }

            /// Decrypts each cell, as binary or, if `text` is true, as text. Nulls stay null.
            ///
            /// A bad cell raises an error whose `row` is its position; with `errors="null"` it becomes null.
            /// A cell whose key is missing always raises. `base64` says that the cells are in that form.
            #[pyo3(signature = (column, *, associated_data = Bindings::default(), text = false, errors = "raise", base64 = false))]
            fn $decrypt_column<'py>(
                &self,
                column: Input<'py>,
                associated_data: Bindings,
                text: bool,
                errors: &str,
                base64: bool,
            ) -> PyResult<Bound<'py, PyAny>> {
                let keyring = self.0.get();
                let ids = Vec::from_iter(keyring.keys().map(|key| key.id));
                let options = columns::Decryption { is_text: text, errors, is_base64: base64, key_ids: &ids };
                columns::decrypt(column, associated_data, options, |aad, cells| keyring.$decrypt_column(aad, cells))
            }

            /// The column with every cell under the primary key. Those that are already keep their bytes.
            ///
            /// A cell that does not open raises an error whose `row` is its position; with `errors="keep"` it
            /// keeps its bytes too. `base64` says that the cells are in that form, and the result then is too.
            #[pyo3(signature = (column, *, associated_data = Bindings::default(), errors = "raise", base64 = false))]
            fn reencrypt_column<'py>(
                &self,
                column: Input<'py>,
                associated_data: Bindings,
                errors: &str,
                base64: bool,
            ) -> PyResult<Bound<'py, PyAny>> {
                let keyring = self.0.get();
                columns::reencrypt(column, associated_data, errors, base64, |aad, cells| keyring.reencrypt_column(aad, cells))
            }

            $($own)*
        }
    };
}

symmetric_keyring! {
    /// Keys of AES-GCM-SIV that can be rotated, in Tink's format. Each value gets a random nonce.
    Keyring;
    seal, open, seal_into, open_into, seal_column, open_column;
}

symmetric_keyring! {
    /// Keys of AES-SIV, for values that you search for. It shows which values are equal.
    DeterministicKeyring;
    encrypt, decrypt, encrypt_into, decrypt_into, encrypt_column, decrypt_column;

    /// The ciphertext under each enabled key, the primary's first. During a rotation, search for all.
    #[pyo3(signature = (data, *, associated_data = AssociatedData::default()))]
    fn encrypt_under_each_key<'py>(&self, py: Python<'py>, data: Bytes, associated_data: AssociatedData) -> PyResult<Vec<Bound<'py, PyBytes>>> {
        let keyring = self.0.get();
        let len = (data.len() + associated_data.len()).saturating_mul(keyring.keys().len());
        let all = detach_if_long(py, len, || keyring.encrypt_under_each_key(&associated_data, &data));
        all.map_err(invalid)?.iter().map(|ciphertext| copied(py, ciphertext)).collect()
    }
}
