//! A printed table as a clean grid: spacer, currency and parenthesis columns merged.

mod columns;
mod fragments;
mod prose;

use std::ops::Range;

pub use crate::english::currency::Currency;
pub use crate::english::figure::{Figure, Suffix, power_of_ten};
pub use columns::{MAX_COLUMNS, Unreadable};
pub use prose::only_lays_out_text;

use super::{Align, Content};
use crate::span::Span;

/// Column headers are stacked no higher than this.
pub const MAX_HEADER_ROWS: usize = 12;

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
    words_end: u32,
}

impl GridCell {
    /// Its figure, unless that looks like a year.
    pub fn amount(&self) -> Option<Figure> {
        self.figure.filter(|figure| !figure.is_year())
    }
}

impl Grid {
    /// Cleans cells that come in reading order. `content` holds their text and runs.
    pub fn new(raw: &[RawCell], content: &Content, span: Span, typed: bool) -> Grid {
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
        grid.header_rows = grid.count_header_rows(content) as u32;
        grid
    }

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

    /// Headers reach down to the last row that has text over the figures. A table of words has a header row only
    /// where its first row is set apart.
    fn count_header_rows(&self, content: &Content) -> usize {
        let mut under_years = false;
        let is_data = |row: &[GridCell]| {
            // Under the years, "6 years" or "2% - 4%" beside a label is data too.
            let is_measure = |cell: &GridCell| {
                cell.figure.is_none()
                    && self.text_of(cell).starts_with(|c: char| c.is_ascii_digit() || c == '$')
                    && !self.text_of(cell).contains('/')
            };
            let measures = under_years && row.len() > 1 && row[0].columns.start == 0 && row[1..].iter().all(is_measure);
            under_years |= row.iter().any(|cell| cell.figure.is_some());
            measures || holds_amounts(row)
        };
        match self.rows().take(MAX_HEADER_ROWS + 1).position(is_data) {
            Some(first_data) => {
                let over_figures = |row: &&[GridCell]| row.iter().any(|cell| cell.columns.start > 0);
                let last = self.rows().take(first_data).filter(over_figures).last();
                last.map_or(0, |row| row[0].row as usize + 1)
            }
            None => {
                let is_bold = |cell: &GridCell| content.runs_of(&cell.runs).first().is_some_and(|run| run.style.bold);
                let set_apart = |row: &[GridCell]| row.iter().all(|cell| cell.rule_below || is_bold(cell));
                usize::from(self.row_count > 1 && self.rows().next().is_some_and(set_apart))
            }
        }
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
