//! The time that a figure covers.

use crate::rows::Date;

const DAYS_PER_MONTH: f64 = 365.25 / 12.0;

/// A duration, from its first day to its last, or an instant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Period {
    /// `None` for an instant.
    pub start: Option<Date>,
    pub end: Date,
}

impl Period {
    pub fn instant(end: Date) -> Self {
        Self { start: None, end }
    }

    /// The date of its opening balance, or the instant itself.
    pub fn opening(self) -> Date {
        self.start.and_then(|start| start.pred_opt()).unwrap_or(self.end)
    }

    /// Its length, to the nearest month.
    pub fn months(self) -> i64 {
        ((self.end - self.opening()).num_days() as f64 / DAYS_PER_MONTH).round() as i64
    }
}
