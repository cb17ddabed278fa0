//! Opens or makes a dataset, and takes it for writing.

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::columns::TableSchema;
use crate::files::Staging;
use crate::records::{
    Catalog, FORMAT, FORMAT_VERSION, Format, INDEX_FOLDER, LEDGER, Layout, Ledger, PLACEHOLDER, WORK, file_name,
};
use crate::storage::{Lock, PRIVATE, Store};
use crate::views;
use edgarmill_extract::rows::{Company, Row};

/// A dataset, open for reading.
#[derive(Clone)]
pub struct Dataset {
    pub(crate) store: Store,
    pub(crate) format: Format,
}

impl Dataset {
    /// Opens the dataset at a path or an `s3://` URL.
    pub fn open(location: &str) -> Result<Self> {
        let missing = || format!("there is no dataset at {location}; `edgarmill run INPUT --out DIR` makes one");
        Self::open_if_present(location)?.with_context(missing)
    }

    pub fn open_if_present(location: &str) -> Result<Option<Self>> {
        Self::find(Store::at(location)?)
    }

    /// Opens a dataset that has this layout or can grow to it, or makes one with empty tables where there is nothing yet.
    pub fn create(location: &str, layout: &Layout) -> Result<Self> {
        let (store, format) = (Store::at(location)?, Format::of(layout));
        if let Some(dataset) = Self::find(store.clone())? {
            dataset.format.growth(layout, location)?;
            return Ok(dataset);
        }
        ensure!(!store.holds_something_else()?, "{location} holds something else; choose a new or empty folder");
        // Marks the place as a dataset's first, so that a rerun, or another shard, carries on.
        store.put(&format!("{}/README", PRIVATE), b"The records of an edgarmill dataset. Keep them with it.\n")?;
        let dataset = Self { store: Store::at(location)?, format };
        let staging = Staging::new(&dataset.store, "")?;
        layout.tables.iter().try_for_each(|table| add_placeholder(&staging, table))?;
        dataset.store.sync()?;
        dataset.write_views()?;
        dataset.store.put_json(FORMAT, &dataset.format)?;
        Ok(dataset)
    }

    pub(crate) fn find(store: Store) -> Result<Option<Self>> {
        let Some(format) = store.get_json::<Format>(FORMAT)? else {
            let is_new = store.list(INDEX_FOLDER)?.is_empty();
            return if is_new { Ok(None) } else { Err(store.lost(FORMAT)) };
        };
        let (root, version) = (store.root(), format.version);
        ensure!(
            version <= FORMAT_VERSION,
            "{root} has format version {version}, and this edgarmill knows only those up to {FORMAT_VERSION}"
        );
        Ok(Some(Self { store, format }))
    }

    /// The kind of its layout.
    pub fn kind(&self) -> &str {
        &self.format.kind
    }

    /// Its absolute path or URL.
    pub fn location(&self) -> String {
        self.store.root()
    }

    /// Writes a file of the caller's own, such as a report, beside the tables.
    pub fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.store.put(name, bytes)
    }

    /// Replaces the `companies` table.
    pub fn write_companies(&self, companies: &[Company]) -> Result<()> {
        let name = file_name(Company::TABLE, 0, Company::TABLE);
        let staging = Staging::new(&self.store, "")?;
        self.store.publish(&staging.rows(&TableSchema::bare::<Company>(), &companies.to_vec())?, &name)?;
        self.write_views()
    }

    /// Takes the whole dataset for writing. Fails if any other process is writing to it.
    pub fn lock(&self) -> Result<Session> {
        self.lock_part("")
    }

    /// Takes one named part for writing, beside the holders of other parts.
    pub fn lock_part(&self, part: &str) -> Result<Session> {
        self.session(Lock::take(&self.store, part)?)
    }

    pub(crate) fn session(&self, lock: Lock) -> Result<Session> {
        let format = self.store.get_json(FORMAT)?;
        ensure!(format.as_ref() == Some(&self.format), "{} has just been upgraded; run again", self.location());
        self.store.clear_staging(&lock.part)?;
        let staging = Staging::new(&self.store, &lock.part)?;
        Ok(Session { dataset: self.clone(), staging, lock, published: Mutex::default() })
    }

    pub(crate) fn write_views(&self) -> Result<()> {
        views::write(&self.store, &self.format)
    }

    pub fn ledger(&self) -> Result<Ledger> {
        if self.store.open(LEDGER)?.is_none() {
            // Only a first `finish` has a catalog and no ledger, and it still has its work then.
            let catalog = Catalog::load(&self.store)?;
            let is_first = catalog.index.entries() == 0 || !self.store.list(WORK)?.is_empty();
            ensure!(is_first && catalog.settings.is_empty(), self.store.lost(LEDGER));
        }
        Ledger::load(&self.store)
    }
}

/// Adds the file without rows that gives even an empty table its schema.
pub(crate) fn add_placeholder(staging: &Staging, table: &TableSchema) -> Result<()> {
    staging.store.add(&staging.rows(table, &Vec::<Company>::new())?, &file_name(table.name, 0, PLACEHOLDER))
}

/// A dataset that this process may write to.
pub struct Session {
    pub dataset: Dataset,
    pub(crate) staging: Staging,
    pub(crate) lock: Lock,
    /// The parts that it has written, whose files need no checking.
    pub(crate) published: Mutex<FxHashSet<String>>,
}

impl Session {
    pub(crate) fn store(&self) -> &Store {
        &self.dataset.store
    }

    /// Writes a record that makes other files count.
    pub(crate) fn commit(&self, name: &str, record: &impl Serialize) -> Result<()> {
        self.lock.check()?;
        self.store().put_json(name, record)
    }
}
