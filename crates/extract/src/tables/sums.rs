//! Finds the rows that are sums of the rows above them, and the columns in which such a sum fails.
//!
//! The page doesn't say which rows a total takes in, so a sum is first proved in some column. It fails only where
//! the same rows should add up in another column, and no other reading of that column explains the gap.

use smallvec::SmallVec;

use super::draft::{Draft, Entry, Unit};
use crate::document::grid::MAX_COLUMNS;
use crate::english::figure::power_of_ten;
use crate::english::phrase::cues::*;
use crate::rating::Reason;

/// No total has more addends.
const MAX_ADDENDS: usize = 60;
/// A difference that no label announces has no more terms.
const MAX_UNMARKED_TERMS: usize = 3;
/// Sums are looked for in this many of a total's columns, and then checked in all.
const PROBED_COLUMNS: usize = 3;
/// The digits of a total that could not be a sum by chance: when exact, when rounded, and with nothing else to go by.
const EXACT_PROOF: u64 = 10;
const ROUNDED_PROOF: u64 = 200;
const LONE_PROOF: u64 = 1000;

/// How the rows above a total combine.
#[derive(Clone, Copy, PartialEq)]
enum Formula {
    Sum,
    /// The first, less the others.
    Difference,
    /// All added, but for the last, which is taken away.
    LessLast,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Holds,
    /// It holds, but with one addend, or with figures too small to prove anything.
    Trivial,
    Fails,
}

/// The printed numbers by line and column, with 0 for a blank.
struct Matrix {
    values: Vec<f64>,
    width: usize,
    /// A bit for each column that has a negative number.
    has_negatives: u128,
}

const _: () = assert!(MAX_COLUMNS <= u128::BITS as usize);

pub fn check(draft: &mut Draft) {
    let matrix = Matrix::of(draft);
    // The rows that no total has taken in yet, and all rows that are not totals.
    let (mut open, mut plain) = (SmallVec::<[usize; 64]>::new(), SmallVec::<[usize; 64]>::new());
    for at in 0..draft.rows.len() {
        if draft.rows[at].entries.is_empty() {
            continue;
        }
        if let Some((count, formula)) = find(draft, &matrix, at, &open) {
            record(draft, &matrix, at, &open[open.len() - count..], formula);
            open.truncate(open.len() - count);
        } else if plain.len() > open.len()
            && is_marked(draft, at)
            && let Some((count, formula)) = find(draft, &matrix, at, &plain)
        {
            record(draft, &matrix, at, &plain[plain.len() - count..], formula);
        } else {
            if draft.outline.lines[at].phrase.first.any(TOTAL) && open.len() >= 2 {
                record_unproven(draft, &matrix, at, &open, open.len() == plain.len());
            }
            plain.push(at);
        }
        open.push(at);
    }
}

impl Matrix {
    fn of(draft: &Draft) -> Matrix {
        let width = draft.width();
        let mut values = vec![0.0; draft.rows.len() * width];
        let mut has_negatives = 0;
        for entry in &draft.entries {
            has_negatives |= u128::from(entry.figure.negative) << entry.column();
            values[entry.line() * width + entry.column()] = entry.figure.value();
        }
        Matrix { values, width, has_negatives }
    }

    fn at(&self, line: usize, total: &Entry) -> f64 {
        self.values[line * self.width + total.column()]
    }

    /// The result of the addends in the total's column, and how many of them are filled.
    fn result(&self, total: &Entry, addends: &[usize], formula: Formula) -> (f64, usize) {
        let values = addends.iter().map(|line| self.at(*line, total));
        let (sum, filled) =
            values.fold((0.0, 0), |(sum, filled), value| (sum + value, filled + usize::from(value != 0.0)));
        (combine(formula, sum, self.at(addends[0], total), self.at(addends[addends.len() - 1], total)), filled)
    }

    fn test(&self, total: &Entry, addends: &[usize], formula: Formula) -> Outcome {
        let (result, filled) = self.result(total, addends, formula);
        judge(total, result, filled)
    }

    /// Whether the sum would hold with one row more or less, one sign turned, or another run of rows.
    fn can_explain(&self, total: &Entry, addends: &[usize], formula: Formula) -> bool {
        let (result, filled) = self.result(total, addends, formula);
        let holds = |result: f64| judge(total, result, filled + 1) != Outcome::Fails;
        let mut run = 0.0;
        let above = (0..total.line()).rev().take(2 * MAX_ADDENDS).map(|line| self.at(line, total));
        filled < 2
            || above.into_iter().any(|value| {
                run += value;
                holds(run) || [1.0, -1.0, -2.0, 2.0].iter().any(|times| holds(result + times * value))
            })
    }
}

fn combine(formula: Formula, sum: f64, first: f64, last: f64) -> f64 {
    match formula {
        Formula::Sum => sum,
        Formula::Difference => 2.0 * first - sum,
        Formula::LessLast => sum - 2.0 * last,
    }
}

/// Each printed figure may be off by half of its last digit.
fn judge(total: &Entry, result: f64, addends: usize) -> Outcome {
    let gap = (result - total.figure.value()).abs() * power_of_ten(total.figure.decimals.into());
    if gap > 0.5 * (addends + 1) as f64 + 1e-3 {
        Outcome::Fails
    } else if addends < 2 || total.figure.digits < if gap < 0.01 { EXACT_PROOF } else { ROUNDED_PROOF } {
        Outcome::Trivial
    } else {
        Outcome::Holds
    }
}

/// Whether the row's label, or the lack of one, announces a total.
fn is_marked(draft: &Draft, at: usize) -> bool {
    let line = &draft.outline.lines[at];
    line.phrase.has(TOTAL | RESULT | BALANCE | CLOSING)
        || line.phrase.first.any(NET)
        || (line.label.is_none() && draft.outline.labelled)
}

fn can_be_total(entry: &Entry) -> bool {
    entry.figure.digits != 0 && entry.unit != Unit::Plain && !entry.figure.is_year()
}

/// How many of the last `candidates` the row is the total of, and in what form.
fn find(draft: &Draft, matrix: &Matrix, at: usize, candidates: &[usize]) -> Option<(usize, Formula)> {
    let totals = draft.entries[draft.rows[at].entries.clone()].iter().filter(|entry| can_be_total(entry));
    let (marked, named) = (is_marked(draft, at), draft.outline.lines[at].phrase.has(TOTAL));
    let mut best: Option<(usize, (usize, Formula))> = None;
    for probe in totals.clone().take(if marked { PROBED_COLUMNS } else { 1 }) {
        for &(count, formula) in &runs_giving(probe, matrix, candidates, marked) {
            let (mut columns, mut agreeing, mut proofs) = (0, 0, 0);
            let addends = &candidates[candidates.len() - count..];
            for outcome in totals.clone().map(|total| matrix.test(total, addends, formula)) {
                columns += 1;
                agreeing += usize::from(outcome != Outcome::Fails);
                proofs += usize::from(outcome == Outcome::Holds);
            }
            let (all, is_long) = (agreeing == columns, probe.figure.digits >= LONE_PROOF);
            let convincing = match proofs {
                0 => all && marked && (named || probe.figure.digits >= EXACT_PROOF),
                1 => {
                    (marked && (all || is_long || formula == Formula::Sum && 2 * agreeing >= columns))
                        || (all && is_long)
                }
                _ => true,
            };
            if convincing && all {
                return Some((count, formula));
            } else if convincing && best.is_none_or(|(most, _)| agreeing > most) {
                best = Some((agreeing, (count, formula)));
            }
        }
    }
    best.map(|(_, found)| found)
}

/// The runs at the end of `candidates` that give one total, shortest first.
fn runs_giving(total: &Entry, matrix: &Matrix, candidates: &[usize], marked: bool) -> SmallVec<[(usize, Formula); 8]> {
    let mut runs = SmallVec::new();
    let Some((last, earlier)) = candidates.split_last() else { return runs };
    let (last, target) = (matrix.at(*last, total), matrix.at(total.line(), total));
    let only_grows = matrix.has_negatives >> total.column() & 1 == 0;
    let (mut sum, mut filled) = (last, usize::from(last != 0.0));
    for (count, line) in (2..=MAX_ADDENDS).zip(earlier.iter().rev()) {
        let first = matrix.at(*line, total);
        (sum, filled) = (sum + first, filled + usize::from(first != 0.0));
        let mut try_formula = |formula| {
            let result = combine(formula, sum, first, last);
            if (result - target).abs() <= count as f64 && judge(total, result, filled) != Outcome::Fails {
                runs.push((count, formula));
            }
        };
        try_formula(Formula::Sum);
        // The last addend of a balance sheet is a difference too, of total assets and all the rest.
        if marked || count <= MAX_UNMARKED_TERMS {
            try_formula(Formula::Difference);
            try_formula(Formula::LessLast);
        } else if only_grows && sum - target > MAX_ADDENDS as f64 {
            break;
        }
    }
    runs
}

fn record(draft: &mut Draft, matrix: &Matrix, at: usize, addends: &[usize], formula: Formula) {
    let totals = &draft.entries[draft.rows[at].entries.clone()];
    let outcomes: SmallVec<[Outcome; 16]> = totals.iter().map(|total| matrix.test(total, addends, formula)).collect();
    let with = |wanted: Outcome| {
        totals.iter().zip(&outcomes).filter(move |(_, outcome)| **outcome == wanted).map(|(total, _)| total)
    };
    let holds_in = with(Outcome::Holds).fold(0u128, |columns, total| columns | 1 << total.column());
    let fails = |total: &&Entry| {
        // A column whose blanks differ in a third of the rows may be the total of other rows.
        let is_alike = |proven: &Entry| {
            let differs = |line: &&usize| (matrix.at(**line, proven) == 0.0) != (matrix.at(**line, total) == 0.0);
            proven.figure.decimals == total.figure.decimals
                && 3 * addends.iter().filter(differs).count() < addends.len()
        };
        should_add_up(draft, total)
            && with(Outcome::Holds).any(is_alike)
            && !matrix.can_explain(total, addends, formula)
    };
    let (passed, failed) = (holds_in.count_ones(), with(Outcome::Fails).filter(fails).count() as u32);
    draft.evidence.checks_passed += passed;
    // Where most columns disagree, it is the sum that was misread.
    draft.evidence.checks_failed += if failed <= passed && is_marked(draft, at) { failed } else { 0 };
    draft.rows[at].is_sum = true;
    for &line in addends {
        draft.rows[line].summed_into.get_or_insert(at);
    }
    for &line in addends.iter().chain([&at]) {
        for entry in &mut draft.entries[draft.rows[line].entries.clone()] {
            entry.adds_up |= holds_in >> entry.column() & 1 == 1;
        }
    }
}

/// A total that adds up in no column. It fails where it closes a plain list, whose rows can only be its addends.
fn record_unproven(draft: &mut Draft, matrix: &Matrix, at: usize, addends: &[usize], no_subtotals: bool) {
    let lines = &draft.outline.lines;
    let is_item = |line: &usize| {
        lines[*line].parent == lines[at].parent && lines[*line].block == lines[at].block && !is_marked(draft, *line)
    };
    let is_list = no_subtotals && addends.len() <= MAX_ADDENDS && at + 1 == lines.len() && addends.iter().all(is_item);
    let fails = |total: &&Entry| {
        let (result, _) = matrix.result(total, addends, Formula::Sum);
        let is_close = (result - total.figure.value()).abs() < 0.5 * result.abs();
        is_close && should_add_up(draft, total) && !matrix.can_explain(total, addends, Formula::Sum)
    };
    let failed = if is_list { draft.entries[draft.rows[at].entries.clone()].iter().filter(fails).count() } else { 0 };
    draft.evidence.checks_failed += failed as u32;
    draft.evidence.reasons.set(Reason::TotalUnproven, failed == 0);
}

/// Averages, prices and rates don't add up.
fn should_add_up(draft: &Draft, total: &Entry) -> bool {
    let is_derived = draft.header_of(total).own.any(AVERAGE | CHANGE | RATE | PRICE | PER);
    total.unit == Unit::Money && can_be_total(total) && !is_derived
}
