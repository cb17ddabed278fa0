//! Months, years and dates as single words. `phrase::DatePhrase` puts such words together.

use std::ops::RangeInclusive;

use chrono::Datelike;

use super::lexicon::phrases;
use crate::rows::Date;

/// The numbers that are taken for years.
pub const YEARS: RangeInclusive<u32> = 1900..=2100;
/// The spellings of each month.
#[rustfmt::skip]
pub const MONTHS: [&str; 12] = [
    "january, jan", "february, feb, febr", "march, mar", "april, apr", "may", "june, jun", "july, jul",
    "august, aug", "september, sept, sep", "october, oct", "november, nov", "december, dec",
];

/// An earlier year is mistyped, as in `0224-12-31`, and Spark refuses a whole table for one such date.
pub fn is_possible(date: &impl Datelike) -> bool {
    date.year() >= *YEARS.start() as i32
}

/// A date with parts missing, such as "June 30" or "2023". A missing part is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PartialDate {
    pub year: i16,
    pub month: u8,
    pub day: u8,
}

impl PartialDate {
    pub fn of(date: Date) -> Self {
        Self { year: date.year() as i16, month: date.month() as u8, day: date.day() as u8 }
    }

    /// `None` if a part is missing. A day past the month's end is its last, as with February 29 in most years.
    pub fn date(self) -> Option<Date> {
        let on = |day: u8| Date::from_ymd_opt(self.year.into(), self.month.into(), day.into());
        (self.day.min(28)..=self.day).rev().find_map(on).filter(|_| self.year != 0)
    }
}

/// Whether the word is a month's name or its abbreviation, with or without a stop.
pub fn is_month(word: &[u8]) -> bool {
    let word = word.strip_suffix(b".").unwrap_or(word);
    word.iter().all(u8::is_ascii_alphabetic) && phrases!(&*MONTHS.join(",")).open(word)
}

/// Whether the word is a year, with any footnote mark after it: `1997`, `1997(a)`.
pub fn is_year(word: &[u8]) -> bool {
    matches!(integer(word), (year, 4) if YEARS.contains(&year))
        && matches!(word.get(4), None | Some(b'*' | b'(' | b' ' | b'<'))
}

/// The date in figures that the text opens with, and its length: `12/31/97`, `31.12.1997` or `1997-12-31`.
pub fn in_figures(text: &[u8]) -> Option<(PartialDate, usize)> {
    let (first, a) = integer(text);
    let separator = text.get(a).filter(|byte| b"/-.".contains(byte))?;
    let (second, b) = integer(&text[a + 1..]);
    text.get(a + b + 1).filter(|byte| *byte == separator)?;
    let (third, c) = integer(&text[a + b + 2..]);
    let (year, month, day) = match (a, c) {
        (4, 2) => (first, second, third),
        (1 | 2, 2 | 4) if first > 12 || *separator == b'.' => (full_year(third), second, first),
        (1 | 2, 2 | 4) => (full_year(third), first, second),
        _ => return None,
    };
    let is_valid = YEARS.contains(&year) && (1..=12).contains(&month) && (1..=31).contains(&day);
    is_valid.then_some((PartialDate { year: year as i16, month: month as u8, day: day as u8 }, a + b + c + 2))
}

/// Two digits are a year from 1970 to 2069.
pub fn full_year(year: u32) -> u32 {
    match year {
        0..70 => year + 2000,
        70..100 => year + 1900,
        _ => year,
    }
}

/// The value of the digits that the text opens with, and how many they are.
pub(super) fn integer(text: &[u8]) -> (u32, usize) {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).map(|byte| u32::from(byte - b'0'));
    digits.fold((0, 0), |(value, length), digit| (value.saturating_mul(10).saturating_add(digit), length + 1))
}
