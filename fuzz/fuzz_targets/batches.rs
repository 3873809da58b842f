//! Any batch, with any of its items changed, gives what the single calls give on each back end.

#![no_main]

use mrae_fuzz::{AEADS, BACKENDS, Choices, mutate, secret_key};
use mrae_tests::batches::{Item, Subject, WITH_LANES};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut input = Choices(data);
    let aead = match input.below(8) {
        0 => input.choose(&AEADS),
        _ => mrae_tests::aead(input.choose(WITH_LANES)),
    };
    // A small spread makes full groups, and a large one makes the sorting work.
    let (count, spread) = (input.below(80), input.choose(&[1, 3, 40, 600]));
    let (least_aad, least) =
        (input.below(40), aead.min_len() + input.choose(&[0, 15, 30, 126, 250, 280, 530, 1010]));
    let mut item = |index: usize| {
        let (aad, len) = (least_aad + input.below(spread), least + input.below(spread));
        let mut content = secret_key(&[index as u8], aead.nonce_len + aad + len).into_iter();
        let [nonce, aad, data] =
            [aead.nonce_len, aad, len].map(|len| content.by_ref().take(len).collect());
        Item { nonce, aad, data }
    };
    let items = Vec::from_iter((0..count).map(&mut item));
    for &backend in &*BACKENDS {
        let subject = Subject::new(&aead, &secret_key(data, aead.key_len), backend);
        let (encrypted, mut edits) = (subject.check_encryption(&items), Choices(input.0));
        let mut changed = encrypted.clone();
        for item in &mut changed {
            match edits.below(8) {
                1 => mutate(&mut item.nonce, &mut edits),
                2 => mutate(&mut item.aad, &mut edits),
                3 => mutate(&mut item.data, &mut edits),
                _ => {}
            }
        }
        for (index, result) in subject.check_decryption(&changed).into_iter().enumerate() {
            assert!(
                result.ok()
                    == (changed[index] == encrypted[index]).then(|| items[index].data.clone())
            );
        }
    }
});
