//! Reading JSON, in every spelling that the mapping allows.
//!
//! Unknown fields are refused, as in Tink: one that is only misspelt would be lost when the keyset is
//! written again.

use alloc::string::String;

use bytes::Bytes;
use serde_json::value::RawValue;

use super::document::{Document, Field, string};
use super::{MATERIALS, Names, PREFIXES, STATUSES, base64};
use crate::keyring::{Error, KeyFault, proto};
use crate::memory::SecretBytes;

const ENCRYPTED_KEYSET: [[&str; 2]; 1] = [["encryptedKeyset", "encrypted_keyset"]];
const KEYSET: [[&str; 2]; 2] = [["primaryKeyId", "primary_key_id"], ["key"; 2]];
const KEY: [[&str; 2]; 4] = [
    ["keyData", "key_data"],
    ["status"; 2],
    ["keyId", "key_id"],
    ["outputPrefixType", "output_prefix_type"],
];
const KEY_DATA: [[&str; 2]; 3] =
    [["typeUrl", "type_url"], ["value"; 2], ["keyMaterialType", "key_material_type"]];

pub(in crate::keyring) fn keyset(text: &str) -> Result<proto::Keyset, Error> {
    let document = Document::parse(text)?;
    if let ([Some(_)], _) = document.pick(document.root, ENCRYPTED_KEYSET)? {
        return Err(Error::Encrypted);
    }
    let [primary, keys] = document.object(document.root, KEYSET)?;
    let keys = document.keys(keys)?.into_iter().enumerate();
    Ok(proto::Keyset {
        primary_key_id: integer(primary).ok_or(Error::BadId(None))?,
        key: keys.map(|(index, value)| key(&document, index, value)).collect::<Result<_, _>>()?,
    })
}

pub(in crate::keyring) fn encrypted_keyset(text: &str) -> Result<SecretBytes, Error> {
    let document = Document::parse(text)?;
    let ([ciphertext], _) = document.pick(document.root, ENCRYPTED_KEYSET)?;
    bytes(ciphertext).ok_or(Error::NotEncrypted)
}

fn key<'a>(
    document: &Document<'a>,
    index: usize,
    value: &'a RawValue,
) -> Result<proto::Key, Error> {
    let [data, status, id, prefix] = document.object(value, KEY)?;
    let id = integer(id).ok_or(Error::BadId(Some(index)))?;
    let read_data =
        |value| key_data(document.object(value, KEY_DATA)?).ok_or(KeyFault::Malformed.of(id));
    Ok(proto::Key {
        key_data: data.map(read_data).transpose()?,
        status: enumerated(status, STATUSES).ok_or(KeyFault::UnknownStatus.of(id))?,
        key_id: id,
        output_prefix_type: enumerated(prefix, PREFIXES).ok_or(KeyFault::UnknownPrefix.of(id))?,
    })
}

fn key_data([url, value, material]: [Field<'_>; 3]) -> Option<proto::KeyData> {
    let material_type = enumerated(material, MATERIALS)?;
    Some(proto::KeyData {
        type_url: proto::secret_copy(url.map_or(Some(<_>::default()), string)?.as_bytes()),
        value: Bytes::from_owner(bytes(value)?),
        key_material_type: material.map(|_| material_type),
    })
}

/// A number, in quotes or not. Java writes large ids as negative ones, which give their 32 bits.
fn integer(field: Field<'_>) -> Option<u32> {
    let Some(value) = field else { return Some(0) };
    let number: f64 = string(value).as_deref().map_or(value.get(), String::as_str).parse().ok()?;
    let fits = (f64::from(i32::MIN)..=f64::from(u32::MAX)).contains(&number);
    (fits && number.fract() == 0.0).then_some(number as i64 as u32)
}

/// A name or a number.
fn enumerated(field: Field<'_>, names: Names) -> Option<i32> {
    let position =
        field.and_then(string).and_then(|text| names.iter().position(|name| *name == *text));
    position.map(|number| number as i32).or_else(|| integer(field).map(u32::cast_signed))
}

fn bytes(field: Field<'_>) -> Option<SecretBytes> {
    field.map_or(Some(SecretBytes::new()), |value| base64::decode(&string(value)?))
}
