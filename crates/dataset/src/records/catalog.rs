//! The one point of commit: the current index, with the edits that files still need to match it.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::edit::Edit;
use super::index::Index;
use crate::storage::Store;

pub const CATALOG: &str = "_edgarmill/catalog.json";

#[derive(Default, Serialize, Deserialize)]
pub struct Catalog {
    pub index: Index,
    /// What files still need, by name, to match the index.
    pub edits: BTreeMap<String, Edit>,
    /// How many row groups of each file of new entries the index has taken in.
    pub absorbed: BTreeMap<String, usize>,
    /// Set while `compact` is writing this dataset.
    pub is_partial_copy: bool,
}

impl Catalog {
    pub fn load(store: &Store) -> Result<Self> {
        Ok(store.get_json(CATALOG)?.unwrap_or_default())
    }
}
