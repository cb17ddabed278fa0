//! The block model. HTML and plain text are each read once into a [`Content`]: a flat list of paragraphs,
//! table grids and page breaks, with style, inline tags and source spans.
//!
//! A field named `span` or `offset` points into the document's repaired bytes. A field named `text` points into
//! [`Content::text`].

pub mod grid;
pub mod html;
pub mod pages;
pub mod text;

use std::borrow::Cow;
use std::ops::Range;

pub use grid::Grid;

use crate::rows::{Format, Problem};
use crate::span::{OffsetMap, Span};
use crate::submission::Exhibit;

/// The months' names, in lower case.
pub const MONTHS: &[&str] = &[
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// Bytes as text, with U+FFFD for what is not UTF-8.
pub fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_without_bom_handling(bytes).0
}

/// A document as the extractors see it.
pub struct Parsed<'a> {
    pub sequence: u32,
    /// In capitals; empty when unknown.
    pub r#type: String,
    pub file_name: Option<&'a str>,
    pub format: Format,
    /// Its repaired bytes.
    pub bytes: &'a [u8],
    /// Empty unless it is HTML or plain text.
    pub content: Content,
}

impl Parsed<'_> {
    pub fn exhibit(&self) -> Option<Exhibit> {
        Exhibit::of(&self.r#type)
    }

    pub fn is_schedule(&self) -> bool {
        is_schedule(&self.r#type)
    }
}

/// Whether a document of this type is a financial data schedule, which holds facts and no prose.
pub fn is_schedule(r#type: &str) -> bool {
    Exhibit::of(r#type) == Some(Exhibit::SCHEDULE)
}

#[derive(Debug, Default)]
pub struct Content {
    /// All visible text in reading order, entities decoded and white space collapsed. A line feed ends each line,
    /// paragraph and table row; a tab ends each table cell.
    pub text: String,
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
    /// Where its first line starts, in points from the margin. A typed column counts as [`COLUMN_WIDTH`].
    pub indent: i16,
    /// Whether its lines were typed at a fixed width, so that a line end means no more than a space.
    pub typed: bool,
    /// Whether it is an `li`.
    pub list_item: bool,
    /// Whether it is a row or cell of a table that only lays out text.
    pub from_table: bool,
}

/// Points per character of typed text.
pub const COLUMN_WIDTH: i16 = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Align {
    #[default]
    Left,
    Center,
    Right,
}

/// A stretch of one line in one style. It starts at a visible character, and lasts until the next run.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// Where it starts in [`Content::text`].
    pub text: u32,
    pub offset: u32,
    pub style: Style,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Style {
    pub bold: bool,
    pub italic: bool,
    pub underline: bool,
    /// A superscript, such as a footnote mark.
    pub raised: bool,
    /// Shown in capitals by CSS, whatever the letters are.
    pub capitals: bool,
    /// In tenths of a point; 0 in typed text.
    pub size: u16,
    /// `0xRRGGBB`.
    pub color: u32,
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
    /// Its attributes as written; see [`html::attributes`].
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
    /// Empty unless the format is HTML or plain text.
    pub fn read(format: Format, bytes: &[u8]) -> Content {
        let mut content = Content::default();
        match format {
            Format::Html | Format::InlineXbrl => content = html::read(bytes),
            Format::Text => text::read(bytes, &OffsetMap::default(), &mut content),
            _ => {}
        }
        content
    }

    /// Only the text and inline tags of HTML, which is all that facts need.
    pub fn read_for_facts(format: Format, bytes: &[u8]) -> Content {
        let is_html = matches!(format, Format::Html | Format::InlineXbrl);
        if is_html { html::read_without_grids(bytes) } else { Content::default() }
    }

    pub fn text_of(&self, text: Span) -> &str {
        &self.text[text.range()]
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
