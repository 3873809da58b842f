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

/// Takes a message followed by `tag_len` spare bytes, and moves it to where its ciphertext belongs.
/// Gives the message and the room for the tag.
#[inline]
pub fn open_tag_slot(
    buffer: &mut [u8],
    tag_len: usize,
    position: TagPosition,
) -> (&mut [u8], &mut [u8]) {
    if position == TagPosition::Prefix {
        buffer.copy_within(..buffer.len() - tag_len, tag_len);
    }
    split_tag_mut(buffer, tag_len, position)
}

/// The inverse of [`open_tag_slot`]: moves the message to the start.
#[inline]
pub fn close_tag_slot(buffer: &mut [u8], tag_len: usize, position: TagPosition) {
    if position == TagPosition::Prefix {
        buffer.copy_within(tag_len.., 0);
    }
}
