//! One node or one Item, with the titles above it and a citation.

use anyhow::{Result, bail};
use itertools::Itertools;
use serde::Serialize;

use super::answer::{About, Answer};
use super::citation::Citation;
use super::markdown::{self, escape};
use super::nearest::nearest;
use super::view::{FilingView, document_title, write_nodes};
use crate::rows::{ArcStr, Item, Section};

/// A titled, cited piece of a filing.
#[derive(Clone, Debug, Serialize)]
pub struct Passage {
    pub filing: About,
    /// None for an Item that is no single node.
    pub node_id: Option<String>,
    pub title: Option<ArcStr>,
    /// The titles above it.
    pub path: Vec<ArcStr>,
    /// Markdown, with its heading and all below it.
    pub text: String,
    /// Whether it is an Item that only points elsewhere.
    pub is_pointer: bool,
    /// What an Item points to: part of an EX-13, later pages, or the EX-99 of a current report.
    pub incorporated_text: Option<String>,
    pub citation: Citation,
    /// Where `incorporated_text` stands.
    pub incorporated_citation: Option<Citation>,
}

impl FilingView {
    /// The node with an id from [`FilingView::outline`].
    pub fn read(&self, node_id: &str) -> Result<Passage> {
        let passage = self.passage(&[self.subtree(node_id)?]);
        Ok(Passage {
            node_id: Some(node_id.into()),
            title: passage.title.filter(|_| !node_id.ends_with(':')),
            ..passage
        })
    }

    /// One or more subtrees. It is titled after the first, and cited as far as they go in the first's document.
    fn passage(&self, subtrees: &[&[Section]]) -> Passage {
        let Section { title, path, document, node_id, span, .. } = &subtrees[0][0];
        let cited = subtrees.iter().copied().flatten().filter(|node| node.document == *document);
        Passage {
            filing: self.about.clone(),
            node_id: (subtrees.len() == 1).then(|| self.address(*document, node_id)),
            title: title.clone(),
            path: path.clone(),
            text: text_of(subtrees),
            is_pointer: false,
            incorporated_text: None,
            incorporated_citation: None,
            citation: self.cite(*document, cited.fold(*span, |span, node| span.to(node.span))),
        }
    }

    /// An Item by its number (`1A`), its Part and number (`II.1`) or its topic (`risk_factors`). A topic that no
    /// Item has gives the chapters or notes on it.
    ///
    /// ```
    /// # use edgarmill::reader::{FilingView, Needs};
    /// let filing = FilingView::from_path("fixtures/sample/0009900001-13-000020.txt", Needs::All)?;
    /// assert!(filing.item("II.1")?.text.contains("not a party"));
    /// assert!(filing.item("1").is_err(), "a 10-Q has an Item 1 in each Part");
    /// # anyhow::Ok(())
    /// ```
    pub fn item(&self, name: &str) -> Result<Passage> {
        let on_topic = self.on_topic(name);
        if !on_topic.is_empty() && !self.filing.items.iter().any(|item| is_named(item, name)) {
            return Ok(self.passage(&on_topic));
        }
        let item = self.find_item(name)?;
        let node_id = item.node_id.as_ref().map(|id| self.address(item.document, id));
        let node = node_id.as_ref().and_then(|id| self.subtree(id).ok()?.first());
        let text = item.text.clone().unwrap_or_default();
        let incorporated_text = self.pointed_to(item).or_else(|| self.releases_named_in(&text));
        let blocks = incorporated_text.iter().flat_map(|text| self.blocks(text, item.document, item.span.end));
        let leaves = blocks.filter_map(|block| block.leaf.map(|leaf| (leaf.document, leaf.span)));
        Ok(Passage {
            filing: self.about.clone(),
            title: item.title.clone(),
            path: node.map(|node| node.path.clone()).unwrap_or_default(),
            is_pointer: item.is_pointer,
            incorporated_citation: self.cite_together(leaves),
            incorporated_text,
            citation: self.cite(item.document, item.span),
            node_id,
            text,
        })
    }

    fn pointed_to(&self, item: &Item) -> Option<String> {
        item.incorporated_text.clone().or_else(|| {
            let mut elsewhere = self.on_topic(item.topic.as_deref().filter(|_| item.is_pointer)?);
            elsewhere.retain(|nodes| nodes[0].document != item.document || nodes[0].span.start != item.span.start);
            (!elsewhere.is_empty()).then(|| text_of(&elsewhere))
        })
    }

    pub(super) fn find_item(&self, name: &str) -> Result<&Item> {
        let items = &self.filing.items;
        let describe = |item: &Item| format!("{}  {}", full_name(item), item.title.as_deref().unwrap_or_default());
        let found: Vec<&Item> = items.iter().filter(|item| is_named(item, name)).collect();
        let Some(first) = found.first() else {
            let candidates = items.iter().flat_map(|item| names(item).map(move |name| (name, describe(item))));
            let topics = self.filing.sections.iter().filter_map(|node| node.topic.as_deref()).unique();
            let topics = topics.filter(|topic| !items.iter().any(|item| is_named(item, topic)));
            let candidates = candidates.chain(topics.map(|topic| (topic.into(), topic.into())));
            bail!("{} has no Item `{name}`{}", self.about.accession, nearest(name, candidates));
        };
        let rivals = found.iter().filter(|item| item.document == first.document && item.item == first.item);
        let rivals: Vec<String> = rivals.map(|item| describe(item)).collect();
        if rivals.len() > 1 {
            bail!("Item `{name}` is in several Parts. Name one of:\n  {}", rivals.join("\n  "));
        }
        Ok(first)
    }

    fn releases_named_in(&self, text: &str) -> Option<String> {
        let text = text.to_lowercase();
        if !text.contains("exhibit") && !text.contains("99.") {
            return None;
        }
        let mut releases = String::new();
        for (document, nodes) in self.documents().filter(|(document, _)| self.is_release(document)) {
            markdown::heading(&mut releases, 1, &document_title(document));
            write_nodes(&mut releases, nodes, 2);
        }
        (!releases.is_empty()).then_some(releases)
    }
}

fn text_of(subtrees: &[&[Section]]) -> String {
    let mut text = String::new();
    subtrees.iter().for_each(|nodes| write_nodes(&mut text, nodes, 1));
    text
}

fn is_named(item: &Item, name: &str) -> bool {
    names(item).any(|known| known.eq_ignore_ascii_case(name))
}

fn full_name(item: &Item) -> String {
    item.part.as_ref().map_or_else(|| item.item.to_string(), |part| format!("{part}.{}", item.item))
}

fn names(item: &Item) -> impl Iterator<Item = String> {
    [item.item.to_string(), full_name(item)].into_iter().chain(item.topic.as_deref().map(String::from))
}

impl Passage {
    /// The passage without its citation.
    pub(super) fn body(&self) -> String {
        let mut out = String::new();
        if !self.path.is_empty() {
            out.extend([&*escape(&self.path.join(" › ")), "\n\n"]);
        }
        out.extend([self.text.trim_end(), "\n\n"]);
        if let Some(text) = &self.incorporated_text {
            out.extend(["---\n\n*The text that this Item refers to:*\n\n", text.trim_end(), "\n\n"]);
        } else if self.is_pointer {
            out.push_str("---\n\n*This Item only points to text that was not found in this filing.*\n\n");
        }
        out
    }
}

impl Answer for Passage {
    fn markdown(&self) -> String {
        let mut out = self.body();
        self.citation.write(&mut out, &self.filing);
        if let Some(citation) = &self.incorporated_citation {
            out.push_str("\nThe text that it refers to:\n");
            citation.write(&mut out, &self.filing);
        }
        out
    }
}
