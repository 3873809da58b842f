//! Tink's protocol buffers, which are the binary form of a keyset.
//!
//! No message has `Debug`. In a damaged keyset any field may hold part of a key, so all are `Bytes`
//! whose owner wipes itself: `prost` slices those where it would copy a `Vec` or a `String`.

use alloc::vec::Vec;

use bytes::Bytes;
use prost::Message;
use prost::encoding::{WireType, decode_key, decode_varint};

use super::{Error, KeyType, check_count, check_len};
use crate::memory::SecretBytes;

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
    /// Text, which `Keyset::read` checks.
    #[prost(bytes = "bytes", tag = "1")]
    pub(super) type_url: Bytes,
    #[prost(bytes = "bytes", tag = "2")]
    pub(super) value: Bytes,
    #[prost(int32, optional, tag = "3")]
    pub(super) key_material_type: Option<i32>,
}

/// The `value` of each of our key types. They differ only in where the key is.
#[derive(Message)]
#[prost(skip_debug)]
struct Secret {
    #[prost(uint32, tag = "1")]
    version: u32,
    #[prost(bytes = "bytes", tag = "2")]
    in_field_2: Bytes,
    #[prost(bytes = "bytes", tag = "3")]
    in_field_3: Bytes,
}

/// Tink's optional description of the keys is left out, as Tink does in this form.
#[derive(Message)]
#[prost(skip_debug)]
pub(super) struct EncryptedKeyset {
    /// Only a cleartext keyset has this field.
    #[prost(uint32, optional, tag = "1")]
    pub(super) primary_key_id: Option<u32>,
    #[prost(bytes = "bytes", tag = "2")]
    pub(super) encrypted_keyset: Bytes,
}

/// A `Keyset` whose keys take no memory, so that they can be counted first.
#[derive(Message)]
#[prost(skip_debug)]
struct Outline {
    #[prost(message, repeated, tag = "2")]
    key: Vec<()>,
}

pub(super) fn secret_copy(bytes: &[u8]) -> Bytes {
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
            str::from_utf8(&data.type_url).map_err(|_| Error::Binary)?;
            (data.type_url, data.value) = (secret_copy(&data.type_url), secret_copy(&data.value));
        }
        Ok(keyset)
    }

    /// As [`Self::read`], for a keyset that may be written again. `prost` drops unknown fields, and
    /// JSON has no place for them.
    pub(super) fn read_without_loss(bytes: &[u8]) -> Result<Self, Error> {
        let keyset = Self::read(bytes)?;
        check_fields(bytes, &NESTING).map(|()| keyset).ok_or(Error::BinaryField)
    }
}

/// The numbers of a message's last field, and of the one that holds the next message.
struct Level {
    last: u32,
    nested: Option<u32>,
}

/// `Keyset`, `Key` and `KeyData`.
const NESTING: [Level; 3] = [
    Level { last: 2, nested: Some(2) },
    Level { last: 4, nested: Some(1) },
    Level { last: 3, nested: None },
];

fn check_fields(mut message: &[u8], levels: &[Level]) -> Option<()> {
    let (level, inner) = levels.split_first()?;
    while !message.is_empty() {
        let (number, wire_type) =
            decode_key(&mut message).ok().filter(|key| key.0 <= level.last)?;
        // Every known field is a number, or a length and so many bytes.
        let value = decode_varint(&mut message).ok()?;
        if wire_type == WireType::LengthDelimited {
            let content = message.split_off(..usize::try_from(value).ok()?)?;
            if level.nested == Some(number) {
                check_fields(content, inner)?;
            }
        }
    }
    Some(())
}

impl KeyData {
    pub(super) fn new(key_type: KeyType, secret: &[u8]) -> Self {
        Self::of_type(key_type, Bytes::from_owner(write_secret(key_type, secret)))
    }

    pub(super) fn of_type(key_type: KeyType, value: Bytes) -> Self {
        const SYMMETRIC: i32 = 1;
        Self { type_url: key_type.url().into(), value, key_material_type: Some(SYMMETRIC) }
    }

    pub(super) fn url(&self) -> &str {
        str::from_utf8(&self.type_url).expect("checked when it was read")
    }
}

/// The `value` of a key of this type.
pub(super) fn write_secret(key_type: KeyType, secret: &[u8]) -> SecretBytes {
    let mut message = Secret::default();
    *message.key(key_type) = secret_copy(secret);
    encode_secret(&message)
}

/// The version and the key in such a `value`.
pub(super) fn read_secret(value: &Bytes, key_type: KeyType) -> Option<(u32, Bytes)> {
    let mut message = Secret::decode(value.clone()).ok()?;
    Some((message.version, message.key(key_type).clone()))
}

/// Whether a `value` has more than a key, as those of AES-EAX and AES-CTR-HMAC do and none of ours does.
pub(super) fn has_parameters(value: &Bytes) -> bool {
    Secret::decode(value.clone())
        .is_ok_and(|message| !message.in_field_2.is_empty() && !message.in_field_3.is_empty())
}

impl Secret {
    fn key(&mut self, key_type: KeyType) -> &mut Bytes {
        match key_type {
            KeyType::AesSiv | KeyType::ChaCha20Poly1305 => &mut self.in_field_2,
            _ => &mut self.in_field_3,
        }
    }
}
