//! Works out which inputs a run has to read, and which of their filings and tables.

use crate::dataset::{Layout, Ledger, Receipt, RunSettings, State, TableSet};
use crate::rows::{Correction, FilingRow, Key, Problem, Row};
use crate::source::Source;

use super::plan::Plan;

/// What a run wants, set against what earlier runs did.
pub struct Work<'a> {
    settings: RunSettings,
    pub generation: u32,
    ledger: &'a Ledger,
    reprocess: bool,
}

impl<'a> Work<'a> {
    pub fn new(plan: &Plan, layout: &Layout, ledger: &'a Ledger) -> Self {
        let is_wanted = |name: &str| {
            plan.tables.is_empty()
                || [FilingRow::TABLE, Problem::TABLE].contains(&name)
                || plan.tables.iter().any(|table| table.as_str() == name)
        };
        let tables = layout.tables.iter().enumerate();
        let tables =
            tables.filter(|(_, table)| table.is_keyed && table.name != Correction::TABLE && is_wanted(table.name));
        let tables = tables.map(|(place, _)| place).collect();
        let settings = RunSettings { filter: plan.filter.clone(), tables, extractor: layout.version };
        Self { settings, generation: ledger.generation + 1, ledger, reprocess: plan.reprocess }
    }

    /// A receipt of this run that names no input yet.
    pub fn receipt(&self, shard: Option<(u32, u32)>) -> Receipt {
        Receipt { generation: self.generation, settings: self.settings.clone(), shard, ..Receipt::default() }
    }

    /// Whether earlier runs have done all that this one wants of a version of an input.
    pub fn has(&self, location: &str, version: &str) -> bool {
        self.ledger.inputs.get(location).is_some_and(|input| input.state == State::Finished)
            && self.has_tables(location, version, |run| run.filter.includes(&self.settings.filter))
    }

    /// The tables to extract for a filing; none if it is filtered out or already there. Tables that it has are
    /// extracted again with the new ones, so that all of its rows come from one reading.
    pub fn tables_for(&self, source: &Source, key: &Key) -> Option<TableSet> {
        let admits = |run: &RunSettings| run.filter.admits(key);
        let is_needed = admits(&self.settings) && !self.has_tables(&source.location, &source.version, admits);
        is_needed.then(|| self.tables(source, admits))
    }

    /// The wanted tables, and those of earlier runs over any version of the source.
    pub fn tables(&self, source: &Source, counts: impl Fn(&RunSettings) -> bool) -> TableSet {
        let runs = self.ledger.inputs.get(&source.location).into_iter().flat_map(|input| self.ledger.settings(input));
        runs.filter(|run| counts(run)).fold(self.settings.tables, |set, run| set.union(run.tables))
    }

    /// Whether the runs that count, and need no redoing, wrote all the wanted tables.
    fn has_tables(&self, location: &str, version: &str, counts: impl Fn(&RunSettings) -> bool) -> bool {
        let input = self.ledger.inputs.get(location).filter(|input| input.version == version);
        let runs = input.into_iter().flat_map(|input| self.ledger.settings(input));
        let stands = |run: &&RunSettings| counts(run) && !(self.reprocess && run.extractor < self.settings.extractor);
        runs.filter(stands).fold(self.settings.tables, |lacking, run| lacking.without(run.tables)).is_empty()
    }
}
