//! `mrae verify`.

use std::io::{self, BufRead, Read};

use mrae::stream::{FileKey, Reader, Slots};

use crate::args::Verify;
use crate::discretion::FileArg;
use crate::failure::{self, About, Result};
use crate::files::{Input, check_not_secret};
use crate::secrets::Use;

pub fn verify(Verify { access, files }: &Verify) -> Result<()> {
    let (holders, secrets) = (access.load(Use::Opening)?, Vec::from_iter(access.files()));
    failure::for_each(files, |file: &FileArg| {
        check_not_secret(&secrets, file)?;
        let input = Input::open(file)?;
        let (slots, header) = Slots::read(&mut &input.file).about(&input.name)?;
        let key = holders.open(&slots, &header, access.context.as_bytes(), &input.name)?;
        verify_chunks(input.progress_bar(false).wrap_read(&input.file), key).about(&input.name)
    })
}

/// Reads `source` from its first chunk to its end.
pub fn verify_chunks(source: impl Read, key: FileKey) -> io::Result<()> {
    let mut reader = Reader::from_opener(source, key.into_opener());
    while let len @ 1.. = reader.fill_buf()?.len() {
        reader.consume(len);
    }
    Ok(())
}
