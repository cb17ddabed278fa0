//! Settles what runs have published: takes their entries into the index, then removes duplicates and applies
//! corrections in the files that hold them.
//!
//! The catalog is the one point of commit. It names the new index together with the edits that the files still
//! need, so that wherever `finish` is killed, the next one goes on from there.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::batch::{ENTRIES, PUBLISHING};
use super::deduplicate::{Deduplicator, Successors};
use crate::columns::TableSchema;
use crate::dataset::Session;
use crate::files::ParquetFile;
use crate::records::{
    ByAccession, CATALOG, Catalog, Entry, INDEX_FOLDER, LEDGER, Ledger, RECEIPT, SYNTHETIC_ACCESSIONS, WORK,
    by_year_bucket, file_name,
};
use crate::storage::Store;
use edgarmill_extract::rows::{CompactString, Correction, Problem, Row};

/// About how many new entries are settled at a time, which bounds memory.
const ROUND_ENTRIES: usize = 200_000;

impl Session {
    /// Returns false if `stop` was raised before the end.
    pub fn finish(&self, stop: &AtomicBool) -> Result<bool> {
        ensure!(self.lock.part.is_empty(), "a shard cannot finish a dataset");
        let (store, mut catalog) = (self.store(), Catalog::load(self.store())?);
        ensure!(!catalog.is_partial_copy, "{} is a copy that `compact` did not complete; run that again", store.root());
        let work = self.remove_orphans()?;
        let mut entries: Vec<&String> = work.iter().filter(|name| name.ends_with(ENTRIES)).collect();
        catalog.absorbed.retain(|name, _| work.contains(name));
        loop {
            if !self.apply_edits(&mut catalog, stop)? {
                return Ok(false);
            }
            let round = next_round(store, &mut entries, &mut catalog.absorbed)?;
            if round.is_empty() {
                break;
            }
            self.absorb(round, &mut catalog)?;
            store.sync()?;
            self.commit(CATALOG, &catalog)?;
        }
        if !work.is_empty() {
            self.save_ledger(&Ledger::load(store)?)?;
            self.drop_replaced_segments(&catalog)?;
            self.clear_work(&work)?;
        }
        self.dataset.write_views()?;
        Ok(true)
    }

    /// Deletes the files of batches that never left a receipt, and returns what else is in the work folder.
    pub fn remove_orphans(&self) -> Result<BTreeSet<String>> {
        let store = self.store();
        let mut work: BTreeSet<String> = store.list(WORK)?.into_iter().collect();
        let is_orphan = |name: &&String| {
            name.strip_suffix(PUBLISHING).is_some_and(|batch| !work.contains(&format!("{batch}{RECEIPT}")))
        };
        for list in work.iter().filter(is_orphan).cloned().collect::<Vec<_>>() {
            for name in store.get_json::<Vec<String>>(&list)?.into_iter().flatten().chain([list]) {
                store.delete(&name)?;
                work.remove(&name);
            }
        }
        Ok(work)
    }

    /// Stops `status` from counting these days, inputs or accessions as lacking.
    pub fn waive(&self, names: &[String]) -> Result<()> {
        let mut ledger = Ledger::load(self.store())?;
        ledger.waived.extend(names.iter().cloned());
        self.commit(LEDGER, &ledger)
    }

    /// Also writes the problems that belong to no filing, which last only until their input is read again.
    pub(crate) fn save_ledger(&self, ledger: &Ledger) -> Result<()> {
        let problems: Vec<Problem> = ledger.inputs.values().flat_map(|input| input.problems.clone()).collect();
        let name = file_name(Problem::TABLE, 0, "inputs");
        match problems.is_empty() {
            true => self.store().delete(&name)?,
            false => self.store().publish(&self.staging.rows(&TableSchema::of::<Problem>(), &problems)?, &name)?,
        }
        self.commit(LEDGER, ledger)
    }

    fn apply_edits(&self, catalog: &mut Catalog, stop: &AtomicBool) -> Result<bool> {
        let stopped = || stop.load(Ordering::Relaxed);
        let edits = catalog.edits.par_iter().filter(|_| !stopped());
        edits.try_for_each(|(name, edit)| self.lock.check().and_then(|()| edit.apply(&self.staging, name)))?;
        if stopped() {
            return Ok(false);
        }
        if !std::mem::take(&mut catalog.edits).is_empty() {
            self.commit(CATALOG, catalog)?;
        }
        Ok(true)
    }

    fn absorb(&self, round: Vec<Entry>, catalog: &mut Catalog) -> Result<()> {
        let mut deduplicator = Deduplicator { tables: &self.dataset.format.tables, edits: BTreeMap::new() };
        let mut corrections = Corrections { store: self.store(), files: FxHashMap::default() };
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
                    Err(several) => kept.extend(deduplicator.resolve(several.collect(), |it| corrections.of(it))?),
                }
            }
            catalog.index.add(&self.staging, &bucket, kept)?;
        }
        for stale in catalog.index.take(&self.staging, SYNTHETIC_ACCESSIONS, |old: &Entry| successors.replace(old))? {
            deduplicator.remove(&stale, stale.tables);
        }
        catalog.edits = deduplicator.edits;
        Ok(())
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

/// The rows of `corrections`, by file and slot. Each file is read once.
struct Corrections<'a> {
    store: &'a Store,
    files: FxHashMap<String, FxHashMap<u32, Correction>>,
}

impl Corrections<'_> {
    fn of(&mut self, correction: &Entry) -> Result<Correction> {
        let name = correction.file(Correction::TABLE);
        if !self.files.contains_key(&name) {
            let file = ParquetFile::open_existing(self.store, &name)?;
            let slots = file.runs()?.into_iter().flatten().map(|run| run.slot);
            self.files.insert(name.clone(), slots.zip(file.all_rows()?).collect());
        }
        let row = self.files[&name].get(&correction.slot).cloned();
        row.with_context(|| format!("{name} has lost the correction of {}", correction.accession))
    }
}

fn next_round(store: &Store, files: &mut Vec<&String>, absorbed: &mut BTreeMap<String, usize>) -> Result<Vec<Entry>> {
    let mut round = Vec::new();
    while let Some(&name) = files.last() {
        let (file, done) = (ParquetFile::open_existing(store, name)?, absorbed.entry(name.clone()).or_default());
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
