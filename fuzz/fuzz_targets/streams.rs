//! Whichever layer writes a stream and whichever reads it, over sources and sinks that are pending,
//! slow or failing, and whatever is done to it: only authentic bytes and lengths come out.

#![no_main]

use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom, Write};

use mrae::Algorithm::{Aes128GcmSiv, Aes128Riv, Aes256GcmSiv, Aes256Riv, Mro6};
use mrae::stream::{ChunkOpener, Options, decrypt};
use mrae_fuzz::{BACKENDS, Choices, mutate, secret_key};
use mrae_tests::streams::{Awkward, CONTEXT, Layer};

/// A layer, and its source or sink, which may fail at some point. Tells whether it may.
fn awkward<T>(inner: T, choices: &mut Choices<'_>) -> (Layer, Awkward<T>, bool) {
    let (layer, seed) = (choices.choose(&Layer::ALL), choices.below(1 << 16) as u64);
    let budget = (choices.below(4) == 3).then_some(choices.below(10_000));
    (layer, Awkward::new(inner, layer, seed, budget), budget.is_some())
}

/// The stream, or what there was of it at the failure.
fn write(plaintext: &[u8], key: &[u8; 32], options: Options, mut choices: Choices<'_>) -> Vec<u8> {
    let (layer, mut file, may_fail) = awkward(Cursor::new(Vec::new()), &mut choices);
    let (result, stream) = if choices.choose(&[false, true]) {
        let result = layer.writer(&mut file, key, options).and_then(|mut writer| {
            plaintext
                .chunks(1 + choices.below(3000))
                .try_for_each(|piece| writer.write_all(piece))?;
            writer.finish()
        });
        (result, file.inner.into_inner())
    } else {
        let mut stream = Vec::new();
        file.inner.get_mut().extend(plaintext);
        let body = layer.encrypting_reader(&mut file, key, options);
        let result = body.and_then(|mut body| body.read_to_end(&mut stream)).map(drop);
        assert!(result.is_ok() || decrypt(key, CONTEXT, &stream).is_err());
        (result, stream)
    };
    assert!(if result.is_ok() {
        decrypt(key, CONTEXT, &stream).unwrap() == plaintext
    } else {
        may_fail
    });
    stream
}

fn read(
    reader: &mut (impl Read + Seek),
    plaintext: &[u8],
    mut steps: Choices<'_>,
) -> io::Result<()> {
    let mut position = 0;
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
                let (result, rest) =
                    (reader.read(&mut buffer), plaintext.get(position..).unwrap_or(&[]));
                let (given, others) = buffer.split_at(*result.as_ref().unwrap_or(&0));
                assert!(rest.starts_with(given) && others.iter().all(|&byte| byte == 0));
                match result {
                    Err(cancelled) if cancelled.kind() == ErrorKind::Interrupted => {}
                    result => assert_eq!(result? == 0, rest.is_empty()),
                }
                position += given.len();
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
    assert!(decrypt(&key, CONTEXT, data).is_err());

    let mut input = Choices(data);
    let algorithm = input.choose(&[Aes128GcmSiv, Aes256GcmSiv, Aes128Riv, Aes256Riv, Mro6]);
    let options = Options::default().algorithm(algorithm).unwrap().chunk_size_log2(10).unwrap();
    let [writing, mut edits, mut steps] = [12, 12, 52].map(|len| Choices(input.take(len)));
    input.choose(&BACKENDS).make_detected();
    // Repeating the input reaches rows of chunks, which are sealed together.
    let times = 1 + input.below(8);
    let plaintext = &input.0.repeat(times)[..];
    let original = write(plaintext, &key, options, writing);
    let mut stream = original.clone();
    while !edits.0.is_empty() {
        mutate(&mut stream, &mut edits);
    }
    let is_whole = stream == original
        && Ok(stream.len() as u64) == options.ciphertext_len(plaintext.len() as u64);

    let [start, len] = [(); 2].map(|()| steps.below(10_000));
    let wanted = start as u64..(start + len) as u64;
    let opened = ChunkOpener::new(&stream, &key, CONTEXT).and_then(|opener| {
        let range = options.ciphertext_range(wanted.clone(), stream.len() as u64);
        opener.open_range(wanted, range.start, &stream[range.start as usize..range.end as usize])
    });
    assert!(
        opened.map_or(!is_whole, |bytes| bytes.iter().eq(plaintext.iter().skip(start).take(len)))
    );

    let (layer, source, may_fail) = awkward(Cursor::new(&stream), &mut steps);
    let result =
        layer.reader(source, &[key]).and_then(|mut reader| read(&mut reader, plaintext, steps));
    assert!(result.is_ok() == is_whole || result.is_err() && may_fail);
});
