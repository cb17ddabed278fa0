//! The rows of `items`, and warnings about the Items that a report lacks.

mod pointers;

use rustc_hash::FxHashSet;

use self::pointers::Pointer;
use super::items::candidates::{Report, Slot, confidence};
use super::items::cross_reference::Mapped;
use super::outline::Outline;
use super::registry::{Entry, part_name};
use crate::english::label::Number;
use crate::english::lines::one_line;
use crate::rows::{CompactString, Item, Problem, SectionKind, Stage};
use crate::submission::{Form, Header};

pub fn of(outline: &Outline, report: &Report, exhibits: &[&Outline]) -> Vec<Item> {
    let mut rows = Vec::from_iter(cover(outline));
    // An Item with a heading of its own is left out of a combined heading that also names it.
    let rank = |slot: &Slot| report.rank_of(slot);
    let mut taken: FxHashSet<_> = outline.headings.iter().map(|heading| rank(&heading.slots[0])).collect();
    for (heading, &node) in outline.headings.iter().zip(&outline.tree.items) {
        let passages = &outline.tree.passages[node];
        for (index, slot) in heading.slots.iter().enumerate() {
            if index == 0 || taken.insert(rank(slot)) {
                let row = Item { confidence: heading.confidence, ..named(slot, of_node(outline, node)) };
                rows.push(followed(row, Pointer::of(outline, passages.clone(), slot.topic), outline, exhibits));
            }
        }
    }
    let found = outline.mapped.iter().filter(|item| !item.stretches.is_empty() && taken.insert(rank(&item.slot)));
    for item in found {
        let only = item.stretches.first().filter(|_| item.stretches.len() == 1);
        let pointer = only.and_then(|passages| Pointer::of(outline, passages.clone(), item.slot.topic));
        rows.push(followed(of_mapped(outline, item), pointer.filter(|pointer| pointer.says_so), outline, exhibits));
    }
    rows
}

fn followed(row: Item, pointer: Option<Pointer>, outline: &Outline, exhibits: &[&Outline]) -> Item {
    let incorporated_text = pointer.as_ref().and_then(|pointer| pointer.follow(outline, exhibits));
    let is_pointer = pointer.is_some_and(|pointer| pointer.says_so) || incorporated_text.is_some();
    Item { is_pointer, incorporated_text, ..row }
}

fn named(slot: &Slot, row: Item) -> Item {
    let topic = slot.topic.map(|topic| CompactString::const_new(topic.name));
    Item { part: slot.part_name(), item: slot.name(), topic, ..row }
}

fn of_node(outline: &Outline, node: usize) -> Item {
    let section = &outline.tree.sections[node];
    Item {
        document: section.document,
        title: section.title.clone(),
        node_id: Some(section.node_id.clone()),
        text: Some(outline.markdown().slice(&outline.tree.passages[node]).into()),
        span: section.span,
        ..Item::default()
    }
}

/// The cover ends where the first Item starts, so it is as sure as that Item.
fn cover(outline: &Outline) -> Option<Item> {
    outline.tree.sections.first().filter(|node| node.kind == SectionKind::Cover)?;
    let headed = outline.headings.first().map(|heading| heading.confidence);
    let confidence = headed.or(outline.mapped.first().map(|item| item.confidence)).unwrap_or(confidence(0.0));
    let name = CompactString::const_new("cover");
    Some(Item { item: name.clone(), topic: Some(name), confidence, ..of_node(outline, 0) })
}

fn of_mapped(outline: &Outline, item: &Mapped) -> Item {
    let (list, tree) = (&outline.passages, &outline.tree);
    let passages = item.stretches.iter().flat_map(|stretch| &list[stretch.clone()]).filter(|it| it.is_shown());
    let first = item.stretches[0].clone().find(|at| list[*at].is_shown()).unwrap_or_default();
    let node = tree.passages.partition_point(|passages| passages.start <= first).saturating_sub(1);
    let row = Item {
        document: list.pages.document.sequence,
        title: Some(one_line(&item.title).into()),
        node_id: tree.sections.get(node).map(|node| node.node_id.clone()),
        text: outline.text_of(&item.stretches),
        confidence: item.confidence,
        span: passages.map(|it| it.span).reduce(|a, b| a.to(b)).unwrap_or_default(),
        ..Item::default()
    };
    named(&item.slot, row)
}

pub fn warnings(outline: &Outline, report: &Report, header: &Header, rows: &[Item]) -> Vec<Problem> {
    let (document, entries) = (outline.passages.pages.document, report.form.entries);
    // The name of an Item that has no row.
    let if_missing = |part: u8, number: Number| {
        let (part, item) = (part_name(part).filter(|_| report.form.restarts), number.to_string());
        let has_row = rows.iter().any(|row| row.item == item && (part.is_none() || row.part.as_deref() == part));
        (!has_row).then(|| part.map_or_else(|| format!("Item {item}"), |part| format!("Part {part} Item {item}")))
    };
    let mut warnings = Vec::new();
    let mut warn =
        |code, text| warnings.push(Problem::warning(Stage::Sections, code, text).in_document(document.sequence));
    if !outline.mapped.is_empty() {
        let lost: Vec<_> = outline.mapped.iter().filter_map(|it| if_missing(it.slot.part, it.slot.number)).collect();
        let rest = if lost.is_empty() { "" } else { "; it leads to no text for " };
        let message = format!("the report has an index in place of Item headings{rest}{}", lost.join(", "));
        warn("cross_reference_index", message);
    }
    // An amendment repeats only the Items that it changes. With no year, only the Items of every era are required.
    let is_amendment = Form::of(&document.r#type).is_amendment || header.form().is_amendment;
    let applies = |entry: &Entry| report.in_force(entry) && (report.year.is_some() || *entry.years.start() == 0);
    let required = entries.iter().filter(|entry| entry.required && !is_amendment && applies(entry));
    let listed = entries.iter().filter(|entry| entry.part == 0 && header.items.contains(&entry.number.to_string()));
    let mut missing: Vec<_> = required.chain(listed).filter_map(|entry| if_missing(entry.part, entry.number)).collect();
    missing.dedup();
    missing.iter().for_each(|name| warn("missing_item", format!("{name} was not found")));
    if missing.is_empty() && rows.iter().all(|row| row.item == "cover") {
        warn("missing_item", "no Item was found".into());
    }
    warnings
}
