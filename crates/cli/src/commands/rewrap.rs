//! `mrae rewrap`: copying files under their new slots.

use std::io::{self, Read, Write};

use mrae::stream::{FileKey, Slots};

use super::change::Change;
use super::verify::verify_chunks;
use crate::args::Rewrap;
use crate::discretion::{FileArg, passphrase_hint};
use crate::failure::{self, About, Failure, Result, Status, tell};
use crate::files::{Input, Locked, check_not_secret};

pub fn rewrap(args: &Rewrap) -> Result<()> {
    let new_parties = args.new_parties();
    new_parties.check_count()?;
    let secrets = Vec::from_iter(args.access.files().chain(new_parties.files()));
    match &args.inputs[..] {
        _ if args.in_place => in_place(args, &secrets),
        [] => to_output(args, &secrets, &FileArg::stdin()),
        [input] => to_output(args, &secrets, input),
        _ => {
            let hint = passphrase_hint().map(|hint| format!("; {hint}")).unwrap_or_default();
            let cause = format!("several files need --in-place{hint}");
            Err(Failure::new("the command line", cause).with(Status::Usage))
        }
    }
}

fn to_output(args: &Rewrap, secrets: &[&FileArg], input: &FileArg) -> Result<()> {
    let destination = args.target.find(secrets.iter().copied(), input)?;
    let change = Change::load(args)?;
    let (input, output) = (Input::open(input)?, destination.open()?);
    args.target.check_takes_ciphertext(&output)?;

    let (slots, header) = Slots::read(&mut &input.file).about(&input.name)?;
    if let Some(missing) = args.drop.iter().find(|name| !name.is_among(&slots)) {
        return Err(Failure::new(
            &input.name,
            format!("it has no slot for {missing}; `mrae inspect` lists them"),
        ));
    }
    let (key, slots) = change.new_slots(&slots, &header, &input.name)?;
    let copied = copy(&input, key, &[slots.as_bytes(), &header].concat(), &output);
    copied.about(output.or_else_blame(&input.name))?;
    output.commit()
}

fn in_place(args: &Rewrap, secrets: &[&FileArg]) -> Result<()> {
    let change = Change::load(args)?;
    change.ask_for_new_passphrase()?;
    let mut never_seen = args.drop.clone();
    failure::for_each(&args.inputs, |file| {
        check_not_secret(secrets, file)?;
        let (name, refusal) = (&file.name, "it cannot be changed in place; name a file");
        let path =
            file.path.as_ref().ok_or_else(|| Failure::new(name, refusal).with(Status::Usage))?;
        let locked = Locked::open(path, name).about(name)?;
        let (slots, header) = Slots::read(&mut &locked.input.file).about(name)?;
        never_seen.retain(|dropped| !dropped.is_among(&slots));
        if change.is_done(&slots, &header)? {
            return Ok(());
        }
        let (key, slots) = change.new_slots(&slots, &header, name)?;
        let staged = locked.stage().about(name)?;
        copy(&locked.input, key, &[slots.as_bytes(), &header].concat(), staged.file())
            .about(name)?;
        locked.replace(staged, 0o777).and_then(|published| published.sync()).about(name)
    })?;
    // It is no failure, since a second run finds just this. But a mistyped id would look the same.
    never_seen.iter().for_each(|name| tell("--drop", format!("no file has a slot for {name}")));
    Ok(())
}

/// Writes `head`, and then the rest of `input`. That may be about to be replaced, so each chunk is verified.
fn copy(input: &Input, key: FileKey, head: &[u8], mut output: impl Write) -> io::Result<()> {
    output.write_all(head)?;
    verify_chunks(Copying { source: input.progress_bar(false).wrap_read(&input.file), output }, key)
}

/// A source that also writes to the output all that is read from it.
struct Copying<R, W> {
    source: R,
    output: W,
}

impl<R: Read, W: Write> Read for Copying<R, W> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.source.read(buffer)?;
        self.output.write_all(&buffer[..len]).map(|()| len)
    }
}
