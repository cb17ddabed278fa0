//! Whether a statement's arithmetic holds. Each figure stands for the interval that rounds to it, as in
//! Calculations 1.1.

use crate::rating::{Evidence, Reason};
use crate::rows::Fact;

/// Allows for the error of adding doubles, as a share of the figures' size.
const FLOAT_ERROR: f64 = 1e-13;
/// A printed figure states no precision. This share of it allows for rounding in the fourth digit.
const PRINTED_ROUNDING: f64 = 0.001;
/// One statement may give net income in millions, where another gives it in thousands.
const ROUNDING_BETWEEN_STATEMENTS: f64 = 0.01;
/// The most rows or arcs of a total that are tried as its items, which keeps the work linear.
pub const MAX_ITEMS: usize = 64;

/// A figure or a running sum, and how far rounding may have moved it.
#[derive(Clone, Copy, Default)]
pub struct Interval {
    middle: f64,
    radius: f64,
}

impl Interval {
    pub fn of(fact: &Fact) -> Self {
        let middle = fact.value.unwrap_or(0.0);
        let rounding = fact.decimals.map_or(0.0, |decimals| 0.5 * 10f64.powi(decimals.saturating_neg()));
        Self { middle, radius: rounding + middle.abs() * FLOAT_ERROR }
    }

    pub fn printed(value: f64) -> Self {
        Self { middle: value, radius: value.abs() * PRINTED_ROUNDING }
    }

    pub fn plus(self, other: Self, weight: f64) -> Self {
        Self { middle: self.middle + other.middle * weight, radius: self.radius + other.radius * weight.abs() }
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.middle - other.middle).abs() <= self.radius + other.radius
    }
}

/// Whether two printed amounts differ by no more than rounding.
pub fn agree(a: f64, b: f64) -> bool {
    Interval::printed(a).overlaps(Interval::printed(b))
}

/// Total assets must equal liabilities and equity.
pub fn balance(assets: Interval, claims: Interval, evidence: &mut Evidence) {
    evidence.check(assets.overlaps(claims), Reason::Unbalanced);
}

/// The net income that opens the cash flows must be among the income statement's figures, with either sign.
pub fn net_income(opening: f64, mut figures: impl Iterator<Item = f64>, evidence: &mut Evidence) {
    let is_close = |figure: f64| (figure.abs() - opening.abs()).abs() <= ROUNDING_BETWEEN_STATEMENTS * opening.abs();
    evidence.check(figures.any(is_close), Reason::NetIncomeDiffers);
}

/// How many of the last rows make a total: added together, or with the rest taken from the first.
pub fn rows_that_make(total: Interval, rows: &[Interval]) -> Option<usize> {
    let mut later = Interval::default();
    let last = rows.iter().rev().take(MAX_ITEMS).position(|&first| {
        let makes_it = [1.0, -1.0].iter().any(|&sign| first.plus(later, sign).overlaps(total));
        later = later.plus(first, 1.0);
        makes_it
    });
    last.map(|at| at + 1)
}
