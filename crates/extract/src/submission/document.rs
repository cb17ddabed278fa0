//! One document of a submission, as stored.

use std::borrow::Cow;

use super::repair::{self, Body};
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

impl<'a> Document<'a> {
    /// A file that is one document.
    pub(super) fn whole(name: &str, bytes: &'a [u8]) -> Self {
        let stored = bytes.strip_prefix(tags::BYTE_ORDER_MARK).unwrap_or(bytes);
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
