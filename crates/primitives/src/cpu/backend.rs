//! The choice of tokens that a key carries with it.

use core::fmt;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::arch::{self, AesToken, NarrowAesToken, WordToken};
use super::soft::Soft;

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
    /// Whether a vector addition takes one cycle. If not, a serial chain of them is quicker in
    /// general-purpose registers.
    quick_vector_adds: bool,
    /// Makes a whole word, so that keys have no padding.
    filler: [u8; 8 - size_of::<(AesToken, WordToken, bool)>()],
}

/// How many of the fastest back ends [`Backend::detect`] passes over.
static PASSED_OVER: AtomicUsize = AtomicUsize::new(0);

impl Backend {
    const SOFT: Self = Self {
        aes: AesToken::Soft(Soft::SCALAR),
        words: WordToken::Soft(Soft::SCALAR),
        quick_vector_adds: false,
        filler: [0; _],
    };

    /// The fastest back end that this CPU has, which is the one that new keys use.
    #[inline]
    #[must_use]
    pub fn detect() -> Self {
        Self::available().nth(PASSED_OVER.load(Relaxed)).unwrap_or(Self::SOFT)
    }

    /// Makes [`Self::detect`] give this one, so that tests and benches can run streams and keyrings,
    /// which make their own keys, on each back end.
    #[doc(hidden)]
    pub fn make_detected(self) {
        let position = Self::available().position(|other| other.name() == self.name());
        PASSED_OVER.store(position.unwrap_or(0), Relaxed);
    }

    /// A short name, such as `vaes512`, `avx2` or `soft`.
    #[must_use]
    pub fn name(self) -> &'static str {
        let found =
            arch::BACKENDS.iter().find(|(_, detect)| detect() == Some((self.aes, self.words)));
        found.map_or("soft", |(name, _)| name)
    }

    /// Every back end that this CPU has, fastest first.
    #[doc(hidden)]
    #[inline]
    pub fn available() -> impl Iterator<Item = Self> {
        let found = arch::BACKENDS.iter().filter_map(|(_, detect)| detect());
        found
            .map(|(aes, words)| Self {
                aes,
                words,
                quick_vector_adds: arch::quick_vector_adds(),
                ..Self::SOFT
            })
            .chain([Self::SOFT])
    }

    /// Overrides what was detected, so that tests can run the code for both kinds of CPU.
    #[doc(hidden)]
    #[must_use]
    pub fn with_quick_vector_adds(self, quick_vector_adds: bool) -> Self {
        Self { quick_vector_adds, ..self }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn quick_vector_adds(self) -> bool {
        self.quick_vector_adds
    }

    #[doc(hidden)]
    #[cfg_attr(optimised, inline(always))]
    pub fn aes_token(self) -> AesToken {
        self.aes
    }

    #[doc(hidden)]
    #[cfg_attr(optimised, inline(always))]
    pub fn narrow_aes_token(self) -> NarrowAesToken {
        arch::narrow(self.aes)
    }

    #[doc(hidden)]
    #[cfg_attr(optimised, inline(always))]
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
