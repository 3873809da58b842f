//! Large jobs give the bytes of small ones, and start threads only with the feature `rayon`. This is
//! a program of its own, so that no other test's threads are counted.

#![cfg(target_os = "linux")]

use mrae::aead::Payload;
use mrae::stream::{ChunkOpener, ChunkSealer, Error, Options, decrypt};
use mrae::{Algorithm, Cipher};

const KEY: &[u8; 32] = &[7; 32];

fn threads() -> usize {
    std::fs::read_dir("/proc/self/task").unwrap().count()
}

fn batch(data: &[u8], len: usize) {
    let cipher = Cipher::new(Algorithm::Aes256GcmSiv, KEY).unwrap();
    let sealed = cipher.seal_batch(data.chunks(len).map(|msg| Payload { msg, aad: b"" })).unwrap();
    assert!(sealed.iter().map(|item| cipher.open(b"", item).unwrap()).eq(data.chunks(len)));

    let is_forged = |index: usize| index % 37 == 36;
    let items = sealed
        .iter()
        .enumerate()
        .map(|(index, msg)| Payload { msg, aad: &b"x"[..is_forged(index).into()] });
    let expected =
        data.chunks(len).enumerate().map(|(index, msg)| (!is_forged(index)).then_some(msg));
    assert!(cipher.open_batch(items).unwrap().iter().map(Result::ok).eq(expected));
}

fn stream(data: &[u8]) {
    let sealer = ChunkSealer::new(KEY, b"", Options::default()).unwrap();
    let mut stream = sealer.seal_part(0, data, true).unwrap();
    let (opener, stride) =
        (ChunkOpener::new(&stream, KEY, b"").unwrap(), sealer.options().sealed_chunk_len());
    let open = |(index, chunk): (u64, &[u8])| {
        let mut output = vec![0; stride];
        opener.open_chunk_into(index, chunk, chunk.len() < stride, &mut output).unwrap().to_vec()
    };
    assert!(Vec::from_iter((0..).zip(stream[72..].chunks(stride)).map(open)).concat() == data);
    assert!(decrypt(KEY, b"", &stream).unwrap() == data);
    assert!(
        opener.open_range(9..data.len() as u64 - 9, 0, &stream).unwrap() == data[9..data.len() - 9]
    );

    stream[data.len() - 9] ^= 1;
    assert_eq!(decrypt(KEY, b"", &stream), Err(Error::Authentication));
}

#[test]
fn large_jobs() {
    let (before, data) = (threads(), Vec::from_iter((0..(5 << 20) + 77).map(|i| (i % 251) as u8)));
    batch(&data[..1000], 10);
    stream(&data[..200_000]);
    assert_eq!(threads(), before, "small jobs stay on their thread");

    batch(&data[..300_000], 10);
    batch(&data, 70_001);
    batch(&data, 2 << 20);
    stream(&data[..1 << 20]);
    stream(&data);
    assert_eq!(threads() > before, cfg!(feature = "rayon"));
}
