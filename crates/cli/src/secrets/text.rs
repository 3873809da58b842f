//! A small file of secret text, however an editor has saved it.

use std::io::Read;

use zeroize::Zeroizing;

use crate::failure::{About, Failure, Result};
use crate::files::Input;

/// It stops at `most` bytes, so that a wrong path is not read to its end.
pub fn read(input: &Input, most: u64) -> Result<Zeroizing<Vec<u8>>> {
    // With all its room at once, since growing would leave a copy in freed memory.
    let mut bytes = Zeroizing::new(Vec::with_capacity(
        input.remaining().unwrap_or(most).min(most) as usize + 1,
    ));
    (&input.file).take(most + 1).read_to_end(&mut bytes).about(&input.name)?;
    if bytes.len() as u64 > most {
        return Err(Failure::new(
            &input.name,
            format!("it has over {} KiB, so it is the wrong file", most >> 10),
        ));
    }
    Ok(bytes)
}

/// The text of the file `name`.
pub fn decode(bytes: &[u8], name: &str) -> Result<Zeroizing<String>> {
    // A byte-order mark overrides UTF-8, and is removed.
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = Zeroizing::new(text.into_owned());
    if is_malformed || text.contains('\0') {
        return Err(Failure::new(
            name,
            "it is not text in UTF-8; check the name, or save it in that encoding",
        ));
    }
    Ok(Zeroizing::new(text.trim_start_matches('\u{feff}').into()))
}
