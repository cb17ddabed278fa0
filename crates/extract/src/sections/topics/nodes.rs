//! Gives each node of a tree its topic: its own, or else the nearest one above it.

use std::ops::Range;

use super::list::{EXHIBITS, KEY_INFORMATION, MDA, PROPOSALS, RISK_FACTORS, SELECTED_DATA, STATEMENTS, SUMMARY};
use super::{Genre, Meaning, Place, Rank, Topic};
use crate::english::label::{self, Series};
use crate::english::lines::{after, title_start};
use crate::english::statement_title;
use crate::rows::{CompactString, Item, Section, SectionKind};
use crate::sections::outline::Outline;

/// A longer heading is a sentence, such as a risk factor, and only mentions a topic.
const LONGEST_TITLE: usize = 160;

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
    genre: Genre,
    /// The Items that have nodes of their own, each with its scope.
    items: Vec<(&'a Item, Scope)>,
    /// In reading order.
    stretches: Vec<(Range<usize>, &'static Topic)>,
    /// For each topic that a title names, the most tokens under one such title.
    largest: Vec<(&'static Topic, u32)>,
}

/// `items` are the document's rows.
pub fn assign(outline: &mut Outline, items: &[Item]) {
    let genre = outline.genre;
    let meanings: Vec<_> = outline.tree.sections.iter().map(|node| meaning(genre, title_of(node)?)).collect();
    let mut document = Document { genre, items: item_scopes(outline, items), stretches: vec![], largest: vec![] };
    document.find_stretches(outline);
    document.find_largest(&outline.tree.sections, &meanings);
    let mut above: Vec<(Scope, usize)> = Vec::new();
    for (at, meaning) in meanings.into_iter().enumerate() {
        let nodes = &outline.tree.sections;
        let node = &nodes[at];
        above.truncate(node.path.len());
        let mut scope = above.last().map_or_else(Scope::default, |(scope, _)| *scope);
        let parent = above.last().map(|(_, parent)| &nodes[*parent]);
        if node.kind == SectionKind::Cover && at == 0 || parent.map_or(&None, |it| &it.item) != &node.item {
            scope = document.item_scope(node).filter(|_| scope.source != Source::Note).unwrap_or(scope);
        }
        scope = document.in_stretch(outline.tree.passages[at].start, scope);
        if let Some(title) = title_of(node).filter(|_| scope.source != Source::Pointer) {
            let outer = scope;
            scope = note(title, outer).unwrap_or_else(|| document.titled(meaning, node.tokens, outer));
            scope.in_notes |= statement_title::opens_notes(title);
            // Risk factors end Item 3 of a 20-F, so the headings beside theirs are theirs too.
            if scope.topic == Some(&RISK_FACTORS) && scope.source == Source::Title(Rank::Chapter) {
                let in_item = above.iter_mut().filter(|(scope, _)| scope.topic == Some(&KEY_INFORMATION));
                in_item.for_each(|(above, _)| *above = scope);
            }
        }
        above.push((scope, at));
        outline.tree.sections[at].topic = scope.topic.map(|topic| CompactString::const_new(topic.name));
    }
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

/// The scope below a heading that is a note's, or lies in a note whose title names no topic. The "Income Taxes" among
/// the accounting policies is not the tax note.
fn note(title: &str, outer: Scope) -> Option<Scope> {
    let is_numbered = match label::series(title) {
        Some((Series::Note, _)) => true,
        Some((Series::Numbered, _)) => outer.topic == Some(&STATEMENTS),
        _ => false,
    };
    if !is_numbered && !outer.in_notes {
        return None;
    }
    let is_free = is_numbered || outer.source != Source::Note && !statement_title::opens_notes(title);
    let found = is_free.then(|| Place::Note.meaning_of(title_start(title))).flatten();
    Some(match found {
        // "Balance Sheet Components" leaves the topic to the headings in it.
        Some((topic, _)) if topic != &STATEMENTS => Scope { topic: Some(topic), source: Source::Note, in_notes: true },
        _ if is_numbered && !outer.in_notes && outer.topic != Some(&STATEMENTS) => outer,
        _ => Scope { in_notes: true, ..outer },
    })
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

    /// Looks for the chapters that a report has no Item for, or only points to.
    fn find_stretches(&mut self, outline: &Outline) {
        let is_wanted = |topic: &&Topic| {
            let is_pointed_to = |(item, _): &(&Item, _)| item.is_pointer && item.topic.as_deref() == Some(topic.name);
            self.genre == Genre::AnnualReport || self.items.iter().any(is_pointed_to) && !self.has_item_on(topic)
        };
        let on = |topic| outline.chapters().on(topic, &outline.passages).into_iter().map(move |range| (range, topic));
        self.stretches = [&MDA, &STATEMENTS, &SELECTED_DATA].into_iter().filter(is_wanted).flat_map(on).collect();
        self.stretches.sort_by_key(|(range, _)| range.start);
    }

    fn find_largest(&mut self, nodes: &[Section], meanings: &[Option<Meaning>]) {
        for (node, meaning) in nodes.iter().zip(meanings) {
            let Some((topic, Rank::Chapter | Rank::Part)) = *meaning else { continue };
            match self.largest.iter_mut().find(|(other, _)| *other == topic) {
                Some((_, tokens)) => *tokens = node.tokens.max(*tokens),
                None => self.largest.push((topic, node.tokens)),
            }
        }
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

    /// The scope below a heading that is no note's.
    fn titled(&self, meaning: Option<Meaning>, tokens: u32, outer: Scope) -> Scope {
        let Some((topic, rank)) = meaning.filter(|(topic, _)| outer.topic != Some(topic)) else { return outer };
        let counts = match rank {
            _ if outer.is_open() && topic == &STATEMENTS => true,
            // Item 1's "Risk Factors" only refers to Item 1A.
            _ if self.has_item_on(topic) => false,
            _ if outer.is_open()
                || self.genre == Genre::Proxy && rank != Rank::Loose && outer.topic != Some(&SUMMARY) =>
            {
                true
            }
            Rank::Loose => false,
            // MD&A has a "Properties" or a "Taxation" of its own, on what they cost.
            Rank::Part if outer.topic == Some(&MDA) && topic != &RISK_FACTORS && topic != &super::list::MARKET_RISK => {
                false
            }
            // A summary's "Use of Proceeds" is not the chapter.
            Rank::Chapter | Rank::Part => self.largest.contains(&(topic, tokens)),
        };
        if counts { Scope { topic: Some(topic), source: Source::Title(rank), in_notes: false } } else { outer }
    }
}
