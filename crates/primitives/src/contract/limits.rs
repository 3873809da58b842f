//! The lengths that a mode accepts.

use aead::Error;

/// The lengths in bytes that a mode accepts. All bounds are inclusive.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The longest associated data.
    pub max_aad: u64,
    /// The shortest message.
    pub min_message: u64,
    /// The longest message.
    pub max_message: u64,
}

impl Limits {
    /// The same upper bound for both inputs, and no lower one.
    pub const fn up_to(max: u64) -> Self {
        Self { max_aad: max, min_message: 0, max_message: max }
    }

    /// Whether associated data may have this length.
    #[inline]
    pub fn allow_aad(&self, len: usize) -> bool {
        len as u64 <= self.max_aad
    }

    /// Whether a message may have this length.
    #[inline]
    pub fn allow_message(&self, len: usize) -> bool {
        (self.min_message..=self.max_message).contains(&(len as u64))
    }

    /// Refuses lengths outside the limits.
    #[inline]
    pub fn check(&self, aad: usize, message: usize) -> Result<(), Error> {
        if self.allow_aad(aad) && self.allow_message(message) { Ok(()) } else { Err(Error) }
    }
}
