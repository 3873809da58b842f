//! CLHASH, and what sets RIV apart: unverified plaintext gives nothing away.

use std::collections::HashSet;

use aead::consts::U16;
use mrae_primitives::internal::{Cpu, RoundKeys, WithBackend, Xor, apply_long};
use mrae_primitives::universal_hash::{Reset, UniversalHash};
use mrae_primitives::{Aes128, Aes256, Clhash, ClhashCompact, with_aes};
use mrae_riv::{Aes128Riv, Aes128RivCompact, Aes256Riv, HashThenEncrypt, Riv, Verdict};
use mrae_tests::model::{self, pad};
use mrae_tests::{DynAead, aead, backends};

use crate::support::{Case, agrees_with, bytes, check, json, keyed, lengths, list, on, unhex};

fn clhash_matches<H: UniversalHash<BlockSize = U16> + WithBackend + Reset>() {
    check(64, proptest::collection::vec(lengths(), 1..4), |lens| {
        let key = bytes(format!("{lens:?}"), H::key_size());
        let pieces: Vec<_> = lens.iter().map(|len| bytes(&key, len + 1)).collect();
        let expected = model::riv::clhash(
            &key,
            &pieces.iter().flat_map(|piece| pad(piece)).collect::<Vec<_>>(),
        );
        for backend in backends() {
            let mut hash: H = on(backend, &key);
            hash.update_padded(b"forgotten");
            hash.reset();
            pieces.iter().for_each(|piece| hash.update_padded(piece));
            assert_eq!(hash.finalize(), expected, "{backend}");
        }
    });
}

#[test]
fn clhash_matches_the_model_in_any_pieces() {
    clhash_matches::<Clhash>();
    clhash_matches::<ClhashCompact>();
}

/// The authors' fast code skipped bytes from 2032 on, and mishandled chunks that end with an input.
#[test]
fn every_byte_of_many_chunks_counts() {
    for name in
        ["aes128-riv", "aes128-riv-compact", "aes128-clhash-siv", "aes128-clhash-siv-compact"]
    {
        let aead = aead(name);
        // With nonce and length block, these end before, on and after the fifth chunk boundary.
        for len in [5072, 5088, 5089, 5104, 5105] {
            let Case { key, nonce, msg: mut data, .. } = Case::of(&aead, 0, len);
            for backend in backends() {
                let cipher = (aead.new)(&key, backend);
                let tags = |data: &[u8]| {
                    [(data, &[][..]), (&[], data)].map(|(aad, msg)| {
                        aead.split(&cipher.seal(&nonce, aad, msg).unwrap()).1.to_vec()
                    })
                };
                let original = tags(&data);
                let near_boundary = |i: &usize| (i + 48) % 256 < 64;
                for i in (0..len).filter(|i| {
                    if len == 5104 {
                        name == "aes128-riv" || near_boundary(i)
                    } else {
                        len - i <= 48
                    }
                }) {
                    data[i] ^= 0x10;
                    let changed = tags(&data);
                    data[i] ^= 0x10;
                    assert!(
                        changed[0] != original[0] && changed[1] != original[1],
                        "{name}, {backend}, byte {i} of {len}"
                    );
                }
            }
        }
    }
}

/// `decrypt_unverified` on nonce, associated data, ciphertext and tag.
type Leak = Box<dyn Fn(&[Vec<u8>; 4]) -> (Vec<u8>, Verdict)>;

macro_rules! leaky {
    ($cipher:expr) => {{
        let cipher = $cipher;
        let sealer: Box<dyn DynAead> = Box::new(cipher.clone());
        let leak: Leak = Box::new(move |[nonce, aad, ciphertext, tag]| {
            let (nonce, tag) = (nonce[..].try_into().unwrap(), tag[..].try_into().unwrap());
            let mut buffer = ciphertext.clone();
            let verdict = cipher.decrypt_unverified(nonce, aad, buffer[..].as_mut().into(), tag);
            (buffer, verdict.unwrap())
        });
        (sealer, leak)
    }};
}

fn leaky_ciphers() -> Vec<(Box<dyn DynAead>, Leak)> {
    let key = bytes("key", 32);
    let generic =
        Riv::new(keyed::<cmac::Cmac<aes::Aes128>>(&key[..16]), keyed::<aes::Aes128>(&key[16..]));
    let mut ciphers = vec![leaky!(generic)];
    for backend in backends() {
        ciphers.push(leaky!(on::<Aes128Riv>(backend, &key[..16])));
        ciphers.push(leaky!(on::<Aes128RivCompact>(backend, &key[..16])));
        ciphers.push(leaky!(on::<Aes256Riv>(backend, &key)));
    }
    ciphers
}

#[test]
fn one_changed_bit_changes_half_of_the_released_bits() {
    let Case { nonce, aad, msg, .. } = Case::cut("leak", [0, 16, 19, 256]);
    for (cipher, leak) in leaky_ciphers() {
        let output = cipher.seal(&nonce, &aad, &msg).unwrap();
        let mut parts = [&nonce, &aad, &output[..256], &output[256..]].map(<[u8]>::to_vec);
        assert_eq!(leak(&parts), (msg.clone(), Verdict::Authentic));
        for part in 0..4 {
            for bit in 0..8 * parts[part].len() {
                parts[part][bit / 8] ^= 1 << (bit % 8);
                let (released, verdict) = leak(&parts);
                parts[part][bit / 8] ^= 1 << (bit % 8);
                let changed: u32 =
                    model::xor(&released, &msg).iter().map(|byte| byte.count_ones()).sum();
                // Six standard deviations around 1024.
                assert!(
                    verdict == Verdict::Forged && (888..=1160).contains(&changed),
                    "{cipher:?}, {part}, {bit}"
                );
            }
        }
    }
}

/// If the counter started at the IV, a small change of the tag would reorder the same blocks.
#[test]
fn no_change_of_the_tag_shifts_the_keystream() {
    for (_, leak) in leaky_ciphers() {
        let tag = u128::from_le_bytes(model::block(&bytes("tag", 16)));
        let small = (0..256).flat_map(|d: u128| [tag ^ d, tag ^ d << 120]);
        let tags: HashSet<u128> = small.chain((0..128).map(|bit| tag ^ 1 << bit)).collect();
        let mut seen = HashSet::new();
        for tag in tags {
            let (keystream, _) =
                leak(&[vec![0; 16], vec![], vec![0; 512], tag.to_le_bytes().to_vec()]);
            assert!(keystream.chunks(16).all(|block| seen.insert(block.to_vec())));
        }
    }
}

#[test]
fn unverified_plaintext_has_the_known_answers() {
    for case in list(&json!("riv-steps")["decrypt_unverified"]) {
        let [key, nonce, aad, input] =
            ["key", "nonce", "aad", "input"].map(|name| unhex(&case[name]));
        let (ciphertext, tag) = input.split_at(input.len() - 16);
        let verdict = if case["valid"] == true { Verdict::Authentic } else { Verdict::Forged };
        for backend in backends() {
            let (_, leak) = match case["algorithm"].as_str().unwrap() {
                "aes128-riv" => leaky!(on::<Aes128Riv>(backend, &key)),
                "aes256-riv" => leaky!(on::<Aes256Riv>(backend, &key)),
                _ => leaky!(on::<Aes128RivCompact>(backend, &key)),
            };
            let released = leak(&[&nonce, &aad, ciphertext, tag].map(<[u8]>::to_vec));
            assert_eq!(released, (unhex(&case["plaintext"]), verdict), "{case}");
        }
    }
}

/// The known answers reach block numbers that need more than 32 bits.
#[test]
fn counter_has_the_known_answers() {
    let steps = &json!("riv-steps")["xor_ctr"];
    let (key, first) = (unhex(&steps["k2"]), unhex(&steps["v"]));
    for case in list(&steps["blocks"]) {
        for backend in backends() {
            let (cipher, mut stream) = (RoundKeys::<11>::new(&key, backend), [0; 1024]);
            let index = case["i"].as_u64().unwrap();
            with_aes!(backend, |cpu| {
                let ctr = cipher.keystream::<_, Xor>(cpu, cpu.load(&first));
                apply_long(cpu, ctr, index & !63, stream[..].as_mut().into(), None);
            });
            assert_eq!(
                stream[index as usize % 64 * 16..][..16],
                unhex(&case["keystream"]),
                "{backend}"
            );
        }
    }
}

#[test]
fn generic_construction_gives_the_named_bytes() {
    macro_rules! same {
        ($name:literal, $chunk:literal, $hash:ty, $aes:ty) => {
            agrees_with($name, |key| {
                let (cipher_key, hash_key) = model::riv::derive_keys(key, $chunk, false);
                let aes = keyed::<$aes>(&cipher_key);
                Box::new(Riv::new(
                    HashThenEncrypt::new(keyed::<$hash>(&hash_key), aes.clone()),
                    aes,
                ))
            })
        };
    }
    same!("aes128-riv", 1024, Clhash, Aes128);
    same!("aes256-riv", 1024, Clhash, Aes256);
    same!("aes128-riv-compact", 256, ClhashCompact, Aes128);
}

#[test]
fn a_mac_gets_the_same_encoding() {
    use digest::Mac;
    let Case { key, nonce, aad, msg } = Case::cut("cmac", [32, 16, 21, 37]);
    let mac = keyed::<cmac::Cmac<aes::Aes128>>(&key[..16]);
    let prf = |domain, x: &[u8]| {
        mac.clone()
            .chain_update(model::riv::encode(domain, &nonce, &aad, x))
            .finalize()
            .into_bytes()
    };
    let iv = prf(1, &msg).into();
    let ciphertext = model::riv::ctr(&key[16..], model::aes(&key[16..])(iv), &msg);
    let expected = [&ciphertext[..], &model::xor(&prf(2, &ciphertext), &iv)].concat();
    assert_eq!(Riv::new(mac, keyed::<Aes128>(&key[16..])).seal(&nonce, &aad, &msg), Ok(expected));
}

#[test]
fn key_objects_are_small() {
    assert!(size_of::<Aes256Riv>() < 2560 && size_of::<Aes128RivCompact>() < 640);
}
