//! What a dataset holds, what failed, and whether it is whole.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use crate::completeness::Completeness;
use crate::dataset::Dataset;
use crate::files::ParquetFile;
use crate::records::{Catalog, Damage, Layout, Ledger, State, TableSet, WORK, file_name, year_of};
use edgarmill_extract::row;
use edgarmill_extract::rows::{CompactString, Confidence, CorrectionKind, Date, FilingRow, Method, Row, Severity};

#[derive(Debug, Default, Serialize)]
pub struct Status {
    pub location: String,
    pub format_version: u32,
    pub is_whole: bool,
    pub filings: u64,
    pub first_filed: Option<Date>,
    pub last_filed: Option<Date>,
    /// Filings that an older extractor wrote.
    pub outdated_filings: u64,
    pub finished_inputs: u64,
    pub tables: BTreeMap<String, TableSize>,
    /// Rows of `tables`, by method and confidence.
    pub confidence: BTreeMap<Method, BTreeMap<Confidence, u64>>,
    /// Rows of `problems`, by severity and code.
    pub problems: BTreeMap<Severity, BTreeMap<CompactString, u64>>,
    /// Whether there is published work that `finish` has not kept.
    pub needs_finish: bool,
    /// Files that the index names and that are gone, by their path in the dataset.
    pub missing_files: Vec<String>,
    pub missing_shards: Vec<String>,
    #[serde(flatten)]
    pub completeness: Completeness,
    pub unfinished_inputs: Vec<String>,
    pub damaged_inputs: Vec<String>,
    /// The accessions of filings that lost something.
    pub damaged_filings: Vec<CompactString>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct TableSize {
    pub rows: u64,
    pub files: u64,
    pub bytes: u64,
}

row! {
    table = "index", key = [];
    pub struct Counted {
        pub accession: CompactString,
        pub filed: Option<Date>,
        pub notice: Option<CorrectionKind>,
        pub tables: TableSet,
        pub damage: Damage,
        pub extractor: u32,
    }
}

row! {
    table = "index", key = [];
    pub struct Placed {
        pub filed: Option<Date>,
        pub part: CompactString,
        pub tables: TableSet,
        pub filled: TableSet,
    }
}

row! {
    table = "tables", key = [];
    pub struct Rated {
        pub method: Method,
        pub confidence: Confidence,
    }
}

row! {
    table = "problems", key = [];
    pub struct Coded {
        pub severity: Severity,
        pub code: CompactString,
    }
}

impl Dataset {
    /// `layouts` are this build's, for telling what an older extractor wrote.
    pub fn status(&self, layouts: &[Layout]) -> Result<Status> {
        let (catalog, ledger) = (Catalog::load(&self.store)?, self.ledger()?);
        let mut status = Status { location: self.location(), format_version: self.format.version, ..Status::default() };
        status.needs_finish =
            catalog.is_partial_copy || !catalog.edits.is_empty() || !self.store.list(WORK)?.is_empty();
        status.count_inputs(&ledger);
        status.completeness = self.completeness(&ledger)?;

        let version = layouts.iter().find(|layout| layout.kind == self.format.kind).map_or(0, |layout| layout.version);
        let filings = self.format.position(FilingRow::TABLE);
        for file in catalog.index.files() {
            let entries = ParquetFile::open_existing(&self.store, file)?.all_rows::<Counted>()?.into_iter();
            let stands =
                |entry: &Counted| entry.notice.is_none() && filings.is_none_or(|place| entry.tables.contains(place));
            entries.filter(stands).for_each(|entry| status.count_filing(entry, version, &ledger.waived));
        }
        status.damaged_filings.sort();
        // Until its edits are made, the index runs ahead of the files.
        if !status.needs_finish {
            status.missing_files = self.missing_files(&catalog)?;
        }

        for table in &self.format.tables {
            status.tables.insert(table.clone(), self.table_size(table)?);
        }
        if status.tables.contains_key(Rated::TABLE) {
            self.each_row(|row: Rated| {
                *status.confidence.entry(row.method).or_default().entry(row.confidence).or_default() += 1
            })?;
        }
        self.each_row(|row: Coded| {
            *status.problems.entry(row.severity).or_default().entry(row.code).or_default() += 1
        })?;
        status.is_whole = !status.needs_finish && status.lacks().iter().all(|(_, names)| names.is_empty());
        Ok(status)
    }

    pub(crate) fn missing_files(&self, catalog: &Catalog) -> Result<Vec<String>> {
        let mut parts: BTreeMap<(i32, CompactString), TableSet> = BTreeMap::new();
        for file in catalog.index.files() {
            for entry in ParquetFile::open_existing(&self.store, file)?.all_rows::<Placed>()? {
                let tables = parts.entry((year_of(entry.filed), entry.part)).or_default();
                *tables = tables.union(entry.tables.intersection(entry.filled));
            }
        }
        let mut missing = BTreeSet::new();
        for ((year, part), tables) in parts {
            missing.extend(tables.places().map(|place| file_name(&self.format.tables[place], year, &part)));
        }
        for table in &self.format.tables {
            self.store.table_files(table)?.iter().for_each(|name| _ = missing.remove(name));
        }
        Ok(missing.into_iter().collect())
    }

    fn table_size(&self, table: &str) -> Result<TableSize> {
        let measure = |name: &String| {
            let file = ParquetFile::open_existing(&self.store, name)?;
            let rows = file.groups().iter().map(|group| group.num_rows().cast_unsigned()).sum();
            Ok(TableSize { rows, files: 1, bytes: file.size() })
        };
        let add = |a: TableSize, b: TableSize| {
            Ok(TableSize { rows: a.rows + b.rows, files: a.files + b.files, bytes: a.bytes + b.bytes })
        };
        self.store.table_files(table)?.par_iter().map(measure).try_reduce(TableSize::default, add)
    }
}

impl Status {
    fn count_inputs(&mut self, ledger: &Ledger) {
        for (location, input) in &ledger.inputs {
            match input.state {
                State::Finished => self.finished_inputs += 1,
                _ if ledger.waived.contains(location) => {}
                State::Unfinished => self.unfinished_inputs.push(location.clone()),
                State::Damaged => self.damaged_inputs.push(location.clone()),
            }
        }
        if let Some((count, begun)) = &ledger.shards {
            self.missing_shards =
                (0..*count).filter(|index| !begun.contains(index)).map(|index| format!("{index}/{count}")).collect();
        }
    }

    fn count_filing(&mut self, entry: Counted, version: u32, waived: &BTreeSet<String>) {
        self.filings += 1;
        self.outdated_filings += u64::from(entry.extractor < version);
        self.first_filed = self.first_filed.into_iter().chain(entry.filed).min();
        self.last_filed = self.last_filed.max(entry.filed);
        if entry.damage != Damage::None && !waived.contains(entry.accession.as_str()) {
            self.damaged_filings.push(entry.accession);
        }
    }

    /// Each kind of thing that keeps the dataset from being whole, with the names of those that do.
    pub fn lacks(&self) -> [(&'static str, Vec<String>); 7] {
        [
            ("Files that are gone; restore them, or extract into a new folder", self.missing_files.clone()),
            ("Shards that have not run", self.missing_shards.clone()),
            ("Listed filings that are missing", self.completeness.missing_filings.clone()),
            ("Missing days", self.completeness.missing_days.iter().map(Date::to_string).collect()),
            ("Unfinished inputs, which running again resumes", self.unfinished_inputs.clone()),
            ("Damaged inputs", self.damaged_inputs.clone()),
            (
                "Filings that lost something; see the problems table",
                self.damaged_filings.iter().map(CompactString::to_string).collect(),
            ),
        ]
    }
}
