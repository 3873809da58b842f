//! Keyrings. The files in `vectors/tink` were made with Python Tink 1.16.1.

mod ciphertexts;
mod life;
mod reading;
mod rotation;
mod services;

use base64::prelude::{BASE64_STANDARD, Engine};
use mrae::keyring::{Error, KeyFault, Keyring};
use serde_json::{Value, json};

/// The JSON and the binary form of a keyset from Tink.
macro_rules! files {
    ($name:literal) => {
        (
            include_str!(concat!("../../vectors/tink/", $name, ".json")),
            &include_bytes!(concat!("../../vectors/tink/", $name, ".bin"))[..],
        )
    };
}
use files;

/// An enabled key of that type, whose `value` is this.
fn entry(id: u32, key_type: &str, value: &[u8]) -> Value {
    json!({
        "keyData": {
            "typeUrl": format!("type.googleapis.com/google.crypto.tink.{key_type}"),
            "value": BASE64_STANDARD.encode(value),
            "keyMaterialType": "SYMMETRIC",
        },
        "status": "ENABLED",
        "keyId": id,
        "outputPrefixType": "TINK",
    })
}

/// The `value` of a key of AES-GCM or AES-GCM-SIV.
fn gcm_value(key: &[u8]) -> Vec<u8> {
    [&[0x1a, key.len() as u8], key].concat()
}

fn good_entry(id: u32) -> Value {
    entry(id, "AesGcmSivKey", &gcm_value(&[id as u8; 32]))
}

fn with(mut entry: Value, field: &str, value: impl Into<Value>) -> Value {
    entry[field] = value.into();
    entry
}

/// Loads these entries after a good primary, whose id is 1.
fn load(entries: impl IntoIterator<Item = Value>) -> Result<Keyring, Error> {
    let keys = Vec::from_iter([good_entry(1)].into_iter().chain(entries));
    Keyring::from_cleartext_json(&json!({ "primaryKeyId": 1, "key": keys }).to_string())
}

fn fault(id: u32, fault: KeyFault) -> Error {
    Error::Key { id, fault }
}

fn unusable(id: u32, type_name: Option<&str>, fault: KeyFault) -> Error {
    Error::UnusableKey { id, type_name: type_name.map(Into::into), fault }
}
