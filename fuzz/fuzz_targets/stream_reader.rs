//! Whatever is done to a stream, and however it is read, only authentic bytes and lengths come out.

#![no_main]

use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};

use mrae::Algorithm::{Aes128GcmSiv, Aes128Riv, Aes256GcmSiv, Aes256Riv, Mro6};
use mrae::stream::{Options, Reader, Writer};
use mrae_fuzz::{Choices, mutate, secret_key};

fn read(stream: &[u8], key: &[u8; 32], plaintext: &[u8], mut steps: Choices<'_>) -> io::Result<()> {
    let (mut reader, mut position) = (Reader::new(Cursor::new(stream), key, b"")?, 0);
    while !steps.0.is_empty() {
        let amount = steps.below(10_000);
        match steps.below(3) {
            0 => position = reader.seek(SeekFrom::Start(amount as u64))? as usize,
            1 => {
                let back = amount.min(plaintext.len());
                position = reader.seek(SeekFrom::End(-(back as i64)))? as usize;
                assert_eq!(position, plaintext.len() - back);
            }
            _ => {
                let mut buffer = vec![0; amount + 1];
                let (len, rest) =
                    (reader.read(&mut buffer)?, plaintext.get(position..).unwrap_or(&[]));
                assert!(rest.starts_with(&buffer[..len]) && (len == 0) == rest.is_empty());
                position += len;
            }
        }
    }
    let mut whole = Vec::new();
    reader.rewind().and_then(|()| reader.read_to_end(&mut whole))?;
    assert!(whole == plaintext);
    Ok(())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let key = secret_key(data, 32).try_into().unwrap();
    assert!(Reader::new(data, &key, b"").is_err());

    let mut input = Choices(data);
    let algorithm = input.choose(&[Aes128GcmSiv, Aes256GcmSiv, Aes128Riv, Aes256Riv, Mro6]);
    let options = Options::default()
        .algorithm(algorithm)
        .and_then(|options| options.chunk_size_log2(10))
        .unwrap();
    let (mut edits, steps) = (Choices(input.take(12)), Choices(input.take(40)));
    let mut writer = Writer::with_salt(Vec::new(), &key, b"", options, &[0; 32]).unwrap();
    writer.write_all(input.0).unwrap();
    let original = writer.finish().unwrap();

    let mut stream = original.clone();
    while !edits.0.is_empty() {
        mutate(&mut stream, &mut edits);
    }
    assert_eq!(read(&stream, &key, input.0, steps).is_ok(), stream == original);
});
