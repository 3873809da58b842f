//! Chunks by number, parts, ranges, their arithmetic, and the layer without I/O.

use mrae::Algorithm;
use mrae::stream::{ChunkOpener, ChunkSealer, Decoder, Encoder, Error, Options, decrypt};
use mrae_tests::streams::CONTEXT;
use proptest::prelude::*;

use super::{
    CHUNK, HEADER, KEY, STRIDE, message, open_chunk, seal, seal_chunk, sealer, small_chunks,
};
use crate::support::check;

fn opener(start: &[u8]) -> ChunkOpener {
    ChunkOpener::new(start, KEY, CONTEXT).unwrap()
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "there are no threads")]
fn chunks_and_parts_from_any_thread_make_one_stream() {
    for len in [0, 1, CHUNK, 4 * CHUNK, 4 * CHUNK + 9] {
        let (sealer, msg) = (&sealer(), &message(len));
        let whole = sealer.seal_part(0, msg, true).unwrap();
        let opener = &opener(&whole);
        let chunks = std::thread::scope(|scope| {
            let spawn = |index: usize| {
                let (chunk, last) =
                    (&msg[index * CHUNK..len.min((index + 1) * CHUNK)], index == len / CHUNK);
                scope.spawn(move || {
                    let sealed = seal_chunk(sealer, index as u64, chunk, last).unwrap();
                    assert_eq!(open_chunk(opener, index as u64, &sealed, last).unwrap(), chunk);
                    assert_eq!(
                        open_chunk(opener, index as u64 + 1, &sealed, last),
                        Err(Error::Authentication)
                    );
                    sealed
                })
            };
            let threads = Vec::from_iter((0..=len / CHUNK).map(spawn));
            Vec::from_iter(threads.into_iter().flat_map(|thread| thread.join().unwrap()))
        });
        assert!([sealer.header(), &chunks].concat() == whole);

        for border in (CHUNK..=len).step_by(CHUNK) {
            let first = sealer.seal_part(0, &msg[..border], false).unwrap();
            assert!(
                [first, sealer.seal_part(border as u64, &msg[border..], true).unwrap()].concat()
                    == whole
            );
        }
        assert!(decrypt(KEY, CONTEXT, &whole).unwrap() == *msg);
    }
    assert_ne!(sealer().header(), sealer().header());
}

#[test]
fn wrong_lengths_and_declarations_are_refused() {
    let (sealer, data) = (sealer(), [0; 3 * CHUNK]);
    let opener = opener(sealer.header());
    for (len, last) in
        [(0, false), (CHUNK - 1, false), (CHUNK, true), (CHUNK + 1, false), (CHUNK + 1, true)]
    {
        let refusal = Err(Error::ChunkLength { len, last });
        assert_eq!(open_chunk(&opener, 0, &data[..len + 16], last), refusal);
    }
    assert_eq!(open_chunk(&opener, 0, &data[..15], true), Err(Error::Truncated));
    for (offset, len, last) in
        [(1, CHUNK, false), (1, 0, true), (0, CHUNK + 1, false), (0, 0, false)]
    {
        assert_eq!(
            sealer.seal_part(offset, &data[..len], last),
            Err(Error::PartBorder { offset, len })
        );
    }
    assert_eq!(sealer.seal_part(u64::MAX << 10, &data, true), Err(Error::TooLong));

    let (sealed, mut output) = (seal_chunk(&sealer, 0, b"short", true).unwrap(), [9; 20]);
    let too_short = |needed, available| Err(Error::OutputLength { needed, available });
    assert_eq!(
        opener.open_chunk_into(0, &sealed, true, &mut output[..4]).map(drop),
        too_short(5, 4)
    );
    assert!(opener.open_chunk_into(1, &sealed, true, &mut output).is_err());
    assert_eq!(output[..6], [0, 0, 0, 0, 0, 9]);
}

/// With small chunks the count ends a stream, and with large ones the size.
#[test]
fn limits_hold_at_the_edge_in_both_directions() {
    for (log, index, fits, beyond) in
        [(10, u32::MAX.into(), 1023, (1 << 32, 0)), (16, 1 << 30, 0, (1 << 30, 1))]
    {
        let options = Options::default().chunk_size_log2(log).unwrap();
        let sealer = ChunkSealer::new(KEY, CONTEXT, options).unwrap();
        let (opener, sealed) =
            (opener(sealer.header()), seal_chunk(&sealer, index, &message(fits), true).unwrap());
        assert_eq!(open_chunk(&opener, index, &sealed, true), Ok(message(fits)));
        for (index, len) in [beyond, (u64::MAX, 0)] {
            assert_eq!(seal_chunk(&sealer, index, &message(len), true), Err(Error::TooLong));
            assert_eq!(open_chunk(&opener, index, &message(len + 16), true), Err(Error::TooLong));
        }
        let longest = (index << log) + fits as u64;
        let ciphertext_len = options.ciphertext_len(longest).unwrap();
        assert_eq!(options.unverified_plaintext_len(ciphertext_len), Ok(longest));
        assert_eq!(options.ciphertext_len(longest + 1), Err(Error::TooLong));
        assert_eq!(options.unverified_plaintext_len(ciphertext_len + 17), Err(Error::TooLong));
    }
}

#[test]
fn several_chunks_at_once_reach_the_limit_and_do_not_pass_it() {
    let sealer = ChunkSealer::new(KEY, CONTEXT, Options::default()).unwrap();
    let (options, opener) = (sealer.options(), opener(sealer.header()));
    let (len, start) = (3 << 16, (1 << 46) - (3 << 16));
    assert_eq!(sealer.seal_part(start, &message(len + 1), true), Err(Error::TooLong));

    let mut part = sealer.seal_part(start, &message(len), true).unwrap();
    let offset = options.ciphertext_len(1 << 46).unwrap() - part.len() as u64;
    assert!(opener.open_range(start.., offset, &part) == Ok(message(len)));
    part.push(0);
    assert_eq!(opener.open_range(start.., offset, &part), Err(Error::TooLong));
}

#[test]
fn lengths_are_those_of_real_streams() {
    let options = small_chunks().algorithm(Algorithm::Mro6).unwrap();
    let sealer = || ChunkSealer::new(KEY, CONTEXT, options).unwrap();
    let real = Vec::from_iter(
        (0..2100).map(|len| sealer().seal_part(0, &vec![0; len], true).unwrap().len() as u64),
    );
    for (len, &sealed) in (0..).zip(&real) {
        assert_eq!(options.ciphertext_len(len), Ok(sealed));
    }
    for sealed in 0..real[2099] {
        let refusal = if sealed < 72 { Error::ShortHeader } else { Error::Truncated };
        let expected = real.binary_search(&sealed).map(|len| len as u64).map_err(|_| refusal);
        assert_eq!(options.unverified_plaintext_len(sealed), expected);
    }
    assert_eq!(options.sealed_chunk_len(), CHUNK + 32);
    assert_eq!(
        [0, 1024, 1025, usize::MAX].map(|len| options.part_len(len)),
        [1024, 1024, 2048, usize::MAX - 1023]
    );
}

fn offsets() -> impl Strategy<Value = u64> {
    let near_border =
        (0..6u64, 0..3u64).prop_map(|(n, d)| (n * CHUNK as u64 + d).saturating_sub(1));
    prop_oneof![4 => near_border, 4 => 0..5000u64, 1 => u64::MAX - 2000.., 1 => any::<u64>()]
}

#[test]
fn no_input_overflows() {
    let stream = seal(2000);
    check(2000, (offsets(), offsets(), offsets(), 10..25u8), |(start, end, size, log)| {
        let options = Options::default().chunk_size_log2(log).unwrap();
        let range = options.ciphertext_range(start..=end, size);
        assert!(range.start < range.end && range.end <= size || (range, size) == (0..0, 0));
        if let Ok(len) = options.unverified_plaintext_len(size) {
            assert_eq!(options.ciphertext_len(len), Ok(size));
        }
        assert_eq!(options.ciphertext_len(size).is_ok(), size < 1 << (32 + log) && size <= 1 << 46);
        assert_eq!(opener(&stream).open_range(start..end, size | 1, &stream[..1500]).ok(), None);
    });
}

/// A store may hold any prefix of the stream, and report that as its size.
#[test]
fn a_range_opens_unless_a_chunk_that_it_needs_is_missing() {
    let len = prop_oneof![0..4000usize, (0..4usize).prop_map(|n| n * CHUNK)];
    let cut =
        prop_oneof![Just(usize::MAX), HEADER..4200, (0..4usize).prop_map(|n| HEADER + n * STRIDE)];
    check(3000, (len, cut, offsets(), offsets()), |(len, cut, start, end)| {
        let (whole, wanted) = (seal(len), start.min(end)..start.max(end));
        let (opener, stored) = (opener(&whole), &whole[..cut.min(whole.len())]);
        let within = |offset: u64| offset.min(len as u64) as usize;
        let last_needed = within(wanted.end.saturating_sub(1).max(wanted.start)) / CHUNK;
        let needed_end = whole.len().min(HEADER + (last_needed + 1) * STRIDE);
        let expected = (stored.len() >= needed_end)
            .then(|| message(len)[within(wanted.start)..within(wanted.end)].to_vec());

        let range = opener.options().ciphertext_range(wanted.clone(), stored.len() as u64);
        assert!(!range.is_empty(), "a store refuses that");
        let fetched = &stored[range.start as usize..range.end as usize];
        assert_eq!(opener.open_range(wanted.clone(), range.start, fetched).ok(), expected);
        assert_eq!(opener.open_range(wanted.clone(), 0, stored).ok(), expected);
        if expected.is_some() {
            assert_eq!(
                range,
                (HEADER + within(wanted.start) / CHUNK * STRIDE) as u64..needed_end as u64
            );
            assert!(
                opener
                    .open_range(wanted.clone(), range.start, &fetched[..fetched.len() - 1])
                    .is_err()
            );
            assert!(opener.open_range(wanted, range.start + 1, &fetched[1..]).is_err());
        }
    });
}

#[test]
fn only_a_whole_stream_has_a_verified_length() {
    for len in [0, 1, 2 * CHUNK, 2 * CHUNK + 40] {
        let stream = [seal(len), vec![0; 20]].concat();
        let opener = opener(&stream);
        for size in 0..=stream.len() {
            let end = opener.options().last_chunk_range(size as u64);
            let expected = (size == stream.len() - 20).then_some(len as u64);
            let fetched = &stream[end.start as usize..end.end as usize];
            assert_eq!(opener.verified_len(end.start, fetched).ok(), expected);
            assert_eq!(opener.verified_len(0, &stream[..size]).ok(), expected);
        }
    }
}

#[test]
fn a_chunk_gets_no_second_content() {
    let (sealer, mut msg) = (sealer(), message(200 * CHUNK));
    let sealed = sealer.seal_part(CHUNK as u64, &msg[CHUNK..], false).unwrap();
    assert_eq!(
        seal_chunk(&sealer, 130, &msg[130 * CHUNK..][..CHUNK], false).unwrap(),
        sealed[129 * STRIDE..][..STRIDE]
    );
    assert_eq!(seal_chunk(&sealer, 130, b"an early end", true), Err(Error::SourceChanged(130)));
    assert_eq!(seal_chunk(&sealer, 1, &[0; CHUNK], false), Err(Error::SourceChanged(1)));

    // The refused part is not remembered either, so chunk 0 is still free.
    msg[70 * CHUNK] ^= 1;
    assert_eq!(sealer.seal_part(0, &msg, false), Err(Error::SourceChanged(70)));
    assert!(seal_chunk(&sealer, 0, &[0; CHUNK], false).is_ok());

    let mut encoder = Encoder::new(sealer);
    assert_eq!([encoder.push(&msg).map(drop), encoder.finish()], [Err(Error::UsedSealer); 2]);
}

#[test]
fn encoder_and_decoder_wait_for_their_output_to_be_taken() {
    let (mut encoder, msg, mut stream) = (Encoder::new(sealer()), message(CHUNK), Vec::new());
    assert_eq!([encoder.push(&message(3000)), encoder.push(b"more")], [Ok(CHUNK), Ok(0)]);
    assert_eq!(
        (encoder.finish(), encoder.finish(), encoder.push(b"late")),
        (Ok(()), Ok(()), Err(Error::Finished))
    );
    while !encoder.is_done() {
        stream.push(encoder.ciphertext()[0]);
        encoder.consume(1);
    }

    let (mut decoder, body) = (Decoder::new(opener(&stream)), &stream[HEADER..]);
    assert_eq!([decoder.push(body), decoder.push(&body[STRIDE..])], [Ok(STRIDE), Ok(0)]);
    assert_eq!(decoder.plaintext(), msg);
    decoder.consume(usize::MAX);
    assert_eq!(
        (decoder.push(&body[STRIDE..]), decoder.finish(), decoder.finish()),
        (Ok(16), Ok(()), Ok(()))
    );
    assert_eq!((decoder.plaintext(), decoder.damage()), (&[][..], None));
    assert_eq!(decoder.push(b"late"), Err(Error::Finished));

    let mut decoder = Decoder::new(opener(&stream));
    assert_eq!(decoder.push(&[0; STRIDE]), Err(Error::Authentication));
    assert_eq!([decoder.push(body).map(drop), decoder.finish()], [Err(Error::Poisoned); 2]);
    assert_eq!((decoder.plaintext(), decoder.damage().map(|at| at.chunk)), (&[][..], Some(0)));
}

#[test]
fn encoder_and_decoder_take_fragments_that_cross_chunks() {
    for size in [1, 700, CHUNK, STRIDE, 2500] {
        let (mut encoder, msg, mut stream) = (Encoder::new(sealer()), message(5000), Vec::new());
        let mut send = |encoder: &mut Encoder| {
            while !encoder.ciphertext().is_empty() {
                stream.extend(encoder.ciphertext());
                encoder.consume(usize::MAX);
            }
        };
        for mut fragment in msg.chunks(size) {
            while !fragment.is_empty() {
                fragment = &fragment[encoder.push(fragment).unwrap()..];
                send(&mut encoder);
            }
        }
        encoder.finish().unwrap();
        send(&mut encoder);

        let (mut decoder, mut plaintext) = (Decoder::new(opener(&stream)), Vec::<u8>::new());
        for mut fragment in stream[HEADER..].chunks(size) {
            while !fragment.is_empty() {
                fragment = &fragment[decoder.push(fragment).unwrap()..];
                plaintext.extend(decoder.plaintext());
                decoder.consume(usize::MAX);
            }
        }
        decoder.finish().unwrap();
        assert!([&plaintext, decoder.plaintext()].concat() == msg);
    }
}
