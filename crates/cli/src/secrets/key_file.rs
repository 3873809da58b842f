//! Key files: Tink's JSON keysets, in the clear or under a master keyring; stored keyrings; and bare keys in hex.

use mrae::Error;
use mrae::keyring::{AnyKeyring, EncryptedKeyset, MAX_KEYSET_LEN};
use mrae::stream::Slots;
use zeroize::Zeroizing;

use super::masters::{Masters, Protection};
use super::{hex_key, text};
use crate::failure::{About, Failure, Result};
use crate::files::Input;

/// The largest keyset, in UTF-16 and with room for a byte-order mark.
const MOST_BYTES: u64 = 2 * MAX_KEYSET_LEN as u64 + 1024;

pub struct KeyFile {
    content: Content,
    pub name: String,
}

enum Content {
    Keyring(AnyKeyring, Protection),
    Bare(Zeroizing<Vec<u8>>),
}

impl KeyFile {
    pub fn read(input: &Input, masters: &Masters) -> Result<Self> {
        let (bytes, name) = (text::read(input, MOST_BYTES)?, input.name.clone());
        let content = match Slots::split(&bytes) {
            Err(mrae::stream::Error::NotSlots) => {
                Self::parse(&text::decode(&bytes, &name)?, masters, &name)?
            }
            _ if bytes.is_empty() => Self::parse("", masters, &name)?,
            split => {
                let (keyring, protection) =
                    masters.open_stored(&bytes, &split.about(&name)?.0, &name)?;
                Content::Keyring(keyring, protection)
            }
        };
        Ok(Self { content, name })
    }

    fn parse(text: &str, masters: &Masters, name: &str) -> Result<Content> {
        if !text.trim_start().starts_with('{') {
            return hex_key::parse(text)
                .map(Content::Bare)
                .map_err(|cause| Failure::new(name, cause));
        }
        match (AnyKeyring::from_cleartext_json(text), hex_key::wrapping_of(text)) {
            (Err(Error::Encrypted), _) => {
                let keyset = EncryptedKeyset::from_json(text).about(name)?;
                Ok(Content::Keyring(
                    masters.open_keyset(&keyset, name)?,
                    Protection::EncryptedKeyset,
                ))
            }
            (Err(Error::JsonSyntax { .. }), Some(wrapping)) => Err(Failure::new(name, wrapping)),
            (loaded, _) => Ok(Content::Keyring(loaded.about(name)?, Protection::None)),
        }
    }

    /// The key, if the file has one in hex digits.
    pub fn bare_key(&self) -> Option<&[u8]> {
        match &self.content {
            Content::Bare(key) => Some(key),
            Content::Keyring(..) => None,
        }
    }

    pub fn into_keyring(self) -> Result<AnyKeyring> {
        self.into_parts().map(|(keyring, _)| keyring)
    }

    pub fn into_parts(self) -> Result<(AnyKeyring, Protection)> {
        match self.content {
            Content::Keyring(keyring, protection) => Ok((keyring, protection)),
            Content::Bare(_) => Err(Failure::new(
                &self.name,
                "it is a bare key, and this needs a keyring; run `mrae key new`, and then `mrae key import`",
            )),
        }
    }
}
