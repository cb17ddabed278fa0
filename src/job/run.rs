//! One run from start to end: finds the sources, takes the dataset, reads, and finishes.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::sync::atomic::Ordering;
use std::time::Instant;

use anyhow::{Context, Result};

use super::extractor::{Extractor, Filings};
use super::filing::Worker;
use super::pipeline::Pipeline;
use super::plan::Plan;
use super::work::{Purpose, Work};
use crate::dataset::{Dataset, Receipt, Session, VIEWS, Writer, year_bucket};
use crate::progress::{Hooks, Progress, Summary};
use crate::rows::CompactString;
use crate::source::{self, Source};
use crate::submission::accession_in;

/// Reads what the dataset lacks of the plan's inputs and, unless it is a shard, finishes the dataset.
pub fn run(plan: &Plan, extractor: &dyn Extractor, hooks: &Hooks) -> Result<Summary> {
    plan.validate()?;
    let (started, layout) = (Instant::now(), extractor.layout());
    let mut sources = source::discover(&plan.inputs)?;
    let dataset = Dataset::create(&plan.out, &layout)?;
    let part = plan.shard.map(|shard| format!("{}of{}", shard.index, shard.count));
    let session = dataset.lock_as(&layout, &part.unwrap_or_default())?;
    // The dataset may lie inside an input folder.
    let own = format!("{}/", dataset.location());
    sources.retain(|source| !source.location.starts_with(&own));

    let summary = read_and_finish(plan, extractor, &session, sources, Purpose::Extract, hooks)?;
    let views = (layout.kind == Filings::KIND && summary.tally.filings > 0).then(|| own + VIEWS);
    let summary = Summary { elapsed: started.elapsed(), is_shard: plan.shard.is_some(), views, ..summary };
    hooks.report(Progress::RunEnded(&summary));
    Ok(summary)
}

/// The inputs that the dataset holds in full on the plan's terms, whether or not they still exist.
pub fn held(plan: &Plan) -> Result<BTreeSet<String>> {
    let Some(dataset) = Dataset::open_if_present(&plan.out)? else { return Ok(BTreeSet::new()) };
    let (ledger, layout) = (dataset.ledger()?, Filings.layout());
    let work = Work::new(plan, &layout, &ledger, Purpose::Extract);
    let held = ledger.inputs.iter().filter(|(location, input)| work.has(location, &input.version));
    Ok(held.map(|(location, _)| location.clone()).collect())
}

pub(super) fn read_and_finish(
    plan: &Plan,
    extractor: &dyn Extractor,
    session: &Session,
    sources: Vec<Source>,
    purpose: Purpose,
    hooks: &Hooks,
) -> Result<Summary> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(plan.threads.map_or(0, NonZeroUsize::get)).build()?;
    hooks.report(Progress::Stoppable);
    let summary = pool.install(|| -> Result<Summary> {
        if plan.shard.is_none() {
            // Frees the disk of a killed run's files before they are written again.
            session.remove_orphans()?;
        }
        let summary = read(plan, extractor, session, sources, purpose, hooks)?;
        let stopped = hooks.stop.load(Ordering::Relaxed) || plan.shard.is_none() && !session.finish(&hooks.stop)?;
        Ok(if stopped { Summary { stopped, finished: Vec::new(), ..summary } } else { summary })
    });
    summary.context("the run ended early; nothing is lost, and running again resumes")
}

fn read(
    plan: &Plan,
    extractor: &dyn Extractor,
    session: &Session,
    mut sources: Vec<Source>,
    purpose: Purpose,
    hooks: &Hooks,
) -> Result<Summary> {
    let (layout, ledger) = (&extractor.layout(), session.dataset.ledger()?);
    let work = Work::new(plan, layout, &ledger, purpose);
    let awaited = plan.shard.map(|shard| {
        work.awaited(shard, &sources.extract_if(.., |source| !shard.holds(&source.location)).collect::<Vec<_>>())
    });
    let skipped = sources.extract_if(.., |source| work.has(&source.location, &source.version));
    let mut finished: Vec<String> = skipped.map(|source| source.location).collect();
    // Each batch writes a file for every table and year that it meets, so loose filings go year by year.
    sources.sort_by_cached_key(|source| accession_in(&source.location).map(|it| CompactString::from(year_bucket(&it))));
    let (inputs_read, inputs_skipped) = (sources.len() as u64, finished.len() as u64);

    let writer = Writer::new(session, layout)?;
    let shard = plan.shard.map(|shard| (shard.index, shard.count));
    if !sources.is_empty() || shard.is_some() || ledger.shards.is_some() {
        let planned = sources.iter().map(|source| source.location.clone()).collect();
        writer.begin(&Receipt { planned, awaited: awaited.unwrap_or_default(), ..work.receipt(shard) })?;
    }
    let worker = Worker { extractor, layout, work: &work };
    hooks.report(Progress::ReadingBegan(sources.iter().map(|source| source.size).sum()));
    let tally = Pipeline { worker, writer: &writer, sources: &sources, shard, hooks }.run();
    hooks.report(Progress::ReadingEnded);
    let tally = tally?;
    finished
        .extend(sources.into_iter().map(|source| source.location).filter(|location| !tally.damaged.contains(location)));
    Ok(Summary { errors: tally.errors, tally, finished, inputs_read, inputs_skipped, ..Summary::default() })
}
