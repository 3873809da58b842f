//! What the commands that turn one file into another do alike.

use std::io::{self, BufRead};

use crate::args::{Conversion, Parties};
use crate::failure::{About, Failure, Result};
use crate::files::{Destination, Input, Output, check_distinct, unless_dash};
use crate::secrets::{Holders, MasterKey};

impl Conversion {
    /// Checks all that can be checked before anything is written or asked for.
    pub fn begin<const N: usize>(
        &self,
        parties: [&Parties; N],
    ) -> Result<(Input, Output, [Holders; N])> {
        let secrets =
            parties.iter().flat_map(|parties| parties.files()).chain(self.master.file.as_deref());
        check_distinct(&Vec::from_iter(secrets), &self.input, &self.output)?;
        let destination = Destination::find(&self.output, self.force)?;

        let master = MasterKey::load(&self.master)?;
        let holders = parties.iter().map(|parties| Holders::load(parties, master.as_ref()));
        let holders = holders.collect::<Result<Vec<_>>>()?;
        MasterKey::check_used(
            master.as_ref(),
            holders.iter().flat_map(|holders| &holders.key_files),
        )?;
        Ok((
            Input::open(&self.input)?,
            destination.open()?,
            holders.try_into().ok().expect("one for each"),
        ))
    }

    pub fn check_takes_ciphertext(&self, output: &Output) -> Result<()> {
        if output.is_terminal() && !(self.force && unless_dash(&self.output).is_some()) {
            return Err(Failure::new(
                &output.name,
                "it is a terminal, and ciphertext is not text; name a file with -o",
            ));
        }
        Ok(())
    }
}

/// As `io::copy`, but an error says which side failed.
pub fn copy(mut source: impl BufRead, source_name: &str, output: &Output) -> Result<u64> {
    let mut copied = 0;
    loop {
        let data = match source.fill_buf() {
            Ok([]) => return Ok(copied),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            result => result.about(source_name)?,
        };
        let len = data.len();
        output.write(data)?;
        source.consume(len);
        copied += len as u64;
    }
}
