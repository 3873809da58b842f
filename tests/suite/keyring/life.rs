//! Changing a keyring, and storing it.

use mrae::keyring::{
    DeterministicKeyring, EncryptedKeyset, Error, KeyFault, KeyType, Keyring, Prefix, Status,
};
use proptest::collection::vec;

use super::{entry, fault, files, gcm_value, good_entry, load, unusable, with};
use crate::support::{assert_opaque, check};

/// Every form loads again, and gives the same bytes.
fn assert_reloads(keyring: &Keyring) {
    let (binary, master) = (keyring.to_cleartext_binary(), Keyring::generate().unwrap());
    let encrypted = keyring.to_encrypted(&master, b"aad").unwrap();
    let decrypt = |keyset: Result<_, _>| Keyring::from_encrypted(&keyset?, &master, b"aad");
    for loaded in [
        Keyring::from_cleartext_json(&keyring.to_cleartext_json()),
        Keyring::from_cleartext_binary(&binary),
        decrypt(EncryptedKeyset::from_json(&encrypted.to_json())),
        decrypt(EncryptedKeyset::from_binary(&encrypted.to_binary())),
    ] {
        assert!(*loaded.unwrap().to_cleartext_binary() == *binary);
    }
}

#[test]
fn a_rotation_from_start_to_end() {
    let mut keyring = DeterministicKeyring::generate().unwrap();
    let (old_key, old) = (keyring.primary(), keyring.encrypt(b"aad", b"value").unwrap());
    let new_key = keyring.add().unwrap();
    assert_eq!(keyring.encrypt(b"aad", b"value").unwrap(), old);
    assert_eq!(keyring.reencrypt(b"aad", &old), Ok(None));
    let other_server = keyring.clone();

    keyring.make_primary(new_key).unwrap();
    let new = keyring.reencrypt(b"aad", &old).unwrap().unwrap();
    assert_eq!(
        keyring.encrypt_under_each_key(b"aad", b"value"),
        Ok(vec![new.clone(), old.clone()])
    );
    assert_eq!(
        other_server.encrypt_under_each_key(b"aad", b"value"),
        Ok(vec![old.clone(), new.clone()])
    );
    assert_eq!(other_server.decrypt(b"aad", &new).unwrap(), b"value");

    keyring.disable(old_key).unwrap();
    assert_eq!(keyring.reencrypt(b"aad", &old), Err(fault(old_key, KeyFault::Disabled)));
    assert_eq!(keyring.encrypt_under_each_key(b"aad", b"value"), Ok(vec![new.clone()]));
    let listed = Vec::from_iter(keyring.keys().map(|key| (key.id, key.status, key.is_primary)));
    assert_eq!(listed, [(old_key, Status::Disabled, false), (new_key, Status::Enabled, true)]);
    assert!(
        keyring
            .keys()
            .all(|key| (key.key_type, key.prefix) == (Some(KeyType::AesSiv), Prefix::Tink))
    );

    keyring.enable(old_key).unwrap();
    assert_eq!(keyring.decrypt(b"aad", &old).unwrap(), b"value");
    assert_eq!(keyring.remove(old_key), Err(fault(old_key, KeyFault::StillEnabled)));
    keyring.disable(old_key).and_then(|()| keyring.remove(old_key)).unwrap();
    assert!(keyring.decrypt(b"aad", &old).is_err() && keyring.decrypt(b"aad", &new).is_ok());
    assert_eq!((keyring.primary(), keyring.keys().len()), (new_key, 1));
}

/// Its keys have the ids 1 to 6.
fn with_odd_keys() -> Keyring {
    let disabled = |entry| with(entry, "status", "DISABLED");
    let destroyed = with(with(good_entry(4), "status", "DESTROYED"), "keyData", ());
    let mut foreign = disabled(entry(2, "Other\"Key", b"anything"));
    foreign["keyData"]["keyMaterialType"] = 77.into();
    let gcm = entry(5, "AesGcmKey", &gcm_value(&[5; 16]));
    let short = disabled(entry(3, "AesGcmSivKey", &gcm_value(&[3; 24])));
    load([foreign, short, destroyed, gcm, with(good_entry(6), "outputPrefixType", "RAW")]).unwrap()
}

#[test]
fn refused_calls_name_their_cause() {
    let mut keyring = with_odd_keys();
    assert_eq!(keyring.disable(1), Err(fault(1, KeyFault::IsPrimary)));
    assert_eq!(keyring.remove(1), Err(fault(1, KeyFault::IsPrimary)));
    assert_eq!(keyring.enable(1), Ok(()));
    assert_eq!(keyring.enable(2), Err(unusable(2, None, KeyFault::WrongType)));
    assert_eq!(
        keyring.enable(3),
        Err(unusable(3, Some("AesGcmSivKey"), KeyFault::WrongLength(24)))
    );
    assert_eq!(keyring.make_primary(3), Err(fault(3, KeyFault::NotEnabled)));
    assert_eq!(keyring.enable(4), Err(fault(4, KeyFault::Destroyed)));
    assert_eq!(keyring.disable(4), Err(fault(4, KeyFault::Destroyed)));
    for call in [Keyring::enable, Keyring::disable, Keyring::remove, Keyring::make_primary] {
        assert_eq!(call(&mut keyring, 9), Err(fault(9, KeyFault::NotFound)));
    }
    for (key_type, len) in [(KeyType::AesGcmSiv, 24), (KeyType::AesGcm, 0), (KeyType::AesSiv, 64)] {
        assert_eq!(
            keyring.import(key_type, Prefix::Raw, &vec![0; len]),
            Err(Error::Import(key_type, len))
        );
    }
    let refused =
        DeterministicKeyring::generate().unwrap().import(KeyType::AesSiv, Prefix::Raw, &[0; 32]);
    assert_eq!(refused, Err(Error::Import(KeyType::AesSiv, 32)));
    assert_eq!(*keyring.to_cleartext_json(), *with_odd_keys().to_cleartext_json());
    assert_eq!(keyring.keys().nth(1).unwrap().key_type, None);
}

#[test]
fn any_calls_leave_a_keyring_that_loads_and_opens_what_its_enabled_keys_sealed() {
    check(40, vec((0..6, 0..8usize), 0..25), |calls| {
        let (mut keyring, mut sealed) = (with_odd_keys(), Vec::new());
        for (call, choice) in calls {
            let id = keyring.keys().nth(choice).map_or(0, |key| key.id);
            let before = keyring.to_cleartext_binary();
            let result = match call {
                0 => keyring.add().map(drop),
                1 => keyring.disable(id),
                2 => keyring.enable(id),
                3 => keyring.remove(id),
                _ => keyring.make_primary(id),
            };
            assert!(result.is_ok() || *keyring.to_cleartext_binary() == *before);
            assert_reloads(&keyring);
            sealed.push((keyring.primary(), keyring.seal(b"", b"text").unwrap()));
            for (id, value) in &sealed {
                let is_enabled =
                    keyring.keys().any(|key| (key.id, key.status) == (*id, Status::Enabled));
                assert_eq!(keyring.open(b"", value).is_ok(), is_enabled);
            }
        }
    });
}

#[test]
fn adding_stops_at_the_most_keys() {
    let mut keyring = load((2..4000).map(good_entry)).unwrap();
    while let Ok(id) = keyring.add() {
        assert!((1..1 << 31).contains(&id));
    }
    assert_eq!((keyring.add(), keyring.keys().len()), (Err(Error::TooManyKeys), 4096));
    assert_reloads(&keyring);
}

#[test]
fn adding_stops_at_the_most_bytes() {
    let large = |len| load([with(entry(2, "OtherKey", &vec![0; len]), "status", "DISABLED")]);
    let mut keyring = large(3_130_000).unwrap();
    while keyring.add().is_ok() {}
    assert_eq!(keyring.add(), Err(Error::TooLarge));
    assert!(keyring.keys().len() > 10);
    assert_reloads(&keyring);
    // Its JSON fits, but would not once it is encrypted by a KMS.
    assert_eq!(large(3_145_000).unwrap_err(), Error::TooLarge);
}

#[test]
fn encrypted_keysets_need_their_master_and_associated_data() {
    let master = Keyring::from_cleartext_json(files!("kek").0).unwrap();
    let (text, binary) = files!("multi.encrypted");
    for keyset in
        [EncryptedKeyset::from_json(text).unwrap(), EncryptedKeyset::from_binary(binary).unwrap()]
    {
        let keyring = Keyring::from_encrypted(&keyset, &master, b"keyset-ad").unwrap();
        assert_eq!(*keyring.to_cleartext_binary(), *files!("multi").1);
        assert_eq!(
            Keyring::from_encrypted(&keyset, &master, b"").unwrap_err(),
            Error::Authentication
        );
        assert_eq!(
            Keyring::from_encrypted(&keyset, &keyring, b"keyset-ad").unwrap_err(),
            Error::Authentication
        );
    }
    assert_eq!(EncryptedKeyset::from_binary(binary).unwrap().to_binary(), binary);

    // In two steps, as with a KMS, we write what Tink wrote.
    let ciphertext = EncryptedKeyset::from_json(text).unwrap().ciphertext().to_vec();
    let ours = Keyring::from_cleartext_json(files!("multi").0)
        .unwrap()
        .package_encrypted(ciphertext)
        .unwrap();
    let [ours, tinks] =
        [&ours.to_json(), text].map(|text| text.parse::<serde_json::Value>().unwrap());
    assert_eq!(ours, tinks);
}

#[test]
fn servers_that_import_a_key_under_one_id_find_each_others_values() {
    let key = mrae::Key::generate().unwrap();
    let [mut first, second] = [(); 2].map(|()| {
        let mut keyring = Keyring::generate().unwrap();
        keyring.import_with_id(77, KeyType::AesGcmSiv, Prefix::Tink, &key).unwrap();
        keyring
    });
    first.make_primary(77).unwrap();
    assert_eq!(second.open(b"", &first.seal(b"", b"text").unwrap()).unwrap(), b"text");
    let again = first.import_with_id(77, KeyType::AesGcmSiv, Prefix::Tink, &[0; 32]);
    assert_eq!((again, first.keys().len()), (Err(fault(77, KeyFault::Repeated)), 2));
}

#[test]
fn keys_are_not_shown_and_keyrings_cross_threads() {
    fn shareable<T: Send + Sync + std::panic::UnwindSafe + std::panic::RefUnwindSafe>(_: &T) {}
    let keyring = load([]).unwrap();
    shareable(&(&keyring, DeterministicKeyring::generate()));
    assert_opaque(&keyring.to_cleartext_json());
    assert_eq!(
        format!("{keyring:?}"),
        "Keyring { keys: [KeyInfo { id: 1, key_type: Some(AesGcmSiv), status: Enabled, prefix: Tink, is_primary: true }] }"
    );
}
