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

/// Times some operations side by side, at one size.
pub fn costs<'a>(entries: impl IntoIterator<Item = (&'a Contestant, Op)>, len: usize) -> Vec<Cost> {
    let rounds = (200_000_000 / len.max(1)).clamp(5, 400);
    race(entries.into_iter().map(|(contestant, op)| (contestant.task)(op, len)).collect(), rounds)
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
        let columns = sizes.iter().map(|&len| (len, costs(entries.iter().copied(), len))).collect();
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
    let head = ["Algorithm", "", "Size", "Ours", "Peer", "Peer's figure", "Target", "Met"];
    let mut rows = vec![head.map(String::from).to_vec()];
    for line in include_str!("../../targets.csv").lines().skip(1) {
        let [name, op_name, len, peer, peer_figure, target, ratio] =
            line.split(',').collect::<Vec<_>>()[..]
        else {
            panic!("bad row: {line}");
        };
        let find = |name: &str| field.iter().find(|entry| entry.name == name);
        let Some(ours) = find(name) else { continue };
        let op = *ours.ops.iter().find(|op| op.name() == op_name).expect("a known operation");
        let len = len.parse().expect("a size");
        let rival = ratio
            .parse::<f64>()
            .ok()
            .and_then(|ratio| Some((ratio, find(&format!("{name} ({peer})"))?)));
        let entries = [Some(ours), rival.map(|(_, rival)| rival)].into_iter().flatten();
        let speeds: Vec<f64> = costs(entries.map(|entry| (entry, op)), len)
            .iter()
            .map(|cost| cost.cycles / len as f64)
            .collect();
        let (ours, peer_figure, target, met) = match rival {
            Some((ratio, _)) => {
                let times = speeds[1] / speeds[0];
                (
                    format!("{} ({times:.2}×)", figure(speeds[0])),
                    figure(speeds[1]),
                    format!("{ratio:.2}×"),
                    times >= ratio,
                )
            }
            None => (
                figure(speeds[0]),
                peer_figure.into(),
                target.into(),
                target.parse().is_ok_and(|most: f64| speeds[0] <= most),
            ),
        };
        let met = if met { "yes" } else { "**no**" };
        rows.push(vec![
            name.into(),
            op_name.into(),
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
