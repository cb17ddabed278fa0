//! Gives each figure its period. A row's own date comes first, then its column's, its section's and the caption's.

use chrono::Datelike;
use smallvec::{SmallVec, smallvec};

use super::calendar::{Calendar, near};
use super::confidence::Doubt;
use super::frames::{self, Frame, Sections};
use super::headers::Head;
use super::outline::{Line, LineKind, Outline};
use super::phrase::Phrase;
use super::reading::{Measure, Period, Reading};
use super::roles::{self, Role};
use super::when::{Length, Stamp};
use super::words::*;
use crate::rows::Date;

/// A frame, completed by the calendar, and what its headers say about every figure under them.
#[derive(Clone, Copy)]
struct Column<'a> {
    head: &'a Head,
    frame: Frame,
    end: Option<Date>,
    /// Where its flows start.
    start: Option<Date>,
    has_own_year: bool,
    is_change: bool,
    says_as_of: bool,
}

impl<'a> Column<'a> {
    fn new(head: &'a Head, frame: Frame, clock: &Clock) -> Self {
        let end = frame.end(clock.calendar);
        let when = &head.phrase.when;
        Column {
            head,
            frame,
            end,
            start: end.and_then(|end| frame.start(end, clock.calendar)),
            has_own_year: when.has_year() && end.is_some(),
            is_change: head.is_change(),
            says_as_of: Frame::of(&head.phrase).instant || when.has_day() && clock.outline.caption.cues.any(AS_OF),
        }
    }

    fn opening(&self) -> Option<Date> {
        self.start?.pred_opt()
    }
}

/// A period, and whether the page states it in full.
type Found = (Option<Period>, bool);

pub fn assign(reading: &mut Reading, calendar: &Calendar) {
    let outline = reading.outline;
    let roles = roles::of(outline, calendar);
    let clock = Clock::new(outline, calendar, &roles);
    let (mut columns, mut band, mut sections) = (SmallVec::<[Column; 12]>::new(), None, Sections::default());
    for (at, line) in outline.lines.iter().enumerate() {
        if band != Some(line.band) {
            let headers = &outline.bands[line.band];
            if headers.stub.when.has_year() || headers.heads.iter().any(|head| head.phrase.when.has_year()) {
                sections = Sections::default();
            }
            band = Some(line.band);
            columns.clear();
        }
        if line.kind == LineKind::Section && roles::names_period(&line.phrase) {
            // "Three months ended" may stand over "2023" and "2022", or the other way round.
            let differs = |outer: &&Phrase| outer.when.has_year() != line.phrase.when.has_year();
            sections = [Some(&line.phrase), sections.into_iter().flatten().find(differs)];
            columns.clear();
        }
        let entries = &mut reading.entries[reading.rows[at].entries.clone()];
        if columns.is_empty() && !entries.is_empty() {
            let frames = frames::of(&outline.bands[line.band], sections, &outline.caption.dated, calendar);
            columns
                .extend(outline.heads(line).iter().zip(&frames).map(|(head, frame)| Column::new(head, *frame, &clock)));
        }
        for entry in entries {
            let column = &columns[entry.column()];
            // The difference between two periods belongs to neither, though a rate of growth is the later one's.
            if !column.is_change || entry.measure == Measure::Percent || clock.is_movement(roles[at], column) {
                (entry.period, entry.period_is_stated) = clock.period(line, roles[at], column);
            }
        }
    }
    let heads = || outline.bands.iter().flat_map(|band| &band.heads);
    let in_headers = heads().any(|head| head.phrase.when.has_year());
    let in_rows = roles.iter().any(|role| matches!(role, Role::Balance(_) | Role::Dated));
    let in_stub = outline.bands.iter().any(|band| band.stub.when.has_year()) || sections[0].is_some();
    let doubts = &mut reading.doubts;
    doubts.set(Doubt::PeriodFromRows, roles.iter().any(|role| matches!(role, Role::Balance(_))));
    doubts.set(Doubt::DatesAsLabels, roles.contains(&Role::Dated));
    doubts.set(Doubt::PeriodFromCaption, !in_headers && !in_rows && !in_stub && !clock.schedule);
    let is_undated = |head: &Head| head.label.is_some() && !head.phrase.when.has_year() && !head.is_change();
    doubts.set(Doubt::PeriodFromNeighbours, in_headers && heads().any(is_undated));
    // A column's figures mostly share one date, which is then checked once.
    let mut checked: SmallVec<[Option<Date>; 16]> = smallvec![None; outline.grid.column_count as usize];
    let mut ends = reading.entries.iter().filter_map(|entry| Some((entry.column(), entry.period?.end)));
    let is_odd =
        |(column, end): (usize, Date)| checked[column].replace(end) != Some(end) && !calendar.closes_period(end);
    doubts.set(Doubt::UnusualDate, ends.any(is_odd));
}

/// Above zero where words speak of flows, and below where they speak of balances.
fn lean(cues: Cues) -> i32 {
    match (cues.any(FLOW | BASIC), cues.any(STOCK)) {
        _ if cues.any(TOTAL_STOCK) && !cues.any(CHANGE) => -1,
        _ if cues.any(SURE_FLOW) => 1,
        (_, true) => -1,
        (flow, false) => i32::from(flow),
    }
}

/// Reports show flows for three years, and balances for two.
fn spans_three_years(outline: &Outline) -> bool {
    let heads = &outline.bands[0].heads;
    if heads.iter().any(|head| head.phrase.has(PRIOR | VINTAGE | THEREAFTER)) {
        return false;
    }
    let years =
        heads.iter().filter_map(|head| head.phrase.when.stamp).map(|stamp| stamp.year).filter(|year| *year != 0);
    years.clone().max().zip(years.min()).is_some_and(|(last, first)| last - first == 2)
}

struct Clock<'a> {
    outline: &'a Outline<'a>,
    calendar: &'a Calendar,
    /// Of the labels and the caption together.
    lean: i32,
    /// Whether it is a schedule of maturities.
    schedule: bool,
    /// Whether its rows are so plainly balances that "Year ended" over them only gives their date.
    only_balances: bool,
    /// A statement of cash flows names many balances, and holds their changes.
    cash_flows: bool,
}

impl<'a> Clock<'a> {
    fn new(outline: &'a Outline<'a>, calendar: &'a Calendar, roles: &[Role]) -> Self {
        let labels = || outline.lines.iter().map(|line| line.phrase.cues);
        let heads = outline.bands.iter().flat_map(|band| &band.heads).map(|head| head.phrase.cues);
        let caption = outline.caption.dated.cues;
        let balances = labels().filter(|cues| cues.any(STOCK) && !cues.any(FLOW)).count();
        let names_flows = labels().any(|cues| cues.any(SURE_FLOW))
            || heads.chain([caption]).any(|cues| lean(cues) > 0 || cues.any(CHANGE));
        Clock {
            outline,
            calendar,
            lean: labels().map(lean).sum::<i32>() + 2 * lean(caption) + if spans_three_years(outline) { 3 } else { 0 },
            schedule: roles.contains(&Role::Maturity),
            only_balances: 2 * balances > outline.lines.len() && !names_flows,
            cash_flows: labels().any(|cues| cues.any(CASH_FLOW)),
        }
    }

    /// Whether a column headed "Change" is one of a roll-forward, and compares no periods.
    fn is_movement(&self, role: Role, column: &Column) -> bool {
        let compares = self.outline.bands[0].heads.iter().filter(|head| head.phrase.when.has_year()).count() > 1;
        role != Role::Plain || !compares || column.frame.is_range()
    }

    fn period(&self, line: &Line, role: Role, column: &Column) -> Found {
        let instant = |date: Option<Date>| (date.map(Period::instant), true);
        let Column { head, has_own_year, .. } = *column;
        match role {
            Role::Balance(date)
                if !has_own_year
                    || column.opening().is_some_and(|opening| near(opening, date))
                    || column.end.is_some_and(|end| date <= end && column.start < Some(date)) =>
            {
                instant(Some(self.calendar.evening_of(date)))
            }
            Role::Between(period) if !(has_own_year && column.end < Some(period.end) && column.frame.lasts()) => {
                (Some(period), true)
            }
            Role::Opening => instant(column.opening()),
            Role::Closing => instant(column.end),
            Role::OnDay(stamp) => instant(self.day_in(column, stamp, line)),
            Role::Movement => (column.end.map(|end| Period { start: column.start, end }), true),
            Role::Dated if has_own_year && line.phrase.when.has_day() && column.frame.stamp.day != 0 => {
                self.of_column(line, column)
            }
            Role::Dated => {
                let mut frame = Frame::of(&line.phrase);
                frame.take(column.frame);
                let own = Column::new(head, frame, self);
                // A row that names one day is an event or a balance.
                if frame.stamp.month != 0 && !frame.lasts() && !head.phrase.has(FLOW) {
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
    fn day_in(&self, column: &Column, stamp: Stamp, line: &Line) -> Option<Date> {
        let on = |year: i16| self.calendar.date(Stamp { year, ..stamp });
        let falls_on =
            |date: &Date| (-1..=1).any(|step| on(date.year() as i16 + step).is_some_and(|day| near(day, *date)));
        let (open, close) = (column.opening().filter(falls_on), column.end.filter(falls_on));
        let opens = stamp.day == 1 || line.phrase.has(OPENING);
        let found = if opens { open } else { close.or(open) };
        found.or_else(|| on(column.frame.stamp.year).map(|date| self.calendar.evening_of(date)))
    }

    fn of_column(&self, line: &Line, column: &Column) -> Found {
        let Some(end) = column.end else { return (None, false) };
        let Column { head, frame, says_as_of, .. } = *column;
        // In a schedule of valuation accounts the balances are columns.
        if head.phrase.has(OPENING) && !head.phrase.when.has_year() {
            return (column.opening().map(Period::instant), true);
        } else if (head.phrase.has(CLOSING) && !head.phrase.has(FLOW) && head.phrase.when.length.is_none())
            || head.own.any(BALANCE) && !head.own.any(AVERAGE) && head.phrase.when.length.is_none()
        {
            return (Some(Period::instant(end)), true);
        }
        // The nearest words that are sure decide: the column's, the row's, then the section's.
        let sure = |cues: Cues| cues.any(SURE_FLOW | TOTAL_STOCK).then(|| lean(cues));
        let sure = sure(head.own)
            .or_else(|| sure(line.phrase.cues))
            .or_else(|| sure(head.phrase.cues))
            .or_else(|| self.outline.sections(line).find_map(|section| sure(section.phrase.cues)))
            .or_else(|| sure(self.outline.bands[line.band].stub.cues));
        let (flows, stated) = match sure {
            Some(-1) if !(self.cash_flows && !says_as_of || frame.lasts() && line.phrase.has(FLOW | CHANGE)) => {
                (false, true)
            }
            None if self.only_balances && head.phrase.when.length.is_none_or(|length| length == Length::Months(12)) => {
                (false, !frame.lasts())
            }
            _ if frame.lasts() => (true, true),
            Some(-1) => (true, false),
            Some(1) if !says_as_of || self.lean > 0 => (true, !self.calendar.interim),
            None if !says_as_of
                && !frame.instant
                && lean(self.outline.caption.dated.cues) > 0
                && self.outline.caption.dated.has(SURE_FLOW) =>
            {
                (true, false)
            }
            _ if self.schedule || (says_as_of && self.lean <= 0) => (false, true),
            _ if frame.instant || frame.stamp.month != 0 => (self.lean > 1, self.lean < 0),
            _ => (self.lean >= 0, self.lean.abs() > 2 && !self.calendar.interim),
        };
        (Some(Period { start: column.start.filter(|_| flows), end }), stated)
    }
}
