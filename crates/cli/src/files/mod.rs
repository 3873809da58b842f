//! Reading and writing files without losing or exposing anything.

mod descriptors;
mod identity;
mod input;
pub mod janitor;
mod locked;
mod output;
mod text_only;

use identity::Identity;
pub use input::Input;
pub use locked::Locked;
pub(crate) use output::{Destination, Output};

use crate::discretion::FileArg;
use crate::failure::{Failure, Result};

pub fn stdout() -> Result<Output> {
    Destination::find(&FileArg::stdout(), false)?.open()
}

pub fn print(text: &[u8]) -> Result<()> {
    let output = stdout()?;
    output.write(text)?;
    output.commit()
}

/// Refuses a command that would destroy what it reads, read its own output without end, or take a
/// secret and its data from one input.
pub fn check_distinct(secrets: &[&FileArg], input: &FileArg, output: &FileArg) -> Result<()> {
    let of_input =
        |arg: &FileArg| arg.path.as_deref().map_or_else(Identity::of_stdin, Identity::of_path);
    let written = output.path.as_deref().map_or_else(Identity::of_stdout, Identity::of_path);
    let (data, written) = (of_input(input), written.filter(|output| output.reads_back));
    let refuse = |arg: &FileArg, why| Err(Failure::new(&arg.name, why));
    if data.is_some() && data == written {
        return refuse(input, "it is both the input and the output; write to another file");
    }
    for &arg in secrets {
        match of_input(arg) {
            None => {}
            secret if secret == written => {
                return refuse(arg, "it is a key file and also the output; write to another file");
            }
            secret if secret == data => {
                return refuse(
                    arg,
                    "it is a key file and also the input; give the data in another file",
                );
            }
            Some(_) => {}
        }
    }
    Ok(())
}
