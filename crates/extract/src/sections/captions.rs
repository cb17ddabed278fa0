//! Lines that stand out and are still no headings: dates, scale notes, a company's name, salutations, disclaimers.

use super::words::{Plain, is_capitals, is_company, says_continued};
use crate::document::MONTHS;

const OPENINGS: &[&str] = &[
    "in millions",
    "in thousands",
    "in billions",
    "dollars in",
    "amounts in",
    "dollar amounts",
    "see accompanying",
    "see note",
    "the accompanying",
    "dear ",
    "to the board of",
    "to the s",
    "quicklinks",
    "you should",
    "the following discussion",
    "the following risk",
    "the following table",
    "the following is",
    "this discussion",
    "this annual report",
    "this quarterly report",
    "this report",
    "certain statements",
    "in addition to the other",
    "unless otherwise",
    "unless the context",
];
const ANYWHERE: &[&str] = &["in conjunction with", "http", "www "];
const WHOLE: &[&str] = &["unaudited", "none", "not applicable", "table of contents", "page", "or", "and"];
const PERIOD_WORDS: &[&str] = &[
    "as",
    "of",
    "at",
    "for",
    "the",
    "year",
    "years",
    "fiscal",
    "three",
    "six",
    "nine",
    "twelve",
    "quarter",
    "quarters",
    "period",
    "periods",
    "month",
    "months",
    "weeks",
    "ended",
    "ending",
    "and",
    "unaudited",
];
const STATEMENT_WORDS: &[&str] = &["statement", "balance sheet"];

pub fn is_signature(text: &str) -> bool {
    ["/s/", "By:", "By -", "By _", "Name:", "Title:", "Its "].iter().any(|mark| text.starts_with(mark))
}

/// A period or a company's name is a heading only where it `heads_prose`.
pub fn is_caption(text: &str, plain: &Plain, heads_prose: bool) -> bool {
    let letters = text.bytes().filter(u8::is_ascii_alphabetic).count();
    let is_aside = text.starts_with(['(', '[']) && text.ends_with([')', ']']) && !text[1..].contains('(');

    if letters < 2 || is_aside || is_signature(text) || text.starts_with(['*', '$', '_']) || says_continued(text) {
        return true;
    }
    let is_period_word = |word: &str| {
        PERIOD_WORDS.contains(&word) || MONTHS.contains(&word) || word.bytes().all(|byte| byte.is_ascii_digit())
    };
    let is_period = plain.as_str().split(' ').all(is_period_word);
    let is_name =
        is_company(text) && !plain.has(STATEMENT_WORDS) && (!heads_prose || is_capitals(text) && text.ends_with('.'));
    is_period && !heads_prose || is_name || plain.opens_with(OPENINGS) || plain.is(WHOLE) || plain.has(ANYWHERE)
}
