//! Reads the cross-reference index of a report that has no Item headings, line by line, however it is laid out.

use smallvec::SmallVec;

use super::candidates::{Report, Slot, readings};
use super::page_references::{self, PageRange};
use crate::english::lines::title_start;
use crate::english::{label, phrases};
use crate::sections::passages::{Passages, Role};

/// An index stands in for a report's headings when it lists this many times as many Items.
const INDEX_ADVANTAGE: usize = 3;
/// Fewer entries that lead somewhere are mentions.
const FEWEST_ENTRIES: usize = 3;
/// More lines than this between two entries end the index. Item 8's entry may list every note.
const LONGEST_GAP: usize = 60;
/// A longer line is prose, and ends the index.
const LONGEST_LINE: usize = 300;
/// Room for page numbers and a Part, which can stand in columns before the Item's.
const LONGEST_LEAD: usize = 32;

pub struct Entry {
    pub slots: SmallVec<[Slot; 1]>,
    /// Its line, without page numbers.
    pub title: String,
    /// Those on its line, and on the lines of the sub-entries below it.
    pub pages: Vec<PageRange>,
    /// The passage that it links to.
    pub link: Option<usize>,
    passage: usize,
}

/// The index, if it lists far more Items than the report has `headings`. Marks its passages as contents.
pub fn find(passages: &mut Passages, report: &Report, headings: usize) -> Option<Vec<Entry>> {
    let items = report.form.entries.iter().filter(|entry| entry.part > 0 && report.in_force(entry));
    if items.count() <= INDEX_ADVANTAGE * headings {
        return None;
    }
    let leading = |list: &Vec<Entry>| list.iter().filter(|it| !it.pages.is_empty() || it.link.is_some()).count();
    // Of a table of contents and an index, the index names more pages.
    let size = |list: &Vec<Entry>| (leading(list), list.iter().map(|entry| entry.pages.len()).sum::<usize>());
    let best = lists(passages, report).into_iter().max_by_key(size)?;
    if leading(&best) < FEWEST_ENTRIES || best.len() <= INDEX_ADVANTAGE * headings {
        return None;
    }
    let rows = &mut passages[best[0].passage..=best[best.len() - 1].passage];
    rows.iter_mut().filter(|it| it.is_free()).for_each(|it| it.role = Role::Contents);
    Some(best)
}

fn lists(passages: &Passages, report: &Report) -> Vec<Vec<Entry>> {
    let mut lists: Vec<Vec<Entry>> = Vec::new();
    // The pages of the lines since the last entry. They are its own if the list goes on, or its table does.
    let mut below: Vec<PageRange> = Vec::new();
    let (mut part, mut gap, mut in_table) = (0, usize::MAX, false);
    for (at, passage) in passages.iter().enumerate().filter(|(_, it)| it.is_free() || it.role == Role::Contents) {
        in_table &= passage.is_tail && passage.is_table();
        for line in passage.text.lines() {
            let named_part = label::part(line).map(|(number, _)| number);
            part = named_part.unwrap_or(part);
            let entry = (line.len() <= LONGEST_LINE).then(|| entry(line, at, report, part));
            let last = lists.last_mut().and_then(|list| list.last_mut()).filter(|_| gap <= LONGEST_GAP);
            match (entry, last) {
                (None, _) => gap = usize::MAX,
                (Some(Some(entry)), last) => {
                    match last {
                        Some(last) => last.pages.append(&mut below),
                        None => lists.push(Vec::new()),
                    }
                    lists.last_mut().expect("a list is open").push(entry);
                    (gap, in_table) = (0, passage.is_table());
                    below.clear();
                }
                (Some(None), Some(last)) => {
                    gap += 1;
                    let is_beyond = named_part.is_some() || phrases!("signature*").open(line);
                    in_table &= !is_beyond;
                    let pages = if in_table { &mut last.pages } else { &mut below };
                    pages.extend(if is_beyond { Vec::new() } else { page_references::in_entry(line) });
                }
                (Some(None), None) => {}
            }
        }
    }
    lists.iter_mut().for_each(|list| follow_links(passages, list));
    lists
}

/// Reads `Item 1A. | Risk Factors | 12-20`, `1A. | Risk Factors | 12` and `12 | Part I | Item 1A | Risk Factors`.
fn entry(line: &str, passage: usize, report: &Report, part: u8) -> Option<Entry> {
    let labelled = || {
        let start = phrases!("item, items").find(&line[..line.floor_char_boundary(LONGEST_LEAD)])?.range.start;
        let lead = &line[..start];
        let is_column = start == 0 || label::part(lead).is_some() || !page_references::list(lead).is_empty();
        Some((start, label::item(&line[start..]).filter(|_| is_column)?, true))
    };
    let (start, label, is_labelled) = labelled().or_else(|| Some((0, label::bare_item(line)?, false)))?;
    let title = title_start(label.rest);
    let slots = readings(&label, title, report, part).into_iter().next()?.slots;
    if !is_labelled && !slots[0].topic.is_some_and(|topic| topic.fits(title)) {
        return None;
    }
    let mut pages = page_references::in_entry(label.rest);
    if pages.is_empty() {
        pages = page_references::list(&line[..start]);
    }
    let title = line[start..].trim_end_matches(|c: char| !c.is_alphabetic());
    let title = ["Pages", "Page", "pages", "page"].iter().find_map(|word| title.strip_suffix(word)).unwrap_or(title);
    Some(Entry { slots, title: title.trim_end().into(), pages, link: None, passage })
}

/// Only an entry that is a passage of its own has a link that is surely its own.
fn follow_links(passages: &Passages, list: &mut [Entry]) {
    for entries in list.chunk_by_mut(|a, b| a.passage == b.passage) {
        let [entry] = entries else { continue };
        // The title of a bare label, and so the link, may be on the next line.
        let is_bare = label::item(&passages[entry.passage].text).is_some_and(|label| label.rest.is_empty());
        let last = passages.after(entry.passage).filter(|_| is_bare).unwrap_or(entry.passage);
        entry.link = passages.pages.link_target(entry.passage, last).filter(|target| *target < passages.len());
    }
}
