//! S3 for blocking code: the client, the runtime that drives it, and a reader of one object.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use bytes::{Buf, Bytes};
use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey};
use object_store::{BackoffConfig, ClientConfigKey, GetOptions, ObjectMeta, ObjectStore, RetryConfig};
use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinHandle;

use super::doubled_slashes::Connector;

pub const SCHEME: &str = "s3://";
/// Time for all the uploads in flight to share a line of 1 MB/s.
const REQUEST_TIME: &str = "3min";
/// Outlasts an outage of 15 seconds. A writer's lease lapses soon after, and a mistyped endpoint shouldn't hang.
const RETRIES: RetryConfig = RetryConfig {
    backoff: BackoffConfig {
        init_backoff: Duration::from_secs(1),
        max_backoff: Duration::from_millis(1500),
        base: 2.0,
    },
    max_retries: 15,
    retry_timeout: Duration::from_secs(280),
};
/// An object is read in ranges, so that no request outlasts its time limit and a retry repeats little.
const RANGE_BYTES: u64 = 16 << 20;
/// These threads only move bytes.
const IO_THREADS: usize = 2;

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    Builder::new_multi_thread().worker_threads(IO_THREADS).enable_all().build().expect("threads can be started")
});

/// What follows the scheme of an S3 URL. Hadoop and Spark write `s3a://`.
pub fn after_scheme(url: &str) -> Option<&str> {
    let (scheme, rest) = url.split_once("://")?;
    ["s3", "s3a"].iter().any(|known| scheme.eq_ignore_ascii_case(known)).then_some(rest)
}

/// Credentials, region and endpoint come from the `AWS_*` variables.
pub fn connect(bucket: &str) -> object_store::Result<Arc<dyn ObjectStore>> {
    let mut builder = AmazonS3Builder::from_env();
    if std::env::var_os("AWS_TIMEOUT").is_none() {
        builder = builder.with_config(AmazonS3ConfigKey::Client(ClientConfigKey::Timeout), REQUEST_TIME);
    }
    let builder = builder.with_bucket_name(bucket).with_retry(RETRIES).with_http_connector(Connector);
    Ok(Arc::new(builder.build()?))
}

/// Whether the store failed, and not the content that was being read from it.
pub fn is_bucket_error(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|inner| inner.is::<object_store::Error>())
}

pub fn block_on<F: Future>(future: F) -> F::Output {
    RUNTIME.block_on(future)
}

/// Fails if the object is no longer the version that `meta` describes.
pub async fn get_range(
    store: Arc<dyn ObjectStore>,
    meta: ObjectMeta,
    range: Range<u64>,
) -> object_store::Result<Bytes> {
    let options = GetOptions::new().with_range(Some(range)).with_if_match(meta.e_tag);
    store.get_opts(&meta.location, options).await?.bytes().await
}

/// Reads one version of an object, with the next range always on its way.
pub struct BucketReader {
    store: Arc<dyn ObjectStore>,
    meta: ObjectMeta,
    position: u64,
    /// The bytes from `position` on.
    at_hand: Bytes,
    /// The range after those.
    coming: Option<JoinHandle<object_store::Result<Bytes>>>,
}

impl BucketReader {
    pub fn new(store: Arc<dyn ObjectStore>, meta: ObjectMeta) -> Self {
        Self { store, meta, position: 0, at_hand: Bytes::new(), coming: None }
    }

    fn request(&self, start: u64) -> Option<JoinHandle<object_store::Result<Bytes>>> {
        let range = start..self.meta.size.min(start + RANGE_BYTES);
        (!range.is_empty()).then(|| RUNTIME.spawn(get_range(self.store.clone(), self.meta.clone(), range)))
    }
}

impl Read for BucketReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.at_hand.is_empty()
            && let Some(request) = self.coming.take().or_else(|| self.request(self.position))
        {
            self.at_hand = block_on(request)?.map_err(io::Error::other)?;
            self.coming = self.request(self.position + self.at_hand.len() as u64);
        }
        let length = buffer.len().min(self.at_hand.len());
        self.at_hand.copy_to_slice(&mut buffer[..length]);
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for BucketReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let target = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => self.meta.size.checked_add_signed(offset),
        };
        let target = target.ok_or(io::ErrorKind::InvalidInput)?.min(self.meta.size);
        match target.checked_sub(self.position).filter(|ahead| *ahead <= self.at_hand.len() as u64) {
            Some(ahead) => self.at_hand.advance(ahead as usize),
            None => {
                self.at_hand.clear();
                self.coming.take().inspect(|request| request.abort());
            }
        }
        self.position = target;
        Ok(target)
    }
}
