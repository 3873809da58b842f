//! The ciphers as values.

use core::fmt;

use aead::array::typenum::Unsigned;
use aead::{KeySizeUser, TagPosition};
use mrae_primitives::internal::{Limits, Mode};

use super::table::with_algorithms;

/// A nonce of any algorithm, followed by bytes that do not count.
pub(crate) type PaddedNonce = [u8; 16];

pub(crate) const MAX_TAG_LEN: usize = 32;

/// How far an algorithm can be relied on.
#[allow(dead_code, reason = "a build may have no family of that kind")]
#[derive(Clone, Copy)]
pub(crate) enum Standing {
    /// A standard that survives a repeated nonce.
    Standard,
    /// A research design that does.
    Research,
    /// A research design that does not.
    NeedsUniqueNonces,
}

/// All that is known of an algorithm without a key.
#[derive(Clone, Copy)]
pub(crate) struct Facts {
    pub(crate) algorithm: Algorithm,
    name: &'static str,
    key_len: usize,
    pub(crate) nonce_len: usize,
    pub(crate) tag_len: usize,
    pub(crate) tag_position: TagPosition,
    pub(crate) limits: Limits,
    standing: Standing,
}

#[allow(dead_code, reason = "unused if no family is enabled")]
impl Facts {
    const fn of<A: Mode + KeySizeUser>(
        algorithm: Algorithm,
        name: &'static str,
        standing: Standing,
    ) -> Self {
        assert!(
            A::NonceSize::USIZE <= size_of::<PaddedNonce>() && A::TagSize::USIZE <= MAX_TAG_LEN
        );
        Self {
            algorithm,
            name,
            key_len: A::KeySize::USIZE,
            nonce_len: A::NonceSize::USIZE,
            tag_len: A::TagSize::USIZE,
            tag_position: A::TAG_POSITION,
            limits: A::LIMITS,
            standing,
        }
    }
}

macro_rules! declare {
    ($($feature:literal {$(
        $(#[$doc:meta])* $variant:ident = $number:literal, $name:literal, $type:ty, $standing:ident $(, $batch:ident)?;
    )+})+) => {
        /// An authenticated cipher, for choosing one at run time. Each needs its family's feature.
        ///
        /// Store its name, which `Display` writes. `FromStr` ignores case, `-`, `_` and space
        /// around the name. All but those that say so are research designs, and
        /// [`is_standard`](Self::is_standard) tells them apart.
        ///
        /// ```
        /// use mrae::{Algorithm, Cipher};
        ///
        /// let algorithm: Algorithm = "AES-256-GCM-SIV".parse()?;
        /// assert_eq!(algorithm.to_string(), "aes256-gcm-siv");
        /// let cipher = Cipher::new(algorithm, &algorithm.generate_key()?)?;
        /// # Ok::<(), mrae::Error>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Algorithm {$($(
            $(#[$doc])*
            #[doc = concat!("\n\nIts name is `", $name, "`.")]
            #[cfg(feature = $feature)]
            $variant = $number,
        )+)+}

        impl Algorithm {
            /// Every algorithm in this build.
            ///
            /// The list can grow with a release, or when any crate in your build turns a feature on,
            /// and so can the longest key. Ask [`Self::key_len`], and assume no bound.
            pub const ALL: &[Self] = &[$($(#[cfg(feature = $feature)] Self::$variant,)+)+];

            #[inline]
            pub(crate) const fn facts(self) -> &'static Facts {
                match self {$($(
                    #[cfg(feature = $feature)]
                    Self::$variant => &const { Facts::of::<$type>(Self::$variant, $name, Standing::$standing) },
                )+)+}
            }
        }
    };
}
with_algorithms!(declare);

impl Algorithm {
    /// The name, such as `aes256-gcm-siv`.
    pub const fn name(self) -> &'static str {
        self.facts().name
    }

    /// Bytes in a key.
    pub const fn key_len(self) -> usize {
        self.facts().key_len
    }

    /// Bytes in a nonce: zero for the deterministic modes, where equal inputs always give equal outputs.
    pub const fn nonce_len(self) -> usize {
        self.facts().nonce_len
    }

    /// Bytes in a tag, which is all that encryption adds.
    pub const fn tag_len(self) -> usize {
        self.facts().tag_len
    }

    /// Whether the tag comes before the ciphertext or after it.
    pub const fn tag_position(self) -> TagPosition {
        self.facts().tag_position
    }

    /// Bytes in the shortest message.
    pub const fn min_message_len(self) -> u64 {
        self.facts().limits.min_message
    }

    /// Bytes in the longest message.
    pub const fn max_message_len(self) -> u64 {
        self.facts().limits.max_message
    }

    /// Bytes in the longest associated data.
    pub const fn max_associated_data_len(self) -> u64 {
        self.facts().limits.max_aad
    }

    /// Whether a repeated nonce reveals only that all inputs repeated. True for all but OPP.
    pub const fn survives_nonce_reuse(self) -> bool {
        !matches!(self.facts().standing, Standing::NeedsUniqueNonces)
    }

    /// Whether it is a standard, and not a research design.
    pub const fn is_standard(self) -> bool {
        matches!(self.facts().standing, Standing::Standard)
    }
}

macro_rules! if_compiled {
    ($feature:literal, $variant:ident) => {{
        #[cfg(feature = $feature)]
        let entry = Ok(Algorithm::$variant);
        #[cfg(not(feature = $feature))]
        let entry = Err($feature);
        entry
    }};
}

/// Those that streams can use, in the order of their ids, which start at 1. One that this build
/// lacks has its feature's name.
pub(crate) const STREAM_ALGORITHMS: [Result<Algorithm, &str>; 5] = [
    if_compiled!("aes-gcm-siv", Aes128GcmSiv),
    if_compiled!("aes-gcm-siv", Aes256GcmSiv),
    if_compiled!("riv", Aes128Riv),
    if_compiled!("riv", Aes256Riv),
    if_compiled!("mem-modes", Mro6),
];

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `scripts/check/features` runs this with the standards alone.
    #[test]
    fn only_the_features_of_research_designs_bring_them() {
        let has_research = cfg!(any(
            feature = "dct",
            feature = "gcm-siv",
            feature = "mem-modes",
            feature = "riv",
            feature = "zmac"
        ));
        assert_eq!(Algorithm::ALL.iter().any(|algorithm| !algorithm.is_standard()), has_research);
    }
}
