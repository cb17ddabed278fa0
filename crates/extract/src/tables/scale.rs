//! Gives each figure its power of ten, from the nearest note that speaks of what it counts.

use super::draft::{Draft, Entry, Unit};
use super::repeated_figures::BorrowedScale;
use crate::context::StandingNote;
use crate::context::outline::LineKind;
use crate::english::currency::Currency;
use crate::english::figure::Suffix;
use crate::english::phrase::cues::{AWARD, BALANCE, BASIC};
use crate::english::phrase::{Phrase, ScaleNote};
use crate::rating::Reason;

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
/// A section as short as "(shares in thousands)" is a note for all the rows below it.
const MAX_NOTE_WORDS: u16 = 3;
/// A document that scales its three main statements is in the habit, as is one that scales a third of its tables.
const MAIN_STATEMENTS: usize = 3;
/// Fewer figures may all end in 000 by chance.
const MIN_ROUND_FIGURES: usize = 3;

/// Applies what the table and its caption say.
pub fn assign_stated(draft: &mut Draft) {
    let outline = draft.outline;
    let first = &outline.blocks[0];
    // A note over some of the columns is often meant for all of them.
    let money = first.columns.iter().find_map(|header| header.phrase.scale.for_money());
    let spanning = ScaleNote { money, ..ScaleNote::default() };
    let (mut running, mut table_scale) = (ScaleNote::default(), None);
    for (line, row) in outline.lines.iter().zip(&draft.rows) {
        if line.kind == LineKind::Section
            && (line.phrase.word_count <= MAX_NOTE_WORDS
                || line.phrase.scale.for_money().is_some() && running.is_empty())
        {
            running = line.phrase.scale.or(running);
        }
        if row.entries.is_empty() {
            continue;
        }
        let headers = outline.headers(line);
        let near = outline.sections(line).fold(line.phrase.scale, |note, section| note.or(section.phrase.scale));
        let far = running.or(outline.blocks[line.block].stub.scale).or(outline.caption.scale);
        for entry in &mut draft.entries[row.entries.clone()] {
            let header = &headers[entry.column()];
            let notes = [near, header.phrase.scale, far, spanning];
            let exponent = match (entry.figure.suffix, entry.unit) {
                (Some(Suffix::Power(power)), _) => Some(power),
                (Some(Suffix::BasisPoints), _) => Some(-4),
                (Some(Suffix::Cents), _) | (_, Unit::Percent) => Some(-2),
                (_, Unit::Plain) => Some(header.own_scale.general.unwrap_or(0)),
                (_, Unit::PerShare) => Some(0),
                (_, Unit::Money) => notes.iter().find_map(|note| note.for_money()),
                (_, Unit::Shares) => notes.iter().find_map(|note| note.shares.or(note.general)),
            };
            (entry.exponent, entry.scale_is_stated) = (exponent.unwrap_or(0), exponent.is_some());
            if entry.unit == Unit::Money && entry.figure.suffix.is_none() {
                table_scale = table_scale.or(exponent);
            }
        }
    }
    draft.scale = table_scale.or(first.stub.scale.or(outline.caption.scale).for_money());
    drop_impossible(draft, Unit::Shares, MAX_SHARES);
    if outline.stated_currency().is_none_or(Currency::is_dollar) {
        drop_impossible(draft, Unit::Money, MAX_MONEY);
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
    pub fn of(drafts: &[Draft]) -> Self {
        let shows_money = |draft: &&Draft| {
            draft.entries.iter().any(|entry| entry.unit == Unit::Money && entry.figure.currency.is_some())
        };
        let scaled = || drafts.iter().filter(shows_money).filter(|draft| draft.scale.is_some());
        let statements = scaled().filter(|draft| draft.entries.len() >= STATEMENT_FIGURES).count();
        let amounts = scaled().flat_map(|draft| &draft.entries).filter(|entry| entry.unit == Unit::Money);
        let largest = amounts.map(|entry| entry.figure.scaled(entry.exponent.into()).abs()).fold(0.0, f64::max);
        let is_scaled =
            statements >= MAIN_STATEMENTS || 3 * scaled().count() > drafts.iter().filter(shows_money).count();
        let max_money = if statements > 0 { MAX_OVER_STATED * largest } else { MAX_MONEY };
        Surroundings { note: None, last_stated: None, is_scaled, max_money }
    }
}

/// Scales the money that the table says nothing about. `borrowed` is the scale of the same figures elsewhere.
pub fn borrow_for_money(draft: &mut Draft, borrowed: Option<BorrowedScale>, around: Surroundings) {
    let figures = || open_entries(draft, Unit::Money).map(|entry| entry.figure);
    let Some(largest) = figures().map(|figure| figure.value().abs()).reduce(f64::max) else { return };
    // Figures rounded to the thousand are printed in full.
    let in_full = figures().count() >= MIN_ROUND_FIGURES && figures().all(|figure| figure.digits % 1000 == 0);
    let fits =
        |exponent: &i8| *exponent == 0 || (!in_full && largest * 10f64.powi((*exponent).into()) <= around.max_money);
    let noted = around.note.and_then(|note| note.scale.for_money());
    let is_usual =
        |exponent: i8| if around.is_scaled { noted.is_none_or(|noted| noted == exponent) } else { exponent == 0 };
    let elsewhere = borrowed.filter(|scale| scale.is_strong || is_usual(scale.exponent)).map(|scale| scale.exponent);
    let carried = around.last_stated.filter(|_| around.is_scaled && figures().any(|figure| figure.currency.is_some()));
    let sources = [
        (elsewhere, Reason::ScaleFromOtherTables),
        (noted, Reason::ScaleFromDocument),
        (carried, Reason::ScaleUnknown),
    ];
    let found = sources.into_iter().find_map(|(exponent, reason)| Some((exponent.filter(fits)?, reason)));
    let unstated = if around.is_scaled && !in_full { Reason::ScaleUnknown } else { Reason::ScaleUnstated };
    let (exponent, reason) = found.unwrap_or((0, unstated));
    if found.is_some() || reason == Reason::ScaleUnstated {
        draft.scale = draft.scale.or(Some(exponent));
    }
    apply(draft, Unit::Money, exponent, reason);
}

/// Scales the counts of shares that the table says nothing about.
pub fn borrow_for_shares(draft: &mut Draft, borrowed: Option<BorrowedScale>, around: Surroundings) {
    let entries = || open_entries(draft, Unit::Shares);
    let Some(largest) = entries().map(|entry| entry.figure.value().abs()).reduce(f64::max) else { return };
    let lists_awards = draft.outline.lines.iter().any(|line| line.phrase.first.any(AWARD));
    let counts_capital = |label: &Phrase| label.first.any(BALANCE) || label.has(BASIC);
    let is_capital = !lists_awards && entries().any(|entry| counts_capital(&draft.line_of(entry).phrase));
    let note = around.note.map(|note| note.scale).unwrap_or_default();
    let too_few = largest < if is_capital { MIN_SHARES } else { MIN_AWARDS };
    let implied = note.general.or(draft.scale.filter(|_| is_capital)).filter(|_| too_few);
    let elsewhere = borrowed.map(|borrowed| borrowed.exponent);
    let reason = match elsewhere {
        Some(_) => Reason::ScaleFromOtherTables,
        None if around.last_stated.is_some() => Reason::ShareScaleUnstated,
        None => Reason::ScaleUnstated,
    };
    apply(draft, Unit::Shares, elsewhere.or(note.shares).or(implied).unwrap_or(0), reason);
    drop_impossible(draft, Unit::Shares, MAX_SHARES);
}

fn open_entries<'a>(draft: &'a Draft, unit: Unit) -> impl Iterator<Item = &'a Entry> {
    draft.entries.iter().filter(move |entry| entry.lacks_scale(unit))
}

fn apply(draft: &mut Draft, unit: Unit, exponent: i8, reason: Reason) {
    let open = draft.entries.iter_mut().filter(|entry| entry.unit == unit && !entry.scale_is_stated);
    open.for_each(|entry| entry.exponent = exponent);
    draft.evidence.reasons.set(reason, true);
}

/// Unscales the figures of a unit, under each set of headers where one would pass `limit`.
fn drop_impossible(draft: &mut Draft, unit: Unit, limit: f64) {
    let lines = &draft.outline.lines;
    let is_scaled = |entry: &Entry| entry.unit == unit && entry.exponent > 0 && entry.figure.suffix.is_none();
    let is_impossible = |entry: &Entry| is_scaled(entry) && entry.figure.scaled(entry.exponent.into()).abs() > limit;
    for block in draft.entries.chunk_by_mut(|a, b| lines[a.line()].block == lines[b.line()].block) {
        if block.iter().any(is_impossible) {
            let scaled = block.iter_mut().filter(|entry| is_scaled(entry));
            scaled.for_each(|entry| (entry.exponent, entry.scale_is_stated) = (0, false));
        }
    }
}
