//! One filing's rows, and the way around its documents and trees.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::answer::About;
use super::markdown;
use super::nearest::nearest;
use crate::extract::extract;
use crate::rows::{DocumentRow, Filing, Format, Section, Severity, TableName};
use crate::source::{self, Event};
use crate::submission::{Exhibit, Form};

/// How much of a filing to load. Less is quicker.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Needs {
    /// Enough for [`FilingView::outline`] and [`FilingView::read`].
    Text,
    /// Enough for [`FilingView::item`].
    Items,
    /// Enough for [`FilingView::financials`].
    Financials,
    /// Enough for the figures by segment.
    Facts,
    /// Enough for everything but the figures by segment.
    All,
}

impl Needs {
    pub(super) fn tables(self) -> &'static [TableName] {
        use TableName::*;
        match self {
            Needs::Text => &[Filings, Documents, Problems, Sections],
            Needs::Items => &[Filings, Documents, Problems, Sections, Items],
            Needs::Financials => &[Filings, Documents, Problems, Financials],
            Needs::Facts => &[Filings, Documents, Problems, Facts],
            Needs::All => &[Filings, Documents, Problems, Tables, Cells, Financials, Sections, Items],
        }
    }

    /// With the tables that lead a figure's citation to its place, which a dataset may lack.
    pub(super) fn tables_to_load(self) -> Vec<TableName> {
        let helpful: &[TableName] = match self {
            Needs::Financials => &[TableName::Tables, TableName::Sections],
            Needs::Facts => &[TableName::Sections],
            _ => &[],
        };
        [self.tables(), helpful].concat()
    }
}

/// One filing, ready to be read.
pub struct FilingView {
    pub about: About,
    pub(super) filing: Filing,
}

impl FilingView {
    /// Takes a filing's rows, each table in the order of extraction.
    pub fn new(filing: Filing) -> Self {
        let row = &filing.about;
        Self { about: About::new(filing.key.clone(), row.company.clone(), row.tickers.clone(), row.period), filing }
    }

    /// Reads a file or folder that holds exactly one filing.
    pub fn from_path(path: impl AsRef<Path>, needs: Needs) -> Result<Self> {
        let name = path.as_ref().to_string_lossy().into_owned();
        let (mut filings, mut damage) = (Vec::new(), Vec::new());
        for source in source::discover(std::slice::from_ref(&name))? {
            source.read(&mut |event| {
                match event {
                    Event::Filing(stored) => filings.push(stored),
                    Event::Problem(problem) => damage.push(problem),
                    Event::Stray | Event::Progress(_) => {}
                }
                if filings.len() > 1 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            if filings.len() > 1 {
                bail!("{name} holds several filings: make a dataset of it with `edgarmill run`, and pass --dataset");
            }
        }
        let cause = damage.first().map(|problem| format!(": {}", problem.message)).unwrap_or_default();
        let stored = filings.pop().with_context(|| format!("{name} holds no filing{cause}"))?;
        let mut filing = extract(&stored, &needs.tables_to_load());
        filing.problems.extend(damage);
        Ok(Self::new(filing))
    }

    /// What could not be read, and so is missing from every answer.
    pub fn losses(&self) -> impl Iterator<Item = String> {
        let errors = self.filing.problems.iter().filter(|problem| problem.severity == Severity::Error);
        errors.map(|problem| format!("{} is incomplete: {}", self.about.accession, problem.message))
    }

    /// The documents that have text, the report first.
    pub(super) fn documents(&self) -> impl Iterator<Item = (&DocumentRow, &[Section])> {
        let trees = self.filing.sections.chunk_by(|a, b| a.document == b.document);
        trees.filter_map(|nodes| Some((self.document(nodes[0].document)?, nodes)))
    }

    /// The report and the exhibits that hold its substance, or with `all` every document that has text.
    pub(super) fn shown_documents(&self, all: bool) -> Result<Vec<(&DocumentRow, &[Section])>> {
        let shown = self.documents().enumerate().filter(|(at, (row, _))| all || *at == 0 || self.is_substance(row));
        let shown: Vec<_> = shown.map(|(_, document)| document).collect();
        if shown.is_empty() {
            bail!("{} has no text: it holds no HTML or plain text, or its dataset lacks `sections`", self.about);
        }
        Ok(shown)
    }

    fn is_substance(&self, document: &DocumentRow) -> bool {
        let is_continuation = document.format == Format::InlineXbrl && document.r#type == self.about.form;
        is_continuation || exhibit(document) == Some(Exhibit::ANNUAL_REPORT) || self.is_release(document)
    }

    /// Whether it is the EX-99 of a current report.
    pub(super) fn is_release(&self, document: &DocumentRow) -> bool {
        Form::of(self.about.base_form()).is_current() && exhibit(document) == Some(Exhibit::ADDITIONAL)
    }

    pub(super) fn document(&self, sequence: u32) -> Option<&DocumentRow> {
        self.filing.documents.iter().find(|row| row.document == sequence)
    }

    /// A node's id within the filing: `1.1.2` in the report, `3:1.2` in document 3.
    pub(super) fn address(&self, document: u32, node_id: &str) -> String {
        let in_report = self.filing.sections.first().is_some_and(|first| first.document == document);
        if in_report { node_id.into() } else { format!("{document}:{node_id}") }
    }

    /// The node at an address with all below it. A document's number and a colon give the whole document.
    pub(super) fn subtree(&self, address: &str) -> Result<&[Section]> {
        let report = self.shown_documents(false)?[0].0.document;
        let (document, id) = address.split_once(':').map_or((Some(report), address), |(n, id)| (n.parse().ok(), id));
        let nodes = self.documents().find(|(row, _)| Some(row.document) == document).map_or(&[][..], |found| found.1);
        if id.is_empty() && !nodes.is_empty() {
            return Ok(nodes);
        }
        let Some(at) = nodes.iter().position(|node| node.node_id == id) else {
            let names = self.filing.sections.iter().filter_map(|node| Some((node, node.title.as_deref()?)));
            let names = names.flat_map(|(node, title)| {
                let address = self.address(node.document, &node.node_id);
                let shown = format!("{address}  {title}");
                [(address, shown.clone()), (title.to_string(), shown)]
            });
            bail!("{} has no node `{address}`{}", self.about.accession, nearest(address, names));
        };
        let below = nodes[at + 1..].iter().take_while(|node| depth(node) > depth(&nodes[at])).count();
        Ok(&nodes[at..=at + below])
    }
}

fn exhibit(document: &DocumentRow) -> Option<Exhibit> {
    Exhibit::of(document.r#type.as_deref()?)
}

/// 0 at the top of a tree.
pub(super) fn depth(node: &Section) -> usize {
    node.node_id.matches('.').count()
}

/// `EX-99.1: Press release`.
pub(super) fn document_title(document: &DocumentRow) -> String {
    let kind = document.r#type.clone().unwrap_or_else(|| format!("Document {}", document.document));
    match &document.description {
        Some(description) if !description.eq_ignore_ascii_case(&kind) => format!("{kind}: {description}"),
        _ => kind,
    }
}

/// Writes nodes as Markdown, with the first one's heading at `level`.
pub(super) fn write_nodes(out: &mut String, nodes: &[Section], level: usize) {
    let top = nodes.first().map_or(0, depth);
    for node in nodes {
        if let Some(title) = &node.title {
            markdown::heading(out, level + depth(node).saturating_sub(top), title);
        }
        if let Some(text) = &node.text {
            out.extend([text.trim_end(), "\n\n"]);
        }
    }
}
