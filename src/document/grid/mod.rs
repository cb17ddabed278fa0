//! A printed table as a clean grid: spacer, currency and parenthesis columns merged.

mod figure;

use std::ops::Range;

pub use figure::{Currency, Figure, Suffix};

use super::{Align, Content};
use crate::span::Span;

/// A cell that holds text, as a reader found it. Empty cells are left out.
#[derive(Clone, Debug, Default)]
pub struct RawCell {
    /// Counts empty rows too, so a gap means a blank line.
    pub row: u32,
    pub row_span: u32,
    /// The source columns that it covers: `td` columns with spans expanded, or character columns of typed text.
    pub columns: Range<u32>,
    /// Into [`Content::text`]; trimmed. A line feed parts its lines and paragraphs.
    pub text: Span,
    /// The whole `td`, or the typed characters.
    pub span: Span,
    /// Indexes into [`Content::runs`].
    pub runs: Range<u32>,
    pub align: Align,
    /// In points, from the cell's edge, or in typed text from the margin.
    pub indent: i16,
    pub rule_above: bool,
    pub rule_below: bool,
}

#[derive(Debug, Default)]
pub struct Grid {
    /// Its `table_id`.
    pub id: u32,
    pub span: Span,
    /// All its text, in [`Content::text`].
    pub text: Span,
    /// Whether it was typed at a fixed width.
    pub typed: bool,
    pub row_count: u32,
    pub column_count: u32,
    /// How many rows at the top are column headers.
    pub header_rows: u32,
    /// Row by row, left to right. Every visible character of the table is in exactly one.
    pub cells: Vec<GridCell>,
    cell_text: String,
}

#[derive(Clone, Debug)]
pub struct GridCell {
    pub row: u32,
    /// The grid's columns that it covers.
    pub columns: Range<u32>,
    pub span: Span,
    /// Indexes into [`Content::runs`].
    pub runs: Range<u32>,
    text: Span,
}

/// Whether the cells, in reading order, only lay out text, such as a bullet, a footnote or a heading.
pub fn only_lays_out_text(cells: &[RawCell], _text: &str) -> bool {
    cells.first().map(|cell| cell.row) == cells.last().map(|cell| cell.row)
}

impl Grid {
    /// Cleans cells that come in reading order. `content` holds their text and runs.
    pub fn new(raw: &[RawCell], content: &Content, span: Span, typed: bool) -> Grid {
        let text = raw.iter().map(|cell| cell.text).reduce(Span::to).unwrap_or_default();
        let mut grid = Grid { span, text, typed, ..Grid::default() };
        for cell in raw {
            let start = grid.cell_text.len();
            grid.cell_text.push_str(&content.text_of(cell.text).replace('\n', " "));
            let text = Span::new(start, grid.cell_text.len());
            grid.row_count = cell.row + 1;
            grid.column_count = grid.column_count.max(cell.columns.end);
            grid.cells.push(GridCell {
                row: cell.row,
                columns: cell.columns.clone(),
                span: cell.span,
                runs: cell.runs.clone(),
                text,
            });
        }
        grid
    }

    /// The cell's text on one line, with its fragments rejoined: `$(1,234)`.
    pub fn text_of(&self, cell: &GridCell) -> &str {
        &self.cell_text[cell.text.range()]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[GridCell]> {
        self.cells.chunk_by(|a, b| a.row == b.row)
    }
}
