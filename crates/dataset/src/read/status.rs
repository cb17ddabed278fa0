//! What a dataset holds, what failed, and whether it is whole.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use parking_lot::Mutex;
use serde::Serialize;

use crate::completeness::Completeness;
use crate::dataset::Dataset;
use crate::files::{Depth, ParquetFile, unless_damaged};
use crate::records::{CATALOG, Catalog, Census, LEDGER, Layout, Ledger, State, WORK};
use crate::views;
use edgarmill_extract::row;
use edgarmill_extract::rows::{CompactString, Confidence, Date, FilingRow, Method, Row, Severity};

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
    /// For each table that is behind, the filings whose rows an older version of it holds.
    pub outdated_tables: BTreeMap<String, u64>,
    /// For each table, the filings that were never extracted for it: it is new, or `--tables` left it out.
    pub unfilled_tables: BTreeMap<String, u64>,
    pub finished_inputs: u64,
    pub tables: BTreeMap<String, TableSize>,
    /// Rows of `tables`, by method and confidence.
    pub confidence: BTreeMap<Method, BTreeMap<Confidence, u64>>,
    /// Rows of `problems`, by severity and code.
    pub problems: BTreeMap<Severity, BTreeMap<CompactString, u64>>,
    /// Whether there is published work that `finish` has not kept.
    pub needs_finish: bool,
    /// Whether the dataset was copied or moved since `views.sql` was written.
    pub views_name_another_folder: bool,
    /// Files that the index names and that are gone, by their path in the dataset.
    pub missing_files: Vec<String>,
    /// Files that are not as they were written, or that hold other filings than the index says.
    pub damaged_files: Vec<String>,
    /// Files among the tables that the index does not name, and that engines would read all the same.
    pub unknown_files: Vec<String>,
    /// Records under `_edgarmill` that are gone or damaged. Nothing else is counted while there are any.
    pub lost_records: Vec<String>,
    /// Whether every file was read to its end.
    pub is_verified: bool,
    /// Files of format 1, in which a changed value can go unseen.
    pub files_without_checksum: u64,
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
    /// `layouts` are this build's, for telling what an older extractor wrote. Reads only the files' footers.
    pub fn status(&self, layouts: &[Layout]) -> Result<Status> {
        self.examine(layouts, Depth::Footer)
    }

    /// As [`Self::status`], and reads each file against its checksum.
    pub fn verify(&self, layouts: &[Layout]) -> Result<Status> {
        self.examine(layouts, Depth::Bytes)
    }

    fn examine(&self, layouts: &[Layout], depth: Depth) -> Result<Status> {
        let layout = layouts.iter().find(|layout| layout.kind == self.format.kind);
        layout.map(|layout| self.format.growth(layout, &self.location())).transpose()?;
        let mut status = Status { location: self.location(), format_version: self.format.version, ..Status::default() };
        let Some(catalog) = unless_damaged(|| Catalog::load(&self.store))? else {
            return Ok(Status { lost_records: vec![CATALOG.into()], ..status });
        };
        let Some(ledger) = unless_damaged(|| self.ledger())? else {
            return Ok(Status { lost_records: vec![LEDGER.into()], ..status });
        };
        status.needs_finish = catalog.is_partial_copy
            || !self.format.growing.is_empty()
            || !catalog.edits.is_empty()
            || !self.store.list(WORK)?.is_empty();
        status.lost_records = self.lost_segments(&catalog, depth)?;
        if catalog.lost_entries > 0 || !status.needs_finish && catalog.index.entries() < ledger.indexed {
            status.lost_records.push(CATALOG.into());
        }
        if !status.lost_records.is_empty() {
            return Ok(status);
        }
        status.count_inputs(&ledger);
        status.views_name_another_folder = views::names_another_folder(&self.store)?;
        status.completeness = self.completeness(&ledger)?;

        let censuses = catalog.index.censuses(&self.store)?;
        let filings = self.format.position(FilingRow::TABLE).unwrap_or_default();
        censuses.iter().for_each(|census| status.count_filings(census, filings, &ledger.waived));
        status.damaged_filings.sort();
        layout.inspect(|layout| status.count_versions(layout, &censuses));

        status.tables = self.format.tables.iter().map(|table| (table.clone(), TableSize::default())).collect();
        let shared = Mutex::new(status);
        let survey =
            self.survey(&catalog, &censuses, &ledger, depth, |table, file| count_file(&shared, table, file))?;
        let mut status = Status { is_verified: depth == Depth::Bytes, ..shared.into_inner() };
        // Until its edits are made, the index runs ahead of the files.
        if !status.needs_finish {
            (status.missing_files, status.damaged_files) = (survey.missing, survey.damaged);
            status.unknown_files = survey.unknown;
        }
        status.is_whole = !status.needs_finish && status.lacks().iter().all(|(_, names)| names.is_empty());
        Ok(status)
    }
}

fn count_file(status: &Mutex<Status>, table: &str, file: &ParquetFile) -> Result<()> {
    let rated: Vec<Rated> = if table == Rated::TABLE { file.all_rows()? } else { Vec::new() };
    let coded: Vec<Coded> = if table == Coded::TABLE { file.all_rows()? } else { Vec::new() };
    let mut status = status.lock();
    for row in rated {
        *status.confidence.entry(row.method).or_default().entry(row.confidence).or_default() += 1;
    }
    for row in coded {
        *status.problems.entry(row.severity).or_default().entry(row.code).or_default() += 1;
    }
    status.files_without_checksum += u64::from(!file.has_checksum());
    let size = status.tables.entry(table.into()).or_default();
    size.rows += file.groups().iter().map(|group| group.num_rows().cast_unsigned()).sum::<u64>();
    size.files += 1;
    size.bytes += file.size();
    Ok(())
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
        self.missing_shards = ledger.missing_shards();
    }

    fn count_versions(&mut self, layout: &Layout, censuses: &[Census]) {
        for place in layout.extracted().places() {
            let (mut held, mut behind) = (0, 0);
            for (group, count) in censuses.iter().flat_map(|it| &it.groups).filter(|it| it.0.tables.contains(place)) {
                held += *count as u64;
                behind += if layout.changed_since(group.extractor).contains(place) { *count as u64 } else { 0 };
            }
            let name = || layout.tables[place].name.to_owned();
            self.outdated_filings = self.outdated_filings.max(behind);
            self.outdated_tables.extend((behind > 0).then(|| (name(), behind)));
            self.unfilled_tables.extend((held < self.filings).then(|| (name(), self.filings - held)));
        }
    }

    /// A filing counts by the copy that stands in `filings`, which is at `place`.
    fn count_filings(&mut self, census: &Census, place: usize, waived: &BTreeSet<String>) {
        let standing = census.groups.iter().filter(|(group, _)| group.tables.contains(place));
        self.filings += standing.map(|(_, count)| *count as u64).sum::<u64>();
        self.first_filed = self.first_filed.into_iter().chain(census.first_filed).min();
        self.last_filed = self.last_filed.max(census.last_filed);
        let damaged =
            census.damaged.iter().filter(|(it, tables)| tables.contains(place) && !waived.contains(it.as_str()));
        self.damaged_filings.extend(damaged.map(|(accession, _)| accession.clone()));
    }

    /// Each kind of thing that keeps the dataset from being whole, with the names of those that do.
    pub fn lacks(&self) -> [(&'static str, Vec<String>); 10] {
        [
            ("Lost records, which `edgarmill repair` rebuilds", self.lost_records.clone()),
            ("Files that are gone, which `edgarmill repair` redoes", self.missing_files.clone()),
            ("Damaged files, which `edgarmill repair` redoes", self.damaged_files.clone()),
            ("Unknown files, which `edgarmill repair` sets aside", self.unknown_files.clone()),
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
