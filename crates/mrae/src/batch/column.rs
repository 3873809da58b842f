//! Many values, of which some may be absent.

use alloc::vec::Vec;
use core::fmt;

use crate::base::Error;

/// The values of a batch, of which some may be absent, as SQL's `NULL` is.
///
/// They may lie one after another in a buffer, as in Arrow's arrays of binary data or text: value
/// `i` is `bytes[offsets[i]..offsets[i + 1]]`.
///
/// ```
/// use mrae::Column;
/// # let cipher = mrae::Cipher::new(mrae::Algorithm::Aes256GcmSiv, &mrae::Key::generate()?)?;
///
/// let names = Column::new(b"AdaGraceEdsger", &[0, 3, 8, 14])?;
/// let sealed = cipher.seal_column(b"users.name", names)?;
/// assert_eq!(sealed.offsets(), [0, 31, 64, 98]);
///
/// let opened = cipher.open_column(b"users.name", sealed.as_column())?;
/// assert_eq!((opened.as_bytes()?, opened.offsets()), (&b"AdaGraceEdsger"[..], &[0, 3, 8, 14][..]));
/// # Ok::<(), mrae::Error>(())
/// ```
///
/// Or they are collected from wherever they lie, without being copied. An absent value stays absent,
/// in its place. Nothing authenticates that: whoever can write to the store can remove a value.
///
/// ```
/// # let cipher = mrae::Cipher::new(mrae::Algorithm::Aes256GcmSiv, &mrae::Key::generate()?)?;
/// let sealed = cipher.seal_column(b"users.phone", [None, Some("555 0100")].into_iter().collect())?;
/// let opened = cipher.open_column(b"users.phone", sealed.values().collect())?;
/// assert!(opened.values().eq([Ok(None), Ok(Some(&b"555 0100"[..]))]));
/// # Ok::<(), mrae::Error>(())
/// ```
#[derive(Clone)]
pub struct Column<'a> {
    values: Values<'a>,
    /// A bitmap in which the bits of absent values are clear, and the number of the first value's bit.
    validity: Option<(&'a [u8], usize)>,
}

/// Of offsets there is at least one, and they rise within the bytes.
#[derive(Clone)]
enum Values<'a> {
    Small(&'a [u8], &'a [i32]),
    Large(&'a [u8], &'a [i64]),
    /// Those without bytes are absent, since no ciphertext is empty.
    Ciphertexts(&'a [u8], &'a [i64]),
    Listed(Vec<Option<&'a [u8]>>),
}

fn check<T: Copy + Into<i64>>(bytes: &[u8], offsets: &[T]) -> Result<(), Error> {
    let (mut least, most) = (0, bytes.len() as i64);
    let wrong = offsets.iter().position(|&offset| {
        !(core::mem::replace(&mut least, offset.into())..=most).contains(&offset.into())
    });
    wrong
        .or(offsets.is_empty().then_some(0))
        .map_or(Ok(()), |position| Err(Error::Offset(position)))
}

/// Value `index` of a buffer, for offsets that have been checked.
#[inline]
pub(super) fn value_at<'a>(
    bytes: &'a [u8],
    offsets: &[impl Copy + Into<i64>],
    index: usize,
) -> &'a [u8] {
    &bytes[offsets[index].into() as usize..offsets[index + 1].into() as usize]
}

impl<'a> Column<'a> {
    /// From offsets of 32 bits, one more than there are values. The first need not be zero.
    ///
    /// # Errors
    ///
    /// If there is no offset, or one is negative, below the one before it, or past `bytes`.
    pub fn new(bytes: &'a [u8], offsets: &'a [i32]) -> Result<Self, Error> {
        check(bytes, offsets)?;
        Ok(Self { values: Values::Small(bytes, offsets), validity: None })
    }

    /// The same from offsets of 64 bits, as in Arrow's large arrays.
    ///
    /// # Errors
    ///
    /// As [`Self::new`].
    pub fn large(bytes: &'a [u8], offsets: &'a [i64]) -> Result<Self, Error> {
        check(bytes, offsets)?;
        Ok(Self { values: Values::Large(bytes, offsets), validity: None })
    }

    /// Marks as absent each value whose bit is clear in Arrow's validity bitmap. The first value has
    /// bit number `first_bit`, counted from the lowest bit of the first byte. Values that were absent
    /// stay so.
    ///
    /// # Errors
    ///
    /// If the bitmap is too short.
    pub fn with_validity(self, bitmap: &'a [u8], first_bit: usize) -> Result<Self, Error> {
        if first_bit.saturating_add(self.len()).div_ceil(8) > bitmap.len() {
            return Err(Error::Bitmap);
        }
        // A column has room for one bitmap, so what an earlier one says goes into a list.
        let values = match self.validity {
            Some(_) => Values::Listed((0..self.len()).map(|index| self.get(index)).collect()),
            None => self.values,
        };
        Ok(Self { values, validity: Some((bitmap, first_bit)) })
    }

    #[inline]
    pub(super) fn of_ciphertexts(bytes: &'a [u8], offsets: &'a [i64]) -> Self {
        Self { values: Values::Ciphertexts(bytes, offsets), validity: None }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        match &self.values {
            Values::Small(_, offsets) => offsets.len() - 1,
            Values::Large(_, offsets) | Values::Ciphertexts(_, offsets) => offsets.len() - 1,
            Values::Listed(list) => list.len(),
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> Option<&'a [u8]> {
        let value = match &self.values {
            Values::Small(bytes, offsets) => value_at(bytes, offsets, index),
            Values::Large(bytes, offsets) => value_at(bytes, offsets, index),
            Values::Ciphertexts(bytes, offsets) => {
                Some(value_at(bytes, offsets, index)).filter(|value| !value.is_empty())?
            }
            Values::Listed(list) => list[index]?,
        };
        let is_present = self.validity.is_none_or(|(bitmap, first)| {
            bitmap[(first + index) / 8] >> ((first + index) % 8) & 1 == 1
        });
        is_present.then_some(value)
    }
}

impl<'a, T: AsRef<[u8]> + ?Sized> FromIterator<Option<&'a T>> for Column<'a> {
    fn from_iter<I: IntoIterator<Item = Option<&'a T>>>(values: I) -> Self {
        let list = values.into_iter().map(|value| value.map(T::as_ref)).collect();
        Self { values: Values::Listed(list), validity: None }
    }
}

impl<'a, T: AsRef<[u8]> + ?Sized> FromIterator<&'a T> for Column<'a> {
    fn from_iter<I: IntoIterator<Item = &'a T>>(values: I) -> Self {
        values.into_iter().map(Some).collect()
    }
}

impl fmt::Debug for Column<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Column").field("len", &self.len()).finish_non_exhaustive()
    }
}

/// The associated data of a [`Column`]. The calls take bytes or another column, and convert them.
#[derive(Clone, Debug)]
pub enum AssociatedData<'a> {
    /// The same for every value, such as the column's name.
    Shared(&'a [u8]),
    /// One for each value, such as the key of its row. It may be absent only where the value is.
    Each(Column<'a>),
}

impl<'a, T: AsRef<[u8]> + ?Sized> From<&'a T> for AssociatedData<'a> {
    fn from(bytes: &'a T) -> Self {
        Self::Shared(bytes.as_ref())
    }
}

impl<'a> From<Column<'a>> for AssociatedData<'a> {
    fn from(column: Column<'a>) -> Self {
        Self::Each(column)
    }
}
