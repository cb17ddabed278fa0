//! Turns Arrow batches back into rows.

use anyhow::{Context, Result};
use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, Float64Type, Int32Type, Int64Type, TimestampMicrosecondType};
use arrow_array::{Array, ArrowPrimitiveType, RecordBatch};

use edgarmill_extract::rows::{Date, Datum, Dimensions, Kind, Row, Timestamp, Value, Visitor};
use edgarmill_extract::span::Span;

/// Columns are found by name, so `R` may declare only some of them. A nullable one that an older file lacks is null.
pub fn decode<R: Row>(batches: &[RecordBatch]) -> Result<Vec<R>> {
    let mut rows = Vec::with_capacity(batches.iter().map(RecordBatch::num_rows).sum());
    for batch in batches {
        let start = rows.len();
        rows.resize_with(start + batch.num_rows(), R::default);
        let mut filler = Filler { batch, rows: &mut rows[start..], result: Ok(()) };
        R::fields(&mut filler);
        filler.result?;
    }
    Ok(rows)
}

struct Filler<'a, R> {
    batch: &'a RecordBatch,
    rows: &'a mut [R],
    result: Result<()>,
}

impl<R> Visitor<R> for Filler<'_, R> {
    fn field<T: Value>(&mut self, name: &str, _: &str, _: impl Fn(&R) -> &T, get_mut: impl Fn(&mut R) -> &mut T) {
        let name = name.trim_start_matches("r#");
        if T::NULLABLE && self.batch.column_by_name(first_column(name, T::KIND)).is_none() {
            return;
        }
        let mut set = |at: usize, datum: Datum| T::from_datum(datum).map(|value| *get_mut(&mut self.rows[at]) = value);
        if self.result.is_ok() {
            self.result = each_datum(self.batch, name, T::KIND, &mut set)
                .with_context(|| format!("column `{name}` is missing or holds something unexpected"));
        }
    }
}

type Set<'a> = &'a mut dyn FnMut(usize, Datum) -> Option<()>;

fn first_column(field: &str, kind: Kind) -> &str {
    if kind == Kind::Span { "byte_start" } else { field }
}

fn each_datum(batch: &RecordBatch, name: &str, kind: Kind, set: Set) -> Option<()> {
    let array = batch.column_by_name(first_column(name, kind))?;
    match kind {
        Kind::Bool => each(array.as_boolean_opt()?.iter().map(|value| value.map(Datum::Bool)), set),
        Kind::Int => each_number::<Int32Type>(array, |value| Some(Datum::Int(value)), set),
        Kind::Long => each_number::<Int64Type>(array, |value| Some(Datum::Long(value)), set),
        Kind::Double => each_number::<Float64Type>(array, |value| Some(Datum::Double(value)), set),
        Kind::Date => each_number::<Date32Type>(array, |days| Date::from_epoch_days(days).map(Datum::Date), set),
        Kind::Timestamp => {
            let datum = |micros| Timestamp::from_timestamp_micros(micros).map(Datum::Timestamp);
            each_number::<TimestampMicrosecondType>(array, datum, set)
        }
        Kind::Text | Kind::Name(_) => each(array.as_string_opt::<i32>()?.iter().map(|text| text.map(Datum::Text)), set),
        Kind::Span => {
            let ends = batch.column_by_name("byte_end")?.as_primitive_opt::<Int64Type>()?;
            let spans = array.as_primitive_opt::<Int64Type>()?.iter().zip(ends);
            each(spans.map(|(start, end)| Some(Datum::Span(Span::new(start? as usize, end? as usize)))), set)
        }
        Kind::List => {
            let lists = array.as_list_opt::<i32>()?;
            let (texts, mut list) = (lists.values().as_string_opt::<i32>()?, Vec::new());
            lists.offsets().windows(2).enumerate().try_for_each(|(at, ends)| {
                list.clear();
                list.extend((ends[0]..ends[1]).map(|item| texts.value(item as usize)));
                set(at, if lists.is_null(at) { Datum::Null } else { Datum::List(&list) })
            })
        }
        Kind::Dimensions => {
            let maps = array.as_map_opt()?;
            let (axes, members) = (maps.keys().as_string_opt::<i32>()?, maps.values().as_string_opt::<i32>()?);
            let pair = |item: i32| (axes.value(item as usize).into(), members.value(item as usize).into());
            maps.offsets().windows(2).enumerate().try_for_each(|(at, ends)| {
                set(at, Datum::Dimensions(&Dimensions::new((ends[0]..ends[1]).map(pair).collect())))
            })
        }
    }
}

fn each_number<T: ArrowPrimitiveType>(
    array: &dyn Array,
    datum: impl Fn(T::Native) -> Option<Datum<'static>>,
    set: Set,
) -> Option<()> {
    each(array.as_primitive_opt::<T>()?.iter().map(|value| value.and_then(&datum)), set)
}

fn each<'a>(data: impl Iterator<Item = Option<Datum<'a>>>, set: Set) -> Option<()> {
    data.enumerate().try_for_each(|(at, datum)| set(at, datum.unwrap_or(Datum::Null)))
}
