//! The dataset commands.

use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::Result;
use edgarmill::job::{self, Filings, Filter, Plan, Shard, Summary};
use edgarmill::rows::{Date, TableName};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Extract filings into a dataset of Parquet tables; running again resumes
    Run(RunArgs),
}

#[derive(clap::Args)]
pub struct RunArgs {
    #[command(flatten)]
    plan: PlanArgs,
    /// Write only these tables, besides filings, corrections and problems
    #[arg(long, value_delimiter = ',', value_name = "TABLE,...")]
    tables: Vec<TableName>,
    /// Take the settings from a job file, which can also fetch and audit; flags take the place of its keys
    #[arg(long, value_name = "FILE.toml")]
    job: Option<std::path::PathBuf>,
}

/// The arguments that `run` and `audit` share.
#[derive(clap::Args)]
pub struct PlanArgs {
    /// Archives, submissions, reports, folders of them, or s3:// URLs
    #[arg(value_name = "INPUT")]
    inputs: Vec<String>,
    /// The folder or s3:// URL to write to
    #[arg(long, short, value_name = "DIR")]
    out: Option<String>,
    /// Only these form types, exactly: 10-K does not include 10-K/A
    #[arg(long, value_delimiter = ',', value_name = "FORM,...")]
    forms: Vec<String>,
    /// Only filings filed on or after this day
    #[arg(long, value_name = "YYYY-MM-DD")]
    since: Option<Date>,
    /// Only filings filed on or before this day
    #[arg(long, value_name = "YYYY-MM-DD")]
    until: Option<Date>,
    /// Only filings about these companies
    #[arg(long, value_delimiter = ',', value_name = "CIK,...")]
    ciks: Vec<i64>,
    /// How many threads to use [default: one per core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Read only part I of N of the inputs, from 0/N; run `finish` after the last
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Redo what an older version of the extractors wrote
    #[arg(long)]
    reprocess: bool,
}

impl PlanArgs {
    pub fn into_plan(self) -> Plan {
        let Self { inputs, out, forms, since, until, ciks, threads, shard, reprocess } = self;
        let filter = Filter { forms, since, until, ciks };
        Plan { inputs, out: out.unwrap_or_default(), filter, tables: Vec::new(), threads, shard, reprocess }
    }
}

pub fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Run(args) => extract(args),
    }
}

fn extract(args: RunArgs) -> Result<ExitCode> {
    let plan = Plan { tables: args.tables, ..args.plan.into_plan() };
    let summary = match args.job {
        Some(path) => job::file::Job::read(&path, plan)?.run()?,
        None => job::run(&plan, &Filings)?,
    };
    Ok(exit_code(&summary))
}

pub fn exit_code(summary: &Summary) -> ExitCode {
    ExitCode::from(if summary.stopped { job::STOPPED } else { u8::from(summary.errors > 0) })
}
