//! Runs objdisc beside the libraries that people use today, and prints the ratios. See README.md.

mod clouds;
mod descriptors;
mod gibbs;
mod grouping;
mod manifolds;
mod pipelines;
mod race;
mod samples;
mod scenes;
mod transport;
mod worker;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::race::{Result, Row};
use crate::worker::Peers;

/// The rows of the table, in order.
const ROWS: &[&[Row]] = &[
    clouds::ROWS,
    descriptors::ROWS,
    gibbs::ROWS,
    transport::ROWS,
    grouping::ROWS,
    manifolds::ROWS,
    pipelines::ROWS,
];

/// Times objdisc and its peers on the same inputs, and prints a Markdown table.
#[derive(Parser)]
struct Options {
    /// Run only the rows whose name contains one of these.
    filters: Vec<String>,
    /// Threads for both sides [default: all]
    #[arg(long)]
    threads: Option<NonZeroUsize>,
    /// An interpreter that has the peers [default: install them under target/]
    #[arg(long)]
    python: Option<PathBuf>,
    /// Passed by `cargo bench`, but not by `cargo test`, which should install nothing.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    let options = Options::parse();
    if !options.bench {
        return ExitCode::SUCCESS;
    }
    run(&options).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(options: &Options) -> Result<()> {
    let named = |row: &&Row| {
        let name = row.work.to_lowercase();
        options.filters.iter().any(|filter| name.contains(&filter.to_lowercase()))
    };
    let all = ROWS.iter().copied().flatten();
    let rows: Vec<_> = all.clone().filter(|row| options.filters.is_empty() || named(row)).collect();
    if rows.is_empty() {
        let names: Vec<_> = all.map(|row| row.work).collect();
        return Err(format!("no row has such a name; the rows are: {}", names.join("; ")).into());
    }
    let threads = options.threads.map_or_else(std::thread::available_parallelism, Ok)?.get();
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
    let mut peers = Peers::start(options.python.as_deref(), threads)?;

    let (mut lines, mut failures) = (Vec::new(), 0);
    for row in rows {
        eprintln!("{}", row.work);
        let line = (row.run)(&mut peers).and_then(|races| {
            races.iter().for_each(|race| eprintln!("  {race}"));
            row.line(&races)
        });
        lines.push(line.unwrap_or_else(|error| {
            eprintln!("  failed: {error}");
            failures += 1;
            format!("| {} | failed | | | | | | |", row.work)
        }));
    }
    println!("\nThreads: {threads}. Each row gives the input with the smallest ratio.\n");
    println!("{}\n{}", Row::HEADER, lines.join("\n"));
    if failures == 0 { Ok(()) } else { Err(format!("{failures} rows failed").into()) }
}
