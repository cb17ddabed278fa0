//! Works out which inputs a run has to read, and which of their filings and tables.

use crate::dataset::{Layout, Ledger, Pass, State, TableSet};
use crate::rows::{Correction, FilingRow, Key, Problem, Row};
use crate::source::Source;

use super::Plan;

/// What a run wants, set against what earlier runs did.
pub struct Work<'a> {
    pub pass: Pass,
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
        let tables = tables.fold(0, |set, (place, _)| set | (1 << place));
        let pass = Pass { filter: plan.filter.clone(), tables, extractor: layout.version };
        Self { pass, generation: ledger.generation + 1, ledger, reprocess: plan.reprocess }
    }

    /// Whether earlier runs have done all that this one wants of a version of an input.
    pub fn has(&self, location: &str, version: &str) -> bool {
        self.ledger.inputs.get(location).is_some_and(|input| input.state == State::Finished)
            && self.has_tables(location, version, |pass| pass.filter.includes(&self.pass.filter))
    }

    /// The tables to extract for a filing; none if it is filtered out or already there. Tables that it has are
    /// extracted again with the new ones, so that all of its rows come from one reading.
    pub fn tables_for(&self, source: &Source, key: &Key) -> Option<TableSet> {
        let admits = |pass: &Pass| pass.filter.admits(key);
        let is_needed = admits(&self.pass) && !self.has_tables(&source.location, &source.version, admits);
        is_needed.then(|| self.tables(source, admits))
    }

    /// The wanted tables, and those of earlier passes over any version of the source.
    pub fn tables(&self, source: &Source, counts: impl Fn(&Pass) -> bool) -> TableSet {
        let passes = self.ledger.inputs.get(&source.location).into_iter().flat_map(|input| self.ledger.passes(input));
        passes.filter(|pass| counts(pass)).fold(self.pass.tables, |set, pass| set | pass.tables)
    }

    /// Whether the passes that count, and need no redoing, wrote all the wanted tables.
    fn has_tables(&self, location: &str, version: &str, counts: impl Fn(&Pass) -> bool) -> bool {
        let input = self.ledger.inputs.get(location).filter(|input| input.version == version);
        let passes = input.into_iter().flat_map(|input| self.ledger.passes(input));
        let stands = |pass: &&Pass| counts(pass) && !(self.reprocess && pass.extractor < self.pass.extractor);
        passes.filter(stands).fold(self.pass.tables, |lacking, pass| lacking & !pass.tables) == 0
    }
}
