//! The start of an encrypted file.

use std::io::Read;

use mrae::stream::{self, HEADER_LEN, Slots};

use crate::failure::{About, Result};
use crate::files::Input;

pub struct Head {
    /// `None` for a bare stream.
    pub slots: Option<Slots>,
    pub header: [u8; HEADER_LEN],
}

impl Head {
    /// It leaves the input at the first chunk.
    pub fn read(input: &Input) -> Result<Self> {
        // Either kind of file has at least so many bytes before that chunk.
        let (mut start, file) = (Vec::new(), &input.file);
        file.take(HEADER_LEN as u64).read_to_end(&mut start).about(&input.name)?;
        if Slots::split(&start) == Err(stream::Error::NoSlots) {
            let header = start.try_into().or(Err(stream::Error::ShortHeader)).about(&input.name)?;
            return Ok(Self { slots: None, header });
        }
        let (slots, header) = Slots::read(&mut start.as_slice().chain(file)).about(&input.name)?;
        Ok(Self { slots: Some(slots), header })
    }
}
