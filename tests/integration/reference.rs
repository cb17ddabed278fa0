//! The table reference cannot drift from the rows' declarations.

use std::fs;
use std::path::Path;

use edgarmill::audit;
use edgarmill::dataset::reference;
use edgarmill::job::{Extractor, Filings};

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
