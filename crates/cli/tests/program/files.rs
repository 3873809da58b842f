//! What the program never does to files.

use std::os::unix::fs::PermissionsExt;

use crate::Folder;

#[test]
fn it_replaces_only_when_told_and_never_what_it_reads() {
    let folder = Folder::new();
    folder.run("ln plain alias; ln -s key link; mrae key new master; mrae key new --master master inner; echo word >word");
    folder.fails(1, "--force", "mrae encrypt -k key -o sealed plain");
    for line in [
        "encrypt -k key -fo plain plain",
        "encrypt -k key -fo alias plain",
        "encrypt -k key plain >>plain",
        "encrypt -k key <alias >>plain",
        "encrypt -k key -fo /dev/stdout plain 1<>alias",
        "decrypt -k key -fo sealed sealed",
        "rewrap -k key --to master -fo sealed sealed",
        "inspect sealed >>sealed",
        "key list key >>key",
        "key add key >>link",
    ] {
        folder.fails(1, "both the input and the output", &format!("mrae {line}"));
    }
    for line in [
        "encrypt -k key -fo link plain",
        "encrypt -k master -k key plain >>key",
        "encrypt -k - -o /dev/fd/5 plain <key 5>>key",
        "encrypt --passphrase-file word -fo word plain",
        "encrypt -k inner --master master -fo master plain",
        "rewrap -k key --to master -fo master sealed",
    ] {
        folder.fails(1, "also the output", &format!("mrae {line}"));
    }
    folder.fails(1, "also the input", "mrae encrypt -k /dev/stdin <key");
    folder.fails(1, "also the input", "mrae encrypt -k - < <(cat key plain)");
    folder.run("mrae decrypt -k - -fo word sealed <key; cmp word plain");
}

#[test]
fn links_descriptors_and_fifos_are_written_through() {
    let folder = Folder::new();
    folder.run("mkdir sub; ln -s ../second sub/first; ln -s target second; ln -s loop loop");
    folder.fails(1, "--force", "mrae decrypt -k key -o sub/first sealed");
    folder.fails(1, "loop: ", "mrae decrypt -k key -fo loop sealed");
    folder.fails(1, "name a file", "mrae decrypt -k key -fo sub sealed");
    folder.run(
        "for _ in 1 2; do mrae decrypt -k key -fo sub/first sealed; test -L sub/first -a -L second; cmp target plain; done
         ln -s /dev/stdout out
         { echo first; mrae decrypt -k key -fo out sealed; mrae decrypt -k key -o /dev/fd/7 sealed 7>&1; echo last; } >log
         cat <(echo first) plain plain <(echo last) | cmp - log
         mrae decrypt -k key -o /dev/null sealed
         mkfifo fifo; mrae decrypt -k key -o fifo sealed & cmp fifo plain; wait $!",
    );
}

#[test]
fn only_the_owner_can_read_what_it_makes() {
    let folder = Folder::new();
    folder.run("umask 0; mrae decrypt -k key -o out sealed; mrae key new new; mrae key add key");
    for name in ["out", "new", "key"] {
        assert_eq!(
            folder.0.path().join(name).metadata().unwrap().permissions().mode() & 0o777,
            0o600
        );
    }
    folder.run(": >public; mrae key new - | mrae key list -; (umask 077; mrae key new - >private)");
    folder.fails(1, "others can read", "mrae key new - >public");
    folder.fails(1, "others can read", "mrae key new /dev/stdout >public");
}

/// Starts a decryption, and leaves it waiting for the rest of its input with plaintext written.
const HALF_WAY: &str = "mrae decrypt -k key -o out fifo & exec 3>fifo; head -c 900000 sealed >&3";

#[test]
fn a_killed_job_leaves_nothing_and_nohup_is_honoured() {
    let folder = Folder::new();
    folder.run("mkfifo fifo");
    folder.fails(143, "", &format!("{HALF_WAY}; kill -TERM $!; wait $!"));
    folder.fails(137, "", &format!("{HALF_WAY}; kill -KILL $!; wait $!"));
    folder.run(&format!("trap '' HUP; {HALF_WAY}; kill -HUP $!; tail -c +900001 sealed >&3; exec 3>&-; wait $!; cmp out plain"));
}

#[test]
fn a_file_that_appears_meanwhile_is_not_replaced() {
    let folder = Folder::new();
    let (status, _, error) = folder.outcome(&format!(
        "mkfifo fifo; {HALF_WAY}; echo theirs >out; tail -c +900001 sealed >&3; exec 3>&-; wait $!"
    ));
    assert!(status == Some(1) && error.contains("--force") && folder.read("out") == b"theirs\n");
}

#[test]
fn a_folder_that_cannot_be_listed_takes_a_file() {
    Folder::new().run_unprivileged(
        "mkdir -m 300 box; mrae decrypt -k key -o box/out sealed; chmod 700 box; cmp box/out plain",
    );
}

#[test]
fn a_name_stays_text() {
    let folder = Folder::new();
    folder.fails(1, r"mrae: a\n\u{1b}[31m: No such file", r"mrae inspect $'a\n\e[31m'");
    folder.run(r"mrae decrypt -k key -o ./$'-é \n' sealed; cmp ./$'-é \n' plain");
}

#[test]
fn an_upgrade_of_the_program_meanwhile_loses_no_run() {
    Folder::new().run(
        r#"cp "$(command -v mrae)" program; mkfifo fifo; echo old >out
           ./program decrypt -k key -fo out fifo & exec 3>fifo; head -c 900000 sealed >&3
           rm program; tail -c +900001 sealed >&3; exec 3>&-; wait $!; cmp out plain"#,
    );
}
