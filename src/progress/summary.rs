//! What a run or a fetch did, counted.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::rows::{Date, Problem, Severity};

/// The rest are only counted here, since `problems` has them all.
const ERRORS_SHOWN: usize = 5;

#[derive(Debug, Default)]
pub struct Tally {
    pub filings: u64,
    /// Uncompressed.
    pub bytes: u64,
    /// Filings that the filters left out, or that an earlier run had.
    pub passed_over: u64,
    pub corrections: u64,
    pub strays: u64,
    pub errors: u64,
    pub warnings: u64,
    /// The inputs that could not be read to their end.
    pub damaged: BTreeSet<String>,
    pub first_errors: Vec<String>,
}

impl Tally {
    pub(crate) fn count(&mut self, problem: &Problem, accession: Option<&str>) {
        if problem.severity == Severity::Warning {
            self.warnings += 1;
            return;
        }
        self.errors += 1;
        if self.first_errors.len() < ERRORS_SHOWN {
            let filing = accession.map(|accession| format!(" ({accession})")).unwrap_or_default();
            self.first_errors.push(format!("{}{filing}: {}: {}", problem.source, problem.code, problem.message));
        }
    }

    pub(crate) fn add(&mut self, other: Tally) {
        self.filings += other.filings;
        self.bytes += other.bytes;
        self.passed_over += other.passed_over;
        self.corrections += other.corrections;
        self.strays += other.strays;
        self.errors += other.errors;
        self.warnings += other.warnings;
        self.damaged.extend(other.damaged);
        self.first_errors.extend(other.first_errors);
        self.first_errors.truncate(ERRORS_SHOWN);
    }
}

#[derive(Debug, Default)]
pub struct Summary {
    pub tally: Tally,
    /// Problems that lost something.
    pub errors: u64,
    /// Whether the stop flag ended it early.
    pub stopped: bool,
    /// The location of each of the plan's inputs that the dataset now holds in full, whichever run read it.
    pub finished: Vec<String>,
    pub inputs_read: u64,
    /// Inputs that earlier runs had finished.
    pub inputs_skipped: u64,
    pub elapsed: Duration,
    /// Whether it was a shard, which leaves the dataset to `finish`.
    pub is_shard: bool,
    /// The location of `views.sql`, if the run added filings to a dataset that `run` writes.
    pub views: Option<String>,
}

/// What an update of the mirror did.
#[derive(Debug, Default)]
pub struct Fetched {
    pub downloaded: u64,
    pub bytes: u64,
    /// Files that were already there, or not wanted.
    pub skipped: u64,
    /// Weekends, holidays and withdrawn filings.
    pub absent: u64,
    /// The first of the last days, whose archives are not due yet.
    pub awaited_from: Option<Date>,
    /// Recent days that the next run asks for again.
    pub not_built: u64,
    pub failed: u64,
    /// Whether the stop flag ended it early.
    pub stopped: bool,
}
