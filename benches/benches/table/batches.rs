//! Batches of several sizes beside loops of single calls.

use mrae::{Algorithm, Backend};

use crate::contestants::batches::task;
use crate::output::Table;
use crate::report::{figure, row, size_name};
use crate::timing::{Effort, race};

/// Each cell has the nanoseconds for a message in a batch, and how many times as fast as a loop that is.
pub fn batches(backend: Backend) -> Table {
    const COUNTS: [usize; 6] = [1, 4, 16, 256, 10_000, 100_000];
    let mut rows = vec![row(["ns for a message (times a loop's speed)", "Size"])];
    rows[0].extend(COUNTS.map(|count| format!("{count} a call")));
    let cases = [
        (Algorithm::Aes256GcmSiv, 32, "batch-encrypt"),
        (Algorithm::Aes256GcmSiv, 32, "batch-encrypt-into"),
        (Algorithm::Aes256GcmSiv, 256, "batch-encrypt"),
        (Algorithm::Aes256GcmSiv, 1024, "batch-encrypt"),
        (Algorithm::Aes256Siv, 32, "batch-encrypt"),
        (Algorithm::Aes256Siv, 1024, "batch-encrypt"),
        (Algorithm::ZaeDeoxysKey256, 32, "batch-encrypt"),
        (Algorithm::Aes256Riv, 32, "batch-encrypt"),
    ];
    for (algorithm, len, job) in cases {
        let reuse = if job.ends_with("into") { ", output reused" } else { "" };
        let mut cells = row([&format!("{algorithm}{reuse}"), &size_name(len)]);
        for count in COUNTS {
            let tasks = [job, "loop-encrypt"]
                .map(|job| task(job, algorithm, backend, len, count).expect("a known job"));
            let costs = race(tasks.into(), Effort::Sweep);
            let nanoseconds = figure(costs[0].seconds * 1e9 / count as f64);
            cells.push(format!("{nanoseconds} ({:.2})", costs[1].seconds / costs[0].seconds));
        }
        rows.push(cells);
    }
    Table::new(2, rows)
}
