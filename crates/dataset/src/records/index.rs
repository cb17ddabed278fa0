//! The index from accession and company to files. It is kept by the year in the accession, in small segments that
//! are replaced and never changed, so that a night's filings meet only a little of it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::census::{Census, Counted};
use super::entry::Entry;
use crate::columns::TableSchema;
use crate::files::{ParquetFile, Staging, open_intact};
use crate::storage::{Store, unique_name};
use edgarmill_extract::row;
use edgarmill_extract::rows::{CompactString, Row};

pub const INDEX_FOLDER: &str = "_edgarmill/index";
/// The bucket of filings with no known accession, which get one made from their content: `unknown-` and a hash.
pub const SYNTHETIC_ACCESSIONS: &str = "stand-ins";
/// A segment is rewritten whole when one of its entries changes, so it is kept small.
const SEGMENT_ENTRIES: usize = 25_000;

row! {
    table = "index", key = [];
    pub struct ByAccession {
        pub accession: CompactString,
    }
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
    /// Format 1 has none.
    census: Option<Census>,
}

impl Index {
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.year_buckets.values().flatten().map(|segment| segment.file.as_str())
    }

    pub fn files_of(&self, bucket: &str) -> impl Iterator<Item = &str> {
        self.year_buckets.get(bucket).into_iter().flatten().map(|segment| segment.file.as_str())
    }

    /// The census of each segment.
    pub fn censuses(&self, store: &Store) -> Result<Vec<Census>> {
        let count = |segment: &Segment| match &segment.census {
            Some(census) => Ok(census.clone()),
            None => Ok(Census::of(ParquetFile::open_existing(store, &segment.file)?.all_rows::<Counted>()?)),
        };
        self.year_buckets.values().flatten().collect::<Vec<_>>().into_par_iter().map(count).collect()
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
        self.find_all(store, &[accession])
    }

    /// The entries of several accessions, in one pass over their years.
    pub fn find_all<R: Row + Send>(&self, store: &Store, accessions: &[&str]) -> Result<Vec<R>> {
        let wanted: BTreeSet<&str> = accessions.iter().copied().collect();
        let buckets: BTreeSet<&str> = wanted.iter().map(|accession| year_bucket(accession)).collect();
        let files = buckets.into_iter().flat_map(|bucket| self.files_of(bucket));
        select(store, files.collect(), |entry: &ByAccession| wanted.contains(entry.accession.as_str()))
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
    let file = format!("{INDEX_FOLDER}/{}.parquet", unique_name());
    staging.store.add(&staging.rows(&TableSchema::bare::<Entry>(), &entries)?, &file)?;
    Ok(Some(Segment { file, entries: entries.len(), census: Some(Census::of(entries.into_iter().map(Counted::from))) }))
}

/// Sorts entries into their year buckets.
pub fn by_year_bucket(entries: Vec<Entry>) -> BTreeMap<CompactString, Vec<Entry>> {
    let mut year_buckets: BTreeMap<CompactString, Vec<Entry>> = BTreeMap::new();
    entries
        .into_iter()
        .for_each(|entry| year_buckets.entry(year_bucket(&entry.accession).into()).or_default().push(entry));
    year_buckets
}
