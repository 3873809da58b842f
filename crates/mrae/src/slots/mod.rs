//! **Layer 6:** key slots, which hold a file's key, wrapped once for each party who may open it.

mod io;
mod layout;
mod opening;
mod party;
#[cfg(feature = "passphrase")]
mod passphrase;
mod stored;
mod writing;

use alloc::vec::Vec;

pub use opening::FileKey;
pub use party::Party;

/// The random key of a file, wrapped once for each party who may open it. A bare stream has none.
///
/// [`ChunkSealer::for_parties`](crate::stream::ChunkSealer::for_parties) draws the key and makes the
/// slots. To open a file, [read](Self::read) or [split](Self::split) them off, and [`open`](Self::open) them.
///
/// ```
/// use mrae::stream::{ChunkSealer, Options, Party, Slots};
/// # let team = mrae::keyring::Keyring::generate()?;
///
/// let parties = [Party::Keyring(&team)];
/// let file = ChunkSealer::for_parties(&parties, b"notes", Options::default())?.seal_part(0, b"text", true)?;
///
/// let (slots, header) = Slots::split(&file)?;
/// let opener = slots.open(header, &parties, b"notes")?.into_opener();
/// assert_eq!(opener.open_range(.., 0, &file)?, b"text");
/// # Ok::<(), mrae::Error>(())
/// ```
///
/// All who open a file get one plaintext, but each could also write a file that the others accept.
/// New slots do not lock out someone who kept the key or the old slots; for that, encrypt again.
#[derive(Clone, PartialEq, Eq)]
pub struct Slots(
    /// Empty, or well formed.
    Vec<u8>,
);
