//! The batch calls of [`KeyWrap`].

use alloc::vec::Vec;
use core::ops::Range;

use aead::Payload;
use mrae_primitives::internal::BatchMode;

use super::KeyWrap;
use super::fields::append_field;
use crate::base::Algorithm;
use crate::batch::requests::{Input, without_nonces};
use crate::batch::{DecryptedBatch, EncryptedBatch, Front};

/// Items with their fields encoded, all in one buffer.
struct Encoded<'a> {
    fields: Vec<u8>,
    items: Vec<(Range<usize>, &'a [u8])>,
}

impl<'a> Encoded<'a> {
    fn new<F: IntoIterator<Item: AsRef<[u8]>>>(
        items: impl IntoIterator<Item = (F, &'a [u8])>,
    ) -> Self {
        let items = items.into_iter();
        let mut fields = Vec::with_capacity(32 * items.size_hint().0.min(1 << 10));
        let encode = |(own, input): (F, _)| {
            let start = fields.len();
            own.into_iter().for_each(|field| append_field(&mut fields, field.as_ref()));
            (start..fields.len(), input)
        };
        Self { items: items.map(encode).collect(), fields }
    }

    fn input(&self) -> impl Input {
        without_nonces(
            self.items.iter().map(|(range, msg)| Payload { msg, aad: &self.fields[range.clone()] }),
        )
    }
}

/// Many values in one call, which for short ones is about twice as fast as a loop. Each item is its
/// fields and then its bytes.
///
/// ```
/// # let wrap = mrae::KeyWrap::new(&*mrae::Key::generate()?);
/// let (tenants, keys) = (["north", "south"], [[1; 32], [2; 32]]);
/// let fields = tenants.map(|tenant| [tenant, "signing key"]);
/// let wrapped = wrap.wrap_batch(fields.iter().zip(keys.iter().map(|key| &key[..])));
/// let unwrapped = wrap.unwrap_batch(fields.iter().zip(wrapped.iter()));
/// assert_eq!(unwrapped.iter().collect::<Result<Vec<_>, _>>()?, keys);
/// # Ok::<(), mrae::Error>(())
/// ```
impl KeyWrap {
    /// As [`wrap`](Self::wrap) on each item.
    #[must_use]
    pub fn wrap_batch<'a, F: IntoIterator<Item: AsRef<[u8]>>>(
        &self,
        items: impl IntoIterator<Item = (F, &'a [u8])>,
    ) -> EncryptedBatch {
        let mut output = EncryptedBatch::default();
        self.wrap_batch_into(items, &mut output);
        output
    }

    /// As [`wrap_batch`](Self::wrap_batch), in the buffers of an earlier `output`.
    pub fn wrap_batch_into<'a, F: IntoIterator<Item: AsRef<[u8]>>>(
        &self,
        items: impl IntoIterator<Item = (F, &'a [u8])>,
        output: &mut EncryptedBatch,
    ) {
        let (facts, encoded) = (Algorithm::ZaeDeoxysKey256.facts(), Encoded::new(items));
        let result =
            output.fill(facts, &|jobs| self.0.crypt_batch(jobs), Front::default(), encoded.input());
        result.expect("memory for the output");
    }

    /// As [`unwrap`](Self::unwrap) on each item. An item that does not unwrap fails alone.
    #[must_use]
    pub fn unwrap_batch<'a, F: IntoIterator<Item: AsRef<[u8]>>>(
        &self,
        items: impl IntoIterator<Item = (F, &'a [u8])>,
    ) -> DecryptedBatch {
        let mut output = DecryptedBatch::default();
        self.unwrap_batch_into(items, &mut output);
        output
    }

    /// As [`unwrap_batch`](Self::unwrap_batch), in the buffers of an earlier `output`.
    pub fn unwrap_batch_into<'a, F: IntoIterator<Item: AsRef<[u8]>>>(
        &self,
        items: impl IntoIterator<Item = (F, &'a [u8])>,
        output: &mut DecryptedBatch,
    ) {
        let (facts, encoded) = (Algorithm::ZaeDeoxysKey256.facts(), Encoded::new(items));
        let result = output.fill(facts, &|jobs| self.0.crypt_batch(jobs), 0, encoded.input());
        result.expect("memory for the output");
    }
}
