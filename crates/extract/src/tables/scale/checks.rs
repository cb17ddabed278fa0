//! What a table's money must be by the report's own figures, whatever any note says: by the amounts that the prose
//! quotes, by earnings per share and the cover, and by its size.

use super::choice::{EXPONENTS, lessons, magnitude, thousands};
use super::earnings::{exponent_by_cover, shares_over_money};
use super::surroundings::Surroundings;
use crate::english::figure::{Figure, power_of_ten};
use crate::model::{self, model};
use crate::tables::draft::{Draft, Entry, Unit};

/// So many of a table's figures are looked for in the prose.
const MAX_QUOTED: usize = 80;
/// The prose bears a scale out from these log odds on, and more than these prove no more.
const MIN_SUPPORT: f32 = 4.0;
const MAX_SUPPORT: f32 = 12.0;
/// The checks vouch for a scale that leads every other by these log odds.
pub const MIN_LEAD: f32 = 3.0;
/// No scale counts as further behind than this, so that one odd table can't outweigh all else.
const MAX_LAG: f32 = 8.0;
/// Fewer figures may all end in 000 by chance.
const MIN_ROUND_FIGURES: usize = 3;

model! {
    /// Ranks the scales of a table's money. It learns from all tables, those that state their scale too.
    static CHECKED_SCALE: "checked_scale", classes ["candidate"];
    enum Feature {
        Quoted, WrittenOut, WrittenOutUnderNote, EarningsAndCover,
        /// The largest amount: as it is, and against the largest in the prose, in a small table and in a large one.
        Size, SizeOverQuoted,
        /// The scale, by the digits and the decimals that are printed.
        Digits, Decimals,
        ScaledRound,
    }
}

/// By scale, from units to billions.
#[derive(Clone, Copy, Debug)]
pub struct Checks {
    /// The log odds, less those of the best.
    pub odds: [f32; 4],
    /// Whether the prose or earnings per share speak for it.
    is_borne_out: [bool; 4],
}

impl Checks {
    /// `None` if there are no `amounts`.
    pub fn of<'a>(
        draft: &Draft,
        amounts: impl Iterator<Item = &'a Entry> + Clone,
        around: &Surroundings,
    ) -> Option<Self> {
        /// A table with so many figures is the size of a statement.
        const LARGE: usize = 30;
        let figures = amounts.clone().map(|entry| entry.figure);
        let (largest, count) = (figures.clone().max_by(|a, b| size(a).total_cmp(&size(b)))?, figures.clone().count());
        let support = around.quoted().support(figures.clone().take(MAX_QUOTED));
        let by_earnings = |(gap, count)| Some(exponent_by_cover(count, around.cover_shares()?)? - gap);
        let earnings = shares_over_money(draft).and_then(by_earnings);
        let is_round = count >= MIN_ROUND_FIGURES && figures.clone().all(|figure| figure.digits % 1000 == 0);
        // Under "dollars in thousands" the prose may be in thousands too.
        let written_out =
            if around.may_scale_prose(draft) { Feature::WrittenOutUnderNote } else { Feature::WrittenOut };
        let none = CHECKED_SCALE.score();
        let candidates = EXPONENTS.map(|exponent| {
            let size = size(&largest) * power_of_ten(exponent.into());
            let over_quoted = around.quoted().largest.map_or(0, |quoted| 1 + magnitude(size / quoted, -7, 4));
            let from_prose = none.flag(Feature::Quoted, true) * support.worded[thousands(exponent)].min(MAX_SUPPORT)
                + none.flag(written_out, exponent == 0) * support.written_out.min(MAX_SUPPORT);
            let score = from_prose
                .flag(Feature::EarningsAndCover, earnings == Some(exponent))
                .value(Feature::Size, magnitude(size, 2, 13))
                .value(Feature::SizeOverQuoted, 2 * over_quoted + usize::from(count >= LARGE))
                .value(Feature::Digits, 4 * magnitude(largest.value().abs(), 1, 8) + thousands(exponent))
                .value(Feature::Decimals, 4 * usize::from(largest.decimals).min(2) + thousands(exponent))
                .flag(Feature::ScaledRound, is_round && exponent > 0);
            (score, 0)
        });
        for entry in lessons(amounts) {
            model::teach_ranking(draft.place(entry), &candidates, |truth, at| truth.exponent == EXPONENTS[at]);
        }
        let odds = candidates.map(|(score, _)| score.odds(0));
        let best = odds.into_iter().fold(f32::MIN, f32::max);
        let is_borne_out = EXPONENTS.map(|at| earnings == Some(at) || support.worded[thousands(at)] >= MIN_SUPPORT);
        Some(Self { odds: odds.map(|odds| (odds - best).max(-MAX_LAG)), is_borne_out })
    }

    /// In training, makes examples of the amounts whose scale is stated.
    pub fn learn_from_stated(draft: &Draft, around: &Surroundings) {
        let is_stated = |entry: &&Entry| entry.scale_is_stated && Some(entry.exponent) == draft.scale;
        let amounts = draft.entries.iter().filter(|entry| entry.unit == Unit::Money && entry.figure.digits != 0);
        Self::of(draft, amounts.filter(is_stated), around);
    }

    /// The scale that they vouch for.
    pub fn verdict(self) -> Option<i8> {
        let rivals = self.odds.iter().filter(|odds| **odds > -MIN_LEAD).count();
        let best = self.odds.iter().position(|odds| *odds == 0.0).filter(|_| rivals == 1)?;
        // Size alone scales nothing: 12,345 may be dollars, in a document that shows no sign of thousands.
        Some(EXPONENTS[best]).filter(|_| best == 0 || self.is_borne_out[best])
    }
}

fn size(figure: &Figure) -> f64 {
    figure.value().abs()
}
