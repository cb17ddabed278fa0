//! What a document holds, once it is read.

use std::borrow::Cow;
use std::ops::Range;

use super::grid::Grid;
use super::style::{Align, Run};
use crate::rows::Problem;
use crate::span::Span;

#[derive(Debug, Default)]
pub struct Content {
    /// All visible text in reading order, entities decoded and white space collapsed. A line feed ends each line,
    /// paragraph and table row; a tab ends each table cell.
    pub text: String,
    /// Each place in `text` where a symbol font draws another character than was written, with the written one.
    pub symbols: Vec<(u32, char)>,
    pub blocks: Vec<Block>,
    /// In order of `text`.
    pub runs: Vec<Run>,
    /// Inline XBRL elements, in order of their start.
    pub tags: Vec<InlineTag>,
    /// The start tag of the root element, which declares the namespaces.
    pub root: Span,
    /// Targets of links: each `id`, and each `name` of an `a`, outside inline XBRL elements' own tags.
    pub anchors: Vec<Anchor>,
    /// Links to anchors in the same document.
    pub links: Vec<Link>,
    pub problems: Vec<Problem>,
}

#[derive(Debug)]
pub enum Block {
    Paragraph(Paragraph),
    Table(Box<Grid>),
    /// `<PAGE>`, a form feed, or a CSS page break.
    PageBreak(Span),
    /// `<hr>`, which often stands for a page break, or a line of dashes that underlines nothing.
    Rule(Span),
}

#[derive(Clone, Debug, Default)]
pub struct Paragraph {
    /// Trimmed and never empty. A line feed is a `<br>`, or the end of a typed line.
    pub text: Span,
    /// From its first visible character to its last.
    pub span: Span,
    /// Indexes into [`Content::runs`]; never empty.
    pub runs: Range<u32>,
    pub align: Align,
    /// Where its first line starts, in points from the margin. A typed column counts as [`super::COLUMN_WIDTH`].
    pub indent: i16,
    /// Whether its lines were typed at a fixed width, so that a line end means no more than a space.
    pub typed: bool,
    /// Whether it is an `li`.
    pub list_item: bool,
    /// Whether it is a row or cell of a table that only lays out text.
    pub from_table: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InlineKind {
    NonFraction,
    NonNumeric,
    Fraction,
    Continuation,
    Exclude,
    Footnote,
    /// `ix:resources`: contexts, units and relationships. Its content is left unread, for an XML parser.
    Resources,
    Relationship,
}

#[derive(Clone, Debug)]
pub struct InlineTag {
    pub kind: InlineKind,
    /// The whole element.
    pub span: Span,
    /// Its attributes as written; see [`crate::markup::attributes`].
    pub attributes: Span,
    /// What lies between its start tag and its end tag.
    pub inner: Span,
    /// Its visible text, which may have white space around it; empty when it is hidden.
    pub text: Span,
    /// Whether it lies in `ix:hidden` or under `display: none`.
    pub hidden: bool,
}

#[derive(Clone, Debug)]
pub struct Anchor {
    /// The name as written.
    pub name: Span,
    pub offset: u32,
}

#[derive(Clone, Debug)]
pub struct Link {
    /// The anchor's name as written, without the `#`.
    pub target: Span,
    /// Where the link's start tag is.
    pub offset: u32,
}

impl Content {
    pub fn text_of(&self, text: Span) -> &str {
        &self.text[text.range()]
    }

    /// A part of `text` as XBRL has it, where a font changes no character.
    pub fn as_written(&self, part: Range<usize>) -> Cow<'_, str> {
        let before = |end| self.symbols.partition_point(|(at, _)| (*at as usize) < end);
        let (mut text, mut from) = (Cow::Borrowed(""), part.start);
        for &(at, written) in &self.symbols[before(part.start)..before(part.end)] {
            text.to_mut().extend([&self.text[from..at as usize], written.encode_utf8(&mut [0; 4])]);
            from = self.text.ceil_char_boundary(at as usize + 1);
        }
        text + &self.text[from..part.end]
    }

    pub fn runs_of(&self, runs: &Range<u32>) -> &[Run] {
        &self.runs[runs.start as usize..runs.end as usize]
    }

    pub fn grids(&self) -> impl Iterator<Item = &Grid> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Table(grid) => Some(&**grid),
            _ => None,
        })
    }
}

impl Block {
    pub fn span(&self) -> Span {
        match self {
            Block::Paragraph(paragraph) => paragraph.span,
            Block::Table(grid) => grid.span,
            Block::PageBreak(span) | Block::Rule(span) => *span,
        }
    }
}
