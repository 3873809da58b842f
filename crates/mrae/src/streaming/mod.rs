//! **Layer 5, beside `keyring`:** streams under a key. To them, key slots are only bytes in front.

mod buffer;
mod chunks;
mod decoder;
mod encoder;
pub(crate) mod header;
#[cfg(feature = "stream")]
mod io;
mod layout;
mod ledger;
mod opener;
mod options;
#[cfg(feature = "std")]
mod pieces;
mod sealer;
mod ticket;
mod upload;

pub use decoder::{Damage, Decoder};
pub use encoder::Encoder;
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
pub use upload::{Part, PartLimits, Upload};

use crate::base::stream::Error;
