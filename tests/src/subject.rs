//! The algorithms with their types erased, so that each test is compiled once.

use core::fmt::Debug;

use aead::array::typenum::Unsigned;
use aead::inout::InOutBuf;
use aead::{AeadInOut, Buffer, KeyInit, Result, TagPosition};
use mrae_primitives::internal::{Limits, Mode, WithBackend};

use crate::Backend;

/// A reference model: key, nonce, associated data and message to the output in wire order.
pub type Model = fn(&[u8], &[u8], &[u8], &[u8]) -> Vec<u8>;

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
    pub new: fn(&[u8], Backend) -> Box<dyn DynAead>,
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
pub trait DynAead: Debug {
    fn duplicate(&self) -> Box<dyn DynAead>;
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

impl<A: AeadInOut + Clone + Debug + 'static> DynAead for A {
    fn duplicate(&self) -> Box<dyn DynAead> {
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

/// A message authentication code. Every key has 16 bytes.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Mac {
    pub name: &'static str,
    pub tag_len: usize,
    /// Key and message to the tag, before it is cut to `tag_len`.
    pub model: fn(&[u8], &[u8]) -> Vec<u8>,
    pub new: fn(&[u8], Backend) -> Box<dyn Authenticator>,
}

impl Mac {
    pub(crate) fn of<M>(name: &'static str, model: fn(&[u8], &[u8]) -> Vec<u8>) -> Self
    where
        M: Authenticator + digest::Mac + KeyInit + WithBackend + Send + Sync + 'static,
    {
        let new =
            |key: &[u8], backend| Box::new(M::with_backend(key.try_into().unwrap(), backend)) as _;
        Self { name, tag_len: M::OutputSize::USIZE, model, new }
    }

    /// The model's tag.
    pub fn expected(&self, key: &[u8], msg: &[u8]) -> Vec<u8> {
        (self.model)(key, msg)[..self.tag_len].to_vec()
    }
}

/// The methods of `digest::Mac`, on slices.
#[allow(missing_docs)]
pub trait Authenticator: Debug {
    fn fork(&self) -> Box<dyn Authenticator>;
    fn absorb(&mut self, data: &[u8]);
    fn restart(&mut self);
    fn tag(self: Box<Self>) -> Vec<u8>;
    fn tag_and_restart(&mut self) -> Vec<u8>;
    fn accepts(self: Box<Self>, tag: &[u8]) -> bool;
}

impl<M: digest::Mac + digest::FixedOutputReset + Clone + Debug + 'static> Authenticator for M {
    fn fork(&self) -> Box<dyn Authenticator> {
        Box::new(self.clone())
    }

    fn absorb(&mut self, data: &[u8]) {
        digest::Mac::update(self, data);
    }

    fn restart(&mut self) {
        digest::Mac::reset(self);
    }

    fn tag(self: Box<Self>) -> Vec<u8> {
        self.finalize().into_bytes().to_vec()
    }

    fn tag_and_restart(&mut self) -> Vec<u8> {
        self.finalize_reset().into_bytes().to_vec()
    }

    fn accepts(self: Box<Self>, tag: &[u8]) -> bool {
        self.verify_slice(tag).is_ok()
    }
}
