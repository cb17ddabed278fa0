//! Printed page numbers.

use std::fmt;

use crate::english::lines::{DASHES, after};
use crate::english::phrases;
use crate::scan::split_digits;

/// A longer number is a year or an amount.
const MOST_DIGITS: usize = 3;
/// Front matter runs no further than `xxxix`.
const ROMAN_ONES: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
const MOST_ROMAN_TENS: usize = 3;

/// A printed page number: `12`, `F-12`, `II-4` or `iv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PageNumber {
    /// The capitals before its dash, filled up with zeros.
    pub series: [u8; 3],
    pub number: u16,
    pub is_roman: bool,
}

impl fmt::Display for PageNumber {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let series = str::from_utf8(&self.series).unwrap_or_default().trim_end_matches('\0');
        let (dash, number) = (if series.is_empty() { "" } else { "-" }, usize::from(self.number));
        match self.is_roman {
            true => write!(formatter, "{series}{dash}{}{}", "x".repeat(number / 10), ROMAN_ONES[number % 10]),
            false => write!(formatter, "{series}{dash}{number}"),
        }
    }
}

/// The series that the text opens with, if any, and what follows its dash: a capital, `FS`, or a Part's number.
fn split_series(text: &str) -> ([u8; 3], &str) {
    let mut series = [0; 3];
    let (letters, rest) = text.split_at(text.bytes().take(series.len()).take_while(u8::is_ascii_uppercase).count());
    let is_series = matches!(letters.as_bytes(), [_] | [_, b'S'] | b"II" | b"III" | b"IV");
    let Some(rest) = is_series.then(|| rest.trim_start().strip_prefix(DASHES)).flatten() else { return (series, text) };
    series[..letters.len()].copy_from_slice(letters.as_bytes());
    (series, rest.trim_start())
}

/// The page number that the text opens with, and what follows it.
pub fn page_number(text: &str) -> Option<(PageNumber, &str)> {
    let (series, rest) = split_series(text);
    let (digits, rest) = split_digits(rest);
    (digits.len() <= MOST_DIGITS)
        .then_some((PageNumber { series, number: digits.parse().ok()?, is_roman: false }, rest))
}

fn roman_number(text: &str) -> Option<PageNumber> {
    let (series, text) = split_series(text);
    let ones = text.trim_start_matches('x');
    let tens = Some(text.len() - ones.len()).filter(|tens| *tens <= MOST_ROMAN_TENS && !text.is_empty())?;
    let number = 10 * tens + ROMAN_ONES.iter().position(|written| *written == ones)?;
    Some(PageNumber { series, number: number as u16, is_roman: true })
}

/// The page number that is the text's last word, and what comes before it.
pub fn trailing_page_number(text: &str) -> Option<(PageNumber, &str)> {
    text.as_bytes().last().filter(|last| last.is_ascii_digit())?;
    let word = text.rsplit(|c: char| c.is_whitespace() || matches!(c, '.' | '|')).next()?;
    let (number, _) = page_number(word).filter(|(_, rest)| rest.is_empty())?;
    Some((number, &text[..text.len() - word.len()]))
}

/// Whether a number after this text counts something other than pages, as in `Note 5`.
pub fn is_counted(before: &str) -> bool {
    let counted =
        phrases!("note, item, section, article, exhibit, schedule, table, figure, annex, appendix, rule, proposal, no");
    before.split_whitespace().next_back().is_some_and(|word| counted.whole(word).is_some())
}

/// Whether it ends as an entry of a table of contents does: `Business 4`, `Notes 31-40`, `Business.......`
pub fn names_page(text: &str) -> bool {
    let ranges = text.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(['-', '–']);
    let numbered = |text| trailing_page_number(text).is_some();
    numbered(text) || ranges.is_some_and(numbered) || text.contains("....")
}

/// The page number that is all of a line, such as `- 12 -`, `Page 2 of 9` or `iv`.
pub fn lone_number(text: &str) -> Option<PageNumber> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || DASHES.contains(&c) || matches!(c, '[' | ']' | '|'));
    let text = after(text, "page").map_or(text, str::trim_start);
    let Some((number, rest)) = page_number(text) else { return roman_number(text) };
    let total = after(rest, " of ").and_then(page_number).map_or(rest, |(_, rest)| rest);
    (matches!(total, "" | ".") || total.len() < rest.len() && total.starts_with(" (") && total.ends_with(')'))
        .then_some(number)
}
