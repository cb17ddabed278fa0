//! The dataset: `<table>/year=YYYY/*.parquet` in a folder or an object store, and the records that keep it whole.
//!
//! Runs publish batches of files and never talk to each other. `finish` then settles duplicates and corrections,
//! and brings the index up to date.

mod batch;
mod bucket;
mod build;
mod builder;
mod calendar;
mod compact;
mod decode;
mod edit;
mod encode;
mod encoder;
mod file;
mod filter;
mod finish;
mod index;
mod ledger;
mod lock;
mod query;
mod reference;
pub mod s3;
mod schema;
mod settle;
mod status;
mod store;
mod texts;
mod views;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
pub use batch::{Batch, Chunk, Writer};
pub use build::Rows;
use build::TableBuilder;
use encode::{Piece, StagedFile};
use encoder::Encoder;
pub use filter::Filter;
pub use index::shelf_of;
pub use index::{Damage, Entry};
pub use ledger::{Ledger, Pass, Reading, Receipt, State};
use lock::Lock;
pub use query::{Listing, Query};
pub use reference::reference;
pub use schema::{Layout, TableSchema};
pub use schema::{TableSet, places};
use serde::{Deserialize, Serialize};
pub use status::{Status, TableSize};
pub use store::PRIVATE;
use store::Store;
use tempfile::TempDir;

use edgarmill_extract::rows::{Company, Key, Row};

/// Rises with any change that would mislead an older edgarmill about a dataset.
pub const FORMAT_VERSION: u32 = 1;
/// The name of the file without rows that gives even an empty table its schema.
const PLACEHOLDER: &str = "empty";
const FORMAT: &str = "_edgarmill/format.json";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Format {
    version: u32,
    kind: String,
    tables: Vec<String>,
    /// The fingerprint of the tables' columns.
    columns: String,
}

impl Format {
    fn of(layout: &Layout) -> Self {
        let tables = layout.tables.iter().map(|table| table.name.into()).collect();
        Self { version: FORMAT_VERSION, kind: layout.kind.into(), tables, columns: layout.fingerprint() }
    }
}

/// A dataset, open for reading.
#[derive(Clone)]
pub struct Dataset {
    store: Store,
    format: Format,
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

    /// Opens a dataset of this layout, or makes one with empty tables where there is nothing yet.
    pub fn create(location: &str, layout: &Layout) -> Result<Self> {
        let (store, format) = (Store::at(location)?, Format::of(layout));
        if let Some(dataset) = Self::find(store.clone())? {
            let kind = &dataset.format.kind;
            ensure!(kind == layout.kind, "{location} holds the output of `edgarmill {kind}`; choose another folder");
            ensure!(dataset.format == format, "{location} was written with other columns; choose a new folder");
            return Ok(dataset);
        }
        ensure!(!store.holds_something_else()?, "{location} holds something else; choose a new or empty folder");
        // Marks the place as a dataset's first, so that a rerun, or another shard, carries on.
        store
            .put(&format!("{}/README", store::PRIVATE), b"The records of an edgarmill dataset. Keep them with it.\n")?;
        let dataset = Self { store: Store::at(location)?, format };
        let staging = dataset.store.staging("")?;
        for table in &layout.tables {
            let staged = stage_rows(&staging, table, &Vec::<Company>::new())?;
            dataset.store.add(&staged, &index::file_name(table.name, 0, PLACEHOLDER))?;
        }
        dataset.store.sync()?;
        views::write(&dataset)?;
        dataset.store.put_json(FORMAT, &dataset.format)?;
        Ok(dataset)
    }

    fn find(store: Store) -> Result<Option<Self>> {
        let Some(format) = store.get_json::<Format>(FORMAT)? else { return Ok(None) };
        let (root, version) = (store.root(), format.version);
        ensure!(
            version == FORMAT_VERSION,
            "{root} has format version {version}, and this edgarmill knows only {FORMAT_VERSION}"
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
        let name = index::file_name(Company::TABLE, 0, Company::TABLE);
        let staging = self.store.staging("")?;
        self.store.publish(&stage_rows(&staging, &TableSchema::bare::<Company>(), &companies.to_vec())?, &name)?;
        views::write(self)
    }

    /// Takes the whole dataset for writing. Fails if any other process is writing to it.
    pub fn lock(&self) -> Result<Session> {
        self.lock_part("")
    }

    /// Takes one named part for writing, beside the holders of other parts.
    pub fn lock_part(&self, part: &str) -> Result<Session> {
        let lock = Lock::take(&self.store, part)?;
        self.store.clear_staging(part)?;
        Ok(Session { dataset: self.clone(), staging: self.store.staging(part)?, lock })
    }

    pub fn ledger(&self) -> Result<Ledger> {
        Ledger::load(&self.store)
    }
}

/// A dataset that this process may write to.
pub struct Session {
    dataset: Dataset,
    staging: TempDir,
    lock: Lock,
}

impl Session {
    fn store(&self) -> &Store {
        &self.dataset.store
    }

    /// Writes a record that makes other files count.
    fn commit(&self, name: &str, record: &impl Serialize) -> Result<()> {
        self.lock.check()?;
        self.store().put_json(name, record)
    }

    fn stage(&self, encoder: Arc<Encoder>) -> Result<StagedFile> {
        StagedFile::new(self.staging.path(), encoder)
    }
}

/// Writes rows that belong to no filing as one file.
fn stage_rows(staging: &TempDir, table: &TableSchema, rows: &dyn Rows) -> Result<PathBuf> {
    let file = StagedFile::new(staging.path(), Encoder::new(table.arrow.clone())?)?;
    file.write(Piece::new(TableBuilder::batches(table, &Key::default(), rows), Vec::new()))?;
    Ok(file.close()?.to_owned())
}

/// A name that no other process, on any machine, will choose.
fn unique_name() -> String {
    format!("{:016x}", RandomState::new().hash_one((SystemTime::now(), std::process::id())))
}

/// A panic elsewhere ends the run by itself, so poisoning adds nothing.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
