//! AES-SIV against the RFC, Wycheproof and the `aes-siv` crate, and its lists of fields.

use aead::{Aead, Payload};
use aes::cipher::BlockCipherDecrypt;
use hex_literal::hex;
use mrae_siv::{Aes128Siv, Aes128SivAead, Aes256Siv, FieldsError, Siv};
use mrae_tests::model::siv::with_fields;
use mrae_tests::model::{block, xor};
use mrae_tests::{aead, backends};
use proptest::collection::vec;

use crate::support::{Case, agrees_with, bytes, check, keyed, lengths, on};

type Outcome = Result<Vec<u8>, FieldsError>;

/// Encrypts or decrypts with the generic type, and with the named one on every back end. All must agree.
fn crypt(is_encryption: bool, key: &[u8], fields: &[&[u8]], input: &[u8]) -> Outcome {
    macro_rules! run {
        ($cipher:expr) => {
            if is_encryption {
                $cipher.encrypt_fields(fields, input)
            } else {
                $cipher.decrypt_fields(fields, input)
            }
        };
    }
    let outcome = match key.len() {
        32 => run!(keyed::<Siv<aes::Aes128>>(key)),
        48 => return run!(keyed::<Siv<aes::Aes192>>(key)),
        _ => run!(keyed::<Siv<mrae_primitives::Aes256>>(key)),
    };
    for backend in backends() {
        let named = if key.len() == 32 {
            run!(on::<Aes128Siv>(backend, key))
        } else {
            run!(on::<Aes256Siv>(backend, key))
        };
        assert!(named == outcome, "{backend}");
    }
    outcome
}

fn gives(key: &[u8], fields: &[&[u8]], msg: &[u8], output: &[u8]) {
    assert!(with_fields(key, fields, msg) == output);
    assert!(crypt(true, key, fields, msg).unwrap() == output);
    assert!(crypt(false, key, fields, output).unwrap() == msg);
}

#[test]
fn known_answers_of_the_rfc() {
    gives(
        &hex!("fffefdfc fbfaf9f8 f7f6f5f4 f3f2f1f0 f0f1f2f3 f4f5f6f7 f8f9fafb fcfdfeff"),
        &[&hex!("10111213 14151617 18191a1b 1c1d1e1f 20212223 24252627")],
        &hex!("11223344 55667788 99aabbcc ddee"),
        &hex!("85632d07 c6e8f37f 950acd32 0a2ecc93 40c02b96 90c4dc04 daef7f6a fe5c"),
    );
    gives(
        &hex!("7f7e7d7c 7b7a7978 77767574 73727170 40414243 44454647 48494a4b 4c4d4e4f"),
        &[
            &hex!(
                "00112233 44556677 8899aabb ccddeeff deaddada deaddada ffeeddcc bbaa9988 77665544 33221100"
            ),
            &hex!("10203040 50607080 90a0"),
            &hex!("09f91102 9d74e35b d84156c5 635688c0"),
        ],
        b"this is some plaintext to encrypt using SIV-AES",
        &hex!(
            "7bdb6e3b 432667eb 06f4d14b ff2fbd0f cb900f2f ddbe4043 26601965 c889bf17"
            "dba77ceb 094fa663 b7a3f748 ba8af829 ea64ad54 4a272e9c 485b62a3 fd5c0d"
        ),
    );
}

#[test]
fn wycheproof() {
    use wycheproof::aead::{TestName, TestSet};
    let (set, mut count) = (TestSet::load(TestName::AesSivCmac).unwrap(), 0);
    for test in set.test_groups.iter().flat_map(|group| &group.tests) {
        let (fields, output) = ([&test.aad[..], &test.nonce], [&test.tag[..], &test.ct].concat());
        if test.result.must_fail() {
            assert_eq!(crypt(false, &test.key, &fields, &output), Err(FieldsError::Authentication));
        } else {
            gives(&test.key, &fields, &test.pt, &output);
        }
        count += 1;
    }
    assert_eq!(count, set.number_of_tests);
}

#[test]
fn interoperates_with_the_aes_siv_crate() {
    let field_lens = vec(proptest::prop_oneof![0..3usize, 15..18usize, lengths()], 0..5);
    check(100, (field_lens, proptest::prop_oneof![0..34usize, lengths()]), |(lens, len)| {
        let (key, msg) = (bytes("key", 64), bytes("message", len));
        let fields = Vec::from_iter(lens.iter().map(|&len| bytes(len.to_string(), len)));
        let fields = Vec::from_iter(fields.iter().map(Vec::as_slice));
        let mut theirs = keyed::<aes_siv::siv::Aes256Siv>(&key);
        gives(&key, &fields, &msg, &theirs.encrypt(&fields, &msg).unwrap());
        assert!(
            theirs.decrypt(&fields, &crypt(true, &key, &fields, &msg).unwrap()).unwrap() == msg
        );
    });
    for len in 0..70 {
        let Case { key, nonce, aad, msg } = Case::of(&aead("aes128-siv-aead"), len % 19, len);
        let (nonce, aad) = (&block(&nonce).into(), &aad[..]);
        let (ours, theirs) = (keyed::<Aes128SivAead>(&key), keyed::<aes_siv::Aes128SivAead>(&key));
        let output = ours.encrypt(nonce, Payload { msg: &msg, aad }).unwrap();
        assert_eq!(theirs.encrypt(nonce, Payload { msg: &msg, aad }).as_ref(), Ok(&output));
        assert_eq!(theirs.decrypt(nonce, Payload { msg: &output, aad }).as_ref(), Ok(&msg));
        assert_eq!(ours.decrypt(nonce, Payload { msg: &output, aad }), Ok(msg));
    }
}

#[test]
fn generic_construction_gives_the_named_bytes() {
    agrees_with("aes128-siv", |key| Box::new(keyed::<Siv<aes::Aes128>>(key)));
    agrees_with("aes256-siv", |key| Box::new(keyed::<Siv<mrae_primitives::Aes256>>(key)));
}

#[test]
fn empty_fields_count_up_to_126() {
    let (key, fields) = (bytes("key", 32), [&b""[..]; 127]);
    let outputs = (0..=126).map(|count| {
        let output = with_fields(&key, &fields[..count], b"");
        gives(&key, &fields[..count], b"", &output);
        output
    });
    assert_eq!(std::collections::HashSet::<_>::from_iter(outputs).len(), 127);
    let refusals = [true, false].map(|is_encryption| crypt(is_encryption, &key, &fields, &[0; 16]));
    assert_eq!(refusals, [const { Err(FieldsError::TooManyFields(127)) }; 2]);
    assert_eq!(
        FieldsError::TooManyFields(127).to_string(),
        "SIV takes at most 126 fields, not 127"
    );
    assert_eq!(crypt(false, &key, &[], &[0; 15]), Err(FieldsError::Authentication));
}

/// With the key, CMAC's last step can be undone, which gives a message any IV that we choose.
#[test]
fn counter_carries_in_every_position() {
    let key = bytes("key", 32);
    let undo = |iv: &[u8]| {
        let mut input = block(iv).into();
        keyed::<aes::Aes128>(&key[..16]).decrypt_block(&mut input);
        input
    };
    for (bits, blocks_before) in
        [8, 16, 24, 31, 32].into_iter().flat_map(|bits| (0..35).map(move |n| (bits, n)))
    {
        let iv = (u128::MAX << 32 | ((1 << bits) - 1 - blocks_before)).to_be_bytes();
        let mut msg = bytes("message", 16 * 70);
        let difference = xor(&undo(&with_fields(&key, &[], &msg)[..16]), &undo(&iv));
        let last = xor(&msg.split_off(16 * 69), &difference);
        msg.extend(last);
        let output = keyed::<aes_siv::siv::Aes128Siv>(&key).encrypt::<_, &[u8]>([], &msg).unwrap();
        assert_eq!(output[..16], iv);
        gives(&key, &[], &msg, &output);
    }
}
