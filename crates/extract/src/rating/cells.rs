//! A cell's `confidence` and `confidence_score`: first by itself, and then within its table.

use crate::rows::{Cell, Confidence};

/// A figure that is read from layout is `medium` from this score on.
pub(super) const MEDIUM_SCORE: f64 = 0.90;
/// The share of tagged figures that the page prints too, measured beside classic instances, where the two are typed
/// apart: 4,328 of 4,333.
const TAGGED_SCORE: f64 = 0.998;
/// Of two figures that contradict each other, either may be the right one.
const DISPUTED_SCORE: f64 = 0.5;
/// Scores are written to three decimals, which is all that the fit can tell apart. No reading is certain.
const STEPS: f64 = 1000.0;

/// Where a cell's value comes from.
#[derive(Clone, Copy, Debug)]
pub enum Reading {
    Tagged,
    /// A tag that the page, or another tag, contradicts.
    Disputed,
    /// The layout, with the chance that value and period are right.
    Layout(f32),
}

pub(super) fn rounded(score: f64) -> f64 {
    // A cast is far cheaper than `round`, and a score is never negative.
    f64::from(((score * STEPS + 0.5) as u32).min(STEPS as u32 - 1)) / STEPS
}

fn of_layout(score: f64) -> Confidence {
    if score >= MEDIUM_SCORE { Confidence::Medium } else { Confidence::Low }
}

/// Rates a cell by itself. What is found later about its table can only lower this.
#[inline]
pub fn rate_cell(cell: &mut Cell, reading: Reading) {
    let score;
    (cell.confidence, score) = match reading {
        Reading::Tagged => (Confidence::High, TAGGED_SCORE),
        Reading::Disputed => (Confidence::Low, DISPUTED_SCORE),
        Reading::Layout(chance) => {
            let score = rounded(chance.into());
            (of_layout(score), score)
        }
    };
    cell.confidence_score = cell.value.map(|_| score);
}

/// Multiplies the cells' scores by `factor`, and returns their mean, or `None` where no cell holds a figure.
pub(super) fn scale_scores(cells: &mut [Cell], factor: f64) -> Option<f64> {
    let (mut sum, mut count) = (0.0, 0u32);
    for score in cells.iter_mut().filter_map(|cell| cell.confidence_score.as_mut()) {
        if factor < 1.0 {
            *score = rounded(*score * factor);
        }
        (sum, count) = (sum + *score, count + 1);
    }
    (count > 0).then(|| rounded(sum / f64::from(count)))
}

/// A cell that holds no figure has its table's confidence, and so has a dash among tagged figures.
/// Where the table `is_doubted` as a whole, no cell is surer than it.
pub(super) fn settle(cell: &mut Cell, table: Confidence, is_doubted: bool) {
    let is_sure_blank = table == Confidence::High && cell.value == Some(0.0) && cell.confidence == Confidence::Medium;
    if is_sure_blank || (cell.value.is_none() && cell.fact_id.is_none()) {
        cell.confidence = table;
    } else if is_doubted {
        cell.confidence = cell.confidence.min(table);
    }
}
