//! Streams. Most tests run on every layer: blocking, tokio and `futures-io`.

mod cancelling;
mod chunks;
mod damage;
mod format;
mod memory;
mod pipeline;
mod polling;
mod salvage;
mod transport;
mod upload;

use std::io::{self, Cursor, ErrorKind, Read, Seek};

use mrae::stream::{ChunkOpener, ChunkSealer, Error, Options};
use mrae_tests::streams::{CONTEXT, Decrypts, Layer};

const KEY: &[u8; 32] = &[7; 32];
const HEADER: usize = 72;
const CHUNK: usize = 1024;
const STRIDE: usize = CHUNK + 16;

fn message(len: usize) -> Vec<u8> {
    (0..len).map(|i| (i % 251) as u8).collect()
}

fn small_chunks() -> Options {
    Options::default().chunk_size_log2(10).unwrap()
}

fn sealer() -> ChunkSealer {
    ChunkSealer::new(KEY, CONTEXT, small_chunks()).unwrap()
}

fn seal_chunk(
    sealer: &ChunkSealer,
    index: u64,
    chunk: &[u8],
    last: bool,
) -> Result<Vec<u8>, Error> {
    let len = sealer.options().chunk_len() as u64;
    let part = sealer.seal_part(index.min(u64::MAX / len) * len, chunk, last)?;
    Ok(part[if index == 0 { HEADER } else { 0 }..].to_vec())
}

fn open_chunk(
    opener: &ChunkOpener,
    index: u64,
    sealed: &[u8],
    last: bool,
) -> Result<Vec<u8>, Error> {
    Ok(opener.open_chunk_into(index, sealed, last, &mut vec![0; sealed.len()])?.to_vec())
}

fn seal(len: usize) -> Vec<u8> {
    sealer().seal_part(0, &message(len), true).unwrap()
}

fn reader<'a>(layer: Layer, source: impl Read + Seek + 'a) -> Box<dyn Decrypts + 'a> {
    layer.reader(source, &[*KEY]).unwrap()
}

fn cause<T>(result: io::Result<T>) -> Error {
    result.err().expect("an error").downcast().unwrap()
}

/// One `read` that is not cancelled. Whatever happens, no byte but plaintext may be left in `buffer`.
fn read(reader: &mut dyn Read, buffer: &mut [u8]) -> io::Result<usize> {
    loop {
        buffer.fill(0);
        let result = reader.read(buffer);
        let rest = &buffer[*result.as_ref().unwrap_or(&0)..];
        assert!(rest.iter().all(|&byte| byte == 0), "unverified bytes were left in the buffer");
        if result.as_ref().err().is_none_or(|error| error.kind() != ErrorKind::Interrupted) {
            return result;
        }
    }
}

/// Reads a stream that must fail, in every way. Gives the cause, and how much authentic plaintext
/// came first.
fn failure(stream: &[u8]) -> (Error, usize) {
    let attempt = |layer: Layer, size| {
        let mut reader = match layer.reader(Cursor::new(stream), &[*KEY]) {
            Ok(reader) => reader,
            error => return (cause(error), 0),
        };
        let (mut plaintext, mut buffer) = (Vec::<u8>::new(), vec![0; size]);
        let error = loop {
            match read(&mut reader, &mut buffer) {
                Ok(0) => panic!("the stream opened"),
                Ok(len) => plaintext.extend(&buffer[..len]),
                error => break cause(error),
            }
        };
        assert!(plaintext == message(plaintext.len()));
        assert_eq!(
            [cause(reader.read(&mut buffer)), cause(reader.fill_buf())],
            [Error::Poisoned; 2]
        );
        let chunk = plaintext.len() / CHUNK;
        let place = [chunk, plaintext.len(), HEADER + chunk * STRIDE].map(|n| n as u64);
        assert_eq!(
            reader.damage().map(|at| [at.chunk, at.plaintext_offset, at.ciphertext_offset]),
            matches!(error, Error::Authentication | Error::Truncated).then_some(place)
        );
        (error, plaintext.len())
    };
    let outcome = attempt(Layer::Blocking, 100);
    for layer in Layer::ALL {
        assert_eq!([attempt(layer, 500), attempt(layer, 5000)], [outcome; 2], "{layer:?}");
    }
    assert_eq!(mrae::stream::decrypt(KEY, CONTEXT, stream), Err(outcome.0));
    outcome
}
