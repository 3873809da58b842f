//! The tweakable ciphers, and the corners of ZMAC and ZAE that random inputs never reach.

use aead::consts::U16;
use digest::Mac;
use hex_literal::hex;
use mrae_primitives::cipher::tweak::{TweakBlockCipherDecrypt, TweakBlockCipherEncrypt};
use mrae_primitives::internal::{Deoxys, Foreign, Skinny, TweakCounter, Tweakable, WithBackend};
use mrae_primitives::{DeoxysBc256, DeoxysBc384, DeoxysBc384Key256, Skinny256, Skinny384};
use mrae_tests::model::tweakable::{SKINNY_SBOX, Tbc, deoxys, skinny};
use mrae_tests::model::zmac::{self as model, E, keystream, mixed_stream_key};
use mrae_tests::model::{Block, block, fit, xor, xor_stream};
use mrae_tests::{Backend, DynAead, backends};
use mrae_zmac::{Zae, Zmac, ZmacTag16, keystream_for_tests};

use crate::support::{Case, agrees_with, bytes, json, keyed, list, on, unhex};

fn cipher_matches<T>(name: &str, model: Tbc)
where
    T: TweakBlockCipherEncrypt<BlockSize = U16> + TweakBlockCipherDecrypt + WithBackend,
{
    let tweak_len = size_of::<aead::array::Array<u8, T::TweakSize>>();
    let mut cases = Vec::new();
    for case in list(&json!("zmac-steps")["ciphers"]).iter().filter(|case| case["cipher"] == name) {
        let [key, tweak, input, output] =
            ["key", "tweak", "plaintext", "ciphertext"].map(|name| unhex(&case[name]));
        assert_eq!(model(&key, &tweak, block(&input))[..], output);
        if tweak.len() == tweak_len {
            cases.push([key, tweak, input]);
        }
    }
    assert!(!cases.is_empty());
    cases.extend(
        (0..50).map(|i| [T::key_size(), tweak_len, 16].map(|len| bytes([i, len as u8], len))),
    );
    for [key, tweak, input] in cases {
        for backend in backends() {
            let (cipher, mut state) = (on::<T>(backend, &key), block(&input).into());
            cipher.encrypt_block(tweak[..].try_into().unwrap(), &mut state);
            assert_eq!(state, model(&key, &tweak, block(&input)), "{name} on {backend}");
            cipher.decrypt_block(tweak[..].try_into().unwrap(), &mut state);
            assert_eq!(state[..], input, "{name} on {backend}");
        }
    }
}

#[test]
fn ciphers_match_the_models_and_the_known_answers() {
    cipher_matches::<DeoxysBc256>("Deoxys-BC-256", deoxys);
    cipher_matches::<DeoxysBc384>("Deoxys-BC-384", deoxys);
    cipher_matches::<DeoxysBc384Key256>("Deoxys-BC-384", deoxys);
    cipher_matches::<Skinny256>("SKINNY-128-256", skinny);
    cipher_matches::<Skinny384>("SKINNY-128-384", skinny);
    assert_eq!(SKINNY_SBOX[..], unhex(&json!("zmac-steps")["skinny_sbox"]));
}

/// Deoxys-II, the CAESAR winner, on one of our ciphers.
fn deoxys_ii(
    cipher: &impl TweakBlockCipherEncrypt<BlockSize = U16, TweakSize = U16>,
    case: &Case,
) -> Vec<u8> {
    let encrypt = |tweak: u128, mut block: Block| {
        cipher.encrypt_block(&tweak.to_be_bytes().into(), (&mut block).into());
        block
    };
    let mut sum = vec![0; 16];
    for (prefix, data) in [(2, &case.aad), (0, &case.msg)] {
        for (piece, i) in data.chunks(16).zip(0..) {
            let prefix = if piece.len() < 16 { prefix | 4 } else { prefix };
            sum =
                xor(&sum, &encrypt(prefix << 124 | i, block(&fit(&[piece, &[0x80]].concat(), 16))));
        }
    }
    let nonce = block(&[&[0], &case.nonce[..]].concat());
    let tag = encrypt(1 << 124 | u128::from_be_bytes(nonce), block(&sum));
    let ciphertext =
        xor_stream(&case.msg, |i| encrypt((1 << 127 | u128::from_be_bytes(tag)) ^ i, nonce));
    [ciphertext, tag.to_vec()].concat()
}

#[test]
fn deoxys_ii_on_our_ciphers_matches_the_deoxys_crate() {
    use aead::{Aead, Payload};
    for len in 0..70 {
        let case @ Case { key, nonce, aad, msg } =
            &Case::cut(&len.to_string(), [32, 15, len * 3 % 50, len]);
        let (nonce, payload) = (nonce[..].try_into().unwrap(), || Payload { msg, aad });
        let short = keyed::<::deoxys::DeoxysII128>(&key[..16]).encrypt(nonce, payload()).unwrap();
        let long = keyed::<::deoxys::DeoxysII256>(key).encrypt(nonce, payload()).unwrap();
        for backend in backends() {
            assert_eq!(
                deoxys_ii(&on::<DeoxysBc256>(backend, &key[..16]), case),
                short,
                "{backend}"
            );
            assert_eq!(deoxys_ii(&on::<DeoxysBc384Key256>(backend, key), case), long, "{backend}");
        }
    }
}

/// The product's keystream and the model's, for the named form of ZAE.
fn keystreams(name: &str, backend: Backend, key: &[u8], iv: &[u8], len: usize) -> [Vec<u8>; 2] {
    let (mut ours, iv32, mixed) =
        (vec![0; len], iv.try_into().unwrap(), name == "zae-deoxys-mixed");
    let derived = mixed.then(|| mixed_stream_key(key));
    let key = derived.as_ref().map_or(key, |key| key);
    macro_rules! run {
        ($cipher:ty, $model:ident, $w:literal) => {{
            keystream_for_tests(&<$cipher>::new(key, backend), mixed, iv32, &mut ours);
            E { cipher: model::$model, key, n: 16, w: $w, family: if mixed { 0x20 } else { 0x10 } }
        }};
    }
    let e = match name {
        "zae-deoxys256" | "zae-deoxys-mixed" => run!(Deoxys<15, 1>, deoxys, 15),
        "zae-deoxys384" => run!(Deoxys<17, 2>, deoxys, 31),
        "zae-deoxys-key256" => run!(Deoxys<17, 1>, deoxys, 15),
        "zae-skinny256" => run!(Skinny<48, 1>, skinny, 15),
        "zae-skinny384" => run!(Skinny<56, 2>, skinny, 31),
        _ => panic!("unknown: {name}"),
    };
    [ours, keystream(e, iv, &vec![0; len])]
}

#[test]
fn counter_carries_have_the_known_answers() {
    for case in list(&json!("zmac-steps")["counter_carry"]) {
        let expected: Vec<u8> = list(&case["keystream"]).iter().flat_map(unhex).collect();
        let (name, key, iv) =
            (case["algorithm"].as_str().unwrap(), unhex(&case["key"]), unhex(&case["IV"]));
        for backend in backends() {
            let [ours, model] = keystreams(name, backend, &key, &iv, 1111);
            assert!(ours == model && ours.starts_with(&expected), "{backend}: {case}");
        }
    }
}

#[test]
fn counter_carries_in_every_position() {
    let key = bytes("key", 16);
    for carried_bytes in [4, 8, 15] {
        for blocks_before in 0..70u128 {
            let count = ((1 << (8 * carried_bytes)) - 1 - blocks_before) << 8;
            let iv = [count.to_be_bytes(), hex!("00112233445566778899aabbccddeeff")].concat();
            for backend in backends() {
                let [ours, model] = keystreams("zae-deoxys256", backend, &key, &iv, 16 * 110 + 5);
                assert!(ours == model, "{backend}, {carried_bytes}, {blocks_before}");
            }
            let mut generic = [0; 16 * 72];
            let iv32 = iv[..].try_into().unwrap();
            keystream_for_tests(&Foreign(keyed::<DeoxysBc256>(&key)), false, iv32, &mut generic);
            assert!(
                generic[..]
                    == keystreams("zae-deoxys256", Backend::detect(), &key, &iv, 16 * 72)[1]
            );
        }
    }
}

/// SKINNY's keystream folds the upper bytes of the count into its keys, anew every 2^16 blocks.
#[test]
fn skinny_keystreams_go_on_where_the_low_bytes_of_the_count_carry() {
    fn check<const ROUNDS: usize, const TWEAK: usize>(first: u64) {
        let (key, input) = (bytes("key", 16), block(&bytes("block", 16)));
        let tweak = [block(&bytes("first", 16)), block(&bytes("second", 16))];
        let expected = xor_stream(&[0; 16 * 140 + 5], |i| {
            let mut tweak = tweak;
            let count = (u128::from(first) + i) << 8;
            tweak[TWEAK - 1] = block(&xor(&tweak[TWEAK - 1], &count.to_be_bytes()));
            skinny(&key, tweak[..TWEAK].as_flattened(), input)
        });
        for backend in backends() {
            let mut ours = vec![0; expected.len()];
            let counter = TweakCounter::<15> { tweak, block: input, first };
            Skinny::<ROUNDS, TWEAK>::new(&key, backend)
                .apply_keystream(&counter, (&mut ours[..]).into());
            assert!(ours == expected, "{backend}, {ROUNDS} rounds, from {first:#x}");
        }
    }
    for carry_at in [1 << 16, 3 << 16, 1 << 56] {
        for blocks_before in [0, 1, 31, 64, 129, 140] {
            check::<48, 1>(carry_at - blocks_before);
            check::<56, 2>(carry_at - blocks_before);
        }
    }
}

#[test]
fn generic_constructions_give_the_named_bytes() {
    fn zae<T>(key: &[u8]) -> Box<dyn DynAead>
    where
        T: TweakBlockCipherEncrypt<BlockSize = U16> + aead::KeyInit + Clone + 'static,
    {
        Box::new(Zae::new(keyed::<T>(key)))
    }
    agrees_with("zae-deoxys256", zae::<DeoxysBc256>);
    agrees_with("zae-deoxys384", zae::<DeoxysBc384>);
    agrees_with("zae-deoxys-key256", zae::<DeoxysBc384Key256>);
    agrees_with("zae-skinny256", zae::<Skinny256>);

    for len in 0..300 {
        let (key, msg) = (bytes("key", 16), bytes("message", len));
        let long = Zmac::new(keyed::<Skinny384>(&key)).chain_update(&msg).finalize();
        assert_eq!(long.into_bytes()[..], mrae_tests::mac("zmac-skinny384").expected(&key, &msg));
        let short = ZmacTag16::new(keyed::<DeoxysBc256>(&key)).chain_update(&msg).finalize();
        assert_eq!(
            short.into_bytes()[..],
            mrae_tests::mac("zmac-deoxys256-tag16").expected(&key, &msg)
        );
    }
}
