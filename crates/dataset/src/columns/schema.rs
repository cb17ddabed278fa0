//! A table's columns and Arrow schema, from its `row!` declaration.

use std::sync::Arc;

use arrow_schema::{DataType, Field, FieldRef, Fields, Schema, SchemaRef, TimeUnit};

use edgarmill_extract::rows::{Kind, Row, Value, Visitor};

/// How many columns every table starts with.
pub const KEY_COLUMNS: usize = 4;
/// The columns of text that get no dictionary.
pub const SELDOM_REPEATED: &[&str] = &["text", "incorporated_text", "content_hash", "member"];

/// One field of a row. A span or dimensions make two Arrow columns, any other kind one.
#[derive(Clone, Debug)]
pub struct Column {
    pub name: &'static str,
    pub doc: &'static str,
    pub kind: Kind,
    pub nullable: bool,
}

/// A table as declared.
#[derive(Clone, Debug)]
pub struct TableSchema {
    pub name: &'static str,
    pub doc: &'static str,
    pub key: &'static [&'static str],
    /// Whether it starts with `accession`, `cik`, `form` and `filed`.
    pub is_keyed: bool,
    pub columns: Vec<Column>,
    pub arrow: SchemaRef,
}

impl TableSchema {
    /// A table of filings' rows: the key columns, then the fields.
    pub fn of<R: Row>() -> Self {
        let key = |name, kind, doc| Column { name, doc, kind, nullable: true };
        let columns = vec![
            key("accession", Kind::Text, "Dashed. Null only in `problems`, where a whole input is at fault."),
            key("cik", Kind::Long, "The company that the filing is about: its issuer, subject or first filer."),
            key("form", Kind::Text, "The form type: `10-K`."),
            key("filed", Kind::Date, "The filing date."),
        ];
        Self::after::<R>(columns)
    }

    /// A table whose rows belong to no filing: the fields alone.
    pub fn bare<R: Row>() -> Self {
        Self::after::<R>(Vec::new())
    }

    fn after<R: Row>(mut columns: Vec<Column>) -> Self {
        let is_keyed = !columns.is_empty();
        R::fields(&mut Columns(&mut columns));
        let arrow = Arc::new(Schema::new(columns.iter().flat_map(Column::fields).collect::<Vec<_>>()));
        Self { name: R::TABLE, doc: R::DOC, key: R::KEY, is_keyed, columns, arrow }
    }
}

struct Columns<'a>(&'a mut Vec<Column>);

impl<R> Visitor<R> for Columns<'_> {
    fn field<T: Value>(
        &mut self,
        name: &'static str,
        doc: &'static str,
        _: impl Fn(&R) -> &T,
        _: impl Fn(&mut R) -> &mut T,
    ) {
        self.0.push(Column { name: name.trim_start_matches("r#"), doc, kind: T::KIND, nullable: T::NULLABLE });
    }
}

impl Column {
    /// Its type as DuckDB names it.
    pub fn type_name(&self) -> &'static str {
        match self.kind {
            Kind::Bool => "BOOLEAN",
            Kind::Int => "INTEGER",
            Kind::Long | Kind::Span => "BIGINT",
            Kind::Double => "DOUBLE",
            Kind::Date => "DATE",
            Kind::Timestamp => "TIMESTAMPTZ",
            Kind::Text | Kind::Name(_) => "VARCHAR",
            Kind::List => "VARCHAR[]",
            Kind::Dimensions => "MAP(VARCHAR, VARCHAR)",
        }
    }

    /// Whether its text is worth a dictionary.
    pub fn repeats(&self) -> bool {
        !SELDOM_REPEATED.contains(&self.name)
    }

    pub fn fields(&self) -> Vec<Field> {
        let field = |name: &str, data_type| Field::new(name, data_type, self.nullable);
        let data_type = match self.kind {
            Kind::Bool => DataType::Boolean,
            Kind::Int => DataType::Int32,
            Kind::Long => DataType::Int64,
            Kind::Double => DataType::Float64,
            Kind::Date => DataType::Date32,
            Kind::Timestamp => DataType::Timestamp(TimeUnit::Microsecond, Some(UTC.into())),
            Kind::Text | Kind::Name(_) if self.repeats() => repeated_text(),
            Kind::Text | Kind::Name(_) => DataType::Utf8,
            Kind::List => DataType::List(list_element()),
            Kind::Span => return vec![field("byte_start", DataType::Int64), field("byte_end", DataType::Int64)],
            Kind::Dimensions => {
                let map = field(self.name, DataType::Map(map_entries(), false));
                return vec![map, field(&format!("{}_key", self.name), repeated_text())];
            }
        };
        vec![field(self.name, data_type)]
    }
}

pub(crate) const UTC: &str = "UTC";

/// Only in memory: the files carry no Arrow schema, so every reader sees plain strings.
fn repeated_text() -> DataType {
    DataType::Dictionary(Box::new(DataType::Int32), Box::new(DataType::Utf8))
}

pub(crate) fn list_element() -> FieldRef {
    Arc::new(Field::new("element", repeated_text(), false))
}

pub(crate) fn map_parts() -> Fields {
    ["key", "value"].map(|name| Field::new(name, repeated_text(), false)).into_iter().collect()
}

pub(crate) fn map_entries() -> FieldRef {
    Arc::new(Field::new_struct("key_value", map_parts(), false))
}
