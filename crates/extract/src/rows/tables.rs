//! The `tables` and `cells` tables.

use super::values::{ArcStr, CompactString, Confidence, Date, Dimensions, Substr};
use crate::span::Span;

row! {
    table = "tables", key = ["table_id"];
    /// One row per table: printed in a document, or a statement projected from facts.
    pub struct Table {
        /// Its number within the filing, from 0.
        pub table_id: u32,
        /// The document that prints it; null for a projection with no printed table.
        pub document: Option<u32>,
        /// Its leaf in `sections`.
        pub node_id: Option<CompactString>,
        /// `linkbase` is projected from facts; `html` and `text` are as printed.
        pub method: Method,
        /// Which statement it is.
        pub kind: TableKind,
        /// The role's title, or the caption above the table.
        pub title: Option<String>,
        /// The role's URI; null unless projected.
        pub role: Option<String>,
        /// What a printed 1 stands for: 1000 for "in thousands". Null when unknown.
        pub scale: Option<f64>,
        /// The projection that holds the same numbers as this printed table.
        pub covered_by: Option<u32>,
        /// `high`: grounded in XBRL, 95% of rows and cells resolved, no sum fails. `medium`: scale, periods and
        /// structure were found from layout, and sums agree. `low`: anything else; see `reasons`.
        pub confidence: Confidence,
        /// The mean `confidence_score` of its cells; 0 with no figures.
        pub confidence_score: f64,
        /// The share of printed rows whose figures are all tagged; null with no tags or no printed table.
        pub row_match_rate: Option<f64>,
        /// The share of printed figures that resolve to a fact; null as for `row_match_rate`.
        pub cell_resolved_rate: Option<f64>,
        /// Printed figures with no fact; null as for `row_match_rate`.
        pub untagged_cell_count: Option<u32>,
        /// Sums and identities that hold.
        pub checks_passed: u32,
        /// Sums and identities that fail.
        pub checks_failed: u32,
        /// Why its confidence is no higher.
        pub reasons: Vec<CompactString>,
        /// The printed table; null where `document` is.
        pub span: Option<Span>,
    }
}

names! {
    pub enum Method {
        Html = "html",
        Text = "text",
        Linkbase = "linkbase",
    }
}

names! {
    pub enum TableKind {
        Other = "other",
        Income = "income",
        Balance = "balance",
        CashFlow = "cash_flow",
        Equity = "equity",
        ComprehensiveIncome = "comprehensive_income",
        Parenthetical = "parenthetical",
    }
}

row! {
    table = "cells", key = ["table_id", "row_index", "col_index"];
    /// One row per filled cell. Column 0 holds the row labels.
    pub struct Cell {
        /// Its table.
        pub table_id: u32,
        /// From 0, top to bottom.
        pub row_index: u32,
        /// From 0, left to right.
        pub col_index: u32,
        /// The label of its row.
        pub row_label: Option<Substr>,
        /// What its row is.
        pub row_type: RowType,
        /// How far its row is nested, from 0.
        pub depth: u32,
        /// The headers above it, top to bottom.
        pub col_label: Option<ArcStr>,
        /// The concept of its fact.
        pub concept: Option<ArcStr>,
        /// The dimensions of its fact.
        pub dimensions: Dimensions,
        /// Null for an instant, and when unknown.
        pub period_start: Option<Date>,
        /// The value's own date, so an opening balance has its opening instant. Null when unknown.
        pub period_end: Option<Date>,
        /// `USD`, `shares`, `USD/shares`, or `pure` for ratios and percentages. Null when unknown.
        pub unit: Option<ArcStr>,
        /// The number as presented: scaled to units, with the displayed sign, percentages as fractions.
        /// Null for text and blanks.
        pub value: Option<f64>,
        /// The cell as printed.
        pub text: Substr,
        /// Its fact.
        pub fact_id: Option<u32>,
        /// False in a printed table that a projection covers, so that no statement counts twice.
        pub is_primary: bool,
        /// `high` for a tagged figure, `medium` for one read from layout with a score of 0.9, and otherwise `low`.
        /// Text has its table's.
        pub confidence: Confidence,
        /// The document that its span points into.
        pub document: Option<u32>,
        /// The printed cell, or for a projected one its fact.
        pub span: Option<Span>,
        /// The headings and parent rows above its row, outermost first: `Assets > Current assets`. Null under none.
        pub row_path: Option<ArcStr>,
        /// The calibrated probability that its value and period are right. Null where `value` is.
        pub confidence_score: Option<f64>,
    }
}

names! {
    pub enum RowType {
        Data = "data",
        Header = "header",
        Subtotal = "subtotal",
        Total = "total",
    }
}
