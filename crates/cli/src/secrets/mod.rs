//! Keys and passphrases, as people keep them. No message here quotes a file, which may be most of a key.

mod hex_key;
mod key_file;
mod masters;
mod parties;
mod passphrase;
mod prompt;
mod text;

pub use key_file::KeyFile;
pub use masters::Masters;
pub use parties::{Holders, Use};
