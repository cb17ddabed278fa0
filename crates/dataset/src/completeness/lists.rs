//! The lists that a dataset keeps, one for each quarter, and how each last compared.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::compare::{Comparison, ListedFiling, Missing, compare};
use super::quarter::Quarter;
use super::scope::Scope;
use crate::columns::TableSchema;
use crate::dataset::Dataset;
use crate::files::{ParquetFile, Staging};
use crate::records::{Index, year_bucket};
use crate::storage::unique_name;
use edgarmill_extract::rows::{CompactString, Date};

const RECORD: &str = "_edgarmill/listed.json";
const FOLDER: &str = "_edgarmill/listed";

/// One quarter's list.
#[derive(Clone, Serialize, Deserialize)]
pub struct List {
    /// Its days lie within the quarter, and end no later than `reach`.
    pub scope: Scope,
    /// Of what EDGAR served.
    pub version: String,
    /// The last day that EDGAR's list covered.
    pub reach: Date,
    file: String,
    /// Filings that the list puts in the scope and their own header doesn't, such as a Form 4 listed under its owner.
    filtered_out: BTreeSet<CompactString>,
    /// By the year in the accession, as the dataset's index is kept, so that new filings outdate only their own year's.
    pub(super) comparisons: BTreeMap<String, Comparison>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub quarters: BTreeMap<Quarter, List>,
    /// Quarters for which a job could get no list.
    pub unmeasured: BTreeSet<Quarter>,
}

/// Changes last only once they are saved.
pub struct Lists {
    dataset: Dataset,
    pub(super) record: Record,
    is_changed: bool,
}

impl Dataset {
    pub fn lists(&self) -> Result<Lists> {
        let advice = "delete that file, and run the job again to measure completeness anew";
        let bytes = self.store.get(RECORD)?;
        let record = bytes.map(|bytes| serde_json::from_slice::<Record>(&bytes)).transpose();
        let record = record.with_context(|| format!("{}: {advice}", self.store.failed("understand", RECORD)))?;
        let mut record = record.unwrap_or_default();
        if !record.quarters.is_empty() {
            // The next job gets a lost list again.
            let files = BTreeSet::from_iter(self.store.list(FOLDER)?);
            let lost = record.quarters.extract_if(.., |_, list| !files.contains(&list.file));
            record.unmeasured.extend(lost.map(|(quarter, _)| quarter));
        }
        Ok(Lists { dataset: self.clone(), record, is_changed: false })
    }

    pub(crate) fn copy_lists(&self, copy: &Dataset) -> Result<()> {
        let Lists { record, .. } = self.lists()?;
        for List { file, .. } in record.quarters.values() {
            copy.store.put(file, &self.store.get(file)?.with_context(|| self.store.failed("read", file))?)?;
        }
        Lists { dataset: copy.clone(), is_changed: !record.quarters.is_empty(), record }.save()
    }

    /// Saves every later `status` from making the comparisons that are out of date.
    pub fn compare_lists(&self) -> Result<()> {
        let mut lists = self.lists()?;
        lists.compare()?;
        lists.save()
    }
}

impl List {
    /// As of the last comparison.
    pub fn missing(&self) -> impl Iterator<Item = &Missing> {
        let missing = self.comparisons.values().flat_map(|comparison| &comparison.missing);
        missing.filter(|missing| !self.filtered_out.contains(&missing.accession))
    }
}

impl Lists {
    pub fn get(&self, quarter: Quarter) -> Option<&List> {
        self.record.quarters.get(&quarter)
    }

    /// Those of these accessions that a quarter's list wants, each with a CIK under which EDGAR serves it.
    pub fn find(&self, quarter: Quarter, accessions: &BTreeSet<String>) -> Result<Vec<(String, i64)>> {
        let may_have = |list: &&List| accessions.iter().any(|it| list.comparisons.contains_key(year_bucket(it)));
        let Some(list) = self.get(quarter).filter(may_have) else { return Ok(Vec::new()) };
        let filings: Vec<ListedFiling> = ParquetFile::open_existing(&self.dataset.store, &list.file)?.all_rows()?;
        let found = filings.into_iter().filter(|filing| accessions.contains(filing.accession.as_str()));
        Ok(found.filter_map(|filing| Some((filing.accession.into(), filing.wanted_under?))).collect())
    }

    /// Replaces a quarter's list. `filings` has a row for each line of EDGAR's, so an accession may repeat.
    pub fn put(&mut self, scope: Scope, version: String, reach: Date, mut filings: Vec<ListedFiling>) -> Result<()> {
        filings.sort_unstable_by(|a, b| (&a.accession, b.wanted_under).cmp(&(&b.accession, a.wanted_under)));
        filings.dedup_by(|later, kept| later.accession == kept.accession);
        let (store, quarter) = (&self.dataset.store, Quarter::of(scope.since));
        let file = format!("{FOLDER}/{}.parquet", unique_name());
        store.publish(&Staging::new(store, "")?.rows(&TableSchema::bare::<ListedFiling>(), &filings)?, &file)?;

        // An accession's year is not always that of its filing date: a few in each quarter are years off.
        let own_year = format!("{:02}", quarter.year() % 100);
        let buckets: BTreeSet<&str> = filings.iter().map(|filing| year_bucket(&filing.accession)).collect();
        let comparisons =
            buckets.into_iter().chain([&*own_year]).map(|it| (it.into(), Comparison::default())).collect();
        let earlier = self.record.quarters.remove(&quarter);
        let earlier = earlier.filter(|list| list.scope.has_filters_of(&scope) && list.scope.since == scope.since);
        // A header dated past the earlier scope's end may be inside this one.
        let earlier = earlier.filter(|list| list.scope.until == scope.until || list.scope.until == list.reach);
        let filtered_out = earlier.map(|list| list.filtered_out).unwrap_or_default();
        let list = List { scope, version, reach, file, filtered_out, comparisons };
        self.record.quarters.insert(quarter, list);
        self.record.unmeasured.remove(&quarter);
        self.is_changed = true;
        Ok(())
    }

    /// Notes that a quarter's list could not be had. An earlier list of it stands.
    pub fn lacks(&mut self, quarter: Quarter) {
        self.is_changed |= self.get(quarter).is_none() && self.record.unmeasured.insert(quarter);
    }

    /// Takes these missing filings off their lists, since the job's filters reject their headers.
    pub fn filter_out(&mut self, accessions: &BTreeSet<CompactString>) {
        for list in self.record.quarters.values_mut() {
            let missing = list.comparisons.values().flat_map(|comparison| &comparison.missing);
            for missing in missing.filter(|missing| accessions.contains(&missing.accession)) {
                self.is_changed |= list.filtered_out.insert(missing.accession.clone());
            }
        }
    }

    /// Compares the lists that have changed, or under which the dataset has.
    pub fn compare(&mut self) -> Result<()> {
        if self.record.quarters.is_empty() {
            return Ok(());
        }
        let buckets: BTreeSet<String> =
            self.record.quarters.values().flat_map(|list| list.comparisons.keys().cloned()).collect();
        let compared = self.dataset.with_index(|index| {
            buckets.iter().map(|bucket| self.compare_bucket(index, bucket)).collect::<Result<Vec<_>>>()
        })?;
        for (bucket, compared) in buckets.iter().zip(compared) {
            for (quarter, comparison) in compared {
                let list = self.record.quarters.entry(quarter);
                list.and_modify(|list| _ = list.comparisons.insert(bucket.clone(), comparison));
                self.is_changed = true;
            }
        }
        Ok(())
    }

    /// New comparisons for the quarters whose last is out of date.
    fn compare_bucket(&self, index: &Index, bucket: &str) -> Result<Vec<(Quarter, Comparison)>> {
        let (store, segments) = (&self.dataset.store, Vec::from_iter(index.files_of(bucket)));
        let made_from = Some(xxh3_64(segments.concat().as_bytes()));
        let is_stale = |list: &List| list.comparisons.get(bucket).is_some_and(|last| last.made_from != made_from);
        let (quarters, stale): (Vec<Quarter>, Vec<&List>) =
            self.record.quarters.iter().filter(|(_, list)| is_stale(list)).unzip();
        if stale.is_empty() {
            return Ok(Vec::new());
        }
        let lists = stale.par_iter().map(|list| {
            let mut filings: Vec<ListedFiling> = ParquetFile::open_existing(store, &list.file)?.all_rows()?;
            filings.retain(|filing| year_bucket(&filing.accession) == bucket);
            filings.shrink_to_fit();
            Ok((&list.scope, filings))
        });
        let comparisons = compare(store, &segments, &lists.collect::<Result<Vec<_>>>()?)?;
        Ok(quarters.into_iter().zip(comparisons.into_iter().map(|new| Comparison { made_from, ..new })).collect())
    }

    pub fn save(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.is_changed) {
            return Ok(());
        }
        let store = &self.dataset.store;
        store.put_json(RECORD, &self.record)?;
        let current: BTreeSet<&String> = self.record.quarters.values().map(|list| &list.file).collect();
        store.list(FOLDER)?.iter().filter(|file| !current.contains(file)).try_for_each(|file| store.delete(file))
    }
}
