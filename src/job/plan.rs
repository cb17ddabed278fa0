//! What a run is to do. Flags and job files both become a [`Plan`].

use std::num::NonZeroUsize;
use std::str::FromStr;

use anyhow::{Result, ensure};
use xxhash_rust::xxh3::xxh3_64;

use crate::rows::{Filter, TableName};
use crate::submission::file_name;

#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// Paths and `s3://` URLs.
    pub inputs: Vec<String>,
    /// A path or an `s3://` URL.
    pub out: String,
    pub filter: Filter,
    /// Empty for all.
    pub tables: Vec<TableName>,
    pub threads: Option<NonZeroUsize>,
    pub shard: Option<Shard>,
    /// Redo the work of older extractors.
    pub reprocess: bool,
}

impl Plan {
    pub fn validate(&self) -> Result<()> {
        ensure!(!self.inputs.is_empty(), "no input: name a file, a folder or an s3:// URL");
        ensure!(!self.out.is_empty(), "no output: name the dataset's folder with --out");
        ensure!(self.filter.forms.iter().all(|form| !form.trim().is_empty()), "--forms holds an empty form");
        if let (Some(since), Some(until)) = (self.filter.since, self.filter.until) {
            ensure!(since <= until, "--since {since} is after --until {until}");
        }
        Ok(())
    }
}

/// One of `count` parts of the inputs, written `I/N` and numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    /// Only the file's name counts, so shards agree wherever the inputs are mounted and however many there are.
    pub fn holds(self, location: &str) -> bool {
        self.index_of(location) == self.index
    }

    /// Which of the `count` shards holds an input.
    pub(super) fn index_of(self, location: &str) -> u32 {
        (xxh3_64(file_name(location).as_bytes()) % u64::from(self.count)) as u32
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('/').map(|(index, count)| (index.parse(), count.parse())) {
            Some((Ok(index), Ok(count))) if index < count => Ok(Self { index, count }),
            _ => Err(format!("`{text}` is no shard: write I/N with I from 0 to N-1, such as 0/4")),
        }
    }
}
