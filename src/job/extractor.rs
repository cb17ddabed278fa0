//! What a run makes of each filing. `run` and `audit` differ in nothing else.

use crate::dataset::{Layout, Rows};
use crate::extract::extract;
use crate::rows::{FilingRow, Key, Problem, Row, TableName};
use crate::submission::Stored;

pub trait Extractor: Sync {
    /// The tables that it writes.
    fn layout(&self) -> Layout;

    /// Rows of tables that are not `wanted` are ignored, and so may be left out.
    fn extract(&self, stored: &Stored, wanted: &[&str]) -> Extracted;
}

/// The rows of one filing.
pub struct Extracted {
    pub key: Key,
    /// Its `status` and `content_hash` decide between two copies of the filing.
    pub about: FilingRow,
    pub problems: Vec<Problem>,
    pub(super) tables: Vec<Box<dyn Rows>>,
}

impl Extracted {
    pub fn new(key: Key, about: FilingRow, problems: Vec<Problem>) -> Self {
        Self { key, about, problems, tables: Vec::new() }
    }

    /// Adds the rows of one table.
    pub fn with<R: Row + Send>(mut self, rows: Vec<R>) -> Self {
        self.tables.push(Box::new(rows));
        self
    }
}

/// The extractor of `edgarmill run`.
pub struct Filings;

impl Extractor for Filings {
    fn layout(&self) -> Layout {
        Layout::filings()
    }

    fn extract(&self, stored: &Stored, wanted: &[&str]) -> Extracted {
        let wanted: Vec<TableName> = wanted.iter().filter_map(|name| name.parse().ok()).collect();
        let filing = extract(stored, &wanted);
        Extracted::new(filing.key, filing.about.clone(), filing.problems)
            .with(vec![filing.about])
            .with(filing.parties)
            .with(filing.documents)
            .with(filing.facts)
            .with(filing.tables)
            .with(filing.cells)
            .with(filing.sections)
            .with(filing.items)
            .with(filing.financials)
    }
}
