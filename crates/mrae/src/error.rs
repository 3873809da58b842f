//! The error of everything but streams.

use alloc::boxed::Box;
use alloc::string::String;
use core::fmt;

use crate::Algorithm;

/// Why a call failed. All lengths are in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The input was changed or cut, or the key, nonce or associated data is wrong.
    Authentication,
    /// No algorithm in this build has that name.
    UnknownAlgorithm(String),
    /// The algorithm takes no key of this length.
    KeyLength(Algorithm, usize),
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
    /// An item of a batch cannot be encrypted, so none was; or it failed, and all were asked for.
    Item {
        /// The first such item, counted from 0.
        index: usize,
        /// What is wrong with it.
        cause: Box<Error>,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Authentication => f.write_str("authentication failed"),
            Self::UnknownAlgorithm(name) => {
                write!(f, "unknown algorithm {name:?}; the known ones are:")?;
                Algorithm::ALL.iter().try_for_each(|algorithm| write!(f, " {algorithm}"))
            }
            Self::KeyLength(a, len) => {
                write!(f, "{a} needs a key of {} bytes, not {len}", a.key_len())
            }
            Self::NonceLength(a, len) => {
                write!(f, "{a} needs a nonce of {} bytes, not {len}", a.nonce_len())
            }
            Self::MessageLength(a, len) => {
                let (min, max) = (a.min_message_len(), a.max_message_len());
                write!(f, "{a} needs a message of {min} to {max} bytes, not {len}")
            }
            Self::AssociatedDataLength(a, len) => {
                write!(
                    f,
                    "{a} takes at most {} bytes of associated data, not {len}",
                    a.max_associated_data_len()
                )
            }
            Self::NoNonce(a) => {
                write!(f, "{a} has no nonce, so it cannot encrypt with a random one")
            }
            Self::Random => f.write_str("the source of randomness failed"),
            Self::TagLength(a, len) => {
                write!(f, "{a} has a tag of {} bytes, not {len}", a.tag_len())
            }
            Self::OutputLength { needed, available } => {
                write!(f, "the output needs {needed} bytes, but the buffer has {available}")
            }
            Self::Offset(position) => write!(
                f,
                "offset {position} of the column is missing, out of order or outside its bytes"
            ),
            Self::ColumnLength { values, associated_data } => write!(
                f,
                "the column has {values} items, but its associated data has {associated_data}"
            ),
            Self::Item { index, cause } => write!(f, "item {index} of the batch: {cause}"),
        }
    }
}

impl core::error::Error for Error {}
