//! Projected statements against the SEC's own rendering of them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::evidence::Evidence;
use super::renderings::{self, Rendered, Statement};
use super::tally::{Tally, dated, mismatch};
use crate::audit::measures::Measure;
use crate::rows::{Cell, Confidence, Date, Format, Table};
use crate::xbrl::xml;

/// A rendering scales each unit on its own, and says so only in prose.
const SCALES: [f64; 4] = [1.0, 1e3, 1e6, 1e9];
/// Half of the last digit, with room for binary rounding.
const ROUNDING: f64 = 0.51;
/// Cells of one concept are compared pair by pair, so a statement with more of them is not measured.
const MOST_CELLS_OF_CONCEPT: usize = 2000;

type Values<'a> = FxHashMap<&'a str, Vec<(Option<Date>, f64)>>;

pub fn check(evidence: &Evidence, tally: &mut Tally) {
    let filing = evidence.filing;
    if filing.documents.iter().all(|document| document.format != Format::Linkbase) {
        return;
    }
    let statements = renderings::statements(&evidence.submission.documents);
    let mut values = Values::default();
    for fact in filing.facts.iter().filter(|_| !statements.is_empty()) {
        values.entry(xml::local(&fact.concept)).or_default().extend(fact.value.map(|value| (fact.period_end, value)));
    }
    let tables: FxHashMap<&str, &Table> =
        filing.tables.iter().filter_map(|table| Some((table.role.as_deref()?, table))).collect();
    let cells: FxHashMap<u32, &[Cell]> =
        filing.cells.chunk_by(|a, b| a.table_id == b.table_id).map(|cells| (cells[0].table_id, cells)).collect();
    for mut statement in statements {
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        statement.cells.iter().for_each(|cell| *counts.entry(&cell.concept).or_default() += 1);
        if counts.values().any(|count| *count > MOST_CELLS_OF_CONCEPT) {
            tally.unusable(statement.document, format!("it has over {MOST_CELLS_OF_CONCEPT} cells of one concept"));
            continue;
        }
        undate_opening_balances(&mut statement.cells, &values);
        let table = tables.get(statement.role.as_str());
        let all = table.and_then(|table| cells.get(&table.table_id)).copied().unwrap_or_default();
        let projected: Vec<&Cell> = all.iter().filter(|cell| cell.value.is_some()).collect();
        compare(&statement, &projected, table.is_some_and(|table| table.confidence == Confidence::High), tally);
        compare_order(&statement, &projected, tally);
    }
}

impl Rendered {
    /// Whether it is `value` as rendered: the same column, sign and digits, at any scale.
    fn shows(&self, end: Option<Date>, value: f64) -> bool {
        let scales = if self.number == 0.0 { &SCALES[..1] } else { &SCALES };
        let is_shown = |scale: &f64| (value / scale - self.number).abs() <= self.step * ROUNDING;
        (self.end.is_none() || self.end == end) && scales.iter().any(is_shown)
    }
}

/// An opening balance is rendered under its column's closing date. It is known by having no fact of that date.
fn undate_opening_balances(cells: &mut [Rendered], values: &Values) {
    for cell in cells {
        let mut facts = values.get(cell.concept.as_str()).into_iter().flatten();
        if !facts.any(|&(end, value)| cell.shows(end, value) || cell.shows(end, -value)) {
            cell.end = None;
        }
    }
}

fn concept(cell: &Cell) -> &str {
    xml::local(cell.concept.as_deref().unwrap_or_default())
}

fn compare(statement: &Statement, projected: &[&Cell], is_high: bool, tally: &mut Tally) {
    let mut unmatched: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    let mut order: Vec<usize> = (0..statement.cells.len()).collect();
    // A cell with no date would match in any column, so it is tried last.
    order.sort_by_key(|&at| statement.cells[at].end.is_none());
    order.into_iter().for_each(|at| unmatched.entry(&statement.cells[at].concept).or_default().push(at));
    let mut is_matched = vec![false; statement.cells.len()];
    let mut extra = Vec::new();
    for cell in projected {
        let value = cell.value.unwrap_or_default();
        let rendered = unmatched.entry(concept(cell)).or_default();
        match rendered.iter().position(|&at| statement.cells[at].shows(cell.period_end, value)) {
            Some(place) => is_matched[rendered.remove(place)] = true,
            None => extra.push(*cell),
        }
    }
    let title = statement.role.rsplit('/').next().unwrap_or_default();
    let as_rendered = |cell: &Rendered| dated(cell.number, None, cell.end);
    for (cell, is_matched) in statement.cells.iter().zip(is_matched) {
        tally.count(Measure::StatementRecall, is_matched, || {
            let place = Some((statement.document, cell.span));
            mismatch(&format!("{} in {title}", cell.concept), Some(as_rendered(cell)), None, place)
        });
    }
    for measure in [Measure::StatementPrecision].into_iter().chain(is_high.then_some(Measure::StatementPrecisionHigh)) {
        tally.add(measure, projected.len() - extra.len(), projected.len());
        for cell in &extra {
            let mut left = unmatched[concept(cell)].iter().map(|&at| &statement.cells[at]);
            let expected =
                left.find(|rendered| rendered.end.is_none() || rendered.end == cell.period_end).map(as_rendered);
            let actual = cell.value.map(|value| dated(value, cell.period_start, cell.period_end));
            let subject = format!("{} in {title}", concept(cell));
            tally.miss(measure, mismatch(&subject, expected, actual, cell.document.zip(cell.span)));
        }
    }
}

/// Each concept counts where it first appears.
fn compare_order(statement: &Statement, projected: &[&Cell], tally: &mut Tally) {
    let places: FxHashMap<&str, usize> =
        projected.iter().enumerate().rev().map(|(at, cell)| (concept(cell), at)).collect();
    let mut seen = FxHashSet::default();
    let firsts = statement.cells.iter().map(|cell| cell.concept.as_str()).filter(|concept| seen.insert(*concept));
    let places: Vec<usize> = firsts.filter_map(|concept| places.get(concept).copied()).collect();
    for pair in places.windows(2) {
        let (upper, lower) = (projected[pair[0]], projected[pair[1]]);
        tally.count(Measure::StatementRowOrder, pair[0] < pair[1], || {
            let [expected, actual] = ["below", "above"].map(|side| Some(format!("{side} {}", concept(upper))));
            mismatch(concept(lower), expected, actual, lower.document.zip(lower.span))
        });
    }
}
