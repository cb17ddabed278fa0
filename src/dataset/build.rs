//! Turns rows into Arrow batches, a column at a time.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::builder::{
    BooleanBuilder, Date32Builder, Float64Builder, Int32Builder, Int64Builder, ListBuilder, MapBuilder, MapFieldNames,
    StringBuilder, TimestampMicrosecondBuilder,
};
use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::SchemaRef;

use super::schema::{KEY_COLUMNS, TableSchema, UTC, list_element, map_part};
use crate::rows::{Datum, Key, Kind, Row, Value, Visitor};

/// Rows are copied this many at a time, so that they stay in cache while each column is taken from them.
const ROWS_PER_PASS: usize = 256;
/// A batch is closed at this size, far below the 2 GiB that Arrow's offsets reach.
const BATCH_BYTES: usize = 16 << 20;

/// Rows of any one table.
pub trait Rows: Send {
    fn table(&self) -> &'static str;
    fn count(&self) -> usize;
    fn append_to(&self, range: Range<usize>, builders: &mut [Builder]);
}

impl<R: Row + Send> Rows for Vec<R> {
    fn table(&self) -> &'static str {
        R::TABLE
    }

    fn count(&self) -> usize {
        self.len()
    }

    fn append_to(&self, range: Range<usize>, builders: &mut [Builder]) {
        R::fields(&mut Appender { rows: &self[range], builders: builders.iter_mut() });
    }
}

struct Appender<'a, R> {
    rows: &'a [R],
    builders: std::slice::IterMut<'a, Builder>,
}

impl<R> Visitor<R> for Appender<'_, R> {
    fn field<T: Value>(&mut self, _: &str, _: &str, get: impl Fn(&R) -> &T, _: impl Fn(&mut R) -> &mut T) {
        let builder = self.builders.next().expect("a builder for each field");
        self.rows.iter().for_each(|row| builder.push(get(row).datum()));
    }
}

/// Gathers the rows of one table.
pub struct TableBuilder {
    schema: SchemaRef,
    key_columns: usize,
    builders: Vec<Builder>,
    batches: Vec<RecordBatch>,
    open_rows: usize,
}

impl TableBuilder {
    pub fn new(table: &TableSchema) -> Self {
        let builders = table.columns.iter().map(|column| Builder::new(column.kind)).collect();
        let key_columns = if table.is_keyed { KEY_COLUMNS } else { 0 };
        Self { schema: table.arrow.clone(), key_columns, builders, batches: Vec::new(), open_rows: 0 }
    }

    /// The batches of some rows that share a key.
    pub fn batches(table: &TableSchema, key: &Key, rows: &dyn Rows) -> Vec<RecordBatch> {
        let mut builder = Self::new(table);
        builder.append(key, rows);
        builder.finish()
    }

    /// A bare table ignores the key.
    pub fn append(&mut self, key: &Key, rows: &dyn Rows) {
        let accession = if key.accession.is_empty() { Datum::Null } else { key.accession.datum() };
        let key = [accession, key.cik.datum(), key.form.datum(), key.filed.datum()];
        for start in (0..rows.count()).step_by(ROWS_PER_PASS) {
            let range = start..rows.count().min(start + ROWS_PER_PASS);
            self.open_rows += range.len();
            let (keys, fields) = self.builders.split_at_mut(self.key_columns);
            keys.iter_mut().zip(key).for_each(|(builder, datum)| builder.repeat(datum, range.len()));
            rows.append_to(range, fields);
            if self.builders.iter_mut().map(Builder::text_bytes).sum::<usize>() > BATCH_BYTES {
                self.close_batch();
            }
        }
    }

    pub fn finish(mut self) -> Vec<RecordBatch> {
        if self.open_rows > 0 {
            self.close_batch();
        }
        self.batches
    }

    fn close_batch(&mut self) {
        let mut arrays = Vec::with_capacity(self.schema.fields().len());
        self.builders.iter_mut().for_each(|builder| builder.finish(&mut arrays));
        self.batches.push(RecordBatch::try_new(self.schema.clone(), arrays).expect("one declaration gives both"));
        self.open_rows = 0;
    }
}

/// The values of one field.
pub enum Builder {
    Bool(BooleanBuilder),
    Int(Int32Builder),
    Long(Int64Builder),
    Double(Float64Builder),
    Date(Date32Builder),
    Timestamp(TimestampMicrosecondBuilder),
    Text(StringBuilder),
    List(Box<ListBuilder<StringBuilder>>),
    Dimensions(Box<MapBuilder<StringBuilder, StringBuilder>>, StringBuilder),
    Span(Int64Builder, Int64Builder),
}

impl Builder {
    fn new(kind: Kind) -> Self {
        let text = || StringBuilder::with_capacity(0, 0);
        match kind {
            Kind::Bool => Self::Bool(BooleanBuilder::with_capacity(0)),
            Kind::Int => Self::Int(Int32Builder::with_capacity(0)),
            Kind::Long => Self::Long(Int64Builder::with_capacity(0)),
            Kind::Double => Self::Double(Float64Builder::with_capacity(0)),
            Kind::Date => Self::Date(Date32Builder::with_capacity(0)),
            Kind::Timestamp => Self::Timestamp(TimestampMicrosecondBuilder::with_capacity(0).with_timezone(UTC)),
            Kind::Text | Kind::Name(_) => Self::Text(text()),
            Kind::List => Self::List(Box::new(ListBuilder::with_capacity(text(), 0).with_field(list_element()))),
            Kind::Span => Self::Span(Int64Builder::with_capacity(0), Int64Builder::with_capacity(0)),
            Kind::Dimensions => {
                let names = MapFieldNames { entry: "key_value".into(), key: "key".into(), value: "value".into() };
                let map = MapBuilder::with_capacity(Some(names), text(), text(), 0);
                Self::Dimensions(Box::new(map.with_values_field(map_part("value"))), text())
            }
        }
    }

    // Inlined into each field's loop, where the datum's kind is a constant and the match falls away.
    #[inline(always)]
    fn push(&mut self, datum: Datum) {
        match (datum, self) {
            (Datum::Bool(value), Self::Bool(builder)) => builder.append_value(value),
            (Datum::Int(value), Self::Int(builder)) => builder.append_value(value),
            (Datum::Long(value), Self::Long(builder)) => builder.append_value(value),
            (Datum::Double(value), Self::Double(builder)) => builder.append_value(value),
            (Datum::Date(date), Self::Date(builder)) => builder.append_value(date.to_epoch_days()),
            (Datum::Timestamp(time), Self::Timestamp(builder)) => builder.append_value(time.timestamp_micros()),
            (Datum::Text(text), Self::Text(builder)) => builder.append_value(text),
            (Datum::List(texts), Self::List(builder)) => {
                texts.each(&mut |text| builder.values().append_value(text));
                builder.append(true);
            }
            (Datum::Dimensions(dimensions), Self::Dimensions(map, key)) => {
                for (axis, member) in dimensions.pairs() {
                    map.keys().append_value(axis);
                    map.values().append_value(member);
                }
                map.append(true).expect("a member for each axis");
                key.append_value(dimensions.key());
            }
            (Datum::Span(span), Self::Span(start, end)) => {
                start.append_value(span.start.into());
                end.append_value(span.end.into());
            }
            (_, builder) => builder.push_null(),
        }
    }

    fn push_null(&mut self) {
        match self {
            Self::Bool(builder) => builder.append_null(),
            Self::Int(builder) => builder.append_null(),
            Self::Long(builder) => builder.append_null(),
            Self::Double(builder) => builder.append_null(),
            Self::Date(builder) => builder.append_null(),
            Self::Timestamp(builder) => builder.append_null(),
            Self::Text(builder) => builder.append_null(),
            Self::List(builder) => builder.append_null(),
            Self::Dimensions(..) => unreachable!("dimensions are empty, never null"),
            Self::Span(start, end) => [start, end].into_iter().for_each(Int64Builder::append_null),
        }
    }

    fn repeat(&mut self, datum: Datum, times: usize) {
        match (datum, self) {
            (Datum::Text(text), Self::Text(builder)) => builder.append_value_n(text, times),
            (Datum::Long(value), Self::Long(builder)) => builder.append_value_n(value, times),
            (Datum::Date(date), Self::Date(builder)) => builder.append_value_n(date.to_epoch_days(), times),
            (_, builder) => (0..times).for_each(|_| builder.push(datum)),
        }
    }

    fn text_bytes(&mut self) -> usize {
        match self {
            Self::Text(builder) | Self::Dimensions(_, builder) => builder.values_slice().len(),
            Self::List(builder) => builder.values().values_slice().len(),
            _ => 0,
        }
    }

    fn finish(&mut self, arrays: &mut Vec<ArrayRef>) {
        match self {
            Self::Bool(builder) => arrays.push(Arc::new(builder.finish())),
            Self::Int(builder) => arrays.push(Arc::new(builder.finish())),
            Self::Long(builder) => arrays.push(Arc::new(builder.finish())),
            Self::Double(builder) => arrays.push(Arc::new(builder.finish())),
            Self::Date(builder) => arrays.push(Arc::new(builder.finish())),
            Self::Timestamp(builder) => arrays.push(Arc::new(builder.finish())),
            Self::Text(builder) => arrays.push(Arc::new(builder.finish())),
            Self::List(builder) => arrays.push(Arc::new(builder.finish())),
            Self::Dimensions(map, key) => arrays.extend([Arc::new(map.finish()) as ArrayRef, Arc::new(key.finish())]),
            Self::Span(start, end) => arrays.extend([Arc::new(start.finish()) as ArrayRef, Arc::new(end.finish())]),
        }
    }
}
