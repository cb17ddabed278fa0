//! Repairs a dataset, and reads again the inputs whose rows it has lost.

use std::collections::BTreeSet;
use std::time::Instant;

use anyhow::Result;

use super::extractor::Extractor;
use super::plan::Plan;
use super::run::read_and_finish;
use super::work::Purpose;
use crate::dataset::{Dataset, Ledger, Repairs};
use crate::progress::{Hooks, Progress, Summary};
use crate::source::{Source, discover};
use crate::submission::file_name;

/// Inputs that are no longer where they were stay unfinished, so that a job which fetches downloads them again.
pub fn repair(dataset: &Dataset, extractor: &dyn Extractor, hooks: &Hooks) -> Result<(Repairs, Summary)> {
    let (started, layout) = (Instant::now(), extractor.layout());
    let (session, mut repairs) = dataset.repair(&layout, &hooks.stop)?;
    let (sources, mut summary) = (lost_sources(&session.dataset.ledger()?, hooks), Summary::default());
    if !sources.is_empty() {
        summary = read_and_finish(&Plan::default(), extractor, &session, sources, Purpose::Repair, hooks)?;
        summary.elapsed = started.elapsed();
        hooks.report(Progress::RunEnded(&summary));
    }
    if !summary.stopped {
        repairs.set_aside.extend(session.set_aside_unknown()?);
    }
    session.dataset.compare_lists()?;
    Ok((repairs, summary))
}

fn lost_sources(ledger: &Ledger, hooks: &Hooks) -> Vec<Source> {
    let (mut sources, mut folders, mut changed) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    for (location, input) in ledger.inputs.iter().filter(|(_, input)| input.is_lost) {
        match discover(std::slice::from_ref(location)).map(|it| it.into_iter().find(|it| it.location == *location)) {
            Ok(Some(source)) if source.version == input.version => sources.push(source),
            // It may be a filing of several files, which only a look at its folder brings together.
            Ok(_) => {
                folders.insert(location[..location.len() - file_name(location).len()].to_owned());
                changed.insert(location);
            }
            Err(error) => hooks.report(Progress::Failure(&format!("{error:#}"))),
        }
    }
    for folder in folders {
        match discover(&[folder]) {
            Ok(found) => sources.extend(found.into_iter().filter(|source| changed.remove(&source.location))),
            Err(error) => hooks.report(Progress::Failure(&format!("{error:#}"))),
        }
    }
    sources
}
