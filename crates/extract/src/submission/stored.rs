//! A filing's bytes, and the submission that they are split into.

use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::header::Header;
use super::path::{self, as_filed, file_name};
use super::{Document, StoredFile, envelope, files, holes};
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
    One(StoredFile),
    /// One filing's separate files, by name. Some may be lacking if their archive or folder could not be read in full.
    Files { files: Vec<(String, StoredFile)>, may_lack_some: bool },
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
            StoredAs::One(file) => file.bytes().len(),
            StoredAs::Files { files, .. } => files.iter().map(|(_, file)| file.bytes().len()).sum(),
        }
    }

    /// For filters. Of a complete submission, it reads no further than the header.
    pub fn header(&self) -> Header {
        match self.envelope() {
            Some(file) => self.identified(envelope::header(file.markup())),
            None => self.identified(files::assemble(&self.files(), &mut Vec::new()).0),
        }
    }

    pub fn submission(&self) -> Submission<'_> {
        let mut problems = Vec::new();
        let (header, documents) = match self.envelope() {
            Some(file) => {
                let documents = envelope::documents(file, &mut problems);
                problems.extend(holes::problem("the submission", file.markup(), &documents));
                (envelope::header(file.markup()), documents)
            }
            None => files::assemble(&self.files(), &mut problems),
        };
        if matches!(self.form, StoredAs::Files { may_lack_some: true, .. }) {
            let message = "some of the filing's files may be among what could not be read: get it again";
            problems.push(Problem::error(Stage::Submission, "files_missing", message));
        }
        Submission { header: self.identified(header), documents, content_hash: self.content_hash(), problems }
    }

    fn envelope(&self) -> Option<&StoredFile> {
        match &self.form {
            StoredAs::One(file) if envelope::is_envelope(file.markup()) => Some(file),
            _ => None,
        }
    }

    /// In order of name, however they were packed.
    fn files(&self) -> Vec<(&str, &StoredFile)> {
        let mut files = match &self.form {
            StoredAs::One(file) => vec![(file_name(self.member.as_ref().unwrap_or(&self.source)), file)],
            StoredAs::Files { files, .. } => files.iter().map(|(name, file)| (name.as_str(), file)).collect(),
        };
        files.iter_mut().for_each(|(name, _)| *name = as_filed(name));
        files.sort_by_key(|(name, _)| *name);
        files
    }

    fn content_hash(&self) -> u128 {
        if let StoredAs::One(file) = &self.form {
            return xxh3_128(file.bytes());
        }
        let mut hasher = Xxh3::new();
        self.files().iter().for_each(|(_, file)| hasher.update(file.bytes()));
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
