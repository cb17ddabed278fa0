//! Tables read from layout alone, against the tags or the instance that was hidden.

use rustc_hash::FxHashMap;

use super::blind::{Blinded, Figure};
use super::evidence::Evidence;
use super::tally::{Tally, close, dated, mismatch, near};
use crate::audit::measures::Measure;
use crate::audit::rows::Mismatch;
use crate::rows::{Cell, Confidence, Fact, Filing, Method, Origin};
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

/// The printed cells that hold a number, in the order of their places.
struct Cells<'a>(Vec<(u32, Span, &'a Cell)>);

impl<'a> Cells<'a> {
    fn of(filing: &'a Filing) -> Self {
        let is_printed = |cell: &Cell| filing.tables[cell.table_id as usize].method != Method::Linkbase;
        let numeric = filing.cells.iter().filter(|cell| cell.value.is_some() && is_printed(cell));
        let mut cells: Vec<_> = numeric.filter_map(|cell| Some((cell.document?, cell.span?, cell))).collect();
        cells.sort_by_key(|(document, span, _)| (*document, span.start));
        Self(cells)
    }

    fn at(&self, (document, span): (u32, Span)) -> Option<&'a Cell> {
        let before = self.0.partition_point(|cell| (cell.0, cell.1.start) <= (document, span.start));
        self.0[..before].last().filter(|cell| cell.0 == document && cell.1.contains(span)).map(|cell| cell.2)
    }
}

fn against_tags(evidence: &Evidence, blinded: &Blinded, tally: &mut Tally) {
    let (without_tags, with_tags) = (Cells::of(&blinded.filing), Cells::of(evidence.filing));
    let printed = &evidence.facts.printed;
    for (page, (_, body)) in evidence.pages() {
        let document = page.sequence;
        for &Figure { element, digits, negative } in blinded.figures.get(&document).into_iter().flatten() {
            let Ok(at) = printed.binary_search_by_key(&(document, element), |it| (it.document, it.offset)) else {
                continue;
            };
            let Some(magnitude) = printed[at].value.map(f64::abs) else { continue };
            let fact = &evidence.facts.facts[printed[at].fact_id as usize];
            let tagged = Tagged { fact, magnitude, negative, place: (document, body.offsets.span(digits)) };
            tagged.judge(without_tags.at(tagged.place), tally);
            // Only a tag earns `high`, so that level is judged on the rows that `run` writes.
            if let Some(cell) = with_tags.at(tagged.place).filter(|cell| cell.confidence == Confidence::High) {
                tally.count(Measure::LayoutHigh, tagged.is_in(cell), || tagged.miss(Some(cell)));
            }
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
    /// The parenthesis may sit in the cell before, so only a sign in the figure's own cell is held against it.
    fn is_value_of(&self, cell: &Cell) -> bool {
        cell.value.is_some_and(|it| close(it.abs(), self.magnitude, SAME_NUMBER) && (it <= 0.0 || !self.negative))
    }

    fn is_in(&self, cell: &Cell) -> bool {
        self.is_value_of(cell) && same_period(self.fact, cell)
    }

    fn miss(&self, cell: Option<&Cell>) -> Mismatch {
        let shown = if self.negative { -self.magnitude } else { self.magnitude };
        let subject = cell.and_then(|cell| cell.row_label.as_deref()).unwrap_or(&self.fact.concept);
        let expected = dated(shown, self.fact.period_start, self.fact.period_end);
        mismatch(subject, Some(expected), cell.and_then(as_read), Some(self.place))
    }

    fn judge(&self, cell: Option<&Cell>, tally: &mut Tally) {
        let (is_right, miss) = (cell.is_some_and(|cell| self.is_in(cell)), || self.miss(cell));
        tally.count(Measure::LayoutFound, cell.is_some(), miss);
        tally.count(Measure::LayoutValue, cell.is_some_and(|cell| self.is_value_of(cell)), miss);
        tally.count(Measure::Layout, is_right, miss);
        let Some(cell) = cell else { return };
        tally.score(cell.confidence_score.unwrap_or_default(), is_right);
        let level = if cell.confidence == Confidence::Low { Measure::LayoutLow } else { Measure::LayoutMedium };
        tally.count(level, is_right, miss);
        self.judge_unit(cell, tally);
    }

    fn judge_unit(&self, cell: &Cell, tally: &mut Tally) {
        let units = [self.fact.unit.as_deref(), cell.unit.as_deref()];
        let [expected, actual] = units.map(|unit| Unit::of(unit.unwrap_or_default()));
        let miss = || {
            let [expected, actual] = units.map(|unit| unit.map(String::from));
            Mismatch { expected, actual, ..self.miss(Some(cell)) }
        };
        let is_alike =
            (expected.currency.is_some(), expected.has_shares) == (actual.currency.is_some(), actual.has_shares);
        tally.count(Measure::LayoutUnit, is_alike, miss);
        if let Some((expected, actual)) = expected.currency.zip(actual.currency) {
            tally.count(Measure::LayoutCurrency, expected == actual, miss);
        }
    }
}

/// What a page can tell of a unit. Ratios, barrels and stores have neither part; an amount per share has both.
struct Unit<'a> {
    currency: Option<&'a str>,
    has_shares: bool,
}

impl<'a> Unit<'a> {
    fn of(unit: &'a str) -> Self {
        let is_code = |code: &&str| code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_uppercase());
        Self { currency: unit.split('/').next().filter(is_code), has_shares: unit.ends_with("shares") }
    }
}

/// An instant has no start, and so never equals a duration.
fn same_period(fact: &Fact, cell: &Cell) -> bool {
    let are_instants = fact.period_start.is_none() && cell.period_start.is_none();
    near(fact.period_end, cell.period_end) && (are_instants || near(fact.period_start, cell.period_start))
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
