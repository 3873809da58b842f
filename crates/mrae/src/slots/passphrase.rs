//! The body of a passphrase's slot.

use alloc::string::String;
use alloc::vec::Vec;

use argon2::{Argon2, Block, Params, Version};
use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

use crate::base::{Algorithm, Error, stream};
use crate::cipher::Cipher;
use crate::memory::Key;
use crate::memory::stack::wiping_the_stack;

/// Memory in KiB as 4 bytes, passes and lanes. These are the second choice of RFC 9106.
const COST: [u8; 6] = [0, 1, 0, 0, 3, 4];
const SALT_LEN: usize = 16;
const WRAPPED_LEN: usize = 48;
/// Each salt gives another key, which wraps only once.
const NONCE: [u8; 12] = [0; 12];

/// Unicode's `Default_Ignorable_Code_Point`s, with the blank of Braille and the marks of annotations.
fn is_invisible(character: char) -> bool {
    matches!(
        u32::from(character),
        0xad | 0x34f | 0x61c | 0x115f..=0x1160 | 0x17b4..=0x17b5 | 0x180b..=0x180f | 0x200b..=0x200f
            | 0x202a..=0x202e | 0x2060..=0x206f | 0x2800 | 0x3164 | 0xfe00..=0xfe0f | 0xfeff | 0xffa0
            | 0xfff0..=0xfffb | 0x1bca0..=0x1bca3 | 0x1d173..=0x1d17a | 0xe0000..=0xe0fff
    )
}

/// Refuses what its owner could not type again, or keep on one line of a file. Inside a word, some
/// scripts need invisible joiners.
fn check_new(passphrase: &str) -> Result<(), stream::Error> {
    let at_an_end = |is: fn(char) -> bool| passphrase.starts_with(is) || passphrase.ends_with(is);
    if passphrase.is_empty() {
        Err(stream::Error::EmptyPassphrase)
    } else if at_an_end(char::is_whitespace) {
        Err(stream::Error::PassphraseSpace)
    } else if passphrase.contains(char::is_control) {
        Err(stream::Error::PassphraseControl)
    } else if at_an_end(is_invisible) {
        Err(stream::Error::PassphraseInvisible)
    } else {
        Ok(())
    }
}

pub(super) fn wrap(passphrase: &str, aad: &[u8], key: &Key) -> Result<Vec<u8>, Error> {
    check_new(passphrase)?;
    let salt: [u8; SALT_LEN] = crate::memory::random::generate_key()?;
    let wrapped = cipher(passphrase, COST, &salt)?.encrypt(&NONCE, aad, &key[..])?;
    Ok([&COST[..], &salt, &wrapped].concat())
}

/// `None` if the passphrase or the associated data is wrong.
pub(super) fn unwrap(passphrase: &str, aad: &[u8], body: &[u8]) -> Result<Option<Vec<u8>>, Error> {
    let parts = body.split_first_chunk().filter(|(_, rest)| rest.len() == SALT_LEN + WRAPPED_LEN);
    let (&cost, rest) = parts.ok_or(stream::Error::PassphraseSlot)?;
    let (salt, wrapped) = rest.split_at(SALT_LEN);
    Ok(cipher(passphrase, cost, salt)?.decrypt(&NONCE, aad, wrapped).ok())
}

/// `None` outside the limits, which bound what a hostile file can make us spend.
fn params([memory @ .., passes, lanes]: [u8; 6]) -> Option<Params> {
    let (memory, passes, lanes) = (u32::from_be_bytes(memory), passes.into(), lanes.into());
    let is_within = (1..=16).contains(&passes)
        && (1..=16).contains(&lanes)
        && (8 * lanes..=1 << 20).contains(&memory);
    is_within.then(|| Params::new(memory, passes, lanes, None).ok())?
}

fn cipher(passphrase: &str, cost: [u8; 6], salt: &[u8]) -> Result<Cipher, Error> {
    let params = params(cost).ok_or(stream::Error::PassphraseSlot)?;
    // Both get their full size at once, since growing would leave a copy in freed memory.
    let mut composed =
        Zeroizing::new(String::with_capacity(passphrase.nfc().map(char::len_utf8).sum()));
    composed.extend(passphrase.nfc());
    let mut memory = Zeroizing::new(Vec::new());
    memory.try_reserve_exact(params.block_count())?;
    memory.resize(params.block_count(), Block::new());

    let argon2 = Argon2::new(argon2::Algorithm::Argon2id, Version::V0x13, params);
    wiping_the_stack(|| {
        let key = Key::filled_by(|key| {
            let done = argon2.hash_password_into_with_memory(
                composed.as_bytes(),
                salt,
                key,
                &mut memory[..],
            );
            done.map_err(|_| stream::Error::PassphraseSlot.into())
        })?;
        Cipher::new(Algorithm::Aes256GcmSiv, &key)
    })
}
