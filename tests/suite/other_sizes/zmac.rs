//! ZMAC and ZAE over Threefish, and over tweaks of unusual lengths.

use aead::array::{Array, ArraySize};
use aead::consts::{U2, U7, U8, U9, U16, U17, U32, U48, U64};
use digest::Mac;
use mrae_primitives::cipher::BlockCipherEncrypt;
use mrae_primitives::cipher::tweak::TweakBlockCipherEncrypt;
use mrae_primitives::internal::{FieldSize, Mode};
use mrae_primitives::{DeoxysBc384, TweakableFn};
use mrae_tests::model::zmac::{Cipher, E, zae, zmac_with};
use mrae_tests::{Aead, Backend};
use mrae_zmac::{Zae, Zmac, ZmacTag16};
use sha2::{Digest, Sha256};
use threefish::{Threefish256, Threefish512};

use super::{counting, has_the_known_answers, keeps_the_contract, subject};
use crate::support::{Case, json, keyed, unhex};
use crate::vectors;

macro_rules! threefish {
    ($name:ident, $type:ty) => {
        fn $name(key: &[u8], tweak: &[u8], block: &[u8]) -> Vec<u8> {
            let mut block = block.try_into().unwrap();
            <$type>::new_with_tweak(key.try_into().unwrap(), tweak.try_into().unwrap())
                .encrypt_block(&mut block);
            block.to_vec()
        }
    };
}
threefish!(threefish256, Threefish256);
threefish!(threefish512, Threefish512);

fn hashed(key: &[u8], tweak: &[u8], block: &[u8]) -> Vec<u8> {
    let mut block = block.try_into().unwrap();
    keyed::<DeoxysBc384>(key).encrypt_block(&Sha256::digest(tweak), &mut block);
    block.to_vec()
}

type Plugged<T, N> = TweakableFn<Encrypt<T, N>, T, N>;
type Encrypt<T, N> = &'static dyn Fn(&Array<u8, T>, &mut Array<u8, N>);

fn plugged<T: ArraySize, N: ArraySize>(cipher: Cipher, key: &[u8]) -> Plugged<T, N> {
    let key = key.to_vec();
    TweakableFn::new(Box::leak(Box::new(move |tweak: &Array<u8, T>, block: &mut Array<u8, N>| {
        let output = cipher(&key, tweak, block);
        block.copy_from_slice(&output);
    })))
}

/// ZAE over a cipher whose key has the size of its block.
macro_rules! zae {
    ($name:expr, $cipher:ident, $tweak:ty, $block:ty) => {{
        const N: usize = size_of::<Array<u8, $block>>();
        subject::<Zae<Plugged<$tweak, $block>>>(
            $name,
            N,
            |key, _, aad, msg| {
                let e = E {
                    cipher: $cipher,
                    key,
                    n: N,
                    w: size_of::<Array<u8, $tweak>>() - 1,
                    family: 0x10,
                };
                zae(e, e, aad, msg)
            },
            |key, _| Box::new(Zae::new(plugged::<$tweak, $block>($cipher, key))),
        )
    }};
}

macro_rules! known_answers {
    ($($test:ident: $name:literal, $cipher:ident, $tweak:ty, $block:ty;)+) => {$(
        #[test]
        fn $test() {
            let (n, w) = (size_of::<Array<u8, $block>>(), size_of::<Array<u8, $tweak>>() - 1);
            let known = unhex(&json!("other-sizes")["steps"]["cipher_of_block"][$name]);
            assert_eq!($cipher(&counting(n), &counting(w + 1), &counting(n)), known);

            has_the_known_answers(zae!(concat!("zae-", $name), $cipher, $tweak, $block));
            vectors::check(concat!("zmac-", $name), [n, 0], false, |Case { key, msg, .. }| {
                let tag = zmac_with(E { cipher: $cipher, key, n, w, family: 0 }, msg);
                let short = ZmacTag16::new(plugged::<$tweak, $block>($cipher, key)).chain_update(msg);
                assert_eq!(short.finalize().into_bytes()[..], tag[..16]);
                tag
            });
            vectors::check(concat!("zmac-", $name), [n, 0], true, |Case { key, msg, .. }| {
                let mut mac = Zmac::new(plugged::<$tweak, $block>($cipher, key)).chain_update(b"dropped");
                mac.reset();
                let (front, back) = msg.split_at(msg.len() / 3);
                mac.chain_update(front).chain_update(back).finalize().into_bytes().to_vec()
            });
        }
    )+};
}
known_answers! {
    threefish_256: "threefish256", threefish256, U16, U32;
    threefish_512: "threefish512", threefish512, U16, U64;
    the_shortest_tweak: "hashed2", hashed, U2, U16;
    a_tweak_as_long_as_a_block: "hashed17", hashed, U17, U16;
    a_tweak_beyond_two_blocks: "hashed48", hashed, U48, U16;
}

#[test]
fn zae_keeps_the_contract() {
    keeps_the_contract(zae!("zae-threefish256", threefish256, U16, U32));
}

#[test]
fn a_short_tweak_limits_the_message_in_both_directions() {
    let aead: Aead = zae!("zae-hashed2", hashed, U2, U16);
    let cipher = (aead.new)(&[1; 16], Backend::detect());
    let longest = cipher.seal(&[], &[2; 5000], &[3; 4096]).unwrap();
    assert_eq!(cipher.open(&[], &[2; 5000], &longest), Ok(vec![3; 4096]));

    // The model has no limit, so only the length can be what refuses its output.
    let mut buffer = (aead.model)(&[1; 16], &[], &[], &[3; 4097]);
    assert!(cipher.open_buffer(&[], &[], &mut buffer).is_err());
    let mut buffer = vec![3; 4097];
    assert!(cipher.seal_buffer(&[], &[], &mut buffer).is_err() && buffer == [3; 4097]);

    fn most<T: ArraySize, N: ArraySize + FieldSize>() -> u64 {
        Zae::<Plugged<T, N>>::LIMITS.max_message
    }
    assert_eq!([most::<U8, U16>(), most::<U7, U64>()], [1 << 60, 1 << 54]);
    assert_eq!([most::<U9, U16>(), most::<U8, U32>(), most::<U8, U64>()], [(1 << 61) - 1; 3]);
}
