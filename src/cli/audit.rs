//! The `audit` command.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use edgarmill::audit::{self, Floor, Gates, Measure, Outcome, Verdict, percent};
use edgarmill::rows::printable;
use indicatif::HumanCount;

use super::dataset::PlanArgs;
use super::terminal::{exit_code, extracting_hooks};

/// The terminal names this many of the filers that got worse.
const MOST_DECLINES: usize = 50;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    plan: PlanArgs,
    /// Exit with 1 if a measure is under a rate, or was not measured: layout=0.9 or layout=90%
    #[arg(long, value_delimiter = ',', value_name = "MEASURE=RATE")]
    fail_under: Vec<Floor>,
    /// Exit with 1 if a measure is worse than in this earlier audit, and name the filers that got worse
    #[arg(long, value_name = "DIR")]
    baseline: Option<String>,
}

pub fn run(Args { plan, fail_under, baseline }: Args) -> Result<ExitCode> {
    let plan = plan.into_plan();
    let Outcome { summary, verdict } = audit::run(&plan, &Gates { fail_under, baseline }, &extracting_hooks()?)?;
    let Some(verdict) = verdict else {
        if plan.shard.is_some() {
            eprintln!("After the last shard, run the same command without --shard to write the report.");
        }
        return Ok(exit_code(&summary));
    };
    let printed = print(&verdict, &mut io::stdout().lock());
    eprintln!("Report: {}/{}", printable(plan.out.trim_end_matches('/')), audit::REPORT);
    verdict.failures.iter().for_each(|failure| eprintln!("edgarmill: {failure}"));
    // A reader that stops early must not turn a failure into a success.
    printed.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })?;
    Ok(if verdict.failures.is_empty() { exit_code(&summary) } else { ExitCode::FAILURE })
}

fn print(Verdict { totals, declines, .. }: &Verdict, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{:<26} {:>7}  {:<18} {:>13} {:>7}", "measure", "rate", "95% interval", "compared", "filers")?;
    for measure in Measure::ALL {
        let Some(it) = totals.measure(*measure) else {
            writeln!(out, "{measure:<26} {:>7}  no answer key", "-")?;
            continue;
        };
        let (rate, interval) = (percent(it.rate), format!("{} to {}", percent(it.low), percent(it.high)));
        let total = HumanCount(it.count.total.unsigned_abs()).to_string();
        writeln!(out, "{measure:<26} {rate:>7}  {interval:<18} {total:>13} {:>7}", it.filers)?;
    }
    if let Some(error) = totals.calibration_error() {
        writeln!(out, "\nconfidence_score is {:.1} points from the share that is right, on average.", 100.0 * error)?;
    }
    if !declines.is_empty() {
        writeln!(out, "\nWorse than in the baseline:")?;
    }
    for it in declines.iter().take(MOST_DECLINES) {
        let (name, cik) = (printable(totals.name_of(it.cik)), it.cik.map_or("unknown".into(), |cik| cik.to_string()));
        writeln!(out, "  {name} (CIK {cik}): {} from {} to {}", it.measure, percent(it.before), percent(it.after))?;
    }
    if declines.len() > MOST_DECLINES {
        writeln!(out, "  and {} more", declines.len() - MOST_DECLINES)?;
    }
    Ok(())
}
