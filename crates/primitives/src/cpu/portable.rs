//! Targets with no back end but the soft one.

use super::dispatch::{Candidate, tokens};
use super::soft::Soft;

tokens!($ with_aes, AesToken from aes_token: Soft);
tokens!($ with_words, WordToken from word_token: Soft);

pub(super) const BACKENDS: &[Candidate<AesToken, WordToken>] = &[];

/// Blocks in the widest integer register.
pub const WIDEST: usize = 1;

pub(super) fn prefers_rows() -> bool {
    false
}
