//! EDGAR's quarterly indexes, and finding a filing through them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use memchr::memmem;
use xxhash_rust::xxh3::xxh3_64;

use super::days::{DAYS_TO_BUILD, day_of};
use super::download::uncompressed;
use super::lists::{FRESH_FOR, Listed, written_at};
use super::mirror::{Mirror, submission_path, year_of};
use crate::dataset::Quarter;
use crate::rows::Date;
use crate::submission::accession_in;

/// The index of a past quarter is rebuilt weekly, with the corrections made since.
const CLOSED_FRESH_FOR: Duration = Duration::from_secs(7 * 24 * 3600);
/// The line of headings comes within this many bytes.
const PREAMBLE: u64 = 4096;
/// This much of a file's end stands for all of it, since gzip ends with a checksum of the content.
const TAIL: u64 = 4096;

/// A quarter's index, in the mirror.
pub struct Index {
    path: PathBuf,
    /// Whether it was downloaded so long after the quarter's end that it covers every day.
    pub is_closed: bool,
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

    /// `None` if the server has none. With `in_doubt`, a past quarter's is renewed as soon as the running quarter's.
    pub fn index(&self, quarter: Quarter, in_doubt: bool) -> Result<Option<Index>> {
        let (year, number) = (quarter.year(), quarter.number());
        let url = self.client.url(&format!("Archives/edgar/full-index/{year}/QTR{number}/master.gz"));
        let path = self.list_path(&format!("{year}-QTR{number}-master.gz"));
        let is_closed =
            || written_at(&path).is_some_and(|time| (day_of(time) - quarter.last_day()).num_days() >= DAYS_TO_BUILD);
        let fresh_for = if is_closed() && !in_doubt { CLOSED_FRESH_FOR } else { FRESH_FOR };
        let is_served = self.renew(&url, &path, fresh_for, &verify)?;
        Ok(is_served.then(|| Index { is_closed: is_closed(), path: path.clone() }))
    }

    fn cik_in_indexes(&self, accession: &str) -> Result<Option<i64>> {
        let year = year_of(accession);
        // What arrives on a year's last evening is dated in the next.
        let new_year = |year| Date::from_ymd_opt(year, 1, 1).context("no such year");
        for quarter in Quarter::between(new_year(year)?, new_year(year + 1)?) {
            let filings = self.index(quarter, true)?.map(|index| index.filings()).transpose()?;
            if let Some(listed) = filings.iter().flatten().find(|listed| listed.accession == accession) {
                return Ok(Some(listed.cik));
            }
        }
        Ok(None)
    }
}

impl Index {
    /// The quarter's filings, once for each party.
    pub fn filings(&self) -> Result<Vec<Listed>> {
        let read = || -> io::Result<Vec<Listed>> {
            let lines = BufReader::new(uncompressed(&self.path)?).split(b'\n');
            lines.filter_map(|line| line.map(|line| filing(&String::from_utf8_lossy(&line))).transpose()).collect()
        };
        read().with_context(|| format!("cannot read {}; delete it, and run again", self.path.display()))
    }

    /// Changes with its content, and when it closes.
    pub fn version(&self) -> Result<String> {
        let (mut file, mut tail) = (File::open(&self.path)?, Vec::new());
        let length = file.metadata()?.len();
        file.seek(SeekFrom::Start(length.saturating_sub(TAIL)))?;
        file.read_to_end(&mut tail)?;
        Ok(format!("{length}-{:016x}-{}", xxh3_64(&tail), if self.is_closed { "closed" } else { "open" }))
    }
}

/// Reading to the end checks the gzip trailer.
fn verify(content: &mut dyn Read) -> Result<()> {
    let mut preamble = Vec::new();
    content.take(PREAMBLE).read_to_end(&mut preamble)?;
    ensure!(memmem::find(&preamble, b"CIK|Company Name|").is_some(), "it is not a master index");
    io::copy(content, &mut io::sink())?;
    Ok(())
}

/// From a line of `CIK|name|form|date|path`.
fn filing(line: &str) -> Option<Listed> {
    let (cik, rest) = line.split_once('|')?;
    // From the right, since a name may hold the separator.
    let mut fields = rest.rsplitn(4, '|');
    let (path, filed, form, company) = (fields.next()?, fields.next()?, fields.next()?, fields.next()?);
    let (accession, cik, filed) = (accession_in(path)?, cik.parse().ok()?, filed.parse().ok()?);
    Some(Listed { accession, cik, company: company.into(), form: form.into(), filed, period: None })
}
