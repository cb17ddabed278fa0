//! What the reader knows at a point in the document.

use super::computed_style::ComputedStyle;
use super::css::{Declarations, Display};
use super::element::{Element, Name};
use super::paragraph_writer::ParagraphWriter;
use super::table::OpenTable;
use super::xbrl_tags::XbrlTags;
use crate::document::content::Block;
use crate::markup::Tokenizer;
use crate::rows::{Problem, Stage};
use crate::span::Span;

pub struct HtmlReader<'a> {
    pub bytes: &'a [u8],
    pub tokens: Tokenizer<'a>,
    pub declarations: &'a mut Declarations,
    pub writer: ParagraphWriter,
    pub xbrl: XbrlTags<'a>,
    pub stack: Vec<OpenElement>,
    pub tables: Vec<OpenTable>,
    pub computed: ComputedStyle,
    /// Monospace paragraphs before this offset are known to be no typed table.
    pub prose_until: usize,
    pub fills_grids: bool,
}

#[derive(Clone, Copy)]
pub struct OpenElement {
    pub element: Element,
    pub name: Name,
    pub display: Display,
    pub break_after: bool,
    /// Whether it is, or lies in, a `p` of the same table cell.
    pub in_paragraph: bool,
    /// The style outside it.
    pub outer: ComputedStyle,
}

impl HtmlReader<'_> {
    #[inline(never)]
    pub fn page_break(&mut self, offset: usize) {
        if !self.computed.hidden {
            self.writer.mark(Block::PageBreak(Span::new(offset, offset)));
        }
    }

    pub fn has_warned(&self, code: &str) -> bool {
        self.writer.content.problems.iter().any(|problem| problem.code == code)
    }

    #[cold]
    pub fn warn(&mut self, code: &'static str, message: &str) {
        if !self.has_warned(code) {
            let message = format!("at byte {} of the document, {message}", self.tokens.start());
            self.writer.content.problems.push(Problem::warning(Stage::Document, code, message));
        }
    }
}
