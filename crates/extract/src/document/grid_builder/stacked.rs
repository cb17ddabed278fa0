//! Makes several rows of one whose cells hold a figure on each of their lines.

use super::fragments::is_opening;
use crate::document::grid::RawCell;
use crate::document::{Content, InlineKind, InlineTag};
use crate::english::figure::{Figure, strip_mark};
use crate::span::Span;

/// The row's cells, line by line, with the line's number as their `row`. `None` where no cell stacks figures, or where
/// the cells' lines don't pair up: blank lines are lost by now, so a shorter stack could stand anywhere.
pub(super) fn split(row: &[RawCell], content: &Content) -> Option<Vec<RawCell>> {
    let text_of = |cell: &RawCell| content.text_of(cell.text);
    let height = row.iter().skip(1).find_map(|cell| stack_height(text_of(cell)))?;
    let mut cells = Vec::new();
    for (at, cell) in row.iter().enumerate() {
        let text = text_of(cell);
        if lines(text).count() == height {
            push_lines(cell, content, &mut cells)?;
        } else if at == 0 || text.starts_with(char::is_alphabetic) || lines(text).all(is_opening) {
            cells.push(RawCell { row: 0, ..cell.clone() });
        } else {
            return None;
        }
    }
    cells.sort_by_key(|cell| cell.row);
    Some(cells)
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split('\n').map(str::trim_ascii).filter(|line| !line.is_empty())
}

/// How many like figures the text stacks, if several. A footnote mark, or a percentage under an amount, is none.
fn stack_height(text: &str) -> Option<usize> {
    if text.starts_with(|first: char| first.is_ascii_alphabetic()) || !text.bytes().any(|byte| byte == b'\n') {
        return None;
    }
    let figures: Vec<Figure> =
        lines(text).map(|line| Figure::parse(line).filter(|_| strip_mark(line) != Some(""))).collect::<Option<_>>()?;
    let mut amounts = figures.iter().filter(|figure| !figure.dash && !figure.is_year());
    let first = amounts.next()?;
    (figures.len() > 1 && amounts.all(|other| other.suffix == first.suffix)).then_some(figures.len())
}

/// Each line starts a run, and the run's offset parts the cell's span.
fn push_lines(cell: &RawCell, content: &Content, cells: &mut Vec<RawCell>) -> Option<()> {
    let (whole, runs) = (content.text_of(cell.text), content.runs_of(&cell.runs));
    for (line, row) in lines(whole).zip(0..) {
        let start = cell.text.start as usize + (line.as_ptr().addr() - whole.as_ptr().addr());
        let mut part = RawCell { row, text: Span::new(start, start + line.len()), ..cell.clone() };
        if let Some(above) = cells.last_mut().filter(|_| row > 0) {
            let run = runs.binary_search_by_key(&part.text.start, |run| run.text).ok()?;
            let (offset, run) = (runs[run].offset, cell.runs.start + run as u32);
            // A tagged figure's element opens before its first digit.
            let is_tagged = |tag: &&InlineTag| tag.kind == InlineKind::NonFraction && tag.span.end > offset;
            let opened = &content.tags[..content.tags.partition_point(|tag| tag.span.start < offset)];
            let offset = opened.iter().rev().take_while(is_tagged).last().map_or(offset, |tag| tag.span.start);
            let offset = offset.max(above.span.start).min(cell.span.end);
            (above.span.end, above.runs.end, above.rule_below) = (offset, run, false);
            (part.span.start, part.runs.start, part.rule_above) = (offset, run, false);
        }
        cells.push(part);
    }
    Some(())
}
