//! The one point of commit: the current index, with the edits that files still need to match it.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::edit::Edit;
use super::index::{INDEX_FOLDER, Index};
use super::ledger::{LEDGER, RunSettings, WORK};
use crate::storage::Store;

pub const CATALOG: &str = "_edgarmill/catalog.json";

#[derive(Default, Serialize, Deserialize)]
pub struct Catalog {
    pub index: Index,
    /// What files still need, by name, to match the index.
    pub edits: BTreeMap<String, Edit>,
    /// How many row groups of each file of new entries the index has taken in. The names stay, so that a file which
    /// an old copy of the dataset brings back is not taken in twice.
    pub absorbed: BTreeMap<String, usize>,
    /// Set while `compact` is writing this dataset.
    pub is_partial_copy: bool,
    /// The revision of each file that corrections have rewritten, which tells it from an older copy of itself.
    #[serde(default)]
    pub revisions: BTreeMap<String, String>,
    /// Files of killed runs in a bucket, where an upload may arrive long after its writer lost the lease.
    #[serde(default)]
    pub abandoned: Vec<String>,
    /// A copy of the settings in the ledger, from which a lost one is rebuilt.
    #[serde(default)]
    pub settings: Vec<RunSettings>,
    /// How many entries the index has lost that `repair` has yet to make good.
    #[serde(default)]
    pub lost_entries: usize,
}

impl Catalog {
    pub fn load(store: &Store) -> Result<Self> {
        if let Some(catalog) = store.get_json(CATALOG)? {
            return Ok(catalog);
        }
        // Only a first `finish`, before it has saved the ledger or cleared its work, has an index and no catalog.
        let is_new =
            store.list(INDEX_FOLDER)?.is_empty() || store.open(LEDGER)?.is_none() && !store.list(WORK)?.is_empty();
        ensure!(is_new, store.lost(CATALOG));
        Ok(Self::default())
    }
}
