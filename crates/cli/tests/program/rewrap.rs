//! Changing the parties of a file.

use crate::Folder;

/// With the file `all`, which is for the keyrings `key` and `b`, and for the passphrase in `word`.
fn three_parties() -> Folder {
    let folder = Folder::new();
    folder.run(
        "mrae key new b; mrae key new c; echo word >word; echo other >other
         mrae encrypt -k key -k b --passphrase-file word -o all plain",
    );
    folder
}

/// Who opens the result of `rewrap`, and how many slots it has.
fn parties_after(folder: &Folder, options: &str) -> String {
    let opens = folder.run(&format!(
        r#"mrae rewrap {options} -fo new all
           for party in '-k key' '-k b' '-k c' '--passphrase-file word' '--passphrase-file other'; do
             if mrae decrypt $party new 2>/dev/null | cmp -s - plain; then printf '%s ' ${{party#* }}; fi
           done
           mrae inspect --json new | grep -c '"kind"'"#
    ));
    assert!(folder.read("new").ends_with(&folder.read("all")[217..]), "the stream is the same");
    opens.trim().into()
}

#[test]
fn nobody_is_locked_out_unless_the_user_says_so() {
    let folder = three_parties();
    let id = folder.run("mrae key list b | cut -d ' ' -f 1");
    let listed = format!("key {}, a passphrase (unverified); add --keep-others", id.trim());
    folder.fails(1, &listed, "mrae rewrap -k key --to c -o new all");
    folder.fails(1, "name a passphrase (", "mrae rewrap -k key --to b -o new all");
    folder.fails(
        1,
        "name a passphrase (",
        "mrae rewrap -k key -k b --passphrase-file other --to c -o new all",
    );
    assert_eq!(parties_after(&folder, "-k key --to c --keep-others"), "b c word 3");
    assert_eq!(parties_after(&folder, "-k key --to c --drop-others"), "c 1");
}

#[test]
fn the_new_parties_replace_the_given_ones_and_themselves() {
    let folder = three_parties();
    assert_eq!(parties_after(&folder, "-k key --passphrase-file word --to b --to c"), "b c 2");
    assert_eq!(parties_after(&folder, "-k key -k b --to-passphrase-file other"), "other 1");
    assert_eq!(
        parties_after(&folder, "-k b --to-passphrase-file other --keep-others"),
        "key other 2"
    );
    folder.fails(3, "no given key", "mrae rewrap -k c --to key --keep-others -o out all");

    folder.run("read old _ < <(mrae key list key); mrae key promote key $(mrae key add key)
                mrae rewrap -k key --to key --keep-others -fo new all; mv new all; mrae key disable key $old");
    assert_eq!(parties_after(&folder, "-k key --to key --keep-others"), "key b word 3");
}

#[test]
fn slots_of_any_kind_are_kept_up_to_the_limit() {
    let folder = three_parties();
    let mut file = folder.read("all");
    file[8 + 68] = 9;
    folder.write("all", file);
    folder.fails(
        1,
        "unknown kind 9",
        "mrae rewrap -k key --passphrase-file word --to c -o out all",
    );
    assert_eq!(parties_after(&folder, "-k key --to c --keep-others"), "c word 3");
    let many = "--to c ".repeat(15);
    folder.fails(1, "not 17", &format!("mrae rewrap -k key {many} --keep-others -o out all"));
}

#[test]
fn a_damaged_file_is_not_copied() {
    let folder = Folder::new();
    let len = folder.read("sealed").len();
    for cut in [148, 148 + 65_552, 500_000, len - 1] {
        folder.fails(
            4,
            "cut",
            &format!("head -c {cut} sealed | mrae rewrap -k key --to key -o out"),
        );
    }
    folder.damage("bad", &[500_000]);
    folder.fails(4, "bad: it is damaged", "mrae rewrap -k key --to key -o out bad");
}
