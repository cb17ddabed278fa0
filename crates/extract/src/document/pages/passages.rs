//! A document's blocks, cut wherever a heading may begin or end. A running header often shares its block with text.

use std::borrow::Cow;
use std::ops::Range;

use super::emphasis::Styles;
use super::run_in_headings::Cutter;
use crate::document::content::{Content, Paragraph};
use crate::document::grid::{Grid, GridCell};
use crate::document::parsed::Parsed;
use crate::document::style::Align;
use crate::english::label::{self, Series};
use crate::span::Span;

/// A paragraph or a table, or a part of one. Here its role is the furniture that it is; `sections` knows more roles.
pub struct Passage<'a, Role = Option<Furniture>> {
    pub role: Role,
    pub text: Cow<'a, str>,
    pub span: Span,
    pub source: Source<'a>,
    /// Which page it is on, from 0. Empty pages don't count.
    pub page: u32,
    /// Whether it was cut from the same block as the passage before it.
    pub is_tail: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Furniture {
    PageNumber,
    /// "Table of Contents" at the top of each page.
    Link,
    Footer,
    /// A line that repeats from the top of an earlier page, or a title that says "continued".
    Header,
    /// The first of a series of headers, which may be the real heading.
    FirstHeader,
}

#[derive(Clone)]
pub enum Source<'a> {
    Text(&'a Paragraph, Span),
    /// Whole rows, as indexes into the grid's cells.
    Rows(&'a Grid, Range<usize>),
}

impl<'a, Role> Passage<'a, Role> {
    pub fn with_role<Other>(&self, role: Other) -> Passage<'a, Other> {
        let Self { span, page, is_tail, .. } = *self;
        Passage { role, text: self.text.clone(), span, source: self.source.clone(), page, is_tail }
    }

    pub fn paragraph(&self) -> Option<&'a Paragraph> {
        match self.source {
            Source::Text(paragraph, _) => Some(paragraph),
            Source::Rows(..) => None,
        }
    }

    pub fn is_table(&self) -> bool {
        self.paragraph().is_none()
    }

    /// Whether it is a table of money, rather than a list or an index.
    pub fn has_amounts(&self) -> bool {
        let is_grouped = |bytes: &[u8]| matches!(bytes, [b'0'..=b'9', b',', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9']);
        self.is_table() && (self.text.contains('$') || self.text.as_bytes().windows(5).any(is_grouped))
    }

    pub fn is_centred(&self) -> bool {
        self.paragraph().is_some_and(|paragraph| paragraph.align == Align::Center)
    }
}

/// Cuts blocks, and gathers their passages.
pub struct PassageList<'a> {
    pub list: Vec<Passage<'a>>,
    /// The page that further passages go on.
    pub page: u32,
    pub styles: Styles<'a>,
    content: &'a Content,
    bytes: &'a [u8],
}

impl<'a> PassageList<'a> {
    pub fn new(document: &'a Parsed) -> Self {
        let (content, bytes) = (&document.content, document.bytes());
        Self { list: Vec::with_capacity(content.blocks.len()), page: 0, styles: Styles::of(content), content, bytes }
    }

    fn add(&mut self, text: Cow<'a, str>, mut span: Span, source: Source<'a>, is_tail: bool) {
        // Misnested markup can make blocks overlap; passages never do.
        span.start = span.start.max(self.list.last().map_or(0, |passage| passage.span.end));
        span.end = span.end.max(span.start);
        self.list.push(Passage { role: None, text, span, source, page: self.page, is_tail });
    }

    pub fn add_paragraph(&mut self, paragraph: &'a Paragraph) {
        let (whole, base) = (self.content.text_of(paragraph.text), paragraph.text.start as usize);
        let (mut start, mut offset) = (0, paragraph.span.start);
        for end in Cutter::new(self.content, paragraph, self.styles).cuts().into_iter().chain([whole.len()]) {
            let text = whole[start..end].trim_ascii();
            if text.is_empty() {
                continue;
            }
            let from = base + start + (end - start - whole[start..end].trim_ascii_start().len());
            let next = if end < whole.len() { self.offset_of(paragraph, base + end) } else { paragraph.span.end };
            let source = Source::Text(paragraph, Span::new(from, from + text.len()));
            self.add(text.into(), Span { start: offset, end: next }, source, start > 0);
            (start, offset) = (end, next);
        }
    }

    /// Where a character of a paragraph's text lies in the document's bytes.
    fn offset_of(&self, paragraph: &Paragraph, at: usize) -> u32 {
        let runs = self.content.runs_of(&paragraph.runs);
        let index = runs.partition_point(|run| run.text as usize <= at).saturating_sub(1);
        let end = runs.get(index + 1).map_or(paragraph.span.end, |next| next.offset) as usize;
        let mut offset = runs[index].offset as usize;
        // Entities and white space differ between the two, so follow the letters and digits.
        let before = self.content.text.as_bytes().get(runs[index].text as usize..=at).unwrap_or_default();
        for (byte, left) in before.iter().zip((0..before.len()).rev()).filter(|(byte, _)| byte.is_ascii_alphanumeric())
        {
            let found = self.bytes.get(offset..end).and_then(|raw| memchr::memchr(*byte, raw));
            offset += found.map_or(0, |found| found + usize::from(left > 0));
        }
        (offset as u32).min(paragraph.span.end)
    }

    /// In a report, a row that opens an Item, a Part or a note is a passage of its own.
    pub fn add_table(&mut self, grid: &'a Grid, is_report: bool) {
        let (mut start, mut at) = (0, 0);
        for row in grid.rows().take_while(|_| is_report) {
            let first = grid.text_of(&row[0]);
            // The word, its number and the title can sit in three cells.
            let is_split = row.len() > 2 && first.eq_ignore_ascii_case("item");
            let is_note = row.len() == 1 && label::series(first).is_some_and(|(series, _)| series == Series::Note);
            if label::item(first).is_some() || label::part(first).is_some() || is_split || is_note {
                self.add_rows(grid, start..at);
                self.add_rows(grid, at..at + row.len());
                start = at + row.len();
            }
            at += row.len();
        }
        self.add_rows(grid, start..grid.cells.len());
    }

    fn add_rows(&mut self, grid: &'a Grid, cells: Range<usize>) {
        let Some(mut span) = grid.cells[cells.clone()].iter().map(|cell| cell.span).reduce(Span::to) else { return };
        span.start = if cells.start == 0 { grid.span.start } else { span.start };
        span.end = if cells.end == grid.cells.len() { grid.span.end } else { span.end };
        let text = if cells.len() == grid.cells.len() {
            self.content.text_of(grid.text).into()
        } else {
            let line = |row: &[GridCell]| row.iter().map(|cell| grid.text_of(cell)).collect::<Vec<_>>().join("\t");
            grid.cells[cells.clone()].chunk_by(|a, b| a.row == b.row).map(line).collect::<Vec<_>>().join("\n").into()
        };
        self.add(text, span, Source::Rows(grid, cells.clone()), cells.start > 0);
    }
}
