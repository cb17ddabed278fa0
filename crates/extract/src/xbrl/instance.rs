//! Facts from a classic XBRL instance.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::collector::{Attributes, Collector, STEP_COST, excerpt};
use super::inline_text::readable;
use super::names::Prefixes;
use super::number;
use super::resources::Resources;
use super::xml::{self, Element, Xml};
use crate::document::Parsed;
use crate::markup::collapse_space;
use crate::rows::{ArcStr, Fact, Origin};
use crate::span::Span;

/// A fact as written. Its context may come later in the document.
struct Written<'a> {
    attributes: Attributes<'a>,
    text: Cow<'a, str>,
    span: Span,
}

pub fn read(document: &Parsed, collector: &mut Collector) {
    let sequence = document.sequence;
    let source = document.source;
    let mut xml = Xml::new(source);
    let prefixes = xml.next().map(|root| Prefixes::new(root.attributes())).unwrap_or_default();
    if source[..xml.offset()].contains("<!ENTITY") {
        collector.error(sequence, "entity_declared", || "its entities are left as written, never expanded".into());
    }
    let (mut resources, mut written, mut links) = (Resources::default(), Vec::new(), Vec::new());
    while let Some(element) = xml.next() {
        let attributes = Attributes { name: element.name, ..Attributes::new(element.attributes()) };
        if attributes.context.is_some() {
            let text = xml.text(&element);
            let span = Span::new(element.start, xml.offset());
            written.extend(xml.error().is_none().then_some(Written { attributes, text, span }));
        } else if element.local_name() == "footnoteLink" {
            links.push(FootnoteLink::read(&element, &mut xml));
        } else {
            resources.read(sequence, &element, &mut xml, &prefixes, collector);
        }
    }
    if let Some(error) = xml.error() {
        collector.error(sequence, "malformed_xml", || format!("the instance is not well formed: {error}"));
    }
    collector.expect(written.len());
    let mut by_id = FxHashMap::default();
    for fact in written {
        let index = add(sequence, &fact, &resources, &prefixes, collector);
        by_id.extend(fact.attributes.id.zip(index).filter(|_| !links.is_empty()));
    }
    links.iter().for_each(|link| link.attach(sequence, &by_id, collector));
}

fn add(
    document: u32,
    written: &Written,
    resources: &Resources,
    prefixes: &Prefixes,
    to: &mut Collector,
) -> Option<u32> {
    let Written { attributes, text, span } = written;
    let (context, unit) = resources.resolve(document, attributes, to)?;
    let (value, text) = if attributes.nil {
        (None, None)
    } else if unit.is_none() {
        let is_html = attributes.name.ends_with("TextBlock") || is_markup(text);
        (None, Some(if is_html { readable(text.as_bytes()).into() } else { collapse_space(text) }))
    } else if let Some(number) = number::parse(text, 0, false) {
        (number.value, Some(number.text))
    } else {
        to.error(document, "bad_number", || format!("{} is `{}`, which is no number", attributes.name, excerpt(text)));
        (None, Some(collapse_space(text)))
    };
    let concept = concept(attributes, prefixes, to);
    let (origin, span, decimals) = (Origin::Instance, *span, attributes.decimals);
    Some(to.add(Fact { concept, unit, decimals, value, text, origin, document, span, ..Fact::default() }, context))
}

fn concept(attributes: &Attributes, prefixes: &Prefixes, collector: &mut Collector) -> ArcStr {
    let (prefix, local) = attributes.name.split_once(':').unwrap_or(("", attributes.name));
    let own = attributes.namespace.filter(|(declared, _)| *declared == prefix);
    match own.and_then(|(_, namespace)| prefixes.prefix_of(namespace)) {
        Some(prefix) if !prefix.is_empty() => collector.names.get(&format!("{prefix}:{local}")),
        _ => collector.names.qualified(attributes.name, prefixes),
    }
}

/// Whether a value is HTML. A lone `<`, as in "rate <LIBOR", doesn't make it so.
fn is_markup(text: &str) -> bool {
    text.contains("</") || text.contains("/>")
}

/// Labels are local to their link, and one label may name several facts or footnotes.
#[derive(Default)]
struct FootnoteLink<'a> {
    facts: FxHashMap<&'a str, Vec<&'a str>>,
    footnotes: FxHashMap<&'a str, Vec<String>>,
    arcs: Vec<(&'a str, &'a str)>,
}

impl<'a> FootnoteLink<'a> {
    fn read(element: &Element, xml: &mut Xml<'a>) -> Self {
        let mut link = Self::default();
        while let Some(child) = xml.next_in(element) {
            let get = |name| child.attribute(name).unwrap_or_default();
            match child.local_name() {
                "loc" => link.facts.entry(get("label")).or_default().extend(get("href").rsplit('#').next()),
                "footnote" => link.footnotes.entry(get("label")).or_default().push(footnote(xml.markup(&child))),
                "footnoteArc" => link.arcs.push((get("from"), get("to"))),
                _ => {}
            }
        }
        link
    }

    fn attach(&self, document: u32, by_id: &FxHashMap<&str, u32>, collector: &mut Collector) {
        let arcs = self.arcs.iter().filter_map(|(from, to)| self.facts.get(from).zip(self.footnotes.get(to)));
        for (id, footnote) in
            arcs.flat_map(|(ids, notes)| ids.iter().flat_map(|id| notes.iter().map(move |note| (id, note))))
        {
            let room = match by_id.get(id) {
                Some(&fact) => collector.add_footnote(fact, footnote),
                None => collector.spend(document, STEP_COST),
            };
            if !room {
                return;
            }
        }
    }
}

/// A footnote holds XHTML, which some filers escape.
fn footnote(markup: &str) -> String {
    let unescaped = xml::unescape(markup);
    readable(if !markup.contains('<') && is_markup(&unescaped) { &unescaped } else { markup }.as_bytes())
}
