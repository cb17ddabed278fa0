//! The envelope: a filing's header and its documents.

mod cover;
mod envelope;
mod fields;
mod files;
mod form;
mod header;
mod listing;
mod path;
mod repair;
mod tags;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use bytes::Bytes;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

pub use envelope::{
    PEM_PREAMBLE, PEM_START, has_capital_tags, has_document, is_complete_submission, is_envelope, without_preamble,
};
pub use files::is_report;
pub use form::{Exhibit, Family, Form};
pub use listing::{Listing, is_metadata};
pub use path::{accession_in, file_name, has_ending, without_compression};
pub use tags::find_accession;

use crate::rows::{Date, Key, Party, Problem, Stage, Timestamp};
use crate::span::{OffsetMap, Span};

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

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header {
    /// The accession is a stand-in where none is known.
    pub key: Key,
    pub company: Option<String>,
    pub sic: Option<i32>,
    pub period: Option<Date>,
    /// `MMDD`.
    pub fiscal_year_end: Option<String>,
    pub accepted: Option<Timestamp>,
    pub items: Vec<String>,
    pub parties: Vec<Party>,
    /// `NAME=value` for each field that has no place above.
    pub other_fields: Vec<String>,
    pub action: Action,
    pub dialect: Dialect,
}

impl Header {
    pub fn form(&self) -> Form {
        Form::of(self.key.form.as_deref().unwrap_or_default())
    }

    /// Whether it is a current report that lists the Item for results of operations.
    pub fn announces_results(&self) -> bool {
        self.lists_item(form::RESULTS_ITEMS)
    }

    pub fn announces_acquisition(&self) -> bool {
        self.lists_item(form::ACQUISITION_ITEMS)
    }

    fn lists_item(&self, numbers: [&str; 2]) -> bool {
        self.form().is_current() && self.items.iter().any(|item| numbers.contains(&item.as_str()))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Action {
    #[default]
    File,
    Correct(Option<Timestamp>),
    Delete(Option<Timestamp>),
}

/// How the header is written, from the most to the least preferred copy of a filing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialect {
    /// `.txt`
    Indented,
    /// `.nc`
    Tagged,
    /// No envelope: separate files, or a lone report.
    #[default]
    Absent,
    /// A bare header or an index page, without the documents.
    HeaderOnly,
}

pub struct Submission<'a> {
    pub header: Header,
    /// Sequence numbers are unique.
    pub documents: Vec<Document<'a>>,
    pub content_hash: u128,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug, Default)]
pub struct Document<'a> {
    pub sequence: u32,
    pub r#type: Option<String>,
    pub file_name: Option<String>,
    pub description: Option<String>,
    /// Its text as stored, without the `<XBRL>`, `<XML>` or `<PDF>` wrapper.
    pub stored: &'a [u8],
    /// Where `stored` lies in the submission, or in its own file.
    pub span: Span,
    pub wrapper: Option<Wrapper>,
    /// Whether it came in a PEM message, whose transport escaped dashes and cut long lines.
    pub in_pem: bool,
}

/// The tag that EDGAR puts around some documents' text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrapper {
    Xbrl,
    Xml,
    Other,
}

/// A document's text with transport damage undone, and a line feed for every line end.
pub struct Body<'a> {
    pub bytes: Cow<'a, [u8]>,
    /// From `bytes` to the submission as stored.
    pub offsets: OffsetMap,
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
            StoredAs::One(bytes) if is_envelope(bytes) => Some(bytes),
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

    /// Takes what the header lacks from the path, and failing that makes a stand-in for the accession.
    fn identified(&self, mut header: Header) -> Header {
        if header.key.accession.is_empty() || header.key.cik.is_none() {
            let path = self.member.iter().fold(self.source.clone(), |source, member| source + "/" + member);
            header.key.cik = header.key.cik.or_else(|| path::cik(&path));
            if header.key.accession.is_empty() {
                let stand_in = || format!("unknown-{:016x}", self.content_hash() >> 64);
                header.key.accession = path::accession(&path).unwrap_or_else(stand_in);
            }
        }
        header
    }
}

impl<'a> Document<'a> {
    /// A file that is one document.
    fn whole(name: &str, bytes: &'a [u8]) -> Self {
        let stored = bytes.strip_prefix(envelope::BYTE_ORDER_MARK).unwrap_or(bytes);
        let span = Span::new(bytes.len() - stored.len(), bytes.len());
        Self { file_name: Some(name.into()), stored, span, ..Self::default() }
    }

    pub fn body(&self) -> Body<'a> {
        repair::repair(self.stored, self.span.start as usize, self.in_pem)
    }

    /// The start of its body, at no cost for the rest.
    pub fn head(&self, length: usize) -> Cow<'a, [u8]> {
        let head = &self.stored[..self.stored.len().min(length)];
        if self.in_pem { repair::repair(head, 0, true).bytes } else { head.into() }
    }
}
