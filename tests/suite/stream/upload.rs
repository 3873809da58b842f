//! The plan of a multipart upload, and its ticket.

use mrae::Algorithm;
use mrae::stream::{ChunkSealer, Error, Options, Part, PartLimits, Upload, decrypt};
use mrae_tests::streams::CONTEXT;
use proptest::prelude::*;

use super::{CHUNK, HEADER, KEY, STRIDE, message, sealer, small_chunks};
use crate::support::{check, keyed};

const VERSION: &[u8] = b"version 1";
const SMALL: PartLimits = PartLimits { least_len: 3000, most_len: u64::MAX, most_parts: 100 };

fn seal(upload: &Upload, part: &Part, source: &[u8]) -> Result<Vec<u8>, Error> {
    upload.seal(part.index, &source[part.plaintext.start as usize..part.plaintext.end as usize])
}

#[test]
fn parts_keep_to_the_limits_and_make_a_stream_whoever_seals_them() {
    let len = prop_oneof![0..3usize, (0..9usize).prop_map(|n| n * CHUNK), 0..12_000usize];
    let least = prop_oneof![
        0..3u32,
        (1..4u32).prop_map(|n| n * STRIDE as u32 + HEADER as u32),
        1000..5000u32
    ];
    let algorithm = prop_oneof![Just(Algorithm::Aes256GcmSiv), Just(Algorithm::Mro6)];
    check(1500, (len, least, 0..12u32, algorithm), |(len, least_len, most_parts, algorithm)| {
        let (source, limits) =
            (message(len), PartLimits { least_len, most_len: u64::MAX, most_parts });
        let sealer = ChunkSealer::new(KEY, CONTEXT, small_chunks().algorithm(algorithm).unwrap());
        let upload = Upload::new(sealer.unwrap(), len as u64, VERSION, limits).unwrap();
        let resumed = Upload::resume(upload.ticket(), KEY, CONTEXT, len as u64, VERSION).unwrap();
        assert!(upload.parts().eq(resumed.parts()) && upload.ticket() == resumed.ticket());
        assert!((1..=most_parts.max(1) as usize).contains(&upload.parts().len()));

        let mut parts = Vec::new();
        for part in upload.parts().rev() {
            let sealed = seal(&upload, &part, &source).unwrap();
            assert_eq!(sealed.len() as u64, part.ciphertext.end - part.ciphertext.start);
            assert!(
                [&upload, &resumed]
                    .iter()
                    .all(|again| seal(again, &part, &source).unwrap() == sealed)
            );
            parts.insert(0, sealed);
        }
        let (last, others) = parts.split_last().unwrap();
        assert!(
            others
                .iter()
                .all(|part| part.len() == parts[0].len() && part.len() >= least_len as usize)
        );
        assert!((1..=parts[0].len()).contains(&last.len()));
        assert!(decrypt(KEY, CONTEXT, &parts.concat()).unwrap() == source);
    });
}

#[test]
fn the_defaults_fit_any_object_into_ten_thousand_parts() {
    let plan = |len| {
        let sealer = ChunkSealer::new(KEY, CONTEXT, Options::default()).unwrap();
        let upload = Upload::new(sealer, len, b"", PartLimits::default())?;
        Ok((upload.parts().len(), upload.parts().next().unwrap().ciphertext.end))
    };
    assert_eq!(plan(0), Ok((1, 88)));
    assert_eq!(plan(12 << 20), Ok((3, 5 << 20)));
    assert_eq!(plan(5 << 40), Ok((9989, 525 << 20)));
    assert_eq!(plan(u64::MAX), Err(Error::TooLong));
}

#[test]
fn the_first_part_holds_at_least_the_header_and_a_chunk() {
    let limits = PartLimits { least_len: 1, most_len: u64::MAX, most_parts: 10_000 };
    let upload = Upload::new(sealer(), 10_000, VERSION, limits).unwrap();
    assert_eq!(upload.parts().next().unwrap().ciphertext, 0..(HEADER + STRIDE) as u64);
}

#[test]
fn a_part_gets_no_second_content_and_no_other_length() {
    let (mut source, upload) =
        (message(10_000), Upload::new(sealer(), 10_000, VERSION, SMALL).unwrap());
    let parts = Vec::from_iter(upload.parts());
    seal(&upload, &parts[0], &source).unwrap();
    // This chunk lies in two parts, whose halves of it would not fit together.
    source[2 * CHUNK] ^= 1;
    assert_eq!(
        [0, 1].map(|i| seal(&upload, &parts[i], &source)),
        [const { Err(Error::SourceChanged(2)) }; 2]
    );
    for (index, len) in [(0, 3000), (3, 0), (4, 0), (usize::MAX, 0)] {
        assert_eq!(upload.seal(index, &source[..len]), Err(Error::PartLength { index, len }));
    }

    let used = sealer();
    used.seal_part(0, b"", true).unwrap();
    assert_eq!(Upload::new(used, 0, VERSION, SMALL).err(), Some(Error::UsedSealer));
}

#[test]
fn only_its_own_ticket_and_source_resume_an_upload() {
    let ticket = |version| Upload::new(sealer(), 5000, version, SMALL).unwrap().ticket().to_vec();
    let resume =
        |ticket: &[u8], len, version| Upload::resume(ticket, KEY, CONTEXT, len, version).err();
    let good = ticket(VERSION);
    assert_eq!(resume(&good, 5000, VERSION), None);
    assert_eq!(resume(&good, 5000, b"version 2"), Some(Error::WrongTicket));
    assert_eq!(resume(&good, 5001, VERSION), Some(Error::WrongTicket));
    assert_eq!(resume(&ticket(b""), 5000, b""), Some(Error::WrongTicket));
    assert_eq!(resume(&good[5..][..HEADER], 5000, VERSION), Some(Error::NotATicket));
    assert_eq!(Upload::resume(&good, KEY, b"other", 5000, VERSION).err(), Some(Error::WrongKey));
    for at in 0..good.len() {
        let mut changed = good.clone();
        changed[at] ^= 1;
        assert!(resume(&changed, 5000, VERSION).is_some());
        assert_eq!(resume(&good[..at], 5000, VERSION), Some(Error::NotATicket));
    }
}

/// Rebuilds a ticket from its description, with other people's crates.
#[test]
fn the_ticket_has_the_documented_bytes() {
    use aead::{Aead, Payload};

    let (sealer, mut okm) = (sealer(), [0; 32 + 32 + 7]);
    let header = sealer.header().to_vec();
    let hkdf = hkdf::Hkdf::<sha2::Sha256>::new(Some(&header[8..40]), KEY);
    hkdf.expand_multi_info(&[&header[..8], CONTEXT], &mut okm).unwrap();
    let fields = [&b"MRAU\x01"[..], &header, &3000u64.to_be_bytes()].concat();
    let aad = &[&fields[..], &5000u64.to_be_bytes(), VERSION].concat();
    let nonce = [&okm[64..], &[0, 0, 0, 0, 2]].concat();
    let cipher = keyed::<aes_gcm_siv::Aes256GcmSiv>(&okm[32..64]);
    let tag = cipher.encrypt(nonce[..].try_into().unwrap(), Payload { msg: b"", aad }).unwrap();
    assert_eq!(Upload::new(sealer, 5000, VERSION, SMALL).unwrap().ticket(), [fields, tag].concat());
}

#[test]
fn pieces_are_the_stream_and_take_nothing_that_would_overlap() {
    let new = || ChunkSealer::new(KEY, CONTEXT, small_chunks()).unwrap();
    let buffer = &mut [0; 2 * STRIDE];
    for len in [0, 1, CHUNK, 2 * CHUNK - 1, 2 * CHUNK, 5 * CHUNK + 7] {
        let (sealer, data) = (new(), message(len));
        let mut stream = sealer.header().to_vec();
        for (piece, start) in
            sealer.into_pieces(CHUNK + 1).unwrap().zip((0..=len).step_by(2 * CHUNK))
        {
            stream.extend(&*piece.seal(&data[start..len.min(start + 2 * CHUNK)], buffer).unwrap());
        }
        assert_eq!(decrypt(KEY, CONTEXT, &stream), Ok(data));
    }
    let second = new().into_pieces(1).unwrap().nth(1).unwrap();
    assert_eq!(
        second.seal(&[0; CHUNK + 1], buffer),
        Err(Error::PartBorder { offset: CHUNK as u64, len: CHUNK + 1 })
    );
    let used = new();
    used.seal_part(0, b"", true).unwrap();
    assert_eq!(used.into_pieces(1).err(), Some(Error::UsedSealer));
}

#[test]
fn no_part_is_longer_than_the_store_takes() {
    let longest = |len, limits| {
        let sealer = ChunkSealer::new(KEY, CONTEXT, Default::default()).unwrap();
        Ok(Upload::new(sealer, len, b"", limits)?.parts().next().unwrap().ciphertext.end)
    };
    assert_eq!(longest(38 << 40, PartLimits::default()), Ok(3990 << 20));
    let refusal = Error::PartTooLong { needed: 4095 << 20, most: 4000 << 20 };
    assert_eq!(longest(39 << 40, PartLimits::default()), Err(refusal));
    let for_s3 = PartLimits { most_len: 5 << 30, ..PartLimits::default() };
    assert_eq!(longest(39 << 40, for_s3), Ok(4095 << 20));
    // The only part may be shorter than the least.
    let tiny = PartLimits { most_len: 100, ..PartLimits::default() };
    assert_eq!((longest(12, tiny), longest(13, tiny).is_err()), (Ok(100), true));
}
