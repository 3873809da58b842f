//! Keyrings that are stored as files.

use mrae::Error;
use mrae::keyring::{DeterministicKeyring, KeyType, Keyring, Prefix, PrivateKeyring};
use mrae::stream::{self, ChunkSealer, Error as Fault, Options, Party, SlotInfo, Slots};

use super::{CONTEXT, keyring};
use crate::support::{Kms, json, list, run, unhex};

#[test]
fn just_the_known_answers_that_should_load_do() {
    let vectors = json!("public-keys");
    let [expected, master] = [
        include_str!("../../vectors/tink/single.json"),
        include_str!("../../vectors/tink/kek.json"),
    ]
    .map(|text| Keyring::from_cleartext_json(text).unwrap());
    let private =
        PrivateKeyring::from_cleartext_json(&vectors["private"]["one"].to_string()).unwrap();
    for case in list(&vectors["stored_keyrings"]) {
        for party in [Party::Keyring(&master), Party::Passphrase("open sesame")] {
            let parties = [Party::Private(&private), party];
            let loaded =
                Keyring::from_stored(&unhex(&case["file"]), &parties, &unhex(&case["context"]));
            let expected = (case["loads"] == true).then(|| expected.to_cleartext_binary());
            assert!(
                loaded.ok().map(|keyring| keyring.to_cleartext_binary()) == expected,
                "{}",
                case["name"]
            );
        }
    }
}

#[test]
fn a_keyring_of_any_size_loads_under_a_service_and_its_context_alone() -> Result<(), Error> {
    let (mut many, kms) = (DeterministicKeyring::generate()?, Kms::new());
    (0..300).try_for_each(|_| many.add().map(drop))?;
    let parties = &[Party::Service(&kms)];
    let stored = run(many.to_stored_async(parties, CONTEXT))?;
    assert!(
        run(DeterministicKeyring::from_stored_async(&stored, parties, CONTEXT))?
            .keys()
            .eq(many.keys())
    );

    let load = |stored: &[u8], context| {
        DeterministicKeyring::from_stored(stored, parties, context).map(drop)
    };
    assert_eq!(load(&stored, b"other"), Err(Error::NoSlotOpens(vec![SlotInfo::Service])));
    assert_eq!(load(&stored[..stored.len() - 1], CONTEXT), Err(Error::Authentication));
    kms.go_down();
    assert_eq!(load(&[stored, vec![0; 5 << 20]].concat(), CONTEXT), Err(Error::TooLarge));
    Ok(())
}

#[test]
fn nothing_else_passes_for_a_stored_keyring() -> Result<(), Error> {
    let (ours, mut master, private) = (keyring(), keyring(), PrivateKeyring::generate()?);
    master.import(KeyType::AesGcmSiv, Prefix::Raw, &[7; 32])?;
    let (parties, reserved) = (&[Party::Keyring(&master)], b"\xffkeyring");
    for party in [Party::Public(&private.public()), Party::Private(&private)] {
        assert_eq!(
            ours.to_stored(&[parties[0], party], b""),
            Err(Fault::StoredForPublicKey.into())
        );
    }
    let ordinary = ChunkSealer::for_parties(parties, reserved, Options::default());
    assert_eq!(ordinary.map(drop), Err(Fault::ReservedContext.into()));

    let stored = ours.to_stored(parties, b"")?;
    let (slots, header) = Slots::split(&stored)?;
    let key = slots.open(header, parties, reserved)?;
    assert_eq!(Slots::new(&key, parties, reserved), Err(Fault::ReservedContext.into()));

    let bare = stream::encrypt(&[7; 32], reserved, ours.to_cleartext_json().as_bytes())?;
    assert_eq!(Keyring::from_stored(&bare, parties, b"").map(drop), Err(Fault::NoSlots.into()));
    Ok(())
}

#[test]
fn a_change_is_stored_for_all_its_parties_and_no_others() -> Result<(), Error> {
    let ([mut ours, master, stranger], kms) = ([(); 3].map(|()| keyring()), Kms::new());
    let all = [Party::Keyring(&master), Party::Service(&kms), Party::Keyring(&stranger)];
    let stored = ours.to_stored(&all[..2], CONTEXT)?;
    ours.add()?;
    assert_eq!(
        ours.replace_stored(&stored, &all[..1], CONTEXT),
        Err(Error::OtherParties(vec![SlotInfo::Service]))
    );

    let changed = ours.replace_stored(&stored, &all, CONTEXT)?;
    let counts =
        all.map(|party| Some(Keyring::from_stored(&changed, &[party], CONTEXT).ok()?.keys().len()));
    assert_eq!(counts, [Some(2), Some(2), None]);
    Ok(())
}
