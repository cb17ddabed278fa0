//! A document's pages: where they break, their printed numbers, and the furniture at their edges.

mod emphasis;
mod furniture;
pub mod numbers;
mod passages;
mod run_in_headings;

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

pub use self::emphasis::Emphasis;
use self::emphasis::Styles;
pub use self::furniture::{EDGE_PASSAGES, Page};
use self::passages::PassageList;
pub use self::passages::{Furniture, Passage, Source};
use super::content::{Anchor, Block};
use super::grid::GridCell;
use super::parsed::Parsed;
use crate::span::Span;
use crate::submission::{Family, Form};

/// A document with fewer page breaks than this parts its pages with rules. One break may only set off the cover.
const FEWEST_BREAKS: usize = 2;

/// A `block` is an index into the document's blocks.
pub struct Pages<'a> {
    pub document: &'a Parsed<'a>,
    pub list: Vec<Page>,
    /// Stands in for `list` where only the numbers show where pages end.
    unbroken: Vec<Page>,
    pub passages: Vec<Passage<'a>>,
    /// The first passage and the page of each block, and of the document's end.
    starts: Vec<(u32, u32)>,
    styles: Styles<'a>,
    /// The offset of each anchor, by the hash of its name. Built when a link is first followed.
    anchors: OnceCell<FxHashMap<u64, u32>>,
}

impl<'a> Pages<'a> {
    pub fn of(document: &'a Parsed<'a>) -> Self {
        let blocks = &document.content.blocks;
        let has_breaks = blocks.iter().filter(|block| matches!(block, Block::PageBreak(_))).count() >= FEWEST_BREAKS;
        let is_report = may_have_items(Form::of(&document.r#type));
        let (mut passages, mut starts) = (PassageList::new(document), Vec::with_capacity(blocks.len() + 1));
        for block in blocks {
            starts.push((passages.list.len() as u32, passages.page));
            let last = passages.list.last();
            match block {
                Block::Paragraph(paragraph) => passages.add_paragraph(paragraph),
                Block::Table(grid) => passages.add_table(grid, is_report),
                // Beside real breaks, a rule ends a page only under a page number.
                Block::Rule(_) if has_breaks && last.is_none_or(|last| numbers::lone_number(&last.text).is_none()) => {}
                Block::Rule(_) | Block::PageBreak(_) => passages.page = last.map_or(0, |last| last.page + 1),
            }
        }
        starts.push((passages.list.len() as u32, passages.page));
        let PassageList { list: passages, styles, .. } = passages;
        let mut list: Vec<Page> = Vec::new();
        for page in passages.chunk_by(|a, b| a.page == b.page) {
            let start = list.last().map_or(0, |page| page.passages.end);
            list.push(Page { passages: start..start + page.len(), number: None });
        }
        let (unbroken, anchors) = (Vec::new(), OnceCell::new());
        let mut pages = Self { document, list: Vec::new(), unbroken, passages, starts, styles, anchors };
        let roles = furniture::find(&pages.passages, &mut list, |at| pages.link_target(at, at).is_some());
        pages.passages.iter_mut().zip(roles).for_each(|(passage, role)| passage.role = role);
        if list.iter().all(|page| page.number.is_none()) {
            pages.unbroken = furniture::ended_by_numbers(&pages.passages);
        }
        Self { list, ..pages }
    }

    /// The pages as the document numbers them, in order.
    pub fn printed(&self) -> &[Page] {
        if self.unbroken.is_empty() { &self.list } else { &self.unbroken }
    }

    /// Which page a block is on, from 0.
    pub fn page_of(&self, block: usize) -> u32 {
        self.starts[block].1
    }

    /// Whether a block ends a page. Of several breaks in a row, the first does.
    pub fn is_break(&self, block: usize) -> bool {
        self.page_of(block) != self.page_of(block + 1)
    }

    /// Whether a block says nothing of what follows it: a page number, a link, a footer, or "See accompanying notes".
    /// A running header doesn't count, since it is often the title of the table below.
    pub fn is_furniture(&self, block: usize) -> bool {
        let is_furniture = |passage: &Passage| match passage.role {
            Some(Furniture::PageNumber | Furniture::Link | Furniture::Footer) => true,
            _ => !passage.is_table() && furniture::reads_as_furniture(&passage.text),
        };
        let passages = &self.passages[self.starts[block].0 as usize..self.starts[block + 1].0 as usize];
        !passages.is_empty() && passages.iter().all(is_furniture)
    }

    /// How a passage stands out from body text. A table goes by its first cell.
    pub fn emphasis(&self, passage: &Passage<impl Sized>) -> Emphasis {
        let content = &self.document.content;
        match &passage.source {
            Source::Text(paragraph, text) => self.styles.emphasis(content.runs_of(&paragraph.runs), *text),
            Source::Rows(grid, cells) => self.cell_emphasis(&grid.cells[cells.start]),
        }
    }

    /// How a cell's first words stand out from body text.
    pub fn cell_emphasis(&self, cell: &GridCell) -> Emphasis {
        let run = self.document.content.runs_of(&cell.runs).first();
        run.map(|run| self.styles.compare(run.style)).unwrap_or_default()
    }

    /// The passage that the first link in these passages leads to. An anchor below all text leads one past the last.
    pub fn link_target(&self, first: usize, last: usize) -> Option<usize> {
        // A link's start tag comes before the first visible character.
        let start = first.checked_sub(1).map_or(0, |before| self.passages[before].span.end);
        self.link_target_in(Span { start, end: self.passages[last].span.end })
    }

    /// As [`Self::link_target`], for the first link that starts in these bytes.
    pub fn link_target_in(&self, span: Span) -> Option<usize> {
        let (content, bytes) = (&self.document.content, self.document.bytes());
        let link = content.links.get(content.links.partition_point(|link| link.offset < span.start));
        let link = link.filter(|link| link.offset < span.end)?;
        let named = |anchor: &Anchor| (xxh3_64(&bytes[anchor.name.range()]), anchor.offset);
        let anchors = self.anchors.get_or_init(|| content.anchors.iter().rev().map(named).collect());
        let offset = *anchors.get(&xxh3_64(&bytes[link.target.range()]))?;
        Some(self.passages.partition_point(|it| it.span.end <= offset))
    }
}

/// A document with no type may be a lone report.
fn may_have_items(form: Form) -> bool {
    use Family::*;
    form.is_quarterly() || matches!(form.family, Annual | SmallAnnual | ForeignAnnual | Current | Unknown)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::content::Content;
    use crate::rows::Format::Html;

    #[test]
    fn rules_stand_for_breaks_and_running_headers_stay_for_captions() {
        let page = |n| format!("<p>Statements of Equity<p>Sales rose by {n}%.<p>See accompanying notes.<p>F-{n}<hr>");
        let bytes = (1..=3).map(page).collect::<String>().into_bytes();
        let (r#type, content) = ("EX-13".into(), Content::read(Html, &bytes));
        let document = Parsed {
            sequence: 1,
            r#type,
            file_name: None,
            format: Html,
            source: str::from_utf8(&bytes).unwrap(),
            content,
        };
        let pages = Pages::of(&document);
        assert_eq!([5, 6, 7, 8].map(|block| pages.is_furniture(block)), [false, false, true, true]);
        assert_eq!((pages.is_break(8), pages.is_break(9), pages.page_of(10)), (false, true, 2));
        assert_eq!(pages.passages[4].role, Some(Furniture::Header));
    }
}
