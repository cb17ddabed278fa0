//! One file's download. It resumes where it broke off, is verified, and gets its name only when it is whole.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use reqwest::StatusCode;
use reqwest::blocking::Response;
use reqwest::header::{CONTENT_RANGE, ETAG, HeaderMap, HeaderValue, IF_RANGE, LAST_MODIFIED, RANGE};

use super::client::{Client, Miss, meaning_of_page};
use crate::source::Decompressor;

/// Large enough that writing a download takes few system calls.
const BUFFER: usize = 256 << 10;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Checks a file's content, which it gets uncompressed.
pub type Verify<'a> = &'a dyn Fn(&mut dyn Read) -> Result<()>;

/// An unfinished download. Its files are hidden, so no run takes them for input.
struct Partial {
    file: File,
    path: PathBuf,
    /// Holds the server's name for the version that is being downloaded.
    version_path: PathBuf,
}

impl Client {
    /// `false` means that the server has no such file.
    pub(super) fn download(&self, url: &str, target: &Path, verify: Verify) -> Result<bool> {
        let mut partial = Partial::lock(target).with_context(|| format!("cannot write {}", target.display()))?;
        let found = if target.exists() {
            Ok(true)
        } else {
            self.persist(|| {
                partial.receive(self, url)?;
                partial.publish(target, verify)
            })
        };
        partial.tidy();
        found.with_context(|| format!("cannot download {url}"))
    }
}

impl Partial {
    /// Waits for any other process that is downloading the same file.
    fn lock(target: &Path) -> io::Result<Self> {
        let name = target.file_name().unwrap_or_default().display();
        let [path, version_path] = ["part", "version"].map(|end| target.with_file_name(format!(".{name}.{end}")));
        fs::create_dir_all(target.parent().unwrap_or(Path::new(".")))?;
        loop {
            let file = File::options().read(true).append(true).create(true).open(&path)?;
            file.lock()?;
            // The process that held the lock may have published or removed the file.
            if path.exists() {
                return Ok(Self { file, path, version_path });
            }
        }
    }

    fn receive(&mut self, client: &Client, url: &str) -> Result<(), Miss> {
        let held = self.file.metadata()?.len();
        let version = fs::read(&self.version_path).ok().and_then(|version| HeaderValue::from_bytes(&version).ok());
        let mut headers = HeaderMap::new();
        if let Some(version) = version.filter(|version| held > 0 && !version.is_empty()) {
            headers.insert(IF_RANGE, version);
            headers.extend(HeaderValue::try_from(format!("bytes={held}-")).map(|range| (RANGE, range)));
        }
        let mut response = client.request(url, headers)?;
        let continues = |range: &HeaderValue| range.as_bytes().starts_with(format!("bytes {held}-").as_bytes());
        match response.status() {
            // Nothing is left to send: the last run ended just before it could verify the file.
            StatusCode::RANGE_NOT_SATISFIABLE => return Ok(()),
            StatusCode::PARTIAL_CONTENT if response.headers().get(CONTENT_RANGE).is_some_and(continues) => {}
            StatusCode::PARTIAL_CONTENT => return Err(self.discard(anyhow!("the server sent another range"))),
            _ => {
                self.file.set_len(0)?;
                let version = [ETAG, LAST_MODIFIED].iter().find_map(|name| response.headers().get(name));
                fs::write(&self.version_path, version.map_or(&[][..], HeaderValue::as_bytes))?;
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
        if let Err(error) = verify(&mut uncompressed(&self.path)?) {
            self.file.rewind()?;
            let meaning = meaning_of_page(&self.file);
            let fault = self.discard(error.context("what arrived is damaged"));
            return Err(meaning.unwrap_or(fault));
        }
        if target.extension().is_none_or(|extension| extension != "gz") && is_gzip(&self.path)? {
            let bytes = read_all(&mut uncompressed(&self.path)?)?;
            self.file.set_len(0)?;
            fs::write(&self.version_path, "")?;
            self.file.write_all(&bytes)?;
        }
        self.file.sync_all()?;
        Ok(fs::rename(&self.path, target)?)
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
