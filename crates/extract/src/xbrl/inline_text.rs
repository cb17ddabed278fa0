//! The text of inline elements: without what `ix:exclude` holds, and with their continuations.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::collector::{Attributes, Collector, STEP_COST};
use super::resources::Ids;
use super::xml;
use crate::document::{Content, InlineKind, InlineTag, Parsed, html};
use crate::markup::{Token, Tokenizer, unescape};
use crate::rows::CompactString;
use crate::scan;
use crate::span::Span;

/// A document of the set.
pub struct InlineDocument<'a> {
    pub document: &'a Parsed<'a>,
    excludes: Vec<&'a InlineTag>,
}

/// An element, and the page that it is on.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub page: &'a InlineDocument<'a>,
    pub tag: &'a InlineTag,
}

impl<'a> InlineDocument<'a> {
    pub fn new(document: &'a Parsed<'a>) -> Self {
        Self { document, excludes: excludes(&document.content) }
    }

    pub fn pieces(&'a self) -> impl Iterator<Item = Piece<'a>> {
        self.document.content.tags.iter().map(|tag| Piece { page: self, tag })
    }
}

fn excludes(content: &Content) -> Vec<&InlineTag> {
    content.tags.iter().filter(|tag| tag.kind == InlineKind::Exclude).collect()
}

impl<'a> Piece<'a> {
    pub fn sequence(self) -> u32 {
        self.page.document.sequence
    }

    pub fn inner(self) -> &'a str {
        &self.page.document.source[self.tag.inner.range()]
    }

    /// Its start tag's names and values.
    pub fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        xml::attributes(&self.page.document.source[self.tag.attributes.range()])
    }

    fn excludes(self) -> &'a [&'a InlineTag] {
        let before = |offset| self.page.excludes.partition_point(|exclude| exclude.span.start < offset);
        &self.page.excludes[before(self.tag.inner.start)..before(self.tag.inner.end)]
    }

    /// Its characters as XBRL defines them: markup adds nothing, not even a space.
    pub fn exact(self, collector: &mut Collector) -> Option<Cow<'a, str>> {
        let inner = self.inner();
        // Only nested elements and continuations can be read twice.
        if self.tag.kind != InlineKind::Continuation && scan::find(b'<', inner.as_bytes()).is_none() {
            return Some(unescape(inner));
        }
        collector.spend(self.sequence(), inner.len()).then(|| {
            let (mut text, start) = (String::new(), self.tag.inner.start);
            let holes = self.excludes().iter().map(|tag| (tag.span.start - start, tag.span.end - start));
            for range in kept(inner.len(), holes) {
                text.extend(Tokenizer::new(&inner.as_bytes()[range]).filter_map(Token::text));
            }
            text.into()
        })
    }

    /// Its text as a reader sees it, with a line for each paragraph and table row.
    pub fn readable(self, collector: &mut Collector) -> Option<Cow<'a, str>> {
        let Piece { page, tag } = self;
        if tag.hidden {
            return collector.spend(self.sequence(), tag.inner.len()).then(|| readable(self.inner().as_bytes()).into());
        }
        let excludes = self.excludes();
        let room = collector.spend(self.sequence(), tag.text.len() + STEP_COST * excludes.len());
        room.then(|| without(&page.document.content, tag.text, excludes))
    }
}

/// The ranges of `0..length` that no hole covers. Holes come in order of their start, and may nest.
fn kept(length: usize, holes: impl Iterator<Item = (u32, u32)>) -> impl Iterator<Item = std::ops::Range<usize>> {
    let holes = holes.map(move |(start, end)| (length.min(start as usize), length.min(end as usize)));
    holes.chain([(length, length)]).scan(0, |from, (start, end)| {
        let range = *from..start.max(*from);
        *from = end.max(range.end);
        Some(range)
    })
}

/// A part of a document's text, trimmed and without the excluded parts.
fn without<'a>(content: &'a Content, text: Span, excludes: &[&InlineTag]) -> Cow<'a, str> {
    let shown = excludes.iter().filter(|tag| !tag.text.is_empty());
    let holes = shown.map(|tag| (tag.text.start.saturating_sub(text.start), tag.text.end.saturating_sub(text.start)));
    let start = text.start as usize;
    let parts = kept(text.len(), holes).map(|range| content.as_written(start + range.start..start + range.end));
    match parts.fold(Cow::Borrowed(""), |text, part| text + part) {
        Cow::Borrowed(text) => text.trim().into(),
        Cow::Owned(text) => text.trim().to_owned().into(),
    }
}

/// A fragment of HTML as a reader sees it.
pub fn readable(markup: &[u8]) -> String {
    let content = html::read_without_grids(markup);
    without(&content, Span::new(0, content.text.len()), &excludes(&content)).into_owned()
}

/// Every `ix:continuation` of the set.
#[derive(Default)]
pub struct Continuations<'a> {
    by_id: Ids<usize>,
    links: Vec<Link<'a>>,
    chains: u32,
}

struct Link<'a> {
    piece: Piece<'a>,
    next: Option<&'a str>,
    /// The last chain that passed through it.
    chain: u32,
}

impl<'a> Continuations<'a> {
    pub fn add(&mut self, piece: Piece<'a>) {
        let attributes = Attributes::new(piece.attributes());
        self.by_id.insert(piece.sequence(), attributes.id.unwrap_or_default(), self.links.len());
        self.links.push(Link { piece, next: attributes.continued_at, chain: 0 });
    }

    /// An element and its continuations, as far as they can be followed.
    pub fn chain(&mut self, first: Piece<'a>, mut next: Option<&'a str>, collector: &mut Collector) -> Chain<'a> {
        let (mut pieces, mut document) = (SmallVec::from_buf([first]), first.sequence());
        self.chains += 1;
        while let Some(id) = next.filter(|_| collector.spend(document, STEP_COST)) {
            let Some(link) = self.by_id.get(document, id).map(|&at| &mut self.links[at]) else {
                collector.error(document, "missing_continuation", || format!("no continuation has the id `{id}`"));
                break;
            };
            if std::mem::replace(&mut link.chain, self.chains) == self.chains {
                collector.error(document, "continuation_cycle", || format!("continuation `{id}` leads back to itself"));
                break;
            }
            pieces.push(link.piece);
            (next, document) = (link.next, link.piece.sequence());
        }
        Chain(pieces)
    }
}

pub struct Chain<'a>(SmallVec<[Piece<'a>; 1]>);

impl<'a> Chain<'a> {
    /// The length of its visible text.
    pub fn shown(&self) -> usize {
        self.0.iter().map(|piece| piece.tag.text.len()).sum()
    }

    pub fn exact(&self, collector: &mut Collector) -> Option<Cow<'a, str>> {
        self.0.iter().try_fold(Cow::Borrowed(""), |text, piece| Some(text + piece.exact(collector)?))
    }

    pub fn readable(&self, collector: &mut Collector) -> Option<CompactString> {
        let mut parts = self.0.iter().map(|piece| piece.readable(collector)).collect::<Option<Vec<_>>>()?;
        parts.retain(|part| !part.is_empty());
        Some(parts.join("\n").into())
    }
}
