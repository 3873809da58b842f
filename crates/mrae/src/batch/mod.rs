//! Many messages in one call.
//!
//! `calls` and `key_wrap` turn a caller's items into [`Request`]s. `encrypted` and `decrypted` check
//! those, lay out one buffer for all results, and hand jobs to the mode. The kernels are reached
//! only from generic functions, so a program that makes no batch call neither compiles nor links them.

mod calls;
mod decrypted;
mod encrypted;
#[cfg(feature = "zmac")]
mod key_wrap;

use alloc::vec::Vec;

use arrayvec::ArrayVec;
pub use decrypted::DecryptedBatch;
pub use encrypted::EncryptedBatch;
#[cfg(feature = "zmac")]
pub use key_wrap::SecretBatch;
use mrae_primitives::internal::Job;
#[cfg(feature = "keyring")]
pub(crate) use {calls::without_nonces, decrypted::Slot};

/// Does jobs with one key.
pub(crate) type Kernel<'k> = &'k dyn Fn(&mut [Job<'_>]);

/// The inputs for one item.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) nonce: &'a [u8],
    pub(crate) aad: &'a [u8],
    pub(crate) input: &'a [u8],
}

impl<'a> Request<'a> {
    #[inline]
    pub(crate) fn new(nonce: &'a [u8], payload: aead::Payload<'a, 'a>) -> Self {
        Self { nonce, aad: payload.aad, input: payload.msg }
    }
}

/// An allocation for requests, which is empty between calls and so borrows nothing.
#[derive(Clone, Default)]
struct Spare(Vec<Request<'static>>);

impl Spare {
    /// Collects the requests for `run`. A few stay on the stack, since they would notice an allocation.
    #[inline]
    fn with_all<'a, R>(
        &mut self,
        mut requests: impl Iterator<Item = Request<'a>>,
        run: impl FnOnce(&[Request<'a>]) -> R,
    ) -> R {
        let mut first = ArrayVec::<_, 16>::new();
        while !first.is_full() {
            let Some(request) = requests.next() else { return run(&first) };
            first.push(request);
        }
        let mut all: Vec<Request<'a>> = core::mem::take(&mut self.0);
        all.extend(first.iter().copied().chain(requests));
        let result = run(&all);
        // Collecting a `Vec` into one of the same layout keeps its allocation.
        all.clear();
        self.0 = all.into_iter().map(|_| unreachable!("it is empty")).collect();
        result
    }
}

/// Empties `list`, and gives it room for `len` items. That is quicker than letting it grow.
#[inline]
fn make_room<T>(list: &mut Vec<T>, len: usize) {
    list.clear();
    if len > list.capacity() {
        *list = Vec::with_capacity(len);
    }
}

/// Gives `bytes` this length. The content does not matter, since all of it is about to be written.
#[inline]
fn set_len(bytes: &mut Vec<u8>, len: usize) {
    if len <= bytes.capacity() {
        bytes.resize(len, 0);
    } else {
        *bytes = crate::buffers::zeros(len);
    }
}
