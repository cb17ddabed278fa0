//! A filing's tables with their cells. The cells lie in one list, which becomes the filing's without a copy.

use std::ops::Range;

use super::confidence;
use crate::rows::{Cell, CompactString, Confidence, Table};

#[derive(Debug, Default)]
pub struct Sheets {
    pub tables: Vec<Table>,
    /// Table by table, and row by row.
    pub cells: Vec<Cell>,
    /// Each table's part of `cells`.
    ranges: Vec<Range<usize>>,
}

/// One table with its cells.
#[derive(Clone, Copy, Debug)]
pub struct Sheet<'a> {
    pub table: &'a Table,
    pub cells: &'a [Cell],
}

impl<'a> Sheet<'a> {
    pub fn rows(self) -> impl Iterator<Item = &'a [Cell]> {
        self.cells.chunk_by(|a, b| a.row_index == b.row_index)
    }
}

impl Sheets {
    pub fn with_capacity(tables: usize, cells: usize) -> Self {
        Self {
            tables: Vec::with_capacity(tables),
            cells: Vec::with_capacity(cells),
            ranges: Vec::with_capacity(tables),
        }
    }

    /// Adds a table. `write` appends its cells, and returns it.
    pub fn add(&mut self, write: impl FnOnce(&mut Vec<Cell>) -> Table) {
        let start = self.cells.len();
        self.tables.push(write(&mut self.cells));
        self.ranges.push(start..self.cells.len());
    }

    pub fn append(&mut self, mut other: Sheets) {
        let start = self.cells.len();
        self.ranges.extend(other.ranges.iter().map(|range| start + range.start..start + range.end));
        self.tables.append(&mut other.tables);
        self.cells.append(&mut other.cells);
    }

    pub fn get(&self, at: usize) -> Sheet<'_> {
        Sheet { table: &self.tables[at], cells: &self.cells[self.ranges[at].clone()] }
    }

    pub fn get_mut(&mut self, at: usize) -> (&mut Table, &mut [Cell]) {
        (&mut self.tables[at], &mut self.cells[self.ranges[at].clone()])
    }

    pub fn iter(&self) -> impl Iterator<Item = Sheet<'_>> + Clone {
        (0..self.tables.len()).map(|at| self.get(at))
    }

    /// Counts a check that spans tables. A failure weighs as a failed sum does, and `reason` names it.
    pub fn record_check(&mut self, at: usize, passed: bool, reason: &'static str) {
        let (table, cells) = self.get_mut(at);
        if passed {
            table.checks_passed += 1;
            return;
        }
        if table.checks_failed == 0 {
            table.confidence_score = confidence::with_failed_check(table.confidence_score);
        }
        table.checks_failed += 1;
        table.confidence = Confidence::Low;
        if !table.reasons.iter().any(|known| known == reason) {
            table.reasons.push(CompactString::const_new(reason));
        }
        cells.iter_mut().for_each(|cell| cell.confidence = Confidence::Low);
    }
}
