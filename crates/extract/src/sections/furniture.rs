//! Page furniture: page numbers, and headers and footers that repeat from page to page.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;

use super::candidates::link_target;
use super::captions::is_signature;
use super::label::{self, PageNumber};
use super::units::{Role, Unit, Units};
use super::words::{
    DASHES, Plain, after, ends_open, ends_sentence, is_title_case, says_continued, says_nothing, starts_lower,
};

/// How many units at the top or bottom of a page can be furniture.
const EDGE_UNITS: usize = 6;
const LONGEST_LINE: usize = 220;
/// A line is running if it is at this many pages' edges, and on a page nearby.
const FEWEST_REPEATS: u32 = 3;
/// Left and right pages often differ.
const NEARBY_PAGES: usize = 2;
/// Shorter lines, such as `None`, repeat by chance.
const FEWEST_LETTERS: usize = 5;
/// The number after one of these words is no page number: `Note 5` and `Note 6` are different lines.
const NUMBERED: &[&str] =
    &["note", "item", "section", "article", "exhibit", "schedule", "table", "figure", "annex", "appendix"];
const LINKS_TO_CONTENTS: &[&str] = &[
    "table of contents",
    "back to contents",
    "back to table of contents",
    "return to table of contents",
    "back to index",
    "back to top",
    "table of contents index to financial statements",
    "toc",
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Top,
    Bottom,
}

/// The short units at one edge of a page, from the edge inwards, each with a hash of its wording.
type Edge = SmallVec<[(usize, u64); EDGE_UNITS]>;

pub fn mark(units: &mut Units) {
    for side in [Side::Bottom, Side::Top] {
        let edges: Vec<Edge> = (0..units.pages.len()).map(|page| edge(units, page, side)).collect();
        let mut counts: FxHashMap<u64, u32> = FxHashMap::default();
        edges.iter().flatten().for_each(|(_, wording)| *counts.entry(*wording).or_default() += 1);
        for page in 0..edges.len() {
            mark_edge(units, &edges, &counts, page, side);
        }
    }
    mark_without_breaks(units);
}

/// Some documents print page numbers and mark no page breaks.
fn mark_without_breaks(units: &mut Units) {
    let is_unnumbered = units.pages.iter().all(|page| page.number.is_none());
    let mut paged: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    let lines =
        units.list.iter_mut().enumerate().filter(|(_, unit)| unit.text.len() <= LONGEST_LINE && !unit.is_table());
    for (at, unit) in lines {
        let is_set_apart =
            is_unnumbered && unit.is_centred() || unit.text.starts_with("Page ") && unit.text.contains(" of ");
        if is_set_apart && lone_number(&unit.text).is_some() {
            unit.role = Role::Furniture;
        } else if label::trailing_page_number(&unit.text).is_some_and(|(_, rest)| rest.ends_with(" Page ")) {
            paged.entry(wording(&unit.text)).or_default().push(at);
        }
    }
    let running = paged.into_values().filter(|lines| lines.len() >= FEWEST_REPEATS as usize).flatten();
    running.for_each(|at| units.list[at].role = Role::Furniture);
}

fn edge(units: &Units, page: usize, side: Side) -> Edge {
    let range = units.pages[page].units.clone();
    let inwards = (0..range.len().min(EDGE_UNITS)).map(|step| match side {
        Side::Top => range.start + step,
        Side::Bottom => range.end - 1 - step,
    });
    let short = inwards.take_while(|at| units.list[*at].text.len() <= LONGEST_LINE);
    short.map(|at| (at, wording(&units.list[at].text))).collect()
}

fn mark_edge(units: &mut Units, edges: &[Edge], counts: &FxHashMap<u64, u32>, page: usize, side: Side) {
    let holds = |edges: &[Edge], wording| edges.iter().flatten().any(|(_, other)| *other == wording);
    let earlier = &edges[page.saturating_sub(NEARBY_PAGES)..page];
    let later = &edges[page + 1..edges.len().min(page + 1 + NEARBY_PAGES)];
    let mut is_numbered = false;
    for (depth, &(at, wording)) in edges[page].iter().enumerate() {
        let unit = &units.list[at];
        let repeats = counts[&wording] >= FEWEST_REPEATS;
        let (seen, to_come) = (repeats && holds(earlier, wording), repeats && holds(later, wording));
        let mut number = None;
        // Anywhere else, a number in brackets opens a footnote.
        let bare = if side == Side::Bottom && depth == 0 {
            unit.text.trim_ascii().trim_matches(['(', ')'])
        } else {
            &unit.text
        };
        let role = if !unit.is_free() {
            continue;
        } else if let Some(lone) = lone_number(bare).filter(|_| edges.len() > 1 && !is_numbered) {
            (number, is_numbered) = (lone, true);
            Role::Furniture
        } else if side == Side::Top && page > 0 && is_repeated_title(&units.list, edges, page, depth) {
            Role::Furniture
        } else if !(seen || to_come) || !can_run(unit) {
            // A line that repeats below one that doesn't is a statement's scale note, or the like.
            return;
        } else if seen || side == Side::Bottom || is_navigation(units, at) {
            number = beside_number(&unit.text).map(|(number, _)| number);
            Role::Furniture
        } else {
            Role::FirstHeader
        };
        units.list[at].role = role;
        units.pages[page].number = units.pages[page].number.or(number);
    }
}

/// Whether this line of a header, or the one that it wraps into, says that it is continued.
fn is_repeated_title(list: &[Unit], edges: &[Edge], page: usize, depth: usize) -> bool {
    let mut lines = edges[page][depth..].iter().map(|(at, _)| &list[*at]).take(2);
    let is_line = |unit: &Unit| !unit.is_table() || !unit.text.contains('\n');
    let Some(first) = lines.next().filter(|unit| is_line(unit)) else { return false };
    let wraps = |next: &Unit| next.is_tail || ends_open(&first.text) || next.text.starts_with('(');
    says_continued(&first.text) && (!starts_lower(&first.text) || first.is_tail)
        || lines.any(|next| is_line(next) && says_continued(&next.text) && wraps(next))
}

fn is_navigation(units: &Units, at: usize) -> bool {
    let text = &units.list[at].text;
    Plain::title(text).is(LINKS_TO_CONTENTS) || label::item(text).is_none() && link_target(units, at, at).is_some()
}

fn can_run(unit: &Unit) -> bool {
    let is_sentence = ends_sentence(&unit.text) && !is_title_case(&unit.text);
    has_wording(&unit.text)
        && !is_sentence
        && !unit.has_amounts()
        && !is_signature(&unit.text)
        && !says_nothing(&unit.text)
}

/// `Some` if the line is only a page number, such as `- 12 -`, `Page 2 of 9` or `iv`; roman ones give no number.
pub fn lone_number(text: &str) -> Option<Option<PageNumber>> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || DASHES.contains(&c) || matches!(c, '[' | ']' | '|'));
    let text = after(text, "page").map_or(text, str::trim_start);
    if (1..=5).contains(&text.len()) && text.bytes().all(|byte| b"ivx".contains(&byte)) {
        return Some(None);
    }
    let in_part = text.split_once('-').filter(|(part, _)| matches!(*part, "II" | "III" | "IV"));
    let (number, rest) = label::page_number(in_part.map_or(text, |(_, number)| number))?;
    let total = after(rest, " of ").and_then(label::page_number).map_or(rest, |(_, rest)| rest);
    (matches!(total, "" | ".") || total.len() < rest.len() && total.starts_with(" (") && total.ends_with(')'))
        .then_some(in_part.is_none().then_some(number))
}

/// The page number at either end of a running line, and the rest of the line.
fn beside_number(text: &str) -> Option<(PageNumber, &str)> {
    let leading = || label::page_number(text).filter(|(_, rest)| rest.starts_with([' ', '\t', '\n', '|']));
    let found = label::trailing_page_number(text).or_else(leading);
    let is_counted = |rest: &str| NUMBERED.iter().any(|word| rest.trim_end().eq_ignore_ascii_case(word));
    found.filter(|(_, rest)| has_wording(rest) && !is_counted(rest))
}

fn has_wording(text: &str) -> bool {
    text.bytes().filter(u8::is_ascii_alphanumeric).count() >= FEWEST_LETTERS && text.contains(char::is_alphabetic)
}

fn wording(text: &str) -> u64 {
    let mut hasher = FxHasher::default();
    let text = beside_number(text).map_or(text, |(_, rest)| rest);
    text.bytes().filter(u8::is_ascii_alphanumeric).for_each(|byte| hasher.write_u8(byte));
    hasher.finish()
}

/// Drops running headers that name a Part or an Item and were not chosen as its heading.
pub fn drop_unchosen_headers(units: &mut Units) {
    for page in 0..units.pages.len() {
        let mut under_header = false;
        for unit in units.list[units.pages[page].units.clone()].iter_mut().take(EDGE_UNITS) {
            let is_bare_item = label::item(&unit.text).is_some_and(|item| item.rest.is_empty());
            let names_place = label::item(&unit.text).is_some() || label::part(&unit.text).is_some();
            if unit.role == Role::FirstHeader && names_place || unit.is_free() && under_header && is_bare_item {
                unit.role = Role::Furniture;
            }
            under_header = unit.role == Role::Furniture;
        }
    }
}
