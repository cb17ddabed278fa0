//! The mirror's files that wait to be extracted and dropped.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::dataset::Quarter;
use crate::fetch::Keeper;
use crate::job::Shard;
use crate::progress::Summary;

pub struct Batch<'a> {
    /// Reads the mirror into the dataset. It is told whether this is the job's last batch.
    pub read: &'a dyn Fn(bool) -> Result<Summary>,
    pub shard: Option<Shard>,
    /// What the dataset held before the job, whether or not it is still in the mirror.
    pub held: BTreeSet<String>,
    /// The quarters of which only the missing filings are needed.
    pub settled: BTreeSet<Quarter>,
    /// How many bytes may wait; `None` if nothing is dropped.
    pub limit: Option<u64>,
    pub files: Vec<PathBuf>,
    pub bytes: u64,
    pub errors: u64,
}

impl Batch<'_> {
    /// Drops only what the dataset now holds in full.
    pub fn extract(&mut self, is_last: bool) -> Result<Summary> {
        let summary = (self.read)(is_last)?;
        let finished: BTreeSet<&Path> = summary.finished.iter().map(Path::new).collect();
        for file in self.files.drain(..).filter(|file| finished.contains(file.as_path())) {
            fs::remove_file(&file).with_context(|| format!("cannot drop {}", file.display()))?;
        }
        (self.bytes, self.errors) = (0, self.errors + summary.errors);
        Ok(summary)
    }
}

impl Keeper for Batch<'_> {
    fn wants(&self, path: &Path) -> bool {
        let location = path.to_string_lossy();
        // A file that is held but still here was not dropped, because the last run ended too soon.
        self.shard.is_none_or(|shard| shard.holds(&location)) && (!self.held.contains(&*location) || path.exists())
    }

    fn take(&mut self, path: PathBuf) -> Result<()> {
        let Some(limit) = self.limit else { return Ok(()) };
        self.bytes += fs::metadata(&path)?.len();
        self.files.push(path);
        if self.bytes >= limit { self.extract(false).map(drop) } else { Ok(()) }
    }

    fn wants_quarter(&self, quarter: Quarter) -> bool {
        !self.settled.contains(&quarter)
    }

    fn fills_gaps(&self) -> bool {
        true
    }
}
