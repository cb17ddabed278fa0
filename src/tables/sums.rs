//! Finds the rows that are sums of the rows above them, and the columns in which such a sum fails.

use smallvec::SmallVec;

use super::confidence::Doubt;
use super::reading::{Entry, Measure, Reading};
use super::words::*;

/// No total has more addends.
const MAX_ADDENDS: usize = 60;
/// Sums are looked for in this many of a row's columns, and then checked in all.
const PROBED_COLUMNS: usize = 3;

/// How the rows above a total combine.
#[derive(Clone, Copy, PartialEq)]
enum Form {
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

pub fn check(reading: &mut Reading) {
    let width = reading.width();
    let mut values = vec![0.0; if reading.entries.is_empty() { 0 } else { reading.rows.len() * width }];
    for entry in &reading.entries {
        values[entry.line() * width + entry.column()] = entry.figure.value();
    }
    let matrix = Matrix { values, width };
    // The rows that no total has taken in yet, and all rows that are not totals.
    let (mut open, mut plain) = (Vec::<usize>::new(), Vec::<usize>::new());
    let mut unproven = false;
    for at in 0..reading.rows.len() {
        if reading.rows[at].entries.is_empty() {
            continue;
        }
        if let Some((count, form)) = find(reading, &matrix, at, &open) {
            record(reading, &matrix, at, &open[open.len() - count..], form);
            open.truncate(open.len() - count);
        } else if let Some((count, form)) = is_marked(reading, at).then(|| find(reading, &matrix, at, &plain)).flatten()
        {
            record(reading, &matrix, at, &plain[plain.len() - count..], form);
        } else {
            unproven |= reading.outline.lines[at].phrase.first.any(TOTAL) && open.len() >= 2;
            plain.push(at);
        }
        open.push(at);
    }
    reading.doubts.set(Doubt::TotalUnproven, unproven);
}

struct Matrix {
    values: Vec<f64>,
    width: usize,
}

impl Matrix {
    fn at(&self, line: usize, total: &Entry) -> f64 {
        self.values[line * self.width + total.column()]
    }

    fn test(&self, total: &Entry, addends: &[usize], form: Form) -> Outcome {
        let values = addends.iter().map(|line| self.at(*line, total));
        let (sum, count) =
            values.fold((0.0, 0), |(sum, count), value| (sum + value, count + usize::from(value != 0.0)));
        let ends = (self.at(addends[0], total), self.at(addends[addends.len() - 1], total));
        judge(total, combine(form, sum, ends), count)
    }
}

fn combine(form: Form, sum: f64, (first, last): (f64, f64)) -> f64 {
    match form {
        Form::Sum => sum,
        Form::Difference => 2.0 * first - sum,
        Form::LessLast => sum - 2.0 * last,
    }
}

/// Each printed figure may be off by half of its last digit.
fn judge(total: &Entry, result: f64, addends: usize) -> Outcome {
    const LAST_DIGIT: [f64; 5] = [1.0, 0.1, 0.01, 0.001, 0.0001];
    let unit = LAST_DIGIT[usize::from(total.figure.decimals).min(4)];
    let gap = (result - total.figure.value()).abs() / unit;
    if gap > 0.5 * (addends + 1) as f64 + 1e-6 {
        Outcome::Fails
    } else if addends < 2 || total.figure.digits < if gap < 0.01 { 10 } else { 200 } {
        Outcome::Trivial
    } else {
        Outcome::Holds
    }
}

/// Whether the row's label or rules announce a total.
fn is_marked(reading: &Reading, at: usize) -> bool {
    let line = &reading.outline.lines[at];
    line.label.is_none() || line.phrase.has(TOTAL | RESULT | BALANCE | CLOSING)
}

/// How many of the last `candidates` the row is the total of, and in what form.
fn find(reading: &Reading, matrix: &Matrix, at: usize, candidates: &[usize]) -> Option<(usize, Form)> {
    let totals = &reading.entries[reading.rows[at].entries.clone()];
    let marked = is_marked(reading, at);
    let mut best: Option<(usize, (usize, Form))> = None;
    let addable = totals.iter().filter(|total| total.figure.digits != 0 && total.measure != Measure::Plain);
    let count_addable = addable.clone().count();
    for probe in addable.take(if marked { PROBED_COLUMNS } else { 1 }) {
        let last = matrix.at(*candidates.last()?, probe);
        let (mut sum, mut filled) = (0.0, 0);
        for (count, line) in (1..).zip(candidates.iter().rev().take(MAX_ADDENDS)) {
            let first = matrix.at(*line, probe);
            (sum, filled) = (sum + first, filled + usize::from(first != 0.0));
            for form in [Form::Sum, Form::Difference, Form::LessLast] {
                if count < 2 || judge(probe, combine(form, sum, (first, last)), filled) == Outcome::Fails {
                    continue;
                }
                let addends = &candidates[candidates.len() - count..];
                let outcomes: SmallVec<[Outcome; 16]> = totals
                    .iter()
                    .filter(|total| total.figure.digits != 0 && total.measure != Measure::Plain)
                    .map(|total| matrix.test(total, addends, form))
                    .collect();
                let agreeing = outcomes.iter().filter(|outcome| **outcome != Outcome::Fails).count();
                let proofs = outcomes.iter().filter(|outcome| **outcome == Outcome::Holds).count();
                let convincing = if marked {
                    proofs > 0 || agreeing == count_addable
                } else {
                    proofs >= 2 || proofs == 1 && agreeing == count_addable && probe.figure.digits >= 1000
                };
                if convincing && best.is_none_or(|(most, _)| agreeing > most) {
                    best = Some((agreeing, (count, form)));
                }
                if convincing && agreeing == count_addable {
                    return Some((count, form));
                }
            }
        }
    }
    best.map(|(_, found)| found)
}

fn record(reading: &mut Reading, matrix: &Matrix, at: usize, addends: &[usize], form: Form) {
    reading.rows[at].sums_from = Some(addends[0]);
    let totals = reading.rows[at].entries.clone();
    let outcomes: SmallVec<[Outcome; 16]> =
        reading.entries[totals.clone()].iter().map(|total| matrix.test(total, addends, form)).collect();
    let proven = totals
        .clone()
        .zip(&outcomes)
        .find(|(_, outcome)| **outcome == Outcome::Holds)
        .map(|(at, _)| reading.entries[at].clone());
    let mut holds_in = 0u128;
    for (total, outcome) in totals.zip(outcomes) {
        let entry = &reading.entries[total];
        match outcome {
            Outcome::Holds => {
                reading.checks_passed += 1;
                holds_in |= 1 << entry.column();
            }
            Outcome::Fails => {
                reading.checks_failed +=
                    u32::from(proven.as_ref().is_some_and(|proven| should_add_up(reading, entry, proven)))
            }
            Outcome::Trivial => {}
        }
    }
    for &line in addends.iter().chain([&at]) {
        reading.rows[line].is_summed |= line != at;
        for entry in &mut reading.entries[reading.rows[line].entries.clone()] {
            entry.adds_up |= holds_in >> entry.column() & 1 == 1;
        }
    }
}

/// Whether a column is of the same sort as one in which the sum holds. Averages, prices and rates don't add up.
fn should_add_up(reading: &Reading, entry: &Entry, proven: &Entry) -> bool {
    let own = reading.head_of(entry).own;
    let same_sort = entry.measure == proven.measure && entry.figure.decimals == proven.figure.decimals;
    same_sort
        && entry.measure == Measure::Money
        && entry.figure.digits != 0
        && !own.any(AVERAGE | CHANGE | RATE | PRICE | PER)
}
