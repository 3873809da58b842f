//! Errors, sorted by what their caller can do about them.

use super::{Error, KeyFault, stream};

/// What sort of failure an [`Error`] is, for choosing an exit status, an exception or an HTTP status.
///
/// ```
/// # let cipher = mrae::Cipher::new(mrae::Algorithm::Aes256GcmSiv, &mrae::Key::generate()?)?;
/// assert_eq!(cipher.open(b"", b"forged").unwrap_err().kind(), mrae::ErrorKind::Damaged);
/// # Ok::<(), mrae::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The data was changed or cut. For a single value, a wrong key or associated data looks the same.
    Damaged,
    /// The data is for a key or a party that was not given, or is disabled.
    KeyUnavailable,
    /// A file's key was given, but another context.
    WrongContext,
    /// The input is not a file of ours, or needs a newer release or another feature.
    UnknownFormat,
    /// An argument or a keyset is not valid, or a call came at the wrong time.
    Invalid,
    /// A source, a sink, a key service or the system's generator failed, now or in an earlier call.
    Io,
    /// There is not enough memory.
    OutOfMemory,
}

impl Error {
    /// What sort of failure it is.
    #[must_use]
    pub fn kind(&self) -> ErrorKind {
        use KeyFault::{Destroyed, Disabled, NotFound};
        use stream::Error::*;
        match self {
            Self::Item { cause, .. } => cause.kind(),
            Self::Authentication | Self::TooShort => ErrorKind::Damaged,
            Self::NoSlotOpens(_) | Self::Key { fault: NotFound | Disabled | Destroyed, .. } => {
                ErrorKind::KeyUnavailable
            }
            #[cfg(feature = "std")]
            Self::Io(_) | Self::Service(_) => ErrorKind::Io,
            Self::Random => ErrorKind::Io,
            Self::OutOfMemory => ErrorKind::OutOfMemory,
            Self::Stream(error) => match error {
                Authentication | Truncated | ShortHeader | NotAStream | HasSlots | ChunkSize(_) => {
                    ErrorKind::Damaged
                }
                ReservedByte(_) | ChangedHeader | ShortSlots | SlotCount(_) | SlotsLength => {
                    ErrorKind::Damaged
                }
                PassphraseSlot | NotATicket | WrongTicket => ErrorKind::Damaged,
                WrongKey | PublicCannotOpen => ErrorKind::KeyUnavailable,
                WrongContext(_) => ErrorKind::WrongContext,
                NotSlots
                | UnknownSlotsVersion(_)
                | UnknownVersion(_)
                | UnknownAlgorithm(_)
                | MissingFeature(_) => ErrorKind::UnknownFormat,
                Poisoned | Random => ErrorKind::Io,
                OutOfMemory => ErrorKind::OutOfMemory,
                _ => ErrorKind::Invalid,
            },
            _ => ErrorKind::Invalid,
        }
    }
}
