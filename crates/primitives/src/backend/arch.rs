//! Targets with no back end but the soft one. The others replace this module with their own.

use super::{Candidate, Soft, tokens};

tokens!($ with_aes, AesToken from aes_token: Soft);
tokens!($ with_words, WordToken from word_token: Soft);

pub(super) const BACKENDS: &[Candidate] = &[];

/// Blocks in the widest integer register.
pub(crate) const WIDEST: usize = 1;
