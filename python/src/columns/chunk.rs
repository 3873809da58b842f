//! One Arrow array of any layout, read cell by cell.
//!
//! Nothing has checked what comes through Arrow's C interface, so no offset or index in it is trusted.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_buffer::{ArrowNativeType, ToByteSlice};
use arrow_data::{ArrayData, ByteView, MAX_INLINE_VIEW_LEN};
use arrow_schema::DataType;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use super::buffer::Buffer;

/// What the cells of a column are for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Values,
    /// These may be integers too, which count as their decimal text.
    AssociatedData,
}

pub struct Chunk {
    data: ArrayData,
    layout: Layout,
}

enum Layout {
    Null,
    /// Offsets of 32 bits into one buffer.
    Small,
    Large,
    Views,
    Fixed(usize),
    Integers(ReadInteger),
    /// Indexes into those values.
    Dictionary(ReadInteger, Box<Chunk>),
}

type ReadInteger = fn(&ArrayData, usize) -> Option<i128>;

fn reader_of(data_type: &DataType) -> Option<ReadInteger> {
    fn read<T: ArrowNativeType + Into<i128>>(data: &ArrayData, index: usize) -> Option<i128> {
        data.buffer::<T>(0).get(index).map(|&number| number.into())
    }
    Some(match data_type {
        DataType::Int8 => read::<i8>,
        DataType::Int16 => read::<i16>,
        DataType::Int32 | DataType::Decimal32(_, 0) => read::<i32>,
        DataType::Int64 | DataType::Decimal64(_, 0) => read::<i64>,
        DataType::UInt8 => read::<u8>,
        DataType::UInt16 => read::<u16>,
        DataType::UInt32 => read::<u32>,
        DataType::UInt64 => read::<u64>,
        // DuckDB's HUGEINT.
        DataType::Decimal128(_, 0) => read::<i128>,
        _ => return None,
    })
}

pub fn malformed() -> PyErr {
    PyValueError::new_err("the Arrow array points outside its buffers")
}

fn wrong_type(data_type: &DataType, purpose: Purpose) -> PyErr {
    PyTypeError::new_err(match purpose {
        Purpose::Values => format!("one column of binary or text is needed, not {data_type}"),
        Purpose::AssociatedData => {
            format!(
                "associated data must be one column of binary, text or integers, not {data_type}"
            )
        }
    })
}

impl Chunk {
    pub fn nulls(len: usize) -> Self {
        Self { data: ArrayData::new_null(&DataType::Null, len), layout: Layout::Null }
    }

    pub fn new(array: &ArrayRef, purpose: Purpose) -> PyResult<Self> {
        let layout = match array.data_type() {
            // A table of one column, which is all that DuckDB can give, stands for that column.
            DataType::Struct(fields) if fields.len() == 1 && array.null_count() == 0 => {
                return Self::new(array.as_struct().column(0), purpose);
            }
            DataType::Struct(_) => return Err(wrong_type(array.data_type(), purpose)),
            DataType::Null => Layout::Null,
            // Readers of CSV guess some type for a column without values.
            _ if array.null_count() == array.len() => Layout::Null,
            DataType::Binary | DataType::Utf8 => Layout::Small,
            DataType::LargeBinary | DataType::LargeUtf8 => Layout::Large,
            DataType::BinaryView | DataType::Utf8View => Layout::Views,
            DataType::FixedSizeBinary(width) => Layout::Fixed(width.as_usize()),
            DataType::Dictionary(index_type, _) => Layout::Dictionary(
                reader_of(index_type).ok_or_else(malformed)?,
                Box::new(Self::new(array.as_any_dictionary().values(), purpose)?),
            ),
            other => match reader_of(other) {
                Some(read) if purpose == Purpose::AssociatedData => Layout::Integers(read),
                _ => return Err(wrong_type(other, purpose)),
            },
        };
        Ok(Self { data: array.to_data(), layout })
    }

    pub fn len(&self) -> usize {
        self.data.len()
    }

    /// The bytes of all its cells, where the layout tells that at a glance.
    pub fn packed_len(&self) -> Option<usize> {
        fn span<O: ArrowNativeType>(data: &ArrayData) -> Option<usize> {
            let offsets = data.buffer::<O>(0);
            offsets.get(data.len())?.to_usize()?.checked_sub(offsets.first()?.to_usize()?)
        }
        let len = match self.layout {
            Layout::Small => span::<i32>(&self.data),
            Layout::Large => span::<i64>(&self.data),
            _ => None,
        };
        len.filter(|&len| len <= self.data.buffers()[1].len())
    }

    pub fn is_text(&self) -> bool {
        match &self.layout {
            Layout::Dictionary(_, values) => values.is_text(),
            Layout::Null => false,
            _ => self.data.data_type().is_string(),
        }
    }

    /// Copies cells from number `first` on, until `buffer` has so many `rows` or at least so many
    /// `bytes`. It must have neither yet.
    pub fn copy(
        &self,
        first: usize,
        rows: usize,
        bytes: usize,
        buffer: &mut Buffer,
    ) -> PyResult<()> {
        let end = self.len().min(first + (rows - buffer.len()));
        match self.layout {
            Layout::Small => return self.copy_packed::<i32>(first, end, bytes, buffer),
            Layout::Large => return self.copy_packed::<i64>(first, end, bytes, buffer),
            _ => {}
        }
        let mut digits = itoa::Buffer::new();
        for index in first..end {
            buffer.push(self.cell(index, &mut digits).ok_or_else(malformed)?)?;
            if buffer.bytes().len() >= bytes {
                break;
            }
        }
        Ok(())
    }

    /// Neighbours in one buffer take one copy.
    fn copy_packed<O: ArrowNativeType + Into<i64>>(
        &self,
        first: usize,
        end: usize,
        bytes: usize,
        buffer: &mut Buffer,
    ) -> PyResult<()> {
        // Our own copy, since another thread could change the offsets after we have checked them.
        let offsets = self.data.buffer::<O>(0).get(first..=end).ok_or_else(malformed)?;
        let mut offsets = Vec::from_iter(offsets.iter().map(|&offset| offset.into()));
        if offsets[0] < 0 || !offsets.is_sorted() {
            return Err(malformed());
        }
        let room = bytes - buffer.bytes().len();
        let fitting = offsets.partition_point(|&end| ((end - offsets[0]) as usize) < room);
        offsets.truncate(fitting + 1);
        let (start, end) = (offsets[0] as usize, offsets[offsets.len() - 1] as usize);
        let values = self.data.buffers()[1].get(start..end).ok_or_else(malformed)?;
        let nulls = self.data.nulls().map(|nulls| nulls.slice(first, offsets.len() - 1));
        buffer.extend(values, &offsets, nulls.as_ref())
    }

    /// The outer `None` is for an array that is malformed, and the inner one for a null.
    fn cell<'a>(&'a self, index: usize, digits: &'a mut itoa::Buffer) -> Option<Option<&'a [u8]>> {
        let data = &self.data;
        if index >= data.len() {
            return None;
        }
        let value = match &self.layout {
            Layout::Null => return Some(None),
            _ if data.is_null(index) => return Some(None),
            Layout::Small => self.packed::<i32>(index)?,
            Layout::Large => self.packed::<i64>(index)?,
            Layout::Views => {
                let raw = data.buffer::<u128>(0).get(index)?;
                match ByteView::from(*raw) {
                    ByteView { length: length @ ..=MAX_INLINE_VIEW_LEN, .. } => {
                        &raw.to_byte_slice()[4..][..length as usize]
                    }
                    ByteView { length, buffer_index, offset, .. } => data.buffers()[1..]
                        .get(buffer_index as usize)?
                        .get(offset as usize..)?
                        .get(..length as usize)?,
                }
            }
            Layout::Fixed(width) => {
                data.buffers()[0].get((data.offset() + index) * width..)?.get(..*width)?
            }
            Layout::Integers(read) => digits.format(read(data, index)?).as_bytes(),
            Layout::Dictionary(read, values) => {
                return values.cell(read(data, index)?.try_into().ok()?, digits);
            }
        };
        Some(Some(value))
    }

    fn packed<O: ArrowNativeType>(&self, index: usize) -> Option<&[u8]> {
        let [start, end] = *self.data.buffer::<O>(0).get(index..)?.first_chunk()?;
        self.data.buffers()[1].get(start.to_usize()?..end.to_usize()?)
    }
}
