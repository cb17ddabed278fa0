//! One stored file, on disk or in a bucket.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use bytes::Bytes;
use memmap2::Mmap;
use object_store::{ObjectMeta, ObjectStore};
use parking_lot::Mutex;
#[cfg(target_os = "linux")]
use rustix::io::{Errno, ReadWriteFlags};

use super::s3::{BucketReader, block_on, get_range};
use edgarmill_extract::submission::{file_name, path_text};

/// Mapping costs more than reading below this size, and a process may hold only so many maps.
const SMALLEST_MAPPED: u64 = 128 << 10;

pub trait ReadSeek: Read + Seek {}
impl<T: Read + Seek> ReadSeek for T {}

#[derive(Clone, Debug)]
pub struct Object {
    /// Its absolute path or URL.
    pub location: String,
    pub size: u64,
    /// Changes whenever its content may have.
    pub version: String,
    /// Where its name starts in the location, since sorting asks for that millions of times.
    name_start: usize,
    home: Home,
}

#[derive(Clone, Debug)]
enum Home {
    /// The path, if it isn't UTF-8 and so differs from the location; and the open file, if it is pinned.
    Disk(Option<PathBuf>, Option<Arc<Mutex<File>>>),
    Bucket(Arc<dyn ObjectStore>, Box<ObjectMeta>),
}

impl Object {
    fn new(location: String, size: u64, version: String, home: Home) -> Self {
        Self { name_start: location.len() - file_name(&location).len(), location, size, version, home }
    }

    /// A file that can't be examined still becomes an object, whose reading reports why.
    pub fn on_disk(path: PathBuf) -> Self {
        let metadata = fs::metadata(&path).ok();
        let size = metadata.as_ref().map_or(0, fs::Metadata::len);
        let modified = metadata.and_then(|metadata| metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok());
        let version = format!("{size}@{}", modified.unwrap_or_default().as_nanos());
        let location = path_text(path.as_os_str().as_encoded_bytes());
        Self::new(location, size, version, Home::Disk(path.to_str().is_none().then_some(path), None))
    }

    /// Keeps the file open, so that [`Self::read`] sees one version even if the file is replaced.
    pub(crate) fn pinned(path: PathBuf) -> io::Result<Self> {
        Self::of_open_file(File::open(&path)?, path)
    }

    pub(crate) fn of_open_file(file: File, path: PathBuf) -> io::Result<Self> {
        let (location, size) = (path.to_string_lossy().into_owned(), file.metadata()?.len());
        Ok(Self::new(location, size, String::new(), Home::Disk(Some(path), Some(Arc::new(file.into())))))
    }

    pub(crate) fn in_bucket(location: String, store: Arc<dyn ObjectStore>, meta: ObjectMeta) -> Self {
        let version = meta.e_tag.clone().unwrap_or_else(|| meta.last_modified.to_rfc3339());
        Self::new(location, meta.size, version, Home::Bucket(store, meta.into()))
    }

    pub fn name(&self) -> &str {
        &self.location[self.name_start..]
    }

    /// The location of its folder, with the closing separator.
    pub fn folder(&self) -> &str {
        &self.location[..self.name_start]
    }

    fn file(&self, path: &Option<PathBuf>) -> io::Result<File> {
        File::open(path.as_deref().unwrap_or(Path::new(&self.location)))
    }

    /// For archives, which are streamed so that they don't stay in memory.
    pub fn open(&self) -> io::Result<Box<dyn ReadSeek>> {
        Ok(match &self.home {
            Home::Disk(path, _) => Box::new(BufReader::new(self.file(path)?)),
            Home::Bucket(store, meta) => Box::new(BucketReader::new(store.clone(), (**meta).clone())),
        })
    }

    /// Whether [`Self::load`] costs no more than a look at its first bytes.
    pub fn is_on_disk(&self) -> bool {
        matches!(self.home, Home::Disk(..))
    }

    /// Whether it costs least to [`Self::load`] it, whatever it holds.
    pub fn is_small(&self) -> bool {
        self.size < SMALLEST_MAPPED
    }

    /// Whether its first byte is on disk and not in the page cache. Only Linux tells.
    pub fn needs_disk(&self) -> bool {
        #[cfg(target_os = "linux")]
        if let Home::Disk(path, _) = &self.home
            && let Ok(file) = self.file(path)
        {
            let read = rustix::io::preadv2(file, &mut [io::IoSliceMut::new(&mut [0])], 0, ReadWriteFlags::NOWAIT);
            return read == Err(Errno::AGAIN);
        }
        false
    }

    /// Has the disk start on it. It is only a hint, so any failure is left for the reading to report.
    pub fn read_ahead(&self) {
        #[cfg(target_os = "linux")]
        if let Home::Disk(path, _) = &self.home
            && let Ok(file) = self.file(path)
        {
            rustix::fs::fadvise(file, 0, std::num::NonZero::new(self.size), rustix::fs::Advice::WillNeed).ok();
        }
    }

    pub(crate) fn read(&self, range: Range<u64>) -> io::Result<Bytes> {
        if range.start > range.end || range.end > self.size {
            return Err(io::Error::other("it is cut short"));
        }
        let read = |file: &mut File| {
            let mut bytes = vec![0; (range.end - range.start) as usize];
            file.seek(SeekFrom::Start(range.start))?;
            file.read_exact(&mut bytes).map(|()| bytes.into())
        };
        match &self.home {
            _ if range.is_empty() => Ok(Bytes::new()),
            Home::Disk(_, Some(file)) => read(&mut file.lock()),
            Home::Disk(path, None) => read(&mut self.file(path)?),
            Home::Bucket(store, meta) => {
                block_on(get_range(store.clone(), (**meta).clone(), range)).map_err(io::Error::other)
            }
        }
    }

    /// All of its bytes. A large file on disk is mapped, not read.
    pub fn load(&self) -> io::Result<Bytes> {
        if let Home::Disk(path, _) = &self.home
            && !self.is_small()
        {
            // SAFETY: inputs must not be changed in place during a run, as docs/inputs.md says. Replacing one is safe.
            return Ok(Bytes::from_owner(unsafe { Mmap::map(&self.file(path)?) }?));
        }
        let mut bytes = Vec::with_capacity(self.size as usize);
        self.open()?.read_to_end(&mut bytes)?;
        Ok(bytes.into())
    }
}
