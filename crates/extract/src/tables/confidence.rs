//! How far a reading from layout can be trusted: a logistic model over named doubts.
//!
//! `scripts/fit_confidence.py` fits the weights, from the doubts as `tables.reasons` reports them.

use super::reading::Reading;
use super::weights::{BIAS, WEIGHTS};
use crate::rows::{CompactString, Confidence};

/// A table that scores less is `low`, even with its scale, periods and structure all found.
pub const MEDIUM_SCORE: f64 = 0.90;

macro_rules! doubts {
    ($($variant:ident = $name:literal,)*) => {
        /// Each is described in `docs/layout.md`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Doubt { $($variant),* }
        const NAMES: &[(Doubt, &str)] = &[$((Doubt::$variant, $name)),*];
    };
}

doubts! {
    NoFigures = "no_figures",
    NoHeaders = "no_headers",
    ScaleUnknown = "scale_unknown",
    ScaleUnstated = "scale_unstated",
    ScaleFromDocument = "scale_from_document",
    ScaleFromOtherTables = "scale_from_other_tables",
    ShareScaleUnstated = "share_scale_unstated",
    MixedUnits = "mixed_units",
    PeriodUnknown = "period_unknown",
    SomePeriodsUnknown = "some_periods_unknown",
    PeriodLengthUnstated = "period_length_unstated",
    PeriodFromRows = "period_from_rows",
    PeriodFromCaption = "period_from_caption",
    PeriodFromNeighbours = "period_from_neighbours",
    DatesAsLabels = "dates_as_labels",
    UnusualDate = "unusual_date",
    PeriodFromOtherTables = "period_from_other_tables",
    SumFails = "sum_fails",
    TotalUnproven = "total_unproven",
    NoSums = "no_sums",
}

/// Any of these makes a table `low`, whatever its score.
const DISQUALIFYING: &[Doubt] =
    &[Doubt::NoFigures, Doubt::ScaleUnknown, Doubt::PeriodUnknown, Doubt::SomePeriodsUnknown, Doubt::SumFails];

#[derive(Clone, Copy, Debug, Default)]
pub struct Doubts(u32);

impl Doubts {
    pub fn set(&mut self, doubt: Doubt, holds: bool) {
        self.0 |= u32::from(holds) << doubt as u32;
    }

    pub fn has(self, doubt: Doubt) -> bool {
        self.0 >> doubt as u32 & 1 == 1
    }

    pub fn names(self) -> impl Iterator<Item = CompactString> {
        NAMES.iter().filter(move |(doubt, _)| self.has(*doubt)).map(|(_, name)| CompactString::const_new(name))
    }

    /// The probability that a figure has the right value and period.
    fn score(self) -> f64 {
        let odds: f64 = WEIGHTS.iter().filter(|(doubt, _)| self.has(*doubt)).map(|(_, weight)| weight).sum();
        if self.has(Doubt::NoFigures) { 0.0 } else { 1.0 / (1.0 + (-BIAS - odds).exp()) }
    }

    /// The rating from layout alone, and the score.
    pub fn rating(self) -> (Confidence, f64) {
        let score = self.score();
        let is_medium = score >= MEDIUM_SCORE && !DISQUALIFYING.iter().any(|doubt| self.has(*doubt));
        (if is_medium { Confidence::Medium } else { Confidence::Low }, score)
    }
}

/// Adds the doubts that only the finished reading shows.
pub fn review(reading: &mut Reading) {
    let mut doubts = reading.doubts;
    let (mut count, mut unknown, mut is_unstated) = (0, 0, false);
    // A column of changes has no one period to find.
    for entry in reading.entries.iter().filter(|entry| entry.period.is_some() || !reading.head_of(entry).is_change()) {
        count += 1;
        unknown += usize::from(entry.period.is_none());
        is_unstated |= entry.period.is_some() && !entry.period_is_stated;
    }
    doubts.set(Doubt::PeriodUnknown, 2 * unknown > count);
    doubts.set(Doubt::SomePeriodsUnknown, unknown > 0 && 2 * unknown <= count);
    doubts.set(Doubt::PeriodLengthUnstated, is_unstated);
    doubts.set(Doubt::MixedUnits, reading.entries.windows(2).any(|pair| pair[0].exponent != pair[1].exponent));
    doubts.set(Doubt::SumFails, reading.checks_failed > 0);
    doubts.set(Doubt::NoSums, reading.checks_passed == 0 && count > 0);
    reading.doubts = doubts;
}

/// A score after one more doubt: that a check fails.
pub fn with_failed_check(score: f64) -> f64 {
    let weight: f64 = WEIGHTS.iter().filter(|(doubt, _)| *doubt == Doubt::SumFails).map(|(_, weight)| weight).sum();
    let right = score * weight.exp();
    right / (right + 1.0 - score)
}
