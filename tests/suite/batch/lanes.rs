//! The algorithms with lane kernels, on every back end.

use mrae::Cipher;
use mrae_tests::batches::{Item, Subject, WITH_LANES, detached, in_place};
use mrae_tests::{Aead, aead, backends};

use super::{items, round_trip, subjects};
use crate::support::{Guarded, bytes};

fn for_each_subject(test: impl Fn(&Aead, &Subject)) {
    for aead in WITH_LANES.iter().map(|name| aead(name)) {
        subjects(&aead).iter().for_each(|subject| test(&aead, subject));
    }
}

/// Both sides of the ends of blocks, of ZHASH's blocks, of a turn through the grid, and of the
/// longest message that each mode takes in lanes.
const BORDERS: [usize; 12] = [1, 16, 31, 32, 48, 62, 128, 160, 256, 304, 512, 544];

#[test]
fn equal_lengths_around_every_border() {
    for_each_subject(|aead, subject| {
        for len in BORDERS.into_iter().flat_map(|border| border - 1..=border + 1) {
            round_trip(subject, &items(aead, [(0, len); 5]));
            round_trip(subject, &items(aead, [(len, 0); 4]));
        }
    });
}

#[test]
fn neighbouring_lengths_share_groups() {
    for_each_subject(|aead, subject| {
        round_trip(subject, &items(aead, (0..340).map(|len| (len % 35, len))));
        round_trip(subject, &items(aead, (0..100).map(|len| (len * 3, 100 - len))));
    });
}

#[test]
fn long_items_among_short_ones() {
    for_each_subject(|aead, subject| {
        let len = |i: usize| if i % 5 == 1 { (1 << 16) - 2 + i / 5 } else { i };
        round_trip(subject, &items(aead, (0..26).map(|i| (0, len(i)))));
    });
}

#[test]
fn every_count_up_to_a_group_and_around_a_round() {
    for_each_subject(|aead, subject| {
        for count in (0..=21).chain([63, 64, 65, 128]) {
            round_trip(subject, &items(aead, vec![(13, 20); count]));
        }
    });
}

#[test]
fn a_forgery_in_any_lane_fails_alone() {
    for_each_subject(|aead, subject| {
        let encrypted = subject.check_encryption(&items(aead, [(3, 18); 20]));
        for lane in 0..encrypted.len() {
            let mut batch = encrypted.clone();
            // Over all lanes, this reaches the body and each block of the tag.
            let position = lane * batch[lane].data.len() / encrypted.len();
            batch[lane].data[position] ^= 1;
            let verdicts =
                subject.check_decryption(&batch).into_iter().map(|result| result.is_ok());
            assert!(verdicts.eq((0..batch.len()).map(|other| other != lane)));
        }
    });
}

#[test]
fn every_byte_of_a_tag_is_compared() {
    for_each_subject(|aead, subject| {
        // Without a message, a changed tag changes nothing else.
        let mut batch = subject.check_encryption(&items(aead, vec![(3, 0); aead.tag_len]));
        batch.iter_mut().enumerate().for_each(|(position, item)| item.data[position] ^= 0x80);
        assert!(subject.check_decryption(&batch).iter().all(Result::is_err));
    });
}

#[test]
fn changing_one_item_changes_no_other() {
    let changes: [fn(&mut Item); 4] = [
        |item| item.data[0] ^= 1,
        |item| item.data.extend([0xff; 40]),
        |item| item.aad.clear(),
        |item| item.nonce.iter_mut().chain(&mut item.aad).for_each(|byte| *byte = !*byte),
    ];
    for_each_subject(|aead, subject| {
        let items = items(aead, (0..16).map(|lane| (5, 10 + lane)));
        let before = subject.check_encryption(&items);
        for (lane, change) in (0..items.len()).zip(changes.iter().cycle()) {
            let mut changed = items.clone();
            change(&mut changed[lane]);
            let after = subject.check_encryption(&changed);
            let kept = before.iter().zip(after).map(|(before, after)| before.data == after.data);
            assert!(kept.eq((0..items.len()).map(|other| other != lane)));
        }
    });
}

#[test]
fn lanes_stay_inside_their_buffers() {
    let mut pages = Vec::from_iter((0..2 * 6).map(|_| Guarded::new(600)));
    for aead in WITH_LANES.iter().map(|name| aead(name)) {
        let key = bytes("key", aead.key_len);
        for backend in backends() {
            let cipher = Cipher::with_backend(aead.name.parse().unwrap(), &key, backend).unwrap();
            let in_place = in_place(aead.name, &key, backend).unwrap();
            for (least, at_end) in
                (0..70).step_by(6).chain([254, 285]).flat_map(|len| [(len, true), (len, false)])
            {
                let items = items(&aead, (least..least + 6).map(|len| (len % 36, len)));
                let (aads, buffers) = pages.split_at_mut(6);
                let buffers = buffers
                    .iter_mut()
                    .zip(&items)
                    .map(|(page, item)| page.place(&item.data, at_end));
                let mut batch = detached(&items, buffers, |_| vec![0; aead.tag_len]);
                for (item, page) in batch.iter_mut().zip(aads) {
                    item.aad = page.place(item.aad, at_end);
                }
                let requests = batch
                    .iter()
                    .map(|item| (item.nonce, aead::Payload { msg: item.buffer, aad: item.aad }));
                let expected = cipher.encrypt_batch(requests).unwrap();
                in_place.encrypt(&mut batch).unwrap();
                assert!(
                    batch
                        .iter()
                        .zip(expected.iter())
                        .all(|(item, whole)| *item.buffer == *aead.split(whole).0)
                );
                batch[2].tag[0] ^= 1;
                in_place.decrypt(&mut batch).unwrap_err();
                assert!(*batch[5].buffer == items[5].data);
            }
        }
    }
}
