//! The method: interleave all contestants, time many short batches, keep the fastest of each.

use std::hint::black_box;
use std::time::Instant;

use crate::contestants::Task;

#[derive(Clone, Copy)]
pub enum Effort {
    /// Several hundred batches, unless they are so long that a few do.
    Full,
    /// The same for ten seconds, where a verdict hangs on a few percent.
    Patient,
    /// Fewer and shorter ones, for thousands of tasks at once.
    Sweep,
}

impl Effort {
    /// Long enough to dwarf reading the clock, short enough to fit between interruptions.
    fn batch_seconds(self) -> f64 {
        match self {
            Self::Full | Self::Patient => 30e-6,
            Self::Sweep => 4e-6,
        }
    }

    /// A neighbour on the same core can be busy for seconds, so go on for a while in any case.
    fn is_enough(self, rounds: usize, seconds: u64) -> bool {
        match self {
            Self::Full => rounds >= 400 && seconds >= 2 || rounds >= 10 && seconds >= 20,
            Self::Patient => seconds >= 10,
            Self::Sweep => rounds >= 3 && seconds >= 1,
        }
    }
}

/// The cost of one run of a task.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub seconds: f64,
    pub cycles: f64,
}

/// The time-stamp counter does not tick at the core's rate, so cycles are counted in dependent
/// multiplications, which take three each.
const CLOCK_CYCLES: f64 = 3.0 * 64.0;

fn clock() -> Task {
    Box::new(|times| {
        let mut value = black_box(3u64);
        for _ in 0..times {
            for _ in 0..64 {
                value = value.wrapping_mul(value);
            }
        }
        black_box(value);
    })
}

fn seconds(task: &mut Task, times: u64) -> f64 {
    let start = Instant::now();
    task(times);
    start.elapsed().as_secs_f64()
}

/// Times batches of each task in turn.
pub fn race(mut tasks: Vec<Task>, effort: Effort) -> Vec<Cost> {
    tasks.push(clock());
    let batch_size = |task: &mut Task| {
        let mut times = 1;
        while seconds(task, times).min(seconds(task, times)) < effort.batch_seconds() {
            times *= 2;
        }
        times
    };
    let sizes: Vec<u64> = tasks.iter_mut().map(batch_size).collect();
    let mut best = vec![f64::INFINITY; tasks.len()];
    let start = Instant::now();
    for _ in (0..).take_while(|&round| !effort.is_enough(round, start.elapsed().as_secs())) {
        for (i, task) in tasks.iter_mut().enumerate() {
            // Warms the caches, the predictors and the vector units.
            task(sizes[i].div_ceil(2));
            best[i] = best[i].min(seconds(task, sizes[i]) / sizes[i] as f64);
        }
    }
    let hertz = CLOCK_CYCLES / best.pop().expect("the clock");
    best.into_iter().map(|seconds| Cost { seconds, cycles: seconds * hertz }).collect()
}
