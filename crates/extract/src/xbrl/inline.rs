//! Facts from a set of inline XBRL documents, which share contexts, units and ids.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::collector::{Attributes, Collector, excerpt};
use super::facts::Printed;
use super::inline_text::{self, Continuations, InlineDocument, Piece};
use super::names::Prefixes;
use super::number;
use super::resources::{Ids, Resources};
use super::transforms::Transform;
use super::xml::{self, Xml};
use crate::document::{InlineKind, Parsed};
use crate::markup::collapse_space;
use crate::rows::{CompactString, Fact, Origin, Severity};

/// A longer value is prose, even if it is not escaped: it keeps the breaks between its paragraphs and cells.
const LONGEST_PLAIN_VALUE: usize = 400;

#[derive(Default)]
struct Set<'a> {
    resources: Resources,
    continuations: Continuations<'a>,
    footnotes: Ids<CompactString>,
    /// Its document, `fromRefs` and `toRefs`.
    relationships: Vec<(u32, String, String)>,
    fact_ids: Ids<u32>,
    /// By the `format` as the current page writes it.
    transforms: FxHashMap<&'a str, Option<Transform>>,
}

pub fn read<'a>(documents: impl Iterator<Item = &'a Parsed<'a>>, collector: &mut Collector) {
    let pages: Vec<(InlineDocument, Prefixes)> =
        documents.map(|document| (InlineDocument::new(document), prefixes(document))).collect();
    let mut set = Set::default();
    collector.expect(pages.iter().map(|(page, _)| page.document.content.tags.len()).sum());
    for (page, prefixes) in &pages {
        for piece in page.pieces() {
            match piece.tag.kind {
                InlineKind::Resources => set.read_resources(piece, prefixes, collector),
                InlineKind::Continuation => set.continuations.add(piece),
                InlineKind::Relationship => set.add_relationship(piece.sequence(), piece.attributes()),
                _ => {}
            }
        }
    }
    for (page, prefixes) in &pages {
        set.transforms.clear();
        for piece in page.pieces() {
            match piece.tag.kind {
                InlineKind::NonFraction | InlineKind::NonNumeric => set.add_fact(piece, prefixes, collector),
                InlineKind::Footnote => set.add_footnote(piece, collector),
                InlineKind::Fraction => {
                    collector
                        .error(piece.sequence(), "fraction", || "EDGAR forbids ix:fraction; it is left out".into());
                }
                _ => {}
            }
        }
    }
    set.attach_footnotes(collector);
}

fn prefixes(document: &Parsed) -> Prefixes {
    let root = &document.source[document.content.root.range()];
    Prefixes::new(xml::attributes(root.trim_end_matches('>')))
}

impl<'a> Set<'a> {
    fn read_resources(&mut self, piece: Piece, prefixes: &Prefixes, collector: &mut Collector) {
        let (source, document) = (piece.inner(), piece.sequence());
        let mut xml = Xml::new(source);
        while let Some(element) = xml.next() {
            match element.local_name() {
                "relationship" => self.add_relationship(document, element.attributes()),
                "footnote" => {
                    let text = inline_text::readable(xml.markup(&element).as_bytes());
                    self.footnotes.insert(document, element.attribute("id").unwrap_or_default(), text.into());
                }
                _ => self.resources.read(document, &element, &mut xml, prefixes, collector),
            }
        }
        if let Some(error) = xml.error() {
            collector.error(document, "malformed_xml", || format!("ix:resources is not well formed: {error}"));
        }
    }

    fn add_relationship<'b>(&mut self, document: u32, attributes: impl Iterator<Item = (&'b str, &'b str)>) {
        let (mut from, mut to) = ("", "");
        for (key, value) in attributes {
            match key {
                "fromRefs" | "fromrefs" => from = value,
                "toRefs" | "torefs" => to = value,
                _ => {}
            }
        }
        self.relationships.push((document, from.into(), to.into()));
    }

    fn add_footnote(&mut self, piece: Piece<'a>, collector: &mut Collector) {
        let attributes = Attributes::new(piece.attributes());
        if let Some(text) = self.continuations.chain(piece, attributes.continued_at, collector).readable(collector) {
            self.footnotes.insert(piece.sequence(), attributes.id.unwrap_or_default(), text);
        }
    }

    fn add_fact(&mut self, piece: Piece<'a>, prefixes: &Prefixes, collector: &mut Collector) {
        let (attributes, document, span) = (Attributes::new(piece.attributes()), piece.sequence(), piece.tag.span);
        let Some((context, unit)) = self.resources.resolve(document, &attributes, collector) else { return };
        let is_number = piece.tag.kind == InlineKind::NonFraction;
        // A scale that can't be read is out of range too, and fails the number.
        let scale = attributes.scale.map_or(0, |text| text.parse().unwrap_or(i32::MAX));
        let (value, text) = match self.content(piece, &attributes, prefixes, collector) {
            None => (None, None),
            Some(Ok(text)) if is_number => match number::parse(&text, scale, attributes.negative) {
                Some(number) => (number.value, Some(number.text)),
                None => {
                    let message = || format!("{} is `{}` at scale {scale}: no number", attributes.name, excerpt(&text));
                    collector.error(document, "bad_number", message);
                    (None, Some(text))
                }
            },
            Some(Ok(text) | Err(text)) => (None, Some(text)),
        };
        let concept = collector.names.qualified(attributes.name, prefixes);
        let (origin, decimals) = (Origin::Inline, attributes.decimals);
        let fact = Fact { concept, unit, decimals, value, text, origin, document, span, ..Fact::default() };
        let fact_id = collector.add(fact, context);
        if is_number && !piece.tag.hidden {
            let scale = if value.is_some() { scale } else { 0 };
            collector.printed.push(Printed { document, offset: span.start, fact_id, value, scale });
        }
        if let Some(id) = attributes.id.filter(|_| !self.relationships.is_empty()) {
            self.fact_ids.insert(document, id, fact_id);
        }
    }

    /// A fact's text, transformed; as `Err`, the text that its transform refused. `None` when nil.
    fn content(
        &mut self,
        piece: Piece<'a>,
        attributes: &Attributes<'a>,
        prefixes: &Prefixes,
        collector: &mut Collector,
    ) -> Option<Result<CompactString, CompactString>> {
        if attributes.nil {
            return None;
        }
        let chain = self.continuations.chain(piece, attributes.continued_at, collector);
        let Some(format) = attributes.format else {
            if attributes.escape || chain.shown() > LONGEST_PLAIN_VALUE {
                return chain.readable(collector).map(Ok);
            }
            return chain.exact(collector).map(|text| Ok(collapse_space(&text)));
        };
        let transform = *self.transforms.entry(format).or_insert_with(|| {
            let (prefix, name) = format.split_once(':').unwrap_or(("", format));
            Transform::find(prefixes.namespace(prefix), name)
        });
        let text =
            if transform.is_some_and(Transform::ignores_text) { Cow::from("") } else { chain.exact(collector)? };
        // EDGAR has let through a no-break space after a value, which the registry forbids.
        let apply = |transform: Transform| transform.apply(&text).or_else(|| transform.apply(text.trim()));
        Some(transform.and_then(apply).ok_or_else(|| {
            let code = if transform.is_some() { "failed_transform" } else { "unknown_transform" };
            let message = || format!("{format} can't read `{}`, the text of {}", excerpt(&text), attributes.name);
            // The raw text of a name or a date is still its value, but a number is lost.
            let severity = if piece.tag.kind == InlineKind::NonFraction { Severity::Error } else { Severity::Warning };
            collector.report(severity, piece.sequence(), code, message);
            collapse_space(&text)
        }))
    }

    fn attach_footnotes(&self, collector: &mut Collector) {
        for (document, from, to) in &self.relationships {
            // A relationship may also lead to another fact, which is no footnote.
            let footnotes: Vec<_> =
                to.split_ascii_whitespace().filter_map(|id| self.footnotes.get(*document, id)).collect();
            let facts = from.split_ascii_whitespace().filter_map(|id| self.fact_ids.get(*document, id));
            let mut pairs = facts.flat_map(|fact| footnotes.iter().map(move |footnote| (*fact, footnote)));
            if !pairs.all(|(fact, footnote)| collector.add_footnote(fact, footnote)) {
                return;
            }
        }
    }
}
