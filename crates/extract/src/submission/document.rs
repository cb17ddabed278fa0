//! One document of a submission, as stored.

use std::borrow::Cow;
use std::sync::Arc;

use super::encoding::StoredFile;
use super::repair::{self, Body, Transport};
use super::tags;
use crate::span::Span;

#[derive(Clone, Debug, Default)]
pub struct Document<'a> {
    pub sequence: u32,
    pub r#type: Option<String>,
    pub file_name: Option<String>,
    pub description: Option<String>,
    /// Its text as stored, without the `<XBRL>`, `<XML>` or `<PDF>` wrapper.
    pub stored: &'a [u8],
    /// Where `stored` lies in the markup of the submission, or of its own file. Rows give [`Self::stored_span`].
    pub span: Span,
    pub wrapper: Option<Wrapper>,
    pub transport: Arc<Transport<'a>>,
}

/// The tag that EDGAR puts around some documents' text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrapper {
    Xbrl,
    Xml,
    Other,
}

impl<'a> Document<'a> {
    /// A file that is one document.
    pub(super) fn whole(name: &str, bytes: &'a [u8]) -> Self {
        let stored = bytes.strip_prefix(tags::BYTE_ORDER_MARK).unwrap_or(bytes);
        let span = Span::new(bytes.len() - stored.len(), bytes.len());
        Self { file_name: Some(name.into()), stored, span, ..Self::default() }
    }

    pub(super) fn of_file(name: &str, file: &'a StoredFile) -> Self {
        Self { transport: Transport::of_document(file).into(), ..Self::whole(name, file.markup()) }
    }

    pub fn stored_span(&self) -> Span {
        self.transport.recoding.map_or(self.span, |recoding| recoding.span(self.span))
    }

    pub fn body(&self) -> Body<'a> {
        repair::body(self.stored, self.span.start as usize, &self.transport)
    }

    /// The start of its body, at no cost for the rest.
    pub fn head(&self, length: usize) -> Cow<'a, [u8]> {
        let head = &self.stored[..self.stored.len().min(length)];
        if self.transport.in_pem { repair::repair(head, 0, &self.transport).0 } else { head.into() }
    }
}
