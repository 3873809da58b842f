//! Every way to write or read a stream, with slots in front.

use std::io::{Cursor, Read, Seek, SeekFrom, Write};

use mrae::stream::{
    AsyncReader, ChunkOpener, ChunkSealer, Options, PartLimits, Party, Reader, Slots, Upload,
    Writer,
};
use mrae::{Error, Key};
use tokio::io::{AsyncReadExt, AsyncSeekExt};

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
        let mut reader = AsyncReader::after_header(source, &header, &key, CONTEXT)?;
        assert_eq!(reader.read_u8().await?, 0);
        reader.seek(SeekFrom::Start(150_000)).await?;
        assert_eq!(reader.read_u8().await?, data[150_000]);
        Ok::<(), Error>(())
    })?;

    let (slots, start) = Slots::split(&file[..Slots::MAX_HEAD_LEN])?;
    let opener = ChunkOpener::new(start, &*slots.open(start, parties, CONTEXT)?, CONTEXT)?;
    let stream = &file[slots.as_bytes().len()..];
    assert!(opener.open_range(70_000..70_100, 0, stream)? == data[70_000..70_100]);
    Ok(())
}

#[test]
fn an_upload_has_equal_parts_and_resumes_from_its_ticket_alone() -> Result<(), Error> {
    let team = keyring();
    for (count, least_len, len) in
        [(1, 1, 0), (1, 1188, 5000), (16, 1, 4096), (16, 3000, 20_000), (2, 1, 1024)]
    {
        let (key, data, parties) =
            (Key::generate()?, message(len), &vec![Party::Keyring(&team); count]);
        let sealer = ChunkSealer::new(&key, CONTEXT, Options::default().chunk_size_log2(10)?)?;
        let limits = PartLimits { least_len, most_len: u64::MAX, most_parts: 5 };
        let first = Upload::with_slots(
            &Slots::new(&key, parties, CONTEXT)?,
            sealer,
            len as u64,
            b"v1",
            limits,
        )?;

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
