//! Gives a dataset the tables and columns that a later release has added.
//!
//! The record of the format comes first, so that older releases keep out, and it names the tables that are still
//! growing. Each file is then replaced whole, so wherever this is killed, the next writer goes on from there.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use anyhow::Result;
use arrow_schema::Schema;
use parquet::arrow::ProjectionMask;
use rayon::prelude::*;

use crate::columns::TableSchema;
use crate::dataset::{Dataset, Session, add_placeholder};
use crate::files::{Depth, RowGroupEncoder, Run, inspect};
use crate::records::{FORMAT, Format, Layout, TableSet};
use crate::storage::Lock;

/// Shards that start together wait for the one that upgrades. Each pause is of a random length up to this, since two
/// that ask for a bucket's lease at the same moment both give way.
const LONGEST_PAUSE_MS: u64 = 2000;
/// How often a shard asks for its part after an upgrade, while others may still be taking the whole to look.
const TRIES_AFTER_UPGRADE: usize = 5;

impl Dataset {
    /// Upgrades the dataset to the layout if need be, and takes the whole, or a shard's named part, for writing.
    pub fn lock_as(&self, layout: &Layout, part: &str) -> Result<Session> {
        let is_current =
            |dataset: &Self| Ok::<_, anyhow::Error>(dataset.format.growth(layout, &self.location())?.is_empty());
        if is_current(self)? {
            return self.lock_part(part);
        }
        if part.is_empty() {
            return self.lock()?.grown(layout, TableSet::default());
        }
        let reopen = || Self::find(self.store.clone())?.ok_or_else(|| self.store.lost(FORMAT));
        let pause = || std::thread::sleep(Duration::from_millis(RandomState::new().hash_one(0) % LONGEST_PAUSE_MS));
        while !is_current(&reopen()?)? {
            match Lock::take_if_free(&self.store, "")? {
                Some(lock) => drop(reopen()?.session(lock)?.grown(layout, TableSet::default())?),
                None => pause(),
            }
        }
        for _ in 1..TRIES_AFTER_UPGRADE {
            match Lock::take_if_free(&self.store, part)? {
                Some(lock) => return reopen()?.session(lock),
                None => pause(),
            }
        }
        reopen()?.lock_part(part)
    }
}

impl Session {
    /// Grows the tables that differ from the layout, and looks through the files of `also` as well.
    pub(super) fn grown(mut self, layout: &Layout, also: TableSet) -> Result<Self> {
        let growing = self.dataset.format.growth(layout, &self.dataset.location())?.union(also);
        self.dataset.format = Format::of(layout);
        self.commit(FORMAT, &Format { growing, ..Format::of(layout) })?;
        for table in growing.places().map(|place| &layout.tables[place]) {
            add_placeholder(&self.staging, table)?;
            self.store().table_files(table.name)?.par_iter().try_for_each(|name| self.widen(table, name))?;
        }
        self.store().sync()?;
        self.dataset.write_views()?;
        self.commit(FORMAT, &self.dataset.format)?;
        Ok(self)
    }

    /// Copies a file's column chunks as they are, with chunks of nulls for the new columns. A damaged or foreign file
    /// is left for `status` to report.
    fn widen(&self, table: &TableSchema, name: &str) -> Result<()> {
        let has = |schema: &Schema, name: &str| schema.index_of(name).is_ok();
        let is_narrow = |held: &Schema| {
            !held.fields().iter().map(|it| it.name()).eq(table.arrow.fields().iter().map(|it| it.name()))
                && held.fields().iter().all(|field| has(&table.arrow, field.name()))
                && table.arrow.fields().iter().all(|field| field.is_nullable() || has(held, field.name()))
        };
        if !inspect(self.store(), name, Depth::Footer)?.intact().is_some_and(|file| is_narrow(file.schema())) {
            return Ok(());
        }
        let Some(file) = inspect(self.store(), name, Depth::Bytes)?.intact() else { return Ok(()) };
        let wide = self.staging.file(RowGroupEncoder::new(table.arrow.clone())?)?;
        // The rows of `companies` belong to no filing.
        let runs = if file.filings() == 0 { Vec::new() } else { file.runs()? };
        for (at, group) in file.groups().iter().enumerate() {
            let counts = runs.get(at).map(|runs| Run::counts(runs)).unwrap_or_default();
            wide.copy(&file.window(at, &ProjectionMask::all())?, group, counts)?;
        }
        wide.set_revision(file.revision());
        self.lock.check()?;
        wide.publish(self.store(), name)
    }
}
