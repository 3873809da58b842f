//! From the parties on the command line to a file's key or its slots.

use std::path::Path;

use mrae::keyring::{self, Keyring};
use mrae::stream::{ChunkOpener, Party, SlotInfo, Slots};
use mrae::{Error, Key};

use super::passphrase::{self, Passphrase};
use super::{KeyFile, MasterKey};
use crate::args::Parties;
use crate::failure::{About, Failure, Result, Status, tell};
use crate::files::{Input, input_name};

const MOST_PARTIES: usize = 16;

impl Parties {
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.keys.iter().chain(&self.passphrase_file).map(AsRef::as_ref)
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

/// Parties whose files have been read. The terminal is asked only when a passphrase is needed.
pub struct Holders {
    pub key_files: Vec<KeyFile>,
    /// With the name of its file.
    passphrase: Option<(Passphrase, String)>,
    may_ask: bool,
}

impl Holders {
    pub fn load(parties: &Parties, master: Option<&MasterKey>) -> Result<Self> {
        let key_files = parties.keys.iter().map(|path| KeyFile::read(&Input::open(path)?, master));
        let passphrase = parties
            .passphrase_file
            .as_ref()
            .map(|path| Ok((passphrase::read(path)?, input_name(path))));
        Ok(Self {
            key_files: key_files.collect::<Result<_>>()?,
            passphrase: passphrase.transpose()?,
            may_ask: parties.passphrase,
        })
    }

    /// A slot for each of them.
    pub fn wrap(self, key: &Key, context: &[u8]) -> Result<Slots> {
        let usable = |file: KeyFile| {
            let name = file.name.clone();
            let keyring = file.into_keyring()?;
            // Tried alone, so that an error names its file.
            keyring.seal(b"", b"").about(&name).map(|_| keyring)
        };
        let keyrings = self.key_files.into_iter().map(usable).collect::<Result<Vec<_>>>()?;
        let passphrase = match self.passphrase {
            Some((text, name)) if passphrase::has_invisible_part(&text) => {
                return Err(Failure::new(
                    &name,
                    "the passphrase has white space at an end, or a tab or other control character; remove that",
                ));
            }
            Some((text, _)) => Some(text),
            None => self.may_ask.then(passphrase::ask_for_new).transpose()?,
        };
        let mut parties = Vec::from_iter(keyrings.iter().map(Party::Keyring));
        parties.extend(passphrase.as_ref().map(|text| Party::Passphrase(text)));
        Slots::new(key, &parties, context).about("the key slots")
    }

    /// The key of the file `name`, from its slots.
    pub fn unwrap(self, slots: &Slots, header: &[u8], context: &[u8], name: &str) -> Result<Key> {
        let (_, keyrings) = sort_by_kind(self.key_files)?;
        let mut found =
            slots.open(header, &Vec::from_iter(keyrings.iter().map(Party::Keyring)), context);
        if matches!(found, Err(Error::NoSlotOpens(_)))
            && slots.list().any(|slot| slot == SlotInfo::Passphrase)
        {
            let open = |text: &str| slots.open(header, &[Party::Passphrase(text)], context);
            if let Some((text, file)) = &self.passphrase {
                found = open(text);
                if found.is_err() && passphrase::has_invisible_part(text) {
                    tell(
                        file,
                        "all white space in its line counts as part of the passphrase, at the ends too",
                    );
                }
            } else if self.may_ask {
                found = open(&passphrase::ask("Passphrase: ")?);
            }
        }
        if found.is_err() {
            let is_named = |id| slots.list().any(|slot| slot == SlotInfo::Keyring(Some(id)));
            for key in keyrings.iter().flat_map(Keyring::keys) {
                if key.status == keyring::Status::Disabled && is_named(key.id) {
                    tell(
                        name,
                        format!(
                            "it names key {}, which is disabled; `mrae key enable` undoes that",
                            key.id
                        ),
                    );
                }
            }
        }
        found.about(name)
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
