//! What the test suite and the fuzz targets share: slow reference models, and every algorithm
//! behind one interface.

pub mod batches;
pub mod model;
mod registry;
pub mod streams;
mod subject;

pub use mrae_primitives::Backend;
pub use subject::{Aead, Authenticator, DynAead, Mac, Model};

/// The back ends to test: all that the CPU has, or exactly those in `MRAE_TEST_BACKENDS`.
///
/// # Panics
///
/// If a named one is missing, so that a run cannot skip what it was meant to cover.
pub fn backends() -> Vec<Backend> {
    let Ok(names) = std::env::var("MRAE_TEST_BACKENDS") else {
        return Backend::available().collect();
    };
    let find = |name| {
        let found = Backend::available().find(|backend| backend.name() == name);
        found.unwrap_or_else(|| panic!("this CPU or build lacks the back end {name}"))
    };
    names.split(',').map(find).collect()
}

pub use registry::*;

/// Compiles and runs the manual's examples.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../CHANGELOG.md")]
#[doc = include_str!("../../docs/guide.md")]
#[doc = include_str!("../../docs/keys.md")]
#[doc = include_str!("../../docs/files.md")]
#[doc = include_str!("../../docs/types.md")]
#[doc = include_str!("../../docs/building.md")]
#[doc = include_str!("../../docs/migrating.md")]
struct Manual;

/// The same for the manual of the latest release.
#[cfg(doctest)]
#[doc = include_str!("../released/programs.md")]
struct ReleasedManual;
