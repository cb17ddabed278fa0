//! Keeps a local mirror of EDGAR: daily feed archives under `Feed/`, single submissions under `submissions/`.

mod client;
mod days;
mod download;
mod lists;
mod update;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use chrono::Datelike;
pub use client::{BASE_URL_VARIABLE, Client, IDENTITY_VARIABLE, Settings};
pub use lists::Listed;
pub use update::{Keeper, Report, Selection};

use crate::rows::Date;
use crate::submission::{Stored, StoredAs, accession_in, is_complete_submission};

/// EDGAR's first year. An accession gives its year in two digits.
const FIRST_YEAR: i32 = 1993;

pub struct Mirror {
    client: Client,
    folder: PathBuf,
}

/// The submission's file, if the mirror in this folder has it.
pub fn cached(folder: &Path, accession: &str) -> Option<PathBuf> {
    Some(submission_path(folder, &accession_in(accession)?)).filter(|path| path.is_file())
}

fn submission_path(folder: &Path, accession: &str) -> PathBuf {
    folder.join(format!("submissions/{}/{accession}.txt", year_of(accession)))
}

/// The year in which EDGAR received it.
fn year_of(accession: &str) -> i32 {
    let digits: i32 = accession.split('-').nth(1).and_then(|year| year.parse().ok()).unwrap_or_default();
    FIRST_YEAR + (digits - FIRST_YEAR).rem_euclid(100)
}

fn feed_path(day: Date) -> String {
    format!("Feed/{}/QTR{}/{}.nc.tar.gz", day.year(), day.quarter(), day.to_string().replace('-', ""))
}

impl Mirror {
    pub fn new(client: Client, folder: &Path) -> Self {
        Self { client, folder: folder.into() }
    }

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

    fn download_submission(&self, accession: &str, cik: i64) -> Result<bool> {
        let url = self.client.url(&format!("Archives/edgar/data/{cik}/{accession}.txt"));
        self.client.download(&url, &submission_path(&self.folder, accession), &verify_submission)
    }

    fn download_day(&self, day: Date) -> Result<bool> {
        let path = feed_path(day);
        self.client.download(
            &self.client.url(&format!("Archives/edgar/{path}")),
            &self.folder.join(path),
            &verify_archive,
        )
    }
}

fn verify_submission(content: &mut dyn Read) -> Result<()> {
    let bytes = download::read_all(content)?;
    ensure!(is_complete_submission(&bytes), "it is not a submission");
    let stored = Stored { source: String::new(), member: None, form: StoredAs::One(bytes.into()) };
    ensure!(stored.submission().problems.is_empty(), "it lacks its closing tag");
    Ok(())
}

/// Reading to the end checks the gzip trailer.
fn verify_archive(content: &mut dyn Read) -> Result<()> {
    let mut head = Vec::new();
    content.take(crate::source::HEAD as u64).read_to_end(&mut head)?;
    ensure!(crate::source::is_tar(&head, ".tar"), "it is not a tar archive");
    io::copy(content, &mut io::sink())?;
    Ok(())
}
