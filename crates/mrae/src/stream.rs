//! Encryption of data of any size, in one or two chunks of memory.
//!
//! Each stream gets a fresh key from a random salt, and commits to the caller's key and context.
//! Changed, dropped, reordered or appended chunks are refused, and so is a cut at any point.
//!
//! ```
//! use mrae::stream::{Reader, Writer};
//! use std::io::{Read, Write};
//!
//! let key = mrae::Key::generate()?;
//! let mut writer = Writer::new(Vec::new(), &key, b"backup.tar")?;
//! writer.write_all(b"any amount of data")?;
//! let sealed = writer.finish()?;
//!
//! let mut plaintext = Vec::new();
//! Reader::new(&sealed[..], &key, b"backup.tar")?.read_to_end(&mut plaintext)?;
//! assert_eq!(plaintext, b"any amount of data");
//! # Ok::<(), mrae::Error>(())
//! ```
//!
//! There is one format, so each way of decrypting opens what each way of encrypting wrote.
//!
//! | The data is | Encrypt | Decrypt | Feature |
//! |---|---|---|---|
//! | In one slice | `encrypt` | [`decrypt`] | `stream-core`; `getrandom` to encrypt |
//! | Behind `std::io` | `Writer`, `EncryptingReader` | `Reader` | `stream` |
//! | Behind async I/O | `AsyncWriter`, `AsyncEncryptingReader` | `AsyncReader` | `tokio` or `futures-io` |
//! | In an object store's parts and ranges | [`Upload`] | [`ChunkOpener`] | `stream-core` |
//! | Shared among threads | [`ChunkSealer`] | [`ChunkOpener`] | `stream-core` |
//! | In fragments, with I/O of your own | [`Encoder`] | [`Decoder`] | `stream-core` |
//!
//! `stream-core` needs only `alloc`. [`Options`] does the arithmetic of lengths and ranges. Each way of
//! encrypting starts from a [`ChunkSealer`], and each way of decrypting from a [`ChunkOpener`]. With the feature
//! `keyring` those can be made for parties instead of a key, as `Slots` shows.

pub use crate::base::stream::Error;
pub use crate::streaming::*;
#[cfg(all(feature = "keyring", feature = "stream"))]
pub use crate::{
    base::SlotInfo,
    slots::{FileKey, Party, Slots},
};
