//! The calls that take the caller's nonce, and work within one buffer.

use alloc::vec::Vec;

use mrae_primitives::internal::{move_message_to_start, move_tag_into_place, split_tag_mut};

use super::Cipher;
use crate::base::Error;
use crate::base::algorithm::{Facts, MAX_TAG_LEN};

/// With your nonce, in place.
impl Cipher {
    /// As [`encrypt`](Self::encrypt), within `buffer`.
    ///
    /// # Errors
    ///
    /// If a length is outside the algorithm's limits. The buffer is then as it was.
    pub fn encrypt_in_place(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        buffer: &mut Vec<u8>,
    ) -> Result<(), Error> {
        let Facts { tag_len, tag_position, .. } = *self.facts;
        self.facts.encrypted_len(nonce, associated_data, buffer)?;
        let tag = &mut [0; MAX_TAG_LEN][..tag_len];
        // Encrypted first, since a buffer that grows leaves its old content in freed memory.
        self.keyed.encrypt_body(nonce, associated_data, &mut buffer.as_mut_slice().into(), tag);
        buffer.extend_from_slice(tag);
        move_tag_into_place(buffer, tag, tag_position);
        Ok(())
    }

    /// Encrypts `buffer` in place, and fills `tag`, which has [`tag_len`](crate::Algorithm::tag_len) bytes.
    ///
    /// ```
    /// # let cipher = mrae::Cipher::new(mrae::Algorithm::Aes256GcmSiv, &mrae::Key::generate()?)?;
    /// let (mut page, nonce) = ([7; 4096], b"page 0000012");
    /// let (body, tag) = page.split_at_mut(4096 - cipher.algorithm().tag_len());
    /// cipher.encrypt_detached(nonce, b"orders.db", body, tag)?;
    /// cipher.decrypt_detached(nonce, b"orders.db", body, tag)?;
    /// assert_eq!(body, [7; 4080]);
    /// # Ok::<(), mrae::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a length is outside the algorithm's limits. The buffer is then as it was.
    pub fn encrypt_detached(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        buffer: &mut [u8],
        tag: &mut [u8],
    ) -> Result<(), Error> {
        self.facts.encrypted_len(nonce, associated_data, buffer)?;
        self.facts.check_tag(tag)?;
        self.keyed.encrypt_body(nonce, associated_data, &mut buffer.into(), tag);
        Ok(())
    }

    /// As [`decrypt`](Self::decrypt), within `buffer`.
    ///
    /// # Errors
    ///
    /// If the nonce has the wrong length, or authentication fails. The buffer is then as it was.
    pub fn decrypt_in_place(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        buffer: &mut Vec<u8>,
    ) -> Result<(), Error> {
        let Facts { tag_len, tag_position, .. } = *self.facts;
        let len = self.facts.decrypted_len(nonce, associated_data, buffer.len())?;
        let (body, tag) = split_tag_mut(buffer, tag_len, tag_position);
        self.verify(nonce, associated_data, &mut body.into(), tag)?;
        move_message_to_start(buffer, tag_len, tag_position);
        buffer.truncate(len);
        Ok(())
    }

    /// The inverse of [`encrypt_detached`](Self::encrypt_detached).
    ///
    /// # Errors
    ///
    /// If the nonce or tag has the wrong length, or authentication fails. The buffer is then as it
    /// was.
    pub fn decrypt_detached(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        buffer: &mut [u8],
        tag: &[u8],
    ) -> Result<(), Error> {
        self.facts.check_tag(tag)?;
        self.facts.decrypted_len(nonce, associated_data, buffer.len() + tag.len())?;
        self.verify(nonce, associated_data, &mut buffer.into(), tag)
    }
}
