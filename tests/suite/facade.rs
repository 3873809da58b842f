//! The `mrae` crate: choice at run time, and key wrap.

use std::collections::HashSet;

use hex_literal::hex;
use mrae::{Algorithm, Cipher, Error, KeyWrap};
use mrae_tests::{aead, aeads};

use crate::support::{Case, Counting, assert_opaque, bytes, cipher};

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
            a.nonce_len() == 0,
            aead.name.starts_with("dct")
                || aead.name.starts_with("zae")
                || ["aes128-siv", "aes256-siv"].contains(&aead.name)
        );
        assert_eq!(a.survives_nonce_reuse(), !aead.name.starts_with("opp"));
        assert_eq!(
            a.is_standard(),
            ["gcm-siv", "siv", "siv-aead"].contains(
                &aead.name.get(7..).filter(|_| aead.name.starts_with("aes")).unwrap_or("")
            )
        );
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
fn names_are_read_as_people_type_them() {
    for name in ["AES-256-GCM-SIV", "AES256_GCM_SIV", "Aes256GcmSiv", " aes256-gcm-siv\r\n"] {
        assert_eq!(name.parse(), Ok(Algorithm::Aes256GcmSiv));
    }
    for &algorithm in Algorithm::ALL {
        assert_eq!(format!("{algorithm:?}").parse(), Ok(algorithm));
    }
    for name in
        ["aes-256-gcm", "mro", "", "-", "aes256 gcm siv", "aes256.gcm.siv", "mro66", "mr\u{17f}6"]
    {
        assert_eq!(name.parse::<Algorithm>(), Err(Error::UnknownAlgorithm(name.into())));
    }
}

#[test]
fn calls_on_slices_give_the_same_bytes_and_allocate_nothing() {
    let aeads = aeads();
    for (aead, len) in aeads.iter().flat_map(|aead| [(aead, aead.min_len()), (aead, 70)]) {
        let case @ Case { key, nonce, aad, msg } = &Case::of(aead, 7, len);
        let (cipher, expected) =
            (Cipher::new(aead.name.parse().unwrap(), key).unwrap(), case.model(aead));
        let (ciphertext, tag) = aead.split(&expected);
        let memory = allocation_counter::measure(|| {
            let [mut first, mut second] = [[9; 200]; 2];
            assert_eq!(cipher.encrypt_into(nonce, aad, msg, &mut first).unwrap(), expected);
            assert_eq!(cipher.decrypt_into(nonce, aad, &expected, &mut second).unwrap(), msg);
            assert_eq!((first[expected.len()], second[len]), (9, 9));
            let forged = cipher.decrypt_into(nonce, b"other", &expected, &mut second);
            assert_eq!(forged, Err(Error::Authentication));
            assert_eq!(second[..len], [0; 70][..len]);

            let (body, own_tag) = first[..expected.len()].split_at_mut(len);
            body.copy_from_slice(msg);
            cipher.encrypt_detached(nonce, aad, body, own_tag).unwrap();
            assert_eq!(
                cipher.decrypt_detached(nonce, b"other", body, tag),
                Err(Error::Authentication)
            );
            assert_eq!((&*body, &*own_tag), (ciphertext, tag));
            cipher.decrypt_detached(nonce, aad, body, tag).unwrap();
            assert_eq!(body, msg);

            if aead.nonce_len > 0 {
                let sealed = cipher.seal_into(aad, msg, &mut first).unwrap();
                assert_eq!(cipher.open_into(aad, sealed, &mut second).unwrap(), msg);
                let (nonce, rest) = sealed.split_at(aead.nonce_len);
                assert_eq!(cipher.encrypt_into(nonce, aad, msg, &mut second).unwrap(), rest);
            }
        });
        assert_eq!(memory.count_total, 0, "{}", aead.name);
    }
}

#[test]
fn a_wrong_length_is_found_before_anything_is_written() {
    let (algorithm, nonce) = (Algorithm::Aes256GcmSiv, &[0; 12]);
    let (cipher, buffer, tag) = (cipher(algorithm), &mut [9; 19], &mut [9; 17]);
    let sealed = cipher.seal(b"", &[1; 20]).unwrap();
    let short = |needed| Some(Error::OutputLength { needed, available: 19 });
    assert_eq!(cipher.seal_into(b"", b"", buffer).err(), short(28));
    assert_eq!(cipher.encrypt_into(nonce, b"", b"four", buffer).err(), short(20));
    assert_eq!(cipher.open_into(b"", &sealed, buffer).err(), short(20));
    for len in [0, 15, 17] {
        let error = Err(Error::TagLength(algorithm, len));
        assert_eq!(cipher.encrypt_detached(nonce, b"", buffer, &mut tag[..len]), error);
        assert_eq!(cipher.decrypt_detached(nonce, b"", buffer, &tag[..len]), error);
    }
    let error = Err(Error::NonceLength(algorithm, 0));
    assert_eq!(cipher.encrypt_detached(b"", b"", buffer, &mut tag[..16]), error);
    assert_eq!(cipher.decrypt_detached(b"", b"", buffer, &tag[..16]), error);
    assert_eq!((*buffer, *tag), ([9; 19], [9; 17]));
}

#[test]
fn generated_keys_fit_their_algorithm() {
    for &algorithm in Algorithm::ALL {
        let [first, second] = [(); 2].map(|()| algorithm.generate_key().unwrap());
        assert!(Cipher::new(algorithm, &first).is_ok());
        assert!(first.chunks(8).zip(second.chunks(8)).all(|(a, b)| a != b));
        assert_eq!(first.as_ref(), &*first);
        assert_opaque(&first);
    }
}

#[test]
fn seal_puts_a_fresh_nonce_in_front() {
    for &algorithm in Algorithm::ALL {
        let cipher = cipher(algorithm);
        if algorithm.nonce_len() == 0 {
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
    assert_eq!(
        cipher(Algorithm::Mro6).seal_with_rng(&mut Counting::up_to(0), b"", b""),
        Err(Error::Random)
    );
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
        (
            gcm_siv.decrypt_detached(&[0; 12], b"", &mut [], &[0; 8]).unwrap_err(),
            "aes256-gcm-siv has a tag of 16 bytes, not 8",
        ),
        (
            gcm_siv.seal_into(b"", b"", &mut [0; 27]).unwrap_err(),
            "the output needs 28 bytes, but the buffer has 27",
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
        assert_eq!(mrae::encode_fields(fields), encoded);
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
    // Short encodings are made on the stack and long ones on the heap.
    for len in 100..150 {
        let field = bytes("field", len);
        let encoded = [&(len as u64).to_be_bytes(), &field[..]].concat();
        let wrapped = wrap.wrap(&[&field], &secret);
        assert_eq!(wrapped, (aead("zae-deoxys-key256").model)(&key, &[], &encoded, &secret));
        assert_eq!(*wrap.unwrap(&[&field], &wrapped).unwrap(), secret);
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

#[test]
fn a_key_has_32_bytes_and_every_call_takes_it() -> Result<(), Error> {
    let key = mrae::Key::generate()?;
    assert!(key != mrae::Key::generate()? && key == mrae::Key::try_from(&key[..])?);
    assert_eq!(mrae::Key::try_from(&key[1..]), Err(Error::NotAKey(31)));
    crate::support::assert_opaque(&key);

    let sealed = Cipher::new(Algorithm::Aes256GcmSiv, &key)?.seal(b"", b"text")?;
    let wrapped = mrae::KeyWrap::new(&key).wrap(&[], &sealed);
    let stream = mrae::stream::encrypt(&key, b"", &wrapped)?;
    assert_eq!(
        mrae::stream::Reader::with_keys(&stream[..], [&mrae::Key::generate()?, &key], b"")?
            .key_index(),
        1
    );
    Ok(())
}

#[test]
fn errors_pass_through_io_errors_and_back_unchanged() {
    use std::io;

    use mrae::stream::Error as OfStream;

    for error in [Error::Authentication, Error::NotAKey(3), OfStream::Truncated.into()] {
        assert_eq!(Error::from(io::Error::from(error.clone())), error);
    }
    assert_eq!(Error::from(io::Error::from(OfStream::Authentication)), Error::Authentication);
    for (error, kind) in [
        (Error::Authentication, io::ErrorKind::InvalidData),
        (OfStream::Truncated.into(), io::ErrorKind::InvalidData),
        (OfStream::TooLong.into(), io::ErrorKind::FileTooLarge),
        (Error::NotAKey(3), io::ErrorKind::InvalidInput),
    ] {
        assert_eq!(io::Error::from(error).kind(), kind);
    }
    let of_sink = Error::from(io::Error::from_raw_os_error(28));
    assert_eq!(of_sink, of_sink.clone());
    assert_ne!(of_sink, io::Error::from_raw_os_error(28).into());
    assert_eq!(io::Error::from(of_sink.clone()).kind(), io::Error::from_raw_os_error(28).kind());
    assert_eq!(io::Error::from(of_sink).raw_os_error(), Some(28));
}

#[test]
fn a_cause_that_streams_share_with_other_calls_has_one_form() {
    use mrae::stream::Error as OfStream;

    let (needed, available) = (2, 1);
    assert_eq!(Error::from(OfStream::Random), Error::Random);
    assert_eq!(
        Error::from(OfStream::OutputLength { needed, available }),
        Error::OutputLength { needed, available }
    );
}

#[test]
fn errors_are_sorted_by_what_their_caller_can_do() {
    use mrae::{ErrorKind, stream};
    for (error, kind) in [
        (Error::Authentication, ErrorKind::Damaged),
        (stream::Error::Truncated.into(), ErrorKind::Damaged),
        (stream::Error::ChangedHeader.into(), ErrorKind::Damaged),
        (stream::Error::WrongKey.into(), ErrorKind::KeyUnavailable),
        (stream::Error::WrongContext(7).into(), ErrorKind::WrongContext),
        (stream::Error::UnknownVersion(2).into(), ErrorKind::UnknownFormat),
        (stream::Error::PartyCount(0).into(), ErrorKind::Invalid),
        (stream::Error::OutOfMemory.into(), ErrorKind::OutOfMemory),
        (Error::Item { index: 3, cause: Error::OutOfMemory.into() }, ErrorKind::OutOfMemory),
        (Error::Random, ErrorKind::Io),
    ] {
        assert_eq!(error.kind(), kind, "{error}");
    }
}
