//! The part of an LFSR that no other crate can name, and so none can add one.

/// What defines an LFSR. Alpha drops the first word of a mask, and appends a new one.
pub trait Recurrence {
    /// Bytes in a word.
    const WORD: usize;
    /// The exponents in the minimal polynomial of alpha, but for the highest.
    const TERMS: &[usize];
    /// The most steps for which masks are known to differ.
    const MAX_I0: u128 = u64::MAX as u128;
    /// Whether alpha agrees, in all but 128 bits, with rotating the columns of a 4 × 4 matrix.
    const ROTATES_COLUMNS: bool = false;

    /// The word that follows these.
    fn new_word(words: impl Fn(usize) -> u64) -> u64;
}
