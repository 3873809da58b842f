//! Reading, cipher work and writing on several cores at once.
//!
//! Each thread takes the next block through all three steps, so the block stays in that core's cache.
//! Only the writes take turns, and the reads too unless the input is a regular file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex, mpsc};
use std::thread;

use indicatif::ProgressBar;
use zeroize::Zeroizing;

use crate::failure::{About, Result};
use crate::files::{Input, Output};

/// Bytes of plaintext in a block: enough that taking turns is rare, and few enough for the cache.
pub const BLOCK_LEN: usize = 256 << 10;
const PAGE_LEN: usize = 4096;
/// More would only wait for their turn to write.
const MOST_THREADS: usize = 4;
const POISONED: &str = "no thread panics while it holds a lock";

/// Turns one block into the start of a buffer. It gives the length that is good, also if it fails.
pub trait Task:
    FnOnce(&[u8], &mut [u8]) -> (usize, std::result::Result<(), mrae::stream::Error>)
{
}
impl<F: FnOnce(&[u8], &mut [u8]) -> (usize, std::result::Result<(), mrae::stream::Error>)> Task
    for F
{
}

/// The lengths of a full block, before and after its task. The first short block is the last.
#[derive(Clone, Copy)]
pub struct Lengths {
    pub input: usize,
    pub output: usize,
}

struct Pipeline<I> {
    lengths: Lengths,
    input: Input,
    /// Where the first block starts, if blocks can be read by their position.
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix reads by position"))]
    start: Option<u64>,
    /// The numbered tasks that no thread has taken, or `None` once the input has ended.
    tasks: Mutex<Option<I>>,
    output: File,
    output_name: String,
    /// The number of the block that is written next.
    turn: Mutex<u64>,
    turn_changed: Condvar,
    progress: ProgressBar,
}

/// Gives each of `tasks`, which have no end, the next block of the rest of `input`.
pub fn run(
    mut input: Input,
    output: &Output,
    lengths: Lengths,
    tasks: impl Iterator<Item: Task> + Send + 'static,
) -> Result<()> {
    let progress = input.progress_bar(output.may_be_on_screen());
    let start = match input.remaining() {
        Some(1..) if cfg!(unix) => {
            // Whoever shares the descriptor must find it read, as after `cat`.
            let start = input.file.stream_position().about(&input.name)?;
            input.file.seek(SeekFrom::End(0)).about(&input.name)?;
            Some(start)
        }
        _ => None,
    };
    let pipeline = Arc::new(Pipeline {
        lengths,
        input,
        start,
        tasks: Mutex::new(Some((0..).zip(tasks))),
        output: output.file().try_clone().about(&output.name)?,
        output_name: output.name.clone(),
        turn: Mutex::new(0),
        turn_changed: Condvar::new(),
        progress: progress.clone(),
    });

    // The threads are never joined: after a failure one may be waiting for input that never comes.
    let (sender, outcome) = mpsc::channel();
    for _ in 0..thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS) {
        let (pipeline, sender) = (pipeline.clone(), sender.clone());
        let work = move || {
            if let Some(outcome) = catch_unwind(AssertUnwindSafe(|| pipeline.work())).transpose() {
                _ = sender.send(outcome);
            }
        };
        thread::Builder::new().spawn(work).about("a new thread")?;
    }
    let outcome = outcome.recv().expect("one thread meets the end");
    progress.finish_and_clear();
    outcome.unwrap_or_else(|panic| resume_unwind(panic))
}

impl<T: Task, I: Iterator<Item = (u64, T)>> Pipeline<I> {
    /// The outcome of the whole run, if this thread meets the last block or the first failure.
    fn work(&self) -> Option<Result<()>> {
        let [mut room, mut result] = [PAGE_LEN + self.lengths.input, self.lengths.output]
            .map(|len| Zeroizing::new(vec![0; len]));
        // `malloc` gives an address 16 bytes into a page. On AMD's Zen 3, the kernel's copy from the start
        // of a file's page to there is several times slower than to the start of a page.
        let padding = room.as_ptr().addr().wrapping_neg() % PAGE_LEN;
        let block = &mut room[padding..][..self.lengths.input];
        loop {
            let (index, task, read) = self.take_block(block)?;
            let done = read.map(|len| (len, task(&block[..len], &mut result)));

            let turn = self.turn.lock().expect(POISONED);
            let mut turn =
                self.turn_changed.wait_while(turn, |turn| *turn != index).expect(POISONED);
            let written = done.about(&self.input.name).and_then(|(len, (good_len, verdict))| {
                (&self.output).write_all(&result[..good_len]).about(&self.output_name)?;
                verdict.about(&self.input.name).map(|()| len)
            });
            match written {
                Ok(len) if len == block.len() => self.progress.inc(len as u64),
                // The turn stays here, so nothing is written after this.
                outcome => return Some(outcome.map(drop)),
            }
            *turn += 1;
            self.turn_changed.notify_all();
        }
    }

    fn take_block(&self, block: &mut [u8]) -> Option<(u64, T, io::Result<usize>)> {
        let mut tasks = self.tasks.lock().expect(POISONED);
        let (index, task) = tasks.as_mut()?.next()?;
        let mut file = &self.input.file;
        #[cfg(unix)]
        if let Some(start) = self.start {
            use std::os::unix::fs::FileExt;
            drop(tasks);
            let start = start + index * block.len() as u64;
            return Some((
                index,
                task,
                fill(block, |rest, filled| file.read_at(rest, start + filled)),
            ));
        }
        let read = fill(block, |rest, _| file.read(rest));
        if !read.as_ref().is_ok_and(|&len| len == block.len()) {
            *tasks = None;
        }
        Some((index, task, read))
    }
}

/// Calls `read` with what is left of the block and how much is filled, until it is full or the input ends.
fn fill(
    block: &mut [u8],
    mut read: impl FnMut(&mut [u8], u64) -> io::Result<usize>,
) -> io::Result<usize> {
    let mut filled = 0;
    while filled < block.len() {
        match read(&mut block[filled..], filled as u64) {
            Ok(0) => break,
            Ok(len) => filled += len,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(filled)
}
