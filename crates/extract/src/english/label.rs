//! The labels that open headings: `Item 7A.`, `Items 10 through 13`, `PART II`, `Note 4`, `Section 2.1`.

use std::fmt;

use smallvec::SmallVec;

use super::lines::{DASHES, after, starts_lower};
use super::phrases;
use crate::scan::split_digits;

/// An Item's number: `7`, `7A` or `2.02`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Number {
    pub whole: u8,
    /// 0 where there is none.
    pub decimals: u8,
    /// A capital, or 0.
    pub letter: u8,
}

impl Number {
    /// Reads a number as the lists of Items write it.
    pub const fn written(text: &str) -> Self {
        let (mut number, mut rest) = (Self { whole: 0, decimals: 0, letter: 0 }, text.as_bytes());
        while let [first, others @ ..] = rest {
            match first {
                b'0'..=b'9' => number.whole = number.whole * 10 + (*first - b'0'),
                b'.' => return Self { decimals: Self::written(text.split_at(2).1).whole, ..number },
                _ => number.letter = *first,
            }
            rest = others;
        }
        number
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (self.decimals, self.letter) {
            (0, 0) => write!(formatter, "{}", self.whole),
            (0, letter) => write!(formatter, "{}{}", self.whole, char::from(letter)),
            (decimals, _) => write!(formatter, "{}.{decimals:02}", self.whole),
        }
    }
}

pub struct ItemLabel<'a> {
    /// Each number or range, first and last.
    pub numbers: SmallVec<[(Number, Number); 2]>,
    /// Whether it names a paragraph of the Item, as in `Item 14(a)(1)`.
    pub names_paragraph: bool,
    /// Whether its letter may be a paragraph's, as in `Item 6(a)`.
    pub letter_in_brackets: bool,
    /// All that follows the label and its punctuation.
    pub rest: &'a str,
}

/// The most numbers read from a heading such as `Items 10, 11, 12 and 13`. None lists more.
const MOST_NUMBERS: usize = 12;

/// The label that the text opens with.
pub fn item(text: &str) -> Option<ItemLabel<'_>> {
    item_numbers(after_item_word(text)?)
}

/// As [`item`], for a label that leaves out the word: `15. Exhibits`.
pub fn bare_item(text: &str) -> Option<ItemLabel<'_>> {
    text.starts_with(|c: char| c.is_ascii_digit()).then(|| item_numbers(text))?
}

fn item_numbers(text: &str) -> Option<ItemLabel<'_>> {
    let (first, mut rest) = number(text)?;
    let mut numbers: SmallVec<[(Number, Number); 2]> = smallvec::smallvec![(first, first)];
    while numbers.len() < MOST_NUMBERS
        && let Some((is_range, next)) = joiner(rest)
        && let Some((number, after_number)) = number(after_item_word(next).unwrap_or(next))
        && let Some(last) = numbers.last_mut().filter(|last| last.1 < number)
    {
        if is_range {
            last.1 = number;
        } else {
            numbers.push((number, number));
        }
        rest = after_number;
    }
    let names_paragraph = matches!(rest.trim_start().as_bytes(), [b'(', _, b')', ..]);
    let letter_in_brackets = first.letter != 0 && text[..text.len() - rest.len()].contains(['(']);
    Some(ItemLabel { numbers, names_paragraph, letter_in_brackets, rest: without_punctuation(rest) })
}

fn after_item_word(text: &str) -> Option<&str> {
    // Every passage is asked, and its first two letters rule out nearly all.
    let start = text.as_bytes().first_chunk::<2>()?.map(|byte| byte.to_ascii_lowercase());
    matches!(&start, b"it" | b"te" | b"lt" | b"i ").then_some(())?;
    // An initial that is an image, or in a larger font, leaves `TEM` or `I TEM`; a scanned one reads as `lTEM`.
    let rest = ["item", "tem", "ltem", "i tem"].iter().find_map(|word| after(text, word))?;
    let rest = rest.strip_prefix(['s', 'S']).unwrap_or(rest).trim_start();
    Some(without_punctuation(after(rest, "no").unwrap_or(rest)).trim_start_matches('#'))
}

/// Whether what joins two numbers makes a range of them, and what follows it.
fn joiner(text: &str) -> Option<(bool, &str)> {
    let text = text.strip_prefix('.').unwrap_or(text).trim_start();
    let listed = text.strip_prefix(',').map(str::trim_start);
    let word = |words: &[&str]| words.iter().find_map(|word| after(listed.unwrap_or(text), word)).map(str::trim_start);
    let range = word(&["through", "thru", "to ", "-", "–"]).map(|rest| (true, rest));
    range.or(word(&["and", "&", "/"]).or(listed).map(|rest| (false, rest)))
}

/// Reads `7`, `2.02`, `VII`, and an Item's letter however it is set: `7A`, `7(a)`, `7.A`, `7-A`, `7 A.`
fn number(text: &str) -> Option<(Number, &str)> {
    let (digits, rest) = split_digits(text);
    let (whole, rest) = match digits.len() {
        // Typists wrote the letters l and I for the digit.
        0 if matches!(text.as_bytes(), [b'l' | b'I', b'.' | b' ' | b'A', ..]) => (1, &text[1..]),
        0 => roman(text)?,
        1 | 2 => (digits.parse().ok()?, rest),
        _ => return None,
    };
    let number = Number { whole, ..Number::default() };
    let ends_word = |at: usize| !rest.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric);
    let is_letter = |byte: &u8| matches!(byte.to_ascii_uppercase(), b'A'..=b'K' | b'T');
    let (letter, length) = match rest.as_bytes() {
        [b'.', b'0', digit @ b'1'..=b'9', ..] => {
            return Some((Number { decimals: digit - b'0', ..number }, &rest[3..]));
        }
        [b'.', b' ', b'0', digit @ b'1'..=b'9', ..] => {
            return Some((Number { decimals: digit - b'0', ..number }, &rest[4..]));
        }
        [b'.', b'0'..=b'9', ..] => return None,
        [letter, ..] if is_letter(letter) && ends_word(1) => (*letter, 1),
        // The title follows with no space: `1ARisk Factors`.
        [b'A' | b'B' | b'C', b'A'..=b'Z', b'a'..=b'z', ..] => (rest.as_bytes()[0], 1),
        [b'(', letter, b')', ..] if is_letter(letter) => (*letter, 3),
        [b' ', b'(', letter, b')', ..] if is_letter(letter) => (*letter, 4),
        [b'.' | b'-', letter, ..] if is_letter(letter) && ends_word(2) => (*letter, 2),
        [b' ', letter @ b'A'..=b'K', b'.' | b':' | b' ', ..] => (*letter, 2),
        _ => return Some((number, rest)),
    };
    // The T of 4T and 9A(T) marks a temporary rule, not another Item.
    let letter = Some(letter.to_ascii_uppercase()).filter(|letter| *letter != b'T').unwrap_or(0);
    let rest = &rest[length..];
    Some((Number { letter, ..number }, after(rest.trim_start(), "(t)").unwrap_or(rest)))
}

fn roman(text: &str) -> Option<(u8, &str)> {
    let length = text.bytes().take(8).take_while(|byte| b"IVX".contains(byte)).count();
    let (digits, rest) = text.split_at(length);
    let (mut total, mut largest) = (0u8, 0);
    for value in digits.bytes().rev().map(|digit| [1, 5, 10][usize::from(digit > b'I') + usize::from(digit > b'V')]) {
        total = if value < largest { total.saturating_sub(value) } else { total + value };
        largest = largest.max(value);
    }
    (total > 0 && !rest.starts_with(|c: char| c.is_ascii_alphanumeric())).then_some((total, rest))
}

/// The text after the punctuation that follows a label.
pub fn without_punctuation(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '.' | ':' | '|') || DASHES.contains(&c))
}

/// A Part's number, and what follows it.
pub fn part(text: &str) -> Option<(u8, &str)> {
    let rest = without_punctuation(after(text, "part")?);
    let (digits, after_digits) = split_digits(rest);
    let (number, rest) = roman(rest).or_else(|| Some((digits.parse().ok()?, after_digits)))?;
    let rest = without_punctuation(rest);
    ((1..=4).contains(&number) && !starts_lower(rest) && !rest.starts_with(',')).then_some((number, rest))
}

/// Whether a typed line opens as the heading of an Item or a Part does. In lower case it goes on with a sentence.
pub fn opens_item(line: &[u8]) -> bool {
    let is_label = |text| item(text).is_some() || part(text).is_some();
    matches!(line, [b'I' | b'P', ..]) && line.utf8_chunks().next().is_some_and(|text| is_label(text.valid()))
}

/// Whether it is a word that a heading's number follows.
pub fn is_heading_word(word: &str) -> bool {
    phrases!("item, part, note, section, article").whole(word).is_some()
}

/// `Note 7 - Debt` and `7. Debt` are both `Debt`. A bare label stays as it is.
pub fn without_number(title: &str) -> &str {
    let named = item(title).map(|label| label.rest).or_else(|| Some(part(title)?.1));
    named.or_else(|| Some(series(title)?.1)).filter(|name| !name.is_empty()).unwrap_or(title)
}

/// Numbered headings that are siblings whatever their style.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Series {
    /// A Part or an Item of a form whose Items aren't listed. [`part`] and [`item`] read their labels.
    Part,
    Item,
    Article,
    Section,
    Note,
    /// `4. Debt` or `(4) Debt`: a note to the statements, or a clause.
    Numbered,
}

/// The series that a heading belongs to, and what follows its number.
pub fn series(text: &str) -> Option<(Series, &str)> {
    let (named, numbered) = split_series_word(text);
    let length = numbered.bytes().take(12).take_while(|byte| byte.is_ascii_alphanumeric() || b".()".contains(byte));
    let (mark, rest) = numbered.split_at(length.count());
    let (digits, after_digits) = split_digits(mark.trim_start_matches('('));
    let series = match (named, digits.len()) {
        (Some(series), 1..=4) => series,
        (Some(series), 0) if is_spelled_number(mark.trim_end_matches('.')) => series,
        (None, 1 | 2) if matches!(after_digits, "." | ")" | ".)") => Series::Numbered,
        (None, 1 | 2) if is_decimals(after_digits) => Series::Section,
        _ => return None,
    };
    let rest = without_punctuation(rest);
    let is_title = rest.starts_with(|c: char| c.is_uppercase() || matches!(c, '“' | '"' | '['));
    // "Note 14. 401(k) Plan".
    let opens_with_figure = || rest.starts_with(|c: char| c.is_ascii_digit()) && rest.contains(char::is_alphabetic);
    (is_title || named.is_some() && rest.is_empty() || series == Series::Note && opens_with_figure())
        .then_some((series, rest))
}

/// The series whose word the text opens with, if any, and the rest. Filers also write `Note7` and `NOTE - 7`.
fn split_series_word(text: &str) -> (Option<Series>, &str) {
    if let Some(rest) = after(text, "note").map(without_punctuation)
        && rest.starts_with(|c: char| c.is_ascii_digit())
    {
        return (Some(Series::Note), rest);
    }
    let named = [("article ", Series::Article), ("section ", Series::Section), ("note ", Series::Note)];
    named.into_iter().find_map(|(word, series)| Some((Some(series), after(text, word)?))).unwrap_or((None, text))
}

/// A heading's number in its series: `(4, 0)` for `Note 4` and `Note D`, and `(4, 2)` for `4.2` and `Section 402`.
pub fn ordinal(text: &str) -> Option<(u16, u16)> {
    let (named, numbered) = split_series_word(text);
    let (digits, rest) = split_digits(numbered.trim_start_matches('('));
    if digits.is_empty() {
        return Some((note_mark(text).filter(|_| named == Some(Series::Note))?.1, 0));
    }
    let whole: u16 = digits.parse().ok()?;
    let decimals = rest.strip_prefix('.').and_then(|rest| split_digits(rest).0.parse().ok());
    Some(
        decimals
            .map_or(if whole < 100 { (whole, 0) } else { (whole / 100, whole % 100) }, |decimals| (whole, decimals)),
    )
}

/// How the notes of one set are numbered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoteMark {
    /// `Note 4`, `Note D`.
    Named,
    /// `4.`, or `4` alone.
    Digits,
    /// `(4)`, `4)`.
    Bracketed,
    /// `D.`
    Letter,
}

/// The mark, number and title of a line, if it were a note's heading. Only the sequence can tell whether it is.
pub fn note_mark(text: &str) -> Option<(NoteMark, u16, &str)> {
    let (named, numbered) = split_series_word(text);
    let inner = numbered.trim_start_matches('(');
    let (number, rest) = match (split_digits(inner), inner.as_bytes()) {
        ((digits, rest), _) if (1..=2).contains(&digits.len()) => (digits.parse().ok()?, rest),
        (_, [letter @ b'A'..=b'Z', ..]) => (u16::from(letter - b'A' + 1), &inner[1..]),
        _ => return None,
    };
    let is_lettered = !inner.starts_with(|c: char| c.is_ascii_digit());
    let mark = match (named, rest.as_bytes()) {
        (_, [b'.' | b',', b'0'..=b'9', ..] | [b'.', b'A'..=b'Z', b'.', ..]) => return None,
        (_, [next, ..]) if next.is_ascii_alphanumeric() => return None,
        (Some(Series::Note), _) => NoteMark::Named,
        (None, [b'.', ..]) if is_lettered => NoteMark::Letter,
        (None, [b')', ..]) if !is_lettered => NoteMark::Bracketed,
        (None, _) if !is_lettered => NoteMark::Digits,
        _ => return None,
    };
    let title = without_punctuation(rest.trim_start_matches(['.', ')']));
    (mark == NoteMark::Named || title.contains(char::is_alphabetic)).then_some((mark, number, title))
}

/// Whether it is only a label whose title is on the next line: `ARTICLE II`, `Appendix A`, `Proposal No. 2`.
pub fn is_bare(text: &str) -> bool {
    let is_short = |mark: &str| (1..=3).contains(&mark.trim_end_matches(['.', ':']).len());
    let attachment = || ["appendix ", "annex ", "schedule "].iter().find_map(|word| after(text, word));
    let proposal = || after(text, "proposal ").map(|rest| without_punctuation(after(rest, "no").unwrap_or(rest)));
    let named = series(text).map(|(_, title)| title).or_else(|| Some(item(text)?.rest)).or_else(|| Some(part(text)?.1));
    named.is_some_and(str::is_empty) || attachment().or_else(proposal).is_some_and(is_short)
}

fn is_decimals(text: &str) -> bool {
    let decimals = text.strip_prefix('.').map(split_digits);
    decimals.is_some_and(|(digits, rest)| (1..=2).contains(&digits.len()) && matches!(rest, "" | "."))
}

/// Whether it numbers a heading without digits: `B`, `IV` or `Four`.
fn is_spelled_number(mark: &str) -> bool {
    let spelled = phrases!(
        "one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, thirteen, fourteen, \
         fifteen, sixteen"
    );
    matches!(mark.as_bytes(), [b'A'..=b'Z']) || roman(mark).is_some() || spelled.whole(mark).is_some()
}
