//! What `row!` tells a writer about a row: its fields and their values, in terms of no file format.

use super::values::{ArcStr, CompactString, Date, Dimensions, Substr, Timestamp};
use crate::span::Span;

/// The row of a table, as declared with `row!`.
pub trait Row: Default + 'static {
    const TABLE: &'static str;
    /// The columns that, with `accession`, tell its rows apart.
    const KEY: &'static [&'static str];
    const DOC: &'static str;

    /// Shows the visitor each field, in order.
    fn fields(visitor: &mut impl Visitor<Self>);
}

pub trait Visitor<R> {
    fn field<T: Value>(
        &mut self,
        name: &'static str,
        doc: &'static str,
        get: impl Fn(&R) -> &T,
        get_mut: impl Fn(&mut R) -> &mut T,
    );
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Bool,
    Int,
    Long,
    Double,
    Date,
    Timestamp,
    Text,
    /// Text from a closed set.
    Name(&'static [&'static str]),
    List,
    Dimensions,
    Span,
}

/// One field of one row.
#[derive(Clone, Copy)]
pub enum Datum<'a> {
    Null,
    Bool(bool),
    Int(i32),
    Long(i64),
    Double(f64),
    Date(Date),
    Timestamp(Timestamp),
    Text(&'a str),
    List(&'a dyn Texts),
    Dimensions(&'a Dimensions),
    Span(Span),
}

/// A list of strings of any type.
pub trait Texts {
    fn each(&self, visit: &mut dyn FnMut(&str));
}

impl<T: AsRef<str>> Texts for Vec<T> {
    fn each(&self, visit: &mut dyn FnMut(&str)) {
        self.iter().for_each(|text| visit(text.as_ref()));
    }
}

/// A type that a field may have.
pub trait Value: Sized {
    const KIND: Kind;
    const NULLABLE: bool = false;

    fn datum(&self) -> Datum<'_>;

    /// `None` if the datum is of another kind.
    fn from_datum(datum: Datum) -> Option<Self>;
}

macro_rules! values {
    ($($type:ty: $kind:ident, |$value:ident| $datum:expr, |$held:ident| $back:expr;)*) => {$(
        impl Value for $type {
            const KIND: Kind = Kind::$kind;

            #[inline]
            fn datum(&self) -> Datum<'_> {
                let $value = self;
                Datum::$kind($datum)
            }

            fn from_datum(datum: Datum) -> Option<Self> {
                if let Datum::$kind($held) = datum { Some($back) } else { None }
            }
        }
    )*};
}

values! {
    bool: Bool, |value| *value, |held| held;
    i32: Int, |value| *value, |held| held;
    i64: Long, |value| *value, |held| held;
    // Spark widens unsigned columns, so counts are stored signed.
    u32: Int, |value| value.cast_signed(), |held| held.cast_unsigned();
    u64: Long, |value| value.cast_signed(), |held| held.cast_unsigned();
    f64: Double, |value| *value, |held| held;
    Date: Date, |value| *value, |held| held;
    Timestamp: Timestamp, |value| *value, |held| held;
    String: Text, |value| value, |held| held.into();
    ArcStr: Text, |value| value, |held| held.into();
    Substr: Text, |value| value, |held| held.into();
    CompactString: Text, |value| value, |held| held.into();
    Vec<String>: List, |value| value, |held| collect(held);
    Vec<ArcStr>: List, |value| value, |held| collect(held);
    Vec<CompactString>: List, |value| value, |held| collect(held);
    Dimensions: Dimensions, |value| value, |held| held.clone();
    Span: Span, |value| *value, |held| held;
}

fn collect<T: for<'a> From<&'a str>>(texts: &dyn Texts) -> Vec<T> {
    let mut list = Vec::new();
    texts.each(&mut |text| list.push(text.into()));
    list
}

impl<T: Value> Value for Option<T> {
    const KIND: Kind = T::KIND;
    const NULLABLE: bool = true;

    #[inline]
    fn datum(&self) -> Datum<'_> {
        self.as_ref().map_or(Datum::Null, T::datum)
    }

    fn from_datum(datum: Datum) -> Option<Self> {
        if let Datum::Null = datum { Some(None) } else { T::from_datum(datum).map(Some) }
    }
}
