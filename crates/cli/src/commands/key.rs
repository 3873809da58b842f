//! `mrae key`.

use mrae::Error;
use mrae::keyring::{AnyKeyring, DeterministicKeyring, KeyInfo, Keyring, Prefix};

use crate::args::{KeyCommand, KeyringFile, OneKey};
use crate::discretion::FileArg;
use crate::failure::{About, Failure, Result, Status, tell};
use crate::files::{self, Destination, Input, Locked, check_distinct};
use crate::secrets::{KeyFile, MasterKey, keyset_json};

type Changed<T> = std::result::Result<T, Error>;

pub fn key(command: &KeyCommand) -> Result<()> {
    match command {
        KeyCommand::New { deterministic, keyring } => new(keyring, *deterministic),
        KeyCommand::List(keyring) => list(keyring),
        KeyCommand::Add(keyring) => add(keyring, AnyKeyring::add),
        KeyCommand::Promote(key) => change(key, AnyKeyring::make_primary),
        KeyCommand::Disable(key) => change(key, AnyKeyring::disable),
        KeyCommand::Enable(key) => change(key, AnyKeyring::enable),
        KeyCommand::Remove(key) => change(key, AnyKeyring::remove),
        KeyCommand::Import { keyring, source, id } => import(keyring, source, *id),
    }
}

fn new(args: &KeyringFile, is_deterministic: bool) -> Result<()> {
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
    let (master, output) = (MasterKey::load(&args.master)?, destination.open()?);
    // As after a shell's `>>`.
    if output.file().metadata().is_ok_and(|info| info.is_file() && info.len() > 0) {
        return exists();
    }
    output.check_private()?;
    let keyring = match is_deterministic {
        true => DeterministicKeyring::generate().and_then(DeterministicKeyring::into_kind),
        false => Keyring::generate().and_then(Keyring::into_kind),
    };
    output.write(
        keyring
            .and_then(|keyring| keyset_json(&keyring, master.as_ref()))
            .about(&output.name)?
            .as_bytes(),
    )?;
    output.commit()
}

fn load(input: &Input, master: Option<&MasterKey>) -> Result<AnyKeyring> {
    let file = KeyFile::read(input, master)?;
    MasterKey::check_used(master, [&file].into_iter())?;
    file.into_any_keyring()
}

/// Refuses to print into a file of keys, as `>>` with the wrong name would.
fn check_stdout(args: &KeyringFile) -> Result<()> {
    check_distinct(args.master.file.as_ref().as_slice(), &args.file, &FileArg::stdout())
}

fn list(args: &KeyringFile) -> Result<()> {
    check_stdout(args)?;
    let keyring = load(&Input::open(&args.file)?, MasterKey::load(&args.master)?.as_ref())?;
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
    let source = KeyFile::read(&Input::open(source)?, None)?;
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
    let master = MasterKey::load(&args.master)?;
    let locked = Locked::open(path, name).about(name)?;
    let mut keyring = load(&locked.input, master.as_ref())?;
    // No file is locked here, whichever key is at fault.
    let result =
        change(&mut keyring).about(name).map_err(|failure| failure.with(Status::Failed))?;
    let json = keyset_json(&keyring, master.as_ref()).about(name)?;
    Ok((result, locked.replace(json.as_bytes()).about(name)?.sync().about(name)))
}

fn change(key: &OneKey, change: fn(&mut AnyKeyring, u32) -> Changed<()>) -> Result<()> {
    publish(&key.keyring, |keyring| change(keyring, key.id))?.1
}
