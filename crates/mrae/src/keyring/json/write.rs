//! Writing JSON, in the one spelling that every Tink reads.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use zeroize::Zeroizing;

use super::{MATERIALS, Names, PREFIXES, STATUSES, base64};
use crate::keyring::{SecretText, proto};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Keyset<'a> {
    primary_key_id: u32,
    key: Vec<Key<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Key<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    key_data: Option<KeyData<'a>>,
    status: Value,
    key_id: u32,
    output_prefix_type: Value,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct KeyData<'a> {
    type_url: &'a str,
    #[serde(serialize_with = "secret_base64")]
    value: &'a [u8],
    #[serde(skip_serializing_if = "Option::is_none")]
    key_material_type: Option<Value>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct EncryptedKeyset<'a> {
    #[serde(serialize_with = "secret_base64")]
    encrypted_keyset: &'a [u8],
    #[serde(skip_serializing_if = "Option::is_none")]
    keyset_info: Option<&'a Value>,
}

/// As raw JSON, since `serde_json` looks each byte of a string up in a table to escape it.
fn secret_base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    let quoted = base64::quote(bytes);
    serde_json::from_str::<&RawValue>(&quoted).expect("a string").serialize(serializer)
}

/// `capacity` is enough for the text, since a buffer that had to grow would leave keys behind.
fn pretty(document: &impl Serialize, capacity: usize) -> String {
    let mut text = Vec::with_capacity(capacity);
    serde_json::to_writer_pretty(&mut text, document).expect("plain data, written to memory");
    text.push(b'\n');
    String::from_utf8(text).expect("JSON is text")
}

/// The name, or the number if it has none.
fn enumerated(number: i32, names: Names) -> Value {
    names.get(number as usize).map_or(number.into(), |&name| name.into())
}

/// At least the length of the longest form of a keyset with these keys, whatever their statuses.
/// That is JSON, in the clear or encrypted with a few kilobytes that a KMS may add.
pub(in crate::keyring) fn len_bound<'a>(keys: impl IntoIterator<Item = &'a proto::Key>) -> usize {
    const FRAME: usize = 4096;
    const NAMES_AND_INDENTS: usize = 320;
    let data_len = |data: &proto::KeyData| {
        let escaped = |byte| if matches!(byte, ..b' ' | b'"' | b'\\') { 6 } else { 1 };
        let url: usize = data.url().bytes().map(escaped).sum();
        url + (data.type_url.len() + data.value.len()).div_ceil(3) * 4
    };
    FRAME
        + keys
            .into_iter()
            .map(|key| NAMES_AND_INDENTS + key.key_data.as_ref().map_or(0, data_len))
            .sum::<usize>()
}

pub(in crate::keyring) fn keyset(keyset: &proto::Keyset) -> SecretText {
    let keys = keyset.key.iter().map(|key| Key {
        key_data: key.key_data.as_ref().map(|data| KeyData {
            type_url: data.url(),
            value: &data.value,
            key_material_type: data.key_material_type.map(|number| enumerated(number, MATERIALS)),
        }),
        status: enumerated(key.status, STATUSES),
        key_id: key.key_id,
        output_prefix_type: enumerated(key.output_prefix_type, PREFIXES),
    });
    let document = Keyset { primary_key_id: keyset.primary_key_id, key: keys.collect() };
    SecretText(Zeroizing::new(pretty(&document, len_bound(&keyset.key))))
}

/// Tink's `KeysetInfo`, which has no secrets.
pub(in crate::keyring) fn description(keyset: &proto::Keyset) -> Value {
    let describe = |key: &proto::Key| {
        json!({
            "typeUrl": key.key_data.as_ref().map_or("", proto::KeyData::url),
            "status": enumerated(key.status, STATUSES),
            "keyId": key.key_id,
            "outputPrefixType": enumerated(key.output_prefix_type, PREFIXES),
        })
    };
    json!({ "primaryKeyId": keyset.primary_key_id, "keyInfo": Vec::from_iter(keyset.key.iter().map(describe)) })
}

pub(in crate::keyring) fn encrypted_keyset(
    ciphertext: &[u8],
    description: Option<&Value>,
) -> String {
    let document = EncryptedKeyset { encrypted_keyset: ciphertext, keyset_info: description };
    pretty(&document, 64 + ciphertext.len().div_ceil(3) * 4)
}
