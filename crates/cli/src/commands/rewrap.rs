//! `mrae rewrap`.

use std::io::BufReader;

use mrae::stream::{HEADER_LEN, Options};

use super::conversion::copy;
use super::head::Head;
use crate::args::Rewrap;
use crate::failure::{About, Failure, Result};
use crate::pipeline::BLOCK_LEN;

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
    let key = old.unwrap(&slots, &header, context, &input.name)?;
    output.write(&[new.wrap(&key, context)?.as_bytes(), &header].concat())?;

    let chunks = input.progress_bar(&output).wrap_read(&input.file);
    let len = copy(BufReader::with_capacity(BLOCK_LEN, chunks), &input.name, &output)?;
    // No chunk is opened, but a length that no whole stream has is plain to see.
    let options = Options::from_header(&header).about(&input.name)?;
    options.unverified_plaintext_len(HEADER_LEN as u64 + len).about(&input.name)?;
    output.commit()
}
