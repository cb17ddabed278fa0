//! Gives each node of a tree its topic: its own, or else the nearest one above it.

use std::ops::Range;

use super::outline::Outline;
use super::passages::Passage;
use super::topics::list::{
    EXHIBITS, KEY_INFORMATION, MARKET_RISK, MDA, PROPOSALS, RISK_FACTORS, SELECTED_DATA, STATEMENTS, SUMMARY,
};
use super::topics::{Genre, Meaning, Place, Rank, Topic};
use crate::english::label::{self, Series};
use crate::english::lines::after;
use crate::english::statement_title;
use crate::rows::{CompactString, Item, Section, SectionKind};

/// A longer heading is a sentence, such as a risk factor, and only mentions a topic.
const LONGEST_TITLE: usize = 160;
/// A list of the statements has no more tokens than this. An auditor's report has.
const LONGEST_LIST: u32 = 400;

/// What a node hands down to those below it.
#[derive(Clone, Copy, Default)]
struct Scope {
    topic: Option<&'static Topic>,
    source: Source,
    in_notes: bool,
}

/// What gave a scope its topic.
#[derive(Clone, Copy, Default, PartialEq)]
enum Source {
    #[default]
    Nothing,
    Item,
    /// An Item that only points elsewhere, and so is about nothing.
    Pointer,
    /// A stretch from one chapter's title to the next, however the headings in it nest.
    Stretch,
    Title(Rank),
    Note,
}

struct Document<'a> {
    outline: &'a Outline<'a>,
    /// The Items that have nodes of their own, each with its scope.
    items: Vec<(&'a Item, Scope)>,
    /// In reading order.
    stretches: Vec<(Range<usize>, &'static Topic)>,
    /// For each topic that a title names, the most tokens under one such title.
    largest: Vec<(&'static Topic, u32)>,
}

/// A heading, as far as its topic goes.
struct Title<'a> {
    text: &'a str,
    /// What it means outside the notes.
    meaning: Option<Meaning>,
    tokens: u32,
    passages: Range<usize>,
}

/// `items` are the document's rows.
pub fn assign(outline: &mut Outline, items: &[Item]) {
    let topics = topics_of(outline, items);
    for (node, topic) in outline.tree.sections.iter_mut().zip(topics) {
        node.topic = topic.map(|topic| CompactString::const_new(topic.name));
    }
}

fn topics_of(outline: &Outline, items: &[Item]) -> Vec<Option<&'static Topic>> {
    let (nodes, passages) = (&outline.tree.sections, &outline.tree.passages);
    let meanings: Vec<_> = nodes.iter().map(|node| meaning(outline.genre, title_of(node)?)).collect();
    let (items, largest) = (item_scopes(outline, items), largest(nodes, &meanings));
    let document = Document { outline, stretches: stretches(outline, &items), items, largest };
    // The scope and the Item of each open node.
    let mut above: Vec<(Scope, &Option<CompactString>)> = Vec::new();
    let mut topics = Vec::with_capacity(nodes.len());
    for ((node, passages), meaning) in nodes.iter().zip(passages).zip(meanings) {
        above.truncate(node.path.len());
        let (mut scope, item) = above.last().copied().unwrap_or((Scope::default(), &None));
        if (topics.is_empty() || *item != node.item) && scope.source != Source::Note {
            scope = document.item_scope(node).unwrap_or(scope);
        }
        scope = document.in_stretch(passages.start, scope);
        if let Some(text) = title_of(node).filter(|_| scope.source != Source::Pointer) {
            let title = Title { text, meaning, tokens: node.tokens, passages: passages.clone() };
            scope = document.in_notes(&title, scope).unwrap_or_else(|| document.titled(&title, scope));
            let may_hold_notes = scope.is_open() || scope.topic == Some(&STATEMENTS);
            scope.in_notes = scope.in_notes || may_hold_notes && statement_title::opens_notes(text);
            // Risk factors end Item 3 of a 20-F, so the headings beside theirs are theirs too.
            if scope.topic == Some(&RISK_FACTORS) && scope.source == Source::Title(Rank::Chapter) {
                let in_item = above.iter_mut().filter(|(scope, _)| scope.topic == Some(&KEY_INFORMATION));
                in_item.for_each(|(above, _)| *above = scope);
            }
        }
        above.push((scope, &node.item));
        topics.push(scope.topic);
    }
    topics
}

fn title_of(node: &Section) -> Option<&str> {
    node.title.as_deref().filter(|_| node.kind == SectionKind::Heading)
}

fn meaning(genre: Genre, title: &str) -> Option<Meaning> {
    if genre == Genre::Other || title.len() > LONGEST_TITLE {
        return None;
    }
    let place = Place::In(genre);
    let found = place.meaning_of(title);
    // In "Proposal No. 2: Ratification of Auditors", the subject follows the number.
    let subject = || {
        let rest = after(title, "proposal")?.trim_start();
        let rest = label::without_punctuation(after(rest, "no").unwrap_or(rest));
        place.meaning_of(label::without_punctuation(rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '#')))
    };
    found.filter(|(topic, _)| *topic == &PROPOSALS).and_then(|_| subject()).or(found)
}

fn item_scopes<'a>(outline: &Outline, items: &'a [Item]) -> Vec<(&'a Item, Scope)> {
    // The later Items of a combined heading share the first one's node, and are left to the titles within it.
    let runs = items.chunk_by(|a, b| a.node_id == b.node_id && outline.mapped.is_empty());
    let scope = |item: &Item| match item.is_pointer {
        true => Scope { source: Source::Pointer, ..Scope::default() },
        false => {
            let topic = item.topic.as_deref().and_then(Topic::named);
            Scope { topic, source: Source::Item, in_notes: false }
        }
    };
    runs.map(|run| (&run[0], scope(&run[0]))).collect()
}

/// The chapters of a report that has no Items, and those of a report's own pages that its Items point to.
fn stretches(outline: &Outline, items: &[(&Item, Scope)]) -> Vec<(Range<usize>, &'static Topic)> {
    let mut stretches = Vec::new();
    for topic in [&MDA, &STATEMENTS, &SELECTED_DATA] {
        let on_topic = items.iter().filter(|(item, _)| item.topic.as_deref() == Some(topic.name));
        let pointed_to = on_topic.filter_map(|(item, _)| item.incorporated_text.as_deref()).next();
        if pointed_to.is_none() && outline.genre != Genre::AnnualReport {
            continue;
        }
        let found = outline.chapters().on(topic, &outline.passages);
        // Where the text is in an exhibit, the report's list of exhibits may still have its title.
        let is_here = |text: &str| found.iter().any(|range| text.starts_with(outline.markdown().slice(range)));
        if pointed_to.is_none_or(is_here) {
            stretches.extend(found.into_iter().map(|range| (range, topic)));
        }
    }
    stretches.sort_by_key(|(range, _)| range.start);
    stretches
}

fn largest(nodes: &[Section], meanings: &[Option<Meaning>]) -> Vec<(&'static Topic, u32)> {
    let mut largest: Vec<(&Topic, u32)> = Vec::new();
    for (node, meaning) in nodes.iter().zip(meanings) {
        let Some((topic, Rank::Chapter | Rank::Part)) = *meaning else { continue };
        match largest.iter_mut().find(|(other, _)| *other == topic) {
            Some((_, tokens)) => *tokens = node.tokens.max(*tokens),
            None => largest.push((topic, node.tokens)),
        }
    }
    largest
}

impl Scope {
    /// Whether it says nothing of the headings in it. Reports print their statements after their last Item.
    fn is_open(self) -> bool {
        match self.source {
            Source::Nothing | Source::Title(Rank::Loose) => true,
            Source::Item => self.topic.is_none_or(|topic| [&EXHIBITS, &SUMMARY].contains(&topic)),
            _ => false,
        }
    }
}

impl Document<'_> {
    fn has_item_on(&self, topic: &Topic) -> bool {
        self.items.iter().any(|(_, scope)| scope.topic == Some(topic))
    }

    fn item_scope(&self, node: &Section) -> Option<Scope> {
        let is_its = |item: &Item| match &node.item {
            Some(name) => item.item == *name && item.part == node.part,
            None => node.kind == SectionKind::Cover && item.item == "cover",
        };
        self.items.iter().find(|(item, _)| is_its(item)).map(|(_, scope)| *scope)
    }

    /// The scope of a node that starts at this passage.
    fn in_stretch(&self, passage: usize, outer: Scope) -> Scope {
        let stretch = self.stretches.get(self.stretches.partition_point(|(range, _)| range.end <= passage));
        let is_looser = outer.is_open() || outer.source == Source::Stretch;
        match stretch.filter(|(range, _)| range.contains(&passage)) {
            // A title on one of these topics may have swallowed the next chapter.
            Some((_, topic)) if is_looser || outer.topic == Some(&MDA) && outer.source != Source::Item => {
                Scope { topic: Some(topic), source: Source::Stretch, ..outer }
            }
            _ => outer,
        }
    }

    /// The scope below a heading that is a note's, or lies among the notes.
    fn in_notes(&self, title: &Title, outer: Scope) -> Option<Scope> {
        let in_statements = outer.topic == Some(&STATEMENTS);
        let is_note = self.outline.notes.binary_search(&title.passages.start).is_ok()
            || in_statements && label::series(title.text).is_some_and(|(series, _)| series == Series::Numbered);
        if !is_note && !outer.in_notes {
            return None;
        }
        // The "Income Taxes" among the accounting policies is not the tax note.
        let may_name = is_note || outer.source != Source::Note && title.text.len() <= LONGEST_TITLE;
        let name = || label::note_mark(title.text).map_or(title.text, |(_, _, name)| name);
        Some(match may_name.then(|| Place::Note.meaning_of(name())).flatten() {
            // "Balance Sheet Components" leaves the topic to the headings in it.
            Some((topic, _)) if topic != &STATEMENTS => {
                Scope { topic: Some(topic), source: Source::Note, in_notes: true }
            }
            // A table elsewhere can have a "Note 1" too.
            _ => Scope { in_notes: outer.in_notes || in_statements, ..outer },
        })
    }

    /// The scope below any other heading.
    fn titled(&self, title: &Title, outer: Scope) -> Scope {
        let Some((topic, rank)) = title.meaning.filter(|(topic, _)| outer.topic != Some(topic)) else { return outer };
        let in_proxy = self.outline.genre == Genre::Proxy && outer.topic != Some(&SUMMARY);
        let counts = match rank {
            // The Item of exhibits may hold the statements, or only list them.
            _ if outer.is_open() && topic == &STATEMENTS => {
                outer.source != Source::Item || self.is_more_than_list(title)
            }
            // Item 1's "Risk Factors" only refers to Item 1A.
            _ if self.has_item_on(topic) => false,
            _ if outer.is_open() => true,
            Rank::Loose => false,
            _ if in_proxy => true,
            // MD&A has a "Properties" or a "Taxation" of its own, on what they cost.
            Rank::Part if outer.topic == Some(&MDA) && ![&RISK_FACTORS, &MARKET_RISK].contains(&topic) => false,
            // A summary's "Use of Proceeds" is not the chapter.
            Rank::Chapter | Rank::Part => self.largest.contains(&(topic, title.tokens)),
        };
        if counts { Scope { topic: Some(topic), source: Source::Title(rank), in_notes: false } } else { outer }
    }

    fn is_more_than_list(&self, title: &Title) -> bool {
        title.tokens > LONGEST_LIST || self.outline.passages[title.passages.clone()].iter().any(Passage::has_amounts)
    }
}
