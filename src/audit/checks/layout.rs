//! Tables read from layout alone, against the tags or the instance that was hidden.

use rustc_hash::FxHashMap;

use super::blind::{Blinded, Figure};
use super::evidence::Evidence;
use super::tally::{Tally, close, dated, mismatch, near};
use crate::audit::measures::Measure;
use crate::rows::{Cell, Confidence, Fact, Filing, Origin};
use crate::span::Span;

/// Allows only for the rounding of floating point.
const SAME_NUMBER: f64 = 1e-9;
/// An instance doesn't say where a fact is printed, so its digits must. Fewer than these would match by chance.
const FEWEST_DIGITS: usize = 4;
/// A table counts as tagged if this share of such figures have a fact's digits.
const TAGGED_SHARE: f64 = 0.5;
/// Digits that so many facts share identify none of them.
const MOST_CANDIDATES: usize = 20;

pub fn check(evidence: &Evidence, blinded: &Blinded, tally: &mut Tally) {
    against_tags(evidence, blinded, tally);
    against_instance(&evidence.facts.facts, &blinded.filing, tally);
}

fn against_tags(evidence: &Evidence, blinded: &Blinded, tally: &mut Tally) {
    let numeric = blinded.filing.cells.iter().filter(|cell| cell.value.is_some());
    let mut cells: Vec<(u32, Span, &Cell)> =
        numeric.filter_map(|cell| Some((cell.document?, cell.span?, cell))).collect();
    cells.sort_by_key(|(document, span, _)| (*document, span.start));
    let printed = &evidence.facts.printed;
    for (page, (_, body)) in evidence.pages() {
        let document = page.sequence;
        for &Figure { element, digits, negative } in blinded.figures.get(&document).into_iter().flatten() {
            let Ok(at) = printed.binary_search_by_key(&(document, element), |it| (it.document, it.offset)) else {
                continue;
            };
            let Some(magnitude) = printed[at].value.map(f64::abs) else { continue };
            let span = body.offsets.span(digits);
            let before = cells.partition_point(|cell| (cell.0, cell.1.start) <= (document, span.start));
            let cell = cells[..before].last().filter(|cell| cell.0 == document && cell.1.contains(span));
            let fact = &evidence.facts.facts[printed[at].fact_id as usize];
            let tagged = Tagged { fact, magnitude, negative, place: (document, span) };
            tagged.judge(cell.map(|it| it.2), &blinded.filing, tally);
        }
    }
}

struct Tagged<'a> {
    fact: &'a Fact,
    magnitude: f64,
    negative: bool,
    place: (u32, Span),
}

impl Tagged<'_> {
    fn judge(&self, cell: Option<&Cell>, filing: &Filing, tally: &mut Tally) {
        // The parenthesis may sit in the cell before, so only a sign in the figure's own cell is held against it.
        let has_value =
            |value: f64| close(value.abs(), self.magnitude, SAME_NUMBER) && (value <= 0.0 || !self.negative);
        let right_value = cell.and_then(|cell| cell.value).is_some_and(has_value);
        let is_right = right_value && cell.is_some_and(|cell| same_period(self.fact, cell));
        let miss = || {
            let shown = if self.negative { -self.magnitude } else { self.magnitude };
            let subject = cell.and_then(|cell| cell.row_label.as_deref()).unwrap_or(&self.fact.concept);
            let expected = dated(shown, self.fact.period_start, self.fact.period_end);
            mismatch(subject, Some(expected), cell.and_then(as_read), Some(self.place))
        };
        tally.count(Measure::LayoutFound, cell.is_some(), miss);
        tally.count(Measure::LayoutValue, right_value, miss);
        tally.count(Measure::Layout, is_right, miss);
        if let Some(table) = cell.map(|cell| &filing.tables[cell.table_id as usize]) {
            tally.score(table.confidence_score, is_right);
            if table.confidence == Confidence::Medium {
                tally.count(Measure::LayoutMedium, is_right, miss);
            }
        }
    }
}

/// A balance may stand in a column that is headed by a period.
fn same_period(fact: &Fact, cell: &Cell) -> bool {
    near(fact.period_end, cell.period_end)
        && (fact.period_start.is_none() || near(fact.period_start, cell.period_start))
}

fn as_read(cell: &Cell) -> Option<String> {
    Some(dated(cell.value?, cell.period_start, cell.period_end))
}

/// The digits that stay the same at any scale.
fn significant(text: &str) -> Option<String> {
    let digits: String = text.chars().filter(char::is_ascii_digit).collect();
    Some(digits.trim_matches('0')).filter(|digits| digits.len() >= FEWEST_DIGITS).map(String::from)
}

fn against_instance(facts: &[Fact], filing: &Filing, tally: &mut Tally) {
    let mut by_digits: FxHashMap<String, Vec<&Fact>> = FxHashMap::default();
    for fact in facts.iter().filter(|fact| fact.origin == Origin::Instance && fact.value.is_some()) {
        if let Some(digits) = fact.text.as_deref().and_then(significant) {
            by_digits.entry(digits).or_default().push(fact);
        }
    }
    by_digits.retain(|_, facts| facts.len() <= MOST_CANDIDATES);
    if by_digits.is_empty() {
        return;
    }
    for cells in filing.cells.chunk_by(|a, b| a.table_id == b.table_id) {
        let figures: Vec<_> =
            cells.iter().filter_map(|cell| Some((cell, cell.value?, significant(&cell.text)?))).collect();
        let known: Vec<_> =
            figures.iter().filter_map(|(cell, value, digits)| Some((*cell, *value, by_digits.get(digits)?))).collect();
        if known.len() < 2 || (known.len() as f64) < TAGGED_SHARE * figures.len() as f64 {
            continue;
        }
        for (cell, value, candidates) in known {
            let has_value = |fact: &Fact| fact.value.is_some_and(|filed| close(filed.abs(), value.abs(), SAME_NUMBER));
            let is_right = candidates.iter().any(|fact| has_value(fact) && same_period(fact, cell));
            tally.count(Measure::LayoutInstance, is_right, || {
                let fact = candidates.iter().find(|fact| same_period(fact, cell)).unwrap_or(&candidates[0]);
                let expected = fact.value.map(|filed| dated(filed.copysign(value), fact.period_start, fact.period_end));
                let subject = cell.row_label.as_deref().unwrap_or(&fact.concept);
                mismatch(subject, expected, as_read(cell), cell.document.zip(cell.span))
            });
        }
    }
}
