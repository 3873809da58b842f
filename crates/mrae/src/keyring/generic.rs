//! The calls that every kind of keyring has.

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use super::keyset::Keyset;
use super::kind::{AnyKind, HoldsSecrets, Kind, KindType};
use super::{
    EncryptedKeyset, Error, KeyInfo, KeyType, Keyring, Prefix, SecretText, Status, json, proto,
};
use crate::memory::SecretBytes;

/// Keys that can be rotated and stored. Use it as a [`Keyring`], a
/// [`DeterministicKeyring`](super::DeterministicKeyring), a `PrivateKeyring`, a `PublicKeyring` or an [`AnyKeyring`].
#[derive(Clone)]
pub struct KeyringOf<K>(pub(super) Keyset, PhantomData<K>);

/// A keyring of whichever kind its keyset is, for tools that manage keys. To encrypt, convert it.
///
/// ```
/// use mrae::keyring::{AnyKeyring, DeterministicKeyring, Randomised};
///
/// let mut any = AnyKeyring::from_cleartext_json(&DeterministicKeyring::generate()?.to_cleartext_json())?;
/// any.add()?;
/// assert!(any.into_kind::<Randomised>().is_err());
/// # Ok::<(), mrae::Error>(())
/// ```
pub type AnyKeyring = KeyringOf<AnyKind>;

impl<K: KindType> KeyringOf<K> {
    pub(super) fn new(keyset: Keyset) -> Self {
        Self(keyset, PhantomData)
    }

    /// The same keys as another type of keyring.
    ///
    /// # Errors
    ///
    /// If they are not of that kind.
    pub fn into_kind<Other: KindType>(self) -> Result<KeyringOf<Other>, Error> {
        Keyset::load(self.0.store(), Other::KIND).map(KeyringOf::new)
    }
}

/// New keys.
impl<K: HoldsSecrets> KeyringOf<K> {
    /// A new keyring with one random key, which is its primary. An [`AnyKeyring`] starts as a [`Keyring`].
    ///
    /// # Errors
    ///
    /// If the system has no randomness to give.
    pub fn generate() -> Result<Self, Error> {
        Keyset::generate(K::KIND.unwrap_or(Kind::Randomised)).map(Self::new)
    }

    /// Adds a random key, and gives its id. It is enabled, but encrypts nothing until
    /// it is made the primary.
    ///
    /// # Errors
    ///
    /// If the keyring is full or public, or the system has no randomness to give.
    pub fn add(&mut self) -> Result<u32, Error> {
        self.0.add()
    }

    /// As [`add`](Self::add), with a key that you already have. To open what
    /// [`Cipher`](crate::Cipher) or another library wrote with it, choose [`Prefix::Raw`].
    ///
    /// # Errors
    ///
    /// As `add`, or if this kind of keyring takes no key of that type and length.
    pub fn import(
        &mut self,
        key_type: KeyType,
        prefix: Prefix,
        key: &(impl AsRef<[u8]> + ?Sized),
    ) -> Result<u32, Error> {
        self.0.import(None, key_type, prefix, key.as_ref())
    }

    /// As [`import`](Self::import), under an id of your choice. Servers that each import
    /// one key must give it one id, or they do not find each other's values.
    ///
    /// # Errors
    ///
    /// As `import`, or if the id is taken.
    pub fn import_with_id(
        &mut self,
        id: u32,
        key_type: KeyType,
        prefix: Prefix,
        key: &(impl AsRef<[u8]> + ?Sized),
    ) -> Result<(), Error> {
        self.0.import(Some(id), key_type, prefix, key.as_ref()).map(drop)
    }
}

/// The life of a key. No call leaves a keyring that would not load again, and one that
/// fails changes nothing.
impl<K: KindType> KeyringOf<K> {
    /// Makes this key the one that encrypts.
    ///
    /// # Errors
    ///
    /// If it does not exist, is not enabled, or is of a type that only opens.
    pub fn make_primary(&mut self, id: u32) -> Result<(), Error> {
        self.0.make_primary(id)
    }

    /// Stops this key from decrypting, and keeps it so that you can change your mind.
    ///
    /// # Errors
    ///
    /// If it does not exist, is the primary, or is destroyed.
    pub fn disable(&mut self, id: u32) -> Result<(), Error> {
        self.0.set_status(id, Status::Disabled)
    }

    /// Lets this key decrypt again.
    ///
    /// # Errors
    ///
    /// If it does not exist, is destroyed, or has a type, length or version that this
    /// keyring cannot use.
    pub fn enable(&mut self, id: u32) -> Result<(), Error> {
        self.0.set_status(id, Status::Enabled)
    }

    /// Removes and wipes a key that is disabled. What was encrypted under it can then
    /// never be opened again.
    ///
    /// # Errors
    ///
    /// If it does not exist, or is still enabled.
    pub fn remove(&mut self, id: u32) -> Result<(), Error> {
        self.0.remove(id)
    }

    /// The id of the key that encrypts.
    #[must_use]
    pub fn primary(&self) -> u32 {
        self.0.primary().id()
    }

    /// The type of the keys that [`add`](Self::add) makes.
    #[must_use]
    pub fn new_key_type(&self) -> KeyType {
        self.0.kind.new_key_type()
    }

    /// All keys, in the order in which they were stored or added.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = KeyInfo> {
        self.0.list()
    }
}

/// Storing a keyring as a Tink keyset. Keys that are not enabled are kept as they are,
/// whatever their type. A keyset has at most 4,096 keys, and 4 MiB in each of its forms.
impl<K: KindType> KeyringOf<K> {
    /// Reads JSON with the keys in the clear. It may start with a byte-order mark.
    ///
    /// # Errors
    ///
    /// If the text is no keyset or is over a limit; or if it has no keys, a repeated id,
    /// no enabled primary, or an enabled key that this kind of keyring cannot use.
    pub fn from_cleartext_json(text: &str) -> Result<Self, Error> {
        Keyset::load(json::read::keyset(text)?, K::KIND).map(Self::new)
    }

    /// Reads the binary form with the keys in the clear.
    ///
    /// # Errors
    ///
    /// As [`from_cleartext_json`](Self::from_cleartext_json).
    pub fn from_cleartext_binary(bytes: &[u8]) -> Result<Self, Error> {
        Keyset::load(proto::Keyset::read_without_loss(bytes)?, K::KIND).map(Self::new)
    }

    /// Decrypts a keyset with the keyring `master`, and reads it.
    ///
    /// # Errors
    ///
    /// As [`Keyring::open`] if `master` or the associated data is wrong, and
    /// [`Error::InEnvelope`] if it is in a KMS envelope. Otherwise as [`from_cleartext_json`](Self::from_cleartext_json).
    pub fn from_encrypted(
        keyset: &EncryptedKeyset,
        master: &Keyring,
        associated_data: &[u8],
    ) -> Result<Self, Error> {
        Self::from_cleartext_binary(&keyset.decrypt(master, associated_data)?)
    }

    /// JSON with **the keys in the clear**.
    #[must_use]
    pub fn to_cleartext_json(&self) -> SecretText {
        json::write::keyset(&self.0.store())
    }

    /// The binary form with **the keys in the clear**.
    #[must_use]
    pub fn to_cleartext_binary(&self) -> SecretBytes {
        proto::encode_secret(&self.0.store())
    }

    /// Encrypts the keyset with the keyring `master`. Tink's default for the associated
    /// data is empty.
    ///
    /// # Errors
    ///
    /// If `master` cannot seal.
    pub fn to_encrypted(
        &self,
        master: &Keyring,
        associated_data: &[u8],
    ) -> Result<EncryptedKeyset, Error> {
        self.package_encrypted(master.seal(associated_data, &self.to_cleartext_binary())?)
    }

    /// As [`to_encrypted`](Self::to_encrypted), from the `ciphertext` that you made of
    /// [`to_cleartext_binary`](Self::to_cleartext_binary). [`EncryptedKeyset`] has an example.
    ///
    /// # Errors
    ///
    /// If the ciphertext is empty, is still a keyset in the clear, or is so long that the
    /// keyset would not load again.
    pub fn package_encrypted(&self, ciphertext: Vec<u8>) -> Result<EncryptedKeyset, Error> {
        EncryptedKeyset::package(SecretBytes::from_vec(ciphertext), &self.0.store())
    }
}

impl<K: KindType> fmt::Debug for KeyringOf<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(K::NAME).field("keys", &Vec::from_iter(self.keys())).finish()
    }
}

impl<K> zeroize::ZeroizeOnDrop for KeyringOf<K> {}
