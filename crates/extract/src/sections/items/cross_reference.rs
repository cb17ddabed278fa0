//! Reports with a cross-reference index and no Item headings: finds each Item through the index's pages or links.

use std::cmp::Reverse;
use std::ops::Range;

use super::candidates::{Slot, confidence, weight};
use super::index::Entry;
use super::page_references::{self, in_order};
use crate::sections::passages::{Passages, Role};

/// What a page number or a link that leads somewhere adds to an Item's confidence.
const FOUND: f32 = 2.5;
/// How many passages below a link's anchor its heading can be, past a page's furniture.
const HEADING_DISTANCE: usize = 4;
/// No form has more Items.
const MOST_ENTRIES: usize = 64;

/// An Item that an index leads to.
pub struct Mapped {
    pub slot: Slot,
    /// The entry, without its page numbers.
    pub title: String,
    /// In reading order; empty if the entry leads nowhere.
    pub stretches: Vec<Range<usize>>,
    pub confidence: f64,
}

pub fn map(passages: &Passages, entries: &[Entry]) -> Vec<Mapped> {
    let entries = &entries[..entries.len().min(MOST_ENTRIES)];
    // An index gives whole ranges; a table of contents only says where each Item starts.
    let gives_ranges = entries.iter().flat_map(|entry| &entry.pages).any(|(first, last)| first != last);
    let (mut mapped, mut open_ended) = (Vec::new(), Vec::new());
    for Entry { slots, title, pages, link, .. } in entries {
        let mut stretches = page_references::passages_on(passages, pages);
        open_ended.extend(slots.iter().map(|_| !gives_ranges || stretches.is_empty()));
        if stretches.is_empty() {
            stretches.extend(link.map(|start| start..passages.len().min(start + HEADING_DISTANCE)));
        }
        stretches.truncate(if gives_ranges { usize::MAX } else { 1 });
        let mut titled = false;
        stretches.iter_mut().for_each(|stretch| titled |= narrow(passages, stretch, slots[0]));
        let confidence = confidence(FOUND + if titled { weight::TITLE_FITS / 2.0 } else { 0.0 });
        let stretches = in_order(stretches);
        let item = |&slot| Mapped { slot, title: title.clone(), stretches: stretches.clone(), confidence };
        mapped.extend(slots.iter().map(item));
    }
    run_to_next(passages, &mut mapped, &open_ended);
    mapped.iter_mut().for_each(|item| item.stretches = without_contents(passages, &item.stretches));
    mapped
}

/// Trims whole pages to the heading that fits the Item and to the next one like it. Says whether there was one.
fn narrow(passages: &Passages, stretch: &mut Range<usize>, slot: Slot) -> bool {
    let heading = |at: usize| match passages[at].role {
        Role::Heading(level) => Some((at, level.prominence)),
        _ => None,
    };
    let fits = |at: usize| slot.topic.is_some_and(|topic| topic.fits(&passages[at].text));
    let (first_page, last_page) = (passages[stretch.start].page, passages[stretch.end - 1].page);
    let opening = stretch.clone().take_while(|at| passages[*at].page == first_page).filter_map(heading);
    let best = opening.filter(|(at, _)| fits(*at)).min_by_key(|(_, prominence)| Reverse(*prominence));
    let Some((start, prominence)) = best else { return false };
    // The index says that the Item has text on its last page, so a heading at the top of that page is its own.
    let on_last_page = (start + 1..stretch.end).filter(|at| passages[*at].page == last_page);
    let mut closing = on_last_page.skip_while(|at| !passages[*at].is_free()).filter_map(heading);
    let end = closing.find(|(at, other)| *other >= prominence && !fits(*at)).map(|(at, _)| at);
    *stretch = start..end.unwrap_or(stretch.end);
    true
}

/// Ends each Item of which only the start is known where the next one starts.
fn run_to_next(passages: &Passages, mapped: &mut [Mapped], open_ended: &[bool]) {
    let signatures = passages.iter().position(|it| matches!(it.role, Role::Signatures | Role::Signed));
    let starts: Vec<usize> =
        mapped.iter().flat_map(|item| &item.stretches).map(|stretch| stretch.start).chain(signatures).collect();
    let open = mapped.iter_mut().zip(open_ended).filter(|(_, is_open)| **is_open);
    for stretch in open.flat_map(|(item, _)| &mut item.stretches) {
        stretch.end = starts.iter().copied().filter(|start| *start > stretch.start).min().unwrap_or(passages.len());
    }
}

/// An index's rows are never an Item's text.
fn without_contents(passages: &Passages, stretches: &[Range<usize>]) -> Vec<Range<usize>> {
    let is_text = |at: &usize| !matches!(passages[*at].role, Role::Contents | Role::ContentsTitle);
    let kept = stretches.iter().flat_map(Range::clone).filter(is_text);
    let mut stretches = in_order(kept.map(|at| at..at + 1).collect());
    stretches.retain(|stretch| passages.text_length(stretch.clone()) > 0);
    stretches
}
