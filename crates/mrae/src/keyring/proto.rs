//! Tink's protocol buffers, which are the binary form of a keyset.
//!
//! No message has `Debug`. Key bytes are always `Bytes` whose owner wipes itself: `prost` slices
//! those where it would copy a `Vec`.

use alloc::string::String;
use alloc::vec::Vec;

use bytes::Bytes;
use prost::Message;

use super::{Error, KeyType, check_count, check_len};
use crate::SecretBytes;

#[derive(Message)]
#[prost(skip_debug)]
pub(super) struct Keyset {
    #[prost(uint32, tag = "1")]
    pub(super) primary_key_id: u32,
    #[prost(message, repeated, tag = "2")]
    pub(super) key: Vec<Key>,
}

#[derive(Clone, Message)]
#[prost(skip_debug)]
pub(super) struct Key {
    #[prost(message, optional, tag = "1")]
    pub(super) key_data: Option<KeyData>,
    #[prost(int32, tag = "2")]
    pub(super) status: i32,
    #[prost(uint32, tag = "3")]
    pub(super) key_id: u32,
    #[prost(int32, tag = "4")]
    pub(super) output_prefix_type: i32,
}

#[derive(Clone, Message)]
#[prost(skip_debug)]
pub(super) struct KeyData {
    #[prost(string, tag = "1")]
    pub(super) type_url: String,
    #[prost(bytes = "bytes", tag = "2")]
    pub(super) value: Bytes,
    #[prost(int32, tag = "3")]
    pub(super) key_material_type: i32,
}

/// The `value` of each of our key types. They differ only in where the key is.
#[derive(Message)]
#[prost(skip_debug)]
struct AesKey {
    #[prost(uint32, tag = "1")]
    version: u32,
    #[prost(bytes = "bytes", tag = "2")]
    for_siv: Bytes,
    #[prost(bytes = "bytes", tag = "3")]
    for_gcm: Bytes,
}

/// Tink's optional description of the keys is left out, as Tink does in this form.
#[derive(Message)]
#[prost(skip_debug)]
pub(super) struct EncryptedKeyset {
    #[prost(bytes = "vec", tag = "2")]
    pub(super) encrypted_keyset: Vec<u8>,
}

/// A `Keyset` whose keys take no memory, so that they can be counted first.
#[derive(Message)]
#[prost(skip_debug)]
struct Outline {
    #[prost(message, repeated, tag = "2")]
    key: Vec<()>,
}

fn secret_copy(bytes: &[u8]) -> Bytes {
    Bytes::from_owner(SecretBytes::from_vec(bytes.to_vec()))
}

pub(super) fn encode_secret(message: &impl Message) -> SecretBytes {
    let mut bytes = SecretBytes::zeros(message.encoded_len());
    message.encode(&mut bytes.bytes_mut()).expect("room for the message");
    bytes
}

impl Keyset {
    pub(super) fn read(bytes: &[u8]) -> Result<Self, Error> {
        check_len(bytes.len())?;
        check_count(Outline::decode(bytes).map_err(|_| Error::Binary)?.key.len())?;
        let mut keyset = Self::decode(secret_copy(bytes)).map_err(|_| Error::Binary)?;
        // Each key gets an owner of its own, so that removing it wipes it.
        for data in keyset.key.iter_mut().filter_map(|key| key.key_data.as_mut()) {
            data.value = secret_copy(&data.value);
        }
        Ok(keyset)
    }
}

impl KeyData {
    pub(super) fn new(key_type: KeyType, secret: &[u8]) -> Self {
        const SYMMETRIC: i32 = 1;
        let mut key = AesKey::default();
        *key.secret(key_type) = secret_copy(secret);
        let value = Bytes::from_owner(encode_secret(&key));
        Self { type_url: key_type.url().into(), value, key_material_type: SYMMETRIC }
    }

    /// The version and the key.
    pub(super) fn contents(&self, key_type: KeyType) -> Option<(u32, Bytes)> {
        let mut key = AesKey::decode(self.value.clone()).ok()?;
        Some((key.version, key.secret(key_type).clone()))
    }
}

impl AesKey {
    fn secret(&mut self, key_type: KeyType) -> &mut Bytes {
        if key_type == KeyType::AesSiv { &mut self.for_siv } else { &mut self.for_gcm }
    }
}
