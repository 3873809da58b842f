use std::fs;

use tempfile::TempDir;

use crate::staged::Staged;
use crate::{key_file, run};

/// A folder with a `key`, a `plain` file of several chunks, and its encryption `sealed`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        fs::write(folder.0.path().join("plain"), b"0123456789".repeat(20_000)).unwrap();
        folder.seal("keygen @key").unwrap();
        folder.seal("encrypt --key @key @plain @sealed").unwrap();
        folder
    }

    /// Runs a command line in which `@name` is a file in the folder.
    fn seal(&self, line: &str) -> Result<(), String> {
        let word = |word: &str| {
            word.strip_prefix('@').map_or(word.into(), |name| self.0.path().join(name).into())
        };
        run(line.split(' ').map(word)).map_err(|error| error.to_string())
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }
}

#[test]
fn round_trip() {
    let folder = Folder::new();
    folder.seal("encrypt -k @key -a mro6 -c label @plain @other").unwrap();
    assert!(folder.seal("decrypt -k @key @other @back").unwrap_err().contains("wrong context"));
    folder.seal("decrypt -k @key -c label @other @back").unwrap();
    assert_eq!(folder.read("back"), folder.read("plain"));
}

#[test]
fn overwrites_only_when_told() {
    let folder = Folder::new();
    let (key, plain) = (folder.read("key"), folder.read("plain"));
    assert!(folder.seal("keygen @key").unwrap_err().contains("--force"));
    assert!(folder.seal("encrypt -k @key @sealed @plain").unwrap_err().contains("--force"));
    assert!(folder.seal("encrypt -f -k @key @plain @key").unwrap_err().contains("key file"));
    assert!((folder.read("key"), folder.read("plain")) == (key, plain.clone()));
    folder.seal("decrypt -f -k @key @sealed @sealed").unwrap();
    assert_eq!(folder.read("sealed"), plain);
}

#[test]
fn one_file_under_two_names_is_recognised() {
    let folder = Folder::new();
    fs::hard_link(folder.0.path().join("key"), folder.0.path().join("alias")).unwrap();
    assert!(folder.seal("encrypt -k @key @alias @other").unwrap_err().contains("one input"));
    assert!(folder.seal("encrypt -f -k @key @plain @alias").unwrap_err().contains("key file"));
}

/// Both kinds of file: without a name where the system has those, and with a hidden one.
#[test]
fn staged_files_are_private_and_appear_only_when_committed() {
    for create in [Staged::create, Staged::create_named] {
        let folder = Folder::new();
        let (count, target) = (folder.count(), folder.0.path().join("new"));
        let staged = |text: &[u8]| {
            let mut staged = create(target.clone()).unwrap();
            std::io::Write::write_all(&mut staged.file, text).unwrap();
            staged
        };
        drop(staged(b"dropped"));
        assert_eq!(folder.count(), count);
        let late = staged(b"late");
        assert!(!target.exists());
        staged(b"first").commit(false).unwrap();
        assert_eq!(late.commit(false).unwrap_err().kind(), std::io::ErrorKind::AlreadyExists);
        assert_eq!(folder.read("new"), b"first");
        staged(b"second").commit(true).unwrap();
        assert_eq!((folder.read("new"), folder.count()), (b"second".to_vec(), count + 1));
        #[cfg(unix)]
        assert_eq!(
            std::os::unix::fs::MetadataExt::mode(&target.metadata().unwrap()) & 0o777,
            0o600
        );
    }
}

#[test]
fn a_failure_leaves_no_file_and_keeps_the_old_one() {
    let folder = Folder::new();
    fs::write(folder.0.path().join("cut"), &folder.read("sealed")[..150_000]).unwrap();
    let (count, plain) = (folder.count(), folder.read("plain"));
    assert!(
        folder.seal("decrypt -k @key @cut @back").unwrap_err().contains("authentication failed")
    );
    assert!(folder.seal("decrypt -f -k @key @cut @plain").is_err());
    assert!(folder.seal("decrypt -k @key @missing @back").unwrap_err().contains("missing"));
    assert!((folder.count(), folder.read("plain")) == (count, plain));
}

#[test]
fn key_files_may_come_from_any_editor() {
    let digits = "aB".repeat(32);
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{digits}\r\n").encode_utf16().flat_map(unit).collect()
    };
    let texts =
        [digits.to_uppercase(), format!("\u{feff}{digits}\r\n"), format!("\n\r\n  {digits}\t\n\n")];
    for bytes in texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
    {
        assert_eq!(key_file::parse(&bytes).as_deref(), Some(&[0xab; 32]));
    }
    for text in
        ["", &digits[2..], &format!("{digits}00"), &format!("{digits}\n{digits}"), &"xy".repeat(32)]
    {
        assert!(key_file::parse(text.as_bytes()).is_none());
    }
}
