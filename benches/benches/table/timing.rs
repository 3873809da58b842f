//! The method: interleave all contestants, time many short batches, keep the fastest of each.

use std::hint::black_box;
use std::time::Instant;

use crate::contestants::Task;

/// Long enough to dwarf reading the clock, short enough to fit between interruptions.
const BATCH_SECONDS: f64 = 30e-6;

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

/// Times batches of each task in turn: several hundred, unless they are so long that a few do.
pub fn race(mut tasks: Vec<Task>) -> Vec<Cost> {
    tasks.push(clock());
    let batch_size = |task: &mut Task| {
        let mut times = 1;
        while seconds(task, times).min(seconds(task, times)) < BATCH_SECONDS {
            times *= 2;
        }
        times
    };
    let sizes: Vec<u64> = tasks.iter_mut().map(batch_size).collect();
    let mut best = vec![f64::INFINITY; tasks.len()];
    // A neighbour on the same core can be busy for seconds, so go on for a while in any case.
    let start = Instant::now();
    for round in 0.. {
        let elapsed = start.elapsed().as_secs();
        if round >= 400 && elapsed >= 3 || round >= 10 && elapsed >= 20 {
            break;
        }
        for (i, task) in tasks.iter_mut().enumerate() {
            // Warms the caches, the predictors and the vector units.
            task(sizes[i].div_ceil(2));
            best[i] = best[i].min(seconds(task, sizes[i]) / sizes[i] as f64);
        }
    }
    let hertz = CLOCK_CYCLES / best.pop().expect("the clock");
    best.into_iter().map(|seconds| Cost { seconds, cycles: seconds * hertz }).collect()
}
