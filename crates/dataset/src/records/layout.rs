//! Which tables a dataset has, and the record of that which it keeps.

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::table_set::TableSet;
use crate::columns::TableSchema;
use edgarmill_extract::rows;

/// Rises with any change that would mislead an older edgarmill about a dataset. New tables and columns need no new
/// version, since the record lists them.
pub const FORMAT_VERSION: u32 = 2;
/// The name of the file without rows that gives even an empty table its schema.
pub const PLACEHOLDER: &str = "empty";
pub const FORMAT: &str = "_edgarmill/format.json";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Format {
    pub version: u32,
    pub kind: String,
    /// Records name a table by its place here, so new ones go last.
    pub tables: Vec<String>,
    /// The columns of each table, as its files have them. Format 1 does not list them.
    pub schemas: Vec<Vec<StoredColumn>>,
    /// The tables whose files may still lack some of those columns.
    pub growing: TableSet,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredColumn {
    pub name: String,
    r#type: String,
    nullable: bool,
}

impl Format {
    pub fn of(layout: &Layout) -> Self {
        let columns = |table: &TableSchema| {
            let fields = table.columns.iter().flat_map(|it| it.fields().into_iter().map(move |field| (it, field)));
            let stored = fields.map(|(column, field)| StoredColumn {
                name: field.name().clone(),
                r#type: column.type_name().into(),
                nullable: column.nullable,
            });
            stored.collect()
        };
        Self {
            version: FORMAT_VERSION,
            kind: layout.kind.into(),
            tables: layout.tables.iter().map(|table| table.name.into()).collect(),
            schemas: layout.tables.iter().map(columns).collect(),
            growing: TableSet::default(),
        }
    }

    pub fn position(&self, table: &str) -> Option<usize> {
        self.tables.iter().position(|name| name == table)
    }

    /// The tables that have to grow to match the layout. Fails unless it only adds tables and nullable columns.
    pub fn growth(&self, layout: &Layout, root: &str) -> Result<TableSet> {
        let target = Self::of(layout);
        if self.kind != target.kind {
            bail!("{root} holds the output of `edgarmill {}`; choose another folder", self.kind);
        }
        let newer = "which this edgarmill does not know; use the release that wrote it, or a later one";
        if let Some((_, table)) = self.tables.iter().enumerate().find(|(at, it)| target.tables.get(*at) != Some(it)) {
            bail!("{root} has the table `{table}`, {newer}");
        }
        for ((table, held), wanted) in target.tables.iter().zip(&self.schemas).zip(&target.schemas) {
            if let Some(column) = held.iter().find(|column| !wanted.contains(column)) {
                bail!("{root} has the column `{table}.{}`, {newer}", column.name);
            }
            if let Some(column) = wanted.iter().find(|column| !column.nullable && !held.contains(column)) {
                bail!("{root} lacks the column `{table}.{}`, which cannot be null", column.name);
            }
        }
        let differs = |place: &usize| self.schemas.get(*place) != target.schemas.get(*place);
        Ok(self.growing.union((0..target.tables.len()).filter(differs).collect()))
    }
}

/// What a dataset holds.
#[derive(Clone, Debug)]
pub struct Layout {
    /// The command that writes it. Datasets of two kinds never share a folder.
    pub kind: &'static str,
    pub tables: Vec<TableSchema>,
    /// For each table, the version of the extractors in which its rows last changed.
    versions: Vec<u32>,
}

impl Layout {
    /// The given tables, then `corrections` and `problems`, which every dataset has, all at one version.
    pub fn new(kind: &'static str, version: u32, mut tables: Vec<TableSchema>) -> Self {
        tables.extend([TableSchema::of::<rows::Correction>(), TableSchema::of::<rows::Problem>()]);
        let empty = Self { kind, tables: Vec::new(), versions: Vec::new() };
        tables.into_iter().fold(empty, |layout, table| layout.with(table, version))
    }

    /// Adds a table that datasets of an earlier release lack.
    pub fn with(mut self, table: TableSchema, version: u32) -> Self {
        assert!(self.tables.len() < TableSet::CAPACITY, "format {FORMAT_VERSION} has no room for `{}`", table.name);
        self.tables.push(table);
        self.versions.push(version);
        self
    }

    pub fn set_version(&mut self, table: &str, version: u32) {
        let place = self.position(table).expect("only a table of the layout has a version");
        self.versions[place] = version;
    }

    /// The version of the extractors as a whole, which each filing and run records.
    pub fn version(&self) -> u32 {
        self.versions.iter().copied().max().unwrap_or_default()
    }

    /// The tables whose rows have changed since that version.
    pub fn changed_since(&self, version: u32) -> TableSet {
        (0..self.tables.len()).filter(|place| self.versions[*place] > version).collect()
    }

    /// The tables that filings give rows to.
    pub fn extracted(&self) -> TableSet {
        let is_extracted = |table: &TableSchema| table.is_keyed && table.name != <rows::Correction as rows::Row>::TABLE;
        (0..self.tables.len()).filter(|place| is_extracted(&self.tables[*place])).collect()
    }

    pub fn position(&self, table: &str) -> Option<usize> {
        self.tables.iter().position(|declared| declared.name == table)
    }
}
