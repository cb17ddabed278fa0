//! Printed page numbers.

use crate::english::lines::{DASHES, after};
use crate::scan::split_digits;

/// A longer number is a year or an amount.
const MOST_DIGITS: usize = 3;
/// `xviii`. Front matter runs no further.
const LONGEST_ROMAN: usize = 5;

/// A printed page number: `12` or `F-12`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PageNumber {
    /// A capital, or 0.
    pub series: u8,
    pub number: u16,
}

/// The page number that the text opens with, and what follows it.
pub fn page_number(text: &str) -> Option<(PageNumber, &str)> {
    let lettered = text.strip_prefix(|c: char| c.is_ascii_uppercase()).map(|rest| rest.trim_start_matches('S'));
    let (series, rest) = match lettered.and_then(|rest| rest.trim_start().strip_prefix(DASHES)) {
        Some(rest) => (text.as_bytes()[0], rest.trim_start()),
        None => (0, text),
    };
    let (digits, rest) = split_digits(rest);
    (digits.len() <= MOST_DIGITS).then_some((PageNumber { series, number: digits.parse().ok()? }, rest))
}

/// The page number that is the text's last word, and what comes before it.
pub fn trailing_page_number(text: &str) -> Option<(PageNumber, &str)> {
    let word = text.rsplit(|c: char| c.is_whitespace() || matches!(c, '.' | '|')).next()?;
    let (number, _) = page_number(word).filter(|(_, rest)| rest.is_empty())?;
    Some((number, &text[..text.len() - word.len()]))
}

/// Whether it ends as an entry of a table of contents does: `Business 4`, `Notes 31-40`, `Business.......`
pub fn names_page(text: &str) -> bool {
    let ranges = text.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(['-', '–']);
    let numbered = |text| trailing_page_number(text).is_some();
    numbered(text) || ranges.is_some_and(numbered) || text.contains("....")
}

/// `Some` if the line is only a page number, such as `- 12 -`, `Page 2 of 9` or `iv`; roman ones give no number.
pub fn lone_number(text: &str) -> Option<Option<PageNumber>> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || DASHES.contains(&c) || matches!(c, '[' | ']' | '|'));
    let text = after(text, "page").map_or(text, str::trim_start);
    if (1..=LONGEST_ROMAN).contains(&text.len()) && text.bytes().all(|byte| b"ivx".contains(&byte)) {
        return Some(None);
    }
    // `II-4` counts pages within a Part, so no reference to "page 4" means it.
    let in_part = text.split_once('-').filter(|(part, _)| matches!(*part, "II" | "III" | "IV"));
    let (number, rest) = page_number(in_part.map_or(text, |(_, number)| number))?;
    let total = after(rest, " of ").and_then(page_number).map_or(rest, |(_, rest)| rest);
    (matches!(total, "" | ".") || total.len() < rest.len() && total.starts_with(" (") && total.ends_with(')'))
        .then_some(in_part.is_none().then_some(number))
}
