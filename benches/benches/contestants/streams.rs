//! Streams through the async traits, and on several threads.

use std::hint::black_box;
use std::pin::pin;
use std::sync::Mutex;
use std::task::{Context, Poll, Waker};

use mrae::stream::{AsyncReader, AsyncWriter, ChunkSealer, Options};

use super::{AAD, Placed, Task, repeat};

const KEY: &[u8; 32] = &[7; 32];

/// I/O in memory is never pending, so one poll does.
fn run<T>(job: impl Future<Output = std::io::Result<T>>) -> T {
    let Poll::Ready(result) = pin!(job).poll(&mut Context::from_waker(Waker::noop())) else {
        panic!("pending")
    };
    result.unwrap()
}

/// As `stream-write` and `stream-read`, through the extension traits of one crate.
macro_rules! async_jobs {
    ($function:ident, $($io:ident)::+, $close:ident) => {
        fn $function(is_reading: bool, len: usize) -> Task {
            use $($io)::+::{AsyncReadExt, AsyncWriteExt};
            let message = Placed::new(len, 0);
            let sealed = Placed::copy(&mrae::stream::encrypt(KEY, AAD, &message).unwrap());
            if is_reading {
                let mut plaintext = Vec::new();
                return repeat(move || {
                    plaintext.clear();
                    run(AsyncReader::new(&*sealed, KEY, black_box(AAD)).read_to_end(&mut plaintext))
                });
            }
            repeat(move || run(async {
                let mut writer = AsyncWriter::new(Vec::with_capacity(sealed.len()), KEY, black_box(AAD))?;
                writer.write_all(&message).await?;
                writer.$close().await.and_then(|()| writer.into_inner())
            }))
        }
    };
}
async_jobs!(with_tokio, tokio::io, shutdown);
async_jobs!(with_futures, futures_lite::io, close);

/// Seals `len` bytes of chunks, shared among the threads. Each keeps one chunk in its cache, so
/// that the threads do not compete for memory.
fn chunks(threads: usize, len: usize) -> Task {
    let options = Options::default();
    let chunk_len = options.chunk_len();
    repeat(move || {
        let pieces = ChunkSealer::new(KEY, AAD, options).unwrap().into_pieces(chunk_len).unwrap();
        let pieces = Mutex::new(pieces.take(len / chunk_len));
        let next = || pieces.lock().unwrap().next();
        let share = || {
            let [chunk, mut sealed] = Placed::pair(options.sealed_chunk_len());
            while let Some(piece) = next() {
                black_box(piece.seal(&chunk[..chunk_len], &mut sealed).unwrap());
            }
        };
        std::thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(share)));
    })
}

pub fn call(job: &str, len: usize) -> Option<Task> {
    Some(match job {
        "tokio-write" | "tokio-read" => with_tokio(job.ends_with("read"), len),
        "futures-write" | "futures-read" => with_futures(job.ends_with("read"), len),
        "chunks-1-thread" => chunks(1, len),
        "chunks-2-threads" => chunks(2, len),
        _ => return None,
    })
}
