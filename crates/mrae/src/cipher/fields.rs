//! A list of fields as one string of associated data.

use alloc::vec::Vec;

/// Joins fields into associated data, so that no two lists give the same bytes.
///
/// Plain concatenation would let a value bound to table `ab` and column `c` open under table `a`
/// and column `bc`. Here each field gives its length as 8 big-endian bytes, then its bytes.
/// `KeyWrap` encodes its fields in the same way. Give a number as its decimal text, as Python does.
///
/// ```
/// use mrae::{Algorithm, Cipher, encode_fields};
///
/// let cipher = Cipher::new(Algorithm::Aes256GcmSiv, &mrae::Key::generate()?)?;
/// let cell = |row: u64| encode_fields(&[b"users.email", row.to_string().as_bytes()]);
/// let sealed = cipher.seal(&cell(7), b"someone@example.org")?;
/// assert!(cipher.open(&cell(7), &sealed).is_ok() && cipher.open(&cell(8), &sealed).is_err());
/// # Ok::<(), mrae::Error>(())
/// ```
#[must_use]
pub fn encode_fields(fields: &[&[u8]]) -> Vec<u8> {
    let mut encoded = Vec::with_capacity(encoded_len(fields));
    fields.iter().for_each(|field| append_field(&mut encoded, field));
    encoded
}

#[inline]
pub(crate) fn append_field(encoded: &mut Vec<u8>, field: &[u8]) {
    encoded.extend_from_slice(&length_of(field));
    encoded.extend_from_slice(field);
}

#[inline]
fn length_of(field: &[u8]) -> [u8; 8] {
    (field.len() as u64).to_be_bytes()
}

/// Lends the encoding to `borrower`, from the stack unless it is long.
#[cfg(feature = "zmac")]
#[inline]
pub(crate) fn with_encoded<R>(fields: &[&[u8]], borrower: impl FnOnce(&[u8]) -> R) -> R {
    let (mut short, long) = ([0; 128], &mut Vec::new());
    borrower(match short.get_mut(..encoded_len(fields)) {
        Some(encoded) => {
            encode_into(fields, encoded);
            encoded
        }
        None => {
            *long = encode_fields(fields);
            long
        }
    })
}

#[inline]
fn encoded_len(fields: &[&[u8]]) -> usize {
    fields.iter().fold(0, |len, field| len.saturating_add(8 + field.len()))
}

#[cfg(feature = "zmac")]
#[inline]
fn encode_into(fields: &[&[u8]], mut encoded: &mut [u8]) {
    for field in fields {
        let (len, bytes);
        (len, encoded) = encoded.split_at_mut(8);
        (bytes, encoded) = encoded.split_at_mut(field.len());
        len.copy_from_slice(&length_of(field));
        bytes.copy_from_slice(field);
    }
}
