//! What the mirror has learned about each day of the feed, in a file that only grows.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use chrono::{DateTime, Utc};
use chrono_tz::America::New_York;

use crate::rows::Date;
use edgarmill_extract::names;

const FILE_NAME: &str = ".feed-days";
/// A day's archive is built overnight, and now and then days late.
pub const DAYS_TO_BUILD: i64 = 7;

names! {
    pub enum Day {
        Pending = "pending",
        Absent = "absent",
        /// It has no archive, and whatever the index lists for it was fetched singly.
        Filled = "filled",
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
    day_of(SystemTime::now())
}

pub fn day_of(time: SystemTime) -> Date {
    DateTime::<Utc>::from(time).with_timezone(&New_York).date_naive()
}

/// The archives of today and yesterday may still be on their way, although the index already lists their filings.
pub fn is_due(day: Date) -> bool {
    (today() - day).num_days() > 1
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
        matches!(self.days.get(&date), Some(Day::Absent | Day::Filled)) && Some(date) < self.last_fetched
    }

    pub fn is_filled(&self, date: Date) -> bool {
        self.days.get(&date) == Some(&Day::Filled)
    }

    pub fn first(&self) -> Option<Date> {
        self.days.keys().next().copied()
    }

    /// The days that earlier runs left open, then every day after their last. `None` if there was no run.
    pub fn since_last_run(&self, until: Date) -> Option<Vec<Date>> {
        let (last, _) = self.days.last_key_value()?;
        let open = self.days.iter().filter(|(_, day)| **day != Day::Fetched).map(|(date, _)| *date);
        Some(open.chain(last.iter_days().skip(1)).take_while(|date| *date <= until).collect())
    }
}
