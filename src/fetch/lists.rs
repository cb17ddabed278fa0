//! The SEC's lists: tickers, and each company's filings.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use itertools::izip;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::download::{Verify, read_all, uncompressed};
use super::mirror::Mirror;
use crate::company_list::names;
use crate::rows::{Company, Date};
use crate::submission::accession_in;

/// Hidden, so that a run over the mirror doesn't meet them.
const LISTS_FOLDER: &str = ".lists";
/// How long a downloaded list is used before it is asked for again.
pub const FRESH_FOR: Duration = Duration::from_secs(3600);

/// A filing as a list gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct Listed {
    pub accession: String,
    pub cik: i64,
    pub company: String,
    pub form: String,
    pub filed: Date,
    /// The period of report. The quarterly indexes don't give it.
    pub period: Option<Date>,
}

#[derive(Deserialize)]
struct Ticker {
    cik_str: i64,
    ticker: String,
    title: String,
}

#[derive(Deserialize)]
struct CompanyFile {
    name: String,
    filings: Pages,
}

#[derive(Deserialize)]
struct Pages {
    recent: Page,
    #[serde(default)]
    files: Vec<OlderPage>,
}

#[derive(Deserialize)]
struct OlderPage {
    name: String,
}

/// Filings, column by column.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    accession_number: Vec<String>,
    form: Vec<String>,
    filing_date: Vec<Date>,
    #[serde(default)]
    report_date: Vec<Option<String>>,
}

impl Mirror {
    /// The SEC's list of current tickers, by CIK and ticker.
    pub fn companies(&self) -> Result<Vec<Company>> {
        let url = self.client.url("files/company_tickers.json");
        let tickers: BTreeMap<String, Ticker> =
            self.list(&url, "company_tickers.json")?.with_context(|| format!("the server has no {url}"))?;
        let by_key: BTreeMap<_, _> =
            tickers.into_values().map(|t| ((t.cik_str, t.ticker.to_uppercase()), t.title)).collect();
        Ok(by_key.into_iter().map(|((cik, ticker), name)| Company { cik, ticker, name }).collect())
    }

    /// The CIK of a ticker, or of a CIK written with any number of leading zeros.
    pub fn cik_of(&self, company: &str) -> Result<i64> {
        if let Ok(cik) = company.trim().parse::<u32>() {
            return Ok(cik.into());
        }
        let ticker = company.trim().to_uppercase().replace('.', "-");
        let found = self.companies()?.into_iter().find(|company| company.ticker == ticker);
        Ok(found
            .with_context(|| format!("{ticker} is not among the SEC's current tickers: give the company's CIK"))?
            .cik)
    }

    /// The CIKs of lists of tickers and CIKs, in order and once each.
    pub fn ciks_of(&self, lists: &[String]) -> Result<Vec<i64>> {
        let ciks = lists.iter().flat_map(|list| names(list)).map(|company| self.cik_of(company));
        let ciks: BTreeSet<i64> = ciks.collect::<Result<_>>()?;
        // No company at all would mean the whole feed.
        ensure!(lists.is_empty() || !ciks.is_empty(), "the list of companies holds no ticker or CIK");
        Ok(ciks.into_iter().collect())
    }

    /// All of a company's filings, newest first.
    pub fn filings(&self, cik: i64) -> Result<Vec<Listed>> {
        let url = |name: &str| self.client.data_url(&format!("submissions/{name}"));
        let name = format!("CIK{cik:010}.json");
        let file: CompanyFile = self.list(&url(&name), &name)?.with_context(|| format!("no company has CIK {cik}"))?;
        let mut pages = vec![file.filings.recent];
        for (number, OlderPage { name }) in file.filings.files.iter().enumerate() {
            let page = self.list(&url(name), &format!("CIK{cik:010}-{number}.json"))?;
            pages.push(page.with_context(|| format!("the server has no {}", url(name)))?);
        }
        let mut filings = Vec::new();
        for page in pages {
            let periods =
                page.report_date.iter().map(|date| date.as_ref()?.parse().ok()).chain(std::iter::repeat(None));
            for (accession, form, filed, period) in izip!(page.accession_number, page.form, page.filing_date, periods) {
                let Some(accession) = accession_in(&accession) else { continue };
                filings.push(Listed { accession, cik, company: file.name.clone(), form, filed, period });
            }
        }
        filings.sort_by_key(|filing| std::cmp::Reverse(filing.filed));
        Ok(filings)
    }

    fn list<T: DeserializeOwned>(&self, url: &str, name: &str) -> Result<Option<T>> {
        let path = self.list_path(name);
        let parse = |content: &mut dyn Read| -> Result<T> { Ok(serde_json::from_slice(&read_all(content)?)?) };
        if !self.renew(url, &path, FRESH_FOR, &|content| parse(content).map(drop))? {
            return Ok(None);
        }
        let read = || parse(&mut uncompressed(&path)?);
        read().map(Some).with_context(|| format!("cannot read {}", path.display()))
    }

    pub(super) fn list_path(&self, name: &str) -> PathBuf {
        self.folder.join(LISTS_FOLDER).join(name)
    }

    /// Downloads a list unless the mirror has a fresh one. `false` means that the server has none.
    pub(super) fn renew(&self, url: &str, path: &Path, fresh_for: Duration, verify: Verify) -> Result<bool> {
        if written_at(path).is_some_and(|time| time.elapsed().is_ok_and(|age| age > fresh_for)) {
            // Another process may have removed it first.
            let _ = fs::remove_file(path);
        }
        self.client.download(url, path, verify)
    }
}

pub fn written_at(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}
