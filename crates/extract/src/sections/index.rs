//! Reports with a cross-reference index and no Item headings: finds each Item through the index's pages or links.

use std::cmp::Reverse;
use std::ops::Range;

use super::candidates::{Candidate, Slot, link_target, weight};
use super::items::confidence;
use super::tree::Tree;
use super::units::{Role, Units};
use super::words::Plain;
use super::{label, pages};

/// What a page number or a link that leads somewhere adds to an Item's confidence.
const FOUND: f32 = 2.5;
/// How many units past a link's anchor its heading can be.
const HEADING_DISTANCE: usize = 4;
/// No form has more Items.
const MOST_ENTRIES: usize = 64;

pub struct Mapped {
    pub slot: Slot,
    /// The entry, without its page numbers.
    pub title: String,
    /// In reading order; empty if the entry leads nowhere.
    pub stretches: Vec<Range<usize>>,
    pub confidence: f64,
}

pub fn map(units: &Units, entries: &[Candidate]) -> Vec<Mapped> {
    let entries = &entries[..entries.len().min(MOST_ENTRIES)];
    let named: Vec<Vec<pages::Pages>> = (0..entries.len()).map(|at| pages_of(units, entries, at)).collect();
    // An index gives whole ranges; a table of contents only says where each Item starts.
    let gives_ranges = named.iter().flatten().any(|(first, last)| first != last);
    let mut mapped = Vec::new();
    for (entry, named) in entries.iter().zip(named) {
        let slots = &entry.readings[0].slots;
        let mut stretches: Vec<_> = named.into_iter().filter_map(|pages| pages::units_on(units, pages)).collect();
        if stretches.is_empty()
            && let Some(target) = link_target(units, entry.unit, entry.title_unit.unwrap_or(entry.unit))
        {
            let start = units.at_offset(target);
            stretches.extend((start < units.list.len()).then(|| start..units.list.len().min(start + HEADING_DISTANCE)));
        }
        stretches.truncate(if gives_ranges { usize::MAX } else { 1 });
        let mut titled = false;
        stretches.iter_mut().for_each(|stretch| titled |= narrow(units, stretch, slots[0]));
        let confidence = confidence(FOUND + if titled { weight::TITLE_FITS / 2.0 } else { 0.0 });
        let stretches = pages::in_order(stretches);
        let title = units.list[entry.unit].text.trim_end_matches(|c: char| !c.is_alphabetic());
        mapped.extend(slots.iter().map(|&slot| Mapped {
            slot,
            title: title.into(),
            stretches: stretches.clone(),
            confidence,
        }));
    }
    if !gives_ranges {
        run_to_next(units, &mut mapped);
    }
    mapped.iter_mut().for_each(|item| item.stretches = without_contents(units, &item.stretches));
    mapped
}

/// Gives each node that lies within an Item's pages that Item, or the shortest of several.
pub fn name_nodes(mapped: &[Mapped], tree: &mut Tree) {
    let mut stretches: Vec<_> =
        mapped.iter().flat_map(|item| item.stretches.iter().map(|stretch| (stretch, item.slot))).collect();
    stretches.sort_by_key(|(stretch, _)| Reverse(stretch.len()));
    for (stretch, slot) in stretches {
        let first = tree.units.partition_point(|units| units.start < stretch.start);
        let nodes = tree.sections[first..].iter_mut().zip(&tree.units[first..]);
        for (node, units) in nodes.take_while(|(_, units)| units.start < stretch.end) {
            if units.end <= stretch.end || node.title.is_none() {
                (node.part, node.item) = (slot.part_name(), Some(slot.name()));
            }
        }
    }
}

/// The pages that end the lines of an entry and of the sub-entries below it.
fn pages_of(units: &Units, entries: &[Candidate], at: usize) -> Vec<pages::Pages> {
    let start = entries[at].unit;
    let end = entries.get(at + 1).map_or(entries[at].title_unit.unwrap_or(start) + 1, |next| next.unit);
    let own = units.list[start..end].iter().filter(|unit| unit.is_shown() && label::part(&unit.text).is_none());
    let lines = own.flat_map(|unit| label::item(&unit.text).map_or(&*unit.text, |label| label.rest).lines());
    let on_line = |line: &str| {
        let mut starts = line.match_indices([' ', '\t', '.']).map(|(at, _)| pages::list(&line[at + 1..]));
        starts.find(|list| !list.is_empty()).unwrap_or_default()
    };
    lines.flat_map(on_line).collect()
}

/// Trims whole pages to the heading that fits the Item and to the next one like it. Says whether there was one.
fn narrow(units: &Units, stretch: &mut Range<usize>, slot: Slot) -> bool {
    let heading = |at: usize| match units.list[at].role {
        Role::Heading(level) => Some((at, level.prominence)),
        _ => None,
    };
    let fits = |at: usize| slot.topic.is_some_and(|topic| topic.fits(&Plain::title(&units.list[at].text)));
    let (first_page, last_page) = (units.list[stretch.start].page, units.list[stretch.end - 1].page);
    let opening = stretch.clone().take_while(|at| units.list[*at].page == first_page).filter_map(heading);
    let Some((start, prominence)) =
        opening.filter(|(at, _)| fits(*at)).min_by_key(|(_, prominence)| Reverse(*prominence))
    else {
        return false;
    };
    let mut closing = (start + 1..stretch.end).filter(|at| units.list[*at].page == last_page).filter_map(heading);
    let end = closing.find(|(at, other)| *other >= prominence && !fits(*at)).map(|(at, _)| at);
    *stretch = start..end.unwrap_or(stretch.end);
    true
}

/// Ends each Item where the next one starts.
fn run_to_next(units: &Units, mapped: &mut [Mapped]) {
    let signatures = units.list.iter().position(|unit| unit.role == Role::Signatures);
    let starts: Vec<usize> =
        mapped.iter().flat_map(|item| &item.stretches).map(|stretch| stretch.start).chain(signatures).collect();
    for stretch in mapped.iter_mut().flat_map(|item| &mut item.stretches) {
        stretch.end = starts.iter().copied().filter(|start| *start > stretch.start).min().unwrap_or(units.list.len());
    }
}

/// An index's rows are never an Item's text.
fn without_contents(units: &Units, stretches: &[Range<usize>]) -> Vec<Range<usize>> {
    let kept = stretches
        .iter()
        .flat_map(Range::clone)
        .filter(|at| !matches!(units.list[*at].role, Role::Contents | Role::ContentsTitle));
    let mut stretches = pages::in_order(kept.map(|at| at..at + 1).collect());
    stretches.retain(|stretch| units.text_length(stretch.clone()) > 0);
    stretches
}
