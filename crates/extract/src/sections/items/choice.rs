//! Chooses a report's Item headings as the best sequence of candidates, then its Parts and signatures.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::candidates::{Candidate, Reading, Report, Slot, confidence, weight};
use crate::document::pages::numbers::names_page;
use crate::english::label::{self, ItemLabel};
use crate::english::lines::{is_capitals, looks_like_title, title_start};
use crate::english::sentences::ends_sentence;
use crate::english::{Phrases, phrases};
use crate::sections::chapters::{Chapter, chapter_title};
use crate::sections::passages::{Passage, Passages, Role};
use crate::sections::topics::list::{CONTROLS, MARKET_RISK, MDA, STATEMENTS};

/// The least score of a heading that fits the form's order, and of one that doesn't, whose title must then fit.
const LEAST_IN_ORDER: f32 = 1.0;
const LEAST_OUT_OF_ORDER: f32 = 4.5;
/// What fitting the order adds to a heading's confidence, and the most that a rival takes from it.
const IN_ORDER: f32 = 1.0;
const RIVAL: f32 = 2.0;
/// One printed line. A longer one that opens with "Part II" is a sentence.
const LONGEST_PART_TITLE: usize = 120;
/// Room for MD&A's full title with a remark after it.
const LONGEST_BARE_TITLE: usize = 140;
/// "SIGNATURES" with a space between its letters, and a mark after it.
const LONGEST_SIGNATURES_TITLE: usize = 21;
/// With fewer headings that say "Item", a bare number is more likely a note's, or an entry of an index.
const FEWEST_LABELLED: usize = 3;

pub struct Heading {
    pub passage: usize,
    pub slots: SmallVec<[Slot; 1]>,
    /// False where the Item has no heading, and `passage` is its first text.
    pub is_printed: bool,
    pub confidence: f64,
}

/// The Item headings in reading order. Gives their passages, and those of Parts and signatures, their roles.
pub fn choose(passages: &mut Passages, candidates: &[Candidate], report: &Report) -> Vec<Heading> {
    let mut chosen = best_sequence(candidates, report);
    let in_order = chosen.len();
    add_out_of_order(&mut chosen, candidates, report);
    let mut rivals: FxHashMap<_, f32> = FxHashMap::default();
    let taken: FxHashSet<usize> = chosen.iter().map(|(candidate, _)| candidate.passage).collect();
    for other in candidates.iter().filter(|other| !taken.contains(&other.passage)) {
        let best = rivals.entry(report.rank(&other.readings[0])).or_default();
        *best = best.max(other.readings[0].score);
    }
    let mut headings = Vec::with_capacity(chosen.len());
    for (index, (candidate, reading)) in chosen.into_iter().enumerate() {
        let rivalry = rivals.get(&report.rank(reading)).map_or(0.0, |rival| (rival / reading.score).min(1.0));
        let score = reading.score + if index < in_order { IN_ORDER } else { 0.0 } - RIVAL * rivalry;
        if let Some(title) = candidate.title_passage {
            passages.extend_title(candidate.passage, title);
        }
        let (passage, slots) = (candidate.passage, reading.slots.clone());
        headings.push(Heading { passage, slots, is_printed: true, confidence: confidence(score) });
    }
    headings.sort_by_key(|heading| heading.passage);
    add_unlabelled(passages, &mut headings, report);
    add_numbered(passages, &mut headings, report);
    headings.iter().filter(|it| it.is_printed).for_each(|it| passages[it.passage].role = Role::Item);
    mark_parts(passages, &headings);
    mark_signatures(passages, &headings);
    headings
}

type Choice<'a> = (&'a Candidate, &'a Reading);

/// The candidates of the highest total score whose Items come in the form's order.
fn best_sequence<'a>(candidates: &'a [Candidate], report: &Report) -> Vec<Choice<'a>> {
    // Each step is a choice and the step before it; `best` holds the best total that ends at each rank.
    let mut steps: Vec<(Choice, Option<usize>)> = Vec::new();
    let mut best: BTreeMap<_, (f32, usize)> = BTreeMap::new();
    let highest = |a: &&(f32, usize), b: &&(f32, usize)| a.0.total_cmp(&b.0);
    for candidate in candidates {
        let extend = |reading: &'a Reading| {
            (reading, best.range(..report.rank(reading)).map(|(_, end)| end).max_by(highest).copied())
        };
        let readings = candidate.readings.iter().filter(|reading| reading.score >= LEAST_IN_ORDER);
        for (reading, before) in readings.map(extend).collect::<SmallVec<[_; 2]>>() {
            let total = before.map_or(0.0, |(total, _)| total) + reading.score;
            if best.get(&report.rank(reading)).is_none_or(|(known, _)| total > *known) {
                best.insert(report.rank(reading), (total, steps.len()));
                steps.push(((candidate, reading), before.map(|(_, step)| step)));
            }
        }
    }
    let last = best.values().max_by(highest).map(|(_, step)| *step);
    std::iter::successors(last, |step| steps[*step].1).map(|step| steps[step].0).collect()
}

/// Adds clear headings of Items that the sequence lacks. Some reports put Part II first, and 8-Ks keep no order.
fn add_out_of_order<'a>(chosen: &mut Vec<Choice<'a>>, candidates: &'a [Candidate], report: &Report) {
    let rank = |slot: &Slot| report.rank_of(slot);
    let mut found: FxHashSet<_> = chosen.iter().flat_map(|(_, reading)| reading.slots.iter().map(rank)).collect();
    let taken: FxHashSet<usize> = chosen.iter().map(|(candidate, _)| candidate.passage).collect();
    let mut others: Vec<Choice> = candidates.iter().map(|candidate| (candidate, &candidate.readings[0])).collect();
    others.retain(|(candidate, reading)| reading.score >= LEAST_OUT_OF_ORDER && !taken.contains(&candidate.passage));
    others.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
    chosen.extend(others.into_iter().filter(|(_, reading)| found.insert(report.rank(reading))));
}

/// Adds missing Items that a title alone opens, between their neighbours. Quarterly reports often do so throughout
/// Part I, and start their statements with no title at all.
fn add_unlabelled(passages: &Passages, headings: &mut Vec<Heading>, report: &Report) {
    // Only the first is sure enough outside a 10-Q.
    let bare_titles = [
        (&MDA, phrases!("managements discussion*, management s discussion*")),
        (&STATEMENTS, phrases!("financial statements")),
        (&MARKET_RISK, phrases!("quantitative and qualitative")),
        (&CONTROLS, phrases!("controls and procedures")),
    ];
    for (topic, titles) in bare_titles.into_iter().filter(|(topic, _)| report.form.restarts || *topic == &MDA) {
        let mut entries = report.form.entries.iter();
        let Some(entry) = entries.find(|entry| entry.topic == topic && report.in_force(entry)) else { continue };
        let rank = |slot: &Slot| report.rank_of(slot);
        let slot = Slot { part: entry.part, number: entry.number, topic: Some(topic) };
        let is_found = headings.iter().flat_map(|heading| &heading.slots).any(|other| rank(other) == rank(&slot));
        let Some(next) = headings.iter().position(|heading| rank(&heading.slots[0]) > rank(&slot)) else { continue };
        if is_found || next == 0 && !report.form.restarts {
            continue;
        }
        let start = next.checked_sub(1).map_or(0, |previous| headings[previous].passage + 1);
        let mut gap = (start..headings[next].passage).filter(|at| passages[*at].is_free());
        let found = match topic == &STATEMENTS {
            true => start_of_statements(passages, gap),
            false => gap.find(|at| is_bare_title(passages, *at, titles)),
        };
        if let Some(passage) = found {
            let is_printed = is_bare_title(passages, passage, titles);
            let score = if is_printed { weight::TITLE_FITS } else { weight::RIGHT_PART } + IN_ORDER;
            let slots = smallvec::smallvec![slot];
            headings.insert(next, Heading { passage, slots, is_printed, confidence: confidence(score) });
        }
    }
}

/// Adds missing Items whose heading has a number without the word, such as "15. Exhibits", between their neighbours.
fn add_numbered(passages: &Passages, headings: &mut Vec<Heading>, report: &Report) {
    let rank = |slot: &Slot| report.rank_of(slot);
    let is_labelled = headings.len() >= FEWEST_LABELLED;
    for entry in report.form.entries.iter().filter(|entry| is_labelled && entry.part > 0 && report.in_force(entry)) {
        let slot = Slot { part: entry.part, number: entry.number, topic: Some(entry.topic) };
        let next = headings.iter().position(|heading| rank(&heading.slots[0]) > rank(&slot)).unwrap_or(headings.len());
        let is_found = headings.iter().flat_map(|heading| &heading.slots).any(|other| rank(other) == rank(&slot));
        // Notes are numbered too. They lie in the Item of the statements, or after the last one.
        let may_be_note = next == headings.len() || next > 0 && headings[next - 1].slots[0].topic == Some(&STATEMENTS);
        if is_found || next == 0 || may_be_note && !entry.required {
            continue;
        }
        let is_heading = |at: &usize| {
            let passage = &passages[*at];
            let fits = |it: ItemLabel| it.numbers[0].0 == entry.number && entry.topic.fits(it.rest) && is_line(passage);
            let stands_out = || passages.emphasis(*at).any() || is_capitals(&passage.text);
            passage.is_free() && label::bare_item(&passage.text).is_some_and(fits) && stands_out()
        };
        let end = headings.get(next).map_or(passages.len(), |heading| heading.passage);
        if let Some(passage) = (headings[next - 1].passage + 1..end).find(is_heading) {
            let (slots, confidence) = (smallvec::smallvec![slot], confidence(weight::TITLE_FITS + IN_ORDER));
            headings.insert(next, Heading { passage, slots, is_printed: true, confidence });
        }
    }
}

/// Whether it is short enough for a title, and no entry of a table of contents.
fn is_line(passage: &Passage) -> bool {
    !passage.is_table() && passage.text.len() <= LONGEST_BARE_TITLE && !names_page(&passage.text)
}

fn is_bare_title(passages: &Passages, at: usize, titles: &Phrases) -> bool {
    let passage = &passages[at];
    is_line(passage) && titles.open(&*passage.text) && (looks_like_title(&passage.text) || passages.emphasis(at).any())
}

/// The passage after the heading of Part I, or else the first statement's title.
fn start_of_statements(passages: &Passages, gap: impl Iterator<Item = usize> + Clone) -> Option<usize> {
    let is_part = |at: &usize| label::part(&passages[*at].text).is_some_and(|(part, _)| part == 1);
    let is_statement = |at: &usize| chapter_title(passages, *at) == Some(Chapter::Statement);
    let first = gap.clone().find(is_statement);
    let part = gap.clone().take_while(|at| first.is_none_or(|first| *at < first)).filter(is_part).last();
    part.and_then(|part| gap.clone().find(|at| *at > part)).or(first)
}

/// Marks the heading of each Part: the one nearest above its first Item.
fn mark_parts(passages: &mut Passages, headings: &[Heading]) {
    let (mut start, mut current) = (0, 0);
    for heading in headings {
        let part = heading.slots[0].part;
        let names_part = |at: &usize| {
            let text = &passages[*at].text;
            // A Part's divider page may list its Items, right under its heading.
            let opens_list = || {
                let is_listed = |at: usize| passages[at].role == Role::Contents;
                start > 0 && is_listed(*at) && !is_listed(at - 1) && passages[at - 1].page < passages[*at].page
            };
            let is_heading = (passages[*at].is_free() || opens_list()) && text.len() <= LONGEST_PART_TITLE;
            is_heading && label::part(text).is_some_and(|(number, _)| number == part)
        };
        if part != current
            && let Some(at) = (start..heading.passage).rfind(names_part)
        {
            passages[at].role = Role::Part(part);
            let is_bare = label::part(&passages[at].text).is_some_and(|(_, rest)| rest.is_empty());
            let is_title =
                |next: &usize| is_bare_title(passages, *next, phrases!("financial information, other information"));
            if let Some(title) = passages.after(at).filter(|next| is_bare && *next < heading.passage).filter(is_title) {
                passages.extend_title(at, title);
            }
        }
        (start, current) = (heading.passage + 1, part);
    }
}

fn mark_signatures(passages: &mut Passages, headings: &[Heading]) {
    let start = headings.last().map_or(0, |heading| heading.passage + 1);
    let is_title = |at: &usize| {
        let passage = &passages[*at];
        let is_short = passage.text.len() <= LONGEST_SIGNATURES_TITLE;
        let is_word = || phrases!("signature, signatures, signature s").whole(&passage.text.replace(' ', "")).is_some();
        let opens_block = |next: usize| {
            let text = &*passages[next].text;
            ends_sentence(text) || phrases!("pursuant, accordance, registrant*").occur_in(title_start(text))
        };
        passage.is_free() && is_short && is_word() && passages.after(*at).is_some_and(opens_block)
    };
    let says_signed = |at: &usize| {
        let text = &*passages[*at].text;
        let opens = passages[*at].is_free() && phrases!("pursuant to the requirements, in accordance with").open(text);
        opens && phrases!("duly caused, caused this report to be signed").occur_in(text)
    };
    if let Some(at) = (start..passages.len()).find(is_title) {
        passages[at].role = Role::Signatures;
    } else if let Some(at) = (start..passages.len()).find(says_signed).filter(|_| !headings.is_empty()) {
        passages[at].role = Role::Signed;
    }
}
