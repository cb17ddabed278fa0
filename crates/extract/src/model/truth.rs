//! What a printed figure really is, by its tag. Only training knows it.

use crate::english::currency::Currency;
use crate::period::Period;
use crate::rows::{ArcStr, Date};

/// A filer that counts in weeks may tag a date up to a week off the one that it prints.
const DAYS_OF_SLACK: i64 = 10;

/// Where a figure is printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub table: u32,
    pub row: u32,
    /// Which of its row's filled cells it is.
    pub cell: u16,
}

#[derive(Clone, Debug)]
pub struct Truth {
    /// Without its sign.
    pub value: f64,
    /// The power of ten that turns the printed number into `value`.
    pub exponent: i8,
    pub unit: Option<ArcStr>,
    pub period: Period,
}

impl Truth {
    pub fn has_value(&self, value: f64) -> bool {
        (value.abs() - self.value).abs() <= 1e-9 * self.value
    }

    pub fn has_period(&self, period: Option<Period>) -> bool {
        let is_near = |a: Date, b: Date| (a - b).num_days().abs() <= DAYS_OF_SLACK;
        period.is_some_and(|Period { start, end }| {
            is_near(end, self.period.end)
                && start.zip(self.period.start).map_or(start == self.period.start, |(a, b)| is_near(a, b))
        })
    }

    /// What it counts: `money`, `shares`, `per_share`, `pure` or `other`.
    pub fn measure(&self) -> &'static str {
        match self.unit.as_deref().unwrap_or_default() {
            "shares" => "shares",
            "pure" => "pure",
            unit if Currency::is_code(unit) => "money",
            unit if unit.strip_suffix("/shares").is_some_and(Currency::is_code) => "per_share",
            _ => "other",
        }
    }
}
