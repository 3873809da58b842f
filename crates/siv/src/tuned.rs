//! The named algorithms: AES on our own back ends.

use aead::consts::{U0, U16, U32, U64};
use mrae_primitives::internal::{Buf, Job, RoundKeys, Single};
use mrae_primitives::{Backend, impl_aead, impl_batch, impl_keyed, with_aes, with_narrow_aes};

use crate::fields::{FieldsError, field_methods};
use crate::s2v::Subkeys;
use crate::siv::{Keys, LIMITS, both_directions};
use crate::{Tag, lanes};

/// AES with `KEYS` round keys.
#[derive(Clone)]
struct Tuned<const KEYS: usize> {
    keys: Keys<RoundKeys<KEYS>>,
    backend: Backend,
}

impl<const KEYS: usize> Tuned<KEYS> {
    fn new(key: &[u8], backend: Backend) -> Self {
        let (mac, stream) = key.split_at(key.len() / 2);
        let (mac, stream) = (RoundKeys::new(mac, backend), RoundKeys::new(stream, backend));
        let subkeys = with_narrow_aes!(backend, |cpu| Subkeys::new(cpu, &mac));
        Self { keys: Keys { mac, stream, subkeys }, backend }
    }

    fn encrypt_body_with_fields(&self, fields: &[&[u8]], mut buf: Buf<'_>) -> Tag {
        with_aes!(self.backend, |cpu| self.keys.encrypt_body(cpu, fields, buf.reborrow()))
    }

    fn decrypt_body_with_fields(
        &self,
        fields: &[&[u8]],
        mut buf: Buf<'_>,
        tag: &Tag,
    ) -> aead::Result<()> {
        with_aes!(self.backend, |cpu| self.keys.decrypt_body(cpu, fields, buf.reborrow(), tag))
    }

    fn crypt_batch(&self, jobs: &mut [Job<'_>], single: Single<'_>) {
        with_aes!(self.backend, |cpu| lanes::crypt(cpu, &self.keys, jobs, single));
    }

    both_directions!();
}

macro_rules! algorithm {
    ($(#[$doc:meta])* $name:ident, $key_size:ty, $keys:literal, $nonce_size:ty $(, $methods:ident!)?) => {
        $(#[$doc])*
        #[doc = mrae_primitives::example!(cipher "mrae_siv", $name)]
        #[derive(Clone)]
        pub struct $name(Tuned<$keys>);

        impl_keyed!($name, $key_size, |key, backend| Self(Tuned::new(key, backend)));
        impl_aead!([] $name, nonce: $nonce_size, tag: U16, Prefix, LIMITS);
        impl_batch!($name);

        $(impl $name {
            $methods!();
        })?
    };
}

algorithm! {
    /// Deterministic AES-128-SIV (RFC 5297): a 32-byte key, no nonce, and a 16-byte tag in front.
    Aes128Siv, U32, 11, U0, field_methods!
}

algorithm! {
    /// Deterministic AES-256-SIV (RFC 5297): a 64-byte key, no nonce, and a 16-byte tag in front.
    Aes256Siv, U64, 15, U0, field_methods!
}

algorithm! {
    /// AES-128-SIV with a 16-byte nonce as its last field: a 32-byte key, and a 16-byte tag in front.
    Aes128SivAead, U32, 11, U16
}

algorithm! {
    /// AES-256-SIV with a 16-byte nonce as its last field: a 64-byte key, and a 16-byte tag in front.
    Aes256SivAead, U64, 15, U16
}
