//! A document's tables of figures. Each one's caption and lines are read when they are first asked for.

use std::cell::OnceCell;

use super::captions::Caption;
use super::lines::{self, Line, has_figures};
use crate::document::{Block, Content};
use crate::tables::{Sheet, Sheets};

pub struct Page<'a, 'd> {
    pub sheet: Sheet<'a>,
    content: &'d Content,
    /// What stands between it and the table of figures before it.
    above: &'d [Block],
    caption: OnceCell<Caption>,
    lines: OnceCell<Vec<Line<'a>>>,
}

impl<'a, 'd> Page<'a, 'd> {
    pub fn all(content: &'d Content, sheets: &'a Sheets) -> Vec<Self> {
        let (mut pages, mut after_table) = (Vec::new(), 0);
        for (at, block) in content.blocks.iter().enumerate() {
            // There are no sheets where the tables could not be read.
            if let Block::Table(grid) = block
                && (grid.id as usize) < sheets.tables.len()
                && let sheet = sheets.get(grid.id as usize)
                && has_figures(sheet.cells)
            {
                let above = &content.blocks[std::mem::replace(&mut after_table, at + 1)..at];
                pages.push(Page { sheet, content, above, caption: OnceCell::new(), lines: OnceCell::new() });
            }
        }
        pages
    }

    pub fn caption(&self) -> Caption {
        *self.caption.get_or_init(|| Caption::read(self.content, self.above, self.sheet))
    }

    pub fn lines(&self) -> &[Line<'a>] {
        self.lines.get_or_init(|| {
            let mut lines = Vec::new();
            lines::read(self.sheet, &mut lines);
            lines
        })
    }

    /// Whether it has at least so many rows of figures.
    pub fn has_lines(&self, least: usize) -> bool {
        self.sheet.rows().filter(|row| has_figures(row)).take(least).count() == least
    }
}
