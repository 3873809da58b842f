//! Readers and writers: thin layers over [`Encoder`](super::Encoder) and [`Decoder`](super::Decoder).
//!
//! The logic is written once, in `reading`, `seeking` and `writing`, over the traits of `transport`.
//! Any step of it may be pending, and is then taken up again by a later call. The public types only
//! adapt their own kind of I/O to those traits; blocking I/O is the kind that is never pending.

#[cfg(any(feature = "futures-io", feature = "tokio"))]
mod asynchronous;
mod encrypting_reader;
mod reader;
mod reading;
mod salvage;
mod seeking;
mod transport;
mod writer;
mod writing;

#[cfg(any(feature = "futures-io", feature = "tokio"))]
pub use asynchronous::{AsyncEncryptingReader, AsyncReader, AsyncWriter};
pub use encrypting_reader::EncryptingReader;
pub use reader::Reader;
pub use salvage::Salvaged;
pub use writer::Writer;
