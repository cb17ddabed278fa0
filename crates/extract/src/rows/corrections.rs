//! The `corrections` table.

use super::values::{Date, Timestamp};

row! {
    table = "corrections", key = [];
    /// One row per correction or deletion, kept whatever the filters. It holds the header as corrected: what a
    /// correction leaves null or empty stays as it was filed.
    #[derive(serde::Deserialize)]
    pub struct Correction {
        /// A `correction` changes header fields. A `deletion` removes the filing from every other table.
        pub kind: CorrectionKind,
        /// When EDGAR made it, in UTC. Corrections apply in this order.
        pub timestamp: Option<Timestamp>,
        /// As in `filings`.
        pub company: Option<String>,
        /// As in `filings`.
        pub sic: Option<i32>,
        /// As in `filings`.
        pub period: Option<Date>,
        /// As in `filings`.
        pub fiscal_year_end: Option<String>,
        /// As in `filings`.
        pub items: Vec<String>,
        /// As in `filings`. They replace the fields of the same names.
        pub other_fields: Vec<String>,
        /// The rows of `parties`, each as a JSON object.
        pub parties: Vec<String>,
        /// The types of documents, each as `sequence=type`.
        pub document_types: Vec<String>,
        /// The input it was read from.
        pub source: String,
        /// Its name within that input; null when it is the input.
        pub member: Option<String>,
    }
}

names! {
    pub enum CorrectionKind {
        Correction = "correction",
        Deletion = "deletion",
    }
}
