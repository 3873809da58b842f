//! The ticket of an upload, which lets another process seal more of its parts.

use alloc::vec::Vec;

use super::header::{HEADER_LEN, Header, stated_slots_len};
use super::{ChunkSealer, Error};

/// The magic bytes, and the version.
const MAGIC: &[u8] = b"MRAU\x01";

/// What the tag covers: the bytes before it, and then the source as the caller knows it.
fn claims(fields: &[u8], source_len: u64, source_version: &[u8]) -> Vec<u8> {
    [fields, &source_len.to_be_bytes(), source_version].concat()
}

pub(super) fn write(
    sealer: &ChunkSealer,
    part_len: u64,
    source_len: u64,
    version: &[u8],
) -> Vec<u8> {
    let fields = match sealer.header() {
        bare if bare.len() == HEADER_LEN => [MAGIC, bare, &part_len.to_be_bytes()].concat(),
        with_slots => [with_slots, MAGIC, &part_len.to_be_bytes()].concat(),
    };
    let mut tag = alloc::vec![0; sealer.options().tag_len()];
    sealer.chunks.tag_ticket(&claims(&fields, source_len, version), &mut tag);
    [fields, tag].concat()
}

/// The sealer of its file, and the length of a part.
#[inline]
pub(super) fn open(
    ticket: &[u8],
    key: &[u8; 32],
    context: &[u8],
    source_len: u64,
    version: &[u8],
) -> Result<(ChunkSealer, u64), Error> {
    let (slots, header, rest) = split(ticket).ok_or(Error::NotATicket)?;
    let sealer = ChunkSealer::join(slots, header, key, context)?;
    let end = rest.split_first_chunk().filter(|(_, tag)| tag.len() == sealer.options().tag_len());
    let (part_len, tag) = end.ok_or(Error::NotATicket)?;
    let claims = claims(&ticket[..ticket.len() - tag.len()], source_len, version);
    if version.is_empty() || !sealer.chunks.accepts_ticket(&claims, tag) {
        return Err(Error::WrongTicket);
    }
    Ok((sealer, u64::from_be_bytes(*part_len)))
}

/// The key slots, the header, and what follows the magic bytes and those.
fn split(ticket: &[u8]) -> Option<(&[u8], &Header, &[u8])> {
    let Some(slots_len) = stated_slots_len(ticket) else {
        return ticket
            .strip_prefix(MAGIC)?
            .split_first_chunk()
            .map(|(header, rest)| (&[][..], header, rest));
    };
    let (slots, rest) = ticket.split_at_checked(slots_len)?;
    let (header, rest) = rest.split_first_chunk()?;
    Some((slots, header, rest.strip_prefix(MAGIC)?))
}
