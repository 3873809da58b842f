//! The ciphers as values.

use alloc::boxed::Box;
use core::fmt;
use core::str::FromStr;

use aead::array::typenum::Unsigned;
use aead::{KeyInit, TagPosition};
use mrae_primitives::internal::{Limits, Mode};

use crate::Error;
use crate::cipher::Erased;

/// What the type behind a name says of itself.
struct Facts {
    name: &'static str,
    key_len: usize,
    nonce_len: usize,
    tag_len: usize,
    tag_position: TagPosition,
    limits: Limits,
}

#[allow(dead_code, reason = "unused if no family is enabled")]
impl Facts {
    const fn of<A: Mode + KeyInit>(name: &'static str) -> Self {
        Self {
            name,
            key_len: A::KeySize::USIZE,
            nonce_len: A::NonceSize::USIZE,
            tag_len: A::TagSize::USIZE,
            tag_position: A::TAG_POSITION,
            limits: A::LIMITS,
        }
    }
}

macro_rules! algorithms {
    ($($feature:literal { $($variant:ident = $number:literal, $name:literal, $type:ty;)+ })+) => {
        /// An authenticated cipher, for choosing one at run time. Each needs its family's feature.
        ///
        /// Store its name, which `Display` and `FromStr` agree on.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Algorithm {$($(
            #[doc = concat!("`", $name, "`")]
            #[cfg(feature = $feature)]
            $variant = $number,
        )+)+}

        impl Algorithm {
            /// Every algorithm in this build.
            pub const ALL: &[Self] = &[$($(#[cfg(feature = $feature)] Self::$variant,)+)+];

            const fn facts(self) -> Facts {
                match self {$($(
                    #[cfg(feature = $feature)]
                    Self::$variant => Facts::of::<$type>($name),
                )+)+}
            }

            #[allow(unused_variables, reason = "unused if no family is enabled")]
            pub(crate) fn with_key(self, key: &[u8]) -> Option<Box<dyn Erased>> {
                match self {$($(
                    #[cfg(feature = $feature)]
                    Self::$variant => Some(Box::new(<$type>::new_from_slice(key).ok()?)),
                )+)+}
            }
        }
    };
}

// The numbers keep `as` casts the same whatever features are on.
algorithms! {
    "gcm-siv" {
        Aes128GcmSiv = 0, "aes128-gcm-siv", mrae_gcm_siv::Aes128GcmSiv;
        Aes256GcmSiv = 1, "aes256-gcm-siv", mrae_gcm_siv::Aes256GcmSiv;
        GcmSiv1Key = 2, "gcm-siv-1key", mrae_gcm_siv::ccs2015::OneKey;
        GcmSiv2Key = 3, "gcm-siv-2key", mrae_gcm_siv::ccs2015::TwoKey;
        GcmSiv3Key = 4, "gcm-siv-3key", mrae_gcm_siv::ccs2015::ThreeKey;
    }
    "riv" {
        Aes128Riv = 5, "aes128-riv", mrae_riv::Aes128Riv;
        Aes256Riv = 6, "aes256-riv", mrae_riv::Aes256Riv;
        Aes128RivCompact = 7, "aes128-riv-compact", mrae_riv::Aes128RivCompact;
        Aes128ClhashSiv = 8, "aes128-clhash-siv", mrae_riv::Aes128ClhashSiv;
        Aes128ClhashSivCompact = 9, "aes128-clhash-siv-compact", mrae_riv::Aes128ClhashSivCompact;
    }
    "dct" {
        Dct = 10, "dct", mrae_dct::Dct;
        DctTag32 = 11, "dct-tag32", mrae_dct::DctTag32;
        DctPsi3 = 12, "dct-psi3", mrae_dct::DctPsi3;
    }
    "zmac" {
        ZaeDeoxys256 = 13, "zae-deoxys256", mrae_zmac::ZaeDeoxys256;
        ZaeDeoxys384 = 14, "zae-deoxys384", mrae_zmac::ZaeDeoxys384;
        ZaeSkinny256 = 15, "zae-skinny256", mrae_zmac::ZaeSkinny256;
        ZaeSkinny384 = 16, "zae-skinny384", mrae_zmac::ZaeSkinny384;
        ZaeDeoxysMixed = 17, "zae-deoxys-mixed", mrae_zmac::ZaeDeoxysMixed;
        ZaeDeoxysKey256 = 18, "zae-deoxys-key256", mrae_zmac::ZaeDeoxysKey256;
    }
    "mem-modes" {
        Opp4 = 19, "opp4", mrae_mem_modes::Opp4;
        Opp6 = 20, "opp6", mrae_mem_modes::Opp6;
        Mro4 = 21, "mro4", mrae_mem_modes::Mro4;
        Mro6 = 22, "mro6", mrae_mem_modes::Mro6;
        Mrs4 = 23, "mrs4", mrae_mem_modes::Mrs4;
        Mrs6 = 24, "mrs6", mrae_mem_modes::Mrs6;
        Mrso4 = 25, "mrso4", mrae_mem_modes::Mrso4;
        Mrso6 = 26, "mrso6", mrae_mem_modes::Mrso6;
    }
}

impl Algorithm {
    /// The name, such as `aes256-gcm-siv`.
    pub const fn name(self) -> &'static str {
        self.facts().name
    }

    /// Bytes in a key.
    pub const fn key_len(self) -> usize {
        self.facts().key_len
    }

    /// Bytes in a nonce: zero for the deterministic modes.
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

    /// Whether it has no nonce, so that equal inputs always give equal outputs.
    pub const fn is_deterministic(self) -> bool {
        self.nonce_len() == 0
    }

    /// Whether a repeated nonce reveals only that all inputs repeated. True for all but OPP.
    pub fn survives_nonce_reuse(self) -> bool {
        !matches!(self.name(), "opp4" | "opp6")
    }

    /// Whether it is a standard, and not a research design.
    pub fn is_standard(self) -> bool {
        matches!(self.name(), "aes128-gcm-siv" | "aes256-gcm-siv")
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|algorithm| algorithm.name() == name);
        found.copied().ok_or_else(|| Error::UnknownAlgorithm(name.into()))
    }
}
