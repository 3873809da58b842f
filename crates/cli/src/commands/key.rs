//! `mrae key`.

use std::io::Write;

use mrae::Error;
use mrae::keyring::{
    AnyKeyring, DeterministicKeyring, KeyInfo, Keyring, Prefix, Private, PrivateKeyring,
};

use crate::args::{KeyCommand, KeyringFile, OneKey};
use crate::discretion::FileArg;
use crate::failure::{About, Failure, Result, Status, tell};
use crate::files::{self, Destination, Input, Locked, check_distinct};
use crate::secrets::{KeyFile, Masters};

type Changed<T> = std::result::Result<T, Error>;

pub fn key(command: &KeyCommand) -> Result<()> {
    match command {
        KeyCommand::New { deterministic, private, keyring } => {
            let generated = match (deterministic, private) {
                (true, _) => {
                    DeterministicKeyring::generate().and_then(DeterministicKeyring::into_kind)
                }
                (_, true) => PrivateKeyring::generate().and_then(PrivateKeyring::into_kind),
                _ => Keyring::generate().and_then(Keyring::into_kind),
            };
            new(keyring, &generated.about("the new key")?)
        }
        KeyCommand::Public { keyring, output, force } => {
            public(keyring, &output.clone().unwrap_or_else(FileArg::stdout), *force)
        }
        KeyCommand::List(keyring) => list(keyring),
        KeyCommand::Add(keyring) => add(keyring, AnyKeyring::add),
        KeyCommand::Promote(key) => change(key, AnyKeyring::make_primary),
        KeyCommand::Disable(key) => change(key, AnyKeyring::disable),
        KeyCommand::Enable(key) => change(key, AnyKeyring::enable),
        KeyCommand::Remove(key) => change(key, AnyKeyring::remove),
        KeyCommand::Import { keyring, source, id } => import(keyring, source, *id),
    }
}

fn new(args: &KeyringFile, keyring: &AnyKeyring) -> Result<()> {
    let file = if args.file.path.is_some() { args.file.clone() } else { FileArg::stdout() };
    let exists = || {
        let cause = "it exists, and may hold keys; choose another name, or use `mrae key add`";
        Err(Failure::new(&file.name, cause))
    };
    let destination = match Destination::find(&file, false) {
        Err(_) if file.path.as_ref().is_some_and(|path| path.is_file() || path.is_symlink()) => {
            return exists();
        }
        found => found?,
    };
    let (masters, output) = (Masters::load(&args.master)?, destination.open()?);
    // As after a shell's `>>`.
    if output.file().metadata().is_ok_and(|info| info.is_file() && info.len() > 0) {
        return exists();
    }
    output.check_private()?;
    output.write(&masters.protect_new(keyring, &output.name)?)?;
    output.commit()
}

fn load(args: &KeyringFile) -> Result<AnyKeyring> {
    Masters::with(&args.master, |masters| {
        KeyFile::read(&Input::open(&args.file)?, masters)?.into_keyring()
    })
}

fn public(args: &KeyringFile, output: &FileArg, force: bool) -> Result<()> {
    check_distinct(&Vec::from_iter(args.master.files()), &args.file, output)?;
    let destination = Destination::find(output, force)?;
    let private = load(args)?.into_kind::<Private>().map_err(|_| {
        Failure::new(
            &args.file.name,
            "it is not a private keyring; `mrae key new --private` makes one",
        )
    })?;
    let output = destination.open()?;
    output.write(private.public().to_cleartext_json().as_bytes())?;
    output.commit()
}

/// Refuses to print into a file of keys, as `>>` with the wrong name would.
fn check_stdout(args: &KeyringFile) -> Result<()> {
    check_distinct(&Vec::from_iter(args.master.files()), &args.file, &FileArg::stdout())
}

fn list(args: &KeyringFile) -> Result<()> {
    check_stdout(args)?;
    let keyring = load(args)?;
    let line = |key: KeyInfo| {
        let key_type = key.key_type.map_or("unknown".into(), |key_type| format!("{key_type:?}"));
        let [status, prefix] = [format!("{:?}", key.status), format!("{:?}", key.prefix)]
            .map(|word| word.to_lowercase());
        let line = format!(
            "{:<10}  {status:<9}  {key_type:<17}  {prefix:<7}  {}",
            key.id,
            if key.is_primary { "primary" } else { "" }
        );
        format!("{}\n", line.trim_end())
    };
    files::print(String::from_iter(keyring.keys().map(line)).as_bytes())
}

/// A change that gives the id of a new key, which is printed.
fn add(args: &KeyringFile, add: impl FnOnce(&mut AnyKeyring) -> Changed<u32>) -> Result<()> {
    check_stdout(args)?;
    let stdout = files::stdout()?;
    let (id, synced) = publish(args, add)?;
    let printed = stdout.write(format!("{id}\n").as_bytes()).and_then(|()| stdout.commit());
    synced.and(printed).inspect_err(|_| tell(&args.file.name, format!("key {id} was added")))
}

fn import(args: &KeyringFile, source: &FileArg, id: Option<u32>) -> Result<()> {
    check_distinct(&[], source, &FileArg::stdout())?;
    let source = KeyFile::read(&Input::open(source)?, &Masters::default())?;
    let key = source.bare_key().ok_or_else(|| {
        Failure::new(&source.name, "it is a keyring already; only hex digits are imported")
    })?;
    add(args, |keyring| {
        let key_type = keyring.new_key_type();
        match id {
            Some(id) => keyring.import_with_id(id, key_type, Prefix::Raw, key).map(|()| id),
            None => keyring.import(key_type, Prefix::Raw, key),
        }
    })
}

/// The result of a change that is in the file, and whether that is durable too.
fn publish<T>(
    args: &KeyringFile,
    change: impl FnOnce(&mut AnyKeyring) -> Changed<T>,
) -> Result<(T, Result<()>)> {
    let FileArg { path, name } = &args.file;
    let path = path.as_ref().ok_or_else(|| {
        Failure::new(name, "it cannot be changed; name the keyring's file").with(Status::Usage)
    })?;
    let masters = Masters::load(&args.master)?;
    let locked = Locked::open(path, name).about(name)?;
    let (mut keyring, protection) = KeyFile::read(&locked.input, &masters)?.into_parts()?;
    masters.check_used()?;
    // Status 3 is for a file that does not open, and this one has.
    let result =
        change(&mut keyring).about(name).map_err(|failure| failure.with(Status::Failed))?;

    let (content, staged) =
        (masters.protect(&keyring, &protection).about(name)?, locked.stage().about(name)?);
    staged.file().write_all(&content).about(name)?;
    Ok((result, locked.replace(staged, 0o640).about(name)?.sync().about(name)))
}

fn change(key: &OneKey, change: fn(&mut AnyKeyring, u32) -> Changed<()>) -> Result<()> {
    publish(&key.keyring, |keyring| change(keyring, key.id))?.1
}
