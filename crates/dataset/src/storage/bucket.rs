//! Blocking calls on a prefix in an object store.

use std::fs::File;
use std::io::Read;
use std::sync::Arc;

use anyhow::{Context, Result};
use bytes::Bytes;
use futures::TryStreamExt;
use object_store::path::Path;
use object_store::{ObjectMeta, ObjectStore, ObjectStoreExt, WriteMultipart};
use tokio::sync::Semaphore;

use super::doubled_slashes::exact_path;
use super::object::Object;
use super::s3::{SCHEME, after_scheme, block_on, connect};

/// A larger file goes up in parts of this size. S3 takes 10,000 of them.
const PART_BYTES: usize = 8 << 20;
const PARTS_IN_FLIGHT: usize = 2;
/// The bytes that all threads may be uploading at once, so that each request ends in time however many there are.
static IN_FLIGHT: Semaphore = Semaphore::const_new(128 << 20);

#[derive(Clone)]
pub struct Bucket {
    pub url: String,
    client: Arc<dyn ObjectStore>,
    /// Has no empty part.
    prefix: Path,
    /// The prefix as the URL has it.
    written: Path,
}

impl Bucket {
    pub fn connect(url: &str) -> Result<Self> {
        let rest = after_scheme(url).with_context(|| format!("{url} is not an {SCHEME} URL"))?;
        let (bucket, key) = rest.split_once('/').unwrap_or((rest, ""));
        anyhow::ensure!(!bucket.is_empty(), "{url} names no bucket");
        let client = connect(bucket).with_context(|| format!("cannot set up a client for {url}"))?;
        let written = exact_path(key).with_context(|| format!("{url} has no valid key"))?;
        let prefix = Path::parse(key.split('/').filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/"))?;
        Ok(Self { url: format!("{SCHEME}{bucket}/{prefix}").trim_end_matches('/').into(), client, prefix, written })
    }

    #[cfg(test)]
    pub fn in_memory() -> Self {
        Self {
            url: "s3://test/data".into(),
            client: Arc::new(object_store::memory::InMemory::new()),
            prefix: "data".into(),
            written: "data".into(),
        }
    }

    fn path(&self, name: &str) -> Result<Path> {
        Ok(Path::parse(format!("{}/{name}", self.prefix))?)
    }

    pub fn open(&self, name: &str) -> Result<Option<Object>> {
        Ok(if_present(block_on(self.client.head(&self.path(name)?)))?.map(|meta| self.object(meta)))
    }

    /// The objects under the prefix that are not hidden, or else the one whose key it is. A doubled slash in the URL
    /// is taken as written if any key has it, and otherwise as one slash.
    pub fn objects(&self) -> Result<Vec<Object>> {
        let mut listed = self.objects_at(&self.written)?;
        if listed.is_empty() && self.written != self.prefix {
            listed = self.objects_at(&self.prefix)?;
        }
        anyhow::ensure!(!listed.is_empty(), "no object has that key or prefix");
        Ok(listed.into_iter().map(|meta| self.object(meta)).collect())
    }

    fn objects_at(&self, prefix: &Path) -> Result<Vec<ObjectMeta>> {
        let mut listed: Vec<ObjectMeta> = block_on(self.client.list(Some(prefix)).try_collect())?;
        for meta in &mut listed {
            meta.location = exact_path(meta.location.as_ref())?;
        }
        listed.retain(|meta| {
            let name = meta.location.as_ref().strip_prefix(prefix.as_ref()).unwrap_or_default();
            !name.split('/').any(|part| part.starts_with('.'))
        });
        if listed.is_empty() && !prefix.is_root() {
            listed.extend(if_present(block_on(self.client.head(prefix)))?);
        }
        Ok(listed)
    }

    fn object(&self, meta: ObjectMeta) -> Object {
        let bucket = self.url[SCHEME.len()..].split('/').next().unwrap_or_default();
        Object::in_bucket(format!("{SCHEME}{bucket}/{}", meta.location), self.client.clone(), meta)
    }

    pub fn get(&self, name: &str) -> Result<Option<Bytes>> {
        let path = self.path(name)?;
        if_present(block_on(async { self.client.get(&path).await?.bytes().await }))
    }

    pub fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        block_on(self.client.put(&self.path(name)?, bytes.to_vec().into()))?;
        Ok(())
    }

    pub fn upload(&self, mut file: File, name: &str) -> Result<()> {
        let size = file.metadata()?.len();
        let _share = block_on(IN_FLIGHT.acquire_many(size.min((PARTS_IN_FLIGHT * PART_BYTES) as u64) as u32))?;
        if size <= PART_BYTES as u64 {
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes)?;
            return self.put(name, &bytes);
        }
        let path = self.path(name)?;
        block_on(async {
            let mut upload = WriteMultipart::new_with_chunk_size(self.client.put_multipart(&path).await?, PART_BYTES);
            loop {
                let mut part = Vec::with_capacity(PART_BYTES);
                if (&file).take(PART_BYTES as u64).read_to_end(&mut part)? == 0 {
                    return Ok(upload.finish().await.map(drop)?);
                }
                upload.wait_for_capacity(PARTS_IN_FLIGHT).await?;
                upload.put(part.into());
            }
        })
    }

    pub fn delete(&self, name: &str) -> Result<()> {
        if_present(block_on(self.client.delete(&self.path(name)?))).map(drop)
    }

    pub fn list(&self, folder: &str) -> Result<Vec<String>> {
        let objects = self.client.list(Some(&self.path(folder)?));
        Ok(block_on(objects.map_ok(|meta| self.name_of(&meta.location)).try_collect())?)
    }

    /// The names just under the prefix.
    pub fn children(&self) -> Result<Vec<String>> {
        let listed = block_on(self.client.list_with_delimiter(Some(&self.prefix)))?;
        let paths = listed.common_prefixes.iter().chain(listed.objects.iter().map(|meta| &meta.location));
        Ok(paths.map(|path| self.name_of(path)).filter(|name| !name.is_empty()).collect())
    }

    fn name_of(&self, path: &Path) -> String {
        path.as_ref().strip_prefix(self.prefix.as_ref()).unwrap_or_default().trim_start_matches('/').into()
    }
}

fn if_present<T>(result: object_store::Result<T>) -> Result<Option<T>> {
    match result {
        Err(object_store::Error::NotFound { .. }) => Ok(None),
        other => Ok(Some(other?)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_of_several_parts_arrives_whole_and_a_replaced_one_is_not_mixed_with_it() {
        let (bucket, staged) = (Bucket::in_memory(), tempfile::NamedTempFile::new().unwrap());
        let bytes = b"0123456".repeat(PART_BYTES / 3);
        std::fs::write(&staged, &bytes).unwrap();
        bucket.upload(staged.reopen().unwrap(), "facts/year=2024/a.parquet").unwrap();
        assert!(bucket.get("facts/year=2024/a.parquet").unwrap().unwrap() == bytes);
        assert_eq!(bucket.list("facts").unwrap(), ["facts/year=2024/a.parquet"]);
        assert_eq!(bucket.children().unwrap(), ["facts"]);

        let opened = bucket.open("facts/year=2024/a.parquet").unwrap().unwrap();
        assert_eq!(opened.read(1..3).unwrap(), "12");
        bucket.put("facts/year=2024/a.parquet", b"replaced").unwrap();
        assert!(opened.read(1..3).is_err());
    }
}
