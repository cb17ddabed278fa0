//! Reads a Parquet file of the dataset, fetching only the row groups and columns that are asked for.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result};
use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use bytes::{Buf, Bytes};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ParquetRecordBatchReaderBuilder, RowSelection};
use parquet::errors::ParquetError;
use parquet::file::FOOTER_SIZE;
use parquet::file::metadata::{FooterTail, ParquetMetaDataReader, RowGroupMetaData};
use parquet::file::reader::{ChunkReader, Length};

use super::decode::decode;
use super::encode::{RUNS_KEY, Runs};
use super::schema::TableSchema;
use super::store::{Object, Store};
use edgarmill_extract::rows::Row;

pub const BATCH_ROWS: usize = 4096;

pub struct ParquetFile {
    object: Object,
    metadata: ArrowReaderMetadata,
    /// What to say when it can't be read.
    failure: String,
}

/// The rows of one filing within a row group.
pub struct Run {
    pub slot: u32,
    pub rows: Range<usize>,
}

impl ParquetFile {
    pub fn open(store: &Store, name: &str) -> Result<Option<Self>> {
        let Some(object) = store.open(name)? else { return Ok(None) };
        let failure = store.failed("read", name);
        let metadata = footer(&object).with_context(|| failure.clone())?;
        Ok(Some(Self { object, metadata, failure }))
    }

    pub fn open_existing(store: &Store, name: &str) -> Result<Self> {
        Self::open(store, name)?.with_context(|| format!("{}: it is gone", store.failed("read", name)))
    }

    pub fn size(&self) -> u64 {
        self.object.size()
    }

    pub fn schema(&self) -> &SchemaRef {
        self.metadata.schema()
    }

    pub fn groups(&self) -> &[RowGroupMetaData] {
        self.metadata.metadata().row_groups()
    }

    /// The runs of each row group. No filing's rows span two.
    pub fn runs(&self) -> Result<Vec<Vec<Run>>> {
        let mut pairs = self.metadata.metadata().file_metadata().key_value_metadata().into_iter().flatten();
        let listed = pairs.find(|pair| pair.key == RUNS_KEY).and_then(|pair| pair.value.as_deref());
        let mut listed = serde_json::from_str::<Runs>(listed.unwrap_or("[]"))?.into_iter();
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
        let roots = table.arrow.fields().iter().filter_map(|field| self.schema().index_of(field.name()).ok());
        let mask = ProjectionMask::roots(self.metadata.parquet_schema(), roots);
        self.read(group, mask, rows).with_context(|| self.failure.clone())
    }

    /// The rows of a row group, as a type that declares some or all of the file's columns.
    pub fn rows<R: Row>(&self, group: usize, rows: Option<Vec<Range<usize>>>) -> Result<Vec<R>> {
        decode(&self.columns(group, &TableSchema::bare::<R>(), rows)?).with_context(|| self.failure.clone())
    }

    pub fn all_rows<R: Row>(&self) -> Result<Vec<R>> {
        let groups = (0..self.groups().len()).map(|group| self.rows(group, None));
        Ok(groups.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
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
        Ok(Window { start: range.start, bytes: self.object.read(range)? })
    }

    fn read(&self, group: usize, mask: ProjectionMask, rows: Option<Vec<Range<usize>>>) -> Result<Vec<RecordBatch>> {
        let mut reader =
            ParquetRecordBatchReaderBuilder::new_with_metadata(self.window(group, &mask)?, self.metadata.clone())
                .with_row_groups(vec![group])
                .with_projection(mask)
                .with_batch_size(BATCH_ROWS);
        if let Some(rows) = rows {
            let total = self.groups()[group].num_rows() as usize;
            reader = reader.with_row_selection(RowSelection::from_consecutive_ranges(rows.into_iter(), total));
        }
        Ok(reader.build()?.collect::<Result<_, _>>()?)
    }
}

fn footer(object: &Object) -> Result<ArrowReaderMetadata> {
    let end = object.size().checked_sub(FOOTER_SIZE as u64).context("it is cut short")?;
    let tail = FooterTail::try_from(&object.read(end..object.size())?[..])?;
    let start = end.checked_sub(tail.metadata_length() as u64).context("it is cut short")?;
    let metadata = ParquetMetaDataReader::decode_metadata(&object.read(start..end)?)?;
    Ok(ArrowReaderMetadata::try_new(Arc::new(metadata), Default::default())?)
}

/// A stretch of a file, addressed by offsets into the whole.
pub struct Window {
    start: u64,
    bytes: Bytes,
}

impl Window {
    fn from(&self, start: u64, at_least: usize) -> Result<Bytes, ParquetError> {
        match start.checked_sub(self.start).map(|at| at as usize) {
            Some(at) if at + at_least <= self.bytes.len() => Ok(self.bytes.slice(at..)),
            _ => Err(ParquetError::EOF("a page lies outside its column".into())),
        }
    }
}

impl Length for Window {
    fn len(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }
}

impl ChunkReader for Window {
    type T = bytes::buf::Reader<Bytes>;

    fn get_read(&self, start: u64) -> Result<Self::T, ParquetError> {
        Ok(self.from(start, 0)?.reader())
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes, ParquetError> {
        Ok(self.from(start, length)?.slice(..length))
    }
}
