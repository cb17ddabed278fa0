//! Places the periods of the statements in the calendar's fiscal years. Distances are counted in days, so that
//! 52/53-week years and quarters of 12 or 16 weeks need no rules of their own.

use std::ops::RangeInclusive;

use chrono::Datelike;

use super::calendar::*;
use crate::period::Period;
use crate::rows::Date;

/// How far a quarter may end from its even share of the year: 36 weeks are 22 days short of nine months.
const MAX_QUARTER_DRIFT_DAYS: f64 = 28.0;
/// The lengths in days of one, two, three and four quarters.
const LENGTHS: [RangeInclusive<i64>; 4] = [77..=120, 160..=203, 245..=287, 350..=378];

#[derive(Debug, Default, PartialEq)]
pub struct Place {
    pub fiscal_year: Option<i32>,
    pub fiscal_period: Option<&'static str>,
    pub is_current: bool,
}

impl Calendar<'_> {
    /// The calendar as the statements bear it out, from their periods, the dates of their balance sheets, and the
    /// fiscal year that the cover declares. They come first because a header keeps the year end once registered.
    pub fn confirmed_by(&self, periods: &[Period], balance_sheets: &[Date], declared: Option<i32>) -> Self {
        let (mut calendar, stated) = (self.clone(), self.header.period);
        let ends = || periods.iter().map(|period| period.end);
        calendar.period = stated.filter(|&date| ends().any(|end| same_end(end, date))).or(ends().max()).or(stated);
        let Some(end) = calendar.period else { return calendar };
        let current = periods.iter().filter(|period| same_end(period.end, end));
        let current = current.filter_map(|period| Some((period.start?, quarters_in(period.start?, end)?)));
        let year_to_date = current.clone().filter(|(_, quarters)| *quarters < 4).min();
        let last_year_end = year_to_date.and_then(|(start, _)| start.pred_opt());
        let year_end = (self.header.form().is_annual().then_some(end))
            .or(last_year_end.filter(|&date| balance_sheets.iter().any(|&other| same_end(other, date))))
            .or(self.registered_year_end(end.year()))
            .or(current.clone().any(|(_, quarters)| quarters == 4).then_some(end))
            .or(last_year_end.filter(|_| self.header.form().is_quarterly()));
        calendar.year_end = year_end.map(|date| (date, usual_name(date)));
        // Many retailers name a year that ends by June after its start. Any other declared year is a mistake.
        if calendar.quarter_of(end).is_some_and(|(counted, _)| declared == Some(counted - 1)) {
            calendar.year_end = year_end.map(|date| (date, usual_name(date) - i32::from(date.month() <= 6)));
        }
        calendar
    }

    pub fn place(&self, Period { start, end }: Period) -> Place {
        let Some(report_end) = self.period else { return Place::default() };
        let at = self.quarter_of(end);
        let fiscal_period = match (at.and_then(|(_, quarter)| quarter), start.map(|start| quarters_in(start, end))) {
            (Some(4), None | Some(Some(4))) => Some("FY"),
            (Some(quarter), None | Some(Some(1))) => Some(["Q1", "Q2", "Q3", "Q4"][quarter - 1]),
            (Some(2), Some(Some(2))) => Some("H1"),
            (Some(3), Some(Some(3))) => Some("9M"),
            _ => None,
        };
        Place { fiscal_year: at.map(|(year, _)| year), fiscal_period, is_current: same_end(end, report_end) }
    }

    /// The fiscal year that a date falls in, and the quarter, from 1, that it ends.
    fn quarter_of(&self, date: Date) -> Option<(i32, Option<usize>)> {
        let (year_end, name) = self.year_end?;
        let whole = quarters_between(year_end, date, MAX_QUARTER_DRIFT_DAYS);
        let quarter = whole.unwrap_or(((date - year_end).num_days() as f64 / DAYS_PER_QUARTER).ceil() as i32) - 1;
        Some((name + 1 + quarter.div_euclid(4), whole.map(|_| quarter.rem_euclid(4) as usize + 1)))
    }
}

fn quarters_in(start: Date, end: Date) -> Option<usize> {
    LENGTHS.iter().position(|days| days.contains(&((end - start).num_days() + 1))).map(|at| at + 1)
}
