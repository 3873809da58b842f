//! `mrae rewrap --in-place`, and `--drop`.

use crate::Folder;

/// With the files `1` and `2` for `key` and `b`; the keyring `c`; and the key pair `private` and `public`.
fn with_files() -> Folder {
    let folder = Folder::new();
    folder.run(
        "mrae key new b; mrae key new c; echo word >word; mrae key new --private private; mrae key public private >public
         for name in 1 2; do mrae encrypt -k key -k b -o $name plain; done",
    );
    folder
}

fn openers(folder: &Folder, name: &str) -> String {
    folder.run(&format!(
        "for party in '-k key' '-k b' '-k c' '-k private' '--passphrase-file word'; do
           if mrae verify $party {name} 2>/dev/null; then printf '%s ' ${{party#* }}; fi
         done"
    ))
}

#[test]
fn a_second_run_does_the_rest_and_touches_no_file_that_is_done() {
    for (options, expected) in [
        ("--to c --keep-others", "b c "),
        ("--to public --keep-others", "b private "),
        ("--to public --to key --drop-others", "key private "),
        ("--to-passphrase-file word --drop-others", "word "),
        ("--to c --drop $(mrae key list b | cut -d ' ' -f 1)", "c "),
        ("--drop $(mrae key list b | cut -d ' ' -f 1)", "key "),
    ] {
        let folder = with_files();
        folder.run(&format!("chmod 644 1; mrae rewrap -k key {options} --in-place 1"));
        let done = folder.read("1");
        folder.run(&format!("mrae rewrap -k key {options} --in-place 1 2"));
        assert!(folder.read("1") == done, "{options}");
        assert_eq!([openers(&folder, "1"), openers(&folder, "2")], [expected; 2], "{options}");
        assert_eq!(folder.run("stat -c %a 1 2"), "644\n600\n");
    }
}

#[test]
fn a_file_is_not_skipped_while_anything_is_left_to_do() {
    let folder = with_files();
    folder.run("mrae rewrap -k key --to b --in-place 1");
    assert_eq!(openers(&folder, "1"), "b ");
    folder.fails(1, "other parties", "mrae rewrap -k key --to key --in-place 2");
    folder.run(
        "read old _ < <(mrae key list key); mrae key promote key $(mrae key add key)
         mrae rewrap -k key --to key --keep-others --in-place 2; mrae key disable key $old",
    );
    assert_eq!(openers(&folder, "2"), "key b ");
    folder.run("mrae encrypt -k c --passphrase-file word -o 3 plain; echo other >other");
    folder.fails(
        3,
        "no given key",
        "mrae rewrap --passphrase-file other --to c --keep-others --in-place 3",
    );
}

#[test]
fn it_goes_on_after_a_file_that_fails_and_leaves_that_as_it_was() {
    let folder = with_files();
    folder.damage("damaged", &[900_000]);
    let before = folder.contents();
    let (status, _, error) =
        folder.outcome("mrae rewrap -k key --to c --drop-others --in-place damaged plain key . 2");
    assert_eq!((status, error.lines().count()), (Some(4), 4), "{error}");
    let changed =
        folder.contents().into_iter().filter(|(path, content)| before.get(path) != Some(content));
    assert!(changed.map(|(path, _)| path).eq([folder.0.path().join("2")]));
}

#[test]
fn a_drop_never_leaves_a_file_that_was_not_seen_to_open() {
    let folder = with_files();
    let own = "--drop $(mrae key list key | cut -d ' ' -f 1)";
    folder.fails(1, "would open the result", &format!("mrae rewrap -k key {own} --in-place 1"));
    folder.fails(
        1,
        "would open the result",
        &format!("mrae rewrap -k key {own} --in-place sealed"),
    );
    folder.fails(
        2,
        "both dropped and",
        &format!("mrae rewrap -k key {own} --to key --keep-others --in-place 1"),
    );
    folder.fails(1, "no slot for key 7", "mrae rewrap -k key --drop 7 -o out 1");
    folder.fails(0, "no file has a slot for key 7", "mrae rewrap -k key --drop 7 --in-place 1");
    folder.fails(2, "need --in-place", "mrae rewrap -k key --to c 1 2");
    folder.run(&format!("mrae rewrap -k key -k b {own} --in-place 1"));
    assert_eq!(openers(&folder, "1"), "b ");
}

#[test]
fn a_party_that_was_given_never_stays_in_silence() {
    let folder = with_files();
    folder.run("echo other >other; mrae encrypt -k key --passphrase-file word -o 3 plain");
    let mistyped = "mrae rewrap -k key --passphrase-file other --to c --keep-others --in-place 3";
    folder.fails(3, "the old one would stay", mistyped);
    folder.run(
        "read old _ < <(mrae key list key); mrae key promote key $(mrae key add key); mrae key disable key $old
         for run in 1 2; do mrae rewrap -k key -k b --to c --keep-others --in-place 1; done
         mrae key enable key $old",
    );
    assert_eq!(openers(&folder, "1"), "c ");
}
