//! What the cover facts say about the filing.

use super::facts::Facts;
use super::resources::iso_date;
use crate::english::date::is_possible;
use crate::rows::Date;

/// What filers write where a security has no symbol.
const NO_TICKER: &[&str] = &["NONE", "N/A", "NOT APPLICABLE", "TRUE", "FALSE"];

#[derive(Debug, Default, PartialEq)]
pub struct Cover {
    pub cik: Option<i64>,
    pub company: Option<String>,
    pub form: Option<String>,
    pub period: Option<Date>,
    /// `MMDD`.
    pub fiscal_year_end: Option<String>,
    /// In capitals, in the order filed.
    pub tickers: Vec<String>,
}

impl Facts {
    pub fn cover(&self) -> Cover {
        let mut facts: Vec<_> = self.facts.iter().filter(|fact| fact.concept.starts_with("dei:")).collect();
        // Co-registrants come after the filer, and securities keep their order.
        facts.sort_by_key(|fact| fact.dimensions.key().contains("dei:LegalEntityAxis="));
        let all = |name: &'static str| {
            facts.iter().filter(move |fact| &fact.concept[4..] == name).filter_map(|fact| fact.text.as_deref())
        };
        let first = |name| all(name).find(|text| !text.is_empty());
        let mut seen = rustc_hash::FxHashSet::default();
        let symbols = all("TradingSymbol").flat_map(|text| text.split([',', ';']));
        Cover {
            cik: first("EntityCentralIndexKey").and_then(|text| text.parse().ok()),
            company: first("EntityRegistrantName").map(String::from),
            form: first("DocumentType").map(String::from),
            period: first("DocumentPeriodEndDate").and_then(iso_date).filter(is_possible),
            fiscal_year_end: first("CurrentFiscalYearEndDate")
                .and_then(|text| Some(text.strip_prefix("--")?.get(..5)?.replace('-', ""))),
            tickers: symbols
                .map(|symbol| symbol.trim_matches([' ', '"', '“', '”']).to_uppercase())
                .filter(|symbol| symbol.contains(char::is_alphanumeric) && !NO_TICKER.contains(&symbol.as_str()))
                .filter(|symbol| seen.insert(symbol.clone()))
                .collect(),
        }
    }
}
