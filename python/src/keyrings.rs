//! The two kinds of keyring.

use std::sync::{Arc, Mutex, PoisonError};

use mrae::keyring::{EncryptedKeyset, KeyType, Prefix};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::bytes::{Bytes, SecretText, detach_if_long};
use crate::columns::{self, ArrowColumn, AssociatedData, Cells, OnError};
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
        $(#[$doc:meta])* $name:ident, $key_type:expr;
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
            #[pyo3(signature = (text, master, *, associated_data = Bytes::default()))]
            fn from_encrypted_json(text: SecretText, master: &Keyring, associated_data: Bytes) -> PyResult<Self> {
                let keyset = EncryptedKeyset::from_json(&text.0).map_err(invalid)?;
                let keyring = mrae::keyring::$name::from_encrypted(&keyset, &master.0.get(), &associated_data);
                keyring.map(Shared::new).map(Self).map_err(unopened)
            }

            /// A Tink JSON keyset with THE KEYS IN THE CLEAR.
            fn to_cleartext_json<'py>(&self, py: Python<'py>) -> Bound<'py, PyString> {
                PyString::new(py, &self.0.get().to_cleartext_json())
            }

            /// A Tink JSON keyset that is encrypted under `master`, to store or to send to a worker.
            #[pyo3(signature = (master, *, associated_data = Bytes::default()))]
            fn to_encrypted_json(&self, master: &Keyring, associated_data: Bytes) -> PyResult<String> {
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
                self.0.change(|keyring| keyring.import($key_type, Prefix::Raw, &key[..]))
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
            #[pyo3(signature = (data, *, associated_data = Bytes::default()))]
            fn $encrypt(&self, py: Python<'_>, data: Bytes, associated_data: Bytes) -> PyResult<Vec<u8>> {
                let len = data.len() + associated_data.len();
                detach_if_long(py, len, || self.0.get().$encrypt(&associated_data, &data)).map_err(invalid)
            }

            /// Decrypts one value with whichever enabled key is right, or raises `InvalidTag`.
            #[pyo3(signature = (data, *, associated_data = Bytes::default()))]
            fn $decrypt<'py>(&self, py: Python<'py>, data: Bytes, associated_data: Bytes) -> PyResult<Bound<'py, PyBytes>> {
                let len = data.len() + associated_data.len();
                let plaintext = detach_if_long(py, len, || self.0.get().$decrypt(&associated_data, &data));
                Ok(PyBytes::new(py, &plaintext.map_err(unopened)?))
            }

            /// The same value under the primary key, or None if it is under that already.
            #[pyo3(signature = (data, *, associated_data = Bytes::default()))]
            fn reencrypt(&self, py: Python<'_>, data: Bytes, associated_data: Bytes) -> PyResult<Option<Vec<u8>>> {
                let len = data.len() + associated_data.len();
                detach_if_long(py, len, || self.0.get().reencrypt(&associated_data, &data)).map_err(unopened)
            }

            /// Encrypts each cell of an Arrow column of binary or text. Nulls stay null.
            ///
            /// The associated data is bytes for all cells, or a column with a cell for each.
            #[pyo3(signature = (column, *, associated_data = AssociatedData::default()))]
            fn $encrypt_column(&self, py: Python<'_>, column: Cells, associated_data: AssociatedData) -> PyResult<ArrowColumn> {
                let keyring = self.0.get();
                columns::encrypt(py, column, associated_data, |aad, cells| keyring.$encrypt_column(aad, cells))
            }

            /// Decrypts each cell, as binary or, if `text` is true, as text. Nulls stay null.
            ///
            /// A bad cell raises an error whose `row` is its position. With `errors="null"` it becomes null.
            #[pyo3(signature = (column, *, associated_data = AssociatedData::default(), text = false, errors = OnError::Raise))]
            fn $decrypt_column(
                &self,
                py: Python<'_>,
                column: Cells,
                associated_data: AssociatedData,
                text: bool,
                errors: OnError,
            ) -> PyResult<ArrowColumn> {
                let keyring = self.0.get();
                columns::decrypt(py, column, associated_data, text, errors, |aad, cells| keyring.$decrypt_column(aad, cells))
            }

            /// The column with every cell under the primary key. Those that are already keep their bytes.
            ///
            /// A bad cell raises an error whose `row` is its position. With `errors="null"` it becomes null.
            #[pyo3(signature = (column, *, associated_data = AssociatedData::default(), errors = OnError::Raise))]
            fn reencrypt_column(&self, py: Python<'_>, column: Cells, associated_data: AssociatedData, errors: OnError) -> PyResult<ArrowColumn> {
                let keyring = self.0.get();
                columns::reencrypt(py, column, associated_data, errors, |aad, cells| keyring.reencrypt_column(aad, cells))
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
    Keyring, KeyType::AesGcmSiv;
    seal, open, seal_column, open_column;
}

keyring! {
    /// Keys of AES-SIV, for values that you search for. It shows which values are equal.
    DeterministicKeyring, KeyType::AesSiv;
    encrypt, decrypt, encrypt_column, decrypt_column;

    /// The ciphertext under each enabled key, the primary's first. During a rotation, search for all.
    #[pyo3(signature = (data, *, associated_data = Bytes::default()))]
    fn encrypt_under_each_key(&self, py: Python<'_>, data: Bytes, associated_data: Bytes) -> PyResult<Vec<Vec<u8>>> {
        let keyring = self.0.get();
        let len = (data.len() + associated_data.len()).saturating_mul(keyring.keys().len());
        detach_if_long(py, len, || keyring.encrypt_under_each_key(&associated_data, &data)).map_err(invalid)
    }
}
