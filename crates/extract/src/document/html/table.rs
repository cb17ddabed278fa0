//! Places the cells of an open table, and turns it into a grid, or into paragraphs if it only lays out text.

use std::ops::Range;

use super::css::Declared;
use crate::document::content::{Block, Content, Paragraph};
use crate::document::grid::RawCell;
use crate::document::grid_builder::{self, only_lays_out_text};
use crate::span::Span;

/// HTML's own bounds on `colspan` and `rowspan`.
pub const MOST_COLUMNS_SPANNED: u32 = 1000;
pub const MOST_ROWS_SPANNED: u32 = 65_534;
/// Room for this many saves most tables from growing their lists.
const USUAL_CELLS: usize = 128;

#[derive(Default)]
pub struct OpenTable {
    start: u32,
    /// Where its cells' text would stand on the page.
    margin: i16,
    cells: Vec<RawCell>,
    /// The blocks of each cell.
    blocks: Vec<Range<usize>>,
    row: u32,
    column: u32,
    /// For each column, the first row that no cell above reaches into.
    free_from: Vec<u32>,
    /// The open cell, and its first block.
    open: Option<(RawCell, usize)>,
    rule_in_open_cell: bool,
    /// Whether a table inside it became a grid, which makes this one a mere frame.
    holds_grid: bool,
}

impl OpenTable {
    pub fn new(start: usize, margin: i16) -> Self {
        let (cells, blocks) = (Vec::with_capacity(USUAL_CELLS), Vec::with_capacity(USUAL_CELLS));
        Self { start: start as u32, margin, cells, blocks, ..Self::default() }
    }

    #[inline(always)]
    pub fn start_cell(&mut self, start: usize, declared: &Declared, hidden: bool, content: &Content) {
        self.gather_strays(content);
        while self.free_from.get(self.column as usize).is_some_and(|&row| row > self.row) {
            self.column += 1;
        }
        let width = if hidden { 0 } else { declared.column_span.clamp(1, MOST_COLUMNS_SPANNED) };
        let columns = self.column..self.column.saturating_add(width);
        let row_span = declared.row_span.clamp(1, MOST_ROWS_SPANNED);
        if row_span > 1 && columns.end <= MOST_COLUMNS_SPANNED {
            self.free_from.resize(self.free_from.len().max(columns.end as usize), 0);
            self.free_from[columns.start as usize..columns.end as usize].fill(self.row + row_span);
        }
        self.column = columns.end;
        let Declared { rule_above, rule_below, .. } = *declared;
        let span = Span::new(start, start);
        let cell = RawCell { row: self.row, columns, span, rule_above, rule_below, ..RawCell::default() };
        self.open = Some((cell, content.blocks.len()));
        self.rule_in_open_cell = false;
    }

    /// Text between cells becomes a row of its own.
    #[inline(always)]
    fn gather_strays(&mut self, content: &Content) {
        if let Some(last) = self.blocks.last().filter(|last| last.end < content.blocks.len()) {
            let blocks = last.end..content.blocks.len();
            let span = content.blocks[blocks.start].span().to(content.blocks[blocks.end - 1].span());
            let row = self.row + u32::from(self.column > 0);
            let cell = RawCell { row, columns: 0..1, span, ..RawCell::default() };
            if self.keep(cell, blocks, content) {
                self.row = row + 1;
            } else if let Some(last) = self.blocks.last_mut() {
                last.end = content.blocks.len();
            }
        }
    }

    /// An `<hr>` or a bordered block in the open cell.
    pub fn rule(&mut self, above: bool, below: bool) {
        if let Some((cell, _)) = &mut self.open {
            cell.rule_above |= above;
            cell.rule_below |= below;
            self.rule_in_open_cell = true;
        }
    }

    pub fn open_cell_has_text(&self, content: &Content) -> bool {
        self.open.as_ref().is_some_and(|(_, first)| *first < content.blocks.len())
    }

    #[inline(always)]
    pub fn end_cell(&mut self, end: usize, content: &mut Content) {
        let Some(&(ref cell, first)) = self.open.as_ref() else { return };
        if first < content.blocks.len() {
            let cell = RawCell { span: Span { end: end as u32, ..cell.span }, ..cell.clone() };
            if self.keep(cell, first..content.blocks.len(), content) {
                replace_last(&mut content.text, '\n', '\t');
            }
        } else if self.rule_in_open_cell {
            // Older tables draw their lines in rows of their own.
            let above =
                self.cells.iter_mut().rev().take(MOST_COLUMNS_SPANNED as usize).take_while(|c| c.row + 1 >= cell.row);
            above
                .filter(|other| other.columns.start < cell.columns.end && cell.columns.start < other.columns.end)
                .for_each(|other| other.rule_below = true);
        }
        self.open = None;
    }

    /// Keeps the cell if its blocks hold any text.
    #[inline(always)]
    fn keep(&mut self, mut cell: RawCell, blocks: Range<usize>, content: &Content) -> bool {
        let mut paragraphs = content.blocks[blocks.clone()].iter().filter_map(|block| match block {
            Block::Paragraph(paragraph) => Some(paragraph),
            Block::Table(_) => {
                self.holds_grid = true;
                None
            }
            _ => None,
        });
        let Some(first) = paragraphs.next() else { return false };
        let last = paragraphs.fold(first, |_, paragraph| paragraph);
        (cell.text, cell.runs) = (first.text.to(last.text), first.runs.start..last.runs.end);
        (cell.align, cell.indent) = (first.align, first.indent);
        self.cells.push(cell);
        self.blocks.push(blocks);
        true
    }

    pub fn end_row(&mut self, content: &mut Content) {
        replace_last(&mut content.text, '\t', '\n');
        (self.row, self.column) = (self.row + 1, 0);
    }

    pub fn finish(self, end: usize, fills_grid: bool, content: &mut Content) {
        let (Some(first), Some(last)) = (self.blocks.first(), self.blocks.last()) else { return };
        let blocks = first.start..last.end;
        if self.holds_grid || only_lays_out_text(&self.cells, &content.text) {
            return self.into_paragraphs(blocks.start, content);
        }
        // A caption, or stray text, before or after the cells stays a block of its own.
        let before = content.blocks[..blocks.start].last().map_or(0, |block| block.span().end);
        let after = content.blocks.get(blocks.end).map_or(end as u32, |block| block.span().start);
        let span = Span { start: self.start.max(before), end: after };
        let grid = grid_builder::build(if fills_grid { &self.cells } else { &[] }, content, span);
        content.blocks.splice(blocks, [Block::Table(Box::new(grid))]);
    }

    /// Joins each cell to the one-paragraph cell on its left, so that a bullet or a number stays with its text.
    fn into_paragraphs(self, first_block: usize, content: &mut Content) {
        let mut cells = self.cells.iter().zip(&self.blocks).peekable();
        let mut joins_row = None;
        for (mut block, index) in content.blocks.split_off(first_block).into_iter().zip(first_block..) {
            while cells.next_if(|(_, blocks)| blocks.end <= index).is_some() {}
            let cell = cells.peek().filter(|(_, blocks)| blocks.contains(&index));
            let joins = cell.is_some_and(|(cell, _)| joins_row == Some(cell.row));
            joins_row = cell.filter(|(_, blocks)| blocks.len() == 1).map(|(cell, _)| cell.row);
            if let Block::Paragraph(paragraph) = &mut block {
                if joins && let Some(Block::Paragraph(left)) = content.blocks.last_mut() {
                    join(left, paragraph, &mut content.text);
                    continue;
                }
                paragraph.from_table |= cell.is_some();
                paragraph.indent = paragraph.indent.saturating_add(self.margin);
            }
            content.blocks.push(block);
        }
    }
}

fn join(left: &mut Paragraph, right: &Paragraph, text: &mut String) {
    let between = left.text.end as usize..right.text.start as usize;
    text.replace_range(between.clone(), &" ".repeat(between.len()));
    (left.text.end, left.span.end, left.runs.end) = (right.text.end, right.span.end, right.runs.end);
}

#[inline(always)]
fn replace_last(text: &mut String, old: char, new: char) {
    if text.ends_with(old) {
        text.pop();
        text.push(new);
    }
}
