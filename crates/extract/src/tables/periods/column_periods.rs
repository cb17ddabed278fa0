//! What the headers over a column say about time, completed from its section, its neighbours and the caption.

use smallvec::SmallVec;

use super::reading::Source;
use crate::context::Calendar;
use crate::context::outline::{ColumnHeader, HeaderBlock};
use crate::english::date::PartialDate;
use crate::english::phrase::cues::*;
use crate::english::phrase::{Length, Phrase};
use crate::period::Period;
use crate::rows::Date;

/// How many columns a typed header may fall short of the last one that it spans.
const SPAN_REACH: usize = 3;
/// Two years beside "Prior" are a comparison, and this many are years of origination.
const MIN_VINTAGES: usize = 3;
/// One year to come may be a forecast, and this many are a schedule of maturities.
const MIN_MATURITIES: usize = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ColumnPeriod {
    pub date: PartialDate,
    start: Option<PartialDate>,
    length: Option<Length>,
    quarter: Option<u8>,
    /// Whether it says "as of".
    pub instant: bool,
    /// Whether it is one of a row of quarter ends.
    quarterly: bool,
    /// Whether it says that a period "ended", even if not how long that was.
    ended: bool,
    /// Whether it is one of a schedule of what falls due, in years to come.
    pub is_due: bool,
    /// Whether it is one of a table of balances by the year they arose in.
    pub is_vintage: bool,
    /// Whether it stands before or after columns of movements.
    pub is_bound: bool,
    /// What gave its year.
    pub source: Source,
}

/// One for each column.
pub type ColumnPeriods = SmallVec<[ColumnPeriod; 16]>;

/// The dated sections that a row lies in, innermost first.
pub type Sections<'a> = [Option<&'a Phrase>; 2];

impl ColumnPeriod {
    pub fn of(phrase: &Phrase) -> ColumnPeriod {
        let when = &phrase.when;
        let lasts = when.length.is_some() || when.start.is_some();
        let mut date = when.date.unwrap_or_default();
        // The balance at the beginning of 2023 is that at the end of 2022.
        let is_year_balance =
            date.year != 0 && date.month == 0 && phrase.has(BALANCE) && phrase.has(OPENING | CLOSING) && !lasts;
        date.year -= i16::from(is_year_balance && phrase.has(OPENING));
        ColumnPeriod {
            date,
            start: when.start,
            length: when.length,
            quarter: when.quarter,
            instant: (when.as_of || phrase.has(AS_OF) || is_year_balance) && !lasts,
            ended: phrase.has(ENDED | PERIOD),
            ..ColumnPeriod::default()
        }
    }

    /// Whether it says how long its period is.
    pub fn lasts(self) -> bool {
        self.length.is_some() || self.start.is_some()
    }

    /// Whether it runs between two given dates.
    pub fn is_range(self) -> bool {
        self.start.is_some()
    }

    /// Takes what it lacks from a header that stands further off.
    pub fn take(&mut self, outer: ColumnPeriod) {
        self.ended |= outer.ended;
        if self.date.year == 0 {
            self.date.year = outer.date.year;
        }
        if self.date.month == 0 && self.quarter.is_none() {
            (self.date.month, self.date.day, self.quarter) = (outer.date.month, outer.date.day, outer.quarter);
        }
        if !self.lasts() && !self.instant {
            (self.length, self.instant) = (outer.length, outer.instant);
            self.start = outer.start.filter(|start| start.year == 0 || outer.date == self.date);
        }
    }

    /// As [`ColumnPeriod::take`], from a phrase that may list several dates: "June 30, 2023 and December 31, 2022".
    pub fn fill(&mut self, phrase: &Phrase, calendar: &Calendar) {
        let (when, mut outer) = (&phrase.when, ColumnPeriod::of(phrase));
        let mut years = when.dates().iter().map(|date| date.year).filter(|year| *year != 0);
        let one_year = years.next().filter(|first| years.all(|year| year == *first));
        let year = if self.date.year != 0 { Some(self.date.year) } else { one_year.filter(|_| when.date.is_some()) };
        // The day that goes with a year is the last one named before it.
        let listed = when.dates().iter().position(|date| Some(date.year) == year);
        let mut days = when.dates().iter().filter(|date| date.month != 0);
        let day = match listed {
            Some(at) => when.dates()[..=at].iter().rfind(|date| date.month != 0).or(days.find(|date| date.year == 0)),
            None => days.next().filter(|first| first.year == 0 && days.all(|other| other.month == first.month)),
        };
        outer.date = PartialDate { year: year.unwrap_or(0), ..day.copied().unwrap_or_default() };
        // "Acquired on May 31, 2024" dates an event, and not the column "2024".
        let is_event = phrase.has(ON) && !outer.lasts() && !outer.instant;
        if is_event && self.date.year != 0 && outer.date.date().is_some_and(|day| !calendar.closes_period(day)) {
            return;
        }
        outer.start = outer.start.filter(|_| when.dates().len() == 1);
        outer.length = outer.length.filter(|_| !when.several_lengths);
        self.take(outer);
    }

    /// A section for one period overrides headers that span the table and name another.
    fn give_way_to(&mut self, section: &Phrase, one_date: bool) {
        let own = ColumnPeriod::of(section);
        let is_part_of_year = own.length == Some(Length::Months(12)) && self.length.is_some();
        if (own.lasts() || own.instant) && !is_part_of_year {
            (self.length, self.instant) = (None, false);
        }
        if own.date.year != 0 && one_date && self.date.year != 0 {
            self.date = if own.date.month == 0 { PartialDate { year: 0, ..self.date } } else { PartialDate::default() };
            self.source = Source::Unknown;
        }
    }

    /// From where its flows start to its date. `None` if it has no year.
    pub fn period(self, calendar: &Calendar) -> Option<Period> {
        self.end(calendar).map(|end| Period { start: self.start(end, calendar), end })
    }

    fn end(self, calendar: &Calendar) -> Option<Date> {
        match (self.date.year, self.date.month, self.quarter) {
            (0, ..) => None,
            (year, 0, Some(quarter)) => calendar.end_of(year, quarter),
            (year, 0, None) if self.length == Some(Length::Months(12)) => calendar.end_of(year, 4),
            (year, 0, None) => calendar.same_day_in(year),
            _ => calendar.date(self.date),
        }
    }

    /// Where its flows start: with the fiscal year, unless it says otherwise.
    fn start(self, end: Date, calendar: &Calendar) -> Option<Date> {
        match (self.start, self.length) {
            (Some(start), _) => {
                let implied = self.date.year - i16::from(start.month > self.date.month);
                let year = if start.year == 0 { implied } else { start.year };
                PartialDate { year, day: start.day.max(1), ..start }.date()
            }
            (_, Some(length)) => calendar.start(end, length),
            _ if self.quarterly => calendar.start(end, Length::Months(3)),
            // What happens on the day of a grant or a purchase takes that day.
            _ if self.date.day != 0 && !self.ended && calendar.is_odd_day(end) => Some(end),
            _ => calendar.year_start(end),
        }
    }
}

/// One period for each column of a block of headers.
pub fn of(block: &HeaderBlock, sections: Sections, caption: &Phrase, calendar: &Calendar) -> ColumnPeriods {
    let headers = &block.columns;
    let mut periods: ColumnPeriods = headers.iter().map(|header| ColumnPeriod::of(&header.phrase)).collect();
    clear_schedule_years(&mut periods, block, caption, calendar);
    share_spanning_headers(&mut periods);
    date_lone_quarter(&mut periods, [&block.stub, caption]);
    name_source(&mut periods, Source::Header);
    let mut dated = periods.iter().map(|period| period.date).filter(|date| date.year != 0);
    let one_date = dated.next().is_none_or(|first| dated.all(|date| date == first));
    let any_dated = periods.iter().any(|period| period.date.year != 0);
    for period in &mut periods {
        if let [Some(inner), outer] = sections {
            period.give_way_to(inner, one_date);
            period.fill(inner, calendar);
            outer.into_iter().for_each(|outer| period.fill(outer, calendar));
        }
        period.fill(&block.stub, calendar);
    }
    name_source(&mut periods, Source::Section);
    mark_quarters(&mut periods);
    if any_dated {
        date_from_neighbours(&mut periods, headers, calendar);
        name_source(&mut periods, Source::Neighbour);
    }
    for period in &mut periods {
        let length = period.length;
        period.fill(caption, calendar);
        if period.quarterly && length.is_none() && period.lasts() {
            period.length = Some(Length::Months(3));
        }
    }
    name_source(&mut periods, Source::Caption);
    periods
}

/// Names the source of the years that the last step found.
fn name_source(periods: &mut [ColumnPeriod], source: Source) {
    let found = periods.iter_mut().filter(|period| period.date.year != 0 && period.source == Source::Unknown);
    found.for_each(|period| period.source = source);
}

/// Under the title "For the quarters ended March 31", "First quarter" ends on that day in any fiscal calendar.
fn date_lone_quarter(periods: &mut [ColumnPeriod], titles: [&Phrase; 2]) {
    let mut quarters = periods.iter().filter_map(|period| period.quarter);
    let is_lone = quarters.next().is_some_and(|first| quarters.all(|quarter| quarter == first));
    let dates_quarter = |title: &&Phrase| title.when.length == Some(Length::Months(3)) && title.when.has_day();
    if is_lone && titles.iter().any(dates_quarter) {
        periods.iter_mut().for_each(|period| period.quarter = None);
    }
}

/// Columns of years may sort balances by when they arose, or by when they fall due.
fn clear_schedule_years(periods: &mut [ColumnPeriod], block: &HeaderBlock, caption: &Phrase, calendar: &Calendar) {
    let any_header = |cues: Cues| block.columns.iter().any(|header| header.phrase.has(cues));
    let is_future = |period: &ColumnPeriod| period.end(calendar).is_some_and(|end| calendar.is_future(end));
    let years = periods.iter().filter(|period| period.date.year != 0).count();
    let has_prior = block.columns.iter().any(|header| header.own.any(PRIOR) && !header.own.any(CHANGE | FLOW));
    let by_vintage =
        years >= MIN_VINTAGES && (has_prior || any_header(VINTAGE) || block.stub.has(VINTAGE) || caption.has(VINTAGE));
    // Years "ending December 31" are a forecast, unless they have a total.
    let is_due = |period: &&ColumnPeriod| is_future(period) && (period.date.month == 0 || any_header(TOTAL));
    let by_maturity = any_header(THEREAFTER) || periods.iter().filter(is_due).count() >= MIN_MATURITIES;
    for (period, header) in periods.iter_mut().zip(&block.columns).filter(|_| by_vintage || by_maturity) {
        let is_day = period.date.month != 0 && !period.lasts() && !is_future(period);
        if !is_day || (by_vintage && header.phrase.has(FISCAL) && header.phrase.when.dates().len() == 1) {
            *period =
                ColumnPeriod { instant: true, is_due: by_maturity, is_vintage: by_vintage, ..ColumnPeriod::default() };
        }
    }
}

/// A typed header is centred over its columns and may not reach them all. A column that has only a year takes the
/// day and length of the nearest column of another year.
fn share_spanning_headers(periods: &mut [ColumnPeriod]) {
    let is_bare = |period: &ColumnPeriod| period.date.year != 0 && !period.lasts() && !period.instant;
    let original = ColumnPeriods::from_slice(periods);
    for (at, period) in periods.iter_mut().enumerate().filter(|(_, period)| is_bare(period)) {
        let gives = |other: &&ColumnPeriod| match period.date.month {
            _ if other.date.year == period.date.year || other.is_range() => false,
            0 => other.date.month != 0 || other.length.is_some(),
            month => other.length.is_some() && other.date.month == month,
        };
        let others = (1..=SPAN_REACH).flat_map(|step| [at.checked_sub(step), Some(at + step)]).flatten();
        if let Some(other) = others.filter_map(|other| original.get(other)).find(gives) {
            period.take(*other);
        }
    }
}

/// Four dates three months apart head quarters, if they head flows at all.
fn mark_quarters(periods: &mut [ColumnPeriod]) {
    let month = |period: &ColumnPeriod| 12 * i32::from(period.date.year) + i32::from(period.date.month);
    let apart = |pair: &&[ColumnPeriod]| {
        pair.iter().all(|period| period.date.month != 0) && [3, 9].contains(&(month(&pair[0]) - month(&pair[1])).abs())
    };
    if periods.windows(2).filter(apart).count() >= 3 {
        let open = periods.iter_mut().filter(|period| period.date.month != 0 && !period.instant);
        open.for_each(|period| period.quarterly = true);
    }
}

/// Dates the columns that have no year, in a table where others do.
fn date_from_neighbours(periods: &mut [ColumnPeriod], headers: &[ColumnHeader], calendar: &Calendar) {
    let original = ColumnPeriods::from_slice(periods);
    let is_dated = |at: &usize| original[*at].date.year != 0;
    let end = |at: &usize| original[*at].end(calendar);
    let mut bounds = SmallVec::<[usize; 8]>::new();
    let latest = (0..periods.len()).rev().filter(is_dated).max_by_key(end);
    for (at, period) in periods.iter_mut().enumerate().filter(|(at, _)| !is_dated(at)) {
        let (left, right) = ((0..at).rfind(is_dated), (at..headers.len()).find(is_dated));
        let header = &headers[at];
        // Movements stand between an opening and a closing balance.
        if let Some((left, right)) =
            left.zip(right).filter(|_| is_dated(&(headers.len() - 1)) && !header.phrase.has(PERCENT))
            && let Some((opened, closed)) = end(&left).zip(end(&right)).filter(|(opened, closed)| opened < closed)
            && !original[left].lasts()
            && (original[left].date.month != 0 || original[left].instant)
        {
            let start = calendar.closing_date(opened).succ_opt().map(PartialDate::of);
            *period = ColumnPeriod { start, date: PartialDate::of(closed), ..ColumnPeriod::default() };
            bounds.extend([left, right]);
            continue;
        }
        let source = match left {
            // A change belongs to the later of the two periods that it compares.
            Some(left) if header.is_change() => {
                let changes = headers[left + 1..].iter().take_while(|header| header.is_change()).count();
                let has_pair_each = changes > 1 && left >= changes && (left - changes..=left).all(|at| is_dated(&at));
                let last = if has_pair_each { (at - changes).min(left) } else { left };
                (last.saturating_sub(1)..=last).filter(is_dated).max_by_key(end)
            }
            _ if header.phrase.when.has_year() && header.phrase.when.date.is_none() => None,
            _ => left.or(latest),
        };
        if let Some(source) = source {
            period.take(original[source]);
        }
    }
    bounds.into_iter().for_each(|at| periods[at].is_bound = true);
}
