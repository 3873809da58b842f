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
//! `stream-core` needs only `alloc`. [`Options`] does the arithmetic of lengths and ranges. With the feature
//! `keyring`, `Slots` give any of these a key that is wrapped for keyrings, a passphrase or a key service.

mod buffer;
mod chunks;
mod decoder;
mod encoder;
mod error;
mod header;
#[cfg(feature = "stream")]
mod io;
mod layout;
mod ledger;
mod opener;
mod options;
#[cfg(feature = "std")]
mod pieces;
mod sealer;
#[cfg(all(feature = "keyring", feature = "stream"))]
mod slots;
mod upload;

pub use decoder::{Damage, Decoder};
pub use encoder::Encoder;
pub use error::Error;
pub use header::HEADER_LEN;
#[cfg(any(feature = "futures-io", feature = "tokio"))]
pub use io::{AsyncEncryptingReader, AsyncReader, AsyncWriter};
#[cfg(feature = "stream")]
pub use io::{EncryptingReader, Reader, Salvaged, Writer};
pub use opener::{ChunkOpener, decrypt};
pub use options::Options;
#[cfg(feature = "std")]
pub use pieces::Piece;
pub use sealer::ChunkSealer;
#[cfg(feature = "getrandom")]
pub use sealer::encrypt;
#[cfg(all(feature = "keyring", feature = "stream"))]
pub use slots::{Others, Party, SlotInfo, Slots};
pub use upload::{Part, PartLimits, Upload};
