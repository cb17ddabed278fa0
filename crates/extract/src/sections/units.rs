//! A document as a list of units: paragraphs and tables, cut wherever a heading may begin or end.
//! Later steps give each unit a role, and [`Units::mend`] undoes the cuts that no heading used.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cuts::Cutter;
use super::headings::Level;
use super::label::{self, PageNumber};
use super::style::{Emphasis, Styles};
use crate::document::grid::GridCell;
use crate::document::{Align, Anchor, Block, Content, Grid, Paragraph, Parsed};
use crate::span::Span;

/// With fewer page breaks than this, a document's rules stand for them.
const FEWEST_BREAKS: usize = 2;
/// How much furniture can lie between two units that count as neighbours.
const FARTHEST_NEIGHBOUR: usize = 64;

pub struct Units<'a> {
    pub list: Vec<Unit<'a>>,
    pub pages: Vec<Page>,
    pub content: &'a Content,
    styles: Styles<'a>,
    bytes: &'a [u8],
    /// Built when a link is first followed.
    anchors: OnceCell<FxHashMap<&'a [u8], u32>>,
}

pub struct Page {
    pub units: Range<usize>,
    pub number: Option<PageNumber>,
}

pub struct Unit<'a> {
    pub text: Cow<'a, str>,
    pub span: Span,
    pub source: Source<'a>,
    pub role: Role,
    /// An index into [`Units::pages`].
    pub page: u32,
    /// Whether it was cut from the same block as the unit before it.
    pub is_tail: bool,
}

pub enum Source<'a> {
    Text(&'a Paragraph, Span),
    /// Whole rows, as indexes into the grid's cells.
    Rows(&'a Grid, Range<usize>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Body,
    Furniture,
    /// The first of a series of running headers, which may be the real heading.
    FirstHeader,
    /// Its text has moved into an earlier unit.
    Merged,
    Contents,
    ContentsTitle,
    Part(u8),
    /// An index into the document's Item headings.
    Item(usize),
    Signatures,
    Heading(Level),
}

impl<'a> Unit<'a> {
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

    pub fn is_shown(&self) -> bool {
        !matches!(self.role, Role::Furniture | Role::Merged)
    }

    /// Whether it is shown and has no other role yet.
    pub fn is_free(&self) -> bool {
        matches!(self.role, Role::Body | Role::FirstHeader)
    }
}

impl<'a> Units<'a> {
    /// Tables are cut at their Item rows only in a report.
    pub fn of(document: &'a Parsed, is_report: bool) -> Self {
        let content = &document.content;
        let list = Vec::with_capacity(content.blocks.len() + content.blocks.len() / 8);
        let (styles, bytes) = (Styles::of(content), document.bytes);
        let mut units = Self { list, pages: Vec::new(), content, styles, bytes, anchors: OnceCell::new() };
        let breaks = content.blocks.iter().filter(|block| matches!(block, Block::PageBreak(_))).count();
        for block in &content.blocks {
            match block {
                Block::Paragraph(paragraph) => units.add_paragraph(paragraph),
                Block::Table(grid) => units.add_table(grid, is_report),
                Block::Rule(_) if breaks >= FEWEST_BREAKS && !units.ends_with_page_number() => {}
                Block::Rule(_) | Block::PageBreak(_) => units.end_page(),
            }
        }
        units.end_page();
        units
    }

    fn ends_with_page_number(&self) -> bool {
        self.list.last().is_some_and(|unit| super::furniture::lone_number(&unit.text).is_some())
    }

    fn end_page(&mut self) {
        let units = self.pages.last().map_or(0, |page| page.units.end)..self.list.len();
        if !units.is_empty() {
            self.pages.push(Page { units, number: None });
        }
    }

    fn add(&mut self, text: Cow<'a, str>, mut span: Span, source: Source<'a>, is_tail: bool) {
        // Misnested markup can make blocks overlap; nodes never do.
        span.start = span.start.max(self.list.last().map_or(0, |unit| unit.span.end));
        span.end = span.end.max(span.start);
        self.list.push(Unit { text, span, source, role: Role::Body, page: self.pages.len() as u32, is_tail });
    }

    fn add_paragraph(&mut self, paragraph: &'a Paragraph) {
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

    fn add_table(&mut self, grid: &'a Grid, is_report: bool) {
        let (mut start, mut at) = (0, 0);
        for row in grid.rows().take_while(|_| is_report) {
            let first = grid.text_of(&row[0]);
            if label::item(first).is_some() || label::part(first).is_some() || is_bare_item_word(first, row) {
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

    pub fn emphasis(&self, at: usize) -> Emphasis {
        match &self.list[at].source {
            Source::Text(paragraph, text) => self.styles.emphasis(self.content.runs_of(&paragraph.runs), *text),
            Source::Rows(grid, cells) => {
                let run = self.content.runs_of(&grid.cells[cells.start].runs).first();
                run.map(|run| self.styles.compare(run.style)).unwrap_or_default()
            }
        }
    }

    /// The next unit that is shown.
    pub fn after(&self, at: usize) -> Option<usize> {
        (at + 1..self.list.len()).take(FARTHEST_NEIGHBOUR).find(|next| self.list[*next].is_shown())
    }

    pub fn before(&self, at: usize) -> Option<usize> {
        (0..at).rev().take(FARTHEST_NEIGHBOUR).find(|previous| self.list[*previous].is_shown())
    }

    /// The unit that holds an offset, or the first after it.
    pub fn at_offset(&self, offset: u32) -> usize {
        self.list.partition_point(|unit| unit.span.end <= offset)
    }

    /// The offset of the anchor that a link names.
    pub fn anchor(&self, name: Span) -> Option<u32> {
        let named = |anchor: &Anchor| (&self.bytes[anchor.name.range()], anchor.offset);
        let anchors = self.anchors.get_or_init(|| self.content.anchors.iter().rev().map(named).collect());
        anchors.get(&self.bytes[name.range()]).copied()
    }

    pub fn text_length(&self, units: Range<usize>) -> usize {
        self.list[units].iter().filter(|unit| unit.is_shown()).map(|unit| unit.text.len()).sum()
    }

    /// Makes a later unit the rest of a heading's title.
    pub fn extend_title(&mut self, heading: usize, rest: usize) {
        self.list[heading].text = format!("{} {}", self.list[heading].text, self.list[rest].text).into();
        self.list[heading].span.end = self.list[rest].span.end;
        self.list[rest].role = Role::Merged;
    }

    /// Rejoins the pieces of each block that no heading parts.
    pub fn mend(&mut self) {
        let mut head = 0;
        for at in 0..self.list.len() {
            if self.list[at].role == Role::FirstHeader {
                self.list[at].role = Role::Body;
            }
            let (before, [tail, ..]) = self.list.split_at_mut(at) else { continue };
            let same_role =
                |unit: &&mut Unit| unit.role == tail.role && matches!(unit.role, Role::Body | Role::Contents);
            let is_whole = |unit: &&mut Unit| unit.is_table() || unit.text.len() < super::tree::LEAF_BYTES / 2;
            let Some(unit) = before.get_mut(head).filter(|_| tail.is_tail).filter(same_role).filter(is_whole) else {
                head = at;
                continue;
            };
            match (&mut unit.source, &tail.source) {
                (Source::Text(_, text), Source::Text(_, rest)) => {
                    *text = text.to(*rest);
                    unit.text = self.content.text_of(*text).into();
                }
                (Source::Rows(_, cells), Source::Rows(_, rest)) => {
                    cells.end = rest.end;
                    unit.text.to_mut().extend(["\n", &tail.text]);
                }
                _ => continue,
            }
            unit.span.end = tail.span.end;
            tail.role = Role::Merged;
        }
    }
}

/// Whether the word and its number sit in different cells.
fn is_bare_item_word(first: &str, row: &[GridCell]) -> bool {
    row.len() > 2 && first.eq_ignore_ascii_case("item")
}
