//! The stretch of time that a figure's row or column states, where the two don't disagree.

use chrono::Datelike;

use super::column::Column;
use super::column_periods::ColumnPeriod;
use super::reading::{Reading, Source};
use super::row_periods::RowPeriod;
use crate::context::outline::Line;
use crate::context::{Calendar, same_end};
use crate::english::date::PartialDate;
use crate::english::phrase::Length;
use crate::english::phrase::cues::{BALANCE, OPENING};
use crate::period::Period;
use crate::rows::Date;

/// `None` if the page leaves a choice. `is_among_balances` says that dated balances stand above or below the line.
pub fn reading(
    line: &Line,
    role: RowPeriod,
    column: &Column,
    is_among_balances: bool,
    calendar: &Calendar,
) -> Option<Reading> {
    let names_balance = line.phrase.has(BALANCE) || line.phrase.when.as_of;
    match role {
        // "Deficit (from May 31, 1996)" is one more line of its balance sheet.
        RowPeriod::Balance(_)
            if column.is_one_of_several && column.stated.date.day != 0 && !column.stated.lasts() && !names_balance =>
        {
            column.reading
        }
        RowPeriod::Balance(_) => of_row(line, role, column, calendar).filter(|own| {
            let holds = |Reading { period, .. }| {
                same_end(period.opening(), own.period.end) || (period.opening()..=period.end).contains(&own.period.end)
            };
            !column.has_own_year || column.reading.is_some_and(holds)
        }),
        RowPeriod::Dated { .. } if line.phrase.when.has_day() && column.has_own_year && column.stated.date.day != 0 => {
            None
        }
        RowPeriod::Dated { .. } | RowPeriod::OnDay(_) => of_row(line, role, column, calendar),
        _ if is_among_balances && !column.is_one_of_several => None,
        _ => column.reading,
    }
}

/// The date in a row's label, completed by its column.
pub fn of_row(line: &Line, role: RowPeriod, column: &Column, calendar: &Calendar) -> Option<Reading> {
    let (source, period) = match role {
        RowPeriod::Balance(date) => (Source::Balance, Period::instant(calendar.closing_date(date))),
        RowPeriod::OnDay(day) => (Source::Balance, Period::instant(day_in(column, day, line, calendar)?)),
        RowPeriod::Dated { quarterly } => (Source::Row, of_dated_row(line, quarterly, column, calendar)?),
        _ => return None,
    };
    Some(Reading { source, period })
}

fn of_dated_row(line: &Line, quarterly: bool, column: &Column, calendar: &Calendar) -> Option<Period> {
    let own = ColumnPeriod::of(&line.phrase);
    let mut stated = own;
    stated.take(column.stated);
    let mut end = stated.period(calendar)?.end;
    if own.date.month == 0 || own.lasts() {
        return stated.period(calendar);
    }
    // "April 30" in the year to January 1995 is that of 1994.
    if own.date.year == 0 && column.reading.is_some_and(|year| year.period.end < end && !same_end(year.period.end, end))
    {
        stated.date.year -= 1;
        end = stated.period(calendar)?.end;
    }
    let start = match stated.period(calendar)? {
        _ if quarterly => calendar.start(end, Length::Months(3)),
        period if period.months() == 1 || own.date.day != 0 && calendar.closes_period(end) => period.start,
        period if own.date.day == 0 && calendar.closes_period(end) && stated.lasts() => period.start,
        _ if own.date.day == 0 => calendar.start(end, Length::Months(1)),
        // A loan of April 18 doesn't take the "six months ended" over its column.
        _ => Some(end),
    };
    Some(Period { start, end })
}

/// Where "January 1" or "December 31" falls in a column's period.
fn day_in(column: &Column, day: PartialDate, line: &Line, calendar: &Calendar) -> Option<Date> {
    let on = |year: i16| calendar.date(PartialDate { year, ..day });
    let falls_on =
        |date: &Date| (-1..=1).any(|step| on(date.year() as i16 + step).is_some_and(|day| same_end(day, *date)));
    let period = column.reading.map(|reading| reading.period);
    let (open, close) = (period.map(Period::opening).filter(falls_on), period.map(|own| own.end).filter(falls_on));
    let found = if day.day == 1 || line.phrase.has(OPENING) { open } else { close.or(open) };
    found.or_else(|| on(column.stated.date.year).map(|date| calendar.closing_date(date)))
}
