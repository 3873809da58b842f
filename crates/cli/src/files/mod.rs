//! Reading and writing files without losing or exposing anything.

mod descriptors;
mod identity;
mod input;
pub mod janitor;
mod output;
mod staged;

use std::path::Path;

pub use identity::Identity;
pub use input::Input;
pub use output::{Destination, Output};
pub use staged::Staged;

use crate::failure::{Failure, Result};

/// `None` stands for standard input or output.
pub fn unless_dash(path: &Path) -> Option<&Path> {
    (path.as_os_str() != "-").then_some(path)
}

/// What messages call an input.
pub fn input_name(path: &Path) -> String {
    unless_dash(path).map_or("standard input".into(), |path| path.display().to_string())
}

pub fn output_name(path: &Path) -> String {
    unless_dash(path).map_or("standard output".into(), |path| path.display().to_string())
}

pub fn stdout() -> Result<Output> {
    Destination::find("-".as_ref(), false)?.open()
}

pub fn print(text: &[u8]) -> Result<()> {
    let output = stdout()?;
    output.write(text)?;
    output.commit()
}

/// Refuses a command that would destroy what it reads, read its own output without end, or take a
/// secret and its data from one input.
pub fn check_distinct(secrets: &[&Path], input: &Path, output: &Path) -> Result<()> {
    let of_input = |path| unless_dash(path).map_or_else(Identity::of_stdin, Identity::of_path);
    let written = unless_dash(output).map_or_else(Identity::of_stdout, Identity::of_path);
    let (data, written) = (of_input(input), written.filter(|output| output.reads_back));
    let refuse = |path, why| Err(Failure::new(&input_name(path), why));
    if data.is_some() && data == written {
        return refuse(input, "it is both the input and the output; write to another file");
    }
    for &path in secrets {
        match of_input(path) {
            None => {}
            secret if secret == written => {
                return refuse(path, "it is a key file and also the output; write to another file");
            }
            secret if secret == data => {
                return refuse(
                    path,
                    "it is a key file and also the input; give the data in another file",
                );
            }
            Some(_) => {}
        }
    }
    Ok(())
}
