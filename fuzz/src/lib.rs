//! Cuts the fuzzer's bytes into choices and inputs. Every input is valid: a short one reads as zeros.

use std::hash::{DefaultHasher, Hasher};
use std::sync::LazyLock;

use mrae_tests::{Aead, Backend, Mac, aeads, backends, macs};

pub static AEADS: LazyLock<Vec<Aead>> = LazyLock::new(aeads);
pub static MACS: LazyLock<Vec<Mac>> = LazyLock::new(macs);
pub static BACKENDS: LazyLock<Vec<Backend>> = LazyLock::new(backends);

pub struct Choices<'a>(pub &'a [u8]);

impl<'a> Choices<'a> {
    /// Up to `len` bytes.
    pub fn take(&mut self, len: usize) -> &'a [u8] {
        self.0.split_off(..len.min(self.0.len())).unwrap()
    }

    /// Exactly `len` bytes, in an allocation of their own so that the sanitizer sees their ends.
    pub fn bytes(&mut self, len: usize) -> Vec<u8> {
        mrae_tests::model::fit(self.take(len), len).into_boxed_slice().into()
    }

    /// A number below `bound`, which is at most 2^16.
    pub fn below(&mut self, bound: usize) -> usize {
        usize::from(u16::from_le_bytes(self.bytes(2).try_into().unwrap())) % bound
    }

    pub fn choose<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    /// Key, nonce, associated data, and all that is left as a message of at least `min_len` bytes.
    pub fn case(mut self, aead: &Aead, min_len: usize) -> [Vec<u8>; 4] {
        let (key, nonce) = (self.bytes(aead.key_len), self.bytes(aead.nonce_len));
        let aad_len = self.below(self.0.len() + 1);
        [key, nonce, self.bytes(aad_len), self.bytes(self.0.len().max(min_len))]
    }
}

/// A key that the fuzzer cannot steer. It would otherwise write weak keys, or learn a tag from a
/// comparison and send it back.
pub fn secret_key(data: &[u8], len: usize) -> Vec<u8> {
    let mut hasher = DefaultHasher::new();
    hasher.write(data);
    let byte = |i| {
        hasher.write_usize(i);
        hasher.finish() as u8
    };
    (0..len).map(byte).collect()
}

/// Flips, removes, repeats or moves some bytes, or leaves them.
pub fn mutate(bytes: &mut Vec<u8>, edits: &mut Choices<'_>) {
    let start = edits.below(bytes.len() + 1);
    let range = start..start + edits.below(bytes.len() - start + 1);
    match edits.below(5) {
        0 => bytes[range].iter_mut().take(1).for_each(|byte| *byte ^= 1 << (start % 8)),
        1 => drop(bytes.drain(range)),
        2 => bytes.extend_from_within(range),
        3 => bytes[start..].rotate_left(range.len()),
        _ => {}
    }
}
