//! The `mrae` program: a thin layer over the library, which spends its own code on files and terminals.

mod args;
mod commands;
mod discretion;
mod failure;
mod files;
mod pipeline;
mod secrets;

use std::process::ExitCode;

use clap::Parser;

use crate::args::Command;
use crate::failure::{Failure, Result, Status};
use crate::files::janitor;

fn run() -> Result<()> {
    if let Some(leftover) = janitor::assignment() {
        return janitor::serve(&leftover).map_err(|error| Failure::new("the janitor", error));
    }
    match Command::try_parse() {
        Ok(Command::Encrypt(args)) => commands::encrypt(&args),
        Ok(Command::Decrypt(args)) => commands::decrypt(&args),
        Ok(Command::Verify(args)) => commands::verify(&args),
        Ok(Command::Rewrap(args)) => commands::rewrap(&args),
        Ok(Command::Inspect(args)) => commands::inspect(&args),
        Ok(Command::Key(command)) => commands::key(&command),
        Ok(Command::Completions { shell }) => commands::completions(shell),
        Ok(Command::Man) => commands::man(),
        Err(error) if error.use_stderr() => {
            Err(Failure::usage(&discretion::without_secrets(error)))
        }
        Err(help) => files::print(help.render().to_string().as_bytes()),
    }
}

fn main() -> ExitCode {
    let status = run().map_or_else(Failure::report, |()| Status::Done);
    ExitCode::from(status as u8)
}
