//! Decides each document's format from its content.

use crate::document::Content;
use crate::rows::Format;
use crate::submission::Document;

pub fn format(_document: &Document) -> Format {
    Format::Unknown
}

/// Why no extractor reads documents of this format; `None` if one does.
pub fn reason_to_skip(_format: Format) -> Option<&'static str> {
    None
}

pub fn tag_density(_content: &Content) -> Option<f64> {
    None
}
