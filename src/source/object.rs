//! One stored file, on disk or in a bucket.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use bytes::Bytes;
use memmap2::Mmap;
use object_store::{ObjectMeta, ObjectStore};

use super::limits::check_size;
use crate::dataset::s3;
use crate::submission::file_name;

/// Mapping costs more than reading below this size, and a process may hold only so many maps.
const SMALLEST_MAPPED: u64 = 128 << 10;

pub trait ReadSeek: Read + Seek {}
impl<T: Read + Seek> ReadSeek for T {}

#[derive(Clone, Debug)]
pub struct Object {
    /// Its absolute path or URL.
    pub location: String,
    pub size: u64,
    pub version: String,
    /// Where its name starts in the location, since sorting asks for that millions of times.
    name_start: usize,
    home: Home,
}

#[derive(Clone, Debug)]
enum Home {
    /// The path, if it isn't UTF-8 and so differs from the location.
    Disk(Option<PathBuf>),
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
        let location = path.to_string_lossy().into_owned();
        Self::new(location, size, version, Home::Disk(path.to_str().is_none().then_some(path)))
    }

    pub fn in_bucket(bucket_url: &str, store: Arc<dyn ObjectStore>, meta: ObjectMeta) -> Self {
        let version = meta.e_tag.clone().unwrap_or_else(|| meta.last_modified.to_rfc3339());
        let location = format!("{bucket_url}/{}", meta.location);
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
            Home::Disk(path) => Box::new(BufReader::new(self.file(path)?)),
            Home::Bucket(store, meta) => Box::new(s3::Reader::new(store.clone(), (**meta).clone())),
        })
    }

    /// Whether [`Self::load`] costs no more than a look at its first bytes.
    pub fn is_on_disk(&self) -> bool {
        matches!(self.home, Home::Disk(_))
    }

    /// Whether it costs least to [`Self::load`] it, whatever it holds.
    pub fn is_small(&self) -> bool {
        self.size < SMALLEST_MAPPED
    }

    pub fn load(&self) -> io::Result<Bytes> {
        if let Home::Disk(path) = &self.home
            && !self.is_small()
        {
            // SAFETY: inputs must not be changed in place during a run, as docs/inputs.md says. Replacing one is safe.
            return Ok(Bytes::from_owner(unsafe { Mmap::map(&self.file(path)?) }?));
        }
        check_size(self.size)?;
        let mut bytes = Vec::with_capacity(self.size as usize);
        self.open()?.read_to_end(&mut bytes)?;
        Ok(bytes.into())
    }
}
