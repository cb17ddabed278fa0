//! Lines that may open an Item, and the evidence for each.

use smallvec::SmallVec;

use crate::document::pages::numbers::names_page;
use crate::english::label::{self, ItemLabel, Number};
use crate::english::lines::{is_capitals, looks_like_title, says_continued, says_nothing, starts_lower, title_start};
use crate::english::phrases;
use crate::english::sentences::{ends_open, ends_sentence};
use crate::rows::CompactString;
use crate::sections::passages::{Passages, Role};
use crate::sections::registry::{Entry, ItemList, part_name};
use crate::sections::topics::Topic;

/// What each piece of evidence adds to the case that a line opens an Item.
pub mod weight {
    pub const LABEL: f32 = 1.0;
    pub const TITLE_FITS: f32 = 3.0;
    pub const STANDS_OUT: f32 = 1.0;
    pub const TEXT_FOLLOWS: f32 = 0.5;
    pub const RIGHT_PART: f32 = 0.75;
    pub const RIGHT_ERA: f32 = 0.1;
    pub const UNKNOWN_ITEM: f32 = -1.25;
    pub const READS_AS_PROSE: f32 = -2.0;
    pub const INSIDE_PARAGRAPH: f32 = -0.75;
    pub const NAMES_PARAGRAPH: f32 = -1.0;
    pub const NAMES_PAGE: f32 = -2.0;
    pub const RUNNING_HEADER: f32 = -0.25;
    pub const CONTINUED: f32 = -3.5;
    pub const SMALL_TYPE: f32 = -0.5;
}

/// The score at which confidence is one half: a label that stands out, and nothing else.
const EVEN_ODDS: f32 = 2.0;
/// The longest passage that is taken for the title of the bare label above it: about two printed lines.
const LONGEST_TITLE: usize = 200;

/// An Item's place in its form.
#[derive(Clone, Copy)]
pub struct Slot {
    pub part: u8,
    pub number: Number,
    pub topic: Option<&'static Topic>,
}

impl Slot {
    pub fn name(&self) -> CompactString {
        compact_str::format_compact!("{}", self.number)
    }

    pub fn part_name(&self) -> Option<CompactString> {
        part_name(self.part).map(CompactString::const_new)
    }
}

/// One way to read a candidate: in a 10-Q, `Item 1` may belong to either Part.
pub struct Reading {
    /// More than one in a combined heading; never empty.
    pub slots: SmallVec<[Slot; 1]>,
    pub score: f32,
}

pub struct Candidate {
    pub passage: usize,
    /// The passage that holds the title, or the rest of it.
    pub title_passage: Option<usize>,
    /// The best first; never empty.
    pub readings: SmallVec<[Reading; 2]>,
    /// Whether it ends in a page number, or links to a later place.
    pub names_page: bool,
}

pub struct Report {
    pub form: &'static ItemList,
    /// The year of filing.
    pub year: Option<i32>,
}

impl Report {
    pub fn in_force(&self, entry: &Entry) -> bool {
        entry.years.contains(&self.year.unwrap_or(i32::MAX))
    }

    pub fn rank(&self, reading: &Reading) -> (u8, Number) {
        self.rank_of(&reading.slots[0])
    }

    /// Where an Item comes in the form's order.
    pub fn rank_of(&self, slot: &Slot) -> (u8, Number) {
        (if self.form.restarts { slot.part } else { 0 }, slot.number)
    }
}

pub fn confidence(score: f32) -> f64 {
    (1000.0 / (1.0 + f64::from(EVEN_ODDS - score).exp())).round() / 1000.0
}

pub fn find(passages: &Passages, report: &Report) -> Vec<Candidate> {
    let (mut candidates, mut part) = (Vec::new(), 0);
    for (at, passage) in passages.iter().enumerate() {
        // A heading at the top of its page can repeat the running header of the page before.
        let may_head = || passage.is_free() || !says_continued(&passage.text) && passages.emphasis(at).any();
        if let Some((number, _)) = label::part(&passage.text) {
            part = number;
        } else if let Some(label) = label::item(&passage.text).filter(|_| may_head()) {
            candidates.extend(candidate(passages, at, &label, report, part));
        }
    }
    candidates
}

fn candidate(passages: &Passages, at: usize, label: &ItemLabel, report: &Report, part: u8) -> Option<Candidate> {
    let passage = &passages[at];
    let title_passage = title_passage(passages, at, label.rest);
    let rest = title_passage.map_or("", |next| &passages[next].text);
    let title = format!("{} {rest}", title_start(label.rest));
    let title = title_start(&title);
    let last = title_passage.unwrap_or(at);
    let links_ahead = || passages.pages.link_target(at, last).is_some_and(|target| target > last + 1);
    let names_page = names_page(if rest.is_empty() { label.rest } else { rest }) || links_ahead();
    let emphasis = passages.emphasis(at);
    let stands_out = emphasis.any() || is_capitals(&passage.text) || passage.is_centred();
    let text_follows = passages.after(last).is_some_and(|next| label::item(&passages[next].text).is_none());
    let follows_prose = passage.is_tail && !passage.is_table() && label::part(&passages[at - 1].text).is_none();
    let evidence = [
        (true, weight::LABEL),
        (stands_out, weight::STANDS_OUT),
        (text_follows, weight::TEXT_FOLLOWS),
        (reads_as_prose(label.rest, title), weight::READS_AS_PROSE),
        (follows_prose && !stands_out, weight::INSIDE_PARAGRAPH),
        (label.names_paragraph, weight::NAMES_PARAGRAPH),
        (names_page, weight::NAMES_PAGE),
        (passage.role == Role::FirstHeader, weight::RUNNING_HEADER),
        (passage.role == Role::Furniture || says_continued(&passage.text), weight::CONTINUED),
        (emphasis.smaller, weight::SMALL_TYPE),
    ];
    let score: f32 = evidence.iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).sum();
    let mut readings = readings(label, title, report, part);
    readings.iter_mut().for_each(|reading| reading.score += score);
    (!readings.is_empty()).then_some(Candidate { passage: at, title_passage, readings, names_page })
}

/// The ways to read a label that follows the heading of `part`, the best first, scored by number and title alone.
pub fn readings(label: &ItemLabel, title: &str, report: &Report, part: u8) -> SmallVec<[Reading; 2]> {
    let parts: &[Option<u8>] = if report.form.restarts { &[Some(1), Some(2)] } else { &[None] };
    let mut readings: SmallVec<[Reading; 2]> = SmallVec::new();
    for &within in parts {
        let Some(mut reading) = read(label, title, report, within) else { continue };
        reading.score += if within.is_none_or(|within| within == part.max(1)) { weight::RIGHT_PART } else { 0.0 };
        readings.push(reading);
    }
    readings.sort_by(|a, b| b.score.total_cmp(&a.score));
    readings
}

/// The numbers of the later labels in a heading such as "Item 1. Business and Item 2. Properties".
fn later_numbers(title: &str) -> SmallVec<[(Number, Number); 2]> {
    let mut numbers = SmallVec::new();
    phrases!("item").each(title, |found| {
        let (before, rest) = title.split_at(found.range.start);
        let is_joined = before.trim_end().ends_with(['&', ';', ',', '/']) || phrases!("and$").occur_in(before);
        let label = label::item(rest).filter(|it| is_joined && looks_like_title(before) && looks_like_title(it.rest));
        numbers.extend(label.filter(|label| !label.rest.is_empty()).into_iter().flat_map(|label| label.numbers));
    });
    numbers
}

/// The next passage, if it holds the title of a bare label or the rest of a title that wraps.
fn title_passage(passages: &Passages, at: usize, title: &str) -> Option<usize> {
    let next = passages.after(at)?;
    let (passage, text) = (&passages[next], &*passages[next].text);
    let is_line = text.len() <= LONGEST_TITLE && (!passage.is_table() || !text.contains('\n'));
    if !is_line || passage.page != passages[at].page || label::item(text).is_some() || label::part(text).is_some() {
        return None;
    }
    let is_title = looks_like_title(text) || passages.emphasis(next).any();
    // How the second line starts in the longest of the forms' titles.
    let second_lines = phrases!("and, of, condition*, financial condition and results, stockholder matters");
    let wraps = ends_open(title) || is_title && !ends_sentence(title) && second_lines.open(text);
    (!says_nothing(text) && (title.is_empty() && (is_title || !ends_sentence(text)) || wraps)).then_some(next)
}

/// "Item 7 of this report", "Item 8 is hereby amended". A title in small capitals can be typed as "business".
fn reads_as_prose(rest: &str, title: &str) -> bool {
    starts_lower(rest) && !phrases!("business*").open(title)
        || rest.starts_with([',', ')', ';', '"', '“'])
        || phrases!("is, are, was, were, has, have, of this, of form, of part").occur_in(title)
}

/// Reads a label as Items in one Part, or in any. `None` if the form has no such number.
fn read(label: &ItemLabel, title: &str, report: &Report, part: Option<u8>) -> Option<Reading> {
    let entries = || report.form.entries.iter().filter(|entry| part.is_none_or(|part| entry.part == part));
    let mut numbers: SmallVec<[Number; 4]> = SmallVec::new();
    let later = later_numbers(title).into_iter().filter(|(number, _)| *number > label.numbers[0].0);
    for (first, last) in label.numbers.iter().copied().chain(later) {
        let between = entries().filter(|entry| first < entry.number && entry.number < last && report.in_force(entry));
        numbers.extend([first].into_iter().chain(between.map(|entry| entry.number)).chain([last]));
    }
    numbers.dedup();
    let (mut reading, mut title_fits) = (Reading { slots: SmallVec::new(), score: 0.0 }, false);
    for number in numbers {
        let best = |number: Number| {
            let meanings = entries().filter(|entry| entry.number == number).rev();
            meanings.max_by_key(|entry| (entry.topic.fits(title), report.in_force(entry)))
        };
        let plain = best(Number { letter: 0, ..number });
        // `Item 6(a). Exhibits` is Item 6, while `Item 7(a). Market Risk` is Item 7A.
        let known = best(number).filter(|entry| entry.topic.fits(title) || !label.letter_in_brackets);
        let fitting = plain.filter(|entry| label.letter_in_brackets || entry.topic.fits(title) && known.is_none());
        let Some(entry) = known.or(fitting) else {
            reading.score += weight::UNKNOWN_ITEM;
            reading.slots.push(Slot { part: plain?.part, number, topic: None });
            continue;
        };
        reading.score += if entry.number == number { 0.0 } else { weight::NAMES_PARAGRAPH };
        reading.score += if report.in_force(entry) { weight::RIGHT_ERA } else { 0.0 };
        title_fits |= entry.topic.fits(title);
        reading.slots.push(Slot { part: entry.part, number: entry.number, topic: Some(entry.topic) });
    }
    reading.slots.dedup_by_key(|slot| slot.number);
    reading.score += if title_fits { weight::TITLE_FITS } else { 0.0 };
    Some(reading)
}
