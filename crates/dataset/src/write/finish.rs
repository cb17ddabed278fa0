//! Settles what runs have published: takes their entries into the index, then removes duplicates and applies
//! corrections in the files that hold them.
//!
//! The catalog is the one point of commit. It names the new index together with the edits that the files still
//! need, so that wherever `finish` is killed, the next one goes on from there.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::deduplicate::{Deduplicator, Successors};
use crate::columns::TableSchema;
use crate::dataset::Session;
use crate::files::open_intact;
use crate::read::survey::INPUTS_PART;
use crate::records::{
    ByAccession, CATALOG, Catalog, ENTRIES, Entry, INDEX_FOLDER, LEDGER, Ledger, PUBLISHING, RECEIPT,
    SYNTHETIC_ACCESSIONS, WORK, by_year_bucket, file_name,
};
use crate::storage::Store;
use edgarmill_extract::rows::{CompactString, Problem, Row};

/// About how many new entries are settled at a time, which bounds memory.
pub(super) const ROUND_ENTRIES: usize = 200_000;
/// How many of the latest abandoned files each `finish` deletes again: those of a few dozen batches.
const MOST_ABANDONED: usize = 500;

impl Session {
    /// Returns false if `stop` was raised before the end.
    pub fn finish(&self, stop: &AtomicBool) -> Result<bool> {
        ensure!(self.lock.part.is_empty(), "a shard cannot finish a dataset");
        let (store, work) = (self.store(), self.remove_orphans()?);
        let mut catalog = Catalog::load(store)?;
        ensure!(!catalog.is_partial_copy, "{} is a copy that `compact` did not complete; run that again", store.root());
        // Read first, since a lost ledger is told from that of a first run by the catalog as it is now.
        let ledger = (!work.is_empty()).then(|| self.dataset.ledger()).transpose()?;
        if !self.settle(work.iter().filter(|name| name.ends_with(ENTRIES)).collect(), &mut catalog, stop)? {
            return Ok(false);
        }
        if let Some(mut ledger) = ledger {
            ledger.indexed = catalog.index.entries();
            self.save_ledger(&ledger)?;
            if catalog.settings != ledger.settings {
                catalog.settings = ledger.settings;
                self.commit(CATALOG, &catalog)?;
            }
            self.drop_replaced_segments(&catalog)?;
            self.clear_work(&work)?;
        }
        self.dataset.write_views()?;
        Ok(true)
    }

    /// Takes these files of entries into the index, and makes all edits. Returns false if `stop` was raised.
    pub(super) fn settle(&self, mut files: Vec<&String>, catalog: &mut Catalog, stop: &AtomicBool) -> Result<bool> {
        while self.apply_edits(catalog, stop)? {
            let round = next_round(self.store(), &mut files, &mut catalog.absorbed)?;
            if round.is_empty() {
                return Ok(true);
            }
            self.absorb(round, catalog)?;
        }
        Ok(false)
    }

    /// Deletes the files of batches that never left a receipt, and returns what else is in the work folder.
    pub fn remove_orphans(&self) -> Result<BTreeSet<String>> {
        let (store, mut catalog) = (self.store(), Catalog::load(self.store())?);
        let delete = |names: &[String]| {
            names.par_iter().try_for_each(|name| self.lock.check().and_then(|()| store.delete(name)))
        };
        delete(&catalog.abandoned)?;
        let mut work: BTreeSet<String> = store.list(WORK)?.into_iter().collect();
        let batches = work.iter().filter_map(|name| name.strip_suffix(PUBLISHING).or(name.strip_suffix(ENTRIES)));
        let killed: BTreeSet<&str> = batches.filter(|batch| !work.contains(&format!("{batch}{RECEIPT}"))).collect();
        if killed.is_empty() {
            return Ok(work);
        }
        let (mut files, mut records) = (Vec::new(), Vec::new());
        for batch in killed {
            files.extend(store.get_json::<Vec<String>>(&format!("{batch}{PUBLISHING}"))?.into_iter().flatten());
            records.extend([ENTRIES, RECEIPT, PUBLISHING].map(|suffix| format!("{batch}{suffix}")));
        }
        // A copy that was taken in the middle of a batch has its list, though the batch went on to count.
        let indexed = self.dataset.indexed_files(&catalog.index.censuses(store)?);
        files.retain(|name| !indexed.contains_key(name) && !catalog.edits.contains_key(name));
        if let Store::Bucket(_) = store {
            catalog.abandoned.extend(files.iter().chain(&records).cloned());
            catalog.abandoned.drain(..catalog.abandoned.len().saturating_sub(MOST_ABANDONED));
            self.commit(CATALOG, &catalog)?;
        }
        delete(&files)?;
        delete(&records)?;
        records.iter().for_each(|name| _ = work.remove(name));
        Ok(work)
    }

    /// Stops `status` from counting these days, inputs or accessions as lacking.
    pub fn waive(&self, names: &[String]) -> Result<()> {
        let mut ledger = self.dataset.ledger()?;
        ledger.waived.extend(names.iter().cloned());
        self.commit(LEDGER, &ledger)
    }

    /// Also writes the problems that belong to no filing, which last only until their input is read again.
    pub(crate) fn save_ledger(&self, ledger: &Ledger) -> Result<()> {
        let problems: Vec<Problem> = ledger.inputs.values().flat_map(|input| input.problems.clone()).collect();
        let name = file_name(Problem::TABLE, 0, INPUTS_PART);
        match problems.is_empty() {
            true => self.store().delete(&name)?,
            false => self.store().publish(&self.staging.rows(&TableSchema::of::<Problem>(), &problems)?, &name)?,
        }
        self.commit(LEDGER, ledger)
    }

    fn apply_edits(&self, catalog: &mut Catalog, stop: &AtomicBool) -> Result<bool> {
        let stopped = || stop.load(Ordering::Relaxed);
        let edits = catalog.edits.par_iter().filter(|_| !stopped());
        let applied = edits.map(|(name, edit)| {
            self.lock.check()?;
            Ok((name.clone(), edit.apply(&self.staging, name, catalog.revisions.get(name).map(String::as_str))?))
        });
        let revisions = applied.collect::<Result<Vec<_>>>()?;
        if stopped() {
            return Ok(false);
        }
        for (name, revision) in revisions {
            match revision {
                Some(revision) => catalog.revisions.insert(name, revision),
                None => catalog.revisions.remove(&name),
            };
        }
        if !std::mem::take(&mut catalog.edits).is_empty() {
            self.commit(CATALOG, catalog)?;
        }
        Ok(true)
    }

    /// Commits an index with these entries, and the edits that it calls for.
    pub(super) fn absorb(&self, round: Vec<Entry>, catalog: &mut Catalog) -> Result<()> {
        let mut deduplicator = Deduplicator::new(self);
        let successors = Successors::among(&round);
        for (bucket, mut entries) in by_year_bucket(round) {
            let accessions: FxHashSet<CompactString> = entries.iter().map(|entry| entry.accession.clone()).collect();
            entries.extend(
                catalog.index.take(&self.staging, &bucket, |old: &ByAccession| accessions.contains(&old.accession))?,
            );
            entries.sort_unstable_by(|a, b| a.accession.cmp(&b.accession));
            let mut kept = Vec::with_capacity(entries.len());
            for (_, same) in &entries.into_iter().chunk_by(|entry| entry.accession.clone()) {
                match same.exactly_one() {
                    Ok(only) => kept.push(only),
                    Err(several) => kept.extend(deduplicator.resolve(several.collect())?),
                }
            }
            catalog.index.add(&self.staging, &bucket, kept)?;
        }
        for stale in catalog.index.take(&self.staging, SYNTHETIC_ACCESSIONS, |old: &Entry| successors.replace(old))? {
            deduplicator.remove(&stale, stale.tables);
        }
        catalog.edits = deduplicator.edits;
        self.store().sync()?;
        self.commit(CATALOG, catalog)
    }

    pub(crate) fn drop_replaced_segments(&self, catalog: &Catalog) -> Result<()> {
        let (store, current) = (self.store(), catalog.index.files().collect::<FxHashSet<_>>());
        let replaced = store.list(INDEX_FOLDER)?.into_par_iter().filter(|name| !current.contains(name.as_str()));
        replaced.try_for_each(|name| store.delete(&name))
    }

    fn clear_work(&self, work: &BTreeSet<String>) -> Result<()> {
        let store = self.store();
        // Receipts go last: a list of files without its receipt would mark them as orphans.
        let (receipts, others): (Vec<_>, Vec<_>) = work.iter().partition(|name| name.ends_with(RECEIPT));
        [others, receipts].iter().try_for_each(|names| names.par_iter().try_for_each(|name| store.delete(name)))
    }
}

fn next_round(store: &Store, files: &mut Vec<&String>, absorbed: &mut BTreeMap<String, usize>) -> Result<Vec<Entry>> {
    let mut round = Vec::new();
    while let Some(&name) = files.last() {
        let (file, done) = (open_intact(store, name)?, absorbed.entry(name.clone()).or_default());
        while *done < file.groups().len() {
            if round.len() >= ROUND_ENTRIES {
                return Ok(round);
            }
            round.extend(file.rows(*done, None)?);
            *done += 1;
        }
        files.pop();
    }
    Ok(round)
}
