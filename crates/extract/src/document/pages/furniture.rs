//! Page furniture: page numbers, and headers and footers that repeat from page to page.

use std::hash::Hasher;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;

use super::numbers::{PageNumber, is_counted, lone_number, page_number, trailing_page_number};
use super::passages::{Furniture, Passage};
use crate::english::lines::{is_signature, is_title_case, says_continued, says_nothing, starts_lower};
use crate::english::sentences::{ends_open, ends_sentence};
use crate::english::{label, phrases, statement_title};

/// How many passages at a page's top or bottom can be furniture: a link, the company, a title of two lines, the period
/// and the scale.
pub const EDGE_PASSAGES: usize = 6;
/// About two printed lines. Longer text is the page's own.
const LONGEST_LINE: usize = 220;
/// A line is running if it is at this many pages' edges, and on a page nearby. Two can be chance.
const FEWEST_REPEATS: usize = 3;
/// Left and right pages often differ.
const NEARBY_PAGES: usize = 2;
/// Shorter lines, such as `None`, repeat by chance.
const FEWEST_LETTERS: usize = 5;
/// A sentence is a footer if it ends this many pages. A set of statements ends fewer with "See accompanying notes."
const FEWEST_SENTENCE_REPEATS: usize = 10;
/// Lines of changing wording hold page numbers if this many count up with the pages. Two or three titles can too.
const FEWEST_COUNTING: usize = 5;

pub struct Page {
    /// Never empty.
    pub passages: Range<usize>,
    pub number: Option<PageNumber>,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Top,
    Bottom,
}

/// The short passages at one edge of a page, from the edge inwards, each with a hash of its wording.
type Edge = SmallVec<[(usize, u64); EDGE_PASSAGES]>;

/// Which furniture each passage is.
type Marks = Vec<Option<Furniture>>;

/// The pages of a document that marks no breaks: each ends with its number. Empty if it prints none.
pub fn ended_by_numbers(passages: &[Passage]) -> Vec<Page> {
    let mut pages: Vec<Page> = Vec::new();
    for (at, passage) in passages.iter().enumerate() {
        let number = match passage.role {
            Some(Furniture::PageNumber) => lone_number(&passage.text),
            Some(Furniture::Footer) => beside_number(&passage.text).map(|(number, _)| number),
            _ => None,
        };
        if number.is_some() {
            pages.push(Page { passages: pages.last().map_or(0, |page| page.passages.end)..at + 1, number });
        }
    }
    pages
}

/// Also gives the pages their printed numbers.
pub fn find(passages: &[Passage], pages: &mut [Page], has_link: impl Fn(usize) -> bool) -> Marks {
    let mut marks = vec![None; passages.len()];
    for side in [Side::Bottom, Side::Top] {
        let edges = Edges::of(passages, pages, side);
        edges.mark_counting(pages, &mut marks);
        for (index, page) in pages.iter_mut().enumerate() {
            page.number = page.number.or(edges.mark(index, &mut marks, &has_link));
        }
    }
    mark_without_breaks(passages, pages.iter().all(|page| page.number.is_none()), &mut marks);
    marks
}

/// Some documents mark no page breaks, and print page numbers: centred, as `Page 2 of 9`, or as `Acme 10-K Page 2`.
fn mark_without_breaks(passages: &[Passage], is_unnumbered: bool, marks: &mut Marks) {
    let mut paged: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for (at, passage) in passages.iter().enumerate().filter(|(_, it)| it.text.len() <= LONGEST_LINE && !it.is_table()) {
        let is_set_apart =
            is_unnumbered && passage.is_centred() || passage.text.starts_with("Page ") && passage.text.contains(" of ");
        if is_set_apart && lone_number(&passage.text).is_some() {
            marks[at] = Some(Furniture::PageNumber);
        } else if trailing_page_number(&passage.text).is_some_and(|(_, rest)| rest.ends_with(" Page ")) {
            paged.entry(wording(&passage.text)).or_default().push(at);
        }
    }
    let running = paged.into_values().filter(|lines| lines.len() >= FEWEST_REPEATS).flatten();
    running.for_each(|at| marks[at] = Some(Furniture::Footer));
}

/// The same edge of every page.
struct Edges<'a> {
    passages: &'a [Passage<'a>],
    side: Side,
    edges: Vec<Edge>,
    /// How often each wording occurs.
    counts: FxHashMap<u64, usize>,
}

impl<'a> Edges<'a> {
    fn of(passages: &'a [Passage], pages: &[Page], side: Side) -> Self {
        let edge = |Page { passages: range, .. }: &Page| {
            let inwards = (0..range.len().min(EDGE_PASSAGES))
                .map(|step| if side == Side::Top { range.start + step } else { range.end - 1 - step });
            let short = inwards.take_while(|at| passages[*at].text.len() <= LONGEST_LINE);
            short.map(|at| (at, wording(&passages[at].text))).collect()
        };
        let (edges, mut counts): (Vec<Edge>, _) = (pages.iter().map(edge).collect(), FxHashMap::default());
        edges.iter().flatten().for_each(|(_, wording)| *counts.entry(*wording).or_default() += 1);
        Self { passages, side, edges, counts }
    }

    /// Marks one page's furniture from the edge inwards, and returns the page number that it holds.
    fn mark(&self, page: usize, marks: &mut Marks, has_link: impl Fn(usize) -> bool) -> Option<PageNumber> {
        let (edges, is_top) = (&self.edges, self.side == Side::Top);
        let holds = |edges: &[Edge], wording| edges.iter().flatten().any(|(_, other)| *other == wording);
        let earlier = &edges[page.saturating_sub(NEARBY_PAGES)..page];
        let later = &edges[page + 1..edges.len().min(page + 1 + NEARBY_PAGES)];
        let (mut number, mut is_numbered) = (None, false);
        for (depth, &(at, wording)) in edges[page].iter().enumerate() {
            let text = &*self.passages[at].text;
            let repeats = self.counts[&wording] >= FEWEST_REPEATS;
            let (seen, to_come) = (repeats && holds(earlier, wording), repeats && holds(later, wording));
            // `(5)` is a page number on the last line; anywhere else it opens a footnote.
            let bare = if !is_top && depth == 0 { text.trim_ascii().trim_matches(['(', ')']) } else { text };
            let may_be_sentence = !is_top && self.counts[&wording] >= FEWEST_SENTENCE_REPEATS;
            let is_link = || is_link_to_contents(text) || label::item(text).is_none() && has_link(at);
            marks[at] = Some(if marks[at].is_some() {
                continue;
            } else if let Some(lone) = lone_number(bare).filter(|_| edges.len() > 1 && !is_numbered) {
                (number, is_numbered) = (Some(lone), true);
                Furniture::PageNumber
            } else if is_top && page > 0 && self.is_continued_title(page, depth) {
                Furniture::Header
            } else if !(seen || to_come) || !can_run(&self.passages[at], may_be_sentence) {
                // A line that repeats below one that doesn't is a statement's scale note, or the like.
                break;
            } else if !is_top || seen || is_link() {
                number = number.or(beside_number(text).map(|(number, _)| number));
                match self.side {
                    Side::Bottom => Furniture::Footer,
                    Side::Top if is_link() => Furniture::Link,
                    Side::Top => Furniture::Header,
                }
            } else {
                Furniture::FirstHeader
            });
        }
        number
    }

    /// Marks outermost lines that name their chapter beside the page number, as "MD&A 8" does, and numbers their pages.
    /// Their wording changes too often to be seen to repeat, but their numbers count up with the pages.
    fn mark_counting(&self, pages: &mut [Page], marks: &mut Marks) {
        let numbered = |(page, edge): (usize, &Edge)| {
            let &(at, _) = edge.first().filter(|_| pages[page].number.is_none())?;
            let (passage, text) = (&self.passages[at], &*self.passages[at].text);
            let (number, rest) = number_at_end(text)?;
            let is_line = !passage.has_amounts() && text.lines().count() <= 2 && label::item(text).is_none();
            let is_named = rest.contains(char::is_alphabetic) && !is_counted(rest) && lone_number(text).is_none();
            // Pages that count up share this difference.
            let count = (number.series, page as isize - number.number as isize);
            (is_line && is_named && !ends_sentence(text)).then_some((count, page, at, number))
        };
        let mut lines: Vec<_> = self.edges.iter().enumerate().filter_map(numbered).collect();
        lines.sort_by_key(|&(count, page, ..)| (count, page));
        let runs = lines.chunk_by(|a, b| a.0 == b.0 && b.1 - a.1 <= NEARBY_PAGES);
        for &(_, page, at, number) in runs.filter(|run| run.len() >= FEWEST_COUNTING).flatten() {
            pages[page].number = Some(number);
            marks[at] = Some(if self.side == Side::Bottom { Furniture::Footer } else { Furniture::Header });
        }
    }

    /// Whether this line of a header, or the one that it wraps into, says that it is continued.
    fn is_continued_title(&self, page: usize, depth: usize) -> bool {
        let mut lines = self.edges[page][depth..].iter().map(|(at, _)| &self.passages[*at]).take(2);
        let is_line = |passage: &Passage| !passage.is_table() || !passage.text.contains('\n');
        let Some(first) = lines.next().filter(|it| is_line(it)) else { return false };
        let wraps = |next: &Passage| next.is_tail || ends_open(&*first.text) || next.text.starts_with('(');
        says_continued(&first.text) && (!starts_lower(&first.text) || first.is_tail)
            || lines.any(|next| is_line(next) && says_continued(&next.text) && wraps(next))
    }
}

fn is_link_to_contents(text: &str) -> bool {
    let links = phrases!(
        "table of contents, back to contents, back to table of contents, return to table of contents, back to index, \
         back to top, table of contents index to financial statements, toc"
    );
    links.whole(text).is_some()
}

/// Whether its words alone make a line furniture: `- 12 -`, "Table of Contents", "See accompanying notes."
pub fn reads_as_furniture(text: &str) -> bool {
    let points_to_notes = || statement_title::is_footer(text) && phrases!("notes").occur_in(text);
    text.len() <= LONGEST_LINE
        && (lone_number(text).is_some()
            || is_link_to_contents(text)
            || text.eq_ignore_ascii_case("index")
            || !text.contains('\n') && points_to_notes())
}

/// Footnotes, figures, signatures and answers such as "Not applicable" are text, however often they repeat.
fn can_run(passage: &Passage, may_be_sentence: bool) -> bool {
    let text = &*passage.text;
    let is_line = may_be_sentence && !passage.is_tail && text.starts_with(char::is_uppercase);
    let is_sentence = !is_line && ends_sentence(text) && !is_title_case(text);
    has_wording(text) && !is_sentence && !passage.has_amounts() && !is_signature(text) && !says_nothing(text)
}

/// The number at either end of a line, and the rest of the line.
fn number_at_end(text: &str) -> Option<(PageNumber, &str)> {
    let leading = || page_number(text).filter(|(_, rest)| rest.starts_with([' ', '\t', '\n', '|']));
    trailing_page_number(text).or_else(leading)
}

/// The page number of a running line, and the rest of the line. `Note 5` has no page number.
fn beside_number(text: &str) -> Option<(PageNumber, &str)> {
    number_at_end(text).filter(|(_, rest)| has_wording(rest) && !is_counted(rest))
}

fn has_wording(text: &str) -> bool {
    text.bytes().filter(u8::is_ascii_alphanumeric).count() >= FEWEST_LETTERS && text.contains(char::is_alphabetic)
}

/// A hash of a line's letters and digits, less its page number.
fn wording(text: &str) -> u64 {
    let mut hasher = FxHasher::default();
    let text = beside_number(text).map_or(text, |(_, rest)| rest);
    text.bytes().filter(u8::is_ascii_alphanumeric).for_each(|byte| hasher.write_u8(byte));
    hasher.finish()
}
