//! Section trees and Items. [`outline`] lists the steps for one document.

mod candidates;
mod captions;
mod contents;
mod cuts;
mod furniture;
mod headings;
mod index;
mod item_rows;
mod items;
mod label;
mod landmarks;
mod markdown;
mod outline;
mod pages;
mod pointers;
mod registry;
mod style;
mod tree;
mod units;
mod words;

use chrono::Datelike;

use self::candidates::Report;
use self::outline::Outline;
use self::registry::Form;
use crate::document::Parsed;
use crate::rows::{Item, Problem, Section};
use crate::submission::Header;

/// How far into a document its cover names the form, in bytes of text.
const COVER_BYTES: usize = 2000;
/// The types of the exhibits that Items point to, the likeliest first.
const INCORPORATED: [&str; 2] = ["EX-13", "EX-99"];

#[derive(Default)]
pub struct Sections {
    pub sections: Vec<Section>,
    pub items: Vec<Item>,
}

/// The tree of every HTML and plain-text document. Without `with_text`, the nodes are the same but hold no text,
/// and there are no Items.
pub fn read(header: &Header, documents: &[Parsed], with_text: bool, problems: &mut Vec<Problem>) -> Sections {
    let year = header.key.filed.or(header.period).map(|date| date.year());
    let readable = documents.iter().enumerate().filter(|(_, document)| !document.content.blocks.is_empty());
    let outline =
        |(at, document)| Outline::of(document, form_of(header, document, at == 0).map(|form| Report { form, year }));
    let outlines: Vec<Outline> = readable.map(outline).collect();
    let mut read = Sections::default();
    let of_type = |prefix| outlines.iter().filter(move |outline| outline.document.r#type.starts_with(prefix));
    let exhibits: Vec<&Outline> = INCORPORATED.into_iter().flat_map(of_type).collect();
    for outline in outlines.iter().filter(|_| with_text) {
        if let Some(report) = &outline.report {
            let items = item_rows::of(outline, report, &exhibits);
            problems.extend(item_rows::warnings(outline, report, header, &items));
            read.items.extend(items);
        }
    }
    read.sections.reserve_exact(outlines.iter().map(|outline| outline.tree.sections.len()).sum());
    outlines.into_iter().for_each(|outline| read.sections.extend(outline.into_sections(with_text)));
    read
}

/// The form whose Items a document has: from its type, or for a first document from the header or its own cover.
fn form_of(header: &Header, document: &Parsed, is_first: bool) -> Option<&'static Form> {
    match (document.r#type.as_str(), &header.key.form) {
        ("", _) if !is_first => None,
        ("", Some(form)) => Form::named(form),
        ("", None) => {
            let cover = &document.content.text[..document.content.text.floor_char_boundary(COVER_BYTES)];
            let named = |line: &str| Form::named(words::after(line.trim_start(), "form")?.split_whitespace().next()?);
            cover.split(['\n', '\t']).find_map(named)
        }
        (name, _) => Form::named(name),
    }
}
