//! Where one writer keeps its files until they are whole, and the store that they then go to.

use std::sync::Arc;

use anyhow::Result;

use super::row_group::RowGroupEncoder;
use super::staged_file::{Piece, StagedFile};
use crate::columns::{Rows, TableBuilder, TableSchema};
use crate::storage::{Store, Temporary, Workplace};
use edgarmill_extract::rows::Key;

pub struct Staging {
    pub store: Store,
    pub folder: Workplace,
}

impl Staging {
    /// `owner` is a shard's name, or empty.
    pub fn new(store: &Store, owner: &str) -> Result<Self> {
        Ok(Self { store: store.clone(), folder: store.staging(owner)? })
    }

    pub fn file(&self, encoder: Arc<RowGroupEncoder>) -> Result<StagedFile> {
        StagedFile::new(&self.folder, encoder)
    }

    /// Writes rows that belong to no filing as one file, and returns where it lies.
    pub fn rows(&self, table: &TableSchema, rows: &dyn Rows) -> Result<Temporary> {
        let file = self.file(RowGroupEncoder::new(table.arrow.clone())?)?;
        file.write(Piece::new(TableBuilder::batches(table, &Key::default(), rows), Vec::new()))?;
        Ok(file.close()?.to_owned())
    }
}
