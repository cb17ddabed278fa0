//! Splits a caption, header or label into tokens, each with its cues and its meaning.

use std::sync::LazyLock;

use smallvec::SmallVec;

use super::cues::*;
use crate::english::currency::Currency;
use crate::english::date::{self, MONTHS, PartialDate, YEARS, integer};
use crate::english::figure::Suffix;
use crate::english::lexicon::Lexicon;
use crate::scan::letter_count;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Meaning {
    #[default]
    None,
    Month(u8),
    /// A number in words or of up to three digits.
    Count(u16),
    Ordinal(u8),
    Quarter(u8),
    Year(i16),
    /// `12/31/97`.
    Date(PartialDate),
    /// "Month", in the singular.
    OneMonth,
    Months,
    Weeks,
    Years,
    Quarters,
    /// "thousands" is 3.
    Scale(i8),
    Currency(Currency),
    Dash,
    /// Any other number.
    Figure,
}

const COUNTS: &str = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen \
    seventeen eighteen nineteen twenty thirty forty fifty";
const ORDINALS: [&str; 4] = ["first", "second", "third", "fourth"];
const MEANINGS: &[(Meaning, &str)] = &[
    (Meaning::OneMonth, "month"),
    (Meaning::Months, "months, mos"),
    (Meaning::Weeks, "week, weeks, wks"),
    (Meaning::Years, "year, years"),
    (Meaning::Quarters, "quarter, quarters, qtr"),
    (Meaning::Scale(3), "thousands, thousand, thous"),
    (Meaning::Scale(6), "millions, million, mm"),
    (Meaning::Scale(9), "billions, billion"),
    (Meaning::Scale(12), "trillions, trillion"),
];

static VOCABULARY: LazyLock<Lexicon<Token>> = LazyLock::new(|| {
    let months = (1..).map(Meaning::Month).zip(MONTHS);
    let counts = (1..=20).chain([30, 40, 50]).map(Meaning::Count).zip(COUNTS.split_whitespace());
    let ordinals = (1..).map(Meaning::Ordinal).zip(ORDINALS);
    let currencies = Currency::names().map(|(currency, names)| (Meaning::Currency(currency), names));
    let meanings = months.chain(counts).chain(ordinals).chain(currencies).chain(MEANINGS.to_vec());
    let cues = Cues::PHRASES.iter().map(|(cues, list)| (Token::cued(*cues), *list));
    Lexicon::new(cues.chain(meanings.map(|(meaning, list)| (Token::of(meaning), list))))
});

/// A word, a number, a dash or a sign. What a phrase of two words says goes to the second: the "of" of "as of".
#[derive(Clone, Copy, Debug, Default)]
pub struct Token {
    pub cues: Cues,
    pub meaning: Meaning,
}

impl Token {
    pub fn of(meaning: Meaning) -> Token {
        Token { meaning, ..Token::default() }
    }

    fn cued(cues: Cues) -> Token {
        Token { cues, ..Token::default() }
    }

    fn add(&mut self, other: Token) {
        self.cues |= other.cues;
        if other.meaning != Meaning::None {
            self.meaning = other.meaning;
        }
    }
}

pub fn split(whole: &str, tokens: &mut SmallVec<[Token; 32]>) {
    let (text, vocabulary) = (whole.as_bytes(), &*VOCABULARY);
    // What phrases of two words give to the word to come.
    let (mut at, mut carried) = (0, Token::default());
    while at < text.len() {
        let rest = &text[at..];
        let (token, length) = match rest {
            [b'F', b'Y', year @ ..] if integer(year).1 == 2 => {
                (Some(Token { cues: FISCAL, meaning: Meaning::Year(date::full_year(integer(year).0) as i16) }), 4)
            }
            [b'Q' | b'q', quarter @ b'1'..=b'4', ..] => (Some(Token::of(Meaning::Quarter(quarter - b'0'))), 2),
            // "US$" and "HK$" name their dollar.
            [b'A'..=b'Z', b'$', ..] | [b'A'..=b'Z', _, b'$', ..] | [b'U', b'.', b'S', b'.', b'$', ..]
                if Currency::strip(&whole[at..]).is_some() =>
            {
                let (currency, after) = Currency::strip(&whole[at..]).expect("the guard found it");
                (Some(Token { cues: DOLLARS | MONEY, meaning: Meaning::Currency(currency) }), rest.len() - after.len())
            }
            [b'a'..=b'z' | b'A'..=b'Z', ..] => {
                let length = letter_count(rest);
                let mut token = std::mem::take(&mut carried);
                vocabulary.each_opening(rest, length, |found| {
                    if found.range.end == length { &mut token } else { &mut carried }.add(found.meaning)
                });
                if length <= 2
                    && follows_dollar(&text[..at])
                    && let Some(power) = Suffix::power_of_letters(&rest[..length])
                {
                    token.meaning = Meaning::Scale(power);
                }
                (Some(token), length)
            }
            [b'0'..=b'9', ..] => {
                let (meaning, length) = scale_in_figures(&text[..at], rest).unwrap_or_else(|| number(rest));
                (Some(Token::of(meaning)), length)
            }
            [b'$', ..] => (Some(Token::cued(DOLLARS | MONEY)), 1),
            [b'%', ..] => (Some(Token::cued(PERCENT)), 1),
            [b'#', ..] => (Some(Token::cued(NUMBER)), 1),
            _ if rest.starts_with("€".as_bytes()) => (Some(Token::of(Meaning::Currency(Currency(*b"EUR")))), 3),
            _ if rest.starts_with("£".as_bytes()) => (Some(Token::of(Meaning::Currency(Currency(*b"GBP")))), 2),
            // The hyphen of "long-term" is no dash.
            [b'-', b'a'..=b'z', ..] => (None, 1),
            [b'-', ..] | [0xe2, 0x80, 0x90..=0x94, ..] => (Some(Token::of(Meaning::Dash)), 1),
            _ => (None, 1),
        };
        if let Some(token) = token {
            tokens.push(token);
        }
        at += length + usize::from(rest.get(length) == Some(&b' '));
    }
}

/// Whether letters after this text abbreviate a scale, as in "$B" and "$ in M".
fn follows_dollar(before: &[u8]) -> bool {
    matches!(before, [.., b'$'] | [.., b'$', b' '] | [.., b'$', b' ', b'i', b'n', b' '])
}

/// "000's omitted", "000,000 omitted", "x $1,000" and "1,000s", with the length of the figure.
fn scale_in_figures(before: &[u8], text: &[u8]) -> Option<(Meaning, usize)> {
    let (has_one, zeros) = match text {
        [b'1', b',', zeros @ ..] | [b'1', zeros @ ..] => (true, zeros),
        _ => (false, text),
    };
    let (power, rest) = match zeros {
        [b'0', b'0', b'0', b',', b'0', b'0', b'0', rest @ ..] => (6, rest),
        [b'0', b'0', b'0', rest @ ..] => (3, rest),
        _ => return None,
    };
    let goes_on = matches!(rest, [b'0'..=b'9', ..] | [b',' | b'.' | b'-', b'0'..=b'9', ..]);
    let is_factor = || {
        let mut before = before.iter().rev().filter(|byte| !matches!(byte, b' ' | b'$'));
        let is_times = matches!(before.next(), Some(b'x' | b'X')) && !before.next().is_some_and(u8::is_ascii_lowercase);
        is_times || matches!(rest, [b's', b')', ..] | [b's'] | [b'\'', b's', ..])
    };
    (!goes_on && (!has_one || is_factor())).then_some((Meaning::Scale(power), text.len() - rest.len()))
}

/// The meaning and length of the number that the text opens with.
fn number(text: &[u8]) -> (Meaning, usize) {
    if let Some((date, length)) = date::in_figures(text) {
        return (Meaning::Date(date), length);
    }
    let (value, length) = integer(text);
    match (length, &text[length..]) {
        (4, _) if YEARS.contains(&value) => (Meaning::Year(value as i16), length),
        (_, [b'.' | b',', after @ ..]) if (text[length] == b'.' && integer(after).1 > 0) || integer(after).1 == 3 => {
            (Meaning::Figure, text.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b',' | b'.')).count())
        }
        (1, [b'Q', ..]) if (1..=4).contains(&value) => (Meaning::Quarter(value as u8), 2),
        (1, [a, b, ..]) if matches!(&[a | 0x20, b | 0x20], b"st" | b"nd" | b"rd" | b"th") => {
            (Meaning::Ordinal(value as u8), 3)
        }
        (1..=3, _) => (Meaning::Count(value as u16), length),
        _ => (Meaning::Figure, length),
    }
}
