//! Outputs of format version 1, which every later release must open. Lines of the fixture may be
//! added, and never changed.

use std::io::{Read, Write};

use mrae::stream::{AsyncReader, Options, Reader, Writer};
use mrae::{Algorithm, Cipher, KeyWrap};
use mrae_tests::streams::{Futures, Tokio};
use mrae_tests::{Backend, macs};

const KEY: &[u8; 64] = b"The key of the fixtures, cut to the size needed. AES-SIV has 64.";
const NONCE: &[u8; 16] = b"fixture's nonce.";
const AAD: &[u8] = b"associated data of the fixtures";

fn message(len: usize) -> Vec<u8> {
    (0..len).map(|i| (i % 251) as u8).collect()
}

/// The bytes on the line `name`. If there is none, `make` gives the line to add.
fn fixture(name: &str, make: impl FnOnce() -> Vec<u8>) -> Vec<u8> {
    let mut lines =
        include_str!("../fixtures/version-1.txt").lines().filter_map(|line| line.split_once(' '));
    match lines.find(|(found, _)| *found == name) {
        Some((_, digits)) => hex::decode(digits).unwrap(),
        None => panic!("add this line to the fixture:\n{name} {}", hex::encode(make())),
    }
}

/// A line that a release wrote, in a way that today's calls need not offer.
#[cfg(feature = "keyring")]
fn released(name: &str) -> Vec<u8> {
    fixture(name, || panic!("the fixture has lost its line {name}"))
}

#[cfg(feature = "keyring")]
fn released_keyring() -> mrae::keyring::Keyring {
    let json = String::from_utf8(released("keyring-json")).unwrap();
    mrae::keyring::Keyring::from_cleartext_json(&json).unwrap()
}

#[test]
fn the_released_lines_are_as_they_were() {
    use sha2::Digest;

    let lines = include_str!("../fixtures/version-1.txt").lines().take(61);
    let digest = sha2::Sha256::digest(String::from_iter(lines));
    assert_eq!(
        hex::encode(digest),
        "f6f48547845d6bd619d0fe0ffd41965ea4ec4d74a65c2ebae5741029cee6b67c"
    );
}

#[test]
fn an_upload_resumes_from_its_fixture() {
    use mrae::stream::{ChunkSealer, PartLimits, Upload};

    let key = KEY.first_chunk().unwrap();
    let ticket = fixture("upload-ticket", || {
        let sealer = ChunkSealer::new(key, AAD, Options::default()).unwrap();
        Upload::new(sealer, 6 << 20, NONCE, PartLimits::default()).unwrap().ticket().to_vec()
    });
    let upload = Upload::resume(&ticket, key, AAD, 6 << 20, NONCE).unwrap();
    assert!(upload.parts().map(|part| part.ciphertext.start).eq([0, 5 << 20]));
}

#[test]
fn every_algorithm_opens_its_fixture() {
    for &algorithm in Algorithm::ALL {
        let cipher = Cipher::new(algorithm, &KEY[..algorithm.key_len()]).unwrap();
        let nonce = &NONCE[..algorithm.nonce_len()];
        let output =
            fixture(algorithm.name(), || cipher.encrypt(nonce, AAD, &message(300)).unwrap());
        assert_eq!(cipher.decrypt(nonce, AAD, &output), Ok(message(300)), "{algorithm}");
    }
}

#[test]
fn every_mac_accepts_its_fixture() {
    for mac in macs() {
        let mut state = (mac.new)(&KEY[..16], Backend::detect());
        state.absorb(&message(300));
        let tag = fixture(mac.name, || state.fork().tag());
        assert!(state.accepts(&tag), "{}", mac.name);
    }
}

#[test]
fn envelopes_open_their_fixtures() {
    let key = KEY.first_chunk().unwrap();
    let cipher = Cipher::new(Algorithm::Aes256GcmSiv, key).unwrap();
    let sealed = fixture("nonce-in-front", || cipher.seal(AAD, &message(40)).unwrap());
    assert_eq!(cipher.open(AAD, &sealed), Ok(message(40)));

    let wrapped = fixture("key-wrap", || KeyWrap::new(key).wrap(&[AAD, b"", NONCE], &message(32)));
    assert_eq!(*KeyWrap::new(key).unwrap(&[AAD, b"", NONCE], &wrapped).unwrap(), message(32));

    let stream = fixture("stream", || {
        let options = Options::default().chunk_size_log2(10).unwrap();
        let mut writer = Writer::with_options(Vec::new(), key, AAD, options).unwrap();
        writer.write_all(&message(1100)).unwrap();
        writer.finish().unwrap()
    });
    let mut plaintext = Vec::new();
    Reader::new(&stream[..], key, AAD).unwrap().read_to_end(&mut plaintext).unwrap();
    assert_eq!(plaintext, message(1100));
    assert_eq!(mrae::stream::decrypt(key, AAD, &stream), Ok(message(1100)));
    let polled = || AsyncReader::new(&stream[..], key, AAD);
    for reader in [&mut Tokio(polled()) as &mut dyn Read, &mut Futures(polled())] {
        plaintext.clear();
        reader.read_to_end(&mut plaintext).unwrap();
        assert_eq!(plaintext, message(1100));
    }
}

#[test]
#[cfg(feature = "keyring")]
fn keyrings_open_their_fixtures() {
    use mrae::keyring::{DeterministicKeyring, EncryptedKeyset, Keyring};

    let json = fixture("keyring-json", || {
        Keyring::generate().unwrap().to_cleartext_json().as_bytes().into()
    });
    let keyring = Keyring::from_cleartext_json(str::from_utf8(&json).unwrap()).unwrap();
    let sealed = fixture("keyring-sealed", || keyring.seal(AAD, &message(40)).unwrap());
    assert_eq!(keyring.open(AAD, &sealed), Ok(message(40)));

    let binary = fixture("keyring-binary", || {
        DeterministicKeyring::generate().unwrap().to_cleartext_binary().to_vec()
    });
    let inner = DeterministicKeyring::from_cleartext_binary(&binary).unwrap();
    let ciphertext = fixture("keyring-deterministic", || inner.encrypt(AAD, &message(40)).unwrap());
    let encrypted = || inner.to_encrypted(&keyring, AAD).unwrap();
    let as_json = fixture("keyring-encrypted-json", || encrypted().to_json().into());
    let as_binary = fixture("keyring-encrypted-binary", || encrypted().to_binary());
    for keyset in [
        EncryptedKeyset::from_json(str::from_utf8(&as_json).unwrap()),
        EncryptedKeyset::from_binary(&as_binary),
    ] {
        let loaded = DeterministicKeyring::from_encrypted(&keyset.unwrap(), &keyring, AAD).unwrap();
        assert_eq!(loaded.decrypt(AAD, &ciphertext), Ok(message(40)));
        assert_eq!(loaded.encrypt(AAD, &message(40)).unwrap(), ciphertext);
    }
}

#[test]
#[cfg(feature = "keyring")]
fn key_slots_and_envelopes_open_their_fixtures() {
    use mrae::keyring::{open_envelope, seal_envelope};
    use mrae::stream::{ChunkSealer, PartLimits, Party, Slots, Upload};

    use crate::support::run;

    let keyring = released_keyring();
    let parties =
        [Party::Keyring(&keyring), Party::Passphrase("a fixture"), Party::Service(&keyring)];
    let sealer = || ChunkSealer::for_parties(&parties, AAD, Options::default()).unwrap();
    let file = fixture("key-slots", || sealer().seal_part(0, &message(40), true).unwrap());
    let (slots, stream) = Slots::split(&file).unwrap();
    for party in parties {
        let opener = slots.open(stream, &[party], AAD).unwrap().into_opener();
        assert_eq!(opener.open_range(.., 0, &file), Ok(message(40)));
    }

    let ticket = fixture("upload-ticket-with-slots", || {
        Upload::new(sealer(), 0, NONCE, PartLimits::default()).unwrap().ticket().to_vec()
    });
    let (slots, header) = Slots::split(&ticket).unwrap();
    let key = slots.open(header, &parties, AAD).unwrap();
    let object = Upload::resume(&ticket, &key, AAD, 0, NONCE).unwrap().seal(0, b"").unwrap();
    assert_eq!(Reader::with_slots(&object[..], &parties, AAD).unwrap().read(&mut [0]).unwrap(), 0);

    let envelope =
        fixture("kms-envelope", || run(seal_envelope(&keyring, AAD, &message(40))).unwrap());
    assert_eq!(run(open_envelope(&keyring, AAD, &envelope)).unwrap(), message(40));
}

/// A passphrase that a release accepted, and that is now refused for new files.
#[cfg(feature = "keyring")]
const UNTIDY: &str = " a\tfixture\u{200b}\n";

#[test]
#[cfg(feature = "keyring")]
fn slots_that_are_kept_apart_open_their_stream() {
    use mrae::stream::{Party, Slots};

    let (slots, stream) = (released("key-slots-apart"), released("stream-of-slots-apart"));
    let (slots, _) = Slots::split(&slots).unwrap();
    for party in [Party::Keyring(&released_keyring()), Party::Passphrase(UNTIDY)] {
        let key = slots.open(&stream, &[party], AAD).unwrap();
        assert_eq!(mrae::stream::decrypt(&key, AAD, &stream), Ok(message(40)));

        let changed = Slots::new(&key, &[Party::Kept(1)], AAD).unwrap();
        assert!(changed.open(&stream, &[Party::Passphrase(UNTIDY)], AAD).is_ok());
    }
}

#[test]
#[cfg(feature = "keyring")]
fn an_upload_that_a_release_began_is_completed() {
    use mrae::stream::{Party, Slots, Upload};

    let (ticket, mut object) =
        (released("ticket-of-begun-upload"), released("first-part-of-begun-upload"));
    let (keyring, source) = (released_keyring(), message(2000));
    let (slots, header) = Slots::split(&ticket).unwrap();
    let key = slots.open(header, &[Party::Keyring(&keyring)], AAD).unwrap();
    let upload = Upload::resume(&ticket, &key, AAD, 2000, NONCE).unwrap();
    for part in upload.parts().skip(1) {
        let needed = part.plaintext.start as usize..part.plaintext.end as usize;
        object.extend(upload.seal(part.index, &source[needed]).unwrap());
    }
    let mut plaintext = Vec::new();
    let mut reader = Reader::with_slots(&object[..], &[Party::Keyring(&keyring)], AAD).unwrap();
    reader.read_to_end(&mut plaintext).unwrap();
    assert_eq!(plaintext, source);
}

#[test]
#[cfg(feature = "keyring")]
fn public_keys_and_stored_keyrings_open_their_fixtures() {
    use mrae::keyring::{PrivateKeyring, PublicKeyring};
    use mrae::stream::Party;

    let keyring = released_keyring();
    let parties =
        [Party::Keyring(&keyring), Party::Passphrase("a fixture"), Party::Service(&keyring)];
    let stored = fixture("stored-private-keyring", || {
        PrivateKeyring::generate().unwrap().to_stored(&parties, AAD).unwrap()
    });
    let [private, ..] =
        parties.map(|party| PrivateKeyring::from_stored(&stored, &[party], AAD).unwrap());

    let public =
        fixture("public-keyring-json", || private.public().to_cleartext_json().as_bytes().into());
    let public = PublicKeyring::from_cleartext_json(str::from_utf8(&public).unwrap()).unwrap();
    assert!(public.to_cleartext_binary() == private.public().to_cleartext_binary());

    let file = fixture("file-for-public-key", || {
        let mut writer = Writer::with_slots(Vec::new(), &[Party::Public(&public)], AAD).unwrap();
        writer.write_all(&message(40)).and_then(|()| writer.finish()).unwrap()
    });
    let mut plaintext = Vec::new();
    let mut reader = Reader::with_slots(&file[..], &[Party::Private(&private)], AAD).unwrap();
    reader.read_to_end(&mut plaintext).unwrap();
    assert_eq!(plaintext, message(40));
}
