//! The parties and the context of a file or a stored keyring, as a caller gives them.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use mrae::Error;
use mrae::keyring::{KeyService, ServiceError};
use mrae::stream::Party;
use pyo3::exceptions::{PyException, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::bytes::{Bytes, SecretText, copied};
use crate::errors::{KeyUnavailable, invalid, unopened};
use crate::keyrings::{Keyring, PrivateKeyring, PublicKeyring};

enum Holder {
    Keyring(Arc<mrae::keyring::Keyring>),
    Public(Arc<mrae::keyring::PublicKeyring>),
    Private(Arc<mrae::keyring::PrivateKeyring>),
    Service(Service),
    Passphrase(SecretText),
}

impl Holder {
    fn of_keyring(object: &Bound<'_, PyAny>) -> Option<Self> {
        let symmetric = object.cast::<Keyring>().map(|ours| Self::Keyring(ours.get().0.get()));
        let public =
            |_| object.cast::<PublicKeyring>().map(|ours| Self::Public(ours.get().0.get()));
        let private =
            |_| object.cast::<PrivateKeyring>().map(|ours| Self::Private(ours.get().0.get()));
        symmetric.or_else(public).or_else(private).ok()
    }

    fn party(&self) -> Party<'_> {
        match self {
            Self::Keyring(keyring) => Party::Keyring(keyring),
            Self::Public(keyring) => Party::Public(keyring),
            Self::Private(keyring) => Party::Private(keyring),
            Self::Service(service) => Party::Service(service),
            Self::Passphrase(text) => Party::Passphrase(&text.0),
        }
    }
}

/// Any object with the `encrypt` and `decrypt` of Tink's `Aead`.
struct Service {
    object: Py<PyAny>,
    raised: Arc<Raised>,
}

/// What the services of one call have raised.
#[derive(Default)]
struct Raised {
    /// Such as `KeyboardInterrupt`, which must end the call even if another party could open the file.
    interruption: OnceLock<PyErr>,
    /// One service's refusal must not hide another's outage.
    messages: Mutex<Vec<String>>,
}

impl Raised {
    fn note(&self, py: Python<'_>, error: &PyErr) {
        if !error.is_instance_of::<PyException>(py) {
            _ = self.interruption.set(error.clone_ref(py));
        }
        let message = error.to_string();
        let mut messages = self.messages.lock().unwrap_or_else(PoisonError::into_inner);
        if !messages.contains(&message) {
            messages.push(message);
        }
    }
}

impl Service {
    fn call(
        &self,
        method: &str,
        input: &[u8],
        associated_data: &[u8],
    ) -> Result<Vec<u8>, ServiceError> {
        if self.raised.interruption.get().is_some() {
            return Err("interrupted".into());
        }
        Python::attach(|py| {
            let answer = self.object.call_method1(
                py,
                method,
                (copied(py, input)?, copied(py, associated_data)?),
            );
            answer
                .and_then(|answer| Ok(answer.extract::<Bytes>(py)?.to_vec()))
                .inspect_err(|error| self.raised.note(py, error))
        })
        .map_err(Into::into)
    }
}

impl KeyService for Service {
    async fn encrypt(&self, associated_data: &[u8], key: &[u8]) -> Result<Vec<u8>, ServiceError> {
        self.call("encrypt", key, associated_data)
    }

    /// Tink's clients raise alike for a refusal and for an outage, so each counts as a failure.
    async fn decrypt(
        &self,
        associated_data: &[u8],
        wrapped: &[u8],
    ) -> Result<Option<Vec<u8>>, ServiceError> {
        self.call("decrypt", wrapped, associated_data).map(Some)
    }
}

fn raised_by_service(py: Python<'_>, error: &Error) -> Option<PyErr> {
    let Error::Service(cause) = error else { return None };
    Some(cause.get_ref()?.downcast_ref::<PyErr>()?.clone_ref(py))
}

/// The object itself if `holder` takes it, and otherwise each of its items.
fn one_or_several(
    given: Option<Bound<'_, PyAny>>,
    expected: &'static str,
    holder: impl Fn(&Bound<'_, PyAny>) -> Option<Holder>,
) -> PyResult<Vec<(Holder, Py<PyAny>)>> {
    let Some(given) = given else { return Ok(Vec::new()) };
    let pair = |object: Bound<'_, PyAny>| {
        Ok((holder(&object).ok_or_else(|| PyTypeError::new_err(expected))?, object.unbind()))
    };
    pair(given.clone()).map(|one| vec![one]).or_else(|refusal: PyErr| {
        given.try_iter().or(Err(refusal))?.map(|item| pair(item?)).collect()
    })
}

#[pyclass(frozen, module = "mrae._mrae")]
pub struct Parties {
    /// Each with what a reader names it by.
    holders: Vec<(Holder, Py<PyAny>)>,
    context: Bytes,
    raised: Arc<Raised>,
}

#[pymethods]
impl Parties {
    #[new]
    pub fn new(
        keyring: Option<Bound<'_, PyAny>>,
        service: Option<Bound<'_, PyAny>>,
        passphrase: Option<SecretText>,
        context: Option<Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        let raised = Arc::<Raised>::default();
        let of_service = |object: &Bound<'_, PyAny>| {
            let is_service =
                ["encrypt", "decrypt"].iter().all(|name| object.hasattr(name).unwrap_or(false));
            let (object, raised) = (object.clone().unbind(), raised.clone());
            is_service.then(|| Holder::Service(Service { object, raised }))
        };
        let mut holders = one_or_several(
            keyring,
            "keyring must be a Keyring, a PublicKeyring or a PrivateKeyring, or several",
            Holder::of_keyring,
        )?;
        holders.extend(one_or_several(
            service,
            "service must have the methods encrypt and decrypt, or be several that do",
            of_service,
        )?);
        let name = || Python::attach(|py| PyString::new(py, "passphrase").into_any().unbind());
        holders.extend(passphrase.map(|text| (Holder::Passphrase(text), name())));
        if holders.is_empty() {
            return Err(PyValueError::new_err("give a keyring or a passphrase, or a service"));
        }
        let context = match context {
            Some(text) if text.is_instance_of::<PyString>() => {
                text.call_method0("encode")?.extract()?
            }
            Some(bytes) => bytes.extract()?,
            None => Bytes::default(),
        };
        Ok(Self { holders, context, raised })
    }
}

impl Parties {
    pub fn object(&self, py: Python<'_>, index: usize) -> Py<PyAny> {
        self.holders[index].1.clone_ref(py)
    }

    /// Without the GIL, since a passphrase takes long.
    fn run<T: Send>(
        &self,
        py: Python<'_>,
        call: impl FnOnce(&[Party<'_>], &[u8]) -> Result<T, Error> + Send,
    ) -> PyResult<Result<T, Error>> {
        let parties = Vec::from_iter(self.holders.iter().map(|(holder, _)| holder.party()));
        let result = py.detach(|| call(&parties, &self.context));
        self.raised
            .interruption
            .get()
            .map_or(Ok(result), |interruption| Err(interruption.clone_ref(py)))
    }

    /// A service's exception comes back as it was.
    pub fn write<T: Send>(
        &self,
        py: Python<'_>,
        call: impl FnOnce(&[Party<'_>], &[u8]) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        self.run(py, call)?
            .map_err(|error| raised_by_service(py, &error).unwrap_or_else(|| invalid(error)))
    }

    /// A service's exception becomes the cause of `KeyUnavailable`.
    pub fn open<T: Send>(
        &self,
        py: Python<'_>,
        call: impl FnOnce(&[Party<'_>], &[u8]) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        self.run(py, call)?.map_err(|error| {
            let Some(cause) = raised_by_service(py, &error) else { return unopened(error) };
            let all =
                self.raised.messages.lock().unwrap_or_else(PoisonError::into_inner).join("; ");
            let failure =
                KeyUnavailable::new_err(format!("no party opens it, and a service raised {all}"));
            failure.set_cause(py, Some(cause));
            failure
        })
    }
}
