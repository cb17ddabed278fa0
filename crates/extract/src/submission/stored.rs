//! A filing's bytes, and the submission that they are split into.

use bytes::Bytes;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::header::Header;
use super::path::{self, file_name, without_compression};
use super::{Document, envelope, files};
use crate::rows::{Problem, Stage};

/// A filing's bytes as they are kept, uncompressed.
#[derive(Clone, Debug)]
pub struct Stored {
    /// The source's path or URL.
    pub source: String,
    /// Its name within the source.
    pub member: Option<String>,
    pub form: StoredAs,
}

#[derive(Clone, Debug)]
pub enum StoredAs {
    /// A complete submission, or a lone report.
    One(Bytes),
    /// One filing's separate files, by name. Some may be lacking if their archive or folder could not be read in full.
    Files { files: Vec<(String, Bytes)>, may_lack_some: bool },
}

pub struct Submission<'a> {
    pub header: Header,
    /// Sequence numbers are unique.
    pub documents: Vec<Document<'a>>,
    pub content_hash: u128,
    pub problems: Vec<Problem>,
}

impl Stored {
    /// The bytes it holds.
    pub fn size(&self) -> usize {
        match &self.form {
            StoredAs::One(bytes) => bytes.len(),
            StoredAs::Files { files, .. } => files.iter().map(|(_, bytes)| bytes.len()).sum(),
        }
    }

    /// For filters. Of a complete submission, it reads no further than the header.
    pub fn header(&self) -> Header {
        match self.envelope() {
            Some(bytes) => self.identified(envelope::header(bytes)),
            None => self.identified(files::assemble(&self.files(), &mut Vec::new()).0),
        }
    }

    pub fn submission(&self) -> Submission<'_> {
        let mut problems = Vec::new();
        let (header, documents) = match self.envelope() {
            Some(bytes) => (envelope::header(bytes), envelope::documents(bytes, &mut problems)),
            None => files::assemble(&self.files(), &mut problems),
        };
        if matches!(self.form, StoredAs::Files { may_lack_some: true, .. }) {
            let message = "some of the filing's files may be among what could not be read: get it again";
            problems.push(Problem::error(Stage::Submission, "files_missing", message));
        }
        Submission { header: self.identified(header), documents, content_hash: self.content_hash(), problems }
    }

    fn envelope(&self) -> Option<&[u8]> {
        match &self.form {
            StoredAs::One(bytes) if envelope::is_envelope(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// In order of name, however they were packed.
    fn files(&self) -> Vec<(&str, &[u8])> {
        let mut files = match &self.form {
            StoredAs::One(bytes) => vec![(file_name(self.member.as_ref().unwrap_or(&self.source)), &bytes[..])],
            StoredAs::Files { files, .. } => files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])).collect(),
        };
        files.iter_mut().for_each(|(name, _)| *name = without_compression(name));
        files.sort_by_key(|(name, _)| *name);
        files
    }

    fn content_hash(&self) -> u128 {
        if let StoredAs::One(bytes) = &self.form {
            return xxh3_128(bytes);
        }
        let mut hasher = Xxh3::new();
        self.files().iter().for_each(|(_, bytes)| hasher.update(bytes));
        hasher.digest128()
    }

    /// Takes what the header lacks from the path, and failing that makes up an accession from the content.
    fn identified(&self, mut header: Header) -> Header {
        if header.key.accession.is_empty() || header.key.cik.is_none() {
            let path = self.member.iter().fold(self.source.clone(), |source, member| source + "/" + member);
            header.key.cik = header.key.cik.or_else(|| path::cik(&path));
            if header.key.accession.is_empty() {
                let synthetic = || format!("unknown-{:016x}", self.content_hash() >> 64);
                header.key.accession = path::accession(&path).unwrap_or_else(synthetic);
            }
        }
        header
    }
}
