//! Keyrings, and key files as people save them.

use mrae::keyring::{DeterministicKeyring, EncryptedKeyset, Keyring};

use crate::Folder;

#[test]
fn a_rotation_for_each_kind_in_the_clear_and_under_a_master() {
    let folder = Folder::new();
    for (kind, master) in [
        ("", ""),
        ("--deterministic", ""),
        ("", "--master key"),
        ("--deterministic", "--master key --master-context a"),
    ] {
        let key = |line: &str| format!("mrae key {line} {master}");
        folder.run(&format!("rm -f ring; {}", key(&format!("new {kind} ring"))));
        let old = folder.run(&key("list ring")).split(' ').next().unwrap().to_owned();
        let new = folder.run(&key("add ring")).trim().to_owned();
        folder.fails(1, "primary", &key(&format!("disable ring {old}")));
        folder.fails(1, "key list", &key("promote ring 0"));
        folder.run(&key(&format!("promote ring {new}")));
        folder.fails(1, "disable it first", &key(&format!("remove ring {old}")));
        for step in ["disable", "enable", "disable", "remove"] {
            folder.run(&key(&format!("{step} ring {old}")));
        }
        let listed = folder.run(&key("list ring"));
        assert!(
            listed.starts_with(&new)
                && listed.ends_with("primary\n")
                && listed.lines().count() == 1
        );
        assert_eq!(folder.run("cat ring").contains("encryptedKeyset"), !master.is_empty());
    }
    let master = Keyring::from_cleartext_json(&folder.run("cat key")).unwrap();
    DeterministicKeyring::from_encrypted(
        &EncryptedKeyset::from_json(&folder.run("cat ring")).unwrap(),
        &master,
        b"a",
    )
    .unwrap();
    folder.fails(1, "--master", "mrae key add ring");
    folder.fails(1, "key does not open it", "mrae key add --master key ring");
    folder.fails(
        1,
        "not for files",
        "mrae encrypt -k ring --master key --master-context a -o out plain",
    );
    folder.run("ln -s key link");
    for line in ["key", "link", "- >>key", "--master key - >>key"] {
        folder.fails(1, "may hold keys", &format!("mrae key new {line}"));
    }
    folder.fails(1, "name a file", "mrae key new .");
    folder.run("mrae key new --master key inner; mrae encrypt -k inner --master key plain | mrae decrypt -k key -k inner --master key | cmp - plain");
}

#[test]
fn a_disabled_key_is_named() {
    let folder = Folder::new();
    folder.run("read old _ < <(mrae key list key); mrae key promote key $(mrae key add key); mrae key disable key $old");
    folder.fails(3, "mrae key enable", "mrae decrypt -k key sealed");
}

#[test]
#[cfg(target_os = "linux")]
fn a_change_keeps_the_mode_up_to_0640() {
    let modes = Folder::new().run_unprivileged(
        "for mode in 600 640 400 440 666 755; do chmod $mode key; mrae key add key >/dev/null; stat -c %a key; done",
    );
    assert_eq!(modes, "600\n640\n400\n440\n640\n640\n");
}

#[test]
fn a_key_file_that_cannot_be_read_is_told_what_is_wrong() {
    let folder = Folder::new();
    let (json, hex) = (folder.run("cat key"), "ab".repeat(32));
    for (text, cause) in [
        (String::new(), "it is empty"),
        (" \r\n".into(), "it is empty"),
        (format!("# made in May\n{json}"), "line 1 has a comment"),
        (format!("\n// made in May\n{hex}"), "line 2 has a comment"),
        (format!("{hex} # made in May"), "line 1 has a comment"),
        (format!("{json}# made in May"), "has a comment"),
        (format!("```json\n{json}```\n"), "line 1 is a Markdown fence"),
        (format!("```\n{hex}\n```\n"), "line 1 is a Markdown fence"),
        (format!("0x{hex}"), "starts with 0x"),
        (format!("\"{hex}\""), "in quotes"),
        (hex[1..].into(), "odd number"),
        (["ab"; 32].join(":"), "separators"),
        ("q6urq6urq6urq6urq6urqw==".into(), "base64"),
        (format!("KEYS={json}"), "before the JSON"),
    ] {
        folder.write("saved", text);
        folder.fails(1, cause, "mrae decrypt -k saved sealed");
    }
}

#[test]
fn a_keyset_in_an_envelope_is_called_that() {
    let folder = Folder::new();
    let envelope = [&[0, 0, 0, 67][..], &[7; 200]].concat();
    folder.write(
        "saved",
        Keyring::generate().unwrap().package_encrypted(envelope).unwrap().to_json(),
    );
    folder.fails(1, "KMS envelope", "mrae key list --master key saved");
}

#[test]
fn changes_at_once_are_all_kept_also_through_a_link() {
    let folder = Folder::new();
    let ids = folder.run("ln -s key link; for _ in {1..10}; do mrae key add key & mrae key add link & done; wait; test -L link");
    let listed = folder.run("mrae key list key");
    assert!(
        ids.lines().count() == 20
            && listed.lines().count() == 21
            && ids.lines().all(|id| listed.contains(id))
    );
}

/// The text as editors and shells save it.
fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
    let utf16 = [u16::to_le_bytes, u16::to_be_bytes]
        .map(|unit| windows.encode_utf16().flat_map(unit).collect());
    [text.into(), format!("{text}\n"), format!("\n{text}\n \n"), windows]
        .map(String::into_bytes)
        .into_iter()
        .chain(utf16)
        .collect()
}

#[test]
fn keysets_and_hex_keys_may_come_from_any_editor() {
    let folder = Folder::new();
    for bytes in saved_forms(&folder.run("cat key")) {
        folder.write("saved", bytes);
        folder.run("mrae decrypt -k saved sealed | cmp - plain");
    }
    folder.write("old", mrae::stream::encrypt(&[0xab; 32], b"", b"text").unwrap());
    let digits = "aB".repeat(32);
    for bytes in saved_forms(&format!("  {}\n{}\t", &digits[..60], &digits[60..])) {
        folder.write("saved", bytes);
        assert_eq!(folder.run("mrae decrypt -k saved old"), "text");
    }
    assert_eq!(folder.run("mrae key import --id 7 key saved"), "7\n");
    folder.fails(1, "input and the output", "mrae key import key saved >>saved");
    for text in [
        "",
        &digits[1..],
        &digits[2..],
        &format!("{digits}\n{digits}"),
        &"xy".repeat(32),
        "{",
        "{}",
    ] {
        folder.write("saved", text);
        folder.fails(1, "saved: ", "mrae decrypt -k saved old");
    }
    folder.fails(1, "wrong file", "mrae decrypt -k /dev/zero old");
}

#[test]
fn the_largest_keyset_loads_in_utf_16() {
    let folder = Folder::new();
    let text = folder.run("cat key");
    let padded = format!("\u{feff}{text}{}", " ".repeat((4 << 20) - text.len()));
    folder.write("saved", Vec::from_iter(padded.encode_utf16().flat_map(u16::to_le_bytes)));
    folder.run("mrae key list saved");
}

#[test]
fn a_key_of_an_unknown_type_is_the_one_that_is_named() {
    let folder = Folder::new();
    let (id, text) = (folder.run("mrae key add key"), folder.run("cat key"));
    let (before, after) = text.rsplit_once("AesGcmSivKey").unwrap();
    folder.write("saved", format!("{before}HmacKey{after}"));
    folder.fails(1, id.trim(), "mrae key list saved");
}

#[test]
fn a_passphrase_file_has_one_meaning_or_is_refused() {
    let folder = Folder::new();
    folder.run("printf 'crème brûlée' >word; mrae encrypt --passphrase-file word -fo sealed plain");
    for bytes in saved_forms("cre\u{300}me brûlée") {
        folder.write("saved", bytes);
        folder.run("mrae decrypt --passphrase-file saved sealed | cmp - plain");
    }
    for (bytes, cause) in [
        (&b"\n"[..], "empty"),
        (b"a\nb\n", "several lines"),
        (b"cr\xe8me", "UTF-8"),
        (b"a\0b\0", "UTF-8"),
        (b"a\tb", "a tab"),
        ("word\u{200b}\n".as_bytes(), "invisible"),
        (b"word \n", "white space"),
    ] {
        folder.write("saved", bytes);
        folder.fails(1, cause, "mrae encrypt --passphrase-file saved -o out plain");
    }
    folder.fails(3, "white space", "mrae decrypt --passphrase-file saved sealed");
}

#[test]
fn a_passphrase_that_a_release_took_from_a_whole_file_opens_with_that_file() {
    let folder = Folder::new();
    let lines = include_str!("../../../../tests/fixtures/version-1.txt").lines();
    let mut fixture =
        std::collections::HashMap::<_, _>::from_iter(lines.filter_map(|line| line.split_once(' ')));
    let digits =
        ["key-slots-apart", "stream-of-slots-apart"].map(|name| fixture.remove(name).unwrap());
    folder.write("old", hex::decode(digits.concat()).unwrap());
    let decrypt =
        "mrae decrypt --passphrase-file word -c 'associated data of the fixtures' old | wc -c";
    for ending in ["\n", "\r\n", "\n\n"] {
        folder.write("word", format!(" a\tfixture\u{200b}{ending}"));
        assert_eq!(folder.run(decrypt).trim(), "40");
    }
    folder.write("word", "two\nlines");
    folder.fails(1, "several lines", decrypt);
}

#[test]
fn a_hint_is_given_only_where_it_applies() {
    let folder = Folder::new();
    // As long as such a file may be.
    folder.write("word", "word".to_owned() + &"\n".repeat((64 << 10) - 4));
    folder.run("echo wrong >guess; mrae encrypt -k key --passphrase-file word -fo sealed plain");
    let (status, _, error) =
        folder.outcome("mrae decrypt -k key --passphrase-file guess -c other sealed");
    assert!(status == Some(3) && error.lines().count() == 1, "{error}");
}
