//! Works out which inputs a run has to read, and which of their filings and tables.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::plan::{Plan, Shard};
use crate::dataset::{Awaited, Layout, Ledger, Receipt, RunSettings, State, TableSet};
use crate::rows::{FilingRow, Key, Problem, Row};
use crate::source::Source;
use crate::submission::file_name;

/// What a run wants, set against what earlier runs did.
pub struct Work<'a> {
    settings: RunSettings,
    pub generation: u32,
    layout: &'a Layout,
    ledger: &'a Ledger,
    reprocess: bool,
    /// `filings` and `problems`, which describe a reading, so that every reading writes them.
    always: TableSet,
}

#[derive(Clone, Copy)]
pub enum Purpose {
    Extract,
    /// Wants nothing of its own, and so only repeats what earlier runs did with inputs whose rows were lost.
    Repair,
}

/// The tables of one filing's reading.
#[derive(Clone, Copy)]
pub struct Tables {
    /// All that the filing has or is to get, since `problems` must cover the stages of each.
    pub extracted: TableSet,
    /// Those that it lacks, or has from an older version. The files of the others are left alone.
    pub written: TableSet,
}

impl<'a> Work<'a> {
    pub fn new(plan: &Plan, layout: &'a Layout, ledger: &'a Ledger, purpose: Purpose) -> Self {
        let always: TableSet = [FilingRow::TABLE, Problem::TABLE].iter().filter_map(|it| layout.position(it)).collect();
        let named = plan.tables.iter().filter_map(|table| layout.position(table.as_str())).collect();
        let tables = match purpose {
            Purpose::Repair => TableSet::default(),
            Purpose::Extract if plan.tables.is_empty() => layout.extracted(),
            Purpose::Extract => always.union(named),
        };
        let settings = RunSettings { filter: plan.filter.clone(), tables, extractor: layout.version() };
        Self { settings, generation: ledger.generation + 1, layout, ledger, reprocess: plan.reprocess, always }
    }

    /// A receipt of this run that names no input yet.
    pub fn receipt(&self, shard: Option<(u32, u32)>) -> Receipt {
        Receipt { generation: self.generation, settings: self.settings.clone(), shard, ..Receipt::default() }
    }

    /// Whether earlier runs have done all that this one wants of a version of an input.
    pub fn has(&self, location: &str, version: &str) -> bool {
        let covers = |run: &RunSettings| run.filter.includes(&self.settings.filter);
        self.ledger.inputs.get(location).is_some_and(|input| input.state == State::Finished)
            && self.settings.tables.without(self.done(location, version, covers, self.reprocess)).is_empty()
    }

    /// The tables for a filing; none if it is filtered out or already there.
    pub fn tables_for(&self, source: &Source, key: &Key) -> Option<Tables> {
        let admits = |run: &RunSettings| run.filter.admits(key);
        let is_lost = self.ledger.inputs.get(&source.location).is_some_and(|input| input.is_lost);
        let earlier = self.earlier(source, admits);
        let own = if admits(&self.settings) { self.settings.tables } else { TableSet::default() };
        let wanted = if is_lost { own.union(earlier) } else { own };
        let done = |only_current| self.done(&source.location, &source.version, admits, only_current);
        let extracted = wanted.union(earlier);
        // Tables that are behind go with any new one, since their rows may refer to each other.
        let tables = || Tables { extracted, written: extracted.without(done(true)).union(self.always) };
        (!wanted.without(done(self.reprocess)).is_empty()).then(tables)
    }

    /// The most that [`Self::tables_for`] can ask of any filing of the source.
    pub fn most_tables(&self, source: &Source) -> TableSet {
        self.settings.tables.union(self.earlier(source, |_| true))
    }

    /// For each other shard, one of its sources that it has not begun on. Shards may mount the inputs in different
    /// places, so a file of the same name and size counts as the same.
    pub fn awaited(&self, own: Shard, others: &[Source]) -> Vec<Awaited> {
        let size = |version: &'a str| version.split('@').next();
        let inputs = self.ledger.inputs.iter();
        let elsewhere: FxHashSet<_> = inputs
            .map(|(at, input)| (file_name(at), size(&input.version).filter(|_| input.state != State::Unfinished)))
            .collect();
        let is_begun = |source: &Source| match self.ledger.inputs.get(&source.location) {
            Some(input) => input.state == State::Unfinished || input.version == source.version,
            None => [source.version.split('@').next(), None]
                .iter()
                .any(|size| elsewhere.contains(&(file_name(&source.location), *size))),
        };
        let waiting: BTreeMap<u32, &Source> =
            others.iter().filter(|source| !is_begun(source)).map(|it| (own.index_of(&it.location), it)).collect();
        let awaited = waiting.into_iter().map(|(shard, source)| Awaited {
            shard,
            location: source.location.clone(),
            version: source.version.clone(),
        });
        awaited.collect()
    }

    /// The tables of the earlier runs that count, over any version of the source.
    fn earlier(&self, source: &Source, counts: impl Fn(&RunSettings) -> bool) -> TableSet {
        let runs = self.ledger.inputs.get(&source.location).into_iter().flat_map(|input| self.ledger.settings(input));
        runs.filter(|run| counts(run)).fold(TableSet::default(), |set, run| set.union(run.tables))
    }

    /// The tables that the runs which count wrote from this version of an input, and that are still there.
    fn done(
        &self,
        location: &str,
        version: &str,
        counts: impl Fn(&RunSettings) -> bool,
        only_current: bool,
    ) -> TableSet {
        let input = self.ledger.inputs.get(location).filter(|input| input.version == version && !input.is_lost);
        let runs = input.into_iter().flat_map(|input| self.ledger.settings(input)).filter(|run| counts(run));
        let behind = |run: &RunSettings| {
            if only_current { self.layout.changed_since(run.extractor) } else { TableSet::default() }
        };
        runs.fold(TableSet::default(), |set, run| set.union(run.tables.without(behind(run))))
    }
}
