//! The algorithms with their types erased, so that each test is compiled once.

use core::fmt::Debug;

use aead::array::typenum::Unsigned;
use aead::inout::InOutBuf;
use aead::{AeadInOut, Buffer, KeyInit, Result, TagPosition};
use mrae_primitives::internal::{Limits, Mode, WithBackend};

use crate::Backend;

/// A reference model: key, nonce, associated data and message to the output in wire order.
type Model = fn(&[u8], &[u8], &[u8], &[u8]) -> Vec<u8>;

/// An authenticated cipher. The sizes are in bytes.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Aead {
    pub name: &'static str,
    pub key_len: usize,
    pub nonce_len: usize,
    pub tag_len: usize,
    pub tag_position: TagPosition,
    pub limits: Limits,
    pub model: Model,
    pub new: fn(&[u8], Backend) -> Box<dyn Cipher>,
}

impl Aead {
    pub(crate) fn of<A>(name: &'static str, model: Model) -> Self
    where
        A: AeadInOut + KeyInit + Mode + WithBackend + Clone + Debug + Send + Sync + 'static,
    {
        Self {
            name,
            key_len: A::KeySize::USIZE,
            nonce_len: A::NonceSize::USIZE,
            tag_len: A::TagSize::USIZE,
            tag_position: A::TAG_POSITION,
            limits: A::LIMITS,
            model,
            new: |key, backend| Box::new(A::with_backend(key.try_into().unwrap(), backend)),
        }
    }

    /// The length of the shortest message.
    pub fn min_len(&self) -> usize {
        self.limits.min_message as usize
    }

    /// Splits an output into ciphertext and tag.
    pub fn split<'a>(&self, output: &'a [u8]) -> (&'a [u8], &'a [u8]) {
        match self.tag_position {
            TagPosition::Postfix => output.split_at(output.len() - self.tag_len),
            TagPosition::Prefix => (&output[self.tag_len..], &output[..self.tag_len]),
        }
    }
}

/// The methods of `Aead` and `AeadInOut`, on slices.
#[allow(missing_docs)]
pub trait Cipher: Debug {
    fn duplicate(&self) -> Box<dyn Cipher>;
    fn seal(&self, nonce: &[u8], aad: &[u8], msg: &[u8]) -> Result<Vec<u8>>;
    fn open(&self, nonce: &[u8], aad: &[u8], msg: &[u8]) -> Result<Vec<u8>>;
    fn seal_buffer(&self, nonce: &[u8], aad: &[u8], buffer: &mut dyn Buffer) -> Result<()>;
    fn open_buffer(&self, nonce: &[u8], aad: &[u8], buffer: &mut dyn Buffer) -> Result<()>;
    fn seal_detached(&self, nonce: &[u8], aad: &[u8], buf: InOutBuf<'_, '_, u8>)
    -> Result<Vec<u8>>;
    fn open_detached(
        &self,
        nonce: &[u8],
        aad: &[u8],
        buf: InOutBuf<'_, '_, u8>,
        tag: &[u8],
    ) -> Result<()>;
}

impl<A: AeadInOut + Clone + Debug + 'static> Cipher for A {
    fn duplicate(&self) -> Box<dyn Cipher> {
        Box::new(self.clone())
    }

    fn seal(&self, nonce: &[u8], aad: &[u8], msg: &[u8]) -> Result<Vec<u8>> {
        aead::Aead::encrypt(self, nonce.try_into().unwrap(), aead::Payload { msg, aad })
    }

    fn open(&self, nonce: &[u8], aad: &[u8], msg: &[u8]) -> Result<Vec<u8>> {
        aead::Aead::decrypt(self, nonce.try_into().unwrap(), aead::Payload { msg, aad })
    }

    fn seal_buffer(&self, nonce: &[u8], aad: &[u8], buffer: &mut dyn Buffer) -> Result<()> {
        self.encrypt_in_place(nonce.try_into().unwrap(), aad, buffer)
    }

    fn open_buffer(&self, nonce: &[u8], aad: &[u8], buffer: &mut dyn Buffer) -> Result<()> {
        self.decrypt_in_place(nonce.try_into().unwrap(), aad, buffer)
    }

    fn seal_detached(
        &self,
        nonce: &[u8],
        aad: &[u8],
        buf: InOutBuf<'_, '_, u8>,
    ) -> Result<Vec<u8>> {
        Ok(self.encrypt_inout_detached(nonce.try_into().unwrap(), aad, buf)?.to_vec())
    }

    fn open_detached(
        &self,
        nonce: &[u8],
        aad: &[u8],
        buf: InOutBuf<'_, '_, u8>,
        tag: &[u8],
    ) -> Result<()> {
        self.decrypt_inout_detached(nonce.try_into().unwrap(), aad, buf, tag.try_into().unwrap())
    }
}
