//! A printed table as a clean grid of cells.

use std::ops::Range;

use super::style::Align;
use crate::english::figure::Figure;
use crate::span::Span;

/// No printed table is wider, and the bound keeps the work on each row small.
pub const MAX_COLUMNS: usize = 128;
/// Column headers are stacked no higher than this.
pub const MAX_HEADER_ROWS: usize = 12;

/// A cell that holds text, as a reader found it. Empty cells are left out.
#[derive(Clone, Debug, Default)]
pub struct RawCell {
    /// Counts empty rows too, so a gap means a blank line.
    pub row: u32,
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
    /// Empty rows are left out.
    pub row_count: u32,
    pub column_count: u32,
    /// How many rows at the top are column headers.
    pub header_rows: u32,
    /// Why its columns could not be found. Its cells are then numbered along each row.
    pub unreadable: Option<Unreadable>,
    /// Row by row, left to right. Every visible character of the table is in exactly one.
    pub cells: Vec<GridCell>,
    /// The text of all its cells, each on one line.
    pub cell_text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    TooSpanned,
    TooWide,
    TooRagged,
}

impl Unreadable {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::TooSpanned => "too_spanned",
            Self::TooWide => "too_wide",
            Self::TooRagged => "too_ragged",
        }
    }
}

#[derive(Clone, Debug)]
pub struct GridCell {
    pub row: u32,
    /// The grid's columns that it covers.
    pub columns: Range<u32>,
    pub span: Span,
    /// Indexes into [`Content::runs`].
    pub runs: Range<u32>,
    /// The cell as a number, if it is one. A year counts.
    pub figure: Option<Figure>,
    /// In points from the table's edge, roughly.
    pub indent: i16,
    pub centered: bool,
    pub rule_above: bool,
    pub rule_below: bool,
    /// Whether an empty row lies above its row.
    pub after_gap: bool,
    /// Into [`Grid::cell_text`].
    pub text: Span,
    /// Where its text ends, less any raised footnote marks.
    pub(super) words_end: u32,
}

impl GridCell {
    /// Its figure, unless that looks like a year.
    pub fn amount(&self) -> Option<Figure> {
        self.figure.filter(|figure| !figure.is_year())
    }
}

impl Grid {
    /// The cell's text on one line, with its fragments rejoined: `$(1,234)`.
    pub fn text_of(&self, cell: &GridCell) -> &str {
        &self.cell_text[cell.text.range()]
    }

    /// The cell's text without the raised footnote marks at its end.
    pub fn words_of(&self, cell: &GridCell) -> &str {
        &self.cell_text[cell.text.start as usize..cell.words_end as usize]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[GridCell]> {
        self.cells.chunk_by(|a, b| a.row == b.row)
    }
}

/// Whether a row holds data rather than headers. Years are headers, and so is a stray footnote mark among them.
pub fn holds_amounts(row: &[GridCell]) -> bool {
    let is_mark = |figure: Figure| figure.negative && figure.digits < 10 && figure.decimals == 0;
    let has_headers = || row.iter().any(|cell| cell.columns.start > 0 && cell.amount().is_none());
    let is_thousands_note =
        |figure: Figure| figure.digits == 0 && figure.negative && !figure.dash && figure.decimals == 0;
    let mut amounts = row.iter().filter_map(GridCell::amount).filter(|figure| !is_thousands_note(*figure));
    amounts.any(|figure| !(is_mark(figure) && has_headers()))
}
