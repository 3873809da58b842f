//! Drops each keyed type in place, and looks at what it leaves; and at what a stream leaves on the stack.

#![cfg(target_os = "linux")]

mod memory;

use std::hint::black_box;

use aead::KeyInit;
use zeroize::ZeroizeOnDrop;

use crate::memory::Memory;

/// How many bytes depend on the key, and how many of those outlast the drop.
fn scan<T>(make: impl Fn(&[u8]) -> T) -> (usize, usize) {
    let memory = Memory::open();
    let [first, second] = [0x35u8, 0xca].map(|seed| {
        let key: Vec<u8> = (0..1200usize).map(|i| (i as u8).wrapping_mul(73) ^ seed).collect();
        let mut slot = black_box(vec![make(&key)]);
        let address = slot.as_ptr().expose_provenance();
        let [mut before, mut after] = [(); 2].map(|()| vec![0; size_of::<T>()]);
        memory.read(address, &mut before);
        slot.clear();
        memory.read(address, &mut after);
        black_box(slot);
        (before, after)
    });
    // Padding counts too: it holds stale stack, which may well be key material.
    let secret: Vec<_> = (0..size_of::<T>()).filter(|&i| first.0[i] != second.0[i]).collect();
    (secret.len(), secret.iter().filter(|&&i| first.1[i] != 0 || second.1[i] != 0).count())
}

fn wiped<T: ZeroizeOnDrop>(make: impl Fn(&[u8]) -> T) {
    let (secret, left) = scan(make);
    assert!(
        secret >= 14 && left == 0,
        "{}: {left} of {secret} bytes are left",
        std::any::type_name::<T>()
    );
}

fn keyed<T: KeyInit>(key: &[u8]) -> T {
    T::new_from_slice(&key[..T::key_size()]).unwrap()
}

macro_rules! all_wiped {
    ($($type:ty),+) => {$(wiped(keyed::<$type>);)+};
}

#[test]
fn the_scan_finds_a_key_that_is_not_wiped() {
    assert_eq!(scan(|key| *key.first_chunk::<16>().unwrap()), (16, 16));
}

#[test]
fn primitives() {
    use mrae_primitives::universal_hash::UniversalHash;
    use mrae_primitives::*;

    fn used<H: UniversalHash + KeyInit>(key: &[u8]) -> H {
        let mut hash = keyed::<H>(key);
        hash.update_padded(key);
        hash
    }
    all_wiped!(
        Aes128,
        Aes256,
        Brw,
        Simpira,
        DeoxysBc256,
        DeoxysBc384,
        DeoxysBc384Key256,
        Skinny256,
        Skinny384
    );
    wiped(used::<Polyval>);
    wiped(used::<Ghash>);
    wiped(used::<Clhash>);
    wiped(used::<ClhashCompact>);
    wiped(|key| Psi3::new([key; 3].map(keyed::<DeoxysBc256>)));
}

#[test]
fn gcm_siv() {
    use mrae_gcm_siv::{ccs2015::*, *};
    use mrae_primitives::{Aes128, Ghash};
    all_wiped!(Aes128GcmSiv, Aes256GcmSiv, OneKey, TwoKey, ThreeKey, AesGcmSiv<Aes128>);
    wiped(|key| UniversalSiv::<Ghash, Aes128>::new(keyed(key), keyed(key), keyed(key)));
    wiped(|key| TwoKeyUniversalSiv::<Ghash, Aes128>::new(keyed(key), keyed(key)));
}

#[test]
fn riv() {
    use mrae_primitives::{Aes128, Clhash};
    use mrae_riv::*;
    all_wiped!(Aes128Riv, Aes256Riv, Aes128RivCompact, Aes128ClhashSiv, Aes128ClhashSivCompact);
    all_wiped!(TwoPassSiv<HashThenEncrypt<Clhash, Aes128>, PlainCtr<Aes128>>);
    wiped(|key| {
        Riv::new(
            HashThenEncrypt::<Clhash, Aes128>::new(keyed(key), keyed(key)),
            keyed::<Aes128>(key),
        )
    });
}

#[test]
fn siv() {
    use mrae_siv::*;
    all_wiped!(Aes128Siv, Aes256Siv, Aes128SivAead, Aes256SivAead, Siv<mrae_primitives::Aes128>);
}

#[test]
fn dct() {
    use mrae_dct::*;
    use mrae_primitives::{Brw, DeoxysBc256, Simpira};
    all_wiped!(Dct, DctTag32, DctPsi3);
    wiped(|key| {
        let stream = Ctrt::new(keyed::<DeoxysBc256>(key));
        GenericDct::<Brw, Simpira, _, aead::consts::U20>::new(keyed(key), keyed(key), stream)
    });
}

#[test]
fn zmac() {
    use mrae_primitives::Skinny256;
    use mrae_zmac::{Mac, Zae, Zmac};

    all_wiped!(
        mrae_zmac::ZaeDeoxys256,
        mrae_zmac::ZaeDeoxys384,
        mrae_zmac::ZaeDeoxysMixed,
        mrae_zmac::ZaeDeoxysKey256
    );
    all_wiped!(mrae_zmac::ZaeSkinny256, mrae_zmac::ZaeSkinny384);
    // In the middle of a message, so that the sums and the buffer count too.
    macro_rules! macs {
        ($($id:ident, $name:literal, $type:ty, $model:expr;)+) => {$(
            wiped(|key| keyed::<$type>(key).chain_update(key.repeat(7)));
        )+};
    }
    mrae_tests::for_each_mac!(macs);
    wiped(|key| Zmac::new(keyed::<Skinny256>(key)).chain_update(key));
    all_wiped!(Zae<Skinny256>, Zae<mrae_primitives::Parallel<Skinny256>>);
}

/// Odd sizes leave padding between the fields, and a closure's captures cannot wipe themselves.
#[test]
fn zmac_and_zae_over_a_cipher_of_another_size() {
    use aead::array::Array;
    use aead::consts::{U9, U32};
    use mrae_zmac::{Mac, Zae, Zmac, ZmacTag16};

    let cipher = |key: &[u8]| {
        let key = *key.first_chunk::<3>().unwrap();
        mrae_primitives::TweakableFn::new(move |_: &Array<u8, U9>, block: &mut Array<u8, U32>| {
            block.iter_mut().zip(key.iter().cycle()).for_each(|(byte, key)| *byte ^= key);
        })
    };
    for (secret, left) in [
        scan(|key| Zmac::new(cipher(key)).chain_update(&key[..79])),
        scan(|key| ZmacTag16::new(cipher(key)).chain_update(&key[..79])),
        scan(|key| Zae::new(cipher(key))),
    ] {
        assert!(secret >= 64 && left == 0, "{left} of {secret} bytes are left");
    }
}

#[test]
fn mem_modes() {
    use mrae_mem_modes::*;
    all_wiped!(
        Mem4,
        Mem6,
        Opp4,
        Opp6,
        Mro4,
        Mro6,
        Mrs4,
        Mrs6,
        Mrso4,
        Mrso6,
        Mros4,
        Mros6,
        MroChaCha20
    );
    all_wiped!(Mem<Blake2bPermutation<6>>, Mro<Blake2bPermutation<6>>);
}

/// Runs `job` well below this frame, and gives the stack that it ran on.
fn stack_after<T>(job: impl FnOnce() -> T) -> Vec<u8> {
    #[inline(never)]
    fn far_below<T>(job: impl FnOnce() -> T) -> T {
        // Room for the frames of the calls that read the stack afterwards.
        let gap = black_box([0u8; 1 << 14]);
        let result = black_box(job());
        black_box(&gap);
        result
    }
    let (memory, mut stack) = (Memory::open(), vec![0; 1 << 19]);
    zeroize::zeroize_stack::<{ 1 << 19 }>();
    let _alive = far_below(job);
    memory.read((&raw const memory).expose_provenance() - stack.len(), &mut stack);
    stack
}

#[test]
fn a_stream_leaves_no_key_on_the_stack() {
    use mrae::Algorithm::{Aes128GcmSiv, Aes128Riv, Aes256GcmSiv, Aes256Riv, Mro6};
    use mrae::stream::{ChunkOpener, ChunkSealer, Options};

    const KEY: &[u8; 32] = b"a key that no other test has, 32";
    for algorithm in [Aes128GcmSiv, Aes256GcmSiv, Aes128Riv, Aes256Riv, Mro6] {
        let (options, mut header) = (Options::default().algorithm(algorithm).unwrap(), [0; 72]);
        let sealing = stack_after(|| {
            ChunkSealer::new(KEY, b"", options)
                .inspect(|sealer| header.copy_from_slice(sealer.header()))
        });
        let opening = stack_after(|| ChunkOpener::new(&header, KEY, b"").unwrap());

        let (mut extracted, mut derived) = (Vec::new(), vec![0; 48]);
        let bare = stack_after(|| {
            let (key, hkdf) = hkdf::Hkdf::<sha2::Sha256>::extract(Some(&header[8..40]), KEY);
            extracted.extend(key);
            hkdf.expand(&header[..8], &mut derived).unwrap();
        });
        let padded = |pad: u8| Vec::from_iter(extracted.iter().map(|byte| byte ^ pad));
        let secrets = [KEY, &extracted[..], &padded(0x36), &padded(0x5c), &derived[32..]];
        let leaks = |stack: &[u8]| {
            secrets.iter().any(|secret| stack.windows(16).any(|window| *window == secret[..16]))
        };
        assert_eq!(
            [leaks(&bare), leaks(&sealing), leaks(&opening)],
            [true, false, false],
            "{algorithm}"
        );
    }
}

#[test]
#[cfg(feature = "keyring")]
fn a_private_key_leaves_nothing_on_the_stack() {
    use mrae::keyring::{KeyType, Prefix, PrivateKeyring};
    use mrae::stream::{ChunkSealer, Options, Party};

    const SEED: &[u8; 32] = b"a seed that no other test has 32";
    let mut private = PrivateKeyring::generate().unwrap();
    let importing = stack_after(|| {
        private
            .import(KeyType::HpkePrivate, Prefix::Tink, SEED)
            .and_then(|id| private.make_primary(id))
            .unwrap();
    });
    let (parties, mut sealer) = (&[Party::Private(&private)], None);
    let writing =
        stack_after(|| sealer = ChunkSealer::for_parties(parties, b"", Options::default()).ok());
    let mut sealer = sealer.unwrap();
    let slots = sealer.take_slots().unwrap();
    let opening = stack_after(|| slots.open(sealer.header(), parties, b"").unwrap());

    for stack in [importing, writing, opening] {
        assert!(!stack.windows(16).any(|window| *window == SEED[..16]));
        // Only the lattice code reaches below the gap and our own frames.
        let left = stack[..stack.len() - (48 << 10)].iter().filter(|&&byte| byte != 0).count();
        assert!(left < 200, "{left} bytes are left");
    }
}
