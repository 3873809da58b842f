//! Public and private keyrings, as keysets and as parties.

use std::io::Read;

use mrae::keyring::{
    AnyKeyring, KeyFault, KeyType, Keyring, Prefix, PrivateKeyring, PublicKeyring,
};
use mrae::stream::{
    ChunkSealer, Error as Fault, Options, PartLimits, Party, Reader, SlotInfo, Slots, Upload,
};
use mrae::{Error, ErrorKind};
use serde_json::Value;

use super::{CONTEXT, keyring, message};
use crate::support::{json, list, number, unhex};

fn read(file: &[u8], party: Party<'_>, context: &[u8]) -> Result<Vec<u8>, Error> {
    let mut plaintext = Vec::new();
    Reader::with_slots(file, &[party], context)?.read_to_end(&mut plaintext)?;
    Ok(plaintext)
}

fn write(parties: &[Party<'_>]) -> Vec<u8> {
    let sealer = ChunkSealer::for_parties(parties, CONTEXT, Options::default()).unwrap();
    sealer.seal_part(0, b"text", true).unwrap()
}

fn fault<T>(result: Result<T, Error>) -> Option<KeyFault> {
    match result {
        Err(Error::UnusableKey { fault, .. }) => Some(fault),
        _ => None,
    }
}

#[test]
fn the_known_keysets_load_and_just_the_right_ones_open_each_file() {
    let vectors = json!("public-keys");
    for name in ["one", "two", "raw"] {
        let private =
            PrivateKeyring::from_cleartext_json(&vectors["private"][name].to_string()).unwrap();
        let public =
            PublicKeyring::from_cleartext_json(&vectors["public"][name].to_string()).unwrap();
        assert!(private.public().to_cleartext_binary() == public.to_cleartext_binary());
        let written: Value = serde_json::from_str(&private.to_cleartext_json()).unwrap();
        assert_eq!(written, vectors["private"][name]);
        assert_eq!(
            read(&write(&[Party::Public(&public)]), Party::Private(&private), CONTEXT).unwrap(),
            b"text"
        );

        for case in list(&vectors["files"]) {
            let found =
                read(&unhex(&case["file"]), Party::Private(&private), &unhex(&case["context"]));
            let opens = case["opened_by"].as_array().unwrap().contains(&name.into());
            assert_eq!(
                found.ok(),
                opens.then(|| message(number(&case["msg_len"]))),
                "{name}: {}",
                case["name"]
            );
        }
    }
}

#[test]
fn each_bad_keyset_is_refused_by_its_cause() {
    let vectors = json!("public-keys");
    let refused = vectors["refused_keysets"].as_object().unwrap();
    let causes = [
        ("a private key with another's public key", KeyFault::MismatchedHalves),
        ("a public key that fails the modulus check", KeyFault::InvalidPublicKey),
        ("a public key of low order", KeyFault::InvalidPublicKey),
        ("a public key of X25519 alone", KeyFault::WrongParameters),
    ];
    assert_eq!(refused.len(), causes.len());
    for (name, cause) in causes {
        assert_eq!(
            fault(AnyKeyring::from_cleartext_json(&refused[name].to_string())),
            Some(cause),
            "{name}"
        );
    }
}

#[test]
fn no_keyset_mixes_the_roles_even_with_a_disabled_key() {
    let vectors = json!("public-keys");
    let symmetric: Value = serde_json::from_str(&keyring().to_cleartext_json()).unwrap();
    let (private, public) = (&vectors["private"], &vectors["public"]);
    assert_eq!(
        fault(PublicKeyring::from_cleartext_json(&private["one"].to_string())),
        Some(KeyFault::NotPublic)
    );
    assert_eq!(
        fault(PrivateKeyring::from_cleartext_json(&public["one"].to_string())),
        Some(KeyFault::WrongType)
    );
    assert_eq!(
        fault(Keyring::from_cleartext_json(&public["one"].to_string())),
        Some(KeyFault::WrongType)
    );
    for (keyset, other, cause) in [
        (&public["one"], &private["two"], KeyFault::NotPublic),
        (&public["one"], &symmetric, KeyFault::NotPublic),
        (&private["one"], &public["two"], KeyFault::WrongType),
        (&private["one"], &symmetric, KeyFault::WrongType),
    ] {
        for status in ["ENABLED", "DISABLED", "DESTROYED"] {
            let (mut mixed, mut key) = (keyset.clone(), other["key"][0].clone());
            key["status"] = status.into();
            mixed["key"].as_array_mut().unwrap().push(key);
            assert_eq!(fault(AnyKeyring::from_cleartext_json(&mixed.to_string())), Some(cause));
        }
    }
    let mut any = AnyKeyring::from_cleartext_json(&public["one"].to_string()).unwrap();
    assert_eq!(any.add(), Err(Error::PublicOnly));
}

#[test]
fn a_private_keyring_rotates_and_tells_why_it_does_not_open() -> Result<(), Error> {
    let mut private = PrivateKeyring::generate()?;
    let (old, public) = (private.primary(), private.public());
    let file = write(&[Party::Public(&public)]);
    assert_eq!(Vec::from_iter(Slots::split(&file)?.0.list()), [SlotInfo::PublicKey(Some(old))]);
    assert_eq!(read(&file, Party::Public(&public), CONTEXT), Err(Fault::PublicCannotOpen.into()));
    assert_eq!(
        read(&file, Party::Private(&private), b"other"),
        Err(Fault::WrongContext(old).into())
    );
    let stranger = read(&file, Party::Private(&PrivateKeyring::generate()?), CONTEXT);
    assert_eq!(stranger.map_err(|error| error.kind()), Err(ErrorKind::KeyUnavailable));

    let new = private.import(KeyType::HpkePrivate, Prefix::Raw, &[7; 32])?;
    private.make_primary(new)?;
    assert_eq!(read(&file, Party::Private(&private), CONTEXT)?, b"text");
    private.disable(old)?;
    assert_eq!(
        read(&file, Party::Private(&private), CONTEXT),
        Err(Error::Key { id: old, fault: KeyFault::Disabled })
    );
    assert!(
        private
            .public()
            .keys()
            .map(|key| (key.id, key.status))
            .eq(private.keys().map(|key| (key.id, key.status)))
    );

    let file = write(&[Party::Private(&private)]);
    assert_eq!(Vec::from_iter(Slots::split(&file)?.0.list()), [SlotInfo::PublicKey(None)]);
    assert_eq!(read(&file, Party::Private(&private), CONTEXT)?, b"text");
    assert_eq!(
        private.import(KeyType::HpkePrivate, Prefix::Raw, &[7; 31]),
        Err(Error::Import(KeyType::HpkePrivate, 31))
    );
    Ok(())
}

#[test]
fn a_reader_learns_which_party_opened() -> Result<(), Error> {
    let (private, team) = (PrivateKeyring::generate()?, keyring());
    let (public, readers) = (private.public(), [Party::Private(&private), Party::Keyring(&team)]);
    for (parties, index) in [(&[Party::Public(&public)][..], 0), (&readers, 1)] {
        assert_eq!(Reader::with_slots(&write(parties)[..], &readers, CONTEXT)?.key_index(), index);
    }
    Ok(())
}

#[test]
fn a_writer_with_only_public_keys_is_told_that_it_cannot_resume() -> Result<(), Error> {
    let (public, team) = (PrivateKeyring::generate()?.public(), keyring());
    let parties = [Party::Public(&public), Party::Keyring(&team)];
    let upload = |parties| -> Result<_, Error> {
        let sealer = ChunkSealer::for_parties(parties, CONTEXT, Options::default())?;
        Ok(Upload::new(sealer, 9, b"v1", PartLimits::default())?)
    };
    assert_eq!(upload(&parties[..1])?.own_ticket(), Err(Fault::NotResumable));
    let resumable = upload(&parties)?;
    assert_eq!(resumable.own_ticket(), Ok(resumable.ticket()));
    Ok(())
}
