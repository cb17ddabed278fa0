//! A table's figures while they are being read: each stage fills in its part.

use std::ops::Range;

use super::confidence::{Doubt, Doubts};
use super::headers::Head;
use super::outline::{Line, LineKind, Outline};
use super::words::{CONTENTS, IDENTIFIER};
use crate::document::grid::{Currency, Figure};
use crate::rows::Date;

pub struct Reading<'a> {
    pub outline: &'a Outline<'a>,
    /// Row by row, left to right.
    pub entries: Vec<Entry>,
    /// By line.
    pub rows: Vec<Row>,
    /// The power of ten of its amounts.
    pub scale: Option<i8>,
    pub currency: Option<Currency>,
    pub checks_passed: u32,
    pub checks_failed: u32,
    pub doubts: Doubts,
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
#[derive(Clone, Debug)]
pub struct Entry {
    line: u32,
    column: u16,
    /// Which of its line's cells it is.
    pub cell: u16,
    pub figure: Figure,
    pub measure: Measure,
    /// The power of ten that turns it into units.
    pub exponent: i8,
    /// Whether the table itself, or the figure's form, gives the exponent.
    pub scale_is_stated: bool,
    pub period: Option<Period>,
    /// Whether the page says if it is an instant or how long it lasts.
    pub period_is_stated: bool,
    /// Whether it is part of a sum that holds.
    pub adds_up: bool,
    /// Where [`Echoes`](super::echoes::Echoes) lists the tables that print it.
    pub printings: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    Money,
    Shares,
    PerShare,
    Percent,
    /// A ratio, a term or a count of other things.
    Plain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Period {
    /// None for an instant.
    pub start: Option<Date>,
    pub end: Date,
}

impl Period {
    pub fn instant(end: Date) -> Period {
        Period { start: None, end }
    }
}

impl Entry {
    /// Whether it counts `measure`, is not zero, and has no scale from its own table.
    pub fn lacks_scale(&self, measure: Measure) -> bool {
        !self.scale_is_stated && self.measure == measure && self.figure.digits != 0
    }

    pub fn line(&self) -> usize {
        self.line as usize
    }

    pub fn column(&self) -> usize {
        self.column.into()
    }
}

impl<'a> Reading<'a> {
    pub fn new(outline: &'a Outline<'a>) -> Self {
        let mut doubts = Doubts::default();
        let holds_figures = outline.grid.unreadable.is_none() && !lists_pages(outline);
        let mut entries = Vec::with_capacity(if holds_figures { outline.grid.cells.len() } else { 0 });
        let mut rows = Vec::with_capacity(outline.lines.len());
        for line in &outline.lines {
            let start = entries.len();
            if line.kind == LineKind::Data && holds_figures {
                add_entries(outline, line, &mut entries);
            }
            rows.push(Row { entries: start..entries.len(), ..Row::default() });
        }
        doubts.set(Doubt::NoFigures, entries.is_empty());
        doubts
            .set(Doubt::NoHeaders, outline.bands.iter().flat_map(|band| &band.heads).all(|head| head.label.is_none()));
        Reading { outline, entries, rows, scale: None, currency: None, checks_passed: 0, checks_failed: 0, doubts }
    }

    pub fn line_of(&self, entry: &Entry) -> &'a Line<'a> {
        &self.outline.lines[entry.line()]
    }

    pub fn head_of(&self, entry: &Entry) -> &'a Head {
        &self.outline.heads(self.line_of(entry))[entry.column()]
    }

    pub fn width(&self) -> usize {
        self.outline.grid.column_count as usize
    }
}

fn add_entries(outline: &Outline, line: &Line, entries: &mut Vec<Entry>) {
    let (labels, heads) = (line.cells.len() - outline.values(line.cells).len(), outline.heads(line));
    for (at, cell) in line.cells.iter().enumerate() {
        let Some(figure) = cell.figure else { continue };
        let is_value = match at < labels {
            // A label may be a figure too, such as a bond's rate.
            true => !figure.dash && (figure.suffix.is_some() || figure.currency.is_some()),
            false => {
                line.year_cell != Some(at)
                    && !(heads[cell.columns.start as usize].own.any(IDENTIFIER) && figure.is_bare())
            }
        };
        if is_value {
            entries.push(Entry {
                line: cell.row,
                column: cell.columns.start as u16,
                cell: at as u16,
                figure,
                measure: Measure::Money,
                exponent: 0,
                scale_is_stated: false,
                period: None,
                period_is_stated: false,
                adds_up: false,
                printings: None,
            });
        }
    }
}

/// Whether it is a table of contents, whose numbers are pages.
fn lists_pages(outline: &Outline) -> bool {
    const MAX_PAGE: u64 = 1000;
    let data = outline.lines.iter().filter(|line| line.kind == LineKind::Data);
    let pages = data.filter_map(|line| line.cells.last()?.figure);
    let has_headers = outline.bands[0].heads.iter().any(|head| head.label.is_some() && !head.own.any(IDENTIFIER));
    let is_announced =
        || outline.caption.cues.any(CONTENTS) || outline.lines.iter().any(|line| line.phrase.first.any(CONTENTS));
    !has_headers
        && is_announced()
        && pages.clone().all(|page| page.is_bare() && page.digits < MAX_PAGE)
        && pages.map(|page| page.digits).is_sorted()
}
