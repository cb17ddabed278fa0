//! Copies a dataset into few, large files that are sorted by company, in bounded memory.
//!
//! The index gives each filing of a year its place. A table's rows are then dealt into bins of consecutive places,
//! through a temporary file, and each bin is sorted in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};
use arrow_array::{Array, RecordBatch};
use bytes::Bytes;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_reader::ParquetRecordBatchReader;
use parquet::basic::Compression;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::dataset::{Dataset, Session};
use crate::files::{BATCH_ROWS, ParquetFile, Piece, RowGroupEncoder, Runs, StagedFile, slice};
use crate::records::{CATALOG, Catalog, Entry, Format, Layout, PLACEHOLDER, WORK, by_year_bucket, file_name, year_of};
use edgarmill_extract::row;
use edgarmill_extract::rows::{Company, Date, Row};

/// Keeps a year to a dozen files or so for each table, which engines can read side by side.
const FILINGS_PER_FILE: u32 = 50_000;
/// Rows are sorted about this many bytes at a time.
const BIN_BYTES: usize = 96 << 20;
/// A query for one company reads whole row groups, so a table's year is cut into at least this many.
const FEWEST_ROW_GROUPS: usize = 64;
/// In memory. Below this range a group's metadata and dictionaries cost more than skipping it saves.
const ROW_GROUP_BYTES: Range<usize> = 256 << 10..4 << 20;
/// A guess at what a row takes in memory beyond its encoded size, which leaves out repeated text.
const ROW_OVERHEAD_BYTES: usize = 256;
const STOPPED: &str = "stopped; the copy is incomplete, and the same command starts it again";

row! {
    table = "index", key = [];
    pub struct ByFiled {
        pub filed: Option<Date>,
    }
}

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

        let mut years = BTreeSet::new();
        for file in catalog.index.files() {
            let entries = ParquetFile::open_existing(&self.store, file)?.all_rows::<ByFiled>()?;
            years.extend(entries.iter().map(|entry| year_of(entry.filed)));
        }
        let mut copy = Catalog::default();
        for year in years {
            let mut entries: Vec<Entry> =
                catalog.index.select(&self.store, |entry: &ByFiled| year_of(entry.filed) == year)?;
            entries.sort_by(|a, b| {
                (a.cik, a.filed, &a.accession, &a.content_hash).cmp(&(b.cik, b.filed, &b.accession, &b.content_hash))
            });
            let sorter = Sorter { source: self, target: &target, year, entries: &entries, stop };
            let tables = self.format.tables.par_iter().enumerate();
            tables.try_for_each(|(place, table)| sorter.copy(place, table, bin_bytes))?;
            let placed =
                entries.into_iter().zip(0..).map(|(entry, slot)| Entry { part: part_of(slot).into(), slot, ..entry });
            for (bucket, entries) in by_year_bucket(placed.collect()) {
                copy.index.add(&target.staging, &bucket, entries)?;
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

fn part_of(place: u32) -> String {
    format!("sorted{:04}", place / FILINGS_PER_FILE)
}

/// Copies the tables of one year.
struct Sorter<'a> {
    source: &'a Dataset,
    target: &'a Session,
    year: i32,
    /// In their new order. An entry's place here is its new slot.
    entries: &'a [Entry],
    stop: &'a AtomicBool,
}

/// One filing's rows, with its new slot.
type Placed = (u32, Vec<RecordBatch>);

impl Sorter<'_> {
    fn copy(&self, place: usize, table: &str, bin_bytes: usize) -> Result<()> {
        let mut files: BTreeMap<String, FxHashMap<u32, u32>> = BTreeMap::new();
        for (entry, new) in self.entries.iter().zip(0..).filter(|(entry, _)| entry.tables.contains(place)) {
            files.entry(entry.file(table)).or_default().insert(entry.slot, new);
        }
        let ends = self.ends(&files)?;
        let mut spill =
            Spill { file: tempfile::tempfile_in(self.target.staging.folder.path())?, bins: BTreeMap::new() };
        let (mut waiting, mut waiting_bytes) = (BTreeMap::<u32, Vec<Placed>>::new(), 0);
        for (name, slots) in &files {
            let Some(file) = ParquetFile::open(&self.source.store, name)? else { continue };
            for (group, runs) in file.runs()?.into_iter().enumerate() {
                ensure!(!self.stop.load(Ordering::Relaxed), STOPPED);
                if waiting_bytes > bin_bytes {
                    std::mem::take(&mut waiting).into_iter().try_for_each(|(bin, filings)| spill.put(bin, filings))?;
                    waiting_bytes = 0;
                }
                let batches = file.batches(group, None)?;
                waiting_bytes += batches.iter().map(RecordBatch::get_array_memory_size).sum::<usize>();
                for (new, run) in runs.into_iter().filter_map(|run| Some((*slots.get(&run.slot)?, run))) {
                    let bin = (ends[new as usize] / bin_bytes) as u32;
                    waiting.entry(bin).or_default().push((new, slice(&batches, run.rows)));
                }
            }
        }
        let even_share = ends.last().map_or(0, |bytes| bytes / FEWEST_ROW_GROUPS);
        let group_bytes = even_share.clamp(ROW_GROUP_BYTES.start, ROW_GROUP_BYTES.end);
        let mut output = Output { sorter: self, table, group_bytes, file: None, group: Piece::default() };
        for bin in spill.bins.keys().chain(waiting.keys()).copied().collect::<BTreeSet<_>>() {
            ensure!(!self.stop.load(Ordering::Relaxed), STOPPED);
            let mut filings = spill.take(bin)?;
            filings.extend(waiting.remove(&bin).unwrap_or_default());
            filings.sort_by_key(|(slot, _)| *slot);
            filings.into_iter().try_for_each(|filing| output.push(filing))?;
        }
        output.close_file()
    }

    /// The bytes of the sorted rows up to the end of each new slot, as the files' footers suggest.
    fn ends(&self, files: &BTreeMap<String, FxHashMap<u32, u32>>) -> Result<Vec<usize>> {
        let mut sizes = vec![0; self.entries.len()];
        for (name, slots) in files {
            let Some(file) = ParquetFile::open(&self.source.store, name)? else { continue };
            for (group, runs) in file.groups().iter().zip(file.runs()?) {
                let row_bytes = ROW_OVERHEAD_BYTES + (group.total_byte_size() / group.num_rows().max(1)) as usize;
                for (new, run) in runs.iter().filter_map(|run| Some((*slots.get(&run.slot)?, run))) {
                    sizes[new as usize] = run.rows.len() * row_bytes;
                }
            }
        }
        let ends = sizes.into_iter().scan(0, |end, size| {
            *end += size;
            Some(*end)
        });
        Ok(ends.collect())
    }
}

/// Rows set aside on disk. Each deposit is a small Parquet file within one temporary file.
struct Spill {
    file: File,
    bins: BTreeMap<u32, Vec<(Range<u64>, Runs)>>,
}

impl Spill {
    fn put(&mut self, bin: u32, filings: Vec<Placed>) -> Result<()> {
        let Some(first) = filings.iter().flat_map(|(_, batches)| batches).next() else { return Ok(()) };
        let start = self.file.seek(SeekFrom::End(0))?;
        let properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(Default::default()))
            .set_statistics_enabled(EnabledStatistics::None);
        let mut writer = ArrowWriter::try_new(&self.file, first.schema(), Some(properties.build()))?;
        filings.iter().flat_map(|(_, batches)| batches).try_for_each(|batch| writer.write(batch))?;
        writer.close()?;
        let runs = filings.iter().map(|(slot, batches)| (*slot, row_count(batches))).collect();
        self.bins.entry(bin).or_default().push((start..self.file.stream_position()?, runs));
        Ok(())
    }

    fn take(&mut self, bin: u32) -> Result<Vec<Placed>> {
        let mut filings = Vec::new();
        for (range, runs) in self.bins.remove(&bin).unwrap_or_default() {
            let mut bytes = vec![0; (range.end - range.start) as usize];
            self.file.seek(SeekFrom::Start(range.start))?;
            self.file.read_exact(&mut bytes)?;
            let reader = ParquetRecordBatchReader::try_new(Bytes::from(bytes), BATCH_ROWS)?;
            let (batches, mut end) = (reader.collect::<Result<Vec<_>, _>>()?, 0);
            for (slot, rows) in runs {
                filings.push((slot, slice(&batches, end..end + rows as usize)));
                end += rows as usize;
            }
        }
        Ok(filings)
    }
}

/// Writes sorted filings to one file after another.
struct Output<'a> {
    sorter: &'a Sorter<'a>,
    table: &'a str,
    /// What a row group that several companies share may hold.
    group_bytes: usize,
    file: Option<(String, StagedFile)>,
    group: Piece,
}

impl Output<'_> {
    fn push(&mut self, (slot, batches): Placed) -> Result<()> {
        let Some(first) = batches.first() else { return Ok(()) };
        let name = file_name(self.table, self.sorter.year, &part_of(slot));
        if self.file.as_ref().is_none_or(|(open, _)| *open != name) {
            self.close_file()?;
            self.file = Some((name, self.sorter.target.staging.file(RowGroupEncoder::new(first.schema())?)?));
        }
        let runs = vec![(slot, row_count(&batches))];
        let bytes =
            batches.iter().flat_map(RecordBatch::columns).map(|column| column.to_data().get_slice_memory_size());
        let filing = Piece { bytes: bytes.sum::<Result<_, _>>()?, batches, runs };
        let cik = |slot: u32| self.sorter.entries[slot as usize].cik;
        let is_one_company = self.group.runs.first().is_some_and(|(first, _)| cik(*first) == cik(slot));
        if self.group.bytes + filing.bytes > if is_one_company { ROW_GROUP_BYTES.end } else { self.group_bytes } {
            self.close_group()?;
        }
        self.group.extend(filing);
        Ok(())
    }

    fn close_group(&mut self) -> Result<()> {
        self.file.as_ref().map_or(Ok(()), |(_, file)| file.write(std::mem::take(&mut self.group)))
    }

    fn close_file(&mut self) -> Result<()> {
        self.close_group()?;
        self.file.take().map_or(Ok(()), |(name, file)| file.publish(self.sorter.target.store(), &name))
    }
}

fn row_count(batches: &[RecordBatch]) -> u32 {
    batches.iter().map(RecordBatch::num_rows).sum::<usize>() as u32
}
