//! Long streams.

use std::hint::black_box;
use std::io::{BufRead, Read, Write};

use aead::inout::InOutBuf;
use aead::{AeadInOut, KeyInit};
use mrae::stream::{Reader, Writer};

use crate::contestants::repeat;
use crate::output::Table;
use crate::report::{figure, row};
use crate::timing::{Effort, race};

/// Streams with the defaults, beside the bare mode on the same data in messages of one chunk.
pub fn streams() -> Table {
    const CHUNK: usize = 1 << 16;
    const LEN: usize = 16 << 20;
    const KEY: [u8; 32] = [7; 32];
    fn write(data: &[u8], sink: impl Write) {
        let mut writer = Writer::new(sink, &KEY, b"").unwrap();
        writer.write_all(data).and_then(|()| writer.finish()).unwrap();
    }
    fn reader(stream: &[u8]) -> Reader<&[u8]> {
        Reader::new(stream, &KEY, b"").unwrap()
    }
    let (cipher, nonce) = (mrae::gcm_siv::Aes256GcmSiv::new(&KEY.into()), Default::default());
    let (data, mut stream, mut chunk) = (vec![1; LEN], Vec::new(), vec![1; CHUNK]);
    write(&data, &mut stream);
    let tag = cipher.encrypt_inout_detached(&nonce, b"", chunk[..].as_mut().into()).unwrap();

    // Into `output_len` bytes, which are used again if they are too few. As everywhere, opening
    // includes copying the ciphertext in.
    let bare = |open: bool, output_len: usize| {
        let (cipher, input, mut output) =
            (cipher.clone(), chunk.repeat(LEN / CHUNK), vec![1; output_len]);
        repeat(move || {
            for (i, input) in input.chunks(CHUNK).enumerate() {
                let output = &mut output[i * CHUNK % output_len..][..CHUNK];
                if open {
                    output.copy_from_slice(input);
                    cipher.decrypt_inout_detached(&nonce, b"", output.into(), &tag).unwrap();
                } else {
                    black_box(
                        cipher
                            .encrypt_inout_detached(
                                &nonce,
                                b"",
                                InOutBuf::new(input, output).unwrap(),
                            )
                            .unwrap(),
                    );
                }
            }
        })
    };
    let (data_copy, stream_copy, mut sealed, mut opened) =
        (data.clone(), stream.clone(), stream.clone(), data.clone());
    let pairs = [
        (
            "`Write`, to a sink that keeps nothing",
            bare(false, CHUNK),
            repeat(move || write(&data, std::io::sink())),
        ),
        (
            "`Write`, to memory",
            bare(false, LEN),
            repeat(move || write(&data_copy, &mut sealed[..])),
        ),
        (
            "`BufRead`, chunk by chunk",
            bare(true, CHUNK),
            repeat(move || {
                let mut reader = reader(&stream);
                while let len @ 1.. = black_box(reader.fill_buf().unwrap()).len() {
                    reader.consume(len);
                }
            }),
        ),
        (
            "`Read`, to memory",
            bare(true, LEN),
            repeat(move || reader(&stream_copy).read_exact(&mut opened).unwrap()),
        ),
    ];
    let mut rows = vec![row(["GB/s", "Bare mode", "Stream", "Share"])];
    for (name, bare, stream) in pairs {
        let costs = race(vec![bare, stream], Effort::Full);
        let [bare, stream] = [0, 1].map(|i| LEN as f64 / costs[i].seconds / 1e9);
        rows.push(row([
            name,
            &figure(bare),
            &figure(stream),
            &format!("{:.0}%", 100.0 * stream / bare),
        ]));
    }
    Table::new(1, rows)
}
