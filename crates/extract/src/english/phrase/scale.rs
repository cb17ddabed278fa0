//! Notes on scale, such as "(in thousands, except share data)".

use super::cues::*;
use super::tokens::{Meaning, Token};

/// How many words before a scale word its subjects may stand, as in "dollars and shares, stated in millions".
const SUBJECT_REACH: usize = 5;
/// How many words after it they may, as in "thousands of U.S. dollars and shares".
const OBJECT_REACH: usize = 6;
/// A subject this near is part of the note itself: "share amounts in thousands".
const NOTE_REACH: usize = 3;

/// Powers of ten, from a note such as "dollars in millions, shares in thousands".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ScaleNote {
    /// For whatever the note doesn't name.
    pub general: Option<i8>,
    pub money: Option<i8>,
    pub shares: Option<i8>,
    /// For other counts: "unit sales in thousands".
    pub things: Option<i8>,
}

impl ScaleNote {
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn for_money(self) -> Option<i8> {
        self.money.or(self.general)
    }

    /// In "Shares (in millions, except share data)" the first word is a header, and no part of the note.
    fn except_shares(&mut self, power: i8) {
        let earlier = self.shares.replace(power);
        self.general = self.general.or(earlier.filter(|_| self.money.is_none()));
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            general: self.general.or(other.general),
            money: self.money.or(other.money.filter(|_| self.general.is_none())),
            shares: self.shares.or(other.shares),
            things: self.things.or(other.things),
        }
    }
}

/// The scale that the word at `at` states. In "$5 million" it states none.
pub(super) fn scale_at(tokens: &[Token], at: usize) -> Option<i8> {
    let Meaning::Scale(power) = tokens[at].meaning else { return None };
    let before = at.checked_sub(1).map(|before| tokens[before]);
    let is_number = |token: Token| match token.meaning {
        // "$2000 million" is an amount, and "1992 and 1993 (000's omitted)" is not.
        Meaning::Year(_) => at >= 2 && tokens[at - 2].cues.any(DOLLARS),
        meaning => matches!(meaning, Meaning::Count(_) | Meaning::Figure),
    };
    let ends_date = at >= 2 && tokens[at - 2].meaning != Meaning::None;
    let counted = before.is_some_and(|token| token.cues.any(OF | PER) || (is_number(token) && !ends_date && at >= 2));
    (!counted).then_some(power)
}

/// Each scale word applies to the subjects named since the one before it, or after it in "thousands of shares".
pub(super) fn read_scale(tokens: &[Token]) -> ScaleNote {
    let mut note = ScaleNote::default();
    let (mut from, mut excepting, mut has_own_scale) = (0, false, false);
    for (at, token) in tokens.iter().enumerate() {
        if token.cues.any(EXCEPT) && !note.is_empty() {
            (from, excepting) = (at, true);
        }
        let Some(power) = scale_at(tokens, at) else { continue };
        let has_object = tokens.get(at + 1).is_some_and(|next| next.cues.any(OF));
        let end = if has_object { tokens.len().min(at + 1 + OBJECT_REACH) } else { at + 1 };
        let end = (at + 1..end).find(|&next| tokens[next].cues.any(EXCEPT | IN)).unwrap_or(end);
        let start = if excepting { from } else { from.max(at.saturating_sub(SUBJECT_REACH)) };
        let names = |cues: Cues| tokens[start.min(at)..end].iter().any(|token| token.cues.any(cues));
        let things = names(VOLUME | THINGS);
        // The "unit" of "unit sales" is no share.
        let shares = names(SHARES) || names(SHARE) && !things;
        if things {
            note.things.get_or_insert(power);
        }
        // In "in thousands, except net income in millions" the exception is money.
        let money = names(DOLLARS) || (excepting && !shares && !things);
        if money {
            note.money.get_or_insert(power);
        }
        if shares && excepting {
            note.except_shares(power);
            has_own_scale = true;
        } else if shares {
            note.shares.get_or_insert(power);
        }
        // In "Repurchases of shares (in thousands)" the subject is no part of the note.
        let only_shares = shares
            && tokens[at.saturating_sub(NOTE_REACH).max(start.min(at))..end]
                .iter()
                .any(|token| token.cues.any(SHARE | SHARES));
        if !money && !only_shares && !excepting {
            note.general.get_or_insert(power);
        }
        from = end;
    }
    let is_excepted = |cues: Cues| excepting && tokens[from..].iter().any(|token| token.cues.any(cues));
    // "Except share prices" spares no count.
    let spares_counts =
        |at: usize| tokens[at].cues.any(SHARE | SHARES) && !tokens.get(at + 1).is_some_and(|next| next.cues.any(PRICE));
    if excepting && !has_own_scale && (from..tokens.len()).any(spares_counts) {
        note.except_shares(0);
    }
    // "Except per gallon amounts" spares prices, and not the gallons.
    if is_excepted(VOLUME | THINGS) && !is_excepted(PER) {
        note.things.get_or_insert(0);
    }
    note
}
