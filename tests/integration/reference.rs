//! Writes the table reference from the rows' declarations, and keeps it from drifting from them.

use std::fs;
use std::path::Path;

use edgarmill::audit;
use edgarmill::dataset::{Column, KEY_COLUMNS, Layout, TableSchema};
use edgarmill::job::{Extractor, Filings};
use edgarmill::rows::{FilingRow, Kind, Row};

const INTRODUCTION: &str = "\
# Tables

This page is generated from the `row!` declarations in `crates/extract/src/rows`, and a test fails when it differs from them.
To renew it, run `EDGARMILL_UPDATE=1 cargo test --test integration reference`.

Types are DuckDB's. `byte_start` and `byte_end` are offsets into the submission as stored, uncompressed and before
any repair; for a filing kept as separate files, into that document's file. [dataset.md](dataset.md) covers the
folders and their guarantees.

## Common columns

Every table but `companies` starts with these. Engines add `year`, the filing year, from the folder's name.
";

/// The Markdown of `docs/tables.md`. A table that several layouts share is described once.
fn reference(layouts: &[Layout]) -> String {
    let mut page = String::from(INTRODUCTION);
    let mut described = Vec::new();
    for layout in layouts {
        if described.is_empty() {
            page += &columns(&layout.tables[0].columns[..KEY_COLUMNS]);
        }
        page += &format!("\n## Written by `edgarmill {}`\n", layout.kind);
        for table in &layout.tables {
            if !described.contains(&table.name) {
                described.push(table.name);
                page += &describe(table);
            }
        }
    }
    page
}

fn describe(table: &TableSchema) -> String {
    let key: Vec<&str> = table.is_keyed.then_some("accession").into_iter().chain(table.key.iter().copied()).collect();
    let has_key = !table.key.is_empty() || table.name == FilingRow::TABLE;
    let key = if has_key { format!(" Key: `{}`.", key.join("`, `")) } else { String::new() };
    let own = &table.columns[if table.is_keyed { KEY_COLUMNS } else { 0 }..];
    format!("\n### {}\n\n{}{key}\n{}", table.name, table.doc.trim(), columns(own))
}

fn columns(columns: &[Column]) -> String {
    let mut text = String::from("\n| Column | Type | Null | Meaning |\n|---|---|---|---|\n");
    for column in columns {
        let (doc, null) = (column.doc.trim().replace('|', "\\|"), if column.nullable { "yes" } else { "no" });
        let (name, more) = match column.kind {
            Kind::Span => ("byte_start`, `byte_end", " The end is exclusive.".into()),
            Kind::Name(names) => (column.name, format!(" One of `{}`.", names.join("`, `"))),
            _ => (column.name, String::new()),
        };
        text += &format!("| `{name}` | {} | {null} | {doc}{more} |\n", column.type_name());
        if column.kind == Kind::Dimensions {
            text += &format!(
                "| `{name}_key` | VARCHAR | no | The same as sorted `axis=member` pairs between `;`, for joins. |\n"
            );
        }
    }
    text
}

#[test]
fn the_table_reference_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/tables.md");
    let page = reference(&[Filings.layout(), audit::layout()]);
    if std::env::var_os("EDGARMILL_UPDATE").is_some() {
        fs::write(&path, &page).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap().lines().eq(page.lines());
    assert!(is_current, "docs/tables.md is out of date; run this test with EDGARMILL_UPDATE=1");
}
