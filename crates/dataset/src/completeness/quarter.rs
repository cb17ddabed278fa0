//! A calendar quarter, which is how EDGAR divides its index.

use std::fmt;

use chrono::{Datelike, Days, Months};
use serde::{Deserialize, Serialize};

use edgarmill_extract::rows::Date;

/// Known by its first day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Quarter(Date);

impl Quarter {
    pub fn of(day: Date) -> Self {
        Self(Date::from_ymd_opt(day.year(), day.quarter() * 3 - 2, 1).unwrap_or(day))
    }

    /// The quarters that hold any of these days.
    pub fn between(first: Date, last: Date) -> impl Iterator<Item = Self> {
        let quarters = std::iter::successors(Some(Self::of(first)), |quarter| Some(quarter.next()));
        quarters.take_while(move |quarter| quarter.0.max(first) <= last)
    }

    pub fn first_day(self) -> Date {
        self.0
    }

    pub fn last_day(self) -> Date {
        self.next().0 - Days::new(1)
    }

    pub fn year(self) -> i32 {
        self.0.year()
    }

    /// From 1 to 4.
    pub fn number(self) -> u32 {
        self.0.quarter()
    }

    fn next(self) -> Self {
        Self(self.0 + Months::new(3))
    }
}

impl fmt::Display for Quarter {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} Q{}", self.year(), self.number())
    }
}
