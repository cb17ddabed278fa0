//! The `filings`, `parties` and `documents` tables.

use super::values::{Date, Timestamp};
use crate::span::Span;

row! {
    table = "filings", key = [];
    /// One row per filing.
    pub struct FilingRow {
        /// The name of the company that the filing is about.
        pub company: Option<String>,
        /// Trading symbols, from the cover facts.
        pub tickers: Vec<String>,
        /// The company's Standard Industrial Classification code.
        pub sic: Option<i32>,
        /// The period of report.
        pub period: Option<Date>,
        /// The end of the company's fiscal year, as `MMDD`.
        pub fiscal_year_end: Option<String>,
        /// When EDGAR accepted it, in UTC. Null in feeds and before 2002.
        pub accepted: Option<Timestamp>,
        /// The Items that the header lists, as numbers (`2.02`).
        pub items: Vec<String>,
        /// The header's other fields, in order, each as `NAME=value`: `SERIES-ID=S000001234`.
        pub other_fields: Vec<String>,
        /// The input it was read from.
        pub source: String,
        /// Its name within that input; null when the input is the filing.
        pub member: Option<String>,
        /// XXH3-128 of the stored bytes, in hex.
        pub content_hash: String,
        /// `partial`: some of it could not be read. `failed`: none of it could.
        pub status: Status,
    }
}

names! {
    pub enum Status {
        Ok = "ok",
        Partial = "partial",
        Failed = "failed",
    }
}

row! {
    table = "parties", key = ["ordinal"];
    /// One row per party and role.
    #[derive(serde::Deserialize)]
    pub struct Party {
        /// Its place in the header, from 0.
        pub ordinal: u32,
        /// `filer`, `subject_company`, `filed_by`, `reporting_owner`, `issuer` and so on.
        pub role: String,
        /// The party's own CIK.
        pub party_cik: Option<i64>,
        /// Its name at the time of filing.
        pub name: Option<String>,
        /// Its earlier names, in the header's order.
        pub former_names: Vec<String>,
        /// When each of `former_names` was given up, as `YYYY-MM-DD`; empty where the header doesn't say.
        pub former_names_until: Vec<String>,
        /// Its Standard Industrial Classification code.
        pub sic: Option<i32>,
        /// Its employer identification number.
        pub irs_number: Option<String>,
        /// EDGAR's code for the state or country.
        pub state_of_incorporation: Option<String>,
        /// The end of its fiscal year, as `MMDD`.
        pub fiscal_year_end: Option<String>,
        /// The SEC file number that it filed under.
        pub file_number: Option<String>,
        /// The street lines of its business address, joined by a comma.
        pub business_street: Option<String>,
        /// The city of its business address.
        pub business_city: Option<String>,
        /// EDGAR's code for the state or country of its business address.
        pub business_state: Option<String>,
        /// The postal code of its business address.
        pub business_zip: Option<String>,
        /// Its telephone number, as written.
        pub business_phone: Option<String>,
        /// The street lines of its mailing address, joined by a comma.
        pub mail_street: Option<String>,
        /// The city of its mailing address.
        pub mail_city: Option<String>,
        /// EDGAR's code for the state or country of its mailing address.
        pub mail_state: Option<String>,
        /// The postal code of its mailing address.
        pub mail_zip: Option<String>,
        /// Its other header fields, in order, each as `NAME=value`: `FILM-NUMBER=24538524`.
        pub other_fields: Vec<String>,
    }
}

row! {
    table = "documents", key = ["document"];
    /// One row per document.
    pub struct DocumentRow {
        /// The sequence number.
        pub document: u32,
        /// The type that the filer gave it: `10-K`, `EX-13`, `GRAPHIC`.
        pub r#type: Option<String>,
        /// Null in the 1990s.
        pub file_name: Option<String>,
        /// The filer's description.
        pub description: Option<String>,
        /// What its content is.
        pub format: Format,
        /// The share of financial figures in table cells that are tagged, leaving out years and integers under 100.
        /// From 0.80 a document is fully tagged, from 0.10 partly. Null when it has no such figures.
        pub tag_density: Option<f64>,
        /// Whether any extractor reads it.
        pub parsed: bool,
        /// Why it is not parsed; null when it is.
        pub reason: Option<String>,
        /// Where its text lies.
        pub span: Span,
    }
}

names! {
    pub enum Format {
        Unknown = "unknown",
        InlineXbrl = "inline_xbrl",
        Html = "html",
        Text = "text",
        XbrlInstance = "xbrl_instance",
        Linkbase = "linkbase",
        Xml = "xml",
        IndexPage = "index_page",
        Generated = "generated",
        Binary = "binary",
    }
}
