//! Brings the mirror up to date with a selection of days or filings.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use chrono::{Datelike, Months};
use rustc_hash::FxHashSet;

use super::client::Halt;
use super::days::{Day, Days, may_yet_be_built, today};
use super::lists::Listed;
use super::mirror::{FIRST_YEAR, Mirror, feed_path, submission_path};
use crate::progress::{Fetched, Progress};
use crate::rows::{Date, Filter, Key};
use crate::submission::accession_in;

/// Earlier filings come one by one, through the quarterly indexes.
const FIRST_FEED_DAY: Date = Date::from_ymd_opt(1995, 9, 1).expect("a date");
const FIRST_DAY: Date = Date::from_ymd_opt(FIRST_YEAR, 1, 1).expect("a date");
/// This many failures in a row mean that the server is down.
const MOST_FAILURES_IN_A_ROW: u32 = 3;
/// In days. A longer run with no archive is a gap in the feed, or a wrong server.
const LONGEST_CLOSURE: usize = 6;

/// What to mirror. With no company, form or accession, it is the daily feed.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Selection {
    /// The first day [default: for the feed, where the last run ended]
    #[arg(long, value_name = "YYYY-MM-DD")]
    pub since: Option<Date>,
    /// The last day [default: today]
    #[arg(long, value_name = "YYYY-MM-DD")]
    pub until: Option<Date>,
    /// Fetch these companies' filings, one by one
    #[arg(long, visible_aliases = ["tickers", "ciks"], value_delimiter = ',', value_name = "TICKER_OR_CIK,...")]
    pub companies: Vec<String>,
    /// Fetch filings of exactly these forms, one by one
    #[arg(long, value_delimiter = ',', value_name = "FORM,...")]
    pub forms: Vec<String>,
    /// Fetch these filings
    #[arg(long, value_delimiter = ',', value_name = "ACCESSION,...")]
    pub accessions: Vec<String>,
    /// Fetch every filing one by one, through the quarterly indexes, instead of the feed
    #[arg(long)]
    pub indexes: bool,
}

/// Takes the mirror's files as they become ready.
pub trait Keeper {
    /// Whether the file that would lie here is of use.
    fn wants(&self, _path: &Path) -> bool {
        true
    }

    /// The file is whole, whether it was just downloaded or already there.
    fn take(&mut self, _path: PathBuf) -> Result<()> {
        Ok(())
    }
}

impl Keeper for () {}

struct Update<'a> {
    mirror: &'a Mirror,
    keeper: &'a mut dyn Keeper,
    report: Fetched,
    failures_in_a_row: u32,
}

impl Mirror {
    /// A file that fails is reported and the rest go on. A refusal, or a server that is down, is an error.
    pub fn update(&self, selection: &Selection, keeper: &mut dyn Keeper) -> Result<Fetched> {
        fs::create_dir_all(&self.folder).with_context(|| format!("cannot create {}", self.folder.display()))?;
        let mut update = Update { mirror: self, keeper, report: Fetched::default(), failures_in_a_row: 0 };
        match update.all(selection) {
            Err(error) if matches!(error.downcast_ref(), Some(Halt::Stopped)) => update.report.stopped = true,
            outcome => outcome?,
        }
        self.client.hooks.report(Progress::FetchEnded(&update.report));
        Ok(update.report)
    }
}

impl Update<'_> {
    fn all(&mut self, selection: &Selection) -> Result<()> {
        let Selection { since, until, companies, forms, accessions, indexes } = selection;
        if let Some(since) = since {
            ensure!(until.is_none_or(|until| *since <= until), "the first day, {since}, is after the last");
        }
        let until = until.map_or(today(), |until| until.min(today()));
        let filter = Filter { forms: forms.clone(), since: *since, until: Some(until), ciks: Vec::new() };
        self.by_accession(accessions)?;
        for company in companies {
            self.by_list(self.mirror.filings(self.mirror.cik_of(company)?)?, &filter)?;
        }
        match (companies.is_empty(), *indexes || !forms.is_empty()) {
            (true, true) => self.by_index(since.context("say from which day to fetch, with --since")?, until, &filter),
            (true, false) if accessions.is_empty() => self.by_day(*since, until),
            _ => Ok(()),
        }
    }

    fn by_accession(&mut self, accessions: &[String]) -> Result<()> {
        let mirror = self.mirror;
        for given in accessions {
            let accession = accession_in(given).with_context(|| format!("`{given}` is not an accession"))?;
            self.file(submission_path(&mirror.folder, &accession), || {
                mirror.submission(&accession, None).map(|_| true)
            })?;
        }
        Ok(())
    }

    fn by_list(&mut self, filings: Vec<Listed>, filter: &Filter) -> Result<()> {
        let (mirror, mut seen) = (self.mirror, FxHashSet::default());
        for Listed { accession, cik, form, filed, .. } in filings {
            let key = Key { accession, cik: Some(cik), form: Some(form), filed: Some(filed) };
            if filter.admits(&key) && seen.insert(key.accession.clone()) {
                let path = submission_path(&mirror.folder, &key.accession);
                let day = self.file(path, || mirror.download_submission(&key.accession, cik))?;
                self.report.absent += u64::from(day == Some(Day::Absent));
            }
        }
        Ok(())
    }

    fn by_index(&mut self, since: Date, until: Date, filter: &Filter) -> Result<()> {
        let since = since.max(FIRST_DAY);
        let first = Date::from_ymd_opt(since.year(), since.quarter() * 3 - 2, 1);
        let quarters = std::iter::successors(first, |start| start.checked_add_months(Months::new(3)));
        for start in quarters.take_while(|start| *start <= until) {
            match self.mirror.quarter(start.year(), start.quarter()) {
                Ok(Some(filings)) => self.by_list(filings, filter)?,
                Ok(None) if may_yet_be_built(start) => self.report.not_built += 1,
                Ok(None) => self.fail(anyhow::anyhow!("the server has no index for the quarter from {start}"))?,
                Err(error) => self.fail(error)?,
            }
        }
        Ok(())
    }

    fn by_day(&mut self, since: Option<Date>, until: Date) -> Result<()> {
        let (mirror, mut days) = (self.mirror, Days::read(&self.mirror.folder)?);
        let dates = match since {
            Some(since) => since.max(FIRST_FEED_DAY).iter_days().take_while(|date| *date <= until).collect(),
            None => {
                days.since_last_run(until).context("this mirror has no last run: give the first day, with --since")?
            }
        };
        if let Some(since) = since.filter(|since| *since < FIRST_FEED_DAY) {
            let until = until.min(FIRST_FEED_DAY - chrono::Days::new(1));
            self.by_index(since, until, &Filter { since: Some(since), until: Some(until), ..Filter::default() })?;
        }
        let mut absent = Vec::new();
        for date in dates {
            let outcome = match days.has_no_archive(date) {
                true => Some(Day::Absent),
                false => self.file(mirror.folder.join(feed_path(date)), || mirror.download_day(date))?,
            };
            let is_early = outcome == Some(Day::Absent) && may_yet_be_built(date);
            self.report.not_built += u64::from(is_early);
            absent.extend((outcome == Some(Day::Absent) && !is_early).then_some(date));
            outcome.map_or(Ok(()), |day| days.record(date, if is_early { Day::Pending } else { day }))?;
        }
        self.explain(&absent, &days);
        Ok(())
    }

    /// Tells the days on which EDGAR was closed from gaps in the feed, and from a server that has no feed.
    fn explain(&mut self, absent: &[Date], days: &Days) {
        self.report.absent += absent.len() as u64;
        for run in absent.chunk_by(|day, next| day.succ_opt() == Some(*next)) {
            let (first, last) = (run[0], run[run.len() - 1]);
            if run.len() <= LONGEST_CLOSURE {
                self.report.closed_days.extend(run.iter().filter(|date| days.has_no_archive(**date)));
            } else {
                let note =
                    format!("The feed has no archive from {first} to {last}: check the base URL, or use --indexes.");
                self.mirror.client.hooks.report(Progress::Note(&note));
                self.report.failed += u64::from(!days.has_no_archive(last));
            }
        }
    }

    /// Gets one file and hands it on. `None` if the keeper doesn't want it; pending if it failed.
    fn file(&mut self, path: PathBuf, download: impl FnOnce() -> Result<bool>) -> Result<Option<Day>> {
        if !self.keeper.wants(&path) {
            self.report.skipped += 1;
            return Ok(None);
        }
        if path.is_file() {
            self.report.skipped += 1;
        } else {
            match download() {
                Ok(true) => self.arrived(&path)?,
                Ok(false) => return Ok(Some(Day::Absent)),
                Err(error) => return self.fail(error).map(|()| Some(Day::Pending)),
            }
        }
        self.keeper.take(path)?;
        Ok(Some(Day::Fetched))
    }

    fn arrived(&mut self, path: &Path) -> Result<()> {
        let size = fs::metadata(path)?.len();
        self.mirror.client.hooks.report(Progress::Downloaded(path.strip_prefix(&self.mirror.folder)?, size));
        (self.report.downloaded, self.report.bytes) = (self.report.downloaded + 1, self.report.bytes + size);
        self.failures_in_a_row = 0;
        Ok(())
    }

    fn fail(&mut self, error: anyhow::Error) -> Result<()> {
        if error.is::<Halt>() {
            return Err(error);
        }
        self.report.failed += 1;
        self.failures_in_a_row += u32::from(error.is::<reqwest::Error>());
        if self.failures_in_a_row == MOST_FAILURES_IN_A_ROW {
            bail!("gave up after {MOST_FAILURES_IN_A_ROW} files in a row could not be reached: {error:#}");
        }
        self.mirror.client.hooks.report(Progress::Failure(&format!("{error:#}")));
        Ok(())
    }
}
