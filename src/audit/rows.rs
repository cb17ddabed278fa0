//! The tables that an audit writes.

use super::measures::Measure;
use edgarmill_extract::row;

use crate::rows::{Date, FinancialMethod, Format, Metric};
use crate::span::Span;

row! {
    table = "accuracy", key = ["measure"];
    /// One row per filing and measure. A measure with no answer key in a filing has no row.
    pub struct Accuracy {
        /// The filer's name.
        pub company: Option<String>,
        /// The CIK of whoever submitted it, from the accession: a filing agent, or the filer itself.
        pub agent: Option<i64>,
        /// The format of the primary document.
        pub format: Format,
        /// What was measured.
        pub measure: Measure,
        /// How many were right.
        pub correct: i64,
        /// How many were compared; never 0.
        pub total: i64,
    }
}

row! {
    table = "mismatches", key = ["measure", "ordinal"];
    /// One row per mismatch.
    pub struct Mismatch {
        /// The measure that it counts against.
        pub measure: Measure,
        /// Its number within the filing and measure, from 0.
        pub ordinal: u32,
        /// What was compared: a concept, row, metric or Item.
        pub subject: String,
        /// What the key says; null where it has nothing.
        pub expected: Option<String>,
        /// What was extracted; null where nothing was.
        pub actual: Option<String>,
        /// The document that the span points into.
        pub document: Option<u32>,
        /// What was extracted, or else the place in the key.
        pub span: Option<Span>,
    }
}

row! {
    table = "confidence", key = [];
    /// One row per filing: how its tables of figures are rated. A statement counts once.
    pub struct Ratings {
        /// The filer's name.
        pub company: Option<String>,
        /// As in `accuracy`.
        pub agent: Option<i64>,
        /// As in `accuracy`.
        pub format: Format,
        /// Tables rated `high`.
        pub high: u32,
        /// Tables rated `medium`.
        pub medium: u32,
        /// Tables rated `low`.
        pub low: u32,
    }
}

row! {
    table = "calibration", key = ["bin"];
    /// One row per filing and tenth of `cells.confidence_score`, over the figures of `layout_found`.
    pub struct Calibration {
        /// From 0, for scores under 0.1, to 9.
        pub bin: u32,
        /// How many had the right value and period.
        pub correct: i64,
        /// How many were scored.
        pub total: i64,
        /// The sum of their scores.
        pub score_sum: f64,
    }
}

row! {
    table = "metrics", key = ["metric", "period_start", "period_end"];
    /// One row per row of `financials` that `repeats` compares between a company's filings.
    pub struct Reported {
        /// As in `accuracy`.
        pub agent: Option<i64>,
        /// As in `accuracy`.
        pub format: Format,
        /// As in `financials`.
        pub metric: Metric,
        /// Null for an instant.
        pub period_start: Option<Date>,
        /// The end of the period, or the instant.
        pub period_end: Date,
        /// In whole units; never 0.
        pub value: f64,
        /// Where it was read; never `ex27`.
        pub method: FinancialMethod,
        /// The document that the span points into.
        pub document: Option<u32>,
        /// Its statement.
        pub span: Option<Span>,
    }
}
