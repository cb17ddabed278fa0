//! The reasons for doubt that only a finished reading shows.

use super::reading::Reading;
pub use crate::rating::{Reason as Doubt, Reasons as Doubts};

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
