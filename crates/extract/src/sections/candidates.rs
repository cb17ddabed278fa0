//! Lines that may open an Item, and the evidence for each.

use smallvec::SmallVec;

use super::label::{self, ItemLabel, Number};
use super::registry::{Entry, Form, Topic, part_name};
use super::units::{Role, Units};
use super::words::{
    Plain, ends_open, ends_sentence, is_capitals, is_title_case, says_continued, says_nothing, starts_lower,
};
use crate::rows::CompactString;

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

/// The longest unit that is taken for the title of the bare label above it.
const LONGEST_TITLE: usize = 200;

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
#[derive(Clone)]
pub struct Reading {
    /// More than one in a combined heading; never empty.
    pub slots: SmallVec<[Slot; 1]>,
    pub title_fits: bool,
    pub score: f32,
}

pub struct Candidate {
    pub unit: usize,
    /// The unit that holds the title, or the rest of it.
    pub title_unit: Option<usize>,
    /// The best first; never empty.
    pub readings: SmallVec<[Reading; 2]>,
    /// Whether it ends in a page number, or links to a later place.
    pub names_page: bool,
}

pub struct Report {
    pub form: &'static Form,
    /// The year of filing.
    pub year: Option<i32>,
}

impl Report {
    pub fn in_force(&self, entry: &Entry) -> bool {
        entry.years.contains(&self.year.unwrap_or(i32::MAX))
    }

    pub fn rank(&self, reading: &Reading) -> (u8, Number) {
        self.form.rank(reading.slots[0].part, reading.slots[0].number)
    }
}

pub fn find(units: &Units, report: &Report) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    let mut part = 0;
    for (at, unit) in units.list.iter().enumerate() {
        if let Some((number, _)) = label::part(&unit.text) {
            part = number;
        } else if let Some(label) = label::item(&unit.text).filter(|_| unit.is_free() || could_be_heading(units, at)) {
            candidates.extend(candidate(units, at, &label, report, part));
        }
    }
    candidates
}

/// A heading at the top of its page can repeat the running header of the page before.
fn could_be_heading(units: &Units, at: usize) -> bool {
    !says_continued(&units.list[at].text) && units.emphasis(at).any()
}

fn candidate(units: &Units, at: usize, label: &ItemLabel, report: &Report, part: u8) -> Option<Candidate> {
    let unit = &units.list[at];
    let title_unit = title_unit(units, at, label.rest);
    let rest = title_unit.map_or("", |next| &units.list[next].text);
    let title = Plain::title(&format!("{} {rest}", &label.rest[..label.rest.floor_char_boundary(LONGEST_TITLE)]));
    let last = title_unit.unwrap_or(at);
    let names_page = names_page(if rest.is_empty() { label.rest } else { rest }) || links_ahead(units, at, last);
    let emphasis = units.emphasis(at);
    let stands_out = emphasis.any() || is_capitals(&unit.text) || unit.is_centred();
    let text_follows = units.after(last).is_some_and(|next| label::item(&units.list[next].text).is_none());
    let follows_prose = unit.is_tail && !unit.is_table() && label::part(&units.list[at - 1].text).is_none();
    let evidence = [
        (true, weight::LABEL),
        (stands_out, weight::STANDS_OUT),
        (text_follows, weight::TEXT_FOLLOWS),
        (reads_as_prose(label.rest, &title), weight::READS_AS_PROSE),
        (follows_prose && !stands_out, weight::INSIDE_PARAGRAPH),
        (label.names_paragraph, weight::NAMES_PARAGRAPH),
        (names_page, weight::NAMES_PAGE),
        (unit.role == Role::FirstHeader, weight::RUNNING_HEADER),
        (unit.role == Role::Furniture || says_continued(&unit.text), weight::CONTINUED),
        (emphasis.smaller, weight::SMALL_TYPE),
    ];
    let score: f32 = evidence.iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).sum();
    let parts: &[Option<u8>] = if report.form.restarts { &[Some(1), Some(2)] } else { &[None] };
    let mut readings: SmallVec<[Reading; 2]> = SmallVec::new();
    for &within in parts {
        let Some(mut reading) = read(label, &title, report, within) else { continue };
        reading.score +=
            score + if within.is_none_or(|within| within == part.max(1)) { weight::RIGHT_PART } else { 0.0 };
        readings.push(reading);
    }
    readings.sort_by(|a, b| b.score.total_cmp(&a.score));
    (!readings.is_empty()).then_some(Candidate { unit: at, title_unit, readings, names_page })
}

/// The next unit, if it holds the title of a bare label or the rest of a title that wraps.
fn title_unit(units: &Units, at: usize, title: &str) -> Option<usize> {
    let next = units.after(at)?;
    let (unit, text) = (&units.list[next], &*units.list[next].text);
    let is_line = text.len() <= LONGEST_TITLE && (!unit.is_table() || !text.contains('\n'));
    if !is_line || unit.page != units.list[at].page || label::item(text).is_some() || label::part(text).is_some() {
        return None;
    }
    let is_title = is_capitals(text) || is_title_case(text) || units.emphasis(next).any();

    let wraps = ends_open(title) || is_title && !ends_sentence(title) && Plain::title(text).opens_with(WRAPPED);
    (!says_nothing(text) && (title.is_empty() && (is_title || !ends_sentence(text)) || wraps)).then_some(next)
}

/// How the second line of a long title starts.
const WRAPPED: &[&str] = &["and ", "of ", "condition", "financial condition and results", "stockholder matters"];

fn reads_as_prose(rest: &str, title: &Plain) -> bool {
    const VERBS: &[&str] = &["is ", "are ", "was ", "were ", "has ", "have ", "of this ", "of form ", "of part "];
    starts_lower(rest) && !title.opens_with(&["business"])
        || rest.starts_with([',', ')', ';', '"', '“'])
        || title.has(VERBS)
}

pub fn names_page(text: &str) -> bool {
    let ranges = text.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(['-', '–']);
    let numbered = |text| label::trailing_page_number(text).is_some();
    numbered(text) || ranges.is_some_and(numbered) || text.contains("....")
}

/// Where the first link in these units leads.
pub fn link_target(units: &Units, first: usize, last: usize) -> Option<u32> {
    let links = &units.content.links;
    // A link's start tag comes before the first visible character.
    let from = first.checked_sub(1).map_or(0, |before| units.list[before].span.end);
    let link = links.get(links.partition_point(|link| link.offset < from))?;
    (link.offset < units.list[last].span.end).then(|| units.anchor(link.target)).flatten()
}

fn links_ahead(units: &Units, first: usize, last: usize) -> bool {
    link_target(units, first, last).is_some_and(|target| units.at_offset(target) > last + 1)
}

fn read(label: &ItemLabel, title: &Plain, report: &Report, part: Option<u8>) -> Option<Reading> {
    let entries = || report.form.entries.iter().filter(|entry| part.is_none_or(|part| entry.part == part));
    let mut numbers: SmallVec<[Number; 4]> = SmallVec::new();
    for &(first, last) in &label.numbers {
        let between = entries().filter(|entry| first < entry.number && entry.number < last && report.in_force(entry));
        numbers.extend([first].into_iter().chain(between.map(|entry| entry.number)).chain([last]));
    }
    numbers.dedup();
    let mut reading = Reading { slots: SmallVec::new(), title_fits: false, score: 0.0 };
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
        reading.title_fits |= entry.topic.fits(title);
        reading.slots.push(Slot { part: entry.part, number: entry.number, topic: Some(entry.topic) });
    }
    reading.slots.dedup_by_key(|slot| slot.number);
    reading.score += if reading.title_fits { weight::TITLE_FITS } else { 0.0 };
    Some(reading)
}
