//! Messages that outgrow the caches.

use std::hint::black_box;

use crate::contestants::{Contestant, Op, Task, repeat};
use crate::output::Table;
use crate::report::{figure, size_name};
use crate::timing::{Effort, race};

/// What memory allows: `reads` passes that only load, then one that also stores.
fn memory(reads: usize, len: usize) -> Task {
    let mut words = vec![1u64; len / 8];
    repeat(move || {
        let sum =
            (0..reads).fold(1, |sum, _| black_box(&words).iter().fold(sum, |sum, word| sum ^ word));
        words.iter_mut().for_each(|word| *word ^= sum);
    })
}

/// Encryption from the first-level cache out to main memory.
pub fn long_messages(field: &[Contestant]) -> Table {
    const LENS: [usize; 5] = [1 << 14, 1 << 20, 10 << 20, 64 << 20, 1 << 30];
    const NAMES: [&str; 7] =
        ["aes256-gcm-siv", "aes128-riv", "dct", "zae-deoxys256", "opp4", "mro6", "mrs4"];
    let floors =
        [("memory: rewrite", 0), ("memory: read, then rewrite", 1)].map(|(name, reads)| {
            Contestant { name, ops: &[Op::Seal], task: Box::new(move |_, len| memory(reads, len)) }
        });
    let entries =
        Vec::from_iter(field.iter().filter(|entry| NAMES.contains(&entry.name)).chain(&floors));
    // One at a time, to keep its data in the caches; and all of them thrice, to outlast a neighbour.
    let mut best = vec![LENS.map(|_| f64::INFINITY); entries.len()];
    for _ in 0..3 {
        for (entry, best) in entries.iter().zip(&mut best) {
            for (best, len) in best.iter_mut().zip(LENS) {
                let cost = race(vec![(entry.task)(Op::Seal, len)], Effort::Sweep)[0];
                *best = best.min(cost.cycles / len as f64);
            }
        }
    }
    let mut rows =
        vec![["Cycles per byte, seal".into()].into_iter().chain(LENS.map(size_name)).collect()];
    for (entry, best) in entries.iter().zip(best) {
        rows.push([entry.name.into()].into_iter().chain(best.map(figure)).collect());
    }
    Table::new(1, rows)
}
