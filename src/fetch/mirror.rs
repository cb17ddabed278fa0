//! Where the mirror keeps each file, and how one is downloaded and checked.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use chrono::Datelike;
use memchr::memmem;

use super::client::Client;
use super::download::{PartlyReadable, damage_note, read_all};
use crate::rows::Date;
use crate::submission::{Stored, StoredAs, accession_in, has_document, is_complete_submission, is_envelope};

/// EDGAR's first year. An accession gives its year in two digits.
pub const FIRST_YEAR: i32 = 1993;

const HEADER_ENDS: [&[u8]; 2] = [b"</SEC-HEADER>", b"</IMS-HEADER>"];

pub struct Mirror {
    pub(super) client: Client,
    pub(super) folder: PathBuf,
}

/// The submission's file, if the mirror in this folder has it.
pub fn cached(folder: &Path, accession: &str) -> Option<PathBuf> {
    Some(submission_path(folder, &accession_in(accession)?)).filter(|path| path.is_file())
}

pub fn submission_path(folder: &Path, accession: &str) -> PathBuf {
    folder.join(format!("submissions/{}/{accession}.txt", year_of(accession)))
}

/// The year in which EDGAR received it.
pub fn year_of(accession: &str) -> i32 {
    let digits: i32 = accession.split('-').nth(1).and_then(|year| year.parse().ok()).unwrap_or_default();
    FIRST_YEAR + (digits - FIRST_YEAR).rem_euclid(100)
}

pub fn feed_path(day: Date) -> String {
    format!("Feed/{}/QTR{}/{}.nc.tar.gz", day.year(), day.quarter(), day.to_string().replace('-', ""))
}

impl Mirror {
    pub fn new(client: Client, folder: &Path) -> Self {
        Self { client, folder: folder.into() }
    }

    pub(super) fn download_submission(&self, accession: &str, cik: i64) -> Result<bool> {
        let url = self.client.url(&format!("Archives/edgar/data/{cik}/{accession}.txt"));
        self.client.download(&url, &submission_path(&self.folder, accession), &verify_submission)
    }

    pub(super) fn download_day(&self, day: Date) -> Result<bool> {
        let (url, path) = self.places_of(day);
        self.client.download(&url, &path, &verify_archive)
    }

    /// Whether the day's archive is here, and as damaged as the server has it.
    pub(super) fn has_damaged(&self, day: Date) -> bool {
        let (_, path) = self.places_of(day);
        path.exists() && damage_note(&path).exists()
    }

    /// Removes a damaged archive if the server now has another.
    pub(super) fn drop_if_replaced(&self, day: Date) -> Result<()> {
        let (url, path) = self.places_of(day);
        if self.client.has_replaced(&url, &path)? {
            fs::remove_file(path)?;
        }
        Ok(())
    }

    /// The URL of a day's archive, and its path in the mirror.
    fn places_of(&self, day: Date) -> (String, PathBuf) {
        let path = feed_path(day);
        (self.client.url(&format!("Archives/edgar/{path}")), self.folder.join(path))
    }
}

fn verify_submission(content: &mut dyn Read) -> Result<()> {
    let bytes = read_all(content)?;
    if is_only_a_header(&bytes) {
        return Ok(());
    }
    ensure!(is_complete_submission(&bytes), "it is not a submission");
    let stored = Stored { source: String::new(), member: None, form: StoredAs::One(bytes.into()) };
    ensure!(stored.submission().problems.is_empty(), "it lacks its closing tag");
    Ok(())
}

/// EDGAR has no more than that of some filings of the 1990s.
fn is_only_a_header(bytes: &[u8]) -> bool {
    is_envelope(bytes) && !has_document(bytes) && HEADER_ENDS.iter().any(|end| memmem::find(bytes, end).is_some())
}

/// Reading to the end checks the gzip trailer.
fn verify_archive(content: &mut dyn Read) -> Result<()> {
    let mut head = Vec::new();
    content.take(crate::source::HEAD as u64).read_to_end(&mut head)?;
    ensure!(crate::source::is_tar(&head, ".tar"), "it is not a tar archive");
    io::copy(content, &mut io::sink()).map_err(PartlyReadable)?;
    Ok(())
}
