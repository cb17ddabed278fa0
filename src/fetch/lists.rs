//! The SEC's lists: tickers, each company's filings, and the quarterly indexes.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use itertools::{Itertools, izip};
use serde::Deserialize;

use super::download::{read_all, uncompressed};
use super::mirror::{Mirror, submission_path, year_of};
use crate::rows::{Company, Date};
use crate::submission::accession_in;

/// Hidden, so that a run over the mirror doesn't meet them.
const LISTS_FOLDER: &str = ".lists";
/// How long a downloaded list is used before it is asked for again.
const FRESH_FOR: Duration = Duration::from_secs(3600);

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
    /// The submission's file, downloaded unless the mirror has it. The CIK of any of its parties saves a search.
    pub fn submission(&self, accession: &str, cik: Option<i64>) -> Result<PathBuf> {
        let accession = &accession_in(accession).with_context(|| format!("`{accession}` is not an accession"))?;
        let path = submission_path(&self.folder, accession);
        // An accession starts with the submitter's CIK, which is the company's own unless an agent filed it.
        let submitter = accession[..10].parse()?;
        if path.is_file() || self.download_submission(accession, cik.unwrap_or(submitter))? {
            return Ok(path);
        }
        match self.cik_in_indexes(accession)? {
            Some(cik) if self.download_submission(accession, cik)? => Ok(path),
            _ => bail!("EDGAR has no filing {accession}"),
        }
    }

    fn cik_in_indexes(&self, accession: &str) -> Result<Option<i64>> {
        let year = year_of(accession);
        // What arrives on a year's last evening is dated in the next.
        for (year, quarter) in (1..=4).map(|quarter| (year, quarter)).chain([(year + 1, 1)]) {
            if let Some(listed) = self.quarter(year, quarter)?.iter().flatten().find(|row| row.accession == accession) {
                return Ok(Some(listed.cik));
            }
        }
        Ok(None)
    }

    /// The SEC's list of current tickers, by CIK and ticker.
    pub fn companies(&self) -> Result<Vec<Company>> {
        let url = self.client.url("files/company_tickers.json");
        let tickers: BTreeMap<String, Ticker> =
            self.list(&url, "company_tickers.json", json)?.with_context(|| format!("the server has no {url}"))?;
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

    /// All of a company's filings, newest first.
    pub fn filings(&self, cik: i64) -> Result<Vec<Listed>> {
        let url = |name: &str| self.client.data_url(&format!("submissions/{name}"));
        let name = format!("CIK{cik:010}.json");
        let file: CompanyFile =
            self.list(&url(&name), &name, json)?.with_context(|| format!("no company has CIK {cik}"))?;
        let mut pages = vec![file.filings.recent];
        for (number, OlderPage { name }) in file.filings.files.iter().enumerate() {
            let page = self.list(&url(name), &format!("CIK{cik:010}-{number}.json"), json)?;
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

    /// A quarter's filings, once for each party. `None` if the quarter has no index.
    pub(super) fn quarter(&self, year: i32, quarter: u32) -> Result<Option<Vec<Listed>>> {
        let url = self.client.url(&format!("Archives/edgar/full-index/{year}/QTR{quarter}/master.gz"));
        self.list(&url, &format!("{year}-QTR{quarter}-master.gz"), master_index)
    }

    fn list<T>(&self, url: &str, name: &str, parse: fn(&[u8]) -> Result<T>) -> Result<Option<T>> {
        let path = self.folder.join(LISTS_FOLDER).join(name);
        let age = fs::metadata(&path).and_then(|metadata| metadata.modified()).map(|time| time.elapsed());
        if matches!(age, Ok(Ok(age)) if age > FRESH_FOR) {
            // Another process may have removed it first.
            let _ = fs::remove_file(&path);
        }
        if !self.client.download(url, &path, &|content| parse(&read_all(content)?).map(drop))? {
            return Ok(None);
        }
        let read = || parse(&read_all(&mut uncompressed(&path)?)?);
        read().map(Some).with_context(|| format!("cannot read {}", path.display()))
    }
}

fn json<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    Ok(serde_json::from_slice(bytes)?)
}

/// Lines of `CIK|name|form|date|path`, after a preamble.
fn master_index(bytes: &[u8]) -> Result<Vec<Listed>> {
    let text = String::from_utf8_lossy(bytes);
    ensure!(text.contains("CIK|Company Name|"), "it is not a master index");
    let row = |line: &str| {
        let (cik, rest) = line.split_once('|')?;
        // From the right, since a name may hold the separator.
        let (path, filed, form, company) = rest.rsplitn(4, '|').collect_tuple()?;
        let (accession, cik, filed) = (accession_in(path)?, cik.parse().ok()?, filed.parse().ok()?);
        Some(Listed { accession, cik, company: company.into(), form: form.into(), filed, period: None })
    };
    Ok(text.lines().filter_map(row).collect())
}
