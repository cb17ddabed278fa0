//! Decides what each figure counts: money, shares, an amount per share, a percentage or something else.
//!
//! What the page plainly states is taken as stated. A fitted model weighs the rest.

mod features;
mod shape;
mod subject;

use features::{Column, Features, Row};
use shape::Shape;
use subject::Subject;

use super::draft::{Draft, Entry, Unit};
use crate::english::figure::{Figure, Suffix};
use crate::english::phrase::cues::DUE;
use crate::model::{self, Choice, Truth};

/// The model's classes, in order.
const UNITS: [Unit; 5] = [Unit::Money, Unit::Shares, Unit::PerShare, Unit::Percent, Unit::Plain];
/// A life or term, in years or months, is shorter than this.
const MAX_TERM: f64 = 100.0;

pub fn assign(draft: &mut Draft) {
    let (outline, shape) = (draft.outline, Shape::of(draft));
    let mut features = Features::new(outline, &shape);
    for (line, row) in outline.lines.iter().zip(&draft.rows).filter(|(_, row)| !row.entries.is_empty()) {
        let mut of_row = features.row(line, &draft.entries[row.entries.clone()]);
        for at in row.entries.clone() {
            let entry = &draft.entries[at];
            let (figure, column) = (entry.figure, entry.column());
            let stated = stated_unit(figure, &of_row, features.column(column));
            let (unit, margin) = stated.map(|unit| (unit, f32::INFINITY)).unwrap_or_else(|| {
                let (score, allowed) =
                    (features.score(&mut of_row, entry), |class: usize| can_be(figure, UNITS[class]));
                // No tagged table lists ages or exhibits, so the model would take any bare number for one of these.
                let (of_shares, of_percent) = (features.speaks_of_shares(), features.speaks_of_percent(&of_row, entry));
                let allowed = |class: usize| match UNITS[class] {
                    Unit::Shares => allowed(class) && of_shares,
                    Unit::Percent => allowed(class) && of_percent,
                    _ => allowed(class),
                };
                if model::is_training() && !figure.dash {
                    score.teach_of(draft.place(entry), allowed, |truth, class| UNITS[class] == tagged_unit(truth));
                }
                let Choice { best, margin } = score.best_of(allowed);
                (UNITS[best], margin)
            });
            features.pass(entry);
            (draft.entries[at].unit, draft.entries[at].basis.unit_margin) = (unit, margin);
        }
    }
}

/// The unit that a figure's signs or labels leave in no doubt. Filers seldom tag terms, volumes or columns of
/// percentages, so the model could not learn those.
fn stated_unit(figure: Figure, row: &Row, column: &Column) -> Option<Unit> {
    match figure.suffix {
        Some(Suffix::Percent | Suffix::BasisPoints) => return Some(Unit::Percent),
        Some(Suffix::Cents) => return Some(Unit::PerShare),
        Some(Suffix::Times) => return Some(Unit::Plain),
        Some(Suffix::Power(_)) | None => {}
    }
    let (is_bare, shape) = (figure.currency.is_none(), column.shape);
    let is_short = || figure.value().abs() < MAX_TERM;
    match (row.subject(), column.subject) {
        (Subject::Nothing | Subject::Money, Subject::Nothing | Subject::Money)
            if shape.has_currency && (figure.decimals == 0 || figure.decimals == 1 && !shape.has_percent) =>
        {
            Some(Unit::Money)
        }
        (_, Subject::Percent) if shape.is_clean() => Some(Unit::Percent),
        (Subject::PerThing, _) if shape.starts_with_percent && shape.is_clean() => Some(Unit::Percent),
        (Subject::PerThing, _) if row.has_currency || figure.decimals >= 2 && shape.has_currency => Some(Unit::Money),
        (_, Subject::PerThing) if shape.has_currency => Some(Unit::Money),
        _ if !is_bare && figure.decimals >= 2 && !figure.grouped && column.has_whole_amounts => Some(Unit::PerShare),
        _ if !is_bare => None,
        (Subject::PerThing, Subject::Nothing) if !shape.starts_with_percent => Some(Unit::Plain),
        (_, Subject::Term | Subject::Things | Subject::PerThing) if !shape.has_currency => Some(Unit::Plain),
        _ if figure.is_year() && column.cues.any(DUE) && !shape.has_currency => Some(Unit::Plain),
        (Subject::Term, _) if !row.has_currency && is_short() => Some(Unit::Plain),
        (Subject::Things, Subject::Nothing) if !row.has_currency && !shape.starts_with_percent => Some(Unit::Plain),
        (Subject::Nothing | Subject::Money | Subject::Percent, _) if shape.starts_with_percent && shape.is_clean() => {
            Some(Unit::Percent)
        }
        _ => None,
    }
}

fn can_be(figure: Figure, unit: Unit) -> bool {
    match unit {
        Unit::Money => true,
        Unit::PerShare => figure.suffix.is_none(),
        Unit::Shares | Unit::Plain => figure.currency.is_none(),
        Unit::Percent => figure.currency.is_none() && !figure.grouped && figure.suffix.is_none(),
    }
}

fn tagged_unit(truth: &Truth) -> Unit {
    match truth.measure() {
        _ if truth.exponent == -2 => Unit::Percent,
        "money" => Unit::Money,
        "shares" => Unit::Shares,
        "per_share" => Unit::PerShare,
        _ => Unit::Plain,
    }
}

/// Figures that add up count the same thing, whatever their labels suggest.
pub fn follow_sums(draft: &mut Draft) {
    for row in draft.rows.iter().rev() {
        let Some(total) = row.summed_into.map(|line| draft.rows[line].entries.clone()) else { continue };
        let (earlier, totals) = draft.entries[..total.end].split_at_mut(total.start);
        let addends = earlier[row.entries.clone()].iter_mut();
        for addend in addends.filter(|entry| entry.adds_up && entry.figure.suffix.is_none()) {
            let Ok(at) = totals.binary_search_by_key(&addend.column(), Entry::column) else { continue };
            let total = &totals[at];
            if total.adds_up && total.unit != addend.unit && can_be(addend.figure, total.unit) {
                (addend.unit, addend.basis.unit_margin) = (total.unit, total.basis.unit_margin);
            }
        }
    }
}
