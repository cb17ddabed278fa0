//! Numbers and durations that are written in digits.

use compact_str::format_compact;
use smallvec::SmallVec;

use super::characters::{digit, integer, is_dash};
use crate::rows::CompactString;
use crate::xbrl::number;

/// Where separators may stand in the whole part of a number.
#[derive(Clone, Copy)]
pub enum Grouping {
    Any,
    /// `12,345,678`
    Thousands,
    /// `1,23,45,678`
    Indian,
}

impl Grouping {
    /// `groups` holds the number of digits between separators.
    fn allows(self, groups: &[usize]) -> bool {
        let multiple = |groups: &[usize], of| groups.iter().all(|length| *length > 0 && length % of == 0);
        match (self, groups) {
            (Self::Any, _) => true,
            (_, [] | [0, ..]) => false,
            (_, [_]) => true,
            (Self::Thousands, [_, rest @ ..]) => multiple(rest, 3),
            (Self::Indian, [first, middle @ .., last]) => *first <= 2 && multiple(middle, 2) && *last == 3,
        }
    }

    /// The digits of `text`, if all else in it is a separator in a place that is allowed.
    fn digits(self, text: &str, is_separator: impl Fn(char) -> bool) -> Option<CompactString> {
        let (mut digits, mut groups, mut length) = (CompactString::default(), SmallVec::<[usize; 8]>::new(), 0);
        for c in text.chars() {
            if let Some(digit) = digit(c) {
                digits.push(char::from(b'0' + digit as u8));
                length += 1;
            } else if is_separator(c) {
                groups.push(std::mem::take(&mut length));
            } else {
                return None;
            }
        }
        groups.push(length);
        self.allows(&groups).then_some(digits)
    }
}

fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '`' | '´' | '’' | '′' | '＇')
}

fn is_point(c: char) -> bool {
    matches!(c, '.' | ',' | '．' | '，')
}

pub fn decimal(text: &str, point: char, grouping: Grouping) -> Option<CompactString> {
    let (whole, fraction) = text.split_once(point).map_or((text, None), |(whole, rest)| (whole, Some(rest)));
    let mut number = grouping.digits(whole, |c| is_point(c) || c.is_whitespace() || is_apostrophe(c))?;
    if let Some(fraction) = fraction {
        let fraction = Grouping::Any.digits(fraction, char::is_whitespace).filter(|digits| !digits.is_empty())?;
        number.extend([if number.is_empty() { "0." } else { "." }, &fraction]);
    }
    (!number.is_empty()).then_some(number)
}

/// Units and hundredths with words between them: "3 dollars 5 cents".
pub fn units(text: &str, grouping: Grouping) -> Option<CompactString> {
    let is_digit = |c| digit(c).is_some();
    let (whole, rest) = text.split_at(text.find(|c| !is_digit(c) && !is_point(c) && !is_apostrophe(c))?);
    let rest = &rest[rest.find(is_digit)?..];
    let (hundredths, unit) = rest.split_at(rest.find(|c| !is_digit(c)).unwrap_or(rest.len()));
    let whole = grouping.digits(whole, |_| true).filter(|digits| !digits.is_empty())?;
    let is_valid = hundredths.chars().count() <= 2 && !unit.contains(is_digit) && !unit.starts_with(is_point);
    is_valid.then(|| format_compact!("{whole}.{:02}", integer(hundredths)))
}

pub fn dash(text: &str) -> Option<CompactString> {
    text.parse().is_ok_and(is_dash).then(|| CompactString::const_new("0"))
}

/// The parts of a duration: how many ten-thousandths of each make up the one before, and how it is written.
pub type Parts = &'static [(u128, &'static str, char)];

const ONE: u128 = 10_000;
const DAYS_IN_MONTH: u128 = 304_375;
pub const YEARS: Parts = &[(ONE, "", 'Y'), (12 * ONE, "", 'M'), (DAYS_IN_MONTH, "", 'D')];
pub const MONTHS: Parts = &[(ONE, "", 'M'), (DAYS_IN_MONTH, "", 'D')];
pub const WEEKS: Parts = &[(7 * ONE, "", 'D')];
pub const DAYS: Parts = &[(ONE, "", 'D'), (24 * ONE, "T", 'H')];
pub const HOURS: Parts = &[(ONE, "T", 'H')];

/// An ISO 8601 duration. Each fraction spills into the next part, and the last is dropped. The SEC writes the first
/// part even when it is zero: `P0Y9M`.
pub fn duration(text: &str, parts: Parts) -> Option<CompactString> {
    let exact = number::parse(text, 0, false).filter(|_| !text.contains(char::is_alphabetic))?.text;
    let (sign, size) = exact.split_at(usize::from(exact.starts_with('-')));
    let (whole, fraction) = size.split_once('.').unwrap_or((size, ""));
    // What is left to write is `rest / unit`, in integers, since 0.7 * 12 in binary falls short of 8.4.
    let (mut rest, mut unit) =
        ([whole, fraction].concat().parse::<u128>().ok()?, 10u128.checked_pow(fraction.len() as u32)?);
    let mut written = CompactString::default();
    for &(factor, before, letter) in parts {
        (rest, unit) = (rest.checked_mul(factor)?, unit.checked_mul(ONE)?);
        if rest >= unit || written.is_empty() {
            written += &format_compact!("{before}{}{letter}", rest / unit);
        }
        rest %= unit;
    }
    Some(format_compact!("{sign}P{written}"))
}
