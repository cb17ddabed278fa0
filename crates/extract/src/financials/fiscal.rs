//! Places periods in the filer's fiscal calendar. Distances are counted in days, so that 52/53-week years and
//! quarters of 12 or 16 weeks need no rules of their own.

use std::ops::RangeInclusive;

use chrono::{Datelike, TimeDelta};

use crate::rows::{Date, Financial, Metric};
use crate::submission::Header;
use crate::xbrl::Facts;

const DAYS_PER_QUARTER: f64 = 365.25 / 4.0;
/// How far a quarter may end from its even share of the year: 36 weeks are 22 days short of nine months.
const QUARTER_DRIFT_DAYS: f64 = 28.0;
/// Dates this close are one period end, written as a weekday in one place and as a month's end in another.
const SAME_END_DAYS: i64 = 10;
/// The lengths in days of one, two, three and four quarters.
const LENGTHS: [RangeInclusive<i64>; 4] = [77..=120, 160..=203, 245..=287, 350..=378];
const ANNUAL_FORMS: [&str; 4] = ["10-K", "10K", "20-F", "40-F"];

pub struct Calendar {
    /// The end of the period that the filing reports on.
    report_end: Option<Date>,
    /// The last day of some fiscal year, and that year's name.
    year_end: Option<(Date, i32)>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Place {
    pub fiscal_year: Option<i32>,
    pub fiscal_period: Option<&'static str>,
    pub is_current: bool,
}

impl Calendar {
    pub fn new(header: &Header, facts: &Facts, readings: &[Financial]) -> Self {
        let report_end = report_end(header, readings);
        let year_end = report_end.and_then(|end| year_end(header, readings, end));
        let year_end = year_end.map(|date| (date, (date - TimeDelta::days(SAME_END_DAYS)).year()));
        let mut calendar = Self { report_end, year_end };
        // Many retailers name a year after its start. A declared year further off than that is a mistake.
        if let (Some(declared), Some((counted, _))) =
            (declared_year(facts), report_end.and_then(|end| calendar.at(end)))
            && let Some((date, name)) = &mut calendar.year_end
            && declared == counted - 1
            && date.month() <= 6
        {
            *name -= 1;
        }
        calendar
    }

    pub fn place(&self, reading: &Financial) -> Place {
        let Some(report_end) = self.report_end else { return Place::default() };
        // The cover counts shares some weeks after the period that it reports on.
        let on_cover = reading.metric == Metric::SharesOutstanding && reading.period_end > report_end;
        let end = if on_cover { report_end } else { reading.period_end };
        let at = self.at(end);
        let quarters = reading.period_start.map(|start| quarters_in(start, end));
        let fiscal_period = match (at.and_then(|(_, quarter)| quarter), quarters) {
            (Some(4), None | Some(Some(4))) => Some("FY"),
            (Some(quarter), None | Some(Some(1))) => Some(["Q1", "Q2", "Q3", "Q4"][quarter - 1]),
            (Some(2), Some(Some(2))) => Some("H1"),
            (Some(3), Some(Some(3))) => Some("9M"),
            _ => None,
        };
        Place { fiscal_year: at.map(|(year, _)| year), fiscal_period, is_current: same_end(end, report_end) }
    }

    /// The fiscal year that a date falls in, and the quarter, from 1, that it ends.
    fn at(&self, date: Date) -> Option<(i32, Option<usize>)> {
        let (year_end, name) = self.year_end?;
        let quarters = (date - year_end).num_days() as f64 / DAYS_PER_QUARTER;
        let ends_quarter = (quarters - quarters.round()).abs() * DAYS_PER_QUARTER <= QUARTER_DRIFT_DAYS;
        let quarter = if ends_quarter { quarters.round() } else { quarters.ceil() } as i32 - 1;
        Some((name + 1 + quarter.div_euclid(4), ends_quarter.then_some(quarter.rem_euclid(4) as usize + 1)))
    }
}

fn same_end(a: Date, b: Date) -> bool {
    (a - b).num_days().abs() <= SAME_END_DAYS
}

fn quarters_in(start: Date, end: Date) -> Option<usize> {
    LENGTHS.iter().position(|days| days.contains(&((end - start).num_days() + 1))).map(|at| at + 1)
}

/// The header's period if the statements bear it out, and otherwise their latest date.
fn report_end(header: &Header, readings: &[Financial]) -> Option<Date> {
    let ends = || readings.iter().filter(|r| r.metric != Metric::SharesOutstanding).map(|reading| reading.period_end);
    let borne_out = header.period.filter(|&period| ends().any(|end| same_end(end, period)));
    borne_out.or_else(|| ends().max()).or(header.period)
}

/// The statements come first, because a header keeps the year end that the filer once registered.
fn year_end(header: &Header, readings: &[Financial], report_end: Date) -> Option<Date> {
    let form = header.key.form.as_deref().unwrap_or_default();
    if ANNUAL_FORMS.iter().any(|annual| form.starts_with(annual)) {
        return Some(report_end);
    }
    let current = || {
        let current = readings.iter().filter(|reading| same_end(reading.period_end, report_end));
        current.filter_map(|reading| Some((reading.period_start?, quarters_in(reading.period_start?, report_end)?)))
    };
    let has_balance = |date| readings.iter().any(|r| r.metric == Metric::TotalAssets && same_end(r.period_end, date));
    let year_to_date = current().filter(|(_, quarters)| *quarters < 4).min().and_then(|(start, _)| start.pred_opt());
    let registered = header.fiscal_year_end.as_deref().and_then(|day| on_day(day, report_end.year()));
    let whole_year = current().any(|(_, quarters)| quarters == 4).then_some(report_end);
    let opening = year_to_date.filter(|&date| has_balance(date));
    opening.or(registered).or(whole_year).or(year_to_date.filter(|_| form.starts_with("10-Q")))
}

/// The date that `MMDD` has in a year.
fn on_day(month_day: &str, year: i32) -> Option<Date> {
    let (month, day): (u32, u32) = (month_day.get(..2)?.parse().ok()?, month_day.get(2..)?.parse().ok()?);
    Date::from_ymd_opt(year, month, day).or_else(|| Date::from_ymd_opt(year, month, 28))
}

fn declared_year(facts: &Facts) -> Option<i32> {
    let fact = facts.facts.iter().find(|fact| &*fact.concept == "dei:DocumentFiscalYearFocus")?;
    fact.text.as_deref()?.parse().ok()
}
