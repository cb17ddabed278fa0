//! Chooses among the scales that the evidence suggests, and applies the choice to a table.

use smallvec::SmallVec;

use crate::model::{self, Choice, Score};
use crate::rating::Reason;
use crate::tables::draft::{Draft, Entry, Unit};

pub const EXPONENTS: [i8; 4] = [0, 3, 6, 9];
/// A scale that is less than nine times as likely as the next is a guess.
const MIN_MARGIN: f32 = 2.2;
/// A table's scale is one decision, so a large table teaches it no more often than this.
const MAX_LESSONS: usize = 4;

/// What decided a figure's scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// Its own form or unit: "$3.2 million", a percentage.
    Figure,
    Row,
    Column,
    Caption,
    OtherColumn,
    /// "In thousands", for shares that stand beside money.
    GeneralNote,
    /// "Except share data".
    Exception,
    Tags,
    /// A running header, or another note that only short lines part from the table.
    PageHeader,
    StandingNote,
    /// The prose, the cover, or earnings per share.
    Check,
    SameFigures,
    OtherTables,
    Nothing,
}

/// What is known of one table's scale before any model is asked.
#[derive(Clone, Copy, Debug, Default)]
pub struct Known {
    /// By its notes or its tags.
    pub stated: Option<i8>,
    /// By the prose, the cover or earnings per share.
    pub checked: Option<i8>,
}

/// Gives the open figures a scale that is as good as stated.
pub fn state(draft: &mut Draft, unit: Unit, exponent: i8, source: Source) {
    if open(draft, unit).next().is_some() {
        apply(draft, unit, exponent, source, f32::INFINITY);
        draft.entries.iter_mut().for_each(|entry| entry.scale_is_stated |= entry.unit == unit);
    }
}

/// The figures of one unit whose scale is yet to be found.
pub fn open<'a>(draft: &'a Draft, unit: Unit) -> impl Iterator<Item = &'a Entry> + Clone {
    draft.entries.iter().filter(move |entry| entry.lacks_scale(unit))
}

/// The largest of them, as printed.
pub fn largest_open(draft: &Draft, unit: Unit) -> Option<f64> {
    open(draft, unit).map(|entry| entry.figure.value().abs()).reduce(f64::max)
}

/// Ranks units and each scale that something suggests, and applies the best. Of several suggestions that agree, the
/// first is named as the source.
pub fn choose<F: model::Features>(
    draft: &mut Draft,
    unit: Unit,
    suggestions: &[(Option<i8>, Source)],
    score: impl Fn(i8) -> Score<F, 1>,
) {
    let source = |exponent: i8| suggestions.iter().find(|(suggested, _)| *suggested == Some(exponent));
    let exponents: SmallVec<[i8; 4]> = EXPONENTS.into_iter().filter(|&at| at == 0 || source(at).is_some()).collect();
    let candidates: SmallVec<[_; 4]> = exponents.iter().map(|&exponent| (score(exponent), 0)).collect();
    for entry in lessons(open(draft, unit)) {
        model::teach_ranking(draft.place(entry), &candidates, |truth, at| truth.exponent == exponents[at]);
    }
    let Choice { best, margin } = model::rank(&candidates);
    apply(draft, unit, exponents[best], source(exponents[best]).map_or(Source::Nothing, |found| found.1), margin);
}

/// In training, a few of the figures that one decision covers. Otherwise none.
pub fn lessons<'a>(entries: impl Iterator<Item = &'a Entry> + Clone) -> impl Iterator<Item = &'a Entry> {
    let count = if model::is_training() { entries.clone().count() } else { 0 };
    entries.take(count).step_by(count.div_ceil(MAX_LESSONS).max(1))
}

pub fn apply(draft: &mut Draft, unit: Unit, exponent: i8, source: Source, margin: f32) {
    for entry in draft.entries.iter_mut().filter(|entry| entry.unit == unit && !entry.scale_is_stated) {
        (entry.exponent, entry.basis.scale_source, entry.basis.scale_margin) = (exponent, source as u8, margin);
    }
    let reason = match source {
        _ if margin < MIN_MARGIN && unit == Unit::Money => Some(Reason::ScaleUnknown),
        _ if margin < MIN_MARGIN => Some(Reason::ShareScaleUnstated),
        Source::GeneralNote | Source::Exception | Source::PageHeader => None,
        Source::Nothing | Source::Check if exponent == 0 => Some(Reason::ScaleUnstated),
        Source::StandingNote | Source::Check => Some(Reason::ScaleFromDocument),
        _ => Some(Reason::ScaleFromOtherTables),
    };
    reason.into_iter().for_each(|reason| draft.evidence.reasons.set(reason, true));
    if unit == Unit::Money {
        draft.scale = draft.scale.or(Some(exponent));
    }
}

pub fn commonest(exponents: impl Iterator<Item = i8>) -> Option<i8> {
    let mut counts = [0; EXPONENTS.len()];
    exponents.for_each(|exponent| counts[thousands(exponent)] += 1);
    EXPONENTS.into_iter().filter(|at| counts[thousands(*at)] > 0).max_by_key(|at| counts[thousands(*at)])
}

/// 0 for units, and up to 3 for billions.
pub fn thousands(exponent: i8) -> usize {
    (exponent / 3).clamp(0, 3) as usize
}

/// The power of ten of a number, counted from `least` and stopping at `most`.
pub fn magnitude(number: f64, least: i32, most: i32) -> usize {
    ((number.log10().round() as i32).clamp(least, most) - least) as usize
}

/// A scale that some evidence names, with the strength of that evidence.
pub type Evidence = Option<(i8, f32)>;

pub fn named(evidence: Evidence) -> Option<i8> {
    evidence.map(|(exponent, _)| exponent)
}

/// How strongly the evidence speaks for one scale.
pub fn strength(evidence: Evidence, exponent: i8) -> f32 {
    evidence.filter(|(named, _)| *named == exponent).map_or(0.0, |(_, strength)| strength)
}
