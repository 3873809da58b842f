//! What the commands that turn one file into another do alike.

use crate::args::{Access, Conversion, Target};
use crate::discretion::FileArg;
use crate::failure::{Failure, Result};
use crate::files::{Destination, Input, Output, check_distinct};
use crate::secrets::{Holders, Masters, Use};

impl Access {
    pub fn files(&self) -> impl Iterator<Item = &FileArg> {
        self.parties.files().chain(self.master.files())
    }

    pub fn load(&self, purpose: Use) -> Result<Holders> {
        Masters::with(&self.master, |masters| Holders::load(&self.parties, masters, purpose))
    }
}

impl Conversion {
    /// Checks all that can be checked before anything is written.
    pub fn begin(&self, purpose: Use) -> Result<(Input, Output, Holders)> {
        let destination = self.target.find(self.access.files(), &self.input)?;
        let holders = self.access.load(purpose)?;
        Ok((Input::open(&self.input)?, destination.open()?, holders))
    }
}

impl Target {
    /// The output, unless it is one of the files that the command reads.
    pub fn find<'a>(
        &self,
        secrets: impl Iterator<Item = &'a FileArg>,
        input: &FileArg,
    ) -> Result<Destination> {
        let output = self.output.clone().unwrap_or_else(FileArg::stdout);
        check_distinct(&Vec::from_iter(secrets), input, &output)?;
        Destination::find(&output, self.force)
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
