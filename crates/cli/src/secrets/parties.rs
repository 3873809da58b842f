//! From the parties on the command line to a file's key or its slots.

use mrae::keyring::Keyring;
use mrae::stream::{self, ChunkSealer, FileKey, Options, Party, SlotInfo, Slots};
use mrae::{Error, Key};

use super::passphrase::{Passphrase, Source};
use super::{KeyFile, MasterKey};
use crate::args::{Others, Parties};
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

/// Parties whose files have been read.
pub struct Holders {
    pub key_files: Vec<KeyFile>,
    passphrase: Option<Source>,
}

/// Parties whose secrets are all at hand.
#[derive(Default)]
struct Secrets {
    keyrings: Vec<Keyring>,
    bare_keys: Vec<Key>,
    passphrase: Option<Passphrase>,
}

impl Secrets {
    fn for_opening(files: Vec<KeyFile>) -> Result<Self> {
        let mut secrets = Self::default();
        for file in files {
            match file.bare_key() {
                Some(bytes) => secrets.bare_keys.push(Key::try_from(bytes).about(&file.name)?),
                None => secrets.keyrings.push(file.into_keyring()?),
            }
        }
        Ok(secrets)
    }

    fn for_writing(files: Vec<KeyFile>) -> Result<Self> {
        let usable = |file: KeyFile| {
            let name = file.name.clone();
            let keyring = file.into_keyring()?;
            // Tried alone, so that an error names its file.
            keyring.seal(b"", b"").about(&name).map(|_| keyring)
        };
        Ok(Self {
            keyrings: files.into_iter().map(usable).collect::<Result<_>>()?,
            ..Self::default()
        })
    }

    fn parties(&self) -> Vec<Party<'_>> {
        let passphrase = self.passphrase.as_ref().map(|text| Party::Passphrase(text));
        let bare_keys = self.bare_keys.iter().map(|key| Party::Key(key));
        self.keyrings.iter().map(Party::Keyring).chain(bare_keys).chain(passphrase).collect()
    }

    /// Gives `write` these parties, and the passphrase of `source`.
    fn write_slots<T>(
        mut self,
        source: Option<Source>,
        name: &str,
        write: impl FnOnce(Vec<Party<'_>>) -> std::result::Result<T, Error>,
    ) -> Result<T> {
        self.passphrase = source.as_ref().map(Source::for_writing).transpose()?;
        match (write(self.parties()), source) {
            (Err(Error::Stream(error @ stream::Error::PartyCount(_))), _) => {
                Err(Failure::new(name, error))
            }
            (Err(Error::Stream(error)), Some(source)) => Err(Failure::new(source.name(), error)),
            (written, _) => written.about(name),
        }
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

    /// A new file, with a slot for each of them.
    pub fn start_file(self, context: &[u8], options: Options) -> Result<ChunkSealer> {
        let start = |parties: Vec<Party<'_>>| ChunkSealer::for_parties(&parties, context, options);
        Secrets::for_writing(self.key_files)?.write_slots(self.passphrase, "the key slots", start)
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
    ) -> Result<(FileKey, Slots)> {
        if slots.as_bytes().is_empty() {
            return Err(stream::Error::NoSlots).about(name);
        }
        // Only opening a passphrase's slot shows that it is the one which the user means to replace.
        let needs_passphrase = new.passphrase.is_none() && others != Others::Drop;
        let (key, old) = self.find_key(slots, header, context, name, needs_passphrase)?;
        let secrets = Secrets::for_writing(new.key_files)?;

        // Any new passphrase replaces the old one, so we can refuse before we ask for it.
        let passphrase = new.passphrase.as_ref().map(|_| Party::Passphrase(""));
        let given = old.parties().into_iter().chain(secrets.parties()).chain(passphrase);
        let kept = match (key.other_slots(&Vec::from_iter(given)), others) {
            (_, Others::Drop) => Vec::new(),
            (found, Others::Refuse) if !found.is_empty() => {
                let found =
                    Vec::from_iter(found.iter().map(|(_, slot)| slot.to_string())).join(", ");
                let cause = format!(
                    "it has other parties, who would be locked out; their slots name {found} (unverified); \
                     add --keep-others to keep them, or --drop-others to lock them out"
                );
                return Err(Failure::new(name, cause));
            }
            (found, _) => found,
        };
        let slots = secrets.write_slots(new.passphrase, name, |mut parties| {
            parties.extend(kept.iter().map(|&(position, _)| Party::Kept(position)));
            Slots::new(&key, &parties, context)
        })?;
        Ok((key, slots))
    }

    /// The key of the file `name`.
    pub fn open(self, slots: &Slots, header: &[u8], context: &[u8], name: &str) -> Result<FileKey> {
        self.find_key(slots, header, context, name, false).map(|(key, _)| key)
    }

    /// It also gives the keyrings, and the passphrase if that opened. If a keyring will do, the
    /// passphrase is tried only if the caller `needs_passphrase`.
    fn find_key(
        self,
        slots: &Slots,
        header: &[u8],
        context: &[u8],
        name: &str,
        needs_passphrase: bool,
    ) -> Result<(FileKey, Secrets)> {
        let secrets = Secrets::for_opening(self.key_files)?;
        let mut found = slots.open(header, &secrets.parties(), context);
        let is_worth_trying = slots.list().any(|slot| slot == SlotInfo::Passphrase)
            && Options::from_header(header).is_ok()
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
}
