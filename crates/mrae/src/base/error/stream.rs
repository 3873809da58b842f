//! What can be wrong with a stream.

use core::fmt;

use crate::base::Algorithm;
use crate::base::algorithm::STREAM_ALGORITHMS;

/// Why a stream cannot be read or written. From readers and writers it arrives inside an
/// `io::Error`, where `downcast` finds it. Errors of the source or sink pass through unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The input ends within the header.
    ShortHeader,
    /// The input does not start with the magic bytes.
    NotAStream,
    /// The header names a format version that this release does not know.
    UnknownVersion(u8),
    /// The header names an algorithm that this release does not know.
    UnknownAlgorithm(u8),
    /// The header names an algorithm that this build lacks. It needs this cargo feature of `mrae`.
    MissingFeature(&'static str),
    /// The base-2 logarithm of the chunk size is not from 10 to 24.
    ChunkSize(u8),
    /// The header's reserved byte is not zero.
    ReservedByte(u8),
    /// The key or the context is wrong, or the header was changed.
    WrongKey,
    /// A chunk failed authentication.
    Authentication,
    /// The input ends before the last chunk.
    Truncated,
    /// The stream would pass 2^32 chunks or 2^46 bytes.
    TooLong,
    /// The format has no number for this algorithm.
    UnsupportedAlgorithm(Algorithm),
    /// An earlier call failed, and the stream cannot go on.
    Poisoned,
    /// More input came after the stream was finished.
    Finished,
    /// The writer was not shut down or closed, so its output does not open.
    Unfinished,
    /// A chunk is short but was not declared last, or was declared last but is not short.
    ChunkLength {
        /// Its bytes of plaintext.
        len: usize,
        /// What was declared.
        last: bool,
    },
    /// A part does not start on the border of a chunk, or is not the last and does not end on a
    /// later one.
    PartBorder {
        /// Where it starts in the plaintext.
        offset: u64,
        /// Its bytes of plaintext.
        len: usize,
    },
    /// The upload has no part with this number and this length.
    PartLength {
        /// The part's number.
        index: usize,
        /// Its bytes of plaintext.
        len: usize,
    },
    /// The upload needs longer parts than its limits allow.
    PartTooLong {
        /// The bytes that a part would have.
        needed: u64,
        /// The limit.
        most: u64,
    },
    /// The chunk with this number was sealed before, with other content. Start a new stream.
    SourceChanged(u64),
    /// The sealer has sealed chunks already, and a new one is needed.
    UsedSealer,
    /// The bytes are not the ticket of an upload.
    NotATicket,
    /// The ticket is for another length or version of the source, or was changed. Start a new upload.
    WrongTicket,
    /// The input starts with key slots, and a bare stream was expected.
    HasSlots,
    /// The stream has no key slots. Its key may open other files too, so it cannot be given any.
    NoSlots,
    /// The input starts with the magic bytes of neither key slots nor a stream.
    NotSlots,
    /// The input ends within the key slots.
    ShortSlots,
    /// The key slots have a format version that this release does not know.
    UnknownSlotsVersion(u8),
    /// The input claims so many key slots, and not 1 to 16.
    SlotCount(usize),
    /// So many parties were given to write a file for, and not 1 to 16.
    PartyCount(usize),
    /// The party at this position cannot be given a slot: it is a bare key, or no such slot is there to keep.
    UnusableParty(usize),
    /// The context starts as only that of a stored keyring may.
    ReservedContext,
    /// Only public keyrings were given to open a file.
    PublicCannotOpen,
    /// A keyring cannot be stored for a public key, since anyone with that could replace it.
    StoredForPublicKey,
    /// The file is only for public keys, so its writer could not open its ticket.
    NotResumable,
    /// The key slots do not fill their stated length exactly.
    SlotsLength,
    /// A slot names a key that the keyring has, but does not open. So the context is wrong, or that
    /// slot was changed.
    WrongContext(u32),
    /// A keyring opened its slot, but the stream does not commit to the key in it. So the header was
    /// changed, or the slots are those of another stream.
    ChangedHeader,
    /// More than one party is a passphrase.
    SecondPassphrase,
    /// An empty passphrase would protect nothing.
    EmptyPassphrase,
    /// A new passphrase starts or ends with white space, which files and terminals do not keep alike.
    PassphraseSpace,
    /// A new passphrase starts or ends with a character that cannot be seen, and so is not typed again.
    PassphraseInvisible,
    /// A new passphrase has a control character, such as a tab.
    PassphraseControl,
    /// The slot of a passphrase is repeated, or has the wrong length or a cost outside the limits.
    PassphraseSlot,
    /// The caller's buffer is too short for the output.
    OutputLength {
        /// The length of the output.
        needed: usize,
        /// The length of the buffer.
        available: usize,
    },
    /// The source of randomness failed.
    Random,
    /// There is not enough memory for the output.
    OutOfMemory,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ShortHeader => f.write_str("the input is too short to hold a stream's header"),
            Self::NotAStream => {
                f.write_str("the input is not an mrae stream: its magic bytes are wrong")
            }
            Self::UnknownVersion(version) => write!(f, "unknown stream version {version}"),
            Self::UnknownAlgorithm(id) => {
                write!(f, "unknown algorithm id {id} in the stream's header")
            }
            Self::MissingFeature(feature) => write!(f, "the stream's algorithm needs the feature `{feature}` of mrae, which this build lacks"),
            Self::ChunkSize(log) => {
                write!(f, "the chunk size is 2^{log} bytes, but must be from 2^10 to 2^24")
            }
            Self::ReservedByte(byte) => {
                write!(f, "the reserved byte of the stream's header is {byte}, not 0")
            }
            Self::WrongKey => f.write_str("wrong key, wrong context or changed header"),
            Self::Authentication => super::Error::Authentication.fmt(f),
            Self::Truncated => f.write_str("the stream was cut short"),
            Self::TooLong => f.write_str("a stream holds at most 2^32 chunks and 2^46 bytes"),
            Self::UnsupportedAlgorithm(algorithm) => {
                write!(f, "streams cannot use {algorithm}, only:")?;
                STREAM_ALGORITHMS.iter().flatten().try_for_each(|algorithm| write!(f, " {algorithm}"))
            }
            Self::Poisoned => f.write_str("the stream has already failed"),
            Self::Finished => f.write_str("the stream is already finished"),
            Self::Unfinished => f.write_str("the stream lacks its last chunk; shut the writer down first"),
            Self::ChunkLength { len, last: true } => {
                write!(f, "the last chunk must be shorter than a full one, but has {len} bytes")
            }
            Self::ChunkLength { len, last: false } => {
                write!(f, "a chunk that is not the last must be full, but has {len} bytes")
            }
            Self::PartBorder { offset, len } => {
                write!(f, "a part of {len} bytes at offset {offset} does not fall on chunk borders")
            }
            Self::PartLength { index, len } => write!(f, "the upload has no part {index} with {len} bytes of plaintext"),
            Self::PartTooLong { needed, most } => write!(f, "the upload needs parts of {needed} bytes, but its limits allow {most}; split the source, or raise the limits if the store allows"),
            Self::SourceChanged(chunk) => write!(f, "chunk {chunk} has changed since it was first encrypted; start a new stream"),
            Self::UsedSealer => f.write_str("the sealer has already encrypted chunks; make a new one"),
            Self::NotATicket => f.write_str("the bytes are not the ticket of an upload"),
            Self::WrongTicket => f.write_str("the ticket is for another version of the source, or was changed; start a new upload"),
            Self::HasSlots => f.write_str("the input starts with key slots; open those to get its key"),
            Self::NoSlots => f.write_str("it has no key slots, and its key may open other files; decrypt it, and encrypt it again"),
            Self::NotSlots => f.write_str("the input is not an mrae file: its magic bytes are wrong"),
            Self::ShortSlots => f.write_str("the input ends within its key slots"),
            Self::UnknownSlotsVersion(version) => write!(f, "unknown version {version} of key slots"),
            Self::SlotCount(count) => write!(f, "a file has 1 to 16 key slots, not {count}"),
            Self::PartyCount(count) => write!(f, "a file has at least 1 and at most 16 parties, not {count}"),
            Self::UnusableParty(index) => write!(f, "party {index} cannot have a slot: it is a bare key, or keeps a slot that is not there"),
            Self::ReservedContext => f.write_str("a context that starts with the byte FF and \"keyring\" is only for stored keyrings"),
            Self::PublicCannotOpen => f.write_str("a public key opens nothing; give its private keyring"),
            Self::StoredForPublicKey => f.write_str("a keyring cannot be stored for a public or private key, since anyone with the public key could replace it"),
            Self::NotResumable => f.write_str("a writer with only public keys cannot resume an upload, since nothing that it holds opens the ticket; add a party that it can open, or start again after a failure"),
            Self::SlotsLength => f.write_str("the key slots do not fill their length exactly"),
            Self::WrongContext(id) => write!(f, "key {id} is the right key, so the context is wrong, or else its key slot is damaged"),
            Self::ChangedHeader => f.write_str("its key slot opens, but the stream's header is damaged, or belongs to other slots"),
            Self::SecondPassphrase => f.write_str("a file has at most one passphrase"),
            Self::EmptyPassphrase => f.write_str("the passphrase is empty"),
            Self::PassphraseSpace => f.write_str("the passphrase starts or ends with white space, such as a space, a tab or a line break; remove that"),
            Self::PassphraseInvisible => f.write_str("the passphrase starts or ends with an invisible character, such as a zero-width space; type it again, and do not paste it"),
            Self::PassphraseControl => f.write_str("the passphrase has a tab, a line break or another control character; remove that"),
            Self::PassphraseSlot => f.write_str("the passphrase's slot is repeated, or has the wrong length or a cost outside the limits"),
            &Self::OutputLength { needed, available } => {
                super::Error::OutputLength { needed, available }.fmt(f)
            }
            Self::Random => super::Error::Random.fmt(f),
            Self::OutOfMemory => super::Error::OutOfMemory.fmt(f),
        }
    }
}

impl core::error::Error for Error {}

impl From<alloc::collections::TryReserveError> for Error {
    fn from(_: alloc::collections::TryReserveError) -> Self {
        Self::OutOfMemory
    }
}
