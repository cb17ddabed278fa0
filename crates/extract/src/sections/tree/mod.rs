//! Nests a document's passages, by their roles, into the rows of `sections`.

pub mod markdown;
mod markdown_table;
mod nesting;

use std::cmp::Reverse;
use std::ops::Range;

use smallvec::SmallVec;

use super::items::choice::Heading;
use super::items::cross_reference::Mapped;
use super::levels::title::Title;
use super::passages::{BYTES_PER_TOKEN, LEAF_BYTES, Passages, Role};
use super::registry::part_name;
use crate::document::pages::Source;
use crate::english::lines::{after_bullet, is_bullet, one_line, starts_lower};
use crate::english::sentences::{ends_open, ends_sentence};
use crate::rows::{ArcStr, CompactString, Section, SectionKind};

/// Deeper headings become siblings, which bounds the size of `path`.
const DEEPEST: usize = 12;
/// A shorter paragraph that lacks a full stop is a caption or a list entry, not half of a sentence.
const SHORTEST_BROKEN_PARAGRAPH: usize = 70;

/// Nodes in reading order; the two lists run in step.
#[derive(Default)]
pub struct Tree {
    pub sections: Vec<Section>,
    pub passages: Vec<Range<usize>>,
    /// The node of each Item heading.
    pub items: Vec<usize>,
}

/// A node that can take more children.
struct Open<'a> {
    node: usize,
    /// The number of its next child.
    next: u32,
    /// Set for an issuer's heading. These are the innermost open nodes, but for a table of contents.
    title: Option<&'a Title>,
}

struct Builder<'a, 'd> {
    passages: &'a Passages<'d>,
    document: u32,
    tree: Tree,
    open: Vec<Open<'a>>,
    next_at_top: u32,
    /// The text leaf that can take more paragraphs.
    leaf: Option<usize>,
    /// The last passage that was placed.
    last: usize,
}

/// Headings before passage `cover_end` nest in the cover.
pub fn build(passages: &Passages, headings: &[Heading], titles: &[Title], cover_end: usize, document: u32) -> Tree {
    let (tree, open) = (Tree::default(), Vec::new());
    let mut builder = Builder { passages, document, tree, open, next_at_top: 1, leaf: None, last: 0 };
    let (mut headings, mut titles) = (headings.iter().peekable(), titles.iter().peekable());
    for (at, passage) in passages.iter().enumerate() {
        if let Some(heading) = headings.next_if(|heading| heading.passage <= at) {
            builder.open_item(at, heading);
        }
        if let Some(title) = titles.next_if(|title| title.at == at).filter(|_| passage.is_shown()) {
            builder.open_heading(title, at < cover_end);
        }
        match passage.role {
            Role::Furniture | Role::Merged => continue,
            Role::Item | Role::Heading(_) => {}
            Role::Part(part) => builder.open_part(at, part, builder.title(at)),
            Role::Signatures => {
                builder.close_to(0);
                builder.open(at, SectionKind::Signatures, builder.title(at));
            }
            Role::Signed => {
                builder.close_to(0);
                builder.open(at, SectionKind::Signatures, "Signatures".into());
                builder.add_content(at);
            }
            Role::ContentsTitle => builder.open_contents(at, builder.title(at)),
            Role::Contents | Role::Body | Role::FirstHeader => builder.add_content(at),
        }
        builder.count(at);
    }
    builder.close_to(0);
    builder.tree.sections.iter_mut().for_each(|node| node.tokens = node.tokens.div_ceil(BYTES_PER_TOKEN as u32));
    builder.tree
}

/// Gives each node that lies within an Item's pages that Item, or the shortest of several.
pub fn name_nodes(mapped: &[Mapped], tree: &mut Tree) {
    let mut stretches: Vec<_> =
        mapped.iter().flat_map(|item| item.stretches.iter().map(|stretch| (stretch, item.slot))).collect();
    stretches.sort_by_key(|(stretch, _)| Reverse(stretch.len()));
    for (stretch, slot) in stretches {
        let first = tree.passages.partition_point(|passages| passages.start < stretch.start);
        let nodes = tree.sections[first..].iter_mut().zip(&tree.passages[first..]);
        for (node, passages) in nodes.take_while(|(_, passages)| passages.start < stretch.end) {
            if passages.end <= stretch.end || node.title.is_none() {
                (node.part, node.item) = (slot.part_name(), Some(slot.name()));
            }
        }
    }
}

/// Whether a paragraph finishes one that a page break cut, or follows its bullet.
pub fn resumes(passages: &Passages, at: usize, previous: usize) -> bool {
    let (passage, previous) = (&passages[at], &passages[previous]);
    let is_text = [passage, previous].iter().all(|it| it.role == Role::Body && !it.is_table());
    if is_text && is_bullet(&previous.text) {
        return true;
    }
    if !is_text || passage.page == previous.page || after_bullet(&passage.text).is_some() || is_bullet(&passage.text) {
        return false;
    }
    let is_long = previous.text.len() >= SHORTEST_BROKEN_PARAGRAPH;
    let is_clause = passage.text.starts_with('(') && previous.text.ends_with(" and") || previous.text.ends_with(" or");
    !ends_sentence(&*previous.text)
        && (starts_lower(&passage.text) || !is_clause && (is_long || ends_open(&*previous.text)))
}

impl<'a> Builder<'a, '_> {
    fn title(&self, at: usize) -> ArcStr {
        one_line(&self.passages[at].text).into()
    }

    fn kind(&self) -> Option<SectionKind> {
        self.open.last().map(|open| self.tree.sections[open.node].kind)
    }

    fn add_node(&mut self, at: usize, kind: SectionKind, title: Option<ArcStr>) -> usize {
        let node = self.tree.sections.len();
        let next = self.open.last_mut().map_or(&mut self.next_at_top, |open| &mut open.next);
        let number = if kind == SectionKind::Cover { 0 } else { std::mem::replace(next, *next + 1) };
        let (document, ordinal, span) = (self.document, node as u32, self.passages[at].span);
        let mut section = Section { document, ordinal, kind, title, span, ..Section::default() };
        if let Some(parent) = self.open.last().map(|open| &self.tree.sections[open.node]) {
            section.node_id = CompactString::new(&parent.node_id) + ".";
            section.parent_id = Some(parent.node_id.clone());
            (section.part, section.item) = (parent.part.clone(), parent.item.clone());
            section.path = parent.path.iter().chain(&parent.title).cloned().collect();
        }
        section.node_id.push_str(itoa::Buffer::new().format(number));
        self.tree.sections.push(section);
        self.tree.passages.push(at..at + 1);
        self.leaf = None;
        node
    }

    fn open(&mut self, at: usize, kind: SectionKind, title: ArcStr) -> &mut Section {
        let node = self.add_node(at, kind, Some(title));
        self.open.push(Open { node, next: 1, title: None });
        &mut self.tree.sections[node]
    }

    /// Counts a passage into the newest node. `tokens` holds bytes until the tree is done.
    fn count(&mut self, at: usize) {
        self.last = at;
        let nodes = self.open.iter().map(|open| open.node);
        let newest = Some(self.tree.sections.len() - 1).filter(|node| self.tree.sections[*node].title.is_none());
        for node in nodes.chain(newest) {
            self.tree.sections[node].tokens += self.passages[at].text.len() as u32;
            self.tree.sections[node].span.end = self.passages[at].span.end;
            self.tree.passages[node].end = at + 1;
        }
    }

    fn close_to(&mut self, depth: usize) {
        if depth < self.open.len() {
            self.open.truncate(depth);
            self.leaf = None;
        }
    }

    fn open_part(&mut self, at: usize, part: u8, title: ArcStr) {
        self.close_to(0);
        self.open(at, SectionKind::Part, title).part = part_name(part).map(CompactString::const_new);
    }

    fn open_item(&mut self, at: usize, heading: &Heading) {
        let slot = heading.slots[0];
        let open_part = self.open.first().and_then(|open| self.tree.sections[open.node].part.as_deref());
        match part_name(slot.part) {
            None => self.close_to(0),
            Some(name) if open_part == Some(name) => self.close_to(1),
            Some(name) => self.open_part(at, slot.part, format!("Part {name}").into()),
        }
        let title = if heading.is_printed { self.title(at) } else { format!("Item {}", slot.number).into() };
        self.tree.items.push(self.tree.sections.len());
        self.open(at, SectionKind::Item, title).item = Some(slot.name());
    }

    /// Opens a node for what comes before a document's or a Part's first division, so that it shifts no ids.
    fn open_front(&mut self, at: usize) {
        match self.kind() {
            None if self.tree.sections.is_empty() => _ = self.open(at, SectionKind::Cover, "Cover".into()),
            Some(SectionKind::Part) => _ = self.open(at, SectionKind::Cover, "Introduction".into()),
            _ => {}
        }
    }

    fn open_heading(&mut self, title: &'a Title, in_cover: bool) {
        let at = title.at;
        self.close_contents();
        if self.kind() == Some(SectionKind::Signatures) {
            self.close_to(0);
        }
        if self.open.len() == 1 && self.kind() == Some(SectionKind::Cover) && !in_cover {
            self.close_to(0);
        } else if in_cover || !self.open.is_empty() {
            self.open_front(at);
        }
        let above: SmallVec<[&Title; DEEPEST]> = self.open.iter().filter_map(|open| open.title).collect();
        self.close_to((self.open.len() - above.len() + nesting::depth(&above, title)).min(DEEPEST));
        self.open(at, SectionKind::Heading, title.supplied.clone().unwrap_or_else(|| self.title(at)));
        if let Some(open) = self.open.last_mut() {
            open.title = Some(title);
        }
    }

    fn close_contents(&mut self) {
        if self.kind() == Some(SectionKind::Toc) {
            self.close_to(self.open.len() - 1);
        }
    }

    fn open_contents(&mut self, at: usize, title: ArcStr) {
        self.close_contents();
        self.open_front(at);
        self.open(at, SectionKind::Toc, title);
    }

    fn add_content(&mut self, at: usize) {
        let passage = &self.passages[at];
        if passage.role != Role::Contents {
            self.close_contents();
            self.open_front(at);
        } else if self.kind() != Some(SectionKind::Toc) {
            self.open_contents(at, "Contents".into());
        }
        if let Source::Rows(grid, _) = passage.source {
            let node = self.add_node(at, SectionKind::Table, None);
            self.tree.sections[node].table_id = Some(grid.id);
        } else if !self.leaf.is_some_and(|leaf| self.fits(leaf, at)) {
            self.leaf = Some(self.add_node(at, SectionKind::Text, None));
        }
    }

    /// A leaf may grow to twice its size rather than part a paragraph that a page break cut.
    fn fits(&self, leaf: usize, at: usize) -> bool {
        let bytes = self.tree.sections[leaf].tokens as usize + self.passages[at].text.len();
        bytes <= LEAF_BYTES || bytes <= 2 * LEAF_BYTES && resumes(self.passages, at, self.last)
    }
}
