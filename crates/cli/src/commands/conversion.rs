//! What the commands that turn one file into another do alike.

use crate::args::{Conversion, Parties};
use crate::discretion::FileArg;
use crate::failure::{Failure, Result};
use crate::files::{Destination, Input, Output, check_distinct};
use crate::secrets::{Holders, MasterKey};

impl Conversion {
    /// Checks all that can be checked before anything is written or asked for.
    pub fn begin<const N: usize>(
        &self,
        parties: [&Parties; N],
    ) -> Result<(Input, Output, [Holders; N])> {
        let secrets = parties.iter().flat_map(|parties| parties.files()).chain(&self.master.file);
        let output = self.output.clone().unwrap_or_else(FileArg::stdout);
        check_distinct(&Vec::from_iter(secrets), &self.input, &output)?;
        let destination = Destination::find(&output, self.force)?;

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

    /// Whether the user wrote `-o -`.
    pub fn names_stdout(&self) -> bool {
        self.output.as_ref().is_some_and(|output| output.path.is_none())
    }

    pub fn check_takes_ciphertext(&self, output: &Output) -> Result<()> {
        let is_insisted_on = self.force && self.output.is_some() && !self.names_stdout();
        if output.is_terminal() && !is_insisted_on {
            return Err(Failure::new(
                &output.name,
                "it is a terminal, and ciphertext is not text; name a file with -o",
            ));
        }
        Ok(())
    }
}
