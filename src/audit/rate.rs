//! Rates, and how far they could move with other filers.

use std::ops::AddAssign;

/// The normal quantile of a 95% interval.
const Z: f64 = 1.96;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Count {
    pub correct: i64,
    pub total: i64,
}

impl Count {
    /// `None` where nothing was compared.
    pub fn rate(self) -> Option<f64> {
        (self.total > 0).then(|| self.correct as f64 / self.total as f64)
    }
}

impl AddAssign for Count {
    fn add_assign(&mut self, other: Self) {
        self.correct += other.correct;
        self.total += other.total;
    }
}

impl std::iter::Sum for Count {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), |a, b| Self { correct: a.correct + b.correct, total: a.total + b.total })
    }
}

/// A rate with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub count: Count,
    pub filers: usize,
    pub rate: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// From each filer's count. A filer's mistakes repeat, so they are not independent trials: this is Wilson's
    /// interval for the sample size that the spread between filers implies.
    pub fn of(counts: impl Iterator<Item = Count>) -> Option<Self> {
        let counts: Vec<Count> = counts.filter(|count| count.total > 0).collect();
        let count: Count = counts.iter().copied().sum();
        let (rate, total, filers) = (count.rate()?, count.total as f64, counts.len() as f64);
        let spread: f64 = counts.iter().map(|one| (one.correct as f64 - rate * one.total as f64).powi(2)).sum();
        let variance = spread * filers / (filers - 1.0).max(1.0) / total.powi(2);
        let size = if variance > 0.0 { (rate * (1.0 - rate) / variance).min(total) } else { total };
        let centre = rate + Z * Z / (2.0 * size);
        let reach = Z * (rate * (1.0 - rate) / size + Z * Z / (4.0 * size * size)).sqrt();
        let [low, high] = [centre - reach, centre + reach].map(|bound| bound / (1.0 + Z * Z / size));
        Some(Self { count, filers: counts.len(), rate, low: low.clamp(0.0, rate), high: high.clamp(rate, 1.0) })
    }
}

/// Rounded down, so that only a perfect rate reads 100%.
pub fn percent(rate: f64) -> String {
    if rate >= 1.0 { "100%".into() } else { format!("{:.2}%", (rate * 1e4 + 1e-9).floor().min(9999.0) / 100.0) }
}
