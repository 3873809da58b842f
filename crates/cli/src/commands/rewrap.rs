//! `mrae rewrap`.

use std::io::{self, BufRead, Read, Write};

use mrae::stream::{Reader, Slots};

use crate::args::Rewrap;
use crate::failure::{About, Result};
use crate::files::Output;

pub fn rewrap(rewrap: &Rewrap) -> Result<()> {
    let (args, new_parties) = (&rewrap.conversion, rewrap.new_parties());
    new_parties.check_count()?;
    let (input, output, [old, new]) = args.begin([&args.parties, &new_parties])?;
    args.check_takes_ciphertext(&output)?;

    let (slots, header) = Slots::read(&mut &input.file).about(&input.name)?;
    let context = args.context.as_bytes();
    let (key, slots) = old.rewrap(&slots, &header, new, rewrap.others(), context, &input.name)?;
    output.write(&[slots.as_bytes(), &header].concat())?;

    // The copy may be about to replace the only good one, so every chunk is verified.
    let source =
        Copying { source: input.progress_bar(&output).wrap_read(&input.file), output: &output };
    let mut reader = Reader::from_opener(source, key.into_opener());
    while let len @ 1.. = reader.fill_buf().about(output.or_else_blame(&input.name))?.len() {
        reader.consume(len);
    }
    output.commit()
}

/// A source that also writes to the output all that is read from it.
struct Copying<'a, R> {
    source: R,
    output: &'a Output,
}

impl<R: Read> Read for Copying<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.source.read(buffer)?;
        self.output.write_all(&buffer[..len]).map(|()| len)
    }
}
