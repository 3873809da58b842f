//! What a store remembers of its objects.

use std::hash::Hash;
use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};

use lru::LruCache;

/// An entry has a few kilobytes.
const ENTRIES: NonZeroUsize = NonZeroUsize::new(4096).unwrap();

/// The entries that were used last.
pub struct Recent<K, V>(Mutex<LruCache<K, V>>);

impl<K: Hash + Eq, V> Recent<K, V> {
    pub fn new() -> Self {
        Self(Mutex::new(LruCache::new(ENTRIES)))
    }

    pub fn lock(&self) -> MutexGuard<'_, LruCache<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
