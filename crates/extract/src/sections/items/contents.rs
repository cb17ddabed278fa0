//! Tables of contents and cross-reference indexes, whose entries look like headings.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::candidates::{Candidate, Report, weight};
use crate::document::pages::numbers::names_page;
use crate::english::lines::says_nothing;
use crate::english::sentences::ends_sentence;
use crate::english::{label, phrases};
use crate::sections::passages::{Passage, Passages, Role};

/// Two Items with little between them are common in a report's body.
const FEWEST_ENTRIES: usize = 3;
/// A run of entries is a list if this share of them name pages, or this share come again later as headings.
const PAGED_SHARE: f64 = 2.0 / 5.0;
const REPEATED_SHARE: f64 = 2.0 / 3.0;
/// A paragraph longer than any Item's title is prose, and ends a list of entries. So does a shorter sentence.
const PROSE_BYTES: usize = 240;
const SENTENCE_BYTES: usize = 60;
/// More passages than this between two entries end the list. Item 8's entry may list every note.
const LONGEST_GAP: usize = 60;
/// How far a list's title can be from its first entry, past the company's name, the form and "Page".
const TITLE_DISTANCE: usize = 6;
/// "Table of Contents", with some punctuation.
const LONGEST_TITLE: usize = 20;

/// Marks each list of Items as contents, and takes its entries out of `candidates`.
pub fn take_lists(passages: &mut Passages, candidates: &mut Vec<Candidate>, report: &Report) {
    let rank = |candidate: &Candidate| report.rank(&candidate.readings[0]);
    let unpaged = candidates.iter().filter(|it| !it.names_page && it.readings[0].score > weight::LABEL);
    let last_seen: FxHashMap<_, usize> = unpaged.map(|candidate| (rank(candidate), candidate.passage)).collect();
    let same_list = |a: &Candidate, b: &Candidate| {
        let in_order = rank(a) < rank(b) || a.names_page && b.names_page;
        // "Item 4. None." is no entry of the list that opens the next Part.
        let is_answered = !a.names_page && b.names_page && passages[a.passage].page < passages[b.passage].page;
        let is_answered = is_answered && passages[a.passage..b.passage].iter().any(is_answer);
        in_order
            && !is_answered
            && b.passage - a.passage <= LONGEST_GAP
            && !passages[a.passage + 1..b.passage].iter().any(is_prose)
    };
    let is_list = |run: &[Candidate]| {
        let paged = run.iter().filter(|entry| entry.names_page).count();
        let repeated = run.iter().filter(|it| last_seen.get(&rank(it)).is_some_and(|at| *at > it.passage)).count();
        let share = |count: usize| count as f64 / run.len() as f64;
        run.len() >= FEWEST_ENTRIES && (share(paged) >= PAGED_SHARE || share(repeated) >= REPEATED_SHARE)
            || paged == run.len() && repeated > 0
            || is_index(passages, run)
    };
    let sizes: Vec<_> = candidates.chunk_by(same_list).map(|run| (run.len(), is_list(run))).collect();
    let mut all = std::mem::take(candidates).into_iter();
    for (size, is_list) in sizes {
        let run: Vec<Candidate> = all.by_ref().take(size).collect();
        if is_list {
            let last = &run[size - 1];
            let entries = run[0].passage..last.title_passage.unwrap_or(last.passage) + 1;
            mark_contents(passages, title_above(passages, entries.start)..end_of_entries(passages, entries.end));
        } else {
            candidates.extend(run);
        }
    }
    candidates.retain(|candidate| passages[candidate.passage].role != Role::Contents);
}

/// An index leaves many entries without a page: they don't apply, or their sub-entries have the pages.
fn is_index(passages: &Passages, run: &[Candidate]) -> bool {
    let below = |entry: &Candidate| passages.after(entry.title_passage.unwrap_or(entry.passage));
    let has_sub_entries = |it: &Candidate| below(it).is_some_and(|at| is_entry(&passages[at]));
    let paged = run.iter().filter(|entry| entry.names_page || has_sub_entries(entry)).count();
    let rows = &passages[run[0].passage..=run[run.len() - 1].passage];
    let is_table = rows.iter().all(|it| !it.has_amounts() && (it.is_table() || !it.is_shown()));
    paged >= FEWEST_ENTRIES && (is_table || paged as f64 >= PAGED_SHARE * run.len() as f64)
}

fn is_answer(passage: &Passage) -> bool {
    let text = &*passage.text;
    !passage.is_table() && (says_nothing(text) || ends_sentence(text) && label::item(text).is_none())
}

/// Marks the lists that name no Items, and are known by their title.
pub fn mark_titled(passages: &mut Passages) {
    for at in 0..passages.len() {
        if passages[at].is_free() && is_title(&passages[at]) {
            let below = (at + 1..passages.len()).take(TITLE_DISTANCE);
            let mut free = below.take_while(|at| !is_prose(&passages[*at]) && is_open(&passages[*at]));
            if let Some(first) = free.find(|at| is_entry(&passages[*at])) {
                mark_contents(passages, at..end_of_entries(passages, first + 1));
            }
        }
    }
}

/// The stretches that look like contents and have no title. "Table of Contents" is often lost among the links of that
/// name at each page's top.
pub fn untitled(passages: &Passages) -> Vec<Range<usize>> {
    let opens_list = |passage: &Passage| {
        passage.text.lines().take(TITLE_DISTANCE).any(|line| names_page(line.trim_end())) && is_entry(passage)
    };
    let (mut lists, mut at) = (Vec::new(), 0);
    while let Some(first) = (at..passages.len()).find(|at| opens_list(&passages[*at])) {
        at = end_of_entries(passages, first + 1);
        if passages[first..at].iter().flat_map(|it| it.text.lines()).nth(FEWEST_ENTRIES).is_some() {
            lists.push(first..at);
        }
    }
    lists
}

/// Whether a list can take it in or pass over it.
fn is_open(passage: &Passage) -> bool {
    passage.is_free() || !passage.is_shown()
}

fn is_prose(passage: &Passage) -> bool {
    let text = &*passage.text;
    let is_long = text.len() > PROSE_BYTES || text.len() > SENTENCE_BYTES && ends_sentence(text);
    !passage.is_table() && is_long && !names_page(text)
}

fn is_title(passage: &Passage) -> bool {
    passage.text.len() <= LONGEST_TITLE
        && phrases!("table of contents, contents, index").whole(&*passage.text).is_some()
}

/// Whether it is a line, or a table mostly of lines, that ends in a page number.
fn is_entry(passage: &Passage) -> bool {
    let lines = || passage.text.lines().map(str::trim_end).filter(|line| !line.is_empty());
    let paged = match passage.is_table() {
        true => lines().filter(|line| names_page(line) && !line.contains('$')).count() * 2 >= lines().count(),
        false => names_page(&passage.text),
    };
    paged && passage.is_free()
}

fn title_above(passages: &Passages, first: usize) -> usize {
    let above = (0..first).rev().take(TITLE_DISTANCE);
    let near = above.take_while(|at| is_open(&passages[*at]) && !is_prose(&passages[*at]));
    let belongs = |at: &usize| {
        let passage = &passages[*at];
        let opens_table = passage.is_table() && passages[*at + 1].is_tail;
        passage.is_free() && (is_title(passage) || label::part(&passage.text).is_some() || opens_table)
    };
    near.filter(belongs).last().unwrap_or(first)
}

/// Where a list ends, given that it runs at least to `end`.
fn end_of_entries(passages: &Passages, mut end: usize) -> usize {
    // An entry's title can wrap, so look one passage further.
    while let Some(next) = (end..passages.len()).take(2).take_while(|at| !is_prose(&passages[*at])).find(|at| {
        let passage = &passages[*at];
        let goes_on = *at == end && passage.is_tail && passage.is_table() && passage.is_free();
        goes_on || is_entry(passage) && is_open(&passages[end]) && passage.page <= passages[end - 1].page + 1
    }) {
        end = next + 1;
    }
    end
}

fn mark_contents(passages: &mut Passages, range: Range<usize>) {
    let first = &mut passages[range.start];
    if first.is_free() && !first.is_table() && is_title(first) {
        first.role = Role::ContentsTitle;
    }
    passages[range].iter_mut().filter(|it| it.is_free()).for_each(|it| it.role = Role::Contents);
}
