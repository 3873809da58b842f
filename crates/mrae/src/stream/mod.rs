//! Encryption of data of any size, in about one chunk of memory.
//!
//! Each stream gets a fresh key from a random salt, and commits to the caller's key and context.
//! Changed, dropped, reordered or appended chunks are refused, and so is a cut at any point.
//!
//! ```
//! use mrae::stream::{Reader, Writer};
//! use std::io::{Read, Write};
//!
//! let key = mrae::generate_key()?;
//! let mut writer = Writer::new(Vec::new(), &key, b"backup.tar")?;
//! writer.write_all(b"any amount of data")?;
//! let sealed = writer.finish()?;
//!
//! let mut plaintext = Vec::new();
//! Reader::new(&sealed[..], &key, b"backup.tar")?.read_to_end(&mut plaintext)?;
//! assert_eq!(plaintext, b"any amount of data");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chunks;
mod error;
mod header;
mod reader;
mod writer;

pub use error::Error;
pub use header::Options;
pub use reader::Reader;
pub use writer::Writer;
