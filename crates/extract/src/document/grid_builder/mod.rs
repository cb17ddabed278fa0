//! Cleans a table's cells into a grid: spacer, currency and parenthesis columns are merged.

mod columns;
mod fragments;
mod prose;
mod stacked;

pub use prose::only_lays_out_text;

use super::content::Content;
use super::grid::{Grid, GridCell, MAX_HEADER_ROWS, RawCell, holds_amounts};
use crate::span::Span;

/// Cleans cells that come in reading order. `content` holds their text and runs.
pub fn build(raw: &[RawCell], content: &Content, span: Span) -> Grid {
    let text = raw.iter().map(|cell| cell.text).reduce(Span::to).unwrap_or_default();
    let mut builder = GridBuilder::new(span, false, raw.len(), text.len());
    raw.chunk_by(|a, b| a.row == b.row).for_each(|row| builder.push_row(row, content));
    builder.finish(content)
}

/// Takes a row at a time, so that a reader need not hold a long table twice.
pub struct GridBuilder {
    grid: Grid,
    next_row: u32,
}

impl GridBuilder {
    /// It starts with room for so many cells, and bytes of text.
    pub fn new(span: Span, typed: bool, cells: usize, bytes: usize) -> Self {
        let (cells, cell_text) = (Vec::with_capacity(cells), String::with_capacity(bytes));
        Self { grid: Grid { span, typed, cells, cell_text, ..Grid::default() }, next_row: 0 }
    }

    pub fn push_row(&mut self, row: &[RawCell], content: &Content) {
        let (Some(first), Some(last)) = (row.first(), row.last()) else { return };
        let grid = &mut self.grid;
        grid.text = if grid.cells.is_empty() { first.text } else { grid.text }.to(last.text);
        let mut after_gap = first.row > self.next_row;
        let lines = stacked::split(row, content);
        for line in lines.as_deref().unwrap_or(row).chunk_by(|a, b| a.row == b.row) {
            fragments::push_row(grid, line, content, std::mem::take(&mut after_gap));
            grid.row_count += 1;
        }
        self.next_row = first.row.saturating_add(1);
    }

    pub fn finish(self, content: &Content) -> Grid {
        let mut grid = self.grid;
        grid.unreadable = columns::align(&mut grid.cells).err();
        if grid.unreadable.is_some() {
            columns::number_along_rows(&mut grid.cells);
        }
        grid.column_count = grid.cells.iter().map(|cell| cell.columns.end).max().unwrap_or(0);
        grid.header_rows = count_header_rows(&grid, content) as u32;
        grid
    }
}

/// Headers reach down to the last row that has text over the figures. A table of words has a header row only
/// where its first row is set apart.
fn count_header_rows(grid: &Grid, content: &Content) -> usize {
    let mut under_years = false;
    let is_data = |row: &[GridCell]| {
        // Under the years, "6 years" or "2% - 4%" beside a label is data too.
        let is_measure = |cell: &GridCell| {
            cell.figure.is_none()
                && grid.text_of(cell).starts_with(|c: char| c.is_ascii_digit() || c == '$')
                && !grid.text_of(cell).contains('/')
        };
        let measures = under_years && row.len() > 1 && row[0].columns.start == 0 && row[1..].iter().all(is_measure);
        under_years |= row.iter().any(|cell| cell.figure.is_some());
        measures || holds_amounts(row)
    };
    match grid.rows().take(MAX_HEADER_ROWS + 1).position(is_data) {
        Some(first_data) => {
            let over_figures = |row: &&[GridCell]| row.iter().any(|cell| cell.columns.start > 0);
            let last = grid.rows().take(first_data).filter(over_figures).last();
            last.map_or(0, |row| row[0].row as usize + 1)
        }
        None => {
            let is_bold = |cell: &GridCell| content.runs_of(&cell.runs).first().is_some_and(|run| run.style.bold);
            let set_apart = |row: &[GridCell]| row.iter().all(|cell| cell.rule_below || is_bold(cell));
            usize::from(grid.row_count > 1 && grid.rows().next().is_some_and(set_apart))
        }
    }
}
