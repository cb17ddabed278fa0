//! A table's figures while they are being read: each stage fills in its part.

use std::ops::Range;

use crate::context::outline::{ColumnHeader, Line, LineKind, Outline};
use crate::english::currency::Currency;
use crate::english::figure::Figure;
use crate::english::phrase::cues::{CONTENTS, IDENTIFIER, NOTE};
use crate::english::phrases;
use crate::model::Place;
use crate::period::Period;
use crate::rating::{Basis, Evidence, Reason, Reasons};

pub struct Draft<'a> {
    pub outline: &'a Outline<'a>,
    /// Row by row, left to right.
    pub entries: Vec<Entry>,
    /// By line.
    pub rows: Vec<Row>,
    /// The power of ten of its amounts.
    pub scale: Option<i8>,
    pub evidence: Evidence,
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    pub entries: Range<usize>,
    /// Whether it was found to be the sum of earlier lines.
    pub is_sum: bool,
    /// The line of the first total that takes it in.
    pub summed_into: Option<usize>,
}

/// One figure.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    line: u32,
    column: u16,
    /// Which of its line's cells it is.
    pub cell: u16,
    pub figure: Figure,
    pub unit: Unit,
    /// That of its amount, if it is one.
    pub currency: Option<Currency>,
    /// The power of ten that turns it into units.
    pub exponent: i8,
    /// Whether the table itself, or the figure's form, gives the exponent.
    pub scale_is_stated: bool,
    pub period: Option<Period>,
    /// The log odds that it is a flow over `period`, and not a balance at its end, until that is settled.
    pub flow_odds: f32,
    /// Whether the page says if it is an instant or how long it lasts.
    pub period_is_stated: bool,
    /// Whether it is part of a sum that holds.
    pub adds_up: bool,
    /// Where `RepeatedFigures` lists the tables that print it.
    pub printings: Option<u32>,
    pub basis: Basis,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Unit {
    #[default]
    Money,
    Shares,
    PerShare,
    Percent,
    /// A ratio, a term or a count of other things.
    Plain,
}

impl Entry {
    /// Whether it counts `unit`, is not zero, and has no scale from its own table.
    pub fn lacks_scale(&self, unit: Unit) -> bool {
        !self.scale_is_stated && self.unit == unit && self.figure.digits != 0
    }

    pub fn line(&self) -> usize {
        self.line as usize
    }

    pub fn column(&self) -> usize {
        self.column.into()
    }
}

impl<'a> Draft<'a> {
    pub fn new(outline: &'a Outline<'a>) -> Self {
        let mut reasons = Reasons::default();
        let holds_figures = outline.grid.unreadable.is_none() && !lists_pages(outline);
        let mut entries = Vec::with_capacity(if holds_figures { outline.grid.cells.len() } else { 0 });
        let references = if holds_figures { note_columns(outline) } else { 0 };
        let mut rows = Vec::with_capacity(outline.lines.len());
        for line in &outline.lines {
            let start = entries.len();
            if line.kind == LineKind::Data && holds_figures {
                add_entries(outline, line, references, &mut entries);
            }
            rows.push(Row { entries: start..entries.len(), ..Row::default() });
        }
        reasons.set(Reason::NoFigures, entries.is_empty());
        reasons.set(Reason::NoHeaders, outline.all_headers().all(|header| header.label.is_none()));
        Draft { outline, entries, rows, scale: None, evidence: Evidence { reasons, ..Evidence::default() } }
    }

    pub fn place(&self, entry: &Entry) -> Place {
        Place { table: self.outline.grid.id, row: entry.line, cell: entry.cell }
    }

    /// The line of the total that a row is, or else that it adds into.
    pub fn sum_of(&self, line: usize) -> Option<usize> {
        if self.rows[line].is_sum { Some(line) } else { self.rows[line].summed_into }
    }

    pub fn line_of(&self, entry: &Entry) -> &'a Line<'a> {
        &self.outline.lines[entry.line()]
    }

    pub fn header_of(&self, entry: &Entry) -> &'a ColumnHeader {
        &self.outline.headers(self.line_of(entry))[entry.column()]
    }

    /// Adds the reasons for doubt that only the finished draft shows.
    pub fn add_last_reasons(&mut self) {
        let (mut count, mut unknown, mut is_unstated) = (0, 0, false);
        // A column of changes has no one period to find.
        for entry in self.entries.iter().filter(|entry| entry.period.is_some() || !self.header_of(entry).is_change()) {
            count += 1;
            unknown += usize::from(entry.period.is_none());
            is_unstated |= entry.period.is_some() && !entry.period_is_stated;
        }
        let Evidence { reasons, checks_passed, checks_failed, .. } = &mut self.evidence;
        reasons.set(Reason::PeriodUnknown, 2 * unknown > count);
        reasons.set(Reason::SomePeriodsUnknown, unknown > 0 && 2 * unknown <= count);
        reasons.set(Reason::PeriodLengthUnstated, is_unstated);
        reasons.set(Reason::MixedUnits, self.entries.windows(2).any(|pair| pair[0].exponent != pair[1].exponent));
        reasons.set(Reason::SumFails, *checks_failed > 0);
        reasons.set(Reason::NoSums, *checks_passed == 0 && count > 0);
    }

    pub fn width(&self) -> usize {
        self.outline.grid.column_count as usize
    }
}

fn add_entries(outline: &Outline, line: &Line, references: u128, entries: &mut Vec<Entry>) {
    let (labels, headers) = (line.cells.len() - line.values.len(), outline.headers(line));
    for (at, cell) in line.cells.iter().enumerate() {
        let Some(figure) = cell.figure else { continue };
        let column = cell.columns.start as usize;
        let is_value = match at < labels {
            // A label may be a figure too, such as a bond's rate.
            true => !figure.dash && (figure.suffix.is_some() || figure.currency.is_some()),
            false => line.year_cell != Some(at) && !(headers[column].own.any(IDENTIFIER) && figure.is_bare()),
        };
        if is_value && references >> column & 1 == 0 {
            entries.push(Entry { line: cell.row, column: column as u16, cell: at as u16, figure, ..Entry::default() });
        }
    }
}

/// A bit for each column that refers to the notes, and so holds no amounts.
fn note_columns(outline: &Outline) -> u128 {
    /// No report has so many notes.
    const MAX_NOTE: f64 = 100.0;
    let is_named = |column: usize, label: &str| {
        let names = phrases!("note ref*, note no, note number*, note s, see note*, ^note$, ^notes$");
        // The period's header may span the first column too. Elsewhere "Senior Notes" heads amounts.
        names.occur_in(label)
            || column == 1 && phrases!("note$, notes$").occur_in(label) && {
                let header = &outline.blocks[0].columns[column];
                header.own == NOTE && !header.phrase.when.is_empty()
            }
    };
    let holds_numbers = |column: usize| {
        let cells = outline.lines.iter().filter(|line| line.kind == LineKind::Data).flat_map(|line| line.values);
        let mut figures = cells.filter(|cell| cell.columns.start as usize == column).filter_map(|cell| cell.figure);
        figures.all(|figure| figure.currency.is_none() && figure.suffix.is_none() && figure.value().abs() < MAX_NOTE)
    };
    let headers = outline.blocks[0].columns.iter().enumerate();
    let named = headers.filter(|(_, header)| header.phrase.has(NOTE));
    let named = named.filter(|(column, header)| header.label.as_ref().is_some_and(|label| is_named(*column, label)));
    named.filter(|(column, _)| holds_numbers(*column)).fold(0, |columns, (column, _)| columns | 1 << column)
}

/// Whether it is a table of contents, whose numbers are pages.
fn lists_pages(outline: &Outline) -> bool {
    /// No filing has so many pages.
    const MAX_PAGE: u64 = 1000;
    let data = outline.lines.iter().filter(|line| line.kind == LineKind::Data);
    let pages = data.filter_map(|line| line.cells.last()?.figure);
    let has_headers =
        outline.blocks[0].columns.iter().any(|header| header.label.is_some() && !header.own.any(IDENTIFIER));
    let is_announced =
        || outline.caption.cues.any(CONTENTS) || outline.lines.iter().any(|line| line.phrase.first.any(CONTENTS));
    !has_headers
        && is_announced()
        && pages.clone().all(|page| page.is_bare() && page.digits < MAX_PAGE)
        && pages.map(|page| page.digits).is_sorted()
}
