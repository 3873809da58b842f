//! One of Tink's HPKE keys for X-Wing: its stored form, its checks, and wrapping a key with it.
//!
//! A keyring holds only the stored form. Expanding it for each use takes about as long as the use, and
//! leaves one secret to wipe instead of many.

use alloc::vec::Vec;

use bytes::Bytes;
use hpke::aead::{AeadTag, AesGcm256};
use hpke::kdf::HkdfSha256;
use hpke::kem::XWingRejectNonContrib as XWing;
use hpke::{Deserializable, Kem, OpModeR, OpModeS, Serializable};
use prost::Message;

use super::kind::Kind;
use super::proto::{KeyData, encode_secret, secret_copy};
use super::{KeyFault, KeyType, Status};
use crate::memory::Key;
use crate::memory::stack::wiping_so_much_stack;

const ENCAPSULATED_LEN: usize = 1120;
/// The encapsulated secret, the key and its tag.
const WRAPPED_LEN: usize = ENCAPSULATED_LEN + 32 + 16;
/// The lattice code takes 63 KiB, or 147 unoptimised. A test checks that this is enough.
const STACK_DEPTH: usize = if cfg!(debug_assertions) { 256 << 10 } else { 96 << 10 };

/// Tink's numbers for X-Wing, HKDF-SHA-256 and AES-256-GCM.
const PARAMS: Params = Params { kem: 5, kdf: 1, aead: 2 };
const ASYMMETRIC_PRIVATE: i32 = 2;
const ASYMMETRIC_PUBLIC: i32 = 3;

#[derive(Clone, PartialEq, Message)]
struct Params {
    #[prost(int32, tag = "1")]
    kem: i32,
    #[prost(int32, tag = "2")]
    kdf: i32,
    #[prost(int32, tag = "3")]
    aead: i32,
}

#[derive(Message)]
#[prost(skip_debug)]
struct StoredPublic {
    #[prost(uint32, tag = "1")]
    version: u32,
    #[prost(message, optional, tag = "2")]
    params: Option<Params>,
    #[prost(bytes = "bytes", tag = "3")]
    key: Bytes,
}

#[derive(Message)]
#[prost(skip_debug)]
struct StoredPrivate {
    #[prost(uint32, tag = "1")]
    version: u32,
    #[prost(message, optional, tag = "2")]
    public: Option<StoredPublic>,
    #[prost(bytes = "bytes", tag = "3")]
    seed: Bytes,
}

/// The public half of a key of either type, and the seed of a private one.
fn halves(data: &KeyData) -> Result<(StoredPublic, Option<Bytes>), KeyFault> {
    let (version, public, seed) = if data.url() == KeyType::HpkePrivate.url() {
        let private = StoredPrivate::decode(data.value.clone()).or(Err(KeyFault::Malformed))?;
        (private.version, private.public, Some(private.seed))
    } else {
        (0, StoredPublic::decode(data.value.clone()).ok(), None)
    };
    let public = public.ok_or(KeyFault::Malformed)?;
    match version.max(public.version) {
        0 if public.params == Some(PARAMS) => Ok((public, seed)),
        0 => Err(KeyFault::WrongParameters),
        version => Err(KeyFault::WrongVersion(version)),
    }
}

fn public_of_seed(seed: &[u8]) -> Option<Vec<u8>> {
    wiping_so_much_stack::<STACK_DEPTH, _>(|| {
        Some(XWing::sk_to_pk(&Deserializable::from_bytes(seed).ok()?).to_bytes().to_vec())
    })
}

/// Whether X25519 gives zeros with this key's last 32 bytes, and so would add no secret.
fn has_low_order(public: &[u8]) -> bool {
    public.last_chunk().is_none_or(|&point| x25519_dalek::x25519([1; 32], point) == [0; 32])
}

/// Whether a keyring of that kind may hold this key.
pub(super) fn check(data: &KeyData, kind: Kind, status: Status) -> Result<(), KeyFault> {
    match (KeyType::from_url(data.url()), kind) {
        (found, _) if found == Some(kind.new_key_type()) => {}
        (Some(_), Kind::Public) => return Err(KeyFault::NotPublic),
        _ => return Err(KeyFault::WrongType),
    }
    if status == Status::Destroyed && data.value.is_empty() {
        return Ok(());
    }
    let (public, seed) = halves(data)?;
    match seed {
        Some(seed)
            if public_of_seed(&seed).ok_or(KeyFault::WrongLength(seed.len()))? != public.key =>
        {
            Err(KeyFault::MismatchedHalves)
        }
        Some(_) => Ok(()),
        None => match <XWing as Kem>::PublicKey::from_bytes(&public.key) {
            Err(hpke::HpkeError::IncorrectInputLength(_, len)) => Err(KeyFault::WrongLength(len)),
            Ok(_) if !has_low_order(&public.key) => Ok(()),
            _ => Err(KeyFault::InvalidPublicKey),
        },
    }
}

fn key_data(key_type: KeyType, material: i32, value: Bytes) -> KeyData {
    KeyData { key_material_type: Some(material), ..KeyData::of_type(key_type, value) }
}

/// `None` unless the seed has 32 bytes.
pub(super) fn from_seed(seed: &[u8]) -> Option<KeyData> {
    let public =
        StoredPublic { version: 0, params: Some(PARAMS), key: public_of_seed(seed)?.into() };
    let private = StoredPrivate { version: 0, public: Some(public), seed: secret_copy(seed) };
    Some(key_data(
        KeyType::HpkePrivate,
        ASYMMETRIC_PRIVATE,
        Bytes::from_owner(encode_secret(&private)),
    ))
}

/// `None` for a key that is destroyed. It is encoded anew, so it has no field that we have not checked.
pub(super) fn public_half(data: &KeyData) -> Option<KeyData> {
    let value = halves(data).ok()?.0.encode_to_vec();
    Some(key_data(KeyType::HpkePublic, ASYMMETRIC_PUBLIC, value.into()))
}

/// One message of HPKE, for a key that has passed [`check`].
pub(super) fn wrap(data: &KeyData, info: &[u8], key: &Key) -> Option<Vec<u8>> {
    let public = halves(data).ok()?.0;
    wiping_so_much_stack::<STACK_DEPTH, _>(|| {
        let (recipient, mut sealed) = (Deserializable::from_bytes(&public.key).ok()?, **key);
        let (encapsulated, tag) =
            hpke::single_shot_seal_inout_detached::<AesGcm256, HkdfSha256, XWing>(
                &OpModeS::Base,
                &recipient,
                info,
                sealed.as_mut_slice().into(),
                &[],
            )
            .ok()?;
        Some([&encapsulated.to_bytes()[..], &sealed, &tag.to_bytes()].concat())
    })
}

/// `None` if `wrapped` is not for this key and `info`.
pub(super) fn unwrap(data: &KeyData, info: &[u8], wrapped: &[u8]) -> Option<Key> {
    let (seed, wrapped) = (halves(data).ok()?.1?, <&[u8; WRAPPED_LEN]>::try_from(wrapped).ok()?);
    let (encapsulated, rest) = wrapped.split_at(ENCAPSULATED_LEN);
    let (sealed, tag) = rest.split_at(32);
    wiping_so_much_stack::<STACK_DEPTH, _>(|| {
        let mut key: [u8; 32] = sealed.try_into().ok()?;
        hpke::single_shot_open_inout_detached::<AesGcm256, HkdfSha256, XWing>(
            &OpModeR::Base,
            &Deserializable::from_bytes(&seed).ok()?,
            &Deserializable::from_bytes(encapsulated).ok()?,
            info,
            key.as_mut_slice().into(),
            &[],
            &AeadTag::from_bytes(tag).ok()?,
        )
        .ok()?;
        Key::try_from(&key[..]).ok()
    })
}
