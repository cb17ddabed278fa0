//! A document's pages: where they break, their printed numbers, and the furniture at their edges.

mod emphasis;
mod furniture;
pub mod numbers;
mod pieces;
mod run_in_headings;

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

pub use self::emphasis::Emphasis;
use self::emphasis::Styles;
pub use self::furniture::{EDGE_PIECES, Furniture, Page};
use self::pieces::Pieces;
pub use self::pieces::{Piece, Source};
use super::{Anchor, Block, Parsed};
use crate::submission::{Family, Form};

/// A document with fewer page breaks than this parts its pages with rules. One break may only set off the cover.
const FEWEST_BREAKS: usize = 2;

/// A `block` is an index into the document's blocks.
pub struct Pages<'a> {
    pub document: &'a Parsed<'a>,
    pub list: Vec<Page>,
    pub pieces: Vec<Piece<'a>>,
    /// For each piece.
    pub furniture: Vec<Option<Furniture>>,
    /// The first piece and the page of each block, and of the document's end.
    starts: Vec<(u32, u32)>,
    styles: Styles<'a>,
    /// Built when a link is first followed.
    anchors: OnceCell<FxHashMap<&'a [u8], u32>>,
}

impl<'a> Pages<'a> {
    pub fn of(document: &'a Parsed<'a>) -> Self {
        let blocks = &document.content.blocks;
        let has_breaks = blocks.iter().filter(|block| matches!(block, Block::PageBreak(_))).count() >= FEWEST_BREAKS;
        let is_report = may_have_items(Form::of(&document.r#type));
        let (mut pieces, mut starts) = (Pieces::new(document), Vec::with_capacity(blocks.len() + 1));
        for block in blocks {
            starts.push((pieces.list.len() as u32, pieces.page));
            let last = pieces.list.last();
            match block {
                Block::Paragraph(paragraph) => pieces.add_paragraph(paragraph),
                Block::Table(grid) => pieces.add_table(grid, is_report),
                // Beside real breaks, a rule ends a page only under a page number.
                Block::Rule(_) if has_breaks && last.is_none_or(|last| numbers::lone_number(&last.text).is_none()) => {}
                Block::Rule(_) | Block::PageBreak(_) => pieces.page = last.map_or(0, |last| last.page + 1),
            }
        }
        starts.push((pieces.list.len() as u32, pieces.page));
        let Pieces { list: pieces, styles, .. } = pieces;
        let mut list: Vec<Page> = Vec::new();
        for page in pieces.chunk_by(|a, b| a.page == b.page) {
            let start = list.last().map_or(0, |page| page.pieces.end);
            list.push(Page { pieces: start..start + page.len(), number: None });
        }
        let (furniture, anchors) = (Vec::new(), OnceCell::new());
        let pages = Self { document, list: Vec::new(), pieces, furniture, starts, styles, anchors };
        let furniture = furniture::find(&pages.pieces, &mut list, |at| pages.link_target(at, at).is_some());
        Self { list, furniture, ..pages }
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
        let mut pieces = self.starts[block].0 as usize..self.starts[block + 1].0 as usize;
        !pieces.is_empty()
            && pieces.all(|at| {
                matches!(self.furniture[at], Some(Furniture::PageNumber | Furniture::Link | Furniture::Footer))
                    || !self.pieces[at].is_table() && furniture::reads_as_furniture(&self.pieces[at].text)
            })
    }

    /// How a piece stands out from body text. A table goes by its first cell.
    pub fn emphasis(&self, piece: &Piece) -> Emphasis {
        let content = &self.document.content;
        match &piece.source {
            Source::Text(paragraph, text) => self.styles.emphasis(content.runs_of(&paragraph.runs), *text),
            Source::Rows(grid, cells) => {
                let run = content.runs_of(&grid.cells[cells.start].runs).first();
                run.map(|run| self.styles.compare(run.style)).unwrap_or_default()
            }
        }
    }

    /// The piece that the first link in these pieces leads to. An anchor below all text leads one past the last.
    pub fn link_target(&self, first: usize, last: usize) -> Option<usize> {
        let Parsed { content, bytes, .. } = self.document;
        // A link's start tag comes before the first visible character.
        let from = first.checked_sub(1).map_or(0, |before| self.pieces[before].span.end);
        let link = content.links.get(content.links.partition_point(|link| link.offset < from));
        let link = link.filter(|link| link.offset < self.pieces[last].span.end)?;
        let named = |anchor: &Anchor| (&bytes[anchor.name.range()], anchor.offset);
        let anchors = self.anchors.get_or_init(|| content.anchors.iter().rev().map(named).collect());
        let offset = *anchors.get(&bytes[link.target.range()])?;
        Some(self.pieces.partition_point(|piece| piece.span.end <= offset))
    }
}

/// A document with no type may be a lone report.
fn may_have_items(form: Form) -> bool {
    use Family::*;
    form.is_quarterly() || matches!(form.family, Annual | SmallAnnual | ForeignAnnual | Current | Unknown)
}
