//! Measurements as Markdown tables.

use mrae_primitives::Backend;

use crate::contestants::{Contestant, Op};
use crate::timing::{Cost, Effort, race};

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
        20..30 => format!("{} MiB", len >> 20),
        30..40 => format!("{} GiB", len >> 30),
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
    race(
        entries.into_iter().map(|(contestant, op, len)| (contestant.task)(op, len)).collect(),
        Effort::Full,
    )
}

pub fn row<const N: usize>(cells: [&str; N]) -> Vec<String> {
    cells.map(String::from).to_vec()
}

/// The main operations of each contestant, at each size.
pub fn speeds(field: &[Contestant], sizes: &[usize]) -> String {
    let entries: Vec<_> =
        field.iter().flat_map(|entry| entry.ops.iter().map(move |&op| (entry, op))).collect();
    let mut rows = vec![row(["Cycles per byte (GB/s)", ""])];
    rows.extend(entries.iter().map(|(entry, op)| row([entry.name, op.name()])));
    for &len in sizes {
        rows[0].push(size_name(len));
        for (row, cost) in
            rows[1..].iter_mut().zip(costs(entries.iter().map(|&(entry, op)| (entry, op, len))))
        {
            row.push(format!(
                "{} ({})",
                figure(cost.cycles / len as f64),
                figure(len as f64 / cost.seconds / 1e9)
            ));
        }
    }
    markdown(&rows)
}

/// Our rows of `targets.csv`, on each back end.
pub fn backends(fields: &[(Backend, Vec<Contestant>)]) -> String {
    let mut rows = vec![row(["Cycles per byte", "", "Size"])];
    rows.extend(
        lines::<7>(TARGETS, &fields[0].1)
            .map(|(_, entry, op, len)| row([entry.name, op.name(), &size_name(len)])),
    );
    for (backend, field) in fields {
        rows[0].push(backend.to_string());
        let entries: Vec<_> =
            lines::<7>(TARGETS, field).map(|(_, entry, op, len)| (entry, op, len)).collect();
        for ((row, cost), (_, _, len)) in
            rows[1..].iter_mut().zip(costs(entries.clone())).zip(entries)
        {
            row.push(figure(cost.cycles / len as f64));
        }
    }
    markdown(&rows)
}

const TARGETS: &str = include_str!("../../targets.csv");

/// The lines of a CSV file that the field covers, each with what its first three columns name.
fn lines<'a, const N: usize>(
    csv: &'static str,
    field: &'a [Contestant],
) -> impl Iterator<Item = ([&'static str; N], &'a Contestant, Op, usize)> {
    csv.lines().skip(1).filter_map(|line| {
        let line: [&str; N] = Vec::from_iter(line.split(',')).try_into().expect("all columns");
        let ours = field.iter().find(|entry| entry.name == line[0])?;
        let op = ours.ops.iter().find(|op| op.name() == line[1]).expect("a known operation");
        Some((line, ours, *op, line[2].parse().expect("a size")))
    })
}

/// Measurements beside their targets.
pub fn targets(field: &[Contestant]) -> String {
    let find = |name: &str| field.iter().find(|entry| entry.name == name);
    let (mut covered, mut tasks) = (Vec::new(), Vec::new());
    for (line @ [name, _, _, peer, _, _, ratio], ours, op, len) in lines::<7>(TARGETS, field) {
        if !ratio.is_empty() {
            let Some(peer) = find(&format!("{name} ({peer})")) else { continue };
            tasks.push((peer.task)(op, len));
        }
        tasks.push((ours.task)(op, len));
        covered.push((line, len));
    }

    let mut costs = race(tasks, Effort::Patient).into_iter();
    let head = ["Algorithm", "", "Size", "Ours", "Peer", "Peer's figure", "Target", "Met"];
    let mut rows = vec![row(head)];
    for ([name, op, _, peer, peer_figure, target, ratio], len) in covered {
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

/// Measurements beside the figures of `papers.csv`.
pub fn papers(field: &[Contestant]) -> String {
    let covered: Vec<_> = lines::<5>(include_str!("../../papers.csv"), field).collect();
    let costs = costs(covered.iter().map(|&(_, ours, op, len)| (ours, op, len)));
    let mut rows = vec![row(["Cycles per byte", "", "Size", "Ours", "Paper", "Paper's CPU"])];
    for (([name, op, _, paper, cpu], _, _, len), cost) in covered.into_iter().zip(costs) {
        rows.push(row([name, op, &size_name(len), &figure(cost.cycles / len as f64), paper, cpu]));
    }
    markdown(&rows)
}
