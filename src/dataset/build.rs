//! Turns rows into Arrow batches, a column at a time.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::builder::{
    BooleanBuilder, Date32Builder, Float64Builder, Int32Builder, Int64Builder, StringBuilder,
    TimestampMicrosecondBuilder,
};
use arrow_array::{ArrayRef, ListArray, MapArray, RecordBatch, StructArray};
use arrow_buffer::{NullBufferBuilder, OffsetBuffer};

use super::schema::{Column, KEY_COLUMNS, TableSchema, UTC, list_element, map_entries, map_parts};
use super::texts::RepeatedTexts;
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
pub struct TableBuilder<'a> {
    table: &'a TableSchema,
    /// One for each of the table's columns, or none between batches.
    builders: Vec<Builder>,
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
        let accession = if key.accession.is_empty() { Datum::Null } else { key.accession.datum() };
        let key = [accession, key.cik.datum(), key.form.datum(), key.filed.datum()];
        self.builders.iter_mut().flat_map(Builder::texts).for_each(RepeatedTexts::forget_addresses);
        for start in (0..rows.count()).step_by(ROWS_PER_PASS) {
            if self.builders.is_empty() {
                self.builders.extend(self.table.columns.iter().map(Builder::new));
            }
            let range = start..rows.count().min(start + ROWS_PER_PASS);
            let (keys, fields) = self.builders.split_at_mut(if self.table.is_keyed { KEY_COLUMNS } else { 0 });
            keys.iter_mut().zip(key).for_each(|(builder, datum)| builder.repeat(datum, range.len()));
            rows.append_to(range, fields);
            if self.builders.iter_mut().map(Builder::text_bytes).sum::<usize>() > BATCH_BYTES {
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

/// The values of one field.
pub enum Builder {
    Bool(BooleanBuilder),
    Int(Int32Builder),
    Long(Int64Builder),
    Double(Float64Builder),
    Date(Date32Builder),
    Timestamp(TimestampMicrosecondBuilder),
    Text(StringBuilder),
    Repeated(RepeatedTexts),
    List {
        ends: Vec<i32>,
        nulls: NullBufferBuilder,
        items: RepeatedTexts,
    },
    /// The texts are the axes, the members, and each row's key.
    Dimensions {
        ends: Vec<i32>,
        texts: Box<[RepeatedTexts; 3]>,
    },
    Span(Int64Builder, Int64Builder),
}

impl Builder {
    fn new(column: &Column) -> Self {
        match column.kind {
            Kind::Bool => Self::Bool(BooleanBuilder::with_capacity(0)),
            Kind::Int => Self::Int(Int32Builder::with_capacity(0)),
            Kind::Long => Self::Long(Int64Builder::with_capacity(0)),
            Kind::Double => Self::Double(Float64Builder::with_capacity(0)),
            Kind::Date => Self::Date(Date32Builder::with_capacity(0)),
            Kind::Timestamp => Self::Timestamp(TimestampMicrosecondBuilder::with_capacity(0).with_timezone(UTC)),
            Kind::Text | Kind::Name(_) if column.repeats() => Self::Repeated(RepeatedTexts::default()),
            Kind::Text | Kind::Name(_) => Self::Text(StringBuilder::with_capacity(0, 0)),
            Kind::List => {
                Self::List { ends: vec![0], nulls: NullBufferBuilder::new(0), items: RepeatedTexts::default() }
            }
            Kind::Dimensions => Self::Dimensions { ends: vec![0], texts: Box::default() },
            Kind::Span => Self::Span(Int64Builder::with_capacity(0), Int64Builder::with_capacity(0)),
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
            (Datum::Text(text), Self::Repeated(texts)) => texts.push(text),
            (Datum::List(list), Self::List { ends, nulls, items }) => {
                list.each(&mut |text| items.push(text));
                ends.push(items.rows() as i32);
                nulls.append_non_null();
            }
            (Datum::Dimensions(dimensions), Self::Dimensions { ends, texts }) => {
                let [axes, members, keys] = &mut **texts;
                for (axis, member) in dimensions.pairs() {
                    axes.push(axis);
                    members.push(member);
                }
                ends.push(axes.rows() as i32);
                keys.push(dimensions.key());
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
            Self::Repeated(texts) => texts.push_null(),
            Self::List { ends, nulls, items } => {
                ends.push(items.rows() as i32);
                nulls.append_null();
            }
            Self::Dimensions { .. } => unreachable!("dimensions are empty, never null"),
            Self::Span(start, end) => [start, end].into_iter().for_each(Int64Builder::append_null),
        }
    }

    fn repeat(&mut self, datum: Datum, times: usize) {
        match (datum, self) {
            (Datum::Text(text), Self::Repeated(texts)) => texts.repeat(text, times),
            (Datum::Long(value), Self::Long(builder)) => builder.append_value_n(value, times),
            (Datum::Date(date), Self::Date(builder)) => builder.append_value_n(date.to_epoch_days(), times),
            (_, builder) => (0..times).for_each(|_| builder.push(datum)),
        }
    }

    fn texts(&mut self) -> &mut [RepeatedTexts] {
        match self {
            Self::Repeated(texts) | Self::List { items: texts, .. } => std::slice::from_mut(texts),
            Self::Dimensions { texts, .. } => &mut **texts,
            _ => &mut [],
        }
    }

    fn text_bytes(&mut self) -> usize {
        match self {
            Self::Text(builder) => builder.values_slice().len(),
            other => other.texts().iter().map(RepeatedTexts::text_bytes).sum(),
        }
    }

    fn finish(self, arrays: &mut Vec<ArrayRef>) {
        let last: ArrayRef = match self {
            Self::Bool(mut builder) => Arc::new(builder.finish()),
            Self::Int(mut builder) => Arc::new(builder.finish()),
            Self::Long(mut builder) => Arc::new(builder.finish()),
            Self::Double(mut builder) => Arc::new(builder.finish()),
            Self::Date(mut builder) => Arc::new(builder.finish()),
            Self::Timestamp(mut builder) => Arc::new(builder.finish()),
            Self::Text(mut builder) => Arc::new(builder.finish()),
            Self::Repeated(texts) => texts.finish(),
            Self::List { ends, mut nulls, items } => {
                Arc::new(ListArray::new(list_element(), OffsetBuffer::new(ends.into()), items.finish(), nulls.finish()))
            }
            Self::Dimensions { ends, texts } => {
                let [axes, members, keys] = texts.map(RepeatedTexts::finish);
                let pairs = StructArray::new(map_parts(), vec![axes, members], None);
                arrays.push(Arc::new(MapArray::new(map_entries(), OffsetBuffer::new(ends.into()), pairs, None, false)));
                keys
            }
            Self::Span(mut start, mut end) => {
                arrays.push(Arc::new(start.finish()));
                Arc::new(end.finish())
            }
        };
        arrays.push(last);
    }
}
