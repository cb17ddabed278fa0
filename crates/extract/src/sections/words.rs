//! Small tests on a line of text.

use crate::scan::{starts_in_any_case, strip_end_in_any_case};

/// Words that stay in lower case in a title, and that no title ends with.
const CONNECTIVES: &[&str] = &[
    "a", "about", "an", "and", "as", "at", "by", "for", "from", "in", "into", "of", "on", "or", "our", "per", "the",
    "to", "under", "upon", "with", "vs", "versus",
];
const BULLETS: &[char] =
    &['•', '·', '●', '○', '◦', '▪', '■', '♦', '◆', '‣', '∙', '➢', '►', '⚫', '\u{f0b7}', '\u{f0a7}'];
const COMPANY_ENDINGS: &[&str] = &[
    "inc",
    "corp",
    "corporation",
    "incorporated",
    "company",
    "companies",
    "co",
    "ltd",
    "limited",
    "llc",
    "llp",
    "l.p",
    "plc",
    "subsidiary",
    "subsidiaries",
];
pub const DASHES: [char; 6] = ['-', '–', '—', '‑', '‒', '−'];
/// How much of a title is compared with a vocabulary.
const COMPARED_BYTES: usize = 160;

/// Text in the form that vocabularies are written in: lower-case words, with one space around each.
pub struct Plain(String);

impl Plain {
    pub fn title(text: &str) -> Self {
        Self::new(&text[..text.floor_char_boundary(COMPARED_BYTES)])
    }

    pub fn new(text: &str) -> Self {
        let mut plain = String::with_capacity(text.len() + 2);
        plain.push(' ');
        for c in text.chars().chain([' ']) {
            if c.is_ascii_alphanumeric() {
                plain.push(c.to_ascii_lowercase());
            } else if !matches!(c, '\'' | '’' | '`') && !plain.ends_with(' ') {
                plain.push(' ');
            }
        }
        Self(plain)
    }

    pub fn as_str(&self) -> &str {
        self.0.trim()
    }

    /// Whether one of the phrases starts at the start of a word. A trailing space makes a phrase end with a word.
    pub fn has(&self, phrases: &[&str]) -> bool {
        let bytes = self.0.as_bytes();
        (1..bytes.len()).any(|at| bytes[at - 1] == b' ' && opens(&bytes[at..], phrases))
    }

    pub fn opens_with(&self, phrases: &[&str]) -> bool {
        opens(&self.0.as_bytes()[1..], phrases)
    }

    pub fn is(&self, phrases: &[&str]) -> bool {
        phrases.contains(&self.as_str())
    }
}

fn opens(text: &[u8], phrases: &[&str]) -> bool {
    phrases
        .iter()
        .map(|phrase| phrase.as_bytes())
        .any(|phrase| text.first() == phrase.first() && text.starts_with(phrase))
}

/// What follows `prefix`, in any letter case.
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
    upper >= 2 && lower <= upper / 8
}

/// Whether no word but a connective starts in lower case.
pub fn is_title_case(text: &str) -> bool {
    !starts_lower(text) && text.split_ascii_whitespace().all(|word| !starts_lower(word) || is_connective(word))
}

/// Names such as `eBay` don't count.
pub fn starts_lower(text: &str) -> bool {
    matches!(text.as_bytes(), [b'a'..=b'z', rest @ ..] if !rest.first().is_some_and(u8::is_ascii_uppercase))
}

pub fn is_bullet(text: &str) -> bool {
    text.strip_prefix(BULLETS) == Some("")
}

/// Whether it ends as a company's name does.
pub fn is_company(text: &str) -> bool {
    let mut words = text.trim_end_matches('.').rsplit([' ', '\n']);
    let is_one_of = |word: &str, words: &[&str]| words.iter().any(|other| other.eq_ignore_ascii_case(word));
    words.next().is_some_and(|last| is_one_of(last, COMPANY_ENDINGS))
        && words.next().is_some_and(|before| !is_one_of(before, &["the", "our", "of", "parent", "in", "other"]))
}

/// Whether it says that there is nothing to report.
pub fn says_nothing(text: &str) -> bool {
    ["none", "not applicable", "inapplicable", "omitted"].iter().any(|answer| after(text, answer).is_some())
}

fn is_connective(word: &str) -> bool {
    let word = word.trim_end_matches([',', '.']);
    CONNECTIVES.iter().any(|connective| connective.eq_ignore_ascii_case(word))
}

/// Whether it stops where no title or sentence can.
pub fn ends_open(text: &str) -> bool {
    let last = text.rsplit([' ', '\n']).next().unwrap_or_default();
    text.ends_with([',', '&']) || last != "A" && !last.ends_with('.') && is_connective(last)
}

pub fn ends_sentence(text: &str) -> bool {
    text.trim_end_matches(['"', '”', '’', ')']).ends_with(['.', '!', '?', ':', ';'])
}

/// Whether it ends as a repeated heading does: `Item 1. Business (Continued)`.
pub fn says_continued(text: &str) -> bool {
    let text = text.trim_end_matches([')', ']', '.', ':', ' ']).as_bytes();
    let endings = ["continued", "(cont", "cont'd", "cont’d", "(contd", "(concluded"];
    endings.iter().any(|ending| strip_end_in_any_case(text, ending.as_bytes()).is_some())
}

pub fn one_line(text: &str) -> String {
    text.replace(['\n', '\t'], " ")
}
