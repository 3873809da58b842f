//! The two kinds of keyring.

use std::sync::{Arc, Mutex, PoisonError};

use mrae::keyring::{EncryptedKeyset, Prefix};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::associated_data::AssociatedData;
use crate::bytes::{Bytes, SecretText, copied, detach_if_long};
use crate::columns::{self, Bindings, Input};
use crate::errors::{invalid, refuse_pickle, unopened};

/// A keyring that a long call can go on using while another thread changes it.
pub struct Shared<K>(Mutex<Arc<K>>);

impl<K: Clone> Shared<K> {
    fn new(keyring: K) -> Self {
        Self(Mutex::new(Arc::new(keyring)))
    }

    pub fn get(&self) -> Arc<K> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn change<T>(&self, change: impl FnOnce(&mut K) -> Result<T, mrae::Error>) -> PyResult<T> {
        change(Arc::make_mut(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner)))
            .map_err(invalid)
    }
}

/// One key of a keyring, without its secret.
#[pyclass(frozen, get_all, eq, module = "mrae")]
#[derive(PartialEq)]
pub struct KeyInfo {
    id: u32,
    /// "enabled", "disabled" or "destroyed".
    status: String,
    is_primary: bool,
}

#[pymethods]
impl KeyInfo {
    fn __repr__(&self) -> String {
        format!(
            "<key {}: {}{}>",
            self.id,
            self.status,
            if self.is_primary { ", primary" } else { "" }
        )
    }
}

impl From<mrae::keyring::KeyInfo> for KeyInfo {
    fn from(key: mrae::keyring::KeyInfo) -> Self {
        Self {
            id: key.id,
            status: format!("{:?}", key.status).to_lowercase(),
            is_primary: key.is_primary,
        }
    }
}

/// The class for one kind, from the library's names for its calls, and any methods of its own.
macro_rules! keyring {
    (
        $(#[$doc:meta])* $name:ident;
        $encrypt:ident, $decrypt:ident, $encrypt_column:ident, $decrypt_column:ident;
        $($own:tt)*
    ) => {
        $(#[$doc])*
        #[pyclass(frozen, module = "mrae")]
        pub struct $name(pub Shared<mrae::keyring::$name>);

        #[pymethods]
        impl $name {
            /// A new keyring with one random key.
            #[staticmethod]
            fn generate() -> PyResult<Self> {
                mrae::keyring::$name::generate().map(Shared::new).map(Self).map_err(invalid)
            }

            /// Loads a Tink JSON keyset whose keys are in the clear.
            #[staticmethod]
            fn from_cleartext_json(text: SecretText) -> PyResult<Self> {
                mrae::keyring::$name::from_cleartext_json(&text.0).map(Shared::new).map(Self).map_err(invalid)
            }

            /// Loads a Tink JSON keyset that is encrypted under the keyring `master`.
            #[staticmethod]
            #[pyo3(signature = (text, master, *, associated_data = AssociatedData::default()))]
            fn from_encrypted_json(text: SecretText, master: &Keyring, associated_data: AssociatedData) -> PyResult<Self> {
                let keyset = EncryptedKeyset::from_json(&text.0).map_err(invalid)?;
                let keyring = mrae::keyring::$name::from_encrypted(&keyset, &master.0.get(), &associated_data);
                keyring.map(Shared::new).map(Self).map_err(unopened)
            }

            /// A Tink JSON keyset with THE KEYS IN THE CLEAR.
            fn to_cleartext_json<'py>(&self, py: Python<'py>) -> Bound<'py, PyString> {
                PyString::new(py, &self.0.get().to_cleartext_json())
            }

            /// A Tink JSON keyset that is encrypted under `master`.
            #[pyo3(signature = (master, *, associated_data = AssociatedData::default()))]
            fn to_encrypted_json(&self, master: &Keyring, associated_data: AssociatedData) -> PyResult<String> {
                Ok(self.0.get().to_encrypted(&master.0.get(), &associated_data).map_err(invalid)?.to_json())
            }

            /// The id of the key that encrypts.
            #[getter]
            fn primary(&self) -> u32 {
                self.0.get().primary()
            }

            /// All keys, without their secrets.
            fn keys(&self) -> Vec<KeyInfo> {
                self.0.get().keys().map(KeyInfo::from).collect()
            }

            /// Adds a random key and returns its id. It encrypts nothing until it is made the primary.
            fn add(&self) -> PyResult<u32> {
                self.0.change(|keyring| keyring.add())
            }

            /// Adds a key that you already have, to open values that carry no key id, and returns its id.
            fn import_key(&self, key: Bytes) -> PyResult<u32> {
                self.0.change(|keyring| keyring.import(keyring.new_key_type(), Prefix::Raw, &key[..]))
            }

            /// Makes this key the one that encrypts.
            fn make_primary(&self, key_id: u32) -> PyResult<()> {
                self.0.change(|keyring| keyring.make_primary(key_id))
            }

            /// Stops this key from decrypting, which `enable` undoes.
            fn disable(&self, key_id: u32) -> PyResult<()> {
                self.0.change(|keyring| keyring.disable(key_id))
            }

            /// Lets this key decrypt again.
            fn enable(&self, key_id: u32) -> PyResult<()> {
                self.0.change(|keyring| keyring.enable(key_id))
            }

            /// Destroys a key that is disabled, and with it all that only it opens.
            fn remove(&self, key_id: u32) -> PyResult<()> {
                self.0.change(|keyring| keyring.remove(key_id))
            }

            /// Encrypts one value under the primary key.
            #[pyo3(signature = (data, *, associated_data = AssociatedData::default()))]
            fn $encrypt<'py>(&self, py: Python<'py>, data: Bytes, associated_data: AssociatedData) -> PyResult<Bound<'py, PyBytes>> {
                let len = data.len() + associated_data.len();
                copied(py, &detach_if_long(py, len, || self.0.get().$encrypt(&associated_data, &data)).map_err(invalid)?)
            }

            /// Decrypts one value with whichever enabled key is right, or raises `InvalidTag`.
            #[pyo3(signature = (data, *, associated_data = AssociatedData::default()))]
            fn $decrypt<'py>(&self, py: Python<'py>, data: Bytes, associated_data: AssociatedData) -> PyResult<Bound<'py, PyBytes>> {
                let len = data.len() + associated_data.len();
                let plaintext = detach_if_long(py, len, || self.0.get().$decrypt(&associated_data, &data));
                copied(py, &plaintext.map_err(unopened)?)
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

            fn __repr__(&self) -> String {
                let keyring = self.0.get();
                format!("<mrae.{}: {} keys, primary {}>", stringify!($name), keyring.keys().len(), keyring.primary())
            }

            fn __reduce__(&self) -> PyResult<()> {
                refuse_pickle()
            }

            $($own)*
        }
    };
}

keyring! {
    /// Keys of AES-GCM-SIV that can be rotated, in Tink's format. Each value gets a random nonce.
    Keyring;
    seal, open, seal_column, open_column;
}

keyring! {
    /// Keys of AES-SIV, for values that you search for. It shows which values are equal.
    DeterministicKeyring;
    encrypt, decrypt, encrypt_column, decrypt_column;

    /// The ciphertext under each enabled key, the primary's first. During a rotation, search for all.
    #[pyo3(signature = (data, *, associated_data = AssociatedData::default()))]
    fn encrypt_under_each_key<'py>(&self, py: Python<'py>, data: Bytes, associated_data: AssociatedData) -> PyResult<Vec<Bound<'py, PyBytes>>> {
        let keyring = self.0.get();
        let len = (data.len() + associated_data.len()).saturating_mul(keyring.keys().len());
        let all = detach_if_long(py, len, || keyring.encrypt_under_each_key(&associated_data, &data));
        all.map_err(invalid)?.iter().map(|ciphertext| copied(py, ciphertext)).collect()
    }
}
