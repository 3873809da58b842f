//! Measurements as Markdown tables.

use crate::contestants::{Contestant, Op};
use crate::timing::{Cost, race};

pub const SIZES: [usize; 6] = [32, 256, 1024, 4096, 16384, 1 << 20];

pub fn cpu_name() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let field = |name| {
        let mut pairs = info.lines().filter_map(|line| line.split_once(':'));
        Some(pairs.find(|(key, _)| key.trim() == name)?.1.trim())
    };
    match (field("model name"), field("cpu family"), field("model")) {
        (Some(name), Some(family), Some(model)) => {
            format!("{name} (family {family}, model {model})")
        }
        _ => std::env::consts::ARCH.into(),
    }
}

pub fn size_name(len: usize) -> String {
    match len.trailing_zeros() {
        10..20 => format!("{} KiB", len >> 10),
        20..40 => format!("{} MiB", len >> 20),
        _ => format!("{len} B"),
    }
}

/// Three significant digits.
pub fn figure(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 3.0) as usize;
    format!("{value:.decimals$}")
}

/// Lays out a table whose first row is its head.
pub fn markdown(rows: &[Vec<String>]) -> String {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| format!("| {cell:width$} "));
        cells.collect::<String>() + "|\n"
    };
    let rule = widths.iter().map(|&width| "-".repeat(width)).collect();
    [&rows[0], &rule].into_iter().chain(&rows[1..]).map(line).collect()
}

/// Times operations side by side, each on its number of bytes.
pub fn costs<'a>(entries: impl IntoIterator<Item = (&'a Contestant, Op, usize)>) -> Vec<Cost> {
    race(entries.into_iter().map(|(contestant, op, len)| (contestant.task)(op, len)).collect())
}

/// The main operations of each contestant, at each size.
pub struct Speeds<'a> {
    pub entries: Vec<(&'a Contestant, Op)>,
    pub columns: Vec<(usize, Vec<Cost>)>,
}

impl<'a> Speeds<'a> {
    pub fn measure(field: &'a [Contestant], sizes: &[usize]) -> Self {
        let entries: Vec<_> =
            field.iter().flat_map(|entry| entry.ops.iter().map(move |&op| (entry, op))).collect();
        let columns = sizes
            .iter()
            .map(|&len| (len, costs(entries.iter().map(|&(entry, op)| (entry, op, len)))))
            .collect();
        Self { entries, columns }
    }

    pub fn table(&self) -> String {
        let head = ["Cycles per byte (GB/s)".into(), String::new()];
        let mut rows = vec![
            head.into_iter().chain(self.columns.iter().map(|(len, _)| size_name(*len))).collect(),
        ];
        for (i, (contestant, op)) in self.entries.iter().enumerate() {
            let cells = self.columns.iter().map(|(len, costs)| {
                let len = *len as f64;
                format!(
                    "{} ({})",
                    figure(costs[i].cycles / len),
                    figure(len / costs[i].seconds / 1e9)
                )
            });
            rows.push(
                [contestant.name.into(), op.name().into()].into_iter().chain(cells).collect(),
            );
        }
        markdown(&rows)
    }
}

/// The rows of `targets.csv` that the field covers.
pub fn targets(field: &[Contestant]) -> String {
    let find = |name: &str| field.iter().find(|entry| entry.name == name);
    let (mut lines, mut entries) = (Vec::new(), Vec::new());
    for line in include_str!("../../targets.csv").lines().skip(1) {
        let line: [&str; 7] = Vec::from_iter(line.split(',')).try_into().expect("seven columns");
        let [name, op, len, peer, _, _, ratio] = line;
        let Some(ours) = find(name) else { continue };
        let op = *ours.ops.iter().find(|known| known.name() == op).expect("a known operation");
        let len: usize = len.parse().expect("a size");
        if !ratio.is_empty() {
            let Some(peer) = find(&format!("{name} ({peer})")) else { continue };
            entries.push((peer, op, len));
        }
        entries.push((ours, op, len));
        lines.push((line, len));
    }

    let mut costs = costs(entries).into_iter();
    let head = ["Algorithm", "", "Size", "Ours", "Peer", "Peer's figure", "Target", "Met"];
    let mut rows = vec![head.map(String::from).to_vec()];
    for ([name, op, _, peer, peer_figure, target, ratio], len) in lines {
        let mut next = || costs.next().expect("a cost for each entry").cycles / len as f64;
        let (ours, peer_figure, target, met) = if let Ok(least) = ratio.parse::<f64>() {
            let (theirs, ours) = (next(), next());
            (
                format!("{} ({:.2}×)", figure(ours), theirs / ours),
                figure(theirs),
                format!("{ratio}×"),
                theirs / ours >= least,
            )
        } else {
            let ours = next();
            (
                figure(ours),
                peer_figure.into(),
                target.into(),
                ours <= target.parse().expect("a target"),
            )
        };
        let met = if met { "yes" } else { "**no**" };
        rows.push(vec![
            name.into(),
            op.into(),
            size_name(len),
            ours,
            peer.into(),
            peer_figure,
            target,
            met.into(),
        ]);
    }
    markdown(&rows)
}
