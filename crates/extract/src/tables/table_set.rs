//! A filing's tables with their cells. The cells lie in one list, which becomes the filing's without a copy.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::rating::Evidence;
use crate::rows::{Cell, Table};

/// Its tables are not rated yet, and its cells are rated each by itself.
#[derive(Debug, Default)]
pub struct TableSet {
    pub tables: Vec<Table>,
    /// One for each table.
    pub evidence: Vec<Evidence>,
    /// Table by table, and row by row.
    pub cells: Vec<Cell>,
    /// The facts whose tags contradict the page.
    pub disputed: FxHashSet<u32>,
    /// Each table's part of `cells`.
    ranges: Vec<Range<usize>>,
}

/// One table with its cells.
#[derive(Clone, Copy, Debug)]
pub struct TableView<'a> {
    pub table: &'a Table,
    pub cells: &'a [Cell],
}

impl<'a> TableView<'a> {
    pub fn rows(self) -> impl Iterator<Item = &'a [Cell]> {
        self.cells.chunk_by(|a, b| a.row_index == b.row_index)
    }
}

impl TableSet {
    pub fn with_capacity(tables: usize, cells: usize) -> Self {
        Self {
            tables: Vec::with_capacity(tables),
            evidence: Vec::with_capacity(tables),
            cells: Vec::with_capacity(cells),
            disputed: FxHashSet::default(),
            ranges: Vec::with_capacity(tables),
        }
    }

    /// Adds a table. `write` appends its cells, and returns it with its evidence.
    pub fn add(&mut self, write: impl FnOnce(&mut Vec<Cell>) -> (Table, Evidence)) {
        let start = self.cells.len();
        let (table, evidence) = write(&mut self.cells);
        self.tables.push(table);
        self.evidence.push(evidence);
        self.ranges.push(start..self.cells.len());
    }

    pub fn len(&self) -> usize {
        self.tables.len()
    }

    pub fn is_empty(&self) -> bool {
        self.tables.is_empty()
    }

    pub fn get(&self, at: usize) -> TableView<'_> {
        TableView { table: &self.tables[at], cells: &self.cells[self.ranges[at].clone()] }
    }

    pub fn get_mut(&mut self, at: usize) -> (&mut Table, &mut [Cell]) {
        (&mut self.tables[at], &mut self.cells[self.ranges[at].clone()])
    }

    pub fn iter(&self) -> impl Iterator<Item = TableView<'_>> + Clone {
        (0..self.tables.len()).map(|at| self.get(at))
    }
}
