//! What a line looks like: its letter case, its bullet, and the stock wordings of titles.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::phrases;
use super::sentences::is_connective;
use crate::scan::{starts_in_any_case, strip_end_in_any_case};

const BULLETS: &[char] =
    &['•', '·', '●', '○', '◦', '▪', '■', '♦', '◆', '‣', '∙', '➢', '►', '⚫', '❖', '✦', '▸', '\u{f0b7}', '\u{f0a7}'];
pub const DASHES: [char; 6] = ['-', '–', '—', '‑', '‒', '−'];
/// How much of a title is compared with phrases. What it is about comes first.
const COMPARED_BYTES: usize = 160;
/// Text in capitals may hold one small letter to this many, as in "NOTES TO McCOY STATEMENTS".
const CAPITALS_PER_SMALL_LETTER: u32 = 8;

/// The part of a title in which phrases are looked for.
pub fn title_start(text: &str) -> &str {
    &text[..text.floor_char_boundary(COMPARED_BYTES)]
}

/// What follows `prefix`, in any letter case.
#[inline]
pub fn after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    starts_in_any_case(text.as_bytes(), prefix.as_bytes()).then(|| &text[prefix.len()..])
}

/// The text after its bullet, if it has one.
pub fn after_bullet(text: &str) -> Option<&str> {
    let typed = || text.strip_prefix(['-', '–']).filter(|rest| rest.starts_with(' '));
    text.strip_prefix(BULLETS).or_else(typed).map(str::trim_start).filter(|rest| !rest.is_empty())
}

pub fn is_capitals(text: &str) -> bool {
    let count = |(upper, lower): (u32, u32), byte: u8| {
        (upper + u32::from(byte.is_ascii_uppercase()), lower + u32::from(byte.is_ascii_lowercase()))
    };
    let (upper, lower) = text.bytes().fold((0, 0), count);
    upper >= 2 && lower <= upper / CAPITALS_PER_SMALL_LETTER
}

/// Whether no word but a connective starts in lower case.
pub fn is_title_case(text: &str) -> bool {
    let fits = |word: &str| !starts_lower(word) || is_connective(word.trim_end_matches([',', '.']));
    !starts_lower(text) && text.split_ascii_whitespace().all(fits)
}

/// Names such as `eBay` don't count.
pub fn starts_lower(text: &str) -> bool {
    matches!(text.as_bytes(), [b'a'..=b'z', rest @ ..] if !rest.first().is_some_and(u8::is_ascii_uppercase))
}

pub fn is_bullet(text: &str) -> bool {
    text.strip_prefix(BULLETS) == Some("")
}

/// Whether it is in capitals or in title case.
pub fn looks_like_title(text: &str) -> bool {
    is_capitals(text) || is_title_case(text)
}

/// Whether it ends as a company's name does: "Acme Company", but not "The Company".
pub fn is_company(text: &str) -> bool {
    let endings = phrases!(
        "inc, corp, corporation, incorporated, company, companies, co, ltd, limited, llc, llp, l p, plc, subsidiary, \
         subsidiaries"
    );
    let mut words = text.trim_end_matches('.').rsplit([' ', '\n']);
    words.next().is_some_and(|last| last.ends_with(char::is_alphabetic) && endings.whole(last).is_some())
        && words.next().is_some_and(|before| phrases!("the, our, of, parent, in, other").whole(before).is_none())
}

/// Whether it is a line of a signature block.
pub fn is_signature(text: &str) -> bool {
    ["/s/", "By:", "By -", "By _", "Name:", "Title:", "Its "].iter().any(|mark| text.starts_with(mark))
}

/// Whether it says that there is nothing to report.
pub fn says_nothing(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && phrases!("none, not applicable, inapplicable, omitted").open(text)
}

/// Whether it ends as a repeated heading does: `Item 1. Business (Continued)`.
pub fn says_continued(text: &str) -> bool {
    let text = text.trim_end_matches([')', ']', '.', ':', ' ']).as_bytes();
    let endings = ["continued", "(cont", "cont'd", "cont’d", "(contd", "(concluded"];
    endings.iter().any(|ending| strip_end_in_any_case(text, ending.as_bytes()).is_some())
}

/// A hash of the letters and digits of a title's lines, so that "Use of Proceeds." and "USE OF PROCEEDS" have the same.
pub fn letters_hash<const LINES: usize>(lines: [&str; LINES]) -> u64 {
    let mut hasher = FxHasher::default();
    let letters = lines.into_iter().flat_map(str::bytes).filter(u8::is_ascii_alphanumeric);
    letters.for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
    hasher.finish()
}

pub fn one_line(text: &str) -> String {
    let is_broken = memchr::memchr2(b'\n', b'\t', text.as_bytes()).is_some();
    if is_broken { text.replace(['\n', '\t'], " ") } else { text.into() }
}
