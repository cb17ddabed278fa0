//! A printed table's rows of figures, each with what its label and the headings above it mean.

use super::labels::{self, Role};
use super::words::{Words, fits};
use crate::context::outline::Outline;
use crate::document::grid::GridCell;
use crate::english::figure::Figure;
use crate::english::word_classes;
use crate::period::Period;
use crate::rows::Cell;
use crate::tables::TableView;

word_classes! {
    struct Column: u8 {
        /// Heads figures that the company did not report as its own result.
        ASIDE = "pro forma, proforma, adjust*, previously, eliminat*, non gaap, change*, variance*";
        /// Marks the company's figures among those of its parts.
        MAIN = "consolidated, total*, restated, group*, actual*, reported";
        /// Heads the numbers of notes.
        NOTES = "note$, notes$";
    }
}

/// The roles of headings that name a part of a statement.
const SECTIONS: &[Role] = &[
    Role::CurrentAssets,
    Role::CurrentLiabilities,
    Role::Equity,
    Role::OperatingCashFlow,
    Role::InvestingCashFlow,
    Role::FinancingCashFlow,
];

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub words: Words,
    pub role: Role,
    /// The nearest row above it that has no figures.
    pub heading: Words,
    /// The nearest heading that speaks of shares, which may stand above others such as "Basic".
    pub share_heading: Words,
    /// The role of the nearest heading that names a part of a statement, such as "Operating activities".
    pub section: Role,
    /// Whether it is the first row under its heading.
    pub opens_section: bool,
    pub cells: &'a [Cell],
    /// In step with `cells`.
    printed: &'a [GridCell],
}

pub fn has_figures(cells: &[Cell]) -> bool {
    cells.iter().any(|cell| cell.value.is_some())
}

pub fn read<'a>(view: TableView<'a>, outline: &'a Outline) -> Vec<Line<'a>> {
    let mut lines = Vec::with_capacity(outline.lines.len());
    let mut section = Role::Other;
    let (mut heading, mut share_heading, mut opens_section) = (Words::default(), Words::default(), false);
    for cells in view.rows() {
        let words = cells[0].row_label.as_deref().map(Words::of_label).unwrap_or_default();
        if has_figures(cells) {
            let (role, printed) = (labels::role(words), outline.lines[cells[0].row_index as usize].cells);
            lines.push(Line { words, role, heading, share_heading, section, opens_section, cells, printed });
            opens_section = false;
        } else if cells[0].row_label.is_some() {
            (heading, opens_section) = (words, true);
            section = Some(labels::role(words)).filter(|role| SECTIONS.contains(role)).unwrap_or(section);
        }
        if fits!(words, PER | SHARES | AVERAGE) && (opens_section || !fits!(words, BASIC | DILUTED)) {
            share_heading = words;
        }
    }
    lines
}

impl<'a> Line<'a> {
    /// The cells that hold the company's own amounts. Of two for one period, the first is the one to take.
    pub fn amounts(&self) -> Vec<&'a Cell> {
        let amounts = self.cells.iter().filter(|cell| cell.value.is_some() && cell.unit.as_deref() != Some("pure"));
        let (mut main, mut cells) = (Vec::new(), Vec::new());
        for cell in amounts {
            let header = cell.col_label.as_deref().unwrap_or_default();
            let column = Column::of(header);
            let is_notes = column.contains(Column::NOTES) && header.ends_with(char::is_alphabetic);
            if !is_notes && !column.contains(Column::ASIDE) && !header.contains('%') {
                (if column.contains(Column::MAIN) { &mut main } else { &mut cells }).push(cell);
            }
        }
        if !main.is_empty() {
            return [main, cells].concat();
        }
        // Parts of the business side by side, with no column for the whole.
        let are_parts = |a: &Cell, b: &Cell| {
            (period_of(a), &a.unit) == (period_of(b), &b.unit)
                && a.col_label != b.col_label
                && a.value != b.value
                && a.period_end.is_some()
        };
        cells.iter().copied().filter(|cell| !cells.iter().any(|other| are_parts(cell, other))).collect()
    }

    pub fn label(&self) -> &str {
        self.cells[0].row_label.as_deref().unwrap_or_default()
    }

    /// One of its cells as printed, with no scale applied.
    pub fn figure(&self, cell: &Cell) -> Option<Figure> {
        self.printed[self.cells.iter().position(|own| own.col_index == cell.col_index)?].figure
    }

    /// Its first figure.
    pub fn first(&self) -> f64 {
        self.cells.iter().find_map(|cell| cell.value).unwrap_or_default()
    }

    /// Its figure in the column where `other` has its first.
    pub fn beside(&self, other: &Line) -> f64 {
        let column = other.cells.iter().find(|cell| cell.value.is_some()).map(|cell| cell.col_index);
        self.cells.iter().find(|cell| Some(cell.col_index) == column).and_then(|cell| cell.value).unwrap_or_default()
    }

    pub fn at(&self, period: Period) -> Option<f64> {
        self.amounts().into_iter().find(|cell| period_of(cell) == Some(period))?.value
    }

    /// Whether it has no label, or none but "Total".
    pub fn is_bare_total(&self) -> bool {
        self.label().is_empty() || fits!(self.words, TOTAL; only TOTAL)
    }

    /// Whether its label, or a heading above figures with cents, says that it is an amount per share.
    pub fn is_per_share(&self) -> bool {
        let has_cents = || self.printed.iter().filter_map(|cell| cell.figure).any(|figure| figure.decimals >= 2);
        self.role == Role::PerShare
            || (fits!(self.heading | self.share_heading, PER) || fits!(self.words, BASIC | DILUTED)) && has_cents()
    }
}

pub fn period_of(cell: &Cell) -> Option<Period> {
    Some(Period { start: cell.period_start, end: cell.period_end? })
}

pub fn position(lines: &[Line], role: Role) -> Option<usize> {
    lines.iter().position(|line| line.role == role)
}
