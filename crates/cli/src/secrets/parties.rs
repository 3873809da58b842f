//! From the parties on the command line to a file's key or its slots.

use mrae::keyring::Keyring;
use mrae::stream::{self, ChunkOpener, Others, Party, SlotInfo, Slots};
use mrae::{Error, Key};

use super::passphrase::{Passphrase, Source};
use super::{KeyFile, MasterKey};
use crate::args::Parties;
use crate::discretion::FileArg;
use crate::failure::{About, Failure, Result, Status};
use crate::files::Input;

const MOST_PARTIES: usize = 16;

impl Parties {
    pub fn files(&self) -> impl Iterator<Item = &FileArg> {
        self.keys.iter().chain(&self.passphrase_file)
    }

    /// For parties that are to get a slot each.
    pub fn check_count(&self) -> Result<()> {
        let count = self.files().count() + usize::from(self.passphrase);
        if count > MOST_PARTIES {
            let cause = format!(
                "a file has at most {MOST_PARTIES} parties, not {count}; let several share a keyring"
            );
            return Err(Failure::new("the command line", cause).with(Status::Usage));
        }
        Ok(())
    }
}

/// Parties whose files have been read.
pub struct Holders {
    pub key_files: Vec<KeyFile>,
    passphrase: Option<Source>,
}

/// Parties whose secrets are all at hand.
struct Secrets {
    keyrings: Vec<Keyring>,
    passphrase: Option<Passphrase>,
}

impl Secrets {
    fn parties(&self) -> Vec<Party<'_>> {
        let passphrase = self.passphrase.as_ref().map(|text| Party::Passphrase(text));
        self.keyrings.iter().map(Party::Keyring).chain(passphrase).collect()
    }
}

impl Holders {
    pub fn load(parties: &Parties, master: Option<&MasterKey>) -> Result<Self> {
        let key_files = parties.keys.iter().map(|file| KeyFile::read(&Input::open(file)?, master));
        let key_files = key_files.collect::<Result<_>>()?;
        let from_file = parties.passphrase_file.as_ref().map(Source::read).transpose()?;
        Ok(Self {
            key_files,
            passphrase: from_file.or(parties.passphrase.then_some(Source::Terminal)),
        })
    }

    /// A slot for each of them.
    pub fn wrap(self, key: &Key, context: &[u8]) -> Result<Slots> {
        self.write_slots("the key slots", |parties| Slots::new(key, parties, context))
    }

    /// The key of the file `name`, and slots in which the `new` parties replace these.
    pub fn rewrap(
        self,
        slots: &Slots,
        header: &[u8],
        new: Self,
        others: Others,
        context: &[u8],
        name: &str,
    ) -> Result<(Key, Slots)> {
        // Only opening a passphrase's slot shows that it is the one which the user means to replace.
        let needs_passphrase = new.passphrase.is_none() && others != Others::Drop;
        let (key, old) = self.open(slots, header, context, name, needs_passphrase)?;
        let rewrap = |new: &[Party<'_>]| slots.rewrap(&key, &old.parties(), new, others, context);
        new.write_slots(name, rewrap).map(|slots| (key, slots))
    }

    fn write_slots(
        self,
        name: &str,
        write: impl FnOnce(&[Party<'_>]) -> std::result::Result<Slots, Error>,
    ) -> Result<Slots> {
        let usable = |file: KeyFile| {
            let name = file.name.clone();
            let keyring = file.into_keyring()?;
            // Tried alone, so that an error names its file.
            keyring.seal(b"", b"").about(&name).map(|_| keyring)
        };
        let keyrings = self.key_files.into_iter().map(usable).collect::<Result<_>>()?;
        let passphrase = self.passphrase.as_ref().map(Source::for_writing).transpose()?;
        write(&Secrets { keyrings, passphrase }.parties()).or_else(|error| {
            match (error, &self.passphrase) {
                (Error::Stream(error @ stream::Error::SlotCount(_)), _) => {
                    Err(Failure::new(name, error))
                }
                (Error::Stream(error), Some(source)) => Err(Failure::new(source.name(), error)),
                (error, _) => Err(error).about(name),
            }
        })
    }

    /// The key of the file `name`, from its slots.
    pub fn unwrap(self, slots: &Slots, header: &[u8], context: &[u8], name: &str) -> Result<Key> {
        self.open(slots, header, context, name, false).map(|(key, _)| key)
    }

    /// It also gives the keyrings, and the passphrase if that opened. If a keyring will do, the
    /// passphrase is tried only if the caller `needs_passphrase`.
    fn open(
        self,
        slots: &Slots,
        header: &[u8],
        context: &[u8],
        name: &str,
        needs_passphrase: bool,
    ) -> Result<(Key, Secrets)> {
        let secrets = Secrets { keyrings: sort_by_kind(self.key_files)?.1, passphrase: None };
        let mut found = slots.open(header, &secrets.parties(), context);
        let is_worth_trying = slots.list().any(|slot| slot == SlotInfo::Passphrase)
            && stream::Options::from_header(header).is_ok()
            && (found.is_err() || needs_passphrase);
        if let Some(source) = self.passphrase.filter(|_| is_worth_trying) {
            for reading in source.for_opening()? {
                match slots.open(header, &[Party::Passphrase(&reading)], context) {
                    Ok(key) => return Ok((key, Secrets { passphrase: Some(reading), ..secrets })),
                    // What a keyring found says more.
                    Err(error) if matches!(found, Err(Error::NoSlotOpens(_))) => found = Err(error),
                    Err(_) => {}
                }
            }
            source.check_after_failure()?;
        }
        found.map(|key| (key, secrets)).about(name)
    }

    /// The key of the file `name`, which is a stream with no slots.
    pub fn find_bare_key(self, header: &[u8], context: &[u8], name: &str) -> Result<Key> {
        let (mut keys, keyrings) = sort_by_kind(self.key_files)?;
        keys.extend(
            keyrings.iter().filter_map(|keyring| keyring.imported_stream_key(header, context).ok()),
        );
        let opener = ChunkOpener::with_keys(header, &keys, context).about(name)?;
        Ok(keys.swap_remove(opener.key_index()))
    }
}

fn sort_by_kind(files: Vec<KeyFile>) -> Result<(Vec<Key>, Vec<Keyring>)> {
    let (mut keys, mut keyrings) = (Vec::new(), Vec::new());
    for file in files {
        match file.bare_key() {
            Some(bytes) => keys.push(Key::try_from(bytes).about(&file.name)?),
            None => keyrings.push(file.into_keyring()?),
        }
    }
    Ok((keys, keyrings))
}
