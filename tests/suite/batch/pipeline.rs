//! Long messages, which AES-GCM-SIV hashes while it encrypts an earlier one.

use mrae::Cipher;
use mrae_tests::batches::{Subject, detached, in_place};
use mrae_tests::{Aead, aead, backends};

use super::{items, round_trip, subjects};
use crate::support::{Guarded, bytes};

const PIPELINED: [&str; 2] = ["aes128-gcm-siv", "aes256-gcm-siv"];

fn for_each_subject(test: impl Fn(&Aead, &Subject)) {
    for aead in PIPELINED.map(aead) {
        subjects(&aead).iter().for_each(|subject| test(&aead, subject));
    }
}

/// The keys of 16 messages are kept, and a kernel gets 64 at once.
#[test]
fn every_count_with_either_lead() {
    for_each_subject(|aead, subject| {
        for count in (1..=21).chain([33, 65]) {
            round_trip(subject, &items(aead, vec![(13, 577); count]));
        }
        for (count, len) in [(2, 8192), (5, 8191), (5, 8192), (18, 8193)] {
            round_trip(subject, &items(aead, vec![(0, len); count]));
        }
    });
}

#[test]
fn every_tail_of_a_burst_beside_a_shorter_and_a_longer_message() {
    for_each_subject(|aead, subject| {
        let lens =
            (545..545 + 513).map(|len| (len % 131, if len % 3 == 0 { 2 * len } else { len }));
        round_trip(subject, &items(aead, lens));
    });
}

#[test]
fn long_associated_data_and_short_items_among_long_ones() {
    for_each_subject(|aead, subject| {
        let lens = [(700, 0), (0, 3000), (5, 7), (1025, 1), (0, 0), (64, 1024), (4000, 600)];
        round_trip(subject, &items(aead, lens.into_iter().cycle().take(30)));
    });
}

#[test]
fn a_forgery_in_any_position_fails_alone() {
    for_each_subject(|aead, subject| {
        let encrypted = subject.check_encryption(&items(aead, (0..9).map(|i| (3, 600 + 70 * i))));
        for forged in 0..encrypted.len() {
            let mut batch = encrypted.clone();
            batch[forged].data[77 * forged] ^= 1;
            let results = subject.check_decryption(&batch);
            assert!(results.iter().map(Result::is_ok).eq((0..batch.len()).map(|i| i != forged)));
        }
    });
}

#[test]
fn the_pipeline_stays_inside_its_buffers() {
    let mut pages = Vec::from_iter((0..2 * 6).map(|_| Guarded::new(1200)));
    for (aead, backend) in
        PIPELINED.iter().flat_map(|name| backends().into_iter().map(|b| (aead(name), b)))
    {
        let key = bytes("key", aead.key_len);
        let cipher = Cipher::with_backend(aead.name.parse().unwrap(), &key, backend).unwrap();
        for (least, at_end) in (1020..1092).step_by(6).flat_map(|len| [(len, true), (len, false)]) {
            let items = items(&aead, (least..least + 6).map(|len| (len % 72, len)));
            let (aads, buffers) = pages.split_at_mut(6);
            let buffers =
                buffers.iter_mut().zip(&items).map(|(page, item)| page.place(&item.data, at_end));
            let mut batch = detached(&items, buffers, |_| vec![0; aead.tag_len]);
            for (item, page) in batch.iter_mut().zip(aads) {
                item.aad = page.place(item.aad, at_end);
            }
            in_place(aead.name, &key, backend).unwrap().encrypt(&mut batch).unwrap();
            for (sealed, item) in batch.iter().zip(&items) {
                let expected = cipher.encrypt(&item.nonce, &item.aad, &item.data).unwrap();
                assert!([&*sealed.buffer, &sealed.tag[..]].concat() == expected);
            }
        }
    }
}
