//! The invented filings that the snapshots and the record of versions are taken from, and their rows as JSON.

use std::fs;
use std::path::Path;

use edgarmill_extract::rows::{Filing, TableName};
use serde_json::{Value, json};

use crate::common::files_in;

/// Each sample's name and bytes: the files of `fixtures/sample`, and one of them cut short.
pub fn all() -> Vec<(String, Vec<u8>)> {
    let paths = files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/sample"));
    let name = |path: &Path| path.file_stem().unwrap().to_str().unwrap().to_string();
    // A checkout may have either kind of line end, and spans count bytes.
    let read = |path: &Path| fs::read_to_string(path).unwrap().replace("\r\n", "\n").into_bytes();
    let mut samples: Vec<_> = paths.iter().map(|path| (name(path), read(path))).collect();
    let (_, inline) = samples.iter().find(|(name, _)| name == "0009900001-24-000006").unwrap();
    let eleventh_number = memchr::memmem::find_iter(inline, b"<ix:nonFraction").nth(10).unwrap();
    samples.push(("truncated".into(), inline[..eleventh_number].to_vec()));
    samples
}

/// The rows of one table, each an object with every column.
pub fn rows(filing: &Filing, table: TableName) -> Vec<Value> {
    let rows = match table {
        TableName::Filings => json!([filing.key, filing.about]),
        TableName::Parties => json!(filing.parties),
        TableName::Documents => json!(filing.documents),
        TableName::Facts => json!(filing.facts),
        TableName::Tables => json!(filing.tables),
        TableName::Cells => json!(filing.cells),
        TableName::Sections => json!(filing.sections),
        TableName::Items => json!(filing.items),
        TableName::Financials => json!(filing.financials),
        TableName::Problems => json!(filing.problems),
    };
    serde_json::from_value(rows).unwrap()
}
