//! The async types under callers that poll in ways of their own.

use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom, Write};
use std::mem::MaybeUninit;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use mrae::stream::{AsyncEncryptingReader, AsyncReader, AsyncWriter, Error, decrypt};
use mrae_tests::streams::{Awkward, CONTEXT, Futures, Layer, Polled, Tokio};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use super::{KEY, cause, message, seal};

fn context() -> Context<'static> {
    Context::from_waker(Waker::noop())
}

/// `read_buf` brings such a buffer to each poll, so any zeroing would be repeated at each.
#[test]
fn a_buffer_that_is_not_initialised_gets_only_plaintext() {
    let source = Awkward::new(Cursor::new(seal(5000)), Layer::Tokio, 1, None);
    let (mut reader, mut plaintext) =
        (AsyncReader::new(Polled::new(source), KEY, CONTEXT), Vec::<u8>::new());
    loop {
        let mut memory = [MaybeUninit::uninit(); 2000];
        let mut buffer = ReadBuf::uninit(&mut memory);
        let outcome =
            Pin::new(&mut reader).poll_read(&mut context(), &mut buffer).map(Result::unwrap);
        assert_eq!(buffer.initialized().len(), buffer.filled().len());
        plaintext.extend(buffer.filled());
        if outcome.is_ready() && buffer.filled().is_empty() {
            break;
        }
    }
    assert!(plaintext == message(5000));
}

#[test]
fn closing_ends_though_a_flush_comes_before_each_poll() {
    /// Each flush is pending once.
    #[derive(Default)]
    struct SlowToFlush(Vec<u8>, bool);
    impl Write for SlowToFlush {
        fn write(&mut self, data: &[u8]) -> io::Result<usize> {
            self.0.write(data)
        }

        fn flush(&mut self) -> io::Result<()> {
            self.1 = !self.1;
            if self.1 { Err(ErrorKind::WouldBlock.into()) } else { Ok(()) }
        }
    }
    let mut sink = SlowToFlush::default();
    let mut writer = AsyncWriter::new(Polled::new(&mut sink), KEY, CONTEXT).unwrap();
    let mut close = || {
        std::task::ready!(Pin::new(&mut writer).poll_flush(&mut context()))?;
        Pin::new(&mut writer).poll_shutdown(&mut context())
    };
    assert!((0..10).any(|_| close().map(Result::unwrap).is_ready()));
    assert_eq!(decrypt(KEY, CONTEXT, &sink.0), Ok(vec![]));
}

#[test]
fn the_sink_comes_back_only_with_a_whole_stream() {
    let mut writer = Tokio(AsyncWriter::new(Vec::new(), KEY, CONTEXT).unwrap());
    writer.write_all(b"data").and_then(|()| writer.flush()).unwrap();
    assert_eq!(cause(writer.0.into_inner()), Error::Unfinished);
}

#[test]
fn endless_interruptions_leave_the_executor_its_turn() {
    struct Interrupted;
    impl Read for Interrupted {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(ErrorKind::Interrupted.into())
        }
    }
    impl Write for Interrupted {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            Err(ErrorKind::Interrupted.into())
        }

        fn flush(&mut self) -> io::Result<()> {
            Err(ErrorKind::Interrupted.into())
        }
    }
    // The drivers poll once, insist on a wake-up, and give `Interrupted` for `Pending`.
    let reader = || AsyncReader::new(Polled::new(Interrupted), KEY, CONTEXT);
    let writer = || AsyncWriter::new(Polled::new(Interrupted), KEY, CONTEXT).unwrap();
    let body = || AsyncEncryptingReader::new(Polled::new(Interrupted), KEY, CONTEXT).unwrap();
    let after_header =
        |mut body: Box<dyn Read>| body.read_exact(&mut [0; 72]).and_then(|()| body.read(&mut [0]));
    for result in [
        Tokio(reader()).read(&mut [0]),
        Futures(reader()).read(&mut [0]),
        Tokio(writer()).write(b"x"),
        Futures(writer()).write(b"x"),
        after_header(Box::new(Tokio(body()))),
        after_header(Box::new(Futures(body()))),
    ] {
        assert_eq!(result.unwrap_err().kind(), ErrorKind::Interrupted);
    }
}

/// So it cannot be cancelled: no retry can land elsewhere, and no refusal can reach a later seek.
#[test]
fn a_seek_from_the_current_position_is_never_pending() {
    use tokio::io::AsyncSeekExt;

    let (stream, msg) = (seal(5000), message(5000));
    for seed in 0..50 {
        let [mut ours, mut theirs] = [(); 2].map(|()| {
            let source = Awkward::new(Cursor::new(&stream), Layer::Tokio, seed, None);
            AsyncReader::new(Polled::new(source), KEY, CONTEXT)
        });
        for (offset, expected) in
            [(-1, None), (1500, Some(1500)), (1500, Some(3000)), (-3001, None), (0, Some(3000))]
        {
            let target = SeekFrom::Current(offset);
            let outcomes = [
                std::pin::pin!(ours.seek(target)).poll(&mut context()),
                futures_io::AsyncSeek::poll_seek(Pin::new(&mut theirs), &mut context(), target),
            ];
            assert_eq!(outcomes.map(|outcome| outcome.map(Result::ok)), [Poll::Ready(expected); 2]);
        }
        let (mut ours, mut theirs) = (Tokio(ours), Futures(theirs));
        let (mut first, mut second) = (Vec::new(), Vec::new());
        ours.read_to_end(&mut first).and(theirs.read_to_end(&mut second)).unwrap();
        assert!(first == msg[3000..] && second == first);
        assert_eq!(Seek::seek(&mut theirs, SeekFrom::Current(-1)).unwrap(), 4999);
    }
}
