//! `mrae decrypt`.

use std::io::{self, BufRead, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;

use mrae::stream::{self, ChunkOpener, Reader, Slots};

use crate::args::Decrypt;
use crate::failure::{About, Failure, Result, Status, tell};
use crate::files::{Input, Output};
use crate::pipeline::{self, BLOCK_LEN, Lengths};
use crate::secrets::Use;

pub fn decrypt(Decrypt { conversion: args, range, salvage }: &Decrypt) -> Result<()> {
    let (input, output, holders) = args.begin(Use::Opening)?;
    let output = output.for_plaintext(args.target.names_stdout());
    let name = &*input.name;
    let (slots, header) = Slots::read(&mut &input.file).about(name)?;
    let opener = holders.open(&slots, &header, args.access.context.as_bytes(), name)?.into_opener();

    // Each thread would hold a large chunk twice, where a reader holds it once.
    let has_small_chunks = opener.options().chunk_len() <= BLOCK_LEN;
    if range.is_none() && !salvage && has_small_chunks && !output.is_terminal() {
        in_parallel(opener, input, &output)?;
    } else {
        let source = input.progress_bar(output.may_be_on_screen()).wrap_read(&input.file);
        let reader = Reader::from_opener(source, opener);
        if *salvage {
            return save_what_is_intact(reader, name, output);
        }
        copy_range(reader, range.clone().unwrap_or(0..u64::MAX), &input, &output)?;
    }
    output.commit()
}

fn in_parallel(opener: ChunkOpener, input: Input, output: &Output) -> Result<()> {
    let (options, opener) = (opener.options(), Arc::new(opener));
    let count = BLOCK_LEN / options.chunk_len();
    let tasks = (0..).step_by(count).map(move |first| {
        let opener = opener.clone();
        move |sealed: &[u8], buffer: &mut [u8]| {
            open_chunks(&opener, first..first + count as u64, sealed, buffer)
        }
    });
    pipeline::run(
        input,
        output,
        Lengths { input: count * options.sealed_chunk_len(), output: BLOCK_LEN },
        tasks,
    )
}

/// Opens these chunks, up to the last of the stream or the first that fails. It gives the length of
/// those that opened.
fn open_chunks(
    opener: &ChunkOpener,
    indexes: Range<u64>,
    mut sealed: &[u8],
    buffer: &mut [u8],
) -> (usize, std::result::Result<(), stream::Error>) {
    let (full, mut len) = (opener.options().sealed_chunk_len(), 0);
    for index in indexes {
        let (chunk, is_last) =
            sealed.split_off(..full).map_or((sealed, true), |chunk| (chunk, false));
        match opener.open_chunk_into(index, chunk, is_last, &mut buffer[len..]) {
            Ok(plaintext) => len += plaintext.len(),
            Err(error) => return (len, Err(error)),
        }
        if is_last {
            break;
        }
    }
    (len, Ok(()))
}

fn copy_range(
    mut reader: Reader<impl Read + Seek>,
    range: Range<u64>,
    input: &Input,
    output: &Output,
) -> Result<()> {
    // A pipe has to be read from its start.
    let skipped = match input.can_seek() {
        true => reader.seek(SeekFrom::Start(range.start)),
        false => io::copy(&mut reader.by_ref().take(range.start), &mut io::sink()),
    };
    skipped.about(&input.name)?;
    let mut wanted = reader.take(range.end - range.start);
    while let plaintext @ [_, ..] = wanted.fill_buf().about(&input.name)? {
        let len = plaintext.len();
        output.write(plaintext)?;
        wanted.consume(len);
    }
    Ok(())
}

fn save_what_is_intact(reader: Reader<impl Read>, name: &str, output: Output) -> Result<()> {
    let found = reader.salvage(&output).about(output.or_else_blame(name))?;
    output.commit()?;
    for hole in &found.holes {
        tell(
            name,
            format!("bytes {}:{} are lost, and zeros stand in their place", hole.start, hole.end),
        );
    }
    if !found.is_end_verified {
        tell(
            name,
            format!("its end is lost, so any amount may be missing after byte {}", found.end),
        );
    }
    if found.padding_len > 0 {
        tell(name, format!("{} bytes come after its end, and were ignored", found.padding_len));
    }
    if found.is_whole() {
        return Ok(());
    }
    Err(Failure::new(name, "it is damaged or cut; the chunks that verify were written. Keep it, since bytes that were added or lost hide intact chunks")
        .with(Status::Damaged))
}
