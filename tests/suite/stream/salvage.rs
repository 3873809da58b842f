//! Saving what is intact of a damaged stream.

use std::io::{Cursor, ErrorKind, Read, Seek, SeekFrom};

use mrae::stream::{Error, Reader};
use mrae_tests::streams::{Awkward, CONTEXT, Layer};

use super::{CHUNK, HEADER, KEY, STRIDE, cause, message, seal};

/// The holes, the end, and whether that verified: the same from the start, and after a failed read.
fn salvage(stream: &[u8]) -> (Vec<(usize, usize)>, usize, bool) {
    let [first, rest @ ..] = [0, 100, 5000].map(|size| {
        let (mut reader, mut saved) = (Reader::new(stream, KEY, CONTEXT).unwrap(), Vec::new());
        let mut buffer = vec![0; size];
        while let Ok(len @ 1..) = reader.read(&mut buffer) {
            saved.extend(&buffer[..len]);
        }
        let found = reader.salvage(&mut saved).unwrap();
        let holes =
            Vec::from_iter(found.holes.iter().map(|hole| (hole.start as usize, hole.end as usize)));
        let mut expected = message(found.end as usize);
        holes.iter().for_each(|&(start, end)| expected[start..end].fill(0));
        assert!(saved == expected);
        assert_eq!(found.is_whole(), mrae::stream::decrypt(KEY, CONTEXT, stream).is_ok());
        (holes, saved.len(), found.is_end_verified)
    });
    assert!(rest.iter().all(|outcome| *outcome == first));
    first
}

#[test]
fn each_hole_is_reported_and_the_rest_keeps_its_place() {
    const LEN: usize = 5 * CHUNK + 300;
    let with_bad = |chunks: &[usize]| {
        let mut stream = seal(LEN);
        chunks.iter().for_each(|chunk| stream[HEADER + chunk * STRIDE] ^= 1);
        salvage(&stream)
    };
    assert_eq!(with_bad(&[]), (vec![], LEN, true));
    assert_eq!(with_bad(&[0, 2, 3]), (vec![(0, CHUNK), (2 * CHUNK, 4 * CHUNK)], LEN, true));
    assert_eq!(with_bad(&[5]), (vec![(5 * CHUNK, LEN)], LEN, false));
    assert_eq!(salvage(&seal(0)), (vec![], 0, true));
}

#[test]
fn no_cut_passes_for_the_end() {
    let stream = seal(2 * CHUNK);
    for cut in HEADER..stream.len() {
        let intact = (cut - HEADER) / STRIDE * CHUNK;
        let end = intact + ((cut - HEADER) % STRIDE).saturating_sub(16);
        assert_eq!(
            salvage(&stream[..cut]),
            (Vec::from_iter((end > intact).then_some((intact, end))), end, false)
        );
    }
}

#[test]
fn other_failures_are_no_holes() {
    let stream = seal(3000);
    let failing = || {
        let source = Awkward::new(&stream[..], Layer::Blocking, 1, Some(2000));
        Reader::new(source, KEY, CONTEXT).unwrap()
    };
    assert_eq!(failing().salvage(Vec::new()).unwrap_err().kind(), ErrorKind::StorageFull);
    let mut reader = failing();
    reader.read_to_end(&mut Vec::new()).unwrap_err();
    assert_eq!(cause(reader.salvage(Vec::new())), Error::Poisoned);

    let mut reader = Reader::new(Cursor::new(&stream[..3000]), KEY, CONTEXT).unwrap();
    reader.seek(SeekFrom::End(0)).unwrap_err();
    assert_eq!(cause(reader.salvage(Vec::new())), Error::Poisoned);
    let reader = Reader::new(&stream[..], KEY, CONTEXT).unwrap();
    assert_eq!(reader.salvage(&mut [0; 9][..]).unwrap_err().kind(), ErrorKind::WriteZero);
}

/// The plaintext and what was found, which must be the same after reads of any size have failed.
fn salvage_padded(stream: &[u8], padding: &[u8]) -> (Vec<u8>, mrae::stream::Salvaged) {
    let padded = [stream, padding].concat();
    let [first, rest @ ..] = [0, 100, 5000].map(|size| {
        let (mut reader, mut saved) = (Reader::new(&padded[..], KEY, CONTEXT).unwrap(), Vec::new());
        let mut buffer = vec![0; size];
        while let Ok(len @ 1..) = reader.read(&mut buffer) {
            saved.extend(&buffer[..len]);
        }
        let found = reader.salvage(&mut saved).unwrap();
        (saved, found)
    });
    assert!(rest.iter().all(|outcome| *outcome == first));
    first
}

#[test]
fn padding_behind_the_last_chunk_loses_nothing() {
    for len in [0, 1, 300, CHUNK - 1, CHUNK, 2 * CHUNK + 5] {
        let fills = [1, 2, 17, 512, CHUNK - 300, 3 * STRIDE + 7]
            .into_iter()
            .flat_map(|count| [vec![0; count], vec![0xff; count], vec![b' '; count]]);
        for padding in fills.chain((len % CHUNK < 1000).then(|| b"\r\n".to_vec())) {
            let (saved, found) = salvage_padded(&seal(len), &padding);
            assert!(saved == message(len) && found.is_whole(), "{len} {found:?}");
            assert_eq!((found.end, found.padding_len), (len as u64, padding.len() as u64));
        }
    }
}

#[test]
fn a_tag_that_ends_like_the_padding_is_found() {
    let stream = seal(300);
    let (saved, found) = salvage_padded(&stream, &[stream[stream.len() - 1]; 40]);
    assert!(saved == message(300) && found.padding_len == 40);
}

#[test]
fn zeros_in_place_of_the_end_are_no_end() {
    let mut stream = seal(CHUNK + 300);
    stream[HEADER + STRIDE + 200..].fill(0);
    let (_, found) = salvage_padded(&stream, &[0; 100]);
    assert!(!found.is_end_verified && found.holes[0].start == CHUNK as u64);
}
