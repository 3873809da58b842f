//! Algorithm names as people type them.

use core::str::FromStr;

use crate::base::{Algorithm, Error};

/// What counts in a name. Nothing is guessed beyond that: `aes-256-gcm` is another algorithm.
fn letters(name: &str) -> impl Iterator<Item = u8> {
    name.trim().bytes().filter(|byte| !b"-_".contains(byte)).map(|byte| byte.to_ascii_lowercase())
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|known| letters(known.name()).eq(letters(name)));
        found.copied().ok_or_else(|| Error::UnknownAlgorithm(name.into()))
    }
}
