//! Parses the command line and turns each command's result into an exit code.

mod allocator;
mod audit;
mod dataset;
mod fetch;
#[cfg(unix)]
mod memory;
mod reading;
mod status;
mod terminal;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

const COULD_NOT_RUN: u8 = 2;

/// Turns bulk SEC EDGAR archives into Parquet: facts, statements, tables and section trees.
#[derive(Parser)]
#[command(version, after_help = "Exit codes: 0 all done; 1 finished, but something failed; 2 could not run.")]
enum Command {
    #[command(flatten)]
    Dataset(dataset::Command),
    /// Keep a local mirror of EDGAR up to date
    Fetch(fetch::Args),
    /// Measure accuracy across filers, against the answer keys that filings carry
    Audit(audit::Args),
    #[command(flatten)]
    Reading(reading::Command),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    // A batch for a bucket keeps a file open for each table and year. If this fails, opening one says so.
    rlimit::increase_nofile_limit(u64::MAX).ok();
    #[cfg(unix)]
    let arguments = memory::arguments();
    #[cfg(not(unix))]
    let arguments = std::env::args_os();
    let result = match Command::parse_from(arguments) {
        Command::Dataset(command) => dataset::run(command),
        Command::Fetch(args) => fetch::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Reading(command) => reading::run(command),
        Command::Completions { shell } => completions(shell),
    };
    result.unwrap_or_else(|error| {
        if is_closed_pipe(&error) {
            return ExitCode::SUCCESS;
        }
        terminal::log(format_args!("edgarmill: {error:#}"));
        ExitCode::from(COULD_NOT_RUN)
    })
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<ExitCode> {
    // Buffered, because the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "edgarmill", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}

/// Only a bare write to standard output counts: a broken connection arrives wrapped in its context.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().count() == 1
        && error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe)
}
