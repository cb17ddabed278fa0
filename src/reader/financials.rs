//! A filing's standard metrics, each with a citation.

use anyhow::{Result, ensure};
use serde::Serialize;

use super::answer::{About, Answer};
use super::markdown::{self, decimals, escape};
use super::sources::Sources;
use super::statement::period_name;
use super::view::FilingView;
use crate::figures::figure;
use crate::rows::{Financial, Table};
use crate::span::Span;

const HEADER: [&str; 7] = ["Metric", "Period", "Unit", "Method", "Confidence", "Source", "Value"];

/// The rows of `financials` for one filing.
#[derive(Serialize)]
pub struct Financials<'a> {
    pub filing: &'a About,
    pub financials: &'a [Financial],
    #[serde(skip)]
    view: &'a FilingView,
}

impl FilingView {
    /// Revenue, net income and the other standard metrics, for every period that the filing reports.
    pub fn financials(&self) -> Result<Financials<'_>> {
        ensure!(!self.filing.financials.is_empty(), "{} has no financials", self.about);
        Ok(Financials { filing: &self.about, financials: &self.filing.financials, view: self })
    }

    /// Where the statement that a figure comes from is printed.
    fn statement_place(&self, row: &Financial) -> Option<(u32, Span)> {
        let id = row.table_id?;
        let is_statement = |table: &&Table| table.table_id == id || table.covered_by == Some(id);
        self.filing.tables.iter().filter(is_statement).find_map(|table| table.document.zip(table.span))
    }
}

impl Answer for Financials<'_> {
    fn markdown(&self) -> String {
        let mut out = format!("{}\n\n", escape(&self.filing.to_string()));
        write_figures(&mut out, self.financials.iter().map(|row| (self.view, row)));
        out
    }
}

/// A table of figures, then their citations.
pub(super) fn write_figures<'a>(out: &mut String, figures: impl Iterator<Item = (&'a FilingView, &'a Financial)>) {
    let (mut rows, mut sources) = (vec![HEADER.map(String::from).to_vec()], Sources::default());
    rows.extend(figures.map(|(view, row)| {
        vec![
            row.metric.to_string(),
            period_name(row.period_start, row.period_end),
            escape(row.unit.as_deref().unwrap_or_default()),
            row.method.to_string(),
            row.confidence.to_string(),
            sources.mark(view, view.statement_place(row)),
            figure(row.value, decimals(row.value)),
        ]
    }));
    markdown::table(out, &rows, HEADER.len() - 1);
    out.push_str(sources.list());
}
