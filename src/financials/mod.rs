//! Headline metrics from the face of the statements.

mod fiscal;
mod printed;
mod xbrl;

use crate::document::Parsed;
use crate::rows::{Confidence, Date, Financial, FinancialMethod, Metric, Problem, Shared};
use crate::submission::Header;
use crate::tables::Sheet;
use crate::xbrl::Facts;
use fiscal::Calendar;

/// A metric's value as some source gives it. Of several for one metric and period, the first is kept.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    pub metric: Metric,
    /// `None` for an instant.
    pub period_start: Option<Date>,
    pub period_end: Date,
    pub value: f64,
    pub unit: Option<Shared>,
    pub method: FinancialMethod,
    pub concept: Option<Shared>,
    pub label: Option<Shared>,
    pub table_id: Option<u32>,
    pub fact_id: Option<u32>,
    pub confidence: Confidence,
}

/// Gives each printed statement its `kind`, and reports the checks across statements on their tables.
pub fn recognise(documents: &[Parsed], sheets: &mut [Sheet]) {
    printed::recognise(documents, sheets);
}

/// One row per metric and period, by metric and then newest first.
pub fn read(
    header: &Header,
    documents: &[Parsed],
    facts: &Facts,
    sheets: &[Sheet],
    problems: &mut Vec<Problem>,
) -> Vec<Financial> {
    let mut readings = xbrl::read(facts, sheets);
    if readings.is_empty() {
        readings = printed::read(header, documents, facts, sheets, problems);
    }
    readings.splice(..0, xbrl::shares_outstanding(&facts.facts));
    let key = |reading: &Reading| (reading.metric, std::cmp::Reverse((reading.period_end, reading.period_start)));
    readings.sort_by_key(key);
    readings.dedup_by_key(|reading| key(reading));
    let calendar = Calendar::new(header, facts, &readings);
    readings.into_iter().map(|reading| row(reading, &calendar)).collect()
}

fn row(reading: Reading, calendar: &Calendar) -> Financial {
    let fiscal::Place { fiscal_year, fiscal_period, is_current } = calendar.place(&reading);
    let Reading {
        metric,
        period_start,
        period_end,
        value,
        unit,
        method,
        concept,
        label,
        table_id,
        fact_id,
        confidence,
    } = reading;
    Financial {
        metric,
        period_start,
        period_end,
        fiscal_year,
        fiscal_period: fiscal_period.map(Into::into),
        is_current,
        value,
        unit,
        method,
        concept,
        label,
        table_id,
        fact_id,
        confidence,
    }
}
