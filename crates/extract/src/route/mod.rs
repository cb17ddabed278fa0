//! Decides each document's format from its content.

mod density;
mod sniff;
#[cfg(test)]
mod tests;

pub use density::tag_density;

use crate::rows::Format;
use crate::submission::{Document, has_ending};

/// The files that the SEC's renderer adds to a filing, by whole name and by ending.
const GENERATED_NAMES: [&str; 7] = [
    "FilingSummary.xml",
    "MetaLinks.json",
    "Financial_Report.xlsx",
    "Financial_Report.xls",
    "defnref.xml",
    "Show.js",
    "report.css",
];
const GENERATED_ENDINGS: [&str; 2] = ["_htm.xml", "-xbrl.zip"];
/// The types that EDGAR gives those files.
const GENERATED_TYPES: [&str; 5] = ["XML", "EXCEL", "ZIP", "JSON", "GRAPHIC"];

pub fn format(document: &Document) -> Format {
    if is_generated(document) { Format::Generated } else { sniff::format(document) }
}

/// A filer may give its own documents any name and description, but not the renderer's types.
fn is_generated(document: &Document) -> bool {
    document.r#type.as_deref().is_none_or(|r#type| GENERATED_TYPES.contains(&r#type))
        && (document.description.as_deref() == Some("IDEA: XBRL DOCUMENT")
            || document.file_name.as_deref().is_some_and(is_generated_name))
}

fn is_generated_name(name: &str) -> bool {
    let report = name.strip_prefix(['R', 'r']).and_then(|rest| rest.rsplit_once('.'));
    (report.is_some_and(|(number, _)| number.parse::<u32>().is_ok()) && has_ending(name, &[".htm", ".xml"]))
        || GENERATED_NAMES.iter().any(|generated| generated.eq_ignore_ascii_case(name))
        || has_ending(name, &GENERATED_ENDINGS)
}

/// Why no extractor reads documents of this format; `None` if one does.
pub fn reason_to_skip(format: Format) -> Option<&'static str> {
    match format {
        Format::InlineXbrl | Format::Html | Format::Text | Format::XbrlInstance | Format::Linkbase => None,
        Format::Xml => Some("XML forms are not extracted"),
        Format::IndexPage => Some("it only lists the filing's documents"),
        Format::Generated => Some("the SEC generated it from the filing's own documents"),
        Format::Binary => Some("it is an image, a PDF or another binary file"),
        Format::Unknown => Some("it is empty, or in no format that reports are filed in"),
    }
}
