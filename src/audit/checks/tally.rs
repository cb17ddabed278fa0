//! The counts and mismatches of one filing, and how values are compared and shown.

use crate::audit::measures::Measure;
use crate::audit::rate::Count;
use crate::audit::rows::{Calibration, Mismatch};
use crate::rows::{Date, Problem, Stage};
use crate::span::Span;

/// `calibration` has a row for each tenth of `confidence_score`.
pub const BINS: usize = 10;
/// Longer text is cut in a mismatch; its span leads to the rest.
const LONGEST_SHOWN: usize = 300;
/// A printed "December 2023" or "2023" gives a 52-week year's end no closer than this.
const DAYS_OF_SLACK: i64 = 10;

#[derive(Default)]
pub struct Tally {
    counts: [Count; Measure::ALL.len()],
    /// The next ordinal of a mismatch, for each measure.
    ordinals: [u32; Measure::ALL.len()],
    bins: [Calibration; BINS],
    pub mismatches: Vec<Mismatch>,
    pub problems: Vec<Problem>,
}

impl Tally {
    pub fn count(&mut self, measure: Measure, is_right: bool, mismatch: impl FnOnce() -> Mismatch) {
        self.add(measure, usize::from(is_right), 1);
        if !is_right {
            self.miss(measure, mismatch());
        }
    }

    pub fn add(&mut self, measure: Measure, correct: usize, total: usize) {
        self.counts[measure as usize] += Count { correct: correct as i64, total: total as i64 };
    }

    pub fn miss(&mut self, measure: Measure, mismatch: Mismatch) {
        let count = &mut self.ordinals[measure as usize];
        self.mismatches.push(Mismatch { measure, ordinal: *count, ..mismatch });
        *count += 1;
    }

    pub fn score(&mut self, score: f64, is_right: bool) {
        let bin = &mut self.bins[((score * BINS as f64) as usize).min(BINS - 1)];
        bin.correct += i64::from(is_right);
        bin.total += 1;
        bin.score_sum += score;
    }

    /// Records that a key was there but could not be used.
    pub fn unusable(&mut self, document: u32, why: impl Into<String>) {
        self.problems.push(Problem::warning(Stage::Audit, "unusable_key", why).in_document(document));
    }

    /// Each measure that was taken, with how many were right and of how many.
    pub fn counts(&self) -> impl Iterator<Item = (Measure, i64, i64)> {
        let taken = Measure::ALL.iter().zip(self.counts).filter(|(_, count)| count.total > 0);
        taken.map(|(measure, count)| (*measure, count.correct, count.total))
    }

    pub fn calibration(&self) -> Vec<Calibration> {
        let filled = self.bins.iter().zip(0..).filter(|(row, _)| row.total > 0);
        filled.map(|(row, bin)| Calibration { bin, ..row.clone() }).collect()
    }
}

pub fn mismatch(
    subject: &str,
    expected: Option<String>,
    actual: Option<String>,
    place: Option<(u32, Span)>,
) -> Mismatch {
    let (document, span) = place.unzip();
    let [expected, actual] = [expected, actual].map(|text| text.map(|text| shorten(&text, LONGEST_SHOWN)));
    Mismatch { subject: shorten(subject, LONGEST_SHOWN), expected, actual, document, span, ..Mismatch::default() }
}

pub fn shorten(text: &str, longest: usize) -> String {
    if text.len() > longest { format!("{}…", &text[..text.floor_char_boundary(longest)]) } else { text.into() }
}

/// A value with its period, for a mismatch.
pub fn dated(value: f64, start: Option<Date>, end: Option<Date>) -> String {
    match (start, end) {
        (Some(start), Some(end)) => format!("{value} for {start} to {end}"),
        (None, Some(end)) => format!("{value} at {end}"),
        (_, None) => format!("{value}, undated"),
    }
}

pub fn close(a: f64, b: f64, relative: f64) -> bool {
    (a - b).abs() <= relative * a.abs().max(b.abs())
}

pub fn near(a: Option<Date>, b: Option<Date>) -> bool {
    a.zip(b).is_some_and(|(a, b)| (a - b).num_days().abs() <= DAYS_OF_SLACK)
}
