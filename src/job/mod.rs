//! Runs a plan: sources in, a dataset out.

mod extractor;
pub mod file;
mod filing;
mod pipeline;
mod plan;
mod progress;
mod steps;
mod summary;
mod work;

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use anyhow::{Context, Result};
pub use extractor::{Extracted, Extractor, Filings};
use filing::Worker;
use pipeline::Pipeline;
pub use plan::{Plan, Shard};
use progress::Progress;
pub use progress::log;
use signal_hook::consts::{SIGINT, SIGTERM};
pub use summary::{Summary, Tally};
use work::Work;

pub use crate::dataset::Filter;
use crate::dataset::{Dataset, Layout, Receipt, Session, Writer, shelf_of};
use crate::rows::{CompactString, printable};
use crate::source::{self, Source};
use crate::submission::accession_in;

/// The exit code of a command that a signal stopped.
pub const STOPPED: u8 = 130;

/// Raised by Ctrl-C or SIGTERM, from the first call on. A second signal ends the process at once.
pub fn stop_flag() -> &'static AtomicBool {
    static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
        let stop = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_conditional_default(signal, stop.clone())
                .and_then(|_| signal_hook::flag::register(signal, stop.clone()))
                .expect("these signals can be handled");
        }
        stop
    });
    &STOP
}

/// Reads what the dataset lacks of the plan's inputs and, unless it is a shard, finishes the dataset. Progress and
/// a summary go to standard error.
pub fn run(plan: &Plan, extractor: &dyn Extractor) -> Result<Summary> {
    plan.validate()?;
    let (started, layout) = (Instant::now(), extractor.layout());
    let mut sources = source::discover(&plan.inputs)?;
    let dataset = Dataset::create(&plan.out, &layout)?;
    let part = plan.shard.map(|shard| format!("{}of{}", shard.index, shard.count));
    let session = dataset.lock_part(&part.unwrap_or_default())?;
    // The dataset may lie inside an input folder.
    let own = format!("{}/", dataset.location());
    sources.retain(|source| {
        !source.location.starts_with(&own) && plan.shard.is_none_or(|shard| shard.holds(&source.location))
    });

    let pool = rayon::ThreadPoolBuilder::new().num_threads(plan.threads.map_or(0, NonZeroUsize::get)).build()?;
    let run = Run { plan, extractor, layout: &layout, dataset: &dataset, session: &session };
    let summary =
        pool.install(|| run.all(sources)).context("the run ended early; nothing is lost, and running again resumes")?;
    let summary = Summary { elapsed: started.elapsed(), ..summary };
    log(&summary);
    if plan.shard.is_some() && !summary.stopped {
        log("After the last shard, run `edgarmill finish` on the dataset.");
    } else if layout.kind == Layout::FILINGS && summary.tally.filings > 0 && !summary.stopped {
        log(format_args!("Try:\n  {}", printable(&dataset.first_query())));
    }
    Ok(summary)
}

/// The inputs that the dataset holds in full on the plan's terms, whether or not they still exist.
pub fn held(plan: &Plan) -> Result<BTreeSet<String>> {
    let Some(dataset) = Dataset::open_if_present(&plan.out)? else { return Ok(BTreeSet::new()) };
    let ledger = dataset.ledger()?;
    let work = Work::new(plan, &Layout::filings(), &ledger);
    let held = ledger.inputs.iter().filter(|(location, input)| work.has(location, &input.version));
    Ok(held.map(|(location, _)| location.clone()).collect())
}

struct Run<'a> {
    plan: &'a Plan,
    extractor: &'a dyn Extractor,
    layout: &'a Layout,
    dataset: &'a Dataset,
    session: &'a Session,
}

impl Run<'_> {
    fn all(&self, sources: Vec<Source>) -> Result<Summary> {
        let (stop, is_shard) = (stop_flag(), self.plan.shard.is_some());
        if !is_shard {
            // Frees the disk of a killed run's files before they are written again.
            self.session.remove_orphans()?;
        }
        let summary = self.read(sources, stop)?;
        let stopped = stop.load(Ordering::Relaxed) || !is_shard && !self.session.finish(stop)?;
        Ok(if stopped { Summary { stopped, finished: Vec::new(), ..summary } } else { summary })
    }

    fn read(&self, mut sources: Vec<Source>, stop: &AtomicBool) -> Result<Summary> {
        let ledger = self.dataset.ledger()?;
        let work = Work::new(self.plan, self.layout, &ledger);
        let skipped = sources.extract_if(.., |source| work.has(&source.location, &source.version));
        let mut finished: Vec<String> = skipped.map(|source| source.location).collect();
        // Each batch writes a file for every table and year that it meets, so loose filings go year by year.
        sources
            .sort_by_cached_key(|source| accession_in(&source.location).map(|it| CompactString::from(shelf_of(&it))));
        let (inputs_read, inputs_skipped) = (sources.len() as u64, finished.len() as u64);

        let writer = Writer::new(self.session, self.layout)?;
        let shard = self.plan.shard.map(|shard| (shard.index, shard.count));
        if !sources.is_empty() || shard.is_some() || ledger.shards.is_some() {
            let planned = sources.iter().map(|source| source.location.clone()).collect();
            writer.begin(&Receipt {
                generation: work.generation,
                pass: work.pass.clone(),
                shard,
                planned,
                read: Vec::new(),
            })?;
        }
        let progress = Progress::new(sources.iter().map(|source| source.size).sum());
        let worker = Worker { extractor: self.extractor, layout: self.layout, work: &work };
        let tally = Pipeline { worker, writer: &writer, sources: &sources, shard, progress: &progress, stop }.run()?;
        finished.extend(
            sources.into_iter().map(|source| source.location).filter(|location| !tally.damaged.contains(location)),
        );
        Ok(Summary { errors: tally.errors, tally, finished, inputs_read, inputs_skipped, ..Summary::default() })
    }
}
