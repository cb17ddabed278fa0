//! What makes a nightly audit fail: a rate under its floor, or under a baseline's.

use std::collections::BTreeMap;
use std::str::FromStr;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use super::measures::Measure;
use super::rate::{Count, Estimate, percent};
use super::rows::Accuracy;
use super::totals::Totals;
use crate::rows::Key;

#[derive(Clone, Debug, Default)]
pub struct Gates {
    pub fail_under: Vec<Floor>,
    /// An earlier audit's folder or URL.
    pub baseline: Option<String>,
}

/// `MEASURE=RATE`, with the rate as a fraction or a percentage.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Floor {
    pub measure: Measure,
    pub rate: f64,
}

impl FromStr for Floor {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (measure, rate) = text.split_once('=').ok_or("write MEASURE=RATE, such as layout=0.9")?;
        let number = rate.strip_suffix('%').map_or(rate.parse(), |points| format!("{points}e-2").parse());
        let valid = number.ok().filter(|rate| (0.0..=1.0).contains(rate));
        let rate =
            valid.ok_or_else(|| format!("`{rate}` is no rate: write one from 0 to 1, or a percentage like 95%"))?;
        Ok(Self { measure: measure.parse()?, rate })
    }
}

impl TryFrom<String> for Floor {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl Floor {
    /// Says why the audit fails it, if it does. A floor can't be vouched for without a key.
    pub fn failure(self, totals: &Totals) -> Option<String> {
        let (measure, floor) = (self.measure, percent(self.rate));
        let Some(rate) = totals.all.count(measure).rate() else {
            return Some(format!("{measure} has a floor, but no filing has its answer key"));
        };
        (rate < self.rate).then(|| format!("{measure} is {}, under its floor of {floor}", percent(rate)))
    }
}

/// A filer whose rate is below the baseline's.
#[derive(Clone, Debug, PartialEq)]
pub struct Decline {
    pub cik: Option<i64>,
    pub measure: Measure,
    pub before: f64,
    pub after: f64,
}

/// An audit against its baseline. Extraction is deterministic, so on filings that both hold any fall is real. New
/// filings differ by chance, and fail only when their interval lies wholly under the baseline's.
#[derive(Default)]
pub struct Comparison {
    baseline: FxHashMap<(u64, Measure), Count>,
    sides: BTreeMap<(Measure, Option<i64>), Sides>,
}

/// One filer's counts for one measure.
#[derive(Clone, Copy, Default)]
struct Sides {
    shared_before: Count,
    shared_after: Count,
    all_before: Count,
    new: Count,
}

fn falls(before: Count, after: Count) -> Option<(f64, f64)> {
    before.rate().zip(after.rate()).filter(|(before, after)| after < before)
}

impl Comparison {
    /// The whole baseline comes before the first [`Comparison::add_current`].
    pub fn add_baseline(&mut self, key: &Key, row: &Accuracy) {
        self.baseline.insert((xxh3_64(key.accession.as_bytes()), row.measure), row.count());
        self.sides.entry((row.measure, key.cik)).or_default().all_before += row.count();
    }

    pub fn add_current(&mut self, key: &Key, row: &Accuracy) {
        let sides = self.sides.entry((row.measure, key.cik)).or_default();
        match self.baseline.get(&(xxh3_64(key.accession.as_bytes()), row.measure)) {
            Some(before) => {
                sides.shared_before += *before;
                sides.shared_after += row.count();
            }
            None => sides.new += row.count(),
        }
    }

    pub fn failures(&self) -> Vec<String> {
        let mut failures = Vec::new();
        for &measure in Measure::ALL {
            let side = |pick: fn(&Sides) -> Count| {
                self.sides.range((measure, None)..=(measure, Some(i64::MAX))).map(move |(_, sides)| pick(sides))
            };
            let fell = |before, after| format!("{measure} fell from {} to {}", percent(before), percent(after));
            if let Some((before, after)) = falls(side(|it| it.shared_before).sum(), side(|it| it.shared_after).sum()) {
                failures.push(fell(before, after) + " on the same filings");
            }
            if let Some((before, after)) = Estimate::of(side(|it| it.all_before)).zip(Estimate::of(side(|it| it.new)))
                && after.high < before.low
            {
                failures.push(fell(before.rate, after.rate) + " on new filings");
            }
        }
        failures
    }

    /// The steepest first.
    pub fn declines(&self) -> Vec<Decline> {
        let decline = |(&(measure, cik), sides): (_, &Sides)| {
            let (before, after) =
                falls(sides.shared_before, sides.shared_after).or(falls(sides.all_before, sides.new))?;
            Some(Decline { cik, measure, before, after })
        };
        let mut declines: Vec<Decline> = self.sides.iter().filter_map(decline).collect();
        declines.sort_by(|a, b| (a.after - a.before).total_cmp(&(b.after - b.before)));
        declines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each filing is its accession, its filer, and how many of 100 were right.
    fn compare(baseline: &[(&str, i64, i64)], current: &[(&str, i64, i64)]) -> Comparison {
        let parts = |&(accession, cik, correct): &(&str, i64, i64)| {
            let key = Key { accession: accession.into(), cik: Some(cik), ..Key::default() };
            (key, Accuracy { correct, total: 100, ..Accuracy::default() })
        };
        let mut comparison = Comparison::default();
        baseline.iter().map(parts).for_each(|(key, row)| comparison.add_baseline(&key, &row));
        current.iter().map(parts).for_each(|(key, row)| comparison.add_current(&key, &row));
        comparison
    }

    #[test]
    fn any_fall_on_the_same_filings_fails_and_names_the_filer() {
        let comparison = compare(&[("a", 1, 90), ("b", 2, 90)], &[("a", 1, 90), ("b", 2, 89), ("c", 3, 100)]);
        assert_eq!(comparison.failures()[0], "facts_recall fell from 90.00% to 89.50% on the same filings");
        assert_eq!(comparison.declines().iter().map(|decline| decline.cik).collect::<Vec<_>>(), [Some(2)]);
    }

    #[test]
    fn new_filings_fail_only_beyond_chance() {
        assert_eq!(compare(&[("a", 1, 90)], &[("b", 1, 85)]).failures(), [""; 0]);
        assert_eq!(compare(&[("a", 1, 90)], &[("b", 1, 50)]).failures().len(), 1);
    }
}
