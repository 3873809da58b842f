//! Lengths that cost more than longer ones.

use crate::contestants::{Contestant, Op};
use crate::output::Table;
use crate::report::{our_ciphers, row};
use crate::timing::{Effort, race};

/// For each cipher, the message of up to 2 KiB that costs the most beside a longer one.
pub fn cliffs(field: &[Contestant]) -> Table {
    let mut rows =
        vec![row(["Worst excess", "seal", "open, into a second buffer", "copy, then open"])];
    for entry in our_ciphers(field) {
        let shortest =
            entry.name.parse::<mrae::Algorithm>().expect("a known name").min_message_len() as usize;
        let [seal, apart, open] = [Op::Seal, Op::OpenApart, Op::Open].map(|op| {
            let costs =
                race((shortest..=2048).map(|len| (entry.task)(op, len)).collect(), Effort::Sweep);
            // The worst pair against each longer message, since one noisy figure can be in many.
            let (mut cheapest, mut pairs) = ((f64::INFINITY, 0), Vec::<(f64, usize, usize)>::new());
            for (len, cost) in (shortest..2049).zip(costs).rev() {
                pairs.push((cost.cycles / cheapest.0, len, cheapest.1));
                if cost.cycles < cheapest.0 {
                    cheapest = (cost.cycles, len);
                }
            }
            pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
            let mut seen = std::collections::HashSet::new();
            pairs.retain(|pair| pair.0 > 0.0 && seen.insert(pair.2));
            pairs.truncate(24);
            let tasks =
                pairs.iter().flat_map(|pair| [pair.1, pair.2]).map(|len| (entry.task)(op, len));
            let again = race(tasks.collect(), Effort::Full);
            let ratios = again
                .chunks(2)
                .zip(pairs)
                .map(|(costs, pair)| (costs[0].cycles / costs[1].cycles, pair.1, pair.2));
            let worst = ratios.max_by(|a, b| a.0.total_cmp(&b.0)).expect("some pairs");
            format!("{:.0}% ({} B, {} B)", 100.0 * (worst.0 - 1.0), worst.1, worst.2)
        });
        rows.push(row([entry.name, &seal, &apart, &open]));
    }
    Table::new(1, rows)
}
