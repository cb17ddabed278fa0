//! Tells whether a file is still what edgarmill wrote.

use std::io;
use std::panic::{self, AssertUnwindSafe};

use anyhow::{Error, Result};

use super::parquet_file::ParquetFile;
use super::seal::{self, SEAL_KEY};
use crate::storage::{Store, is_bucket_error};

/// How much of a file is read to judge it.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Shows that it was cut, or rewritten by another program.
    Footer,
    /// Shows any changed bit. A file of format 1 has no checksum and is decoded instead, which misses a changed value.
    Bytes,
}

pub enum Found {
    Gone,
    Damaged,
    Intact(ParquetFile),
}

impl Found {
    pub fn intact(self) -> Option<ParquetFile> {
        if let Self::Intact(file) = self { Some(file) } else { None }
    }
}

/// Fails only if the disk or the bucket does.
pub fn inspect(store: &Store, name: &str, depth: Depth) -> Result<Found> {
    let look = || match ParquetFile::open(store, name)? {
        None => Ok(Found::Gone),
        Some(file) if is_intact(&file, depth)? => Ok(Found::Intact(file)),
        Some(_) => Ok(Found::Damaged),
    };
    Ok(unless_damaged(look)?.unwrap_or(Found::Damaged))
}

/// A file that must be sound, such as a part of the index.
pub fn open_intact(store: &Store, name: &str) -> Result<ParquetFile> {
    let file = inspect(store, name, Depth::Bytes)?.intact();
    file.ok_or_else(|| store.lost(name))
}

/// `None` if the bytes that `read` meets make it fail or panic, as Parquet's decoders may.
pub fn unless_damaged<T>(read: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    match panic::catch_unwind(AssertUnwindSafe(read)) {
        Ok(Err(error)) if is_outage(&error) => Err(error),
        outcome => Ok(outcome.ok().and_then(Result::ok)),
    }
}

fn is_outage(error: &Error) -> bool {
    let of_storage = |error: &io::Error| error.raw_os_error().is_some() || is_bucket_error(error);
    error.chain().any(|cause| cause.is::<object_store::Error>() || cause.downcast_ref().is_some_and(of_storage))
}

fn is_intact(file: &ParquetFile, depth: Depth) -> Result<bool> {
    Ok(match (file.note(SEAL_KEY), depth) {
        (Some(written), Depth::Footer) => seal::has_size(&file.object, written),
        (Some(written), Depth::Bytes) => seal::matches(&file.object, written)?,
        (None, _) if !file.is_own() => false,
        (None, Depth::Footer) => true,
        (None, Depth::Bytes) => {
            (0..file.groups().len()).try_for_each(|group| file.batches(group, None).map(drop))?;
            file.filings() == 0 || file.runs().is_ok()
        }
    })
}
