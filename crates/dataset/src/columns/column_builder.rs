//! Gathers the values of one field, and makes them an Arrow array.

use std::sync::Arc;

use arrow_array::builder::{ArrayBuilder, StringBuilder};
use arrow_array::{
    ArrayRef, BooleanArray, Date32Array, Float64Array, Int32Array, Int64Array, ListArray, MapArray, StructArray,
    TimestampMicrosecondArray,
};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};

use super::schema::{Column, UTC, list_element, map_entries, map_parts};
use super::string_columns::RepeatedTexts;
use edgarmill_extract::rows::{Datum, Kind, Value};

pub struct ColumnBuilder {
    kind: Kind,
    /// Empty unless the field is nullable.
    present: Vec<bool>,
    values: Values,
}

/// A null takes a place, as zero or as empty.
enum Values {
    Bools(Vec<bool>),
    Ints(Vec<i32>),
    Longs(Vec<i64>),
    Doubles(Vec<f64>),
    Plain(StringBuilder),
    Repeated(RepeatedTexts),
    /// Where each list ends, and the items.
    Lists(Vec<i32>, RepeatedTexts),
    /// Where each row's pairs end; then the axes, the members, and each row's key.
    Dimensions(Vec<i32>, Box<[RepeatedTexts; 3]>),
    Spans(Vec<i64>, Vec<i64>),
}

impl ColumnBuilder {
    pub fn new(column: &Column, rows: usize) -> Self {
        let values = match column.kind {
            Kind::Bool => Values::Bools(Vec::with_capacity(rows)),
            Kind::Int | Kind::Date => Values::Ints(Vec::with_capacity(rows)),
            Kind::Long | Kind::Timestamp => Values::Longs(Vec::with_capacity(rows)),
            Kind::Double => Values::Doubles(Vec::with_capacity(rows)),
            Kind::Text | Kind::Name(_) if column.repeats() => Values::Repeated(RepeatedTexts::new(rows)),
            Kind::Text | Kind::Name(_) => Values::Plain(StringBuilder::with_capacity(rows, 0)),
            Kind::List => Values::Lists(vec![0], RepeatedTexts::new(0)),
            Kind::Dimensions => Values::Dimensions(vec![0], Box::new([0, 0, rows].map(RepeatedTexts::new))),
            Kind::Span => Values::Spans(Vec::with_capacity(rows), Vec::with_capacity(rows)),
        };
        Self { kind: column.kind, present: Vec::with_capacity(if column.nullable { rows } else { 0 }), values }
    }

    /// Makes room for the text of its first values, up to `most` bytes, so that it is copied once.
    pub fn reserve<'a, T: Value + 'a>(&mut self, values: impl Iterator<Item = &'a T>, most: usize) {
        if let (Kind::Text, Values::Plain(texts)) = (T::KIND, &mut self.values)
            && texts.is_empty()
        {
            let bytes: usize = values.filter_map(|value| text(value.datum())).map(str::len).sum();
            *texts = StringBuilder::with_capacity(texts.offsets_capacity(), bytes.min(most));
        }
    }

    // `T::KIND` is a constant, so each field compiles to its own arm alone, and the datums fall away.
    pub fn extend<'a, T: Value + 'a>(&mut self, values: impl Iterator<Item = &'a T> + Clone) {
        let data = values.map(T::datum);
        if T::NULLABLE {
            self.present.extend(data.clone().map(|datum| !matches!(datum, Datum::Null)));
        }
        match (T::KIND, &mut self.values) {
            (Kind::Bool, Values::Bools(bools)) => bools.extend(data.map(|datum| matches!(datum, Datum::Bool(true)))),
            (Kind::Int | Kind::Date, Values::Ints(ints)) => ints.extend(data.map(|datum| match datum {
                Datum::Int(value) => value,
                Datum::Date(date) => date.to_epoch_days(),
                _ => 0,
            })),
            (Kind::Long | Kind::Timestamp, Values::Longs(longs)) => longs.extend(data.map(|datum| match datum {
                Datum::Long(value) => value,
                Datum::Timestamp(time) => time.timestamp_micros(),
                _ => 0,
            })),
            (Kind::Double, Values::Doubles(doubles)) => {
                doubles.extend(data.map(|datum| if let Datum::Double(value) = datum { value } else { 0.0 }));
            }
            (Kind::Text | Kind::Name(_), Values::Plain(texts)) => texts.extend(data.map(text)),
            (Kind::Text | Kind::Name(_), Values::Repeated(texts)) => texts.extend(data.map(text)),
            (Kind::List, Values::Lists(ends, items)) => ends.extend(data.map(|datum| {
                if let Datum::List(list) = datum {
                    list.each(&mut |text| items.push(text));
                }
                items.rows() as i32
            })),
            (Kind::Dimensions, Values::Dimensions(ends, texts)) => ends.extend(data.map(|datum| {
                let Datum::Dimensions(dimensions) = datum else { unreachable!("dimensions are empty, never null") };
                let [axes, members, keys] = &mut **texts;
                for (axis, member) in dimensions.pairs() {
                    axes.push(axis);
                    members.push(member);
                }
                keys.push(dimensions.key());
                axes.rows() as i32
            })),
            (Kind::Span, Values::Spans(starts, ends)) => {
                let spans = data.map(|datum| if let Datum::Span(span) = datum { span } else { Default::default() });
                starts.extend(spans.clone().map(|span| i64::from(span.start)));
                ends.extend(spans.map(|span| i64::from(span.end)));
            }
            _ => unreachable!("one declaration gives the field and its builder"),
        }
    }

    pub fn text_bytes(&self) -> usize {
        match &self.values {
            Values::Plain(texts) => texts.values_slice().len(),
            Values::Repeated(texts) | Values::Lists(_, texts) => texts.text_bytes(),
            Values::Dimensions(_, texts) => texts.iter().map(RepeatedTexts::text_bytes).sum(),
            _ => 0,
        }
    }

    /// Adds its array, or for a span or dimensions its two.
    pub fn finish(self, arrays: &mut Vec<ArrayRef>) {
        let bits = |bools: &[bool]| BooleanBuffer::collect_bool(bools.len(), |at| bools[at]);
        let nulls = self.present.contains(&false).then(|| NullBuffer::new(bits(&self.present)));
        let last: ArrayRef = match self.values {
            Values::Bools(bools) => Arc::new(BooleanArray::new(bits(&bools), nulls)),
            Values::Ints(days) if self.kind == Kind::Date => Arc::new(Date32Array::new(days.into(), nulls)),
            Values::Ints(ints) => Arc::new(Int32Array::new(ints.into(), nulls)),
            Values::Longs(times) if self.kind == Kind::Timestamp => {
                Arc::new(TimestampMicrosecondArray::new(times.into(), nulls).with_timezone(UTC))
            }
            Values::Longs(longs) => Arc::new(Int64Array::new(longs.into(), nulls)),
            Values::Doubles(doubles) => Arc::new(Float64Array::new(doubles.into(), nulls)),
            Values::Plain(mut texts) => Arc::new(texts.finish()),
            Values::Repeated(texts) => texts.finish(nulls),
            Values::Lists(ends, items) => {
                Arc::new(ListArray::new(list_element(), OffsetBuffer::new(ends.into()), items.finish(None), nulls))
            }
            Values::Dimensions(ends, texts) => {
                let [axes, members, keys] = texts.map(|texts| texts.finish(None));
                let pairs = StructArray::new(map_parts(), vec![axes, members], None);
                arrays.push(Arc::new(MapArray::new(map_entries(), OffsetBuffer::new(ends.into()), pairs, None, false)));
                keys
            }
            Values::Spans(starts, ends) => {
                arrays.push(Arc::new(Int64Array::new(starts.into(), nulls.clone())));
                Arc::new(Int64Array::new(ends.into(), nulls))
            }
        };
        arrays.push(last);
    }
}

#[inline(always)]
fn text(datum: Datum<'_>) -> Option<&str> {
    if let Datum::Text(text) = datum { Some(text) } else { None }
}
