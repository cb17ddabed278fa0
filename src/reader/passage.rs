//! One node or one Item, with the titles above it and a citation.

use anyhow::{Result, bail};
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
    /// What an Item points to: part of an EX-13, later pages, or the EX-99 of a current report.
    pub incorporated_text: Option<String>,
    pub citation: Citation,
}

impl FilingView {
    /// The node with an id from [`FilingView::outline`].
    pub fn read(&self, node_id: &str) -> Result<Passage> {
        let nodes = self.subtree(node_id)?;
        let span = nodes.iter().fold(nodes[0].span, |span, node| span.to(node.span));
        let mut text = String::new();
        write_nodes(&mut text, nodes, 1);
        let Section { title, path, document, .. } = &nodes[0];
        Ok(Passage {
            filing: self.about.clone(),
            node_id: Some(node_id.into()),
            title: title.clone().filter(|_| !node_id.ends_with(':')),
            path: path.clone(),
            text,
            incorporated_text: None,
            citation: self.cite(*document, span),
        })
    }

    /// An Item by its number (`1A`), its Part and number (`II.1`) or its topic (`risk_factors`).
    ///
    /// ```
    /// # use edgarmill::reader::{FilingView, Needs};
    /// let filing = FilingView::from_path("fixtures/sample/0009900001-13-000020.txt", Needs::All)?;
    /// assert!(filing.item("II.1")?.text.contains("not a party"));
    /// assert!(filing.item("1").is_err(), "a 10-Q has an Item 1 in each Part");
    /// # anyhow::Ok(())
    /// ```
    pub fn item(&self, name: &str) -> Result<Passage> {
        let item = self.find_item(name)?;
        let node_id = item.node_id.as_ref().map(|id| self.address(item.document, id));
        let node = node_id.as_ref().and_then(|id| self.subtree(id).ok()?.first());
        let text = item.text.clone().unwrap_or_default();
        Ok(Passage {
            filing: self.about.clone(),
            title: item.title.clone(),
            path: node.map(|node| node.path.clone()).unwrap_or_default(),
            incorporated_text: item.incorporated_text.clone().or_else(|| self.releases_named_in(&text)),
            citation: self.cite(item.document, item.span),
            node_id,
            text,
        })
    }

    pub(super) fn find_item(&self, name: &str) -> Result<&Item> {
        let items = &self.filing.items;
        let describe = |item: &Item| format!("{}  {}", full_name(item), item.title.as_deref().unwrap_or_default());
        let is_named = |item: &&Item| names(item).any(|known| known.eq_ignore_ascii_case(name));
        let found: Vec<&Item> = items.iter().filter(is_named).collect();
        let Some(first) = found.first() else {
            let candidates = items.iter().flat_map(|item| names(item).map(move |name| (name, describe(item))));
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
        }
        out
    }
}

impl Answer for Passage {
    fn markdown(&self) -> String {
        let mut out = self.body();
        self.citation.write(&mut out, &self.filing);
        out
    }
}
