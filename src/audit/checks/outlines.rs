//! Outlines against the report's own table of contents, and against the numbers of its notes.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use rustc_hash::FxHashSet;

use super::evidence::Evidence;
use super::tally::{Tally, mismatch};
use crate::audit::measures::Measure;
use crate::english::label;
use crate::rows::{Cell, Filing, Section, SectionKind};
use crate::span::Span;

/// Fewer headings "Note 1", "Note 2" than this may be the footnotes of a table.
const FEWEST_NOTES: usize = 5;
/// "Balance Sheets" heads what is listed as "Balance Sheets at June 30". A single word would match by chance.
const FEWEST_SHARED_WORDS: usize = 2;
/// No title is compared beyond this many words.
const MOST_WORDS: usize = 20;
/// Headings that share a title are compared pair by pair, so only this many of them.
const MOST_NAMESAKES: usize = 30;

pub fn check(evidence: &Evidence, tally: &mut Tally) {
    let filing = evidence.filing;
    filing.sections.chunk_by(|a, b| a.document == b.document).for_each(|nodes| notes(nodes, tally));
    let Some((report, _)) = evidence.report() else { return };
    let nodes = filing.sections.iter().filter(|node| node.document == report);
    let lists: FxHashSet<_> =
        nodes.clone().filter(|node| node.kind == SectionKind::Toc).map(|node| &node.node_id).collect();
    let listed = nodes.filter(|node| node.parent_id.as_ref().is_some_and(|parent| lists.contains(parent)));
    let tables: FxHashSet<u32> = listed.filter_map(|node| node.table_id).collect();
    let headings = Headings::of(filing);
    for cells in filing.cells.chunk_by(|a, b| a.table_id == b.table_id) {
        if tables.contains(&cells[0].table_id) {
            let entries: Vec<Entry> = cells.chunk_by(|a, b| a.row_index == b.row_index).map(Entry::new).collect();
            contents(&entries, &headings, tally);
        }
    }
}

/// A row of a table of contents.
struct Entry {
    title: String,
    has_page: bool,
    /// Its column, its indentation and whether it is in capitals. Entries that are set alike are of one level.
    setting: (u32, u32, bool),
    place: Option<(u32, Span)>,
}

impl Entry {
    fn new(row: &[Cell]) -> Self {
        static PAGE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"^(?:[A-Z]{1,3}-)?[0-9]{1,3}$").expect("the pattern is valid"));
        let has_page = matches!(row, [_, .., last] if PAGE.is_match(&last.text));
        let title = row[..row.len() - usize::from(has_page)].iter().map(|cell| &*cell.text).join(" ");
        let setting = (row[0].col_index, row[0].depth, !title.contains(char::is_lowercase));
        Self { title, has_page, setting, place: row[0].document.zip(row[0].span) }
    }
}

/// The headings of all of a filing's documents, since a report may list statements that an exhibit prints.
struct Headings<'a> {
    by_words: BTreeMap<Vec<String>, Vec<&'a Section>>,
    items: FxHashSet<&'a str>,
}

impl<'a> Headings<'a> {
    fn of(filing: &'a Filing) -> Self {
        let mut by_words = BTreeMap::<_, Vec<_>>::new();
        for (title, node) in filing.sections.iter().filter_map(|node| Some((node.title.as_deref()?, node))) {
            by_words.entry(words(title)).or_default().push(node);
        }
        Self { by_words, items: filing.items.iter().map(|item| item.item.as_str()).collect() }
    }

    fn has_one_opening_with(&self, words: Vec<String>) -> bool {
        self.by_words.range(words.clone()..).next().is_some_and(|(title, _)| title.starts_with(&words))
    }

    /// An Item is known by its number. Other titles are often longer or shorter in the contents.
    fn has(&self, title: &str) -> bool {
        let words = words(title);
        label::item(title).is_some_and(|item| self.items.contains(&*item.numbers[0].0.to_string()))
            || (FEWEST_SHARED_WORDS..words.len()).any(|count| self.by_words.contains_key(&words[..count]))
            || self.has_one_opening_with(words)
    }

    fn titled(&self, title: &str) -> Option<&[&'a Section]> {
        self.by_words.get(&words(title)).map(|nodes| &nodes[..nodes.len().min(MOST_NAMESAKES)])
    }
}

/// Without the number, which the contents may write in another way: `1A.`, `(b)`, `Note 4`.
fn words(title: &str) -> Vec<String> {
    let words = label::without_number(title).split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_mark = |word: &&str| word.len() == 1 || word.starts_with(|c: char| c.is_ascii_digit());
    words.skip_while(is_mark).take(MOST_WORDS).map(str::to_lowercase).collect()
}

fn contents(entries: &[Entry], headings: &Headings, tally: &mut Tally) {
    for (at, entry) in entries.iter().enumerate().filter(|(_, it)| it.has_page && !words(&it.title).is_empty()) {
        let above = entries[..at].last();
        // A title that wraps has its page on its last row.
        let wrapped = above.filter(|above| !above.has_page).map(|above| format!("{} {}", above.title, entry.title));
        let is_found =
            headings.has(&entry.title) || wrapped.is_some_and(|it| headings.has_one_opening_with(words(&it)));
        tally.count(Measure::OutlineContents, is_found, || {
            mismatch(&entry.title, Some("a heading".into()), None, entry.place)
        });
        // An Item's own headings may be listed just as it is.
        let is_division = |entry: &Entry| label::item(&entry.title).is_some() || label::part(&entry.title).is_some();
        if let Some(above) = above.filter(|above| above.has_page && above.setting == entry.setting)
            && !is_division(above)
            && !is_division(entry)
            && let Some((firsts, seconds)) = headings.titled(&above.title).zip(headings.titled(&entry.title))
            && firsts.iter().chain(seconds).all(|node| node.kind == SectionKind::Heading)
        {
            let is_right = firsts.iter().any(|first| seconds.iter().any(|second| are_siblings(first, second)));
            count_siblings(Measure::OutlineSiblings, is_right, [firsts[0], seconds[0]], tally);
        }
    }
}

fn are_siblings(a: &Section, b: &Section) -> bool {
    (a.document, &a.parent_id) == (b.document, &b.parent_id)
}

fn count_siblings(measure: Measure, is_right: bool, [first, second]: [&Section; 2], tally: &mut Tally) {
    tally.count(measure, is_right, || {
        let expected = format!("beside {}", first.title.as_deref().unwrap_or_default());
        let actual = second.path.last().map_or("at the top".into(), |parent| format!("under {parent}"));
        let subject = second.title.as_deref().unwrap_or_default();
        mismatch(subject, Some(expected), Some(actual), Some((second.document, second.span)))
    });
}

/// Notes are numbered from 1 with no gap, so each number under the highest must have its heading.
fn notes(nodes: &[Section], tally: &mut Tally) {
    static NOTE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^note\s+([0-9]{1,2})(?:$|[^0-9.]|\.$|\.[^0-9])").expect("the pattern is valid")
    });
    let number = |node: &Section| NOTE.captures(node.title.as_deref()?)?[1].parse::<u32>().ok();
    let notes: Vec<(u32, &Section)> = nodes.iter().filter_map(|node| Some((number(node)?, node))).collect();
    let by_number: BTreeMap<u32, &Section> = notes.iter().copied().collect();
    let Some((&highest, _)) = by_number.last_key_value().filter(|_| by_number.len() >= FEWEST_NOTES) else { return };
    for number in 1..=highest {
        tally.count(Measure::OutlineNotes, by_number.contains_key(&number), || {
            let before = by_number.range(..number).next_back().map_or(notes[0].1, |(_, node)| node);
            mismatch(&format!("Note {number}"), Some("a heading".into()), None, Some((before.document, before.span)))
        });
    }
    for (first, second) in notes.iter().tuple_windows().filter(|(first, second)| first.0 < second.0) {
        count_siblings(Measure::OutlineNoteSiblings, are_siblings(first.1, second.1), [first.1, second.1], tally);
    }
}
