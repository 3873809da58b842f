//! `mrae rewrap`.

use std::io::{self, BufRead, Read, Write};

use mrae::stream::Reader;

use super::head::Head;
use crate::args::Rewrap;
use crate::failure::{About, Failure, Result};
use crate::files::Output;

pub fn rewrap(rewrap: &Rewrap) -> Result<()> {
    let (args, new_parties) = (&rewrap.conversion, rewrap.new_parties());
    new_parties.check_count()?;
    let (input, output, [old, new]) = args.begin([&args.parties, &new_parties])?;
    args.check_takes_ciphertext(&output)?;

    let (Head { slots, header }, context) = (Head::read(&input)?, args.context.as_bytes());
    // The key of a bare stream opens other files too, so it must not be handed to new parties.
    let slots = slots.ok_or_else(|| {
        Failure::new(&input.name, "it has no key slots; decrypt it, and encrypt it again")
    })?;
    let (key, slots) = old.rewrap(&slots, &header, new, rewrap.others(), context, &input.name)?;
    output.write(&[slots.as_bytes(), &header].concat())?;

    // The copy may be about to replace the only good one, so every chunk is verified.
    let source =
        Copying { source: input.progress_bar(&output).wrap_read(&input.file), output: &output };
    let mut reader = Reader::after_header(source, &header, &key, context).about(&input.name)?;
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
