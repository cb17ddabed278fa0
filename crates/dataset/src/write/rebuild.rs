//! Rebuilds lost records from those that are left, and from the tables themselves.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;

use super::finish::ROUND_ENTRIES;
use crate::dataset::{Dataset, Session};
use crate::files::{Depth, ParquetFile, inspect, unless_damaged};
use crate::read::query::Keyed;
use crate::records::{
    ByAccession, CATALOG, Catalog, Damage, ENTRIES, Entry, FORMAT, FORMAT_VERSION, Format, INDEX_FOLDER, LEDGER,
    Layout, Ledger, PUBLISHING, RECEIPT, Receipt, RunSettings, TableSet, WORK,
};
use crate::storage::Store;
use edgarmill_extract::row;
use edgarmill_extract::rows::{Correction, CorrectionKind, FilingRow, Key, Row, Status};

/// The rank of a header whose dialect is not known, which loses to any that is.
const UNKNOWN_DIALECT: u32 = 255;

row! {
    table = "index", key = [];
    pub struct Sourced {
        pub source: String,
        pub generation: u32,
    }
}

impl Dataset {
    /// As [`Self::open`]. If the record of the format is lost, the tables' folders show which layout it had.
    pub fn open_for_repair(location: &str, layouts: &[Layout]) -> Result<Self> {
        let store = Store::at(location)?;
        let is_lost = unless_damaged(|| store.get_json::<Format>(FORMAT))?.flatten().is_none();
        if is_lost && !store.list(INDEX_FOLDER)?.is_empty() {
            let mut formats = Vec::new();
            for format in layouts.iter().map(Format::of) {
                let listed = format.tables.iter().map(|table| store.table_files(table)).collect::<Result<Vec<_>>>()?;
                formats.push((listed.iter().filter(|files| !files.is_empty()).count(), format));
            }
            let (_, format) = formats.into_iter().max_by_key(|(present, _)| *present).context("no layout is known")?;
            let growing = (0..format.tables.len()).collect();
            store.put_json(FORMAT, &Format { version: FORMAT_VERSION, growing, ..format })?;
        }
        Self::open(location)
    }
}

impl Session {
    /// The files in the work folder that `finish` could not read.
    pub(super) fn unreadable_work(&self) -> Result<Vec<String>> {
        let (store, mut unreadable) = (self.store(), Vec::new());
        for name in store.list(WORK)? {
            let is_readable = match &name {
                it if it.ends_with(ENTRIES) => inspect(store, it, Depth::Bytes)?.intact().is_some(),
                it if it.ends_with(RECEIPT) => unless_damaged(|| store.get_json::<Receipt>(it))?.is_some(),
                it if it.ends_with(PUBLISHING) => unless_damaged(|| store.get_json::<Vec<String>>(it))?.is_some(),
                _ => true,
            };
            if !is_readable {
                // Without its list, the files of a batch that has lost its receipt are not taken for a killed run's.
                unreadable.extend(name.strip_suffix(RECEIPT).map(|batch| format!("{batch}{PUBLISHING}")));
                unreadable.push(name);
            }
        }
        Ok(unreadable)
    }

    /// Leaves a catalog and a ledger that can be read, and returns the names of the records that were lost.
    pub(super) fn rebuild_records(&self, layout: &Layout) -> Result<Vec<String>> {
        let (store, is_settled) = (self.store(), self.store().list(WORK)?.is_empty());
        let (mut catalog, mut lost) = match unless_damaged(|| Catalog::load(store))? {
            Some(catalog) => (catalog, Vec::new()),
            None => (self.catalog_from_segments()?, vec![CATALOG.to_owned()]),
        };
        self.commit(CATALOG, &catalog)?;
        let ledger = unless_damaged(|| self.dataset.ledger())?;
        let (segments, before) = (self.dataset.lost_segments(&catalog, Depth::Bytes)?, catalog.index.entries());
        catalog.index.remove_files(&segments);
        // A `finish` that was cut short has taken in more, or less, than the ledger knows of.
        let indexed = ledger.as_ref().filter(|_| !lost.is_empty() || is_settled).map_or(0, |ledger| ledger.indexed);
        catalog.lost_entries = catalog.lost_entries.max(before.max(indexed) - catalog.index.entries());
        lost.extend(segments);
        if ledger.is_none() {
            self.commit(LEDGER, &self.ledger_from_index(&catalog, layout)?)?;
            lost.push(LEDGER.into());
        }
        self.commit(CATALOG, &catalog)?;
        Ok(lost)
    }

    /// Segments that were since replaced may lie among the current ones, so all are settled as if they were new.
    fn catalog_from_segments(&self) -> Result<Catalog> {
        let mut segments = Vec::new();
        for name in self.store().list(INDEX_FOLDER)? {
            segments.extend(inspect(self.store(), &name, Depth::Bytes)?.intact().map(|_| name));
        }
        // Until all are in, the catalog says that entries are lost.
        let mut catalog = Catalog { lost_entries: usize::MAX, ..Catalog::default() };
        self.settle(segments.iter().collect(), &mut catalog, &AtomicBool::new(false))?;
        Ok(Catalog { lost_entries: 0, absorbed: Default::default(), ..catalog })
    }

    /// The index names the inputs, but not whether each was read to its end, so all of them are read again.
    fn ledger_from_index(&self, catalog: &Catalog, layout: &Layout) -> Result<Ledger> {
        let (mut ledger, mut sources) = (Ledger::default(), BTreeSet::new());
        ledger.settings = catalog.settings.clone();
        if ledger.settings.is_empty() {
            ledger.settings.push(RunSettings { tables: layout.extracted(), ..RunSettings::default() });
        }
        for segment in catalog.index.files() {
            for entry in ParquetFile::open_existing(self.store(), segment)?.all_rows::<Sourced>()? {
                ledger.generation = ledger.generation.max(entry.generation);
                sources.insert(entry.source);
            }
        }
        for name in self.store().list(WORK)?.iter().filter(|name| name.ends_with(RECEIPT)) {
            let receipt: Receipt = self.store().get_json(name)?.unwrap_or_default();
            ledger.generation = ledger.generation.max(receipt.generation);
            sources.extend(receipt.read.into_iter().map(|reading| reading.location));
        }
        ledger.mark_lost(sources);
        Ok(ledger)
    }

    /// Indexes the filings and corrections that these files hold and the index lacks, so that no last copy is set
    /// aside. What else they gave rows to is unknown, so their inputs are marked to be read again.
    pub(super) fn adopt(&self, files: &[String], is_ours: impl Fn(&str) -> bool, catalog: &mut Catalog) -> Result<()> {
        let mut found = Vec::new();
        for (at, name) in files.iter().enumerate() {
            found.extend(self.entries_in(name)?.into_iter().filter(|entry| is_ours(&entry.source)));
            if found.is_empty() || found.len() < ROUND_ENTRIES && at + 1 < files.len() {
                continue;
            }
            let accessions: FxHashSet<_> = found.iter().map(|entry| entry.accession.clone()).collect();
            let held: Vec<Entry> =
                catalog.index.select(self.store(), |entry: &ByAccession| accessions.contains(&entry.accession))?;
            let identity = |it: &Entry| (it.accession.clone(), it.notice.map(|_| it.content_hash.clone()));
            let deleted = held.iter().filter(|entry| entry.notice == Some(CorrectionKind::Deletion));
            let known: FxHashSet<_> =
                held.iter().map(identity).chain(deleted.map(|entry| (entry.accession.clone(), None))).collect();
            found.retain(|entry| !known.contains(&identity(entry)));

            let (mut ledger, before) = (self.dataset.ledger()?, catalog.index.entries());
            ledger.mark_lost(found.iter().map(|entry| entry.source.clone()));
            self.commit(LEDGER, &ledger)?;
            self.absorb(std::mem::take(&mut found), catalog)?;
            catalog.lost_entries = catalog.lost_entries.saturating_sub(catalog.index.entries().saturating_sub(before));
            self.settle(Vec::new(), catalog, &AtomicBool::new(false))?;
        }
        Ok(())
    }

    /// An entry for each row of an intact file of `filings` or `corrections`.
    fn entries_in(&self, name: &str) -> Result<Vec<Entry>> {
        let (table, rest) = name.split_once('/').unwrap_or_default();
        let part = rest.rsplit('/').next().and_then(|file| file.strip_suffix(".parquet"));
        let Some(part) = part.filter(|_| [FilingRow::TABLE, Correction::TABLE].contains(&table)) else {
            return Ok(Vec::new());
        };
        let Some(file) = inspect(self.store(), name, Depth::Bytes)?.intact() else { return Ok(Vec::new()) };
        let keys = file.all_rows::<Keyed>()?.into_iter().map(|Keyed { accession, cik, form, filed }| Key {
            accession: accession.unwrap_or_default(),
            cik,
            form,
            filed,
        });
        let mut entries: Vec<Entry> = match table {
            FilingRow::TABLE => keys.zip(file.all_rows()?).map(|(key, row)| entry_of_filing(&key, row)).collect(),
            _ => keys.zip(file.all_rows()?).map(|(key, row)| entry_of_correction(&key, row)).collect(),
        };
        for (entry, slot) in entries.iter_mut().zip(file.slots()?) {
            (entry.part, entry.slot) = (part.into(), slot);
        }
        entries.retain(|entry| entry.file(table) == name);
        for (place, table) in self.dataset.format.tables.iter().enumerate() {
            let Some(file) = inspect(self.store(), &format!("{table}/{rest}"), Depth::Footer)?.intact() else {
                continue;
            };
            let slots: FxHashSet<u32> = file.slots().into_iter().flatten().collect();
            for entry in entries.iter_mut().filter(|entry| slots.contains(&entry.slot)) {
                entry.tables = entry.tables.union(TableSet::from_iter([place]));
                entry.filled = entry.tables;
            }
        }
        Ok(entries)
    }
}

fn entry_of_filing(key: &Key, row: FilingRow) -> Entry {
    let FilingRow { company, tickers, period, content_hash, source, member, status, .. } = row;
    let damage = match status {
        Status::Ok => Damage::None,
        Status::Partial => Damage::Content,
        Status::Failed => Damage::Unreadable,
    };
    let dialect = UNKNOWN_DIALECT;
    Entry { company, tickers, period, content_hash, source, member, damage, dialect, ..Entry::for_key(key) }
}

fn entry_of_correction(key: &Key, row: Correction) -> Entry {
    Entry { source: row.source.clone(), member: row.member.clone(), ..Entry::for_correction(key, &row) }
}
