//! Reads printed tables as numbers: from their tags where they have them, and from layout.
//!
//! Each grid gets an [`Outline`] of its headers and labels. Its figures then get a measure, a scale and a period
//! from what the table states; what it leaves open is settled from the rest of the document.

mod calendar;
mod caption;
mod confidence;
mod echoes;
mod frames;
mod headers;
mod measures;
mod nesting;
mod outline;
mod periods;
mod phrase;
mod reading;
mod roles;
mod scale;
mod sheet;
mod sums;
mod tags;
mod weights;
mod when;
mod words;

use calendar::Calendar;
use caption::Caption;
use confidence::Doubt;
use echoes::{Echo, Echoes};
use outline::Outline;
use reading::{Measure, Reading};
use scale::Surroundings;
use tags::Tags;

use crate::document::grid::Currency;
use crate::document::{Block, Content, Parsed};
use crate::rows::{Cell, Confidence, Date, Problem, Short, Stage, Table};
use crate::submission::Header;
use crate::xbrl::Facts;

/// A table with its cells, row by row.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    pub table: Table,
    pub cells: Vec<Cell>,
}

impl Sheet {
    /// Counts a check that spans tables. A failure weighs as a failed sum does, and `reason` names it.
    pub fn record_check(&mut self, passed: bool, reason: &'static str) {
        let table = &mut self.table;
        if passed {
            table.checks_passed += 1;
            return;
        }
        if table.checks_failed == 0 {
            table.confidence_score = confidence::with_failed_check(table.confidence_score);
        }
        table.checks_failed += 1;
        table.confidence = Confidence::Low;
        if !table.reasons.iter().any(|known| known == reason) {
            table.reasons.push(Short::const_new(reason));
        }
        self.cells.iter_mut().for_each(|cell| cell.confidence = Confidence::Low);
    }
}

/// The first few whole dates that a short text names, in order.
pub fn dates_in(text: &str) -> impl Iterator<Item = Date> {
    let stamps = phrase::Phrase::read(text).when.stamps.into_iter().filter(|stamp| stamp.year != 0);
    stamps.filter_map(|stamp| Date::from_ymd_opt(stamp.year.into(), stamp.month.into(), stamp.day.into()))
}

/// One sheet for each grid of each document, in order, so that a sheet's index is its `table_id`.
pub fn read(header: &Header, documents: &[Parsed], facts: &Facts, problems: &mut Vec<Problem>) -> Vec<Sheet> {
    let outlines: Vec<Vec<Outline>> = documents.iter().map(|document| outline_all(&document.content)).collect();
    let calendar = Calendar::new(header, &outlines.iter().flatten().collect::<Vec<_>>());
    let (mut sheets, mut units) = (Vec::new(), sheet::Units::default());
    for (document, outlines) in documents.iter().zip(&outlines).filter(|(_, outlines)| !outlines.is_empty()) {
        let mut readings: Vec<Reading> = outlines.iter().map(|outline| read_stated(outline, &calendar)).collect();
        let tags = Tags::of(facts, document.sequence);
        let usual = settle(&mut readings, &document.content, &tags);
        for reading in &readings {
            let grid = reading.outline.grid;
            if let Some(why) = grid.unreadable {
                let message = format!("table {} is kept as text: its columns could not be found", grid.id);
                problems.push(Problem::warning(Stage::Tables, why.as_str(), message).in_document(document.sequence));
            }
            sheets.push(sheet::write(reading, document.sequence, usual, &tags, &mut units));
        }
    }
    sheets
}

fn outline_all(content: &Content) -> Vec<Outline<'_>> {
    let mut outlines: Vec<Outline> = Vec::new();
    for (at, block) in content.blocks.iter().enumerate() {
        let Block::Table(grid) = block else { continue };
        let mut outline = Outline::read(grid, Caption::read(&content.blocks[..at], content));
        if let Some(before) = outlines.last() {
            outline.continue_from(before);
        }
        outlines.push(outline);
    }
    outlines
}

/// Reads what one table and its caption state.
fn read_stated<'a>(outline: &'a Outline<'a>, calendar: &Calendar) -> Reading<'a> {
    let mut reading = Reading::new(outline);
    if !reading.entries.is_empty() {
        measures::assign(&mut reading);
        sums::check(&mut reading);
        measures::follow_sums(&mut reading);
        scale::assign_stated(&mut reading);
        periods::assign(&mut reading, calendar);
    }
    reading
}

/// Fills what a document's tables leave open from each other, and returns the document's usual currency.
fn settle(readings: &mut [Reading], content: &Content, tags: &Tags) -> Option<Currency> {
    let echoes = Echoes::new(readings);
    let notes = caption::standing_notes(content);
    let mut around = Surroundings::of(readings);
    let stated = readings.iter().find_map(|reading| reading.currency).or(notes.iter().find_map(|note| note.currency));
    let shown = readings.iter().flat_map(|reading| &reading.entries).find_map(|entry| entry.figure.currency);
    for reading in readings.iter_mut().filter(|reading| !reading.entries.is_empty()) {
        let before = notes.partition_point(|note| note.offset < reading.outline.grid.span.start);
        // A note further on holds too, in a document that scales its tables.
        around.note = before.checked_sub(1).map(|at| notes[at]).or(notes.first().copied().filter(|_| around.is_scaled));
        around.last_stated = reading.scale.or(around.last_stated);
        let tagged = tags.within(reading.outline.grid.span).scale().map(|exponent| Echo { exponent, is_strong: true });
        scale::borrow_for_money(reading, tagged.or_else(|| echoes.scale(reading, Measure::Money)), around);
        scale::borrow_for_shares(reading, echoes.scale(reading, Measure::Shares), around);
        let lent = echoes.lend_periods(reading);
        reading.doubts.set(Doubt::PeriodFromOtherTables, lent);
        confidence::review(reading);
    }
    match shown {
        Some(Currency::DOLLAR) => stated.filter(|currency| currency.is_dollar()).or(Some(Currency::USD)),
        _ => stated.or(shown),
    }
}
