//! A company's standard metrics over several years or quarters.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::answer::About;
use super::financials::write_figures;
use super::view::FilingView;
use crate::rows::{Confidence, Date, Financial, FinancialMethod, Metric};
use crate::submission::Form;

/// In days. They allow for years of 52 or 53 weeks, and quarters of 12 to 17.
const YEAR: RangeInclusive<i64> = 350..=380;
const QUARTER: RangeInclusive<i64> = 77..=120;

/// Which figures are wanted.
pub struct History {
    /// Empty for all.
    pub metrics: Vec<Metric>,
    pub quarterly: bool,
    /// How many of the latest periods.
    pub periods: usize,
}

impl History {
    /// Of a company's filings, newest first, the reports on the latest periods, with their amendments.
    pub fn reports<'a>(&self, filings: &'a [About]) -> Vec<&'a About> {
        let form = |about: &About| Form::of(about.form.as_deref().unwrap_or_default());
        let is_report = |about: &&About| form(about).is_annual() || (self.quarterly && form(about).is_quarterly());
        let mut originals = 0;
        let is_recent = |about: &&About| {
            let is_recent = originals < self.periods;
            originals += usize::from(!form(about).is_amendment);
            is_recent
        };
        filings.iter().filter(is_report).take_while(is_recent).collect()
    }

    /// Each figure as last reported. A doubtful reading from layout never replaces a sound one.
    pub fn markdown(&self, newest_first: &[FilingView]) -> Result<String> {
        let all = || newest_first.iter().flat_map(|view| view.filing.financials.iter().map(move |row| (view, row)));
        let lengths = if self.quarterly { QUARTER } else { YEAR };
        let fits =
            |row: &Financial| row.period_start.map(|start| lengths.contains(&(row.period_end - start).num_days()));
        let ends = all().filter(|(_, row)| fits(row) == Some(true)).map(|(_, row)| row.period_end);
        // An annual report seldom has a fourth quarter, but it has that quarter's balances.
        let ends: BTreeSet<Date> = ends
            .chain(all().filter(|(_, row)| row.is_current && row.period_start.is_some()).map(|(_, row)| row.period_end))
            .collect();
        let ends = ends.into_iter().rev().take(self.periods).collect_vec();
        let is_wanted = |row: &Financial| {
            // The cover counts its shares some weeks after the period.
            let is_on_cover = row.metric == Metric::SharesOutstanding && row.is_current;
            (self.metrics.is_empty() || self.metrics.contains(&row.metric))
                && fits(row) != Some(false)
                && (is_on_cover || ends.contains(&row.period_end))
        };
        let is_doubtful = |row: &Financial| row.method != FinancialMethod::Xbrl && row.confidence == Confidence::Low;
        let figures = all().filter(|(_, row)| is_wanted(row));
        let figures =
            figures.sorted_by_key(|(_, row)| (row.metric as usize, Reverse(row.period_end), is_doubtful(row)));
        let figures = figures.unique_by(|(_, row)| (row.metric as usize, row.period_end)).collect_vec();
        ensure!(!figures.is_empty(), "the company's {} latest reports have no such figures", newest_first.len());
        let mut out = String::from("Each figure is as last reported. None is derived from others.\n\n");
        write_figures(&mut out, figures.into_iter());
        Ok(out)
    }
}
