//! Puts right what happened to a dataset from outside: lost records, and files that are gone, damaged or unknown.
//!
//! Lost rows come back only from their inputs, which this marks for the next run. A damaged file stays where it is
//! until that run has replaced all its filings, and is then set aside like any file that the index does not name.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};

use super::rebuild::Sourced;
use crate::dataset::{Dataset, Session};
use crate::files::Depth;
use crate::read::survey::Survey;
use crate::records::{CATALOG, Catalog, LEDGER, Layout, TableSet, file_name, year_of};
use crate::storage::unique_name;
use edgarmill_extract::row;
use edgarmill_extract::rows::{CompactString, Company, Date, Row};

/// Each repair has a folder of its own here, which engines don't look into.
const SET_ASIDE: &str = "_edgarmill/set-aside";

row! {
    table = "index", key = [];
    pub struct Placed {
        pub filed: Option<Date>,
        pub part: CompactString,
        pub tables: TableSet,
    }
}

/// What a repair did. Files are named by their path in the dataset.
#[derive(Debug, Default)]
pub struct Repairs {
    pub rebuilt_records: Vec<String>,
    /// Where the files now lie.
    pub set_aside: Vec<String>,
}

impl Dataset {
    /// Takes the whole dataset, and does all that needs no input. The ledger then marks the inputs that are lost.
    pub fn repair(&self, layout: &Layout, stop: &AtomicBool) -> Result<(Session, Repairs)> {
        // Every table is looked through, for lost placeholders and for files restored from before an upgrade.
        let session = self.lock()?.grown(layout, (0..layout.tables.len()).collect())?;
        let mut repairs = Repairs { set_aside: session.set_aside(session.unreadable_work()?)?, ..Repairs::default() };
        repairs.rebuilt_records = session.rebuild_records(layout)?;
        ensure!(session.finish(stop)?, "stopped; the same command goes on from here");
        // Writes the problems that belong to no filing anew, in case their file is among the damaged.
        let ledger = session.dataset.ledger()?;
        session.save_ledger(&ledger)?;

        let mut catalog = Catalog::load(session.store())?;
        let Survey { damaged, unknown, .. } = session.survey(&catalog, Depth::Footer)?;
        let lost_any = !repairs.rebuilt_records.is_empty() || catalog.lost_entries > 0;
        let is_ours = |source: &str| lost_any || ledger.inputs.contains_key(source);
        session.adopt(&[damaged, unknown].concat(), is_ours, &mut catalog)?;

        let Survey { missing, damaged, .. } = session.survey(&catalog, Depth::Bytes)?;
        // The SEC's list of companies has no input; the next job that fetches writes it again.
        let companies = damaged.iter().filter(|name| **name == file_name(Company::TABLE, 0, Company::TABLE));
        repairs.set_aside.extend(session.set_aside(companies.cloned().collect())?);
        session.mark_inputs_of(missing.into_iter().chain(damaged).collect(), &mut catalog)?;
        Ok((session, repairs))
    }
}

impl Session {
    /// Moves the files that the index does not name out of the tables, and returns where they now lie.
    pub fn set_aside_unknown(&self) -> Result<Vec<String>> {
        let catalog = Catalog::load(self.store())?;
        self.drop_replaced_segments(&catalog)?;
        let moved = self.set_aside(self.survey(&catalog, Depth::Footer)?.unknown)?;
        self.dataset.write_views().map(|()| moved)
    }

    fn survey(&self, catalog: &Catalog, depth: Depth) -> Result<Survey> {
        self.dataset
            .survey(catalog, &catalog.index.censuses(self.store())?, &self.dataset.ledger()?, depth, |_, _| Ok(()))
    }

    fn set_aside(&self, mut names: Vec<String>) -> Result<Vec<String>> {
        let (folder, mut moved) = (unique_name(), Vec::new());
        names.sort();
        names.dedup();
        for name in names {
            if self.store().open(&name)?.is_some() {
                self.lock.check()?;
                let place = format!("{SET_ASIDE}/{folder}/{name}");
                self.store().rename(&name, &place)?;
                moved.push(place);
            }
        }
        Ok(moved)
    }

    /// Marks the inputs whose rows these files hold. If entries are lost without trace, any input may be theirs.
    fn mark_inputs_of(&self, files: BTreeSet<String>, catalog: &mut Catalog) -> Result<()> {
        let (mut ledger, tables) = (self.dataset.ledger()?, &self.dataset.format.tables);
        let is_hit = |entry: &Placed| {
            let file = |place: usize| file_name(&tables[place], year_of(entry.filed), &entry.part);
            !files.is_empty() && entry.tables.places().any(|place| files.contains(&file(place)))
        };
        let mut lost: Vec<String> =
            catalog.index.select::<_, Sourced>(self.store(), is_hit)?.into_iter().map(|it| it.source).collect();
        lost.extend(ledger.inputs.keys().filter(|_| catalog.lost_entries > 0).cloned());
        ledger.mark_lost(lost);
        ledger.indexed = catalog.index.entries();
        self.commit(LEDGER, &ledger)?;
        (catalog.lost_entries, catalog.settings) = (0, ledger.settings);
        self.commit(CATALOG, catalog)
    }
}
