//! A document's tables of figures. Each one's caption and lines are read when they are first asked for.

use std::cell::OnceCell;

use super::lines::{self, Line, has_figures};
use crate::context::outline::Outline;
use crate::context::{Context, StatementCaption};
use crate::document::Content;
use crate::tables::{TableSet, TableView};

pub struct Candidate<'a> {
    pub view: TableView<'a>,
    outline: &'a Outline<'a>,
    caption: OnceCell<StatementCaption>,
    lines: OnceCell<Vec<Line<'a>>>,
}

impl<'a> Candidate<'a> {
    pub fn all(content: &Content, context: &'a Context, tables: &'a TableSet) -> Vec<Self> {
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
        self.lines.get_or_init(|| lines::read(self.view, self.outline))
    }

    /// Whether it has at least so many rows of figures.
    pub fn has_lines(&self, least: usize) -> bool {
        self.view.rows().filter(|row| has_figures(row)).take(least).count() == least
    }
}
