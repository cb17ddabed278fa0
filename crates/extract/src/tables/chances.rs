//! The chance that a figure which was read from layout has the right value and period.

use smallvec::SmallVec;

use super::draft::{Draft, Entry, Unit};
use super::periods::Source;
use crate::context::outline::{ColumnHeader, Line};
use crate::english::phrase::DatePhrase;
use crate::model::{Score, Truth, model};
use crate::period::Period;
use crate::rating::{Reason, Repeats};

model! {
    /// A figure with a wrong value counts as that, whatever its period.
    static CONFIDENCE: "confidence", classes ["right", "wrong_period", "wrong_value"];
    enum Feature {
        TableReason(Reason), Figures, Columns, SumsThatHold, CaptionCues, CaptionDate, HeaderBlocks,
        /// The share of the table's figures whose period or scale was a close call.
        ClosePeriods, CloseScales,
        /// The share of its repeated figures that other tables read otherwise.
        Disagreements,
        HeaderDate,
        LabelDate, LabelWords, IsSum,
        /// Its length, and whether the page states it.
        PeriodKind, PeriodMargin, PeriodSource(Source),
        /// Its unit, whether it is scaled, and whether the page states that.
        ScaleKind, UnitMargin, ScaleMargin, ScaleSource,
        AddsUp, Repeated(Repeats),
    }
}

type Part = Score<Feature, 3>;

/// At lower log odds, a choice is wrong one time in eight or more.
const CLOSE_MARGIN: f32 = 2.0;
/// Greater margins are all as good as certain.
const MAX_MARGIN: f32 = 10.0;

/// Scores the figures of one table. The parts for its columns and rows are built when a figure first needs them.
pub struct Chances<'a> {
    draft: &'a Draft<'a>,
    table: Option<Part>,
    /// By column, each with the block of headers that it is for.
    columns: SmallVec<[Option<(usize, Part)>; 16]>,
    row: Option<(usize, Part)>,
}

impl<'a> Chances<'a> {
    pub fn new(draft: &'a Draft<'a>) -> Self {
        Self { draft, table: None, columns: SmallVec::new(), row: None }
    }

    pub fn of(&mut self, entry: &Entry) -> f32 {
        let (draft, line) = (self.draft, self.draft.line_of(entry));
        if entry.period.is_none() {
            return 0.0;
        }
        let row = match self.row {
            Some((at, row)) if at == entry.line() => row,
            _ => {
                let table = *self.table.get_or_insert_with(|| of_table(draft));
                self.columns.resize(draft.width(), None);
                self.row.insert((entry.line(), table + of_row(line, draft.rows[entry.line()].is_sum))).1
            }
        };
        let column = match &mut self.columns[entry.column()] {
            Some((block, column)) if *block == line.block => *column,
            other => other.insert((line.block, of_column(draft.header_of(entry)))).1,
        };
        let score = with_figure(row + column, entry);
        score.teach(draft.place(entry), |truth, class| class == outcome(entry, truth));
        // A zero is right at any scale.
        let wrong_value = if entry.figure.digits == 0 { 0.0 } else { (score.odds(2) - score.odds(0)).exp() };
        // Too few reports are in doubt about their scale to teach the model, so the choice's own odds are a limit.
        let other_scale = if entry.figure.digits == 0 { 0.0 } else { (-entry.basis.scale_margin).exp() };
        1.0 / (1.0 + (score.odds(1) - score.odds(0)).exp() + wrong_value.max(other_scale))
    }
}

fn outcome(entry: &Entry, truth: &Truth) -> usize {
    match truth.has_value(entry.figure.scaled(entry.exponent.into())) {
        true => usize::from(!truth.has_period(entry.period)),
        false => 2,
    }
}

/// How much a text says about time: a bit each for a year, a day and a length.
fn dating(when: &DatePhrase) -> usize {
    usize::from(when.has_year()) + 2 * usize::from(when.has_day()) + 4 * usize::from(when.length.is_some())
}

fn of_table(draft: &Draft) -> Part {
    let (outline, entries) = (draft.outline, &draft.entries);
    let (mut close_periods, mut close_scales) = (0, 0);
    let (mut repeated, mut disagreeing) = (0, 0);
    for Entry { basis, .. } in entries {
        repeated += usize::from(basis.repeats > Repeats::Nowhere);
        disagreeing += usize::from(basis.repeats > Repeats::Agree);
        close_periods += usize::from(basis.period_margin < CLOSE_MARGIN);
        close_scales += usize::from(basis.scale_margin.min(basis.unit_margin) < CLOSE_MARGIN);
    }
    let reasons = draft.evidence.reasons.iter();
    reasons
        .fold(CONFIDENCE.score(), |score, reason| score.value(Feature::TableReason, reason as usize))
        .size(Feature::Figures, entries.len())
        .size(Feature::Columns, draft.width())
        .size(Feature::SumsThatHold, draft.evidence.checks_passed as usize)
        .size(Feature::HeaderBlocks, outline.blocks.len())
        .cues(Feature::CaptionCues, outline.caption.cues)
        .value(Feature::CaptionDate, dating(&outline.caption.dated.when))
        .share(Feature::ClosePeriods, close_periods, entries.len())
        .share(Feature::CloseScales, close_scales, entries.len())
        .share(Feature::Disagreements, disagreeing, repeated)
}

fn of_column(header: &ColumnHeader) -> Part {
    CONFIDENCE.score().value(Feature::HeaderDate, dating(&header.phrase.when))
}

fn of_row(line: &Line, is_sum: bool) -> Part {
    CONFIDENCE
        .score()
        .value(Feature::LabelDate, dating(&line.phrase.when))
        .size(Feature::LabelWords, line.phrase.word_count.into())
        .flag(Feature::IsSum, is_sum)
}

fn with_figure(score: Part, entry: &Entry) -> Part {
    let basis = entry.basis;
    let margin = |margin: f32| if margin.is_finite() { 1 + margin.min(MAX_MARGIN) as usize } else { 0 };
    let lasts = usize::from(matches!(entry.period, Some(Period { start: Some(_), .. })));
    let is_scaled = entry.exponent > 0 && matches!(entry.unit, Unit::Money | Unit::Shares);
    let scale_kind = 4 * entry.unit as usize + 2 * usize::from(is_scaled) + usize::from(entry.scale_is_stated);
    score
        .value(Feature::PeriodKind, 2 * lasts + usize::from(entry.period_is_stated))
        .value(Feature::PeriodMargin, margin(basis.period_margin))
        .value(Feature::PeriodSource, basis.period_source.into())
        .value(Feature::ScaleKind, scale_kind)
        .value(Feature::UnitMargin, margin(basis.unit_margin))
        .value(Feature::ScaleMargin, margin(basis.scale_margin))
        .value(Feature::ScaleSource, basis.scale_source.into())
        .value(Feature::Repeated, basis.repeats as usize)
        .flag(Feature::AddsUp, entry.adds_up)
}
