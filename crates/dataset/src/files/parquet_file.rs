//! Reads a Parquet file of the dataset, fetching only the row groups and columns that are asked for.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result};
use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use bytes::{Buf, Bytes};
use itertools::Itertools;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder, RowSelection,
};
use parquet::errors::ParquetError;
use parquet::file::metadata::RowGroupMetaData;
use parquet::file::reader::{ChunkReader, Length};

use super::seal::SEAL_KEY;
use super::staged_file::{REVISION_KEY, RUNS_KEY, Runs};
use crate::columns::{TableSchema, decode};
use crate::storage::{Object, Store};
use edgarmill_extract::rows::Row;

/// Rows are decoded this many at a time, which keeps a batch of long sections to a few megabytes.
pub const BATCH_ROWS: usize = 4096;

pub struct ParquetFile {
    pub(super) object: Arc<Object>,
    metadata: ArrowReaderMetadata,
    /// What to say when it can't be read.
    failure: String,
}

/// The rows of one filing within a row group.
pub struct Run {
    pub slot: u32,
    pub rows: Range<usize>,
}

impl Run {
    pub fn counts(runs: &[Self]) -> Runs {
        runs.iter().map(|run| (run.slot, run.rows.len() as u32)).collect()
    }
}

impl ParquetFile {
    pub fn open(store: &Store, name: &str) -> Result<Option<Self>> {
        let Some(object) = store.open(name)?.map(Arc::new) else { return Ok(None) };
        let failure = store.failed("read", name);
        let metadata = ArrowReaderMetadata::load(&Window::new(&object, 0..0)?, Default::default())
            .with_context(|| failure.clone())?;
        Ok(Some(Self { object, metadata, failure }))
    }

    pub fn open_existing(store: &Store, name: &str) -> Result<Self> {
        Self::open(store, name)?.with_context(|| format!("{}: it is gone", store.failed("read", name)))
    }

    /// Has its columns of text read as views into the decompressed pages, which spares a copy. Only
    /// [`Self::each_batch`] can read it then.
    pub fn with_text_views(self) -> Result<Self> {
        let viewed = self.schema().fields().iter().map(|field| match field.data_type() {
            DataType::Utf8 => Arc::new(Field::clone(field).with_data_type(DataType::Utf8View)),
            _ => field.clone(),
        });
        let options = ArrowReaderOptions::new().with_schema(Arc::new(Schema::new(viewed.collect_vec())));
        let metadata = ArrowReaderMetadata::try_new(self.metadata.metadata().clone(), options);
        Ok(Self { metadata: metadata.with_context(|| self.failure.clone())?, ..self })
    }

    pub fn size(&self) -> u64 {
        self.object.size
    }

    pub fn schema(&self) -> &SchemaRef {
        self.metadata.schema()
    }

    pub fn groups(&self) -> &[RowGroupMetaData] {
        self.metadata.metadata().row_groups()
    }

    /// What the footer holds under a key.
    pub(super) fn note(&self, key: &str) -> Option<&str> {
        let mut pairs = self.metadata.metadata().file_metadata().key_value_metadata().into_iter().flatten();
        pairs.find(|pair| pair.key == key)?.value.as_deref()
    }

    /// pyarrow keeps the runs when it rewrites a file, but signs it with its own name.
    pub(super) fn is_own(&self) -> bool {
        let writer = self.metadata.metadata().file_metadata().created_by();
        self.note(RUNS_KEY).is_some() && writer.is_some_and(|writer| writer.starts_with("parquet-rs"))
    }

    pub fn has_checksum(&self) -> bool {
        self.note(SEAL_KEY).is_some()
    }

    /// Names the last correction that rewrote it.
    pub fn revision(&self) -> Option<&str> {
        self.note(REVISION_KEY)
    }

    /// How many filings have rows in it, counted without parsing their runs.
    pub fn filings(&self) -> usize {
        self.note(RUNS_KEY).map_or(0, |runs| runs.bytes().skip(1).filter(|byte| *byte == b'[').count())
    }

    /// The slots of the filings that have rows in it, in order.
    pub fn slots(&self) -> Result<impl Iterator<Item = u32> + use<>> {
        Ok(self.runs()?.into_iter().flatten().map(|run| run.slot))
    }

    /// The runs of each row group. No filing's rows span two.
    pub fn runs(&self) -> Result<Vec<Vec<Run>>> {
        let mut listed = serde_json::from_str::<Runs>(self.note(RUNS_KEY).unwrap_or("[]"))?.into_iter();
        let mut groups = Vec::new();
        for group in self.groups() {
            let (mut runs, mut end) = (Vec::new(), 0);
            while end < group.num_rows() as usize {
                let next = listed.next();
                let (slot, rows) = next.with_context(|| format!("{}: another program rewrote it", self.failure))?;
                runs.push(Run { slot, rows: end..end + rows as usize });
                end += rows as usize;
            }
            groups.push(runs);
        }
        Ok(groups)
    }

    /// All columns of the rows of the filing in this slot.
    pub fn slot(&self, slot: u32) -> Result<Vec<RecordBatch>> {
        for (group, runs) in self.runs()?.into_iter().enumerate() {
            if let Some(run) = runs.into_iter().find(|run| run.slot == slot) {
                return self.batches(group, Some(vec![run.rows]));
            }
        }
        Ok(Vec::new())
    }

    /// All columns of a row group: the given ranges of its rows, or all.
    pub fn batches(&self, group: usize, rows: Option<Vec<Range<usize>>>) -> Result<Vec<RecordBatch>> {
        self.read(group, ProjectionMask::all(), rows).with_context(|| self.failure.clone())
    }

    /// As [`Self::batches`], for only the columns that `table` declares.
    pub fn columns(
        &self,
        group: usize,
        table: &TableSchema,
        rows: Option<Vec<Range<usize>>>,
    ) -> Result<Vec<RecordBatch>> {
        let mask = self.mask(table.arrow.fields().iter().map(|field| field.name().as_str()));
        self.read(group, mask, rows).with_context(|| self.failure.clone())
    }

    /// Visits some rows of a row group a batch at a time, with those of these columns that the file has.
    pub fn each_batch(
        &self,
        group: usize,
        columns: &[&str],
        rows: Vec<Range<usize>>,
        visit: impl Fn(&RecordBatch) -> Result<()>,
    ) -> Result<()> {
        let reader = self.reader(group, self.mask(columns.iter().copied()), Some(rows));
        reader
            .and_then(|mut batches| batches.try_for_each(|batch| visit(&batch?)))
            .with_context(|| self.failure.clone())
    }

    fn mask<'a>(&self, columns: impl Iterator<Item = &'a str>) -> ProjectionMask {
        ProjectionMask::roots(
            self.metadata.parquet_schema(),
            columns.filter_map(|name| self.schema().index_of(name).ok()),
        )
    }

    /// The rows of a row group, as a type that declares some or all of the file's columns.
    pub fn rows<R: Row>(&self, group: usize, rows: Option<Vec<Range<usize>>>) -> Result<Vec<R>> {
        decode(&self.columns(group, &TableSchema::bare::<R>(), rows)?).with_context(|| self.failure.clone())
    }

    pub fn all_rows<R: Row>(&self) -> Result<Vec<R>> {
        (0..self.groups().len()).map(|group| self.rows(group, None)).flatten_ok().collect()
    }

    /// Reads the few columns of `P` first, and those of `R` only for the rows that pass.
    pub fn select<P: Row, R: Row>(&self, passes: impl Fn(&P) -> bool) -> Result<Vec<R>> {
        let mut selected = Vec::new();
        for group in 0..self.groups().len() {
            let probes = self.rows::<P>(group, None)?;
            let ranges: Vec<_> = (0..probes.len()).filter(|&at| passes(&probes[at])).map(|at| at..at + 1).collect();
            if !ranges.is_empty() {
                selected.extend(self.rows(group, Some(ranges))?);
            }
        }
        Ok(selected)
    }

    /// The encoded bytes of a row group's columns, in one read.
    pub fn window(&self, group: usize, mask: &ProjectionMask) -> Result<Window> {
        let columns = self.groups()[group].columns().iter().enumerate().filter(|(at, _)| mask.leaf_included(*at));
        let ranges = columns.map(|(_, column)| column.byte_range()).map(|(start, length)| start..start + length);
        let range = ranges.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default();
        Window::new(&self.object, range)
    }

    fn read(&self, group: usize, mask: ProjectionMask, rows: Option<Vec<Range<usize>>>) -> Result<Vec<RecordBatch>> {
        Ok(self.reader(group, mask, rows)?.collect::<Result<_, _>>()?)
    }

    fn reader(
        &self,
        group: usize,
        mask: ProjectionMask,
        rows: Option<Vec<Range<usize>>>,
    ) -> Result<ParquetRecordBatchReader> {
        let mut reader =
            ParquetRecordBatchReaderBuilder::new_with_metadata(self.window(group, &mask)?, self.metadata.clone())
                .with_row_groups(vec![group])
                .with_projection(mask)
                .with_batch_size(BATCH_ROWS);
        if let Some(rows) = rows {
            let total = self.groups()[group].num_rows() as usize;
            reader = reader.with_row_selection(RowSelection::from_consecutive_ranges(rows.into_iter(), total));
        }
        Ok(reader.build()?)
    }
}

/// A file of which one stretch is at hand, so that a bucket is asked once for a row group and not for each page.
pub struct Window {
    object: Arc<Object>,
    start: u64,
    bytes: Bytes,
}

impl Window {
    fn new(object: &Arc<Object>, range: Range<u64>) -> Result<Self> {
        Ok(Self { object: object.clone(), start: range.start, bytes: object.read(range)? })
    }

    /// The bytes at hand from `start` on, if there are that many.
    fn at_hand(&self, start: u64, at_least: usize) -> Option<Bytes> {
        let at = start.checked_sub(self.start)? as usize;
        (at.checked_add(at_least)? <= self.bytes.len()).then(|| self.bytes.slice(at..))
    }
}

impl Length for Window {
    fn len(&self) -> u64 {
        self.object.size
    }
}

impl ChunkReader for Window {
    type T = bytes::buf::Reader<Bytes>;

    fn get_read(&self, start: u64) -> Result<Self::T, ParquetError> {
        Ok(self.at_hand(start, 1).map_or_else(|| self.object.read(start..self.len()), Ok)?.reader())
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes, ParquetError> {
        let read = || self.object.read(start..start.saturating_add(length as u64));
        Ok(self.at_hand(start, length).map_or_else(read, Ok)?.slice(..length))
    }
}

/// A range of the rows of consecutive batches.
pub fn slice(batches: &[RecordBatch], rows: Range<usize>) -> Vec<RecordBatch> {
    let mut end = 0;
    let overlap = |batch: &RecordBatch| {
        let start = end;
        end += batch.num_rows();
        let (from, to) = (rows.start.max(start), rows.end.min(end));
        (from < to).then(|| batch.slice(from - start, to - from))
    };
    batches.iter().filter_map(overlap).collect()
}
