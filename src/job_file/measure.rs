//! Gives a dataset EDGAR's lists for a job's days, and fetches singly what they show it to lack.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::batch::Batch;
use crate::dataset::{Dataset, List, ListedFiling, Lists, Quarter, Scope};
use crate::fetch::{FIRST_DAY, Halt, Keeper, Listed, Mirror, Selection, may_yet_be_built, today};
use crate::progress::{Fetched, Hooks, Progress};
use crate::rows::{CompactString, Date, Filter, Key};
use crate::submission::{Stored, StoredAs, accession_in, file_name};

/// What a job asks for. `None` if it only names accessions, or has no first day.
pub fn scope(mirror: &Mirror, selection: &Selection, filter: &Filter) -> Result<Option<Scope>> {
    let fetched_companies = mirror.ciks_of(&selection.companies)?;
    let since = match selection.since {
        since if !fetched_companies.is_empty() => since.or(Some(FIRST_DAY)),
        _ if !selection.is_by_index() && !selection.accessions.is_empty() => None,
        None => mirror.first_day()?,
        since => since,
    };
    Ok(since.map(|since| Scope {
        since: since.max(FIRST_DAY),
        until: [selection.until, filter.until].into_iter().flatten().fold(today(), Date::min),
        forms: filter.forms.clone(),
        ciks: filter.ciks.clone(),
        fetched_forms: selection.forms.clone(),
        fetched_companies,
    }))
}

/// The quarters whose lists in the dataset already cover the scope, so that a comparison finds whatever it lacks.
pub fn settled(lists: &Lists, scope: &Scope) -> BTreeSet<Quarter> {
    let covers = |quarter: &Quarter| {
        let list = lists.get(*quarter);
        list.is_some_and(|list| {
            list.scope.has_filters_of(scope) && list.scope.since <= scope.since.max(quarter.first_day())
        })
    };
    Quarter::between(scope.since, scope.until).filter(covers).collect()
}

pub struct Measure<'a> {
    dataset: &'a Dataset,
    mirror: &'a Mirror,
    hooks: &'a Hooks,
    lists: Lists,
    scope: Scope,
}

impl<'a> Measure<'a> {
    pub fn new(dataset: &'a Dataset, mirror: &'a Mirror, scope: Scope, hooks: &'a Hooks) -> Result<Self> {
        Ok(Self { dataset, mirror, hooks, lists: dataset.lists()?, scope })
    }

    /// Stores the lists that are new or changed. Returns the number that could not be downloaded.
    pub fn renew_lists(&mut self) -> Result<u64> {
        let mut failures = 0;
        if self.scope.fetched_companies.is_empty() {
            for quarter in self.quarters() {
                match self.renew_index(quarter) {
                    Err(error) if !error.is::<Halt>() => {
                        self.hooks.report(Progress::Failure(&format!("{quarter} was not measured: {error:#}")));
                        self.lists.lacks(quarter);
                        failures += 1;
                    }
                    renewed => renewed?,
                }
            }
        } else {
            self.renew_companies_lists()?;
        }
        self.lists.save()?;
        Ok(failures)
    }

    /// Hands the batch the listed filings that the dataset lacks, and those of `again`. `None` if there are none.
    pub fn fetch_missing(
        &mut self,
        again: &BTreeSet<String>,
        filter: &Filter,
        batch: &mut Batch,
    ) -> Result<Option<Fetched>> {
        let mut missing = BTreeMap::from_iter(self.compare()?);
        for quarter in self.quarters() {
            missing.extend(self.lists.find(quarter, again)?);
        }
        if missing.is_empty() {
            return Ok(None);
        }
        let note = format!("Listed filings that the dataset needs: {}. Fetching them singly.", missing.len());
        self.hooks.report(Progress::Note(&note));
        let mut keeper = Singles { batch, filter, filtered_out: BTreeSet::new() };
        let fetched = self.mirror.update_singly(&Vec::from_iter(missing), &mut keeper)?;
        self.lists.filter_out(&keeper.filtered_out);
        self.lists.save()?;
        Ok(Some(fetched))
    }

    /// The accession and CIK of each filing that the job should have and the dataset lacks.
    pub fn compare(&mut self) -> Result<Vec<(String, i64)>> {
        self.lists.compare()?;
        self.lists.save()?;
        let lists = self.quarters().filter_map(|quarter| self.lists.get(quarter));
        let missing = lists.filter(|list| list.scope.has_filters_of(&self.scope)).flat_map(List::missing);
        let missing = missing.filter(|missing| missing.filed.is_some_and(|filed| self.scope.has_day(filed)));
        let mut missing: Vec<_> = missing.map(|missing| (missing.accession.to_string(), missing.cik)).collect();
        if !missing.is_empty() {
            let waived = self.dataset.ledger()?.waived;
            missing.retain(|(accession, _)| !waived.contains(accession));
        }
        Ok(missing)
    }

    fn quarters(&self) -> impl Iterator<Item = Quarter> + use<> {
        Quarter::between(self.scope.since, self.scope.until)
    }

    fn renew_index(&mut self, quarter: Quarter) -> Result<()> {
        // A newer index may no longer list what is missing.
        let in_doubt = self.lists.get(quarter).is_some_and(|list| list.missing().next().is_some());
        let Some(index) = self.mirror.index(quarter, in_doubt)? else {
            if !may_yet_be_built(quarter.first_day()) {
                self.hooks.report(Progress::Note(&format!("The server has no index for {quarter} to compare with.")));
                self.lists.lacks(quarter);
            }
            return Ok(());
        };
        self.put(quarter, index.version()?, || {
            let filings = index.filings()?;
            let last_listed = filings.iter().map(|filing| filing.filed).max().unwrap_or(Date::MIN);
            Ok((if index.is_closed { quarter.last_day() } else { last_listed }, filings))
        })
    }

    /// A job for some companies has their own lists, which saves it every quarter's index.
    fn renew_companies_lists(&mut self) -> Result<()> {
        let mut by_quarter: BTreeMap<Quarter, Vec<Listed>> = BTreeMap::new();
        for &cik in &self.scope.fetched_companies {
            for filing in self.mirror.filings(cik)? {
                by_quarter.entry(Quarter::of(filing.filed)).or_default().push(filing);
            }
        }
        for quarter in self.quarters() {
            let filings = by_quarter.remove(&quarter).unwrap_or_default();
            let lines = filings.iter().map(|it| format!("{} {} {} {}\n", it.accession, it.cik, it.form, it.filed));
            let version = format!("{:016x}", xxh3_64(lines.collect::<String>().as_bytes()));
            self.put(quarter, version, || Ok((quarter.last_day(), filings)))?;
        }
        Ok(())
    }

    /// `read` gives the last day that a list covers, and its lines. It isn't called for a list that the dataset has.
    fn put(
        &mut self,
        quarter: Quarter,
        version: String,
        read: impl FnOnce() -> Result<(Date, Vec<Listed>)>,
    ) -> Result<()> {
        let earlier = self.lists.get(quarter);
        let (since, until) = (self.scope.since.max(quarter.first_day()), self.scope.until.min(quarter.last_day()));
        let scope = Scope { since, until, ..self.scope.clone() };
        let scope = earlier.iter().fold(scope, |scope, earlier| scope.joined_to(&earlier.scope));
        let up_to = |reach: Date| Scope { until: scope.until.min(reach), ..scope.clone() };
        if earlier.is_some_and(|earlier| earlier.version == version && earlier.scope == up_to(earlier.reach)) {
            return Ok(());
        }
        let (reach, filings) = read()?;
        let scope = up_to(reach);
        if scope.until < scope.since {
            return Ok(());
        }
        let admits = scope.admits();
        let row = |Listed { accession, cik, form, filed, .. }| {
            let key = Key { accession, cik: Some(cik), form: Some(form), filed: Some(filed) };
            ListedFiling {
                wanted_under: key.cik.filter(|_| admits(&key)),
                filed: key.filed,
                accession: key.accession.into(),
            }
        };
        let rows = filings.into_iter().map(row).collect();
        self.lists.put(scope.clone(), version, reach, rows)
    }
}

/// Takes filings that the dataset lacks, even from files that it has read before.
struct Singles<'a, 'b> {
    batch: &'a mut Batch<'b>,
    filter: &'a Filter,
    /// An index lists a filing under each party, and a filter looks only at the company that it is about.
    filtered_out: BTreeSet<CompactString>,
}

impl Keeper for Singles<'_, '_> {
    fn wants(&self, _: &Path) -> bool {
        true
    }

    fn take(&mut self, path: PathBuf) -> Result<()> {
        if *self.filter != Filter::default() {
            let stored = Stored { source: String::new(), member: None, form: StoredAs::One(fs::read(&path)?.into()) };
            let key = stored.header().key;
            if accession_in(file_name(&path.to_string_lossy())).as_ref() == Some(&key.accession)
                && !self.filter.admits(&key)
            {
                self.filtered_out.insert(key.accession.into());
            }
        }
        self.batch.take(path)
    }
}
