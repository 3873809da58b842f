//! Other people's libraries, each through its own interface.

use std::hint::black_box;

use aead::{AeadInOut, KeyInit};

use super::{AAD, Contestant, Op, Placed, adapters, repeat};

/// Each peer, after the name of the algorithm of ours that it competes with.
pub fn all() -> Vec<(&'static str, Contestant)> {
    use aws_lc_rs::aead::{
        AES_128_GCM, AES_128_GCM_SIV, AES_256_GCM, AES_256_GCM_SIV, CHACHA20_POLY1305,
    };
    vec![
        ("aes128-gcm-siv", aws_lc("aes128-gcm-siv (aws-lc-rs)", &AES_128_GCM_SIV)),
        ("aes128-gcm-siv", cipher::<aes_gcm_siv::Aes128GcmSiv>("aes128-gcm-siv (RustCrypto)")),
        ("aes128-gcm-siv", aws_lc("aes128-gcm (aws-lc-rs)", &AES_128_GCM)),
        ("aes128-gcm-siv", cipher::<aes_gcm::Aes128Gcm>("aes128-gcm (RustCrypto)")),
        ("aes256-gcm-siv", aws_lc("aes256-gcm-siv (aws-lc-rs)", &AES_256_GCM_SIV)),
        ("aes256-gcm-siv", rscrypto("aes256-gcm-siv (rscrypto)")),
        ("aes256-gcm-siv", cipher::<aes_gcm_siv::Aes256GcmSiv>("aes256-gcm-siv (RustCrypto)")),
        ("aes256-gcm-siv", aws_lc("aes256-gcm (aws-lc-rs)", &AES_256_GCM)),
        ("aes256-gcm-siv", ring("aes256-gcm (ring)", &ring::aead::AES_256_GCM)),
        ("aes256-gcm-siv", cipher::<aes_gcm::Aes256Gcm>("aes256-gcm (RustCrypto)")),
        ("zae-deoxys-key256", cipher::<deoxys::DeoxysII128>("deoxys-ii-128 (RustCrypto)")),
        ("aes128-siv", cipher::<aes_siv::Aes128SivAead>("aes128-siv-aead (RustCrypto)")),
        ("zmac-birthday-deoxys256", mac::<cmac::Cmac<aes::Aes128>>("aes128-cmac (RustCrypto)")),
        ("zmac-birthday-deoxys256", mac::<pmac::Pmac<aes::Aes128>>("aes128-pmac (RustCrypto)")),
        ("zmac-birthday-deoxys256", keyed_blake3("keyed blake3 (blake3)")),
        ("mro-chacha20", aws_lc("chacha20-poly1305 (aws-lc-rs)", &CHACHA20_POLY1305)),
        (
            "mro-chacha20",
            cipher::<chacha20poly1305::ChaCha20Poly1305>("chacha20-poly1305 (RustCrypto)"),
        ),
    ]
}

/// A job of `targets.csv` that is not one of the operations above.
pub fn call(job: &str, len: usize) -> Option<super::Task> {
    use aws_lc_rs::aead::{AES_256_GCM_SIV, Aad, RandomizedNonceKey};
    let mut buffer = Placed::new(len, 0);
    match job {
        "aws-lc-gcm-siv-random" => {
            let key = RandomizedNonceKey::new(&AES_256_GCM_SIV, &[7; 32]).unwrap();
            Some(repeat(move || {
                key.seal_in_place_separate_tag(Aad::from(black_box(AAD)), &mut buffer).unwrap()
            }))
        }
        "aegis-256x4" => Some(repeat(move || {
            let cipher = aegis::aegis256x4::Aegis256X4::<16>::new(&[7; 32], black_box(&[0; 32]));
            cipher.encrypt_in_place(&mut buffer, black_box(AAD))
        })),
        "rustcrypto-aes-siv" => {
            let mut key = aes_siv::siv::Aes256Siv::new(&[7; 64].into());
            Some(repeat(move || key.encrypt([black_box(AAD)], &buffer).unwrap()))
        }
        _ => match job.split_once("-gcm-")? {
            ("ring", job) => ring_copying(job, len),
            ("aws-lc", job) => aws_lc_copying(job, len),
            _ => None,
        },
    }
}

/// Plain AES-256-GCM into a new buffer, as our streams and batches make one. These libraries work in
/// place, so each chunk or message is first copied to the end of that.
macro_rules! copying {
    ($function:ident, $library:ident) => {
        fn $function(job: &str, len: usize) -> Option<super::Task> {
            use $library::aead::{AES_256_GCM, Aad, LessSafeKey, Nonce, UnboundKey};
            const CHUNK: usize = 1 << 16;
            let key = LessSafeKey::new(UnboundKey::new(&AES_256_GCM, &[7; 32]).unwrap());
            let nonce = || Nonce::assume_unique_for_key(black_box([0; 12]));
            let seal = move |key: &LessSafeKey,
                             messages: &mut dyn ExactSizeIterator<Item = &[u8]>,
                             longest: usize| {
                let mut output = Vec::with_capacity(messages.len() * (longest + 16));
                for message in messages {
                    let start = output.len();
                    output.extend_from_slice(message);
                    let tag = key.seal_in_place_separate_tag(
                        nonce(),
                        Aad::from(black_box(AAD)),
                        &mut output[start..],
                    );
                    output.extend_from_slice(tag.unwrap().as_ref());
                }
                output
            };
            let message = Placed::new(len, 0);
            Some(match job {
                "batch" => {
                    let messages = vec![vec![1; len]; super::batches::count(len)];
                    repeat(move || seal(&key, &mut messages.iter().map(Vec::as_slice), len))
                }
                "chunks" => repeat(move || seal(&key, &mut message.chunks(CHUNK), CHUNK)),
                "chunks-open" => {
                    let sealed = Placed::copy(&seal(&key, &mut message.chunks(CHUNK), CHUNK));
                    repeat(move || {
                        let mut output = Vec::with_capacity(len + 16);
                        for chunk in sealed.chunks(CHUNK + 16) {
                            let start = output.len();
                            output.extend_from_slice(chunk);
                            key.open_in_place(
                                nonce(),
                                Aad::from(black_box(AAD)),
                                &mut output[start..],
                            )
                            .unwrap();
                            output.truncate(output.len() - 16);
                        }
                        output
                    })
                }
                _ => return None,
            })
        }
    };
}
copying!(aws_lc_copying, aws_lc_rs);
copying!(ring_copying, ring);

fn cipher<A: AeadInOut + KeyInit + 'static>(name: &'static str) -> Contestant {
    adapters::cipher(name, A::new)
}

fn mac<M: digest::Mac + digest::FixedOutputReset + KeyInit + 'static>(
    name: &'static str,
) -> Contestant {
    adapters::mac(name, M::new)
}

/// A cipher with a 16-byte tag, from calls that work in place. `open` gets the tag after the
/// ciphertext.
fn in_place<K: 'static, T: AsRef<[u8]>>(
    name: &'static str,
    new: impl Fn() -> K + Copy + 'static,
    seal: impl Fn(&K, &[u8], &mut [u8]) -> T + Copy + 'static,
    open: impl Fn(&K, &mut [u8]) + Copy + 'static,
) -> Contestant {
    let task = move |op, len| {
        let key = new();
        let [mut buffer, mut sealed] = Placed::pair(len + 16);
        match op {
            Op::Seal => repeat(move || seal(&key, &[], &mut buffer[..len])),
            Op::SealRecord => repeat(move || seal(&key, black_box(AAD), &mut buffer[..len])),
            Op::Open => {
                let tag = seal(&key, &[], &mut sealed[..len]);
                sealed[len..].copy_from_slice(tag.as_ref());
                repeat(move || {
                    buffer.copy_from_slice(&sealed);
                    open(&key, &mut buffer);
                })
            }
            Op::KeySetup => repeat(new),
            _ => panic!("{name} is not timed for {}", op.name()),
        }
    };
    Contestant { name, ops: &[Op::Seal, Op::Open], task: Box::new(task) }
}

/// `aws-lc-rs` has the interface of `ring`.
macro_rules! like_ring {
    ($function:ident, $library:ident) => {
        fn $function(
            name: &'static str,
            algorithm: &'static $library::aead::Algorithm,
        ) -> Contestant {
            use $library::aead::{Aad, LessSafeKey, Nonce, UnboundKey};
            let nonce = || Nonce::assume_unique_for_key(black_box([0; 12]));
            in_place(
                name,
                move || {
                    let key = &black_box([7; 32])[..algorithm.key_len()];
                    LessSafeKey::new(UnboundKey::new(algorithm, key).unwrap())
                },
                move |key, aad, buffer| {
                    key.seal_in_place_separate_tag(nonce(), Aad::from(aad), buffer).unwrap()
                },
                move |key, buffer| _ = key.open_in_place(nonce(), Aad::empty(), buffer).unwrap(),
            )
        }
    };
}
like_ring!(aws_lc, aws_lc_rs);
like_ring!(ring, ring);

fn rscrypto(name: &'static str) -> Contestant {
    use rscrypto::aead::expert::AeadWithNonce;
    use rscrypto::aead::{Aes256GcmSiv, Aes256GcmSivKey, Nonce96};
    let nonce = || Nonce96::from_bytes(black_box([0; 12]));
    in_place(
        name,
        || Aes256GcmSiv::new(&Aes256GcmSivKey::from_bytes(black_box([7; 32]))),
        move |key, aad, buffer| key.encrypt_in_place(&nonce(), aad, buffer).unwrap(),
        move |key, buffer| {
            let (body, tag) = buffer.split_at_mut(buffer.len() - 16);
            let tag = Aes256GcmSiv::tag_from_slice(tag).unwrap();
            key.decrypt_in_place(&nonce(), &[], body, &tag).unwrap();
        },
    )
}

fn keyed_blake3(name: &'static str) -> Contestant {
    let task = |_, len| {
        let data = Placed::new(len, 0);
        repeat(move || blake3::keyed_hash(&[7; 32], black_box(&data)))
    };
    Contestant { name, ops: &[Op::Mac], task: Box::new(task) }
}
