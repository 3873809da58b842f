//! The one error type, which every other converts into.

#[cfg(feature = "std")]
mod io;
mod key_fault;
mod kind;
pub mod stream;
mod text;

use alloc::boxed::Box;
use alloc::collections::TryReserveError;
use alloc::string::String;
use alloc::vec::Vec;

#[cfg(feature = "std")]
pub use io::Cause;
pub use key_fault::KeyFault;
pub use kind::ErrorKind;

use super::{Algorithm, KeyType, SlotInfo};

/// Why a call failed. It never shows any part of a key, and all lengths are in bytes.
///
/// [`kind`](Self::kind) sorts it by what to do next. `?` turns the errors of streams and of `std::io` into this one,
/// and this one into an `io::Error`.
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
    Stream(stream::Error),
    /// No key or passphrase that was given opens any of these slots with this context.
    NoSlotOpens(Vec<SlotInfo>),
    /// A source or a sink failed.
    #[cfg(feature = "std")]
    Io(Cause),
    /// The input is too short to be a keyring's ciphertext.
    TooShort,
    /// The primary key, which has this id, is of a type that only opens old data. Rotate to a new key first.
    RotateFirst(u32),
    /// Something is wrong with one key, or with what was asked of it. From a call that opens: the
    /// value names a key that is missing, disabled or destroyed.
    Key {
        /// The key's id.
        id: u32,
        /// What is wrong.
        fault: KeyFault,
    },
    /// A key's type or content keeps it from being used.
    UnusableKey {
        /// The key's id.
        id: u32,
        /// Tink's name for its type, such as `AesEaxKey`, if it has a well-formed one.
        type_name: Option<Box<str>>,
        /// What is wrong.
        fault: KeyFault,
    },
    /// This kind of keyring cannot import a key of that type and length.
    Import(KeyType, usize),
    /// A public keyring was asked to make a key.
    PublicOnly,
    /// A stored keyring has these slots too, whose parties would be locked out by a change.
    OtherParties(Vec<SlotInfo>),
    /// The keyset has no keys.
    NoKeys,
    /// The keyset has, or would have, more than 4,096 keys.
    TooManyKeys,
    /// The keyset takes more than 4 MiB, or might in another of its forms.
    TooLarge,
    /// The text is not JSON from this place on. Lines and columns are counted from 1.
    #[allow(missing_docs)]
    JsonSyntax { line: usize, column: usize },
    /// At this place, the JSON has a field that is unknown, repeated or of the wrong type.
    #[allow(missing_docs)]
    JsonField { line: usize, column: usize },
    /// The id of the key at this position, counted from 0, or else the primary's id, is not a number of 32 bits.
    BadId(Option<usize>),
    /// The bytes are not a keyset in Tink's binary form.
    Binary,
    /// The binary keyset has a field that we do not know, which would be lost when it is stored again.
    BinaryField,
    /// The keyset is encrypted, and a cleartext one was expected.
    Encrypted,
    /// The input has no encrypted keyset, or one that is not base64.
    NotEncrypted,
    /// What was given as a keyset's ciphertext has keys in the clear.
    StillCleartext,
    /// The keyset is in a KMS envelope, and one that a keyring had encrypted was expected.
    InEnvelope,
    /// The data key of an envelope is of a type that we cannot use.
    EnvelopeKeyType,
    /// A call to a key service failed, so that trying again may help.
    #[cfg(feature = "std")]
    Service(Cause),
}

impl core::error::Error for Error {}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

impl From<stream::Error> for Error {
    fn from(error: stream::Error) -> Self {
        use stream::Error as OfStream;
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
