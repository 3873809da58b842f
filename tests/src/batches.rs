//! What must hold for any batch, as the suite and the fuzzer check it: it equals the single calls.

use aead::Payload;
use mrae::{Cipher, Column, Error};
use mrae_primitives::internal::WithBackend;
use mrae_primitives::{BatchError, BatchItem};

use crate::{Aead, Backend};

/// The inputs for one item. `data` is a message or a ciphertext with its tag.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Item {
    pub nonce: Vec<u8>,
    pub aad: Vec<u8>,
    pub data: Vec<u8>,
}

impl Item {
    /// As the batch calls take it.
    pub fn request(&self) -> (&[u8], Payload<'_, '_>) {
        (&self.nonce, Payload { msg: &self.data, aad: &self.aad })
    }
}

/// A `BatchItem` without its type.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Detached<'a> {
    pub nonce: &'a [u8],
    pub aad: &'a [u8],
    pub buffer: &'a mut [u8],
    pub tag: Vec<u8>,
    pub is_authentic: bool,
}

/// The calls in place.
#[allow(missing_docs)]
pub trait InPlace {
    fn encrypt(&self, items: &mut [Detached<'_>]) -> Result<(), BatchError>;
    fn decrypt(&self, items: &mut [Detached<'_>]) -> Result<(), BatchError>;
}

macro_rules! with_lanes {
    ($($name:literal, $type:ty;)+) => {
        /// The algorithms that have lane kernels.
        pub const WITH_LANES: &[&str] = &[$($name),+];

        /// The calls in place, if the algorithm has them.
        pub fn in_place(name: &str, key: &[u8], backend: Backend) -> Option<Box<dyn InPlace>> {
            match name {
                $($name => Some(Box::new(<$type>::with_backend(key.try_into().unwrap(), backend))),)+
                _ => None,
            }
        }

        $(impl InPlace for $type {
            fn encrypt(&self, items: &mut [Detached<'_>]) -> Result<(), BatchError> {
                typed(items, |items| self.encrypt_batch_in_place(items))
            }

            fn decrypt(&self, items: &mut [Detached<'_>]) -> Result<(), BatchError> {
                typed(items, |items| self.decrypt_batch_in_place(items))
            }
        })+
    };
}

with_lanes! {
    "aes128-gcm-siv", mrae_gcm_siv::Aes128GcmSiv;
    "aes256-gcm-siv", mrae_gcm_siv::Aes256GcmSiv;
    "aes128-siv", mrae_siv::Aes128Siv;
    "aes256-siv", mrae_siv::Aes256Siv;
    "aes128-siv-aead", mrae_siv::Aes128SivAead;
    "aes256-siv-aead", mrae_siv::Aes256SivAead;
    "zae-deoxys-key256", mrae_zmac::ZaeDeoxysKey256;
}

fn typed<A: aead::AeadCore>(
    items: &mut [Detached<'_>],
    call: impl FnOnce(&mut [BatchItem<'_, A>]) -> Result<(), BatchError>,
) -> Result<(), BatchError> {
    let mut typed = Vec::from_iter(items.iter_mut().map(|item| {
        let (nonce, tag) = (item.nonce.try_into().unwrap(), item.tag[..].try_into().unwrap());
        BatchItem::with_tag(nonce, item.aad, item.buffer, tag)
    }));
    let result = call(&mut typed);
    let ends =
        Vec::from_iter(typed.into_iter().map(|item| (item.tag.to_vec(), item.is_authentic())));
    for (item, end) in items.iter_mut().zip(ends) {
        (item.tag, item.is_authentic) = end;
    }
    result
}

/// Describes `buffers`, which belong to `items`, with these tags.
pub fn detached<'a>(
    items: &'a [Item],
    buffers: impl IntoIterator<Item = &'a mut [u8]>,
    tag: impl Fn(&Item) -> Vec<u8>,
) -> Vec<Detached<'a>> {
    let describe = |(item, buffer): (&'a Item, _)| Detached {
        nonce: &item.nonce,
        aad: &item.aad,
        buffer,
        tag: tag(item),
        is_authentic: false,
    };
    items.iter().zip(buffers).map(describe).collect()
}

/// One key of one algorithm on one back end.
#[allow(missing_debug_implementations)]
pub struct Subject {
    aead: Aead,
    backend: Backend,
    cipher: Cipher,
    in_place: Option<Box<dyn InPlace>>,
}

impl Subject {
    /// Sets up the key.
    pub fn new(aead: &Aead, key: &[u8], backend: Backend) -> Self {
        let cipher = Cipher::with_backend(aead.name.parse().unwrap(), key, backend).unwrap();
        Self { aead: *aead, backend, cipher, in_place: in_place(aead.name, key, backend) }
    }

    /// Encrypts valid `items` in every way, and gives the ciphertexts as items.
    pub fn check_encryption(&self, items: &[Item]) -> Vec<Item> {
        let (name, backend) = (self.aead.name, self.backend);
        let single = |item: &Item| self.cipher.encrypt(&item.nonce, &item.aad, &item.data).unwrap();
        let expected = Vec::from_iter(items.iter().map(single));
        let batch = self.cipher.encrypt_batch(items.iter().map(Item::request)).unwrap();
        assert!(batch.iter().eq(&expected), "{name} on {backend}");

        if let Some(in_place) = &self.in_place {
            let mut buffers = Vec::from_iter(items.iter().map(|item| item.data.clone()));
            let buffers = buffers.iter_mut().map(Vec::as_mut_slice);
            let mut batch = detached(items, buffers, |_| vec![0xee; self.aead.tag_len]);
            in_place.encrypt(&mut batch).unwrap();
            for (item, expected) in batch.iter().zip(&expected) {
                assert!(
                    (&*item.buffer, &*item.tag) == self.aead.split(expected),
                    "{name} on {backend}"
                );
            }
        }
        items.iter().zip(expected).map(|(item, data)| Item { data, ..item.clone() }).collect()
    }

    /// Decrypts any `items` in every way, and gives the results.
    pub fn check_decryption(&self, items: &[Item]) -> Vec<Result<Vec<u8>, Error>> {
        let single = |item: &Item| self.cipher.decrypt(&item.nonce, &item.aad, &item.data);
        let expected = Vec::from_iter(items.iter().map(single));
        let batch = self.cipher.decrypt_batch(items.iter().map(Item::request)).unwrap();
        let results = batch.iter().map(|result| result.map(<[u8]>::to_vec));
        assert!(results.eq(expected.iter().cloned()), "{} on {}", self.aead.name, self.backend);
        self.check_column(items);

        if let Some(in_place) = &self.in_place {
            // The types of this call rule out the other items.
            let fits = |item: &Item| {
                item.nonce.len() == self.aead.nonce_len && item.data.len() >= self.aead.tag_len
            };
            let (items, expected): (Vec<_>, Vec<_>) = items
                .iter()
                .cloned()
                .zip(expected.iter().cloned())
                .filter(|(item, _)| fits(item))
                .unzip();
            self.check_decryption_in_place(&**in_place, &items, &expected);
        }
        expected
    }

    /// The same items as a column, each with its nonce in front.
    fn check_column(&self, items: &[Item]) {
        fn lay_out(values: &[Vec<u8>]) -> (Vec<u8>, Vec<i64>) {
            let mut offsets = vec![0];
            values
                .iter()
                .for_each(|value| offsets.push(offsets[offsets.len() - 1] + value.len() as i64));
            (values.concat(), offsets)
        }
        if self.aead.nonce_len == 0 {
            return;
        }
        let (aads, values): (Vec<_>, Vec<_>) = items
            .iter()
            .map(|item| (item.aad.clone(), [&item.nonce[..], &item.data].concat()))
            .unzip();
        let laid = [&aads, &values].map(|values| lay_out(values));
        let [aad, column] =
            laid.each_ref().map(|(bytes, offsets)| Column::large(bytes, offsets).unwrap());
        let pairs = aads.iter().zip(&values);
        let expected = pairs.map(|(aad, value)| self.cipher.open(aad, value));
        let batch = self.cipher.open_column(aad, column).unwrap();
        assert!(batch.iter().map(|result| result.map(<[u8]>::to_vec)).eq(expected));
    }

    fn check_decryption_in_place(
        &self,
        in_place: &dyn InPlace,
        items: &[Item],
        expected: &[Result<Vec<u8>, Error>],
    ) {
        let body = |item: &Item| self.aead.split(&item.data).0.to_vec();
        let mut buffers = Vec::from_iter(items.iter().map(body));
        let buffers = buffers.iter_mut().map(Vec::as_mut_slice);
        let mut batch = detached(items, buffers, |item| self.aead.split(&item.data).1.to_vec());
        let result = in_place.decrypt(&mut batch);

        let count = expected.iter().filter(|result| result.is_err()).count();
        let first = expected.iter().position(Result::is_err);
        assert_eq!(result.err(), first.map(|first| BatchError::Authentication { first, count }));
        for ((after, item), expected) in batch.iter().zip(items).zip(expected) {
            assert_eq!(after.is_authentic, expected.is_ok());
            let content = expected.clone().unwrap_or_else(|_| body(item));
            assert!(*after.buffer == content, "{} on {}", self.aead.name, self.backend);
        }
    }
}
