//! The `objdisc` command.

mod account;
mod answers;
mod args;
mod commands;
mod failure;
mod inputs;
mod invocation;
mod label_table;
mod mismatch;
mod output;
mod report;
mod sources;
mod summary;
mod terminal;
mod truth;

use std::process::ExitCode;

use anyhow::Context;

use args::{Cli, Command};
use commands::Use;

fn main() -> ExitCode {
    run(Cli::from_command_line()).map_or_else(|error| failure::exit(&error), |()| ExitCode::SUCCESS)
}

fn run(Cli { command, seed, threads }: Cli) -> anyhow::Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from));
    pool.build_global().context("cannot start the threads; ask for fewer with --threads")?;
    match command {
        Command::Demo(args) => commands::demo(&args, seed),
        Command::Map(args) => commands::map(&args, seed),
        Command::Discover(args) => commands::discover(&args, seed),
        Command::Classify(args) => commands::apply(&args, Use::Classify),
        Command::Learn(args) => commands::apply(&args.apply, Use::Learn(&args.labels.labels)),
        Command::Segment(args) => commands::segment(&args, seed),
        Command::Views(args) => commands::views(&args, seed),
        Command::Cluster(args) => commands::cluster(&args, seed),
        Command::Name(args) => commands::name(&args),
        Command::Info(args) => commands::info(&args),
    }
}
