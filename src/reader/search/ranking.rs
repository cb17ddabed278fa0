//! Keeps the best few of any number of matches.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::dataset::NodeText;

/// Scores are kept to three decimals, so that they sort exactly.
const SCORE_STEPS: f64 = 1_000.0;

/// A node that matches. The best sorts first; of equals, the newest, and then the first in its filing.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Match {
    score: Reverse<u32>,
    filed: Reverse<Option<i32>>,
    pub accession: String,
    pub document: u32,
    pub ordinal: u32,
    cik: Option<i64>,
}

impl Match {
    pub fn new(score: f32, NodeText { accession, cik, filed, document, ordinal, .. }: NodeText) -> Self {
        let score = Reverse((f64::from(score) * SCORE_STEPS) as u32);
        Self { score, filed: Reverse(filed), accession: accession.into(), document, ordinal, cik }
    }

    pub fn score(&self) -> f64 {
        f64::from(self.score.0) / SCORE_STEPS
    }

    fn is_of_same_company(&self, other: &Self) -> bool {
        self.cik == other.cik && (self.cik.is_some() || self.accession == other.accession)
    }
}

pub struct Ranking {
    limit: usize,
    per_company: bool,
    pub best: BTreeSet<Match>,
    /// How many were offered.
    pub matches: usize,
}

impl Ranking {
    pub fn new(limit: usize, per_company: bool) -> Self {
        Self { limit, per_company, best: BTreeSet::new(), matches: 0 }
    }

    pub fn offer(&mut self, new: Match) {
        self.matches += 1;
        if self.best.len() == self.limit && self.best.last().is_some_and(|worst| *worst < new) {
            return;
        }
        if self.per_company {
            if self.best.range(..&new).any(|better| better.is_of_same_company(&new)) {
                return;
            }
            self.best.retain(|worse| !worse.is_of_same_company(&new));
        }
        self.best.insert(new);
        if self.best.len() > self.limit {
            self.best.pop_last();
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]
        #[test]
        fn keeps_what_sorting_them_all_would(
            offers in prop::collection::vec((0..9u8, 0..6i64), 0..30), limit in 1..5usize, per_company: bool,
        ) {
            let matches = || offers.iter().zip(0..).map(|(&(score, cik), ordinal)| {
                let node = NodeText { accession: "", cik: Some(cik), filed: None, document: 1, ordinal, text: "" };
                Match::new(score.into(), node)
            });
            let mut ranking = Ranking::new(limit, per_company);
            matches().for_each(|found| ranking.offer(found));
            let all = matches().sorted().unique_by(|found| (found.cik, (!per_company).then_some(found.ordinal)));
            prop_assert!(ranking.best.into_iter().eq(all.take(limit)));
        }
    }
}
