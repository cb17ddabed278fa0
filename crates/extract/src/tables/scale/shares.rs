//! The scale of the shares in a table whose notes don't settle it.

use super::choice::{Known, Source, apply, choose, commonest, largest_open, named, open, strength};
use super::earnings::{exponent_by_cover, shares_over_money};
use super::surroundings::{Reach, Surroundings};
use crate::english::figure::power_of_ten;
use crate::english::phrase::cues::{AWARD, BALANCE, BASIC, SHARE_COUNT};
use crate::model::model;
use crate::tables::draft::{Draft, Unit};
use crate::tables::repeated_figures::RepeatedFigures;

model! {
    /// Ranks the scales that a table's shares may have. Each feature is a measure, with one weight.
    static SHARE_SCALE: "share_scale", classes ["candidate"];
    enum Feature {
        /// The table's own "in thousands" names it, or a standing note that speaks of shares or of all figures.
        OwnNote, NoteOnShares, NoteOnAll,
        /// It is the scale of the table's money, or of the shares in most of the document's tables.
        AsMoney, Usual,
        SameFiguresStated, SameFiguresChecked,
        /// By how many powers of ten the largest count would pass the cover's, or, by role, fall short of it.
        OverCover, UnderCover,
        /// The same for what is many shares, and, by role, few.
        OverMany, UnderFew,
        Scaled, ScaledFractions,
    }
}

/// Few companies have more shares.
const MANY_SHARES: f64 = 3e9;
/// A company that scales its tables has more shares than this, and more awards than a hundredth of it.
const FEW_SHARES: f64 = 3e6;
/// A count that is off by more powers of ten is no less likely for that.
const MAX_MISS: f64 = 3.0;

/// What a table's shares are.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// All the company's, as in a statement of income or of equity.
    Capital,
    Awards,
    Other,
}

/// One table's shares.
#[derive(Clone, Copy)]
struct Shares {
    largest: f64,
    role: Role,
    /// Whether the cover can speak for it. A small count in a table with no scale is more likely some part of the whole.
    may_be_all: bool,
    by_earnings: Option<i8>,
}

pub fn assign(drafts: &mut [Draft], around: &Surroundings, repeated: &RepeatedFigures) {
    let tables: Vec<Option<Shares>> = drafts.iter().map(Shares::of).collect();
    if tables.iter().all(Option::is_none) {
        return;
    }
    let know = |(draft, shares): (&Draft, &Option<Shares>)| {
        let stated = draft.entries.iter().find(|entry| entry.unit == Unit::Shares && entry.scale_is_stated);
        Known { stated: stated.map(|entry| entry.exponent), checked: shares.and_then(|shares| shares.verdict(around)) }
    };
    let known: Vec<Known> = drafts.iter().zip(&tables).map(know).collect();
    let usual = commonest(known.iter().filter_map(|known| known.checked.or(known.stated)));
    let first = drafts[0].outline.grid.id;
    for (draft, shares) in drafts.iter_mut().zip(tables) {
        if let Some(shares) = shares {
            shares.decide(draft, usual, |table| known[(table - first) as usize], around, repeated);
        }
    }
}

impl Shares {
    fn of(draft: &Draft) -> Option<Self> {
        let largest = largest_open(draft, Unit::Shares)?;
        let mut labels = open(draft, Unit::Shares).map(|entry| &draft.line_of(entry).phrase);
        let lists_awards = draft.outline.lines.iter().any(|line| line.phrase.first.any(AWARD));
        let role = match labels.any(|label| label.first.any(BALANCE) || label.has(BASIC | SHARE_COUNT)) {
            _ if lists_awards => Role::Awards,
            true => Role::Capital,
            false => Role::Other,
        };
        let by_earnings = shares_over_money(draft).and_then(|(gap, _)| Some(draft.scale? + gap));
        let may_be_all = draft.scale.is_some_and(|exponent| exponent > 0) || largest >= FEW_SHARES;
        Some(Shares {
            largest,
            role,
            may_be_all,
            by_earnings: by_earnings.filter(|exponent| (0..=9).contains(exponent)),
        })
    }

    /// The scale that earnings per share or the cover vouch for.
    fn verdict(self, around: &Surroundings) -> Option<i8> {
        let cover = || around.cover_shares().filter(|_| self.role == Role::Capital);
        self.by_earnings.or_else(|| exponent_by_cover(self.largest, cover()?).filter(|_| self.may_be_all))
    }

    fn decide(
        self,
        draft: &mut Draft,
        usual: Option<i8>,
        known: impl Fn(u32) -> Known,
        around: &Surroundings,
        repeated: &RepeatedFigures,
    ) {
        let own = |source: Source| {
            let entry = open(draft, Unit::Shares).find(|entry| entry.basis.scale_source == source as u8);
            entry.map(|entry| entry.exponent)
        };
        let (own_note, own_exception) = (own(Source::GeneralNote), own(Source::Exception));
        // Income over earnings per share is the count itself, however large. To overrule "except share data" it
        // needs the cover's word too, as the note may as well be wrong about the money.
        let by_cover = || exponent_by_cover(self.largest, around.cover_shares()?);
        let settled = match self.by_earnings {
            Some(exponent) if own_note == Some(exponent) => Some((exponent, Source::GeneralNote)),
            Some(exponent) if own_exception.is_none() || by_cover() == Some(exponent) => {
                Some((exponent, Source::Check))
            }
            _ => own_exception.zip(Some(Source::Exception)),
        };
        if let Some((exponent, source)) = settled {
            return apply(draft, Unit::Shares, exponent, source, f32::INFINITY);
        }
        let standing = around.note_for(draft).filter(|(_, reach)| *reach != Reach::Later).map(|(note, _)| note.scale);
        let note = around.note_over(draft).or(standing).filter(|_| own_note.is_none()).unwrap_or_default();
        let on_all = note.general.filter(|_| note.shares.is_none());
        let same_stated = repeated.scale(draft, Unit::Shares, |_, stated| stated);
        let same_checked = repeated.scale(draft, Unit::Shares, |table, _| known(table).checked);
        let has_fractions = open(draft, Unit::Shares).all(|entry| entry.figure.decimals == 1);
        let money = draft.scale.filter(|exponent| *exponent > 0);
        let (is_capital, none) = (self.role == Role::Capital, SHARE_SCALE.score());

        let score = |exponent: i8| {
            let measure = |feature: Feature, amount: f32| none.flag(feature, true) * amount;
            let by_role = |feature: Feature, amount: f32| none.value(feature, self.role as usize) * amount;
            let excess = |ratio: f64| ratio.log10().clamp(0.0, MAX_MISS) as f32;
            // Other counts are about a hundredth of the company's.
            let size = self.largest * power_of_ten(exponent.into());
            let as_capital = if is_capital { size } else { 100.0 * size };
            let measures = measure(Feature::SameFiguresStated, strength(same_stated, exponent))
                + measure(Feature::SameFiguresChecked, strength(same_checked, exponent))
                + measure(Feature::OverCover, around.cover_shares().map_or(0.0, |cover| excess(size / cover)))
                + by_role(Feature::UnderCover, around.cover_shares().map_or(0.0, |cover| excess(cover / as_capital)))
                + measure(Feature::OverMany, excess(as_capital / MANY_SHARES))
                + by_role(Feature::UnderFew, excess(FEW_SHARES / as_capital));
            measures
                .flag(Feature::OwnNote, own_note == Some(exponent))
                .flag(Feature::NoteOnShares, note.shares == Some(exponent))
                .flag(Feature::NoteOnAll, on_all == Some(exponent))
                .flag(Feature::AsMoney, money == Some(exponent))
                .flag(Feature::Usual, usual == Some(exponent))
                .flag(Feature::Scaled, exponent > 0)
                .flag(Feature::ScaledFractions, has_fractions && exponent > 0)
        };
        let suggestions = [
            (own_note, Source::GeneralNote),
            (named(same_stated), Source::SameFigures),
            (named(same_checked), Source::SameFigures),
            (note.shares.or(on_all), Source::StandingNote),
            (money.filter(|_| self.role != Role::Other), Source::OtherColumn),
            (usual.filter(|exponent| *exponent > 0 && self.role != Role::Other), Source::OtherTables),
        ];
        choose(draft, Unit::Shares, &suggestions, score);
    }
}
