//! What is public about a key. The enums have Tink's numbers.

/// One key of a keyring, without its secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyInfo {
    /// The id, which no other key of the keyring has.
    pub id: u32,
    /// `None` for a type that we cannot use. Such a key is never enabled, and is kept as it is.
    pub key_type: Option<KeyType>,
    /// Whether it decrypts.
    pub status: Status,
    /// How its ciphertexts start.
    pub prefix: Prefix,
    /// Whether it encrypts.
    pub is_primary: bool,
}

/// The algorithm of a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyType {
    /// AES-GCM-SIV with 16 or 32 bytes of key, for a [`Keyring`](super::Keyring).
    AesGcmSiv,
    /// Plain AES-GCM with 16 or 32 bytes of key. A `Keyring` opens old data with it, and never encrypts.
    AesGcm,
    /// AES-SIV with 64 bytes of key, for a [`DeterministicKeyring`](super::DeterministicKeyring).
    AesSiv,
    /// ChaCha20-Poly1305 with 32 bytes of key. A `Keyring` opens old data with it, and never encrypts.
    ChaCha20Poly1305,
    /// The same with a nonce of 24 bytes.
    XChaCha20Poly1305,
}

impl KeyType {
    pub(super) const ALL: [Self; 5] = [
        Self::AesGcmSiv,
        Self::AesGcm,
        Self::AesSiv,
        Self::ChaCha20Poly1305,
        Self::XChaCha20Poly1305,
    ];

    pub(super) fn url(self) -> &'static str {
        match self {
            Self::AesGcmSiv => "type.googleapis.com/google.crypto.tink.AesGcmSivKey",
            Self::AesGcm => "type.googleapis.com/google.crypto.tink.AesGcmKey",
            Self::AesSiv => "type.googleapis.com/google.crypto.tink.AesSivKey",
            Self::ChaCha20Poly1305 => "type.googleapis.com/google.crypto.tink.ChaCha20Poly1305Key",
            Self::XChaCha20Poly1305 => {
                "type.googleapis.com/google.crypto.tink.XChaCha20Poly1305Key"
            }
        }
    }

    pub(super) fn from_url(url: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|known| known.url() == url)
    }
}

/// Whether a key decrypts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It does.
    Enabled = 1,
    /// It does not, until it is enabled again.
    Disabled = 2,
    /// It never will again. Only other software makes such keys; we remove them instead.
    Destroyed = 3,
}

impl Status {
    pub(super) fn from_number(number: i32) -> Option<Self> {
        [Self::Enabled, Self::Disabled, Self::Destroyed]
            .into_iter()
            .find(|&known| known as i32 == number)
    }
}

/// How a key's ciphertexts start. The prefix only finds the key, and is not authenticated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Prefix {
    /// The byte 1, then the key's id. New keys have this.
    Tink = 1,
    /// The byte 0, then the key's id.
    Legacy = 2,
    /// No prefix, as in the output of [`Cipher`](crate::Cipher). Each such key is tried in turn.
    Raw = 3,
    /// The same bytes as `Legacy`.
    Crunchy = 4,
}

impl Prefix {
    pub(super) fn from_number(number: i32) -> Option<Self> {
        [Self::Tink, Self::Legacy, Self::Raw, Self::Crunchy]
            .into_iter()
            .find(|&known| known as i32 == number)
    }
}
