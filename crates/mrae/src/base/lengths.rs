//! Every call first finds the length of its output, which checks its inputs once and for all.

use crate::base::Error;
use crate::base::algorithm::Facts;

impl Facts {
    #[inline]
    pub(crate) fn sealed_len(&self, aad: &[u8], plaintext: &[u8]) -> Result<usize, Error> {
        Ok(self.random_nonce_len()? + self.tagged_len(aad, plaintext)?)
    }

    #[inline]
    pub(crate) fn encrypted_len(
        &self,
        nonce: &[u8],
        aad: &[u8],
        plaintext: &[u8],
    ) -> Result<usize, Error> {
        let len = self.tagged_len(aad, plaintext)?;
        self.check_nonce(nonce).map(|()| len)
    }

    #[inline]
    fn tagged_len(&self, aad: &[u8], plaintext: &[u8]) -> Result<usize, Error> {
        if !self.limits.allow_message(plaintext.len()) {
            return Err(Error::MessageLength(self.algorithm, plaintext.len()));
        }
        if !self.limits.allow_aad(aad.len()) {
            return Err(Error::AssociatedDataLength(self.algorithm, aad.len()));
        }
        Ok(plaintext.len() + self.tag_len)
    }

    /// Nothing outside the limits was ever encrypted, so such an input is not authentic.
    #[inline]
    pub(crate) fn decrypted_len(
        &self,
        nonce: &[u8],
        aad: &[u8],
        tagged_len: usize,
    ) -> Result<usize, Error> {
        self.check_nonce(nonce)?;
        match tagged_len.checked_sub(self.tag_len) {
            Some(len) if self.limits.check(aad.len(), len).is_ok() => Ok(len),
            _ => Err(Error::Authentication),
        }
    }

    #[inline]
    pub(crate) fn random_nonce_len(&self) -> Result<usize, Error> {
        match self.nonce_len {
            0 => Err(Error::NoNonce(self.algorithm)),
            len => Ok(len),
        }
    }

    #[inline]
    fn check_nonce(&self, nonce: &[u8]) -> Result<(), Error> {
        if nonce.len() != self.nonce_len {
            return Err(Error::NonceLength(self.algorithm, nonce.len()));
        }
        Ok(())
    }

    pub(crate) fn check_tag(&self, tag: &[u8]) -> Result<(), Error> {
        if tag.len() != self.tag_len {
            return Err(Error::TagLength(self.algorithm, tag.len()));
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn split_nonce<'a>(&self, sealed: &'a [u8]) -> Result<(&'a [u8], &'a [u8]), Error> {
        match sealed.split_at_checked(self.random_nonce_len()?) {
            Some(parts) => Ok(parts),
            None => Err(Error::Authentication),
        }
    }
}
