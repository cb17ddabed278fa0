//! What a run makes of each filing. `run` and `audit` differ in nothing else.

use std::mem::take;

use crate::dataset::{Layout, Rows, TableSchema};
use crate::extract::extract;
use crate::rows::{Company, Filing, FilingRow, Key, Problem, Row, TableName, TableVisitor};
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

impl Filings {
    /// The kind of its datasets.
    pub const KIND: &str = "run";
}

impl Extractor for Filings {
    fn layout(&self) -> Layout {
        let mut tables = Schemas(Vec::new());
        Filing::default().visit_tables(&mut tables);
        // The first release's layout ends with `companies`, `corrections` and `problems`. Later tables follow those.
        let mut first = tables.0;
        let later = first.split_off(TableName::Problems as usize + 1);
        first[TableName::Problems as usize] = TableSchema::bare::<Company>();
        let mut layout = later.into_iter().fold(Layout::new(Self::KIND, 1, first), |layout, it| layout.with(it, 1));
        TableName::ALL.iter().for_each(|table| layout.set_version(table.as_str(), table.version()));
        layout
    }

    fn extract(&self, stored: &Stored, wanted: &[&str]) -> Extracted {
        let wanted: Vec<TableName> = wanted.iter().filter_map(|name| name.parse().ok()).collect();
        let mut filing = extract(stored, &wanted);
        let mut extracted = Extracted::new(take(&mut filing.key), filing.about.clone(), take(&mut filing.problems));
        filing.visit_tables(&mut extracted);
        extracted
    }
}

impl TableVisitor for Extracted {
    fn table<R: Row + Send>(&mut self, rows: &mut Vec<R>) {
        self.tables.push(Box::new(take(rows)));
    }
}

struct Schemas(Vec<TableSchema>);

impl TableVisitor for Schemas {
    fn table<R: Row>(&mut self, _: &mut Vec<R>) {
        self.0.push(TableSchema::of::<R>());
    }
}
