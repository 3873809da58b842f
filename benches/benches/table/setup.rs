//! What a new key costs.

use crate::contestants::{Contestant, Op};
use crate::report::{costs, figure, markdown, row};

pub fn key_setup(field: &[Contestant]) -> String {
    let entries: Vec<_> =
        field.iter().filter(|entry| entry.is_ours() || entry.name.contains("gcm-siv")).collect();
    let costs = costs(entries.iter().map(|&entry| (entry, Op::KeySetup, 0)));
    let rows =
        entries.iter().zip(costs).map(|(entry, cost)| row([entry.name, &figure(cost.cycles)]));
    markdown(&Vec::from_iter([row(["Key set-up", "Cycles"])].into_iter().chain(rows)))
}
