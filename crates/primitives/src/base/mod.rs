//! **Layer 1, base:** blocks, buffers, secrets, and macros that steer the compiler.
//!
//! Nothing here knows about a CPU or an algorithm.

mod buffer;
mod bytes;
mod codegen;
mod secret;

pub use buffer::{Buf, cached_pieces, edge_lengths};
pub use bytes::{read_le, write_le};
pub use codegen::long_path;
pub use secret::{Blank, Secret, wipe_if_enabled};

/// The 16 bytes that ciphers and hashes work on.
pub type Block = [u8; 16];
