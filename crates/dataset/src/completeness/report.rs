//! What `status` says of completeness.

use std::fmt;

use anyhow::Result;
use serde::Serialize;

use super::calendar::{feed_day, gaps};
use super::scope::Scope;
use crate::dataset::Dataset;
use crate::records::Ledger;
use edgarmill_extract::rows::{CompactString, Date, printable};

/// The text names this many filings that are no longer listed; the JSON has them all.
const SHOWN: usize = 10;

#[derive(Debug, Default, Serialize)]
pub struct Completeness {
    /// `None` if the dataset has no list to be measured against.
    #[serde(rename = "completeness")]
    pub measure: Option<Measure>,
    /// Listed filings that the dataset lacks, unless they are waived.
    pub missing_filings: Vec<String>,
    /// Business days with no archive, for which no list speaks.
    pub missing_days: Vec<Date>,
}

#[derive(Debug, Default, Serialize)]
pub struct Measure {
    /// Of the filings in the scopes, without those that a notice has deleted.
    pub listed: u64,
    pub held: u64,
    pub waived: u64,
    pub deleted: u64,
    pub no_longer_listed: Vec<CompactString>,
    pub unmeasured_quarters: Vec<String>,
    /// In order. Quarters that follow each other under the same filters make one.
    pub scopes: Vec<Scope>,
}

impl Dataset {
    pub(crate) fn completeness(&self, ledger: &Ledger) -> Result<Completeness> {
        let mut lists = self.lists()?;
        lists.compare()?;
        let unmeasured_quarters = lists.record.unmeasured.iter().map(ToString::to_string).collect();
        let (mut measure, mut missing_filings) = (Measure { unmeasured_quarters, ..Measure::default() }, Vec::new());
        for list in lists.record.quarters.values() {
            let (waived, missing): (Vec<_>, Vec<_>) =
                list.missing().map(|missing| missing.accession.to_string()).partition(|it| ledger.waived.contains(it));
            measure.waived += waived.len() as u64;
            for comparison in list.comparisons.values() {
                measure.held += comparison.held;
                measure.deleted += comparison.deleted;
                measure.no_longer_listed.extend(comparison.unlisted.iter().cloned());
            }
            measure.add_scope(&list.scope);
            missing_filings.extend(missing);
        }
        measure.listed = measure.held + measure.waived + missing_filings.len() as u64;
        let is_measured = |day: Date| measure.scopes.iter().any(|scope| scope.fetches_all() && scope.has_day(day));
        let mut missing_days = gaps(&ledger.inputs.keys().filter_map(|location| feed_day(location)).collect());
        missing_days.retain(|day| !is_measured(*day) && !ledger.waived.contains(&day.to_string()));
        Ok(Completeness { measure: (!measure.scopes.is_empty()).then_some(measure), missing_filings, missing_days })
    }
}

impl Measure {
    fn add_scope(&mut self, scope: &Scope) {
        match self.scopes.last_mut() {
            Some(last) if last.until.succ_opt() == Some(scope.since) && last.has_filters_of(scope) => {
                last.until = scope.until;
            }
            _ => self.scopes.push(scope.clone()),
        }
    }
}

impl fmt::Display for Completeness {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Some(Measure { listed, held, waived, no_longer_listed, unmeasured_quarters, scopes, .. }) = &self.measure
        else {
            return writeln!(out, "Completeness is unmeasured: no job has compared the dataset with EDGAR's index.");
        };
        let range = |scope: &Scope| {
            let filters = if scope.is_filtered() { " under the job's filters" } else { "" };
            format!("from {} to {}{filters}", scope.since, scope.until)
        };
        let ranges: Vec<String> = scopes.iter().map(range).collect();
        writeln!(out, "Holds {held} of {listed} listed filings, {}.", ranges.join(" and "))?;
        if *waived > 0 {
            writeln!(out, "Listed filings that are waived: {waived}.")?;
        }
        if !unmeasured_quarters.is_empty() {
            writeln!(out, "Completeness is unmeasured for want of an index: {}.", unmeasured_quarters.join(", "))?;
        }
        if !no_longer_listed.is_empty() {
            writeln!(out, "\nFilings that EDGAR no longer lists, and the dataset keeps ({}):", no_longer_listed.len())?;
            for accession in no_longer_listed.iter().take(SHOWN) {
                writeln!(out, "  {}", printable(accession))?;
            }
            if no_longer_listed.len() > SHOWN {
                writeln!(out, "  and more; --json lists them all")?;
            }
        }
        Ok(())
    }
}
