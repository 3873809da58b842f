//! What a new key costs.

use crate::contestants::{Contestant, Op};
use crate::output::Table;
use crate::report::{costs, figure, row};

pub fn key_setup(field: &[Contestant]) -> Table {
    let entries: Vec<_> =
        field.iter().filter(|entry| entry.is_ours() || entry.name.contains("gcm-siv")).collect();
    let costs = costs(entries.iter().map(|&entry| (entry, Op::KeySetup, 0)));
    let rows =
        entries.iter().zip(costs).map(|(entry, cost)| row([entry.name, &figure(cost.cycles)]));
    Table::new(1, Vec::from_iter([row(["Cycles", "Key set-up"])].into_iter().chain(rows)))
}
