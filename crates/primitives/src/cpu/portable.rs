//! Targets with no back end but the soft one.

use super::dispatch::{Candidate, tokens, vector_tokens};
use super::soft::Soft;

tokens!($ with_aes, AesToken from aes_token: Soft);
tokens!($ with_narrow_aes, NarrowAesToken from narrow_aes_token: Soft);
tokens!($ with_words, WordToken from word_token: Soft);
vector_tokens!($ );

pub(super) const BACKENDS: &[Candidate<AesToken, WordToken>] = &[];

#[cfg_attr(optimised, inline(always))]
pub(super) fn narrow(token: AesToken) -> NarrowAesToken {
    match token {
        AesToken::Soft(cpu) => NarrowAesToken::Soft(cpu),
    }
}

/// Blocks in the widest integer register.
pub const WIDEST: usize = 1;

pub(super) fn quick_vector_adds() -> bool {
    false
}
