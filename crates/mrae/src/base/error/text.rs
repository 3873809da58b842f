//! What each error says.

use core::fmt;

use super::Error;
use crate::base::key_type::{MAX_KEYS, MAX_KEYSET_LEN};
use crate::base::{Algorithm, SlotInfo};

fn list(slots: &[SlotInfo], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let separators = [": "].into_iter().chain(core::iter::repeat(", "));
    separators.zip(slots).try_for_each(|(before, slot)| write!(f, "{before}{slot}"))?;
    f.write_str(" (unverified)")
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
            Self::OutOfMemory => f.write_str("there is not enough memory"),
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
            Self::NotAKey(len) => write!(f, "a key has 32 bytes, not {len}"),
            Self::Absent => f.write_str("the value is absent"),
            Self::AbsentAssociatedData => f.write_str("the value's associated data is absent"),
            Self::Bitmap => f.write_str("the column has more values than its bitmap has bits"),
            Self::Stream(error) => error.fmt(f),
            Self::NoSlotOpens(slots) => {
                f.write_str("no given key or passphrase opens it with this context; its slots name")?;
                list(slots, f)
            }
            Self::OtherParties(slots) => {
                f.write_str("a change must be stored for all its parties, and some were not given; their slots name")?;
                list(slots, f)
            }
            Self::PublicOnly => f.write_str("a public keyring makes no keys; change its private keyring, and take the public one from that again"),
            #[cfg(feature = "std")]
            Self::Io(cause) => (**cause).fmt(f),
            Self::TooShort => f.write_str("the input is too short to be a ciphertext"),
            Self::UnusableKey { id, type_name, fault } => {
                write!(f, "key {id} ({}): {fault}", type_name.as_deref().unwrap_or("of a malformed type"))
            }
            #[cfg(feature = "std")]
            Self::Service(cause) => write!(f, "the key service failed: {}", **cause),
            Self::RotateFirst(id) => write!(
                f,
                "the primary key {id} is plain AES-GCM, ChaCha20-Poly1305 or XChaCha20-Poly1305, which only open old data; rotate first: add a key and make it primary"
            ),
            Self::Key { id, fault } => write!(f, "key {id}: {fault}"),
            Self::Import(key_type, len) => {
                write!(
                    f,
                    "this kind of keyring takes no {key_type:?} key with a length of {len} bytes"
                )
            }
            Self::NoKeys => f.write_str("the keyset has no keys"),
            Self::TooManyKeys => write!(f, "too many keys: a keyset has at most {MAX_KEYS}"),
            Self::TooLarge => write!(
                f,
                "too large: a keyset takes at most {} MiB in each of its forms",
                MAX_KEYSET_LEN >> 20
            ),
            Self::JsonSyntax { line, column } => {
                write!(f, "the keyset is not valid JSON at line {line}, column {column}")
            }
            Self::JsonField { line, column } => write!(
                f,
                "the keyset has a field that is unknown, repeated or of the wrong type at line {line}, column {column}"
            ),
            Self::BadId(None) => f.write_str("the primary key id is not a number of 32 bits"),
            Self::BadId(Some(index)) => {
                write!(f, "the id of the key at position {index} is not a number of 32 bits")
            }
            Self::Binary => f.write_str("the bytes are not a binary keyset"),
            Self::BinaryField => f.write_str("the binary keyset has an unknown field, which would be lost when it is stored again"),
            Self::Encrypted => {
                f.write_str("the keyset is encrypted; read it as an EncryptedKeyset")
            }
            Self::StillCleartext => f.write_str("the ciphertext is a keyset in the clear; encrypt it first"),
            Self::InEnvelope => f.write_str("the keyset is in a KMS envelope; open that with the key service that sealed it"),
            Self::EnvelopeKeyType => f.write_str("the envelope's data key is not of AES-GCM-SIV, AES-GCM, ChaCha20-Poly1305 or XChaCha20-Poly1305"),
            Self::NotEncrypted => {
                f.write_str("the input has no encrypted keyset, or one that is not valid base64")
            }
        }
    }
}
