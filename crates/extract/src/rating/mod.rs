//! Turns the evidence that the stages found about a table into its `confidence`, `confidence_score` and `reasons`.
//!
//! A printed table is scored by a logistic model over its reasons, which `scripts/fit_confidence.py` fits.

mod basis;
mod reasons;
mod weights;

pub use basis::{Basis, Repeats};
pub use reasons::{Reason, Reasons};
use weights::{BIAS, WEIGHTS};

use crate::rows::{CompactString, Confidence, Method, Table};

/// The share of printed rows, and of figures, that must resolve to facts for `high`. Users are promised this number.
const HIGH_COVERAGE: f64 = 0.95;
/// A printed table is `medium` only if the model expects nine of its ten figures to be right.
const MEDIUM_SCORE: f64 = 0.90;
/// The share of projected figures that the page prints, measured beside classic instances, where the two are typed
/// apart: with no reason for doubt (4,328 of 4,333), and with one (316 of 321).
const SOUND_PROJECTION_SCORE: f64 = 0.998;
const DOUBTED_PROJECTION_SCORE: f64 = 0.98;

/// Any of these makes a table `low`, whatever its tags.
const FAILED_CHECKS: &[Reason] = &[Reason::SumFails, Reason::Unbalanced, Reason::NetIncomeDiffers];
/// Any of these makes a table that is read from layout `low`, whatever its score.
const UNKNOWNS: &[Reason] =
    &[Reason::NoFigures, Reason::ScaleUnknown, Reason::PeriodUnknown, Reason::SomePeriodsUnknown];
/// These linkbases only check a projection. Where they are missing, the printed page can check it in their place.
const MADE_UP_BY_THE_PAGE: &[Reason] = &[Reason::NoCalculationLinkbase, Reason::NoDefinitionLinkbase];

/// What is known for and against one table.
#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence {
    pub reasons: Reasons,
    pub checks_passed: u32,
    pub checks_failed: u32,
    /// `None` for a printed table with no tags, and for a projection with no printed table.
    pub coverage: Option<Coverage>,
    /// Why its columns could not be found.
    pub unreadable: Option<&'static str>,
}

/// How much of what is printed resolves to facts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Coverage {
    rows: u32,
    whole_rows: u32,
    figures: u32,
    resolved: u32,
    /// The unresolved figures that have no tag.
    pub untagged: u32,
    /// Whether figures were matched by their digits, which say nothing of rows.
    pub is_by_digits: bool,
}

impl Evidence {
    /// Counts a sum or an identity.
    pub fn check(&mut self, holds: bool, failure: Reason) {
        *(if holds { &mut self.checks_passed } else { &mut self.checks_failed }) += 1;
        self.reasons.set(failure, !holds);
    }
}

impl Coverage {
    pub fn add_row(&mut self, figures: u32, unresolved: u32) {
        self.rows += u32::from(figures > 0);
        self.whole_rows += u32::from(figures > 0 && unresolved == 0);
        self.figures += figures;
        self.resolved += figures - unresolved;
    }

    /// Adds that of a further page.
    pub fn and(mut self, page: Self) -> Self {
        self.rows += page.rows;
        self.whole_rows += page.whole_rows;
        self.figures += page.figures;
        self.resolved += page.resolved;
        self.untagged += page.untagged;
        self
    }

    fn row_rate(self) -> Option<f64> {
        (!self.is_by_digits).then(|| f64::from(self.whole_rows) / f64::from(self.rows))
    }

    fn cell_rate(self) -> f64 {
        f64::from(self.resolved) / f64::from(self.figures)
    }

    fn shortfalls(self) -> Reasons {
        let mut reasons = Reasons::default();
        reasons.set(Reason::RowsUnmatched, self.row_rate().is_some_and(|rate| rate < HIGH_COVERAGE));
        reasons.set(Reason::CellsUnresolved, self.cell_rate() < HIGH_COVERAGE);
        reasons
    }
}

/// Fills in a table's rating, and the counts behind it.
pub fn rate(table: &mut Table, evidence: &Evidence) {
    let reasons;
    (table.confidence, table.confidence_score, reasons) = match table.method {
        Method::Linkbase => of_projection(evidence),
        Method::Html | Method::Text => of_printed(evidence),
    };
    // That a table is unreadable says why it has no figures.
    let name = |reason: Reason| evidence.unreadable.filter(|_| reason == Reason::NoFigures).unwrap_or(reason.as_str());
    table.reasons = reasons.iter().map(name).map(CompactString::const_new).collect();
    (table.checks_passed, table.checks_failed) = (evidence.checks_passed, evidence.checks_failed);
    table.row_match_rate = evidence.coverage.and_then(Coverage::row_rate);
    table.cell_resolved_rate = evidence.coverage.map(Coverage::cell_rate);
    table.untagged_cell_count = evidence.coverage.map(|coverage| coverage.untagged);
}

fn of_projection(&Evidence { mut reasons, coverage, .. }: &Evidence) -> (Confidence, f64, Reasons) {
    coverage.iter().flat_map(|coverage| coverage.shortfalls().iter()).for_each(|reason| reasons.set(reason, true));
    let is_sound = reasons.iter().all(|reason| coverage.is_some() && MADE_UP_BY_THE_PAGE.contains(&reason));
    let score = if reasons.is_empty() { SOUND_PROJECTION_SCORE } else { DOUBTED_PROJECTION_SCORE };
    (if is_sound { Confidence::High } else { Confidence::Low }, score, reasons)
}

fn of_printed(&Evidence { mut reasons, coverage, .. }: &Evidence) -> (Confidence, f64, Reasons) {
    let odds: f64 = WEIGHTS.iter().filter(|(reason, _)| reasons.has(*reason)).map(|(_, weight)| weight).sum();
    let mut score = 1.0 / (1.0 + (-BIAS - odds).exp());
    let failures = reasons.among(FAILED_CHECKS);
    if reasons.has(Reason::NoFigures) {
        (score, reasons) = (0.0, reasons.among(&[Reason::NoFigures]));
    }
    let is_medium = score >= MEDIUM_SCORE && failures.is_empty() && reasons.among(UNKNOWNS).is_empty();
    let from_layout = if is_medium { Confidence::Medium } else { Confidence::Low };
    let Some(coverage) = coverage else {
        reasons.set(Reason::Untagged, is_medium);
        return (from_layout, score, reasons);
    };
    // Tagged figures are taken to be right, and the others are as likely to be as their layout makes them.
    score = coverage.cell_rate() + (1.0 - coverage.cell_rate()) * score;
    if coverage.shortfalls().is_empty() {
        return (if failures.is_empty() { Confidence::High } else { Confidence::Low }, score, failures);
    }
    reasons.set(Reason::PartlyTagged, true);
    (from_layout, score, reasons)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Rates a table of a hundred rows with one figure each, of which so many have no fact.
    fn rated(method: Method, unresolved: Option<u32>, failure: Option<Reason>) -> (Confidence, String) {
        let mut evidence = Evidence::default();
        for (row, unresolved) in (0..100).filter_map(|row| Some((row, unresolved?))) {
            evidence.coverage.get_or_insert_default().add_row(1, u32::from(row < unresolved));
        }
        failure.into_iter().for_each(|failure| evidence.check(false, failure));
        let mut table = Table { method, ..Table::default() };
        rate(&mut table, &evidence);
        (table.confidence, table.reasons.join(" "))
    }

    #[test]
    fn high_takes_95_percent_whether_printed_or_projected() {
        for method in [Method::Html, Method::Linkbase] {
            assert_eq!(rated(method, Some(5), None), (Confidence::High, "".into()));
        }
        assert_eq!(rated(Method::Html, Some(6), None), (Confidence::Medium, "partly_tagged".into()));
        assert_eq!(rated(Method::Linkbase, Some(6), None), (Confidence::Low, "rows_unmatched cells_unresolved".into()));
    }

    #[test]
    fn a_failed_check_makes_any_table_low_and_is_its_reason() {
        for &method in Method::ALL {
            for &failure in FAILED_CHECKS {
                for unresolved in [None, Some(0)] {
                    assert_eq!(rated(method, unresolved, Some(failure)), (Confidence::Low, failure.as_str().into()));
                }
            }
        }
    }
}
