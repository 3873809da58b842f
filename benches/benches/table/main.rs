//! Prints ours beside the peers: `cargo bench --bench table -- [OPTIONS] [NAME...]`.

mod batches;
mod chart;
mod cliffs;
#[path = "../contestants/mod.rs"]
mod contestants;
mod layouts;
mod long;
mod ratios;
mod report;
mod setup;
mod streams;
mod timing;

use std::error::Error;
use std::process::ExitCode;

use mrae_primitives::Backend;

use crate::contestants::Contestant;

const USAGE: &str = "\
usage: cargo bench --bench table -- [OPTIONS] [NAME...]

Times the contestants whose names contain a NAME, or all of them. For the ratios, a NAME is a
group of benches/targets.csv. `scripts/bench-against COMMIT` adds an earlier commit to the field.

  --backend NAME   run ours on this back end
  --sizes N,N,...  message sizes in bytes
  --report NAME    ratios, speeds, earlier, papers, backends, cliffs, layouts, long, setup,
                   streams or batches (default: the first two)
  --write          put that report into docs/performance.md; or all, and draw docs/speed.svg";

const REPORTS: [&str; 10] = [
    "ratios", "speeds", "papers", "backends", "cliffs", "layouts", "long", "setup", "streams",
    "batches",
];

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

    fn report(&self, name: &str) -> Result<String, &'static str> {
        let field = self.field(self.backend);
        Ok(match name {
            "ratios" => ratios::targets(self.backend, &self.filters)?,
            _ if field.is_empty() => return Err("no contestant has such a name"),
            "speeds" => report::speeds(&field, &self.sizes),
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

    /// Replaces what stands between `<!-- NAME -->` and `<!-- end -->` for each report.
    fn write(&self, only: Option<&str>) -> Result<(), Box<dyn Error>> {
        let docs = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
        let mut page = std::fs::read_to_string(docs.join("performance.md"))?;
        for name in ["machine"]
            .into_iter()
            .chain(REPORTS.into_iter().filter(|&name| only.is_none_or(|only| only == name)))
        {
            eprintln!("measuring: {name}");
            let text = if name == "machine" { self.machine() + ".\n" } else { self.report(name)? };
            let (before, rest) =
                page.split_once(&format!("<!-- {name} -->")).ok_or("a marker is missing")?;
            let (_, after) = rest.split_once("<!-- end -->").ok_or("a marker is missing")?;
            page = format!("{before}<!-- {name} -->\n\n{text}\n<!-- end -->{after}");
        }
        std::fs::write(docs.join("performance.md"), page)?;
        if only.is_none() {
            std::fs::write(
                docs.join("speed.svg"),
                chart::svg(&self.field(self.backend), &self.machine()),
            )?;
        }
        Ok(())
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
            "--backend" => {
                let (name, known) = (value()?, Vec::from_iter(Backend::available()));
                let found = known.iter().find(|backend| backend.name() == name);
                settings.backend =
                    *found.ok_or(format!("no back end `{name}`; this CPU has {known:?}"))?;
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
        return if settings.filters.is_empty() {
            settings.write(report.as_deref())
        } else {
            Err("--write takes no NAME".into())
        };
    }
    println!("{}", settings.machine());
    let reports = match &report {
        Some(name) => &[name.as_str()],
        None if settings.filters.is_empty() => &REPORTS[..2],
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
