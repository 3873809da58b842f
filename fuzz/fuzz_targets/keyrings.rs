//! The readers of keysets never panic, and what they accept is written again without loss. A
//! changed ciphertext never opens.

#![no_main]

use std::sync::LazyLock;

use mrae::aead::Payload;
use mrae::keyring::{
    AnyKeyring, DeterministicKeyring, EncryptedKeyset, Keyring, Private, PrivateKeyring,
};
use mrae::stream::{Party, Reader, Writer};
use mrae_fuzz::{Choices, mutate};

/// Edits of these reach much further into the readers than arbitrary bytes do.
const SAMPLES: [&[u8]; 9] = [
    b"",
    include_bytes!("../../tests/vectors/tink/multi.json"),
    include_bytes!("../../tests/vectors/tink/multi.bin"),
    include_bytes!("../../tests/vectors/tink/mixed.json"),
    include_bytes!("../../tests/vectors/tink/mixed.bin"),
    include_bytes!("../../tests/vectors/tink/siv.json"),
    include_bytes!("../../tests/vectors/tink/siv.bin"),
    include_bytes!("../../tests/vectors/tink/multi.encrypted.json"),
    include_bytes!("../../tests/vectors/tink/multi.encrypted.bin"),
];

/// A private and a public keyset, in both forms.
static HPKE_SAMPLES: LazyLock<[Vec<u8>; 4]> = LazyLock::new(|| {
    let private = PrivateKeyring::generate().unwrap();
    let public = private.public();
    [
        private.to_cleartext_json().as_bytes().into(),
        private.to_cleartext_binary().to_vec(),
        public.to_cleartext_json().as_bytes().into(),
        public.to_cleartext_binary().to_vec(),
    ]
});

/// Whatever loads is written again without loss, and a private keyring opens what is for its public one.
fn check_any(keyring: AnyKeyring) {
    let again = AnyKeyring::from_cleartext_json(&keyring.to_cleartext_json()).unwrap();
    assert!(again.to_cleartext_binary() == keyring.to_cleartext_binary());
    if let Ok(private) = keyring.into_kind::<Private>() {
        let writer = Writer::with_slots(Vec::new(), &[Party::Public(&private.public())], b"");
        let file = writer.unwrap().finish().unwrap();
        Reader::with_slots(&file[..], &[Party::Private(&private)], b"").unwrap();
    }
}

macro_rules! check {
    ($keyring:ident, $encrypt:ident, $decrypt:ident, $decrypt_batch:ident; $bytes:expr, $text:expr, $edits:expr) => {
        for keyring in
            [$keyring::from_cleartext_json($text), $keyring::from_cleartext_binary($bytes)]
                .iter()
                .flatten()
        {
            let binary = keyring.to_cleartext_binary();
            for again in [
                $keyring::from_cleartext_json(&keyring.to_cleartext_json()),
                $keyring::from_cleartext_binary(&binary),
            ] {
                let again = again.unwrap();
                assert!(*again.to_cleartext_binary() == *binary && again.keys().eq(keyring.keys()));
            }

            let Ok(whole) = keyring.$encrypt(b"aad", b"text") else { continue };
            let mut changed = whole.clone();
            mutate(&mut changed, $edits);
            let inputs = [&whole[..], &changed, $bytes];
            let batch =
                keyring.$decrypt_batch(inputs.map(|msg| Payload { msg, aad: b"aad" })).unwrap();
            for (input, in_batch) in inputs.iter().zip(batch.iter()) {
                let single = keyring.$decrypt(b"aad", input).ok();
                assert!(single.as_deref() == in_batch.ok());
                // The prefix is not authenticated, and the fuzzer can give two keys one secret.
                assert!(single.is_none() || input.ends_with(&whole[5..]));
            }
            assert!(batch.get(0) == Some(Ok(b"text")));
        }
    };
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut edits = Choices(data);
    let samples = Vec::from_iter(SAMPLES.into_iter().chain(HPKE_SAMPLES.iter().map(Vec::as_slice)));
    let mut bytes = edits.choose(&samples).to_vec();
    for _ in 0..edits.below(4) {
        mutate(&mut bytes, &mut edits);
    }
    let (start, len) = (edits.below(bytes.len() + 1), edits.below(400));
    let end = bytes.len().min(start + edits.below(40));
    bytes.splice(start..end, edits.take(len).iter().copied());
    let text = String::from_utf8_lossy(&bytes);

    [AnyKeyring::from_cleartext_json(&text), AnyKeyring::from_cleartext_binary(&bytes)]
        .into_iter()
        .flatten()
        .for_each(check_any);
    check!(Keyring, seal, open, open_batch; &bytes, &text, &mut edits);
    check!(DeterministicKeyring, encrypt, decrypt, decrypt_batch; &bytes, &text, &mut edits);
    for keyset in
        [EncryptedKeyset::from_json(&text), EncryptedKeyset::from_binary(&bytes)].iter().flatten()
    {
        assert!(
            EncryptedKeyset::from_json(&keyset.to_json()).unwrap().ciphertext()
                == keyset.ciphertext()
        );
    }
});
