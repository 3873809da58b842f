//! The end-to-end known answers, against the product and against the models.

use std::sync::LazyLock;

use mrae_tests::{Aead, Mac, backends};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::support::{Case, json, list, number, unhex};

fn answers(name: &str) -> &'static Value {
    static FAMILIES: LazyLock<[Value; 7]> = LazyLock::new(|| {
        [
            json!("gcm-siv"),
            json!("riv"),
            json!("zmac"),
            json!("dct"),
            json!("mem"),
            json!("siv"),
            json!("other-sizes"),
        ]
    });
    FAMILIES.iter().find_map(|family| family.get(name)).expect("known answers")
}

/// Checks `run` against the answers for `name`, given the lengths of key and nonce.
pub fn check(name: &str, [key, nonce]: [usize; 2], sweeps: bool, run: impl Fn(&Case) -> Vec<u8>) {
    let answers = answers(name);
    let run_lens =
        |aad, msg| run(&Case::cut(&format!("{name}/{aad}/{msg}"), [key, nonce, aad, msg]));
    for case in list(&answers["plain"]) {
        assert_eq!(run(&Case::from_json(case)), unhex(&case["output"]), "{case}");
    }
    for case in list(&answers["long"]) {
        let output = run_lens(number(&case["aad_len"]), number(&case["msg_len"]));
        assert_eq!(Sha256::digest(output)[..], unhex(&case["sha256"]), "{case}");
    }
    for sweep in list(&answers["sweeps"]).iter().filter(|_| sweeps) {
        let range = |name| number(&sweep[name][0])..=number(&sweep[name][1]);
        let mut digest = Sha256::new();
        for aad in range("aad_lens") {
            range("msg_lens").for_each(|msg| digest.update(run_lens(aad, msg)));
        }
        assert_eq!(digest.finalize()[..], unhex(&sweep["sha256"]), "{sweep}");
    }
}

/// The output on which all back ends agree.
fn agreed(case: &Case, run: impl Fn(mrae_tests::Backend) -> Vec<u8>) -> Vec<u8> {
    let mut outputs = backends().into_iter().map(|backend| (backend, run(backend)));
    let (first, output) = outputs.next().unwrap();
    for (other, theirs) in outputs {
        let lens = (case.aad.len(), case.msg.len());
        assert!(theirs == output, "{first} and {other} differ at lengths {lens:?}");
    }
    output
}

pub fn known_answers(aead: Aead) {
    check(
        aead.name,
        [aead.key_len, aead.nonce_len],
        true,
        |case @ Case { key, nonce, aad, msg }| {
            agreed(case, |backend| {
                let cipher = (aead.new)(key, backend);
                let output = cipher.seal(nonce, aad, msg).unwrap();
                let opened = cipher.open(nonce, aad, &output);
                assert!(opened.as_ref() == Ok(msg), "{backend} does not open {} bytes", msg.len());
                output
            })
        },
    );
}

pub fn model_has_the_known_answers(aead: Aead) {
    check(aead.name, [aead.key_len, aead.nonce_len], false, |case| case.model(&aead));
}

pub fn known_tags(mac: Mac) {
    let Some(full) = mac.name.strip_suffix("-tag16") else {
        check(mac.name, [16, 0], false, |case| mac.expected(&case.key, &case.msg));
        return check(mac.name, [16, 0], true, |case| tag(mac, case));
    };
    // The answers are for whole tags, so the short form must be their first half.
    let full = mrae_tests::mac(full);
    check(full.name, [16, 0], true, |case| [&tag(mac, case), &tag(full, case)[16..]].concat());
}

fn tag(mac: Mac, case: &Case) -> Vec<u8> {
    agreed(case, |backend| {
        let mut state = (mac.new)(&case.key, backend);
        state.absorb(&case.msg);
        state.tag()
    })
}
