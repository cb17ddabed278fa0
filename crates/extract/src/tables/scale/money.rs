//! The scale of the money in a table that states none.

use rustc_hash::FxHashMap;

use super::checks::{Checks, MIN_LEAD};
use super::choice::{Known, Source, choose, commonest, largest_open, named, open, state, strength, thousands};
use super::surroundings::{Reach, Surroundings};
use crate::english::currency::Currency;
use crate::english::figure::power_of_ten;
use crate::english::statement_title;
use crate::model::{self, model};
use crate::tables::draft::{Draft, Unit};
use crate::tables::repeated_figures::RepeatedFigures;

/// A table with fewer figures is no statement, whatever its caption mentions.
const STATEMENT_FIGURES: usize = 12;
/// An amount that is more powers of ten than this over all others is no less likely for that.
const MAX_EXCESS: f64 = 3.0;

model! {
    /// Ranks the scales that a table's money may have. Each feature is a measure, with one weight.
    static MONEY_SCALE: "money_scale", classes ["candidate"];
    enum Feature {
        /// The log odds that the checks give: here, and on average in this part's tables that state no scale.
        Checks, ChecksInPart,
        /// The same figures in a table that states this scale, or that the checks vouch for.
        SameFiguresStated, SameFiguresChecked,
        /// A standing note that names it.
        NoteInPart, NoteElsewhere,
        /// The nearest tables in this part that state a scale name it, counted for less with distance.
        Neighbours,
        /// It is the commonest stated scale, counted by the share of tables that state one.
        Usual,
        /// By how many powers of ten the largest amount would pass the largest with a stated scale.
        Excess,
        /// It is not units. A statement that is scaled nearly always says so.
        Scaled, ScaledStatement, ScaledUnsigned,
    }
}

/// What all the tables of a document say together.
struct Habits {
    known: Vec<Known>,
    /// The tables that state a scale, in order.
    stating: Vec<usize>,
    usual: Option<i8>,
    /// The share of the tables of money that state a scale.
    scaled_share: f32,
    largest_stated: Option<f64>,
    /// The sum of the checks in each part, and their number.
    by_part: FxHashMap<usize, ([f32; 4], f32)>,
}

pub fn assign(drafts: &mut [Draft], around: &Surroundings, repeated: &RepeatedFigures) {
    if drafts.iter().any(|draft| open(draft, Unit::Money).next().is_some()) {
        around.compare_prose_with(drafts);
    }
    if model::is_training() {
        drafts.iter().for_each(|draft| Checks::learn_from_stated(draft, around));
    }
    let checks: Vec<_> = drafts.iter().map(|draft| Checks::of(draft, open(draft, Unit::Money), around)).collect();
    if checks.iter().all(Option::is_none) {
        return;
    }
    let habits = Habits::of(drafts, &checks, around);
    for (at, checks) in checks.into_iter().enumerate() {
        if let Some(checks) = checks {
            habits.decide(drafts, at, checks, around, repeated);
        }
    }
}

impl Habits {
    fn of(drafts: &[Draft], checks: &[Option<Checks>], around: &Surroundings) -> Self {
        let know = |(draft, checks): (&Draft, &Option<Checks>)| Known {
            stated: draft.scale,
            checked: checks.and_then(Checks::verdict),
        };
        let known: Vec<Known> = drafts.iter().zip(checks).map(know).collect();
        let stating: Vec<usize> = (0..drafts.len()).filter(|at| known[*at].stated.is_some()).collect();
        let scales = || known.iter().filter_map(|known| known.stated).filter(|exponent| *exponent > 0);
        let shows_money = |draft: &&Draft| draft.entries.iter().any(|entry| entry.figure.currency.is_some());
        let silent = drafts.iter().filter(|draft| draft.scale.is_none_or(|exponent| exponent == 0));
        let amounts = stating.iter().flat_map(|at| &drafts[*at].entries).filter(|entry| entry.unit == Unit::Money);
        let largest = amounts.map(|entry| entry.figure.scaled(entry.exponent.into()).abs()).reduce(f64::max);
        let mut by_part = FxHashMap::<_, ([f32; 4], f32)>::default();
        for (draft, checks) in drafts.iter().zip(checks).filter_map(|(draft, checks)| Some((draft, (*checks)?))) {
            let (sum, count) = by_part.entry(around.part_of(draft)).or_default();
            (*sum, *count) = (std::array::from_fn(|at| sum[at] + checks.odds[at]), *count + 1.0);
        }
        Habits {
            usual: commonest(scales()),
            scaled_share: scales().count() as f32 / (scales().count() + silent.filter(shows_money).count() + 1) as f32,
            largest_stated: largest.filter(|largest| *largest > 0.0),
            by_part,
            known,
            stating,
        }
    }

    fn decide(
        &self,
        drafts: &mut [Draft],
        at: usize,
        checks: Checks,
        around: &Surroundings,
        repeated: &RepeatedFigures,
    ) {
        let (draft, part) = (&drafts[at], around.part_of(&drafts[at]));
        let Some(largest) = largest_open(draft, Unit::Money) else { return };
        let neighbour = |other: &usize| {
            let nearness = (other.abs_diff(at).max(1) as f32).sqrt().recip();
            Some((self.known[*other].stated?, nearness)).filter(|_| around.part_of(&drafts[*other]) == part)
        };
        let (above, below) = self.stating.split_at(self.stating.partition_point(|other| *other <= at));
        let (before, after) = (above.last().and_then(neighbour), below.first().and_then(neighbour));
        let standing = around.note_for(draft);
        let note = standing.and_then(|(note, _)| note.scale.for_money());
        let is_in_part = standing.is_some_and(|(_, reach)| reach == Reach::SamePart);
        // The model knows the size of amounts in dollars only, and trillions of yen are ordinary.
        let sign = open(draft, Unit::Money).find_map(|entry| entry.figure.currency);
        let is_notes_own = |sign| !Currency::is_dollar(sign) && standing.is_some_and(|it| it.0.currency == Some(sign));
        if let Some(exponent) = note.filter(|_| is_in_part && sign.is_some_and(is_notes_own)) {
            return state(&mut drafts[at], Unit::Money, exponent, Source::StandingNote);
        }
        let first = drafts[0].outline.grid.id;
        let known = |table: u32| self.known[(table - first) as usize];
        let same_stated = repeated.scale(draft, Unit::Money, |_, stated| stated);
        let same_checked = repeated.scale(draft, Unit::Money, |table, _| known(table).checked);
        let (in_part, count_in_part) = self.by_part[&part];
        let is_unsigned = open(draft, Unit::Money).all(|entry| entry.figure.currency.is_none());
        let is_statement = draft.entries.len() >= STATEMENT_FIGURES
            && draft.outline.caption.headings.iter().any(|line| statement_title::names_one_statement(line));

        let none = MONEY_SCALE.score();
        let score = |exponent: i8| {
            let measure = |feature: Feature, amount: f32| none.flag(feature, true) * amount;
            let over_stated = |stated: f64| (largest * power_of_ten(exponent.into()) / stated).log10();
            let excess = self.largest_stated.map_or(0.0, over_stated).clamp(0.0, MAX_EXCESS);
            let measures = measure(Feature::Checks, checks.odds[thousands(exponent)])
                + measure(Feature::ChecksInPart, in_part[thousands(exponent)] / count_in_part)
                + measure(Feature::SameFiguresStated, strength(same_stated, exponent))
                + measure(Feature::SameFiguresChecked, strength(same_checked, exponent))
                + measure(Feature::Neighbours, strength(before, exponent) + strength(after, exponent))
                + measure(Feature::Usual, strength(self.usual.zip(Some(self.scaled_share)), exponent))
                + measure(Feature::Excess, excess as f32);
            measures
                .flag(if is_in_part { Feature::NoteInPart } else { Feature::NoteElsewhere }, note == Some(exponent))
                .flag(Feature::Scaled, exponent > 0)
                .flag(Feature::ScaledStatement, exponent > 0 && is_statement)
                .flag(Feature::ScaledUnsigned, exponent > 0 && is_unsigned)
        };
        // Figures with no sign may be ages or counts of stores, so what other tables do is not theirs.
        let adds_up = open(draft, Unit::Money).any(|entry| entry.adds_up && entry.figure.grouped);
        let suggestions = [
            (note.filter(|_| is_in_part && (!is_unsigned || adds_up)), Source::StandingNote),
            (named(same_stated), Source::SameFigures),
            (self.known[at].checked, Source::Check),
            (named(same_checked), Source::SameFigures),
            (note.filter(|_| !is_unsigned), Source::StandingNote),
            (named(before).filter(|_| !is_unsigned), Source::OtherTables),
            (named(after).filter(|_| !is_unsigned), Source::OtherTables),
            (self.usual.filter(|_| !is_unsigned), Source::OtherTables),
        ];
        // Few reports teach the model a stray note, so it can't be trusted with one: a statement that is scaled says
        // so, and takes no scale from elsewhere that its own figures speak against.
        let is_refuted = |exponent: &i8| is_statement && checks.odds[thousands(*exponent)] < checks.odds[0] - MIN_LEAD;
        let suggestions = suggestions.map(|(exponent, source)| (exponent.filter(|it| !is_refuted(it)), source));
        choose(&mut drafts[at], Unit::Money, &suggestions, score);
    }
}
