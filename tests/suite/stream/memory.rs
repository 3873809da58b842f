//! Memory follows the bytes that are used, up to about one chunk, or two for a writer that is fed in pieces.

use std::io::{self, Read, Write};

use allocation_counter::measure;
use mrae::stream::{EncryptingReader, Reader, Writer};

use super::KEY;

/// The peaks for writing, and for pulling a stream through a reader. Each makes two buffers.
fn peaks(len: u64) -> [u64; 2] {
    let writing = measure(|| {
        let mut writer = Writer::new(io::sink(), KEY, b"").unwrap();
        io::copy(&mut io::repeat(1).take(len), &mut writer).and_then(|_| writer.finish()).unwrap();
    });
    let reading = measure(|| {
        let stream = EncryptingReader::new(io::repeat(1).take(len), KEY, b"").unwrap();
        assert_eq!(
            io::copy(&mut Reader::new(stream, KEY, b"").unwrap(), &mut io::sink()).unwrap(),
            len
        );
    });
    [writing.bytes_max / 2, reading.bytes_max / 2]
}

#[test]
fn a_small_stream_takes_little_and_a_long_one_about_a_chunk_for_each_buffer() {
    for (len, most) in [(0, 3 << 10), (1 << 10, 3 << 10), (1 << 20, 76 << 10)] {
        let peaks = peaks(len);
        assert!(peaks.iter().all(|&peak| peak < most), "{peaks:?} for {len} bytes");
    }
    assert_eq!(peaks(1 << 20), peaks(1 << 24));
}

#[test]
fn whole_chunks_take_one_buffer_to_write_and_none_to_read() {
    let (mut data, mut stream) = (vec![1; 1 << 20], Vec::with_capacity(2 << 20));
    let writing = measure(|| {
        let mut writer = Writer::new(&mut stream, KEY, b"").unwrap();
        writer.write_all(&data).and_then(|()| writer.finish()).unwrap();
    });
    let reading =
        measure(|| Reader::new(&stream[..], KEY, b"").unwrap().read_exact(&mut data).unwrap());
    assert!(writing.bytes_max < 65 << 10 && reading.bytes_max < 1 << 10, "{writing:?} {reading:?}");
}

#[test]
#[ignore = "takes a while"]
fn memory_is_the_same_for_1_and_10_gib() {
    assert_eq!([peaks(1 << 30), peaks(10 << 30)], [peaks(1 << 20); 2]);
}
