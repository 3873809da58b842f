//! The types of key in a keyring, and how many it may have.

/// The most keys in a keyring.
pub const MAX_KEYS: usize = 4096;
/// The most bytes in a keyset, in any of its forms.
pub const MAX_KEYSET_LEN: usize = 4 << 20;

/// The algorithm of a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyType {
    /// AES-GCM-SIV with 16 or 32 bytes of key, for a `Keyring`.
    AesGcmSiv,
    /// Plain AES-GCM with 16 or 32 bytes of key. A `Keyring` opens old data with it, and never encrypts.
    AesGcm,
    /// AES-SIV with 64 bytes of key, for a `DeterministicKeyring`.
    AesSiv,
    /// ChaCha20-Poly1305 with 32 bytes of key. A `Keyring` opens old data with it, and never encrypts.
    ChaCha20Poly1305,
    /// The same with a nonce of 24 bytes.
    XChaCha20Poly1305,
    /// HPKE over X-Wing with a seed of 32 bytes, for a `PrivateKeyring`.
    HpkePrivate,
    /// Its public half, for a `PublicKeyring`.
    HpkePublic,
}

impl KeyType {
    pub(crate) const ALL: [Self; 7] = [
        Self::AesGcmSiv,
        Self::AesGcm,
        Self::AesSiv,
        Self::ChaCha20Poly1305,
        Self::XChaCha20Poly1305,
        Self::HpkePrivate,
        Self::HpkePublic,
    ];

    pub(crate) fn url(self) -> &'static str {
        match self {
            Self::AesGcmSiv => "type.googleapis.com/google.crypto.tink.AesGcmSivKey",
            Self::AesGcm => "type.googleapis.com/google.crypto.tink.AesGcmKey",
            Self::AesSiv => "type.googleapis.com/google.crypto.tink.AesSivKey",
            Self::ChaCha20Poly1305 => "type.googleapis.com/google.crypto.tink.ChaCha20Poly1305Key",
            Self::HpkePrivate => "type.googleapis.com/google.crypto.tink.HpkePrivateKey",
            Self::HpkePublic => "type.googleapis.com/google.crypto.tink.HpkePublicKey",
            Self::XChaCha20Poly1305 => {
                "type.googleapis.com/google.crypto.tink.XChaCha20Poly1305Key"
            }
        }
    }

    pub(crate) fn from_url(url: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|known| known.url() == url)
    }
}
