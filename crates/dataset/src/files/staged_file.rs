//! Writes Parquet files. Row groups are encoded by whichever thread holds the rows, and only appended in turn.

use std::fs::File;
use std::io::{self, BufWriter, SeekFrom, Write};
use std::sync::Arc;

use anyhow::{Context, Result};
use arrow_array::RecordBatch;
use parking_lot::Mutex;
use parquet::arrow::arrow_writer::ArrowColumnChunk;
use parquet::column::writer::ColumnCloseResult;
use parquet::file::metadata::{KeyValue, RowGroupMetaData};
use parquet::file::reader::ChunkReader;
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};

use super::row_group::RowGroupEncoder;
use super::seal::{BLANK_SEAL, SEAL_KEY, seal};
use crate::storage::{Store, Temporary, Workplace, unique_name};

/// The footer's key for the file's [`Runs`].
pub const RUNS_KEY: &str = "edgarmill.runs";
/// The footer's key for the name of the last correction that rewrote the file.
pub const REVISION_KEY: &str = "edgarmill.revision";
/// One page, so that small column chunks reach the disk together.
const WRITE_BUFFER_BYTES: usize = 256 << 10;

/// Whose rows follow each other in a file: the slot of each filing, and how many rows it has.
pub type Runs = Vec<(u32, u32)>;

/// Rows of one table, and the filings they belong to.
#[derive(Default)]
pub struct Piece {
    pub batches: Vec<RecordBatch>,
    pub runs: Runs,
    pub bytes: usize,
}

impl Piece {
    pub fn new(batches: Vec<RecordBatch>, runs: Runs) -> Self {
        Self { bytes: batches.iter().map(RecordBatch::get_array_memory_size).sum(), batches, runs }
    }

    pub fn extend(&mut self, other: Piece) {
        self.batches.extend(other.batches);
        self.runs.extend(other.runs);
        self.bytes += other.bytes;
    }
}

/// A row group that is ready to be appended.
pub struct Encoded {
    chunks: Vec<ArrowColumnChunk>,
    runs: Runs,
}

impl Encoded {
    pub fn bytes(&self) -> u64 {
        self.chunks.iter().map(|chunk| chunk.close().metadata.compressed_size().cast_unsigned()).sum()
    }
}

/// A Parquet file in the making, outside the table folders.
pub struct StagedFile {
    temporary: Temporary,
    encoder: Arc<RowGroupEncoder>,
    open: Mutex<(SerializedFileWriter<Reopening>, Runs)>,
}

impl StagedFile {
    pub fn new(staging: &Workplace, encoder: Arc<RowGroupEncoder>) -> Result<Self> {
        let temporary =
            staging.file(&unique_name()).with_context(|| format!("cannot write in {}", staging.path().display()))?;
        let writer = encoder.file(Reopening { temporary: temporary.clone(), file: None })?;
        Ok(Self { temporary, encoder, open: Mutex::new((writer, Runs::new())) })
    }

    /// Writes the piece as one row group.
    pub fn write(&self, piece: Piece) -> Result<()> {
        self.encode(piece)?.map_or(Ok(()), |group| self.write_encoded(group))
    }

    /// `None` if the piece has no rows.
    pub fn encode(&self, piece: Piece) -> Result<Option<Encoded>> {
        let has_rows = piece.batches.iter().any(|batch| batch.num_rows() > 0);
        has_rows.then(|| Ok(Encoded { chunks: self.encoder.encode(&piece.batches)?, runs: piece.runs })).transpose()
    }

    pub fn write_encoded(&self, Encoded { chunks, runs }: Encoded) -> Result<()> {
        self.append(runs, |group| chunks.into_iter().try_for_each(|chunk| chunk.append_to_row_group(group)))
    }

    /// Appends bytes that belong to no row group.
    pub fn write_unused(&self, bytes: &[u8]) -> Result<()> {
        self.explain(self.open.lock().0.write_all(bytes).map_err(Into::into))
    }

    /// Where the next byte will stand.
    pub fn position(&self) -> u64 {
        self.open.lock().0.bytes_written() as u64
    }

    /// Appends another file's row group without decoding it. The columns that it lacks are filled with nulls.
    pub fn copy(&self, bytes: &impl ChunkReader, group: &RowGroupMetaData, runs: Runs) -> Result<()> {
        let columns = self.encoder.fields().iter().enumerate().map(|(at, field)| {
            let leaves = group.columns().iter().filter(|leaf| leaf.column_path().parts()[0] == *field.name());
            let held: Vec<_> = leaves.collect();
            let nulls = if held.is_empty() { self.encoder.nulls(at, group.num_rows() as usize)? } else { Vec::new() };
            Ok((held, nulls))
        });
        let columns = columns.collect::<Result<Vec<_>>>()?;
        self.append(runs, |writer| {
            for (held, nulls) in columns {
                for leaf in held {
                    let chunk = ColumnCloseResult {
                        bytes_written: leaf.compressed_size().cast_unsigned(),
                        rows_written: group.num_rows().cast_unsigned(),
                        metadata: leaf.clone(),
                        bloom_filter: None,
                        column_index: None,
                        offset_index: None,
                    };
                    writer.append_column(bytes, chunk)?;
                }
                nulls.into_iter().try_for_each(|chunk| chunk.append_to_row_group(writer))?;
            }
            Ok(())
        })
    }

    pub fn set_revision(&self, revision: Option<&str>) {
        if let Some(revision) = revision {
            self.open.lock().0.append_key_value_metadata(KeyValue::new(REVISION_KEY.into(), revision.to_owned()));
        }
    }

    fn append(
        &self,
        runs: Runs,
        fill: impl FnOnce(&mut SerializedRowGroupWriter<Reopening>) -> parquet::errors::Result<()>,
    ) -> Result<()> {
        let (writer, all_runs) = &mut *self.open.lock();
        all_runs.extend(runs);
        let write = || {
            let mut group = writer.next_row_group()?;
            fill(&mut group)?;
            group.close()?;
            Ok(writer.flush()?)
        };
        self.explain(write())
    }

    pub fn is_empty(&self) -> bool {
        self.open.lock().0.flushed_row_groups().is_empty()
    }

    /// Closes the file and moves it into the dataset.
    pub fn publish(&self, store: &Store, name: &str) -> Result<()> {
        store.publish(self.close()?, name)
    }

    /// Writes the footer, and returns where the file lies.
    pub fn close(&self) -> Result<&Temporary> {
        let (writer, runs) = &mut *self.open.lock();
        writer.append_key_value_metadata(KeyValue::new(RUNS_KEY.into(), serde_json::to_string(runs)?));
        writer.append_key_value_metadata(KeyValue::new(SEAL_KEY.into(), BLANK_SEAL.to_owned()));
        self.explain(writer.finish().and_then(|_| Ok(writer.flush().and_then(|()| seal(&self.temporary))?)))?;
        Ok(&self.temporary)
    }

    fn explain(&self, result: parquet::errors::Result<()>) -> Result<()> {
        let cause = |error| match error {
            parquet::errors::ParquetError::External(cause) => anyhow::Error::from_boxed(cause),
            other => other.into(),
        };
        result.map_err(cause).with_context(|| format!("cannot write {}", self.temporary.path.display()))
    }
}

/// A file that is open only until each flush, since a batch may be writing hundreds.
struct Reopening {
    temporary: Temporary,
    file: Option<BufWriter<File>>,
}

impl Write for Reopening {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let file = match &mut self.file {
            Some(file) => file,
            closed => {
                let file = self.temporary.open(SeekFrom::End(0))?;
                closed.insert(BufWriter::with_capacity(WRITE_BUFFER_BYTES, file))
            }
        };
        file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.take().map_or(Ok(()), |mut file| file.flush())
    }
}
