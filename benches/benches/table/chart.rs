//! Throughput against message size, as an SVG.

use std::fmt::Write;

use crate::contestants::{Contestant, Op};
use crate::report::{costs, size_name};

/// Name and colour. Peers are dashed.
const SERIES: [(&str, &str); 9] = [
    ("aes256-gcm-siv", "#0b5cad"),
    ("aes256-gcm-siv (aws-lc-rs)", "#0b5cad"),
    ("aes256-gcm-siv (RustCrypto)", "#5aa7dc"),
    ("aes256-gcm (aws-lc-rs)", "#777777"),
    ("aes128-riv", "#1a7f4b"),
    ("dct", "#8a4fbf"),
    ("zae-deoxys256", "#b8860b"),
    ("mro6", "#c8442c"),
    ("chacha20-poly1305 (aws-lc-rs)", "#c8442c"),
];

const LOGS: std::ops::RangeInclusive<u32> = 5..=20;
const LEFT: f64 = 50.0;
const RIGHT: f64 = 620.0;
const TOP: f64 = 64.0;
const BOTTOM: f64 = 400.0;

pub fn svg(field: &[Contestant], subtitle: &str) -> String {
    let entries = SERIES
        .map(|(name, _)| field.iter().find(|entry| entry.name == name).expect("a contestant"));
    let speed = |log: u32| {
        Vec::from_iter(
            costs(entries.map(|entry| (entry, Op::Seal, 1usize << log)))
                .iter()
                .map(|cost| f64::from(1u32 << log) / cost.seconds / 1e9),
        )
    };
    let speeds: Vec<Vec<f64>> = LOGS.map(speed).collect();
    draw(&speeds, subtitle).expect("writing to a string")
}

fn draw(speeds: &[Vec<f64>], subtitle: &str) -> Result<String, std::fmt::Error> {
    let fastest = speeds.iter().flatten().copied().fold(1.0, f64::max);
    let tick = if fastest > 12.0 { 5 } else { 1 };
    let ceiling = (fastest.ceil() as usize).next_multiple_of(tick);
    let x = |i: usize| LEFT + (RIGHT - LEFT) * i as f64 / (speeds.len() - 1) as f64;
    let y = |speed: f64| BOTTOM - (BOTTOM - TOP) * speed / ceiling as f64;

    let mut svg = String::new();
    writeln!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 860 450" font-family="sans-serif" font-size="13">"#
    )?;
    writeln!(svg, r#"<rect width="860" height="450" fill="white"/>"#)?;
    writeln!(
        svg,
        r#"<text x="{LEFT}" y="24" font-size="17" font-weight="bold">Encryption in GB/s: mrae solid, peers dashed</text>"#
    )?;
    writeln!(svg, r#"<text x="{LEFT}" y="44" fill="dimgray">{subtitle}, one thread</text>"#)?;
    for speed in (0..=ceiling).step_by(tick) {
        let y = y(speed as f64);
        writeln!(svg, r#"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="gainsboro"/>"#)?;
        writeln!(
            svg,
            r#"<text x="{}" y="{:.1}" text-anchor="end">{speed}</text>"#,
            LEFT - 8.0,
            y + 4.0
        )?;
    }
    for (i, log) in LOGS.enumerate().step_by(3) {
        writeln!(
            svg,
            r#"<text x="{:.1}" y="420" text-anchor="middle">{}</text>"#,
            x(i),
            size_name(1 << log)
        )?;
    }
    writeln!(
        svg,
        r#"<text x="{}" y="442" text-anchor="middle" fill="dimgray">message size</text>"#,
        (LEFT + RIGHT) / 2.0
    )?;

    // From the slowest up, so that each label can step above the one before.
    let last = &speeds[speeds.len() - 1];
    let mut order = Vec::from_iter(0..SERIES.len());
    order.sort_by(|&a, &b| last[a].total_cmp(&last[b]));
    let mut label = f64::INFINITY;
    for series in order {
        let (name, colour) = SERIES[series];
        let points: Vec<_> = speeds
            .iter()
            .enumerate()
            .map(|(i, all)| format!("{:.1},{:.1}", x(i), y(all[series])))
            .collect();
        let style = if name.contains('(') {
            r#"stroke-width="1.6" stroke-dasharray="5 4""#
        } else {
            r#"stroke-width="2.4""#
        };
        writeln!(
            svg,
            r#"<polyline points="{}" fill="none" stroke="{colour}" {style}/>"#,
            points.join(" ")
        )?;
        label = y(last[series]).min(label - 15.0);
        writeln!(
            svg,
            r#"<path d="M{RIGHT} {:.1}L{} {label:.1}" stroke="{colour}" stroke-width="0.6"/>"#,
            y(last[series]),
            RIGHT + 14.0
        )?;
        writeln!(
            svg,
            r#"<text x="{}" y="{:.1}" fill="{colour}">{name}</text>"#,
            RIGHT + 17.0,
            label + 4.0
        )?;
    }
    Ok(svg + "</svg>\n")
}
