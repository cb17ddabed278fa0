//! Writes a grid as a pipe table, laid out as a statement is: one row of stacked headers, then the indented labels.

use std::ops::Range;

use crate::context::outline::{Line, LineKind, Outline};
use crate::english::phrase::cues::TOTAL;
use crate::markdown::{headings, push_inline, push_label};

/// Cells further right share the last column, which keeps a sparse table's size linear.
const MOST_COLUMNS: usize = 64;
/// A longer header is a remark, and is not repeated over each column that it spans.
const LONGEST_SPANNING_HEADER: usize = 200;

pub fn push_table(out: &mut String, outline: &Outline, rows: Range<usize>) {
    let (grid, lines) = (outline.grid, &outline.lines[rows]);
    let width = (grid.column_count as usize).clamp(1, MOST_COLUMNS);
    let (headers, body) = lines.split_at(lines.partition_point(|line| line.cells[0].row < grid.header_rows));
    push_headers(out, outline, headers, width);
    out.push_str("\n| --- |");
    let rule = if outline.has_figures() { " ---: |" } else { " --- |" };
    (1..width).for_each(|_| out.push_str(rule));

    let mut joined = String::new();
    for row in body.chunk_by(|line, _| line.kind == LineKind::Wrapped && line.label.is_some()) {
        let line = &row[row.len() - 1];
        out.push_str("\n|");
        if line.values.len() < line.cells.len() {
            let mut label = grid.text_of(&row[0].cells[0]);
            if row.len() > 1 {
                joined.clear();
                row.iter().for_each(|line| push_words(&mut joined, grid.text_of(&line.cells[0])));
                label = &joined;
            }
            out.push(' ');
            push_label(out, label, line.depth, line.kind == LineKind::Data && line.phrase.first.any(TOTAL));
        }
        let mut column = 0;
        for cell in line.values {
            let target = (cell.columns.start as usize).min(width - 1);
            (column..target).for_each(|_| out.push_str(" |"));
            column = column.max(target);
            out.push(' ');
            push_inline(out, grid.text_of(cell));
        }
        (column..width).for_each(|_| out.push_str(" |"));
    }
}

/// The headers are stacked from their cells, since a column's label lacks footnote marks and may be cut short.
fn push_headers(out: &mut String, outline: &Outline, lines: &[Line], width: usize) {
    let (grid, mut stacks) = (outline.grid, vec![String::new(); width]);
    for cell in lines.iter().flat_map(|line| line.cells) {
        let (text, first) = (grid.text_of(cell), (cell.columns.start as usize).min(width - 1));
        let is_repeated = (first > 0 || !outline.labelled) && text.len() <= LONGEST_SPANNING_HEADER;
        let end = if is_repeated { (cell.columns.end as usize).min(width) } else { first + 1 };
        stacks[first..end].iter_mut().for_each(|stack| push_words(stack, text));
    }
    // A table that goes on from the page before has the headers that were printed there.
    if grid.header_rows == 0 && outline.lines[0].kind != LineKind::Header {
        for (stack, header) in stacks.iter_mut().zip(&outline.blocks[0].columns) {
            stack.push_str(header.label.as_deref().unwrap_or_default());
        }
    }
    let mut corner = std::mem::take(&mut stacks[0]);
    let shown = headings(&stacks[1..]);
    push_words(&mut corner, shown[0]);
    out.push('|');
    for heading in [corner.as_str()].iter().chain(&shown[1..]) {
        out.push_str(if heading.is_empty() { "" } else { " " });
        push_inline(out, heading);
        out.push_str(" |");
    }
}

fn push_words(text: &mut String, words: &str) {
    text.extend([if text.is_empty() || words.is_empty() { "" } else { " " }, words]);
}
