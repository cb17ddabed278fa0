//! Brings the mirror up to date with a selection of days or filings.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashSet;

use super::client::Halt;
use super::days::{Day, Days, is_due, may_yet_be_built, today};
use super::lists::Listed;
use super::mirror::{FIRST_YEAR, Mirror, feed_path, submission_path};
use crate::dataset::Quarter;
use crate::progress::{Fetched, Progress};
use crate::rows::{Date, Filter, Key};
use crate::submission::accession_in;

/// Earlier filings come one by one, through the quarterly indexes.
const FIRST_FEED_DAY: Date = Date::from_ymd_opt(1995, 9, 1).expect("a date");
pub const FIRST_DAY: Date = Date::from_ymd_opt(FIRST_YEAR, 1, 1).expect("a date");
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
    #[arg(long, visible_aliases = ["tickers", "ciks"], value_name = "TICKER_OR_CIK,...")]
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

impl Selection {
    pub fn is_by_index(&self) -> bool {
        self.indexes || !self.forms.is_empty()
    }
}

/// Takes the mirror's files as they become ready.
pub trait Keeper {
    /// Whether the file that would lie here is of use.
    fn wants(&self, _path: &Path) -> bool {
        true
    }

    /// The file is complete, whether it was just downloaded or already there.
    fn take(&mut self, _path: PathBuf) -> Result<()> {
        Ok(())
    }

    /// Whether it needs to be offered each filing of this quarter's index.
    fn wants_quarter(&self, _quarter: Quarter) -> bool {
        true
    }

    /// Whether it will itself ask for the filings of days that have no archive.
    fn fills_gaps(&self) -> bool {
        false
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
        self.report_on(keeper, |update| update.all(selection))
    }

    /// As [`Self::update`], for filings given by accession and CIK.
    pub fn update_singly(&self, filings: &[(String, i64)], keeper: &mut dyn Keeper) -> Result<Fetched> {
        self.report_on(keeper, |update| filings.iter().try_for_each(|(accession, cik)| update.single(accession, *cik)))
    }

    /// The earliest day whose archive was ever asked for.
    pub fn first_day(&self) -> Result<Option<Date>> {
        Ok(Days::read(&self.folder)?.first())
    }

    fn report_on(&self, keeper: &mut dyn Keeper, work: impl FnOnce(&mut Update) -> Result<()>) -> Result<Fetched> {
        fs::create_dir_all(&self.folder).with_context(|| format!("cannot create {}", self.folder.display()))?;
        let mut update = Update { mirror: self, keeper, report: Fetched::default(), failures_in_a_row: 0 };
        match work(&mut update) {
            Err(error) if matches!(error.downcast_ref(), Some(Halt::Stopped)) => update.report.stopped = true,
            outcome => outcome?,
        }
        self.client.hooks.report(Progress::FetchEnded(&update.report));
        Ok(update.report)
    }
}

impl Update<'_> {
    fn all(&mut self, selection: &Selection) -> Result<()> {
        let Selection { since, until, companies, forms, accessions, .. } = selection;
        if let Some(since) = since {
            ensure!(until.is_none_or(|until| *since <= until), "the first day, {since}, is after the last");
        }
        let until = until.map_or(today(), |until| until.min(today()));
        let filter = Filter { forms: forms.clone(), since: *since, until: Some(until), ciks: Vec::new() };
        self.by_accession(accessions)?;
        for cik in self.mirror.ciks_of(companies)? {
            self.by_list(self.mirror.filings(cik)?, &filter)?;
        }
        match (companies.is_empty(), selection.is_by_index()) {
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
        let mut seen = FxHashSet::default();
        for Listed { accession, cik, form, filed, .. } in filings {
            let key = Key { accession, cik: Some(cik), form: Some(form), filed: Some(filed) };
            if filter.admits(&key) && seen.insert(key.accession.clone()) {
                self.single(&key.accession, cik)?;
            }
        }
        Ok(())
    }

    fn single(&mut self, accession: &str, cik: i64) -> Result<()> {
        let mirror = self.mirror;
        let day =
            self.file(submission_path(&mirror.folder, accession), || mirror.download_submission(accession, cik))?;
        self.report.absent += u64::from(day == Some(Day::Absent));
        Ok(())
    }

    fn by_index(&mut self, since: Date, until: Date, filter: &Filter) -> Result<()> {
        for quarter in Quarter::between(since.max(FIRST_DAY), until) {
            if !self.keeper.wants_quarter(quarter) {
                continue;
            }
            match self.listed(quarter) {
                Ok(Some(filings)) => self.by_list(filings, filter)?,
                Ok(None) if may_yet_be_built(quarter.first_day()) => self.report.not_built += 1,
                Ok(None) => self.fail(anyhow::anyhow!("the server has no index for {quarter}"))?,
                Err(error) => self.fail(error)?,
            }
        }
        Ok(())
    }

    fn listed(&self, quarter: Quarter) -> Result<Option<Vec<Listed>>> {
        self.mirror.index(quarter, false)?.map(|index| index.filings()).transpose()
    }

    fn by_day(&mut self, since: Option<Date>, until: Date) -> Result<()> {
        let mut days = Days::read(&self.mirror.folder)?;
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
            let outcome = if days.has_no_archive(date) { Some(Day::Absent) } else { self.archive(date)? };
            match outcome {
                Some(Day::Absent) if may_yet_be_built(date) => {
                    self.report.not_built += 1;
                    self.report.awaited_from = self.report.awaited_from.or((!is_due(date)).then_some(date));
                    days.record(date, Day::Pending)?;
                }
                Some(Day::Absent) if days.is_filled(date) => self.report.absent += 1,
                Some(Day::Absent) => {
                    self.report.absent += 1;
                    absent.push(date);
                    days.record(date, Day::Absent)?;
                }
                Some(day) => days.record(date, day)?,
                None => {}
            }
        }
        if !self.keeper.fills_gaps() {
            absent
                .chunk_by(|a, b| Quarter::of(*a) == Quarter::of(*b))
                .try_for_each(|some| self.fill(some, &mut days))?;
            absent.retain(|date| !days.is_filled(*date));
        }
        self.name_long_gaps(&absent, &days)
    }

    /// A damaged archive is handed on for what can be read of it, and stays pending in case the server mends it.
    fn archive(&mut self, date: Date) -> Result<Option<Day>> {
        let (mirror, path) = (self.mirror, self.mirror.folder.join(feed_path(date)));
        if mirror.has_damaged(date) && self.keeper.wants(&path) {
            mirror.drop_if_replaced(date).or_else(|error| self.fail(error))?;
        }
        let downloaded = self.report.downloaded;
        let outcome = self.file(path, || mirror.download_day(date))?;
        if outcome != Some(Day::Fetched) || !mirror.has_damaged(date) {
            return Ok(outcome);
        }
        let note = format!("The server's archive for {date} is damaged. It is kept for what can be read of it.");
        mirror.client.hooks.report(Progress::Note(&note));
        self.report.failed += self.report.downloaded - downloaded;
        Ok(Some(Day::Pending))
    }

    /// Fetches singly what the index lists for some days of one quarter, given in order. On a holiday that is nothing.
    fn fill(&mut self, dates: &[Date], days: &mut Days) -> Result<()> {
        let mut filings = match self.listed(Quarter::of(dates[0])) {
            Ok(Some(filings)) => filings,
            Ok(None) => return Ok(()),
            Err(error) => return self.fail(error),
        };
        filings.retain(|filing| dates.binary_search(&filing.filed).is_ok());
        let failed = self.report.failed;
        self.by_list(filings, &Filter::default())?;
        dates.iter().filter(|_| self.report.failed == failed).try_for_each(|date| days.record(*date, Day::Filled))
    }

    /// With neither archives nor an index for longer than EDGAR ever closes, the server may be the wrong one.
    fn name_long_gaps(&mut self, absent: &[Date], days: &Days) -> Result<()> {
        let runs = absent.chunk_by(|day, next| day.succ_opt() == Some(*next));
        for run in runs.filter(|run| run.len() > LONGEST_CLOSURE) {
            let (first, last) = (run[0], run[run.len() - 1]);
            match self.mirror.index(Quarter::of(first), false) {
                Ok(Some(_)) => {}
                Ok(None) => {
                    let note = format!("There is no archive or index from {first} to {last}: check the base URL.");
                    self.mirror.client.hooks.report(Progress::Note(&note));
                    self.report.failed += u64::from(!days.has_no_archive(last));
                }
                Err(error) => self.fail(error)?,
            }
        }
        Ok(())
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
