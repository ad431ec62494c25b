//! Runs objdisc beside the libraries that people use today, and prints the ratios. See README.md.

mod clouds;
mod descriptors;
mod frames;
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

use crate::race::{Race, Result, Row};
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
    frames::ROWS,
];

/// Times objdisc and its peers on the same inputs, and prints a Markdown table.
#[derive(Parser)]
struct Options {
    /// Run only the rows whose name contains one of these.
    filters: Vec<String>,
    /// The numbers of threads that both sides are run with
    #[arg(long, value_delimiter = ',', default_value = "1,2")]
    threads: Vec<NonZeroUsize>,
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
    let (mut lines, mut failures) = (vec![Vec::new(); rows.len()], 0);
    let mut alone: Vec<Option<Vec<Race>>> = rows.iter().map(|_| None).collect();
    for threads in options.threads.iter().map(|threads| threads.get()) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let mut peers = Peers::start(options.python.as_deref(), threads)?;
        for ((row, lines), alone) in rows.iter().zip(&mut lines).zip(&mut alone) {
            eprintln!("{}; threads: {threads}", row.work);
            let line = pool.install(|| (row.run)(&mut peers)).and_then(|races| {
                races.iter().for_each(|race| eprintln!("  {race}"));
                let line = row.line(threads, &races, alone.as_deref());
                if threads == 1 {
                    *alone = Some(races);
                }
                line
            });
            lines.push(line.unwrap_or_else(|error| {
                eprintln!("  failed: {error}");
                failures += 1;
                format!("| {} | {threads} | failed | | | | | |", row.work)
            }));
        }
    }
    println!(
        "\nInstruction set: {}. Each line gives the input with the smallest ratio.\n",
        instruction_set()
    );
    println!("{}\n{}", Row::HEADER, lines.concat().join("\n"));
    if failures == 0 { Ok(()) } else { Err(format!("{failures} rows failed").into()) }
}

/// The widest vector instructions of this processor, which objdisc uses and most peers do not.
fn instruction_set() -> &'static str {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512f") {
        return "AVX-512";
    } else if is_x86_feature_detected!("avx2") {
        return "AVX2";
    }
    if cfg!(target_arch = "aarch64") { "NEON" } else { std::env::consts::ARCH }
}
