//! The dates and lengths of time that a phrase names, before the filing's calendar completes them.

use super::cues::*;
use super::tokens::{Meaning, Token};
use crate::english::date::{PartialDate, full_year};

/// A phrase that names more dates than this is prose, and the rest are passed over.
const MAX_DATES: usize = 6;
/// In a longer phrase, "quarter" alone is no period.
const MAX_HEADER_WORDS: usize = 10;
/// In a longer phrase, "may" or "march" alone is more often a verb.
const MAX_LONE_MONTH_WORDS: usize = 5;
/// In a longer phrase, a final "first" or "2nd" names no quarter.
const MAX_LONE_ORDINAL_WORDS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Months(u8),
    Weeks(u8),
    /// Since the fiscal year began.
    YearToDate,
}

/// What "Three months ended June 30, 2023" says about time.
#[derive(Clone, Copy, Debug, Default)]
pub struct DatePhrase {
    dates: [PartialDate; MAX_DATES],
    date_count: u8,
    /// The one date that it names. The fullest wins, so "Fiscal 2023, ended February 3, 2024" is the latter.
    pub date: Option<PartialDate>,
    /// The first date of "January 5, 2021 through June 30, 2021".
    pub start: Option<PartialDate>,
    pub length: Option<Length>,
    /// As in "three and nine months ended".
    pub several_lengths: bool,
    /// Of the fiscal year, from 1.
    pub quarter: Option<u8>,
    /// Whether a date follows "at" or "as of".
    pub as_of: bool,
}

impl DatePhrase {
    pub(super) fn read(tokens: &[Token], cues: Cues) -> DatePhrase {
        let mut when = DatePhrase::default();
        when.read_dates(tokens, cues);
        when.date = when.year_of_several(tokens).or_else(|| when.choose_date());
        for at in (0..tokens.len()).filter(|&at| tokens[at].meaning != Meaning::None) {
            when.read_length(tokens, at, cues);
        }
        if cues.any(TO_DATE)
            && (when.quarter.is_some() || when.length.is_none_or(|length| length == Length::Months(12)))
        {
            when.length = Some(Length::YearToDate);
        }
        when
    }

    pub fn of_year(year: i16) -> DatePhrase {
        DatePhrase::read(&[Token::of(Meaning::Year(year))], Cues::default())
    }

    /// Its dates, with the length that `other` gives.
    pub fn lasting_as(self, other: DatePhrase) -> DatePhrase {
        DatePhrase { length: other.length, quarter: other.quarter, start: None, as_of: false, ..self }
    }

    /// All the dates that it names, in order.
    pub fn dates(&self) -> &[PartialDate] {
        &self.dates[..self.date_count.into()]
    }

    pub fn has_year(&self) -> bool {
        self.dates().iter().any(|date| date.year != 0)
    }

    pub fn has_day(&self) -> bool {
        self.dates().iter().any(|date| date.day != 0)
    }

    pub fn is_empty(&self) -> bool {
        self.dates().is_empty() && self.length.is_none() && self.quarter.is_none()
    }

    /// Under "Three years ended October 1, 2022", the column "2021" is an earlier one of the three.
    fn year_of_several(&self, tokens: &[Token]) -> Option<PartialDate> {
        let [last, own @ PartialDate { month: 0, .. }] = *self.dates() else { return None };
        let counts_years = |at: usize| tokens[at].meaning == Meaning::Years && count_before(tokens, at) > Some(1);
        (last.month != 0 && own.year < last.year && (0..tokens.len()).any(counts_years)).then_some(own)
    }

    fn choose_date(&self) -> Option<PartialDate> {
        // Under "July 3, 2004 and June 28, 2003", the column's own year chooses.
        if let [listed @ .., PartialDate { year, month: 0, .. }] = self.dates()
            && listed.len() > 1
            && let Some(at) = listed.iter().position(|date| date.year == *year)
            && let Some(day) = listed[..=at].iter().rfind(|date| date.month != 0)
        {
            return Some(PartialDate { year: *year, ..*day });
        }
        let only = |keep: fn(&&PartialDate) -> bool| {
            let mut kept = self.dates().iter().filter(keep);
            let first = kept.next().copied();
            if kept.all(|date| Some(*date) == first) { Ok(first) } else { Err(()) }
        };
        if let Some(full) = only(|date| date.year != 0 && date.month != 0).ok()? {
            return Some(full);
        }
        let year = only(|date| date.year != 0).ok()?;
        let day = self.dates().iter().rfind(|date| date.month != 0).copied();
        Some(PartialDate { year: year.map_or(0, |date| date.year), ..day.or(year)? })
    }

    fn read_dates(&mut self, tokens: &[Token], cues: Cues) {
        let (mut at, mut last_end) = (0, 0);
        while at < tokens.len() && self.dates().len() < MAX_DATES {
            let Some((date, length)) = date_at(tokens, at) else {
                at += 1;
                continue;
            };
            let between = &tokens[last_end..at];
            self.as_of |= between.last().is_some_and(|token| token.cues.any(AT | AS_OF | BALANCE));
            let joined = between.last().is_some_and(|token| token.cues.any(THROUGH) || token.meaning == Meaning::Dash)
                && (between.len() <= 2 || cues.any(INCEPTION | PERIOD));
            match self.dates().last().copied() {
                Some(start) if joined && start.month != 0 && date.month != 0 => self.start = Some(start),
                _ => self.date_count += 1,
            }
            self.dates[usize::from(self.date_count) - 1] = date;
            at += length;
            last_end = at;
        }
    }

    fn read_length(&mut self, tokens: &[Token], at: usize, cues: Cues) {
        // "Year end" alone names a day, and "year end June 30" a period.
        let is_end = |next: &Token| next.cues.any(ENDED) && (!next.cues.any(CLOSING) || tokens.len() > at + 2);
        let ends = || tokens[at + 1..].iter().take(2).any(is_end);
        let is_last_of_few = tokens.len() <= MAX_LONE_ORDINAL_WORDS && at + 1 == tokens.len();
        let stated = || ends() || !cues.any(TERM | LIFE | DUE);
        let is_fiscal = cues.any(FISCAL) && !cues.any(OPENING | CLOSING | HALF);
        let length = match (tokens[at].meaning, count_before(tokens, at)) {
            (Meaning::Months | Meaning::OneMonth, Some(count @ 1..=24)) if stated() => Length::Months(count as u8),
            (Meaning::OneMonth, None) if ends() => Length::Months(1),
            (Meaning::Weeks, Some(count @ 1..=53)) if stated() => Length::Weeks(count as u8),
            (Meaning::Years, _) if ends() => Length::Months(12),
            (Meaning::Years, None) if is_fiscal && self.length.is_none() => Length::Months(12),
            (Meaning::Ordinal(1), _) if tokens.get(at + 1).is_some_and(|next| next.cues.any(HALF)) => Length::Months(6),
            (word @ (Meaning::Quarter(quarter) | Meaning::Ordinal(quarter @ 1..=4)), _)
                if is_last_of_few || word == Meaning::Quarter(quarter) =>
            {
                self.quarter = Some(quarter);
                Length::Months(3)
            }
            (Meaning::Quarters, count) if ends() || !cues.any(OPENING | CLOSING) => {
                let named = tokens[at.saturating_sub(2)..].iter().take(5).find_map(ordinal);
                if named.is_none() && !ends() && tokens.len() > MAX_HEADER_WORDS {
                    return;
                }
                self.quarter = named.or(self.quarter);
                Length::Months(3 * count.filter(|count| (2..=3).contains(count)).unwrap_or(1) as u8)
            }
            _ => return,
        };
        let paired =
            at >= 3 && matches!(tokens[at - 3].meaning, Meaning::Count(3 | 6 | 13)) && tokens[at - 2].cues.any(AND);
        self.several_lengths |= paired || self.length.is_some_and(|known| known != length);
        // In a stack of headers the lower, and so the shorter, governs: "Year ended 2023" over "First quarter".
        if self.quarter.is_none() || length == Length::Months(3) || self.length.is_none() {
            self.length = Some(length);
        }
        if length != Length::Months(3) && self.length == Some(length) {
            self.quarter = None;
        }
    }
}

fn ordinal(token: &Token) -> Option<u8> {
    if let Meaning::Ordinal(quarter @ 1..=4) = token.meaning { Some(quarter) } else { None }
}

/// The number before the word at `at`: 26 in "twenty-six weeks", 3 in "three fiscal months".
fn count_before(tokens: &[Token], at: usize) -> Option<u16> {
    let mut before =
        tokens[..at].iter().rev().take(4).filter(|token| token.meaning != Meaning::Dash && !token.cues.any(FISCAL));
    let Meaning::Count(units) = before.next()?.meaning else { return None };
    match before.next().map(|token| token.meaning) {
        Some(Meaning::Count(tens @ (20 | 30 | 40 | 50))) if units < 10 && tokens[at].meaning == Meaning::Weeks => {
            Some(tens + units)
        }
        Some(Meaning::Month(_)) if units > 12 => None,
        _ => Some(units),
    }
}

/// The date that starts at `at`, and how many tokens it takes.
fn date_at(tokens: &[Token], at: usize) -> Option<(PartialDate, usize)> {
    use Meaning::{Count, Dash, Date, Month, Ordinal, Year};
    let next = |ahead: usize| tokens.get(at + ahead).map_or(Meaning::None, |token| token.meaning);
    if next(0) == Meaning::None {
        return None;
    }
    let (year, month, day, length) = match [next(0), next(1), next(2), next(3), next(4)] {
        [Date(date), ..] => return Some((date, 1)),
        [Month(month), Count(day @ 1..=31), Year(year), ..] => (year, month, day, 3),
        [Month(month), Dash, Count(day @ 1..=31), Year(year), _] => (year, month, day, 4),
        // "Sep-23". With a number that could end the month, it is more often a day.
        [Month(month), Dash, Count(year @ (10..28 | 32..100)), after, _] if after != Dash => {
            (full_year(year.into()) as i16, month, 0, 3)
        }
        [Month(month), Ordinal(day), Year(year), ..] => (year, month, day.into(), 3),
        [Month(month), Count(day @ 1..=31), ..] => (0, month, day, 2),
        [Count(day @ 1..=31), Month(month), Year(year), ..] => (year, month, day, 3),
        [Count(day @ 1..=31), Dash, Month(month), Dash, Count(year @ 0..100)] => {
            (full_year(year.into()) as i16, month, day, 5)
        }
        [Count(day @ 28..=31), Month(month), after, ..] if !matches!(after, Count(_)) => (0, month, day, 2),
        [Month(month), Year(year), ..] => (year, month, 0, 2),
        [Month(month), ..] if tokens.len() <= MAX_LONE_MONTH_WORDS => (0, month, 0, 1),
        [Year(year), ..] => (year, 0, 0, 1),
        _ => return None,
    };
    Some((PartialDate { year, month, day: day as u8 }, length))
}
