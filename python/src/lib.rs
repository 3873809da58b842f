//! The compiled part of the Python package: a thin layer over `mrae`, with no cryptography of its own.
//!
//! The comments on exported items are their docstrings. Their types are in `source/mrae/_mrae.pyi`.

mod associated_data;
mod bytes;
mod ciphers;
mod columns;
mod errors;
mod files;
mod keyrings;
mod parties;

use std::alloc::System;

use zeroizing_alloc::ZeroAlloc;

/// Plaintext passes through buffers of Arrow and PyO3 as well as ours, so every block is wiped as it is freed.
#[global_allocator]
static ALLOCATOR: ZeroAlloc<System> = ZeroAlloc(System);

#[pyo3::pymodule]
mod _mrae {
    #[pymodule_export]
    use crate::ciphers::{AesGcmSiv, AesSiv};
    #[pymodule_export]
    use crate::columns::ArrowColumn;
    #[pymodule_export]
    use crate::errors::{InvalidTag, KeyUnavailable};
    #[pymodule_export]
    use crate::files::{StreamReader, StreamWriter};
    #[pymodule_export]
    use crate::keyrings::{DeterministicKeyring, KeyInfo, Keyring, PrivateKeyring, PublicKeyring};
    #[pymodule_export]
    use crate::parties::Parties;

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "Python's name for it")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
