//! Making the things under test, and checks that suit many of them.

use mrae::{Algorithm, Cipher};
use mrae_primitives::internal::WithBackend;
use mrae_tests::{Backend, DynAead, backends};

use super::{Case, bytes, check, lengths};

pub fn keyed<T: aead::KeyInit>(key: &[u8]) -> T {
    T::new_from_slice(key).unwrap()
}

pub fn on<T: WithBackend>(backend: Backend, key: &[u8]) -> T {
    T::with_backend(key.try_into().unwrap(), backend)
}

/// Checks that another implementation and the named algorithm read each other's output, and that
/// the other one refuses wrong associated data.
pub fn agrees_with(name: &str, other: impl Fn(&[u8]) -> Box<dyn DynAead>) {
    let aead = mrae_tests::aead(name);
    check(32, (lengths(), lengths()), |(aad, msg)| {
        let Case { key, nonce, aad, msg } = Case::of(&aead, aad, msg.max(aead.min_len()));
        let other = other(&key);
        let output = other.seal(&nonce, &aad, &msg).unwrap();
        assert!(output == (aead.model)(&key, &nonce, &aad, &msg), "{name}");
        for backend in backends() {
            let ours = (aead.new)(&key, backend);
            assert!(ours.seal(&nonce, &aad, &msg).unwrap() == output, "{name} on {backend}");
            assert!(ours.open(&nonce, &aad, &output).unwrap() == msg, "{name} on {backend}");
        }
        assert!(other.open(&nonce, &aad, &output).unwrap() == msg);
        let mut buffer = output.clone();
        assert!(other.open_buffer(&nonce, &[&aad[..], &[0]].concat(), &mut buffer).is_err());
        assert!(buffer == output);
    });
}

pub fn assert_opaque(value: &impl std::fmt::Debug) {
    let text = format!("{value:?}");
    let name = text.strip_suffix(" { .. }").expect("no fields");
    assert!(name.chars().all(char::is_alphanumeric), "{text}");
}

pub fn cipher(algorithm: Algorithm) -> Cipher {
    Cipher::new(algorithm, &bytes("key", algorithm.key_len())).unwrap()
}
