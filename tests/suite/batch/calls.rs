//! Errors, nonces and buffers of the batch calls.

use aead::{KeyInit, Payload};
use mrae::gcm_siv::{Aes256GcmSiv, BatchError, BatchItem};
use mrae::{Algorithm, Cipher, DecryptedBatch, EncryptedBatch, Error, KeyWrap};
use mrae_tests::aead;
use mrae_tests::batches::Item;

use super::items;
use crate::support::{Counting, bytes, cipher};

fn payloads<'a>(
    messages: impl IntoIterator<Item = &'a [u8]>,
) -> impl Iterator<Item = Payload<'a, 'static>> {
    messages.into_iter().map(|msg| Payload { msg, aad: b"context" })
}

fn messages(count: usize) -> Vec<Vec<u8>> {
    (0..count).map(|index| bytes([index as u8], 16 + index % 50)).collect()
}

#[test]
fn sealed_items_open_alone_and_together_and_have_fresh_nonces() {
    let messages = messages(150);
    for &algorithm in Algorithm::ALL {
        let cipher = cipher(algorithm);
        let result = cipher.seal_batch(payloads(messages.iter().map(Vec::as_slice)));
        if algorithm.nonce_len() == 0 {
            assert_eq!(result.unwrap_err(), Error::NoNonce(algorithm));
            assert_eq!(cipher.open_batch([]).unwrap_err(), Error::NoNonce(algorithm));
            continue;
        }
        let sealed = result.unwrap();
        assert!(
            sealed.iter().map(|item| cipher.open(b"context", item).unwrap()).eq(messages.clone())
        );
        let opened = cipher.open_batch(payloads(sealed.iter())).unwrap();
        assert!(opened.iter().map(Result::unwrap).eq(&messages));
        let nonces = std::collections::HashSet::<_>::from_iter(
            sealed.iter().map(|item| &item[..algorithm.nonce_len()]),
        );
        assert_eq!(nonces.len(), messages.len());
    }
}

#[test]
fn a_generator_gives_the_nonces_that_single_calls_would_get() {
    let messages = messages(70);
    for cipher in
        Algorithm::ALL.iter().filter(|each| each.nonce_len() > 0).map(|&each| cipher(each))
    {
        let seal = |mut rng| {
            cipher.seal_batch_with_rng(&mut rng, payloads(messages.iter().map(Vec::as_slice)))
        };
        let mut rng = Counting::up_to(70);
        let singles = messages
            .iter()
            .map(|message| cipher.seal_with_rng(&mut rng, b"context", message).unwrap());
        assert!(seal(Counting::up_to(70)).unwrap().iter().eq(singles));
        assert_eq!(seal(Counting::up_to(69)).unwrap_err(), Error::Random);
    }
}

#[test]
fn every_cut_of_a_sealed_item_fails_alone() {
    let cipher = cipher(Algorithm::Aes256GcmSiv);
    let sealed = cipher.seal(b"context", b"whole").unwrap();
    let opened = cipher.open_batch(payloads((0..=sealed.len()).map(|len| &sealed[..len]))).unwrap();
    assert!(opened.iter().take(sealed.len()).all(|result| result == Err(Error::Authentication)));
    assert_eq!(opened.get(sealed.len()), Some(Ok(&b"whole"[..])));
    assert_eq!(opened.get(sealed.len() + 1), None);
}

#[test]
fn an_empty_batch_is_fine() {
    let cipher = cipher(Algorithm::Aes256GcmSiv);
    assert!(cipher.seal_batch([]).unwrap().is_empty() && cipher.open_batch([]).unwrap().is_empty());
    assert!(
        cipher.encrypt_batch([]).unwrap().is_empty()
            && cipher.decrypt_batch([]).unwrap().is_empty()
    );
}

#[test]
fn items_are_found_by_their_index() {
    let (cipher, messages) = (cipher(Algorithm::Aes256GcmSiv), messages(3));
    let sealed = cipher.seal_batch(payloads(messages.iter().map(Vec::as_slice))).unwrap();
    let opened = cipher.open_batch(payloads(sealed.iter())).unwrap();
    assert!(!sealed.is_empty() && !opened.is_empty());
    for index in 0..5 {
        assert_eq!(sealed.get(index), sealed.iter().nth(index));
        assert_eq!(opened.get(index), messages.get(index).map(|message| Ok(&message[..])));
    }
}

#[test]
fn a_small_batch_allocates_only_its_bytes_and_their_index() {
    let cipher = cipher(Algorithm::Aes256GcmSiv);
    let items = items(&aead("aes256-gcm-siv"), [(4, 20); 15]);
    let encrypt = || drop(cipher.encrypt_batch(items.iter().map(Item::request)));
    assert_eq!(allocation_counter::measure(encrypt).count_total, 2);
}

#[test]
fn a_bad_length_names_its_item_and_empties_the_output() {
    let (cipher, mut items) = (cipher(Algorithm::Dct), items(&aead("dct"), [(1, 20); 9]));
    let mut output = cipher.encrypt_batch(items[..2].iter().map(Item::request)).unwrap();
    assert_eq!(output.as_bytes(), output.iter().collect::<Vec<_>>().concat());
    items[7].nonce.push(0);
    items[5].data.truncate(15);
    let error =
        cipher.encrypt_batch_into(items.iter().map(Item::request), &mut output).unwrap_err();
    assert_eq!(
        error,
        Error::Item { index: 5, cause: Error::MessageLength(Algorithm::Dct, 15).into() }
    );
    assert!(error.to_string().starts_with("item 5 of the batch: dct needs a message of 16 to"));
    assert_eq!((output.len(), output.as_bytes(), output.get(0)), (0, &[][..], None));

    let error = cipher.encrypt_batch(items[6..].iter().map(Item::request)).unwrap_err();
    assert_eq!(
        error,
        Error::Item { index: 1, cause: Error::NonceLength(Algorithm::Dct, 1).into() }
    );
}

#[test]
fn no_failed_call_leaves_an_earlier_batch_in_its_output() {
    let (randomised, deterministic) = (cipher(Algorithm::Aes256GcmSiv), cipher(Algorithm::Dct));
    let mut sealed = randomised.seal_batch(payloads([&b"earlier"[..]])).unwrap();
    let mut opened = randomised.open_batch(payloads(sealed.iter())).unwrap();
    assert!(deterministic.seal_batch_into([], &mut sealed).is_err() && sealed.is_empty());
    assert!(deterministic.open_batch_into([], &mut opened).is_err() && opened.is_empty());
}

#[test]
fn outputs_that_are_used_again_allocate_nothing() {
    let (cipher, items) = (
        cipher(Algorithm::Aes256GcmSiv),
        items(&aead("aes256-gcm-siv"), (0..200).map(|len| (4, len))),
    );
    let (mut encrypted, mut decrypted) = (EncryptedBatch::default(), DecryptedBatch::default());
    let mut round_trips = |items: &[Item]| {
        cipher.seal_batch_into(items.iter().map(|item| item.request().1), &mut encrypted).unwrap();
        let sealed =
            items.iter().zip(encrypted.iter()).map(|(item, msg)| Payload { msg, aad: &item.aad });
        cipher.open_batch_into(sealed, &mut decrypted).unwrap();
        assert!(decrypted.iter().map(Result::unwrap).eq(items.iter().map(|item| &item.data)));

        cipher.encrypt_batch_into(items.iter().map(Item::request), &mut encrypted).unwrap();
        let requests = items
            .iter()
            .zip(encrypted.iter())
            .map(|(item, msg)| (&*item.nonce, Payload { msg, aad: &item.aad }));
        cipher.decrypt_batch_into(requests, &mut decrypted).unwrap();
        assert!(decrypted.iter().map(Result::unwrap).eq(items.iter().map(|item| &item.data)));
    };
    assert!(allocation_counter::measure(|| round_trips(&items)).count_total > 0);
    for part in [&items[..], &items[150..], &items[..3], &items[..]] {
        assert_eq!(allocation_counter::measure(|| round_trips(part)).count_total, 0);
    }
}

#[test]
fn calls_in_place_allocate_nothing_and_report_failures() {
    let (cipher, mut buffers) = (Aes256GcmSiv::new(&[1; 32].into()), [[7; 20]; 70]);
    let mut items =
        buffers.each_mut().map(|buffer| BatchItem::new([2; 12].into(), b"context", buffer));
    let mut result = Ok(());
    let allocations = allocation_counter::measure(|| {
        cipher.encrypt_batch_in_place(&mut items).unwrap();
        (items[9].associated_data, items[66].associated_data) = (b"", b"");
        result = cipher.decrypt_batch_in_place(&mut items);
    });
    assert_eq!(allocations.count_total, 0);
    assert_eq!(result, Err(BatchError::Authentication { first: 9, count: 2 }));
    assert_eq!(
        result.unwrap_err().to_string(),
        "authentication failed for 2 of the batch's items, from item 9 on"
    );
    assert_eq!(format!("{:?}", items[0]), "BatchItem { is_authentic: true, .. }");

    // A verdict does not outlive the plaintext that it was about.
    cipher.encrypt_batch_in_place(&mut items).unwrap();
    assert!(!items[0].is_authentic());
}

#[test]
fn key_wrap_gives_the_bytes_and_verdicts_of_its_single_calls() {
    let (wrap, secrets) = (KeyWrap::new(&[5; 32]), messages(80));
    let fields = Vec::from_iter((0..80).map(|index| vec![&secrets[index][..index % 7]; index % 4]));
    let wrapped = wrap.wrap_batch(fields.iter().zip(secrets.iter().map(Vec::as_slice)));
    assert!(
        wrapped
            .iter()
            .eq(fields.iter().zip(&secrets).map(|(fields, secret)| wrap.wrap(fields, secret)))
    );

    let mut inputs = Vec::from_iter(wrapped.iter());
    inputs.swap(10, 11);
    inputs[40] = &inputs[40][..5];
    let unwrapped = wrap.unwrap_batch(fields.iter().zip(wrapped.iter()));
    assert!(unwrapped.iter().map(Result::unwrap).eq(&secrets));
    let mut unwrapped = DecryptedBatch::default();
    assert!(unwrapped.is_empty());
    for count in [3, 80, 50] {
        wrap.unwrap_batch_into(
            fields.iter().zip(inputs.iter().copied()).take(count),
            &mut unwrapped,
        );
        let expected =
            (0..count).map(|index| (![10, 11, 40].contains(&index)).then_some(&*secrets[index]));
        assert!(unwrapped.iter().map(Result::ok).eq(expected));
    }
    assert_eq!((unwrapped.len(), unwrapped.is_empty()), (50, false));
    assert_eq!(unwrapped.get(40), Some(Err(Error::Authentication)));
}

#[test]
fn debug_shows_only_the_count() {
    let cipher = Cipher::new(Algorithm::Aes256GcmSiv, &[1; 32]).unwrap();
    let sealed = cipher.seal_batch(payloads([&b"secret"[..]])).unwrap();
    assert_eq!(format!("{sealed:?}"), "EncryptedBatch { len: 1, .. }");
    assert_eq!(
        format!("{:?}", cipher.open_batch(payloads(sealed.iter())).unwrap()),
        "DecryptedBatch { len: 1, .. }"
    );
}
