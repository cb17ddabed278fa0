//! Writes the rows of a batch of inputs: one file for each table and year, published together.
//!
//! A batch first lists the files it is about to publish, then publishes them, then leaves its receipt. Files that
//! are listed and have no receipt belong to a killed run, and `finish` removes them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry::{Occupied, Vacant};
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};

use anyhow::Result;
use parking_lot::Mutex;
use rayon::prelude::*;

use crate::columns::{Rows, TableBuilder, TableSchema};
use crate::dataset::Session;
use crate::files::{Piece, RowGroupEncoder, Runs, StagedFile};
use crate::records::{ENTRIES, Entry, Layout, PUBLISHING, RECEIPT, Receipt, WORK, file_name, year_of};
use crate::storage::unique_name;
use edgarmill_extract::rows::Key;

/// A row group is closed when its rows take this much memory.
const ROW_GROUP_BYTES: usize = 32 << 20;
/// When all of a batch's waiting rows take this much, a group is closed early. The limit starts low and grows with
/// what the run has written, since touching fresh memory would be much of a short run's cost.
const WAITING_BYTES: RangeInclusive<usize> = 8 << 20..=64 << 20;
const WRITTEN_PER_WAITING_BYTE: usize = 8;

/// A table's place in the layout, and a year.
type Target = (usize, i32);

/// What the batches of a run share.
pub struct Writer<'a> {
    session: &'a Session,
    /// The layout's tables, then the index entries.
    tables: Vec<(TableSchema, Arc<RowGroupEncoder>)>,
    written: AtomicUsize,
}

impl<'a> Writer<'a> {
    pub fn new(session: &'a Session, layout: &Layout) -> Result<Self> {
        let tables = layout.tables.iter().cloned().chain([TableSchema::bare::<Entry>()]);
        let tables = tables.map(|table| RowGroupEncoder::new(table.arrow.clone()).map(|encoder| (table, encoder)));
        Ok(Self { session, tables: tables.collect::<Result<_>>()?, written: AtomicUsize::new(0) })
    }

    /// Records that a run has begun.
    pub fn begin(&self, receipt: &Receipt) -> Result<()> {
        self.session.commit(&format!("{WORK}/{}{RECEIPT}", unique_name()), receipt)
    }

    pub fn batch(&'a self) -> Batch<'a> {
        Batch { writer: self, part: unique_name(), next_slot: AtomicU32::new(0), files: Mutex::default() }
    }

    fn entries_place(&self) -> usize {
        self.tables.len() - 1
    }
}

pub struct Batch<'a> {
    writer: &'a Writer<'a>,
    part: String,
    next_slot: AtomicU32,
    files: Mutex<BTreeMap<Target, OpenFile>>,
}

struct OpenFile {
    file: Arc<StagedFile>,
    waiting: Piece,
    /// How many chunks have passed since one brought it rows.
    idle: usize,
}

/// The rows that one worker has gathered for a batch.
pub struct Chunk<'a> {
    batch: &'a Batch<'a>,
    tables: BTreeMap<Target, (TableBuilder<'a>, Runs)>,
    entries: Vec<Entry>,
}

impl Chunk<'_> {
    /// Adds a filing's rows, for those tables that the entry lists.
    pub fn add(&mut self, key: &Key, entry: Entry, tables: &[Box<dyn Rows>]) {
        let declared = &self.batch.writer.tables;
        let slot = self.batch.next_slot.fetch_add(1, Ordering::Relaxed);
        for rows in tables.iter().filter(|rows| rows.count() > 0) {
            let place = declared.iter().position(|(table, _)| table.name == rows.table());
            let Some(place) = place.filter(|place| entry.tables.contains(*place)) else { continue };
            let new = || (TableBuilder::new(&declared[place].0), Runs::new());
            let (builder, runs) = self.tables.entry((place, year_of(key.filed))).or_insert_with(new);
            builder.append(key, &**rows);
            runs.push((slot, rows.count() as u32));
        }
        self.entries.push(Entry { part: self.batch.part.as_str().into(), slot, ..entry });
    }

    /// Hands the rows to the batch, and encodes any row group that they fill.
    pub fn flush(self) -> Result<()> {
        let Self { batch, tables, entries } = self;
        let place = batch.writer.entries_place();
        let entries = TableBuilder::batches(&batch.writer.tables[place].0, &Key::default(), &entries);
        let pieces = tables.into_iter().map(|(target, (builder, runs))| (target, Piece::new(builder.finish(), runs)));
        batch.add(pieces.chain([((place, 0), Piece::new(entries, Runs::new()))]).collect())?;
        while let Some((file, piece)) = batch.full_group() {
            file.write(piece)?;
        }
        Ok(())
    }
}

impl Batch<'_> {
    pub fn chunk(&self) -> Chunk<'_> {
        Chunk { batch: self, tables: BTreeMap::new(), entries: Vec::new() }
    }

    fn add(&self, pieces: Vec<(Target, Piece)>) -> Result<()> {
        let mut files = self.files.lock();
        files.values_mut().for_each(|open| open.idle += 1);
        for (target, piece) in pieces {
            let open = match files.entry(target) {
                Occupied(open) => open.into_mut(),
                Vacant(place) => {
                    let file = Arc::new(self.writer.session.staging.file(self.writer.tables[target.0].1.clone())?);
                    place.insert(OpenFile { file, waiting: Piece::default(), idle: 0 })
                }
            };
            open.waiting.extend(piece);
            open.idle = 0;
        }
        Ok(())
    }

    /// A group that is full or, to make room, one that is large and has stopped growing.
    fn full_group(&self) -> Option<(Arc<StagedFile>, Piece)> {
        let mut files = self.files.lock();
        let limit = self.writer.written.load(Ordering::Relaxed) / WRITTEN_PER_WAITING_BYTE;
        let waiting: usize = files.values().map(|open| open.waiting.bytes).sum();
        let open = if waiting >= limit.clamp(*WAITING_BYTES.start(), *WAITING_BYTES.end()) {
            files.values_mut().max_by_key(|open| open.waiting.bytes * (open.idle + 1))?
        } else {
            files.values_mut().find(|open| open.waiting.bytes >= ROW_GROUP_BYTES)?
        };
        self.writer.written.fetch_add(open.waiting.bytes, Ordering::Relaxed);
        Some((open.file.clone(), std::mem::take(&mut open.waiting)))
    }

    /// Publishes the files, and last the receipt that makes them count.
    pub fn commit(self, receipt: &Receipt) -> Result<()> {
        let (writer, work) = (self.writer, format!("{WORK}/{}", self.part));
        let name = |(place, year): Target| match place == writer.entries_place() {
            true => format!("{work}{ENTRIES}"),
            false => file_name(writer.tables[place].0.name, year, &self.part),
        };
        let files = std::mem::take(&mut *self.files.lock());
        let names: Vec<String> = files.keys().copied().map(name).collect();
        writer.session.commit(&format!("{work}{PUBLISHING}"), &names)?;
        let closed = files.into_values().collect::<Vec<_>>().into_par_iter().with_max_len(1).map(|open| {
            open.file.write(open.waiting)?;
            Ok(open.file.close()?.to_owned())
        });
        let (closed, store) = (closed.collect::<Result<Vec<_>>>()?, writer.session.store());
        // The bytes reach the disk before their names do, and the names before the receipt.
        store.sync()?;
        closed
            .par_iter()
            .zip(&names)
            .try_for_each(|(staged, name)| writer.session.lock.check().and_then(|()| store.add(staged, name)))?;
        store.sync()?;
        writer.session.published.lock().insert(self.part);
        writer.session.commit(&format!("{work}{RECEIPT}"), receipt)
    }
}
