//! A key as 64 hex digits, however an editor has saved them.

use std::io::Read;

use zeroize::Zeroizing;

use crate::Result;

/// More than any key file; it stops a wrong path from being read to its end.
const MAX_LEN: usize = 1 << 16;

pub fn read(file: impl Read) -> Result<Zeroizing<[u8; 32]>> {
    let mut bytes = Zeroizing::new(Vec::with_capacity(MAX_LEN + 1));
    file.take(MAX_LEN as u64 + 1).read_to_end(&mut bytes)?;
    // The message never quotes the file, which may be most of a key.
    Ok(parse(&bytes).ok_or("a key file must hold 64 hex digits and nothing else")?)
}

pub fn parse(bytes: &[u8]) -> Option<Zeroizing<[u8; 32]>> {
    if bytes.len() > MAX_LEN {
        return None;
    }
    // A byte-order mark overrides UTF-8, and is removed.
    let text = Zeroizing::new(encoding_rs::UTF_8.decode(bytes).0.into_owned());
    let mut key = Zeroizing::new([0; 32]);
    hex::decode_to_slice(text.trim_start_matches('\u{feff}').trim(), &mut *key).ok()?;
    Some(key)
}
