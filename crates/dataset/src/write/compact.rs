//! Copies a dataset into few, large files that are sorted by company, in bounded memory.
//!
//! The index is sorted first, which gives each filing of a year its place. Each table's rows then follow that order.

use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::sort_table::{FILINGS_PER_FILE, Order, TableCopy, go_on};
use crate::dataset::{Dataset, Session};
use crate::files::{MergeSort, ParquetFile};
use crate::records::{CATALOG, Catalog, Entry, Format, Layout, PLACEHOLDER, WORK, by_year_bucket, file_name, year_of};
use edgarmill_extract::rows::{Company, Row};

/// Each thread sorts about this many bytes of rows at a time.
const BIN_BYTES: usize = 48 << 20;
/// The order of this many filings takes under 100 MB. A year of EDGAR has fewer; a larger one is copied in passes.
const FILINGS_PER_PASS: u32 = 30 * FILINGS_PER_FILE;

impl Dataset {
    /// The copy is a dataset like any other, and runs can add to it.
    pub fn compact(&self, out: &str, layout: &Layout, stop: &AtomicBool) -> Result<Dataset> {
        self.compact_in_bins(out, layout, stop, BIN_BYTES)
    }

    /// As [`Self::compact`], sorting at most `bin_bytes` in memory at a time.
    pub fn compact_in_bins(&self, out: &str, layout: &Layout, stop: &AtomicBool, bin_bytes: usize) -> Result<Dataset> {
        let _held = self.lock()?;
        let catalog = Catalog::load(&self.store)?;
        let is_finished = !catalog.is_partial_copy && catalog.edits.is_empty() && self.store.list(WORK)?.is_empty();
        ensure!(is_finished, "{} has unsettled work; run `edgarmill finish` on it first", self.location());
        ensure!(self.format == Format::of(layout), "{} was written with other columns", self.location());
        self.ensure_sound(&catalog)?;
        let target = begin_copy(self, out, layout)?;

        let mut entries = MergeSort::new(target.staging.folder.path().into(), |a: &Entry, b| rank(a).cmp(&rank(b)));
        for file in catalog.index.files() {
            go_on(stop)?;
            entries.extend(ParquetFile::open_existing(&self.store, file)?.all_rows()?)?;
        }
        let (mut copy, mut order, mut placed) = (Catalog::default(), Order::default(), Vec::new());
        while let Some(entry) = entries.pop()? {
            if year_of(entry.filed) != order.year {
                order = Order::starting_at(year_of(entry.filed), 0);
            }
            placed.push(order.push(entry));
            let ends_year = entries.peek().is_none_or(|next| year_of(next.filed) != order.year);
            if ends_year || order.next_slot().is_multiple_of(FILINGS_PER_FILE) {
                for (bucket, entries) in by_year_bucket(std::mem::take(&mut placed)) {
                    copy.index.add(&target.staging, &bucket, entries)?;
                }
            }
            if ends_year || order.next_slot().is_multiple_of(FILINGS_PER_PASS) {
                self.format.tables.par_iter().map(String::as_str).enumerate().with_max_len(1).try_for_each(
                    |table| TableCopy { source: self, target: &target, order: &order, table, bin_bytes, stop }.run(),
                )?;
                order = Order::starting_at(order.year, order.next_slot());
            }
        }
        let companies = self.format.position(Company::TABLE).map_or(Ok(Vec::new()), |_| self.companies())?;
        if !companies.is_empty() {
            target.dataset.write_companies(&companies)?;
        }
        target.save_ledger(&self.ledger()?)?;
        target.drop_replaced_segments(&copy)?;
        target.dataset.write_views()?;
        target.store().sync()?;
        self.copy_lists(&target.dataset)?;
        target.commit(CATALOG, &copy)?;
        target.dataset.compare_lists()?;
        Ok(target.dataset.clone())
    }
}

/// Takes a new dataset, or the remains of a copy that was cut short.
fn begin_copy(source: &Dataset, out: &str, layout: &Layout) -> Result<Session> {
    let copy = Dataset::create(out, layout)?;
    ensure!(copy.location() != source.location(), "the copy needs a folder of its own");
    let target = copy.lock()?;
    let is_remains = Catalog::load(&copy.store)?.is_partial_copy;
    ensure!(is_remains || copy.ledger()?.inputs.is_empty(), "{out} already holds a dataset; choose a new folder");
    target.commit(CATALOG, &Catalog { is_partial_copy: true, ..Catalog::default() })?;
    for table in &copy.format.tables {
        let placeholder = file_name(table, 0, PLACEHOLDER);
        let files = copy.store.table_files(table)?;
        files.iter().filter(|name| **name != placeholder).try_for_each(|name| copy.store.delete(name))?;
    }
    Ok(target)
}

fn rank(entry: &Entry) -> impl Ord {
    (year_of(entry.filed), entry.cik, entry.filed, &entry.accession, &entry.content_hash)
}
