//! One row of a grid, with what its label says.

use crate::document::Grid;
use crate::document::grid::GridCell;
use crate::english::phrase::Phrase;
use crate::rows::{ArcStr, Substr};

/// A longer cell is prose, and is cut where it serves as a header or a label of other cells.
const MAX_LABEL_BYTES: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// Column headers.
    Header,
    /// A label alone, over the rows that it introduces: "Current assets:".
    Section,
    /// The start of a label that ends in a later row.
    Wrapped,
    Data,
}

pub struct Line<'a> {
    pub cells: &'a [GridCell],
    /// Its cells other than its label.
    pub values: &'a [GridCell],
    pub kind: LineKind,
    pub label: Option<Substr>,
    pub phrase: Phrase,
    pub indent: i16,
    pub depth: u32,
    /// The section that it lies in.
    pub parent: Option<usize>,
    /// The block of headers that it lies under.
    pub block: usize,
    /// The cell beside its label that gives its year, and is no figure.
    pub year_cell: Option<usize>,
}

impl<'a> Line<'a> {
    /// `text` is a copy of the grid's.
    pub(super) fn read(grid: &Grid, text: &ArcStr, cells: &'a [GridCell], labelled: bool) -> Self {
        let values = &cells[usize::from(labelled && cells[0].columns.start == 0)..];
        let label = (values.len() < cells.len()).then(|| clipped(grid.words_of(&cells[0])));
        let kind = match values {
            _ if cells[0].row < grid.header_rows => LineKind::Header,
            [] => LineKind::Section,
            _ => LineKind::Data,
        };
        let (start, indent) = (cells[0].text.start as usize, cells[0].indent);
        let phrase = label.map(Phrase::read).unwrap_or_default();
        let label = label.map(|label| text.substr(start..start + label.len()));
        Line { cells, values, kind, label, phrase, indent, depth: 0, parent: None, block: 0, year_cell: None }
    }

    pub fn has_figures(&self) -> bool {
        self.kind == LineKind::Data && self.values.iter().any(|cell| cell.figure.is_some())
    }
}

pub(super) fn clipped(text: &str) -> &str {
    text[..text.floor_char_boundary(MAX_LABEL_BYTES)].trim_end()
}
