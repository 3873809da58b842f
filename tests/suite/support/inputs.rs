//! Inputs that are the same in every run.

use mrae_tests::Aead;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::Value;
use tiny_keccak::{Hasher, Shake};

use super::unhex;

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
