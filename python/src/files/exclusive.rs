//! State that Python's threads take turns with.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

pub struct Exclusive<T> {
    value: Mutex<T>,
    /// The thread whose turn it is, or zero.
    holder: AtomicUsize,
}

/// A number that no other running thread has.
fn this_thread() -> usize {
    thread_local!(static MARK: u8 = const { 0 });
    MARK.with(|mark| std::ptr::from_ref(mark).addr())
}

impl<T> Exclusive<T> {
    pub fn new(value: T) -> Self {
        Self { value: Mutex::new(value), holder: 0.into() }
    }

    /// Waits without the GIL. A file object or a signal handler may call us back in the middle of our
    /// own turn, which raises instead of waiting for ever.
    pub fn with<R>(&self, py: Python<'_>, work: impl FnOnce(&mut T) -> PyResult<R>) -> PyResult<R> {
        if self.holder.load(Relaxed) == this_thread() {
            return Err(PyRuntimeError::new_err("reentrant call on an encrypted file"));
        }
        let mut value = self.value.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner);
        self.holder.store(this_thread(), Relaxed);
        let result = work(&mut value);
        self.holder.store(0, Relaxed);
        result
    }
}
