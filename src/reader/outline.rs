//! A filing's tree of titles, with ids and sizes.

use std::fmt::Write;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::answer::{About, Answer};
use super::markdown::{escape, plain_blocks};
use super::view::{FilingView, depth, document_title};
use crate::figures::figure;
use crate::rows::{Section, SectionKind};

/// An untitled node is known by this many of its first words.
const PREVIEW_WORDS: usize = 8;

/// How much an outline shows.
#[derive(Clone, Copy, Debug, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Detail {
    /// How many levels to show
    #[arg(long, default_value_t = Self::default().depth)]
    pub depth: usize,
    /// List the passages and tables under each heading too
    #[arg(long)]
    pub leaves: bool,
    /// Outline every exhibit too
    #[arg(long)]
    pub exhibits: bool,
}

impl Default for Detail {
    /// Parts, Items and the headings directly under them.
    fn default() -> Self {
        Self { depth: 3, leaves: false, exhibits: false }
    }
}

impl Detail {
    /// `level` is 0 at the top of the outline.
    fn lists(self, node: &Section, level: usize) -> bool {
        match node.title {
            Some(_) => level < self.depth,
            None => level == 0 || (self.leaves && level <= self.depth),
        }
    }
}

/// The table of contents of a filing.
#[derive(Clone, Debug, Serialize)]
pub struct Outline {
    pub filing: About,
    pub documents: Vec<OutlineDocument>,
}

#[derive(Clone, Debug, Serialize)]
pub struct OutlineDocument {
    /// Reads the whole document: `3:`.
    pub node_id: String,
    pub title: String,
    pub tokens: u32,
    /// Empty for an exhibit that is only named.
    pub nodes: Vec<OutlineNode>,
}

#[derive(Clone, Debug, Serialize)]
pub struct OutlineNode {
    pub node_id: String,
    /// From 1.
    pub depth: usize,
    pub kind: SectionKind,
    /// Its heading, or a leaf's first words.
    pub title: String,
    pub tokens: u32,
}

impl FilingView {
    /// The tree of the report and of the exhibits that hold its substance. Other exhibits are only named.
    ///
    /// ```
    /// # use edgarmill::reader::{Detail, FilingView, Needs};
    /// let filing = FilingView::from_path("fixtures/sample/0009900001-25-000007.txt", Needs::Text)?;
    /// let outline = filing.outline(Detail::default())?;
    /// let business = outline.documents[0].nodes.iter().find(|node| node.node_id == "1.1").unwrap();
    /// assert_eq!(business.title, "Item 1. Business");
    /// # anyhow::Ok(())
    /// ```
    pub fn outline(&self, detail: Detail) -> Result<Outline> {
        let shown = self.shown_documents(detail.exhibits)?;
        let documents = self.documents().map(|(row, nodes)| {
            let is_shown = shown.iter().any(|(shown, _)| shown.document == row.document);
            let listed = nodes.iter().filter(|node| is_shown && detail.lists(node, depth(node)));
            OutlineDocument {
                node_id: format!("{}:", row.document),
                title: document_title(row),
                tokens: nodes.iter().filter(|node| depth(node) == 0).map(|node| node.tokens).sum(),
                nodes: listed.map(|node| self.outline_node(node)).collect(),
            }
        });
        Ok(Outline { filing: self.about.clone(), documents: documents.collect() })
    }

    /// The tree below one node, or of one whole document. Depth is counted from there.
    pub fn outline_of(&self, node_id: &str, detail: Detail) -> Result<Outline> {
        let nodes = self.subtree(node_id)?;
        let (title, top, below) = match self.document(nodes[0].document).filter(|_| node_id.ends_with(':')) {
            Some(document) => (document_title(document), 0, nodes),
            None => (label(&nodes[0]), depth(&nodes[0]) + 1, &nodes[1..]),
        };
        let tokens = nodes.iter().filter(|node| depth(node) == depth(&nodes[0])).map(|node| node.tokens).sum();
        let listed = below.iter().filter(|node| detail.lists(node, depth(node) - top));
        let nodes =
            listed.map(|node| OutlineNode { depth: depth(node) - top + 1, ..self.outline_node(node) }).collect();
        let documents = vec![OutlineDocument { node_id: node_id.into(), title, tokens, nodes }];
        Ok(Outline { filing: self.about.clone(), documents })
    }

    fn outline_node(&self, node: &Section) -> OutlineNode {
        let node_id = self.address(node.document, &node.node_id);
        OutlineNode { node_id, depth: depth(node) + 1, kind: node.kind, title: label(node), tokens: node.tokens }
    }
}

/// A node's title, or else its kind and first words.
fn label(node: &Section) -> String {
    if let Some(title) = &node.title {
        return title.to_string();
    }
    let blocks = plain_blocks(node.text.as_deref().unwrap_or_default());
    let mut words = blocks.iter().flat_map(|block| block.split_whitespace());
    let preview = words.by_ref().take(PREVIEW_WORDS).collect::<Vec<_>>().join(" ");
    let label = format!("({}) {preview}{}", node.kind, if words.next().is_some() { "…" } else { "" });
    label.trim_end().into()
}

impl Answer for Outline {
    fn markdown(&self) -> String {
        let mut out = format!("{}\n\n", escape(&self.filing.to_string()));
        let mut entry = |depth: usize, id: &str, title: &str, tokens: u32| {
            _ = writeln!(out, "{}- {id}  {}  ~{}", "  ".repeat(depth), escape(title), figure(tokens.into(), 0));
        };
        for document in &self.documents {
            entry(0, &document.node_id, &document.title, document.tokens);
            document.nodes.iter().for_each(|node| entry(node.depth, &node.node_id, &node.title, node.tokens));
        }
        out + "\nEach line gives a node's id, its title and about how many tokens it holds.\n"
    }
}
