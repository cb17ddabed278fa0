//! Gives each figure its power of ten, from the nearest note that speaks of what it counts.

use super::caption::{StandingNote, states_currency};
use super::confidence::Doubt;
use super::echoes::Echo;
use super::outline::LineKind;
use super::phrase::ScaleNote;
use super::reading::{Entry, Measure, Reading};
use super::words::{AWARD, BALANCE, BASIC};
use crate::document::grid::{Currency, Suffix};

/// No company has more shares, or reports more money, so a scale that gives more doesn't apply.
const MAX_SHARES: f64 = 3e10;
const MAX_MONEY: f64 = 2e13;
/// A company that reports in thousands has more shares than this, so a smaller count is scaled too.
const MIN_SHARES: f64 = 5e5;

/// Applies what the table and its caption say.
pub fn assign_stated(reading: &mut Reading) {
    let outline = reading.outline;
    let first = &outline.bands[0];
    // A note over some of the columns is often meant for all of them.
    let mut notes = first.heads.iter().filter(|head| !head.phrase.scale.is_empty());
    let spanning = notes.clone().find(|head| head.phrase.scale.for_money().is_some()).or_else(|| notes.next());
    let spanning = spanning.map_or_else(ScaleNote::default, |head| ScaleNote {
        money: head.phrase.scale.for_money(),
        general: None,
        shares: None,
    });
    let (mut running, mut table_scale) = (ScaleNote::default(), None);
    for (line, row) in outline.lines.iter().zip(&reading.rows) {
        if line.kind == LineKind::Section
            && (line.phrase.word_count <= 3 || line.phrase.scale.for_money().is_some() && running.is_empty())
        {
            running = line.phrase.scale.or(running);
        }
        let near = outline.sections(line).fold(line.phrase.scale, |note, section| note.or(section.phrase.scale));
        let far = running.or(outline.bands[line.band].stub.scale).or(outline.caption.scale);
        for entry in &mut reading.entries[row.entries.clone()] {
            let head = outline.head(line, entry.cell.columns.start);
            let notes = [near, head.phrase.scale, far, spanning];
            let exponent = match (entry.figure.suffix, entry.measure) {
                (Some(Suffix::Power(power)), _) => Some(power),
                (Some(Suffix::BasisPoints), _) => Some(-4),
                (Some(Suffix::Cents), _) | (_, Measure::Percent) => Some(-2),
                (_, Measure::Plain) => Some(head.own_scale.general.unwrap_or(0)),
                (_, Measure::PerShare) => Some(0),
                (_, Measure::Money) => notes.iter().find_map(|note| note.for_money()),
                (_, Measure::Shares) => notes.iter().find_map(|note| note.shares.or(note.general)),
            };
            (entry.exponent, entry.scale_is_stated) = (exponent.unwrap_or(0), exponent.is_some());
            if entry.measure == Measure::Money && entry.figure.suffix.is_none() {
                table_scale = table_scale.or(exponent);
            }
        }
    }
    reading.scale = table_scale.or(first.stub.scale.or(outline.caption.scale).for_money());
    let headers = std::iter::once(&first.stub).chain(first.heads.iter().map(|head| &head.phrase));
    reading.currency = headers
        .filter(|phrase| states_currency(phrase) && !phrase.scale.is_empty())
        .find_map(|phrase| phrase.currency)
        .or(outline.caption.currency);
    drop_impossible(reading, Measure::Shares, MAX_SHARES);
    if reading.currency.is_none_or(Currency::is_dollar) {
        drop_impossible(reading, Measure::Money, MAX_MONEY);
    }
}

/// What the rest of the document suggests for a table that states no scale.
#[derive(Clone, Copy, Default)]
pub struct Surroundings {
    pub note: Option<StandingNote>,
    /// The scale of the last table that stated one.
    pub last_stated: Option<i8>,
    /// Whether most tables of the document state a scale.
    pub mostly_scaled: bool,
}

/// Scales the figures of one measure that the table says nothing about. `echo` is the scale at which the same
/// figures are printed elsewhere.
pub fn assign_unstated(reading: &mut Reading, measure: Measure, echo: Option<Echo>, around: Surroundings) {
    let is_open = |entry: &Entry| entry.measure == measure && !entry.scale_is_stated;
    if !reading.entries.iter().any(|entry| is_open(entry) && entry.figure.digits != 0) {
        return;
    }
    let note = around.note.map(|note| note.scale).unwrap_or_default();
    let is_money = measure == Measure::Money;
    let noted = if is_money { note.for_money() } else { note.shares.or(note.general) };
    let has_currency = reading.entries.iter().any(|entry| is_open(entry) && entry.figure.currency.is_some());
    let carried = around.last_stated.filter(|_| is_money && around.mostly_scaled && has_currency);
    let figures =
        || reading.entries.iter().filter(|entry| is_open(entry) && entry.figure.digits != 0).map(|entry| entry.figure);
    // Figures rounded to the thousand are printed in full.
    let in_full = figures().count() >= 3 && figures().all(|figure| figure.digits % 1000 == 0);
    let is_capital = |entry: &Entry| is_open(entry) && is_share_capital(reading, entry);
    let too_few = !is_money
        && reading.entries.iter().any(is_capital)
        && figures().all(|figure| figure.value().abs() < MIN_SHARES);
    let is_usual =
        |exponent: i8| if around.mostly_scaled { noted.is_none_or(|noted| noted == exponent) } else { exponent == 0 };
    let echoed = echo.filter(|echo| echo.is_strong || is_usual(echo.exponent)).map(|echo| echo.exponent);
    let (echoed, noted, carried) = if in_full { (None, None, None) } else { (echoed, noted, carried) };
    let exponent = echoed.or(noted).or(carried).or(reading.scale.filter(|_| too_few)).unwrap_or(0);
    reading.entries.iter_mut().filter(|entry| is_open(entry)).for_each(|entry| entry.exponent = exponent);
    let dropped = drop_impossible(reading, measure, if is_money { MAX_MONEY } else { MAX_SHARES });
    let doubt = match (echoed, noted) {
        (Some(_), _) => Doubt::ScaleFromOtherTables,
        _ if !is_money && around.last_stated.is_some() => Doubt::ShareScaleUnstated,
        (_, Some(_)) if !dropped => Doubt::ScaleFromDocument,
        _ if (around.mostly_scaled && !in_full) || dropped => Doubt::ScaleUnknown,
        _ => Doubt::ScaleUnstated,
    };
    reading.doubts.set(doubt, true);
    if is_money && (doubt != Doubt::ScaleUnknown || carried.is_some() && !dropped) {
        reading.scale = reading.scale.or(Some(exponent));
    }
}

/// Whether a count of shares is of all the company's shares.
fn is_share_capital(reading: &Reading, entry: &Entry) -> bool {
    let label = &reading.line_of(entry).phrase;
    label.first.any(BALANCE) && !reading.outline.lines.iter().take(8).any(|line| line.phrase.first.any(AWARD))
        || label.has(BASIC)
}

/// Unscales the figures of a measure, under each set of headers where one would pass `limit`. Says whether it did.
fn drop_impossible(reading: &mut Reading, measure: Measure, limit: f64) -> bool {
    let lines = &reading.outline.lines;
    let is_scaled = |entry: &Entry| entry.measure == measure && entry.exponent > 0 && entry.figure.suffix.is_none();
    let mut dropped = false;
    for band in reading.entries.chunk_by_mut(|a, b| lines[a.line()].band == lines[b.line()].band) {
        if band.iter().any(|entry| is_scaled(entry) && entry.figure.scaled(entry.exponent.into()).abs() > limit) {
            band.iter_mut()
                .filter(|entry| is_scaled(entry))
                .for_each(|entry| (entry.exponent, entry.scale_is_stated) = (0, false));
            dropped = true;
        }
    }
    dropped
}
