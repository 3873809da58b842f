//! Our speed over that of other libraries.

use crate::contestants::{Contestant, Op};
use crate::output::Table;
use crate::report::{costs, row, size_name};

/// Ours, and the peers of which the fastest counts.
const MATCHES: [(&str, Op, &[&str]); 9] = [
    ("aes256-gcm-siv", Op::Seal, &["aes256-gcm (ring)", "aes256-gcm (aws-lc-rs)"]),
    ("aes256-gcm-siv", Op::Open, &["aes256-gcm (ring)", "aes256-gcm (aws-lc-rs)"]),
    ("aes256-gcm-siv", Op::Seal, &["aes256-gcm-siv (aws-lc-rs)", "aes256-gcm-siv (rscrypto)"]),
    ("aes256-gcm-siv", Op::Open, &["aes256-gcm-siv (aws-lc-rs)", "aes256-gcm-siv (rscrypto)"]),
    ("aes256-gcm-siv", Op::Seal, &["aes256-gcm-siv (RustCrypto)"]),
    ("zae-deoxys256", Op::Seal, &["deoxys-ii-128 (RustCrypto)"]),
    ("zmac-deoxys256", Op::Mac, &["aes128-pmac (RustCrypto)", "keyed blake3 (blake3)"]),
    ("mro6", Op::Seal, &["chacha20-poly1305 (aws-lc-rs)"]),
    ("mro-chacha20", Op::Seal, &["chacha20-poly1305 (RustCrypto)"]),
];

pub fn peers(field: &[Contestant]) -> Result<Table, &'static str> {
    let mut rows = vec![row(["Ours", "", "Times as fast as"])];
    rows.extend(MATCHES.map(|(ours, op, peers)| row([ours, op.name(), &peers.join(", ")])));
    for len in [32, 256, 1024, 16384] {
        rows[0].push(size_name(len));
        let mut entries = Vec::new();
        for (ours, op, peers) in MATCHES {
            for name in [&ours].into_iter().chain(peers) {
                let found = field.iter().find(|entry| entry.name == *name);
                entries.push((found.ok_or("this report takes no NAME")?, op, len));
            }
        }
        let mut times = costs(entries).into_iter().map(|cost| cost.seconds);
        for (row, (.., peers)) in rows[1..].iter_mut().zip(MATCHES) {
            let ours = times.next().expect("a time for each entry");
            let theirs = times.by_ref().take(peers.len()).fold(f64::INFINITY, f64::min);
            row.push(format!("{:.2}", theirs / ours));
        }
    }
    Ok(Table::new(3, rows))
}
