//! Runs a job's steps: fetch, extract, audit, and drop what was downloaded.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::settings::{Fetch, Job};
use crate::audit::{self, Gates};
use crate::dataset::Dataset;
use crate::fetch::{Client, Keeper, Mirror, Settings};
use crate::job::{self, Filings, Plan};
use crate::progress::{Fetched, Hooks, Progress, Summary};
use crate::rows::Date;

impl Job {
    pub fn run(&self, hooks: &Hooks) -> Result<Summary> {
        match &self.fetch {
            Some(fetch) => self.fetch_and_extract(fetch, hooks),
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

        let limit = fetch.drop_archives.then_some(fetch.batch_bytes);
        let mut batch =
            Batch { job: self, hooks, held: job::held(&plan)?, plan, limit, files: Vec::new(), bytes: 0, errors: 0 };
        let mirror = Mirror::new(client, &folder);
        let report = mirror.update(&fetch.selection, &mut batch)?;
        if report.stopped {
            return Ok(Summary { stopped: true, ..Summary::default() });
        }
        let mut summary = batch.extract(true)?;
        summary.errors = batch.errors + report.failed;
        if !summary.stopped && self.plan.shard.is_none_or(|shard| shard.index == 0) {
            summary.errors += self.annotate(&mirror, &report, hooks)?;
        }
        Ok(summary)
    }

    /// Tells the dataset the SEC's tickers, and which days not to count as missing. Returns the number of errors.
    fn annotate(&self, mirror: &Mirror, report: &Fetched, hooks: &Hooks) -> Result<u64> {
        let dataset = Dataset::open(&self.plan.out)?;
        // This takes the whole dataset, which a shard can't.
        if self.plan.shard.is_none() && !report.closed_days.is_empty() {
            dataset.lock()?.waive(&report.closed_days.iter().map(Date::to_string).collect::<Vec<_>>())?;
        }
        match mirror.companies() {
            Ok(companies) => dataset.write_companies(&companies).map(|()| 0),
            Err(error) => {
                hooks.report(Progress::Failure(&format!("`companies` was left as it is: {error:#}")));
                Ok(1)
            }
        }
    }
}

/// The mirror's files that wait to be extracted and dropped.
struct Batch<'a> {
    job: &'a Job,
    hooks: &'a Hooks,
    plan: Plan,
    /// What the dataset held before the job, whether or not it is still in the mirror.
    held: BTreeSet<String>,
    /// How many bytes may wait; `None` if nothing is dropped.
    limit: Option<u64>,
    files: Vec<PathBuf>,
    bytes: u64,
    errors: u64,
}

impl Batch<'_> {
    fn extract(&mut self, is_last: bool) -> Result<Summary> {
        let summary = self.job.extract(&self.plan, is_last, self.hooks)?;
        let finished: BTreeSet<&Path> = summary.finished.iter().map(Path::new).collect();
        for file in self.files.drain(..).filter(|file| finished.contains(file.as_path())) {
            fs::remove_file(&file).with_context(|| format!("cannot drop {}", file.display()))?;
        }
        (self.bytes, self.errors) = (0, self.errors + summary.errors);
        Ok(summary)
    }
}

impl Keeper for Batch<'_> {
    fn wants(&self, path: &Path) -> bool {
        let location = path.to_string_lossy();
        // A file that is held but still here was not dropped, because the last run ended too soon.
        self.plan.shard.is_none_or(|shard| shard.holds(&location)) && (!self.held.contains(&*location) || path.exists())
    }

    fn take(&mut self, path: PathBuf) -> Result<()> {
        let Some(limit) = self.limit else { return Ok(()) };
        self.bytes += fs::metadata(&path)?.len();
        self.files.push(path);
        if self.bytes >= limit { self.extract(false).map(drop) } else { Ok(()) }
    }
}
