//! Key files: Tink's JSON keysets, in the clear or under a master keyring, and bare keys in hex.

use mrae::Error;
use mrae::keyring::{AnyKeyring, EncryptedKeyset, KeyFault, Keyring, MAX_KEYSET_LEN};
use zeroize::Zeroizing;

use super::{hex_key, text};
use crate::args::Master;
use crate::failure::{About, Failure, Result, Status};
use crate::files::Input;

/// The largest keyset, in UTF-16 and with room for a byte-order mark.
const MOST_BYTES: u64 = 2 * MAX_KEYSET_LEN as u64 + 1024;

/// The content of a keyring's file.
pub fn keyset_json(
    keyring: &AnyKeyring,
    master: Option<&MasterKey>,
) -> std::result::Result<Zeroizing<String>, Error> {
    Ok(Zeroizing::new(match master {
        Some(master) => keyring.to_encrypted(&master.keyring, master.context.as_bytes())?.to_json(),
        None => keyring.to_cleartext_json().to_string(),
    }))
}

pub struct MasterKey {
    keyring: Keyring,
    context: String,
    name: String,
}

impl MasterKey {
    pub fn load(args: &Master) -> Result<Option<Self>> {
        let Some(file) = &args.file else { return Ok(None) };
        let file = KeyFile::read(&Input::open(file)?, None)?;
        let (name, context) = (file.name.clone(), args.context.clone().unwrap_or_default());
        Ok(Some(Self { keyring: file.into_keyring()?, context, name }))
    }

    /// Refuses a master that opened none of `files`, since its user believes that they are protected.
    pub fn check_used<'a>(
        master: Option<&Self>,
        mut files: impl Iterator<Item = &'a KeyFile>,
    ) -> Result<()> {
        match master {
            Some(master) if !files.any(|file| file.is_encrypted) => Err(Failure::new(
                &master.name,
                "no given key file is encrypted; leave out --master",
            )
            .with(Status::Usage)),
            _ => Ok(()),
        }
    }

    fn open(&self, keyset: &EncryptedKeyset, name: &str) -> Result<AnyKeyring> {
        let cause = match AnyKeyring::from_encrypted(keyset, &self.keyring, self.context.as_bytes())
        {
            Err(Error::Authentication | Error::TooShort) => "check --master-context, and --master",
            Err(Error::Key { fault: KeyFault::NotFound, .. }) => "check --master",
            Err(Error::Key { fault: KeyFault::Disabled, .. }) => "its key is disabled there",
            loaded => return loaded.about(name),
        };
        Err(Failure::new(name, format!("{} does not open it; {cause}", self.name)))
    }
}

pub struct KeyFile {
    content: Content,
    is_encrypted: bool,
    pub name: String,
}

enum Content {
    Keyring(AnyKeyring),
    Bare(Zeroizing<Vec<u8>>),
}

impl KeyFile {
    pub fn read(input: &Input, master: Option<&MasterKey>) -> Result<Self> {
        let name = input.name.clone();
        let text = text::decode(&text::read(input, MOST_BYTES)?, &name)?;
        if !text.trim_start().starts_with('{') {
            let key = hex_key::parse(&text).map_err(|cause| Failure::new(&name, cause))?;
            return Ok(Self { content: Content::Bare(key), is_encrypted: false, name });
        }
        let (keyring, is_encrypted) = match (AnyKeyring::from_cleartext_json(&text), master) {
            (Err(Error::Encrypted), Some(master)) => {
                (master.open(&EncryptedKeyset::from_json(&text).about(&name)?, &name)?, true)
            }
            (Err(Error::Encrypted), None) => {
                return Err(Failure::new(
                    &name,
                    "it is encrypted; give --master with the keyring that opens it, which must be in the clear",
                ));
            }
            (Err(Error::JsonSyntax { .. }), _) if hex_key::wrapping_of(&text).is_some() => {
                return Err(Failure::new(&name, hex_key::wrapping_of(&text).unwrap_or_default()));
            }
            (loaded, _) => (loaded.about(&name)?, false),
        };
        Ok(Self { content: Content::Keyring(keyring), is_encrypted, name })
    }

    /// The key, if the file has one in hex digits.
    pub fn bare_key(&self) -> Option<&[u8]> {
        match &self.content {
            Content::Bare(key) => Some(key),
            Content::Keyring(_) => None,
        }
    }

    pub fn into_any_keyring(self) -> Result<AnyKeyring> {
        match self.content {
            Content::Keyring(keyring) => Ok(keyring),
            Content::Bare(_) => Err(Failure::new(
                &self.name,
                "it is a bare key, and this needs a keyring; run `mrae key new`, and then `mrae key import`",
            )),
        }
    }

    /// A keyring that can wrap keys.
    pub fn into_keyring(self) -> Result<Keyring> {
        let name = self.name.clone();
        self.into_any_keyring()?.into_kind().map_err(|_| {
            Failure::new(
                &name,
                "it is a deterministic keyring, which is not for files; `mrae key new` makes the other kind",
            )
        })
    }
}
