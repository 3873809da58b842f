//! CPU back ends: the only place with `unsafe` code.
//!
//! A *token* such as `Vaes512` is a zero-sized value that only detection can make. Registers carry
//! their token, so holding one proves that its instructions exist, and kernels are safe code.
//!
//! Everything between [`Cpu::enter`] and an intrinsic must be `#[inline(always)]`, closures too.
//! Code that is not inlined loses the CPU features, and each intrinsic becomes a call.

#![allow(unsafe_code)]

mod double;
mod nibbles;
mod partial;
mod soft;
mod traits;
pub mod valgrind;
mod words;

// Miri cannot run the `asm!` of the other back ends.
#[macro_use]
#[cfg_attr(
    all(not(any(miri, mrae_backend = "soft")), target_feature = "sse2"),
    path = "x86/mod.rs"
)]
#[cfg_attr(
    all(
        not(any(miri, mrae_backend = "soft")),
        target_arch = "aarch64",
        target_feature = "neon",
        target_endian = "little"
    ),
    path = "arm.rs"
)]
mod arch;

use core::fmt;

pub(crate) use arch::WIDEST;
pub use arch::{AesToken, WordToken};
pub use double::Double;
pub use nibbles::NibbleMap;
pub use partial::read_le;
pub use soft::{Soft, SoftBlock};
pub use traits::{AesCpu, Cpu, Lanes, Vector, WordCpu};
pub use words::{Word, Words, load_word};

/// The set of CPU instructions that a key object runs on.
///
/// It is found at run time. Building with `RUSTFLAGS='--cfg mrae_backend="soft"'` leaves only the
/// portable one, and so does running under Miri.
///
/// ```
/// println!("running on {}", mrae_primitives::Backend::detect());
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Backend {
    aes: AesToken,
    words: WordToken,
    /// Whether one BLAKE2b block is quicker in vector registers than in plain ones.
    rows: bool,
    /// Makes a whole word, so that keys have no padding.
    filler: [u8; 8 - size_of::<(AesToken, WordToken, bool)>()],
}

impl Backend {
    const SOFT: Self = Self {
        aes: AesToken::Soft(Soft),
        words: WordToken::Soft(Soft),
        rows: false,
        filler: [0; _],
    };

    /// The fastest back end that this CPU has, which is the one that new keys use.
    #[inline]
    #[must_use]
    pub fn detect() -> Self {
        Self::available().next().unwrap_or(Self::SOFT)
    }

    /// A short name, such as `vaes512`, `avx2` or `soft`.
    #[must_use]
    pub fn name(self) -> &'static str {
        let found = arch::BACKENDS
            .iter()
            .find(|(_, detect)| detect().is_some_and(|found| found.with_rows(self.rows) == self));
        found.map_or("soft", |(name, _)| name)
    }

    /// Every back end that this CPU has, fastest first.
    #[doc(hidden)]
    #[inline]
    pub fn available() -> impl Iterator<Item = Self> {
        arch::BACKENDS.iter().filter_map(|(_, detect)| detect()).chain([Self::SOFT])
    }

    /// Overrides the choice of form for single BLAKE2b blocks, so that tests can run both.
    #[doc(hidden)]
    #[must_use]
    pub fn with_rows(self, rows: bool) -> Self {
        Self { rows, ..self }
    }

    #[inline(always)]
    pub(crate) fn prefers_rows(self) -> bool {
        self.rows
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn aes_token(self) -> AesToken {
        self.aes
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn word_token(self) -> WordToken {
        self.words
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A back end's name and its detector.
type Candidate = (&'static str, fn() -> Option<Backend>);

/// Declares the enum of an architecture's tokens, and a macro `$dispatch!(backend, |cpu| body)`
/// that compiles `body` once for each of them. `$d` is a dollar sign.
macro_rules! tokens {
    ($d:tt $dispatch:ident, $name:ident from $getter:ident: $($token:ident),+) => {
        /// The token of the back end in use.
        #[allow(missing_docs)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($token($token)),+
        }

        #[doc(hidden)]
        #[macro_export]
        macro_rules! $dispatch {
            ($d backend:expr, |$d cpu:ident| $d body:expr) => {
                match $d backend.$getter() {
                    $($d crate::internal::$name::$token($d cpu) => {
                        $d crate::internal::Cpu::enter($d cpu, #[inline(always)] || $d body)
                    })+
                }
            };
        }
    };
}
use tokens;
