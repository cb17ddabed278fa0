//! One entry of the index, and the names of the files that it leads to.

use chrono::Datelike;
use xxhash_rust::xxh3::xxh3_128;

use super::table_set::TableSet;
use edgarmill_extract::rows::{CompactString, Correction, CorrectionKind, Date, Key};
use edgarmill_extract::{names, row};

row! {
    table = "index", key = ["part", "slot"];
    /// One copy of a filing, or one correction or deletion, and where its rows are.
    pub struct Entry {
        pub accession: CompactString,
        pub cik: Option<i64>,
        pub form: Option<CompactString>,
        pub filed: Option<Date>,
        pub company: Option<String>,
        pub tickers: Vec<String>,
        pub period: Option<Date>,
        /// Whether it is a correction or a deletion; null for a filing. Its name is that of the stored column.
        pub notice: Option<CorrectionKind>,
        /// The name of its files, the same in each table.
        pub part: CompactString,
        /// Its number within the part.
        pub slot: u32,
        /// The tables for which this is the accession's chosen copy, even where it has no rows.
        pub tables: TableSet,
        /// The tables in which its reading gave rows.
        pub filled: TableSet,
        pub damage: Damage,
        /// The rank of its header's dialect.
        pub dialect: u32,
        /// Of a filing's stored bytes, or of what a correction says.
        pub content_hash: String,
        pub source: String,
        pub member: Option<String>,
        /// A hash of its source's version.
        pub source_version: u64,
        /// The number of the run that read it.
        pub generation: u32,
        pub extractor: u32,
        /// Whether a copy from another source was dropped as its duplicate.
        pub stands_for_others: bool,
    }
}

names! {
    /// From the best copy of a filing to the worst.
    pub enum Damage {
        None = "none",
        /// An extractor lost something.
        Content = "content",
        /// The bytes are not all there.
        Envelope = "envelope",
        Unreadable = "unreadable",
    }
}

impl Entry {
    pub fn for_key(key: &Key) -> Self {
        let form = key.form.as_deref().map(CompactString::from);
        Self { accession: key.accession.as_str().into(), cik: key.cik, form, filed: key.filed, ..Self::default() }
    }

    /// Two corrections that say the same get the same hash, wherever they were read.
    pub fn for_correction(key: &Key, correction: &Correction) -> Self {
        let said = Correction { source: String::new(), member: None, ..correction.clone() };
        let hash = xxh3_128(&serde_json::to_vec(&(key, said)).expect("rows are plain data"));
        Self { notice: Some(correction.kind), content_hash: format!("{hash:032x}"), ..Self::for_key(key) }
    }

    pub fn key(&self) -> Key {
        let form = self.form.as_deref().map(String::from);
        Key { accession: self.accession.to_string(), cik: self.cik, form, filed: self.filed }
    }

    /// The file that holds its rows of a table, if it has any.
    pub fn file(&self, table: &str) -> String {
        file_name(table, year_of(self.filed), &self.part)
    }
}

pub fn file_name(table: &str, year: i32, part: &str) -> String {
    format!("{table}/year={year}/{part}.parquet")
}

pub fn year_of(filed: Option<Date>) -> i32 {
    filed.map_or(0, |filed| filed.year().max(0))
}
