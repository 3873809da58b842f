//! Keysets as others write them, and as they go wrong.

use mrae::keyring::{DeterministicKeyring, EncryptedKeyset, Error, KeyFault, Keyring};
use serde_json::{Value, json};

use super::{entry, fault, files, gcm_value, good_entry, load, unusable, with};

#[test]
fn we_write_what_tink_wrote() {
    for (text, binary) in [files!("single"), files!("multi"), files!("mixed"), files!("kek")] {
        assert_eq!(*Keyring::from_cleartext_json(text).unwrap().to_cleartext_binary(), *binary);
        assert_eq!(
            Keyring::from_cleartext_binary(binary).unwrap().to_cleartext_json().trim_end(),
            text
        );
    }
    let (text, binary) = files!("siv");
    assert_eq!(
        *DeterministicKeyring::from_cleartext_json(text).unwrap().to_cleartext_binary(),
        *binary
    );
    assert_eq!(
        DeterministicKeyring::from_cleartext_binary(binary).unwrap().to_cleartext_json().trim_end(),
        text
    );
}

#[test]
fn every_spelling_gives_the_same_keyset() {
    let (text, binary) = files!("multi");
    let replace = |pairs: &[(&str, &str)]| {
        pairs.iter().fold(text.to_owned(), |text, (from, to)| {
            assert!(text.contains(from), "{from}");
            text.replace(from, to)
        })
    };
    let url = [("com/google", "com\\u002fgoogle")];
    for variant in [
        format!("\u{feff}{text}\n\n"),
        replace(&[("\n", "\r\n"), ("  ", "\t")]),
        // On one line, and with the fields in the order of the alphabet.
        text.parse::<Value>().unwrap().to_string(),
        replace(&[
            ("primaryKeyId", "primary_key_id"),
            ("keyData", "key_data"),
            ("keyId", "key_id"),
        ]),
        replace(&[("typeUrl", "type_url"), ("keyMaterialType", "key_material_type")]),
        replace(&[("outputPrefixType", "output_prefix_type")]),
        replace(&[("\"ENABLED\"", "1"), ("\"DISABLED\"", "2"), ("\"SYMMETRIC\"", "1")]),
        replace(&[("\"TINK\"", "1"), ("\"LEGACY\"", "2"), ("\"RAW\"", "3"), ("\"CRUNCHY\"", "4")]),
        replace(&[("3014517805", "\"3014517805\""), ("1996633512", "1.996633512e9")]),
        replace(&[("3014517805", "-1280449491")]),
        replace(&[("3014517805", "\"-1280449491\"")]),
        replace(&[url[0], ("/", "_"), ("+", "-")]),
        replace(&[("=", "")]),
        replace(&[("/", "\\/"), ("=", "\\u003d"), ("+", "\\u002B")]),
    ] {
        assert_eq!(
            *Keyring::from_cleartext_json(&variant).unwrap().to_cleartext_binary(),
            *binary,
            "{variant}"
        );
    }
}

#[test]
fn base64_loads_as_tools_write_it() {
    use base64::prelude::{BASE64_STANDARD, Engine};

    for len in [60, 61, 62] {
        let value = Vec::from_iter((0..len).map(|i| 0xfb ^ (i * 4)));
        let stored = with(entry(2, "OtherKey", &value), "status", "DISABLED");
        let read = |digits: &str| {
            let mut stored = stored.clone();
            stored["keyData"]["value"] = digits.into();
            load([stored]).map(|keyring| keyring.to_cleartext_binary())
        };
        let clean = BASE64_STANDARD.encode(&value);
        let (line, rest) = clean.split_at(76);
        let mut spare_bits = clean.clone().into_bytes();
        if let Some(padding) = clean.find('=') {
            spare_bits[padding - 1] += 1;
        }
        for variant in [
            format!("{line}\n{rest}\n"),
            format!("{line}\r\n{rest}\r\n"),
            format!(" {clean}\n"),
            String::from_utf8(spare_bits).unwrap(),
        ] {
            assert_eq!(read(&variant).unwrap(), read(&clean).unwrap(), "{variant}");
        }
        for wrong in [format!("{line}={rest}"), format!("{line}A"), format!("{line}é{rest}")] {
            assert_eq!(read(&wrong), Err(fault(2, KeyFault::Malformed)));
        }
    }
}

#[test]
fn a_keyset_loses_nothing_when_it_is_written_again() {
    for material in [None, Some("UNKNOWN_KEYMATERIAL"), Some("REMOTE")] {
        let mut stored = with(entry(2, "Other🔑Key", b"anything"), "status", "DISABLED");
        stored["keyData"].as_object_mut().unwrap().remove("keyMaterialType");
        material.inspect(|&name| stored["keyData"]["keyMaterialType"] = name.into());
        let text = json!({ "primaryKeyId": 1, "key": [good_entry(1), stored] });
        let escaped = text.to_string().replace('🔑', "\\ud83d\\udd11");
        let binary = Keyring::from_cleartext_json(&escaped).unwrap().to_cleartext_binary();
        let again = Keyring::from_cleartext_binary(&binary).unwrap().to_cleartext_json();
        assert_eq!(again.parse::<Value>().unwrap(), text);
    }

    // One more field, in the keyset, the key or its data.
    let field = |tag: u8, content: &[u8]| [&[tag, content.len() as u8], content].concat();
    let read = |extra: [&[u8]; 3]| {
        let url = field(0x0a, b"type.googleapis.com/google.crypto.tink.AesGcmSivKey");
        let data = [&url[..], &field(0x12, &gcm_value(&[1; 16])), extra[2]].concat();
        let key = [&field(0x0a, &data)[..], &[0x10, 1, 0x18, 7, 0x20, 1], extra[1]].concat();
        Keyring::from_cleartext_binary(&[&[0x08, 7][..], &field(0x12, &key), extra[0]].concat())
    };
    assert_eq!(read([&[]; 3]).unwrap().primary(), 7);
    for (level, unknown) in
        [&[0x18, 1][..], &[0x2a, 1, 9], &[0x25, 1, 2, 3, 4]].into_iter().enumerate()
    {
        let mut extra = [&[][..]; 3];
        extra[level] = unknown;
        assert_eq!(read(extra).unwrap_err(), Error::BinaryField);
    }
}

#[test]
fn a_bad_key_is_named_with_its_fault() {
    let data = |field: &str, value: &str| {
        let mut entry = good_entry(77);
        entry["keyData"][field] = value.into();
        entry
    };
    let versioned = [&[0x08, 3][..], &gcm_value(&[0; 32])].concat();
    for (entry, expected, words) in [
        (with(good_entry(77), "status", "ACTIVE"), KeyFault::UnknownStatus, "status is unknown"),
        (with(good_entry(77), "status", 4), KeyFault::UnknownStatus, "status"),
        (with(good_entry(77), "status", ()), KeyFault::UnknownStatus, "status"),
        (with(good_entry(77), "outputPrefixType", "NONE"), KeyFault::UnknownPrefix, "prefix type"),
        (with(good_entry(77), "outputPrefixType", 5), KeyFault::UnknownPrefix, "prefix type"),
        (with(good_entry(77), "keyData", ()), KeyFault::NoData, "no key data"),
        (with(with(good_entry(77), "keyData", ()), "status", 2), KeyFault::NoData, "no key data"),
        (data("value", "not base64!"), KeyFault::Malformed, "malformed"),
        (data("value", "GiAA"), KeyFault::Malformed, "malformed"),
        (data("keyMaterialType", "SOFT"), KeyFault::Malformed, "malformed"),
        (data("typeUrl", "AesGcmSivKey"), KeyFault::WrongType, "wrong type"),
        (
            entry(77, "AesSivKey", &[&[0x12, 64][..], &[0; 64]].concat()),
            KeyFault::WrongType,
            "wrong type",
        ),
        (entry(77, "AesGcmKey", &gcm_value(&[0; 24])), KeyFault::WrongLength(24), "24 bytes"),
        (entry(77, "AesGcmSivKey", b""), KeyFault::WrongLength(0), "0 bytes"),
        (entry(77, "AesGcmSivKey", &versioned), KeyFault::WrongVersion(3), "version 3"),
    ] {
        let error = load([entry]).unwrap_err();
        let (Error::Key { id, fault } | Error::UnusableKey { id, fault, .. }) = error else {
            panic!("{error}")
        };
        assert_eq!((id, fault), (77, expected));
        assert!(
            error.to_string().starts_with("key 77") && error.to_string().contains(words),
            "{error}"
        );
    }
    assert_eq!(load([good_entry(1)]).unwrap_err(), fault(1, KeyFault::Repeated));
    let error = DeterministicKeyring::from_cleartext_json(files!("single").0).unwrap_err();
    assert_eq!(error, unusable(182_638_364, Some("AesGcmSivKey"), KeyFault::WrongType));
    let error = load([entry(77, "AesEaxKey", b"")]).unwrap_err();
    assert!(error.to_string().starts_with("key 77 (AesEaxKey): "), "{error}");
    // A damaged length can make the type run on into a key.
    let error = load([entry(77, "AesEaxKey\x12 secret", b"")]).unwrap_err();
    assert_eq!(error, unusable(77, None, KeyFault::WrongType));
}

#[test]
fn a_bad_keyset_names_its_cause() {
    let read = |text: &str| Keyring::from_cleartext_json(text).unwrap_err();
    let keyset = |primary: Value, key: Value| {
        read(&json!({ "primaryKeyId": primary, "key": [key] }).to_string())
    };
    assert_eq!(read("{}"), Error::NoKeys);
    assert_eq!(read(r#"{"primaryKeyId": 1, "key": []}"#), Error::NoKeys);
    assert_eq!(keyset(2.into(), good_entry(1)), fault(2, KeyFault::PrimaryMissing));
    assert_eq!(
        keyset(1.into(), with(good_entry(1), "status", "DISABLED")),
        fault(1, KeyFault::NotEnabled)
    );
    for id in [json!(1u64 << 32), json!(-(1i64 << 31) - 1), json!(1.5), json!("one"), json!([1])] {
        assert_eq!(keyset(id.clone(), good_entry(1)), Error::BadId(None));
        assert_eq!(keyset(1.into(), with(good_entry(1), "keyId", id)), Error::BadId(Some(0)));
    }
    assert_eq!(read(""), Error::JsonSyntax { line: 1, column: 1 });
    assert_eq!(read("{\n\"key\": [,"), Error::JsonSyntax { line: 2, column: 9 });
    assert_eq!(read(r#"{"keys": []}"#), Error::JsonField { line: 1, column: 2 });
    assert_eq!(read("{\n\n  \"key\": 7}"), Error::JsonField { line: 3, column: 10 });
    // An error of `serde_json` would quote this.
    assert!(matches!(
        keyset(1.into(), with(good_entry(1), "keyData", "GiBzZWNyZXQ")),
        Error::JsonField { .. }
    ));
    assert!(matches!(read(r#"{"key": [], "key": []}"#), Error::JsonField { .. }));

    assert_eq!(Keyring::from_cleartext_binary(b"").unwrap_err(), Error::NoKeys);
    assert_eq!(
        Keyring::from_cleartext_binary(files!("single").0.as_bytes()).unwrap_err(),
        Error::Binary
    );
    assert_eq!(
        Keyring::from_cleartext_binary(files!("multi.encrypted").1).unwrap_err(),
        Error::Binary
    );
    assert_eq!(read(files!("multi.encrypted").0), Error::Encrypted);
    assert_eq!(EncryptedKeyset::from_json(files!("multi").0).unwrap_err(), Error::NotEncrypted);
    assert_eq!(EncryptedKeyset::from_binary(files!("multi").1).unwrap_err(), Error::NotEncrypted);
    // Either sign of a cleartext keyset is enough: a primary's id, or a key with its data.
    for bytes in [[0x08, 1, 0x12, 0x02, 0x10, 1], [0x12, 0x04, 0x0a, 0x02, 0x18, 1]] {
        assert_eq!(EncryptedKeyset::from_binary(&bytes).unwrap_err(), Error::NotEncrypted);
    }
}

#[test]
fn input_over_a_limit_is_refused_in_little_memory() {
    const MOST: usize = 4 << 20;
    let text = files!("single").0;
    let padded = |len: usize| text.to_owned() + &" ".repeat(len - text.len());
    assert!(Keyring::from_cleartext_json(&padded(MOST)).is_ok());
    assert_eq!(load((2..=4097).map(good_entry)).unwrap_err(), Error::TooManyKeys);

    let (long, many) = (padded(MOST + 1), format!(r#"{{"key": [{}{{}}]}}"#, "{},".repeat(1 << 20)));
    let many_binary = [0x12, 0].repeat(MOST / 2);
    let memory = allocation_counter::measure(|| {
        assert_eq!(Keyring::from_cleartext_json(&long).unwrap_err(), Error::TooLarge);
        assert_eq!(Keyring::from_cleartext_binary(long.as_bytes()).unwrap_err(), Error::TooLarge);
        assert_eq!(EncryptedKeyset::from_json(&long).unwrap_err(), Error::TooLarge);
        assert_eq!(EncryptedKeyset::from_binary(long.as_bytes()).unwrap_err(), Error::TooLarge);
        assert_eq!(Keyring::from_cleartext_json(&many).unwrap_err(), Error::TooManyKeys);
        assert_eq!(Keyring::from_cleartext_binary(&many_binary).unwrap_err(), Error::TooManyKeys);
    });
    assert!(memory.bytes_max < 1000, "{memory:?}");
    assert!(Keyring::from_cleartext_json(&format!(r#"{{"key": {}"#, "[".repeat(1 << 20))).is_err());
}
