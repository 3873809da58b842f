//! An async source or sink, together with the task that polls it.

use core::pin::Pin;
use core::task::{Context, Poll};
use std::io::ErrorKind;

use crate::streaming::io::transport::Step;

/// `Traits` tells whose traits `T` is called through, since it may have those of both crates.
pub(super) struct Polled<'a, 'b, T, Traits>(
    pub(super) &'a mut T,
    pub(super) &'a mut Context<'b>,
    pub(super) Traits,
);

impl<T: Unpin, Traits> Polled<'_, '_, T, Traits> {
    /// An interrupted call is repeated at the next poll. A loop here would never let the executor run
    /// another task, or the timeout that is meant to end this one.
    pub(super) fn call<R>(
        &mut self,
        call: impl FnOnce(Pin<&mut T>, &mut Context<'_>) -> Step<R>,
    ) -> Step<R> {
        match call(Pin::new(self.0), self.1) {
            Poll::Ready(Err(error)) if error.kind() == ErrorKind::Interrupted => {
                self.1.waker().wake_by_ref();
                Poll::Pending
            }
            step => step,
        }
    }
}
