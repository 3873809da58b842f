//! What keyrings encrypt and open.

use aead::Payload;
use mrae::keyring::{
    DeterministicKeyring, Error, KeyFault, KeyType, Keyring, Prefix, unverified_key_id,
};
use mrae::{Algorithm, Cipher};

use super::{entry, fault, files, gcm_value, good_entry, load, unusable, with};
use crate::support::{bytes, json, list, unhex};

#[test]
fn tinks_ciphertexts_open_alone_and_in_batches() {
    let (vectors, mut count) = (json!("tink/ciphertexts"), 0);
    let cases_of = |name: &'static str| {
        list(&vectors["cases"]).iter().filter(move |case| case["keyset"] == name)
    };
    for (name, (text, _)) in [
        ("single", files!("single")),
        ("multi", files!("multi")),
        ("mixed", files!("mixed")),
        ("kek", files!("kek")),
    ] {
        let keyring = Keyring::from_cleartext_json(text).unwrap();
        let inputs =
            Vec::from_iter(cases_of(name).map(|case| (unhex(&case["aad"]), unhex(&case["ct"]))));
        let batch =
            keyring.open_batch(inputs.iter().map(|(aad, msg)| Payload { aad, msg })).unwrap();
        for ((case, (aad, ct)), in_batch) in cases_of(name).zip(&inputs).zip(batch.iter()) {
            let expected = (case["opens"] == true).then(|| unhex(&case["pt"]));
            assert_eq!(
                (keyring.open(aad, ct).ok(), in_batch.ok()),
                (expected.clone(), expected.as_deref())
            );
            if let Ok(opened) = keyring.open_detailed(aad, ct) {
                assert_eq!(case["key_id"], opened.key_id);
                assert_eq!(opened.is_primary, opened.key_id == keyring.primary());
            }
            count += 1;
        }
    }
    let keyring = DeterministicKeyring::from_cleartext_json(files!("siv").0).unwrap();
    for case in cases_of("siv") {
        let [aad, pt, ct] = ["aad", "pt", "ct"].map(|field| unhex(&case[field]));
        assert_eq!((keyring.encrypt(&aad, &pt), keyring.decrypt(&aad, &ct)), (Ok(ct), Ok(pt)));
        count += 1;
    }
    assert_eq!(count, list(&vectors["cases"]).len());
}

#[test]
fn what_others_wrote_opens_under_an_imported_raw_key() {
    let mut keyring = Keyring::generate().unwrap();
    let case = &json!("tink/ciphertexts")["pyca"];
    let [key, nonce, aad, pt, ct] =
        ["key", "nonce", "aad", "pt", "ct"].map(|field| unhex(&case[field]));
    keyring.import(KeyType::AesGcmSiv, Prefix::Raw, &key).unwrap();
    assert_eq!(keyring.open(&aad, &[nonce, ct].concat()), Ok(pt));
    for algorithm in [Algorithm::Aes128GcmSiv, Algorithm::Aes256GcmSiv] {
        let key = algorithm.generate_key().unwrap();
        let sealed = Cipher::new(algorithm, &key).unwrap().seal(b"aad", b"old").unwrap();
        let id = keyring.import(KeyType::AesGcmSiv, Prefix::Raw, &key).unwrap();
        assert_eq!(keyring.open_detailed(b"aad", &sealed).unwrap().key_id, id);
    }
    // The second example of AES-128-GCM in its specification, by McGrew and Viega.
    keyring.import(KeyType::AesGcm, Prefix::Raw, &[0; 16]).unwrap();
    let sealed = hex_literal::hex!(
        "000000000000000000000000 0388dace60b6a392f328c2b971b2fe78 ab6e47d42cec13bdf53a67b21257bddf"
    );
    assert_eq!(keyring.open(b"", &sealed), Ok(vec![0; 16]));
}

#[test]
fn each_prefix_type_gives_its_bytes() {
    let (id, key) = (0xf1f2_f3f4, [0xf4; 32]);
    let cipher = Cipher::new(Algorithm::Aes256GcmSiv, &key).unwrap();
    let bare = cipher.seal(b"aad", b"text").unwrap();
    let [tink, legacy] = [1, 0].map(|first| vec![first, 0xf1, 0xf2, 0xf3, 0xf4]);
    for (name, prefix) in
        [("TINK", &tink), ("LEGACY", &legacy), ("CRUNCHY", &legacy), ("RAW", &vec![])]
    {
        let mut keyring = load([with(good_entry(id), "outputPrefixType", name)]).unwrap();
        keyring.make_primary(id).unwrap();
        let batch = keyring.seal_batch([Payload { aad: b"aad", msg: b"text" }]).unwrap();
        for sealed in [&keyring.seal(b"aad", b"text").unwrap(), batch.as_bytes()] {
            let unprefixed = sealed.strip_prefix(&prefix[..]).unwrap();
            assert_eq!(cipher.open(b"aad", unprefixed).unwrap(), b"text");
        }
        for other in [&tink, &legacy, &vec![]] {
            assert_eq!(
                keyring.open(b"aad", &[&other[..], &bare].concat()).is_ok(),
                other == prefix
            );
        }
    }
}

#[test]
fn a_raw_ciphertext_that_starts_like_a_prefix_still_opens() {
    let keyring = load([with(good_entry(2), "outputPrefixType", "RAW")]).unwrap();
    let nonce = [1, 0, 0, 0, 1, 9, 9, 9, 9, 9, 9, 9];
    let ciphertext = Cipher::new(Algorithm::Aes256GcmSiv, &[2; 32])
        .unwrap()
        .encrypt(&nonce, b"", b"long enough")
        .unwrap();
    let sealed = [&nonce[..], &ciphertext].concat();
    assert_eq!(keyring.open_detailed(b"", &sealed).unwrap().key_id, 2);
    let batch = keyring.open_batch((0..20).map(|_| sealed[..].into())).unwrap();
    assert!(batch.iter().eq(vec![Ok(&b"long enough"[..]); 20]));
}

#[test]
fn a_failure_names_what_is_public_alone_and_in_a_batch() {
    let status = |id, name| with(good_entry(id), "status", name);
    let others = || [status(2, "DISABLED"), status(3, "DESTROYED")];
    let prefixed = load(others()).unwrap();
    let with_raw =
        load(others().into_iter().chain([with(good_entry(4), "outputPrefixType", "RAW")])).unwrap();
    let sealed = prefixed.seal(b"", b"").unwrap();
    assert_eq!(unverified_key_id(&sealed), Some(1));
    assert_eq!([&sealed[..4], &[2, 0, 0, 0, 1]].map(unverified_key_id), [None; 2]);

    let changed = |at: usize, byte| [&sealed[..at], &[byte], &sealed[at + 1..]].concat();
    let both = |error: Error| [error.clone(), error];
    for (input, expected) in [
        (changed(4, 9), [fault(9, KeyFault::NotFound), Error::Authentication]),
        (changed(4, 2), both(fault(2, KeyFault::Disabled))),
        (changed(4, 3), both(fault(3, KeyFault::Destroyed))),
        (sealed[..32].to_vec(), [Error::TooShort, Error::Authentication]),
        (sealed[..27].to_vec(), both(Error::TooShort)),
        (vec![], both(Error::TooShort)),
        (changed(0, 0), both(Error::Authentication)),
        (changed(0, 7), both(Error::Authentication)),
        (changed(32, !sealed[32]), both(Error::Authentication)),
    ] {
        for (keyring, expected) in [&prefixed, &with_raw].into_iter().zip(expected) {
            assert_eq!(keyring.open(b"", &input), Err(expected.clone()));
            let batch = keyring.open_batch([&sealed, &input].map(|msg| msg[..].into())).unwrap();
            assert!(batch.iter().eq([Ok(&b""[..]), Err(expected)]));
        }
    }
    assert_eq!(prefixed.open(b"other", &sealed), Err(Error::Authentication));
}

#[test]
fn keys_of_chacha_open_old_data_and_never_encrypt() {
    use chacha20poly1305::aead::{Aead, KeyInit};
    use chacha20poly1305::{ChaCha20Poly1305, XChaCha20Poly1305};

    let (key, payload) = ([9; 32], || Payload { msg: b"old", aad: b"aad" });
    let short = ChaCha20Poly1305::new(&key.into()).encrypt(&[5; 12].into(), payload()).unwrap();
    let long = XChaCha20Poly1305::new(&key.into()).encrypt(&[5; 24].into(), payload()).unwrap();
    let values = [[&[1, 0, 0, 0, 2][..], &[5; 12], &short], [&[1, 0, 0, 0, 3], &[5; 24], &long]]
        .map(|parts| parts.concat());
    let mut keyring = load([
        entry(2, "ChaCha20Poly1305Key", &[&[0x12, 32], &key[..]].concat()),
        entry(3, "XChaCha20Poly1305Key", &gcm_value(&key)),
    ])
    .unwrap();
    let batch = keyring.open_batch(values.iter().map(|msg| Payload { msg, aad: b"aad" })).unwrap();
    assert_eq!(batch.as_bytes(), Ok(&b"oldold"[..]));
    for value in &values {
        assert_eq!(keyring.open(b"aad", value).unwrap(), b"old");
        assert_eq!(keyring.open(b"other", value), Err(Error::Authentication));
        assert_eq!(keyring.open(b"aad", &value[..value.len() - 4]), Err(Error::TooShort));
    }
    assert_eq!(
        keyring.make_primary(3),
        Err(unusable(3, Some("XChaCha20Poly1305Key"), KeyFault::OnlyOpens))
    );
}

/// Damages some of the values, which are under several keys in turn.
fn mixed_values(mut encrypt: impl FnMut(usize, &[u8]) -> Vec<u8>) -> Vec<Vec<u8>> {
    let value = |index: usize| {
        let mut value = encrypt(index, &bytes([index as u8], index % 70));
        let position = index % value.len();
        match index % 11 {
            0 => value[position] ^= 1,
            1 => value.truncate(position),
            _ => {}
        }
        value
    };
    (0..400).map(value).collect()
}

#[test]
fn batches_under_mixed_keys_equal_the_single_calls() {
    let prefixes = [Prefix::Raw, Prefix::Tink, Prefix::Legacy, Prefix::Raw, Prefix::Tink];
    let (mut randomised, mut deterministic) =
        (Keyring::generate().unwrap(), DeterministicKeyring::generate().unwrap());
    let ids = [0, 1, 2, 3, 4].map(|i| {
        let key = bytes([i as u8], 64);
        let first =
            randomised.import(KeyType::AesGcmSiv, prefixes[i], &key[..16 << (i % 2)]).unwrap();
        (first, deterministic.import(KeyType::AesSiv, prefixes[i], &key).unwrap())
    });
    let sealed = mixed_values(|index, text| {
        randomised.make_primary(ids[index % 5].0).unwrap();
        randomised.seal_batch([text.into()]).unwrap().as_bytes().to_vec()
    });
    let encrypted = mixed_values(|index, text| {
        deterministic.make_primary(ids[index % 5].1).unwrap();
        let single = deterministic.encrypt(b"", text).unwrap();
        assert!(
            deterministic
                .encrypt_batch((0..9).map(|_| text.into()))
                .unwrap()
                .iter()
                .eq([&single; 9])
        );
        single
    });
    randomised.disable(ids[2].0).unwrap();
    deterministic.disable(ids[0].1).unwrap();

    let expected = |disabled| {
        (0..400).map(move |i| (i % 11 > 1 && i % 5 != disabled).then(|| bytes([i as u8], i % 70)))
    };
    assert!(sealed.iter().map(|value| randomised.open(b"", value).ok()).eq(expected(2)));
    assert!(encrypted.iter().map(|value| deterministic.decrypt(b"", value).ok()).eq(expected(0)));
    let opened = randomised.open_batch(sealed.iter().map(|value| value[..].into())).unwrap();
    assert!(opened.iter().map(|result| result.ok().map(<[u8]>::to_vec)).eq(expected(2)));
    let decrypted =
        deterministic.decrypt_batch(encrypted.iter().map(|value| value[..].into())).unwrap();
    assert!(decrypted.iter().map(|result| result.ok().map(<[u8]>::to_vec)).eq(expected(0)));
}

#[test]
fn a_primary_of_plain_gcm_loads_and_never_encrypts() {
    let text = serde_json::json!({ "primaryKeyId": 7, "key": [entry(7, "AesGcmKey", &gcm_value(&[0; 32]))] });
    let mut keyring = Keyring::from_cleartext_json(&text.to_string()).unwrap();
    assert_eq!(keyring.seal(b"", b""), Err(Error::RotateFirst(7)));
    assert_eq!(keyring.seal_batch([]).unwrap_err(), Error::RotateFirst(7));
    assert!(Error::RotateFirst(7).to_string().contains("rotate first"));

    // The first example of AES-256-GCM in its specification.
    let old =
        hex_literal::hex!("0100000007 000000000000000000000000 530f8afbc74536b9a963b4f1c4cb738b");
    let new_key = keyring.add().unwrap();
    keyring.make_primary(new_key).unwrap();
    let new = keyring.reencrypt(b"", &old).unwrap().unwrap();
    assert_eq!(keyring.open_detailed(b"", &new).unwrap().key_id, new_key);
    assert_eq!(keyring.make_primary(7), Err(unusable(7, Some("AesGcmKey"), KeyFault::OnlyOpens)));
}

/// Room is made for the shortest overhead, which is that of a raw key, so these all leave some unused.
#[test]
fn a_batch_with_no_failure_and_equal_gaps_is_closed_up() {
    let mut keyring = Keyring::generate().unwrap();
    keyring.import(KeyType::AesGcmSiv, Prefix::Raw, &[1; 32]).unwrap();
    let sealed = keyring.seal(b"", b"text").unwrap();
    for count in 1..=4 {
        let opened = keyring.open_batch((0..count).map(|_| sealed[..].into())).unwrap();
        assert_eq!(opened.as_bytes().unwrap(), b"text".repeat(count));
    }
}

#[test]
fn the_calls_into_a_buffer_agree_with_those_that_allocate() -> Result<(), Error> {
    use mrae::keyring::{DeterministicKeyring, KeyType, Keyring, Prefix};

    let mut keyring = Keyring::generate()?;
    let ids = [keyring.primary(), keyring.import(KeyType::AesGcmSiv, Prefix::Raw, &[7; 32])?];
    keyring.import(KeyType::XChaCha20Poly1305, Prefix::Raw, &[8; 32])?;
    for (id, overhead) in ids.into_iter().zip([33, 28]) {
        keyring.make_primary(id)?;
        let (mut sealed, mut opened, text) = ([9; 200], [9; 200], [1; 100]);
        let needed = 100 + overhead;
        assert_eq!(
            keyring.seal_into(b"aad", &text, &mut []),
            Err(Error::OutputLength { needed, available: 0 })
        );
        let sealed = keyring.seal_into(b"aad", &text, &mut sealed)?;
        assert_eq!((sealed.len(), keyring.open(b"aad", sealed)?), (needed, text.into()));

        let room = Error::OutputLength { needed: needed - 28, available: 99 };
        assert_eq!(keyring.open_into(b"aad", sealed, &mut opened[..99]), Err(room));
        assert_eq!(keyring.open_into(b"other", sealed, &mut opened), Err(Error::Authentication));
        assert!(opened.iter().all(|byte| [0, 9].contains(byte)));
        assert_eq!(keyring.open_into(b"aad", sealed, &mut opened)?, text);
        assert_eq!(keyring.open_into(b"aad", &sealed[..9], &mut []), Err(Error::TooShort));
    }
    let (keyring, mut buffer) = (DeterministicKeyring::generate()?, [9; 50]);
    let encrypted = keyring.encrypt(b"aad", b"text")?;
    assert_eq!(keyring.encrypt_into(b"aad", b"text", &mut buffer)?, encrypted);
    assert_eq!(keyring.decrypt_into(b"aad", &encrypted, &mut buffer)?, b"text");
    Ok(())
}
