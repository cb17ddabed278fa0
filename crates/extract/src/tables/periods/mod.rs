//! Gives each figure its period. A row's own date comes first, then its column's, its section's and the caption's.

mod column_periods;
mod row_periods;

use chrono::Datelike;
use column_periods::{ColumnPeriod, Sections};
use row_periods::RowPeriod;
use smallvec::{SmallVec, smallvec};

use super::draft::{Draft, Unit};
use crate::context::outline::{ColumnHeader, Line, LineKind, Outline};
use crate::context::{Calendar, same_end};
use crate::english::date::PartialDate;
use crate::english::phrase::cues::*;
use crate::english::phrase::{Length, Phrase};
use crate::period::Period;
use crate::rating::Reason;
use crate::rows::Date;

/// In a table's flow score each label has one vote, and the caption has this many.
const CAPTION_VOTES: i32 = 2;
/// Columns for three years are a stronger sign of flows still.
const THREE_YEARS_VOTES: i32 = 3;

/// A column's period, completed by the calendar, and what its headers say about every figure under them.
#[derive(Clone, Copy)]
struct Column<'a> {
    header: &'a ColumnHeader,
    stated: ColumnPeriod,
    end: Option<Date>,
    /// Where its flows start.
    start: Option<Date>,
    has_own_year: bool,
    is_change: bool,
    says_as_of: bool,
}

impl<'a> Column<'a> {
    fn new(header: &'a ColumnHeader, stated: ColumnPeriod, resolver: &PeriodResolver) -> Self {
        let end = stated.end(resolver.calendar);
        let when = &header.phrase.when;
        Column {
            header,
            stated,
            end,
            start: end.and_then(|end| stated.start(end, resolver.calendar)),
            has_own_year: when.has_year() && end.is_some(),
            is_change: header.is_change(),
            says_as_of: ColumnPeriod::of(&header.phrase).instant
                || when.has_day() && resolver.outline.caption.cues.any(AS_OF),
        }
    }

    fn opening(&self) -> Option<Date> {
        self.start?.pred_opt()
    }
}

/// A period, and whether the page states it in full.
type Found = (Option<Period>, bool);

pub fn assign(draft: &mut Draft, calendar: &Calendar) {
    let outline = draft.outline;
    let roles = row_periods::of(outline, calendar);
    let resolver = PeriodResolver::new(outline, calendar, &roles);
    let (mut columns, mut block, mut sections) = (SmallVec::<[Column; 12]>::new(), None, Sections::default());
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
        let entries = &mut draft.entries[draft.rows[at].entries.clone()];
        if columns.is_empty() && !entries.is_empty() {
            let periods = column_periods::of(&outline.blocks[line.block], sections, &outline.caption.dated, calendar);
            let headers = outline.headers(line).iter().zip(&periods);
            columns.extend(headers.map(|(header, stated)| Column::new(header, *stated, &resolver)));
        }
        for entry in entries {
            let column = &columns[entry.column()];
            // The difference between two periods belongs to neither, though a rate of growth is the later one's.
            if !column.is_change || entry.unit == Unit::Percent || resolver.is_movement(roles[at], column) {
                (entry.period, entry.period_is_stated) = resolver.period(line, roles[at], column);
            }
        }
    }
    let in_headers = outline.all_headers().any(|header| header.phrase.when.has_year());
    let in_rows = roles.iter().any(|role| matches!(role, RowPeriod::Balance(_) | RowPeriod::Dated));
    let in_stub = outline.blocks.iter().any(|block| block.stub.when.has_year()) || sections[0].is_some();
    let reasons = &mut draft.evidence.reasons;
    reasons.set(Reason::PeriodFromRows, roles.iter().any(|role| matches!(role, RowPeriod::Balance(_))));
    reasons.set(Reason::DatesAsLabels, roles.contains(&RowPeriod::Dated));
    reasons.set(Reason::PeriodFromCaption, !in_headers && !in_rows && !in_stub && !resolver.schedule);
    let is_undated =
        |header: &ColumnHeader| header.label.is_some() && !header.phrase.when.has_year() && !header.is_change();
    reasons.set(Reason::PeriodFromNeighbours, in_headers && outline.all_headers().any(is_undated));
    // A column's figures mostly share one date, which is then checked once.
    let mut checked: SmallVec<[Option<Date>; 16]> = smallvec![None; outline.grid.column_count as usize];
    let mut ends = draft.entries.iter().filter_map(|entry| Some((entry.column(), entry.period?.end)));
    let is_odd =
        |(column, end): (usize, Date)| checked[column].replace(end) != Some(end) && !calendar.closes_period(end);
    reasons.set(Reason::UnusualDate, ends.any(is_odd));
}

/// Above zero where words speak of flows, and below where they speak of balances.
fn flow_score(cues: Cues) -> i32 {
    match (cues.any(FLOW | BASIC), cues.any(STOCK)) {
        _ if cues.any(TOTAL_STOCK) && !cues.any(CHANGE) => -1,
        _ if cues.any(SURE_FLOW) => 1,
        (_, true) => -1,
        (flow, false) => i32::from(flow),
    }
}

/// Reports show flows for three years, and balances for two.
fn spans_three_years(outline: &Outline) -> bool {
    let headers = &outline.blocks[0].columns;
    if headers.iter().any(|header| header.phrase.has(PRIOR | VINTAGE | THEREAFTER)) {
        return false;
    }
    let years =
        headers.iter().filter_map(|header| header.phrase.when.date).map(|date| date.year).filter(|year| *year != 0);
    years.clone().max().zip(years.min()).is_some_and(|(last, first)| last - first == 2)
}

/// Decides each figure's period, from what its row and column say and from what kind of table it is in.
struct PeriodResolver<'a> {
    outline: &'a Outline<'a>,
    calendar: &'a Calendar<'a>,
    /// Of the labels and the caption together.
    flow_score: i32,
    /// Whether it is a schedule of maturities.
    schedule: bool,
    /// Whether its rows are so plainly balances that "Year ended" over them only gives their date.
    only_balances: bool,
    /// A statement of cash flows names many balances, and holds their changes.
    cash_flows: bool,
}

impl<'a> PeriodResolver<'a> {
    fn new(outline: &'a Outline<'a>, calendar: &'a Calendar<'a>, roles: &[RowPeriod]) -> Self {
        let labels = || outline.lines.iter().map(|line| line.phrase.cues);
        let headers = outline.all_headers().map(|header| header.phrase.cues);
        let caption = outline.caption.dated.cues;
        let balances = labels().filter(|cues| cues.any(STOCK) && !cues.any(FLOW)).count();
        let names_flows = labels().any(|cues| cues.any(SURE_FLOW))
            || headers.chain([caption]).any(|cues| flow_score(cues) > 0 || cues.any(CHANGE));
        PeriodResolver {
            outline,
            calendar,
            flow_score: labels().map(flow_score).sum::<i32>()
                + CAPTION_VOTES * flow_score(caption)
                + if spans_three_years(outline) { THREE_YEARS_VOTES } else { 0 },
            schedule: roles.contains(&RowPeriod::Maturity),
            only_balances: 2 * balances > outline.lines.len() && !names_flows,
            cash_flows: labels().any(|cues| cues.any(CASH_FLOW)),
        }
    }

    /// Whether a column headed "Change" is one of a roll-forward, and compares no periods.
    fn is_movement(&self, role: RowPeriod, column: &Column) -> bool {
        let compares = self.outline.blocks[0].columns.iter().filter(|header| header.phrase.when.has_year()).count() > 1;
        role != RowPeriod::Plain || !compares || column.stated.is_range()
    }

    fn period(&self, line: &Line, role: RowPeriod, column: &Column) -> Found {
        let instant = |date: Option<Date>| (date.map(Period::instant), true);
        let Column { header, has_own_year, .. } = *column;
        match role {
            RowPeriod::Balance(date)
                if !has_own_year
                    || column.opening().is_some_and(|opening| same_end(opening, date))
                    || column.end.is_some_and(|end| date <= end && column.start < Some(date)) =>
            {
                instant(Some(self.calendar.closing_date(date)))
            }
            RowPeriod::Between(period) if !(has_own_year && column.end < Some(period.end) && column.stated.lasts()) => {
                (Some(period), true)
            }
            RowPeriod::Opening => instant(column.opening()),
            RowPeriod::Closing => instant(column.end),
            RowPeriod::OnDay(date) => instant(self.day_in(column, date, line)),
            RowPeriod::Movement => (column.end.map(|end| Period { start: column.start, end }), true),
            RowPeriod::Dated if has_own_year && line.phrase.when.has_day() && column.stated.date.day != 0 => {
                self.of_column(line, column)
            }
            RowPeriod::Dated => {
                let mut stated = ColumnPeriod::of(&line.phrase);
                stated.take(column.stated);
                let own = Column::new(header, stated, self);
                // A row that names one day is an event or a balance.
                if stated.date.month != 0 && !stated.lasts() && !header.phrase.has(FLOW) {
                    instant(own.end)
                } else {
                    self.of_column(line, &own)
                }
            }
            _ if self.schedule && !has_own_year => {
                instant(column.end.filter(|end| !self.calendar.is_future(*end)).or(self.calendar.period))
            }
            _ => self.of_column(line, column),
        }
    }

    /// Where "January 1" or "December 31" falls in a column's period.
    fn day_in(&self, column: &Column, date: PartialDate, line: &Line) -> Option<Date> {
        let on = |year: i16| self.calendar.date(PartialDate { year, ..date });
        let falls_on =
            |date: &Date| (-1..=1).any(|step| on(date.year() as i16 + step).is_some_and(|day| same_end(day, *date)));
        let (open, close) = (column.opening().filter(falls_on), column.end.filter(falls_on));
        let opens = date.day == 1 || line.phrase.has(OPENING);
        let found = if opens { open } else { close.or(open) };
        found.or_else(|| on(column.stated.date.year).map(|date| self.calendar.closing_date(date)))
    }

    fn of_column(&self, line: &Line, column: &Column) -> Found {
        let Some(end) = column.end else { return (None, false) };
        let header = column.header;
        // In a schedule of valuation accounts the balances are columns.
        if header.phrase.has(OPENING) && !header.phrase.when.has_year() {
            return (column.opening().map(Period::instant), true);
        } else if (header.phrase.has(CLOSING) && !header.phrase.has(FLOW) && header.phrase.when.length.is_none())
            || header.own.any(BALANCE) && !header.own.any(AVERAGE) && header.phrase.when.length.is_none()
        {
            return (Some(Period::instant(end)), true);
        }
        let (is_duration, is_stated) = self.is_duration(line, column);
        (Some(Period { start: column.start.filter(|_| is_duration), end }), is_stated)
    }

    /// Whether a figure is a flow over its column's period, and not a balance at its end; and whether the page says so.
    fn is_duration(&self, line: &Line, column: &Column) -> (bool, bool) {
        let Column { header, stated, says_as_of, .. } = *column;
        // The nearest words that are sure decide: the column's, the row's, then the section's.
        let sure = |cues: Cues| cues.any(SURE_FLOW | TOTAL_STOCK).then(|| flow_score(cues));
        let sure = sure(header.own)
            .or_else(|| sure(line.phrase.cues))
            .or_else(|| sure(header.phrase.cues))
            .or_else(|| self.outline.sections(line).find_map(|section| sure(section.phrase.cues)))
            .or_else(|| sure(self.outline.blocks[line.block].stub.cues));
        match sure {
            Some(-1) if !(self.cash_flows && !says_as_of || stated.lasts() && line.phrase.has(FLOW | CHANGE)) => {
                (false, true)
            }
            None if self.only_balances
                && header.phrase.when.length.is_none_or(|length| length == Length::Months(12)) =>
            {
                (false, !stated.lasts())
            }
            _ if stated.lasts() => (true, true),
            Some(-1) => (true, false),
            Some(1) if !says_as_of || self.flow_score > 0 => (true, !self.calendar.interim),
            None if !says_as_of
                && !stated.instant
                && flow_score(self.outline.caption.dated.cues) > 0
                && self.outline.caption.dated.has(SURE_FLOW) =>
            {
                (true, false)
            }
            _ if self.schedule || (says_as_of && self.flow_score <= 0) => (false, true),
            _ if stated.instant || stated.date.month != 0 => (self.flow_score > 1, self.flow_score < 0),
            _ => (self.flow_score >= 0, self.flow_score.abs() > 2 && !self.calendar.interim),
        }
    }
}
