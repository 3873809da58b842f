//! The one error type, which every other converts into.

#[cfg(feature = "std")]
mod io;
mod text;

use alloc::boxed::Box;
use alloc::collections::TryReserveError;
use alloc::string::String;

#[cfg(feature = "std")]
pub use io::Cause;

use crate::Algorithm;
#[cfg(feature = "keyring")]
use crate::keyring::{KeyFault, KeyType};

/// Why a call failed. It never shows any part of a key, and all lengths are in bytes.
///
/// `?` turns the errors of streams and of `std::io` into this one, and this one into an `io::Error`.
///
/// ```
/// use std::io::Write;
///
/// fn store(key: &mrae::Key) -> Result<Vec<u8>, mrae::Error> {
///     let mut writer = mrae::stream::Writer::new(Vec::new(), key, b"notes")?;
///     writer.write_all(b"any amount of data")?;
///     Ok(mrae::stream::decrypt(key, b"notes", &writer.finish()?)?)
/// }
/// assert_eq!(store(&mrae::Key::generate()?)?, b"any amount of data");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The input was changed or cut, or the key, nonce or associated data is wrong.
    Authentication,
    /// No algorithm in this build has that name.
    UnknownAlgorithm(String),
    /// The algorithm takes no key of this length.
    KeyLength(Algorithm, usize),
    /// So many bytes are no [`Key`](crate::Key).
    NotAKey(usize),
    /// The algorithm takes no nonce of this length.
    NonceLength(Algorithm, usize),
    /// The algorithm takes no message of this length.
    MessageLength(Algorithm, usize),
    /// The algorithm takes no associated data of this length.
    AssociatedDataLength(Algorithm, usize),
    /// A random nonce was asked of an algorithm that has none, and would be deterministic.
    NoNonce(Algorithm),
    /// The source of randomness failed.
    Random,
    /// There is not enough memory for the output.
    OutOfMemory,
    /// The algorithm has no tag of this length.
    TagLength(Algorithm, usize),
    /// The caller's buffer is too short for the output.
    OutputLength {
        /// The length of the output.
        needed: usize,
        /// The length of the buffer.
        available: usize,
    },
    /// The offset at this position is missing, negative, below the one before it, or past the bytes of
    /// its column.
    Offset(usize),
    /// The associated data is a column with another number of items than the values.
    #[allow(missing_docs)]
    ColumnLength { values: usize, associated_data: usize },
    /// The column has no value here, as for SQL's `NULL`.
    Absent,
    /// A value is there, but its associated data is absent.
    AbsentAssociatedData,
    /// The bitmap of a column has fewer bits than the column has values.
    Bitmap,
    /// An item of a batch cannot be encrypted, so none was; or it failed, and all were asked for.
    Item {
        /// The first such item, counted from 0.
        index: usize,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// Something is wrong with a stream or its key slots.
    #[cfg(feature = "stream-core")]
    Stream(crate::stream::Error),
    /// No key or passphrase that was given opens any of these slots with this context.
    #[cfg(all(feature = "keyring", feature = "stream"))]
    NoSlotOpens(alloc::vec::Vec<crate::stream::SlotInfo>),
    /// A change of parties would leave out these slots, whose parties were not given.
    #[cfg(all(feature = "keyring", feature = "stream"))]
    OtherSlots(alloc::vec::Vec<crate::stream::SlotInfo>),
    /// A source or a sink failed.
    #[cfg(feature = "std")]
    Io(Cause),
    /// The input is too short to be a keyring's ciphertext.
    #[cfg(feature = "keyring")]
    TooShort,
    /// The primary key, which has this id, is of a type that only opens old data. Rotate to a new key first.
    #[cfg(feature = "keyring")]
    RotateFirst(u32),
    /// Something is wrong with one key, or with what was asked of it. From a call that opens: the
    /// value names a key that is missing, disabled or destroyed.
    #[cfg(feature = "keyring")]
    Key {
        /// The key's id.
        id: u32,
        /// What is wrong.
        fault: KeyFault,
    },
    /// A key's type or content keeps it from being used.
    #[cfg(feature = "keyring")]
    UnusableKey {
        /// The key's id.
        id: u32,
        /// Tink's name for its type, such as `AesEaxKey`, if it has a well-formed one.
        type_name: Option<Box<str>>,
        /// What is wrong.
        fault: KeyFault,
    },
    /// This kind of keyring cannot import a key of that type and length.
    #[cfg(feature = "keyring")]
    Import(KeyType, usize),
    /// The keyset has no keys.
    #[cfg(feature = "keyring")]
    NoKeys,
    /// The keyset has, or would have, more than 4,096 keys.
    #[cfg(feature = "keyring")]
    TooManyKeys,
    /// The keyset takes more than 4 MiB, or might in another of its forms.
    #[cfg(feature = "keyring")]
    TooLarge,
    /// The text is not JSON from this place on. Lines and columns are counted from 1.
    #[allow(missing_docs)]
    #[cfg(feature = "keyring")]
    JsonSyntax { line: usize, column: usize },
    /// At this place, the JSON has a field that is unknown, repeated or of the wrong type.
    #[allow(missing_docs)]
    #[cfg(feature = "keyring")]
    JsonField { line: usize, column: usize },
    /// The id of the key at this position, counted from 0, or else the primary's id, is not a number of 32 bits.
    #[cfg(feature = "keyring")]
    BadId(Option<usize>),
    /// The bytes are not a keyset in Tink's binary form.
    #[cfg(feature = "keyring")]
    Binary,
    /// The binary keyset has a field that we do not know, which would be lost when it is stored again.
    #[cfg(feature = "keyring")]
    BinaryField,
    /// The keyset is encrypted, and a cleartext one was expected.
    #[cfg(feature = "keyring")]
    Encrypted,
    /// The input has no encrypted keyset, or one that is not base64.
    #[cfg(feature = "keyring")]
    NotEncrypted,
    /// What was given as a keyset's ciphertext has keys in the clear.
    #[cfg(feature = "keyring")]
    StillCleartext,
    /// The keyset is in a KMS envelope, and one that a keyring had encrypted was expected.
    #[cfg(feature = "keyring")]
    InEnvelope,
    /// The data key of an envelope is of a type that we cannot use.
    #[cfg(feature = "keyring")]
    EnvelopeKeyType,
    /// A call to a key service failed, so that trying again may help.
    #[cfg(feature = "keyring")]
    Service(Cause),
}

impl core::error::Error for Error {}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

#[cfg(feature = "stream-core")]
impl From<crate::stream::Error> for Error {
    fn from(error: crate::stream::Error) -> Self {
        use crate::stream::Error as OfStream;
        match error {
            OfStream::Authentication => Self::Authentication,
            OfStream::Random => Self::Random,
            OfStream::OutOfMemory => Self::OutOfMemory,
            OfStream::OutputLength { needed, available } => {
                Self::OutputLength { needed, available }
            }
            _ => Self::Stream(error),
        }
    }
}
