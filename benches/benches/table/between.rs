//! What lies between the rows of the main table: cliffs, associated data, long messages, key
//! set-up and streams.

use std::hint::black_box;
use std::io::{BufRead, Read, Write};

use aead::inout::InOutBuf;
use aead::{AeadInOut, KeyInit};
use mrae::stream::{Reader, Writer};

use crate::contestants::{Contestant, Op, Task, hashes, repeat};
use crate::report::{costs, figure, markdown, row, size_name};
use crate::timing::{Effort, race};

fn our_ciphers(field: &[Contestant]) -> impl Iterator<Item = &Contestant> {
    field.iter().filter(|entry| entry.is_ours() && entry.ops.contains(&Op::Seal))
}

/// For each cipher, the message of up to 2 KiB that costs the most beside a longer one.
pub fn cliffs(field: &[Contestant]) -> String {
    let mut rows =
        vec![row(["Worst excess", "seal", "open, into a second buffer", "copy, then open"])];
    for entry in our_ciphers(field) {
        let shortest =
            entry.name.parse::<mrae::Algorithm>().expect("a known name").min_message_len() as usize;
        let [seal, apart, open] = [Op::Seal, Op::OpenApart, Op::Open].map(|op| {
            let costs =
                race((shortest..=2048).map(|len| (entry.task)(op, len)).collect(), Effort::Sweep);
            // The worst pair against each longer message, since one noisy figure can be in many.
            let (mut cheapest, mut pairs) = ((f64::INFINITY, 0), Vec::<(f64, usize, usize)>::new());
            for (len, cost) in (shortest..2049).zip(costs).rev() {
                pairs.push((cost.cycles / cheapest.0, len, cheapest.1));
                if cost.cycles < cheapest.0 {
                    cheapest = (cost.cycles, len);
                }
            }
            pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
            let mut seen = std::collections::HashSet::new();
            pairs.retain(|pair| pair.0 > 0.0 && seen.insert(pair.2));
            pairs.truncate(24);
            let tasks =
                pairs.iter().flat_map(|pair| [pair.1, pair.2]).map(|len| (entry.task)(op, len));
            let again = race(tasks.collect(), Effort::Full);
            let ratios = again
                .chunks(2)
                .zip(pairs)
                .map(|(costs, pair)| (costs[0].cycles / costs[1].cycles, pair.1, pair.2));
            let worst = ratios.max_by(|a, b| a.0.total_cmp(&b.0)).expect("some pairs");
            format!("{:.0}% ({} B, {} B)", 100.0 * (worst.0 - 1.0), worst.1, worst.2)
        });
        rows.push(row([entry.name, &seal, &apart, &open]));
    }
    markdown(&rows)
}

/// Associated data beside the bare hash, and separate buffers beside one.
pub fn layouts(field: &[Contestant]) -> String {
    // The cost of a byte is the slope between these, so that fixed costs drop out.
    const LENS: [usize; 2] = [1 << 13, 1 << 15];
    let hashes = hashes();
    let mut rows = vec![row([
        "Cycles per byte",
        "Associated data",
        "Its hash alone",
        "In place, 8 KiB",
        "Two buffers",
    ])];
    for entry in our_ciphers(field) {
        let mac = entry.name.replace("zae", "zmac").replace("-mixed", "384");
        let hash =
            hashes.iter().find(|(modes, _)| modes.contains(&entry.name)).map(|(_, hash)| hash);
        let hash = hash.or(field.iter().find(|other| other.name == mac && other.ops == [Op::Mac]));
        let mut entries = vec![(entry, Op::Seal, LENS[0]), (entry, Op::SealApart, LENS[0])];
        entries.extend(LENS.map(|len| (entry, Op::Aad, len)));
        entries.extend(hash.iter().flat_map(|&hash| LENS.map(|len| (hash, Op::Mac, len))));
        let cycles: Vec<f64> = costs(entries).iter().map(|cost| cost.cycles).collect();
        let slope = |i: usize| {
            cycles
                .get(i + 1)
                .map_or("".into(), |long| figure((long - cycles[i]) / (LENS[1] - LENS[0]) as f64))
        };
        let [one, two] = [0, 1].map(|i| figure(cycles[i] / LENS[0] as f64));
        rows.push(row([entry.name, &slope(2), &slope(4), &one, &two]));
    }
    markdown(&rows)
}

/// What memory allows: `reads` passes that only load, then one that also stores.
fn memory(reads: usize, len: usize) -> Task {
    let mut words = vec![1u64; len / 8];
    repeat(move || {
        let sum =
            (0..reads).fold(1, |sum, _| black_box(&words).iter().fold(sum, |sum, word| sum ^ word));
        words.iter_mut().for_each(|word| *word ^= sum);
    })
}

/// Encryption from the first-level cache out to main memory.
pub fn long_messages(field: &[Contestant]) -> String {
    const LENS: [usize; 5] = [1 << 14, 1 << 20, 10 << 20, 64 << 20, 1 << 30];
    const NAMES: [&str; 7] =
        ["aes256-gcm-siv", "aes128-riv", "dct", "zae-deoxys256", "opp4", "mro6", "mrs4"];
    let floors =
        [("memory: rewrite", 0), ("memory: read, then rewrite", 1)].map(|(name, reads)| {
            Contestant { name, ops: &[Op::Seal], task: Box::new(move |_, len| memory(reads, len)) }
        });
    let entries =
        Vec::from_iter(field.iter().filter(|entry| NAMES.contains(&entry.name)).chain(&floors));
    // One at a time, to keep its data in the caches; and all of them thrice, to outlast a neighbour.
    let mut best = vec![LENS.map(|_| f64::INFINITY); entries.len()];
    for _ in 0..3 {
        for (entry, best) in entries.iter().zip(&mut best) {
            for (best, len) in best.iter_mut().zip(LENS) {
                let cost = race(vec![(entry.task)(Op::Seal, len)], Effort::Sweep)[0];
                *best = best.min(cost.cycles / len as f64);
            }
        }
    }
    let mut rows =
        vec![["Cycles per byte, seal".into()].into_iter().chain(LENS.map(size_name)).collect()];
    for (entry, best) in entries.iter().zip(best) {
        rows.push([entry.name.into()].into_iter().chain(best.map(figure)).collect());
    }
    markdown(&rows)
}

pub fn key_setup(field: &[Contestant]) -> String {
    let entries: Vec<_> =
        field.iter().filter(|entry| entry.is_ours() || entry.name.contains("gcm-siv")).collect();
    let costs = costs(entries.iter().map(|&entry| (entry, Op::KeySetup, 0)));
    let rows =
        entries.iter().zip(costs).map(|(entry, cost)| row([entry.name, &figure(cost.cycles)]));
    markdown(&Vec::from_iter([row(["Key set-up", "Cycles"])].into_iter().chain(rows)))
}

/// Streams with the defaults, beside the bare mode on the same data in messages of one chunk.
pub fn streams() -> String {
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
    markdown(&rows)
}
