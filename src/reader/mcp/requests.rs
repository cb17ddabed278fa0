//! The tools' arguments. Their comments are what the model reads.

use anyhow::{Result, bail};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::reader::outline::Detail;
use crate::reader::search::Search;

#[derive(Deserialize, JsonSchema)]
pub struct Which {
    /// An accession, or a ticker, CIK or company name for its latest annual report.
    pub filing: String,
    /// With a company: take its latest filing of this form, such as 10-Q.
    pub form: Option<String>,
    /// With a company: the year in which the filing's period ends.
    pub year: Option<i32>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Paged<T> {
    #[serde(flatten)]
    pub request: T,
    /// Which page of a long answer, from 1.
    pub page: Option<usize>,
    /// All that may be unknown. Serde can't refuse unknown fields itself beside flattened ones.
    #[serde(flatten)]
    #[schemars(skip)]
    rest: Map<String, Value>,
}

impl<T: JsonSchema> Paged<T> {
    /// A misspelt filter that was ignored would give a wrong answer that looks right.
    pub fn refuse_unknown(&self) -> Result<()> {
        let schema = schemars::schema_for!(Self);
        let known = schema.get("properties").and_then(Value::as_object).into_iter().flat_map(Map::keys).collect_vec();
        match self.rest.keys().find(|name| !known.contains(name)) {
            Some(name) => bail!("there is no argument `{name}`; this tool takes {}", known.iter().join(", ")),
            None => Ok(()),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ListRequest {
    /// A ticker, CIK or part of a name. Leave it out for every filing in the dataset.
    pub company: Option<String>,
    /// Only this form, such as 10-K.
    pub form: Option<String>,
    /// Only filings whose period ends in this year.
    pub year: Option<i32>,
    /// How many of the newest to give. Leave it out for all.
    pub limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
pub struct TocRequest {
    #[serde(flatten)]
    pub which: Which,
    #[serde(flatten)]
    pub detail: Detail,
    /// Outline only this node, with depth counted from it.
    pub node_id: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct ReadRequest {
    #[serde(flatten)]
    pub which: Which,
    /// An id from get_filing_toc, such as 1.1.2.
    pub node_id: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct StatementRequest {
    #[serde(flatten)]
    pub which: Which,
    /// income, balance, cash_flow, equity, comprehensive_income or parenthetical.
    pub statement: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct DiffRequest {
    #[serde(flatten)]
    pub which: Which,
    /// The accession of the older filing. The default is the company's previous filing of the same form.
    pub old_filing: Option<String>,
    /// Compare a quarter with the same quarter a year before, instead of with the quarter before.
    #[serde(default)]
    pub year_before: bool,
    /// Compare only this Item, such as 1A or risk_factors.
    pub item: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct SentencesRequest {
    #[serde(flatten)]
    pub diff: DiffRequest,
    /// How many new sentences to give, and how many removed ones; 20 by default.
    pub limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
pub struct SearchRequest {
    #[serde(flatten)]
    pub search: Search,
    /// Only this filing: an accession, or a ticker, CIK or company name for its latest annual report.
    pub filing: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct ItemRequest {
    #[serde(flatten)]
    pub which: Which,
    /// A number (1A), a Part and number (II.1) or a topic (risk_factors, mda, income_taxes).
    pub item: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct HistoryRequest {
    /// A ticker, CIK or name.
    pub company: String,
    /// Such as revenue, net_income or total_assets. Leave it out for all.
    #[serde(default)]
    pub metrics: Vec<String>,
    /// Give quarters instead of years.
    #[serde(default)]
    pub quarterly: bool,
    /// How many of the latest periods to give; 5 by default.
    pub limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
pub struct SegmentsRequest {
    #[serde(flatten)]
    pub which: Which,
    /// Only concepts whose name holds this text, such as Revenue.
    pub concept: Option<String>,
    /// How many figures to give; 60 by default.
    pub limit: Option<usize>,
}
