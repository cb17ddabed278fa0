//! The filing's fiscal calendar, which completes bare years and quarters and finds where periods start.

use chrono::{Datelike, Days, Months, TimeDelta};
use rustc_hash::FxHashMap;

use super::outline::Outline;
use super::when::{Length, Stamp};
use super::words::BALANCE;
use crate::rows::Date;
use crate::submission::Header;

/// How far the end of a 52- or 53-week period strays from the same day of another year.
pub const DRIFT_DAYS: i64 = 7;

#[derive(Debug, Default)]
pub struct Calendar {
    /// The day that the report is made up to.
    pub period: Option<Date>,
    /// Whether the report covers part of a year.
    pub interim: bool,
    /// Whether its periods are whole weeks.
    in_weeks: bool,
    /// The end of the fiscal year that `period` lies in.
    year_end: Option<Date>,
    /// What the filer calls that year.
    year_name: i32,
    /// The bare year that heads the report's own period.
    period_name: i32,
    /// The dates that head columns, in order, with how many each heads.
    printed: Vec<(Date, u32)>,
}

impl Calendar {
    pub fn new(header: &Header, outlines: &[&Outline]) -> Calendar {
        let form = header.key.form.as_deref().unwrap_or_default();
        let annual = ["10-K", "10K", "20-F", "40-F", "11-K"].iter().any(|start| form.starts_with(start));
        let quarterly = form.starts_with("10-Q") || form.starts_with("10Q");
        let printed = printed_dates(outlines);
        // The period of a current report is the day of its event, which says nothing of its tables.
        let stated = header.period.filter(|_| annual || quarterly);
        let most = printed.iter().map(|(_, count)| *count).max().unwrap_or(0);
        let is_past = |date: Date| header.key.filed.is_none_or(|filed| date <= filed);
        let latest = printed.iter().rfind(|(date, count)| 3 * count >= most && is_past(*date)).map(|(date, _)| *date);
        let mut calendar = Calendar { printed, in_weeks: true, ..Calendar::default() };
        // The header's date may be rounded to a month's end, so any printed day near it will do.
        calendar.period = stated.map(|date| calendar.snap(date)).or(latest);
        let Some(period) = calendar.period else { return calendar };
        // January 1 is 364 days before December 31, and mostly just opens the year.
        let closes = |date: Date| {
            date.day() != 1 || calendar.count(date) > 2 + date.pred_opt().map_or(0, |eve| calendar.count(eve))
        };
        let same_weekday = |(date, _): &(Date, u32)| [364, 371].contains(&(period - *date).num_days()) && closes(*date);
        calendar.in_weeks = !is_month_end(period) || calendar.printed.iter().any(same_weekday);
        calendar.year_end = if annual { Some(period) } else { calendar.next_year_end(header, period, quarterly) };
        calendar.interim = quarterly || calendar.year_end.is_some_and(|end| !near(end, period));
        let usual = |date: Date| date.year() - i32::from(date.ordinal() <= DRIFT_DAYS as u32);
        calendar.period_name = latest_bare_year(outlines, period).unwrap_or(usual(period));
        let named_here = !calendar.interim || calendar.period_name != usual(period);
        let end = calendar.year_end.unwrap_or(period);
        calendar.year_name = if named_here || end.month() <= 2 && quarterly && calendar.period_name < end.year() {
            calendar.period_name
        } else {
            usual(end)
        };
        calendar
    }

    fn next_year_end(&self, header: &Header, period: Date, quarterly: bool) -> Option<Date> {
        // A quarterly report compares its balance sheet with the last year's end, which is surer than its header.
        let within_year = self.printed.iter().filter(|(date, _)| (45..320).contains(&(period - *date).num_days()));
        let compared = within_year.max_by_key(|(_, count)| *count).filter(|_| quarterly);
        let stated = header.fiscal_year_end.as_deref().and_then(|text| {
            let (month, day) = (text.get(..2)?.parse().ok()?, text.get(2..)?.parse().ok()?);
            let dates = (-1..=1).filter_map(|ahead| date_of(period.year() + ahead, month, day));
            dates.into_iter().find(|date| *date > period || near(*date, period))
        });
        let is_printed = |end: &Date| {
            self.printed.iter().any(|(date, _)| Some(*date).zip(shift(*end, -12)).is_some_and(|(a, b)| near(a, b)))
        };
        stated.filter(is_printed).or(compared.and_then(|(date, _)| shift(*date, 12))).or(stated)
    }

    /// How many columns and balances a date heads.
    fn count(&self, date: Date) -> u32 {
        self.printed.binary_search_by_key(&date, |(printed, _)| *printed).map_or(0, |at| self.printed[at].1)
    }

    /// The printed date that an estimate stands for.
    pub fn snap(&self, date: Date) -> Date {
        let drift = Days::new(DRIFT_DAYS as u64);
        let (Some(first), Some(last)) = (date.checked_sub_days(drift), date.checked_add_days(drift)) else {
            return date;
        };
        let from = self.printed.partition_point(|(printed, _)| *printed < first);
        let close = self.printed[from..].iter().take_while(|(printed, _)| *printed <= last);
        // The first of a month after a month's end is an opening balance, and closes nothing.
        let close = close.filter(|(printed, _)| self.in_weeks || printed.day() != 1);
        close.max_by_key(|(printed, count)| (*count, *printed == date)).map_or(date, |(printed, _)| *printed)
    }

    /// The last day of the fiscal year of this name, or of one of its quarters.
    pub fn end_of(&self, year: i16, quarter: u8) -> Option<Date> {
        let months = 12 * (i32::from(year) - self.year_name) - 3 * (4 - i32::from(quarter));
        self.step(self.year_end?, months)
    }

    /// The day of the named fiscal year that matches the report's own: its end, in an annual report.
    pub fn same_day_in(&self, year: i16) -> Option<Date> {
        self.step(self.period?, 12 * (i32::from(year) - self.period_name))
    }

    /// The end of the period that ends so many months from `end`: as printed, or else on the same weekday if the filer counts in weeks.
    fn step(&self, end: Date, months: i32) -> Option<Date> {
        let estimate = shift(end, months)?;
        let ahead = (end - estimate).num_days().rem_euclid(7);
        let nearest = if ahead > 3 { ahead - 7 } else { ahead };
        Some(self.snap(if self.in_weeks { estimate.checked_add_signed(TimeDelta::days(nearest))? } else { estimate }))
    }

    /// The first day of the fiscal year that holds `date`.
    pub fn year_start(&self, date: Date) -> Option<Date> {
        let year_end = self.year_end?;
        let ends = (0..3).filter_map(|back| shift(year_end, 12 * (date.year() - year_end.year() - back)));
        self.snap(ends.into_iter().find(|end| (date - *end).num_days() > DRIFT_DAYS)?).succ_opt()
    }

    pub fn start(&self, end: Date, length: Length) -> Option<Date> {
        match length {
            Length::Weeks(weeks) => end.checked_sub_days(Days::new(7 * u64::from(weeks)))?.succ_opt(),
            Length::YearToDate => self.year_start(end),
            Length::Months(months) => {
                let estimate = shift(end, -i32::from(months))?;
                let snapped = self.snap(estimate);
                // A period that ends within a month is counted in weeks, thirteen to the quarter.
                let is_printed = self.count(snapped) > 0;
                let in_weeks = !is_printed && (self.in_weeks || !is_month_end(end)) && months % 3 == 0;
                if in_weeks { self.start(end, Length::Weeks(months / 3 * 13)) } else { snapped.succ_opt() }
            }
        }
    }

    /// The day whose evening a balance belongs to: one "at January 1" is that of December 31.
    pub fn evening_of(&self, date: Date) -> Date {
        let eve = date.pred_opt().unwrap_or(date);
        if self.count(eve) > self.count(date) || (date.day() == 1 && !self.in_weeks) { eve } else { date }
    }

    /// Whether a date is the report's own, the same day of an earlier year, or the end of a fiscal year or quarter before it.
    pub fn closes_period(&self, date: Date) -> bool {
        let Some(period) = self.period else { return true };
        let days = (period - date).num_days();
        let into_quarter = (days as f64 + 14.0).rem_euclid(365.25 / 4.0);
        days >= -DRIFT_DAYS && into_quarter <= 28.0
    }

    /// Whether a date lies after the report's period.
    pub fn is_future(&self, date: Date) -> bool {
        self.period.is_some_and(|period| (date - period).num_days() > DRIFT_DAYS)
    }

    /// The stamp's date, where it has a year and a month. With no day it is the month's end.
    pub fn date(&self, stamp: Stamp) -> Option<Date> {
        match stamp.day {
            _ if stamp.year == 0 => None,
            0 => date_of(stamp.year.into(), stamp.month.into(), 31).map(|date| self.snap(date)),
            day => date_of(stamp.year.into(), stamp.month.into(), day.into()),
        }
    }
}

pub fn near(a: Date, b: Date) -> bool {
    (a - b).num_days().abs() <= DRIFT_DAYS
}

/// A day past the month's end is its last.
fn date_of(year: i32, month: u32, day: u32) -> Option<Date> {
    (0..4).find_map(|back| Date::from_ymd_opt(year, month, day.checked_sub(back)?))
}

fn is_month_end(date: Date) -> bool {
    date.succ_opt().is_some_and(|next| next.day() == 1)
}

/// Moves by whole months. A month's end stays one.
fn shift(date: Date, months: i32) -> Option<Date> {
    let by = Months::new(months.unsigned_abs());
    let moved = if months < 0 { date.checked_sub_months(by) } else { date.checked_add_months(by) }?;
    if is_month_end(date) { date_of(moved.year(), moved.month(), 31) } else { Some(moved) }
}

fn printed_dates(outlines: &[&Outline]) -> Vec<(Date, u32)> {
    let mut counts = FxHashMap::<Date, u32>::default();
    for outline in outlines {
        let heads = outline.bands.iter().flat_map(|band| &band.heads).map(|head| &head.phrase);
        let balances = outline.lines.iter().map(|line| &line.phrase).filter(|phrase| phrase.first.any(BALANCE));
        let stamps = heads
            .chain(balances)
            .filter_map(|phrase| phrase.when.stamp)
            .filter(|stamp| stamp.year != 0 && stamp.day != 0);
        for date in stamps.filter_map(|stamp| date_of(stamp.year.into(), stamp.month.into(), stamp.day.into())) {
            *counts.entry(date).or_default() += 1;
        }
    }
    let mut dates: Vec<_> = counts.into_iter().collect();
    dates.sort_unstable();
    dates
}

/// The year that most often leads a row of bare years. A retailer's "2023" may end in February 2024.
fn latest_bare_year(outlines: &[&Outline], period: Date) -> Option<i32> {
    let mut votes = [0; 3];
    for band in outlines.iter().flat_map(|outline| &outline.bands).filter(|band| band.stub.when.stamps().is_empty()) {
        let stamps = band.heads.iter().filter_map(|head| head.phrase.when.stamp);
        let years = stamps.filter(|stamp| stamp.month == 0).map(|stamp| i32::from(stamp.year));
        let (Some(first), Some(last)) = (years.clone().min(), years.max()) else { continue };
        if let Some(count) = votes.get_mut((last - period.year() + 1) as usize).filter(|_| first < last) {
            *count += 1;
        }
    }
    // Only a year that ends early in the calendar takes the name of the one before.
    votes[0] *= u32::from(period.month() <= 3);
    let best = [1, 0, 2].into_iter().rev().max_by_key(|at| votes[*at])?;
    (votes[best] >= 2).then(|| period.year() - 1 + best as i32)
}
