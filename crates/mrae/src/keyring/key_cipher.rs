//! The cipher of an enabled key: ours, or another crate's that only opens.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::panic::RefUnwindSafe;

use aead::array::typenum::Unsigned;
use aead::consts::U16;
use aead::{AeadInOut, KeyInit};
use aes_gcm::{Aes128Gcm, Aes256Gcm};
use chacha20poly1305::{ChaCha20Poly1305, XChaCha20Poly1305};
use mrae_primitives::internal::{Buf, Job, append_with};

use super::kind::Kind;
use super::{KeyFault, KeyType, proto};
use crate::base::Algorithm::{Aes128GcmSiv, Aes256GcmSiv, Aes256Siv};
use crate::base::Error;
use crate::base::algorithm::Facts;
use crate::batch::requests::Request;
use crate::cipher::Cipher;
use crate::cipher::erased::sized;
use crate::memory::buffers::allocate;
use crate::memory::stack::wiping_the_stack;

/// Each is on the heap, so a list of keys can grow without leaving round keys behind.
#[derive(Clone)]
pub(super) enum KeyCipher {
    Ours(Cipher),
    OnlyOpens(Box<Facts>, Arc<dyn Opens>),
}

/// A cipher that does not survive a repeated nonce, and so is never given anything to encrypt.
pub(super) trait Opens: Send + Sync + RefUnwindSafe {
    fn opens(&self, nonce: &[u8], aad: &[u8], buf: Buf<'_>, tag: &[u8]) -> bool;
}

impl<A: AeadInOut + Send + Sync + RefUnwindSafe> Opens for A {
    fn opens(&self, nonce: &[u8], aad: &[u8], buf: Buf<'_>, tag: &[u8]) -> bool {
        self.decrypt_inout_detached(sized(nonce), aad, buf, sized(tag)).is_ok()
    }
}

impl KeyCipher {
    pub(super) fn new(data: &proto::KeyData, kind: Kind) -> Result<Self, KeyFault> {
        let key_type = KeyType::from_url(data.url()).filter(|&found| Kind::of(Some(found)) == kind);
        let is_symmetric = matches!(kind, Kind::Randomised | Kind::Deterministic);
        let key_type = key_type.filter(|_| is_symmetric).ok_or(KeyFault::WrongType)?;
        let (version, secret) =
            proto::read_secret(&data.value, key_type).ok_or(KeyFault::Malformed)?;
        if version != 0 {
            return Err(KeyFault::WrongVersion(version));
        }
        let cipher = wiping_the_stack(|| match (key_type, secret.len()) {
            (KeyType::AesGcmSiv, 16) => Cipher::new(Aes128GcmSiv, &secret).ok().map(Self::Ours),
            (KeyType::AesGcmSiv, _) => Cipher::new(Aes256GcmSiv, &secret).ok().map(Self::Ours),
            (KeyType::AesSiv, _) => Cipher::new(Aes256Siv, &secret).ok().map(Self::Ours),
            (KeyType::AesGcm, 16) => Self::only_opening::<Aes128Gcm>(&secret),
            (KeyType::AesGcm, _) => Self::only_opening::<Aes256Gcm>(&secret),
            (KeyType::ChaCha20Poly1305, _) => Self::only_opening::<ChaCha20Poly1305>(&secret),
            (KeyType::XChaCha20Poly1305, _) => Self::only_opening::<XChaCha20Poly1305>(&secret),
            (KeyType::HpkePrivate | KeyType::HpkePublic, _) => None,
        });
        cipher.ok_or(KeyFault::WrongLength(secret.len()))
    }

    /// Its ciphertexts are laid out as those of AES-GCM-SIV, but for the length of the nonce.
    fn only_opening<A: AeadInOut<TagSize = U16> + KeyInit + Opens + 'static>(
        secret: &[u8],
    ) -> Option<Self> {
        let mut facts = Box::new(*Kind::Randomised.facts());
        facts.nonce_len = A::NonceSize::USIZE;
        Some(Self::OnlyOpens(facts, Arc::new(A::new_from_slice(secret).ok()?)))
    }

    #[inline]
    pub(super) fn facts(&self) -> &Facts {
        match self {
            Self::Ours(cipher) => cipher.facts,
            Self::OnlyOpens(facts, _) => facts,
        }
    }

    /// The plaintext of a nonce and a ciphertext, or `None` if they are not authentic.
    #[inline(always)]
    pub(super) fn open_one(&self, aad: &[u8], input: &[u8]) -> Result<Option<Vec<u8>>, Error> {
        let facts = self.facts();
        let request = Request { nonce: &[], aad, input };
        let Ok((request, len)) = request.parse(facts, facts.nonce_len) else {
            return Ok(None);
        };
        let mut plaintext = allocate(len)?;
        let verdict = append_with(&mut plaintext, len, |output| {
            let mut is_authentic = false;
            self.open(&mut request.opening_job(facts, output, &mut is_authentic));
            is_authentic.then_some(()).ok_or(())
        });
        Ok(verdict.is_ok().then_some(plaintext))
    }

    /// Does a job that opens.
    #[inline]
    pub(super) fn open(&self, job: &mut Job<'_>) {
        let (nonce, aad) = (job.nonce, job.aad);
        job.run(
            |_, _| unreachable!("the job opens"),
            |buf, tag| match self {
                Self::Ours(cipher) => cipher.keyed.decrypt_body(nonce, aad, buf, tag).is_ok(),
                Self::OnlyOpens(_, cipher) => cipher.opens(nonce, aad, buf.as_buf(), tag),
            },
        );
    }

    #[inline]
    pub(super) fn open_batch(&self, jobs: &mut [Job<'_>]) {
        match self {
            Self::Ours(cipher) => cipher.crypt_batch(jobs),
            Self::OnlyOpens(..) => jobs.iter_mut().for_each(|job| self.open(job)),
        }
    }
}
