//! Streams that were changed or cut.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use mrae::stream::Error;
use mrae_tests::streams::Layer;

use super::{CHUNK, HEADER, KEY, STRIDE, cause, failure, message, reader, seal, small_chunks};

#[test]
fn every_cut_is_refused_also_by_a_seek_from_the_end() {
    for len in [0, 2 * CHUNK, 2 * CHUNK + 40] {
        let stream = seal(len);
        for cut in 0..stream.len() {
            let Some(body) = cut.checked_sub(HEADER) else {
                assert_eq!(failure(&stream[..cut]), (Error::ShortHeader, 0));
                continue;
            };
            let expected =
                if body % STRIDE < 16 { Error::Truncated } else { Error::Authentication };
            assert_eq!(failure(&stream[..cut]), (expected, body / STRIDE * CHUNK));
            for target in [
                SeekFrom::End(0),
                SeekFrom::End(-(len as i64)),
                SeekFrom::Start(len as u64),
                SeekFrom::Start(1 << 60),
            ] {
                let mut reader = reader(Layer::ALL[cut % 3], Cursor::new(&stream[..cut]));
                assert_eq!(cause(reader.seek(target)), expected);
                assert_eq!(
                    [cause(reader.rewind()), cause(reader.stream_position())],
                    [Error::Poisoned; 2]
                );
            }
        }
    }
}

#[test]
fn changed_swapped_dropped_and_appended_chunks_are_refused() {
    let (stream, other) = (seal(3 * CHUNK + 9), seal(3 * CHUNK + 9));
    for i in HEADER..stream.len() {
        let mut changed = stream.clone();
        changed[i] ^= 1;
        assert_eq!(failure(&changed), (Error::Authentication, (i - HEADER) / STRIDE * CHUNK));
    }
    let chunks: Vec<_> =
        stream[HEADER..].chunks(STRIDE).chain(other[HEADER..].chunks(STRIDE)).collect();
    for (order, good) in [
        (&[1, 0, 2, 3][..], 0),
        (&[0, 2, 3], 1),
        (&[0, 1, 3], 2),
        (&[0, 0, 1, 2, 3], 1),
        (&[0, 1, 2, 3, 3], 3),
        (&[0, 1, 2, 3, 0], 3),
        (&[0, 5, 2, 3], 1),
        (&[0, 1, 2, 7], 3),
    ] {
        let body = order.iter().flat_map(|&i| chunks[i]);
        let arranged: Vec<u8> = stream[..HEADER].iter().chain(body).copied().collect();
        assert_eq!(failure(&arranged), (Error::Authentication, good * CHUNK), "{order:?}");
    }
    assert_eq!(failure(&[&stream[..], &[0]].concat()), (Error::Authentication, 3 * CHUNK));
}

#[test]
fn an_unfinished_stream_does_not_open() {
    for layer in Layer::ALL {
        for len in [0, 1, CHUNK, 2 * CHUNK + 1] {
            let mut stream = Vec::new();
            let mut writer = layer.writer(&mut stream, KEY, small_chunks()).unwrap();
            writer.write_all(&message(len)).and_then(|()| writer.flush()).unwrap();
            drop(writer);
            assert_eq!(failure(&stream), (Error::Truncated, len / CHUNK * CHUNK));
        }
    }
}

/// Seems to have 2^33 chunks.
#[test]
fn chunk_numbers_from_2_to_the_32_are_refused() {
    struct Endless(Cursor<Vec<u8>>);
    impl Read for Endless {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(buffer).map(|len| if len == 0 { buffer.len() } else { len })
        }
    }
    impl Seek for Endless {
        fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
            self.0.seek(if let SeekFrom::End(_) = target {
                SeekFrom::Start((STRIDE as u64) << 33)
            } else {
                target
            })
        }
    }
    let seek =
        |target| cause(reader(Layer::Blocking, Endless(Cursor::new(seal(CHUNK)))).seek(target));
    assert_eq!(seek(SeekFrom::Start((1 << 42) - 1)), Error::Authentication);
    assert_eq!([seek(SeekFrom::Start(1 << 42)), seek(SeekFrom::End(0))], [Error::TooLong; 2]);
}
