//! Ciphertexts as base64, for CSV and JSON.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_PAD_INDIFFERENT};
use pyo3::prelude::*;

use super::buffer::Buffer;

/// Adds a ciphertext as it is, or as base64.
pub fn push(output: &mut Buffer, ciphertext: Option<&[u8]>, is_base64: bool) -> PyResult<()> {
    let Some(bytes) = ciphertext.filter(|_| is_base64) else { return output.push(ciphertext) };
    let written = output
        .push_written(bytes.len().div_ceil(3) * 4, |text| STANDARD.encode_slice(bytes, text))?;
    written.expect("room for the text");
    Ok(())
}

/// Replaces `decoded` by the ciphertexts of `slice`.
///
/// CSV cannot tell a null from empty text, and no ciphertext is empty, so that is null. A cell that is
/// not base64 becomes empty, which then fails to open.
pub fn decode(slice: &Buffer, decoded: &mut Buffer) -> PyResult<()> {
    decoded.clear();
    for index in 0..slice.len() {
        let Some(text) = slice.get(index).map(<[u8]>::trim_ascii).filter(|text| !text.is_empty())
        else {
            decoded.push(None)?;
            continue;
        };
        let room = base64::decoded_len_estimate(text.len());
        if decoded
            .push_written(room, |bytes| STANDARD_PAD_INDIFFERENT.decode_slice(text, bytes))?
            .is_err()
        {
            decoded.push(Some(&[]))?;
        }
    }
    Ok(())
}
