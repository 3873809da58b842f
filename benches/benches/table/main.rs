//! Prints ours beside the peers: `cargo bench --bench table -- [OPTIONS] [NAME...]`.

mod batches;
mod chart;
mod cliffs;
#[path = "../contestants/mod.rs"]
mod contestants;
mod headlines;
mod layouts;
mod long;
mod output;
mod peers;
mod ratios;
mod report;
mod setup;
mod streams;
mod timing;

use std::error::Error;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use mrae_primitives::Backend;

use crate::contestants::Contestant;
use crate::output::Table;

const USAGE: &str = "\
usage: cargo bench --bench table -- [OPTIONS] [NAME...]

Times the contestants whose names contain a NAME, or all of them. For the ratios, a NAME is a
group of benches/targets.csv. `scripts/measure/bench-against COMMIT` adds an earlier commit to the field.

  --backend NAME   run ours on this back end
  --sizes N,N,...  message sizes in bytes
  --report NAME    files, many, peers, calls, papers, ratios, batches, speeds, backends, cliffs,
                   layouts, long, setup, streams or earlier (default: the first three)
  --write          put that report into docs/performance.md or .csv, or with --report chart draw
                   docs/speed.svg (default: all of those)";

/// The reports that `--write` puts into `performance.md`, and those for `performance.csv`.
const ON_THE_PAGE: [&str; 5] = ["files", "many", "peers", "calls", "papers"];
const IN_THE_CSV: [&str; 8] =
    ["batches", "speeds", "backends", "cliffs", "layouts", "long", "setup", "streams"];

struct Settings {
    backend: Backend,
    sizes: Vec<usize>,
    filters: Vec<String>,
}

impl Settings {
    fn field(&self, backend: Backend) -> Vec<Contestant> {
        let mut field = contestants::all(backend);
        field.retain(|entry| {
            self.filters.is_empty() || self.filters.iter().any(|filter| entry.name.contains(filter))
        });
        field
    }

    fn report(&self, name: &str) -> Result<Table, &'static str> {
        let field = self.field(self.backend);
        Ok(match name {
            "ratios" => ratios::targets(self.backend, &self.filters)?,
            "files" => headlines::files(self.backend),
            "many" => headlines::many(self.backend),
            "calls" => headlines::calls(self.backend),
            _ if field.is_empty() => return Err("no contestant has such a name"),
            "speeds" => report::speeds(&field, &self.sizes),
            "peers" => peers::peers(&field)?,
            "earlier" => ratios::against_earlier(&field, self.backend, &self.sizes)?,
            "backends" => report::backends(&Vec::from_iter(
                Backend::available().map(|backend| (backend, self.field(backend))),
            )),
            "papers" => report::papers(&field),
            "cliffs" => cliffs::cliffs(&field),
            "layouts" => layouts::layouts(&field),
            "long" => long::long_messages(&field),
            "setup" => setup::key_setup(&field),
            "streams" => streams::streams(),
            "batches" => batches::batches(self.backend),
            _ => return Err(USAGE),
        })
    }

    fn machine(&self) -> String {
        format!("{}, back end {}", report::cpu_name(), self.backend)
    }

    /// Measures one report, and replaces its earlier figures.
    fn write(&self, name: &str) -> Result<(), Box<dyn Error>> {
        eprintln!("measuring: {name}");
        let (docs, machine) =
            (Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs"), self.machine());
        let (file, text) = if name == "chart" {
            ("speed.svg", chart::svg(&self.field(self.backend), &machine))
        } else if ON_THE_PAGE.contains(&name) {
            let (page, marker) =
                (fs::read_to_string(docs.join("performance.md"))?, format!("<!-- {name} -->"));
            let (before, rest) = page.split_once(&marker).ok_or("a marker is missing")?;
            let (_, after) = rest.split_once("<!-- end -->").ok_or("a marker is missing")?;
            (
                "performance.md",
                format!(
                    "{before}{marker}\n\n{}\n{machine}.\n\n<!-- end -->{after}",
                    self.report(name)?
                ),
            )
        } else {
            let old = fs::read_to_string(docs.join("performance.csv"))?;
            let others = old
                .split_inclusive('\n')
                .skip(1)
                .filter(|line| line.split(',').next() != Some(name));
            let new = self.report(name)?.csv(name, &machine);
            (
                "performance.csv",
                [Table::CSV_HEAD].into_iter().chain(others).chain([&*new]).collect(),
            )
        };
        Ok(fs::write(docs.join(file), text)?)
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let mut settings =
        Settings { backend: Backend::detect(), sizes: report::SIZES.to_vec(), filters: Vec::new() };
    let (mut report, mut write) = (None, false);
    let mut args = std::env::args().skip(1);
    while let Some(arg) = args.next() {
        let mut value = || args.next().ok_or(USAGE);
        match arg.as_str() {
            "--bench" => {}
            "-h" | "--help" => return Ok(writeln!(std::io::stdout(), "{USAGE}")?),
            "--backend" => {
                let (name, known) = (value()?, Vec::from_iter(Backend::available()));
                let found = known.iter().find(|backend| backend.name() == name);
                settings.backend =
                    *found.ok_or(format!("no back end `{name}`; this CPU has {known:?}"))?;
                settings.backend.make_detected();
            }
            "--sizes" => {
                let sizes: Result<Vec<_>, _> = value()?.split(',').map(str::parse).collect();
                settings.sizes = sizes
                    .ok()
                    .filter(|sizes| sizes.iter().all(|&len| len >= 16))
                    .ok_or("sizes start at 16")?;
            }
            "--report" => report = Some(value()?),
            "--write" => write = true,
            _ if arg.starts_with('-') => return Err(USAGE.into()),
            _ => settings.filters.push(arg),
        }
    }
    if write {
        if !settings.filters.is_empty() {
            return Err("--write takes no NAME".into());
        }
        return match &report {
            Some(name) => settings.write(name),
            None => ON_THE_PAGE
                .iter()
                .chain(&IN_THE_CSV)
                .chain(&["chart"])
                .try_for_each(|name| settings.write(name)),
        };
    }
    println!("{}", settings.machine());
    let reports = match &report {
        Some(name) => &[name.as_str()],
        None if settings.filters.is_empty() => &ON_THE_PAGE[..3],
        None => &["speeds"],
    };
    for name in reports {
        print!("\n{}", settings.report(name)?);
    }
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::FAILURE
}
