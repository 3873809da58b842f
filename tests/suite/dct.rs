//! The BRW tree, the two wide ciphers, and the forgeries that the published hash allows.

use aead::consts::{U16, U23, U32};
use mrae_dct::{Ctrt, GenericDct, Stretch};
use mrae_primitives::cipher::{BlockCipherDecrypt, BlockCipherEncrypt};
use mrae_primitives::{Brw, DeoxysBc256, Psi3, Simpira};
use mrae_tests::model::dct::{self as model, subkeys};
use mrae_tests::{Backend, DynAead, aead, backends};

use crate::support::{Case, agrees_with, bytes, json, keyed, list, on, unhex};

fn hash_matches(aad: &[u8], msg: &[u8]) {
    let key = bytes("key", 32);
    let expected = model::hash(&key, aad, msg);
    for backend in backends() {
        assert_eq!(
            on::<Brw>(backend, &key).hash(aad, msg)[..],
            expected,
            "{backend}, {}, {}",
            aad.len(),
            msg.len()
        );
    }
}

#[test]
fn tree_matches_the_recursive_definition() {
    let data = bytes("data", 16 * 300);
    (0..=300).for_each(|blocks| hash_matches(&[], &data[..16 * blocks]));
}

#[test]
fn tree_matches_around_powers_of_two() {
    let data = bytes("data", 16 << 17 | 16);
    for log in 9..=17 {
        (-1..=1).for_each(|offset| {
            hash_matches(&[], &data[..((1isize << log) + offset) as usize * 16])
        });
    }
}

#[test]
fn associated_data_may_end_anywhere() {
    let data = bytes("data", 1300);
    // Every byte of a group, then every block of the widest batch.
    for aad in (0..=64).chain((64..=560).step_by(16)) {
        for msg in [0, 1, 16, 47, 64, 1300] {
            hash_matches(&data[..aad], &data[1300 - msg..]);
        }
    }
}

/// Decryption takes another path through the hash, beside the keystream.
#[test]
fn long_messages_open_after_any_associated_data() {
    let aead = aead("dct");
    for aad in (0..=528).step_by(8) {
        let case @ Case { key, aad, msg, .. } = &Case::of(&aead, aad, 3000);
        let output = case.model(&aead);
        for backend in backends() {
            assert!(
                (aead.new)(key, backend).open(&[], aad, &output).as_ref() == Ok(msg),
                "{backend}"
            );
        }
    }
}

/// The authors' code gave some pieces of 256 bytes the same power of the key.
#[test]
fn exchanging_pieces_changes_the_tag() {
    let aead = aead("dct-tag32");
    let Case { key, msg, .. } = Case::of(&aead, 0, 256 * 33);
    for backend in backends() {
        let cipher = (aead.new)(&key, backend);
        let tags = |data: &[u8]| {
            [(data, &[][..]), (&[], data)]
                .map(|(aad, msg)| cipher.seal(&[], aad, msg).unwrap()[..32].to_vec())
        };
        let original = tags(&msg);
        for (i, j) in (0..33).flat_map(|i| (0..i).map(move |j| (i, j))) {
            let mut changed = msg.clone();
            changed.as_chunks_mut::<256>().0.swap(i, j);
            let changed = tags(&changed);
            assert!(changed[0] != original[0] && changed[1] != original[1], "{backend}, {i}, {j}");
        }
    }
}

#[test]
fn forgeries_against_the_published_hash_are_rejected() {
    let steps = json!("dct-steps");
    assert_eq!(list(&steps["must_reject"]).len(), 2);
    for case in list(&steps["must_reject"]) {
        let [key, msg, aad, wire, other] =
            ["key", "msg", "aad", "wire", "other_aad"].map(|name| unhex(&case[name]));
        for backend in backends() {
            let cipher = (aead(case["algorithm"].as_str().unwrap()).new)(&key, backend);
            assert_eq!(cipher.open(&[], &aad, &wire).unwrap(), msg);
            assert!(cipher.open(&[], &other, &wire).is_err(), "{}", case["why"]);
        }
    }
}

/// Shows that the first of those is a real collision of `k * BRW(W, L)`, under any key.
#[test]
fn the_published_hash_collides() {
    let case = &json!("dct-steps")["must_reject"][0];
    for k in model::elements(&bytes("keys", 64)) {
        let [first, second] = ["aad", "other_aad"].map(|name| {
            let aad = unhex(&case[name]);
            model::brw(k, &model::elements(&[&aad[..], &model::lengths(&aad, &[])].concat()))
        });
        assert_eq!(first, second);
    }
}

fn psi3(backend: Backend, keys: &[u8]) -> Psi3<DeoxysBc256> {
    Psi3::new([0, 16, 32].map(|at| on(backend, &keys[at..at + 16])))
}

#[test]
fn wide_ciphers_have_the_known_answers() {
    fn check(
        cipher: impl BlockCipherEncrypt<BlockSize = U32> + BlockCipherDecrypt,
        case: &serde_json::Value,
    ) {
        let mut block = unhex(&case["in"])[..].try_into().unwrap();
        cipher.encrypt_blocks(std::slice::from_mut(&mut block));
        assert_eq!(block[..], unhex(&case["out"]));
        cipher.decrypt_block(&mut block);
        assert_eq!(block[..], unhex(&case["in"]));
    }
    let steps = json!("dct-steps");
    for backend in backends() {
        list(&steps["simpira_unkeyed"])
            .iter()
            .for_each(|case| check(on::<Simpira>(backend, &[0; 16]), case));
        list(&steps["simpira_keyed"])
            .iter()
            .for_each(|case| check(on::<Simpira>(backend, &unhex(&case["K3"])), case));
        for case in list(&steps["psi3"]) {
            check(psi3(backend, &["K3", "K4", "K5"].map(|name| unhex(&case[name])).concat()), case);
        }
    }
}

fn generic<T: Stretch, P>(keys: &[u8], permutation: P) -> Box<dyn DynAead>
where
    P: BlockCipherEncrypt<BlockSize = U32> + BlockCipherDecrypt + Clone + 'static,
{
    let stream = Ctrt::new(keyed::<DeoxysBc256>(&keys[32..48]));
    Box::new(GenericDct::<_, _, _, T>::new(keyed::<Brw>(&keys[..32]), permutation, stream))
}

fn with_simpira<T: Stretch>(key: &[u8]) -> Box<dyn DynAead> {
    let keys = subkeys(key, T::USIZE, false);
    generic::<T, _>(&keys, keyed::<Simpira>(&keys[48..64]))
}

#[test]
fn generic_construction_gives_the_named_bytes() {
    agrees_with("dct", with_simpira::<U16>);
    agrees_with("dct-tag32", with_simpira::<U32>);
    agrees_with("dct-psi3", |key| {
        let keys = subkeys(key, 16, true);
        generic::<U16, _>(&keys, psi3(Backend::detect(), &keys[48..]))
    });
}

#[test]
fn an_odd_stretch_matches_the_model() {
    for len in 0..60 {
        let Case { key, aad, msg, .. } = Case::cut("stretch", [16, 0, 5, len]);
        let cipher = with_simpira::<U23>(&key);
        let expected = (len >= 9).then(|| model::dct::<23, false>(&key, &[], &aad, &msg));
        assert_eq!(cipher.seal(&[], &aad, &msg).ok(), expected);
        if let Some(output) = expected {
            assert_eq!(cipher.open(&[], &aad, &output), Ok(msg));
        }
    }
}
