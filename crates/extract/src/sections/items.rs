//! Chooses a report's Item headings as the best sequence of candidates, then its Parts and signatures.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::candidates::{Candidate, Reading, Report, Slot, weight};
use super::label;
use super::registry::{CONTROLS, MARKET_RISK, MDA, STATEMENTS, Topic};
use super::units::{Role, Units};
use super::words::{Plain, after, ends_sentence, is_capitals, is_title_case};

/// The least score of a heading that fits the form's order, and of one that doesn't.
const LEAST_IN_ORDER: f32 = 1.0;
const LEAST_OUT_OF_ORDER: f32 = 4.5;
/// What fitting the order adds to a heading's confidence, and the most that a rival takes from it.
const IN_ORDER: f32 = 1.0;
const RIVAL: f32 = 2.0;
/// The score at which confidence is one half.
const EVEN_ODDS: f32 = 2.0;
const LONGEST_PART_TITLE: usize = 120;
const LONGEST_BARE_TITLE: usize = 140;
/// How the titles start that open an Item without its label. Only the first is sure enough outside a 10-Q.
const BARE_TITLES: [(&Topic, &[&str]); 4] = [
    (&MDA, &["managements discussion", "management s discussion"]),
    (&STATEMENTS, &["financial statements"]),
    (&MARKET_RISK, &["quantitative and qualitative"]),
    (&CONTROLS, &["controls and procedures"]),
];

pub struct Heading {
    pub unit: usize,
    pub slots: SmallVec<[Slot; 1]>,
    /// False where the Item has no heading, and `unit` is its first text.
    pub is_printed: bool,
    pub confidence: f64,
}

/// The Item headings in reading order. Gives their units, and those of Parts and signatures, their roles.
pub fn choose(units: &mut Units, candidates: &[Candidate], report: &Report) -> Vec<Heading> {
    let mut chosen = best_sequence(candidates, report);
    let in_order = chosen.len();
    add_out_of_order(&mut chosen, candidates, report);
    let mut rivals: FxHashMap<_, f32> = FxHashMap::default();
    let taken: FxHashSet<usize> = chosen.iter().map(|(candidate, _)| candidate.unit).collect();
    for other in candidates.iter().filter(|other| !taken.contains(&other.unit)) {
        let best = rivals.entry(report.rank(&other.readings[0])).or_default();
        *best = best.max(other.readings[0].score);
    }
    let mut headings = Vec::with_capacity(chosen.len());
    for (index, (candidate, reading)) in chosen.into_iter().enumerate() {
        let rivalry = rivals.get(&report.rank(reading)).map_or(0.0, |rival| (rival / reading.score).min(1.0));
        let score = reading.score + if index < in_order { IN_ORDER } else { 0.0 } - RIVAL * rivalry;
        if let Some(title) = candidate.title_unit {
            units.extend_title(candidate.unit, title);
        }
        let (unit, slots) = (candidate.unit, reading.slots.clone());
        headings.push(Heading { unit, slots, is_printed: true, confidence: confidence(score) });
    }
    headings.sort_by_key(|heading| heading.unit);
    add_unlabelled(units, &mut headings, report);
    for (index, heading) in headings.iter().enumerate().filter(|(_, heading)| heading.is_printed) {
        units.list[heading.unit].role = Role::Item(index);
    }
    mark_parts(units, &headings);
    mark_signatures(units, &headings);
    headings
}

pub fn confidence(score: f32) -> f64 {
    (1000.0 / (1.0 + f64::from(EVEN_ODDS - score).exp())).round() / 1000.0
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
    let rank = |slot: &Slot| report.form.rank(slot.part, slot.number);
    let mut found: FxHashSet<_> = chosen.iter().flat_map(|(_, reading)| reading.slots.iter().map(rank)).collect();
    let taken: FxHashSet<usize> = chosen.iter().map(|(candidate, _)| candidate.unit).collect();
    let mut others: Vec<Choice> = candidates.iter().map(|candidate| (candidate, &candidate.readings[0])).collect();
    others.retain(|(candidate, reading)| reading.score >= LEAST_OUT_OF_ORDER && !taken.contains(&candidate.unit));
    others.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
    chosen.extend(others.into_iter().filter(|(_, reading)| found.insert(report.rank(reading))));
}

/// Adds missing Items that a title alone opens, between their neighbours. Quarterly reports often do so throughout
/// Part I, and start their statements with no title at all.
fn add_unlabelled(units: &Units, headings: &mut Vec<Heading>, report: &Report) {
    for (topic, titles) in BARE_TITLES.into_iter().take(if report.form.restarts { BARE_TITLES.len() } else { 1 }) {
        let Some(entry) = report.form.entries.iter().find(|entry| entry.topic == topic && report.in_force(entry))
        else {
            continue;
        };
        let rank = |slot: &Slot| report.form.rank(slot.part, slot.number);
        let slot = Slot { part: entry.part, number: entry.number, topic: Some(topic) };
        if headings.iter().flat_map(|heading| &heading.slots).any(|other| rank(other) == rank(&slot)) {
            continue;
        }
        let Some(next) = headings.iter().position(|heading| rank(&heading.slots[0]) > rank(&slot)) else { continue };
        if next == 0 && !report.form.restarts {
            continue;
        }
        let start = next.checked_sub(1).map_or(0, |previous| headings[previous].unit + 1);
        let mut gap = (start..headings[next].unit).filter(|at| units.list[*at].is_free());
        let found = match topic == &STATEMENTS {
            true => start_of_statements(units, gap),
            false => gap.find(|at| is_bare_title(units, *at, titles)),
        };
        if let Some(unit) = found {
            let is_printed = is_bare_title(units, unit, titles);
            let score = if is_printed { weight::TITLE_FITS } else { weight::RIGHT_PART } + IN_ORDER;
            let slots = smallvec::smallvec![slot];
            headings.insert(next, Heading { unit, slots, is_printed, confidence: confidence(score) });
        }
    }
}

fn is_bare_title(units: &Units, at: usize, phrases: &[&str]) -> bool {
    let unit = &units.list[at];
    let is_line = !unit.is_table() && unit.text.len() <= LONGEST_BARE_TITLE;
    is_line
        && (is_capitals(&unit.text) || is_title_case(&unit.text) || units.emphasis(at).any())
        && !super::candidates::names_page(&unit.text)
        && Plain::title(&unit.text).opens_with(phrases)
}

/// The unit after the heading of Part I, or else the first statement's title.
fn start_of_statements(units: &Units, gap: impl Iterator<Item = usize> + Clone) -> Option<usize> {
    let is_part = |at: &usize| label::part(&units.list[*at].text).is_some_and(|(part, _)| part == 1);
    let is_statement = |at: &usize| super::landmarks::is_statement_title(units, *at);
    let first = gap.clone().find(is_statement);
    let part = gap.clone().take_while(|at| first.is_none_or(|first| *at < first)).filter(is_part).last();
    part.and_then(|part| gap.clone().find(|at| *at > part)).or(first)
}

/// Marks the heading of each Part: the one nearest above its first Item.
fn mark_parts(units: &mut Units, headings: &[Heading]) {
    let (mut start, mut current) = (0, 0);
    for heading in headings {
        let part = heading.slots[0].part;
        let names_part = |at: &usize| {
            let text = &units.list[*at].text;
            let is_heading = units.list[*at].is_free() && text.len() <= LONGEST_PART_TITLE;
            is_heading && label::part(text).is_some_and(|(number, _)| number == part)
        };
        if part != current
            && let Some(at) = (start..heading.unit).rfind(names_part)
        {
            units.list[at].role = Role::Part(part);
            let is_bare = label::part(&units.list[at].text).is_some_and(|(_, rest)| rest.is_empty());
            let is_title = |next: &usize| is_bare_title(units, *next, &["financial information", "other information"]);
            if let Some(title) = units.after(at).filter(|next| is_bare && *next < heading.unit).filter(is_title) {
                units.extend_title(at, title);
            }
        }
        (start, current) = (heading.unit + 1, part);
    }
}

fn mark_signatures(units: &mut Units, headings: &[Heading]) {
    let start = headings.last().map_or(0, |heading| heading.unit + 1);
    let is_title = |at: &usize| {
        let unit = &units.list[*at];
        let rest = after(&unit.text, "signature").or_else(|| after(&unit.text, "s i g n a t u r e"));
        let opens_block = |next: usize| {
            let text = &units.list[next].text;
            ends_sentence(text) || Plain::title(text).has(&["pursuant", "accordance", "registrant"])
        };
        unit.is_free() && rest.is_some_and(|rest| rest.len() <= 4) && units.after(*at).is_some_and(opens_block)
    };
    if let Some(at) = (start..units.list.len()).find(is_title) {
        units.list[at].role = Role::Signatures;
    }
}
