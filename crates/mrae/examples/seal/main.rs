//! Encrypts and decrypts files and pipes: `cargo run --release --example seal -- --help`.

mod identity;
mod key_file;
mod output;
mod signals;
mod staged;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use lexopt::{Arg, ValueExt};
use mrae::stream::{Options, Reader, Writer};
use zeroize::Zeroizing;

use crate::identity::Identity;
use crate::output::Destination;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
usage: seal keygen  [--force] [KEYFILE]
       seal encrypt [--force] --key KEYFILE [--context TEXT] [--algorithm NAME] [INPUT [OUTPUT]]
       seal decrypt [--force] --key KEYFILE [--context TEXT] [INPUT [OUTPUT]]

A file that is left out or given as - is standard input or output.

  -k, --key KEYFILE     a file with 64 hex digits, as keygen writes it
  -c, --context TEXT    binds the output to TEXT, which decrypt needs again
  -a, --algorithm NAME  aes256-gcm-siv (default), aes128-gcm-siv, aes128-riv, aes256-riv or mro6
  -f, --force           replace OUTPUT if it exists; a FIFO or a character device needs none

An output file appears only when it is complete. A pipe may get the authentic start of a damaged
stream before the error, so check the exit status.";

#[derive(Default)]
struct Args {
    words: Vec<PathBuf>,
    key: Option<PathBuf>,
    context: String,
    options: Options,
    force: bool,
    help: bool,
}

fn parse(args: impl IntoIterator<Item = OsString>) -> Result<Args> {
    let (mut parser, mut args) = (lexopt::Parser::from_args(args), Args::default());
    while let Some(arg) = parser.next()? {
        match arg {
            Arg::Short('k') | Arg::Long("key") => args.key = Some(parser.value()?.into()),
            Arg::Short('c') | Arg::Long("context") => args.context = parser.value()?.string()?,
            Arg::Short('a') | Arg::Long("algorithm") => {
                args.options = args.options.algorithm(parser.value()?.string()?.parse()?)?;
            }
            Arg::Short('f') | Arg::Long("force") => args.force = true,
            Arg::Short('h') | Arg::Long("help") => args.help = true,
            Arg::Value(word) => args.words.push(word.into()),
            _ => return Err(format!("{}\n{USAGE}", arg.unexpected()).into()),
        }
    }
    Ok(args)
}

/// Puts the file's name in front of an error.
fn about<E: std::fmt::Display>(path: &Path) -> impl Fn(E) -> String {
    move |error| format!("{}: {error}", path.display())
}

/// `None` stands for standard input or output.
fn unless_dash(path: &Path) -> Option<&Path> {
    (path.as_os_str() != "-").then_some(path)
}

/// Opens the input, with a progress bar if standard error is a terminal.
fn input(path: Option<&Path>) -> Result<impl Read + use<>> {
    let (source, len): (Box<dyn Read>, _) = match path {
        Some(path) => {
            let file = File::open(path).map_err(about(path))?;
            let len = file.metadata().ok().filter(|info| info.is_file()).map(|info| info.len());
            (Box::new(file), len)
        }
        None => (Box::new(io::stdin()), None),
    };
    let (bar, template) = match len {
        Some(len) => {
            (ProgressBar::new(len), "{wide_bar} {bytes}/{total_bytes} {bytes_per_sec} {eta}")
        }
        None => (ProgressBar::no_length(), "{spinner} {bytes} {bytes_per_sec}"),
    };
    Ok(bar
        .with_style(ProgressStyle::with_template(template)?)
        .with_finish(ProgressFinish::AndClear)
        .wrap_read(source))
}

/// As `io::copy`, but an error says which side failed.
fn copy(mut source: impl BufRead, sink: &mut dyn Write, [from, to]: [&Path; 2]) -> Result<()> {
    loop {
        let data = match source.fill_buf() {
            Ok([]) => return Ok(()),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            result => result.map_err(about(from))?,
        };
        let len = data.len();
        sink.write_all(data).map_err(about(to))?;
        source.consume(len);
    }
}

/// Refuses a command that would destroy what it reads, or read its own output without end.
fn check_distinct([key, from, to]: [Option<&Path>; 3], is_direct: bool) -> Result<()> {
    let [key, from] =
        [key, from].map(|path| path.map_or_else(Identity::of_stdin, Identity::of_path));
    let to = to.map_or_else(Identity::of_stdout, Identity::of_path).filter(|to| to.reads_back);
    if key.is_some() && key == from {
        Err("refusing to read the key and the data from one input".into())
    } else if to.is_some() && to == key {
        Err("refusing to write to the key file".into())
    } else if to.is_some() && to == from && is_direct {
        Err("refusing to write into the input; to replace it, name it as OUTPUT with --force"
            .into())
    } else {
        Ok(())
    }
}

fn transform(args: &Args, encrypt: bool, from: Option<&Path>, to: Option<&Path>) -> Result<()> {
    let key_name = args.key.as_deref().ok_or("--key KEYFILE is missing")?;
    let names =
        [from.unwrap_or("standard input".as_ref()), to.unwrap_or("standard output".as_ref())];
    let destination = Destination::find(to, args.force).map_err(about(names[1]))?;
    check_distinct([unless_dash(key_name), from, to], destination.is_direct())?;
    let key = match unless_dash(key_name) {
        Some(path) => key_file::read(File::open(path).map_err(about(path))?),
        None => key_file::read(io::stdin()),
    };
    let (key, context) = (key.map_err(about(key_name))?, args.context.as_bytes());

    let source = input(from)?;
    let mut output = destination.open().map_err(about(names[1]))?;
    if encrypt && output.is_terminal() && !(args.force && to.is_some()) {
        return Err("refusing to write ciphertext to a terminal; name an output file".into());
    }
    if encrypt {
        let mut writer = Writer::with_options(output.sink(), &key, context, args.options)
            .map_err(about(names[1]))?;
        copy(BufReader::with_capacity(1 << 16, source), &mut writer, names)?;
        writer.finish().map_err(about(names[1]))?;
    } else {
        copy(Reader::new(source, &key, context).map_err(about(names[0]))?, output.sink(), names)?;
    }
    Ok(output.commit().map_err(about(names[1]))?)
}

fn keygen(to: Option<&Path>, force: bool) -> Result<()> {
    let digits = Zeroizing::new(hex::encode(Zeroizing::new(mrae::generate_key::<32>()?)));
    let write = || {
        let mut output = Destination::find(to, force)?.open()?;
        writeln!(output.sink(), "{}", *digits)?;
        output.commit()
    };
    Ok(write().map_err(about(to.unwrap_or("standard output".as_ref())))?)
}

fn run(args: impl IntoIterator<Item = OsString>) -> Result<()> {
    let args = parse(args)?;
    if args.help {
        return Ok(writeln!(io::stdout(), "{USAGE}")?);
    }
    let file = |i: usize| args.words.get(i).and_then(|path| unless_dash(path));
    match (args.words.first().and_then(|word| word.to_str()), args.words.len()) {
        (Some("keygen"), ..=2) if args.key.is_none() => keygen(file(1), args.force),
        (Some(command @ ("encrypt" | "decrypt")), ..=3) => {
            transform(&args, command == "encrypt", file(1), file(2))
        }
        _ => Err(USAGE.into()),
    }
}

fn main() -> ExitCode {
    let Err(error) = run(std::env::args_os().skip(1)) else { return ExitCode::SUCCESS };
    eprintln!("seal: {error}");
    ExitCode::FAILURE
}
