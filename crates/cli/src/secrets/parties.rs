//! From the parties on the command line to a file's key or its slots.

use std::cell::OnceCell;

use mrae::keyring::{KeyType, Keyring, PrivateKeyring, PublicKeyring};
use mrae::stream::{self, ChunkSealer, FileKey, Options, Party, SlotInfo, Slots};
use mrae::{Error, Key};

use super::passphrase::{Passphrase, Source};
use super::{KeyFile, Masters};
use crate::args::Parties;
use crate::discretion::FileArg;
use crate::failure::{About, Failure, Result, Status};
use crate::files::Input;

impl Parties {
    pub fn files(&self) -> impl Iterator<Item = &FileArg> {
        self.keys.iter().chain(&self.passphrase_file)
    }

    /// For parties that are to get a slot each.
    pub fn check_count(&self) -> Result<()> {
        let count = self.files().count() + usize::from(self.passphrase);
        if count > Slots::MAX_PARTIES {
            let cause =
                format!("{}; let several share a keyring", stream::Error::PartyCount(count));
            return Err(Failure::new("the command line", cause).with(Status::Usage));
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Opening,
    Writing,
}

/// What a key file had.
enum Keys {
    Symmetric(Keyring),
    Public(PublicKeyring),
    Private(PrivateKeyring),
    Bare(Key),
}

impl Keys {
    fn new(file: KeyFile, purpose: Use) -> Result<Self> {
        let name = file.name.clone();
        if let (Some(bytes), Use::Opening) = (file.bare_key(), purpose) {
            return Key::try_from(bytes).map(Self::Bare).about(&name);
        }
        let keyring = file.into_keyring()?;
        let keys = match keyring.new_key_type() {
            KeyType::HpkePublic => keyring.into_kind().map(Self::Public),
            KeyType::HpkePrivate => keyring.into_kind().map(Self::Private),
            KeyType::AesSiv => {
                let cause = "it is a deterministic keyring, which is not for files; `mrae key new` makes the other kind";
                return Err(Failure::new(&name, cause));
            }
            _ => keyring.into_kind().map(Self::Symmetric),
        };
        // Tried alone, so that an error names its file.
        if let (Ok(Self::Symmetric(keyring)), Use::Writing) = (&keys, purpose) {
            keyring.seal(b"", b"").about(&name)?;
        }
        keys.about(&name)
    }

    fn party(&self) -> Party<'_> {
        match self {
            Self::Symmetric(keyring) => Party::Keyring(keyring),
            Self::Public(keyring) => Party::Public(keyring),
            Self::Private(keyring) => Party::Private(keyring),
            Self::Bare(key) => Party::Key(key),
        }
    }
}

/// Parties whose files have been read.
pub struct Holders {
    keys: Vec<Keys>,
    source: Option<Source>,
    /// What the source gave, so that it is asked once for any number of files.
    readings: OnceCell<Vec<Passphrase>>,
}

impl Holders {
    pub fn load(parties: &Parties, masters: &Masters, purpose: Use) -> Result<Self> {
        let read = |file| Keys::new(KeyFile::read(&Input::open(file)?, masters)?, purpose);
        Ok(Self {
            keys: parties.keys.iter().map(read).collect::<Result<_>>()?,
            source: Source::of(parties.passphrase, parties.passphrase_file.as_ref())?,
            readings: OnceCell::new(),
        })
    }

    pub fn keys(&self) -> impl Iterator<Item = Party<'_>> {
        self.keys.iter().map(Keys::party)
    }

    pub fn has_passphrase(&self) -> bool {
        self.source.is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty() && !self.has_passphrase()
    }

    fn readings(
        &self,
        read: impl FnOnce(&Source) -> Result<Vec<Passphrase>>,
    ) -> Result<&[Passphrase]> {
        if let (Some(source), None) = (&self.source, self.readings.get()) {
            _ = self.readings.set(read(source)?);
        }
        Ok(self.readings.get().map_or(&[], Vec::as_slice))
    }

    /// All of them, to get a slot each.
    pub fn for_writing(&self) -> Result<Vec<Party<'_>>> {
        let passphrase = self.readings(|source| Ok(vec![source.for_writing()?]))?;
        Ok(self.keys().chain(passphrase.iter().map(|text| Party::Passphrase(text))).collect())
    }

    /// For a call that wrote their slots: a passphrase that is refused is the fault of its source.
    pub fn blame<T>(&self, result: std::result::Result<T, Error>, name: &str) -> Result<T> {
        match (result, &self.source) {
            (Err(Error::Stream(error @ stream::Error::PartyCount(_))), _) => {
                Err(Failure::new(name, error))
            }
            (Err(Error::Stream(error)), Some(source)) => Err(Failure::new(source.name(), error)),
            (result, _) => result.about(name),
        }
    }

    /// A new file, with a slot for each of them.
    pub fn start_file(&self, context: &[u8], options: Options) -> Result<ChunkSealer> {
        self.blame(
            ChunkSealer::for_parties(&self.for_writing()?, context, options),
            "the key slots",
        )
    }

    /// The key of the file `name`.
    pub fn open(
        &self,
        slots: &Slots,
        header: &[u8],
        context: &[u8],
        name: &str,
    ) -> Result<FileKey> {
        self.find_key(slots, header, context, name, false).map(|(key, _)| key)
    }

    /// It also gives the keys, and the passphrase if that opened. If a key will do, the passphrase is
    /// tried only if the caller `needs_passphrase`.
    pub fn find_key(
        &self,
        slots: &Slots,
        header: &[u8],
        context: &[u8],
        name: &str,
        needs_passphrase: bool,
    ) -> Result<(FileKey, Vec<Party<'_>>)> {
        let keys = Vec::from_iter(self.keys());
        let mut found = slots.open(header, &keys, context);
        let is_worth_trying = slots.list().any(|slot| slot == SlotInfo::Passphrase)
            && Options::from_header(header).is_ok()
            && (found.is_err() || needs_passphrase);
        if let Some(source) = self.source.as_ref().filter(|_| is_worth_trying) {
            for reading in self.readings(|source| source.for_opening("Passphrase: "))? {
                let party = Party::Passphrase(reading);
                match (slots.open(header, &[party], context), &found) {
                    (Ok(key), _) => return Ok((key, [&keys[..], &[party]].concat())),
                    (
                        failure,
                        Err(Error::NoSlotOpens(_) | Error::Stream(stream::Error::PublicCannotOpen)),
                    ) => found = failure,
                    // What a key found says more.
                    _ => {}
                }
            }
            source.check_after_failure()?;
        }
        found.map(|key| (key, keys)).about(name)
    }
}
