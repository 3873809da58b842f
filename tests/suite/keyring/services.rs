//! Envelopes under a key service.

use mrae::keyring::{EncryptedKeyset, Keyring, open_envelope, seal_envelope};
use mrae::{Algorithm, Cipher, Error};

use super::{gcm_value, good_entry, load};
use crate::support::{Kms, run};

#[test]
fn an_envelope_has_tinks_layout() {
    let kms = Kms::new();
    let envelope = run(seal_envelope(&kms, b"aad", b"text")).unwrap();
    let (len, rest) = envelope.split_first_chunk().unwrap();
    let (wrapped, sealed) = rest.split_at(u32::from_be_bytes(*len) as usize);
    let message = kms.keyring.open(b"", wrapped).unwrap();
    assert_eq!(message, gcm_value(&message[2..]));
    let cipher = Cipher::new(Algorithm::Aes256GcmSiv, &message[2..]).unwrap();
    assert_eq!(cipher.open(b"aad", sealed).unwrap(), b"text");
}

#[test]
fn damage_and_an_outage_are_told_apart() {
    let kms = Kms::new();
    let envelope = run(seal_envelope(&kms, b"aad", b"")).unwrap();
    assert!(run(open_envelope(&kms, b"aad", &envelope)).unwrap().is_empty());
    assert_eq!(run(open_envelope(&kms, b"other", &envelope)), Err(Error::Authentication));
    for at in 0..envelope.len() {
        let changed = [&envelope[..at], &[!envelope[at]], &envelope[at + 1..]].concat();
        for wrong in [&changed, &envelope[..at]] {
            assert_eq!(run(open_envelope(&kms, b"aad", wrong)), Err(Error::Authentication));
        }
    }
    kms.go_down();
    let errors = [
        run(open_envelope(&kms, b"aad", &envelope)).unwrap_err(),
        run(seal_envelope(&kms, b"", b"")).unwrap_err(),
    ];
    assert_eq!(errors.map(|error| error.to_string()), ["the key service failed: timed out"; 2]);
}

#[test]
fn a_keyset_of_any_size_is_kept_under_a_service() {
    let (kms, keyring) = (Kms::new(), load((2..=4096).map(good_entry)).unwrap());
    let envelope = run(seal_envelope(&kms, b"aad", &keyring.to_cleartext_binary())).unwrap();
    let stored =
        EncryptedKeyset::from_json(&keyring.package_encrypted(envelope).unwrap().to_json())
            .unwrap();
    let binary = run(open_envelope(&kms, b"aad", stored.ciphertext())).unwrap();
    assert!(Keyring::from_cleartext_binary(&binary).unwrap().keys().eq(keyring.keys()));
}

#[test]
fn an_envelope_opens_under_each_data_key_that_a_keyring_opens() {
    use chacha20poly1305::{ChaCha20Poly1305, XChaCha20Poly1305};

    fn sealed<A: aead::Aead + aead::KeyInit>() -> Vec<u8> {
        let (nonce, payload) =
            (aead::Nonce::<A>::default(), aead::Payload { msg: b"text", aad: b"aad" });
        let cipher = A::new_from_slice(&[7; 32][..A::key_size()]).unwrap();
        [nonce.to_vec(), cipher.encrypt(&nonce, payload).unwrap()].concat()
    }
    let kms = Kms::new();
    let open = |message: &[u8], sealed: &[u8], aad: &[u8]| {
        let wrapped = kms.keyring.seal(b"", message).unwrap();
        let envelope = [&(wrapped.len() as u32).to_be_bytes()[..], &wrapped, sealed].concat();
        run(open_envelope(&kms, aad, &envelope))
    };
    let in_field = |number: u8, len: u8| [vec![number << 3 | 2, len], vec![7; len.into()]].concat();
    for (message, sealed) in [
        (in_field(3, 16), sealed::<aes_gcm::Aes128Gcm>()),
        (in_field(3, 32), sealed::<aes_gcm::Aes256Gcm>()),
        (in_field(3, 16), sealed::<aes_gcm_siv::Aes128GcmSiv>()),
        (in_field(2, 32), sealed::<ChaCha20Poly1305>()),
        (in_field(3, 32), sealed::<XChaCha20Poly1305>()),
    ] {
        assert_eq!(open(&message, &sealed, b"aad").unwrap(), b"text");
        assert_eq!(open(&message, &sealed, b"other"), Err(Error::Authentication));
    }
    let eax = [in_field(2, 2), in_field(3, 32)].concat();
    for message in [eax, in_field(2, 64), vec![0xff]] {
        assert_eq!(open(&message, &[0; 40], b"aad"), Err(Error::EnvelopeKeyType));
    }
}

#[test]
fn a_keyset_in_the_clear_is_not_packaged_as_encrypted() {
    let (keyring, other) = (Keyring::generate().unwrap(), Keyring::generate().unwrap());
    let deterministic = mrae::keyring::DeterministicKeyring::generate().unwrap();
    for cleartext in [
        keyring.to_cleartext_binary().to_vec(),
        keyring.to_cleartext_json().as_bytes().to_vec(),
        other.to_cleartext_binary().to_vec(),
        deterministic.to_cleartext_json().replace('/', "\\/").into(),
        [b"vault:v1:", &keyring.to_cleartext_binary()[..], &[0; 16]].concat(),
    ] {
        assert_eq!(keyring.package_encrypted(cleartext.clone()).err(), Some(Error::StillCleartext));
        assert_eq!(deterministic.package_encrypted(cleartext).err(), Some(Error::StillCleartext));
    }
}

#[test]
fn a_keyset_in_an_envelope_is_called_that() {
    let (kms, keyring) = (Kms::new(), Keyring::generate().unwrap());
    let envelope = run(seal_envelope(&kms, b"", &keyring.to_cleartext_binary())).unwrap();
    let stored = keyring.package_encrypted(envelope).unwrap();
    assert_eq!(Keyring::from_encrypted(&stored, &kms.keyring, b"").err(), Some(Error::InEnvelope));
    let stored = keyring.to_encrypted(&kms.keyring, b"").unwrap();
    assert!(matches!(Keyring::from_encrypted(&stored, &keyring, b""), Err(Error::Key { .. })));
}
