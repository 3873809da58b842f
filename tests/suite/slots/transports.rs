//! Every way to write or read a stream, with slots in front.

use std::io::{Cursor, Read, Seek, SeekFrom, Write};

use mrae::Error;
use mrae::stream::{
    AsyncEncryptingReader, AsyncReader, AsyncWriter, ChunkSealer, Encoder, EncryptingReader,
    Options, PartLimits, Party, Reader, Slots, Upload, Writer,
};
use tokio::io::{AsyncReadExt, AsyncSeekExt, AsyncWriteExt};

use super::{CONTEXT, keyring, message};
use crate::support::run;

#[test]
fn files_are_read_and_sought_blocking_async_and_by_range() -> Result<(), Error> {
    let (team, data) = (keyring(), message(200_000));
    let parties = &[Party::Keyring(&team)];
    let mut writer = Writer::with_slots(Vec::new(), parties, CONTEXT)?;
    writer.write_all(&data)?;
    let file = writer.finish()?;

    let (mut reader, mut end) =
        (Reader::with_slots(Cursor::new(&file), parties, CONTEXT)?, Vec::new());
    reader.seek(SeekFrom::End(-70_000))?;
    reader.read_to_end(&mut end)?;
    assert!(end == data[130_000..]);

    run(async {
        let mut source = Cursor::new(&file);
        let (slots, header) = Slots::read_tokio(&mut source).await?;
        let mut trickle = futures_lite::io::BufReader::with_capacity(1, &file[..]);
        assert_eq!(Slots::read_futures(&mut trickle).await?, (slots.clone(), header));
        let key = slots.open(&header, parties, CONTEXT)?;
        let mut reader = AsyncReader::from_opener(source, key.into_opener());
        assert_eq!(reader.read_u8().await?, 0);
        reader.seek(SeekFrom::Start(150_000)).await?;
        assert_eq!(reader.read_u8().await?, data[150_000]);
        Ok::<(), Error>(())
    })?;

    let (slots, start) = Slots::split(&file[..Slots::MAX_HEAD_LEN])?;
    let (opener, size) = (slots.open(start, parties, CONTEXT)?.into_opener(), file.len() as u64);
    let fetch = |range: &std::ops::Range<u64>| &file[range.start as usize..range.end as usize];
    for wanted in [0..1, 65_535..65_537, 70_000..70_100, 199_999..200_000] {
        let stored = opener.options().ciphertext_range(wanted.clone(), size);
        let opened = opener.open_range(wanted.clone(), stored.start, fetch(&stored))?;
        assert!(opened == data[wanted.start as usize..wanted.end as usize]);
    }
    let end = opener.options().last_chunk_range(size);
    assert_eq!(opener.verified_len(end.start, fetch(&end)), Ok(200_000));
    assert_eq!(opener.options().unverified_plaintext_len(size), Ok(200_000));

    let mut damaged = file.clone();
    damaged[end.start as usize] ^= 1;
    let mut reader = Reader::with_slots(&damaged[..], parties, CONTEXT)?;
    assert!(std::io::copy(&mut reader, &mut std::io::sink()).is_err());
    assert_eq!(reader.damage().map(|at| at.ciphertext_offset), Some(end.start));
    Ok(())
}

#[test]
fn every_writer_starts_from_a_sealer_for_parties() -> Result<(), Error> {
    let (team, data) = (keyring(), &message(70_000)[..]);
    let parties = &[Party::Keyring(&team)];
    let sealer = || run(ChunkSealer::for_parties_async(parties, CONTEXT, Options::default()));
    let mut files = [const { Vec::new() }; 5];

    EncryptingReader::from_sealer(data, sealer()?).read_to_end(&mut files[0])?;
    run(AsyncEncryptingReader::from_sealer(data, sealer()?).read_to_end(&mut files[1]))?;
    let mut writer = AsyncWriter::from_sealer(&mut files[2], sealer()?);
    run(writer.write_all(data)).and_then(|()| run(writer.shutdown()))?;
    files[3] = sealer()?.seal_part(0, data, true)?;
    let (mut encoder, mut rest) = (Encoder::new(sealer()?), data);
    while !encoder.is_done() {
        match rest {
            [] => encoder.finish()?,
            _ => rest = &rest[encoder.push(rest)?..],
        }
        files[4].extend(encoder.ciphertext());
        encoder.consume(encoder.ciphertext().len());
    }

    for file in files {
        assert_eq!(sealer()?.options().ciphertext_len(70_000), Ok(file.len() as u64));
        let mut plaintext = Vec::new();
        Reader::with_slots(&file[..], parties, CONTEXT)?.read_to_end(&mut plaintext)?;
        assert!(plaintext == data);
    }
    Ok(())
}

#[test]
fn an_upload_has_equal_parts_and_resumes_from_its_ticket_alone() -> Result<(), Error> {
    let team = keyring();
    for (count, least_len, len) in
        [(1, 1, 0), (1, 1188, 5000), (16, 1, 4096), (16, 3000, 20_000), (2, 1, 1024)]
    {
        let (data, parties) = (message(len), &vec![Party::Keyring(&team); count]);
        let options = Options::default().chunk_size_log2(10)?;
        let limits = PartLimits { least_len, most_len: u64::MAX, most_parts: 5 };
        let sealer = ChunkSealer::for_parties(parties, CONTEXT, options)?;
        let first = Upload::new(sealer, len as u64, b"v1", limits)?;

        let resume = |ticket: &[u8]| -> Result<_, Error> {
            let (slots, header) = Slots::split(ticket)?;
            let key = slots.open(header, parties, CONTEXT)?;
            Ok(Upload::resume(ticket, &key, CONTEXT, len as u64, b"v1")?)
        };
        let (second, mut parts) = (resume(first.ticket())?, Vec::new());
        for part in first.parts() {
            let source = &data[part.plaintext.start as usize..part.plaintext.end as usize];
            parts.push([&first, &second][part.index % 2].seal(part.index, source)?);
            assert_eq!(parts.concat().len() as u64, part.ciphertext.end);
        }
        assert!(
            parts.len() <= 5 && parts.iter().rev().skip(1).all(|part| part.len() == parts[0].len())
        );
        let mut plaintext = Vec::new();
        Reader::with_slots(&parts.concat()[..], parties, CONTEXT)?.read_to_end(&mut plaintext)?;
        assert!(plaintext == data);

        for at in 0..first.ticket().len() {
            let mut changed = first.ticket().to_vec();
            changed[at] ^= 1;
            assert!(resume(&changed).is_err() && resume(&first.ticket()[..at]).is_err());
        }
    }
    Ok(())
}
