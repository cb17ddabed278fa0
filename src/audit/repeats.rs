//! Holds a metric that was read from a printed page against the same period in the company's other filings.
//!
//! This is the key for reports with no tags. It needs all filings at once, so it is worked out when an audit is
//! finished, by sorting the `metrics` table on disk.

use anyhow::Result;
use edgarmill_extract::row;

use super::checks::{close, dated, mismatch};
use super::measures::Measure;
use super::rows::{Accuracy, Mismatch, Reported};
use crate::dataset::{Dataset, MergeSort};
use crate::rows::{Date, FinancialMethod, Format, Key, Metric};
use crate::span::Span;

/// Allows for a filer that moves from thousands to millions. Figures further apart were restated.
const SAME_AMOUNT: f64 = 0.02;
/// No restatement multiplies a figure by one of these.
const WRONG_SCALES: [f64; 4] = [1e3, 1e-3, 1e6, 1e-6];
/// Lengths are compared in months, since a year of 52 weeks may be dated as one of twelve months.
const DAYS_IN_MONTH: f64 = 30.44;
/// Each figure is held against every other of its group, so a larger group is judged in parts.
const MOST_FILINGS: usize = 64;

row! {
    table = "", key = [];
    /// A row of `metrics` with its filing's key, as it is sorted.
    pub struct Figure {
        pub cik: i64,
        pub metric: Metric,
        pub period_end: Date,
        pub months: Option<i64>,
        pub accession: String,
        pub form: Option<String>,
        pub filed: Option<Date>,
        pub agent: Option<i64>,
        pub format: Format,
        pub period_start: Option<Date>,
        pub value: f64,
        pub method: FinancialMethod,
        pub document: Option<u32>,
        pub span: Option<Span>,
    }
}

/// Visits each printed figure that another filing confirms or contradicts, with its mismatch if it is wrong.
pub fn judge(dataset: &Dataset, mut visit: impl FnMut(&Key, &Accuracy, Option<Mismatch>)) -> Result<()> {
    let order = |a: &Figure, b: &Figure| (a.subject(), &a.accession).cmp(&(b.subject(), &b.accession));
    let (mut sorted, mut result) = (MergeSort::new(std::env::temp_dir(), order), Ok(()));
    dataset.scan(|key, row| {
        if result.is_ok() {
            result = sorted.extend(Vec::from_iter(Figure::new(key, row)));
        }
    })?;
    result?;
    while let Some(first) = sorted.pop()? {
        let mut group = vec![first];
        while group.len() < MOST_FILINGS && sorted.peek().is_some_and(|next| next.subject() == group[0].subject()) {
            group.extend(sorted.pop()?);
        }
        for figure in group.iter().filter(|figure| figure.method == FinancialMethod::Layout) {
            figure.judge(&group, &mut visit);
        }
    }
    Ok(())
}

impl Figure {
    fn new(Key { accession, cik, form, filed }: Key, row: Reported) -> Option<Self> {
        let Reported { agent, format, metric, period_start, period_end, value, method, document, span } = row;
        let months = period_start.map(|start| ((period_end - start).num_days() as f64 / DAYS_IN_MONTH).round() as i64);
        cik.map(|cik| Self {
            cik,
            metric,
            period_end,
            months,
            accession,
            form,
            filed,
            agent,
            format,
            period_start,
            value,
            method,
            document,
            span,
        })
    }

    fn subject(&self) -> (i64, Metric, Date, Option<i64>) {
        (self.cik, self.metric, self.period_end, self.months)
    }

    /// It is wrong when more filings contradict it than confirm it. Of two that disagree, both are.
    fn judge(&self, group: &[Figure], visit: &mut impl FnMut(&Key, &Accuracy, Option<Mismatch>)) {
        let others = group.iter().filter(|other| other.accession != self.accession);
        let is_times = |other: &Figure, factor: f64| close(self.value, other.value * factor, SAME_AMOUNT);
        let contradicts = |other: &&Figure| {
            is_times(other, -1.0) || WRONG_SCALES.iter().any(|&scale| is_times(other, scale) || is_times(other, -scale))
        };
        let confirming = others.clone().filter(|other| is_times(other, 1.0)).count();
        let against: Vec<&Figure> = others.filter(contradicts).collect();
        if confirming == 0 && against.is_empty() {
            return;
        }
        let measure = Measure::Repeats;
        let miss = against.first().filter(|_| against.len() > confirming).map(|other| {
            let expected = format!("{} in {}", other.value, other.accession);
            let actual = dated(self.value, self.period_start, Some(self.period_end));
            let place = self.document.zip(self.span);
            Mismatch { measure, ..mismatch(self.metric.as_str(), Some(expected), Some(actual), place) }
        });
        let Self { cik, accession, form, filed, agent, format, .. } = self.clone();
        let accuracy = Accuracy { company: None, agent, format, measure, correct: miss.is_none().into(), total: 1 };
        visit(&Key { accession, cik: Some(cik), form, filed }, &accuracy, miss);
    }
}
