//! The tables of speeds, and what all reports share.

use mrae_primitives::Backend;

use crate::contestants::{Contestant, Op};
use crate::output::Table;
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

/// Times operations side by side, each on its number of bytes.
pub fn costs<'a>(entries: impl IntoIterator<Item = (&'a Contestant, Op, usize)>) -> Vec<Cost> {
    race(
        entries.into_iter().map(|(contestant, op, len)| (contestant.task)(op, len)).collect(),
        Effort::Full,
    )
}

pub fn our_ciphers(field: &[Contestant]) -> impl Iterator<Item = &Contestant> {
    field.iter().filter(|entry| entry.is_ours() && entry.ops.contains(&Op::Seal))
}

pub fn row<const N: usize>(cells: [&str; N]) -> Vec<String> {
    cells.map(String::from).to_vec()
}

/// The main operations of each contestant, at each size.
pub fn speeds(field: &[Contestant], sizes: &[usize]) -> Table {
    let entries: Vec<_> =
        field.iter().flat_map(|entry| entry.ops.iter().map(move |&op| (entry, op))).collect();
    let mut rows = vec![row(["GB/s", ""])];
    rows.extend(entries.iter().map(|(entry, op)| row([entry.name, op.name()])));
    for &len in sizes {
        rows[0].push(size_name(len));
        for (row, cost) in
            rows[1..].iter_mut().zip(costs(entries.iter().map(|&(entry, op)| (entry, op, len))))
        {
            row.push(figure(len as f64 / cost.seconds / 1e9));
        }
    }
    Table::new(2, rows)
}

/// One algorithm of each kind, on each back end.
pub fn backends(fields: &[(Backend, Vec<Contestant>)]) -> Table {
    const NAMES: [&str; 8] = [
        "aes128-gcm-siv",
        "aes256-gcm-siv",
        "aes128-riv",
        "dct",
        "zae-deoxys256",
        "zae-skinny256",
        "opp4",
        "mro6",
    ];
    fn entries(field: &[Contestant]) -> impl Iterator<Item = (&Contestant, Op, usize)> {
        let chosen = field.iter().filter(|entry| NAMES.contains(&entry.name));
        chosen.flat_map(|entry| [32, 16384].map(|len| (entry, Op::Seal, len)))
    }
    let mut rows = vec![row(["Cycles per byte, seal", "Size"])];
    rows.extend(entries(&fields[0].1).map(|(entry, _, len)| row([entry.name, &size_name(len)])));
    for (backend, field) in fields {
        rows[0].push(backend.to_string());
        let measured = costs(entries(field)).into_iter().zip(entries(field));
        for (row, (cost, (_, _, len))) in rows[1..].iter_mut().zip(measured) {
            row.push(figure(cost.cycles / len as f64));
        }
    }
    Table::new(2, rows)
}

/// The lines of a CSV file without quoting, after its head.
pub fn csv<const N: usize>(text: &str) -> impl Iterator<Item = [&str; N]> {
    text.lines()
        .skip(1)
        .map(|line| Vec::from_iter(line.split(',')).try_into().expect("all columns"))
}

/// Measurements beside the figures of `papers.csv`.
pub fn papers(field: &[Contestant]) -> Table {
    let lines = csv(include_str!("../../papers.csv")).filter_map(|[name, op, len, paper, cpu]| {
        let ours = field.iter().find(|entry| entry.name == name)?;
        let op = ours.ops.iter().find(|known| known.name() == op).expect("a known operation");
        Some(((ours, *op, len.parse().expect("a size")), paper, cpu))
    });
    let lines = Vec::from_iter(lines);
    let costs = costs(lines.iter().map(|line| line.0));
    let mut rows =
        vec![row(["Cycles per byte", "", "Size", "Ours", "Paper", "Ratio", "Paper's CPU"])];
    for (((ours, op, len), paper, cpu), cost) in lines.into_iter().zip(costs) {
        let measured = cost.cycles / len as f64;
        let ratio = format!("{:.1}", paper.parse::<f64>().expect("a figure") / measured);
        rows.push(row([
            ours.name,
            op.name(),
            &size_name(len),
            &figure(measured),
            paper,
            &ratio,
            cpu,
        ]));
    }
    Table::new(3, rows)
}
