//! The figures that users ask for first, from the jobs of `targets.csv`.

use mrae_primitives::Backend;

use crate::output::Table;
use crate::ratios::{messages, task};
use crate::report::{figure, row, size_name};
use crate::timing::{Effort, race};

const IN_PLACE: &str = "ring-gcm|aws-lc-gcm";

/// The nanoseconds for a message of each entry, which is the fastest of its jobs.
fn times(entries: &[&str], len: usize, backend: Backend) -> Vec<f64> {
    // Nothing keeps `ring` off VAES, so it is no fair peer for a back end that was forced to go without.
    let has_vaes = |backend: Backend| backend.name().starts_with("vaes");
    let is_fair = |job: &&str| {
        !job.starts_with("ring") || has_vaes(backend) || !Backend::available().any(has_vaes)
    };
    let jobs = entries.iter().flat_map(|entry| entry.split('|')).filter(is_fair);
    let tasks = jobs.map(|job| task(job, len, backend).expect("a job of this tree"));
    let mut costs = race(tasks.collect(), Effort::Patient).into_iter();
    let mut time = |job| costs.next().expect("a cost for each").seconds * 1e9 / messages(job, len);
    entries
        .iter()
        .map(|entry| entry.split('|').filter(is_fair).map(&mut time).fold(f64::INFINITY, f64::min))
        .collect()
}

/// Each line is a call, what it stands against, and the jobs of those two.
fn against_plain_gcm(lines: &[[&str; 4]], sizes: &[usize], backend: Backend) -> Table {
    let mut rows = vec![row(["Times as fast", "Plain AES-GCM"])];
    rows.extend(lines.iter().map(|&[call, peer, ..]| row([call, peer])));
    // A job that stands in several lines is timed once, so that their ratios agree.
    let mut entries = Vec::from_iter(lines.iter().flat_map(|&[.., ours, theirs]| [ours, theirs]));
    entries.sort_unstable();
    entries.dedup();
    for &len in sizes {
        rows[0].push(size_name(len));
        let times = times(&entries, len, backend);
        let time = |entry| times[entries.binary_search(entry).expect("an entry")];
        for (row, [.., ours, theirs]) in rows[1..].iter_mut().zip(lines) {
            row.push(format!("{:.2}", time(theirs) / time(ours)));
        }
    }
    Table::new(2, rows)
}

pub fn files(backend: Backend) -> Table {
    let (seal, open) =
        ("ring-gcm-chunks|aws-lc-gcm-chunks", "ring-gcm-chunks-open|aws-lc-gcm-chunks-open");
    let lines = [
        ["`stream::encrypt`", "copying", "stream-encrypt", seal],
        ["`stream::decrypt`", "copying", "stream-decrypt", open],
        ["`Writer`", "copying", "stream-write", seal],
        ["`Reader`", "copying", "stream-read", open],
        ["`stream::encrypt`", "in place", "stream-encrypt", IN_PLACE],
    ];
    against_plain_gcm(&lines, &[256 << 10, 1 << 20], backend)
}

pub fn many(backend: Backend) -> Table {
    let ours = "batch-encrypt:aes256-gcm-siv";
    let lines = [
        ["`encrypt_batch`", "copying", ours, "ring-gcm-batch|aws-lc-gcm-batch"],
        ["`encrypt_batch`", "in place", ours, IN_PLACE],
    ];
    against_plain_gcm(&lines, &[32, 256, 1024, 4096, 16384], backend)
}

pub fn calls(backend: Backend) -> Table {
    let (names, jobs): (Vec<_>, Vec<_>) = [
        ("`Cipher::encrypt`", "encrypt:aes256-gcm-siv"),
        ("`Cipher::seal`", "cipher-seal"),
        ("`Cipher::seal_batch`", "batch-seal:aes256-gcm-siv"),
        ("`Keyring::seal`", "keyring-seal:1000"),
        ("`Keyring::open`", "keyring-open:1000"),
        ("`Keyring::reencrypt_batch`", "keyring-batch-reencrypt"),
    ]
    .into_iter()
    .unzip();
    let mut rows = vec![row(["ns for a message"])];
    rows.extend(names.into_iter().map(|name| row([name])));
    for len in [32, 1024] {
        rows[0].push(size_name(len));
        rows[1..]
            .iter_mut()
            .zip(times(&jobs, len, backend))
            .for_each(|(row, time)| row.push(figure(time)));
    }
    Table::new(1, rows)
}
