//! Encodes and compresses the columns of a row group.

use std::io;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatch, new_null_array};
use arrow_schema::{DataType, Field, Fields, Schema, SchemaRef};
use parquet::arrow::ArrowSchemaConverter;
use parquet::arrow::arrow_writer::{ArrowColumnChunk, ArrowRowGroupWriterFactory, compute_leaves};
use parquet::basic::{Compression, Encoding, Type, ZstdLevel};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::{self, SchemaDescriptor};

use crate::columns::SELDOM_REPEATED;

/// The columns that files are clustered by. Statistics on any other would cost time and skip nothing.
const WITH_STATISTICS: &[&str] = &["accession", "cik", "form", "filed"];
/// Pages of this size stay in cache: zstd is an eighth faster than at 1 MiB, for 3% more bytes.
const PAGE_BYTES: usize = 256 << 10;
/// A smaller column chunk is stored as it is: setting zstd up would cost more than compressing it, and save little.
const LEAST_COMPRESSED_BYTES: usize = 2048;

/// How the files of one table are written.
pub struct RowGroupEncoder {
    arrow: SchemaRef,
    parquet: SchemaDescriptor,
    stored: Columns,
    compressed: Columns,
}

/// One way to write each column.
struct Columns {
    properties: Arc<WriterProperties>,
    factories: Vec<OnceLock<ArrowRowGroupWriterFactory>>,
}

impl RowGroupEncoder {
    pub fn new(arrow: SchemaRef) -> Result<Arc<Self>> {
        let parquet = ArrowSchemaConverter::new().convert(&arrow)?;
        let columns = |compression| Columns {
            properties: Arc::new(properties(&parquet, compression)),
            factories: arrow.fields().iter().map(|_| OnceLock::new()).collect(),
        };
        let stored = columns(Compression::UNCOMPRESSED);
        let compressed = columns(Compression::ZSTD(ZstdLevel::try_new(1)?));
        Ok(Arc::new(Self { arrow, parquet, stored, compressed }))
    }

    pub fn file<W: io::Write + Send>(&self, sink: W) -> Result<SerializedFileWriter<W>> {
        Ok(SerializedFileWriter::new(sink, self.parquet.root_schema_ptr(), self.compressed.properties.clone())?)
    }

    pub fn fields(&self) -> &Fields {
        self.arrow.fields()
    }

    /// The column chunks of the row group that holds these batches.
    pub fn encode(&self, batches: &[RecordBatch]) -> Result<Vec<ArrowColumnChunk>> {
        let mut chunks = Vec::with_capacity(self.parquet.num_columns());
        for at in 0..self.arrow.fields().len() {
            let arrays = batches.iter().map(|batch| (batch.schema_ref().field(at), batch.column(at)));
            self.encode_column(at, arrays, &mut chunks)?;
        }
        Ok(chunks)
    }

    /// The chunks of one column that holds only nulls.
    pub fn nulls(&self, at: usize, rows: usize) -> Result<Vec<ArrowColumnChunk>> {
        let (field, mut chunks) = (self.arrow.field(at), Vec::new());
        self.encode_column(at, [(field, &new_null_array(field.data_type(), rows))].into_iter(), &mut chunks)?;
        Ok(chunks)
    }

    fn encode_column<'a>(
        &self,
        at: usize,
        arrays: impl Iterator<Item = (&'a Field, &'a ArrayRef)> + Clone,
        chunks: &mut Vec<ArrowColumnChunk>,
    ) -> Result<()> {
        let bytes: usize = arrays.clone().map(|(_, array)| encoded_bytes(array)).sum();
        let columns = if bytes < LEAST_COMPRESSED_BYTES { &self.stored } else { &self.compressed };
        let mut writers = self.factory(columns, at)?.create_column_writers(0)?;
        for (field, array) in arrays {
            let leaves = compute_leaves(field, array)?;
            writers.iter_mut().zip(&leaves).try_for_each(|(writer, leaf)| writer.write(leaf))?;
        }
        for writer in writers {
            chunks.push(writer.close()?);
        }
        Ok(())
    }

    /// Parquet makes writers only for a whole file's columns, so each column poses as a file.
    fn factory<'a>(&self, columns: &'a Columns, at: usize) -> Result<&'a ArrowRowGroupWriterFactory> {
        if let Some(factory) = columns.factories[at].get() {
            return Ok(factory);
        }
        let field = self.parquet.root_schema().get_fields()[at].clone();
        let root = types::Type::group_type_builder("column").with_fields(vec![field]).build()?;
        let file = SerializedFileWriter::new(io::sink(), Arc::new(root), columns.properties.clone())?;
        let arrow = Arc::new(Schema::new([self.arrow.fields()[at].clone()]));
        let factory = ArrowRowGroupWriterFactory::try_new(&file, arrow)?;
        Ok(columns.factories[at].get_or_init(|| factory))
    }
}

/// Roughly. Keys and whole numbers pack into a few bits each.
fn encoded_bytes(array: &dyn Array) -> usize {
    let contents = match array.data_type() {
        DataType::Utf8 => array.as_string::<i32>().value_data().len() + 4 * array.len(),
        DataType::Float64 => 8 * (array.len() - array.null_count()),
        DataType::Dictionary(..) => encoded_bytes(array.as_any_dictionary().values()),
        DataType::List(_) => encoded_bytes(array.as_list::<i32>().values()),
        DataType::Map(..) => encoded_bytes(array.as_map().values()),
        _ => 0,
    };
    contents + array.len() / 4
}

fn properties(schema: &SchemaDescriptor, compression: Compression) -> WriterProperties {
    let mut builder = WriterProperties::builder()
        .set_compression(compression)
        .set_data_page_size_limit(PAGE_BYTES)
        .set_statistics_enabled(EnabledStatistics::None)
        .set_offset_index_disabled(true)
        .set_dictionary_enabled(false);
    for column in schema.columns() {
        let path = || column.path().clone();
        if WITH_STATISTICS.contains(&column.name()) {
            builder = builder.set_column_statistics_enabled(path(), EnabledStatistics::Chunk);
        }
        builder = match column.physical_type() {
            Type::BYTE_ARRAY => {
                builder.set_column_dictionary_enabled(path(), !SELDOM_REPEATED.contains(&column.name()))
            }
            Type::INT32 | Type::INT64 => builder.set_column_encoding(path(), Encoding::DELTA_BINARY_PACKED),
            _ => builder,
        };
    }
    builder.build()
}
