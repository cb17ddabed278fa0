//! Local files in the making, which no query engine looks into.

use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

pub enum Workplace {
    /// Within a dataset's own folder, whose next writer clears what a killed one left.
    Own(TempDir),
    /// The system's temporary folder. Nobody would clear it, so files there get no name, and go with the process.
    Shared(PathBuf),
}

#[derive(Clone)]
pub struct Temporary {
    /// Of its folder, if it has no name.
    pub path: PathBuf,
    unnamed: Option<Arc<File>>,
}

impl Workplace {
    pub fn path(&self) -> &Path {
        match self {
            Self::Own(folder) => folder.path(),
            Self::Shared(path) => path,
        }
    }

    /// `name` must be new.
    pub fn file(&self, name: &str) -> io::Result<Temporary> {
        Ok(match self {
            Self::Own(folder) => Temporary { path: folder.path().join(name), unnamed: None },
            Self::Shared(path) => Temporary { path: path.clone(), unnamed: Some(tempfile::tempfile_in(path)?.into()) },
        })
    }
}

impl Temporary {
    /// For reading and writing. Use one handle at a time, since they may share their position.
    pub fn open(&self, at: SeekFrom) -> io::Result<File> {
        let mut file = match &self.unnamed {
            Some(file) => file.try_clone()?,
            None => File::options().create(true).truncate(false).read(true).write(true).open(&self.path)?,
        };
        file.seek(at).map(|_| file)
    }
}
