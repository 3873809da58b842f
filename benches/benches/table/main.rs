//! Prints ours beside the peers: `cargo bench --bench table -- [OPTIONS] [NAME...]`.

#[path = "../contestants/mod.rs"]
mod contestants;
mod report;
mod timing;

use std::process::ExitCode;

use mrae_primitives::Backend;

const USAGE: &str = "\
usage: cargo bench --bench table -- [OPTIONS] [NAME...]

Times the contestants whose names contain a NAME, or all of them.

  --backend NAME   run ours on this back end
  --sizes N,N,...  message sizes in bytes
  --targets        compare with benches/targets.csv";

fn run() -> Result<(), String> {
    let mut backend = Backend::detect();
    let mut sizes = report::SIZES.to_vec();
    let (mut filters, mut command) = (Vec::new(), String::new());
    let mut args = std::env::args().skip(1);
    while let Some(arg) = args.next() {
        match arg.as_str() {
            "--bench" => {}
            "--backend" => {
                let (name, known) =
                    (args.next().unwrap_or_default(), Vec::from_iter(Backend::available()));
                let found = known.iter().find(|backend| backend.name() == name);
                backend = *found.ok_or(format!("no back end `{name}`; this CPU has {known:?}"))?;
            }
            "--sizes" => {
                let list = args.next().unwrap_or_default();
                sizes =
                    list.split(',').map(str::parse).collect::<Result<_, _>>().map_err(|_| USAGE)?;
            }
            "--targets" => command = arg,
            _ if arg.starts_with('-') => return Err(USAGE.into()),
            _ => filters.push(arg),
        }
    }
    let mut field = contestants::all(backend);
    field.retain(|entry| {
        filters.is_empty() || filters.iter().any(|filter| entry.name.contains(filter))
    });

    println!("{}, back end {backend}\n", report::cpu_name());
    match command.as_str() {
        "--targets" => print!("{}", report::targets(&field)),
        _ => print!("{}", report::Speeds::measure(&field, &sizes).table()),
    }
    Ok(())
}

fn main() -> ExitCode {
    run().map_or_else(
        |message| {
            eprintln!("{message}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
