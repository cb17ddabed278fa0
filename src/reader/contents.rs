//! A whole filing as one answer.

use anyhow::Result;
use serde::Serialize;

use super::answer::{About, Answer};
use super::markdown;
use super::statement::Statement;
use super::view::{FilingView, document_title, write_nodes};
use crate::rows::{ArcStr, CompactString, DocumentRow, Financial, Section, SectionKind};

/// The text of a filing's report and exhibits, with their tables as numbers.
#[derive(Serialize)]
pub struct Contents<'a> {
    pub filing: &'a About,
    pub documents: Vec<ContentsDocument<'a>>,
    pub tables: Vec<Statement<'a>>,
    pub financials: &'a [Financial],
}

#[derive(Serialize)]
pub struct ContentsDocument<'a> {
    pub document: u32,
    pub r#type: Option<&'a str>,
    pub file_name: Option<&'a str>,
    pub title: String,
    pub nodes: Vec<Node<'a>>,
    #[serde(skip)]
    pub(super) sections: &'a [Section],
}

#[derive(Serialize)]
pub struct Node<'a> {
    pub node_id: String,
    pub parent_id: Option<String>,
    pub kind: SectionKind,
    pub part: &'a Option<CompactString>,
    pub item: &'a Option<CompactString>,
    pub title: &'a Option<ArcStr>,
    pub text: &'a Option<String>,
    pub tokens: u32,
    pub table_id: Option<u32>,
    pub byte_start: u32,
    pub byte_end: u32,
}

impl FilingView {
    /// The report with the exhibits that hold its substance: an EX-13, or the EX-99 of an 8-K or 6-K. With
    /// `exhibits`, all the others too.
    pub fn contents(&self, exhibits: bool) -> Result<Contents<'_>> {
        let shown = self.shown_documents(exhibits)?;
        let is_shown = |document: u32| shown.iter().any(|(row, _)| row.document == document);
        let tables = self.filing.tables.iter().filter(|table| table.document.is_none_or(is_shown));
        Ok(Contents {
            filing: &self.about,
            documents: shown.iter().map(|(row, sections)| self.contents_of(row, sections)).collect(),
            tables: tables.map(|table| self.lay_out(table)).collect(),
            financials: &self.filing.financials,
        })
    }

    fn contents_of<'a>(&self, row: &'a DocumentRow, sections: &'a [Section]) -> ContentsDocument<'a> {
        let nodes = sections.iter().map(|section| {
            let Section { kind, part, item, title, text, tokens, table_id, span, .. } = section;
            Node {
                node_id: self.address(row.document, &section.node_id),
                parent_id: section.parent_id.as_ref().map(|id| self.address(row.document, id)),
                kind: *kind,
                part,
                item,
                title,
                text,
                tokens: *tokens,
                table_id: *table_id,
                byte_start: span.start,
                byte_end: span.end,
            }
        });
        let (r#type, file_name) = (row.r#type.as_deref(), row.file_name.as_deref());
        let (title, nodes) = (document_title(row), nodes.collect());
        ContentsDocument { document: row.document, r#type, file_name, title, nodes, sections }
    }
}

impl Answer for Contents<'_> {
    fn markdown(&self) -> String {
        let mut out = String::new();
        markdown::heading(&mut out, 1, &self.filing.to_string());
        for (at, document) in self.documents.iter().enumerate() {
            if at > 0 {
                markdown::heading(&mut out, 1, &document.title);
            }
            write_nodes(&mut out, document.sections, 2);
        }
        out
    }
}
