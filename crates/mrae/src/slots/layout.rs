//! The bytes of the slots, which anyone can read.

use alloc::vec::Vec;
use core::fmt;

use super::Slots;
use crate::base::SlotInfo;
use crate::base::stream::Error;
use crate::keyring::unverified_key_id;
use crate::streaming::header::{HEADER_LEN, SLOTS_MAGIC, STREAM_MAGIC, stated_slots_len};

const VERSION: u8 = 1;
/// The magic bytes, the version, the count and the length.
pub(super) const START_LEN: usize = 8;

/// The kinds of slot.
pub(super) const KEYRING: u8 = 1;
pub(super) const PASSPHRASE: u8 = 2;
pub(super) const SERVICE: u8 = 3;
pub(super) const PUBLIC_KEY: u8 = 4;

/// The length of a slot for a public key that has no prefix.
const RAW_PUBLIC_LEN: usize = 1168;
/// The start of a stored keyring's context, and of no other. No text starts so.
pub(super) const STORED_KEYRING: &[u8] = b"\xffkeyring";

/// What binds the body of a slot to its kind and its file.
pub(super) fn associated_data(kind: u8, context: &[u8]) -> Vec<u8> {
    [&SLOTS_MAGIC[..], &[VERSION, kind], context].concat()
}

pub(super) fn describe(kind: u8, body: &[u8]) -> SlotInfo {
    match kind {
        KEYRING => SlotInfo::Keyring(unverified_key_id(body)),
        PASSPHRASE => SlotInfo::Passphrase,
        SERVICE => SlotInfo::Service,
        PUBLIC_KEY => {
            SlotInfo::PublicKey(unverified_key_id(body).filter(|_| body.len() != RAW_PUBLIC_LEN))
        }
        _ => SlotInfo::Unknown(kind),
    }
}

/// Takes the kind and the body of a slot from the front of `bytes`.
fn take_slot<'a>(bytes: &mut &'a [u8]) -> Option<(u8, &'a [u8])> {
    let (&[kind, high, low], rest) = bytes.split_first_chunk()?;
    let (body, rest) = rest.split_at_checked(u16::from_be_bytes([high, low]).into())?;
    *bytes = rest;
    Some((kind, body))
}

impl Slots {
    /// The most parties of a file.
    pub const MAX_PARTIES: usize = 16;
    /// So many bytes from the start of a file hold its slots and the header of its stream.
    pub const MAX_HEAD_LEN: usize = START_LEN + u16::MAX as usize + HEADER_LEN;

    /// The length of the slots in a file that starts with these bytes.
    pub(super) fn len_from(start: &[u8]) -> Result<usize, Error> {
        match (stated_slots_len(start), start) {
            (Some(len), &[_, _, _, _, VERSION, count, ..]) if Self::can_have(count.into()) => {
                Ok(len)
            }
            (Some(_), &[_, _, _, _, VERSION, count, ..]) => Err(Error::SlotCount(count.into())),
            (Some(_), _) => Err(Error::UnknownSlotsVersion(start[4])),
            _ if start.starts_with(&STREAM_MAGIC) => Ok(0),
            _ if start.iter().zip(SLOTS_MAGIC).all(|(&found, magic)| found == magic) => {
                Err(Error::ShortSlots)
            }
            _ => Err(Error::NotSlots),
        }
    }

    pub(super) fn can_have(count: usize) -> bool {
        (1..=Self::MAX_PARTIES).contains(&count)
    }

    /// Takes the slots from the start of a file, or from where they were kept. It also gives the bytes
    /// after them, which in a file start with the stream's header.
    ///
    /// # Errors
    ///
    /// If the bytes start with neither a stream nor whole and well-formed slots.
    pub fn split(bytes: &[u8]) -> Result<(Self, &[u8]), Error> {
        let (ours, rest) =
            bytes.split_at_checked(Self::len_from(bytes)?).ok_or(Error::ShortSlots)?;
        let slots = Self(ours.to_vec());
        let len = slots.all().map(|(_, body)| 3 + body.len()).sum::<usize>();
        match ours.get(5) {
            Some(&count)
                if (slots.all().count(), START_LEN + len) != (count.into(), ours.len()) =>
            {
                Err(Error::SlotsLength)
            }
            _ if slots.all().filter(|slot| slot.0 == PASSPHRASE).count() > 1 => {
                Err(Error::PassphraseSlot)
            }
            _ => Ok((slots, rest)),
        }
    }

    /// From the kind and the body of each slot, unless they take more than 64 KiB.
    pub(super) fn join(slots: &[(u8, Vec<u8>)]) -> Option<Self> {
        let length = |len: usize| u16::try_from(len).ok().map(u16::to_be_bytes);
        let mut bytes = [&SLOTS_MAGIC[..], &[VERSION, slots.len() as u8]].concat();
        bytes.extend(length(slots.iter().map(|(_, body)| 3 + body.len()).sum())?);
        for (kind, body) in slots {
            bytes.extend([&[*kind][..], &length(body.len())?, body].concat());
        }
        Some(Self(bytes))
    }

    /// What to put in front of the stream, or to keep apart from it. It is not secret.
    #[must_use]
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Who the slots say that they are for, in their order.
    pub fn list(&self) -> impl Iterator<Item = SlotInfo> {
        self.all().map(|(kind, body)| describe(kind, body))
    }

    /// The kind and the body of each.
    pub(super) fn all(&self) -> impl Iterator<Item = (u8, &[u8])> {
        let mut unread = self.0.get(START_LEN..).unwrap_or_default();
        core::iter::from_fn(move || take_slot(&mut unread))
    }
}

impl fmt::Debug for Slots {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.list()).finish()
    }
}
