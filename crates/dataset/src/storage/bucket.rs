//! Blocking calls on a prefix in an object store.

use std::fs::File;
use std::io::Read;
use std::sync::Arc;

use anyhow::{Context, Result};
use bytes::Bytes;
use futures::TryStreamExt;
use object_store::path::Path;
use object_store::{ObjectMeta, ObjectStore, ObjectStoreExt, WriteMultipart};

use super::object::Object;
use super::s3::{SCHEME, block_on, connect};

/// A larger file goes up in parts of this size. S3 takes 10,000 of them.
const PART_BYTES: usize = 16 << 20;
const PARTS_IN_FLIGHT: usize = 2;

#[derive(Clone)]
pub struct Bucket {
    pub url: String,
    client: Arc<dyn ObjectStore>,
    prefix: Path,
}

impl Bucket {
    pub fn connect(url: &str) -> Result<Self> {
        let (client, prefix) = connect(url)?;
        Ok(Self { url: url.trim_end_matches('/').into(), client, prefix })
    }

    #[cfg(test)]
    pub fn in_memory() -> Self {
        Self {
            url: "s3://test/data".into(),
            client: Arc::new(object_store::memory::InMemory::new()),
            prefix: "data".into(),
        }
    }

    fn path(&self, name: &str) -> Result<Path> {
        Ok(Path::parse(format!("{}/{name}", self.prefix))?)
    }

    pub fn open(&self, name: &str) -> Result<Option<Object>> {
        Ok(if_present(block_on(self.client.head(&self.path(name)?)))?.map(|meta| self.object(meta)))
    }

    /// The objects under the prefix that are not hidden, or else the one whose key it is.
    pub fn objects(&self) -> Result<Vec<Object>> {
        let mut listed: Vec<ObjectMeta> = block_on(self.client.list(Some(&self.prefix)).try_collect())?;
        listed.retain(|meta| !self.name_of(&meta.location).split('/').any(|part| part.starts_with('.')));
        if listed.is_empty() {
            listed.push(block_on(self.client.head(&self.prefix)).context("no object has that key or prefix")?);
        }
        Ok(listed.into_iter().map(|meta| self.object(meta)).collect())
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

    pub fn upload(&self, staged: &std::path::Path, name: &str) -> Result<()> {
        if staged.metadata()?.len() <= PART_BYTES as u64 {
            return self.put(name, &std::fs::read(staged)?);
        }
        let (file, path) = (File::open(staged)?, self.path(name)?);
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
        bucket.upload(staged.path(), "facts/year=2024/a.parquet").unwrap();
        assert!(bucket.get("facts/year=2024/a.parquet").unwrap().unwrap() == bytes);
        assert_eq!(bucket.list("facts").unwrap(), ["facts/year=2024/a.parquet"]);
        assert_eq!(bucket.children().unwrap(), ["facts"]);

        let opened = bucket.open("facts/year=2024/a.parquet").unwrap().unwrap();
        assert_eq!(opened.read(1..3).unwrap(), "12");
        bucket.put("facts/year=2024/a.parquet", b"replaced").unwrap();
        assert!(opened.read(1..3).is_err());
    }
}
