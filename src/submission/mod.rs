//! The envelope: a filing's header and its documents.

mod envelope;
mod fields;
mod header;
mod path;
mod repair;

use std::borrow::Cow;

use bytes::Bytes;
use xxhash_rust::xxh3::xxh3_128;

pub use envelope::{PEM_PREAMBLE, PEM_START, is_envelope, without_preamble};
pub use path::accession_in;

use crate::rows::{Date, Key, Party, Problem, Timestamp};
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
    /// One filing's separate files, by name.
    Files(Vec<(String, Bytes)>),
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
    #[default]
    Absent,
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
            StoredAs::Files(files) => files.iter().map(|(_, bytes)| bytes.len()).sum(),
        }
    }

    /// Reads no further than the header, for filters.
    pub fn header(&self) -> Header {
        let StoredAs::One(bytes) = &self.form else { unimplemented!() };
        envelope::header(bytes)
    }

    pub fn submission(&self) -> Submission<'_> {
        let StoredAs::One(bytes) = &self.form else { unimplemented!() };
        let mut problems = Vec::new();
        let (header, documents) = (envelope::header(bytes), envelope::documents(bytes, &mut problems));
        Submission { header, documents, content_hash: xxh3_128(bytes), problems }
    }
}

impl<'a> Document<'a> {
    pub fn body(&self) -> Body<'a> {
        repair::repair(self.stored, self.span.start as usize, self.in_pem)
    }

    /// The start of its body, at no cost for the rest.
    pub fn head(&self, length: usize) -> Cow<'a, [u8]> {
        let head = &self.stored[..self.stored.len().min(length)];
        if self.in_pem { repair::repair(head, 0, true).bytes } else { head.into() }
    }
}
