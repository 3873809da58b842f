//! The bytes of the slots, which anyone can read.

use alloc::vec::Vec;
use core::fmt;

use super::Slots;
use crate::keyring::unverified_key_id;
use crate::stream::header::{SLOTS_MAGIC, STREAM_MAGIC};
use crate::stream::{Error, HEADER_LEN};

const VERSION: u8 = 1;
const COUNTS: core::ops::RangeInclusive<usize> = 1..=16;

/// The kinds of slot.
pub(super) const KEYRING: u8 = 1;
pub(super) const PASSPHRASE: u8 = 2;
pub(super) const SERVICE: u8 = 3;

/// Who a slot says that it is for. **Nothing authenticates this.**
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SlotInfo {
    /// A keyring, with the [id that the slot names](unverified_key_id).
    Keyring(Option<u32>),
    /// A passphrase.
    Passphrase,
    /// A key service.
    Service,
    /// A kind that this release does not know, and skips.
    Unknown(u8),
}

impl fmt::Display for SlotInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Keyring(Some(id)) => write!(f, "key {id}"),
            Self::Keyring(None) => f.write_str("a key without an id"),
            Self::Passphrase => f.write_str("a passphrase"),
            Self::Service => f.write_str("a key service"),
            Self::Unknown(kind) => write!(f, "the unknown kind {kind}"),
        }
    }
}

/// What binds the body of a slot to its kind and its file.
pub(super) fn associated_data(kind: u8, context: &[u8]) -> Vec<u8> {
    [&SLOTS_MAGIC[..], &[VERSION, kind], context].concat()
}

pub(super) fn check_count(count: usize) -> Result<(), Error> {
    if COUNTS.contains(&count) { Ok(()) } else { Err(Error::SlotCount(count)) }
}

/// Takes the kind and the body of a slot from the front of `bytes`.
fn take_slot<'a>(bytes: &mut &'a [u8]) -> Option<(u8, &'a [u8])> {
    let (&[kind, high, low], rest) = bytes.split_first_chunk()?;
    let (body, rest) = rest.split_at_checked(u16::from_be_bytes([high, low]).into())?;
    *bytes = rest;
    Some((kind, body))
}

impl Slots {
    /// The magic bytes, the version, the count and the length.
    pub(in crate::stream) const START_LEN: usize = 8;

    /// So many bytes from the start of a file hold its slots and the header of its stream.
    pub const MAX_HEAD_LEN: usize = Self::START_LEN + u16::MAX as usize + HEADER_LEN;

    /// The length of the slots that start with these bytes.
    pub(in crate::stream) fn len_from(start: &[u8]) -> Result<usize, Error> {
        if start.starts_with(&STREAM_MAGIC) {
            return Err(Error::NoSlots);
        }
        if start.iter().zip(SLOTS_MAGIC).any(|(&found, magic)| found != magic) {
            return Err(Error::NotSlots);
        }
        let &[.., version, count, high, low] =
            start.first_chunk::<{ Self::START_LEN }>().ok_or(Error::ShortSlots)?;
        if version != VERSION {
            return Err(Error::UnknownSlotsVersion(version));
        }
        check_count(count.into())?;
        Ok(Self::START_LEN + usize::from(u16::from_be_bytes([high, low])))
    }

    /// Takes the slots from the start of a file, or from where they were kept. It also gives the bytes
    /// after them, which in a file are the stream.
    ///
    /// # Errors
    ///
    /// If the bytes do not start with whole and well-formed slots.
    pub fn split(bytes: &[u8]) -> Result<(Self, &[u8]), Error> {
        let (ours, rest) =
            bytes.split_at_checked(Self::len_from(bytes)?).ok_or(Error::ShortSlots)?;
        let (count, mut unread, mut passphrases) = (ours[5], &ours[Self::START_LEN..], 0);
        for _ in 0..count {
            let (kind, _) = take_slot(&mut unread).ok_or(Error::SlotsLength)?;
            passphrases += usize::from(kind == PASSPHRASE);
        }
        match (unread, passphrases) {
            ([_, ..], _) => Err(Error::SlotsLength),
            ([], 2..) => Err(Error::SecondPassphrase),
            ([], _) => Ok((Self(ours.to_vec()), rest)),
        }
    }

    /// From the kind and the body of each slot.
    pub(super) fn join(slots: &[(u8, Vec<u8>)]) -> Result<Self, Error> {
        let length =
            |len: usize| u16::try_from(len).map(u16::to_be_bytes).or(Err(Error::SlotsLength));
        let mut bytes = [&SLOTS_MAGIC[..], &[VERSION, slots.len() as u8]].concat();
        bytes.extend(length(slots.iter().map(|(_, body)| 3 + body.len()).sum())?);
        for (kind, body) in slots {
            bytes.push(*kind);
            bytes.extend(length(body.len())?);
            bytes.extend(body);
        }
        // What is written passes the checks of reading.
        Ok(Self::split(&bytes)?.0)
    }

    /// What to put in front of the stream, or to keep apart from it. It is not secret.
    #[must_use]
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Who the slots say that they are for, in their order.
    pub fn list(&self) -> impl Iterator<Item = SlotInfo> {
        self.all().map(|(kind, body)| match kind {
            KEYRING => SlotInfo::Keyring(unverified_key_id(body)),
            PASSPHRASE => SlotInfo::Passphrase,
            SERVICE => SlotInfo::Service,
            _ => SlotInfo::Unknown(kind),
        })
    }

    pub(super) fn bodies(&self, wanted: u8) -> impl Iterator<Item = &[u8]> {
        self.all().filter_map(move |(kind, body)| (kind == wanted).then_some(body))
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (u8, &[u8])> {
        let mut unread = &self.0[Self::START_LEN..];
        core::iter::from_fn(move || take_slot(&mut unread))
    }
}

impl fmt::Debug for Slots {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.list()).finish()
    }
}
