//! Which of the filings that EDGAR lists a job asks for.

use chrono::Days;
use serde::{Deserialize, Serialize};

use edgarmill_extract::rows::{Date, Filter, Key};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    pub since: Date,
    pub until: Date,
    /// The job's filters.
    pub forms: Vec<String>,
    pub ciks: Vec<i64>,
    /// What it fetches, if that is less than all.
    pub fetched_forms: Vec<String>,
    pub fetched_companies: Vec<i64>,
}

impl Scope {
    /// A test for one line of a list, which names one party of a filing.
    pub fn admits(&self) -> impl Fn(&Key) -> bool {
        let (since, until) = (Some(self.since), Some(self.until));
        let kept = Filter { forms: self.forms.clone(), ciks: self.ciks.clone(), since, until };
        let fetched = Filter { forms: self.fetched_forms.clone(), ..Filter::default() };
        move |key| kept.admits(key) && fetched.admits(key)
    }

    pub fn has_day(&self, day: Date) -> bool {
        (self.since..=self.until).contains(&day)
    }

    /// Whether the job takes in whole days, so that its count also speaks for days that have no archive.
    pub fn fetches_all(&self) -> bool {
        self.fetched_forms.is_empty() && self.fetched_companies.is_empty()
    }

    pub fn is_filtered(&self) -> bool {
        !(self.fetches_all() && self.forms.is_empty() && self.ciks.is_empty())
    }

    pub fn has_filters_of(&self, other: &Self) -> bool {
        *self == Self { since: self.since, until: self.until, ..other.clone() }
    }

    /// With the days of an earlier job that it carries on, as a nightly job does a backfill.
    pub fn joined_to(self, earlier: &Self) -> Self {
        let meets = self.since <= earlier.until + Days::new(1) && earlier.since <= self.until + Days::new(1);
        match meets && self.has_filters_of(earlier) {
            true => Self { since: self.since.min(earlier.since), until: self.until.max(earlier.until), ..self },
            false => self,
        }
    }
}
