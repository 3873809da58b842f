//! A valid ciphertext opens until any of its inputs is changed.

#![no_main]

use mrae_fuzz::{AEADS, BACKENDS, Choices, mutate};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut input = Choices(data);
    let (aead, backend) = (input.choose(&AEADS), input.choose(&BACKENDS));
    let mut edits = Choices(input.take(48));
    let [_, nonce, aad, msg] = input.case(&aead, aead.min_len());
    let cipher = (aead.new)(&mrae_fuzz::secret_key(data, aead.key_len), backend);
    let original = [nonce.clone(), aad.clone(), cipher.seal(&nonce, &aad, &msg).unwrap()];

    let mut changed = original.clone();
    while !edits.0.is_empty() {
        mutate(&mut changed[edits.below(3)], &mut edits);
    }
    changed[0].resize(aead.nonce_len, 0);
    let expected = (changed == original).then_some(msg);
    let [nonce, aad, output] = changed;
    let mut buffer = output.clone();
    let opened = cipher.open_buffer(&nonce, &aad, &mut buffer).is_ok();
    assert!(opened == expected.is_some() && buffer == expected.unwrap_or(output), "{}", aead.name);
});
