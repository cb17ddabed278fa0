//! Gives each figure its period, in two decisions: which stretch of time it belongs to, and whether it is a flow
//! over that stretch or a balance at its end.
//!
//! Where a row or a column states the time, that is the first decision. Otherwise `ranking` chooses among what the
//! page offers. `kind` makes the second, and `repeats` then settles doubtful figures by the document's other tables.

mod column;
mod column_periods;
mod kind;
mod prose;
mod ranking;
mod reading;
mod repeats;
mod row_periods;
mod stated;

use column::{Column, Columns};
use column_periods::Sections;
use kind::Kinds;
use ranking::Ranker;
pub use reading::Source;
use reading::{Part, Reading, SURE_MARGIN};
use repeats::Repeats;
use row_periods::RowPeriod;
use smallvec::{SmallVec, smallvec};

use super::draft::{Draft, Entry, Unit};
use crate::context::Calendar;
use crate::context::outline::LineKind;
use crate::english::phrase::Phrase;
use crate::period::Period;
use crate::rating::Reason;
use crate::rows::Date;

/// Dates the figures of one document's tables.
pub fn assign(drafts: &mut [Draft], calendar: &Calendar) {
    let mut above = Columns::new();
    for draft in drafts.iter_mut().filter(|draft| !draft.entries.is_empty()) {
        above = assign_table(draft, calendar, &above);
    }
    let repeats = Repeats::find(drafts);
    for draft in drafts.iter_mut().filter(|draft| !draft.entries.is_empty()) {
        repeats.check_kinds(draft);
        repeats.lend_dates(draft);
        draft.entries.iter_mut().for_each(settle_kind);
        add_reasons(draft, calendar);
    }
}

fn part_of(role: RowPeriod, column: &Column) -> Part {
    match role {
        RowPeriod::Opening => Part::Opening,
        RowPeriod::Closing => Part::Closing,
        _ if column.is_opening => Part::Opening,
        _ => Part::Unsaid,
    }
}

/// A balance keeps only the end of its stretch of time.
fn settle_kind(entry: &mut Entry) {
    let Some(period) = &mut entry.period else { return };
    period.start = period.start.filter(|_| entry.flow_odds > 0.0);
    entry.basis.period_margin = entry.basis.period_margin.min(entry.flow_odds.abs());
    entry.period_is_stated = entry.flow_odds.abs() >= SURE_MARGIN;
}

/// Returns the table's last columns. `above` are those of the table before.
fn assign_table<'a>(draft: &mut Draft<'a>, calendar: &Calendar, above: &[Column]) -> Columns<'a> {
    let outline = draft.outline;
    let roles = row_periods::of(outline, calendar);
    let is_schedule = roles.contains(&RowPeriod::Maturity);
    let mut kinds = Kinds::new(draft, &roles, calendar);
    let mut ranker = Ranker::new(outline, &roles, calendar, above);
    let (mut columns, mut block, mut sections) = (Columns::new(), None, Sections::default());
    for (at, line) in outline.lines.iter().enumerate() {
        if block != Some(line.block) {
            let headers = &outline.blocks[line.block];
            if headers.stub.when.has_year() || headers.columns.iter().any(|header| header.phrase.when.has_year()) {
                sections = Sections::default();
            }
            block = Some(line.block);
            columns.clear();
        }
        if line.kind == LineKind::Section && line.phrase.names_period() {
            // "Three months ended" may stand over "2023" and "2022", or the other way round.
            let differs = |outer: &&Phrase| outer.when.has_year() != line.phrase.when.has_year();
            sections = [Some(&line.phrase), sections.into_iter().flatten().find(differs)];
            columns.clear();
        }
        if columns.is_empty() && !draft.rows[at].entries.is_empty() {
            columns = column::read(outline, line, sections, is_schedule, calendar);
            kinds.set_columns(&columns);
        }
        for index in draft.rows[at].entries.clone() {
            let entry = &draft.entries[index];
            let (role, column, is_among_balances) = (roles[at], &columns[entry.column()], ranker.is_near_balance(at));
            // The difference between two periods belongs to neither, though a rate of growth is the later one's.
            if column.compares && entry.unit != Unit::Percent && role == RowPeriod::Plain && !is_among_balances {
                continue;
            }
            let part = part_of(role, column);
            let (reading, margin) = match stated::reading(line, role, column, is_among_balances, calendar) {
                Some(reading) => (Some(reading), f32::INFINITY),
                None => ranker.choose(draft, entry, column, part),
            };
            let Some(Reading { source, period }) = reading else { continue };
            let period = part.within(period);
            let flow_odds = period.start.map_or(f32::NEG_INFINITY, |_| kinds.flow_odds(draft, entry, source, period));
            let entry = &mut draft.entries[index];
            (entry.period, entry.flow_odds) = (Some(period), flow_odds);
            (entry.basis.period_source, entry.basis.period_margin) = (source as u8, margin);
        }
    }
    columns
}

/// The reason for doubt that a figure with each source gives its table.
const REASONS: [(Reason, &[Source]); 7] = [
    (
        Reason::PeriodFromRows,
        &[Source::Balance, Source::Between, Source::AtBalance, Source::UpToBalance, Source::AfterBalance],
    ),
    (Reason::DatesAsLabels, &[Source::Row]),
    (Reason::PeriodFromCaption, &[Source::Caption, Source::Listed]),
    (Reason::PeriodFromNeighbours, &[Source::Neighbour]),
    (Reason::PeriodFromOtherTables, &[Source::TableAbove, Source::OtherTable]),
    (Reason::PeriodFromProse, &[Source::Prose]),
    (Reason::PeriodFromReport, &[Source::Report]),
];

fn add_reasons(draft: &mut Draft, calendar: &Calendar) {
    // A column's figures mostly share one date, which is then checked once.
    let mut checked: SmallVec<[Option<Date>; 16]> = smallvec![None; draft.width()];
    let (mut used, mut is_unusual) = (0u32, false);
    for entry in &draft.entries {
        let Some(Period { end, .. }) = entry.period else { continue };
        used |= 1 << entry.basis.period_source;
        is_unusual = is_unusual || checked[entry.column()].replace(end) != Some(end) && !calendar.closes_period(end);
    }
    for (reason, sources) in REASONS {
        draft.evidence.reasons.set(reason, sources.iter().any(|source| used >> *source as u8 & 1 == 1));
    }
    draft.evidence.reasons.set(Reason::UnusualDate, is_unusual);
}
