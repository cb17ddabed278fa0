//! What one caption, header or label says about the figures that it governs.

use super::when::When;
use super::words::*;
use crate::document::grid::Currency;

/// How many words may stand between "per" and "share", as in "per basic and diluted common share".
const PER_SHARE_REACH: usize = 6;

#[derive(Clone, Copy, Debug, Default)]
pub struct Phrase {
    /// Of all its words, less those of a note on scale that follow "except".
    pub cues: Cues,
    /// Of its first word.
    pub first: Cues,
    /// Of its last word.
    pub last: Cues,
    pub word_count: u16,
    pub when: When,
    pub scale: ScaleNote,
    pub currency: Option<Currency>,
}

/// Powers of ten, from a note such as "dollars in millions, shares in thousands".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ScaleNote {
    /// For whatever the note doesn't name.
    pub general: Option<i8>,
    pub money: Option<i8>,
    pub shares: Option<i8>,
}

impl ScaleNote {
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn for_money(self) -> Option<i8> {
        self.money.or(self.general)
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            general: self.general.or(other.general),
            money: self.money.or(other.money.filter(|_| self.general.is_none())),
            shares: self.shares.or(other.shares),
        }
    }
}

impl Phrase {
    pub fn read(text: &str) -> Phrase {
        let mut tokens = Tokens::new();
        lex(text, &mut tokens);
        let tokens = &mut tokens[..];
        let mut phrase = Phrase { cues: cues_of(tokens), ..Phrase::default() };
        if phrase.has(PER) {
            mark_per_share(tokens);
            phrase.cues = cues_of(tokens);
        }
        if let (Some(first), Some(last)) = (tokens.first(), tokens.last()) {
            (phrase.first, phrase.last) = (first.cues, last.cues);
            phrase.word_count = tokens.len().try_into().unwrap_or(u16::MAX);
        }
        if phrase.has(TO_DATE) || tokens.iter().any(|token| token.meaning != Meaning::None) {
            phrase.read_meanings(tokens);
        }
        phrase
    }

    fn read_meanings(&mut self, tokens: &[Token]) {
        if let Some(note) = (0..tokens.len()).find(|&at| scale_at(tokens, at).is_some()) {
            let except = (note..tokens.len()).find(|&at| tokens[at].cues.any(EXCEPT)).unwrap_or(tokens.len());
            self.cues = cues_of(&tokens[..except]) | cues_of(&tokens[except..]).without(unit_cues());
            self.scale = read_scale(tokens);
        }
        let currency =
            |token: &Token| if let Meaning::Currency(currency) = token.meaning { Some(currency) } else { None };
        self.currency = tokens.iter().find_map(currency);
        self.when = When::read(tokens, self.cues);
    }

    pub fn has(&self, cues: Cues) -> bool {
        self.cues.any(cues)
    }
}

fn cues_of(tokens: &[Token]) -> Cues {
    tokens.iter().fold(Cues::default(), |cues, token| cues | token.cues)
}

fn unit_cues() -> Cues {
    PER_SHARE | SHARE | SHARES | SHARE_COUNT | NUMBER | PERCENT | RATE | PRICE | LIFE | MONEY | AVERAGE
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

/// The scale that the word at `at` states. In "$5 million" it states none.
fn scale_at(tokens: &[Token], at: usize) -> Option<i8> {
    let Meaning::Scale(power) = tokens[at].meaning else { return None };
    let before = at.checked_sub(1).map(|before| tokens[before]);
    let is_number = |token: Token| matches!(token.meaning, Meaning::Count(_) | Meaning::Figure | Meaning::Year(_));
    let ends_date = at >= 2 && tokens[at - 2].meaning != Meaning::None;
    let counted = before.is_some_and(|token| token.cues.any(OF | PER) || (is_number(token) && !ends_date && at >= 2));
    (!counted).then_some(power)
}

/// Each scale word applies to the subjects named since the one before it, or after it in "thousands of shares".
fn read_scale(tokens: &[Token]) -> ScaleNote {
    /// How far before a scale word its subjects may stand, unless they follow "except".
    const SUBJECT_REACH: usize = 5;
    let mut note = ScaleNote::default();
    let (mut from, mut excepting) = (0, false);
    for (at, token) in tokens.iter().enumerate() {
        if token.cues.any(EXCEPT) && !note.is_empty() {
            (from, excepting) = (at, true);
        }
        let Some(power) = scale_at(tokens, at) else { continue };
        let has_object = tokens.get(at + 1).is_some_and(|next| next.cues.any(OF));
        let end = if has_object { tokens.len().min(at + 7) } else { at + 1 };
        let end = (at + 1..end).find(|&next| tokens[next].cues.any(EXCEPT | IN)).unwrap_or(end);
        let start = if excepting { from } else { from.max(at.saturating_sub(SUBJECT_REACH)) };
        let names = |cues: Cues| tokens[start.min(at)..end].iter().any(|token| token.cues.any(cues));
        let shares = names(SHARE | SHARES);
        // In "in thousands, except net income in millions" the exception is money.
        let money = names(DOLLARS) || (excepting && !shares);
        if money {
            note.money.get_or_insert(power);
        }
        if shares {
            note.shares.get_or_insert(power);
        }
        // In "Repurchases of shares (in thousands)" the subject is no part of the note.
        let only_shares = shares
            && tokens[at.saturating_sub(3).max(start.min(at))..end].iter().any(|token| token.cues.any(SHARE | SHARES));
        if !money && !only_shares && !excepting {
            note.general.get_or_insert(power);
        }
        from = end;
    }
    if excepting && tokens[from..].iter().any(|token| token.cues.any(SHARE | SHARES)) {
        note.shares.get_or_insert(0);
    }
    note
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
            assert_eq!(Phrase::read(text).scale, ScaleNote { general, money, shares }, "{text}");
        }
    }

    #[test]
    fn an_exception_is_not_the_unit() {
        assert!(Phrase::read("Net loss per basic and diluted common share").has(PER_SHARE));
        assert!(!Phrase::read("2023 (in thousands, except per share data)").has(PER_SHARE));
    }
}
