//! Turns rows into Arrow batches, a column at a time.

use std::iter::repeat_n;
use std::ops::Range;

use arrow_array::RecordBatch;

use super::column_builder::ColumnBuilder;
use super::schema::TableSchema;
use edgarmill_extract::rows::{Key, Row, Value, Visitor};

/// Rows are copied this many at a time, so that they stay in cache while each column is taken from them.
const ROWS_PER_PASS: usize = 256;
/// A batch is closed at this size, far below the 2 GiB that Arrow's offsets reach.
const BATCH_BYTES: usize = 16 << 20;
/// Room is made for no more rows than this, since their text may close the batch first.
const MOST_ROWS_EXPECTED: usize = 1 << 16;

/// Rows of any one table.
pub trait Rows: Send {
    fn table(&self) -> &'static str;
    fn count(&self) -> usize;
    fn append_to(&self, range: Range<usize>, builders: &mut [ColumnBuilder]);
}

impl<R: Row + Send> Rows for Vec<R> {
    fn table(&self) -> &'static str {
        R::TABLE
    }

    fn count(&self) -> usize {
        self.len()
    }

    fn append_to(&self, range: Range<usize>, builders: &mut [ColumnBuilder]) {
        R::fields(&mut Appender { rows: self, range, builders: builders.iter_mut() });
    }
}

struct Appender<'a, R> {
    rows: &'a [R],
    range: Range<usize>,
    builders: std::slice::IterMut<'a, ColumnBuilder>,
}

impl<R> Visitor<R> for Appender<'_, R> {
    fn field<T: Value>(&mut self, _: &str, _: &str, get: impl Fn(&R) -> &T, _: impl Fn(&mut R) -> &mut T) {
        let builder = self.builders.next().expect("a builder for each field");
        if self.range.start == 0 {
            builder.reserve(self.rows.iter().map(&get), BATCH_BYTES);
        }
        builder.extend(self.rows[self.range.clone()].iter().map(&get));
    }
}

/// Gathers the rows of one table.
pub struct TableBuilder<'a> {
    table: &'a TableSchema,
    /// One for each of the table's columns, or none between batches.
    builders: Vec<ColumnBuilder>,
    batches: Vec<RecordBatch>,
}

impl<'a> TableBuilder<'a> {
    pub fn new(table: &'a TableSchema) -> Self {
        Self { table, builders: Vec::new(), batches: Vec::new() }
    }

    /// The batches of some rows that share a key.
    pub fn batches(table: &'a TableSchema, key: &Key, rows: &dyn Rows) -> Vec<RecordBatch> {
        let mut builder = Self::new(table);
        builder.append(key, rows);
        builder.finish()
    }

    /// A bare table ignores the key.
    pub fn append(&mut self, key: &Key, rows: &dyn Rows) {
        let accession = Some(key.accession.clone()).filter(|accession| !accession.is_empty());
        for start in (0..rows.count()).step_by(ROWS_PER_PASS) {
            if self.builders.is_empty() {
                let expected = (rows.count() - start).min(MOST_ROWS_EXPECTED);
                self.builders.extend(self.table.columns.iter().map(|column| ColumnBuilder::new(column, expected)));
            }
            let range = start..rows.count().min(start + ROWS_PER_PASS);
            let fields = match &mut self.builders[..] {
                [accessions, ciks, forms, dates, fields @ ..] if self.table.is_keyed => {
                    accessions.extend(repeat_n(&accession, range.len()));
                    ciks.extend(repeat_n(&key.cik, range.len()));
                    forms.extend(repeat_n(&key.form, range.len()));
                    dates.extend(repeat_n(&key.filed, range.len()));
                    fields
                }
                fields => fields,
            };
            rows.append_to(range, fields);
            if self.builders.iter().map(ColumnBuilder::text_bytes).sum::<usize>() > BATCH_BYTES {
                self.close_batch();
            }
        }
    }

    pub fn finish(mut self) -> Vec<RecordBatch> {
        if !self.builders.is_empty() {
            self.close_batch();
        }
        self.batches
    }

    fn close_batch(&mut self) {
        let mut arrays = Vec::with_capacity(self.table.arrow.fields().len());
        self.builders.drain(..).for_each(|builder| builder.finish(&mut arrays));
        self.batches.push(RecordBatch::try_new(self.table.arrow.clone(), arrays).expect("one declaration gives both"));
    }
}
