//! Finds the heading that each entry of a table of contents leads to, and gives it the entry's level.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::chain::{self, Link};
use super::entries::{self, Entry};
use super::title::Title;
use crate::document::pages::numbers::PageNumber;
use crate::english::label::{self, Series};
use crate::english::lines::{letters_hash, starts_lower};
use crate::english::{statement_title, words};
use crate::sections::chapters::Chapter;
use crate::sections::headings;
use crate::sections::passages::{Passage, Passages, Role};

/// A list is a table of contents if this many of its entries are found, and this share of those that name a page.
const FEWEST_FOUND: usize = 3;
const SHARE_FOUND: f32 = 0.4;
/// One list may cover two booklets, so its pages can fall back once in this many entries.
const ENTRIES_PER_FALL: usize = 8;
/// About three printed lines: a proposal's title.
const LONGEST_TITLE: usize = 300;
/// How many passages a title can be set in.
const MOST_LINES: usize = 4;
/// How many lines from an anchor, or from a page's top, a title can be.
const TITLE_DISTANCE: usize = 4;
/// No more lines than this are tried for one entry in one way, which keeps the work linear.
const MOST_TRIED: usize = 24;
/// The share of their words that an entry and a line must have in common, if the entry leads to the line.
const LEAST_LIKENESS: f32 = 0.6;

/// What each piece of evidence adds to the case that a line is an entry's heading.
mod weight {
    pub const LIKENESS: f32 = 4.0;
    pub const LINKED: f32 = 2.0;
    pub const ON_PAGE: f32 = 1.5;
    pub const HEADING: f32 = 1.0;
    /// For each step of [`crate::sections::passages::Prominence`], which only settles ties.
    pub const STYLE: f32 = 0.02;
}

/// What the contents say of one heading.
pub struct Listed {
    rank: u8,
    holds_to: usize,
}

/// The listed headings, by their passage. Lines that only the contents show to be headings become headings.
pub fn find(passages: &mut Passages, untitled: &[Range<usize>], has_items: bool) -> BTreeMap<usize, Listed> {
    let mut lists = titled_lists(passages);
    lists.extend_from_slice(untitled);
    lists.sort_by_key(|list| list.start);
    let (mut listed, mut lines) = (BTreeMap::new(), None);
    for (index, list) in lists.iter().enumerate() {
        let entries = entries::read(passages, list.clone());
        let is_sought = |entry: &Entry| !is_settled(&entry.title, has_items);
        let sought = entries.iter().filter(|entry| entry.page.is_some() && is_sought(entry)).count();
        let numbered = entries.iter().filter(|entry| is_settled(&entry.title, false)).count();
        if sought < FEWEST_FOUND
            || numbered > sought
            || lists_notes(passages, list.start)
            || !has_rising_pages(&entries) && untitled.binary_search_by_key(&list.start, |it| it.start).is_ok()
        {
            continue;
        }
        let lines = lines.get_or_insert_with(|| Lines::of(passages, has_items));
        let is_enough = |found: &Vec<Option<Found>>| {
            let count = found.iter().flatten().count();
            count >= FEWEST_FOUND && count as f32 >= SHARE_FOUND * sought as f32
        };
        // Older prospectuses have their contents on the back cover.
        let places = [list.end..passages.len(), 0..list.start];
        let mut tries = places.into_iter().map(|within| lines.choose(passages, &entries, is_sought, within));
        let Some(found) = tries.find(is_enough) else { continue };
        for passage in passages[list.clone()].iter_mut().filter(|it| is_line(it) || it.is_free()) {
            passage.role = Role::Contents;
        }
        found.iter().flatten().for_each(|found| found.make_heading(passages));
        let clauses = found.iter().flatten().filter(|found| is_settled(&passages[found.at].text, false)).count();
        if 2 * clauses < found.iter().flatten().count() {
            add(&mut listed, &entries, &found, &lists[index + 1..]);
        }
    }
    listed
}

pub fn rank(listed: &BTreeMap<usize, Listed>, titles: &mut [Title], has_items: bool) {
    for index in 0..titles.len() {
        let (title, later) = titles[index..].split_first_mut().expect("the index is in range");
        let is_clause = matches!(title.series, Some(Series::Article | Series::Section));
        let Some(&Listed { rank, holds_to }) = listed.get(&title.at).filter(|_| !is_clause) else { continue };
        // A list names all chapters, but often only some of the headings in a chapter or an Item.
        let mut held = later.iter().take_while(|other| (has_items || rank > 0) && other.at < holds_to);
        let peer = held.find(|other| other.prominence >= title.prominence && !listed.contains_key(&other.at));
        // A list may name the auditor's report or the index, and leave out the statements that stand beside them.
        let holds = !matches!(title.chapter, Some(Chapter::Statement | Chapter::Report | Chapter::Index));
        title.rank = Some(rank);
        title.holds_to = if holds { peer.map_or(holds_to, |other| other.at) } else { 0 };
    }
}

fn titled_lists(passages: &Passages) -> Vec<Range<usize>> {
    let mut lists: Vec<Range<usize>> = Vec::new();
    for at in (0..passages.len()).filter(|at| passages[*at].role == Role::Contents) {
        match lists.last_mut().filter(|list| passages.before(at) == Some(list.end - 1)) {
            Some(list) => list.end = at + 1,
            None => lists.push(at..at + 1),
        }
    }
    lists
}

/// Whether nearly all its numbers rise, as pages do and the ages in a list of officers don't.
fn has_rising_pages(entries: &[Entry]) -> bool {
    let pages: Vec<PageNumber> = entries.iter().filter_map(|entry| entry.page).collect();
    let falls = |pair: &&[PageNumber]| {
        (pair[0].series, pair[0].is_roman) == (pair[1].series, pair[1].is_roman) && pair[1].number < pair[0].number
    };
    pages.windows(2).filter(falls).count() * ENTRIES_PER_FALL <= pages.len()
}

/// Whether its label settles an entry's level, so that the list has nothing to add.
fn is_settled(title: &str, has_items: bool) -> bool {
    label::series(title)
        .is_some_and(|(series, _)| series == Series::Note || series != Series::Numbered && !title.contains('('))
        || has_items && (label::item(title).is_some() || label::part(title).is_some())
}

/// A list below the title of the notes names notes, which are no chapters.
fn lists_notes(passages: &Passages, start: usize) -> bool {
    let mut above = passages[..start].iter().rev().take(TITLE_DISTANCE);
    above.any(|it| matches!(it.role, Role::Heading(_)) && statement_title::opens_notes(&it.text))
}

fn is_line(passage: &Passage) -> bool {
    let is_short = passage.text.len() <= LONGEST_TITLE && (!passage.is_table() || !passage.text.contains('\n'));
    is_short && passage.is_free() || matches!(passage.role, Role::Heading(_))
}

/// Records the levels of one list's entries. A chapter's own contents go below that chapter.
fn add(listed: &mut BTreeMap<usize, Listed>, entries: &[Entry], found: &[Option<Found>], later: &[Range<usize>]) {
    let places = || found.iter().flatten().map(|found| found.at);
    let (Some(first), Some(last)) = (places().min(), places().max()) else { return };
    let mut earlier = listed.range(..first).rev().take(MOST_TRIED).map(|(_, it)| it);
    let top = earlier.find(|it| it.holds_to > last).map_or(0, |chapter| chapter.rank.saturating_add(1));
    let ancestors = |entry: usize| std::iter::successors(entries[entry].parent, |entry| entries[*entry].parent);
    for (entry, at) in found.iter().enumerate().filter_map(|(entry, found)| Some((entry, found.as_ref()?.at))) {
        let rank = ancestors(entry).filter(|above| found[*above].is_some()).fold(top, |rank, _| rank.saturating_add(1));
        let is_below = |other: &usize| entries[*other].parent.is_some_and(|parent| parent >= entry);
        let after = entry + 1 + (entry + 1..entries.len()).take_while(is_below).count();
        let last_below = found[entry..after].iter().flatten().map(|found| found.at + 1).max().unwrap_or(0);
        // If the next entry wasn't found, or another list comes first, styles must tell where this one ends.
        let next = (after..entries.len()).find(|next| entries[*next].page.is_some() || found[*next].is_some());
        let next_list = later.get(later.partition_point(|list| list.start < at)).map(|list| list.start);
        let restarts = |end: usize| next_list.is_some_and(|list| list < end && end - list < 2 * TITLE_DISTANCE);
        let end = next.and_then(|next| found[next].as_ref()).map(|next| next.at).filter(|end| !restarts(*end));
        listed.entry(at).or_insert(Listed { rank, holds_to: end.unwrap_or(0).max(last_below) });
    }
}

/// A line that may be an entry's heading.
#[derive(Clone)]
struct Found {
    at: usize,
    /// The further lines of its title.
    rest: SmallVec<[usize; MOST_LINES]>,
    score: f32,
    /// Whether the entry's link or page leads to it.
    is_located: bool,
}

impl Found {
    fn make_heading(&self, passages: &mut Passages) {
        if passages[self.at].is_free() {
            passages[self.at].role = Role::Heading(headings::level_by_style(passages, self.at));
        }
        for &rest in &self.rest {
            if is_line(&passages[self.at]) && is_line(&passages[rest]) {
                passages.extend_title(self.at, rest);
            }
        }
    }
}

/// The lines that an entry may lead to.
struct Lines {
    /// By [`letters_hash`].
    by_letters: FxHashMap<u64, SmallVec<[usize; 2]>>,
    pages: FxHashMap<PageNumber, SmallVec<[usize; 2]>>,
}

impl Lines {
    fn of(passages: &Passages, only_headings: bool) -> Self {
        let mut lines = Self { by_letters: FxHashMap::default(), pages: FxHashMap::default() };
        let is_heading = |at: &usize| matches!(passages[*at].role, Role::Heading(_));
        for at in (0..passages.len()).filter(|at| is_heading(at) || !only_headings && is_line(&passages[*at])) {
            let text = &*passages[at].text;
            lines.by_letters.entry(letters_hash([text])).or_default().push(at);
            if let Some(next) = passages.after(at).filter(|next| is_heading(&at) && is_heading(next)) {
                lines.by_letters.entry(letters_hash([text, &passages[next].text])).or_default().push(at);
            }
        }
        let numbered = passages.pages.list.iter().enumerate().filter_map(|(index, page)| Some((index, page.number?)));
        numbered.for_each(|(index, number)| lines.pages.entry(number).or_default().push(index));
        lines
    }

    /// The heading of each entry: the best sequence in the list's order, and then what a link or a page bears out.
    fn choose(
        &self,
        passages: &Passages,
        entries: &[Entry],
        is_sought: impl Fn(&Entry) -> bool,
        within: Range<usize>,
    ) -> Vec<Option<Found>> {
        let sought = entries.iter().enumerate().filter(|(_, entry)| is_sought(entry));
        let of_entry = |(turn, entry)| self.candidates(passages, entry, &within).into_iter().map(move |it| (turn, it));
        let candidates: Vec<(usize, Found)> = sought.flat_map(of_entry).collect();
        let links: Vec<Link> =
            candidates.iter().map(|(turn, it)| Link { turn: *turn, place: it.at, score: it.score }).collect();
        let mut located: Vec<usize> = (0..candidates.len()).filter(|index| candidates[*index].1.is_located).collect();
        located.sort_by(|a, b| links[*b].score.total_cmp(&links[*a].score));
        let (mut found, mut taken) = (vec![None; entries.len()], rustc_hash::FxHashSet::default());
        for (turn, candidate) in chain::best(&links).into_iter().chain(located).map(|index| &candidates[index]) {
            if found[*turn].is_none() && taken.insert(candidate.at) {
                taken.extend(candidate.rest.iter().copied());
                found[*turn] = Some(candidate.clone());
            }
        }
        found
    }

    fn candidates(&self, passages: &Passages, entry: &Entry, within: &Range<usize>) -> Vec<Found> {
        let from = |start: usize| {
            (start..within.end).take(MOST_TRIED).filter(|at| passages[*at].is_shown()).take(TITLE_DISTANCE)
        };
        let linked: SmallVec<[usize; TITLE_DISTANCE]> = entry.target.into_iter().flat_map(from).collect();
        let pages = entry.page.and_then(|number| self.pages.get(&number)).map_or(&[][..], |pages| pages);
        let page = pages.get(pages.partition_point(|page| passages.pages.list[*page].passages.end <= within.start));
        let on_page = page.map_or(0..0, |page| passages.pages.list[*page].passages.clone());
        let headings = on_page
            .clone()
            .take(MOST_TRIED * TITLE_DISTANCE)
            .filter(|at| matches!(passages[*at].role, Role::Heading(_)));
        let top = from(on_page.start).filter(|at| on_page.contains(at));
        let alike = self.by_letters.get(&letters_hash([&*entry.title])).map_or(&[][..], |alike| alike);
        let alike = &alike[alike.partition_point(|at| *at < within.start)..];
        let mut tried: Vec<usize> =
            alike.iter().copied().take(MOST_TRIED).chain(linked.clone()).chain(headings).chain(top).collect();
        tried.sort_unstable();
        tried.dedup();
        tried.retain(|at| within.contains(at) && is_line(&passages[*at]) && !starts_lower(&passages[*at].text));
        let wanted = word_hashes(&entry.title);
        let judge = |at: usize| {
            let (likeness, rest) = likeness(passages, at, &wanted);
            let is_same = alike.binary_search(&at).is_ok();
            let is_on_page =
                entry.page.is_some() && passages.pages.list[passages[at].page as usize].number == entry.page;
            let is_linked = linked.contains(&at);
            let style = match passages[at].role {
                Role::Heading(level) => weight::HEADING + weight::STYLE * level.prominence.steps(),
                // Only its exact words make a heading of a line that doesn't look like one.
                _ if likeness < 1.0 && !is_same || entry.page.is_none() && !is_linked => return None,
                _ => 0.0,
            };
            let score = weight::LIKENESS * if is_same { 1.0 } else { likeness }
                + if is_linked { weight::LINKED } else { 0.0 }
                + if is_on_page { weight::ON_PAGE } else { 0.0 }
                + style;
            (is_same || likeness >= LEAST_LIKENESS).then_some(Found {
                at,
                rest,
                score,
                is_located: is_linked || is_on_page,
            })
        };
        tried.into_iter().filter_map(judge).collect()
    }
}

type Words = SmallVec<[u64; 16]>;

/// The words that a title opens with, which are enough to tell it from others.
fn word_hashes(text: &str) -> Words {
    const MOST_WORDS: usize = 40;
    words(text.as_bytes()).take(MOST_WORDS).map(|word| letters_hash([&text[word]])).collect()
}

/// The share of their words that a line and an entry have in common, and the lines below it that add to that share.
fn likeness(passages: &Passages, at: usize, wanted: &Words) -> (f32, SmallVec<[usize; MOST_LINES]>) {
    let (mut left, mut count) = (wanted.clone(), 0);
    let (mut best, mut lines) = (0.0, SmallVec::new());
    let below = std::iter::successors(Some(at), |at| passages.after(*at)).take(MOST_LINES);
    for line in below.take_while(|line| is_line(&passages[*line]) && passages[*line].page == passages[at].page) {
        let (own, before) = (word_hashes(&passages[line].text), left.len());
        for word in &own {
            if let Some(index) = left.iter().position(|other| other == word) {
                left.swap_remove(index);
            }
        }
        count += own.len();
        let share = 2.0 * (wanted.len() - left.len()) as f32 / (wanted.len() + count).max(1) as f32;
        // A further line belongs to the title only if nearly all its words do.
        if share <= best || line != at && 4 * (before - left.len()) < 3 * own.len() {
            break;
        }
        best = share;
        lines.extend((line != at).then_some(line));
    }
    (best, lines)
}
