//! Async seeks that are cancelled half-way. The other tests cancel reads and writes.

use std::io::{Cursor, Read, Seek, SeekFrom};
use std::pin::Pin;
use std::task::{Context, Waker};

use mrae::stream::AsyncReader;
use mrae_tests::streams::{Awkward, CONTEXT, Futures, Layer, Polled, Tokio};

use super::{KEY, message, seal};

#[test]
fn a_cancelled_seek_is_completed_by_the_next_call() {
    let (stream, msg, cx) = (seal(5000), message(5000), &mut Context::from_waker(Waker::noop()));
    let (target, mut cancelled) = (SeekFrom::End(-3000), 0);
    for (seed, polls) in (0..200).zip((1..20).cycle()) {
        let reader = || {
            let source = Awkward::new(Cursor::new(&stream), Layer::Tokio, seed, None);
            AsyncReader::new(Polled::new(source), KEY, CONTEXT)
        };
        let mut readers = [(); 4].map(|()| reader());
        let [first, rest @ ..] = &mut readers;
        tokio::io::AsyncSeek::start_seek(Pin::new(first), target).unwrap();
        (0..polls).any(|_| tokio::io::AsyncSeek::poll_complete(Pin::new(first), cx).is_ready());
        for reader in rest {
            let mut poll = || futures_io::AsyncSeek::poll_seek(Pin::new(reader), cx, target);
            cancelled += usize::from((0..polls).all(|_| poll().is_pending()));
        }

        let [first, second, third, fourth] = readers;
        assert_eq!(Futures(fourth).stream_position().unwrap(), 2000);
        let mut third = Futures(third);
        assert_eq!(third.seek(SeekFrom::Current(-1000)).unwrap(), 1000);
        let readers: [(&mut dyn Read, _); 3] =
            [(&mut Tokio(first), 2000), (&mut Futures(second), 2000), (&mut third, 1000)];
        for (reader, start) in readers {
            assert_eq!(reader.read(&mut []).unwrap(), 0, "an empty read waits for nothing");
            let mut rest = Vec::new();
            reader.read_to_end(&mut rest).unwrap();
            assert!(rest == msg[start..]);
        }
    }
    assert!(cancelled > 100);
}

/// A file of tokio works on another thread, and refuses to seek while a read is under way there.
#[test]
#[cfg(target_os = "linux")]
fn a_real_file_survives_a_cancelled_read() {
    use std::pin::pin;

    use mrae::stream::AsyncWriter;
    use tokio::io::{AsyncReadExt, AsyncSeekExt, AsyncWriteExt};

    let path = std::env::temp_dir().join(format!("mrae-test-{}", std::process::id()));
    let job = async {
        let file = tokio::fs::File::create(&path).await?;
        let mut writer = AsyncWriter::from_sealer(file, super::sealer());
        writer.write_all(&message(5000)).await?;
        writer.shutdown().await?;

        let mut reader = AsyncReader::new(tokio::fs::File::open(&path).await?, KEY, CONTEXT);
        tokio::fs::remove_file(&path).await?;
        reader.read_exact(&mut [0; 1024]).await?;
        _ = pin!(reader.read_u8()).poll(&mut Context::from_waker(Waker::noop()));
        reader.seek(SeekFrom::Start(3333)).await?;
        let mut rest = Vec::new();
        reader.read_to_end(&mut rest).await.map(|_| rest)
    };
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    assert!(runtime.block_on(job).unwrap() == message(5000)[3333..]);
}
