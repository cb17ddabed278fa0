//! What a label or a header says that its figures count.

use crate::context::outline::ColumnHeader;
use crate::english::phrase::Phrase;
use crate::english::phrase::cues::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Subject {
    #[default]
    Nothing,
    /// "Amount", "Fair value".
    Money,
    /// "Weighted average shares outstanding", "Number of options".
    ShareCount,
    /// It speaks of shares or awards, and may count them or pay for them: "Shares issued", "Forfeited".
    Shares,
    PerShare,
    Percent,
    /// A life, in years or months.
    Term,
    /// "Tons shipped", "Number of stores".
    Things,
    /// "Revenue per ton".
    PerThing,
    /// "Number", with no word on what.
    Number,
}

impl Subject {
    pub const COUNT: usize = Self::Number as usize + 1;

    pub fn of_label(phrase: &Phrase) -> Self {
        let counts = phrase.has(SHARE_COUNT)
            || phrase.has(SHARES) && (phrase.has(NUMBER | AVERAGE | BASIC) || phrase.scale.shares.is_some());
        let counts_others = phrase.has(NUMBER)
            && (phrase.first.any(NUMBER) || phrase.has(AVERAGE))
            && !phrase.has(SHARE | SHARES | PER_SHARE | BASIC | BALANCE | AWARD);
        match Self::of_things(phrase.cues) {
            Some(things) => things,
            None if counts_others => Self::Things,
            None if counts => Self::ShareCount,
            None if phrase.has(PER_SHARE | PRICE) => Self::PerShare,
            None if phrase.has(LIFE) => Self::Term,
            None if phrase.first.any(NUMBER) => Self::Number,
            None if phrase.has(PERCENT | RATE) => Self::Percent,
            None if phrase.has(SHARES | AWARD | BASIC) => Self::Shares,
            None => Self::Nothing,
        }
    }

    /// The headers over the column alone speak first: "Amount" under "Common shares" is money.
    pub fn of_header(header: &ColumnHeader) -> Self {
        let names = SHARES | NUMBER | MONEY | PER_SHARE | PRICE | LIFE | AVERAGE | PERCENT | VOLUME | THINGS;
        let cues = if header.own.any(names) { header.own } else { header.phrase.cues };
        match Self::of_things(cues) {
            _ if cues.any(PERCENT) => Self::Percent,
            Some(things) => things,
            None if cues.any(PER_SHARE | PRICE) => Self::PerShare,
            None if header.own.any(LIFE) => Self::Term,
            None if cues.any(SHARE_COUNT) || cues.any(NUMBER) && header.phrase.has(SHARES | SHARE) => Self::ShareCount,
            None if cues.any(NUMBER) => Self::Number,
            None if cues.any(MONEY) => Self::Money,
            None if cues.any(SHARES | AWARD) => Self::Shares,
            None => Self::Nothing,
        }
    }

    fn of_things(cues: Cues) -> Option<Self> {
        // "Revenue from homes closed" is money, and "unit sales" are not.
        let is_money = cues.any(MONEY) || cues.any(FLOW) && !cues.any(SHARE | VOLUME);
        let subject = if cues.any(PER) { Some(Self::PerThing) } else { (!is_money).then_some(Self::Things) };
        subject.filter(|_| cues.any(VOLUME | THINGS) && !cues.any(PERCENT))
    }
}
