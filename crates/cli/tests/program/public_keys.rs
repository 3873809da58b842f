//! Public keys, and key files under a passphrase.

use crate::Folder;

/// With the private keyring `restore` under the passphrase in `word`, and its public one `backups`.
fn with_key_pair() -> Folder {
    let folder = Folder::new();
    folder.run(
        "echo word >word; echo other >other
         mrae key new --private --master-passphrase-file word restore
         mrae key public --master-passphrase-file word restore >backups",
    );
    folder
}

#[test]
fn a_public_key_writes_and_only_its_private_key_opens() {
    let folder = with_key_pair();
    let shown = folder.run(
        "mrae key new --private second; mrae key public second -o second.pub
         mrae encrypt -k backups -k second.pub -o out plain
         mrae decrypt -k restore --master-passphrase-file word out | cmp - plain
         mrae verify -k second out
         mrae inspect out; mrae inspect --json out; mrae key list backups",
    );
    assert!(
        ["opens with: public key ", r#""kind": "public_key""#, "HpkePublic"]
            .iter()
            .all(|part| shown.contains(part))
    );
    folder.fails(3, "a public key opens nothing", "mrae decrypt -k backups out");
    folder.fails(1, "a public keyring makes no keys", "mrae key add backups");
    folder.fails(1, "not a private keyring", "mrae key public key");
    folder.fails(1, "both the input and the output", "mrae key public -fo second second");
    folder.fails(1, "a master keyring must be", "mrae key new --master backups new");
}

#[test]
fn a_key_file_under_a_passphrase_stays_under_it() {
    let folder = with_key_pair();
    let under = "--master-passphrase-file word";
    assert_eq!(
        folder
            .run(&format!(
                "mrae key add {under} restore >/dev/null; mrae key list {under} restore | wc -l"
            ))
            .trim(),
        "2"
    );
    assert!(folder.read("restore").starts_with(b"MRAK"));
    folder.fails(3, "check the passphrase", "mrae key add --master-passphrase-file other restore");
    folder.fails(
        3,
        "--master-context",
        &format!("mrae key list {under} --master-context x restore"),
    );
    folder.fails(2, "no given key file is encrypted", &format!("mrae key add {under} key"));
    folder.fails(2, "--master-context needs", "mrae key new --master-context x new");
    folder.fails(1, "damaged or cut", &format!("head -c -1 restore | mrae key list {under} -"));
    folder.fails(3, "that this is a key file", "mrae decrypt -k sealed key");
}

#[test]
fn a_change_needs_every_party_of_a_key_file() {
    let folder = with_key_pair();
    let both = "--master key --master-passphrase-file word";
    folder.run(&format!("mrae key new {both} ring"));
    folder.fails(1, "not given; their slots name: a passphrase", "mrae key add --master key ring");
    folder.fails(
        1,
        "name: a passphrase",
        "mrae key add --master key --master-passphrase-file other ring",
    );
    folder.fails(1, "name: key ", "mrae key add --master-passphrase-file word ring");
    let listed = folder.run(&format!(
        "mrae key add {both} ring >/dev/null; mrae key list --master key ring; mrae key list --master-passphrase-file word ring"
    ));
    assert_eq!(listed.lines().count(), 4);
}

#[test]
fn verify_goes_on_and_prints_only_the_failures() {
    let folder = Folder::new();
    folder.damage("damaged", &[900_000]);
    folder.run("mrae key new b; mrae encrypt -k b -o foreign plain");
    assert_eq!(folder.run("mrae verify -k key sealed - <sealed"), "");
    let (status, out, error) = folder.outcome("mrae verify -k key missing damaged sealed foreign");
    let named = Vec::from_iter(error.lines().filter_map(|line| line.split(": ").nth(1)));
    assert_eq!((status, &*out, named), (Some(4), "", vec!["missing", "damaged", "foreign"]));
    folder.fails(3, "foreign", "mrae verify -k key foreign sealed");
}
