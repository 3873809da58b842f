//! A key as 64 hex digits, however an editor has saved them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use zeroize::Zeroizing;

use crate::Result;

/// More than any key file; it stops a wrong path from being read to its end.
const MAX_LEN: usize = 1 << 16;

pub fn read(path: &Path) -> Result<Zeroizing<[u8; 32]>> {
    let mut bytes = Zeroizing::new(Vec::with_capacity(MAX_LEN + 1));
    File::open(path)?.take(MAX_LEN as u64 + 1).read_to_end(&mut bytes)?;
    // The message never quotes the file, which may be most of a key.
    Ok(parse(&bytes).ok_or("a key file must hold 64 hex digits and nothing else")?)
}

pub fn parse(bytes: &[u8]) -> Option<Zeroizing<[u8; 32]>> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (units, []) = bytes.as_chunks() else { return None };
        char::decode_utf16(units.iter().copied().map(unit)).map(|c| c.ok()).collect()
    };
    let text: Zeroizing<String> = Zeroizing::new(match bytes {
        _ if bytes.len() > MAX_LEN => return None,
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        _ => str::from_utf8(bytes).ok()?.into(),
    });
    let mut key = Zeroizing::new([0; 32]);
    hex::decode_to_slice(text.trim_start_matches('\u{feff}').trim(), &mut *key).ok()?;
    Some(key)
}
