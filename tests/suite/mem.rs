//! The MEM cipher, and the ways in which other implementations of its modes went wrong.

use mrae_mem_modes::{Mem4, Mem6, Mro, Mros, Mrs, Mrso, Opp, Permutation, Tweak, TweakError};
use mrae_tests::model::mem::{self as model, BLAKE2B_6};
use mrae_tests::{Aead, Backend, DynAead, aead, backends};

use crate::support::{Case, agrees_with, bytes, json, keyed, list, number, on, unhex};

fn modes() -> [Aead; 10] {
    ["opp4", "opp6", "mro4", "mro6", "mrs4", "mrs6", "mrso4", "mrso6", "mros4", "mro-chacha20"]
        .map(aead)
}

/// A CPU uses one of the two single-block forms, so ask for each.
fn both_forms() -> impl Iterator<Item = Backend> {
    backends().into_iter().flat_map(|backend| {
        [backend.with_quick_vector_adds(false), backend.with_quick_vector_adds(true)]
    })
}

#[test]
fn every_tail_matches_the_model_in_place() {
    for aead in modes() {
        for len in (0..=17).flat_map(|blocks| [0, 1, 95, 127].map(|partial| 128 * blocks + partial))
        {
            let case @ Case { key, nonce, aad, msg } = &Case::of(&aead, 128 * 17 + 127 - len, len);
            let expected = case.model(&aead);
            for backend in both_forms() {
                let cipher = (aead.new)(key, backend);
                assert!(
                    cipher.seal(nonce, aad, msg).unwrap() == expected,
                    "{}, {backend}, {len}",
                    aead.name
                );
                assert!(
                    cipher.open(nonce, aad, &expected).as_ref() == Ok(msg),
                    "{}, {backend}, {len}",
                    aead.name
                );
            }
        }
    }
}

/// Such plaintexts have the same checksum with blocks removed, which an early OPP accepted.
#[test]
fn removed_exchanged_and_repeated_blocks_are_rejected() {
    const BLOCKS: usize = 10;
    for aead in modes() {
        let Case { key, nonce, aad, msg: block } = Case::of(&aead, 128 * BLOCKS, 128);
        for (backend, msg) in backends()
            .into_iter()
            .flat_map(|b| [(b, vec![0; 128 * BLOCKS]), (b, block.repeat(BLOCKS))])
        {
            let cipher = (aead.new)(&key, backend);
            let output = cipher.seal(&nonce, &aad, &msg).unwrap();
            let (ciphertext, tag) = aead.split(&output);
            for (i, j) in (0..BLOCKS).flat_map(|j| (0..=j).map(move |i| (i, j))) {
                let mut orders: [Vec<usize>; 4] = std::array::from_fn(|_| (0..BLOCKS).collect());
                orders[0].drain(i..=j);
                orders[1].swap(i, j);
                orders[2][j] = i;
                orders[3].extend(i..=j);
                for order in orders.iter().filter(|order| !order.iter().copied().eq(0..BLOCKS)) {
                    let arrange = |data: &[u8]| {
                        order
                            .iter()
                            .flat_map(|i| &data[128 * i..][..128])
                            .copied()
                            .collect::<Vec<_>>()
                    };
                    assert!(
                        cipher.open(&nonce, &aad, &[&arrange(ciphertext), tag].concat()).is_err(),
                        "{order:?}"
                    );
                    assert!(cipher.open(&nonce, &arrange(&aad), &output).is_err(), "{order:?}");
                }
            }
        }
    }
}

#[test]
fn mem_has_the_known_answers() {
    let steps = json!("mem-steps");
    let block: [u8; 128] = unhex(&steps["block"]).try_into().unwrap();
    for case in list(&steps["mem_of_block"]) {
        let (key, x, i0) = (unhex(&case["key"]), unhex(&case["X"]), case["i0"].as_str().unwrap());
        let [i1, i2] = ["i1", "i2"].map(|name| number(&case[name]) as u8);
        let tweak = Tweak { x: x.try_into().unwrap(), i0: i0.parse().unwrap(), i1, i2 };
        for backend in both_forms() {
            let [mut encrypted, mut decrypted] = [block; 2];
            macro_rules! run {
                ($type:ty) => {{
                    let mem = on::<$type>(backend, &key);
                    (
                        mem.encrypt_block(&tweak, &mut encrypted),
                        mem.decrypt_block(&tweak, &mut decrypted),
                    )
                }};
            }
            let results = if case["rounds"] == 4 { run!(Mem4) } else { run!(Mem6) };
            assert_eq!((results.0, &encrypted[..]), (Ok(()), &unhex(&case["encrypt"])[..]));
            if case["decrypt"].is_null() {
                assert_eq!((results.1, decrypted), (Err(TweakError::ZeroIndices), block));
            } else {
                assert_eq!((results.1, &decrypted[..]), (Ok(()), &unhex(&case["decrypt"])[..]));
            }
        }
    }
}

#[test]
fn jumps_match_plain_steps() {
    let (key, x, block) = (bytes("key", 32), [7; 16], bytes("block", 128));
    let (mem, base) = (keyed::<Mem6>(&key), BLAKE2B_6.offset_mask(&key, &x));
    for (n, i0) in (0..20).chain(1020..1030).chain([2047, 2048, 100_003]).enumerate() {
        let (i1, i2) = (n % 4, n / 4 % 2);
        let mut output = block.clone().try_into().unwrap();
        mem.encrypt_block(&Tweak { x, i0: i0 as u128, i1: i1 as u8, i2: i2 as u8 }, &mut output)
            .unwrap();
        assert_eq!(output[..], BLAKE2B_6.e(&BLAKE2B_6.mask(&base, i0, i1, i2), &block));
    }
}

#[test]
fn mem_refuses_excluded_tweaks() {
    let (mem, mut block) = (keyed::<Mem4>(&[1; 32]), [2; 128]);
    for (i1, i2) in [(4, 0), (0, 2), (255, 255)] {
        let tweak = Tweak { x: [0; 16], i0: 1, i1, i2 };
        assert_eq!(mem.encrypt_block(&tweak, &mut block), Err(TweakError::OutOfRange));
        assert_eq!(mem.decrypt_block(&tweak, &mut block), Err(TweakError::OutOfRange));
        assert_eq!(block, [2; 128]);
    }
    for (i0, i1, i2) in [(1, 0, 0), (0, 1, 0), (0, 0, 1), (u128::MAX, 3, 1)] {
        let tweak = Tweak { x: [0; 16], i0, i1, i2 };
        mem.encrypt_block(&tweak, &mut block).unwrap();
        assert_ne!(block, [2; 128]);
        mem.decrypt_block(&tweak, &mut block).unwrap();
        assert_eq!(block, [2; 128]);
    }
    assert!(TweakError::OutOfRange.to_string().contains("i1 <= 3"));
}

#[derive(Clone)]
struct Modelled<const L: u8>;

impl<const L: u8> Permutation for Modelled<L> {
    const ROUNDS: u8 = L;

    fn permute(&self, state: &mut [u64; 16]) {
        *state = model::p(L.into(), *state);
    }

    fn invert(&self, state: &mut [u64; 16]) {
        *state = model::p_inverse(L.into(), *state);
    }
}

#[test]
fn generic_constructions_give_the_named_bytes() {
    macro_rules! same {
        ($($name:literal: $mode:ident, $rounds:literal;)+) => {$(
            agrees_with($name, |key| Box::new($mode::new(Modelled::<$rounds>, key.try_into().unwrap())) as Box<dyn DynAead>);
        )+};
    }
    same! { "opp4": Opp, 4; "mro6": Mro, 6; "mrs4": Mrs, 4; "mrso6": Mrso, 6; "mros4": Mros, 4; }
}
