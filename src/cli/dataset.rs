//! The dataset commands.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::{Context, Result};
use edgarmill::audit::Auditor;
use edgarmill::company_list::Ciks;
use edgarmill::dataset::{Dataset, Layout, Status};
use edgarmill::job::{self, Extractor, Filings, Plan, Shard};
use edgarmill::job_file::Job;
use edgarmill::rows::{Date, Filter, TableName};

use super::terminal::{STOPPED, STOPPED_NOTE, catch_signals, exit_code, extracting_hooks, log};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Extract filings into a dataset of Parquet tables; running again resumes
    Run(RunArgs),
    /// Settle a dataset that shards wrote: remove duplicates, apply corrections and update the index
    Finish {
        #[arg(value_name = "DIR")]
        dataset: String,
        /// Stop `status` from counting a day, an input's full path or an accession as lacking
        #[arg(long, value_name = "NAME")]
        waive: Vec<String>,
    },
    /// Write a copy for querying: few, large files, sorted by company
    Compact {
        #[arg(value_name = "DIR")]
        dataset: String,
        /// A new folder or s3:// URL for the copy
        #[arg(long, short, value_name = "DIR")]
        out: String,
        /// How many threads to use, each with about 200 MB of memory [default: one per core]
        #[arg(long, value_name = "N")]
        threads: Option<NonZeroUsize>,
    },
    /// Show what a dataset holds and what failed; exits with 1 unless it is whole
    Status {
        #[arg(value_name = "DIR")]
        dataset: String,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
        /// Also read every file against its checksum
        #[arg(long)]
        verify: bool,
    },
    /// Put right what `status --verify` finds: rebuild lost records, redo lost or damaged files, set aside unknown ones
    Repair {
        #[arg(value_name = "DIR")]
        dataset: String,
    },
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
    #[arg(long, value_name = "CIK,...")]
    ciks: Vec<Ciks>,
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
        let filter = Filter { forms, since, until, ciks: ciks.into_iter().flat_map(|ciks| ciks.0).collect() };
        Plan { inputs, out: out.unwrap_or_default(), filter, tables: Vec::new(), threads, shard, reprocess }
    }
}

pub fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Run(args) => extract(args),
        Command::Finish { dataset, waive } => finish(&Dataset::open(&dataset)?, &waive),
        Command::Compact { dataset, out, threads } => compact(&Dataset::open(&dataset)?, &out, threads),
        Command::Status { dataset, json, verify } => {
            let dataset = Dataset::open(&dataset)?;
            show(&if verify { dataset.verify(&layouts()) } else { dataset.status(&layouts()) }?, json)
        }
        Command::Repair { dataset } => repair(&Dataset::open_for_repair(&dataset, &layouts())?),
    }
}

fn extract(args: RunArgs) -> Result<ExitCode> {
    let plan = Plan { tables: args.tables, ..args.plan.into_plan() };
    let summary = match args.job {
        Some(path) => Job::read(&path, plan)?.run(&extracting_hooks()?)?,
        None => job::run(&plan, &Filings, &extracting_hooks()?)?,
    };
    Ok(exit_code(&summary))
}

fn finish(dataset: &Dataset, waive: &[String]) -> Result<ExitCode> {
    let session = dataset.lock_as(&extractor_of(dataset)?.layout(), "")?;
    let dataset = &session.dataset;
    if !waive.is_empty() {
        let lacking = dataset.status(&layouts())?.lacks().map(|(_, names)| names).concat();
        for name in waive.iter().filter(|name| !lacking.contains(name)) {
            log(format_args!("`{name}` is not among what `status` lists as lacking now."));
        }
        session.waive(waive)?;
    }
    if !session.finish(catch_signals())? {
        log(STOPPED_NOTE);
        return Ok(STOPPED.into());
    }
    dataset.compare_lists()?;
    log(format_args!("Finished {}.", dataset.location()));
    Ok(ExitCode::SUCCESS)
}

fn compact(dataset: &Dataset, out: &str, threads: Option<NonZeroUsize>) -> Result<ExitCode> {
    let layout = extractor_of(dataset)?.layout();
    let dataset = dataset.lock_as(&layout, "")?.dataset.clone();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, NonZeroUsize::get)).build()?;
    let copy = pool.install(|| dataset.compact(out, &layout, catch_signals()))?;
    log(format_args!("Wrote {}.", copy.location()));
    Ok(ExitCode::SUCCESS)
}

fn repair(dataset: &Dataset) -> Result<ExitCode> {
    let (repairs, summary) = job::repair(dataset, extractor_of(dataset)?, &extracting_hooks()?)?;
    repairs.rebuilt_records.iter().for_each(|name| log(format_args!("Rebuilt {name}.")));
    repairs.set_aside.iter().for_each(|name| log(format_args!("Set aside {name}.")));
    if summary.stopped {
        return Ok(STOPPED.into());
    }
    show(&Dataset::open(&dataset.location())?.status(&layouts())?, false)
}

fn show(status: &Status, json: bool) -> Result<ExitCode> {
    let text = if json {
        serde_json::to_string_pretty(status)? + "\n"
    } else {
        std::fmt::from_fn(|out| super::status::write(status, out)).to_string()
    };
    io::stdout().write_all(text.as_bytes())?;
    Ok(u8::from(!status.is_whole).into())
}

const EXTRACTORS: [&dyn Extractor; 2] = [&Filings, &Auditor];

fn layouts() -> [Layout; 2] {
    EXTRACTORS.map(Extractor::layout)
}

fn extractor_of(dataset: &Dataset) -> Result<&'static dyn Extractor> {
    let extractor = EXTRACTORS.into_iter().find(|extractor| extractor.layout().kind == dataset.kind());
    extractor.with_context(|| format!("{} is a dataset of an unknown kind", dataset.location()))
}
