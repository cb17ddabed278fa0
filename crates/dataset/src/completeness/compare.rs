//! Sets the lists of some quarters against the dataset's index, by accession.

use std::collections::BTreeSet;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::scope::Scope;
use crate::files::ParquetFile;
use crate::records::Damage;
use crate::storage::Store;
use edgarmill_extract::row;
use edgarmill_extract::rows::{CompactString, CorrectionKind, Date};

row! {
    table = "listed", key = [];
    /// A filing that EDGAR lists. Those that the job doesn't ask for are kept too, to tell which are no longer listed.
    pub struct ListedFiling {
        pub accession: CompactString,
        /// A party under which EDGAR serves it; null if the job doesn't ask for it.
        pub wanted_under: Option<i64>,
        pub filed: Option<Date>,
    }
}

row! {
    table = "index", key = [];
    pub struct Held {
        pub accession: CompactString,
        pub cik: Option<i64>,
        pub filed: Option<Date>,
        pub notice: Option<CorrectionKind>,
        pub damage: Damage,
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Comparison {
    /// A hash of the names of the index's segments, which never change; `None` until it is made.
    pub made_from: Option<u64>,
    pub held: u64,
    /// Listed filings that a notice has deleted.
    pub deleted: u64,
    pub missing: Vec<Missing>,
    /// Filings of the dataset, from the scope's days, that are not on the list.
    pub unlisted: BTreeSet<CompactString>,
}

/// A listed filing of which the dataset has no copy, or only one that is cut short.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Missing {
    pub accession: CompactString,
    pub cik: i64,
    pub filed: Option<Date>,
}

/// Where an accession has several entries, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Found {
    Nothing,
    Whole,
    Deleted,
}

/// One comparison for each list. The segments and the lists must be of the same year bucket.
pub fn compare(store: &Store, segments: &[&str], lists: &[(&Scope, Vec<ListedFiling>)]) -> Result<Vec<Comparison>> {
    let listed = || lists.iter().flat_map(|(_, filings)| filings);
    let mut found = FxHashMap::with_capacity_and_hasher(listed().count(), Default::default());
    found.extend(listed().map(|filing| (filing.accession.as_str(), Found::Nothing)));
    let mut comparisons = vec![Comparison::default(); lists.len()];
    // A few segments at a time, which bounds memory.
    for segments in segments.chunks(rayon::current_num_threads()) {
        let read = segments.par_iter().map(|segment| ParquetFile::open_existing(store, segment)?.all_rows::<Held>());
        for entry in read.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
            if let Some(found) = found.get_mut(entry.accession.as_str()) {
                *found = entry.found().max(*found);
            } else if let Some(place) = lists.iter().position(|(scope, _)| entry.should_be_listed(scope)) {
                comparisons[place].unlisted.insert(entry.accession);
            }
        }
    }
    for ((_, filings), comparison) in lists.iter().zip(&mut comparisons) {
        for ListedFiling { accession, wanted_under, filed } in filings {
            let Some(cik) = *wanted_under else { continue };
            match found[accession.as_str()] {
                Found::Whole => comparison.held += 1,
                Found::Deleted => comparison.deleted += 1,
                Found::Nothing => comparison.missing.push(Missing { accession: accession.clone(), cik, filed: *filed }),
            }
        }
    }
    Ok(comparisons)
}

impl Held {
    fn found(&self) -> Found {
        match self.notice {
            Some(CorrectionKind::Deletion) => Found::Deleted,
            None if self.damage != Damage::Envelope => Found::Whole,
            _ => Found::Nothing,
        }
    }

    /// Companies' lists say nothing of other companies' filings.
    fn should_be_listed(&self, scope: &Scope) -> bool {
        let companies = &scope.fetched_companies;
        self.notice.is_none()
            && self.filed.is_some_and(|filed| scope.has_day(filed))
            && (companies.is_empty() || self.cik.is_some_and(|cik| companies.contains(&cik)))
    }
}
