//! Finds a table's columns from where its cells lie.
//!
//! Each cell is an interval of source columns. The fewest points that pierce every interval are the columns; then
//! neighbours that no row tells apart are merged, which folds indents and loosely placed headers into their column.

use std::ops::Range;

use crate::document::grid::{GridCell, MAX_COLUMNS, Unreadable};

/// Source columns: `td` columns with spans expanded, or typed characters.
const MAX_SOURCE_COLUMNS: u32 = 4096;
/// A table wider than this is ragged when fewer than one position in [`MIN_FILL`] holds a cell.
const NEVER_RAGGED_COLUMNS: usize = 32;
const MIN_FILL: usize = 16;

/// Turns the cells' source columns into the grid's.
pub(super) fn align(cells: &mut [GridCell]) -> Result<(), Unreadable> {
    if cells.chunk_by(|a, b| a.row == b.row).any(|row| row.len() > MAX_COLUMNS) {
        return Err(Unreadable::TooWide);
    }
    let width = cells.iter().map(|cell| cell.columns.end).max().unwrap_or(0);
    if width > MAX_SOURCE_COLUMNS {
        return Err(Unreadable::TooSpanned);
    }
    separate(cells);
    let cores = cores(cells);
    let rows = cells.last().map_or(0, |cell| cell.row as usize + 1);
    if cores.len() > MAX_COLUMNS || (cores.len() > NEVER_RAGGED_COLUMNS && cores.len() * rows > cells.len() * MIN_FILL)
    {
        return Err(Unreadable::TooRagged);
    }
    for cell in cells.iter_mut() {
        let first = cores.partition_point(|core| core.end <= cell.columns.start);
        let end = cores.partition_point(|core| core.end <= cell.columns.end);
        cell.columns = first as u32..end as u32;
    }
    let merged = merge(cells, &cores);
    for cell in cells {
        cell.columns = merged[cell.columns.start as usize]..merged[cell.columns.end as usize - 1] + 1;
    }
    Ok(())
}

pub(super) fn number_along_rows(cells: &mut [GridCell]) {
    for row in cells.chunk_by_mut(|a, b| a.row == b.row) {
        row.iter_mut().zip(0..).for_each(|(cell, at)| cell.columns = at..at + 1);
    }
}

/// Pushes a cell that overlaps the one before it to the right, so that no two share a position.
fn separate(cells: &mut [GridCell]) {
    for at in 1..cells.len() {
        if cells[at - 1].row == cells[at].row {
            let start = cells[at].columns.start.max(cells[at - 1].columns.end);
            cells[at].columns = start..cells[at].columns.end.max(start + 1);
        }
    }
}

/// For each column, the source columns of its narrowest cell. The last of them pierces all the column's cells.
fn cores(cells: &[GridCell]) -> Vec<Range<u32>> {
    let width = cells.iter().map(|cell| cell.columns.end).max().unwrap_or(0);
    let mut latest_start = vec![None; width as usize + 1];
    for cell in cells {
        let slot = &mut latest_start[cell.columns.end as usize];
        *slot = (*slot).max(Some(cell.columns.start));
    }
    let mut cores: Vec<Range<u32>> = Vec::new();
    for (start, end) in latest_start.into_iter().zip(0..) {
        if let Some(start) = start.filter(|start| cores.last().is_none_or(|core| core.end <= *start)) {
            cores.push(start..end);
        }
    }
    cores
}

/// The final column of each core. The closest neighbours merge first.
fn merge(cells: &[GridCell], cores: &[Range<u32>]) -> Vec<u32> {
    // The nearest core to the right that must stay apart from each core.
    let mut apart_from = vec![usize::MAX; cores.len()];
    for pair in cells.windows(2).filter(|pair| pair[0].row == pair[1].row) {
        let slot = &mut apart_from[pair[0].columns.end as usize - 1];
        *slot = (*slot).min(pair[1].columns.start as usize);
    }
    let mut borders: Vec<usize> = (1..cores.len()).filter(|&at| apart_from[at - 1] > at).collect();
    borders.sort_by_key(|&at| cores[at].start - cores[at - 1].end);
    let mut joins_left = vec![false; cores.len()];
    for border in borders {
        let first = (0..border).rfind(|&at| !joins_left[at]).unwrap_or(0);
        let last = (border + 1..cores.len()).take_while(|&at| joins_left[at]).last().unwrap_or(border);
        joins_left[border] = apart_from[first..border].iter().all(|&apart| apart > last);
    }
    let mut count = 0;
    let number = |joins: bool| {
        count += u32::from(!joins);
        count - 1
    };
    joins_left.into_iter().map(number).collect()
}
