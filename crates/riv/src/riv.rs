//! RIV and its two-pass form, over any PRF and any encryption.

use aead::inout::InOutBuf;
use mrae_primitives::internal::subtle::Choice;
use mrae_primitives::internal::{
    AesCpu, Buf, Limits, Vector, declassify_verdict, is_zero, read_le, release_or_restore,
};

use crate::{Nonce, Tag, Verdict};

/// The header's length shares a word with the domain, so it has 60 bits.
pub(crate) const LIMITS: Limits =
    Limits { max_aad: (1 << 60) - 17, min_message: 0, max_message: 1 << 60 };

/// The domains of the PRF.
const PLAINTEXT: u64 = 1;
const CIPHERTEXT: u64 = 2;

/// The last block of the encoding, as a little-endian integer.
#[inline(always)]
fn length_block(domain: u64, aad: usize, len: usize) -> u128 {
    (u128::from((domain << 60) + aad as u64 + 16) << 64 | len as u128).swap_bytes()
}

/// A PRF and an encryption, keyed, on the CPU `C`.
pub(crate) trait Parts<C: AesCpu>: Copy {
    /// The PRF with some of its input absorbed.
    type State: Clone;

    fn start(self, cpu: C) -> Self::State;
    /// Absorbs `data`, padded with zeros to whole blocks.
    fn update(state: &mut Self::State, data: &[u8]);
    fn absorb_block(state: &mut Self::State, block: C::One);
    fn finish(self, state: Self::State) -> C::One;

    fn encrypt(self, iv: C::One, buf: Buf<'_>);
    /// Encrypts, and absorbs the output.
    fn encrypt_into(self, iv: C::One, buf: Buf<'_>, state: &mut Self::State);
    /// Decrypts, and absorbs the output.
    fn decrypt_into(self, iv: C::One, buf: Buf<'_>, state: &mut Self::State);
}

/// One message, with its header `A || N` hashed once for both calls of the PRF.
pub(crate) struct Message<C: AesCpu, P: Parts<C>> {
    cpu: C,
    parts: P,
    header: P::State,
    aad_len: usize,
}

impl<C: AesCpu, P: Parts<C>> Message<C, P> {
    #[inline(always)]
    pub(crate) fn new(cpu: C, parts: P, nonce: &Nonce, aad: &[u8]) -> Self {
        let (whole, tail) = aad.split_at(aad.len() / 16 * 16);
        let mut header = parts.start(cpu);
        P::update(&mut header, whole);
        if tail.is_empty() {
            P::absorb_block(&mut header, cpu.load(nonce));
        } else {
            let (nonce, bits) = (read_le(nonce), 8 * tail.len());
            P::absorb_block(&mut header, cpu.block(read_le(tail) | nonce << bits));
            P::absorb_block(&mut header, cpu.block(nonce >> (128 - bits)));
        }
        Self { cpu, parts, header, aad_len: aad.len() }
    }

    /// `F(domain, N, A, X)`, where `absorb` supplies the `len` bytes of `X`.
    #[inline(always)]
    fn prf(&self, domain: u64, len: usize, absorb: impl FnOnce(&mut P::State)) -> C::One {
        let mut state = self.header.clone();
        absorb(&mut state);
        P::absorb_block(&mut state, self.cpu.block(length_block(domain, self.aad_len, len)));
        self.parts.finish(state)
    }

    #[inline(always)]
    fn prf_of(&self, domain: u64, data: &[u8]) -> C::One {
        self.prf(
            domain,
            data.len(),
            #[inline(always)]
            |state| P::update(state, data),
        )
    }

    /// Decrypts, and tells whether `iv` is the PRF of the result.
    #[inline(always)]
    fn decrypt(&self, iv: C::One, buf: Buf<'_>) -> Choice {
        let expected = self.prf(
            PLAINTEXT,
            buf.len(),
            #[inline(always)]
            |state| self.parts.decrypt_into(iv, buf, state),
        );
        is_zero::<C>(expected ^ iv)
    }

    #[inline(always)]
    pub(crate) fn seal_riv(&self, buf: Buf<'_>) -> Tag {
        let iv = self.prf_of(PLAINTEXT, buf.get_in());
        let mask = self.prf(
            CIPHERTEXT,
            buf.len(),
            #[inline(always)]
            |state| self.parts.encrypt_into(iv, buf, state),
        );
        (mask ^ iv).to_bytes().into()
    }

    #[inline(always)]
    pub(crate) fn seal_two_pass(&self, buf: Buf<'_>) -> Tag {
        let iv = self.prf_of(PLAINTEXT, buf.get_in());
        self.parts.encrypt(iv, buf);
        iv.to_bytes().into()
    }

    #[inline(always)]
    pub(crate) fn open_riv(
        &self,
        buf: Buf<'_>,
        tag: &Tag,
        on_failure: OnFailure,
    ) -> aead::Result<()> {
        let iv = self.prf_of(CIPHERTEXT, buf.get_in()) ^ self.cpu.load(tag);
        self.open(iv, buf, on_failure)
    }

    #[inline(always)]
    pub(crate) fn open_two_pass(&self, buf: Buf<'_>, tag: &Tag) -> aead::Result<()> {
        self.open(self.cpu.load(tag), buf, OnFailure::Withhold)
    }

    #[inline(always)]
    fn open(&self, iv: C::One, mut buf: Buf<'_>, on_failure: OnFailure) -> aead::Result<()> {
        let valid = self.decrypt(iv, buf.reborrow());
        match on_failure {
            OnFailure::Withhold => release_or_restore(
                valid,
                buf,
                #[inline(always)]
                |buf| self.parts.encrypt(iv, buf),
            ),
            OnFailure::Release => declassify_verdict(valid).then_some(()).ok_or(aead::Error),
        }
    }
}

/// What becomes of the plaintext when the tag is wrong.
#[derive(Clone, Copy)]
pub(crate) enum OnFailure {
    Withhold,
    Release,
}

/// The leakage function, given a decryption that releases its plaintext.
pub(crate) fn unverified(
    aad: &[u8],
    buf: InOutBuf<'_, '_, u8>,
    open: impl FnOnce(Buf<'_>) -> aead::Result<()>,
) -> aead::Result<Verdict> {
    LIMITS.check(aad.len(), buf.len())?;
    Ok(open(buf).map_or(Verdict::Forged, |()| Verdict::Authentic))
}

/// Adds `decrypt_unverified` to a newtype whose field has `open_or`.
macro_rules! decrypt_unverified {
    () => {
        /// Decrypts `buffer` and leaves the result there **even if it is forged**.
        ///
        /// A forged plaintext looks random, and helps an attacker neither to read other messages
        /// nor to forge. That holds only if the input does not change during the call.
        ///
        /// # Errors
        ///
        /// If an input is too long. The buffer is then untouched.
        pub fn decrypt_unverified(
            &self,
            nonce: &Nonce,
            associated_data: &[u8],
            buffer: aead::inout::InOutBuf<'_, '_, u8>,
            tag: &Tag,
        ) -> aead::Result<crate::Verdict> {
            crate::riv::unverified(associated_data, buffer, |buf| {
                self.0.open_or(nonce, associated_data, buf, tag, OnFailure::Release)
            })
        }
    };
}
pub(crate) use decrypt_unverified;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_do_not_overflow() {
        for len in mrae_primitives::internal::edge_lengths() {
            let wide = len as u64;
            let expected = [0x2000_0000_0000_0010 + wide, wide - 1].map(u64::to_be_bytes);
            assert_eq!(
                length_block(CIPHERTEXT, len, len - 1).to_le_bytes(),
                expected.as_flattened()
            );
        }
    }
}
