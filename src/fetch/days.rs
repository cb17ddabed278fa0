//! What the mirror has learned about each day of the feed, in a file that only grows.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use chrono::Utc;
use chrono_tz::America::New_York;

use crate::rows::Date;
use edgarmill_extract::names;

const FILE_NAME: &str = ".feed-days";
/// A day's archive is built overnight, and now and then days late.
const DAYS_TO_BUILD: i64 = 7;

names! {
    pub enum Day {
        Pending = "pending",
        Absent = "absent",
        Fetched = "fetched",
    }
}

pub struct Days {
    path: PathBuf,
    days: BTreeMap<Date, Day>,
    last_fetched: Option<Date>,
}

/// On EDGAR's clock.
pub fn today() -> Date {
    Utc::now().with_timezone(&New_York).date_naive()
}

pub fn may_yet_be_built(day: Date) -> bool {
    (today() - day).num_days() < DAYS_TO_BUILD
}

impl Days {
    pub fn read(mirror: &Path) -> Result<Self> {
        let path = mirror.join(FILE_NAME);
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            text => text.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let entry = |line: &str| {
            line.split_once(' ').and_then(|(date, day)| date.parse::<Date>().ok().zip(day.parse::<Day>().ok()))
        };
        // A day's last line wins. A line that a crash cut short doesn't parse.
        let mut days = BTreeMap::new();
        days.extend(text.lines().filter_map(entry));
        let last_fetched = days.iter().rfind(|(_, day)| **day == Day::Fetched).map(|(date, _)| *date);
        Ok(Self { path, days, last_fetched })
    }

    pub fn record(&mut self, date: Date, day: Day) -> Result<()> {
        self.last_fetched = self.last_fetched.max((day == Day::Fetched).then_some(date));
        if self.days.insert(date, day) == Some(day) {
            return Ok(());
        }
        // One write, so that shards can share the file. The line end comes first, to close a line that was cut.
        let append = || {
            File::options().append(true).create(true).open(&self.path)?.write_all(format!("\n{date} {day}").as_bytes())
        };
        append().with_context(|| format!("cannot write {}", self.path.display()))
    }

    /// Absence is believed only once a later day has arrived: a wrong server has no days at all.
    pub fn has_no_archive(&self, date: Date) -> bool {
        self.days.get(&date) == Some(&Day::Absent) && Some(date) < self.last_fetched
    }

    /// The days that earlier runs left open, then every day after their last. `None` if there was no run.
    pub fn since_last_run(&self, until: Date) -> Option<Vec<Date>> {
        let (last, _) = self.days.last_key_value()?;
        let open = self.days.iter().filter(|(_, day)| **day != Day::Fetched).map(|(date, _)| *date);
        Some(open.chain(last.iter_days().skip(1)).take_while(|date| *date <= until).collect())
    }
}
