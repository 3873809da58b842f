//! The JSON form of the messages in `proto`, which is the standard mapping of protocol buffers.

mod base64;
mod document;
pub(super) mod read;
pub(super) mod write;

/// The names of an enum's values, by their numbers.
type Names = &'static [&'static str];

const STATUSES: Names = &["UNKNOWN_STATUS", "ENABLED", "DISABLED", "DESTROYED"];
const PREFIXES: Names = &["UNKNOWN_PREFIX", "TINK", "LEGACY", "RAW", "CRUNCHY"];
const MATERIALS: Names =
    &["UNKNOWN_KEYMATERIAL", "SYMMETRIC", "ASYMMETRIC_PRIVATE", "ASYMMETRIC_PUBLIC", "REMOTE"];
