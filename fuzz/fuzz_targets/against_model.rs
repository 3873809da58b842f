//! Each back end gives the reference model's bytes, and opens them.

#![no_main]

use mrae_fuzz::{AEADS, BACKENDS, Choices};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut input = Choices(data);
    let (aead, quick_adds) = (input.choose(&AEADS), input.choose(&[false, true]));
    let [key, nonce, aad, msg] = input.case(&aead, aead.min_len());
    let expected = (aead.model)(&key, &nonce, &aad, &msg);
    for backend in &*BACKENDS {
        let cipher = (aead.new)(&key, backend.with_quick_vector_adds(quick_adds));
        assert!(cipher.seal(&nonce, &aad, &msg).unwrap() == expected, "{} on {backend}", aead.name);
        assert!(cipher.open(&nonce, &aad, &expected).unwrap() == msg, "{} on {backend}", aead.name);
    }
});
