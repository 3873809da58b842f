//! Seeded inputs, JSON access and guarded memory.

use mmap_rs::{MmapMut, MmapNone, MmapOptions};
use mrae_primitives::internal::WithBackend;
use mrae_tests::{Aead, Backend, DynAead, backends};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::Value;
use tiny_keccak::{Hasher, Shake};

/// Makes a test of each function, called with the same argument.
macro_rules! tests_for {
    ($argument:expr; $($module:ident::$test:ident,)+) => {$(
        #[test]
        fn $test() {
            crate::$module::$test($argument);
        }
    )+};
}
pub(crate) use tests_for;

/// The first `len` bytes of SHAKE128 of `label`.
pub fn bytes(label: impl AsRef<[u8]>, len: usize) -> Vec<u8> {
    let (mut shake, mut bytes) = (Shake::v128(), vec![0; len]);
    shake.update(label.as_ref());
    shake.finalize(&mut bytes);
    bytes
}

/// The inputs of one encryption.
#[derive(Clone, Debug)]
pub struct Case {
    pub key: Vec<u8>,
    pub nonce: Vec<u8>,
    pub aad: Vec<u8>,
    pub msg: Vec<u8>,
}

impl Case {
    /// Cuts inputs of these lengths from the stream for `label`.
    pub fn cut(label: &str, lens: [usize; 4]) -> Self {
        let mut stream = bytes(label, lens.iter().sum()).into_iter();
        let [key, nonce, aad, msg] = lens.map(|len| stream.by_ref().take(len).collect());
        Self { key, nonce, aad, msg }
    }

    /// The inputs that the known answers use for these lengths.
    pub fn of(aead: &Aead, aad: usize, msg: usize) -> Self {
        Self::cut(&format!("{}/{aad}/{msg}", aead.name), [aead.key_len, aead.nonce_len, aad, msg])
    }

    pub fn from_json(case: &Value) -> Self {
        let [key, nonce, aad, msg] = ["key", "nonce", "aad", "msg"].map(|name| unhex(&case[name]));
        Self { key, nonce, aad, msg }
    }

    pub fn model(&self, aead: &Aead) -> Vec<u8> {
        (aead.model)(&self.key, &self.nonce, &self.aad, &self.msg)
    }
}

/// Lengths that favour both sides of the boundaries of blocks, batches and chunks.
pub fn lengths() -> impl Strategy<Value = usize> {
    let near = |unit: usize, count: usize| {
        (1..count, 0..67usize).prop_map(move |(n, d)| n * unit + d - 33)
    };
    prop_oneof![0..80usize, 0..1100usize, near(128, 20), near(512, 14), 0..9000usize]
}

/// Runs a seeded property test; with a quarter of the cases if `MRAE_TEST_EMULATED` is set.
pub fn check<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let config = Config {
        cases: if std::env::var_os("MRAE_TEST_EMULATED").is_some() {
            cases.div_ceil(4)
        } else {
            cases
        },
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&strategy, |value| {
        test(value);
        Ok(())
    });
    result.unwrap_or_else(|error| panic!("{error}"));
}

/// Parses a file of `vectors/`, which is embedded so that emulated machines need no files.
macro_rules! json {
    ($name:literal) => {
        serde_json::from_str::<serde_json::Value>(include_str!(concat!(
            "../vectors/",
            $name,
            ".json"
        )))
        .unwrap()
    };
}
pub(crate) use json;

pub fn unhex(value: &Value) -> Vec<u8> {
    hex::decode(value.as_str().expect("a string")).unwrap()
}

pub fn number(value: &Value) -> usize {
    value.as_u64().expect("a number") as usize
}

/// A list with something in it, so that a loop over it checks something.
pub fn list(value: &Value) -> &[Value] {
    let list = value.as_array().expect("a list");
    assert!(!list.is_empty());
    list
}

/// Memory between two pages that fault on any access.
pub struct Guarded {
    memory: MmapMut,
    _guards: [MmapNone; 2],
}

impl Guarded {
    pub fn new(len: usize) -> Self {
        let page = MmapOptions::page_size();
        let len = len.next_multiple_of(page);
        let mut before = MmapOptions::new(len + 2 * page).unwrap().map_none().unwrap();
        let mut memory = before.split_off(page).unwrap();
        let after = memory.split_off(len).unwrap();
        Self {
            memory: memory.make_mut().map_err(|(_, error)| error).unwrap(),
            _guards: [before, after],
        }
    }

    /// A copy of `data` that touches the page after it, or else the one before.
    pub fn place(&mut self, data: &[u8], at_end: bool) -> &mut [u8] {
        let start = if at_end { self.memory.len() - data.len() } else { 0 };
        let place = &mut self.memory[start..start + data.len()];
        place.copy_from_slice(data);
        place
    }
}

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
