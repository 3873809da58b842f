//! Key slots.

mod changing;
mod format;
mod public_keys;
mod stored;
mod transports;

use mrae::keyring::Keyring;

const CONTEXT: &[u8] = b"backups/monday";

fn keyring() -> Keyring {
    Keyring::generate().unwrap()
}

fn message(len: usize) -> Vec<u8> {
    (0..len).map(|i| (i % 251) as u8).collect()
}
