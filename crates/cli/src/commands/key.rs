//! `mrae key`.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use mrae::Error;
use mrae::keyring::{DeterministicKeyring, KeyInfo, KeyType, Keyring, Prefix};

use crate::args::{KeyCommand, KeyringFile};
use crate::failure::{About, Failure, Result, Status, tell};
use crate::files::{
    self, Destination, Identity, Input, Staged, check_distinct, input_name, output_name,
};
use crate::secrets::{AnyKeyring, KeyFile, MasterKey, either};

type Changed<T> = std::result::Result<T, Error>;

pub fn key(command: &KeyCommand) -> Result<()> {
    match command {
        KeyCommand::New { deterministic, keyring } => new(keyring, *deterministic),
        KeyCommand::List(keyring) => list(keyring),
        KeyCommand::Add(keyring) => add(keyring, |any| either!(any, keyring => keyring.add())),
        KeyCommand::Promote(key) => {
            change(&key.keyring, |any| either!(any, keyring => keyring.make_primary(key.id)))
        }
        KeyCommand::Disable(key) => {
            change(&key.keyring, |any| either!(any, keyring => keyring.disable(key.id)))
        }
        KeyCommand::Enable(key) => {
            change(&key.keyring, |any| either!(any, keyring => keyring.enable(key.id)))
        }
        KeyCommand::Remove(key) => {
            change(&key.keyring, |any| either!(any, keyring => keyring.remove(key.id)))
        }
        KeyCommand::Import { keyring, source, id } => import(keyring, source, *id),
    }
}

fn new(args: &KeyringFile, is_deterministic: bool) -> Result<()> {
    let exists = || {
        let cause = "it exists, and may hold keys; choose another name, or use `mrae key add`";
        Err(Failure::new(&output_name(&args.path), cause))
    };
    let destination = match Destination::find(&args.path, false) {
        Err(_) if args.path.is_file() || args.path.is_symlink() => return exists(),
        found => found?,
    };
    let (master, output) = (MasterKey::load(&args.master)?, destination.open()?);
    // As after a shell's `>>`.
    if output.file().metadata().is_ok_and(|info| info.is_file() && info.len() > 0) {
        return exists();
    }
    output.check_private()?;
    let keyring = match is_deterministic {
        true => DeterministicKeyring::generate().map(AnyKeyring::Deterministic),
        false => Keyring::generate().map(AnyKeyring::Randomised),
    };
    output.write(
        keyring
            .and_then(|keyring| keyring.to_json(master.as_ref()))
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
    check_distinct(args.master.file.as_deref().as_slice(), &args.path, "-".as_ref())
}

fn list(args: &KeyringFile) -> Result<()> {
    check_stdout(args)?;
    let keyring = load(&Input::open(&args.path)?, MasterKey::load(&args.master)?.as_ref())?;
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
    files::print(
        either!(&keyring, keyring => String::from_iter(keyring.keys().map(line))).as_bytes(),
    )
}

/// A change that gives the id of a new key, which is printed.
fn add(args: &KeyringFile, add: impl FnOnce(&mut AnyKeyring) -> Changed<u32>) -> Result<()> {
    check_stdout(args)?;
    let stdout = files::stdout()?;
    let id = change(args, add)?;
    stdout.write(format!("{id}\n").as_bytes()).and_then(|()| stdout.commit()).inspect_err(|_| {
        tell(&input_name(&args.path), format!("key {id} was added"));
    })
}

fn import(args: &KeyringFile, source: &Path, id: Option<u32>) -> Result<()> {
    check_distinct(&[], source, "-".as_ref())?;
    let source = KeyFile::read(&Input::open(source)?, None)?;
    let key = source.bare_key().ok_or_else(|| {
        Failure::new(&source.name, "it is a keyring already; only hex digits are imported")
    })?;
    add(args, |any| {
        let key_type = match any {
            AnyKeyring::Randomised(_) => KeyType::AesGcmSiv,
            AnyKeyring::Deterministic(_) => KeyType::AesSiv,
        };
        either!(any, keyring => match id {
            Some(id) => keyring.import_with_id(id, key_type, Prefix::Raw, key).map(|()| id),
            None => keyring.import(key_type, Prefix::Raw, key),
        })
    })
}

/// Replaces the file in one durable step, and under a lock, so that of two changes neither is lost.
fn change<T>(args: &KeyringFile, change: impl FnOnce(&mut AnyKeyring) -> Changed<T>) -> Result<T> {
    let name = input_name(&args.path);
    if files::unless_dash(&args.path).is_none() {
        return Err(Failure::new(&name, "it cannot be changed; name the keyring's file")
            .with(Status::Usage));
    }
    let master = MasterKey::load(&args.master)?;
    let (file, target) = lock(&args.path).about(&name)?;
    let locked = Input { file, name: name.clone() };
    let mut keyring = load(&locked, master.as_ref())?;
    let result = change(&mut keyring).about(&name)?;

    let json = keyring.to_json(master.as_ref()).about(&name)?;
    let replace = || {
        let mut staged = Staged::create(target)?;
        #[cfg(unix)]
        keep_owner(&locked, &staged)?;
        staged.file.write_all(json.as_bytes())?;
        staged.commit(true)
    };
    replace().about(&name).map(|()| result)
}

/// If root rotates a service's keys, the service must still be able to read them.
#[cfg(unix)]
fn keep_owner(old: &Input, new: &Staged) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let info = old.file.metadata()?;
    if info.mode() & 0o044 == 0o040 {
        tell(
            &old.name,
            "its group could read it, and now only its owner can; `chmod g+r` shares it again",
        );
        _ = fchown(&new.file, None, Some(info.gid()));
    }
    fchown(&new.file, Some(info.uid()), None)
}

/// The file, locked until it is closed, and its path with no links in it.
fn lock(path: &Path) -> io::Result<(File, PathBuf)> {
    let target = path.canonicalize()?;
    if !target.is_file() {
        return Err(io::Error::other(
            "only a regular file can be changed; name the keyring's file",
        ));
    }
    loop {
        let file = File::open(&target)?;
        file.lock()?;
        // Whoever held the lock before us may have put another file in its place.
        if Identity::of_file(&file) == Identity::of_path(&target) {
            return Ok((file, target));
        }
    }
}
