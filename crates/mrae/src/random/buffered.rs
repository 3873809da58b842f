//! Random bytes that were fetched ahead of time, since a system call costs many times as much as
//! encrypting a short message. They are for nonces only, which are public, so nothing is wiped.

use core::cell::RefCell;

use forkguard::Guard;

use super::from_system;
use crate::algorithm::PaddedNonce;

/// About 250 nonces of GCM-SIV. By then the system call's fixed cost is a tenth of the whole.
const LEN: usize = 3072;

struct Buffer {
    bytes: [u8; LEN],
    /// How many bytes at the end have not been handed out.
    unused: usize,
    /// Made before the first refill, so that it sees every fork that could copy unused bytes.
    forks: Option<Guard>,
}

std::thread_local! {
    // With no destructor, it needs no allocation and is still there for other destructors to use.
    static BUFFER: RefCell<Buffer> = const {
        assert!(!core::mem::needs_drop::<Buffer>());
        RefCell::new(Buffer { bytes: [0; LEN], unused: 0, forks: None })
    };
}

impl Buffer {
    #[inline]
    fn take(&mut self, len: usize) -> Option<PaddedNonce> {
        if self.forks.as_mut().is_none_or(Guard::detected_fork)
            || self.unused < size_of::<PaddedNonce>()
        {
            self.refill()?;
        }
        // One copy of a fixed size. A copy of `len` bytes would be two overlapping stores, and the
        // cipher's load of the nonce would then stall until both had retired.
        let nonce = *self.bytes.get(LEN - self.unused..)?.first_chunk()?;
        self.unused -= len;
        Some(nonce)
    }

    #[cold]
    fn refill(&mut self) -> Option<()> {
        // First, so that a failure below cannot leave a parent's bytes for the next call.
        self.unused = 0;
        self.forks = Some(Guard::try_new().ok()?);
        from_system(&mut self.bytes).ok()?;
        self.unused = LEN;
        Some(())
    }
}

/// A nonce of `len` bytes, or `None` if the caller must ask the system itself.
#[inline]
pub(super) fn take(len: usize) -> Option<PaddedNonce> {
    // The buffer is busy only if a signal handler has interrupted this function.
    BUFFER.try_with(|buffer| buffer.try_borrow_mut().ok()?.take(len)).ok()?
}
