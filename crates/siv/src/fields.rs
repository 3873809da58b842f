//! The calls that take a list of fields.

use core::fmt;

use crate::siv::LIMITS;

/// With more, the doublings of S2V could cancel.
const MOST_FIELDS: usize = 126;

/// Why a call with a list of fields failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldsError {
    /// The input was changed or cut, or the key or a field is wrong.
    Authentication,
    /// There were this many fields, which is more than 126.
    TooManyFields(usize),
    /// A field or the message has more than 2^35 bytes.
    TooLong,
}

impl fmt::Display for FieldsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Authentication => f.write_str("authentication failed"),
            Self::TooManyFields(count) => {
                write!(f, "SIV takes at most {MOST_FIELDS} fields, not {count}")
            }
            Self::TooLong => f.write_str("SIV takes at most 2^35 bytes in a field or a message"),
        }
    }
}

impl core::error::Error for FieldsError {}

impl From<FieldsError> for aead::Error {
    fn from(_: FieldsError) -> Self {
        Self
    }
}

#[inline]
pub(crate) fn check(fields: &[&[u8]], message_len: usize) -> Result<(), FieldsError> {
    if fields.len() > MOST_FIELDS {
        return Err(FieldsError::TooManyFields(fields.len()));
    }
    let fits = LIMITS.allow_message(message_len)
        && fields.iter().all(|field| LIMITS.allow_aad(field.len()));
    if fits { Ok(()) } else { Err(FieldsError::TooLong) }
}

/// Adds the public calls to a newtype whose field has `encrypt_body_with_fields` and `decrypt_body_with_fields`.
macro_rules! field_methods {
    () => {
        /// Gives the tag and then the ciphertext, bound to `fields`, which are not stored.
        ///
        /// An empty field differs from no field. A nonce, if you have one, is the last field.
        ///
        /// # Errors
        ///
        /// If there are more than 126 fields, or an input is too long.
        #[cfg(feature = "alloc")]
        pub fn encrypt_fields(
            &self,
            fields: &[&[u8]],
            plaintext: &[u8],
        ) -> Result<alloc::vec::Vec<u8>, FieldsError> {
            crate::fields::check(fields, plaintext.len())?;
            let mut output = [&[0; 16], plaintext].concat();
            let (tag, body) = output.split_at_mut(16);
            tag.copy_from_slice(&self.0.encrypt_body_with_fields(fields, body.into()));
            Ok(output)
        }

        /// The inverse of [`Self::encrypt_fields`].
        ///
        /// # Errors
        ///
        /// As `encrypt_fields`, or if authentication fails.
        #[cfg(feature = "alloc")]
        pub fn decrypt_fields(
            &self,
            fields: &[&[u8]],
            ciphertext: &[u8],
        ) -> Result<alloc::vec::Vec<u8>, FieldsError> {
            crate::fields::check(fields, ciphertext.len().saturating_sub(16))?;
            let (tag, body) =
                ciphertext.split_first_chunk::<16>().ok_or(FieldsError::Authentication)?;
            let mut plaintext = body.to_vec();
            self.decrypt_fields_detached(fields, plaintext.as_mut_slice().into(), tag.into())?;
            Ok(plaintext)
        }

        /// Encrypts `buffer` under a list of fields, and gives the tag. It allocates nothing.
        ///
        /// # Errors
        ///
        /// If there are more than 126 fields, or an input is too long. The buffer is then untouched.
        pub fn encrypt_fields_detached(
            &self,
            fields: &[&[u8]],
            buffer: aead::inout::InOutBuf<'_, '_, u8>,
        ) -> Result<Tag, FieldsError> {
            crate::fields::check(fields, buffer.len())?;
            Ok(self.0.encrypt_body_with_fields(fields, buffer))
        }

        /// The inverse of [`Self::encrypt_fields_detached`].
        ///
        /// # Errors
        ///
        /// As that call, or if authentication fails. A buffer that is used in place then holds the
        /// ciphertext again, and a separate output holds zeros.
        pub fn decrypt_fields_detached(
            &self,
            fields: &[&[u8]],
            buffer: aead::inout::InOutBuf<'_, '_, u8>,
            tag: &Tag,
        ) -> Result<(), FieldsError> {
            crate::fields::check(fields, buffer.len())?;
            self.0
                .decrypt_body_with_fields(fields, buffer, tag)
                .map_err(|_| FieldsError::Authentication)
        }
    };
}
pub(crate) use field_methods;
