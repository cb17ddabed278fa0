//! Runs a job's steps: fetch, extract, audit, and get what EDGAR lists and the dataset still lacks.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::batch::Batch;
use super::measure::{self, Measure};
use super::settings::{Fetch, Job};
use crate::audit::{self, Gates};
use crate::dataset::{Dataset, Quarter, Scope};
use crate::fetch::{Client, Halt, Mirror, Settings, submission_path};
use crate::job::{self, Filings, Plan};
use crate::progress::{Hooks, Progress, Summary};
use crate::submission::{accession_in, file_name};

impl Job {
    pub fn run(&self, hooks: &Hooks) -> Result<Summary> {
        match &self.fetch {
            Some(fetch) => self.fetch_and_extract(fetch, hooks).or_else(|error| match error.downcast_ref() {
                Some(Halt::Stopped) => Ok(stopped()),
                _ => Err(error),
            }),
            None => self.extract(&self.plan, true, hooks),
        }
    }

    /// An input counts as finished only if the audit, too, has read it.
    fn extract(&self, plan: &Plan, is_last_batch: bool, hooks: &Hooks) -> Result<Summary> {
        let mut summary = job::run(plan, &Filings, hooks)?;
        let Some(keys) = self.audit.as_ref().filter(|_| !summary.stopped) else { return Ok(summary) };
        let (out, gates) = (&keys.out, &Gates { fail_under: keys.fail_under.clone(), baseline: keys.baseline.clone() });
        // Gates judge the whole, not a batch or a shard of it.
        let gates = if is_last_batch && plan.shard.is_none() { gates } else { &Gates::default() };
        let outcome = audit::run(&Plan { out: out.clone(), ..plan.clone() }, gates, hooks)?;
        let audited = BTreeSet::from_iter(outcome.summary.finished);
        summary.finished.retain(|location| audited.contains(location));
        summary.errors = summary.errors.max(outcome.summary.errors);
        summary.stopped = outcome.summary.stopped;
        if let Some(verdict) = outcome.verdict {
            hooks.report(Progress::Note(&format!("Audit report: {out}/{}", audit::REPORT)));
            verdict.failures.iter().for_each(|failure| hooks.report(Progress::Failure(failure)));
            summary.errors += verdict.failures.len() as u64;
        }
        Ok(summary)
    }

    fn fetch_and_extract(&self, fetch: &Fetch, hooks: &Hooks) -> Result<Summary> {
        // The SEC's limit holds for all of a user's machines together.
        let rate = fetch.settings.rate / self.plan.shard.map_or(1.0, |shard| shard.count.into());
        let client = Client::new(&Settings { rate, ..fetch.settings.clone() })?.with_hooks(hooks.clone());
        hooks.report(Progress::Stoppable);
        let folder = fs::create_dir_all(&fetch.mirror).and_then(|()| fetch.mirror.canonicalize());
        let folder = folder.with_context(|| format!("cannot create the mirror {}", fetch.mirror.display()))?;
        let mut plan = self.plan.clone();
        plan.inputs.push(folder.display().to_string());
        plan.validate()?;

        let mirror = Mirror::new(client, &folder);
        let scope = measure::scope(&mirror, &fetch.selection, &plan.filter)?;
        let mut batch = Batch {
            read: &|is_last| self.extract(&plan, is_last, hooks),
            shard: plan.shard,
            settled: scope.as_ref().map_or(Ok(BTreeSet::new()), |scope| settled(&plan, scope))?,
            held: job::held(&plan)?,
            limit: fetch.drop_archives.then_some(fetch.batch_bytes),
            files: Vec::new(),
            bytes: 0,
            errors: 0,
        };
        let fetched = mirror.update(&fetch.selection, &mut batch)?;
        if fetched.stopped {
            return Ok(stopped());
        }
        let mut summary = batch.extract(false)?;
        let mut errors = fetched.failed;
        if !summary.stopped && plan.shard.is_none_or(|shard| shard.index == 0) {
            let dataset = Dataset::open(&plan.out)?;
            errors += write_companies(&dataset, &mirror, hooks)?;
            let last_day = fetched.awaited_from.and_then(|day| day.pred_opt());
            let scope =
                scope.map(|scope| Scope { until: last_day.map_or(scope.until, |day| day.min(scope.until)), ..scope });
            let mut measure = scope.map(|scope| Measure::new(&dataset, &mirror, scope, hooks)).transpose()?;
            errors += measure.as_mut().map_or(Ok(0), Measure::renew_lists)?;
            // What is missing shows only once all shards have run.
            if plan.shard.is_none() {
                let again = dropped_singles_to_read(&dataset, &plan, &folder, &batch.held)?;
                summary = self.complete(measure, &again, &mut batch, summary, hooks)?;
            }
        }
        Ok(Summary { errors: errors + batch.errors, ..summary })
    }

    /// Gets what the dataset lacks of EDGAR's lists, and then applies the audit's gates.
    fn complete(
        &self,
        mut measure: Option<Measure>,
        again: &BTreeSet<String>,
        batch: &mut Batch,
        so_far: Summary,
        hooks: &Hooks,
    ) -> Result<Summary> {
        let fetched =
            measure.as_mut().map_or(Ok(None), |measure| measure.fetch_missing(again, &self.plan.filter, batch))?;
        let has_gates = self.audit.iter().any(|audit| !audit.fail_under.is_empty() || audit.baseline.is_some());
        let summary = match &fetched {
            Some(fetched) if fetched.stopped => stopped(),
            None if !has_gates => so_far,
            _ => batch.extract(true)?,
        };
        if let Some(measure) = measure.as_mut().filter(|_| fetched.is_some() && !summary.stopped) {
            let missing = measure.compare()?;
            if let Some((first, _)) = missing.first() {
                let failure = format!(
                    "listed filings that are still missing: {}, such as {first}. `edgarmill status` names them.",
                    missing.len()
                );
                hooks.report(Progress::Failure(&failure));
            }
            batch.errors += missing.len() as u64;
        }
        Ok(summary)
    }
}

fn stopped() -> Summary {
    Summary { stopped: true, ..Summary::default() }
}

/// The quarters whose indexes need not be gone through, filing by filing. A shard has no other way to its filings.
fn settled(plan: &Plan, scope: &Scope) -> Result<BTreeSet<Quarter>> {
    match Dataset::open_if_present(&plan.out)? {
        Some(dataset) if plan.shard.is_none() => Ok(measure::settled(&dataset.lists()?, scope)),
        _ => Ok(BTreeSet::new()),
    }
}

/// The accessions that came singly and were dropped, and must be read again, as for a new table or after a repair.
fn dropped_singles_to_read(
    dataset: &Dataset,
    plan: &Plan,
    mirror: &Path,
    held_before: &BTreeSet<String>,
) -> Result<BTreeSet<String>> {
    let mut singles = Vec::new();
    for location in dataset.ledger()?.inputs.into_keys().filter(|location| !held_before.contains(location)) {
        // The mirror may have been elsewhere when the file was read.
        let accession = accession_in(file_name(&location));
        singles.extend(accession.filter(|it| Path::new(&location).ends_with(submission_path(Path::new(""), it))));
    }
    let held = if singles.is_empty() { BTreeSet::new() } else { job::held(plan)? };
    let is_lacking = |path: PathBuf| !held.contains(&*path.to_string_lossy()) && !path.exists();
    Ok(singles.into_iter().filter(|accession| is_lacking(submission_path(mirror, accession))).collect())
}

/// Gives the dataset the SEC's tickers. Returns the number of errors.
fn write_companies(dataset: &Dataset, mirror: &Mirror, hooks: &Hooks) -> Result<u64> {
    match mirror.companies() {
        Ok(companies) => dataset.write_companies(&companies).map(|()| 0),
        Err(error) => {
            hooks.report(Progress::Failure(&format!("`companies` was left as it is: {error:#}")));
            Ok(1)
        }
    }
}
