//! Sources and sinks that are slow, interrupted or failing.

use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom, Write};

use mrae::stream::{Error, Options, decrypt};
use mrae_tests::streams::{Awkward, CONTEXT, Layer};
use proptest::collection::vec;
use proptest::prelude::*;

use super::{CHUNK, KEY, cause, failure, message, read, reader, seal, small_chunks};
use crate::support::check;

fn layers() -> impl Strategy<Value = Layer> {
    prop::sample::select(&Layer::ALL[..])
}

fn read_all(reader: &mut dyn Read, size: usize, all: &mut Vec<u8>) -> io::Result<()> {
    let mut buffer = vec![0; size];
    while let len @ 1.. = read(reader, &mut buffer)? {
        all.extend(&buffer[..len]);
    }
    assert_eq!(read(reader, &mut buffer)?, 0);
    Ok(())
}

/// Chunks of 16 KiB make the buffers grow several times.
#[test]
fn every_layer_opens_what_every_other_wrote_in_any_pieces() {
    let size = || prop_oneof![0..5usize, 1000..1050usize, 0..3000usize, 16_370..16_410usize];
    let inputs =
        (layers(), vec(size(), 0..6), size(), any::<u64>(), prop_oneof![Just(10), Just(14)]);
    check(300, inputs, |(layer, pieces, size, seed, log)| {
        let options = Options::default().chunk_size_log2(log).unwrap();
        let msg = message(pieces.iter().sum());
        let (mut sink, mut rest) = (Awkward::new(Vec::new(), layer, seed, None), &msg[..]);
        let mut writer = layer.writer(&mut sink, KEY, options).unwrap();
        for len in pieces {
            writer.write_all(rest.split_off(..len).unwrap()).unwrap();
            if len % 2 == 0 {
                writer.flush().unwrap();
            }
        }
        writer.finish().unwrap();

        let (mut source, mut pulled) = (Awkward::new(&msg[..], layer, seed, None), Vec::new());
        let mut body = layer.encrypting_reader(&mut source, KEY, options).unwrap();
        body.read_until(0, &mut pulled)
            .and_then(|_| read_all(&mut body, size + 1, &mut pulled))
            .unwrap();

        for stream in [sink.inner, pulled] {
            assert_eq!(Ok(stream.len() as u64), options.ciphertext_len(msg.len() as u64));
            assert!(decrypt(KEY, CONTEXT, &stream).unwrap() == msg);
            for layer in Layer::ALL {
                let (source, mut plaintext) =
                    (Awkward::new(Cursor::new(&stream), layer, seed, None), Vec::new());
                read_all(&mut reader(layer, source), size + 1, &mut plaintext).unwrap();
                assert!(plaintext == msg, "{layer:?}");
            }
        }
    });
}

/// A budget of the whole length makes only the last flush fail.
#[test]
fn a_sink_that_fails_once_ends_the_stream() {
    let len = seal(3000).len();
    for (budget, layer) in (0..len).step_by(53).chain([len; 3]).zip(Layer::ALL.into_iter().cycle())
    {
        let mut sink = Awkward::new(Vec::new(), layer, 1, Some(budget));
        let result = layer.writer(&mut sink, KEY, small_chunks()).and_then(|mut writer| {
            let Err(error) = writer.write_all(&message(3000)) else { return writer.finish() };
            assert_eq!([cause(writer.write(b"x")), cause(writer.flush())], [Error::Poisoned; 2]);
            assert_eq!(cause(writer.finish()), Error::Poisoned);
            Err(error)
        });
        assert_eq!(
            (result.unwrap_err().kind(), sink.inner.len()),
            (ErrorKind::StorageFull, budget)
        );
        if budget < len {
            failure(&sink.inner);
        }
    }
}

#[test]
fn a_failed_flush_ends_the_stream() {
    for layer in Layer::ALL {
        let mut sink = Awkward::new(Vec::new(), layer, 1, Some(72));
        let mut writer = layer.writer(&mut sink, KEY, small_chunks()).unwrap();
        assert_eq!(writer.flush().unwrap_err().kind(), ErrorKind::StorageFull);
        assert_eq!(cause(writer.finish()), Error::Poisoned);
    }
}

#[test]
fn a_sink_that_takes_nothing_is_an_error() {
    for layer in Layer::ALL {
        let mut full = &mut [0; 80][..];
        let result = layer.writer(&mut full, KEY, small_chunks()).unwrap().finish();
        assert_eq!(result.unwrap_err().kind(), ErrorKind::WriteZero);
    }
}

#[test]
fn a_source_that_fails_once_ends_the_stream() {
    let (good, msg) = (seal(3000), message(3000));
    for (budget, layer) in (0..=3000).step_by(50).zip(Layer::ALL.into_iter().cycle()) {
        let source = Awkward::new(Cursor::new(&good), layer, 1, Some(budget));
        let result = layer.reader(source, &[*KEY]).and_then(|mut reader| {
            let result = read_all(&mut reader, 1 + budget, &mut Vec::new());
            assert_eq!((cause(reader.read(&mut [0])), reader.damage()), (Error::Poisoned, None));
            result
        });
        assert_eq!(result.unwrap_err().kind(), ErrorKind::StorageFull);

        let (mut source, mut pulled) = (Awkward::new(&msg[..], layer, 1, Some(budget)), Vec::new());
        let mut body = layer.encrypting_reader(&mut source, KEY, small_chunks()).unwrap();
        assert_eq!(
            read_all(&mut body, 700, &mut pulled).unwrap_err().kind(),
            ErrorKind::StorageFull
        );
        assert_eq!([cause(body.read(&mut [0])), cause(body.fill_buf())], [Error::Poisoned; 2]);
        assert_eq!(failure(&pulled), (Error::Truncated, budget / CHUNK * CHUNK));
    }
}

#[test]
fn an_empty_read_leaves_the_source_alone() {
    for layer in Layer::ALL {
        let mut source = Cursor::new(seal(3000));
        assert_eq!(reader(layer, &mut source).read(&mut []).unwrap(), 0);
        assert_eq!(source.position(), if layer == Layer::Blocking { 72 } else { 0 });

        let mut source = Cursor::new(message(3000));
        let mut body = layer.encrypting_reader(&mut source, KEY, small_chunks()).unwrap();
        body.read_exact(&mut [0; 72]).unwrap();
        assert_eq!(body.read(&mut []).unwrap(), 0);
        drop(body);
        assert_eq!(source.position(), 0);
    }
}

#[test]
fn consuming_and_reading_go_on_from_each_other() {
    for layer in Layer::ALL {
        let (mut reader, msg) = (reader(layer, Cursor::new(seal(3000))), message(3000));
        assert!(*reader.fill_buf().unwrap() == msg[..CHUNK]);
        reader.consume(1000);
        let mut buffer = [0; 3000];
        for expected in [&msg[1000..CHUNK], &msg[CHUNK..2 * CHUNK]] {
            let len = read(&mut reader, &mut buffer).unwrap();
            assert!(buffer[..len] == *expected, "{layer:?}");
        }
        assert!(*reader.fill_buf().unwrap() == msg[2 * CHUNK..]);
    }
}

#[test]
fn the_kind_of_an_io_error_says_whose_fault_it_is() {
    for (error, kind) in [
        (Error::Truncated, ErrorKind::InvalidData),
        (Error::WrongKey, ErrorKind::InvalidData),
        (Error::PartBorder { offset: 1, len: 0 }, ErrorKind::InvalidInput),
        (Error::TooLong, ErrorKind::FileTooLarge),
        (Error::MissingFeature("riv"), ErrorKind::Unsupported),
        (Error::Poisoned, ErrorKind::Other),
    ] {
        assert_eq!(io::Error::from(error).kind(), kind);
    }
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
    let steps = vec((0..2500usize, seek), 1..12);
    check(600, (layers(), any::<u64>(), len, steps), |(layer, seed, len, steps)| {
        let mut source = Cursor::new([&[0; 33], &seal(len)[..]].concat());
        source.set_position(33);
        let (mut ours, mut plain) =
            (reader(layer, Awkward::new(source, layer, seed, None)), Cursor::new(message(len)));
        for (len, target) in steps {
            let mut buffer = vec![0; len];
            let count = read(&mut ours, &mut buffer).unwrap();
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

#[test]
fn a_source_that_cannot_seek_still_has_a_position() {
    struct Pipe(Cursor<Vec<u8>>);
    impl Read for Pipe {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(buffer)
        }
    }
    impl Seek for Pipe {
        fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
            Err(ErrorKind::NotSeekable.into())
        }
    }
    for layer in Layer::ALL {
        let mut reader = reader(layer, Pipe(Cursor::new(seal(3 * CHUNK))));
        for chunks in 0..3 {
            assert_eq!(reader.stream_position().unwrap(), (chunks * CHUNK) as u64);
            reader.read_exact(&mut [0; CHUNK]).unwrap();
        }
    }
}
