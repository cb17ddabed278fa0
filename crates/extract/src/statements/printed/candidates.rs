//! A document's tables of figures. Each one's caption and lines are read when they are first asked for.

use std::cell::OnceCell;

use super::lines::{self, Line, has_figures};
use crate::context::outline::Outline;
use crate::context::{Context, StatementCaption};
use crate::document::Content;
use crate::tables::{TableSet, TableView};

pub struct Candidate<'a, 'd> {
    pub view: TableView<'a>,
    outline: &'d Outline<'d>,
    caption: OnceCell<StatementCaption>,
    lines: OnceCell<Vec<Line<'a>>>,
}

impl<'a, 'd> Candidate<'a, 'd> {
    pub fn all(content: &Content, context: &'d Context, tables: &'a TableSet) -> Vec<Self> {
        // The set is empty where the tables could not be read.
        let ids = content.grids().map(|grid| grid.id as usize).filter(|&id| id < tables.len());
        let candidate = |id| Candidate {
            view: tables.get(id),
            outline: &context.outlines()[id],
            caption: OnceCell::new(),
            lines: OnceCell::new(),
        };
        ids.map(candidate).filter(|candidate| has_figures(candidate.view.cells)).collect()
    }

    pub fn caption(&self) -> StatementCaption {
        *self.caption.get_or_init(|| StatementCaption::of(self.outline))
    }

    pub fn lines(&self) -> &[Line<'a>] {
        self.lines.get_or_init(|| lines::read(self.view))
    }

    /// Whether it has at least so many rows of figures.
    pub fn has_lines(&self, least: usize) -> bool {
        self.view.rows().filter(|row| has_figures(row)).take(least).count() == least
    }
}
