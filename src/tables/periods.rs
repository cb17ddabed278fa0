//! Gives each figure its period. A row's own date comes first, then its column's, its section's and the caption's.

use super::calendar::{Calendar, near};
use super::confidence::Doubt;
use super::outline::{Band, Line, LineKind, Outline};
use super::phrase::Phrase;
use super::reading::{Period, Reading};
use super::when::{Length, Stamp};
use super::words::*;
use crate::rows::Date;

/// A longer label mentions a date in passing, unless it opens with a word such as "Balance".
const MAX_DATED_LABEL_WORDS: u16 = 9;

/// What the headers over a stretch of one column say about time.
#[derive(Clone, Copy, Debug, Default)]
struct Frame {
    stamp: Stamp,
    start: Option<Stamp>,
    length: Option<Length>,
    quarter: Option<u8>,
    instant: bool,
}

/// A frame, completed by the calendar.
#[derive(Clone, Copy, Debug, Default)]
struct Column {
    frame: Frame,
    end: Option<Date>,
    /// Where its flows start.
    start: Option<Date>,
    /// Whether its figures are flows, unless their row says otherwise.
    flows: bool,
    stated: bool,
}

/// What a row's label says about time.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Plain,
    Opening,
    Closing,
    /// "Balance at January 1", in a column that gives the year.
    OnDay(Stamp),
    /// "Balance at June 30, 2023".
    Balance(Date),
    /// "Year ended June 30, 2023", or only "2023".
    Dated,
    /// A year to come, in a schedule of payments.
    Maturity,
}

pub fn assign(reading: &mut Reading, calendar: &Calendar) {
    let outline = reading.outline;
    let mut roles: Vec<Role> = outline.lines.iter().map(|line| role(line, calendar)).collect();
    mark_maturities(outline, &mut roles, calendar);
    let clock =
        Clock { outline, calendar, flows: holds_flows(outline, &roles), schedule: roles.contains(&Role::Maturity) };
    let between = stretches_between_balances(&roles, calendar);
    let (mut columns, mut band, mut section) = (Vec::new(), usize::MAX, None);
    for (at, line) in outline.lines.iter().enumerate() {
        let is_dated_section = line.kind == LineKind::Section && names_period(&line.phrase);
        if line.band != band || is_dated_section {
            let restated = outline.bands[line.band].heads.iter().any(|head| head.phrase.when.has_year());
            section = if is_dated_section {
                Some((&line.phrase, section.map(|(outer, _)| outer)))
            } else {
                section.filter(|_| !restated)
            };
            band = line.band;
            columns = clock.columns(&outline.bands[band], section);
        }
        for entry in &mut reading.entries[reading.rows[at].entries.clone()] {
            let column = &columns[entry.column()];
            let head = outline.head(line, entry.cell.columns.start);
            (entry.period, entry.period_is_stated) = clock.period(line, roles[at], between[at], column, &head.phrase);
        }
    }
    reading.doubts.set(Doubt::PeriodFromRows, roles.iter().any(|role| matches!(role, Role::Balance(_) | Role::Dated)));
}

fn role(line: &Line, calendar: &Calendar) -> Role {
    let phrase = &line.phrase;
    if line.kind != LineKind::Data {
        return Role::Plain;
    }
    let is_balance = phrase.has(BALANCE | AS_OF | AT | OPENING | CLOSING);
    let stamp = phrase.when.stamp().filter(|_| !phrase.has(DUE) && (is_balance || names_period(phrase)));
    let is_short = phrase.word_count <= MAX_DATED_LABEL_WORDS || phrase.first.any(BALANCE | STOCK | AWARD);
    match stamp {
        Some(_) if phrase.when.length.is_some() && !phrase.first.any(BALANCE) || phrase.when.start.is_some() => {
            Role::Dated
        }
        Some(stamp) if stamp.month != 0 && is_short => match calendar.date(stamp) {
            Some(date) if calendar.is_future(date) && !is_balance => Role::Plain,
            Some(date) => Role::Balance(date),
            None => Role::OnDay(stamp),
        },
        Some(stamp) if stamp.month == 0 && phrase.has(OPENING | CLOSING | BALANCE) && is_short => {
            let year = stamp.year - i16::from(phrase.has(OPENING));
            calendar.end_of(year, 4).map_or(Role::Plain, Role::Balance)
        }
        Some(_) if names_period(phrase) => Role::Dated,
        _ if phrase.has(OPENING) => Role::Opening,
        _ if phrase.has(CLOSING) => Role::Closing,
        None if phrase.when.quarter.is_some() && phrase.word_count <= 3 => Role::Dated,
        _ => Role::Plain,
    }
}

/// Whether a label is about a date or a period, and doesn't merely mention one, as "2019 Stock Plan" does.
fn names_period(phrase: &Phrase) -> bool {
    let when = &phrase.when;
    let has_day = when.stamps.iter().any(|stamp| stamp.day != 0);
    let is_bare = phrase.word_count
        <= 1 + u16::from(phrase.has(FISCAL | FLOW | CHANGE)) + 2 * u16::from(phrase.has(AS_OF | OPENING | CLOSING));
    let is_framed = has_day && (phrase.word_count <= 4 || phrase.has(AS_OF | AT | BALANCE | ENDED));
    !when.is_empty() && !phrase.has(DUE) && (when.length.is_some() || when.start.is_some() || is_bare || is_framed)
}

/// Rows of years are a schedule when they reach past the report's period.
fn mark_maturities(outline: &Outline, roles: &mut [Role], calendar: &Calendar) {
    let is_to_come = |line: &Line| {
        let stamp = line.phrase.when.stamps.last().filter(|stamp| stamp.year != 0 && line.kind == LineKind::Data);
        let date = stamp.and_then(|stamp| calendar.date(*stamp).or_else(|| calendar.same_day_in(stamp.year)));
        date.is_some_and(|date| calendar.is_future(date)) && line.phrase.word_count <= 6
    };
    if outline.lines.iter().any(is_to_come) {
        for (line, role) in outline.lines.iter().zip(roles) {
            if *role == Role::Dated || (is_to_come(line) && !line.phrase.has(BALANCE)) {
                *role = Role::Maturity;
            }
        }
    }
}

/// Whether the labels and the caption speak of flows more than of balances.
fn holds_flows(outline: &Outline, roles: &[Role]) -> bool {
    let lean = |cues: Cues| if cues.any(STOCK) { -1 } else { i32::from(cues.any(FLOW | BASIC)) };
    let labels: i32 = outline.lines.iter().map(|line| lean(line.phrase.cues)).sum();
    roles.iter().any(|role| matches!(role, Role::Opening | Role::OnDay(_)))
        || labels + 2 * lean(outline.caption.dated.cues) > 0
}

/// For each line between two dated balances, the period that leads from one to the other.
fn stretches_between_balances(roles: &[Role], calendar: &Calendar) -> Vec<Option<Period>> {
    let mut periods = vec![None; roles.len()];
    let mut last: Option<(usize, Date)> = None;
    for (at, role) in roles.iter().enumerate() {
        let Role::Balance(date) = *role else { continue };
        if let Some((from, before)) = last {
            let period = if (date - before).num_days() > 1 {
                Period { start: opening_day(before, calendar).succ_opt(), end: date }
            } else {
                Period::instant(date)
            };
            if before <= date {
                periods[from + 1..at].fill(Some(period));
            }
        }
        last = Some((at, date));
    }
    periods
}

/// A balance "at January 1" is that of the evening before.
fn opening_day(date: Date, calendar: &Calendar) -> Date {
    let eve = date.pred_opt().unwrap_or(date);
    let is_first = chrono::Datelike::day(&date) == 1 && calendar.snap(date) != date;
    if is_first || calendar.snap(date) == eve { eve } else { date }
}

impl Frame {
    fn of(phrase: &Phrase) -> Frame {
        let mut frame = Frame::default();
        frame.fill(phrase);
        frame
    }

    /// Takes what it lacks from a phrase that stands further off.
    fn fill(&mut self, phrase: &Phrase) {
        let when = &phrase.when;
        let is_instant = phrase.has(AS_OF) || (phrase.has(AT | BALANCE) && !when.stamps.is_empty());
        if self.length.is_none() && self.start.is_none() && !self.instant {
            self.length =
                when.length.filter(|_| !when.several_lengths || phrase.word_count < 12 && !phrase.has(JOINER));
            self.instant = is_instant && when.length.is_none() && when.start.is_none();
        }
        let only = when.stamp().filter(|stamp| {
            stamp.month == 0
                || !when
                    .stamps
                    .iter()
                    .any(|other| other.year != 0 && other.year != stamp.year && other.month == 0 && phrase.has(JOINER))
        });
        if self.stamp.year == 0 {
            self.stamp.year = only.map_or(0, |stamp| stamp.year);
        }
        if self.stamp.month == 0 && self.quarter.is_none() {
            self.quarter = when.quarter;
            let mut days = when.stamps.iter().filter(|stamp| stamp.month != 0);
            let same_year = days.clone().find(|stamp| stamp.year == self.stamp.year);
            let first = days.next().filter(|first| days.all(|other| other.month == first.month));
            // "June 30, 2023 and 2022" gives the day for both years; a date that a bare year is not listed with doesn't.
            let listed =
                |stamp: &&Stamp| stamp.year == 0 || when.stamps.iter().any(|other| other.year == self.stamp.year);
            if let Some(day) = only
                .filter(|stamp| stamp.month != 0 && stamp.year == self.stamp.year)
                .as_ref()
                .or(same_year)
                .or(first.filter(listed))
            {
                (self.stamp.month, self.stamp.day) = (day.month, day.day);
            }
        }
        if self.length.is_none() && self.start.is_none() && only.is_some_and(|stamp| stamp.year == self.stamp.year) {
            self.start = when.start;
        }
    }
}

struct Clock<'a> {
    outline: &'a Outline<'a>,
    calendar: &'a Calendar,
    flows: bool,
    schedule: bool,
}

impl Clock<'_> {
    fn columns(&self, band: &Band, section: Option<(&Phrase, Option<&Phrase>)>) -> Vec<Column> {
        let heads = &band.heads;
        let any_year = heads.iter().any(|head| head.phrase.when.has_year());
        let mut frames: Vec<Frame> = heads.iter().map(|head| Frame::of(&head.phrase)).collect();
        share_spanning_headers(&mut frames);
        let complete = |(mut frame, head): (Frame, &super::outline::Head)| {
            if let Some((inner, outer)) = section {
                // A section for one period overrides headers that span the table and name another.
                if inner.when.length.is_some() || inner.has(AS_OF | AT) {
                    (frame.length, frame.instant) =
                        (frame.length.filter(|_| inner.when.length == Some(Length::Months(12))), false);
                }
                let one_year =
                    heads.iter().filter_map(|head| head.phrase.when.stamp()).all(|stamp| stamp == frame.stamp);
                if inner.when.has_year() && one_year {
                    frame.stamp = Stamp::default();
                }
                frame.fill(inner);
                if let Some(outer) = outer.filter(|_| !inner.when.has_year()) {
                    frame.fill(outer);
                }
            }
            if any_year && head.own.any(CHANGE) && !head.phrase.when.has_year()
                || head.phrase.when.has_year() && frame.stamp.year == 0
            {
                return Column::default();
            }
            frame.fill(&band.stub);
            let from_table = frame;
            frame.fill(&self.outline.caption.dated);
            let mut column = self.column(frame);
            if column.end.is_some_and(|end| self.calendar.is_future(end))
                && (self.schedule || from_table.stamp.month == 0)
            {
                column = self.column(Frame::of(&self.outline.caption.dated));
                column = Column {
                    end: column.end.filter(|end| !self.calendar.is_future(*end)).or(self.calendar.period),
                    ..Column::default()
                };
            }
            column
        };
        frames.into_iter().zip(heads).map(complete).collect()
    }

    fn column(&self, frame: Frame) -> Column {
        let (calendar, stamp) = (self.calendar, frame.stamp);
        let end = match (stamp.year, stamp.month, frame.quarter) {
            (0, ..) => None,
            (year, 0, Some(quarter)) => calendar.end_of(year, quarter),
            (year, 0, None) if frame.length == Some(Length::Months(12)) => calendar.end_of(year, 4),
            (year, 0, None) => calendar.same_day_in(year),
            _ => calendar.date(stamp),
        };
        let from = |end: Date| match (frame.start, frame.length) {
            (Some(start), _) => {
                let year = if start.year != 0 { start.year } else { stamp.year - i16::from(start.month > stamp.month) };
                calendar.date(Stamp { year, day: start.day.max(1), ..start })
            }
            (_, Some(length)) => calendar.start(end, length),
            _ => calendar.year_start(end).or_else(|| calendar.start(end, Length::Months(12))),
        };
        let lasts = frame.length.is_some() || frame.start.is_some();
        let flows =
            lasts || (self.flows && !self.schedule) || (!frame.instant && stamp.month == 0 && !self.holds_balances());
        Column {
            frame,
            end,
            start: end.and_then(from),
            flows,
            stated: lasts || !flows && (frame.instant || stamp.month != 0),
        }
    }

    fn holds_balances(&self) -> bool {
        let count = |cues: Cues| self.outline.lines.iter().filter(|line| line.phrase.has(cues)).count();
        self.schedule || 3 * count(STOCK) > self.outline.lines.len() && count(STOCK) > count(FLOW)
    }

    /// A figure's period, and whether the page states it in full.
    fn period(
        &self,
        line: &Line,
        role: Role,
        between: Option<Period>,
        column: &Column,
        head: &Phrase,
    ) -> (Option<Period>, bool) {
        let instant = |date: Option<Date>| (date.map(Period::instant), true);
        let opening = || column.start.and_then(|start| start.pred_opt());
        match role {
            Role::Balance(date) if !head.when.has_year() || between_columns(column, date) => {
                instant(Some(opening_day(date, self.calendar)))
            }
            Role::Dated => {
                let mut frame = Frame::of(&line.phrase);
                frame.take(column.frame);
                let own = self.column(frame);
                (own.end.map(|end| Period { start: own.start.filter(|_| own.flows), end }), own.stated)
            }
            Role::Opening if column.end.is_some() => instant(opening()),
            Role::Closing if column.end.is_some() => instant(column.end),
            Role::OnDay(stamp) if column.end.is_some() => {
                let falls_on = |date: &Date| {
                    let year = chrono::Datelike::year(date) as i16;
                    (year - 1..=year + 1)
                        .any(|year| self.calendar.date(Stamp { year, ..stamp }).is_some_and(|day| near(day, *date)))
                };
                let (open, close) = (opening().filter(falls_on), column.end.filter(falls_on));
                let opens = stamp.day == 1 || line.phrase.has(OPENING);
                let in_year = || {
                    self.calendar
                        .date(Stamp { year: column.frame.stamp.year, ..stamp })
                        .map(|date| opening_day(date, self.calendar))
                };
                instant(if opens { open.or_else(in_year) } else { close.or(open).or_else(in_year) })
            }
            _ if between.is_some()
                && !(head.when.has_year()
                    && head.when.length.is_some()
                    && column.end.zip(between).is_some_and(|(end, period)| end < period.end)) =>
            {
                (between, true)
            }
            _ if self.schedule && !head.when.has_year() => {
                instant(column.end.filter(|end| !self.calendar.is_future(*end)).or(self.calendar.period))
            }
            _ => match self.dated_column(head) {
                Some(opens) if column.end.is_some() && column.flows => {
                    instant(if opens { opening() } else { column.end })
                }
                _ => {
                    let flows = column.flows && !line.phrase.has(TOTAL_STOCK);
                    (column.end.map(|end| Period { start: column.start.filter(|_| flows), end }), column.stated)
                }
            },
        }
    }

    /// Whether a column holds opening or closing balances, as in a schedule of valuation accounts.
    fn dated_column(&self, head: &Phrase) -> Option<bool> {
        head.has(OPENING | CLOSING).then(|| head.has(OPENING))
    }
}

fn between_columns(column: &Column, date: Date) -> bool {
    column.end.is_none_or(|end| date <= end && column.start.is_some_and(|start| (start - date).num_days() <= 7))
}

impl Frame {
    /// Takes what it lacks from the frame of its column.
    fn take(&mut self, column: Frame) {
        if self.stamp.year == 0 {
            self.stamp.year = column.stamp.year;
        }
        if self.stamp.month == 0 && self.quarter.is_none() {
            (self.stamp.month, self.stamp.day, self.quarter) = (column.stamp.month, column.stamp.day, column.quarter);
        }
        if self.length.is_none() && self.start.is_none() && !self.instant {
            (self.length, self.instant) = (column.length, column.instant);
        }
    }
}

/// A typed header is centred over its columns and may not reach them all. A column that has only a year takes the
/// day and length of the nearest column of another year.
fn share_spanning_headers(frames: &mut [Frame]) {
    let is_bare =
        |frame: &Frame| frame.stamp.year != 0 && frame.length.is_none() && frame.start.is_none() && !frame.instant;
    let original = frames.to_vec();
    for (at, frame) in frames.iter_mut().enumerate().filter(|(_, frame)| is_bare(frame)) {
        let others = (1..=3).flat_map(|step| [at.checked_sub(step), Some(at + step)]).flatten();
        let gives = |other: &&Frame| {
            other.stamp.year != frame.stamp.year
                && if frame.stamp.month == 0 {
                    other.stamp.month != 0 || other.length.is_some()
                } else {
                    other.length.is_some() && other.stamp.month == frame.stamp.month
                }
        };
        if let Some(other) = others.filter_map(|other| original.get(other)).find(gives) {
            frame.take(*other);
        }
    }
}
