//! Base64 of keys, with no table lookup and no branch that a digit decides.

use alloc::string::String;

use base64ct::{Base64, Base64Unpadded, Encoding};
use mrae_primitives::internal::subtle::{ConditionallySelectable, ConstantTimeEq};
use zeroize::Zeroizing;

use crate::memory::SecretBytes;

/// A JSON string, with its quotation marks.
pub(super) fn quote(bytes: &[u8]) -> Zeroizing<String> {
    let digits = Zeroizing::new(Base64::encode_string(bytes));
    Zeroizing::new(["\"", &digits, "\""].concat())
}

/// Takes what Tink's readers take: either alphabet, with or without padding, broken into lines, and
/// with any value in the spare bits of the last digit. `base64ct` takes only one spelling.
pub(super) fn decode(text: &str) -> Option<SecretBytes> {
    let text = text.trim_end_matches(|c: char| c == '=' || c.is_ascii_whitespace());
    let digits = || text.bytes().filter(|byte| !byte.is_ascii_whitespace());
    let count = digits().count();
    if count % 4 == 1 {
        return None;
    }
    // Filled up with `A`, which is zero, the spare bits become part of a byte that we drop.
    let mut standard = SecretBytes::from_vec(alloc::vec![b'A'; count.next_multiple_of(4)]);
    for (slot, digit) in standard.bytes_mut().iter_mut().zip(digits()) {
        *slot = digit;
        slot.conditional_assign(&b'+', digit.ct_eq(&b'-'));
        slot.conditional_assign(&b'/', digit.ct_eq(&b'_'));
    }
    let decoded = Base64Unpadded::decode_in_place(standard.bytes_mut()).ok()?;
    Some(SecretBytes::from_vec(decoded[..count * 3 / 4].to_vec()))
}
