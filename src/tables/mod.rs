//! Reads printed tables as numbers: from their tags where they have them, and from layout.

use crate::document::Parsed;
use crate::rows::{Cell, Problem, Table};
use crate::submission::Header;
use crate::xbrl::Facts;

/// A table with its cells, row by row.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    pub table: Table,
    pub cells: Vec<Cell>,
}

/// One sheet for each grid of each document, in order, so that a sheet's index is its `table_id`.
pub fn read(_header: &Header, _documents: &[Parsed], _facts: &Facts, _problems: &mut Vec<Problem>) -> Vec<Sheet> {
    Vec::new()
}
