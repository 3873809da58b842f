//! Saving what is intact of a damaged stream.

use alloc::vec::Vec;
use core::ops::Range;
use std::io::{self, Read, Write};

use super::reading;
use super::transport::{Blocking, completed};
use crate::streaming::Decoder;

/// What [`Reader::salvage`](super::Reader::salvage) found. Offsets count plaintext.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use = "the output may have holes, or lack its end"]
#[non_exhaustive]
pub struct Salvaged {
    /// Where zeros stand for chunks that failed, in order. Neighbouring chunks make one hole.
    pub holes: Vec<Range<u64>>,
    /// Where the output ends.
    pub end: u64,
    /// Whether the stream truly ends there. If not, any amount may be missing after it.
    pub is_end_verified: bool,
    /// How many bytes came after that end, and were ignored.
    pub padding_len: u64,
}

impl Salvaged {
    /// Whether nothing was lost.
    #[must_use]
    pub fn is_whole(&self) -> bool {
        self.holes.is_empty() && self.is_end_verified
    }

    fn add_hole(&mut self, hole: Range<u64>) {
        match self.holes.last_mut() {
            Some(last) if last.end == hole.start => last.end = hole.end,
            _ if hole.is_empty() => {}
            _ => self.holes.push(hole),
        }
    }
}

pub(super) fn salvage(
    decoder: &mut Decoder,
    source: &mut dyn Read,
    sink: &mut dyn Write,
) -> io::Result<Salvaged> {
    let mut found = Salvaged::default();
    loop {
        if let Some(len) = decoder.open_padded() {
            found.padding_len = len + io::copy(source, &mut io::sink())?;
        } else if let Some((hole, can_go_on)) = decoder.skip_damage() {
            io::copy(&mut io::repeat(0).take(hole.end - hole.start), sink)?;
            found.add_hole(hole);
            if !can_go_on {
                break;
            }
        }
        match completed(reading::fill_buf(decoder, &mut Blocking(source))) {
            Err(_) if decoder.damage().is_some() => continue,
            result => result?,
        }
        if decoder.plaintext().is_empty() {
            found.is_end_verified = true;
            break;
        }
        sink.write_all(decoder.plaintext())?;
        decoder.consume(usize::MAX);
    }
    sink.flush()?;
    Ok(Salvaged { end: decoder.len().unwrap_or(decoder.position), ..found })
}
