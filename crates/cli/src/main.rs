//! The `objdisc` command.

mod account;
mod args;
mod commands;
mod inputs;
mod output;
mod report;
mod summary;
mod terminal;
mod truth;

use std::io;
use std::process::ExitCode;

use clap::Parser;

use args::{Cli, Command};
use commands::Use;

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::say(format_args!("error: {}", terminal::causes(&error)));
            ExitCode::FAILURE
        }
    }
}

fn run(Cli { command, seed, threads }: Cli) -> anyhow::Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).build_global()?;
    match command {
        Command::Demo(args) => commands::demo(&args, seed),
        Command::Discover(args) => commands::discover(&args, seed),
        Command::Classify(args) => commands::apply(&args, Use::Classify),
        Command::Learn(args) => commands::apply(&args, Use::Learn),
        Command::Segment(args) => commands::segment(&args, seed),
        Command::Views(args) => commands::views(&args, seed),
        Command::Cluster(args) => commands::cluster(&args, seed),
        Command::Name(args) => commands::name(&args),
        Command::Info(args) => commands::info(&args),
    }
}

/// Whoever read standard output has seen enough, as with `| head`.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
