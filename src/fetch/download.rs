//! One file's download. It resumes where it broke off, is verified, and gets its name only when it is whole.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use reqwest::StatusCode;
use reqwest::blocking::Response;
use reqwest::header::{
    ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_RANGE, ETAG, HeaderMap, HeaderValue, IF_RANGE, LAST_MODIFIED, RANGE,
};
use xxhash_rust::xxh3::Xxh3;

use super::client::{Client, Miss, meaning_of_page};
use crate::source::Decompressor;

/// Large enough that writing a download takes few system calls.
const BUFFER: usize = 256 << 10;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Checks a file's content, which it gets uncompressed.
pub type Verify<'a> = &'a dyn Fn(&mut dyn Read) -> Result<()>;

/// The fault of a file that is still worth keeping, if the server has no better one.
#[derive(Debug, thiserror::Error)]
#[error("only its start can be read: {0}")]
pub struct PartlyReadable(pub io::Error);

/// An unfinished download. Its files are hidden, so no run takes them for input.
struct Partial {
    file: File,
    path: PathBuf,
    /// Holds the server's name for the version that is being downloaded.
    version_path: PathBuf,
    /// A hash of the last download that failed its check.
    rejected: Option<u64>,
}

impl Client {
    /// `false` means that the server has no such file.
    pub(super) fn download(&self, url: &str, target: &Path, verify: Verify) -> Result<bool> {
        let mut partial = Partial::lock(target).with_context(|| format!("cannot write {}", target.display()))?;
        let found = if target.exists() {
            Ok(true)
        } else {
            self.persist(|| {
                partial.receive(self, url, target)?;
                partial.publish(target, verify)
            })
        };
        partial.tidy();
        found.with_context(|| format!("cannot download {url}"))
    }

    /// Whether the server now has another file than the damaged one that was kept. It costs no download.
    pub(super) fn has_replaced(&self, url: &str, target: &Path) -> Result<bool> {
        let (length, version) = (fs::metadata(target)?.len(), fs::read(damage_note(target))?);
        let mut is_same = true;
        let asked = self.persist(|| {
            let response = self.request(url, resuming(length, &version).unwrap_or_default())?;
            is_same = response.status() == StatusCode::RANGE_NOT_SATISFIABLE
                || response.content_length() == Some(length) && version_of(&response) == version;
            Ok(())
        });
        asked.map(|_| !is_same).with_context(|| format!("cannot download {url}"))
    }
}

/// Lies beside a file that was kept although it is damaged, and holds the server's name for its version.
pub fn damage_note(target: &Path) -> PathBuf {
    beside(target, "damaged")
}

fn beside(target: &Path, ending: &str) -> PathBuf {
    target.with_file_name(format!(".{}.{ending}", target.file_name().unwrap_or_default().display()))
}

/// The headers that ask for the rest of a version of a file.
fn resuming(held: u64, version: &[u8]) -> Option<HeaderMap> {
    let version = HeaderValue::from_bytes(version).ok().filter(|version| held > 0 && !version.is_empty())?;
    Some(HeaderMap::from_iter([(IF_RANGE, version), (RANGE, format!("bytes={held}-").try_into().ok()?)]))
}

fn version_of(response: &Response) -> &[u8] {
    let version = [ETAG, LAST_MODIFIED].iter().find_map(|name| response.headers().get(name));
    version.map_or(&[], HeaderValue::as_bytes)
}

fn is_named_gz(target: &Path) -> bool {
    target.extension().is_some_and(|extension| extension == "gz")
}

impl Partial {
    /// Waits for any other process that is downloading the same file.
    fn lock(target: &Path) -> io::Result<Self> {
        let [path, version_path] = ["part", "version"].map(|ending| beside(target, ending));
        fs::create_dir_all(target.parent().unwrap_or(Path::new(".")))?;
        loop {
            let file = File::options().read(true).append(true).create(true).open(&path)?;
            file.lock()?;
            // The process that held the lock may have published or removed the file.
            if path.exists() {
                return Ok(Self { file, path, version_path, rejected: None });
            }
        }
    }

    fn receive(&mut self, client: &Client, url: &str, target: &Path) -> Result<(), Miss> {
        let held = self.file.metadata()?.len();
        let mut headers = resuming(held, &fs::read(&self.version_path).unwrap_or_default()).unwrap_or_default();
        // What is compressed on the way can't be resumed, so after a break the file is asked for as it is.
        let asks_for_gzip = held == 0 && !is_named_gz(target);
        headers.extend(asks_for_gzip.then(|| (ACCEPT_ENCODING, HeaderValue::from_static("gzip"))));
        let mut response = client.request(url, headers)?;
        let continues = |range: &HeaderValue| range.as_bytes().starts_with(format!("bytes {held}-").as_bytes());
        match response.status() {
            // Nothing is left to send: the last run ended just before it could verify the file.
            StatusCode::RANGE_NOT_SATISFIABLE => return Ok(()),
            StatusCode::PARTIAL_CONTENT if response.headers().get(CONTENT_RANGE).is_some_and(continues) => {}
            StatusCode::PARTIAL_CONTENT => return Err(self.discard(anyhow!("the server sent another range"))),
            _ => {
                self.file.set_len(0)?;
                let is_encoded = asks_for_gzip && response.headers().contains_key(CONTENT_ENCODING);
                fs::write(&self.version_path, if is_encoded { &[] } else { version_of(&response) })?;
            }
        }
        self.append(client, &mut response)
    }

    fn append(&mut self, client: &Client, response: &mut Response) -> Result<(), Miss> {
        let (mut buffer, mut has_advanced) = (vec![0; BUFFER], false);
        loop {
            client.check_not_stopped()?;
            match response.read(&mut buffer) {
                Ok(0) => return Ok(()),
                Ok(length) => self.file.write_all(&buffer[..length])?,
                Err(_) if has_advanced => return Err(Miss::Interrupted),
                Err(error) => return Err(Miss::Passing(anyhow!(error).context("the connection broke"))),
            }
            has_advanced = response.status() == StatusCode::PARTIAL_CONTENT;
        }
    }

    fn publish(&mut self, target: &Path, verify: Verify) -> Result<(), Miss> {
        match verify(&mut uncompressed(&self.path)?) {
            Ok(()) => drop(fs::remove_file(damage_note(target))),
            Err(error) => self.keep_damaged(error, target)?,
        }
        if !is_named_gz(target) && is_gzip(&self.path)? {
            let bytes = read_all(&mut uncompressed(&self.path)?)?;
            self.file.set_len(0)?;
            fs::write(&self.version_path, "")?;
            self.file.write_all(&bytes)?;
        }
        self.file.sync_all()?;
        Ok(fs::rename(&self.path, target)?)
    }

    /// Succeeds if the file is to be kept. The same bytes twice show that the damage is the server's, and will last.
    fn keep_damaged(&mut self, error: anyhow::Error, target: &Path) -> Result<(), Miss> {
        self.file.rewind()?;
        let meaning = meaning_of_page(&self.file);
        let mut hash = Xxh3::new();
        self.file.rewind()?;
        let mut content = BufReader::with_capacity(BUFFER, &self.file);
        while let length @ 1.. = content.fill_buf().inspect(|bytes| hash.update(bytes))?.len() {
            content.consume(length);
        }
        let is_repeat = self.rejected.replace(hash.digest()) == Some(hash.digest());
        if is_repeat && error.is::<PartlyReadable>() {
            return Ok(fs::copy(&self.version_path, damage_note(target)).map(drop)?);
        }
        Err(match (self.discard(error.context("what arrived is damaged")), meaning) {
            (_, Some(meaning)) => meaning,
            (Miss::Passing(error), None) if is_repeat => Miss::Lasting(error),
            (fault, None) => fault,
        })
    }

    fn discard(&mut self, error: anyhow::Error) -> Miss {
        self.file.set_len(0).map_or_else(Miss::from, |()| Miss::Passing(error))
    }

    /// Leaves only what a later run can resume. A leftover does no harm, so faults are ignored.
    fn tidy(self) {
        if !fs::metadata(&self.path).is_ok_and(|metadata| metadata.len() > 0) {
            let _ = (fs::remove_file(&self.version_path), fs::remove_file(&self.path));
        }
    }
}

/// A file's content, whether or not the server gzipped it.
pub fn uncompressed(path: &Path) -> io::Result<Box<dyn Read>> {
    let file = BufReader::with_capacity(BUFFER, File::open(path)?);
    Ok(if is_gzip(path)? { Box::new(Decompressor::gzip(file)) } else { Box::new(file) })
}

fn is_gzip(path: &Path) -> io::Result<bool> {
    let mut head = Vec::new();
    File::open(path)?.take(GZIP_MAGIC.len() as u64).read_to_end(&mut head)?;
    Ok(head == GZIP_MAGIC)
}

pub fn read_all(content: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    content.take(crate::source::LARGEST_SUBMISSION).read_to_end(&mut bytes)?;
    Ok(bytes)
}
