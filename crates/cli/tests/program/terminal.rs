//! The program on a pseudo-terminal.

use rexpect::session::{PtySession, spawn_command};

use crate::Folder;

/// The terminal ends by showing the script's status, and whether its modes are as they were.
fn start(folder: &Folder, script: &str) -> PtySession {
    let shell = folder.shell(&format!(
        r#"export TERM=xterm; stty sane cols 80 rows 24; before=$(stty -g); trap : INT
           {script} && status=0 || status=$?
           [[ $(stty -g) == "$before" ]] || echo "the modes have changed"; echo status $status"#
    ));
    spawn_command(shell, Some(30_000)).unwrap()
}

fn end(mut session: PtySession) -> String {
    let shown = session.exp_eof().unwrap();
    assert!(!shown.contains("the modes have changed"), "{shown}");
    shown.trim_end().into()
}

/// Answers each prompt, and gives all else that the terminal showed. That ends with the status.
fn converse(folder: &Folder, script: &str, answers: &[(&str, &str)]) -> String {
    let (mut session, mut shown) = (start(folder, script), String::new());
    for (prompt, answer) in answers {
        shown += &session.exp_string(prompt).unwrap();
        session.send_line(answer).unwrap();
    }
    shown + &end(session)
}

/// With the file `locked`, which holds a line of text under the passphrase `sesame`.
fn with_locked_text() -> Folder {
    let folder = Folder::new();
    folder.run("echo sesame >word; echo some text | mrae encrypt --passphrase-file word -o locked");
    folder
}

#[test]
fn a_passphrase_is_asked_twice_to_encrypt_and_once_to_decrypt() {
    let folder = Folder::new();
    let twice = |again| [("New passphrase: ", "sesame"), ("again: ", again)];
    let shown =
        converse(&folder, "cat plain | mrae encrypt --passphrase -o locked", &twice("sesam"));
    assert!(
        shown.contains("differ")
            && shown.ends_with("status 1")
            && !folder.0.path().join("locked").exists(),
        "{shown}"
    );
    let shown = converse(
        &folder,
        "cat plain | mrae encrypt --passphrase -k key -o locked",
        &twice("sesame"),
    );
    assert!(shown.ends_with("status 0") && !shown.contains("sesame"), "{shown}");

    let decrypt = "mrae decrypt --passphrase locked | cmp - plain";
    assert!(converse(&folder, decrypt, &[("Passphrase: ", "sesame")]).ends_with("status 0"));
    assert!(
        converse(&folder, "mrae decrypt --passphrase locked", &[("Passphrase: ", "guess")])
            .ends_with("status 3")
    );
    assert!(converse(&folder, decrypt, &[("Passphrase: ", "\u{fffd}")]).contains("not UTF-8"));
    // Nobody is asked if a keyring will do.
    assert!(
        converse(&folder, "mrae decrypt --passphrase -k key -o out locked", &[])
            .ends_with("status 0")
    );
}

#[test]
fn a_terminal_gets_progress_and_no_ciphertext() {
    let folder = Folder::new();
    assert!(converse(&folder, "mrae encrypt -k key -o out plain", &[]).contains("/976.56 KiB"));
    let shown = converse(
        &folder,
        "echo text | mrae encrypt -k key >short 2>/dev/null; mrae decrypt -k key --range 0: short",
        &[],
    );
    assert_eq!(shown, "text\r\nstatus 0", "no bar mixes with the plaintext");
    for line in ["encrypt -k key plain", "encrypt -k key -f plain", "rewrap -k key --to key sealed"]
    {
        let shown = converse(&folder, &format!("mrae {line}"), &[]);
        assert!(shown.contains("it is a terminal") && shown.ends_with("status 1"), "{shown}");
    }
}

#[test]
fn a_typed_line_is_taken_as_it_is_or_refused() {
    let folder = Folder::new();
    let twice = |typed| [("New passphrase: ", typed), ("again: ", typed)];
    let encrypt = "mrae encrypt --passphrase -fo locked plain";
    for (typed, cause) in [("a\tb", "a tab"), ("ab ", "white space"), ("ab\u{1b}[D", "control")] {
        let shown = converse(&folder, encrypt, &twice(typed));
        assert!(shown.contains(cause) && shown.ends_with("status 1"), "{shown}");
    }
    let shown = converse(&folder, encrypt, &[("New passphrase: ", &"a".repeat(5000))]);
    assert!(shown.contains("too long") && shown.ends_with("status 1"), "{shown}");
    assert!(converse(&folder, encrypt, &twice("wrong\u{15}cré\u{7f}ème")).ends_with("status 0"));
    folder.run("mrae decrypt --passphrase-file <(echo crème) locked | cmp - plain");
}

#[test]
fn two_commands_of_a_pipeline_ask_in_turn() {
    let folder = with_locked_text();
    let mut session = start(
        &folder,
        "mrae decrypt --passphrase locked 2>first | mrae encrypt --passphrase >new 2>second",
    );
    for _ in 0..3 {
        let (before, prompt) =
            session.exp_regex("New passphrase: |Passphrase: |The same again: ").unwrap();
        assert_eq!(before.trim(), "", "nothing is echoed");
        // Long enough for the other command to ask too, if it does not wait.
        std::thread::sleep(std::time::Duration::from_millis(600));
        assert_eq!(session.try_read(), None);
        session.send_line(if prompt.starts_with('P') { "sesame" } else { "barley" }).unwrap();
    }
    assert_eq!(end(session).trim(), "status 0");
    assert_eq!(folder.run("mrae decrypt --passphrase-file <(echo barley) new"), "some text\n");
}

#[test]
fn a_pager_finds_and_leaves_the_terminal_as_it_would_alone() {
    // Once the pager has set its modes, the prompt may change them at any moment. So we note them beforehand,
    // and ignore that `stty` then reads back others than it set.
    let script = r#"stty -icanon -echo; pagers=$(stty -g); stty "$before"
        mrae decrypt --passphrase locked | {
            saved=$(stty -g </dev/tty); stty "$pagers" </dev/tty 2>/dev/null || true; cat
            [[ $(stty -g </dev/tty) == "$pagers" ]] && stty "$saved" </dev/tty; }"#;
    let shown = converse(&with_locked_text(), script, &[("Passphrase: ", "sesame")]);
    assert_eq!(shown.trim(), "some text\r\nstatus 0");
}

#[test]
fn a_signal_at_the_prompt_restores_the_terminal_and_then_acts() {
    let folder = with_locked_text();
    let decrypt = "bash -c 'echo $$ >pid; exec mrae decrypt --passphrase -o out locked'";
    for (signal, status) in [("TERM", 143), ("HUP", 129), ("QUIT", 131)] {
        let mut session = start(&folder, &format!("ulimit -c 0; {decrypt}"));
        session.exp_string("Passphrase: ").unwrap();
        folder.run(&format!("kill -{signal} $(cat pid)"));
        assert!(end(session).ends_with(&format!("status {status}")));
    }

    let mut session = start(&folder, &format!("trap '' HUP; {decrypt}"));
    session.exp_string("Passphrase: ").unwrap();
    folder.run("kill -HUP $(cat pid)");
    session.exp_string("Passphrase: ").unwrap();
    session.send_line("sesame").unwrap();
    assert_eq!(end(session).trim(), "status 0");
}

#[test]
fn ctrl_c_ends_the_script_and_leaves_nothing_typed() {
    let folder = with_locked_text();
    let script = "bash -c 'mrae decrypt --passphrase -o out locked; rm locked' || { echo ended $?; read -r line; echo \"[$line]\"; }";
    let mut session = start(&folder, script);
    session.exp_string("Passphrase: ").unwrap();
    session.send("sesa").unwrap();
    session.send_control('c').unwrap();
    session.exp_string("ended 130").unwrap();
    session.send_line("next").unwrap();
    assert!(end(session).contains("[next]") && folder.0.path().join("locked").exists());
}

#[test]
fn a_prompt_can_be_suspended_and_then_resumed_or_killed() {
    let folder = with_locked_text();
    let suspended = |then| {
        let job = format!(
            "set -m; mrae decrypt --passphrase locked || [[ $(stty -g) == $before ]] && {then}"
        );
        let mut session = start(&folder, &job);
        session.exp_string("Passphrase: ").unwrap();
        session.send_control('z').unwrap();
        session
    };
    let mut session = suspended("fg");
    session.exp_string("Passphrase: ").unwrap();
    session.send_line("sesame").unwrap();
    assert_eq!(end(session).trim(), "some text\r\nstatus 0");
    assert!(end(suspended("kill %1 && { wait -f %1 || true; } && echo gone")).contains("gone"));
}

#[test]
fn a_terminal_gets_only_text_unless_the_user_insists() {
    let folder = Folder::new();
    let shown = |plaintext: &[u8], options| {
        folder.write("text", plaintext);
        folder.run("mrae encrypt -k key -fo sealed text");
        converse(&folder, &format!("mrae decrypt -k key {options} sealed"), &[])
    };
    let late = [&[b'a'; 70_000][..], b"\x1b]0;title\x07"].concat();
    for plaintext in [
        &b"\x1b[2J"[..],
        b"a\0b",
        b"safe\rEVIL\n",
        b"\xff",
        b"cut \xc3",
        "\u{9b}2J".as_bytes(),
        &late,
    ] {
        for options in ["", "--range 0:", "--salvage", "-o /dev/stdout"] {
            let shown = shown(plaintext, options);
            assert!(shown.contains("is not text") && shown.ends_with("status 1"), "{shown}");
            assert!(!shown.contains(['\x1b', '\0', '\u{9b}']));
        }
    }
    assert_eq!(shown(b"\x07\n", "-o -"), "\x07\r\nstatus 0");
    // A character lies across the border of two chunks.
    let text = format!("a\t{}\n", "€".repeat(30_000));
    assert!(shown(text.as_bytes(), "").ends_with("status 0"));
    let text = format!("{}\r\n", "a".repeat(65_535));
    assert!(shown(text.as_bytes(), "").ends_with("status 0"));
}

#[test]
fn a_passphrase_is_asked_once_for_any_number_of_files() {
    let folder = with_locked_text();
    let new = [("New passphrase: ", "sesame"), ("again: ", "sesame")];
    assert!(
        converse(&folder, "mrae key new --private --master-passphrase restore", &new)
            .ends_with("status 0")
    );
    let of_key_file = &[("Passphrase of restore: ", "sesame")][..];
    for (script, answers) in [
        ("mrae key public restore >public && cp locked 1 && cp locked 2", of_key_file),
        ("mrae verify --passphrase 1 2", &[("Passphrase: ", "sesame")]),
        ("mrae rewrap --passphrase --to public --in-place 1 2", &[("Passphrase: ", "sesame")]),
        (
            "mrae key promote restore $(mrae key add --master-passphrase-file word restore)",
            of_key_file,
        ),
        ("mrae rewrap -k restore --to restore --in-place 1 2", of_key_file),
        ("mrae verify -k restore 1 2", of_key_file),
    ] {
        let shown = converse(&folder, script, answers);
        assert!(shown.ends_with("status 0") && !shown.contains("sesame"), "{script}: {shown}");
    }
}
