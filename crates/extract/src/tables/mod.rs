//! Reads printed tables as numbers: from their tags where they have them, and from layout.
//!
//! Each grid gets an [`Outline`] of its headers and labels. Its figures then get a measure, a scale and a period
//! from what the table states; what it leaves open is settled from the rest of the document.

mod calendar;
mod caption;
mod confidence;
mod echoes;
mod fact_links;
mod frames;
mod headers;
mod measures;
mod nesting;
mod notes;
mod outline;
mod periods;
mod phrase;
mod reading;
mod roles;
mod scale;
mod sums;
mod table_set;
mod when;
mod words;
mod writer;

use calendar::Calendar;
use caption::Caption;
use confidence::Doubt;
use echoes::{Echo, Echoes};
use fact_links::Tags;
use headers::HeadReader;
use outline::Outline;
use reading::{Measure, Reading};
use scale::Surroundings;
pub use table_set::{TableSet, TableView};
use writer::Writer;

use crate::document::grid::Currency;
use crate::document::{Block, Content, Parsed};
use crate::rows::{Date, Problem, Stage};
use crate::submission::Header;
use crate::xbrl::Facts;

/// The first few whole dates that a short text names, in order.
pub fn dates_in(text: &str) -> impl Iterator<Item = Date> {
    let when = phrase::Phrase::read(text).when;
    let stamps = (0..when.stamps().len()).map(move |at| when.stamps()[at]).filter(|stamp| stamp.year != 0);
    stamps.filter_map(|stamp| Date::from_ymd_opt(stamp.year.into(), stamp.month.into(), stamp.day.into()))
}

/// One sheet for each grid of each document, in order, so that a sheet's index is its `table_id`.
pub fn read(header: &Header, documents: &[Parsed], facts: &Facts, problems: &mut Vec<Problem>) -> TableSet {
    let mut heads = HeadReader::default();
    let outlines: Vec<Vec<Outline>> =
        documents.iter().map(|document| outline_all(&document.content, &mut heads)).collect();
    let all: Vec<&Outline> = outlines.iter().flatten().collect();
    let calendar = Calendar::new(header, &all);
    // Projections are added later, and seldom have more cells than there are facts.
    let cell_count = all.iter().map(|outline| outline.grid.cells.len()).sum::<usize>() + facts.facts.len();
    let mut sheets = TableSet::with_capacity(all.len(), cell_count);
    for (document, outlines) in documents.iter().zip(&outlines).filter(|(_, outlines)| !outlines.is_empty()) {
        let mut readings: Vec<Reading> = outlines.iter().map(|outline| read_stated(outline, &calendar)).collect();
        let tags = Tags::of(facts, document.sequence);
        let usual = settle(&mut readings, &document.content, &tags);
        let mut writer = Writer::new(document.sequence, usual, tags);
        for reading in &readings {
            let grid = reading.outline.grid;
            if let Some(why) = grid.unreadable {
                let message = format!("table {} is kept as text: its columns could not be found", grid.id);
                problems.push(Problem::warning(Stage::Tables, why.as_str(), message).in_document(document.sequence));
            }
            sheets.add(|cells| writer.write(reading, cells));
        }
    }
    sheets
}

fn outline_all<'a>(content: &'a Content, heads: &mut HeadReader) -> Vec<Outline<'a>> {
    let mut outlines: Vec<Outline> = Vec::with_capacity(content.grids().count());
    for (at, block) in content.blocks.iter().enumerate() {
        let Block::Table(grid) = block else { continue };
        let mut outline = Outline::read(grid, Caption::read(&content.blocks[..at], content), heads);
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
    if readings.iter().all(|reading| reading.entries.is_empty()) {
        return None;
    }
    let echoes = Echoes::link(readings);
    let notes = notes::standing(content);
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
