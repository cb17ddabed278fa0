//! The index from accession and company to files. It is kept by the year in the accession, in small segments that
//! are replaced and never changed, so that a night's filings meet only a little of it.

use std::collections::BTreeMap;

use anyhow::Result;
use chrono::Datelike;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::table_set::TableSet;
use crate::columns::TableSchema;
use crate::files::{ParquetFile, Staging, open_intact};
use crate::storage::{Store, unique_name};
use edgarmill_extract::rows::{CompactString, Correction, CorrectionKind, Date, Key, Row};
use edgarmill_extract::{names, row};

pub const INDEX_FOLDER: &str = "_edgarmill/index";
/// The bucket of filings with no known accession, which get one made from their content: `unknown-` and a hash.
pub const SYNTHETIC_ACCESSIONS: &str = "stand-ins";
/// A segment is rewritten whole when one of its entries changes, so it is kept small.
const SEGMENT_ENTRIES: usize = 25_000;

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

row! {
    table = "index", key = [];
    pub struct ByAccession {
        pub accession: CompactString,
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

/// The part of the index that holds an accession: `24` for `0000320193-24-000123`.
pub fn year_bucket(accession: &str) -> &str {
    let year = accession.get(10..13).and_then(|dashed| dashed.strip_prefix('-'));
    year.filter(|year| year.bytes().all(|byte| byte.is_ascii_digit())).unwrap_or(SYNTHETIC_ACCESSIONS)
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Index {
    #[serde(rename = "shelves")]
    year_buckets: BTreeMap<String, Vec<Segment>>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Segment {
    file: String,
    entries: usize,
}

impl Index {
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.year_buckets.values().flatten().map(|segment| segment.file.as_str())
    }

    pub fn files_of(&self, bucket: &str) -> impl Iterator<Item = &str> {
        self.year_buckets.get(bucket).into_iter().flatten().map(|segment| segment.file.as_str())
    }

    pub fn entries(&self) -> usize {
        self.year_buckets.values().flatten().map(|segment| segment.entries).sum()
    }

    /// Forgets these segments.
    pub fn remove_files(&mut self, files: &[String]) {
        self.year_buckets.values_mut().for_each(|segments| segments.retain(|segment| !files.contains(&segment.file)));
    }

    /// The entries that pass a test on the columns of `P`, as rows of `R`.
    pub fn select<P: Row, R: Row + Send>(&self, store: &Store, passes: impl Fn(&P) -> bool + Sync) -> Result<Vec<R>> {
        select(store, self.files().collect(), passes)
    }

    pub fn find<R: Row + Send>(&self, store: &Store, accession: &str) -> Result<Vec<R>> {
        let files = self.year_buckets.get(year_bucket(accession)).into_iter().flatten().map(|segment| &*segment.file);
        select(store, files.collect(), |entry: &ByAccession| entry.accession == accession)
    }

    /// Removes and returns the entries of a bucket that pass a test on the columns of `P`. What stays of their
    /// segments is written anew.
    pub fn take<P: Row>(&mut self, staging: &Staging, bucket: &str, passes: impl Fn(&P) -> bool) -> Result<Vec<Entry>> {
        let mut taken = Vec::new();
        let segments = self.year_buckets.entry(bucket.into()).or_default();
        for segment in std::mem::take(segments) {
            let file = open_intact(&staging.store, &segment.file)?;
            let verdicts: Vec<bool> = file.all_rows::<P>()?.iter().map(&passes).collect();
            if verdicts.contains(&true) {
                let (mut entries, mut verdicts) = (file.all_rows::<Entry>()?, verdicts.into_iter());
                taken.extend(entries.extract_if(.., |_| verdicts.next() == Some(true)));
                segments.extend(write(staging, entries)?);
            } else {
                segments.push(segment);
            }
        }
        Ok(taken)
    }

    /// Tops up the bucket's smallest segment, so that nightly runs don't leave a segment each.
    pub fn add(&mut self, staging: &Staging, bucket: &str, mut entries: Vec<Entry>) -> Result<()> {
        let segments = self.year_buckets.entry(bucket.into()).or_default();
        segments.sort_by_key(|segment| std::cmp::Reverse(segment.entries));
        if let Some(smallest) = segments.pop_if(|segment| segment.entries + entries.len() <= SEGMENT_ENTRIES) {
            entries.extend(open_intact(&staging.store, &smallest.file)?.all_rows::<Entry>()?);
        }
        while !entries.is_empty() {
            segments.extend(write(staging, entries.split_off(entries.len().saturating_sub(SEGMENT_ENTRIES)))?);
        }
        Ok(())
    }
}

fn select<P: Row, R: Row + Send>(
    store: &Store,
    files: Vec<&str>,
    passes: impl Fn(&P) -> bool + Sync,
) -> Result<Vec<R>> {
    let found = files.par_iter().map(|file| ParquetFile::open_existing(store, file)?.select(&passes));
    Ok(found.collect::<Result<Vec<Vec<R>>>>()?.into_iter().flatten().collect())
}

fn write(staging: &Staging, entries: Vec<Entry>) -> Result<Option<Segment>> {
    if entries.is_empty() {
        return Ok(None);
    }
    let segment = Segment { file: format!("{INDEX_FOLDER}/{}.parquet", unique_name()), entries: entries.len() };
    staging.store.add(&staging.rows(&TableSchema::bare::<Entry>(), &entries)?, &segment.file)?;
    Ok(Some(segment))
}

/// Sorts entries into their year buckets.
pub fn by_year_bucket(entries: Vec<Entry>) -> BTreeMap<CompactString, Vec<Entry>> {
    let mut year_buckets: BTreeMap<CompactString, Vec<Entry>> = BTreeMap::new();
    entries
        .into_iter()
        .for_each(|entry| year_buckets.entry(year_bucket(&entry.accession).into()).or_default().push(entry));
    year_buckets
}
