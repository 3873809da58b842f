//! Speed as a ratio to something else in the same run, which holds from one machine to the next.

use mrae_primitives::Backend;

use crate::contestants::{
    self, Contestant, Op, Task, batches, earlier, floor, generic, peers, streams, working,
};
use crate::output::Table;
use crate::report::{costs, csv, figure, row, size_name};
use crate::timing::{Effort, race};

/// The jobs of `targets.csv` that are a contestant encrypting in place.
const IN_PLACE: [(&str, &str); 6] = [
    ("bare-gcm-siv", "aes256-gcm-siv"),
    ("bare-zae", "zae-deoxys-key256"),
    ("ring-gcm", "aes256-gcm (ring)"),
    ("aws-lc-gcm", "aes256-gcm (aws-lc-rs)"),
    ("aws-lc-gcm-siv", "aes256-gcm-siv (aws-lc-rs)"),
    ("rscrypto-gcm-siv", "aes256-gcm-siv (rscrypto)"),
];

/// `None` if the job cannot run here: it needs an earlier commit, whose calls take no other back end.
pub fn task<'j>(job: &'j str, len: usize, backend: Backend) -> Option<Task> {
    let type_of = |job: &'j str| {
        let alias = IN_PLACE.iter().find(|(known, _)| *known == job).map(|(_, name)| *name);
        alias.or(job.strip_prefix("bare:"))
    };
    let in_place = |field: Vec<Contestant>, name: &str| {
        Some((field.iter().find(|entry| entry.name == name)?.task)(Op::SealRecord, len))
    };
    if let Some(name) = type_of(job) {
        return in_place(contestants::all(backend), name);
    }
    if let Some(name) = job.strip_prefix("released-").and_then(type_of) {
        return in_place(earlier::types(backend.name()), name);
    }
    if let Some(task) = batches::call(job, len, backend) {
        return Some(task);
    }
    if job.starts_with("keyring-") {
        return Some(contestants::keyrings::call(job, len));
    }
    if let Some(name) = job.strip_prefix("generic:") {
        return Some((generic::like(name).expect("a known name").task)(Op::SealRecord, len));
    }
    if let Some(job) = job.strip_prefix("released-") {
        return earlier::call(job, len).filter(|_| Backend::available().next() == Some(backend));
    }
    let calls = [floor::call, working::call, streams::call, peers::call];
    Some(calls.iter().find_map(|call| call(job, len)).expect("a known job"))
}

/// How many messages one run of a job does.
pub fn messages(job: &str, len: usize) -> f64 {
    if job.contains("batch") { batches::count(len) as f64 } else { 1.0 }
}

/// Whether the CPU has the flag in a row's `needs`. A forced back end hides flags.
fn applies(needs: &str, backend: Backend) -> bool {
    match needs {
        "" => true,
        "vaes" => backend.name().starts_with("vaes"),
        "avx512_vbmi2" => backend.name() == "vaes512" && floor::is_available(),
        _ => panic!("an unknown flag"),
    }
}

/// The rows of `targets.csv` in these groups, or in all.
pub fn targets(backend: Backend, groups: &[String]) -> Result<Table, &'static str> {
    let (mut lines, mut tasks) = (Vec::new(), Vec::new());
    for [group, job, len, against, at_least, needs] in csv(include_str!("../../targets.csv")) {
        if (groups.is_empty() || groups.iter().any(|name| name == group)) && applies(needs, backend)
        {
            let len = len.parse().expect("a size");
            let jobs = [job].into_iter().chain(against.split('|'));
            let field: Option<Vec<Task>> = jobs.map(|job| task(job, len, backend)).collect();
            let field = field.unwrap_or_default();
            lines.push(([group, job, against, at_least], len, field.len()));
            tasks.extend(field);
        }
    }
    if lines.is_empty() {
        return Err("no target of such a group applies to this back end");
    }

    let mut times = race(tasks, Effort::Patient).into_iter().map(|cost| cost.seconds * 1e9);
    let mut rows =
        vec![row(["Group", "Job", "Size", "ns", "Against", "ns", "Ratio", "Target", "Met"])];
    for ([group, job, against, at_least], len, count) in lines {
        let mut times = times.by_ref().take(count);
        let ours = times.next().map(|time| time / messages(job, len));
        let theirs = times.reduce(f64::min).map(|time| time / messages(against, len));
        let [ours, theirs, ratio, met] = match (ours, theirs) {
            (Some(ours), Some(theirs)) => {
                let met = theirs / ours >= at_least.parse().expect("a ratio");
                let met = if met { "yes" } else { "**no**" };
                [figure(ours), figure(theirs), format!("{:.2}", theirs / ours), met.into()]
            }
            _ => ["", "", "", "not timed"].map(String::from),
        };
        let against = against.replace('|', ", ");
        rows.push(row([
            group,
            job,
            &size_name(len),
            &ours,
            &against,
            &theirs,
            &ratio,
            at_least,
            &met,
        ]));
    }
    Ok(Table::new(3, rows))
}

/// The speed of each of our types over its speed at the earlier commit.
pub fn against_earlier(
    field: &[Contestant],
    backend: Backend,
    sizes: &[usize],
) -> Result<Table, &'static str> {
    let earlier = earlier::types(backend.name());
    let mut pairs = Vec::new();
    for now in field {
        let then = earlier.iter().find(|then| then.name == now.name);
        pairs.extend(then.iter().flat_map(|&then| now.ops.iter().map(move |&op| (now, then, op))));
    }
    if pairs.is_empty() {
        return Err("there is nothing to compare; run this through scripts/measure/bench-against");
    }
    let mut rows = vec![row(["Speed, now over then", ""])];
    rows.extend(pairs.iter().map(|(now, _, op)| row([now.name, op.name()])));
    for &len in sizes {
        rows[0].push(size_name(len));
        let costs =
            costs(pairs.iter().flat_map(|&(now, then, op)| [(now, op, len), (then, op, len)]));
        for (row, pair) in rows[1..].iter_mut().zip(costs.chunks(2)) {
            let ratio = pair[1].seconds / pair[0].seconds;
            row.push(format!("{ratio:.2}"));
        }
    }
    Ok(Table::new(2, rows))
}
