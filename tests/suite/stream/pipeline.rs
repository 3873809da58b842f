//! Chunks that are hashed while the one before is encrypted, on every back end.

use std::io::{Cursor, ErrorKind, Read, Write};

use mrae::Algorithm;
use mrae::stream::{ChunkSealer, Error, Options, Reader, Writer, decrypt};
use mrae_tests::streams::{Awkward, CONTEXT, Layer};

use super::{CHUNK, HEADER, KEY, STRIDE, cause, message, seal, seal_chunk, small_chunks};
use crate::support::{Fixed, for_each_detected};

const SALT: &[u8; 32] = &[9; 32];

/// Each chunk is sealed alone, by the code for single messages.
fn chunk_by_chunk(options: Options, msg: &[u8]) -> Vec<u8> {
    let sealer = ChunkSealer::with_rng(&mut Fixed(SALT), KEY, CONTEXT, options).unwrap();
    let mut stream = sealer.header().to_vec();
    for index in 0..=msg.len() / CHUNK {
        let chunk = &msg[index * CHUNK..msg.len().min((index + 1) * CHUNK)];
        stream.extend(seal_chunk(&sealer, index as u64, chunk, chunk.len() < CHUNK).unwrap());
    }
    stream
}

#[test]
fn slices_and_writes_of_any_size_give_the_bytes_of_single_chunks() {
    for algorithm in [Algorithm::Aes128GcmSiv, Algorithm::Aes256GcmSiv] {
        let options = small_chunks().algorithm(algorithm).unwrap();
        for len in [CHUNK, 2 * CHUNK - 1, 2 * CHUNK, 3 * CHUNK + 545, 66 * CHUNK + 1] {
            let (msg, expected) = (message(len), chunk_by_chunk(options, &message(len)));
            for_each_detected(|backend| {
                let sealer =
                    || ChunkSealer::with_rng(&mut Fixed(SALT), KEY, CONTEXT, options).unwrap();
                assert!(
                    sealer().seal_part(0, &msg, true).unwrap() == expected,
                    "{len} on {backend}"
                );
                assert!(decrypt(KEY, CONTEXT, &expected).unwrap() == msg);
                for sizes in [[len; 2], [100; 2], [CHUNK; 2], [512, 2 * CHUNK + 512]] {
                    let mut writer = Writer::from_sealer(Vec::new(), sealer()).unwrap();
                    let (mut rest, mut sizes) = (&msg[..], sizes.into_iter().cycle());
                    while !rest.is_empty() {
                        let size = sizes.next().unwrap().min(rest.len());
                        writer.write_all(rest.split_off(..size).unwrap()).unwrap();
                    }
                    assert!(writer.finish().unwrap() == expected, "{len} on {backend}");
                }
            });
        }
    }
}

/// A write that takes only the start of its bytes has already hashed the chunk after that.
#[test]
fn a_caller_may_come_back_with_other_bytes() {
    for (layer, seed) in Layer::ALL.into_iter().cycle().zip(0..30) {
        let (mut sink, mut expected) = (Awkward::new(Vec::new(), layer, seed, None), Vec::new());
        let mut writer = layer.writer(&mut sink, KEY, small_chunks()).unwrap();
        for byte in 0..20 {
            match writer.write(&[byte; 3 * CHUNK]) {
                Ok(len) => expected.extend(vec![byte; len]),
                Err(error) => assert_eq!(error.kind(), ErrorKind::Interrupted),
            }
        }
        writer.finish().unwrap();
        assert!(decrypt(KEY, CONTEXT, &sink.inner).unwrap() == expected);
    }
}

#[test]
fn a_flush_sends_every_whole_chunk() {
    for (layer, len) in Layer::ALL.into_iter().cycle().zip((0..4 * CHUNK).step_by(256)) {
        let mut sink = Vec::new();
        let mut writer = layer.writer(&mut sink, KEY, small_chunks()).unwrap();
        message(len).chunks(100).for_each(|piece| writer.write_all(piece).unwrap());
        writer.flush().unwrap();
        drop(writer);
        assert_eq!(sink.len(), HEADER + len / CHUNK * STRIDE);
    }
}

#[test]
fn a_forged_chunk_in_any_position_leaves_only_those_before_it() {
    let (whole, msg) = (seal(6 * CHUNK + 9), message(6 * CHUNK + 9));
    for_each_detected(|_| {
        for (forged, capacity) in
            (0..7).flat_map(|forged| [(forged, 0), (forged, 1500), (forged, 9000)])
        {
            let (mut stream, mut output) = (whole.clone(), Vec::with_capacity(capacity));
            stream[HEADER + forged * STRIDE + 3] ^= 1;
            assert_eq!(decrypt(KEY, CONTEXT, &stream), Err(Error::Authentication));
            let mut reader = Reader::new(Cursor::new(&stream), KEY, CONTEXT).unwrap();
            assert_eq!(cause(reader.read_to_end(&mut output)), Error::Authentication);
            assert!(output == msg[..forged * CHUNK]);
        }
    });
}

#[test]
fn read_to_end_appends_whatever_room_there_is() {
    for len in [0, 1, CHUNK - 1, CHUNK, 3 * CHUNK + 7] {
        let stream = seal(len);
        for room in [0, 1, len.saturating_sub(1), len, len + 1, len + 16, len + CHUNK] {
            let mut output = Vec::with_capacity(3 + room);
            output.extend(b"old");
            let mut reader = Reader::new(&stream[..], KEY, CONTEXT).unwrap();
            assert_eq!(reader.read_to_end(&mut output).unwrap(), len);
            assert!(output == [&b"old"[..], &message(len)].concat());
            assert!(room < len || output.capacity() == 3 + room, "it grew with no need");
        }
    }
}
