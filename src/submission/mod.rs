//! The envelope: a filing's header and its documents.

use std::borrow::Cow;

use bytes::Bytes;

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

pub struct Document<'a> {
    pub sequence: u32,
    pub r#type: Option<String>,
    pub file_name: Option<String>,
    pub description: Option<String>,
    /// Its text as stored, without the `<XBRL>`, `<XML>` or `<PDF>` wrapper.
    pub stored: &'a [u8],
    /// Where `stored` lies in the submission, or in its own file.
    pub span: Span,
}

/// A document's text with transport damage undone.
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
        Header::default()
    }

    pub fn submission(&self) -> Submission<'_> {
        Submission { header: self.header(), documents: Vec::new(), content_hash: 0, problems: Vec::new() }
    }
}

impl<'a> Document<'a> {
    pub fn body(&self) -> Body<'a> {
        let mut offsets = OffsetMap::default();
        offsets.mark(0, self.span.start as usize);
        Body { bytes: self.stored.into(), offsets }
    }
}
