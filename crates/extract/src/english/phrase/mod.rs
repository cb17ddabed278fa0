//! What one caption, header or label says about the figures that it governs.

pub mod cues;
mod dates;
mod scale;
mod tokens;

use cues::*;
pub use dates::{DatePhrase, Length};
pub use scale::ScaleNote;
use scale::{read_scale, scale_at};
use tokens::{Meaning, Token};

use super::currency::Currency;
use crate::rows::Date;

/// How many words may stand between "per" and "share", as in "per basic and diluted common share".
const PER_SHARE_REACH: usize = 6;
/// "Plan assets at fair value, January 1, 2025" is as long as a label gets that is little more than its date.
pub const MAX_BARE_LABEL_WORDS: u16 = 8;
/// "(Expressed in thousands of Canadian dollars)" is as long as a line gets that only states a currency.
const MAX_CURRENCY_WORDS: u16 = 6;

#[derive(Clone, Copy, Debug, Default)]
pub struct Phrase {
    /// Of all its words, less those of a note on scale that follow "except".
    pub cues: Cues,
    /// Of its first word.
    pub first: Cues,
    pub word_count: u16,
    pub when: DatePhrase,
    pub scale: ScaleNote,
    pub currency: Option<Currency>,
}

impl Phrase {
    pub fn read(text: &str) -> Phrase {
        let mut tokens = smallvec::SmallVec::new();
        tokens::split(text, &mut tokens);
        let tokens = &mut tokens[..];
        let mut phrase = Phrase { cues: cues_of(tokens), ..Phrase::default() };
        if phrase.has(PER) {
            mark_per_share(tokens);
            phrase.cues = cues_of(tokens);
        }
        phrase.first = tokens.first().map_or(Cues::empty(), |first| first.cues);
        phrase.word_count = tokens.len().try_into().unwrap_or(u16::MAX);
        if phrase.has(TO_DATE) || tokens.iter().any(|token| token.meaning != Meaning::None) {
            phrase.read_meanings(tokens);
        }
        phrase
    }

    fn read_meanings(&mut self, tokens: &[Token]) {
        if let Some(note) = (0..tokens.len()).find(|&at| scale_at(tokens, at).is_some()) {
            let except = (note..tokens.len()).find(|&at| tokens[at].cues.any(EXCEPT)).unwrap_or(tokens.len());
            let counts = PER | PER_SHARE | SHARE | SHARES | SHARE_COUNT | NUMBER | VOLUME | THINGS;
            let units = counts | PERCENT | RATE | PRICE | LIFE | MONEY | AVERAGE;
            self.cues = cues_of(&tokens[..except]) | (cues_of(&tokens[except..]) - units);
            self.scale = read_scale(tokens);
        }
        let currency =
            |token: &Token| if let Meaning::Currency(currency) = token.meaning { Some(currency) } else { None };
        self.currency = tokens.iter().find_map(currency);
        self.when = DatePhrase::read(tokens, self.cues);
    }

    pub fn has(&self, cues: Cues) -> bool {
        self.cues.any(cues)
    }

    /// The currency that figures are stated in: that of "In euros", and not that of "Euro notes due 2030".
    pub fn stated_currency(&self) -> Option<Currency> {
        self.currency.filter(|_| !self.scale.is_empty() || (self.word_count <= MAX_CURRENCY_WORDS && self.has(IN)))
    }

    /// Whether a label is about a date or a period, and doesn't merely mention one, as "2019 Stock Plan" does.
    pub fn names_period(&self) -> bool {
        let when = &self.when;
        let is_bare = when.dates().first().is_some_and(|date| match (date.month, date.day) {
            (0, _) => self.word_count <= 1 + u16::from(self.has(FISCAL | YEAR | FLOW | CHANGE | TOTAL)),
            (_, 0) => self.word_count <= 2,
            _ => self.word_count <= MAX_BARE_LABEL_WORDS && !self.has(ON),
        });
        !self.has(DUE) && (is_bare || when.as_of || when.length.is_some() || when.start.is_some())
    }
}

/// The first few whole dates that a short text names, in order.
pub fn dates_in(text: &str) -> impl Iterator<Item = Date> {
    let when = Phrase::read(text).when;
    (0..when.dates().len()).filter_map(move |at| when.dates()[at].date())
}

fn cues_of(tokens: &[Token]) -> Cues {
    tokens.iter().fold(Cues::default(), |cues, token| cues | token.cues)
}

/// Turns the "share" of "per common share" into [`PER_SHARE`].
fn mark_per_share(tokens: &mut [Token]) {
    let mut last_per = None;
    for (at, token) in tokens.iter_mut().enumerate() {
        if token.cues.any(PER) {
            last_per = Some(at);
        } else if token.cues.any(SHARE | SHARES) && last_per.take().is_some_and(|per| at - per <= PER_SHARE_REACH) {
            token.cues = PER_SHARE;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_notes_on_scale() {
        let cases = [
            ("(In thousands, except per share data)", (Some(3), None, None)),
            ("(in millions, except share and per share amounts)", (Some(6), None, Some(0))),
            ("(Dollars in millions; shares in thousands)", (None, Some(6), Some(3))),
            ("In millions, except number of shares, which are reflected in thousands", (Some(6), None, Some(3))),
            ("Millions of dollars", (None, Some(6), None)),
            ("(000's omitted)", (Some(3), None, None)),
            ("Notes of $500 million due 2030", (None, None, None)),
            ("1,000,000 shares authorized", (None, None, None)),
        ];
        for (text, (general, money, shares)) in cases {
            assert_eq!(Phrase::read(text).scale, ScaleNote { general, money, shares, things: None }, "{text}");
        }
    }

    #[test]
    fn reads_dates_however_they_are_written() {
        for text in ["Dec. 31, 1998", "31 DECEMBER 1998", "12/31/98", "31.12.1998", "1998-12-31", "31-Dec-98"] {
            assert_eq!(dates_in(text).next(), Date::from_ymd_opt(1998, 12, 31), "{text}");
        }
        assert_eq!(dates_in("December 1998, or June 30").next(), None);
    }

    #[test]
    fn an_exception_is_not_the_unit() {
        assert!(Phrase::read("Net loss per basic and diluted common share").has(PER_SHARE));
        assert!(!Phrase::read("2023 (in thousands, except per share data)").has(PER_SHARE));
    }
}
