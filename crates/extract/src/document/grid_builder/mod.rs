//! Cleans a table's cells into a grid: spacer, currency and parenthesis columns are merged.

mod columns;
mod fragments;
mod prose;

pub use prose::only_lays_out_text;

use super::content::Content;
use super::grid::{Grid, GridCell, MAX_HEADER_ROWS, RawCell, holds_amounts};
use crate::span::Span;

/// Cleans cells that come in reading order. `content` holds their text and runs.
pub fn build(raw: &[RawCell], content: &Content, span: Span, typed: bool) -> Grid {
    let text = raw.iter().map(|cell| cell.text).reduce(Span::to).unwrap_or_default();
    let (cells, cell_text) = (Vec::with_capacity(raw.len()), String::with_capacity(text.len()));
    let mut grid = Grid { span, text, typed, cells, cell_text, ..Grid::default() };
    let mut next_row = 0;
    for row in raw.chunk_by(|a, b| a.row == b.row) {
        fragments::push_row(&mut grid, row, content, row[0].row > next_row);
        next_row = row[0].row.saturating_add(1);
        grid.row_count += 1;
    }
    grid.unreadable = columns::align(&mut grid.cells).err();
    if grid.unreadable.is_some() {
        columns::number_along_rows(&mut grid.cells);
    }
    grid.column_count = grid.cells.iter().map(|cell| cell.columns.end).max().unwrap_or(0);
    grid.header_rows = count_header_rows(&grid, content) as u32;
    grid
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
