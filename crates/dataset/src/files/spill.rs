//! Rows set aside on disk while they are sorted. Each deposit is a small Parquet file within one temporary file.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use anyhow::{Context, Result};
use arrow_array::RecordBatch;
use bytes::Bytes;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_reader::ParquetRecordBatchReader;
use parquet::arrow::arrow_writer::ArrowWriterOptions;
use parquet::basic::Compression;
use parquet::file::properties::{EnabledStatistics, WriterProperties};

use super::parquet_file::BATCH_ROWS;

/// Its file has no name, so it goes with the process, however that ends.
pub struct Spill(File);

/// Where some rows lie in a [`Spill`].
pub struct Deposit(Range<u64>);

impl Spill {
    pub fn in_folder(folder: &std::path::Path) -> Result<Self> {
        tempfile::tempfile_in(folder).map(Self).with_context(|| format!("cannot write in {}", folder.display()))
    }

    /// There must be at least one batch.
    pub fn put(&mut self, batches: &[RecordBatch]) -> Result<Deposit> {
        let start = self.0.seek(SeekFrom::End(0))?;
        let properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(Default::default()))
            .set_statistics_enabled(EnabledStatistics::None);
        let options = ArrowWriterOptions::new().with_properties(properties.build()).with_skip_arrow_metadata(true);
        let mut writer = ArrowWriter::try_new_with_options(&self.0, batches[0].schema(), options)?;
        let written = batches.iter().try_for_each(|batch| writer.write(batch)).and_then(|()| writer.close());
        written.context("cannot write a temporary file for sorting")?;
        Ok(Deposit(start..self.0.stream_position()?))
    }

    pub fn take(&mut self, Deposit(range): Deposit) -> Result<Vec<RecordBatch>> {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        self.0.seek(SeekFrom::Start(range.start))?;
        self.0.read_exact(&mut bytes)?;
        Ok(ParquetRecordBatchReader::try_new(Bytes::from(bytes), BATCH_ROWS)?.collect::<Result<_, _>>()?)
    }
}
