//! Our failures as errors of `object_store`.

use std::fmt;

use object_store::path::Path;

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Names the object. Its `source` is the cause, which is often an `mrae::Error`.
#[derive(Debug)]
struct OfObject(Path, Cause);

impl fmt::Display for OfObject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Quoted, since the store's owner chooses the names.
        write!(f, "{:?}: {}", self.0.as_ref(), self.1)
    }
}

impl std::error::Error for OfObject {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&*self.1)
    }
}

pub fn failure(path: &Path, cause: impl Into<Cause>) -> object_store::Error {
    object_store::Error::Generic {
        store: "mrae",
        source: Box::new(OfObject(path.clone(), cause.into())),
    }
}

pub trait About<T> {
    fn about(self, path: &Path) -> object_store::Result<T>;
}

impl<T, E: Into<mrae::Error>> About<T> for Result<T, E> {
    fn about(self, path: &Path) -> object_store::Result<T> {
        self.map_err(|error| failure(path, error.into()))
    }
}

pub fn replaced_meanwhile(path: &Path) -> object_store::Error {
    object_store::Error::Precondition {
        path: path.to_string(),
        source: "it was replaced while it was being read".into(),
    }
}
