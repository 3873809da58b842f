//! Running the types that make their own keys on each back end.

use std::sync::{Mutex, MutexGuard, PoisonError};

use mrae_tests::{Backend, backends};

/// Detection is one setting for the whole process. Other tests give the same bytes whatever it is.
pub fn hold_detection() -> MutexGuard<'static, ()> {
    static LOCK: Mutex<()> = Mutex::new(());
    LOCK.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn for_each_detected(test: impl Fn(Backend)) {
    let (_held, fastest) = (hold_detection(), Backend::detect());
    for backend in backends() {
        backend.make_detected();
        assert_eq!(Backend::detect().name(), backend.name());
        test(backend);
    }
    fastest.make_detected();
}
