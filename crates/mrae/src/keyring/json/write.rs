//! Writing JSON, in the one spelling that every Tink reads.

use alloc::string::String;
use alloc::vec::Vec;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use zeroize::Zeroizing;

use super::{MATERIALS, Names, PREFIXES, STATUSES};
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
    key_material_type: Value,
}

fn secret_base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&Zeroizing::new(BASE64_STANDARD.encode(bytes)))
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
        let url: usize = data.type_url.bytes().map(escaped).sum();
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
            type_url: &data.type_url,
            value: &data.value,
            key_material_type: enumerated(data.key_material_type, MATERIALS),
        }),
        status: enumerated(key.status, STATUSES),
        key_id: key.key_id,
        output_prefix_type: enumerated(key.output_prefix_type, PREFIXES),
    });
    // A buffer that had to grow would leave keys behind.
    let mut text = Vec::with_capacity(len_bound(&keyset.key));
    let document = Keyset { primary_key_id: keyset.primary_key_id, key: keys.collect() };
    serde_json::to_writer_pretty(&mut text, &document).expect("plain data, written to memory");
    text.push(b'\n');
    SecretText(Zeroizing::new(String::from_utf8(text).expect("JSON is text")))
}

/// Tink's `KeysetInfo`, which has no secrets.
pub(in crate::keyring) fn description(keyset: &proto::Keyset) -> Value {
    let describe = |key: &proto::Key| {
        json!({
            "typeUrl": key.key_data.as_ref().map_or("", |data| &data.type_url),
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
    let mut document = json!({ "encryptedKeyset": BASE64_STANDARD.encode(ciphertext) });
    if let Some(description) = description {
        document["keysetInfo"] = description.clone();
    }
    alloc::format!("{document:#}\n")
}
