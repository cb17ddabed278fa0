//! The filing's fiscal calendar, which completes bare years and quarters and finds where periods start.

use std::ops::Range;

use chrono::{Datelike, Days, Months, TimeDelta};
use rustc_hash::FxHashMap;

use super::outline::Outline;
use crate::english::date::PartialDate;
use crate::english::phrase::Length;
use crate::english::phrase::cues::BALANCE;
use crate::rows::Date;
use crate::submission::Header;

/// How far the end of a 52- or 53-week period strays from a month's end, or from the same day of another year.
const DRIFT_DAYS: i64 = 7;
pub(super) const DAYS_PER_QUARTER: f64 = 365.25 / 4.0;
/// A date further than this from a quarter's end is unusual. Most quarters are 12 to 14 weeks long.
const USUAL_QUARTER_DRIFT_DAYS: f64 = 14.0;
/// How long after the last year's end the first three quarters can end.
const DAYS_INTO_YEAR: Range<i64> = 45..320;
/// A date that heads fewer columns than this part of the commonest date's is an event's, and not the report's.
const MIN_SHARE_OF_COLUMNS: f64 = 1.0 / 3.0;
/// A date that heads this many columns closes a period, whatever its weekday.
const MIN_CLOSING_COLUMNS: u32 = 3;
/// One table alone doesn't show what a filer calls its year.
const MIN_NAMING_TABLES: u32 = 2;

#[derive(Clone, Debug)]
pub struct Calendar<'a> {
    pub(super) header: &'a Header,
    /// The day that the report is made up to.
    pub period: Option<Date>,
    /// Whether the report covers part of a year.
    pub interim: bool,
    /// Whether its periods are whole weeks.
    in_weeks: bool,
    /// The end of a fiscal year, and what the filer calls that year.
    pub(super) year_end: Option<(Date, i32)>,
    /// The bare year that heads the report's own period.
    period_name: i32,
    /// The dates that head columns and balances, in order, with how many each heads.
    printed: Vec<(Date, u32)>,
}

impl<'a> Calendar<'a> {
    pub fn new(header: &'a Header, outlines: &[Outline]) -> Self {
        let (annual, quarterly) = (header.form().covers_year(), header.form().is_quarterly());
        let printed = printed_dates(outlines);
        let least = MIN_SHARE_OF_COLUMNS * f64::from(printed.iter().map(|(_, count)| *count).max().unwrap_or(0));
        let is_past = |date: Date| header.key.filed.is_none_or(|filed| date <= filed);
        let latest = printed.iter().rfind(|(date, count)| f64::from(*count) >= least && is_past(*date));
        let period = latest.map(|(date, _)| *date);
        let mut calendar =
            Calendar { header, period, interim: false, in_weeks: true, year_end: None, period_name: 0, printed };
        // The header's date may be rounded to a month's end. In a current report it is only the day of the event.
        let stated = header.period.filter(|_| annual || quarterly).map(|date| calendar.snap(date));
        // Some filers put the day of filing there.
        let is_slip = |date: &Date| calendar.count(*date) == 0 && period.is_some() && !is_past_enough(*date, header);
        calendar.period = stated.filter(|date| !is_slip(date)).or(period);
        let Some(period) = calendar.period else { return Calendar { in_weeks: false, ..calendar } };
        // January 1 is 52 weeks before December 31, but closes a year only if it heads far more columns than that.
        let closes = |date: Date| {
            date.day() != 1 || calendar.count(date) > 2 + date.pred_opt().map_or(0, |eve| calendar.count(eve))
        };
        let is_year_of_weeks = |date: Date| [52 * 7, 53 * 7].contains(&(period - date).num_days()) && closes(date);
        calendar.in_weeks = !is_month_end(period) || calendar.printed.iter().any(|(date, _)| is_year_of_weeks(*date));
        let year_end = if annual { Some(period) } else { calendar.next_year_end(period) };
        let year_end = year_end.or_else(|| shift(period, 3 * (4 - i32::from(usual_quarter(outlines)?))));
        calendar.interim = quarterly || year_end.is_some_and(|end| !same_end(end, period));
        calendar.period_name = latest_bare_year(outlines, period).unwrap_or(usual_name(period));
        calendar.year_end = year_end.map(|end| {
            // A retailer's quarter to October 2023 lies in its year 2023, which ends in February 2024.
            let is_named_for_start = quarterly && end.month() <= 2 && calendar.period_name < end.year();
            let is_named_here = !calendar.interim || calendar.period_name != usual_name(period) || is_named_for_start;
            (end, if is_named_here { calendar.period_name } else { usual_name(end) })
        });
        calendar
    }

    fn next_year_end(&self, period: Date) -> Option<Date> {
        // A quarterly report compares its balance sheet with the last year's end, which is surer than its header.
        let within_year = self.printed.iter().filter(|(date, _)| DAYS_INTO_YEAR.contains(&(period - *date).num_days()));
        let compared = within_year.max_by_key(|(_, count)| *count).filter(|_| self.header.form().is_quarterly());
        let mut registered = (-1..=1).filter_map(|ahead| self.registered_year_end(period.year() + ahead));
        let registered = registered.find(|date| *date > period || same_end(*date, period));
        let is_printed = |end: Date| self.printed.iter().any(|(date, _)| same_end(*date, end));
        let borne_out = registered.filter(|end| shift(*end, -12).is_some_and(is_printed));
        borne_out.or(compared.and_then(|(date, _)| shift(*date, 12))).or(registered)
    }

    /// The header's `MMDD` in a calendar year.
    pub(super) fn registered_year_end(&self, year: i32) -> Option<Date> {
        let (month, day) = self.header.fiscal_year_end.as_deref()?.split_at_checked(2)?;
        PartialDate { year: year as i16, month: month.parse().ok()?, day: day.parse().ok()? }.date()
    }

    /// How many columns and balances a date heads.
    fn count(&self, date: Date) -> u32 {
        self.printed.binary_search_by_key(&date, |(printed, _)| *printed).map_or(0, |at| self.printed[at].1)
    }

    /// The printed date that an estimate stands for: December 30 for December 31, where the filer prints the former.
    fn snap(&self, date: Date) -> Date {
        let from = self.printed.partition_point(|(printed, _)| (date - *printed).num_days() > DRIFT_DAYS);
        let close = self.printed[from..].iter().take_while(|(printed, _)| same_end(*printed, date));
        // The first of a month after a month's end is an opening balance, and closes nothing.
        let close = close.filter(|(printed, _)| self.in_weeks || printed.day() != 1);
        close.max_by_key(|(printed, count)| (*count, *printed == date)).map_or(date, |(printed, _)| *printed)
    }

    /// The last day of the fiscal year of this name, or of one of its quarters.
    pub fn end_of(&self, year: i16, quarter: u8) -> Option<Date> {
        let (end, name) = self.year_end?;
        self.step(end, 12 * (i32::from(year) - name) - 3 * (4 - i32::from(quarter)))
    }

    /// The day of the named fiscal year that matches the report's own: its end, in an annual report.
    pub fn same_day_in(&self, year: i16) -> Option<Date> {
        self.step(self.period?, 12 * (i32::from(year) - self.period_name))
    }

    /// The period end so many months from `end`: as printed, or else on the same weekday if the filer counts in weeks.
    fn step(&self, end: Date, months: i32) -> Option<Date> {
        let estimate = shift(end, months)?;
        let to_weekday = ((end - estimate).num_days() + 3).rem_euclid(7) - 3;
        Some(self.snap(estimate.checked_add_signed(TimeDelta::days(if self.in_weeks { to_weekday } else { 0 }))?))
    }

    /// The first day of the period of this length that ends on `end`.
    pub fn start(&self, end: Date, length: Length) -> Option<Date> {
        match length {
            Length::Weeks(weeks) => end.checked_sub_days(Days::new(7 * u64::from(weeks)))?.succ_opt(),
            Length::YearToDate => {
                let (year_end, _) = self.year_end?;
                let mut ends = (0..3).filter_map(|back| shift(year_end, 12 * (end.year() - year_end.year() - back)));
                self.snap(ends.find(|last| (end - *last).num_days() > DRIFT_DAYS)?).succ_opt()
            }
            Length::Months(months) => {
                let before = self.snap(shift(end, -i32::from(months))?);
                // A period that ends within a month is counted in weeks, thirteen to the quarter.
                let is_close = is_month_end(before) || before.day() == end.day() || before.weekday() == end.weekday();
                // Any other day is more likely an event's, unless it heads several columns.
                let is_printed = self.count(before) >= if is_close { 1 } else { MIN_CLOSING_COLUMNS };
                let in_weeks = !is_printed && (self.in_weeks || !is_month_end(end)) && months % 3 == 0;
                if in_weeks { self.start(end, Length::Weeks(months / 3 * 13)) } else { before.succ_opt() }
            }
        }
    }

    /// The first day of the fiscal year that `end` lies in, or else of the twelve months to `end`.
    pub fn year_start(&self, end: Date) -> Option<Date> {
        self.start(end, Length::YearToDate).or_else(|| self.start(end, Length::Months(12)))
    }

    /// The end of the year that starts after `date`, or the report's own date if that comes first.
    pub fn next_close(&self, date: Date) -> Option<Date> {
        let end = self.step(date, 12)?;
        Some(self.period.map_or(end, |period| period.min(end))).filter(|end| *end > date && !same_end(*end, date))
    }

    /// Whether a date ends neither a month nor one of the filer's quarters.
    pub fn is_odd_day(&self, date: Date) -> bool {
        !is_month_end(date) && !self.closes_period(date)
    }

    /// Whether the filing is an annual or a quarterly report.
    pub fn is_periodic(&self) -> bool {
        self.header.form().is_periodic()
    }

    pub fn is_quarterly(&self) -> bool {
        self.header.form().is_quarterly()
    }

    /// The date that a balance is filed under: "Balance at January 1" is the closing balance of December 31.
    pub fn closing_date(&self, date: Date) -> Date {
        let eve = date.pred_opt().unwrap_or(date);
        if self.count(eve) > self.count(date) || (date.day() == 1 && !self.in_weeks) { eve } else { date }
    }

    /// Whether a date is the report's own, or lies a whole number of quarters before it.
    pub fn closes_period(&self, date: Date) -> bool {
        let is_quarters_back = |period: Date| quarters_between(date, period, USUAL_QUARTER_DRIFT_DAYS).is_some();
        !self.is_future(date) && self.period.is_none_or(is_quarters_back)
    }

    /// Whether a date lies after the report's period.
    pub fn is_future(&self, date: Date) -> bool {
        self.period.is_some_and(|period| (date - period).num_days() > DRIFT_DAYS)
    }

    /// The whole date, where it has a year and a month. "June 2023" is that month's end.
    pub fn date(&self, date: PartialDate) -> Option<Date> {
        if date.day == 0 { PartialDate { day: 31, ..date }.date().map(|end| self.snap(end)) } else { date.date() }
    }
}

/// Whether two dates are one period end, written as a weekday in one place and as a month's end in another.
pub fn same_end(a: Date, b: Date) -> bool {
    (a - b).num_days().abs() <= DRIFT_DAYS
}

/// How many quarters `to` lies after `from`, if that is a whole number, give or take `drift` days.
pub(super) fn quarters_between(from: Date, to: Date, drift: f64) -> Option<i32> {
    let quarters = (to - from).num_days() as f64 / DAYS_PER_QUARTER;
    ((quarters - quarters.round()).abs() * DAYS_PER_QUARTER <= drift).then_some(quarters.round() as i32)
}

/// A year is named after the calendar year that it ends in, but one that ends on January 2, 2021 is 2020.
pub(super) fn usual_name(end: Date) -> i32 {
    end.year() - i32::from(i64::from(end.ordinal()) <= DRIFT_DAYS)
}

/// Whether a report on a period that ends on `date` could have been ready by the day of filing.
fn is_past_enough(date: Date, header: &Header) -> bool {
    header.key.filed.is_none_or(|filed| date < filed && !same_end(date, filed))
}

/// The quarter that heads most columns. A release has no other sign of when its filer's year ends.
fn usual_quarter(outlines: &[Outline]) -> Option<u8> {
    let mut counts = [0u32; 4];
    for quarter in outlines.iter().flat_map(Outline::all_headers).filter_map(|header| header.phrase.when.quarter) {
        counts[usize::from(quarter) - 1] += 1;
    }
    (1..=4).zip(counts).find(|(_, count)| 2 * count > counts.iter().sum()).map(|(quarter, _)| quarter)
}

fn is_month_end(date: Date) -> bool {
    date.succ_opt().is_some_and(|next| next.day() == 1)
}

/// Moves by whole months. A month's end stays one.
fn shift(date: Date, months: i32) -> Option<Date> {
    let by = Months::new(months.unsigned_abs());
    let moved = if months < 0 { date.checked_sub_months(by) } else { date.checked_add_months(by) }?;
    if is_month_end(date) { moved.with_day(moved.num_days_in_month().into()) } else { Some(moved) }
}

fn printed_dates(outlines: &[Outline]) -> Vec<(Date, u32)> {
    let mut counts = FxHashMap::<Date, u32>::default();
    for outline in outlines {
        let balances = outline.lines.iter().map(|line| &line.phrase).filter(|phrase| phrase.first.any(BALANCE));
        let phrases = outline.all_headers().map(|header| &header.phrase).chain(balances);
        phrases.filter_map(|phrase| phrase.when.date?.date()).for_each(|date| *counts.entry(date).or_default() += 1);
    }
    let mut dates: Vec<_> = counts.into_iter().collect();
    dates.sort_unstable();
    dates
}

/// The year that most often leads a row of bare years. A retailer's "2023" may end in February 2024.
fn latest_bare_year(outlines: &[Outline], period: Date) -> Option<i32> {
    // For the year before the period's own, for its own, and for the next.
    let mut votes = [0; 3];
    for block in outlines.iter().flat_map(|outline| &outline.blocks).filter(|block| block.stub.when.dates().is_empty())
    {
        let dates = block.columns.iter().filter_map(|header| header.phrase.when.date);
        let years = dates.filter(|date| date.month == 0).map(|date| i32::from(date.year));
        let (Some(first), Some(last)) = (years.clone().min(), years.max()) else { continue };
        if let Some(count) = votes.get_mut((last - period.year() + 1) as usize).filter(|_| first < last) {
            *count += 1;
        }
    }
    // Only a year that ends by March takes the name of the one before.
    votes[0] *= u32::from(period.month() <= 3);
    // In a tie the last of these wins.
    let best = [2, 0, 1].into_iter().max_by_key(|at| votes[*at])?;
    (votes[best] >= MIN_NAMING_TABLES).then(|| period.year() - 1 + best as i32)
}
