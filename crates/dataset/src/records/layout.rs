//! Which tables a dataset has, and the record of that which it keeps.

use serde::{Deserialize, Serialize};

use super::table_set::TableSet;
use crate::columns::TableSchema;
use edgarmill_extract::rows;

/// Rises with any change that would mislead an older edgarmill about a dataset.
pub const FORMAT_VERSION: u32 = 1;
/// The name of the file without rows that gives even an empty table its schema.
pub const PLACEHOLDER: &str = "empty";
pub const FORMAT: &str = "_edgarmill/format.json";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Format {
    pub version: u32,
    pub kind: String,
    pub tables: Vec<String>,
    /// The fingerprint of the tables' columns.
    columns: String,
}

impl Format {
    pub fn of(layout: &Layout) -> Self {
        let tables = layout.tables.iter().map(|table| table.name.into()).collect();
        Self { version: FORMAT_VERSION, kind: layout.kind.into(), tables, columns: layout.fingerprint() }
    }

    pub fn position(&self, table: &str) -> Option<usize> {
        self.tables.iter().position(|name| name == table)
    }
}

/// What a dataset holds.
#[derive(Clone, Debug)]
pub struct Layout {
    /// The command that writes it. Datasets of two kinds never share a folder.
    pub kind: &'static str,
    /// Rises whenever the same input would give different rows.
    pub version: u32,
    pub tables: Vec<TableSchema>,
}

impl Layout {
    /// The given tables, then `corrections` and `problems`, which every dataset has.
    pub fn new(kind: &'static str, version: u32, mut tables: Vec<TableSchema>) -> Self {
        tables.extend([TableSchema::of::<rows::Correction>(), TableSchema::of::<rows::Problem>()]);
        assert!(tables.len() <= TableSet::CAPACITY, "format {FORMAT_VERSION} has no room for {} tables", tables.len());
        Self { kind, version, tables }
    }

    pub fn position(&self, table: &str) -> Option<usize> {
        self.tables.iter().position(|declared| declared.name == table)
    }

    /// Changes with any table's name, or any column's name, type or nullability.
    fn fingerprint(&self) -> String {
        let mut text = String::new();
        for table in &self.tables {
            text += table.name;
            for column in &table.columns {
                text += &format!(" {} {} {};", column.name, column.type_name(), column.nullable);
            }
        }
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
    }
}
