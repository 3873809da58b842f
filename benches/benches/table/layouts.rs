//! Associated data, and separate buffers.

use crate::contestants::{Contestant, Op, hashes};
use crate::output::Table;
use crate::report::{costs, figure, our_ciphers, row};

/// Associated data beside the bare hash, and separate buffers beside one.
pub fn layouts(field: &[Contestant]) -> Table {
    // The cost of a byte is the slope between these, so that fixed costs drop out.
    const LENS: [usize; 2] = [1 << 13, 1 << 15];
    let hashes = hashes();
    let mut rows = vec![row([
        "Cycles per byte",
        "Associated data",
        "Its hash alone",
        "In place, 8 KiB",
        "Two buffers",
    ])];
    for entry in our_ciphers(field) {
        let mac = entry.name.replace("zae", "zmac").replace("-mixed", "384");
        let hash =
            hashes.iter().find(|(modes, _)| modes.contains(&entry.name)).map(|(_, hash)| hash);
        let hash = hash.or(field.iter().find(|other| other.name == mac && other.ops == [Op::Mac]));
        let mut entries = vec![(entry, Op::Seal, LENS[0]), (entry, Op::SealApart, LENS[0])];
        entries.extend(LENS.map(|len| (entry, Op::Aad, len)));
        entries.extend(hash.iter().flat_map(|&hash| LENS.map(|len| (hash, Op::Mac, len))));
        let cycles: Vec<f64> = costs(entries).iter().map(|cost| cost.cycles).collect();
        let slope = |i: usize| {
            cycles
                .get(i + 1)
                .map_or("".into(), |long| figure((long - cycles[i]) / (LENS[1] - LENS[0]) as f64))
        };
        let [one, two] = [0, 1].map(|i| figure(cycles[i] / LENS[0] as f64));
        rows.push(row([entry.name, &slope(2), &slope(4), &one, &two]));
    }
    Table::new(1, rows)
}
