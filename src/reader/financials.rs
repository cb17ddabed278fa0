//! A filing's standard metrics.

use anyhow::{Result, ensure};
use serde::Serialize;

use super::answer::{About, Answer};
use super::markdown::{self, decimals, escape};
use super::statement::period_name;
use super::view::FilingView;
use crate::figures::figure;
use crate::rows::Financial;

/// The rows of `financials` for one filing.
#[derive(Serialize)]
pub struct Financials<'a> {
    pub filing: &'a About,
    pub financials: &'a [Financial],
}

impl FilingView {
    /// Revenue, net income and the other standard metrics, for every period that the filing reports.
    pub fn financials(&self) -> Result<Financials<'_>> {
        ensure!(!self.filing.financials.is_empty(), "{} has no financials", self.about);
        Ok(Financials { filing: &self.about, financials: &self.filing.financials })
    }
}

impl Answer for Financials<'_> {
    fn markdown(&self) -> String {
        let mut rows = vec![["Metric", "Period", "Unit", "Method", "Confidence", "Value"].map(String::from).to_vec()];
        rows.extend(self.financials.iter().map(|row| {
            vec![
                row.metric.to_string(),
                period_name(row.period_start, row.period_end),
                escape(row.unit.as_deref().unwrap_or_default()),
                row.method.to_string(),
                row.confidence.to_string(),
                figure(row.value, decimals(row.value)),
            ]
        }));
        let mut out = format!("{}\n\n", escape(&self.filing.to_string()));
        markdown::table(&mut out, &rows, 5);
        out
    }
}
