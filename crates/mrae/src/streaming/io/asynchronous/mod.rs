//! The async types. `tokio` and `futures` give them the traits of those two crates.

mod encrypting_reader;
#[cfg(feature = "futures-io")]
mod futures;
mod polled;
mod reader;
#[cfg(feature = "tokio")]
mod tokio;
mod writer;

pub use encrypting_reader::AsyncEncryptingReader;
pub use reader::AsyncReader;
pub use writer::AsyncWriter;
