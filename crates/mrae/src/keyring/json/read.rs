//! Reading JSON, in every spelling that the mapping allows.
//!
//! Values are first borrowed from the text as they stand. So no key is copied into memory that we
//! cannot wipe, and an error can name the key that it is about. Unknown fields are refused, as in
//! Tink: one that is only misspelt would be lost when the keyset is written again.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use base64::Engine;
use base64::alphabet::{STANDARD, URL_SAFE};
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use bytes::Bytes;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use zeroize::Zeroizing;

use super::{MATERIALS, Names, PREFIXES, STATUSES};
use crate::SecretBytes;
use crate::keyring::{Error, KeyFault, check_count, check_len, proto};

/// A field that is absent or `null` has its default value.
type Field<'a> = Option<&'a RawValue>;

/// The first look at a document, which takes no memory whatever it holds.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outline<'a> {
    key: Option<Vec<IgnoredAny>>,
    #[serde(borrow, alias = "encrypted_keyset")]
    encrypted_keyset: Field<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Keyset<'a> {
    #[serde(borrow, alias = "primary_key_id")]
    primary_key_id: Field<'a>,
    key: Option<Vec<Key<'a>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Key<'a> {
    #[serde(borrow, alias = "key_data")]
    key_data: Option<KeyData<'a>>,
    status: Field<'a>,
    #[serde(alias = "key_id")]
    key_id: Field<'a>,
    #[serde(alias = "output_prefix_type")]
    output_prefix_type: Field<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct KeyData<'a> {
    #[serde(alias = "type_url")]
    type_url: Option<String>,
    #[serde(borrow)]
    value: Field<'a>,
    #[serde(alias = "key_material_type")]
    key_material_type: Field<'a>,
}

pub(in crate::keyring) fn keyset(text: &str) -> Result<proto::Keyset, Error> {
    let outline: Outline<'_> = parse(text)?;
    if outline.encrypted_keyset.is_some() {
        return Err(Error::Encrypted);
    }
    check_count(outline.key.map_or(0, |keys| keys.len()))?;
    let keyset: Keyset<'_> = parse(text)?;
    Ok(proto::Keyset {
        primary_key_id: integer(keyset.primary_key_id).ok_or(Error::BadId(None))?,
        key: keyset.key.into_iter().flatten().enumerate().map(key).collect::<Result<_, _>>()?,
    })
}

pub(in crate::keyring) fn encrypted_keyset(text: &str) -> Result<Vec<u8>, Error> {
    let outline: Outline<'_> = parse(text)?;
    Ok(bytes(outline.encrypted_keyset).ok_or(Error::NotEncrypted)?.into_vec())
}

/// `serde_json`'s messages quote the input, so only the place of an error is passed on.
fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Error> {
    check_len(text.len())?;
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
        let (line, column) = (error.line(), error.column().max(1));
        if error.is_data() {
            Error::JsonField { line, column }
        } else {
            Error::JsonSyntax { line, column }
        }
    })
}

fn key((index, key): (usize, Key<'_>)) -> Result<proto::Key, Error> {
    let id = integer(key.key_id).ok_or(Error::BadId(Some(index)))?;
    Ok(proto::Key {
        key_data: key
            .key_data
            .map(|data| key_data(data).ok_or(KeyFault::Malformed.of(id)))
            .transpose()?,
        status: enumerated(key.status, STATUSES).ok_or(KeyFault::UnknownStatus.of(id))?,
        key_id: id,
        output_prefix_type: enumerated(key.output_prefix_type, PREFIXES)
            .ok_or(KeyFault::UnknownPrefix.of(id))?,
    })
}

fn key_data(data: KeyData<'_>) -> Option<proto::KeyData> {
    Some(proto::KeyData {
        type_url: data.type_url.unwrap_or_default(),
        value: Bytes::from_owner(bytes(data.value)?),
        key_material_type: enumerated(data.key_material_type, MATERIALS)?,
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

/// Base64 in either alphabet, padded or not.
fn bytes(field: Field<'_>) -> Option<SecretBytes> {
    let Some(value) = field else { return Some(SecretBytes::new()) };
    let (text, config) = (string(value)?, GeneralPurposeConfig::new());
    let config = config.with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let mut room = SecretBytes::zeros(base64::decoded_len_estimate(text.len()));
    let decode = |alphabet| {
        GeneralPurpose::new(alphabet, config).decode_slice(&*text, room.bytes_mut()).ok()
    };
    let len = [&STANDARD, &URL_SAFE].into_iter().find_map(decode)?;
    Some(SecretBytes::from_vec(room[..len].to_vec()))
}

/// Some writers escape `/`, `+` or `=`. `serde_json` would then copy the whole string into a buffer
/// that it does not wipe, so it gets only the escapes.
fn string(value: &RawValue) -> Option<Zeroizing<String>> {
    let mut rest = value.get().strip_prefix('"')?.strip_suffix('"')?;
    let mut text = Zeroizing::new(String::with_capacity(rest.len()));
    while let Some((plain, after)) = rest.split_once('\\') {
        let escape;
        (escape, rest) = after.split_at_checked(if after.starts_with('u') { 5 } else { 1 })?;
        text.push_str(plain);
        text.push(serde_json::from_str(&format!("\"\\{escape}\"")).ok()?);
    }
    text.push_str(rest);
    Some(text)
}
