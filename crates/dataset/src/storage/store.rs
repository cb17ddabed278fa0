//! Where a dataset's files lie: a folder, or a prefix in an object store. Files appear whole or not at all.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::{NamedTempFile, TempDir};
use walkdir::WalkDir;

use super::bucket::Bucket;
use super::object::Object;
use super::temporary::{Temporary, Workplace};

/// The folder of everything that is not a table.
pub const PRIVATE: &str = "_edgarmill";
const STAGING: &str = "_edgarmill/staging";

/// Files are named by their path from the dataset's root, with forward slashes.
#[derive(Clone)]
pub enum Store {
    Folder(PathBuf),
    Bucket(Bucket),
}

impl Store {
    pub fn at(location: &str) -> Result<Self> {
        if location.contains("://") {
            return Ok(Self::Bucket(Bucket::connect(location)?));
        }
        anyhow::ensure!(!std::path::Path::new(location).is_file(), "{location} is a file, and a dataset is a folder");
        let path = fs::canonicalize(location).or_else(|_| std::path::absolute(location));
        Ok(Self::Folder(path.with_context(|| format!("`{location}` is no path"))?))
    }

    /// The absolute path or URL of the root.
    pub fn root(&self) -> String {
        match self {
            Self::Folder(root) => root.display().to_string(),
            Self::Bucket(bucket) => bucket.url.clone(),
        }
    }

    pub fn failed(&self, verb: &str, name: &str) -> String {
        format!("cannot {verb} {}/{name}", self.root())
    }

    /// The refusal to go on without a record.
    pub fn lost(&self, name: &str) -> anyhow::Error {
        anyhow::anyhow!("{}/{name} is gone or damaged; `edgarmill repair` rebuilds it", self.root())
    }

    /// The file as it is now. It reads the same, or fails, if it is replaced meanwhile.
    pub fn open(&self, name: &str) -> Result<Option<Object>> {
        let open = || match self {
            Self::Folder(root) => Ok(if_present(Object::pinned(root.join(name)))?),
            Self::Bucket(bucket) => bucket.open(name),
        };
        open().with_context(|| self.failed("read", name))
    }

    pub fn get(&self, name: &str) -> Result<Option<Bytes>> {
        match self {
            Self::Folder(root) => {
                if_present(fs::read(root.join(name))).map(|bytes| bytes.map(Bytes::from)).map_err(Into::into)
            }
            Self::Bucket(bucket) => bucket.get(name),
        }
        .with_context(|| self.failed("read", name))
    }

    pub fn get_json<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let parse = |bytes: Bytes| serde_json::from_slice(&bytes).with_context(|| self.lost(name).to_string());
        self.get(name)?.map(parse).transpose()
    }

    pub fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let put = || match self {
            Self::Folder(root) => {
                let staged = stage_in(root)?;
                staged.as_file().write_all(bytes)?;
                Ok(rename_durably(staged.path(), &root.join(name))?)
            }
            Self::Bucket(bucket) => bucket.put(name, bytes),
        };
        put().with_context(|| self.failed("write", name))
    }

    pub fn put_json(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.put(name, &serde_json::to_vec(value)?)
    }

    /// As [`Self::publish`], for one of many new files: it survives a power cut only after [`Self::sync`].
    pub fn add(&self, staged: &Temporary, name: &str) -> Result<()> {
        match self {
            Self::Folder(root) if cfg!(target_os = "linux") => {
                rename(&staged.path, &root.join(name)).with_context(|| self.failed("write", name))
            }
            _ => self.publish(staged, name),
        }
    }

    /// Flushes all staged and added files in one call, which costs far less than a call for each.
    pub fn sync(&self) -> Result<()> {
        #[cfg(target_os = "linux")]
        if let Self::Folder(root) = self {
            let synced = File::open(root).and_then(|root| Ok(rustix::fs::syncfs(root)?));
            synced.with_context(|| self.failed("write", ""))?;
        }
        Ok(())
    }

    /// Moves a staged file to its place.
    pub fn publish(&self, staged: &Temporary, name: &str) -> Result<()> {
        match self {
            Self::Folder(root) => rename_durably(&staged.path, &root.join(name)).map_err(Into::into),
            Self::Bucket(bucket) => bucket.upload(staged.open(SeekFrom::Start(0))?, name),
        }
        .with_context(|| self.failed("write", name))
    }

    /// Moves a file within the dataset.
    pub fn rename(&self, from: &str, to: &str) -> Result<()> {
        match self {
            Self::Folder(root) => rename(&root.join(from), &root.join(to)).with_context(|| self.failed("move", from)),
            Self::Bucket(_) => self.get(from)?.map_or(Ok(()), |it| self.put(to, &it).and_then(|()| self.delete(from))),
        }
    }

    /// Deleting a file that isn't there is no error.
    pub fn delete(&self, name: &str) -> Result<()> {
        match self {
            Self::Folder(root) => if_present(fs::remove_file(root.join(name))).map(drop).map_err(Into::into),
            Self::Bucket(bucket) => bucket.delete(name),
        }
        .with_context(|| self.failed("delete", name))
    }

    /// The files under a folder, at any depth, in order.
    pub fn list(&self, folder: &str) -> Result<Vec<String>> {
        let mut names = match self {
            Self::Folder(root) => files_under(root, folder),
            Self::Bucket(bucket) => bucket.list(folder),
        }
        .with_context(|| self.failed("list", folder))?;
        names.sort();
        Ok(names)
    }

    /// The Parquet files of a table, in order.
    pub fn table_files(&self, table: &str) -> Result<Vec<String>> {
        Ok(self.list(table)?.into_iter().filter(|name| name.ends_with(".parquet")).collect())
    }

    /// Whether the root holds something, and no part of a dataset.
    pub fn holds_something_else(&self) -> Result<bool> {
        let names = match self {
            Self::Folder(root) => if_present(root.read_dir()).map_err(Into::into).and_then(|entries| {
                let name = |entry: io::Result<fs::DirEntry>| Ok(entry?.file_name().to_string_lossy().into_owned());
                entries.into_iter().flatten().map(name).collect::<Result<Vec<_>>>()
            }),
            Self::Bucket(bucket) => bucket.children(),
        }
        .with_context(|| self.failed("list", ""))?;
        // A freshly mounted volume has a `lost+found`.
        Ok(!names.iter().any(|name| name == PRIVATE) && names.iter().any(|name| name != "lost+found"))
    }

    /// Where one owner makes its files.
    pub fn staging(&self, owner: &str) -> Result<Workplace> {
        let parent = match self {
            Self::Folder(root) => root.join(STAGING).join(owner),
            Self::Bucket(_) => std::env::temp_dir(),
        };
        let made = fs::create_dir_all(&parent).and_then(|()| match self {
            Self::Folder(_) => TempDir::with_prefix_in("edgarmill-", &parent).map(Workplace::Own),
            Self::Bucket(_) => Ok(Workplace::Shared(parent.clone())),
        });
        made.with_context(|| format!("cannot write in {}", parent.display()))
    }

    /// Removes what killed processes staged: one owner's, or with an empty name everyone's.
    pub fn clear_staging(&self, owner: &str) -> Result<()> {
        if let Self::Folder(root) = self {
            if_present(fs::remove_dir_all(root.join(STAGING).join(owner)))
                .with_context(|| self.failed("clear", STAGING))?;
        }
        Ok(())
    }
}

fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

fn stage_in(root: &Path) -> io::Result<NamedTempFile> {
    let folder = root.join(STAGING);
    fs::create_dir_all(&folder)?;
    // Opened by hand, since a temporary file is by default hidden from the dataset's other users.
    tempfile::Builder::new().make_in(folder, |path| File::create_new(path))
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    fs::rename(from, to)
}

/// Syncs first, so that after a power cut no record names a file whose bytes never reached the disk.
fn rename_durably(from: &Path, to: &Path) -> io::Result<()> {
    let folder = to.parent().unwrap_or(to);
    File::options().write(true).open(from)?.sync_data()?;
    rename(from, to)?;
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

fn files_under(root: &Path, folder: &str) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in WalkDir::new(root.join(folder)) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => names.push(entry.path().strip_prefix(root)?.to_string_lossy().replace('\\', "/")),
            Err(error) if error.io_error().is_some_and(|error| error.kind() == io::ErrorKind::NotFound) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(names)
}

/// A name that no other process, on any machine, will choose.
pub fn unique_name() -> String {
    format!("{:016x}", RandomState::new().hash_one((SystemTime::now(), std::process::id())))
}
