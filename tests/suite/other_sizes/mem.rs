//! The 19 mask functions, and the modes over other permutations.

use aead::KeyInit;
use mrae_mem_modes::lfsr::*;
use mrae_mem_modes::{
    ChaCha20Permutation, Mem, Mro, Mros, Mrs, Mrso, Opp, Permutation, Tweak, TweakError,
};
use mrae_primitives::cipher::BlockCipherEncrypt;
use mrae_primitives::cipher::tweak::TweakBlockCipherEncrypt;
use mrae_primitives::{DeoxysBc256, Simpira};
use mrae_tests::model::mem::{CHACHA20, Instance, alpha};
use mrae_tests::model::xor;
use mrae_tests::{Aead, Backend, mode};

use super::{counting, has_the_known_answers, keeps_the_contract, subject};
use crate::support::{Case, json, keyed, list, number, unhex};

/// The states of permutations, as blocks.
trait Words {
    fn from_block(block: &[u8]) -> Self;
    fn to_block(&self) -> Vec<u8>;
}

macro_rules! words {
    ($($word:ty),+) => {$(
        impl<const N: usize> Words for [$word; N] {
            fn from_block(block: &[u8]) -> Self {
                std::array::from_fn(|i| <$word>::from_le_bytes(block.as_chunks().0[i]))
            }

            fn to_block(&self) -> Vec<u8> {
                self.map(<$word>::to_le_bytes).concat()
            }
        }
    )+};
}
words!(u8, u32, u64);

/// Declares permutations that have no inverse.
macro_rules! one_way {
    ($($name:ident: $rounds:literal, |$state:ident: $words:ty| $permute:expr;)+) => {$(
        #[derive(Clone, Default)]
        struct $name;

        impl Permutation<$words> for $name {
            const ROUNDS: u8 = $rounds;

            fn permute(&self, $state: &mut $words) {
                $permute
            }
        }
    )+};
}
one_way! {
    Keccak800: 12, |state: [u32; 25]| keccak::Keccak::new().with_p800::<12>(|p| p(state));
    Keccak1600: 12, |state: [u64; 25]| keccak::Keccak::new().with_p1600::<12>(|p| p(state));
    FixedSimpira: 0, |state: [u8; 32]| keyed::<Simpira>(&[0; 16]).encrypt_block(state.into());
    FixedDeoxys: 0, |state: [u8; 16]| keyed::<DeoxysBc256>(&[0; 16]).encrypt_block(&[0; 16].into(), state.into());
}

fn on_block<P: Permutation<S> + Default, S: Words>(block: &[u8]) -> Vec<u8> {
    let mut state = S::from_block(block);
    P::default().permute(&mut state);
    state.to_block()
}

const KECCAK_800: Instance = Instance { p: on_block::<Keccak800, _>, l: 12, row: "800-32a" };
const KECCAK_1600: Instance = Instance { p: on_block::<Keccak1600, _>, l: 12, row: "1600-64a" };

macro_rules! aead {
    ($name:expr, $type:ty, $model:expr) => {
        subject::<$type>($name, 32, $model, |key, _| Box::new(keyed::<$type>(key)))
    };
}

fn with_known_answers() -> [Aead; 5] {
    [
        aead!("opp-chacha20", Opp<ChaCha20Permutation, B512W64>, mode!(opp over CHACHA20)),
        aead!("mrso-keccak800", Mrso<Keccak800, B800W32a>, mode!(mrso over KECCAK_800)),
        aead!("mros-keccak800", Mros<Keccak800, B800W32a>, mode!(mros over KECCAK_800)),
        aead!("mro-keccak1600", Mro<Keccak1600, B1600W64a>, mode!(mro over KECCAK_1600)),
        aead!("mrs-keccak1600", Mrs<Keccak1600, B1600W64a>, mode!(mrs over KECCAK_1600)),
    ]
}

#[test]
fn the_modes_have_the_known_answers() {
    with_known_answers().into_iter().for_each(has_the_known_answers);
}

#[test]
fn the_modes_keep_the_contract() {
    with_known_answers().into_iter().for_each(keeps_the_contract);
}

fn tweak<X: TryFrom<Vec<u8>, Error: std::fmt::Debug>>(
    x: Vec<u8>,
    i0: u128,
    i1: u8,
    i2: u8,
) -> Tweak<X> {
    Tweak { x: x.try_into().unwrap(), i0, i1, i2 }
}

#[test]
fn mem_has_the_known_answers() {
    fn check<P, L, const B: usize>(name: &str)
    where
        P: Permutation<L::State> + Default,
        L: Lfsr<Block = [u8; B], State: Words, X: TryFrom<Vec<u8>, Error = Vec<u8>>>,
    {
        let steps = &json!("other-sizes")["steps"];
        assert_eq!(on_block::<P, _>(&counting(B)), unhex(&steps["permutation_of_block"][name]));
        for case in list(&steps["mem_of_block"][name]) {
            let [i1, i2] = ["i1", "i2"].map(|name| number(&case[name]) as u8);
            let tweak =
                tweak(unhex(&case["X"]), case["i0"].as_str().unwrap().parse().unwrap(), i1, i2);
            let mut block = counting(B).try_into().unwrap();
            keyed::<Mem<P, L>>(&unhex(&case["key"])).encrypt_block(&tweak, &mut block).unwrap();
            assert_eq!(block[..], unhex(&case["encrypt"]), "{name}: {case}");
        }
    }
    check::<FixedDeoxys, B128W32b, _>("deoxys");
    check::<FixedSimpira, B256W32a, _>("simpira");
    check::<ChaCha20Permutation, B512W64, _>("chacha20");
    check::<Keccak800, B800W32a, _>("keccak800");
    check::<Keccak1600, B1600W64a, _>("keccak1600");
}

/// No permutation at all: it always gives the counting bytes. Those are then MEM's base mask, and its
/// output is they XOR the mask of the tweak.
#[derive(Default)]
struct Counting;

impl<S: Words> Permutation<S> for Counting {
    const ROUNDS: u8 = 0;
    const MAY_BE_SYMMETRIC: bool = false;

    fn permute(&self, state: &mut S) {
        *state = S::from_block(&counting(size_of::<S>()));
    }
}

fn row_has_the_known_masks<L, const B: usize>(row: &'static str)
where
    L: Lfsr<Block = [u8; B], State: Words, X: TryFrom<Vec<u8>, Error = Vec<u8>>>,
{
    let (known, base) = (&json!("other-sizes")["steps"]["lfsrs"][row], counting(B));
    let mask = |i0, i1, i2| {
        let (mem, mut block) = (<Mem<Counting, L> as KeyInit>::new(&Default::default()), [0; B]);
        let tweak = tweak(vec![0; size_of::<L::X>()], i0, i1, i2);
        mem.encrypt_block(&tweak, &mut block).map(|()| xor(&block, &base))
    };
    assert_eq!(alpha(row, &base), unhex(&known["alpha"]), "{row}");
    assert_eq!(mask(u64::MAX.into(), 3, 1), Ok(unhex(&known["last_mask"])), "{row}");
    assert_eq!(mask(1 << 64, 0, 0).err(), (row != "1024-64").then_some(TweakError::OutOfRange));
    for (n, i0) in (0..8).chain([8 * B - 1, 8 * B, 5003]).enumerate() {
        let (i1, i2) = (n % 4, n / 4 % 2);
        let expected = Instance { row, ..CHACHA20 }.mask(&base, i0, i1, i2);
        assert_eq!(mask(i0 as u128, i1 as u8, i2 as u8), Ok(expected), "{row}, {i0}");
    }
}

/// A permutation of any width, with no security.
#[derive(Clone, Default)]
struct Toy;

fn toy(block: &[u8]) -> Vec<u8> {
    let (mut s, n) = (block.to_vec(), block.len());
    (n..3 * n).for_each(|i| s[i % n] = s[i % n].wrapping_add(s[(i - 1) % n]).rotate_left(3) ^ 0x5b);
    s
}

impl<S: Words> Permutation<S> for Toy {
    const ROUNDS: u8 = 2;
    const MAY_BE_SYMMETRIC: bool = false;

    fn permute(&self, state: &mut S) {
        *state = S::from_block(&toy(&state.to_block()));
    }

    fn invert(&self, state: &mut S) {
        let (mut s, n) = (state.to_block(), size_of::<S>());
        for i in (n..3 * n).rev() {
            s[i % n] = (s[i % n] ^ 0x5b).rotate_right(3).wrapping_sub(s[(i - 1) % n]);
        }
        *state = S::from_block(&s);
    }

    fn permute_each(&self, states: &mut [S]) {
        assert!(states.len() <= 8);
        states.iter_mut().for_each(|state| self.permute(state));
    }
}

fn matches_the_model(aead: Aead) {
    for len in (0..3700).step_by(99) {
        let case @ Case { key, nonce, aad, msg } = &Case::of(&aead, 3700 - len, len);
        let (cipher, expected) = ((aead.new)(key, Backend::detect()), case.model(&aead));
        assert!(cipher.seal(nonce, aad, msg).as_ref() == Ok(&expected), "{}, {len}", aead.name);
        assert!(cipher.open(nonce, aad, &expected).as_ref() == Ok(msg), "{}, {len}", aead.name);
    }
}

#[test]
fn every_mask_function() {
    macro_rules! rows {
        ($($lfsr:ident $row:literal $(in $mode:ident $model:ident)*;)+) => {$(
            row_has_the_known_masks::<$lfsr, _>($row);
            $(matches_the_model(aead!($row, $mode<Toy, $lfsr>, mode!($model over Instance { p: toy, l: 2, row: $row })));)*
        )+};
    }
    rows! {
        B128W8 "128-8"; B128W32a "128-32a"; B128W32b "128-32b"; B128W64a "128-64a"; B128W64b "128-64b";
        B256W32a "256-32a"; B256W32b "256-32b"; B256W64 "256-64";
        B512W32 "512-32" in Mro mro;
        B512W64 "512-64";
        B800W32a "800-32a";
        B800W32b "800-32b" in Opp opp in Mro mro;
        B1024W8a "1024-8a" in Opp opp;
        B1024W8b "1024-8b";
        B1024W64 "1024-64";
        B1280W64 "1280-64" in Mros mros;
        B1600W32 "1600-32" in Opp opp;
        B1600W64a "1600-64a";
        B1600W64b "1600-64b";
    }
}

#[test]
fn the_smallest_block_decrypts() {
    let (mem, mut block) = (keyed::<Mem<Toy, B128W8>>(&[1; 16]), [2; 16]);
    let tweak = Tweak { x: [], i0: 5, i1: 1, i2: 0 };
    mem.encrypt_block(&tweak, &mut block).unwrap();
    assert_ne!(block, [2; 16]);
    mem.decrypt_block(&tweak, &mut block).unwrap();
    assert_eq!(block, [2; 16]);
    let zero = Tweak { i0: 0, i1: 0, ..tweak };
    assert_eq!(mem.decrypt_block(&zero, &mut block), Err(TweakError::ZeroIndices));
}
