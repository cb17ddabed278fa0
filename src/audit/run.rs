//! Runs an audit, and draws its verdict from all that its dataset holds.

use anyhow::{Context, Result, ensure};

use super::checks::{Findings, check};
use super::gates::{Comparison, Decline, Floor, Gates};
use super::repeats;
use super::report::{self, Examples};
use super::rows::{Accuracy, Calibration, Mismatch, Ratings, Reported};
use super::totals::Totals;
use crate::dataset::{Dataset, Layout, TableSchema};
use crate::job::{self, Extracted, Extractor, Plan};
use crate::progress::{Hooks, Summary};
use crate::rows::{FilingRow, TableName};
use crate::submission::Stored;

pub const REPORT: &str = "report.html";
/// Rises whenever the same rows would be measured differently.
const AUDIT_VERSION: u32 = 2;

pub struct Outcome {
    pub summary: Summary,
    /// `None` after a shard or an interrupted run, when the audit is not whole.
    pub verdict: Option<Verdict>,
}

pub struct Verdict {
    pub totals: Totals,
    /// A sentence for each gate that failed.
    pub failures: Vec<String>,
    /// The filers that did worse than in the baseline, whether or not that failed a gate.
    pub declines: Vec<Decline>,
}

pub fn layout() -> Layout {
    let tables = vec![
        TableSchema::of::<FilingRow>(),
        TableSchema::of::<Accuracy>(),
        TableSchema::of::<Mismatch>(),
        TableSchema::of::<Ratings>(),
        TableSchema::of::<Calibration>(),
    ];
    let version = TableName::latest_version() + AUDIT_VERSION;
    Layout::new("audit", version, tables).with(TableSchema::of::<Reported>(), version)
}

/// The extractor of `edgarmill audit`.
pub struct Auditor;

impl Extractor for Auditor {
    fn layout(&self) -> Layout {
        layout()
    }

    fn extract(&self, stored: &Stored, _wanted: &[&str]) -> Extracted {
        let Findings { filing, accuracy, mismatches, ratings, calibration, metrics } = check(stored);
        Extracted::new(filing.key, filing.about.clone(), filing.problems)
            .with(vec![filing.about])
            .with(accuracy)
            .with(mismatches)
            .with(vec![ratings])
            .with(calibration)
            .with(metrics)
    }
}

/// Audits what is new in the plan's inputs, reports on all that `plan.out` holds, and applies the gates.
pub fn run(plan: &Plan, gates: &Gates, hooks: &Hooks) -> Result<Outcome> {
    let has_gates = !gates.fail_under.is_empty() || gates.baseline.is_some();
    ensure!(
        plan.shard.is_none() || !has_gates,
        "a shard is only part of an audit: set gates on the run after the last"
    );
    // Read first, so that a wrong path shows at once, and so that an audit can be its own baseline.
    let read_baseline = |at: &String| baseline(at).with_context(|| format!("cannot use {at} as a baseline"));
    let comparison = gates.baseline.as_ref().map(read_baseline).transpose()?;
    let summary = job::run(&Plan { tables: Vec::new(), ..plan.clone() }, &Auditor, hooks)?;
    let is_whole = plan.shard.is_none() && !summary.stopped;
    let verdict = is_whole.then(|| conclude(&plan.out, &gates.fail_under, comparison)).transpose()?;
    Ok(Outcome { summary, verdict })
}

fn baseline(location: &str) -> Result<Comparison> {
    let (mut comparison, mut is_empty) = (Comparison::default(), true);
    Dataset::open(location)?.scan(|key, row| {
        comparison.add_baseline(&key, &row);
        is_empty = false;
    })?;
    ensure!(!is_empty, "it holds no measurements; name the output of an earlier `edgarmill audit`");
    Ok(comparison)
}

fn conclude(location: &str, floors: &[Floor], mut comparison: Option<Comparison>) -> Result<Verdict> {
    let (dataset, mut totals) = (Dataset::open(location)?, Totals::default());
    dataset.scan(|key, row| totals.add_filing(&key, row))?;
    dataset.scan(|_, row| totals.add_calibration(&row))?;
    dataset.scan(|key, row| {
        totals.add_accuracy(&key, &row);
        comparison.iter_mut().for_each(|comparison| comparison.add_current(&key, &row));
    })?;
    let mut examples = Examples::new(&totals);
    dataset.scan(|key, row| examples.add(&key, row))?;
    // A new filing can change the verdict on an old one, so these counts are not held against the baseline.
    repeats::judge(&dataset, |key, row, miss| {
        totals.add_accuracy(key, row);
        miss.into_iter().for_each(|miss| examples.add(key, miss));
    })?;
    dataset.put(REPORT, report::page(&totals, &examples)?.as_bytes())?;

    let comparison = comparison.unwrap_or_default();
    let failures = floors.iter().filter_map(|floor| floor.failure(&totals)).chain(comparison.failures()).collect();
    Ok(Verdict { totals, failures, declines: comparison.declines() })
}
