//! A key service with the limits and the moods of a real one.

use std::sync::atomic::{AtomicBool, Ordering};

use mrae::keyring::{KeyService, Keyring, ServiceError};

pub struct Kms {
    pub keyring: Keyring,
    is_down: AtomicBool,
}

impl Kms {
    pub fn new() -> Self {
        Self { keyring: Keyring::generate().unwrap(), is_down: false.into() }
    }

    pub fn go_down(&self) {
        self.is_down.store(true, Ordering::Relaxed);
    }

    async fn connect(&self, len: usize) -> Result<(), ServiceError> {
        futures_lite::future::yield_now().await;
        assert!(len <= 4096);
        if self.is_down.load(Ordering::Relaxed) { Err("timed out".into()) } else { Ok(()) }
    }
}

impl KeyService for Kms {
    async fn encrypt(&self, aad: &[u8], key: &[u8]) -> Result<Vec<u8>, ServiceError> {
        self.connect(key.len()).await?;
        self.keyring.encrypt(aad, key).await
    }

    async fn decrypt(&self, aad: &[u8], wrapped: &[u8]) -> Result<Option<Vec<u8>>, ServiceError> {
        self.connect(wrapped.len()).await?;
        self.keyring.decrypt(aad, wrapped).await
    }
}

/// Runs a future that could also be given to an executor with many threads.
pub fn run<T>(future: impl Future<Output = T> + Send) -> T {
    futures_lite::future::block_on(future)
}
