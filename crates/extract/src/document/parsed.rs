//! A document with its content, read by the reader for its format.

use super::content::Content;
use super::{html, text};
use crate::rows::Format;
use crate::span::OffsetMap;
use crate::submission::Exhibit;

/// A document as the extractors see it.
pub struct Parsed<'a> {
    pub sequence: u32,
    /// In capitals; empty when unknown.
    pub r#type: String,
    pub file_name: Option<&'a str>,
    pub format: Format,
    /// Its markup or typed text, repaired and decoded.
    pub source: &'a str,
    /// Empty unless it is HTML or plain text.
    pub content: Content,
}

impl<'a> Parsed<'a> {
    pub fn bytes(&self) -> &'a [u8] {
        self.source.as_bytes()
    }

    pub fn exhibit(&self) -> Option<Exhibit> {
        Exhibit::of(&self.r#type)
    }

    pub fn is_schedule(&self) -> bool {
        self.exhibit() == Some(Exhibit::SCHEDULE)
    }
}

impl Content {
    /// Empty unless the format is HTML or plain text.
    pub fn read(format: Format, bytes: &[u8]) -> Content {
        let mut content = Content::default();
        match format {
            Format::Html | Format::InlineXbrl => content = html::read(bytes),
            Format::Text => text::read(bytes, &OffsetMap::default(), &mut content),
            _ => {}
        }
        content
    }

    /// Only the text and inline tags of HTML, which is all that facts need.
    pub fn read_for_facts(format: Format, bytes: &[u8]) -> Content {
        let is_html = matches!(format, Format::Html | Format::InlineXbrl);
        if is_html { html::read_without_grids(bytes) } else { Content::default() }
    }
}
