//! The bytes of a stream, and its header.

use std::io::{Cursor, Read, Write};

use aead_stream::{NewStream, StreamBE32, StreamPrimitive};
use mrae::Algorithm;
use mrae::stream::{ChunkOpener, ChunkSealer, Error, Options, Reader, Writer, decrypt, encrypt};
use mrae_tests::streams::{CONTEXT, Layer};

use super::{CHUNK, HEADER, KEY, cause, failure, message, seal, sealer, small_chunks};
use crate::support::{Fixed, assert_opaque, json, keyed, list, number, unhex};

#[test]
fn known_answers() {
    for case in list(&json!("stream")) {
        let (key, context, stream) = (
            unhex(&case["key"]).try_into().unwrap(),
            unhex(&case["context"]),
            unhex(&case["stream"]),
        );
        let algorithm = case["algorithm"].as_str().unwrap().parse().unwrap();
        let options = Options::default().algorithm(algorithm).unwrap().chunk_size_log2(10).unwrap();
        let (msg, salt) = (message(number(&case["msg_len"])), stream[8..40].try_into().unwrap());
        let sealer = ChunkSealer::with_rng(&mut Fixed(salt), &key, &context, options).unwrap();
        let mut writer = Writer::from_sealer(Vec::new(), sealer).unwrap();
        writer.write_all(&msg).unwrap();
        assert!(writer.finish().unwrap() == stream, "{algorithm}");

        let mut plaintext = Vec::new();
        Reader::new(&stream[..], &key, &context).unwrap().read_to_end(&mut plaintext).unwrap();
        assert_eq!(plaintext, msg);

        let sealer = ChunkSealer::with_rng(&mut Fixed(salt), &key, &context, options).unwrap();
        assert!(sealer.seal_part(0, &msg, true).unwrap() == stream, "{algorithm}");
        assert_eq!(decrypt(&key, &context, &stream), Ok(msg));
        assert_eq!(Options::from_header(&stream), Ok(options));
        assert_eq!((options.chosen_algorithm(), options.chunk_len()), (algorithm, CHUNK));
    }
}

#[test]
fn defaults_and_options() {
    let [first, second] =
        [(); 2].map(|()| Writer::new(Vec::new(), KEY, b"").unwrap().finish().unwrap());
    assert_eq!((&first[..8], first.len()), (&b"MRAE\x01\x02\x10\x00"[..], HEADER + 16));
    assert_ne!(first[8..40], second[8..40]);
    let options = Options::default();
    assert_eq!(
        [9, 25].map(|log| options.chunk_size_log2(log)),
        [9, 25].map(|log| Err(Error::ChunkSize(log)))
    );
    assert!(options.chunk_size_log2(24).is_ok());
    assert!(
        options
            .algorithm(Algorithm::Opp6)
            .unwrap_err()
            .to_string()
            .contains("opp6, only: aes128-gcm-siv")
    );
    let [third, fourth] = [(); 2].map(|()| encrypt(KEY, b"", b"").unwrap());
    assert!(third[..8] == first[..8] && third[8..40] != fourth[8..40]);
    assert_opaque(&Writer::new(Vec::new(), KEY, b"").unwrap());
    assert_opaque(&Reader::new(&first[..], KEY, b"").unwrap());
    assert_opaque(&ChunkOpener::new(&first, KEY, b"").unwrap());
    assert_opaque(&sealer());
}

/// We build STREAM's nonces ourselves, so this rebuilds a stream from other people's crates.
#[test]
fn chunks_are_those_of_aead_stream() {
    let (stream, msg) = (seal(300 * CHUNK + 5), message(300 * CHUNK + 5));
    let mut okm = [0; 32 + 32 + 7];
    let hkdf = hkdf::Hkdf::<sha2::Sha256>::new(Some(&stream[8..40]), KEY);
    hkdf.expand_multi_info(&[&stream[..8], CONTEXT], &mut okm).unwrap();
    let cipher = keyed::<aes_gcm_siv::Aes256GcmSiv>(&okm[32..64]);
    let theirs = StreamBE32::from_aead(cipher, okm[64..].try_into().unwrap());
    let mut expected = [&stream[..40], &okm[..32]].concat();
    for (index, chunk) in (0..).zip(msg.chunks(CHUNK)) {
        expected.extend(theirs.encrypt(index, chunk.len() < CHUNK, chunk).unwrap());
    }
    assert!(stream == expected);
}

#[test]
fn a_hostile_header_is_named_and_costs_no_memory() {
    let stream = seal(10);
    for (i, value) in (0..HEADER).flat_map(|i| (0..=255).map(move |value| (i, value))) {
        if value == stream[i] || i >= 8 && value != !stream[i] {
            continue;
        }
        let mut changed = stream.clone();
        changed[i] = value;
        let expected = match (i, value) {
            (3, b'K') => Error::HasSlots,
            (..4, _) => Error::NotAStream,
            (4, _) => Error::UnknownVersion(value),
            (5, 0 | 6..) => Error::UnknownAlgorithm(value),
            (6, ..10 | 25..) => Error::ChunkSize(value),
            (7, _) => Error::ReservedByte(value),
            _ => Error::WrongKey,
        };
        assert_eq!(failure(&changed), (expected, 0));
        assert_eq!(
            Options::from_header(&changed).err(),
            (expected != Error::WrongKey).then_some(expected)
        );
        let memory = allocation_counter::measure(|| drop(Reader::new(&changed[..], KEY, CONTEXT)));
        assert!(memory.bytes_max < 2048, "{memory:?}");
    }
    assert_eq!(cause(Reader::new(&stream[..], &[8; 32], b"context")), Error::WrongKey);
    assert_eq!(cause(Reader::new(&stream[..], KEY, b"")), Error::WrongKey);
}

#[test]
fn any_of_several_keys_opens() {
    let (stream, keys) = (seal(2000), [[1; 32], [2; 32], *KEY, [3; 32]]);
    for layer in Layer::ALL {
        let open = |keys| {
            let (mut reader, mut plaintext) =
                (layer.reader(Cursor::new(&stream), keys)?, Vec::new());
            reader.read_to_end(&mut plaintext)?;
            Ok((reader.key_index(), reader.options(), plaintext))
        };
        assert_eq!(open(&keys).unwrap(), (Some(2), Some(small_chunks()), message(2000)));
        assert_eq!([cause(open(&keys[..2])), cause(open(&[]))], [Error::WrongKey; 2]);
    }
    let opener = ChunkOpener::with_keys(&stream[..HEADER], &keys[1..], CONTEXT).unwrap();
    assert_eq!((opener.key_index(), opener.options()), (1, small_chunks()));
}
