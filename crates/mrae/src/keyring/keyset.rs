//! The keys of a keyring, and the rules that hold for them from loading on.

use alloc::vec::Vec;

use rustc_hash::FxHashMap;

use super::entry::{Entry, unverified_key_id};
use super::key_cipher::KeyCipher;
use super::kind::Kind;
use super::{
    Error, KeyFault, KeyInfo, KeyType, Prefix, Status, check_count, check_len, json, proto,
};
use crate::batch::requests::Input;
use crate::batch::{EncryptedBatch, Front};
use crate::memory::random;

/// The ids differ, the primary is enabled, and every form of it is within the limits.
#[derive(Clone)]
pub(super) struct Keyset {
    pub(super) kind: Kind,
    /// In the stored order. The fields below have positions in it.
    keys: Vec<Entry>,
    primary: usize,
    by_id: FxHashMap<u32, usize>,
    enabled_raw: Vec<usize>,
}

impl Keyset {
    fn empty(kind: Kind) -> Self {
        Self {
            kind,
            keys: Vec::new(),
            primary: 0,
            by_id: FxHashMap::default(),
            enabled_raw: Vec::new(),
        }
    }

    pub(super) fn generate(kind: Kind) -> Result<Self, Error> {
        let mut keyset = Self::empty(kind);
        keyset.add().map(|_| keyset)
    }

    /// Without a `kind`, it has that of its primary.
    pub(super) fn load(stored: proto::Keyset, kind: Option<Kind>) -> Result<Self, Error> {
        if stored.key.is_empty() {
            return Err(Error::NoKeys);
        }
        check_len(json::write::len_bound(&stored.key))?;
        let primary = stored.key.iter().find(|key| key.key_id == stored.primary_key_id);
        let kind = kind.unwrap_or_else(|| Kind::of(primary.and_then(proto::Key::key_type)));
        let mut keyset = Self::empty(kind);
        for key in stored.key {
            let id = key.key_id;
            if keyset.by_id.contains_key(&id) {
                return Err(KeyFault::Repeated.of(id));
            }
            keyset.push(Entry::new(key, kind)?);
        }
        let id = stored.primary_key_id;
        keyset.primary = keyset.position(id).map_err(|_| KeyFault::PrimaryMissing.of(id))?;
        match keyset.primary().status {
            Status::Enabled => Ok(keyset),
            _ => Err(KeyFault::NotEnabled.of(id)),
        }
    }

    pub(super) fn store(&self) -> proto::Keyset {
        let key = self.keys.iter().map(|key| key.stored.clone()).collect();
        proto::Keyset { primary_key_id: self.primary().id(), key }
    }

    pub(super) fn add(&mut self) -> Result<u32, Error> {
        // The seed of a private key is as long as the key of `Kind::facts`.
        let secret = self.kind.facts().algorithm.generate_key()?;
        self.import(None, self.kind.new_key_type(), Prefix::Tink, &secret)
    }

    pub(super) fn import(
        &mut self,
        id: Option<u32>,
        key_type: KeyType,
        prefix: Prefix,
        secret: &[u8],
    ) -> Result<u32, Error> {
        if self.kind == Kind::Public {
            return Err(Error::PublicOnly);
        }
        let refusal = || Error::Import(key_type, secret.len());
        let key_data = match key_type {
            #[cfg(feature = "public-key")]
            KeyType::HpkePrivate => super::hpke_key::from_seed(secret).ok_or_else(refusal)?,
            _ => proto::KeyData::new(key_type, secret),
        };
        let id = match id {
            Some(id) if self.by_id.contains_key(&id) => return Err(KeyFault::Repeated.of(id)),
            Some(id) => id,
            None => {
                self.new_id(|| Ok(u32::from_le_bytes(crate::memory::random::generate_key()?)))?
            }
        };
        let stored = proto::Key {
            key_data: Some(key_data),
            status: Status::Enabled as i32,
            key_id: id,
            output_prefix_type: prefix as i32,
        };
        let key = Entry::new(stored, self.kind).map_err(|_| refusal())?;
        check_count(self.keys.len() + 1)?;
        check_len(json::write::len_bound(self.keys.iter().chain([&key]).map(|key| &key.stored)))?;
        self.push(key);
        Ok(id)
    }

    /// Above 0 and below 2^31, so that a reader with signed numbers has nothing to get wrong.
    fn new_id(&self, mut random: impl FnMut() -> Result<u32, Error>) -> Result<u32, Error> {
        loop {
            let id = random()? >> 1;
            if id != 0 && !self.by_id.contains_key(&id) {
                return Ok(id);
            }
        }
    }

    pub(super) fn make_primary(&mut self, id: u32) -> Result<(), Error> {
        let position = self.position(id)?;
        match &self.keys[position] {
            key if key.status != Status::Enabled => return Err(KeyFault::NotEnabled.of(id)),
            key if matches!(key.cipher, Some(KeyCipher::OnlyOpens(..))) => {
                return Err(key.stored.unusable(KeyFault::OnlyOpens));
            }
            _ => self.primary = position,
        }
        Ok(())
    }

    /// The key goes through the checks of loading again, with its new status.
    pub(super) fn set_status(&mut self, id: u32, status: Status) -> Result<(), Error> {
        let position = if status == Status::Enabled {
            self.position(id)?
        } else {
            self.position_unless_primary(id)?
        };
        let key = &mut self.keys[position];
        if key.status == Status::Destroyed {
            return Err(KeyFault::Destroyed.of(id));
        }
        let stored = proto::Key { status: status as i32, ..key.stored.clone() };
        *key = Entry::new(stored, self.kind)?;
        self.index_again(self.primary().id());
        Ok(())
    }

    pub(super) fn remove(&mut self, id: u32) -> Result<(), Error> {
        let (position, primary) = (self.position_unless_primary(id)?, self.primary().id());
        if self.keys[position].status == Status::Enabled {
            return Err(KeyFault::StillEnabled.of(id));
        }
        self.keys.remove(position);
        self.index_again(primary);
        Ok(())
    }

    fn push(&mut self, key: Entry) {
        self.by_id.insert(key.id(), self.keys.len());
        if key.status == Status::Enabled && key.prefix == Prefix::Raw {
            self.enabled_raw.push(self.keys.len());
        }
        self.keys.push(key);
    }

    fn index_again(&mut self, primary: u32) {
        let old = core::mem::replace(self, Self::empty(self.kind));
        old.keys.into_iter().for_each(|key| self.push(key));
        self.primary = self.by_id[&primary];
    }

    fn position(&self, id: u32) -> Result<usize, Error> {
        self.by_id.get(&id).copied().ok_or(KeyFault::NotFound.of(id))
    }

    fn position_unless_primary(&self, id: u32) -> Result<usize, Error> {
        if id == self.primary().id() { Err(KeyFault::IsPrimary.of(id)) } else { self.position(id) }
    }
}

/// Finding keys.
impl Keyset {
    #[inline]
    pub(super) fn primary(&self) -> &Entry {
        &self.keys[self.primary]
    }

    /// Encrypts under the primary, with random nonces if this kind of keyring has any.
    pub(super) fn encrypt_all(&self, input: impl Input) -> Result<EncryptedBatch, Error> {
        let draw = &mut random::for_batch;
        let draw = (self.kind == Kind::Randomised).then_some(draw as _);
        let (key, mut output) = (self.primary(), EncryptedBatch::default());
        let prefix = &key.prefix_bytes()[..key.prefix_len()];
        key.encrypter()?.encrypt_all(Front { prefix, draw }, input, &mut output)?;
        Ok(output)
    }

    /// The key whose prefix starts `ciphertext`. It may not be enabled.
    #[inline]
    pub(super) fn by_prefix(&self, ciphertext: &[u8]) -> Option<&Entry> {
        let key = self.by_id(unverified_key_id(ciphertext)?)?;
        (key.prefix != Prefix::Raw && key.prefix_bytes()[0] == ciphertext[0]).then_some(key)
    }

    #[inline]
    pub(super) fn by_id(&self, id: u32) -> Option<&Entry> {
        Some(&self.keys[*self.by_id.get(&id)?])
    }

    /// The primary comes first, since most values are under it.
    pub(super) fn enabled_raw(&self) -> impl Iterator<Item = &Entry> {
        let others = self.enabled_raw.iter().filter(|&&position| position != self.primary);
        let primary = Some(self.primary()).filter(|key| key.prefix == Prefix::Raw);
        primary.into_iter().chain(others.map(|&position| &self.keys[position]))
    }

    pub(super) fn primary_first(&self) -> impl Iterator<Item = &Entry> {
        let (before, from_primary) = self.keys.split_at(self.primary);
        from_primary.iter().chain(before)
    }

    pub(super) fn list(&self) -> impl ExactSizeIterator<Item = KeyInfo> {
        self.keys.iter().enumerate().map(|(position, key)| KeyInfo {
            id: key.id(),
            key_type: key.stored.key_type(),
            status: key.status,
            prefix: key.prefix,
            is_primary: position == self.primary,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_that_is_zero_or_taken_is_drawn_again() {
        let keyset = Keyset::generate(Kind::Randomised).unwrap();
        let taken = keyset.primary().id();
        let free = if taken == 1 { 2 } else { 1 };
        let mut draws = [0, taken, free].into_iter();
        assert_eq!(keyset.new_id(|| Ok(draws.next().unwrap() << 1)), Ok(free));
    }

    #[test]
    fn a_raw_primary_is_tried_first_and_once() {
        let mut keyset = Keyset::generate(Kind::Randomised).unwrap();
        let [a, b, c] = [1, 2, 3]
            .map(|byte| keyset.import(None, KeyType::AesGcmSiv, Prefix::Raw, &[byte; 16]).unwrap());
        assert!(keyset.enabled_raw().map(Entry::id).eq([a, b, c]));
        keyset.make_primary(c).unwrap();
        assert!(keyset.enabled_raw().map(Entry::id).eq([c, a, b]));
    }
}
