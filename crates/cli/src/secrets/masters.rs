//! What key files are under: a master keyring, a passphrase, or both.

use std::cell::{Cell, RefCell};

use mrae::keyring::{AnyKeyring, EncryptedKeyset, KeyFault, Keyring};
use mrae::stream::{Party, SlotInfo, Slots};
use mrae::{Error, ErrorKind};
use zeroize::Zeroizing;

use super::KeyFile;
use super::passphrase::{Passphrase, Source};
use crate::args::Master;
use crate::discretion::FileArg;
use crate::failure::{About, Failure, Result, Status, plain};
use crate::files::Input;

/// How a keyring is kept in its file.
pub enum Protection {
    None,
    EncryptedKeyset,
    /// With the file's bytes, and the passphrase if that opened it.
    Stored(Vec<u8>, Option<Passphrase>),
}

impl Master {
    pub fn files(&self) -> impl Iterator<Item = &FileArg> {
        self.file.iter().chain(&self.passphrase_file)
    }
}

#[derive(Default)]
pub struct Masters {
    /// With the name of its file.
    keyring: Option<(Keyring, String)>,
    source: Option<Source>,
    context: Option<String>,
    /// Those that have opened a key file, and may open the next without a question.
    known: RefCell<Vec<Passphrase>>,
    is_used: Cell<bool>,
}

fn wrong_usage(cause: &str) -> Failure {
    Failure::new("the command line", cause).with(Status::Usage)
}

impl Masters {
    pub fn load(args: &Master) -> Result<Self> {
        let source = Source::of(args.passphrase, args.passphrase_file.as_ref())?;
        let mut masters = Self { source, context: args.context.clone(), ..Self::default() };
        if let Some(file) = &args.file {
            let keyring = KeyFile::read(&Input::open(file)?, &masters)?.into_keyring()?.into_kind();
            let cause =
                "a master keyring must be of the kind that `mrae key new` makes without an option";
            masters.keyring =
                Some((keyring.map_err(|_| Failure::new(&file.name, cause))?, file.name.clone()));
            masters.is_used.set(false);
        }
        Ok(masters)
    }

    /// Runs `read`. Masters that open no key file are refused, since their user believes that it is protected.
    pub fn with<T>(args: &Master, read: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let masters = Self::load(args)?;
        read(&masters).and_then(|result| masters.check_used().map(|()| result))
    }

    pub fn check_used(&self) -> Result<()> {
        let is_given = self.keyring.is_some() || self.source.is_some() || self.context.is_some();
        match is_given && !self.is_used.get() {
            true => Err(wrong_usage(
                "no given key file is encrypted; leave out --master and its options",
            )),
            false => Ok(()),
        }
    }

    fn context(&self) -> &[u8] {
        self.context.as_deref().unwrap_or_default().as_bytes()
    }

    fn parties<'a>(&'a self, passphrase: Option<&'a Passphrase>) -> Vec<Party<'a>> {
        let keyring = self.keyring.iter().map(|(keyring, _)| Party::Keyring(keyring));
        keyring.chain(passphrase.map(|text| Party::Passphrase(text))).collect()
    }

    pub(super) fn open_keyset(&self, keyset: &EncryptedKeyset, name: &str) -> Result<AnyKeyring> {
        let Some((master, master_name)) = &self.keyring else {
            return Err(Failure::new(
                name,
                "it is encrypted; give --master with the keyring that opens it, which cannot itself need --master",
            ));
        };
        self.is_used.set(true);
        let cause = match AnyKeyring::from_encrypted(keyset, master, self.context()) {
            Err(Error::Authentication | Error::TooShort) => "check --master-context, and --master",
            Err(Error::Key { fault: KeyFault::NotFound, .. }) => "check --master",
            Err(Error::Key { fault: KeyFault::Disabled, .. }) => "its key is disabled there",
            loaded => return loaded.about(name),
        };
        Err(Failure::new(name, format!("{master_name} does not open it; {cause}")))
    }

    pub(super) fn open_stored(
        &self,
        bytes: &[u8],
        slots: &Slots,
        name: &str,
    ) -> Result<(AnyKeyring, Protection)> {
        self.is_used.set(true);
        let load = |parties: &[Party<'_>]| AnyKeyring::from_stored(bytes, parties, self.context());
        let is_locked = |error: &Error| {
            matches!(error.kind(), ErrorKind::KeyUnavailable | ErrorKind::WrongContext)
        };
        let (mut loaded, mut passphrase) = (load(&self.parties(None)), None);

        // One that is given is tried even if the keyring will do, since a change needs all the parties.
        let is_wanted = loaded.as_ref().map_or_else(is_locked, |_| self.source.is_some());
        if is_wanted && slots.list().any(|slot| slot == SlotInfo::Passphrase) {
            let source = self.source.as_ref().unwrap_or(&Source::Terminal);
            let opens = |text: Passphrase| match load(&[Party::Passphrase(&text)]) {
                Err(error) if is_locked(&error) => None,
                result => Some((result, text)),
            };
            let mut found = self.known.borrow().iter().cloned().find_map(opens);
            if found.is_none() {
                found = source
                    .for_opening(&format!("Passphrase of {}: ", plain(name)))?
                    .into_iter()
                    .find_map(opens);
                self.known.borrow_mut().extend(found.as_ref().map(|(_, text)| text.clone()));
            }
            match found {
                Some((result, text)) => (loaded, passphrase) = (result, Some(text)),
                None => source.check_after_failure()?,
            }
        }
        match loaded {
            Err(error) if is_locked(&error) => {
                let cause = format!(
                    "{error}; check the passphrase, --master and --master-context, and that this is a key file"
                );
                Err(Failure::new(name, cause).with(Status::Locked))
            }
            Err(error) if error.kind() == ErrorKind::Damaged => {
                Err(Failure::new(name, "this key file is damaged or cut; use another copy"))
            }
            loaded => Ok((loaded.about(name)?, Protection::Stored(bytes.into(), passphrase))),
        }
    }

    /// The content of a new key file, under all that was given.
    pub fn protect_new(&self, keyring: &AnyKeyring, name: &str) -> Result<Zeroizing<Vec<u8>>> {
        match (&self.source, &self.keyring, &self.context) {
            (Some(source), ..) => match keyring
                .to_stored(&self.parties(Some(&source.for_writing()?)), self.context())
            {
                Err(Error::Stream(refusal)) => Err(Failure::new(source.name(), refusal)),
                stored => stored.map(Zeroizing::new).about(name),
            },
            (_, Some(_), _) => self.protect(keyring, &Protection::EncryptedKeyset).about(name),
            (.., Some(_)) => {
                Err(wrong_usage("--master-context needs --master or --master-passphrase"))
            }
            _ => self.protect(keyring, &Protection::None).about(name),
        }
    }

    /// The content of a key file that has changed.
    pub fn protect(
        &self,
        keyring: &AnyKeyring,
        protection: &Protection,
    ) -> std::result::Result<Zeroizing<Vec<u8>>, Error> {
        Ok(Zeroizing::new(match protection {
            Protection::None => keyring.to_cleartext_json().as_bytes().into(),
            Protection::EncryptedKeyset => {
                let (master, _) = self.keyring.as_ref().expect("such a keyset has a master");
                keyring.to_encrypted(master, self.context())?.to_json().into()
            }
            Protection::Stored(old, passphrase) => {
                keyring.replace_stored(old, &self.parties(passphrase.as_ref()), self.context())?
            }
        }))
    }
}
