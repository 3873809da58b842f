//! The kinds of keyring. PyO3 takes no generic class, so macros give each the calls that it shares.

use std::sync::{Arc, Mutex, PoisonError};

use mrae::keyring::EncryptedKeyset;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString, PyType};

use crate::associated_data::AssociatedData;
use crate::bytes::{Bytes, SecretText, copied};
use crate::errors::{invalid, refuse_pickle, unopened};
use crate::parties::Parties;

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

/// The class for one kind, with the calls that all have, and then its `own`.
macro_rules! keyring {
    ($(#[$doc:meta])* $name:ident; $($own:tt)*) => {
        $(#[$doc])*
        #[pyclass(frozen, module = "mrae")]
        pub struct $name(pub Shared<mrae::keyring::$name>);

        #[pymethods]
        impl $name {
            /// Loads a Tink JSON keyset whose keys are in the clear.
            #[classmethod]
            fn from_cleartext_json(_class: &Bound<'_, PyType>, text: SecretText) -> PyResult<Self> {
                mrae::keyring::$name::from_cleartext_json(&text.0).map(Shared::new).map(Self).map_err(invalid)
            }

            /// A Tink JSON keyset with THE KEYS IN THE CLEAR.
            fn to_cleartext_json<'py>(&self, py: Python<'py>) -> Bound<'py, PyString> {
                PyString::new(py, &self.0.get().to_cleartext_json())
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

/// The same for a kind that holds secrets.
macro_rules! secret_keyring {
    ($(#[$doc:meta])* $name:ident; $($own:tt)*) => {
        keyring! {
            $(#[$doc])* $name;

            /// A new keyring with one random key.
            #[classmethod]
            fn generate(_class: &Bound<'_, PyType>) -> PyResult<Self> {
                mrae::keyring::$name::generate().map(Shared::new).map(Self).map_err(invalid)
            }

            /// Adds a random key and returns its id. It encrypts nothing until it is made the primary.
            fn add(&self) -> PyResult<u32> {
                self.0.change(|keyring| keyring.add())
            }

            /// The keyring as a file, which each of these keyrings and services, and the passphrase, can load.
            #[pyo3(signature = (*, keyring = None, service = None, passphrase = None, context = None))]
            fn to_stored<'py>(
                &self,
                py: Python<'py>,
                keyring: Option<Bound<'py, PyAny>>,
                service: Option<Bound<'py, PyAny>>,
                passphrase: Option<SecretText>,
                context: Option<Bound<'py, PyAny>>,
            ) -> PyResult<Bound<'py, PyBytes>> {
                let (parties, ours) = (Parties::new(keyring, service, passphrase, context)?, self.0.get());
                copied(py, &parties.write(py, |parties, context| ours.to_stored(parties, context))?)
            }

            /// Loads what `to_stored` gave, as any one of its parties and with the same context.
            #[classmethod]
            #[pyo3(signature = (data, *, keyring = None, service = None, passphrase = None, context = None))]
            fn from_stored(
                class: &Bound<'_, PyType>,
                data: Bytes,
                keyring: Option<Bound<'_, PyAny>>,
                service: Option<Bound<'_, PyAny>>,
                passphrase: Option<SecretText>,
                context: Option<Bound<'_, PyAny>>,
            ) -> PyResult<Self> {
                let parties = Parties::new(keyring, service, passphrase, context)?;
                let loaded = parties.open(class.py(), |parties, context| mrae::keyring::$name::from_stored(&data, parties, context));
                loaded.map(Shared::new).map(Self)
            }

            /// Loads a Tink JSON keyset that is encrypted under the keyring `master`.
            #[classmethod]
            #[pyo3(signature = (text, master, *, associated_data = AssociatedData::default()))]
            fn from_encrypted_json(_class: &Bound<'_, PyType>, text: SecretText, master: &Keyring, associated_data: AssociatedData) -> PyResult<Self> {
                let keyset = EncryptedKeyset::from_json(&text.0).map_err(invalid)?;
                let keyring = mrae::keyring::$name::from_encrypted(&keyset, &master.0.get(), &associated_data);
                keyring.map(Shared::new).map(Self).map_err(unopened)
            }

            /// A Tink JSON keyset that is encrypted under `master`.
            #[pyo3(signature = (master, *, associated_data = AssociatedData::default()))]
            fn to_encrypted_json(&self, master: &Keyring, associated_data: AssociatedData) -> PyResult<String> {
                Ok(self.0.get().to_encrypted(&master.0.get(), &associated_data).map_err(invalid)?.to_json())
            }

            $($own)*
        }
    };
}

// After the macros, which it uses.
mod symmetric;
pub use symmetric::{DeterministicKeyring, Keyring};

secret_keyring! {
    /// Private keys of X-Wing. They open the files for their public keys, which anyone with those can write.
    PrivateKeyring;

    /// The public keys, which write files and cannot open them.
    fn public(&self) -> PublicKeyring {
        PublicKeyring(Shared::new(self.0.get().public()))
    }
}

keyring! {
    /// The public half of a `PrivateKeyring`. It has no secrets, and refuses to load a keyset that has.
    PublicKeyring;
}
