//! A printed table's rows of figures, each with what its label and the headings above it mean.

use super::labels::{self, Role};
use super::words::{Words, fits};
use crate::lexicon::Phrases;
use crate::rows::{Cell, Confidence, Date, Financial, FinancialMethod, Metric};
use crate::tables::Sheet;

/// Column headers over figures that the company did not report as its own result.
static ASIDE_COLUMNS: Phrases = Phrases::new(&[
    "pro forma",
    "proforma",
    "pro-forma",
    "adjust",
    "previously",
    "eliminat",
    "non-gaap",
    "change",
    "variance",
    "%",
]);
/// Column headers that mark the company's figures among those of its parts.
static MAIN_COLUMNS: Phrases = Phrases::new(&["consolidated", "total", "restated", "group", "actual", "reported"]);

const SECTIONS: &[Role] = &[
    Role::CurrentAssets,
    Role::CurrentLiabilities,
    Role::Equity,
    Role::OperatingCashFlow,
    Role::InvestingCashFlow,
    Role::FinancingCashFlow,
];

pub type Period = (Option<Date>, Date);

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
}

pub fn has_figures(cells: &[Cell]) -> bool {
    cells.iter().any(|cell| cell.value.is_some())
}

/// Appends a sheet's lines.
pub fn read<'a>(sheet: Sheet<'a>, lines: &mut Vec<Line<'a>>) {
    lines.reserve(sheet.cells.last().map_or(0, |cell| cell.row_index as usize + 1));
    let mut section = Role::Other;
    let (mut heading, mut share_heading, mut opens_section) = (Words::default(), Words::default(), false);
    for cells in sheet.rows() {
        let words = cells[0].row_label.as_deref().map(Words::of).unwrap_or_default();
        if has_figures(cells) {
            lines.push(Line {
                words,
                role: labels::role(words),
                heading,
                share_heading,
                section,
                opens_section,
                cells,
            });
            opens_section = false;
        } else if cells[0].row_label.is_some() {
            (heading, opens_section) = (words, true);
            section = Some(labels::role(words)).filter(|role| SECTIONS.contains(role)).unwrap_or(section);
        }
        if fits!(words, "per|shares|average") && (opens_section || !fits!(words, "basic|diluted")) {
            share_heading = words;
        }
    }
}

impl<'a> Line<'a> {
    /// The cells that hold the company's own amounts. Of two for one period, the first is the one to take.
    pub fn amounts(&self) -> Vec<&'a Cell> {
        let headed =
            |cell: &Cell, words: &Phrases| cell.col_label.as_deref().is_some_and(|label| words.occur_in(label));
        let is_note = |cell: &Cell| {
            cell.col_label.as_deref().is_some_and(|label| label.ends_with("Note") || label.ends_with("Notes"))
        };
        let is_amount = |cell: &&Cell| {
            cell.value.is_some()
                && cell.unit.as_deref() != Some("pure")
                && !is_note(cell)
                && !headed(cell, &ASIDE_COLUMNS)
        };
        let mut cells: Vec<&Cell> = self.cells.iter().filter(is_amount).collect();
        if cells.iter().any(|cell| headed(cell, &MAIN_COLUMNS)) {
            cells.sort_by_cached_key(|cell| !headed(cell, &MAIN_COLUMNS));
            return cells;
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
        self.label().is_empty() || fits!(self.words, "total ?total")
    }

    /// One reading for each date.
    pub fn instants(&self, metric: Metric) -> Vec<Financial> {
        self.readings(metric, |cell| Some((None, cell.period_end?)))
    }

    /// One reading for each period. Where a cell's own is incomplete, its column's in the `statement` is taken.
    pub fn flows(&self, metric: Metric, statement: &[Line]) -> Vec<Financial> {
        self.readings(metric, |cell| {
            let is_alike = |other: &&Cell| {
                other.col_index == cell.col_index && cell.period_end.is_none_or(|end| other.period_end == Some(end))
            };
            let column = statement.iter().flat_map(|line| line.cells).filter(is_alike);
            [cell].into_iter().chain(column).find(|cell| cell.period_start.is_some()).and_then(period_of)
        })
    }

    fn readings(&self, metric: Metric, period_of: impl Fn(&Cell) -> Option<Period>) -> Vec<Financial> {
        let mut readings: Vec<Financial> = Vec::new();
        for cell in self.amounts() {
            let (Some((period_start, period_end)), Some(value)) = (period_of(cell), cell.value) else { continue };
            if !readings.iter().any(|seen| (seen.period_start, seen.period_end) == (period_start, period_end)) {
                readings.push(Financial {
                    metric,
                    period_start,
                    period_end,
                    value,
                    unit: cell.unit.clone(),
                    method: FinancialMethod::Layout,
                    label: cell.row_label.clone(),
                    table_id: Some(cell.table_id),
                    confidence: cell.confidence.min(Confidence::Medium),
                    ..Financial::default()
                });
            }
        }
        readings
    }
}

pub fn period_of(cell: &Cell) -> Option<Period> {
    Some((cell.period_start, cell.period_end?))
}

pub fn position(lines: &[Line], role: Role) -> Option<usize> {
    lines.iter().position(|line| line.role == role)
}

/// Whether two amounts differ by no more than rounding.
pub fn agree(a: f64, b: f64) -> bool {
    const TOLERANCE: f64 = 0.002;
    (a - b).abs() <= TOLERANCE * a.abs().max(b.abs())
}
