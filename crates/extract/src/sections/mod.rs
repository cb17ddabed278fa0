//! Section trees and Items. [`outline`] lists the steps for one document.

mod chapters;
mod headings;
mod item_rows;
mod items;
mod levels;
mod node_topics;
mod outline;
mod passages;
pub mod registry;
pub mod topics;
mod tree;

use chrono::Datelike;
use compact_str::ToCompactString;

use self::items::candidates::Report;
use self::outline::Outline;
use self::registry::ItemList;
use self::topics::Genre;
use crate::context::Context;
use crate::rows::{Item, Problem, Section};
use crate::submission::{Exhibit, Form};

/// The exhibits that Items point to, the likeliest first.
const INCORPORATED: [Exhibit; 3] = [Exhibit::ANNUAL_REPORT, Exhibit::FOREIGN_ADDITIONAL, Exhibit::ADDITIONAL];

#[derive(Default)]
pub struct Sections {
    pub sections: Vec<Section>,
    pub items: Vec<Item>,
}

/// The tree of every HTML and plain-text document. Without `with_text`, the nodes are the same but hold no text,
/// topic or page, and there are no Items.
pub fn read(context: &Context, with_text: bool, problems: &mut Vec<Problem>) -> Sections {
    let header = context.header;
    let year = header.key.filed.or(header.period).map(|date| date.year());
    let grids = if with_text { context.outlines() } else { &[] };
    let mut outlines = Vec::new();
    for (at, pages) in context.pages().iter().enumerate().filter(|(_, pages)| !pages.passages.is_empty()) {
        // A first document with no type is the filing's main one.
        let r#type = &pages.document.r#type;
        let form = if at == 0 && r#type.is_empty() { header.form() } else { Form::of(r#type) };
        let genre = Genre::of(r#type, header.key.form.as_deref().unwrap_or_default());
        outlines.push(Outline::of(pages, ItemList::of(form.family).map(|form| Report { form, year }), genre, grids));
    }
    let mut read = Sections::default();
    let of_type = |exhibit| outlines.iter().filter(move |it| it.passages.pages.document.exhibit() == Some(exhibit));
    let exhibits: Vec<&Outline> = INCORPORATED.into_iter().flat_map(of_type).collect();
    let items_of = |outline: &Outline| {
        let Some(report) = outline.report.as_ref().filter(|_| with_text) else { return Vec::new() };
        let items = item_rows::of(outline, report, &exhibits);
        problems.extend(item_rows::warnings(outline, report, header, &items));
        items
    };
    let items: Vec<Vec<Item>> = outlines.iter().map(items_of).collect();
    read.sections.reserve_exact(outlines.iter().map(|outline| outline.tree.sections.len()).sum());
    for (mut outline, items) in outlines.into_iter().zip(items) {
        if with_text {
            node_topics::assign(&mut outline, &items);
            number_pages(&mut outline);
        }
        read.items.extend(items);
        read.sections.extend(outline.into_sections(with_text));
    }
    read
}

/// Gives each node the printed number of the page that it starts on.
fn number_pages(outline: &mut Outline) {
    let mut nodes = outline.tree.sections.iter_mut().zip(&outline.tree.passages).peekable();
    for page in outline.passages.pages.printed() {
        let number = page.number.map(|number| number.to_compact_string());
        while let Some((node, _)) = nodes.next_if(|(_, passages)| passages.start < page.passages.end) {
            node.page.clone_from(&number);
        }
    }
}
