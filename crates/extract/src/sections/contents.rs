//! Tables of contents and cross-reference indexes, whose entries look like headings.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::candidates::{Candidate, Report, names_page};
use super::label;
use super::units::{Role, Unit, Units};
use super::words::{Plain, ends_sentence};

const FEWEST_ENTRIES: usize = 3;
/// A paragraph this long is prose, and ends a list of entries.
const PROSE_BYTES: usize = 240;
/// More units than this between two entries end the list.
const LONGEST_GAP: usize = 60;
/// How far above its first entry a list's title can be, and how far below a title its first entry.
const TITLE_DISTANCE: usize = 6;
const TITLES: &[&str] = &["table of contents", "contents", "index"];

/// Marks each list of Items as contents, and moves its entries out of `candidates`.
pub fn take_lists(units: &mut Units, candidates: &mut Vec<Candidate>, report: &Report) -> Vec<Vec<Candidate>> {
    let rank = |candidate: &Candidate| report.rank(&candidate.readings[0]);
    let unpaged = candidates.iter().filter(|candidate| !candidate.names_page && candidate.readings[0].score > 1.0);
    let last_seen: FxHashMap<_, usize> = unpaged.map(|candidate| (rank(candidate), candidate.unit)).collect();
    let same_list = |a: &Candidate, b: &Candidate| {
        let in_order = rank(a) < rank(b) || a.names_page && b.names_page;
        in_order && b.unit - a.unit <= LONGEST_GAP && !units.list[a.unit + 1..b.unit].iter().any(is_prose)
    };
    let mut sizes = Vec::new();
    for run in candidates.chunk_by(same_list) {
        let paged = run.iter().filter(|entry| entry.names_page).count();
        let recurs = |entry: &&Candidate| last_seen.get(&rank(entry)).is_some_and(|unit| *unit > entry.unit);
        let repeated = run.iter().filter(recurs).count();
        let is_list = run.len() >= FEWEST_ENTRIES && (paged * 5 >= run.len() * 2 || repeated * 3 >= run.len() * 2);
        sizes.push((run.len(), is_list || paged == run.len() && repeated > 0));
    }
    let mut all = std::mem::take(candidates).into_iter();
    let mut lists = Vec::new();
    for (size, is_list) in sizes {
        let run: Vec<Candidate> = all.by_ref().take(size).collect();
        if is_list {
            let last = &run[size - 1];
            let entries = run[0].unit..last.title_unit.unwrap_or(last.unit) + 1;
            set(units, title_above(units, entries.start)..end_of_entries(units, entries.end));
            lists.push(run);
        } else {
            candidates.extend(run);
        }
    }
    candidates.retain(|candidate| units.list[candidate.unit].role != Role::Contents);
    lists
}

/// Marks the lists that name no Items, and are known by their title.
pub fn mark_titled(units: &mut Units) {
    for at in 0..units.list.len() {
        if units.list[at].is_free() && is_title(&units.list[at]) {
            let below = (at + 1..units.list.len()).take(TITLE_DISTANCE);
            let mut free = below.take_while(|at| !is_prose(&units.list[*at]) && is_open(&units.list[*at]));
            if let Some(first) = free.find(|at| is_entry(&units.list[*at])) {
                set(units, at..end_of_entries(units, first + 1));
            }
        }
    }
}

fn is_open(unit: &Unit) -> bool {
    unit.is_free() || !unit.is_shown()
}

fn is_prose(unit: &Unit) -> bool {
    let is_long = unit.text.len() > PROSE_BYTES || unit.text.len() > PROSE_BYTES / 4 && ends_sentence(&unit.text);
    !unit.is_table() && is_long && !names_page(&unit.text)
}

fn is_title(unit: &Unit) -> bool {
    let first = unit.text.as_bytes().first().map(u8::to_ascii_lowercase);
    unit.text.len() <= 20 && matches!(first, Some(b't' | b'c' | b'i')) && Plain::title(&unit.text).is(TITLES)
}

/// Whether it is a line, or a table mostly of lines, that ends in a page number.
fn is_entry(unit: &Unit) -> bool {
    let lines = || unit.text.lines().map(str::trim_end).filter(|line| !line.is_empty());
    let paged = match unit.is_table() {
        true => lines().filter(|line| names_page(line) && !line.contains('$')).count() * 2 >= lines().count(),
        false => names_page(&unit.text),
    };
    paged && unit.is_free()
}

fn title_above(units: &Units, first: usize) -> usize {
    let above = (0..first).rev().take(TITLE_DISTANCE);
    let near = above.take_while(|at| is_open(&units.list[*at]) && !is_prose(&units.list[*at]));
    let belongs = |at: &usize| {
        let unit = &units.list[*at];
        unit.is_free()
            && (is_title(unit) || label::part(&unit.text).is_some() || unit.is_table() && units.list[*at + 1].is_tail)
    };
    near.filter(belongs).last().unwrap_or(first)
}

/// Where a list ends, given that it runs at least to `end`.
fn end_of_entries(units: &Units, mut end: usize) -> usize {
    // An entry's title can wrap, so look one unit further.
    while let Some(next) = (end..units.list.len()).take(2).take_while(|at| !is_prose(&units.list[*at])).find(|at| {
        let unit = &units.list[*at];
        let goes_on = *at == end && unit.is_tail && unit.is_table() && unit.is_free();
        goes_on || is_entry(unit) && is_open(&units.list[end]) && unit.page <= units.list[end - 1].page + 1
    }) {
        end = next + 1;
    }
    end
}

fn set(units: &mut Units, range: Range<usize>) {
    let first = &mut units.list[range.start];
    if first.is_free() && !first.is_table() && is_title(first) {
        first.role = Role::ContentsTitle;
    }
    units.list[range].iter_mut().filter(|unit| unit.is_free()).for_each(|unit| unit.role = Role::Contents);
}
