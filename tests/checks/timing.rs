//! A statistical timing test by the method of dudect (Reparaz, Balasch and Verbauwhede, 2017), for
//! the back ends that Valgrind cannot run: `cargo run --release --example timing [SAMPLES]`.
//!
//! Two classes of input are timed in random order, and Welch's t compares them. Above 10 is a leak.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use aead::Payload;
use mrae::Cipher;
use mrae_tests::batches::WITH_LANES;
use mrae_tests::{Aead, Backend, Mac, aeads, backends, macs};
use tiny_keccak::{Shake, Xof};

const THRESHOLD: f64 = 10.0;
/// Long enough for a batch of the widest registers, with a partial block.
const LEN: usize = 2100;
/// Inputs that are prepared at once, in classes drawn at random.
const POOL: usize = 64;

struct Random(Shake);

impl Random {
    /// Zeros for the fixed class. Both classes draw, so that both leave the CPU in one state.
    fn bytes(&mut self, len: usize, class: bool) -> Vec<u8> {
        let mut bytes = vec![0; len];
        self.0.squeeze(&mut bytes);
        let mask = black_box(u8::from(class).wrapping_neg());
        bytes.iter_mut().for_each(|byte| *byte &= mask);
        bytes
    }
}

fn welch(samples: &[(f64, bool)]) -> f64 {
    let [(m0, v0), (m1, v1)] = [false, true].map(|class| {
        let times = || samples.iter().filter(|sample| sample.1 == class).map(|sample| sample.0);
        let count = times().count() as f64;
        let mean = times().sum::<f64>() / count;
        (mean, times().map(|time| (time - mean).powi(2)).sum::<f64>() / (count - 1.0) / count)
    });
    ((m0 - m1) / (v0 + v1).sqrt()).abs()
}

/// The largest t over several crops of the slowest samples, which are mostly interruptions.
fn largest_t<T>(
    count: usize,
    prepare: impl Fn(&mut Random, bool) -> T,
    run: impl Fn(&mut T),
) -> f64 {
    let (mut random, mut samples) = (Random(Shake::v128()), Vec::new());
    while samples.len() < count {
        let classes: Vec<bool> =
            random.bytes(POOL, true).iter().map(|byte| byte & 1 == 1).collect();
        let mut inputs: Vec<T> = classes.iter().map(|&class| prepare(&mut random, class)).collect();
        for (input, class) in inputs.iter_mut().zip(classes) {
            let start = Instant::now();
            run(black_box(input));
            samples.push((start.elapsed().as_nanos() as f64, class));
        }
    }
    // Stable, so that equal times stay in their random order.
    samples.sort_by(|a, b| a.0.total_cmp(&b.0));
    [50, 75, 90, 99]
        .map(|percent| welch(&samples[..samples.len() * percent / 100]))
        .into_iter()
        .fold(0.0, f64::max)
}

/// Zero against random keys and messages; then tags that are wrong in the first or the last byte.
fn cipher(aead: &Aead, backend: Backend, count: usize) -> f64 {
    let nonce = vec![0; aead.nonce_len];
    // These start their keystream at a count that the public tag gives, and align its batches to
    // that. Random associated data makes both classes draw their tags alike.
    const TIMED_BY_TAG: [&str; 3] = ["zae-deoxys256", "zae-deoxys-mixed", "zae-deoxys-key256"];
    let aad_len = if TIMED_BY_TAG.contains(&aead.name) { 8 } else { 0 };
    let seal = largest_t(
        count,
        |random, class| {
            let cipher = (aead.new)(&random.bytes(aead.key_len, class), backend);
            (cipher, random.bytes(aad_len, true), random.bytes(LEN, class))
        },
        |(cipher, aad, buffer)| {
            _ = black_box(cipher.seal_detached(&nonce, aad, buffer[..].as_mut().into()))
        },
    );
    let cipher = (aead.new)(&vec![1; aead.key_len], backend);
    let open = largest_t(
        count,
        |random, class| {
            let mut buffer = random.bytes(LEN, true);
            let mut tag = cipher.seal_detached(&nonce, &[], buffer[..].as_mut().into()).unwrap();
            tag[usize::from(class) * (aead.tag_len - 1)] ^= 1;
            (buffer, tag)
        },
        |(buffer, tag)| {
            _ = black_box(cipher.open_detached(&nonce, &[], buffer[..].as_mut().into(), tag))
        },
    );
    seal.max(open)
}

/// The same two comparisons for a group of short messages.
fn batch(aead: &Aead, backend: Backend, count: usize) -> f64 {
    const ITEM: usize = 50;
    let new = |key: &[u8]| Cipher::with_backend(aead.name.parse().unwrap(), key, backend).unwrap();
    let nonce = &vec![0; aead.nonce_len][..];
    let encrypt = |cipher: &Cipher, aad: &[u8], data: &[u8]| {
        cipher.encrypt_batch(data.chunks(ITEM).map(|msg| (nonce, Payload { msg, aad }))).unwrap()
    };
    // Where a back end has no lanes, the single calls are timed by their tags, as above.
    let seal = largest_t(
        count,
        |random, class| {
            (
                new(&random.bytes(aead.key_len, class)),
                random.bytes(8, true),
                random.bytes(16 * ITEM, class),
            )
        },
        |(cipher, aad, data)| _ = black_box(encrypt(cipher, aad, data)),
    );
    let (cipher, whole) = (new(&vec![1; aead.key_len]), ITEM + aead.tag_len);
    let tag_start = if aead.tag_position == aead::TagPosition::Prefix { 0 } else { ITEM };
    let open = largest_t(
        count,
        |random, class| {
            let mut data =
                encrypt(&cipher, &[], &random.bytes(16 * ITEM, true)).as_bytes().to_vec();
            data.chunks_mut(whole)
                .for_each(|item| item[tag_start + usize::from(class) * (aead.tag_len - 1)] ^= 1);
            data
        },
        |data| {
            _ = black_box(cipher.decrypt_batch(data.chunks(whole).map(|msg| (nonce, msg.into()))))
        },
    );
    seal.max(open)
}

fn mac(mac: &Mac, backend: Backend, count: usize) -> f64 {
    largest_t(
        count,
        |random, class| ((mac.new)(&random.bytes(16, class), backend), random.bytes(LEN, class)),
        |(state, data)| {
            state.absorb(data);
            black_box(state.tag_and_restart());
        },
    )
}

fn main() -> ExitCode {
    let count =
        std::env::args().nth(1).map_or(50_000, |arg| arg.parse().expect("a number of samples"));
    let planted = largest_t(
        count,
        |random, class| random.bytes(32, class),
        |tag| _ = black_box(tag.iter().all(|&byte| black_box(byte) == 0)),
    );
    println!("a planted early exit from a comparison: t = {planted:.1}");
    let mut worst = 0.0f64;
    for backend in backends() {
        let ciphers =
            aeads().into_iter().map(|aead| (aead.name, "", cipher(&aead, backend, count)));
        let batches = WITH_LANES
            .iter()
            .map(|&name| (name, "batch", batch(&mrae_tests::aead(name), backend, count)));
        let macs = macs().into_iter().map(|each| (each.name, "", mac(&each, backend, count)));
        for (name, form, t) in ciphers.chain(batches).chain(macs) {
            println!("{backend:12}{name:27}{form:6}t = {t:.1}");
            worst = worst.max(t);
        }
    }
    println!("largest t = {worst:.1}");
    if planted > THRESHOLD && worst <= THRESHOLD { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
