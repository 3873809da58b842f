//! The `mrae` crate: choice at run time, and key wrap.

use std::collections::HashSet;

use aead::rand_core::{TryCryptoRng, TryRng};
use hex_literal::hex;
use mrae::{Algorithm, Cipher, Error, KeyWrap};
use mrae_tests::{aead, aeads};

use crate::support::{Case, assert_opaque, bytes};

fn cipher(algorithm: Algorithm) -> Cipher {
    Cipher::new(algorithm, &bytes("key", algorithm.key_len())).unwrap()
}

#[test]
fn names_and_sizes_are_those_of_the_types() {
    let names: HashSet<_> = Algorithm::ALL.iter().map(Algorithm::to_string).collect();
    assert_eq!(names, aeads().iter().map(|aead| aead.name.into()).collect());
    assert_eq!(names.len(), Algorithm::ALL.len());
    for aead in aeads() {
        let a: Algorithm = aead.name.parse().unwrap();
        assert_eq!(
            (a.key_len(), a.nonce_len(), a.tag_len()),
            (aead.key_len, aead.nonce_len, aead.tag_len)
        );
        assert_eq!(
            (a.min_message_len(), a.max_message_len()),
            (aead.limits.min_message, aead.limits.max_message)
        );
        assert_eq!(
            (a.max_associated_data_len(), a.tag_position()),
            (aead.limits.max_aad, aead.tag_position)
        );
        assert_eq!(
            a.is_deterministic(),
            aead.name.starts_with("dct") || aead.name.starts_with("zae")
        );
        assert_eq!(a.survives_nonce_reuse(), !aead.name.starts_with("opp"));
        assert_eq!(a.is_standard(), aead.name.ends_with("-gcm-siv"));
    }
}

#[test]
fn every_algorithm_gives_the_models_bytes() {
    for aead in aeads() {
        let case @ Case { key, nonce, aad, msg } = &Case::of(&aead, 7, 70);
        let (cipher, expected) =
            (Cipher::new(aead.name.parse().unwrap(), key).unwrap().clone(), case.model(&aead));
        assert_eq!(cipher.algorithm().name(), aead.name);
        assert_eq!(cipher.encrypt(nonce, aad, msg).unwrap(), expected);
        assert_eq!(&cipher.decrypt(nonce, aad, &expected).unwrap(), msg);

        let mut buffer = msg.clone();
        cipher.encrypt_in_place(nonce, aad, &mut buffer).unwrap();
        assert_eq!(
            cipher.decrypt_in_place(nonce, b"other", &mut buffer),
            Err(Error::Authentication)
        );
        assert_eq!(buffer, expected);
        cipher.decrypt_in_place(nonce, aad, &mut buffer).unwrap();
        assert_eq!(&buffer, msg);

        for len in 0..expected.len() {
            assert_eq!(cipher.decrypt(nonce, aad, &expected[..len]), Err(Error::Authentication));
        }
    }
}

#[test]
fn seal_puts_a_fresh_nonce_in_front() {
    for &algorithm in Algorithm::ALL {
        let cipher = cipher(algorithm);
        if algorithm.is_deterministic() {
            assert_eq!(cipher.seal(b"", &[0; 40]), Err(Error::NoNonce(algorithm)));
            assert_eq!(cipher.open(b"", &[0; 80]), Err(Error::NoNonce(algorithm)));
            continue;
        }
        let [first, second] = [(); 2].map(|()| cipher.seal(b"data", b"message").unwrap());
        let (nonce, rest) = first.split_at(algorithm.nonce_len());
        assert!(!second.starts_with(nonce));
        assert_eq!(cipher.encrypt(nonce, b"data", b"message").unwrap(), rest);
        assert_eq!(cipher.open(b"data", &first).unwrap(), b"message");
        (0..first.len()).for_each(|len| {
            assert_eq!(cipher.open(b"data", &first[..len]), Err(Error::Authentication))
        });
    }
}

#[test]
fn a_failing_generator_is_an_error() {
    struct Broken;
    impl TryCryptoRng for Broken {}
    impl TryRng for Broken {
        type Error = aead::Error;

        fn try_next_u32(&mut self) -> aead::Result<u32> {
            Err(aead::Error)
        }

        fn try_next_u64(&mut self) -> aead::Result<u64> {
            Err(aead::Error)
        }

        fn try_fill_bytes(&mut self, _: &mut [u8]) -> aead::Result<()> {
            Err(aead::Error)
        }
    }
    assert_eq!(cipher(Algorithm::Mro6).seal_with_rng(&mut Broken, b"", b""), Err(Error::Random));
    assert_ne!(mrae::generate_key::<32>(), mrae::generate_key());
}

#[test]
fn errors_name_their_cause() {
    let unknown = "aes-gcm".parse::<Algorithm>().unwrap_err().to_string();
    assert!(
        unknown.contains("\"aes-gcm\"")
            && Algorithm::ALL.iter().all(|known| unknown.contains(known.name()))
    );

    let (gcm_siv, dct, mut buffer) =
        (cipher(Algorithm::Aes256GcmSiv), cipher(Algorithm::Dct), vec![1; 15]);
    let nonce = "aes256-gcm-siv needs a nonce of 12 bytes, not 16";
    for (error, message) in [
        (
            Cipher::new(Algorithm::Aes256GcmSiv, &[0; 16]).unwrap_err(),
            "aes256-gcm-siv needs a key of 32 bytes, not 16",
        ),
        (gcm_siv.encrypt(&[0; 16], b"", b"").unwrap_err(), nonce),
        (gcm_siv.decrypt(&[0; 16], b"", &[0; 20]).unwrap_err(), nonce),
        (gcm_siv.decrypt_in_place(&[0; 16], b"", &mut buffer).unwrap_err(), nonce),
        (
            dct.encrypt_in_place(b"", b"", &mut buffer).unwrap_err(),
            "dct needs a message of 16 to 8796093022208 bytes, not 15",
        ),
        (Error::Authentication, "authentication failed"),
    ] {
        assert_eq!(error.to_string(), message);
    }
    assert_eq!(buffer, [1; 15]);
    assert_eq!(format!("{dct:?}"), "Cipher { algorithm: Dct, .. }");
}

#[test]
fn key_wrap_encodes_its_fields() {
    let (key, secret) = ([9; 32], bytes("secret", 32));
    let lists: [(&[&[u8]], &[u8]); 5] = [
        (&[], &[]),
        (&[b""], &[0; 8]),
        (&[b"", b""], &[0; 16]),
        (&[b"ab", b"c"], &hex!("0000000000000002 6162 0000000000000001 63")),
        (&[b"a", b"bc"], &hex!("0000000000000001 61 0000000000000002 6263")),
    ];
    let wrap = KeyWrap::new(&key);
    for (fields, encoded) in lists {
        for secret in [&secret[..0], &secret[..1], &secret] {
            let wrapped = wrap.wrap(fields, secret);
            assert_eq!(wrapped, (aead("zae-deoxys-key256").model)(&key, &[], encoded, secret));
            for (other, _) in lists {
                assert_eq!(
                    wrap.unwrap(other, &wrapped).ok().as_deref(),
                    (other == fields).then_some(secret)
                );
            }
            assert!((0..wrapped.len()).all(|len| wrap.unwrap(fields, &wrapped[..len]).is_err()));
        }
    }
    assert_opaque(&wrap);
    assert_opaque(&wrap.unwrap(&[], &wrap.wrap(&[], &secret)).unwrap());
}

#[test]
fn the_types_can_cross_threads() {
    fn shareable<T: Send + Sync + std::panic::UnwindSafe + std::panic::RefUnwindSafe>() {}
    shareable::<(Cipher, KeyWrap, mrae::SecretBytes, Error)>();
    shareable::<(mrae::stream::Reader<&[u8]>, mrae::stream::Writer<Vec<u8>>)>();
}
