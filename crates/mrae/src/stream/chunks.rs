//! The STREAM construction on single chunks.

use alloc::borrow::ToOwned;
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cell::Cell;
use core::ops::Sub;
use core::panic::{RefUnwindSafe, UnwindSafe};

use aead::array::ArraySize;
use aead::consts::U5;
use aead::inout::InOutBuf;
use aead::{AeadCore, AeadInOut, KeyInit, Nonce, Tag, TagPosition};
use aead_stream::{NewStream, StreamBE32, StreamPrimitive};

use super::Error;
use crate::Algorithm;

type Buf<'a> = InOutBuf<'a, 'a, u8>;

/// `aead-stream` works only in place. This gives it a buffer for the tag alone and hands the cipher
/// the real one, which saves copying each chunk.
struct Detour<'a, A>(&'a A, Cell<Option<Buf<'a>>>);

impl<A: AeadCore> AeadCore for Detour<'_, A> {
    type NonceSize = A::NonceSize;
    type TagSize = A::TagSize;
    const TAG_POSITION: TagPosition = A::TAG_POSITION;
}

impl<A: AeadInOut> AeadInOut for Detour<'_, A> {
    fn encrypt_inout_detached(
        &self,
        nonce: &Nonce<A>,
        aad: &[u8],
        _: InOutBuf<'_, '_, u8>,
    ) -> aead::Result<Tag<A>> {
        self.0.encrypt_inout_detached(nonce, aad, self.1.take().ok_or(aead::Error)?)
    }

    fn decrypt_inout_detached(
        &self,
        nonce: &Nonce<A>,
        aad: &[u8],
        _: InOutBuf<'_, '_, u8>,
        tag: &Tag<A>,
    ) -> aead::Result<()> {
        self.0.decrypt_inout_detached(nonce, aad, self.1.take().ok_or(aead::Error)?, tag)
    }
}

/// A cipher under STREAM. `tag` is empty to encrypt, and gets the tag; or holds the one to check.
trait Stream: Send + Sync + UnwindSafe + RefUnwindSafe {
    fn crypt(
        &self,
        prefix: &[u8],
        index: u32,
        last: bool,
        buf: Buf<'_>,
        tag: &mut Vec<u8>,
    ) -> aead::Result<()>;
}

impl<A> Stream for A
where
    A: AeadInOut<NonceSize: Sub<U5, Output: ArraySize>> + Send + Sync + UnwindSafe + RefUnwindSafe,
{
    fn crypt(
        &self,
        prefix: &[u8],
        index: u32,
        last: bool,
        buf: Buf<'_>,
        tag: &mut Vec<u8>,
    ) -> aead::Result<()> {
        let prefix = prefix.try_into().map_err(|_| aead::Error)?;
        let stream = StreamBE32::from_aead(Detour(self, Cell::new(Some(buf))), prefix);
        if tag.is_empty() {
            stream.encrypt_in_place(index, last, &[], tag)
        } else {
            stream.decrypt_in_place(index, last, &[], tag)
        }
    }
}

/// The keyed cipher of one stream.
pub(super) struct Chunks {
    cipher: Box<dyn Stream>,
    nonce_prefix: Vec<u8>,
    tag: Vec<u8>,
    /// Bytes of plaintext in every chunk but the last.
    pub(super) len: usize,
    pub(super) tag_len: usize,
}

impl Chunks {
    pub(super) fn new(algorithm: Algorithm, key: &[u8], nonce_prefix: &[u8], len: usize) -> Self {
        fn boxed<A: Stream + KeyInit + 'static>(key: &[u8]) -> Box<dyn Stream> {
            Box::new(A::new_from_slice(key).expect("the algorithm's key length"))
        }
        let cipher = match algorithm {
            Algorithm::Aes128GcmSiv => boxed::<mrae_gcm_siv::Aes128GcmSiv>(key),
            Algorithm::Aes256GcmSiv => boxed::<mrae_gcm_siv::Aes256GcmSiv>(key),
            Algorithm::Aes128Riv => boxed::<mrae_riv::Aes128Riv>(key),
            Algorithm::Aes256Riv => boxed::<mrae_riv::Aes256Riv>(key),
            Algorithm::Mro6 => boxed::<mrae_mem_modes::Mro6>(key),
            _ => unreachable!("the header has no id for it"),
        };
        Self {
            cipher,
            nonce_prefix: nonce_prefix.into(),
            tag: Vec::new(),
            len,
            tag_len: algorithm.tag_len(),
        }
    }

    /// Refuses chunk `index` if, with `len` bytes, it would pass the limits.
    fn number(&self, index: u64, len: usize) -> Result<u32, Error> {
        let number = u32::try_from(index).map_err(|_| Error::TooLong)?;
        if index * self.len as u64 + len as u64 <= 1 << 46 {
            Ok(number)
        } else {
            Err(Error::TooLong)
        }
    }

    /// Encrypts a chunk, which is the last if it is short, and gives its tag.
    pub(super) fn seal(&mut self, index: u64, buf: Buf<'_>) -> Result<&[u8], Error> {
        self.tag.clear();
        self.crypt(index, buf)?;
        Ok(&self.tag)
    }

    pub(super) fn open(&mut self, index: u64, buf: Buf<'_>, tag: &[u8]) -> Result<(), Error> {
        assert_eq!(tag.len(), self.tag_len);
        tag.clone_into(&mut self.tag);
        self.crypt(index, buf)
    }

    fn crypt(&mut self, index: u64, buf: Buf<'_>) -> Result<(), Error> {
        let (number, last) = (self.number(index, buf.len())?, buf.len() < self.len);
        self.cipher
            .crypt(&self.nonce_prefix, number, last, buf, &mut self.tag)
            .map_err(|_| Error::Authentication)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_hold_at_the_edge_in_both_directions() {
        // With small chunks the count ends a stream, and with large ones the size.
        for (len, index, fits, too_long) in
            [(1 << 10, u32::MAX.into(), 1023, None), (1 << 16, 1 << 30, 0, Some(1))]
        {
            let mut chunks = Chunks::new(Algorithm::Aes128GcmSiv, &[1; 16], &[2; 7], len);
            let mut data = alloc::vec![0; fits];
            let tag = chunks.seal(index, data[..].as_mut().into()).unwrap().to_vec();
            assert_eq!(chunks.open(index, data[..].as_mut().into(), &tag), Ok(()));

            let (index, mut data) =
                too_long.map_or((index + 1, Vec::new()), |len| (index, alloc::vec![0; len]));
            assert_eq!(chunks.seal(index, data[..].as_mut().into()), Err(Error::TooLong));
            assert_eq!(chunks.open(index, data[..].as_mut().into(), &tag), Err(Error::TooLong));
        }
    }
}
