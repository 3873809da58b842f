//! The stream format, its writer and its reader.

use std::io::{self, BufRead, Cursor, ErrorKind, Read, Seek, SeekFrom, Write};

use mrae::Algorithm;
use mrae::stream::{Error, Options, Reader, Writer};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::{assert_opaque, check, json, list, number, unhex};

const KEY: &[u8; 32] = &[7; 32];
const HEADER: usize = 72;
const CHUNK: usize = 1024;
const STRIDE: usize = CHUNK + 16;

fn message(len: usize) -> Vec<u8> {
    (0..len).map(|i| (i % 251) as u8).collect()
}

fn writer<W: Write>(sink: W) -> io::Result<Writer<W>> {
    Writer::with_options(sink, KEY, b"context", Options::default().chunk_size_log2(10).unwrap())
}

fn reader<R: Read>(source: R) -> io::Result<Reader<R>> {
    Reader::new(source, KEY, b"context")
}

fn seal(len: usize) -> Vec<u8> {
    let mut writer = writer(Vec::new()).unwrap();
    writer.write_all(&message(len)).unwrap();
    writer.finish().unwrap()
}

fn cause<T: std::fmt::Debug>(result: io::Result<T>) -> Error {
    result.unwrap_err().downcast().unwrap()
}

/// Reads a stream that must fail, in small pieces and in large ones. Gives the cause, and how much
/// authentic plaintext came first.
fn failure(stream: &[u8]) -> (Error, usize) {
    let [small, large] = [100, 5000].map(|size| {
        let mut reader = match reader(stream) {
            Ok(reader) => reader,
            error => return (cause(error), 0),
        };
        let mut plaintext = Vec::<u8>::new();
        let error = loop {
            let mut buffer = vec![0; size];
            match reader.read(&mut buffer) {
                Ok(0) => panic!("the stream opened"),
                Ok(len) => plaintext.extend(&buffer[..len]),
                error => {
                    break (
                        cause(error),
                        !buffer.starts_with(&message(plaintext.len() + 8)[plaintext.len()..]),
                    );
                }
            }
        };
        assert!(error.1, "unverified plaintext was left in the buffer");
        assert!(plaintext == message(plaintext.len()));
        assert_eq!(
            [cause(reader.read(&mut [0; 2000])), cause(reader.fill_buf())],
            [Error::Poisoned; 2]
        );
        (error.0, plaintext.len())
    });
    assert_eq!(small, large);
    small
}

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
        let mut writer = Writer::with_salt(Vec::new(), &key, &context, options, salt).unwrap();
        writer.write_all(&msg).unwrap();
        assert!(writer.finish().unwrap() == stream, "{algorithm}");

        let mut plaintext = Vec::new();
        Reader::new(&stream[..], &key, &context).unwrap().read_to_end(&mut plaintext).unwrap();
        assert_eq!(plaintext, msg);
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
    assert_opaque(&writer(Vec::new()).unwrap());
    assert_opaque(&reader(&seal(1)[..]).unwrap());
}

/// Moves a few bytes at a time, is often interrupted, and fails once when `budget` runs out.
struct Awkward<T> {
    inner: T,
    calls: usize,
    budget: Option<usize>,
}

impl<T> Awkward<T> {
    fn new(inner: T, budget: Option<usize>) -> Self {
        Self { inner, calls: 0, budget }
    }

    fn step(
        &mut self,
        len: usize,
        step: impl FnOnce(&mut T, usize) -> io::Result<usize>,
    ) -> io::Result<usize> {
        self.calls += 1;
        if self.calls.is_multiple_of(3) {
            return Err(ErrorKind::Interrupted.into());
        }
        if self.budget.take_if(|budget| *budget == 0).is_some() {
            return Err(ErrorKind::StorageFull.into());
        }
        let len = step(
            &mut self.inner,
            len.min(1 + self.calls * 37 % 300).min(self.budget.unwrap_or(len)),
        )?;
        self.budget = self.budget.map(|budget| budget - len);
        Ok(len)
    }
}

impl<T: Read> Read for Awkward<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.step(buffer.len(), |inner, len| inner.read(&mut buffer[..len]))
    }
}

impl<T: Write> Write for Awkward<T> {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        self.step(data.len(), |inner, len| inner.write(&data[..len]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

#[test]
fn short_and_interrupted_calls_in_any_pieces() {
    let size = || prop_oneof![0..5usize, 1020..1030usize, 0..3000usize];
    check(200, (vec(size(), 0..6), size()), |(pieces, read_size)| {
        let msg = message(pieces.iter().sum());
        let (mut writer, mut rest) = (writer(Awkward::new(Vec::new(), None)).unwrap(), &msg[..]);
        for len in pieces {
            writer.write_all(rest.split_off(..len).unwrap()).unwrap();
            writer.flush().unwrap();
        }
        let stream = writer.finish().unwrap().inner;
        assert_eq!(stream.len(), HEADER + msg.len() + 16 * (msg.len() / CHUNK + 1));

        let mut reader = reader(Awkward::new(&stream[..], None)).unwrap();
        let (mut plaintext, mut buffer) = (Vec::<u8>::new(), vec![0; read_size + 1]);
        while let len @ 1.. = reader.read(&mut buffer).unwrap() {
            plaintext.extend(&buffer[..len]);
        }
        assert!(plaintext == msg && reader.read(&mut buffer).unwrap() == 0);
    });
}

#[test]
fn a_sink_or_source_that_fails_once_ends_the_stream() {
    let good = seal(3000);
    for budget in (0..good.len()).step_by(53) {
        let mut sink = Awkward::new(Vec::new(), Some(budget));
        let result =
            writer(&mut sink).and_then(|mut writer| match writer.write_all(&message(3000)) {
                Ok(()) => writer.finish().map(drop),
                error => {
                    assert_eq!(
                        [cause(writer.write(b"x")), cause(writer.flush())],
                        [Error::Poisoned; 2]
                    );
                    assert_eq!(cause(writer.finish().map(drop)), Error::Poisoned);
                    error
                }
            });
        assert_eq!(
            (result.unwrap_err().kind(), sink.inner.len()),
            (ErrorKind::StorageFull, budget)
        );
        failure(&sink.inner);

        let result = reader(Awkward::new(&good[..], Some(budget))).and_then(|mut reader| {
            let result = reader.read_to_end(&mut Vec::new());
            assert_eq!(cause(reader.read(&mut [0])), Error::Poisoned);
            result
        });
        assert_eq!(result.unwrap_err().kind(), ErrorKind::StorageFull);
    }
}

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
                let mut reader = reader(Cursor::new(&stream[..cut])).unwrap();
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
    for len in [0, 1, CHUNK, 2 * CHUNK + 1] {
        let mut stream = Vec::new();
        let mut writer = writer(&mut stream).unwrap();
        writer.write_all(&message(len)).and_then(|()| writer.flush()).unwrap();
        drop(writer);
        assert_eq!(failure(&stream), (Error::Truncated, len / CHUNK * CHUNK));
    }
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
            (..4, _) => Error::NotAStream,
            (4, _) => Error::UnknownVersion(value),
            (5, 0 | 6..) => Error::UnknownAlgorithm(value),
            (6, ..10 | 25..) => Error::ChunkSize(value),
            (7, _) => Error::ReservedByte(value),
            _ => Error::WrongKey,
        };
        let memory =
            allocation_counter::measure(|| assert_eq!(cause(reader(&changed[..])), expected));
        assert!(memory.bytes_max < 2048, "{memory:?}");
    }
    assert_eq!(cause(Reader::new(&stream[..], &[8; 32], b"context")), Error::WrongKey);
    assert_eq!(cause(Reader::new(&stream[..], KEY, b"")), Error::WrongKey);
}

#[test]
fn memory_stays_at_one_chunk() {
    let (msg, mut stream) = (message(1 << 20), Vec::with_capacity(2 << 20));
    let writing = allocation_counter::measure(|| {
        let mut writer = Writer::new(&mut stream, KEY, b"context").unwrap();
        writer.write_all(&msg).and_then(|()| writer.finish()).unwrap();
    });
    let reading = allocation_counter::measure(|| {
        assert_eq!(io::copy(&mut reader(&stream[..]).unwrap(), &mut io::sink()).unwrap(), 1 << 20);
    });
    assert!(writing.bytes_max.max(reading.bytes_max) < 68 << 10, "{writing:?} {reading:?}");
}

/// The stream starts in the middle of its source, as it would inside a container.
#[test]
fn seeks_and_reads_behave_as_on_the_plaintext() {
    let offset =
        || prop_oneof![-4200..4200i64, (-4..5i64).prop_map(|n| n * CHUNK as i64), Just(i64::MAX)];
    let seek = prop_oneof![
        offset().prop_map(|n| SeekFrom::Start(n as u64)),
        offset().prop_map(SeekFrom::End),
        offset().prop_map(SeekFrom::Current),
    ];
    let len = prop_oneof![0..4000usize, (0..4usize).prop_map(|n| n * CHUNK)];
    check(300, (len, vec((0..2500usize, seek), 1..12)), |(len, steps)| {
        let mut source = Cursor::new([&[0; 33], &seal(len)[..]].concat());
        source.set_position(33);
        let (mut ours, mut plain) = (reader(source).unwrap(), Cursor::new(message(len)));
        for (len, target) in steps {
            let mut buffer = vec![0; len];
            let count = ours.read(&mut buffer).unwrap();
            let mut expected = vec![0; if count == 0 { len } else { count }];
            assert_eq!(
                (plain.read(&mut expected).unwrap(), &buffer[..count]),
                (count, &expected[..count])
            );
            let results = [ours.seek(target), plain.seek(target)]
                .map(|result| result.map_err(|error| error.kind()));
            assert_eq!(results[0], results[1]);
            assert_eq!(ours.stream_position().unwrap(), plain.position());
        }
    });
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
    let seek = |target| cause(reader(Endless(Cursor::new(seal(CHUNK)))).unwrap().seek(target));
    assert_eq!(seek(SeekFrom::Start((1 << 42) - 1)), Error::Authentication);
    assert_eq!([seek(SeekFrom::Start(1 << 42)), seek(SeekFrom::End(0))], [Error::TooLong; 2]);
}
