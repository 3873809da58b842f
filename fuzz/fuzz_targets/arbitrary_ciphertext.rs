//! Arbitrary bytes do not open, cause no panic, and leave the buffers as the contract says.

#![no_main]

use aead::inout::InOutBuf;
use mrae_fuzz::{AEADS, BACKENDS, Choices};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut input = Choices(data);
    let (aead, backend) = (input.choose(&AEADS), input.choose(&BACKENDS));
    let [_, nonce, aad, bytes] = input.case(&aead, 0);
    let key = mrae_fuzz::secret_key(data, aead.key_len);
    let (cipher, mut buffer) = ((aead.new)(&key, backend), bytes.clone());
    assert!(cipher.open_buffer(&nonce, &aad, &mut buffer).is_err() && buffer == bytes);

    if bytes.len() >= aead.tag_len + aead.min_len() {
        let (ciphertext, tag) = aead.split(&bytes);
        let mut output = vec![0xff; ciphertext.len()];
        assert!(
            cipher
                .open_detached(&nonce, &aad, InOutBuf::new(ciphertext, &mut output).unwrap(), tag)
                .is_err()
        );
        assert!(output.iter().all(|&byte| byte == 0));
    }
});
