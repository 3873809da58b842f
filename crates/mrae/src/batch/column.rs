//! Many values in one buffer.

use core::fmt;

use crate::Error;

/// Values that lie one after another in a buffer, as in Arrow's arrays of binary data or text: value
/// `i` is `bytes[offsets[i]..offsets[i + 1]]`.
///
/// ```
/// use mrae::Column;
/// # let cipher = mrae::Cipher::new(mrae::Algorithm::Aes256GcmSiv, &mrae::generate_key::<32>()?)?;
///
/// let names = Column::new(b"AdaGraceEdsger", &[0, 3, 8, 14])?;
/// let sealed = cipher.seal_column(b"users.name", names)?;
/// assert_eq!(sealed.offsets(), [0, 31, 64, 98]);
///
/// let opened = cipher.open_column(b"users.name", sealed.as_column())?;
/// assert_eq!((opened.as_bytes()?, opened.offsets()), (&b"AdaGraceEdsger"[..], &[0, 3, 8, 14][..]));
/// # Ok::<(), mrae::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Column<'a> {
    bytes: &'a [u8],
    offsets: Offsets<'a>,
}

/// There is at least one, and they rise within the bytes.
#[derive(Clone, Copy)]
enum Offsets<'a> {
    Small(&'a [i32]),
    Large(&'a [i64]),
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

impl<'a> Column<'a> {
    /// From offsets of 32 bits, one more than there are values. The first need not be zero.
    ///
    /// # Errors
    ///
    /// If there is no offset, or one is negative, below the one before it, or past `bytes`.
    pub fn new(bytes: &'a [u8], offsets: &'a [i32]) -> Result<Self, Error> {
        check(bytes, offsets).map(|()| Self { bytes, offsets: Offsets::Small(offsets) })
    }

    /// The same from offsets of 64 bits, as in Arrow's large arrays.
    ///
    /// # Errors
    ///
    /// As [`Self::new`].
    pub fn large(bytes: &'a [u8], offsets: &'a [i64]) -> Result<Self, Error> {
        check(bytes, offsets).map(|()| Self::of_output(bytes, offsets))
    }

    #[inline]
    pub(super) fn of_output(bytes: &'a [u8], offsets: &'a [i64]) -> Self {
        Self { bytes, offsets: Offsets::Large(offsets) }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        match self.offsets {
            Offsets::Small(offsets) => offsets.len() - 1,
            Offsets::Large(offsets) => offsets.len() - 1,
        }
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> &'a [u8] {
        &self.bytes[match self.offsets {
            Offsets::Small(offsets) => offsets[index] as usize..offsets[index + 1] as usize,
            Offsets::Large(offsets) => offsets[index] as usize..offsets[index + 1] as usize,
        }]
    }
}

impl fmt::Debug for Column<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Column").field("len", &self.len()).finish_non_exhaustive()
    }
}

/// The associated data of a [`Column`]. The calls take bytes or another column, and convert them.
#[derive(Clone, Copy, Debug)]
pub enum AssociatedData<'a> {
    /// The same for every value, such as the column's name.
    Shared(&'a [u8]),
    /// One for each value, such as the key of its row.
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
