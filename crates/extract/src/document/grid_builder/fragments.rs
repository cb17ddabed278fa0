//! Rejoins a figure whose currency sign, parenthesis, percent sign or footnote mark has a cell of its own.

use crate::document::grid::{Grid, GridCell, RawCell};
use crate::document::{Align, Content};
use crate::english::currency::Currency;
use crate::english::figure::{Figure, Suffix, strip_mark};
use crate::scan::{below, position};
use crate::span::Span;

/// What an empty source column before a label counts for, in points.
const INDENT_PER_COLUMN: u32 = 10;
/// Keeps the indent within its integer.
const MAX_INDENT_COLUMNS: u32 = 100;
/// In bytes. The longest fragment is "basis points".
const MAX_FRAGMENT: usize = 12;
/// A parenthesis, a percent sign and two footnote marks.
const MAX_ENDINGS: usize = 4;

/// Appends a row's cells, which keep their source columns.
pub(super) fn push_row(grid: &mut Grid, mut row: &[RawCell], content: &Content, after_gap: bool) {
    while !row.is_empty() {
        let openings = count_openings(row, content);
        let mut cell = start_cell(grid, &row[openings], after_gap);
        for raw in &row[..=openings] {
            append(grid, &mut cell, raw, content, words_length(raw, content));
        }
        cell.figure = Figure::parse(grid.words_of(&cell));
        row = &row[openings + 1..];

        // A closing fragment doesn't widen the cell: headers are set over the digits.
        let columns = cell.columns.clone();
        for _ in 0..MAX_ENDINGS {
            let Some(ending) = row.first().and_then(|raw| ending(raw, &cell, content)) else { break };
            let (text, is_marked) = (content.text_of(row[0].text), cell.words_end < cell.text.end);
            if ending == Ending::Mark || text.starts_with(char::is_alphabetic) {
                grid.cell_text.push(' ');
            }
            let words = if ending == Ending::Mark || is_marked { 0 } else { words_length(&row[0], content) };
            append(grid, &mut cell, &row[0], content, words);
            cell.figure = Figure::parse(grid.words_of(&cell)).or(cell.figure);
            if let Some(figure) = cell.figure.as_mut().filter(|_| is_marked && text.contains('%')) {
                figure.suffix = Some(Suffix::Percent);
            }
            row = &row[1..];
        }
        grid.cells.push(GridCell { columns, ..cell });
    }
}

fn start_cell(grid: &Grid, raw: &RawCell, after_gap: bool) -> GridCell {
    let start = grid.cell_text.len();
    let skipped = if grid.typed { 0 } else { raw.columns.start.min(MAX_INDENT_COLUMNS) * INDENT_PER_COLUMN };
    GridCell {
        row: grid.row_count,
        columns: raw.columns.start..raw.columns.end.max(raw.columns.start.saturating_add(1)),
        span: raw.span,
        runs: raw.runs.clone(),
        figure: None,
        indent: raw.indent.saturating_add(skipped as i16),
        centered: raw.align == Align::Center,
        rule_above: raw.rule_above,
        rule_below: raw.rule_below,
        after_gap,
        text: Span::new(start, start),
        words_end: start as u32,
    }
}

/// Adds a raw cell, of whose text the first `words` bytes are not footnote marks.
fn append(grid: &mut Grid, cell: &mut GridCell, raw: &RawCell, content: &Content, words: usize) {
    if words > 0 {
        cell.words_end = (grid.cell_text.len() + words) as u32;
    }
    let text = content.text_of(raw.text);
    if position(text.as_bytes(), |lanes| below(lanes, b' ')).is_some() {
        grid.cell_text.extend(text.chars().map(|c| if c == '\n' || c == '\t' { ' ' } else { c }));
    } else {
        grid.cell_text.push_str(text);
    }
    cell.text.end = grid.cell_text.len() as u32;
    cell.span = cell.span.to(raw.span);
    cell.runs = cell.runs.start.min(raw.runs.start)..cell.runs.end.max(raw.runs.end);
    cell.columns.start = cell.columns.start.min(raw.columns.start);
}

/// How many cells at the start of `row` open the figure that follows them.
fn count_openings(row: &[RawCell], content: &Content) -> usize {
    let count = row.iter().take(2).take_while(|raw| is_opening(content.text_of(raw.text))).count();
    let opened = |raw: &RawCell| {
        let text = content.text_of(raw.text);
        !is_opening(text) && !text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '%')
    };
    if count > 0 && row.get(count).is_some_and(opened) { count } else { 0 }
}

pub(super) fn is_opening(text: &str) -> bool {
    if text.len() > MAX_FRAGMENT || text.as_bytes().last().is_some_and(u8::is_ascii_digit) {
        return false;
    }
    let sign = text.trim_matches(['(', ' ']);
    sign.is_empty() || Currency::strip(sign).is_some_and(|(_, rest)| rest.is_empty())
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Sign,
    Mark,
}

fn ending(raw: &RawCell, cell: &GridCell, content: &Content) -> Option<Ending> {
    let text = content.text_of(raw.text);
    if text.len() > MAX_FRAGMENT {
        return None;
    }
    let is_amount = cell.amount().is_some();
    let is_suffix =
        || Suffix::strip(text).is_some_and(|(_, rest)| rest.is_empty() || rest.starts_with([')', '(', ' ']));
    if text.starts_with(')') || (is_amount && text != "X" && is_suffix()) {
        return Some(Ending::Sign);
    }
    // A lone `*` or `(1)` may be a value, so only a raised or lettered mark is taken for a footnote.
    let lettered = || strip_mark(text) == Some("") && text.contains(|c: char| c.is_ascii_alphabetic());
    let adjoins = raw.columns.start <= cell.columns.end.saturating_add(1);
    (adjoins && cell.figure.is_some() && (is_raised(raw, content) || lettered())).then_some(Ending::Mark)
}

fn is_raised(raw: &RawCell, content: &Content) -> bool {
    let runs = content.runs_of(&raw.runs);
    !runs.is_empty() && runs.iter().all(|run| run.style.raised)
}

/// The length of a cell's text without the raised marks that end it.
fn words_length(raw: &RawCell, content: &Content) -> usize {
    let runs = content.runs_of(&raw.runs);
    let marks = runs.iter().rev().take_while(|run| run.style.raised).count();
    if marks == 0 || marks == runs.len() {
        return raw.text.len();
    }
    let start = runs[runs.len() - marks].text.clamp(raw.text.start, raw.text.end);
    let is_sign = content.text_of(Span { start, end: raw.text.end }).starts_with(['%', ')']);
    if is_sign { raw.text.len() } else { (start - raw.text.start) as usize }
}
