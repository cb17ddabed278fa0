//! Matches the sections of two filings by title and content, and compares their paragraphs.

use anyhow::Result;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::pairs::{Change, Pairs};
use super::words::{Piece, WordPairs, Words};
use crate::english::label::without_number;
use crate::reader::markdown::plain_blocks;
use crate::reader::view::{FilingView, depth};
use crate::rows::{ArcStr, CompactString, Section, SectionKind};

/// The likeness from which two sections or paragraphs are one, reworded.
const REWORDED: f32 = 0.3;
/// The likeness from which a section has moved to another Item, or a long title alone shows a match.
const MUCH_ALIKE: f32 = 0.6;
/// A title of this many words is a sentence, as a risk factor's is.
const LONG_TITLE: usize = 6;
/// A paragraph of this many words that both filings hold has only moved. Shorter ones repeat by chance.
const LONG_PARAGRAPH: usize = 12;

/// A section that is new, gone or reworded.
#[derive(Clone, Debug, Serialize)]
pub struct SectionChange {
    pub change: Change,
    pub old_node_id: Option<String>,
    pub new_node_id: Option<String>,
    pub item: Option<CompactString>,
    /// The titles above it.
    pub path: Vec<ArcStr>,
    pub title: Vec<Piece>,
    /// Only the paragraphs that differ.
    pub paragraphs: Vec<Vec<Piece>>,
}

/// A titled node with the prose directly under it.
pub struct Unit<'a> {
    node: &'a Section,
    address: String,
    /// Its Item's topic, which outlasts the Item's number.
    scope: Option<&'a str>,
    /// Without its number.
    title: Words,
    paragraphs: Vec<Words>,
}

/// The sections of a filing, or of one Item.
pub fn of<'a>(view: &'a FilingView, item: Option<&str>) -> Result<Vec<Unit<'a>>> {
    let Some(name) = item else {
        let documents = view.shown_documents(false).unwrap_or_default();
        return Ok(documents.into_iter().flat_map(|(_, nodes)| units(view, nodes)).collect());
    };
    // An Item that only points elsewhere is compared by the text that it points to.
    let found = view.find_item(name);
    let topic = found.as_ref().map_or(Some(name), |item| item.topic.as_deref().filter(|_| item.is_pointer));
    let on_topic = topic.map(|topic| view.on_topic(topic)).unwrap_or_default();
    if !on_topic.is_empty() {
        return Ok(on_topic.into_iter().flat_map(|nodes| units(view, nodes)).collect());
    }
    let item = found?;
    let (_, nodes) = view.documents().find(|(row, _)| row.document == item.document).unzip();
    let nodes = nodes.unwrap_or_default();
    let from = |offset| nodes.partition_point(|node| node.span.start < offset);
    Ok(units(view, &nodes[from(item.span.start)..from(item.span.end)]))
}

fn units<'a>(view: &'a FilingView, nodes: &'a [Section]) -> Vec<Unit<'a>> {
    let mut units: Vec<Unit> = Vec::new();
    let mut skip_below = None;
    for node in nodes {
        if skip_below.is_some_and(|level| depth(node) > level) {
            continue;
        }
        let is_formality = match node.kind {
            // An exhibit with no headings is all cover.
            SectionKind::Cover => nodes.iter().any(|node| node.kind == SectionKind::Item),
            kind => matches!(kind, SectionKind::Toc | SectionKind::Signatures),
        };
        skip_below = is_formality.then_some(depth(node));
        if is_formality || matches!(node.kind, SectionKind::Table | SectionKind::Part) {
            continue;
        }
        if node.title.is_some() || units.is_empty() {
            let title = Words::new(without_number(node.title.as_deref().unwrap_or_default()).into());
            let address = view.address(node.document, &node.node_id);
            units.push(Unit { node, address, scope: scope(view, node), title, paragraphs: Vec::new() });
        }
        if let (Some(unit), Some(text)) = (units.last_mut(), &node.text) {
            unit.paragraphs.extend(plain_blocks(text).into_iter().map(Words::new));
        }
    }
    units
}

fn scope<'a>(view: &'a FilingView, node: &'a Section) -> Option<&'a str> {
    let number = node.item.as_ref()?;
    let item = view.filing.items.iter().find(|item| item.item == number && item.part == node.part);
    Some(item.and_then(|item| item.topic.as_deref()).unwrap_or(number))
}

pub fn compare(old: &[Unit], new: &[Unit]) -> Vec<SectionChange> {
    let (in_old, in_new) = (long_paragraphs(old), long_paragraphs(new));
    let changes = match_units(old, new).in_order().into_iter().filter_map(|(old_at, new_at)| {
        let (old, new) = (old_at.map(|at| &old[at]), new_at.map(|at| &new[at]));
        let paragraphs = compare_paragraphs(&only_here(old, &in_new), &only_here(new, &in_old));
        let (change, title) = match (old, new) {
            (Some(old), Some(new)) if old.title.keys == new.title.keys && paragraphs.is_empty() => return None,
            (Some(old), Some(new)) => (Change::Changed, old.title.compare(&new.title)),
            (None, Some(new)) => (Change::Added, new.title.whole(Change::Added)),
            (old, _) => (Change::Removed, old?.title.whole(Change::Removed)),
        };
        let node = new.or(old)?.node;
        let address = |unit: &Unit| unit.address.clone();
        let (old_node_id, new_node_id) = (old.map(address), new.map(address));
        // An Item stands in its own path, so that it is grouped with the sections under it.
        let path = node.path.iter().chain(node.title.iter().filter(|_| node.kind == SectionKind::Item));
        let path = path.cloned().collect();
        Some(SectionChange { change, old_node_id, new_node_id, item: node.item.clone(), path, title, paragraphs })
    });
    changes.collect()
}

fn long_paragraphs<'a>(units: &'a [Unit]) -> FxHashSet<(Option<&'a str>, &'a [u64])> {
    let all = units.iter().flat_map(|unit| unit.paragraphs.iter().map(|paragraph| (unit.scope, &*paragraph.keys)));
    all.filter(|(_, keys)| keys.len() >= LONG_PARAGRAPH).collect()
}

fn only_here<'a>(unit: Option<&'a Unit>, elsewhere: &FxHashSet<(Option<&str>, &[u64])>) -> Vec<&'a Words> {
    let Some(unit) = unit else { return Vec::new() };
    unit.paragraphs.iter().filter(|paragraph| !elsewhere.contains(&(unit.scope, &*paragraph.keys))).collect()
}

fn match_units(old: &[Unit], new: &[Unit]) -> Pairs {
    let mut pairs = Pairs::new(old.len(), new.len());
    pairs.join_equal(old, new, |unit| {
        Some((unit.scope, unit.node.path.last().map(|title| without_number(title)), &unit.title.keys))
    });
    pairs.join_equal(old, new, |unit| Some((unit.scope, &unit.title.keys)));
    pairs.join_equal(old, new, |unit| unit.scope.filter(|_| unit.node.kind == SectionKind::Item));
    let [old_pairs, new_pairs] = [old, new].map(|units| {
        let pairs =
            |unit: &Unit| (WordPairs::new([&unit.title]), WordPairs::new(unit.paragraphs.iter().chain([&unit.title])));
        units.iter().map(pairs).collect::<Vec<_>>()
    });
    pairs.join_alike(|a, b| {
        let whole = old_pairs[a].1.likeness(&new_pairs[b].1);
        let title = if new[b].title.keys.len() >= LONG_TITLE { old_pairs[a].0.likeness(&new_pairs[b].0) } else { 0.0 };
        let enough = if old[a].scope == new[b].scope { REWORDED } else { MUCH_ALIKE };
        (whole >= enough || title >= MUCH_ALIKE).then_some(whole + title)
    });
    pairs
}

fn compare_paragraphs(old: &[&Words], new: &[&Words]) -> Vec<Vec<Piece>> {
    let mut pairs = Pairs::new(old.len(), new.len());
    pairs.join_equal(old, new, |paragraph| Some(&paragraph.keys));
    let [old_pairs, new_pairs] = [old, new].map(|all| all.iter().map(|one| WordPairs::new([*one])).collect::<Vec<_>>());
    pairs.join_alike(|a, b| Some(old_pairs[a].likeness(&new_pairs[b])).filter(|likeness| *likeness >= REWORDED));
    let differing = pairs.in_order().into_iter().filter_map(|(a, b)| match (a.map(|a| old[a]), b.map(|b| new[b])) {
        (Some(old), Some(new)) => (old.keys != new.keys).then(|| old.compare(new)),
        (None, Some(new)) => Some(new.whole(Change::Added)),
        (old, None) => Some(old?.whole(Change::Removed)),
    });
    differing.collect()
}
