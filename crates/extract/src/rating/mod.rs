//! Turns the evidence that the stages found into the `confidence`, `confidence_score` and `reasons` of rows.
//!
//! Each cell is rated by itself as it is written. A table's score is the mean of its cells'.

mod basis;
mod cells;
mod reasons;

pub use basis::{Basis, Repeats};
use cells::MEDIUM_SCORE;
pub use cells::{Reading, rate_cell};
pub use reasons::{Reason, Reasons};
use rustc_hash::FxHashSet;

use crate::rows::{Cell, CompactString, Confidence, Financial, Method, Table};

/// The share of printed rows, and of figures, that must resolve to facts for `high`. Users are promised this number.
const HIGH_COVERAGE: f64 = 0.95;
/// Multiplies the scores of a projection with any reason for doubt. Beside classic instances, the page prints 316 of
/// 321 such figures.
const DOUBTED_PROJECTION: f64 = 0.982;
/// Multiplies the scores of a table that fails a check. It is set and not fitted, so that none reaches `medium`:
/// the failure proves a figure misread or misprinted, and tags repeat a misprint.
const FAILED_CHECK: f64 = 0.85;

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

/// Fills in a table's rating and the counts behind it, and settles its cells'. `disputed` are the facts whose tags
/// contradict the page.
pub fn rate(table: &mut Table, cells: &mut [Cell], evidence: &Evidence, disputed: &FxHashSet<u32>) {
    if !disputed.is_empty() {
        let is_disputed = |cell: &&mut Cell| cell.fact_id.is_some_and(|id| disputed.contains(&id));
        cells.iter_mut().filter(is_disputed).for_each(|cell| rate_cell(cell, Reading::Disputed));
    }
    let (fails, is_projected) = (!evidence.reasons.among(FAILED_CHECKS).is_empty(), table.method == Method::Linkbase);
    let mut mean_score = |factor: f64| cells::scale_scores(cells, if fails { FAILED_CHECK } else { factor });
    let reasons;
    if is_projected {
        (table.confidence, reasons) = of_projection(evidence);
        table.confidence_score = mean_score(if reasons.is_empty() { 1.0 } else { DOUBTED_PROJECTION }).unwrap_or(0.0);
    } else {
        table.confidence_score = mean_score(1.0).unwrap_or(0.0);
        (table.confidence, reasons) = of_printed(evidence, table.confidence_score);
    }
    cells.iter_mut().for_each(|cell| cells::settle(cell, table.confidence, fails || is_projected));
    // That a table is unreadable says why it has no figures.
    let name = |reason: Reason| evidence.unreadable.filter(|_| reason == Reason::NoFigures).unwrap_or(reason.as_str());
    table.reasons = reasons.iter().map(name).map(CompactString::const_new).collect();
    (table.checks_passed, table.checks_failed) = (evidence.checks_passed, evidence.checks_failed);
    table.row_match_rate = evidence.coverage.and_then(Coverage::row_rate);
    table.cell_resolved_rate = evidence.coverage.map(Coverage::cell_rate);
    table.untagged_cell_count = evidence.coverage.map(|coverage| coverage.untagged);
}

/// No metric is surer than its table, and none is sure whose tag contradicts the page.
pub fn rate_metric(row: &mut Financial, tables: &[Table], disputed: &FxHashSet<u32>) {
    if row.fact_id.is_some_and(|id| disputed.contains(&id)) {
        row.confidence = Confidence::Low;
    } else if let Some(id) = row.table_id {
        row.confidence = row.confidence.min(tables[id as usize].confidence);
    }
}

fn of_projection(&Evidence { mut reasons, coverage, .. }: &Evidence) -> (Confidence, Reasons) {
    coverage.iter().flat_map(|coverage| coverage.shortfalls().iter()).for_each(|reason| reasons.set(reason, true));
    let is_sound = reasons.iter().all(|reason| coverage.is_some() && MADE_UP_BY_THE_PAGE.contains(&reason));
    (if is_sound { Confidence::High } else { Confidence::Low }, reasons)
}

fn of_printed(&Evidence { mut reasons, coverage, .. }: &Evidence, score: f64) -> (Confidence, Reasons) {
    let failures = reasons.among(FAILED_CHECKS);
    if reasons.has(Reason::NoFigures) {
        reasons = reasons.among(&[Reason::NoFigures]);
    }
    let is_medium = score >= MEDIUM_SCORE && failures.is_empty() && reasons.among(UNKNOWNS).is_empty();
    let from_layout = if is_medium { Confidence::Medium } else { Confidence::Low };
    let Some(coverage) = coverage else {
        reasons.set(Reason::Untagged, is_medium);
        return (from_layout, reasons);
    };
    if coverage.shortfalls().is_empty() {
        return (if failures.is_empty() { Confidence::High } else { Confidence::Low }, failures);
    }
    reasons.set(Reason::PartlyTagged, true);
    (from_layout, reasons)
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
        let mut cell = Cell { value: Some(1.0), ..Cell::default() };
        rate_cell(&mut cell, Reading::Tagged);
        rate(&mut table, &mut [cell], &evidence, &FxHashSet::default());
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
