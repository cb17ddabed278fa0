//! Sets the files against the records, both ways: each indexed file is there and holds as many filings as the index
//! says, and each file is indexed.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use anyhow::{Result, bail};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::dataset::Dataset;
use crate::files::{Depth, Found, ParquetFile, inspect, unless_damaged};
use crate::records::{Catalog, Census, Group, Ledger, PLACEHOLDER, file_name};
use edgarmill_extract::rows::{Company, Party, Problem, Row};

/// The file of the problems that belong to no filing.
pub const INPUTS_PART: &str = "inputs";

/// Files, by their path in the dataset.
#[derive(Default)]
pub struct Survey {
    pub missing: Vec<String>,
    pub damaged: Vec<String>,
    pub unknown: Vec<String>,
}

/// What the records say of one file.
pub struct Expected {
    filings: RangeInclusive<usize>,
    is_required: bool,
}

impl Dataset {
    /// `visit` gets each of our own files that can be read, with its table. One that makes it fail is damaged.
    pub(crate) fn survey(
        &self,
        catalog: &Catalog,
        censuses: &[Census],
        ledger: &Ledger,
        depth: Depth,
        visit: impl Fn(&str, &ParquetFile) -> Result<()> + Sync,
    ) -> Result<Survey> {
        let mut expected = self.indexed_files(censuses);
        let mut expect = |table, part, is_required| {
            expected.insert(file_name(table, 0, part), Expected { filings: 0..=0, is_required });
        };
        self.format.tables.iter().for_each(|table| expect(table, PLACEHOLDER, true));
        expect(Company::TABLE, Company::TABLE, false);
        if ledger.inputs.values().any(|input| !input.problems.is_empty()) {
            expect(Problem::TABLE, INPUTS_PART, true);
        }

        let mut survey = Survey::default();
        for (place, table) in self.format.tables.iter().enumerate() {
            let names: Vec<String> =
                self.store.list(table)?.into_iter().filter(|name| is_read_by_engines(name)).collect();
            let is_sound = |name: &String| -> Result<bool> {
                let Found::Intact(file) = inspect(&self.store, name, depth)? else { return Ok(false) };
                Ok(unless_damaged(|| visit(table, &file))?.is_some()
                    && self.has_columns(place, &file)
                    && expected.get(name).is_some_and(|expected| expected.filings.contains(&file.filings()))
                    && catalog.revisions.get(name).is_none_or(|revision| file.revision() == Some(revision)))
            };
            let verdicts = names.par_iter().map(is_sound).collect::<Result<Vec<_>>>()?;
            for (name, is_sound) in names.into_iter().zip(verdicts) {
                match expected.remove(&name) {
                    None => survey.unknown.push(name),
                    Some(_) if !is_sound => survey.damaged.push(name),
                    Some(_) => {}
                }
            }
        }
        survey.missing = expected.into_iter().filter(|(_, it)| it.is_required).map(|(name, _)| name).collect();
        Ok(survey)
    }

    /// Fails unless all the rows that the index names are there and intact, as a copy needs them.
    pub(crate) fn ensure_sound(&self, catalog: &Catalog) -> Result<()> {
        let mut unsound = self.lost_segments(catalog, Depth::Bytes)?;
        if unsound.is_empty() {
            let survey =
                self.survey(catalog, &catalog.index.censuses(&self.store)?, &self.ledger()?, Depth::Bytes, |_, _| {
                    Ok(())
                })?;
            unsound = [survey.missing, survey.damaged, survey.unknown].concat();
        }
        if let Some(name) = unsound.first() {
            bail!("{}/{name} is gone, damaged or unknown; run `edgarmill repair` first", self.location());
        }
        Ok(())
    }

    /// The segments of the index that are gone or damaged.
    pub(crate) fn lost_segments(&self, catalog: &Catalog, depth: Depth) -> Result<Vec<String>> {
        let lost = catalog
            .index
            .files()
            .collect::<Vec<_>>()
            .into_par_iter()
            .map(|name| Ok(inspect(&self.store, name, depth)?.intact().is_none().then(|| name.to_owned())));
        lost.filter_map(Result::transpose).collect()
    }

    /// The files in which the index places rows.
    pub(crate) fn indexed_files(&self, censuses: &[Census]) -> BTreeMap<String, Expected> {
        let mut files = FxHashMap::<_, (usize, usize)>::default();
        for &(Group { year, ref part, tables, filled, .. }, filings) in censuses.iter().flat_map(|it| &it.groups) {
            // In format 1, the index does not say when a correction gave parties to a filing that had none.
            let may_have_rows = |place: &usize| filled.contains(*place) || self.format.tables[*place] == Party::TABLE;
            for place in tables.places().take_while(|place| *place < self.format.tables.len()).filter(may_have_rows) {
                let (least, most) = files.entry((place, year, part.clone())).or_default();
                (*least, *most) = (*least + if filled.contains(place) { filings } else { 0 }, *most + filings);
            }
        }
        let named = files.into_iter().map(|((place, year, part), (least, most))| {
            let expected = Expected { filings: least..=most, is_required: least > 0 };
            (file_name(&self.format.tables[place], year, &part), expected)
        });
        named.collect()
    }

    fn has_columns(&self, place: usize, file: &ParquetFile) -> bool {
        let held = file.schema().fields().iter().map(|field| field.name());
        self.format.schemas.get(place).is_none_or(|columns| held.eq(columns.iter().map(|column| &column.name)))
    }
}

/// DuckDB's pattern takes every Parquet file, and Spark takes every file that is not hidden, as `.DS_Store` is.
fn is_read_by_engines(name: &str) -> bool {
    name.ends_with(".parquet") || !name.split('/').any(|part| part.starts_with(['.', '_']))
}
