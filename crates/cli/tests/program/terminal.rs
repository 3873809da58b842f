//! The program on a pseudo-terminal.

use crate::Folder;

/// Answers each prompt, and gives all else that the terminal showed. That ends with the status.
fn converse(folder: &Folder, script: &str, answers: &[(&str, &str)]) -> String {
    let shell = folder.shell(&format!(
        "export TERM=xterm; stty echo cols 80; {script} && echo status 0 || echo status $?"
    ));
    let mut session = rexpect::session::spawn_command(shell, Some(30_000)).unwrap();
    let mut shown = String::new();
    for (prompt, answer) in answers {
        shown += &session.exp_string(prompt).unwrap();
        session.send_line(answer).unwrap();
    }
    (shown + &session.exp_eof().unwrap()).trim_end().into()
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
