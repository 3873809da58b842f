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
