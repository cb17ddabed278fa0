//! What a run did, counted and in words.

use std::collections::BTreeSet;
use std::fmt;
use std::time::Duration;

use indicatif::{DecimalBytes, HumanCount};

use crate::rows::{Problem, Severity, printable};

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
    first_errors: Vec<String>,
}

impl Tally {
    pub(super) fn count(&mut self, problem: &Problem, accession: Option<&str>) {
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

    pub(super) fn add(&mut self, other: Tally) {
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
    /// Whether a signal ended it early.
    pub stopped: bool,
    /// The location of each of the plan's inputs that the dataset now holds in full, whichever run read it.
    pub finished: Vec<String>,
    pub inputs_read: u64,
    /// Inputs that earlier runs had finished.
    pub inputs_skipped: u64,
    pub elapsed: Duration,
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.stopped {
            return write!(out, "Stopped. Run the same command again to resume.");
        }
        let (tally, seconds) = (&self.tally, self.elapsed.as_secs_f64());
        if self.inputs_read == 0 {
            write!(out, "Nothing new to read.")?;
        } else {
            let (filings, inputs) = (counted(tally.filings, "filing"), counted(self.inputs_read, "input"));
            let (size, rate) = (DecimalBytes(tally.bytes), DecimalBytes((tally.bytes as f64 / seconds) as u64));
            write!(out, "Extracted {filings} from {inputs}: {size} in {seconds:.1} s, {rate}/s.")?;
        }
        let notes = [
            (self.inputs_skipped, "input", "already done"),
            (tally.passed_over, "filing", "filtered out or already there"),
            (tally.corrections, "notice", "of correction or deletion"),
            (tally.strays, "stray file", "passed over"),
            (tally.warnings, "warning", "in the problems table"),
            (tally.errors, "error", "in the problems table:"),
        ];
        for (count, noun, note) in notes.into_iter().filter(|(count, ..)| *count > 0) {
            write!(out, "\n  {} {note}", counted(count, noun))?;
        }
        tally.first_errors.iter().try_for_each(|error| write!(out, "\n    {}", printable(error)))
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}
