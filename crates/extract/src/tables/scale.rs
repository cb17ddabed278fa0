//! Gives each figure its power of ten, from the nearest note that speaks of what it counts.

use super::caption::states_currency;
use super::confidence::Doubt;
use super::echoes::Echo;
use super::notes::StandingNote;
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
/// The same for options and awards.
const MIN_AWARDS: f64 = 2e4;
/// A table with this many figures is the size of a statement.
const STATEMENT_FIGURES: usize = 30;
/// A borrowed scale is wrong if it makes an amount this many times the document's largest.
const MAX_OVER_STATED: f64 = 20.0;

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
        if row.entries.is_empty() {
            continue;
        }
        let heads = outline.heads(line);
        let near = outline.sections(line).fold(line.phrase.scale, |note, section| note.or(section.phrase.scale));
        let far = running.or(outline.bands[line.band].stub.scale).or(outline.caption.scale);
        for entry in &mut reading.entries[row.entries.clone()] {
            let head = &heads[entry.column()];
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
#[derive(Clone, Copy)]
pub struct Surroundings {
    pub note: Option<StandingNote>,
    /// The scale of the last table that stated one.
    pub last_stated: Option<i8>,
    /// Whether the document is in the habit of scaling its tables.
    pub is_scaled: bool,
    /// No amount with a borrowed scale is larger.
    max_money: f64,
}

impl Surroundings {
    pub fn of(readings: &[Reading]) -> Self {
        let shows_money = |reading: &&Reading| {
            reading.entries.iter().any(|entry| entry.measure == Measure::Money && entry.figure.currency.is_some())
        };
        let scaled = || readings.iter().filter(shows_money).filter(|reading| reading.scale.is_some());
        let statements = scaled().filter(|reading| reading.entries.len() >= STATEMENT_FIGURES).count();
        let amounts = scaled().flat_map(|reading| &reading.entries).filter(|entry| entry.measure == Measure::Money);
        let largest = amounts.map(|entry| entry.figure.scaled(entry.exponent.into()).abs()).fold(0.0, f64::max);
        let is_scaled = statements >= 3 || 3 * scaled().count() > readings.iter().filter(shows_money).count();
        let max_money = if statements > 0 { MAX_OVER_STATED * largest } else { MAX_MONEY };
        Surroundings { note: None, last_stated: None, is_scaled, max_money }
    }
}

/// Scales the money that the table says nothing about. `echo` is the scale of the same figures elsewhere.
pub fn borrow_for_money(reading: &mut Reading, echo: Option<Echo>, around: Surroundings) {
    let figures = || open_entries(reading, Measure::Money).map(|entry| entry.figure);
    let Some(largest) = figures().map(|figure| figure.value().abs()).reduce(f64::max) else { return };
    // Figures rounded to the thousand are printed in full.
    let in_full = figures().count() >= 3 && figures().all(|figure| figure.digits % 1000 == 0);
    let fits =
        |exponent: &i8| *exponent == 0 || (!in_full && largest * 10f64.powi((*exponent).into()) <= around.max_money);
    let noted = around.note.and_then(|note| note.scale.for_money());
    let is_usual =
        |exponent: i8| if around.is_scaled { noted.is_none_or(|noted| noted == exponent) } else { exponent == 0 };
    let echoed = echo.filter(|echo| echo.is_strong || is_usual(echo.exponent)).map(|echo| echo.exponent);
    let carried = around.last_stated.filter(|_| around.is_scaled && figures().any(|figure| figure.currency.is_some()));
    let sources =
        [(echoed, Doubt::ScaleFromOtherTables), (noted, Doubt::ScaleFromDocument), (carried, Doubt::ScaleUnknown)];
    let found = sources.into_iter().find_map(|(exponent, doubt)| Some((exponent.filter(fits)?, doubt)));
    let unstated = if around.is_scaled && !in_full { Doubt::ScaleUnknown } else { Doubt::ScaleUnstated };
    let (exponent, doubt) = found.unwrap_or((0, unstated));
    if found.is_some() || doubt == Doubt::ScaleUnstated {
        reading.scale = reading.scale.or(Some(exponent));
    }
    apply(reading, Measure::Money, exponent, doubt);
}

/// Scales the counts of shares that the table says nothing about.
pub fn borrow_for_shares(reading: &mut Reading, echo: Option<Echo>, around: Surroundings) {
    let entries = || open_entries(reading, Measure::Shares);
    let Some(largest) = entries().map(|entry| entry.figure.value().abs()).reduce(f64::max) else { return };
    let lists_awards = reading.outline.lines.iter().any(|line| line.phrase.first.any(AWARD));
    let is_capital = !lists_awards
        && entries()
            .map(|entry| &reading.line_of(entry).phrase)
            .any(|label| label.first.any(BALANCE) || label.has(BASIC));
    let note = around.note.map(|note| note.scale).unwrap_or_default();
    let too_few = largest < if is_capital { MIN_SHARES } else { MIN_AWARDS };
    let implied = note.general.or(reading.scale.filter(|_| is_capital)).filter(|_| too_few);
    let echoed = echo.map(|echo| echo.exponent);
    let doubt = match echoed {
        Some(_) => Doubt::ScaleFromOtherTables,
        None if around.last_stated.is_some() => Doubt::ShareScaleUnstated,
        None => Doubt::ScaleUnstated,
    };
    apply(reading, Measure::Shares, echoed.or(note.shares).or(implied).unwrap_or(0), doubt);
    drop_impossible(reading, Measure::Shares, MAX_SHARES);
}

fn open_entries<'a>(reading: &'a Reading, measure: Measure) -> impl Iterator<Item = &'a Entry> {
    reading.entries.iter().filter(move |entry| entry.lacks_scale(measure))
}

fn apply(reading: &mut Reading, measure: Measure, exponent: i8, doubt: Doubt) {
    let open = reading.entries.iter_mut().filter(|entry| entry.measure == measure && !entry.scale_is_stated);
    open.for_each(|entry| entry.exponent = exponent);
    reading.doubts.set(doubt, true);
}

/// Unscales the figures of a measure, under each set of headers where one would pass `limit`.
fn drop_impossible(reading: &mut Reading, measure: Measure, limit: f64) {
    let lines = &reading.outline.lines;
    let is_scaled = |entry: &Entry| entry.measure == measure && entry.exponent > 0 && entry.figure.suffix.is_none();
    let is_impossible = |entry: &Entry| is_scaled(entry) && entry.figure.scaled(entry.exponent.into()).abs() > limit;
    if !reading.entries.iter().any(is_impossible) {
        return;
    }
    for band in reading.entries.chunk_by_mut(|a, b| lines[a.line()].band == lines[b.line()].band) {
        if band.iter().any(is_impossible) {
            band.iter_mut()
                .filter(|entry| is_scaled(entry))
                .for_each(|entry| (entry.exponent, entry.scale_is_stated) = (0, false));
        }
    }
}
