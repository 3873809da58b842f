//! Key slots: a file's key, wrapped once for each party who may open it.
//!
//! `layout` has the bytes, `parties` wraps and unwraps, and `passphrase` is the body of one kind of slot.

mod layout;
mod parties;
#[cfg(feature = "passphrase")]
mod passphrase;

use alloc::vec::Vec;

pub use layout::SlotInfo;
pub use parties::{Others, Party};

/// The random key of a stream, wrapped once for each party who may open it.
///
/// A file is its slots and then its stream. [`Writer::with_slots`](super::Writer::with_slots) and
/// [`Reader::with_slots`](super::Reader::with_slots) do all of that. Otherwise the slots give a
/// [`Key`](crate::Key), which every way of writing or reading a stream takes, and you can keep them
/// wherever you like:
///
/// ```
/// use mrae::stream::{self, Party, Slots};
/// # let (team, archive) = (mrae::keyring::Keyring::generate()?, mrae::keyring::Keyring::generate()?);
///
/// let key = mrae::Key::generate()?;
/// let slots = Slots::new(&key, &[Party::Keyring(&team)], b"report.pdf")?;
/// let (metadata, object) = (slots.as_bytes(), stream::encrypt(&key, b"report.pdf", b"text")?);
///
/// // Changing the parties needs the stream's header, and none of its chunks.
/// let (slots, _) = Slots::split(metadata)?;
/// let key = slots.open(&object[..stream::HEADER_LEN], &[Party::Keyring(&team)], b"report.pdf")?;
/// let slots = Slots::new(&key, &[Party::Keyring(&archive)], b"report.pdf")?;
///
/// let key = slots.open(&object, &[Party::Keyring(&archive)], b"report.pdf")?;
/// assert_eq!(stream::decrypt(&key, b"report.pdf", &object)?, b"text");
/// # Ok::<(), mrae::Error>(())
/// ```
///
/// All who open a file get one plaintext, but each could also write a file that the others accept.
/// New slots do not lock out someone who kept the key or the old slots; for that, encrypt again.
#[derive(Clone, PartialEq, Eq)]
pub struct Slots(
    /// Always well formed.
    Vec<u8>,
);
