//! The program from outside, through bash and GNU's tools. `MRAE_PROGRAM` names another copy to test instead.

#![cfg(target_os = "linux")]

mod discretion;
mod files;
mod in_place;
mod jobs;
mod keys;
mod public_keys;
mod rewrap;
mod streams;
mod terminal;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// Bytes in the file `plain`: several blocks, and a last chunk that is short.
const LEN: usize = 1_000_000;

/// A folder with the keyring `key`, the file `plain`, and its encryption `sealed`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("plain", Vec::from_iter((0..LEN).map(|i| (i % 251) as u8)));
        folder.run("mrae key new key; mrae encrypt -k key -o sealed plain");
        folder
    }

    fn shell(&self, script: &str) -> Command {
        let program = std::env::var_os("MRAE_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_mrae").into());
        let path = format!(
            "{}:{}",
            Path::new(&program).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        // Tests that run in the background or under `nohup` inherit ignored signals, which bash cannot undo.
        let mut shell = Command::new("env");
        shell.args(["--default-signal", "bash"]);
        // The limit on files stops a command that reads its own output.
        shell.args(["-euc", &format!("set -o pipefail; umask 022; ulimit -f 50000\n{script}")]);
        shell.current_dir(&self.0).env("PATH", path);
        shell
    }

    /// The status, and what went to standard output and standard error.
    fn outcome(&self, script: &str) -> (Option<i32>, String, String) {
        let output = self.shell(script).stdin(Stdio::null()).output().unwrap();
        let [out, error] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        (output.status.code(), out, error)
    }

    /// Runs a script that must succeed in silence, and gives its output.
    #[track_caller]
    fn run(&self, script: &str) -> String {
        let (status, out, error) = self.outcome(script);
        assert_eq!((status, &*error), (Some(0), ""), "{script}");
        out
    }

    /// Runs a script that must fail so, and leave every file as it was.
    #[track_caller]
    fn fails(&self, status: i32, words: &str, script: &str) {
        let before = self.contents();
        let (found, _, error) = self.outcome(script);
        assert!(found == Some(status) && error.contains(words), "{script}: {found:?} {error}");
        assert!(self.contents() == before, "{script} changed a file");
    }

    /// Runs a script that must succeed, as a user whom permissions bind. Root becomes `nobody` for it.
    #[track_caller]
    fn run_unprivileged(&self, script: &str) -> String {
        self.write("script", script);
        self.run(
            r#"cp "$(command -v mrae)" .; as=
               if [[ $(id -u) == 0 ]]; then chown -R 65534:65534 .; as='setpriv --reuid=65534 --regid=65534 --clear-groups'; fi
               PATH=$PWD:$PATH $as bash -euo pipefail script"#,
        )
    }

    fn contents(&self) -> std::collections::BTreeMap<PathBuf, Option<Vec<u8>>> {
        let paths = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (path.clone(), path.is_file().then(|| fs::read(path).unwrap()))).collect()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    /// Writes `name` as a copy of `sealed` with a bit changed at each of these offsets.
    fn damage(&self, name: &str, offsets: &[usize]) {
        let mut bytes = self.read("sealed");
        offsets.iter().for_each(|&at| bytes[at] ^= 1);
        self.write(name, bytes);
    }
}
