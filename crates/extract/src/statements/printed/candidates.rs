//! A document's tables of figures. Each one's caption and lines are read when they are first asked for.

use std::cell::OnceCell;

use super::captions::Caption;
use super::lines::{self, Line, has_figures};
use crate::document::{Block, Content};
use crate::tables::{TableSet, TableView};

pub struct Candidate<'a, 'd> {
    pub view: TableView<'a>,
    content: &'d Content,
    /// What stands between it and the table of figures before it.
    above: &'d [Block],
    caption: OnceCell<Caption>,
    lines: OnceCell<Vec<Line<'a>>>,
}

impl<'a, 'd> Candidate<'a, 'd> {
    pub fn all(content: &'d Content, tables: &'a TableSet) -> Vec<Self> {
        let (mut candidates, mut after_table) = (Vec::new(), 0);
        for (at, block) in content.blocks.iter().enumerate() {
            // The set is empty where the tables could not be read.
            if let Block::Table(grid) = block
                && (grid.id as usize) < tables.len()
                && let view = tables.get(grid.id as usize)
                && has_figures(view.cells)
            {
                let above = &content.blocks[std::mem::replace(&mut after_table, at + 1)..at];
                candidates.push(Candidate { view, content, above, caption: OnceCell::new(), lines: OnceCell::new() });
            }
        }
        candidates
    }

    pub fn caption(&self) -> Caption {
        *self.caption.get_or_init(|| Caption::read(self.content, self.above, self.view))
    }

    pub fn lines(&self) -> &[Line<'a>] {
        self.lines.get_or_init(|| lines::read(self.view))
    }

    /// Whether it has at least so many rows of figures.
    pub fn has_lines(&self, least: usize) -> bool {
        self.view.rows().filter(|row| has_figures(row)).take(least).count() == least
    }
}
