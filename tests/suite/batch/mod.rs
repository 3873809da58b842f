//! Batches: the kernels that share registers between messages, and the calls around them.

mod calls;
mod columns;
mod lanes;
mod pipeline;

use mrae_tests::batches::{Item, Subject, WITH_LANES};
use mrae_tests::{Aead, backends};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::{bytes, check, lengths};

/// Items with these lengths of associated data and message, and contents that all differ.
fn items(aead: &Aead, lens: impl IntoIterator<Item = (usize, usize)>) -> Vec<Item> {
    let item = |(index, (aad, msg)): (usize, (usize, usize))| {
        let mut data = bytes(index.to_le_bytes(), aead.nonce_len + aad + msg.max(aead.min_len()));
        Item {
            nonce: data.drain(..aead.nonce_len).collect(),
            aad: data.drain(..aad).collect(),
            data,
        }
    };
    lens.into_iter().enumerate().map(item).collect()
}

fn subjects(aead: &Aead) -> Vec<Subject> {
    let key = bytes("key", aead.key_len);
    backends().into_iter().map(|backend| Subject::new(aead, &key, backend)).collect()
}

fn round_trip(subject: &Subject, items: &[Item]) {
    let results = subject.check_decryption(&subject.check_encryption(items));
    assert!(results.into_iter().map(Result::unwrap).eq(items.iter().map(|item| item.data.clone())));
}

/// Spoils an encrypted item in the way that `choice` picks.
fn spoil(item: &mut Item, choice: usize) {
    let position = choice / 8 % item.data.len();
    match choice % 8 {
        0 => item.aad.push(0),
        1 => item.nonce.push(0),
        2 => item.data.truncate(position),
        _ => item.data[position] ^= 1 << (choice % 7),
    }
}

pub fn equals_the_single_calls(aead: Aead) {
    // Most items are short, as in use, so that groups form.
    let len =
        || prop_oneof![20 => 0..70usize, 6 => 0..600usize, 3 => 500..2100usize, 1 => lengths()];
    let item = (
        prop_oneof![4 => 0..34usize, 1 => len()],
        len(),
        proptest::option::weighted(0.2, any::<usize>()),
    );
    let (cases, most) = if WITH_LANES.contains(&aead.name) { (24, 150) } else { (3, 20) };
    let subjects = subjects(&aead);
    check(cases, vec(item, 0..most), |plan| {
        let items = items(&aead, plan.iter().map(|&(aad, msg, _)| (aad, msg)));
        for subject in &subjects {
            let mut encrypted = subject.check_encryption(&items);
            for (item, (.., damage)) in encrypted.iter_mut().zip(&plan) {
                damage.inspect(|&choice| spoil(item, choice));
            }
            let results = subject.check_decryption(&encrypted);
            for ((result, item), (.., damage)) in results.iter().zip(&items).zip(&plan) {
                assert_eq!(result.as_ref().ok(), damage.is_none().then_some(&item.data));
            }
        }
    });
}
