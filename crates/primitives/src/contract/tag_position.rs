//! Where the tag goes in a mode's output. Each function needs at least `tag_len` bytes.

use aead::TagPosition;

/// The ciphertext and the tag.
#[inline]
pub fn split_tag(output: &[u8], tag_len: usize, position: TagPosition) -> (&[u8], &[u8]) {
    match position {
        TagPosition::Postfix => output.split_at(output.len() - tag_len),
        TagPosition::Prefix => (&output[tag_len..], &output[..tag_len]),
    }
}

/// As [`split_tag`], for writing.
#[inline]
pub fn split_tag_mut(
    output: &mut [u8],
    tag_len: usize,
    position: TagPosition,
) -> (&mut [u8], &mut [u8]) {
    match position {
        TagPosition::Postfix => output.split_at_mut(output.len() - tag_len),
        TagPosition::Prefix => {
            let (tag, body) = output.split_at_mut(tag_len);
            (body, tag)
        }
    }
}

/// Takes a ciphertext followed by `tag`, and puts the two in the mode's order.
#[inline]
pub fn move_tag_into_place(output: &mut [u8], tag: &[u8], position: TagPosition) {
    if position == TagPosition::Prefix {
        output.copy_within(..output.len() - tag.len(), tag.len());
        output[..tag.len()].copy_from_slice(tag);
    }
}

/// Takes an output that was decrypted in place, and leaves no plaintext in the `tag_len` bytes at its
/// end, which the caller cuts off and so could not wipe.
#[inline]
pub fn move_message_to_start(output: &mut [u8], tag_len: usize, position: TagPosition) {
    if position == TagPosition::Prefix {
        let len = output.len() - tag_len;
        output.copy_within(tag_len.., 0);
        output[len..].fill(0);
    }
}
