//! Key files: Tink's JSON keysets, in the clear or under a master keyring, and bare keys in hex.

use mrae::Error;
use mrae::keyring::{DeterministicKeyring, EncryptedKeyset, KeyFault, Keyring};
use zeroize::Zeroizing;

use super::{hex_key, text};
use crate::args::Master;
use crate::failure::{About, Failure, Result, Status};
use crate::files::Input;

/// The largest keyset, in UTF-16 and with room for a byte-order mark.
const MOST_BYTES: u64 = (8 << 20) + 1024;

pub enum AnyKeyring {
    Randomised(Keyring),
    Deterministic(DeterministicKeyring),
}

/// Evaluates one expression for whichever kind of keyring it is.
macro_rules! either {
    ($any:expr, $keyring:ident => $body:expr) => {
        match $any {
            AnyKeyring::Randomised($keyring) => $body,
            AnyKeyring::Deterministic($keyring) => $body,
        }
    };
}
pub(crate) use either;

impl AnyKeyring {
    /// Only its keys tell which kind a keyset is.
    fn load(
        randomised: std::result::Result<Keyring, Error>,
        deterministic: impl FnOnce() -> std::result::Result<DeterministicKeyring, Error>,
    ) -> std::result::Result<Self, Error> {
        match randomised {
            Err(Error::UnusableKey { fault: KeyFault::WrongType, type_name, .. })
                if type_name.as_deref() == Some("AesSivKey") =>
            {
                deterministic().map(Self::Deterministic)
            }
            loaded => loaded.map(Self::Randomised),
        }
    }

    /// The content of its file.
    pub fn to_json(
        &self,
        master: Option<&MasterKey>,
    ) -> std::result::Result<Zeroizing<String>, Error> {
        Ok(Zeroizing::new(either!(self, keyring => match master {
            Some(master) => keyring.to_encrypted(&master.keyring, master.context.as_bytes())?.to_json(),
            None => keyring.to_cleartext_json().to_string(),
        })))
    }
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
        let (master, context) = (&self.keyring, self.context.as_bytes());
        let loaded = AnyKeyring::load(Keyring::from_encrypted(keyset, master, context), || {
            DeterministicKeyring::from_encrypted(keyset, master, context)
        });
        let cause = match loaded {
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
        let cleartext = AnyKeyring::load(Keyring::from_cleartext_json(&text), || {
            DeterministicKeyring::from_cleartext_json(&text)
        });
        let (keyring, is_encrypted) = match (cleartext, master) {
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
        match self.into_any_keyring()? {
            AnyKeyring::Randomised(keyring) => Ok(keyring),
            AnyKeyring::Deterministic(_) => Err(Failure::new(
                &name,
                "it is a deterministic keyring, which is not for files; `mrae key new` makes the other kind",
            )),
        }
    }
}
