//! The days on which EDGAR publishes a feed, to tell which a dataset lacks where it has no list to go by.

use std::collections::BTreeSet;

use chrono::{Datelike, Weekday};

use edgarmill_extract::rows::Date;

/// Month, day and first year. One that falls on a weekend is kept on the nearest weekday.
const DATED_HOLIDAYS: &[(u32, u32, i32)] = &[(1, 1, 0), (6, 19, 2021), (7, 4, 0), (11, 11, 0), (12, 25, 0)];
/// Month, weekday, and the first of the seven days on which it can fall.
const FLOATING_HOLIDAYS: &[(u32, Weekday, u32)] = &[
    (1, Weekday::Mon, 15),
    (2, Weekday::Mon, 15),
    (5, Weekday::Mon, 25),
    (9, Weekday::Mon, 1),
    (10, Weekday::Mon, 8),
    (11, Weekday::Thu, 22),
];

/// The day of a daily archive, from a location that ends like `20240105.nc.tar.gz`.
pub fn feed_day(location: &str) -> Option<Date> {
    let (day, _) = location.rsplit('/').next()?.split_once(".nc.tar")?;
    Date::parse_from_str(day, "%Y%m%d").ok().filter(|_| day.len() == 8)
}

/// The business days between the first and last of `days` that are not among them.
pub fn gaps(days: &BTreeSet<Date>) -> Vec<Date> {
    let span = days.first().into_iter().flat_map(Date::iter_days).take_while(|day| Some(day) < days.last());
    span.filter(|day| !days.contains(day) && is_business_day(*day)).collect()
}

fn is_business_day(day: Date) -> bool {
    let stands_for = match day.weekday() {
        Weekday::Sat | Weekday::Sun => return false,
        Weekday::Fri => day.succ_opt(),
        Weekday::Mon => day.pred_opt(),
        _ => None,
    };
    let is_dated = |day: Date| {
        DATED_HOLIDAYS
            .iter()
            .any(|&(month, date, since)| (day.month(), day.day()) == (month, date) && day.year() >= since)
    };
    let is_floating = FLOATING_HOLIDAYS.iter().any(|&(month, weekday, first)| {
        (day.month(), day.weekday()) == (month, weekday) && (first..first + 7).contains(&day.day())
    });
    !(is_floating || is_dated(day) || stands_for.is_some_and(is_dated))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn federal_holidays_are_no_gaps() {
        let days = ["/feed/20201231.nc.tar.gz", "20220103.nc.tar.gz", "notes.txt"].into_iter().filter_map(feed_day);
        let gaps = gaps(&days.collect());
        let year = Date::from_ymd_opt(2021, 1, 1).unwrap().iter_days().take(365);
        let closed = year.filter(|day| day.weekday().number_from_monday() <= 5 && !gaps.contains(day));
        let closed: Vec<String> = closed.map(|day| day.format("%m-%d").to_string()).collect();
        assert_eq!(closed.join(" "), "01-01 01-18 02-15 05-31 06-18 07-05 09-06 10-11 11-11 11-25 12-24 12-31");
    }
}
